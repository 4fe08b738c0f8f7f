"""Points, lines and the outlines of terrain.

The tests of a shape use `&` and `|` and never branch on a coordinate, so the same code answers one question in a
compiled game and a whole numpy array of them while setting up.
"""

import math
from dataclasses import dataclass

from balance.dice.inlining import inline
from balance.table.pieces import Figure, Piece, Terrain

# Lengths this close are equal, so that rounding never decides whether a line grazes a wall or two bases touch.
HAIR = 1e-9

_NEAR, _HALF, _FAR = math.sqrt(2 + math.sqrt(2)) / 2, math.sqrt(0.5), math.sqrt(2 - math.sqrt(2)) / 2
_EASTWARD = ((1.0, 0.0), (_NEAR, _FAR), (_HALF, _HALF), (_FAR, _NEAR))
_NORTHWARD = tuple((-y, x) for x, y in _EASTWARD)
# Sixteen directions of length 1, anticlockwise from east. Direction k + 8 is exactly the opposite of direction k.
COMPASS = (*_EASTWARD, *_NORTHWARD, *((-x, -y) for x, y in _EASTWARD + _NORTHWARD))


@dataclass(frozen=True)
class Shape:
    """A piece of terrain as play needs it. A round one has the radius `half_width`."""

    name: str
    kind: Terrain
    x: float
    y: float
    half_width: float
    half_depth: float
    round: bool
    sections: int
    solid: bool  # figures walk round it
    number: int  # its place in `Ground.shapes`


def shape_of(piece: Piece, number: int, enter_buildings: bool) -> Shape:
    solid = piece.kind == Terrain.OBSTACLE or (piece.kind == Terrain.BUILDING and not enter_buildings)
    half_depth = (piece.width if piece.round else piece.depth) / 2
    x, y = float(piece.x), float(piece.y)
    return Shape(piece.name, piece.kind, x, y, piece.width / 2, half_depth, piece.round, piece.sections, solid, number)


def distance(ax: float, ay: float, bx: float, by: float) -> float:
    """The straight distance between two points."""
    return math.sqrt((bx - ax) * (bx - ax) + (by - ay) * (by - ay))


def gap(figure: Figure, other: Figure) -> float:
    """The distance from base to base: 0 when they touch, give or take `HAIR`, and less when they overlap."""
    return distance(figure.x, figure.y, other.x, other.y) - figure.radius - other.radius


def gap_from(x: float, y: float, figure: Figure, other: Figure) -> float:
    """The `gap` if `figure` stood at (x, y)."""
    return distance(x, y, other.x, other.y) - figure.radius - other.radius


def within(figure: Figure, other: Figure, reach: float) -> bool:
    """Whether two bases are at most this far apart. Rounding never puts one that is just in reach out of it."""
    dx, dy, reach = other.x - figure.x, other.y - figure.y, reach + figure.radius + other.radius + HAIR
    return dx * dx + dy * dy <= reach * abs(reach)


def holds(shape: Shape, x: float, y: float, margin: float) -> bool:
    """Whether the point is in the shape, grown by `margin` on every side."""
    x, y, reach = x - shape.x, y - shape.y, shape.half_width + margin
    if shape.round:
        return x * x + y * y <= reach * reach
    return (abs(x) <= reach) & (abs(y) <= shape.half_depth + margin)


def way_into(shape: Shape, x: float, y: float) -> tuple[float, float]:
    """The shortest step from one point into the shape, which is none from inside it."""
    dx, dy = shape.x - x, shape.y - y
    if shape.round:
        share = max(1.0 - shape.half_width / max(distance(0.0, 0.0, dx, dy), HAIR), 0.0)
        return dx * share, dy * share
    wide, deep = shape.half_width, shape.half_depth
    return dx - min(max(dx, -wide), wide), dy - min(max(dy, -deep), deep)


@inline  # it is in every test of sight
def crosses(shape: Shape, ax: float, ay: float, bx: float, by: float, margin: float) -> bool:
    """Whether the line from a to b meets the shape, grown by `margin` on every side."""
    wide, deep = shape.half_width + margin, shape.half_depth + margin
    if shape.round:
        return crosses_circle(shape.x, shape.y, wide, ax, ay, bx, by)
    # From the line's middle and half its length, which makes the answer the same from either end to the last bit.
    x, y = (ax + bx) * 0.5 - shape.x, (ay + by) * 0.5 - shape.y
    dx, dy = (bx - ax) * 0.5, (by - ay) * 0.5
    aside, dx, dy = abs(x * dy - y * dx), abs(dx), abs(dy)
    return (abs(x) <= wide + dx) & (abs(y) <= deep + dy) & (aside <= wide * dy + deep * dx)


def crosses_circle(x: float, y: float, radius: float, ax: float, ay: float, bx: float, by: float) -> bool:
    """Whether the line from a to b meets the circle round (x, y)."""
    x, y, dx, dy = (ax + bx) * 0.5 - x, (ay + by) * 0.5 - y, (bx - ax) * 0.5, (by - ay) * 0.5
    along, aside, squared = abs(x * dx + y * dy), x * dy - y * dx, dx * dx + dy * dy
    at_an_end = x * x + y * y + squared - 2.0 * along <= radius * radius
    return at_an_end | ((along < squared) & (aside * aside <= radius * radius * squared))
