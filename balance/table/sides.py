"""The two sides: whose edge is whose, which goes first, and which is ahead."""

from dataclasses import dataclass

from balance.dice import Dice
from balance.table.pieces import Zone


@dataclass(frozen=True)
class Edge:
    """A line along a table edge, where `x * inward_x + y * inward_y == level`."""

    inward_x: float
    inward_y: float
    level: float


def to_edge(edge: Edge, x: float, y: float) -> float:
    return x * edge.inward_x + y * edge.inward_y - edge.level


def home_edge(width: float, depth: float, zone: Zone, inset: float = 0.0) -> Edge:
    """The edge nearest the middle of a side's zone, drawn `inset` further in. Rounding never settles a tie."""
    edges = Edge(0.0, 1.0, inset), Edge(0.0, -1.0, inset - depth), Edge(1.0, 0.0, inset), Edge(-1.0, 0.0, inset - width)
    return min(edges, key=lambda edge: round(to_edge(edge, zone.x, zone.y), 6))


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
