"""Deciding which side goes first."""

from balance.dice import Dice


def roll_off(dice: Dice) -> int:
    """The side, 0 or 1, that rolls higher on a d6. Ties are rolled again."""
    while True:
        first = dice.roll(6)
        second = dice.roll(6)
        if first != second:
            return 0 if first > second else 1
