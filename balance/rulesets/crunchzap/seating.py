"""Setting up the players: their menus, and their odds for each squad."""

import math

from balance.contract import BadInput, Deployment, Scenario
from balance.rulesets.crunchzap.odds import check_odds, weapon_odds
from balance.rulesets.crunchzap.scratch import UNKNOWN, Appraisal, Arm, Landing, Match, Player
from balance.rulesets.crunchzap.state import Action, Squad
from balance.rulesets.crunchzap.targeting import SWAPS, TARGETS
from balance.rulesets.crunchzap.weapons import ENDLESS, Effect, Weapon
from balance.table import HAIR

MOST_WEAPONS = 60  # kinds that one side carries


def seat_players(deployment: Deployment, game: Match) -> None:
    scenario, kinds = deployment.scenario, []
    for index, side in enumerate(scenario.sides):
        thrown = {
            each.name: each.weapon.thrown for squad in game.squads if squad.side == index for each in squad.weapons
        }
        if len(thrown) > MOST_WEAPONS:
            raise BadInput(
                f"sides.{side.name}: the limit is {MOST_WEAPONS} kinds of weapon a side, not {len(thrown)}. Drop some."
            )
        guns = [name for name in thrown if not thrown[name]]
        kinds.append((guns or ["none"], ["none", *(name for name in thrown if thrown[name])]))
    game.appraisals += [_appraisal(scenario, squad, len(game.squads), *kinds[squad.side]) for squad in game.squads]
    for index, side in enumerate(scenario.sides):
        guns, grenades = kinds[index]
        player = Player(
            tactic=side.tactic,
            foes=[each for each in game.appraisals if each.squad.side != index],
            actions=deployment.menu(side, "action", Action),
            landings=deployment.menu(side, "landing", Landing),
            targets=deployment.menu(side, "target", TARGETS),
            guns=deployment.menu(side, "gun", guns),
            grenades=deployment.menu(side, "grenade", grenades),
            swaps=deployment.menu(side, "initiative", SWAPS),
        )
        game.players.append(player)


def _appraisal(scenario: Scenario, squad: Squad, squads: int, guns: list[str], grenades: list[str]) -> Appraisal:
    odds, rules = scenario.odds, scenario.rules

    def arms(kinds: list[str]) -> list[Arm]:
        return [
            Arm(each, weapon_odds(odds, rules, each.weapon, squad.training), kinds.index(each.name))
            for each in squad.weapons
            if each.name in kinds
        ]

    own_guns, own_grenades = arms(guns), arms(grenades)
    rolling = [arm for arm in own_guns + own_grenades if arm.carried.weapon.effect != Effect.SMOKE]
    rolling.sort(key=lambda arm: -arm.carried.weapon.range)
    reach, other_reach, *_ = [*(arm.carried.weapon.range for arm in rolling), -math.inf, -math.inf]
    return Appraisal(
        squad=squad,
        guns=own_guns,
        grenades=own_grenades,
        gun_range=max((arm.carried.weapon.range for arm in own_guns), default=max(reach, 0.0)),
        reach=max(reach, 0.0),
        plain_gun=rolling[0].odds if rolling and _is_plain(rolling[0].carried.weapon) else None,
        other_reach=other_reach + HAIR,
        checks=check_odds(odds, rules, squad.training, len(squad.members)),
        views=[UNKNOWN] * squads,
    )


def _is_plain(weapon: Weapon) -> bool:
    return not weapon.thrown and weapon.effect == Effect.NONE and weapon.blast == 0 and weapon.ammo == ENDLESS
