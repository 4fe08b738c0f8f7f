"""What stands on a table. Positions are centres, measured from the table's bottom left corner."""

from dataclasses import dataclass
from enum import IntEnum


class Terrain(IntEnum):
    OBSTACLE = 0  # blocks sight and movement
    COVER = 1  # blocks nothing, and protects figures in or just behind it
    BUILDING = 2  # an obstacle, except in rulesets whose figures can enter it


@dataclass(frozen=True)
class Piece:
    """A piece of terrain: an upright rectangle or, if `round`, a circle of diameter `width`."""

    name: str
    kind: Terrain
    x: float
    y: float
    width: float
    depth: float
    round: bool = False
    sections: int = 1


@dataclass(frozen=True)
class Zone:
    """An upright rectangle to deploy in. With no width and depth, figures gather round the point."""

    x: float
    y: float
    width: float = 0.0
    depth: float = 0.0


class State(IntEnum):
    """How a figure is drawn. A ruleset says what each state means in its game."""

    STANDING = 0
    DOWN = 1  # on the table, but wounded or knocked down
    AWAY = 2  # in the game, but not on the table
    OUT = 3  # a casualty, left where it fell
    FLED = 4  # out of the game without falling


@dataclass(eq=False, kw_only=True)
class Figure:
    """Anything with a place on the table. Rulesets subclass it. `side` is 0 or 1, or -1 for an objective."""

    name: str
    side: int
    x: float
    y: float
    radius: float
    state: State = State.STANDING
