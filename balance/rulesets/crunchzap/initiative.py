"""The order of a turn: initiative rolls, swaps and ties."""

from balance.dice import Dice
from balance.rulesets.crunchzap.rules import roll_initiative
from balance.rulesets.crunchzap.scratch import Match
from balance.rulesets.crunchzap.squads import can_swap
from balance.rulesets.crunchzap.state import Battle, Place, Squad
from balance.rulesets.crunchzap.targeting import wants_swap

# Modifiers can be set so large that two squads always tie. After this many rerolls they draw lots.
MOST_REROLLS = 20


def roll_for_turn(dice: Dice, game: Match) -> None:
    for squad in game.squads:
        squad.swapped = False
        if squad.place != Place.GONE:
            squad.initiative = _roll(dice, game, squad)
            dice.note("{} have initiative {}", squad, squad.initiative)
    for early in game.squads:
        for late in game.squads:
            if can_swap(game.rules, early, late) and early.initiative > late.initiative:  # noqa: SIM102
                if wants_swap(dice, game, early, late):
                    early.initiative, late.initiative = late.initiative, early.initiative
                    early.swapped = late.swapped = True
                    early.army.swaps.value += 1
                    dice.note("{} swap initiative with {}, and take the {}", late, early, late.initiative)


def highest_initiative(game: Battle) -> int:
    """The next result in the count, or 0 when every squad has acted."""
    highest = 0
    for squad in game.squads:
        highest = max(highest, squad.initiative * (squad.place != Place.GONE))
    return highest


def line_up(dice: Dice, game: Battle, count: int) -> int:
    """Give each squad with this result its own place in the queue, from 0, and return how many there are."""
    waiting = 0
    for squad in game.squads:
        called = (squad.initiative == count) & (squad.place != Place.GONE)  # sums, as branches here are slow
        squad.queue = called - 1
        squad.initiative -= count * called
        waiting += called
    for place in range(waiting - 1):
        rerolls = 0
        while _tied_for(game, place) > 1:
            _roll_again(dice, game, place, rerolls >= MOST_REROLLS)
            rerolls += 1
    return waiting


def _tied_for(game: Battle, place: int) -> int:
    tied = 0
    for squad in game.squads:
        tied += squad.queue == place
    return tied


def _roll_again(dice: Dice, game: Battle, place: int, lots: bool) -> None:
    for squad in game.squads:
        squad.reroll = 0
        if squad.queue == place:
            squad.reroll = 1 + dice.pick(1000) if lots else _roll(dice, game, squad)
            dice.note("{} are tied, and roll again: {}", squad, squad.reroll)
    for squad in game.squads:
        if squad.reroll > 0:
            for other in game.squads:
                squad.queue += other.reroll > squad.reroll


def _roll(dice: Dice, game: Battle, squad: Squad) -> int:
    return roll_initiative(dice, game.rules, squad.training, squad.pinned, squad.members[0].killed)
