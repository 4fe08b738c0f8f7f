"""A whole game of Crunchzap, turn by turn."""

from balance.contract import Contest, finish_on_lead, note_first, play_turns
from balance.dice import Dice, rule
from balance.rulesets.crunchzap.actions import carry_out, ends_activation
from balance.rulesets.crunchzap.initiative import highest_initiative, line_up, roll_for_turn
from balance.rulesets.crunchzap.player import choose_action, choose_target, wants_grenade
from balance.rulesets.crunchzap.shooting import volley
from balance.rulesets.crunchzap.squads import squads_at
from balance.rulesets.crunchzap.state import Action, Battle, Place, Squad
from balance.table import lead_in_share


@rule
def play(dice: Dice, game: Battle) -> Contest:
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


def play_turn(dice: Dice, game: Battle) -> None:
    roll_for_turn(dice, game)
    _count_down(dice, game)
    for side in range(2):
        army = game.armies[side]
        army.absent = 0 if squads_at(game, side, Place.TABLE) > 0 else army.absent + 1


def _count_down(dice: Dice, game: Battle) -> None:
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


def act(dice: Dice, game: Battle, squad: Squad) -> None:
    """The squad's activation, and the extra ones that it sets off."""
    while True:
        target = _activate(dice, game, squad)
        if target is None or not target.enraged or target.place == Place.GONE:
            return
        target.enraged = False
        dice.note("{} take an extra activation", target)
        squad = target


def _activate(dice: Dice, game: Battle, squad: Squad) -> Squad | None:
    """Move or do something instead, and then shoot. Returns the squad that was shot at."""
    choose_action(dice, game, squad)
    action = game.plan.action
    carry_out(dice, game, squad, game.plan)
    if ends_activation(game.rules, action) or squad.place != Place.TABLE or squad.shooters == 0:
        return None
    target = choose_target(dice, game, squad)
    if target is not None:
        volley(dice, game, squad, target, action == Action.AIM, wants_grenade(dice, game, squad, target))
    return target


def _has_squads(game: Battle, side: int) -> bool:
    for squad in game.squads:
        if squad.side == side and squad.place != Place.GONE:
            return True
    return False


def _has_lost(game: Battle, side: int) -> bool:
    if not _has_squads(game, side):
        return True
    # A turn that ends with the enemy destroyed is cut short, and does not count against a side that is aboard.
    return game.armies[side].absent >= game.rules.absent_turns and _has_squads(game, 1 - side)


def is_over(game: Battle) -> bool:
    return _has_lost(game, 0) or _has_lost(game, 1)


def _members_left(game: Battle, side: int) -> int:
    """A side that has lost has none."""
    rules, left = game.rules, 0
    for squad in game.squads:
        aboard = squad.place == Place.STARSHIP and (rules.aboard_survive or _has_lost(game, 1 - side))
        routed = squad.place == Place.GONE and rules.routed_survive
        if squad.side == side and (squad.place == Place.TABLE or aboard or routed):
            left += squad.living
    return 0 if _has_lost(game, side) else left


def lead(game: Battle) -> int:
    first, second = game.armies[0], game.armies[1]
    return lead_in_share(_members_left(game, 0), first.strength, _members_left(game, 1), second.strength)
