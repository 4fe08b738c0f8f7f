"""The players' other choices: whom to shoot, with what, and whether to swap initiative."""

from balance.contract import Option, choose, offer, weigh
from balance.dice import Dice
from balance.rulesets.crunchzap.heuristics import arm_worth, shot_worth, size_up, view
from balance.rulesets.crunchzap.places import luck
from balance.rulesets.crunchzap.scratch import NO_GRENADE, Appraisal, Arm, Match, Player
from balance.rulesets.crunchzap.squads import can_reach, can_use
from balance.rulesets.crunchzap.state import Carried, Place, Squad
from balance.rulesets.crunchzap.weapons import Effect
from balance.table import CLEAR_SHOT, EXPOSED, gap, within

TARGETS = ("steady", "pinned")
SWAPS = ("keep", "swap")


def choose_target(dice: Dice, game: Match, squad: Squad, aimed: bool) -> Squad | None:
    player, own = game.players[squad.side], game.appraisals[squad.number]
    size_up(game, own)
    for foe in player.foes:
        enemy = foe.squad
        if enemy.place == Place.TABLE and can_reach(game.rules, squad, enemy):
            bits = view(game, own, foe)
            if bits > 0:
                shot = shot_worth(game, player.tactic, own, foe, gap(squad, enemy), aimed, bits & CLEAR_SHOT == 0)
                worth = weigh(player.tactic, fire=squad.shooters * shot * foe.appeal) + luck(dice, player)
                offer(dice, player.targets, worth, int(enemy.pinned), enemy.number, 0.0, 0.0, 0.0)
    option = choose(dice, player.targets)
    own.last_target = None
    if option is not None:
        own.last_target, player.last_shot = game.squads[option.target], game.record.turns
    return own.last_target


def choose_gun(dice: Dice, game: Match, squad: Squad, target: Squad, aimed: bool) -> Carried | None:
    player, own, away = game.players[squad.side], game.appraisals[squad.number], gap(squad, target)
    if len(own.guns) == 1:
        return own.guns[0].carried if can_use(own.guns[0].carried, away) else None
    for number in range(len(own.guns)):
        arm = own.guns[number]
        if can_use(arm.carried, away):
            worth = weigh(player.tactic, fire=squad.shooters * _worth(game, player, arm, own, target, aimed, 0.0))
            offer(dice, player.guns, worth + luck(dice, player), arm.kind, number, 0.0, 0.0, 0.0)
    option = choose(dice, player.guns)
    return None if option is None else own.guns[option.target].carried


def choose_grenade(
    dice: Dice, game: Match, squad: Squad, target: Squad | None, gun: Carried | None, aimed: bool
) -> Option | None:
    """Its `target` is the grenade's place among the squad's weapons, and smoke lands at (x, y)."""
    player, own, menu = game.players[squad.side], game.appraisals[squad.number], game.players[squad.side].grenades
    tactic, throws, can_throw = player.tactic, min(game.rules.grenades_per_volley, squad.shooters), False
    for number in range(len(own.grenades) if throws > 0 else 0):
        arm = own.grenades[number]
        weapon = arm.carried.weapon
        at_target = target is not None and can_use(arm.carried, gap(squad, target))
        if at_target or (weapon.effect == Effect.SMOKE and can_use(arm.carried, 0.0)):
            shot, can_throw = 0.0, True  # `shot` is what each thrower gives up
            for each in own.guns:
                if target is not None and each.carried is gun:
                    shot = _worth(game, player, each, own, target, aimed, 0.0)
            if weapon.effect == Effect.SMOKE:
                _offer_smoke(dice, game, player, own, number, target if at_target else None, shot)
            elif target is not None:
                gain = _worth(game, player, arm, own, target, aimed, shot * (squad.shooters - throws)) - shot
                worth = weigh(tactic, fire=throws * gain) + luck(dice, player)
                offer(dice, menu, worth, arm.kind, number, 0.0, 0.0, 0.0)
    if not can_throw:
        return None
    offer(dice, menu, luck(dice, player), NO_GRENADE, 0, 0.0, 0.0, 0.0)
    option = choose(dice, menu)
    return None if option is None or option.kind == NO_GRENADE else option


def _worth(game: Match, player: Player, arm: Arm, own: Appraisal, target: Squad, aimed: bool, others: float) -> float:
    foe = game.appraisals[target.number]
    return arm_worth(game, player.tactic, arm, own, foe, aimed, view(game, own, foe) & CLEAR_SHOT == 0, others)


def _offer_smoke(
    dice: Dice, game: Match, player: Player, own: Appraisal, number: int, target: Squad | None, shot: float
) -> None:
    """On the target or on the squad itself, for the fire that it would stop before it clears."""
    arm, squad, tactic, stopped = own.grenades[number], own.squad, player.tactic, 0.0
    for foe in player.foes:
        enemy = foe.squad
        if enemy.place == Place.TABLE:
            bits, fire = view(game, own, foe), 0.0
            if bits > 0 and (enemy.initiative > 0 or arm.carried.weapon.lasts > 1):
                fire = enemy.shooters * shot_worth(game, tactic, foe, own, gap(squad, enemy), True, bits & EXPOSED == 0)
            stopped += fire
            if enemy is target:
                worth = _smoke_worth(dice, player, own, fire, shot)
                offer(dice, player.grenades, worth, arm.kind, number, enemy.x, enemy.y, 0.0)
    offer(
        dice, player.grenades, _smoke_worth(dice, player, own, stopped, shot), arm.kind, number, squad.x, squad.y, 0.0
    )


def _smoke_worth(dice: Dice, player: Player, own: Appraisal, stopped: float, shot: float) -> float:
    """A cloud that stops nothing costs a little, so that no whim wastes it."""
    return weigh(player.tactic, screening=stopped * (1.0 + own.frailty), fire=-shot - 0.1) + luck(dice, player)


def wants_swap(dice: Dice, game: Match, early: Squad, late: Squad) -> bool:
    player = game.players[early.side]
    gain = _urgency(game, player, late) - _urgency(game, player, early) - 0.1
    offer(dice, player.swaps, 0.0, 0, 0, 0.0, 0.0, 0.0)
    offer(dice, player.swaps, weigh(player.tactic, swap=gain, whim=dice.whim() - 0.5), 1, 0, 0.0, 0.0, 0.0)
    option = choose(dice, player.swaps)
    return option is not None and option.kind == 1


def _urgency(game: Match, player: Player, squad: Squad) -> float:
    """A squad in a firefight needs to act early, and the more so the nearer it is to breaking."""
    own = game.appraisals[squad.number]
    size_up(game, own)
    for foe in player.foes:
        if foe.squad.place == Place.TABLE and within(squad, foe.squad, max(own.reach, foe.reach)):
            size_up(game, foe)
            if view(game, own, foe) > 0:
                return 1.0 + own.frailty
    return 0.0
