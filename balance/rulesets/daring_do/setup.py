"""From a scenario to the table before the first turn."""

from balance.contract import Counter, Deployment, Scenario, Side, Unit
from balance.rulesets.daring_do.heuristics import Rating, rate
from balance.rulesets.daring_do.rules import (
    Profile,
    Weapon,
    enters_buildings,
    fights_melee,
    is_large,
    move_of,
    skill_die,
)
from balance.rulesets.daring_do.state import NONE, WEAPONS, Aim, Battle, Combatant, Plan, SideState, take_cover


def setup(scenario: Scenario) -> Battle:
    deployment = Deployment(scenario)
    ratings = rate(scenario.rules, [unit.profile for side in scenario.sides for unit in side.units])
    armies = [_army(deployment, side, ratings) for side in scenario.sides]
    record, figures = deployment.record, deployment.figures
    for figure in figures:
        take_cover(figure)
    return Battle(record=record, figures=figures, rules=scenario.rules, armies=armies, plan=Plan([NONE] * 2), aim=Aim())


def _army(deployment: Deployment, side: Side, ratings: dict[Profile, Rating]) -> SideState:
    def counters(what: str) -> list[Counter]:
        names = [*(weapon.name.lower() for weapon in WEAPONS), "building"]
        return [deployment.record.counter(f"{side.name}.{name}_{what}") for name in names]

    figures = [figure for unit in side.units for figure in _unit(deployment, side, unit, ratings[unit.profile])]
    return SideState(
        name=side.name,
        tactic=side.tactic,
        figures=figures,
        left=len(figures),
        has_blasts=any(
            figure.profile.grenades or figure.profile.weapon in (Weapon.REPEATER, Weapon.GRENADE) for figure in figures
        ),
        shots=counters("shots"),
        kills=counters("kills"),
        **deployment.counters(SideState, side.name),
    )


def _unit(deployment: Deployment, side: Side, unit: Unit, rating: Rating) -> list[Combatant]:
    rules, kind = deployment.scenario.rules, unit.profile.kind
    radius = (rules.large_base_size if is_large(kind) else rules.base_size) / 2
    ground = deployment.ground(
        radius, enter_buildings=enters_buildings(rules, kind), cover_reach=radius + rules.cover_reach
    )
    move, die, fights = move_of(rules, kind), skill_die(rules, unit.profile.training), fights_melee(rules, kind)
    return deployment.add(
        Combatant,
        side,
        unit,
        ground,
        profile=unit.profile,
        ground=ground,
        move=move,
        die=die,
        fights=fights,
        rating=rating,
    )
