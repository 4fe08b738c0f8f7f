"""A rule with a choice in it. Edit it, and try:

balance odds STARTER.py:dive players=usual,best
balance odds STARTER.py:dive enough=1..6
balance replay STARTER.py:dive players=best
balance choices STARTER.py:dive
balance skill STARTER.py:dive players=random,usual,best
"""

import enum
from typing import Annotated

import balance


class Move(enum.Enum):
    DEEPER = 0
    SURFACE = 1


@balance.rule
def dive(
    dice: balance.Dice,
    sharks: Annotated[int, range(1, 7)] = 1,  # faces of a d6, for each step that a diver has gone down
    enough: Annotated[int, range(1, 21)] = 4,  # pearls, for the usual player to surface
) -> balance.Winner:
    """Two divers go down in turn for pearls, as deep as they dare. A shark takes all, and the larger haul wins."""
    to_beat = 0
    for diver in range(2):
        pearls = 0
        for depth in range(4):
            dice.checkpoint()  # at the top of a loop, this keeps the game small enough to solve
            if dice.roll(6) <= sharks * depth:
                dice.note("A shark! Diver {} drops every pearl", diver)
                pearls = 0
                break
            pearls += dice.roll(3)
            habit = Move.SURFACE if pearls >= enough else Move.DEEPER  # your own rule of thumb
            if dice.choose(diver, (Move.DEEPER, Move.SURFACE), usual=habit) == Move.SURFACE:
                break
        if diver == 0:
            to_beat = pearls
    return 1 if pearls > to_beat else 0  # the first diver wins a tie
