"""Setting up the players: their menus, and their odds for each squad."""

import math

from balance.contract import BadInput, Deployment, Menu, Scenario
from balance.rulesets.crunchzap.odds import UNARMED, check_odds, weapon_odds
from balance.rulesets.crunchzap.scratch import FAR, Appraisal, Arm, Commander, Landing, Match, Sightline
from balance.rulesets.crunchzap.sighting import keep_lines
from balance.rulesets.crunchzap.state import Action, Squad
from balance.rulesets.crunchzap.targeting import SWAPS, TARGETS
from balance.rulesets.crunchzap.weapons import ENDLESS, Effect, Weapon
from balance.table import HAIR

MOST_WEAPONS = 60  # kinds that one side carries


def seat_players(deployment: Deployment, game: Match) -> None:
    scenario, kinds = deployment.scenario, []
    for index, side in enumerate(scenario.sides):
        squads = game.armies[index].squads
        thrown = {each.name: each.weapon.thrown for squad in squads for each in squad.weapons}
        if len(thrown) > MOST_WEAPONS:
            raise BadInput(
                f"sides.{side.name}: the limit is {MOST_WEAPONS} kinds of weapon a side, not {len(thrown)}. Drop some."
            )
        racks = ([each.name for each in squad.weapons if not each.weapon.thrown] for squad in squads)
        guns = list(dict.fromkeys(name for rack in racks if len(rack) > 1 for name in rack))  # one gun is no choice
        kinds.append((guns, ["none", *(name for name in thrown if thrown[name])]))
    game.appraisals += [_appraisal(scenario, squad, *kinds[squad.side]) for squad in game.squads]
    for own in game.appraisals:
        own.lines += [Sightline(each) for each in game.appraisals if each.squad.side != own.squad.side]
    for own in game.appraisals:
        keep_lines(game, own)
    for index, side in enumerate(scenario.sides):
        guns, grenades = kinds[index]
        unused = Menu(name="", kinds=(), side=index, shortlist=[])
        player = Commander(
            tactic=side.tactic,
            actions=deployment.menu(side, "action", Action),
            landings=deployment.menu(side, "landing", Landing),
            targets=deployment.menu(side, "target", TARGETS),
            guns=deployment.menu(side, "gun", guns) if guns else unused,
            grenades=deployment.menu(side, "grenade", grenades),
            swaps=deployment.menu(side, "initiative", SWAPS),
        )
        game.players.append(player)


def _appraisal(scenario: Scenario, squad: Squad, guns: list[str], grenades: list[str]) -> Appraisal:
    odds, rules = scenario.odds, scenario.rules
    own_guns: list[Arm] = []
    own_grenades: list[Arm] = []
    for carried in squad.weapons:
        weapon = carried.weapon
        kinds, rack = (grenades, own_grenades) if weapon.thrown else (guns, own_guns)
        kind = kinds.index(carried.name) if carried.name in kinds else 0
        only_wounds = weapon.effect == Effect.NONE and weapon.blast == 0
        rack.append(Arm(carried, weapon_odds(odds, rules, weapon, squad.training), kind, only_wounds))
    rolling = [arm for arm in own_guns + own_grenades if arm.carried.weapon.effect != Effect.SMOKE]
    rolling.sort(key=lambda arm: -arm.carried.weapon.range)
    reach, other_reach, *_ = [*(_range(arm.carried.weapon) for arm in rolling), -math.inf, -math.inf]
    is_plain = bool(rolling) and _is_plain(rolling[0])
    long_gun_only = is_plain and len(own_guns) == 1
    return Appraisal(
        squad=squad,
        rank=squad.army.squads.index(squad),
        guns=own_guns,
        grenades=own_grenades,
        gun_range=max((arm.carried.weapon.range for arm in own_guns), default=max(reach, 0.0)),
        throw_range=max((_throw_range(arm.carried.weapon) for arm in own_grenades), default=-FAR),
        reach=max(reach, 0.0) + HAIR,
        long_gun=rolling[0].odds if is_plain else UNARMED,
        mixed_reach=HAIR + (other_reach if is_plain else max(reach, 0.0)),
        long_gun_only=long_gun_only,
        relies_on_it=long_gun_only and not any(arm.carried.weapon.damage for arm in rolling[1:]),
        hits=UNARMED.steady,
        last_target=squad,
        has_blast=any(arm.carried.weapon.blast > 0 for arm in rolling),
        shares=tuple(1 / max(count, 1) for count in range(len(squad.members) + 1)),
        checks=check_odds(odds, rules, squad.training, len(squad.members)),
    )


def _range(weapon: Weapon) -> float:
    return min(weapon.range, FAR / 10)


def _throw_range(weapon: Weapon) -> float:
    return FAR if weapon.effect == Effect.SMOKE else _range(weapon) + HAIR


def _is_plain(arm: Arm) -> bool:
    return arm.only_wounds and not arm.carried.weapon.thrown and arm.carried.weapon.ammo == ENDLESS
