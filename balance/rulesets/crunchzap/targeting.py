"""The players' other choices: whom to shoot, with what, and whether to swap initiative."""

from balance.contract import Option, choose, offer, weigh
from balance.dice import Dice
from balance.dice.inlining import inline
from balance.rulesets.crunchzap.firepower import arm_worth, fire_at, fire_from
from balance.rulesets.crunchzap.places import luck
from balance.rulesets.crunchzap.scratch import FAR, NO_GRENADE, Appraisal, Arm, Commander, Match, Sightline
from balance.rulesets.crunchzap.squads import can_reach, can_use
from balance.rulesets.crunchzap.state import Place, Squad
from balance.rulesets.crunchzap.weapons import Effect

TARGETS = ("steady", "pinned")
SWAPS = ("keep", "swap")


@inline
def choose_target(dice: Dice, game: Match, own: Appraisal, aimed: bool) -> Sightline | None:
    squad, player = own.squad, game.players[own.squad.side]
    for line in own.lines:
        foe, enemy, away = line.foe, line.foe.squad, line.sighted
        if _is_in_view(line, own.reach) and (away > own.mixed_reach or can_reach(game.rules, squad, enemy)):
            shot = fire_at(game, player.tactic, own, foe, away, aimed, line.cover)
            worth = weigh(player.tactic, fire=squad.shooters * shot) + luck(dice, player)
            offer(dice, player.targets, worth, int(enemy.pinned), foe.rank)
    option = choose(dice, player.targets)
    if option is None:
        own.last_target = squad
        return None
    line = own.lines[option.target]
    own.last_target, player.last_shot = line.foe.squad, game.record.turns
    return line


def _is_in_view(line: Sightline, reach: float) -> bool:
    return (line.sighted <= reach) & (line.foe.squad.place == Place.TABLE)


def choose_gun(dice: Dice, game: Match, own: Appraisal, line: Sightline, aimed: bool) -> Arm | None:
    if len(own.guns) == 1:
        return own.guns[0] if can_use(own.guns[0].carried, line.away) else None
    return _choose_among_guns(dice, game, own, line, aimed)


def _choose_among_guns(dice: Dice, game: Match, own: Appraisal, line: Sightline, aimed: bool) -> Arm | None:
    player = game.players[own.squad.side]
    for number in range(len(own.guns)):
        arm = own.guns[number]
        if can_use(arm.carried, line.away):
            shot = arm_worth(game, player.tactic, arm, own, line.foe, aimed, line.cover, 0.0)
            worth = own.squad.shooters * weigh(player.tactic, fire=shot, cool=-arm.odds.overheats)
            offer(dice, player.guns, worth + luck(dice, player), arm.kind, number)
    option = choose(dice, player.guns)
    return None if option is None else own.guns[option.target]


def choose_grenade(
    dice: Dice, game: Match, own: Appraisal, line: Sightline | None, gun: Arm | None, aimed: bool
) -> Option | None:
    """Its `target` is the grenade's place among the squad's weapons, and smoke lands at (x, y)."""
    squad, player = own.squad, game.players[own.squad.side]
    tactic, throws, can_throw = player.tactic, min(game.rules.grenades_per_volley, squad.shooters), False
    shot = 0.0  # what each thrower gives up
    if line is not None and gun is not None:
        shot = arm_worth(game, tactic, gun, own, line.foe, aimed, line.cover, 0.0)
    for number in range(len(own.grenades) if throws > 0 else 0):
        arm = own.grenades[number]
        if arm.carried.weapon.effect == Effect.SMOKE:
            if can_use(arm.carried, 0.0):
                can_throw = True
                _offer_smoke(dice, game, own, number, line, shot)
        elif line is not None and can_use(arm.carried, line.away):
            can_throw, others = True, shot * (squad.shooters - throws)
            gain = arm_worth(game, tactic, arm, own, line.foe, aimed, line.cover, others) - shot
            worth = weigh(tactic, fire=throws * gain) + luck(dice, player)
            offer(dice, player.grenades, worth, arm.kind, number)
    if not can_throw:
        return None
    offer(dice, player.grenades, luck(dice, player), NO_GRENADE)
    option = choose(dice, player.grenades)
    return None if option is None or option.kind == NO_GRENADE else option


def _offer_smoke(dice: Dice, game: Match, own: Appraisal, number: int, target: Sightline | None, shot: float) -> None:
    """On the target or on the squad itself, for the fire that it would stop before it clears."""
    arm, squad, player, stopped = own.grenades[number], own.squad, game.players[own.squad.side], 0.0
    for line in own.lines:
        foe, enemy = line.foe, line.foe.squad
        fire = fire_from(game, player.tactic, own, foe, line.sighted, True, line.covered)
        fire *= enemy.place == Place.TABLE and (enemy.initiative > 0 or arm.carried.weapon.lasts > 1)
        stopped += fire
        if line is target and can_use(arm.carried, line.away):
            worth = _smoke_worth(dice, player, own, fire, shot)
            offer(dice, player.grenades, worth, arm.kind, number, enemy.x, enemy.y)
    worth = _smoke_worth(dice, player, own, stopped, shot)
    offer(dice, player.grenades, worth, arm.kind, number, squad.x, squad.y)


def _smoke_worth(dice: Dice, player: Commander, own: Appraisal, stopped: float, shot: float) -> float:
    """A cloud that stops nothing costs a little, so that no whim wastes it."""
    return weigh(player.tactic, screening=stopped * (1.0 + own.frailty), fire=-shot - 0.1) + luck(dice, player)


def wants_swap(dice: Dice, game: Match, early: Squad, late: Squad) -> bool:
    player = game.players[early.side]
    gain = _urgency(game, late) - _urgency(game, early) - 0.1
    offer(dice, player.swaps, 0.0, 0)
    offer(dice, player.swaps, weigh(player.tactic, swap=gain, whim=dice.whim() - 0.5), 1)
    option = choose(dice, player.swaps)
    return option is not None and option.kind == 1


def _urgency(game: Match, squad: Squad) -> float:
    """A squad in a firefight needs to act early, and the more so the nearer it is to breaking."""
    own, engaged = game.appraisals[squad.number], False
    for line in own.lines:
        engaged |= _is_in_view(line, FAR / 2)
    return engaged * (1.0 + own.frailty)
