"""Who may choose, and among what."""

from collections.abc import Sequence
from enum import Enum, IntEnum
from numbers import Integral
from typing import Annotated, Any, TypeVar

import numpy as np

R = TypeVar("R")
ALL_PLAYERS = "choice.players"  # the setting that says who plays in every seat
MOST_PLAYERS = 6
MOST_OPTIONS = 1000
NO_USUAL = -1  # in place of the usual option's place

Winner = Annotated[int, "The winner's number, counted from 0, or -1 for a draw."]


class Player(IntEnum):
    RANDOM = 0
    USUAL = 1  # the designer's rule of thumb
    LOOKAHEAD = 2
    BEST = 3


ON_TABLE = (Player.RANDOM, Player.USUAL, Player.LOOKAHEAD)  # a whole game is too large for `best`


def place_of_usual(player: int, options: Sequence[Any], usual: Any) -> int:
    """Checks the arguments of `dice.choose`."""
    if not isinstance(player, Integral) or not 0 <= player < MOST_PLAYERS:
        raise ValueError(f"players count from 0 to {MOST_PLAYERS - 1}, so there is no player {player!r}")
    if not isinstance(options, tuple | list | range):
        raise TypeError(f"options are a tuple, a list or a range, not {type(options).__name__}. Put list(...) round it")
    if len(options) == 0:
        raise ValueError("there is no option to choose. Test for that first, or add one that stands for passing")
    if len(options) > MOST_OPTIONS:
        raise ValueError(f"{len(options):,} options are past the limit of {MOST_OPTIONS:,}. Split the choice in two")
    for kind in set(map(type, options)):
        if not issubclass(kind, Integral | Enum | np.bool_):
            raise TypeError(f"an option is a whole number or an enum's member, not a {kind.__name__}. Number them")
    if usual is None:
        return NO_USUAL
    if usual not in options:
        raise ValueError(f"usual={usual!r} is not among the options, {list(options)[:20]}")
    return options.index(usual)


def option_at(options: Sequence[R], place: int) -> R:
    """Compiled code has a quicker way to index a tuple."""
    return options[place]
