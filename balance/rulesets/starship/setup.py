"""From a scenario to the table before the first turn."""

import math

from balance.contract import Deployment, Scenario, Side
from balance.rulesets.starship.contacts import first_look
from balance.rulesets.starship.heuristics import BANDS, exposures, firepower, range_finder, ring_scale, stand_offs
from balance.rulesets.starship.rules import STATS, Band, Mission, hull_of, shift
from balance.rulesets.starship.state import (
    Admiral,
    Battle,
    Contact,
    Course,
    Errand,
    Log,
    Move,
    Ship,
    SideState,
    Sightline,
    Squadron,
    Target,
)
from balance.rulesets.starship.steering import COURSES_PER_STEP
from balance.table import HAIR, Figure, Ground
from balance.table.sides import home_edge


def setup(scenario: Scenario) -> Battle:
    rules, deployment = scenario.rules, Deployment(scenario)
    ground, ships = deployment.ground(rules.base_size / 2), deployment.figures
    fleets = [_fleet(deployment, side, ground) for side in scenario.sides]
    base = Figure(
        name="the asteroid base", side=-1, x=ground.width / 2, y=ground.depth / 2, radius=rules.asteroid_base_size / 2
    )
    pickup = rules.mission == Mission.PICKUP
    return Battle(
        record=deployment.record,
        figures=[*ships, base] if pickup else ships,
        rules=rules,
        ground=ground,
        fleets=fleets,
        base=base,
        crates=rules.crates if pickup else 0,
        players=_admirals(deployment, fleets),
    )


def _fleet(deployment: Deployment, side: Side, ground: Ground) -> SideState:
    rules, ships = deployment.scenario.rules, []
    for unit in side.units:
        stat = unit.profile.stat
        ships += deployment.add(
            Ship,
            side,
            unit,
            ground,
            stat=stat,
            hull=unit.profile.hull or hull_of(rules, stat),
            most_steps=stat * rules.steps_per_stat,
            reach=shift(rules, stat * rules.steps_per_stat),
            hold=max(rules.cargo_hold - stat, 0),
        )
    for place, ship in enumerate(ships):
        ship.place = place
    return SideState(
        name=side.name,
        ships=ships,
        home=home_edge(ground.width, ground.depth, side.zone, ground.radius),
        ships_left=len(ships),
        attacks=[deployment.record.counter(f"{side.name}.{band.name.lower()}_attacks") for band in Band],
        **deployment.counters(SideState, side.name),
    )


def _admirals(deployment: Deployment, fleets: list[SideState]) -> list[Admiral]:
    scenario, ships = deployment.scenario, deployment.figures
    rules, diagonal = scenario.rules, math.hypot(scenario.width, scenario.depth)
    scale = ring_scale(rules, diagonal, max((ship.reach for ship in ships), default=0.0))

    def contact(ship: Ship) -> Contact:
        by_hull = exposures(scenario.odds, rules.combat, ship.stat, ship.hull)
        bands, guns = range_finder(rules, scale, ship.reach), firepower(scenario.odds, rules.combat)[ship.stat]
        pace = ship.most_steps / max(ship.reach - shift(rules, 0), HAIR)
        return Contact(ship, bands, pace, (ship.stat - 1) * BANDS, guns, by_hull, by_hull[-1])

    contacts = [list(map(contact, fleet.ships)) for fleet in fleets]
    squadrons = [Squadron(each, len(each), list(each), list(each), len(each)) for each in contacts]
    for fleet, enemies in zip(squadrons, squadrons[::-1]):
        first_look(fleet, enemies, scale)
    most_steps = max((ship.most_steps for ship in ships), default=0)
    courses, log = [Course() for _ in range(COURSES_PER_STEP * most_steps + 1)], Log()
    return [
        Admiral(
            tactic=side.tactic,
            ships=deployment.menu(side, "ship", [f"stat_{stat}" for stat in STATS]),
            errands=deployment.menu(side, "errand", Errand),
            quarries=deployment.menu(side, "quarry", (Target.EMPTY, Target.LADEN), shortlist=1),
            moves=deployment.menu(side, "move", Move, shortlist=2),  # the third best of four runs is seldom good
            targets=deployment.menu(side, "target", Target),
            fleet=fleet,
            enemies=enemies,
            log=log,
            sighted=Sightline(),
            ring_scale=scale,
            stand_offs=stand_offs(rules, scale),
            courses=courses,
        )
        for side, fleet, enemies in zip(scenario.sides, squadrons, squadrons[::-1])
    ]
