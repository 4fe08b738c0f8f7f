"""The loops of a whole game. They do the stepping, and a ruleset gives them its own rules as plain functions."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from balance.contract.game import Game, note_first, note_lead, start_turn
from balance.dice import Dice
from balance.table import roll_off

G = TypeVar("G", bound=Game)
Actor = TypeVar("Actor")


def play_turns(
    dice: Dice,
    game: G,
    turn_limit: int,
    play_turn: Callable[[Dice, G], None],
    is_over: Callable[[G], bool],
    lead: Callable[[G], int],
) -> bool:
    """Play turns and record the first side's lead after each. Returns whether time ran out before the game was over."""
    while not is_over(game) and game.record.turns < turn_limit:
        start_turn(dice, game)
        play_turn(dice, game)
        note_lead(game, lead(game))
    note_lead(game, lead(game))  # a game may be over before its first turn
    return not is_over(game)


def roll_for_first(dice: Dice, game: Game, sides: Sequence[object]) -> int:
    """A roll-off for the side that acts first, told and recorded. `sides` are their names, or have a `name`."""
    first = roll_off(dice)
    dice.note("{} wins the roll-off", sides[first])
    note_first(game, first)
    return first


def play_activations(
    dice: Dice,
    game: G,
    first: int,
    next_to_act: Callable[[Dice, G, int], Actor | None],
    act: Callable[[Dice, G, Actor], None],
    is_over: Callable[[G], bool],
    alternate: bool,
) -> None:
    """The sides act, one figure or unit each in turn if they `alternate`, and otherwise a whole side at a time.

    `next_to_act` is given a side, and returns None when that side has nobody left to act.
    """
    note_first(game, first)
    side, passes = first, 0
    while passes < 2 and not is_over(game):
        actor = next_to_act(dice, game, side)
        passes += 1
        if actor is not None:
            passes = 0
            act(dice, game, actor)
        if alternate or passes > 0:
            side = 1 - side
