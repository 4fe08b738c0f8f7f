"""From a scenario to the table before the first turn."""

import math
from enum import IntEnum
from typing import Any

from balance.contract import BadInput, Counter, Deployment, Scenario, Side, Unit
from balance.rulesets.crunchzap.heuristics import accuracies, chance_of
from balance.rulesets.crunchzap.rules import Morale, Start
from balance.rulesets.crunchzap.squads import muster
from balance.rulesets.crunchzap.state import (
    Action,
    Battle,
    Member,
    Place,
    Plan,
    SideState,
    Squad,
    Trigger,
    Vehicle,
    WeaponTally,
)
from balance.table import COMPASS, Zone, deploy, is_clear, is_free


def setup(scenario: Scenario) -> Battle:
    rules, deployment = scenario.rules, Deployment(scenario)
    game = Battle(
        record=deployment.record,
        figures=deployment.figures,
        rules=rules,
        ground=deployment.ground(rules.squad_radius, cover_reach=rules.squad_radius + rules.cover_reach),
        armies=[],
        squads=[],
        vehicles=[],
        bases=[],
        plan=Plan(),
        shield_fails=1 - chance_of(rules, rules.shield_on),
        armour_fails=1 - chance_of(rules, rules.armour_on),
    )
    for index, side in enumerate(scenario.sides):
        game.armies.append(_army(deployment, side))
        for unit in side.units:
            _field(game, index, unit, deployment.counters(Squad, f"{side.name}.{unit.name}"))
    deployment.figures += [*(member for squad in game.squads for member in squad.members), *game.vehicles]
    return game


def _army(deployment: Deployment, side: Side) -> SideState:
    def counters(group: str, kinds: type[IntEnum]) -> list[Counter]:
        return [deployment.record.counter(f"{side.name}.{group}.{kind.name.lower()}") for kind in kinds]

    return SideState(
        name=side.name,
        tactic=side.tactic,
        strength=sum(unit.count for unit in side.units),
        berths=deployment.scenario.rules.starship_capacity if side.options.starship else 0,
        actions=counters("action", Action),
        triggers=counters("trigger", Trigger),
        results=counters("morale", Morale),
        gun=WeaponTally(**deployment.counters(WeaponTally, f"{side.name}.weapon.gun")),
        grenade=WeaponTally(**deployment.counters(WeaponTally, f"{side.name}.weapon.psych_grenade")),
        **deployment.counters(SideState, side.name),
    )


def _field(game: Battle, side: int, unit: Unit, counters: dict[str, Any]) -> None:
    """Add the unit's squad and its vehicle. A unit of no members has neither, but keeps its counters."""
    army, profile, radius = game.armies[side], unit.profile, game.rules.squad_radius
    name, place = f"{army.name} {unit.name}", f"sides.{army.name}.{unit.name}"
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
        accuracy=accuracies(game.rules, profile.training),
        **counters,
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
