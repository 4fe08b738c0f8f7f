"""A whole game."""

from balance.contract import NOBODY, Contest, finish, finish_on_lead, play_turns
from balance.dice import Dice, rule
from balance.rulesets.wargame.rules import Victory
from balance.rulesets.wargame.state import Battle
from balance.rulesets.wargame.turns import play_turn
from balance.rulesets.wargame.victory import is_beaten, is_over, lead, score_objectives


@rule
def play(dice: Dice, game: Battle) -> Contest:
    book = game.book
    out_of_turns = play_turns(dice, game, book.turn_limit, whole_turn, is_over, lead)
    first_beaten, second_beaten = is_beaten(game, 0), is_beaten(game, 1)
    for side, army in enumerate(game.armies):
        if is_beaten(game, side):
            told = "{} is broken, with {} of {} figures left" if army.left else "{} has no figure left"
            dice.note(told, army, army.left, army.size)
    if first_beaten or second_beaten:
        return finish(game, NOBODY if first_beaten == second_beaten else int(first_beaten), False)
    timed_out = out_of_turns and book.victory != Victory.POINTS and book.victory != Victory.OBJECTIVES
    dice.note("Time is up" if timed_out else "The game ends")
    if game.record.margin != 0:
        dice.note("{} leads by {}", game.armies[int(game.record.margin < 0)], abs(game.record.margin))
    if timed_out and book.rules.draw_on_time:
        return finish(game, NOBODY, True)
    return finish_on_lead(game, timed_out)


def whole_turn(dice: Dice, game: Battle) -> None:
    for squad in game.squads:
        squad.acted, squad.lost = False, 0
    play_turn(dice, game)
    score_objectives(dice, game)
