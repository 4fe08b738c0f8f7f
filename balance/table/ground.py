"""A table and its terrain, and the questions that rules ask of it: sight, buildings and room to stand."""

from collections.abc import Sequence
from dataclasses import dataclass

from balance.table.pieces import Figure, State, Terrain
from balance.table.shapes import COMPASS, HAIR, Shape, crosses, holds

NOWHERE = -1  # in place of the index of a building, a section or a corner
LARGE = 255
CELLS = 17  # along each edge of the table
# The cells overhang the table by an odd amount, so that no round measurement falls on the line between two.
OVERHANG = 1.0012347
_FIRST_EDGE = 0.5 * CELLS * (1 - 1 / OVERHANG)  # how far into the first cell the table starts


@dataclass(frozen=True)
class Spot:
    x: float
    y: float


BEARINGS = tuple(Spot(*each) for each in COMPASS)  # in a field, it is far quicker to index than `COMPASS` itself


@dataclass(frozen=True, eq=False)
class Indices:
    """A long table of indices, most of them small. At a byte each it stays in the processor's cache."""

    small: bytes  # each is the index less NOWHERE, or else LARGE
    large: Sequence[int]  # the whole table, if any is too large


def index_at(table: Indices, place: int) -> int:
    small = table.small[place]
    return table.large[place] if small == LARGE else small + NOWHERE


@dataclass(frozen=True, eq=False)
class Ground:
    """A table as bases of one size find it. `make_ground` makes it; the fields after `corners` are its own business."""

    width: float
    depth: float
    radius: float  # of the bases that walk on it
    cover_reach: float  # how far behind cover a figure's centre may be
    shapes: tuple[Shape, ...]  # the terrain, in the scenario's order
    cover_spots: tuple[Spot, ...]  # places to stand in cover, and in each section of a building that can be entered
    corners: tuple[Spot, ...]  # places to stand at the corners of solid terrain; routes turn at these

    cells_per_x: float
    cells_per_y: float
    # The few shapes worth testing
    shapes_near: tuple[tuple[Shape, ...], ...]  # for one cell, whatever could touch or cover a base in it
    shortlists: tuple[tuple[int, ...], ...]  # the first is of all that are solid. The next two pick one, or NOWHERE
    screens_between: Indices  # for two cells, the obstacles and buildings that could block the sight between them
    walls_between: Indices  # and the solid shapes that a base could meet
    apart: Sequence[float]  # for two corners, the cost of the best route
    onward: Sequence[int]  # for two corners, the next corner on that route
    first_corner: Indices  # for a cell and a corner, where the route from the cell first turns
    last_corner: Indices  # for two cells, where the route between them last turns


def cell_at(ground: Ground, x: float, y: float) -> int:
    column = min(max(x * ground.cells_per_x + _FIRST_EDGE, 0.0), CELLS - 1.0)
    row = min(max(y * ground.cells_per_y + _FIRST_EDGE, 0.0), CELLS - 1.0)
    return int(row) * CELLS + int(column)


def cell_pair(ground: Ground, ax: float, ay: float, bx: float, by: float) -> int:
    return cell_at(ground, ax, ay) * CELLS * CELLS + cell_at(ground, bx, by)


def in_sight(ground: Ground, ax: float, ay: float, bx: float, by: float) -> bool:
    """Whether two points on the table see each other. A building does not hide a point that is inside it."""
    place = index_at(ground.screens_between, cell_pair(ground, ax, ay, bx, by))
    if place != NOWHERE:
        for number in ground.shortlists[place]:
            wall = ground.shapes[number]
            if crosses(wall, ax, ay, bx, by, -HAIR) and (
                wall.kind == Terrain.OBSTACLE or not (holds(wall, ax, ay, HAIR) or holds(wall, bx, by, HAIR))
            ):
                return False
    return True


def building_at(ground: Ground, x: float, y: float) -> int:
    """The index in `ground.shapes` of the building that the point is in, or `NOWHERE`."""
    for shape in ground.shapes_near[cell_at(ground, x, y)]:
        if shape.kind == Terrain.BUILDING and holds(shape, x, y, HAIR):
            return shape.number
    return NOWHERE


def section_at(ground: Ground, x: float, y: float) -> int:
    """A number for the section of a building that the point is in, or `NOWHERE`. No two sections share a number.

    Sections are equal slices across a building's longer side.
    """
    index = building_at(ground, x, y)
    if index == NOWHERE:
        return NOWHERE
    building = ground.shapes[index]
    if building.half_width >= building.half_depth:
        along = (x - building.x) / building.half_width
    else:
        along = (y - building.y) / building.half_depth
    if 2.0 * building.y - ground.depth + HAIR * (2.0 * building.x - ground.width) > 0.0:
        along = -along  # so that a point on the line between two sections falls the same way in a mirrored twin
    section = min(max(int((along + 1.0 + HAIR) * 0.5 * building.sections), 0), building.sections - 1)
    return section * len(ground.shapes) + index


def on_table(ground: Ground, x: float, y: float, radius: float) -> bool:
    """Whether the whole base is on the table."""
    edge = radius - HAIR
    return (x >= edge) & (y >= edge) & (x <= ground.width - edge) & (y <= ground.depth - edge)


def wall_between(ground: Ground, ax: float, ay: float, bx: float, by: float, radius: float) -> int:
    """The index of a solid shape that a base would hit on the straight line from a to b, or `NOWHERE`."""
    place = index_at(ground.walls_between, cell_pair(ground, ax, ay, bx, by)) if radius <= ground.radius else 0
    if place != NOWHERE:
        for number in ground.shortlists[place]:
            if crosses(ground.shapes[number], ax, ay, bx, by, radius - HAIR):
                return number
    return NOWHERE


def path_is_clear(ground: Ground, ax: float, ay: float, bx: float, by: float, radius: float) -> bool:
    """Whether a base can go straight from a to b, and end on the table, without hitting solid terrain."""
    return on_table(ground, bx, by, radius) and wall_between(ground, ax, ay, bx, by, radius) == NOWHERE


def is_clear(ground: Ground, x: float, y: float, radius: float) -> bool:
    """Whether a base can stand here: on the table, and off solid terrain."""
    return path_is_clear(ground, x, y, x, y, radius)


def is_free(figures: Sequence[Figure], figure: Figure, x: float, y: float) -> bool:
    """Whether `figure` could stand here, off the base of every standing or downed figure. Objectives take no room."""
    for other in figures:
        dx, dy, room = other.x - x, other.y - y, other.radius + figure.radius - HAIR
        if dx * dx + dy * dy < room * room and other is not figure and other.side >= 0:  # noqa: SIM102
            if other.state == State.STANDING or other.state == State.DOWN:
                return False
    return True
