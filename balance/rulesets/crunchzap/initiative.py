"""The order of a turn: initiative rolls, swaps and ties."""

from balance.dice import Dice
from balance.dice.inlining import inline
from balance.rulesets.crunchzap.rules import roll_initiative
from balance.rulesets.crunchzap.scratch import Match
from balance.rulesets.crunchzap.squads import can_swap
from balance.rulesets.crunchzap.state import Battle, Place, Squad
from balance.rulesets.crunchzap.targeting import wants_swap

# Modifiers can be set so large that two squads always tie. After this many rerolls they draw lots.
MOST_REROLLS = 20
_DIGIT = 2**20  # more than there can be squads


def roll_for_turn(dice: Dice, game: Match) -> None:
    for squad in game.squads:
        squad.swapped, squad.queue = False, 0
        if squad.place != Place.GONE:
            squad.initiative = _roll(dice, game, squad)
            dice.note("{} have initiative {}", squad, squad.initiative)
    for squad in game.squads:
        for friend in squad.friends:
            if can_swap(game.rules, squad, friend) & (squad.initiative != friend.initiative):
                early, late = (squad, friend) if squad.initiative > friend.initiative else (friend, squad)
                if wants_swap(dice, game, early, late):
                    early.initiative, late.initiative = late.initiative, early.initiative
                    early.swapped = late.swapped = True
                    early.army.swaps.value += 1
                    dice.note("{} swap initiative with {}, and take the {}", late, early, late.initiative)


def next_to_act(dice: Dice, game: Battle) -> Squad | None:
    """Call the squad with the highest result, or None when every squad has acted."""
    while True:
        highest = second = 0
        for squad in game.squads:  # one number holds the whole order, as tests are slow here
            rank = (squad.initiative * _DIGIT - squad.queue) * _DIGIT + squad.number
            highest, second = max(highest, rank), max(second, min(highest, rank))
        if highest < _DIGIT:
            return None
        squad = game.squads[highest % _DIGIT]
        if highest // _DIGIT > second // _DIGIT:
            squad.initiative = 0
            return squad
        _line_up(dice, game, squad.initiative)


def _line_up(dice: Dice, game: Battle, count: int) -> None:
    """Give each squad with this result its own place in the queue, from 0."""
    for place in range(_tied_for(game, count, 0) - 1):
        rerolls = 0
        while _tied_for(game, count, place) > 1:
            _roll_again(dice, game, count, place, rerolls >= MOST_REROLLS)
            rerolls += 1


def _tied_for(game: Battle, count: int, place: int) -> int:
    tied = 0
    for squad in game.squads:
        tied += (squad.initiative == count) & (squad.queue == place)
    return tied


def _roll_again(dice: Dice, game: Battle, count: int, place: int, lots: bool) -> None:
    for squad in game.squads:
        squad.reroll = 0
        if (squad.initiative == count) & (squad.queue == place):
            squad.reroll = 1 + dice.pick(1000) if lots else _roll(dice, game, squad)
            dice.note("{} are tied, and roll again: {}", squad, squad.reroll)
    for squad in game.squads:
        if squad.reroll > 0:
            for other in game.squads:
                squad.queue += other.reroll > squad.reroll


@inline
def _roll(dice: Dice, game: Battle, squad: Squad) -> int:
    return roll_initiative(dice, game.rules, squad.training, squad.pinned, squad.members[0].killed)
