"""A number that a game counts."""

from dataclasses import dataclass


@dataclass(eq=False)
class Counter:
    """A column of the per-game rows. The game adds to `value`."""

    name: str
    value: int = 0
