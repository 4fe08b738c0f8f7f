"""From a scenario to the table before the first turn."""

import math
from collections.abc import Mapping

from balance.contract import BadInput, Deployment, Scenario, Side, Unit, weigh
from balance.contract.choosing import MOST_KINDS
from balance.rulesets.daring_do.armoury import WRITTEN, weapon_of
from balance.rulesets.daring_do.commander import BURSTS, Commander, Move, Notes, Plan, Screen, Watch
from balance.rulesets.daring_do.figures import Arm, Combatant, Extent, take_cover
from balance.rulesets.daring_do.heuristics import Kit, Rating, rate, weigh_harms
from balance.rulesets.daring_do.hideouts import Refuge, list_hideouts
from balance.rulesets.daring_do.rules import Kind, Profile, enters_buildings, fights_melee, is_large, move_of, skill_die
from balance.rulesets.daring_do.shots import USUAL_BURST
from balance.rulesets.daring_do.state import Battle, SideState, is_engaged
from balance.rulesets.daring_do.tactics import Tactic
from balance.rulesets.daring_do.weapons import NO_BLAST, Effect, Weapon
from balance.table import Cloud

MOST_WEAPONS = MOST_KINDS - 1


def setup(scenario: Scenario) -> Battle:
    deployment, rules = Deployment(scenario), scenario.rules
    weapons = {name: weapon_of(rules, name, each) for name, each in {**WRITTEN, **scenario.weapons}.items()}
    units = [unit for side in scenario.sides for unit in side.units]
    in_use = {name for unit in units for name in _carried(unit.profile)}
    carried = [name for name in weapons if name in in_use]
    if len(carried) > MOST_WEAPONS:
        raise BadInput(f"weapons: the units carry {len(carried)} kinds, and the limit is {MOST_WEAPONS}. Use fewer.")
    ranges = tuple(sorted({weapons[name].range for name in carried if weapons[name].range < _diagonal(scenario)}))
    kits = dict.fromkeys(_kit(unit.profile, weapons) for unit in units if unit.count)
    ratings = rate(scenario.odds, rules, weapons["small_arms"], tuple(kits), ranges)

    armies = [_army(deployment, side, weapons, carried) for side in scenario.sides]
    for number, figure in enumerate(deployment.figures):
        figure.number = number
        take_cover(figure)
    return Battle(
        record=deployment.record,
        figures=deployment.figures,
        rules=rules,
        small_arms=weapons["small_arms"],
        armies=armies,
        casualties=list(deployment.figures),
        has_contact=any(is_engaged(figure, armies[1]) for figure in armies[0].figures),
        has_effects=any(weapons[name].effect != Effect.NONE for name in carried),
        clouds=[Cloud() for figure in deployment.figures if figure.has_smoke],
        players=[_commander(deployment, side, ratings, carried, ranges) for side in scenario.sides],
    )


def _diagonal(scenario: Scenario) -> float:
    return math.hypot(scenario.width, scenario.depth)


def _carried(profile: Profile) -> list[str]:
    names = (profile.weapon, *["grenade"] * profile.grenades, *profile.weapons)
    return [name for name in dict.fromkeys(names) if name != "none"]


def _kit(profile: Profile, weapons: Mapping[str, Weapon]) -> Kit:
    return Kit(profile, tuple(weapons[name] for name in _carried(profile)), profile.weapon != "none")


def _army(deployment: Deployment, side: Side, weapons: Mapping[str, Weapon], carried: list[str]) -> SideState:
    for unit in side.units:  # so that their columns come first
        deployment.counters(Combatant, f"{side.name}.{unit.name}")
    counter, names = deployment.record.counter, [*weapons, "building"]
    shots, kills = ({name: counter(f"{side.name}.{name}_{what}") for name in names} for what in ("shots", "kills"))
    arms = {name: Arm(weapons[name], number, shots[name], kills[name]) for number, name in enumerate(carried)}
    extent = Extent()
    figures = [figure for unit in side.units for figure in _unit(deployment, side, unit, arms, extent)]
    return SideState(
        name=side.name,
        figures=figures,
        standing=list(figures),
        left=len(figures),
        extent=extent,
        **deployment.counters(SideState, side.name),
    )


def _unit(deployment: Deployment, side: Side, unit: Unit, arms: Mapping[str, Arm], extent: Extent) -> list[Combatant]:
    rules, profile, kind = deployment.scenario.rules, unit.profile, unit.profile.kind
    radius = (rules.large_base_size if is_large(kind) else rules.base_size) / 2
    ground = deployment.ground(
        radius, enter_buildings=enters_buildings(rules, kind), cover_reach=radius + rules.cover_reach
    )
    return deployment.add(
        Combatant,
        side,
        unit,
        ground,
        profile=profile,
        ground=ground,
        extent=extent,
        move=move_of(rules, kind),
        die=skill_die(rules, profile.training),
        fights=fights_melee(rules, kind),
        arms=[arms[name] for name in _carried(profile)],
        has_gun=profile.weapon != "none",
        has_smoke=any(arms[name].weapon.effect == Effect.SMOKE for name in _carried(profile)),
    )


def _notes(tactic: Tactic, figure: Combatant, rating: Rating) -> Notes:
    hideouts, harms = list_hideouts(figure.ground, figure.move), weigh_harms(rating, tactic.pinning)
    worth = 1.0 + weigh(tactic, priority=rating.menace, silencing=rating.firepower)
    return Notes(figure, rating, rating.number, hideouts, harms, worth)


def _commander(
    deployment: Deployment, side: Side, ratings: Mapping[Profile, Rating], carried: list[str], ranges: tuple[float, ...]
) -> Commander:
    """`lookahead` knows every roll so far, so it must leave the shots of a phase to the tactic."""
    figures, index = deployment.figures, deployment.scenario.sides.index(side)
    notes = [_notes(side.tactic, figure, ratings[figure.profile]) for figure in figures]
    enemies = [each for each in notes if each.figure.side != index]
    feared = [arm.weapon for each in enemies for arm in each.figure.arms if arm.weapon.effect != Effect.SMOKE]
    has_smoke = any(figure.has_smoke for figure in figures if figure.side == index)
    watched = [Watch(it.figure, it.rating.versus[0], it.rating.versus[0]) for it in notes[:1] * 2]
    return Commander(
        tactic=side.tactic,
        notes=notes,
        enemies=enemies,
        enemies_left=len(enemies),
        picked=list(notes),
        behind_cover=list(enemies),
        ranges=ranges,
        longest_shot=_diagonal(deployment.scenario),
        widest_blast=max((USUAL_BURST if each.burst else each.blast for each in feared), default=NO_BLAST),
        plan=Plan(watched),
        quarries=deployment.menu(side, "quarry", Kind, shortlist=1),
        hideouts=deployment.menu(side, "hideout", Refuge, shortlist=1),
        moves=deployment.menu(side, "move", Move),
        shots=deployment.menu(side, "shot", ["building", *carried], shortlist=1),
        bursts=deployment.menu(side, "burst", BURSTS, shortlist=1),
        screens=deployment.menu(side, "smoke", Screen) if has_smoke else None,
        trial=[Cloud()],
    )
