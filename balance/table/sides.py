"""Comparing the two sides: which goes first, and which is ahead."""

from balance.dice import Dice


def roll_off(dice: Dice) -> int:
    """The side, 0 or 1, that rolls higher on a d6. Ties are rolled again."""
    while True:
        first = dice.roll(6)
        second = dice.roll(6)
        if first != second:
            return 0 if first > second else 1


def lead_in_share(left: int, size: int, enemy_left: int, enemy_size: int) -> int:
    """How much larger our surviving share is, in percentage points, rounded away from 0 so that no lead is lost."""
    size, enemy_size = max(size, 1), max(enemy_size, 1)
    ahead = 100 * (left * enemy_size - enemy_left * size)
    points = (abs(ahead) + size * enemy_size - 1) // (size * enemy_size)
    return points if ahead > 0 else -points
