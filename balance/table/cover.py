"""Whether a figure has cover."""

from enum import IntEnum

from balance.dice.inlining import never_inline
from balance.table.ground import Ground, cell_at
from balance.table.pieces import Terrain
from balance.table.shapes import HAIR, crosses, distance, holds, way_into

_FAR = 1e12


@never_inline  # so that `is_sheltered` is small enough to be inlined
def in_cover(ground: Ground, x: float, y: float, from_x: float, from_y: float) -> bool:
    """Whether a figure at (x, y) has cover from the other point: in a building, or in or just behind cover."""
    for shape in ground.shapes_near[cell_at(ground, x, y)]:
        if shape.kind == Terrain.COVER:
            share = ground.cover_reach / max(distance(x, y, from_x, from_y), ground.cover_reach, HAIR)
            if crosses(shape, x, y, x + (from_x - x) * share, y + (from_y - y) * share, HAIR):
                return True
        elif shape.kind == Terrain.BUILDING and holds(shape, x, y, HAIR):
            return True
    return False


class Shelter(IntEnum):
    """The cover that a place offers. Found once, it spares most tests of `in_cover` made from there."""

    OPEN = 0
    PARTIAL = 1  # near enough to cover that the direction matters
    ALL_ROUND = 2


def shelter_at(ground: Ground, x: float, y: float) -> Shelter:
    shelter = Shelter.OPEN
    for shape in ground.shapes_near[cell_at(ground, x, y)]:
        if shape.kind != Terrain.OBSTACLE and holds(shape, x, y, HAIR):
            return Shelter.ALL_ROUND
        if shape.kind == Terrain.COVER and holds(shape, x, y, ground.cover_reach + 2.0 * HAIR):
            shelter = Shelter.PARTIAL
    return shelter


def is_sheltered(ground: Ground, shelter: Shelter, x: float, y: float, from_x: float, from_y: float) -> bool:
    """`in_cover`, for a place whose shelter is known."""
    if shelter == Shelter.PARTIAL:
        return in_cover(ground, x, y, from_x, from_y)
    return shelter == Shelter.ALL_ROUND


def lee_at(ground: Ground, x: float, y: float) -> tuple[float, float, float]:
    """A place's cover as a player judges it by eye, for `in_lee`. The last number is 0 for cover all round."""
    way_x, way_y, least = 0.0, 0.0, _FAR
    for shape in ground.shapes_near[cell_at(ground, x, y)]:
        dx, dy = way_into(shape, x, y)
        apart = dx * dx + dy * dy
        if (apart <= HAIR * HAIR) & (shape.kind != Terrain.OBSTACLE):
            return 0.0, 0.0, 0.0
        if (apart < least) & (shape.kind == Terrain.COVER):
            way_x, way_y, least = dx, dy, apart
    return way_x * ground.cover_reach, way_y * ground.cover_reach, least * least


def in_lee(lee_x: float, lee_y: float, exposure: float, dx: float, dy: float) -> bool:
    """Whether the place seems to have cover from an enemy that is (dx, dy) away. It takes no look-up and no branch.

    The nearest cover is taken for a wall without end, so near its ends this can be wrong. Rules use `in_cover`.
    """
    along = lee_x * dx + lee_y * dy
    return along * abs(along) >= exposure * (dx * dx + dy * dy)
