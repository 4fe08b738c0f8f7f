"""A whole game of Crunchzap, turn by turn."""

from balance.contract import Contest, finish_on_lead, note_first, play_turns
from balance.dice import Dice, rule
from balance.rulesets.crunchzap.actions import carry_out, ends_activation
from balance.rulesets.crunchzap.initiative import highest_initiative, line_up, roll_for_turn
from balance.rulesets.crunchzap.player import choose_action
from balance.rulesets.crunchzap.scratch import Match
from balance.rulesets.crunchzap.shooting import lay_smoke, volley
from balance.rulesets.crunchzap.squads import squads_at
from balance.rulesets.crunchzap.state import Action, Battle, Place, Squad
from balance.rulesets.crunchzap.targeting import choose_grenade, choose_gun, choose_target
from balance.rulesets.crunchzap.weapons import Effect
from balance.table import lead_in_share, thin_smoke


@rule
def play(dice: Dice, game: Match) -> Contest:
    """A whole game of Crunchzap."""
    timed_out = play_turns(dice, game, game.rules.turn_limit, play_turn, is_over, lead)
    for side in range(2):
        army = game.armies[side]
        if not _has_squads(game, side):
            dice.note("{} has no squad left", army)
        elif _has_lost(game, side):
            dice.note("{} has been off the table for too long", army)
        elif timed_out:
            dice.note("Time is up, and {} has {} of {} members left", army, _members_left(game, side), army.strength)
    return finish_on_lead(game, timed_out)


def play_turn(dice: Dice, game: Match) -> None:
    """Initiative, and then each squad's activation."""
    for cloud in game.clouds:
        if cloud.turns > 0:
            dice.trace("blast", cloud, cloud.radius)
    roll_for_turn(dice, game)
    _count_down(dice, game)
    thin_smoke(game.clouds)
    for side in range(2):
        army = game.armies[side]
        army.absent = 0 if squads_at(game, side, Place.TABLE) > 0 else army.absent + 1


def _count_down(dice: Dice, game: Match) -> None:
    count = highest_initiative(game)
    while count > 0:
        for place in range(line_up(dice, game, count)):
            for squad in game.squads:
                if squad.queue == place and squad.place != Place.GONE:
                    note_first(game, squad.side)
                    act(dice, game, squad)
                    if not _has_squads(game, 0) or not _has_squads(game, 1):
                        return
        count = highest_initiative(game)


def act(dice: Dice, game: Match, squad: Squad) -> None:
    """The squad's activation, and the extra ones that it sets off."""
    acting: Squad | None = squad
    while acting is not None:
        _activate(dice, game, acting)
        acting = None
        for other in game.squads:
            if other.enraged and other.place != Place.GONE and acting is None:
                other.enraged, acting = False, other
                dice.note("{} take an extra activation", other)


def _activate(dice: Dice, game: Match, squad: Squad) -> None:
    """Move or do something instead, and then shoot."""
    plan = choose_action(dice, game, squad)
    if plan is not None:
        carry_out(dice, game, squad, plan)
        if not ends_activation(game.rules, plan.kind) and squad.place == Place.TABLE and squad.shooters > 0:
            _shoot(dice, game, squad, plan.kind == Action.AIM)


def _shoot(dice: Dice, game: Match, squad: Squad, aimed: bool) -> None:
    target = choose_target(dice, game, squad, aimed)
    gun = None if target is None else choose_gun(dice, game, squad, target, aimed)
    throw = choose_grenade(dice, game, squad, target, gun, aimed)
    grenade = None if throw is None else squad.weapons[throw.target]
    if target is not None:
        volley(dice, game, squad, target, aimed, gun, grenade)
    if throw is not None and grenade is not None and grenade.weapon.effect == Effect.SMOKE:
        lay_smoke(dice, game, squad, grenade, throw.x, throw.y)


def _has_squads(game: Battle, side: int) -> bool:
    found = False
    for squad in game.squads:
        found |= (squad.side == side) & (squad.place != Place.GONE)
    return found


def _has_lost(game: Battle, side: int) -> bool:
    if not _has_squads(game, side):
        return True
    # A turn that ends with the enemy destroyed is cut short, and does not count against a side that is aboard.
    return game.armies[side].absent >= game.rules.absent_turns and _has_squads(game, 1 - side)


def is_over(game: Match) -> bool:
    """Whether a side has lost."""
    return _has_lost(game, 0) or _has_lost(game, 1)


def _members_left(game: Battle, side: int) -> int:
    """A side that has lost has none."""
    if _has_lost(game, side):
        return 0
    aboard, routed, left = game.rules.aboard_survive or _has_lost(game, 1 - side), game.rules.routed_survive, 0
    for squad in game.squads:
        counts = aboard if squad.place == Place.STARSHIP else routed if squad.place == Place.GONE else True
        left += squad.living * (counts & (squad.side == side))
    return left


def lead(game: Match) -> int:
    first, second = game.armies[0], game.armies[1]
    return lead_in_share(_members_left(game, 0), first.strength, _members_left(game, 1), second.strength)
