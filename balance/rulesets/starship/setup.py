"""From a scenario to the table before the first turn."""

from balance.contract import Deployment, Scenario, Side
from balance.rulesets.starship.heuristics import prospects_of
from balance.rulesets.starship.rules import Band, Mission, hull_of, shift
from balance.rulesets.starship.state import Battle, Contact, Edge, Plan, Ship, SideState, inches_from
from balance.table import Figure, Ground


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
        plan=Plan(),
        contacts=[Contact(ship) for ship in ships],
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
            prospects=prospects_of(rules.combat, stat),
        )
    return SideState(
        name=side.name,
        tactic=side.tactic,
        ships=ships,
        home=_home(ground, side),
        ships_left=len(ships),
        attacks=[deployment.record.counter(f"{side.name}.{band.name.lower()}_attacks") for band in Band],
        **deployment.counters(SideState, side.name),
    )


def _home(ground: Ground, side: Side) -> Edge:
    """A side's own edge is the one nearest the middle of its zone."""
    edges = (
        Edge(0.0, 1.0, ground.radius),
        Edge(0.0, -1.0, ground.radius - ground.depth),
        Edge(1.0, 0.0, ground.radius),
        Edge(-1.0, 0.0, ground.radius - ground.width),
    )
    return min(edges, key=lambda edge: round(inches_from(edge, side.zone.x, side.zone.y), 6))
