"""From a scenario to the table before the first turn."""

import math
from enum import IntEnum
from typing import Any

from balance.contract import BadInput, Counter, Deployment, Scenario, Side, Unit
from balance.rulesets.crunchzap.armoury import names_carried, weapon_of
from balance.rulesets.crunchzap.game import play_turn
from balance.rulesets.crunchzap.rules import Morale, Start
from balance.rulesets.crunchzap.scratch import Match
from balance.rulesets.crunchzap.seating import seat_players
from balance.rulesets.crunchzap.squads import muster
from balance.rulesets.crunchzap.state import (
    Action,
    Battle,
    Carried,
    Member,
    Place,
    SideState,
    Squad,
    Trigger,
    Vehicle,
    WeaponTally,
)
from balance.rulesets.crunchzap.weapons import Effect
from balance.table import COMPASS, Cloud, Zone, deploy, is_clear, is_free


def setup(scenario: Scenario) -> Match:
    rules, deployment = scenario.rules, Deployment(scenario)
    weapons = {name: weapon_of(rules, name, profile) for name, profile in scenario.weapons.items()}
    game = Match(
        record=deployment.record,
        figures=deployment.figures,
        rules=rules,
        ground=deployment.ground(rules.squad_radius, cover_reach=rules.squad_radius + rules.cover_reach),
        is_watchful=hasattr(play_turn, "replaces"),
    )
    for index, side in enumerate(scenario.sides):
        army, tallies = _army(deployment, side)
        game.armies.append(army)
        for unit in side.units:
            names = names_carried(unit.profile, weapons)
            carried = [Carried(name, weapons[name], tallies[name], weapons[name].ammo) for name in names]
            _field(game, index, unit, carried, deployment.counters(Squad, f"{side.name}.{unit.name}"))
    deployment.figures += [*(member for squad in game.squads for member in squad.members), *game.vehicles]
    for each in (each for squad in game.squads for each in squad.weapons if each.weapon.effect == Effect.SMOKE):
        # Enough for an extra activation in every turn that a cloud lasts.
        game.clouds += [Cloud() for _ in range(min(each.ammo, 2 * each.weapon.lasts))]
    seat_players(deployment, game)
    return game


def _army(deployment: Deployment, side: Side) -> tuple[SideState, dict[str, WeaponTally]]:
    """And a tally for each of the scenario's weapons, carried or not, so that every point has the same columns."""

    def counters(group: str, kinds: type[IntEnum]) -> list[Counter]:
        return [deployment.record.counter(f"{side.name}.{group}.{kind.name.lower()}") for kind in kinds]

    actions, triggers, results = counters("action", Action), counters("trigger", Trigger), counters("morale", Morale)
    tallies = {
        name: WeaponTally(**deployment.counters(WeaponTally, f"{side.name}.weapon.{name}"))
        for name in deployment.scenario.weapons
    }
    army = SideState(
        name=side.name,
        strength=sum(unit.count for unit in side.units),
        berths=deployment.scenario.rules.starship_capacity if side.options.starship else 0,
        squads_at=[0] * len(Place),
        actions=actions,
        triggers=triggers,
        results=results,
        **deployment.counters(SideState, side.name),
    )
    return army, tallies


def _field(game: Battle, side: int, unit: Unit, weapons: list[Carried], counters: dict[str, Any]) -> None:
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
        number=len(game.squads),
        army=army,
        training=profile.training,
        has_shields=profile.shields,
        weapons=weapons,
        members=_members(name, side, unit.count, radius, profile.shields),
        place=Place.STARSHIP if aboard else Place.TABLE,
        **counters,
    )
    for friend in army.squads:
        friend.friends.append(squad)
    army.squads.append(squad)
    army.squads_at[squad.place] += 1
    army.is_beaten = False
    game.squads.append(squad)
    game.bases.append(squad)
    muster(game, squad)
    riding = profile.starts == Start.IN_VEHICLE
    if profile.vehicle or riding:
        x, y = (x, y) if riding else _beside(game, squad, f"{place}.vehicle")
        vehicle = Vehicle(name=f"{name} vehicle", side=side, x=x, y=y, radius=radius, occupied=riding)
        game.vehicles.append(vehicle)
        game.bases.append(vehicle)
        squad.vehicle = vehicle if riding else None
        muster(game, squad)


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
