"""What a scenario says about sides and squads, and setting them out."""

import math
from dataclasses import dataclass
from enum import IntEnum
from typing import Annotated

from balance.contract import BadInput, Counter, Record, Scenario, Side, Unit, setting
from balance.rulesets.crunchzap.judgement import accuracy_table, chance_of
from balance.rulesets.crunchzap.rules import Morale, Training
from balance.rulesets.crunchzap.squads import muster
from balance.rulesets.crunchzap.state import (
    Action,
    Army,
    Battle,
    Member,
    Place,
    Plan,
    Squad,
    Trigger,
    Vehicle,
    WeaponTally,
)
from balance.table import COMPASS, Figure, Zone, deploy, is_clear, is_free, make_ground


class Start(IntEnum):
    ON_FOOT = 0
    IN_VEHICLE = 1
    ABOARD = 2


@dataclass(frozen=True)
class Profile:
    training: Annotated[Training, setting("Modifies its initiative, morale and shooting.")] = Training.REGULAR
    shields: Annotated[bool, setting("Every member has a shield.")] = True
    grenades: Annotated[bool, setting("The squad carries psych grenades.")] = True
    vehicle: Annotated[bool, setting("The squad brings a vehicle, parked beside it.")] = False
    starts: Annotated[Start, setting("On foot, in a vehicle of its own, or aboard the starship.")] = Start.ON_FOOT


@dataclass(frozen=True)
class Support:
    starship: Annotated[bool, setting("The side has a starship to teleport to.")] = True


def setup(scenario: Scenario) -> Battle:
    rules = scenario.rules
    radius, reach = rules.squad_radius, rules.squad_radius + rules.cover_reach
    figures: list[Figure] = []
    game = Battle(
        record=Record(),
        figures=figures,
        rules=rules,
        ground=make_ground(scenario.width, scenario.depth, scenario.terrain, radius, cover_reach=reach),
        armies=[],
        squads=[],
        vehicles=[],
        bases=[],
        plan=Plan(),
        shield_fails=1 - chance_of(rules, rules.shield_on),
        armour_fails=1 - chance_of(rules, rules.armour_on),
    )
    for index, side in enumerate(scenario.sides):
        game.armies.append(_army(game, side))
        for unit in side.units:
            _field(game, index, unit)
    figures += [*(member for squad in game.squads for member in squad.members), *game.vehicles]
    return game


def _army(game: Battle, side: Side) -> Army:
    def counter(name: str) -> Counter:
        return game.record.counter(f"{side.name}.{name}")

    def counters(group: str, kinds: type[IntEnum]) -> list[Counter]:
        return [counter(f"{group}.{kind.name.lower()}") for kind in kinds]

    def weapon(name: str) -> WeaponTally:
        return WeaponTally(*(counter(f"weapon.{name}.{what}") for what in ("uses", "hits", "casualties", "routs")))

    return Army(
        name=side.name,
        tactic=side.tactic,
        strength=sum(unit.count for unit in side.units),
        berths=game.rules.starship_capacity if side.options.starship else 0,
        actions=counters("action", Action),
        triggers=counters("trigger", Trigger),
        results=counters("morale", Morale),
        gun=weapon("gun"),
        grenade=weapon("psych_grenade"),
        swaps=counter("swaps"),
        overheats=counter("overheats"),
        wrecks=counter("wrecks"),
    )


def _field(game: Battle, side: int, unit: Unit) -> None:
    """Add the unit's squad and its vehicle. A unit of no members has neither, but keeps its counters."""
    army, profile, radius = game.armies[side], unit.profile, game.rules.squad_radius
    name, place = f"{army.name} {unit.name}", f"sides.{army.name}.{unit.name}"
    casualties, wounds, routs = (
        game.record.counter(f"{army.name}.{unit.name}.{what}") for what in ("casualties", "wounds", "routs")
    )
    if unit.count == 0:
        return
    aboard = profile.starts == Start.ABOARD
    if aboard:
        if army.berths == 0:
            raise BadInput(
                f"{place}.starts: {army.name} has no room aboard a starship for this squad. Start it on_foot, "
                f"or check sides.{army.name}.starship and rules.starship_capacity."
            )
        army.berths -= 1
    x, y = (unit.zone.x, unit.zone.y) if aboard else _room(game, unit.zone, place)
    squad = Squad(
        name=name,
        side=side,
        x=float(x),
        y=float(y),
        radius=radius,
        army=army,
        training=profile.training,
        has_shields=profile.shields,
        has_grenades=profile.grenades,
        members=_members(name, side, unit.count, radius, profile.shields),
        place=Place.STARSHIP if aboard else Place.TABLE,
        accuracy=accuracy_table(game.rules, profile.training),
        casualties=casualties,
        wounds=wounds,
        routs=routs,
    )
    game.squads.append(squad)
    game.bases.append(squad)
    muster(game.rules, squad)
    riding = profile.starts == Start.IN_VEHICLE
    if profile.vehicle or riding:
        x, y = (x, y) if riding else _beside(game, squad, f"{place}.vehicle")
        vehicle = Vehicle(name=f"{name} vehicle", side=side, x=x, y=y, radius=radius, occupied=riding)
        game.vehicles.append(vehicle)
        game.bases.append(vehicle)
        squad.vehicle = vehicle if riding else None
        muster(game.rules, squad)


def _room(game: Battle, zone: Zone, place: str) -> tuple[float, float]:
    return deploy(game.ground, zone, 1, game.rules.squad_radius, game.bases, place)[0]


def _beside(game: Battle, squad: Squad, place: str) -> tuple[float, float]:
    """Touching the squad's base if there is room, so that the squad can board at once."""
    # The search turns with the table, so that where a vehicle is parked never depends on the order of the sides.
    far_half = (round(squad.y - game.ground.depth / 2, 9), round(squad.x - game.ground.width / 2, 9)) > (0, 0)
    reach = 2 * squad.radius * (-1 if far_half else 1)
    for east, north in COMPASS:
        x, y = squad.x + east * reach, squad.y + north * reach
        if is_clear(game.ground, x, y, squad.radius) and is_free(game.bases, squad, x, y):
            return x, y
    return _room(game, Zone(squad.x, squad.y), place)


def _members(name: str, side: int, count: int, base: float, shields: bool) -> list[Member]:
    """The leader in the middle and the rest in rings of 6, 12 and so on. More rings make smaller figures."""
    rings = 1
    while 1 + 3 * rings * (rings + 1) < count:
        rings += 1
    radius = base / (2 * rings + 1)
    offsets = [(0.0, 0.0)]
    for ring in range(1, rings + 1):
        places, out = min(6 * ring, count - len(offsets)), 2 * radius * ring * (-1 if side else 1)
        angles = (math.tau * (place + 0.5) / places for place in range(places))
        offsets += [(out * math.sin(angle), out * math.cos(angle)) for angle in angles]
    return [
        Member(
            name=f"{name} {number if number > 1 else 'leader'}",
            side=side,
            x=0.0,
            y=0.0,
            radius=radius,
            offset_x=x,
            offset_y=y,
            shielded=shields,
        )
        for number, (x, y) in enumerate(offsets, 1)
    ]
