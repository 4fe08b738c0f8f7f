"""Routes round solid terrain, for bases of the ground's radius. Figures may walk through each other."""

from collections.abc import Sequence

from balance.dice import Dice
from balance.table.ground import (
    CELLS,
    NOWHERE,
    Ground,
    cell_at,
    index_at,
    is_clear,
    is_free,
    path_is_clear,
    wall_between,
)
from balance.table.pieces import Figure
from balance.table.shapes import HAIR, Shape, distance, holds

NO_ROUTE = 1e18  # the length of the route to a place that is walled off

# The first and the last corner (NOWHERE if it runs straight), where it ends, and whether there is a way at all.
Route = tuple[int, int, float, float, bool]


def veer(width: float, depth: float, ax: float, ay: float, bx: float, by: float) -> float:
    """A trifle to add to the distance from a to b, which settles ties the same way after a half turn of the table."""
    ax, ay, bx, by = ax - 0.5 * width, ay - 0.5 * depth, bx - 0.5 * width, by - 0.5 * depth
    return (ax * by - ay * bx + 0.137 * bx * by + 0.0719 * ax * bx + 0.0431 * ay * by) * (1e-7 / (width * depth))


def _leg(ground: Ground, ax: float, ay: float, bx: float, by: float) -> float:
    return distance(ax, ay, bx, by) + veer(ground.width, ground.depth, ax, ay, bx, by)


def nearest_clear(ground: Ground, x: float, y: float) -> tuple[float, float]:
    """The point, moved onto the table and out of solid terrain by the shortest way that leads to room for a base.

    Deep in a heap of overlapping pieces there may be none, and then it stays in the heap.
    """
    edge = ground.radius
    x, y = min(max(x, edge), ground.width - edge), min(max(y, edge), ground.depth - edge)
    best_x, best_y, least = x, y, NO_ROUTE
    for wall in ground.shapes_near[cell_at(ground, x, y)]:
        if wall.solid and holds(wall, x, y, edge - HAIR):
            for side in range(5 if wall.round else 4):
                out_x, out_y = _beside(wall, x, y, edge, side)
                cost = _leg(ground, x, y, out_x, out_y)
                if cost < least and is_clear(ground, out_x, out_y, edge):
                    best_x, best_y, least = out_x, out_y, cost
    return best_x, best_y


def _beside(wall: Shape, x: float, y: float, margin: float, side: int) -> tuple[float, float]:
    """A way out of a shape: west, east, south or north for sides 0 to 3, and for 4 straight out from its middle."""
    wide, deep, way = wall.half_width + margin, wall.half_depth + margin, 2.0 * (side & 1) - 1.0
    if side < 2:
        return wall.x + way * wide, y
    if side < 4:
        return x, wall.y + way * deep
    stretch = wide / max(distance(wall.x, wall.y, x, y), HAIR)
    return wall.x + (x - wall.x) * stretch, wall.y + (y - wall.y) * stretch


def _reaches(ground: Ground, x: float, y: float, corner: int) -> bool:
    spot = ground.corners[corner]
    return wall_between(ground, x, y, spot.x, spot.y, ground.radius) == NOWHERE


def _search(ground: Ground, x: float, y: float, goal_x: float, goal_y: float) -> tuple[int, int]:
    """The first and last corner of the shortest route."""
    count, best, least = len(ground.corners), (NOWHERE, NOWHERE), 0.5 * NO_ROUTE
    for last in range(count):
        end = ground.corners[last]
        last_leg = _leg(ground, end.x, end.y, goal_x, goal_y)
        if last_leg + distance(x, y, end.x, end.y) < least + 1e-3 and _reaches(ground, goal_x, goal_y, last):
            for first in range(count):
                cost = last_leg + ground.apart[first * count + last]
                if cost < least:
                    cost += _leg(ground, x, y, ground.corners[first].x, ground.corners[first].y)
                    if cost < least and _reaches(ground, x, y, first):
                        best, least = (first, last), cost
    return best


def _detour(ground: Ground, x: float, y: float, goal_x: float, goal_y: float) -> Route:
    """The route between the two points' cells nearly always serves, and spares the search."""
    cell = cell_at(ground, x, y)
    first = last = index_at(ground.last_corner, cell * CELLS * CELLS + cell_at(ground, goal_x, goal_y))
    if last != NOWHERE:
        first = index_at(ground.first_corner, cell * len(ground.corners) + last)
    if last == NOWHERE or not (_reaches(ground, x, y, first) and _reaches(ground, goal_x, goal_y, last)):
        first, last = _search(ground, x, y, goal_x, goal_y)
        if last == NOWHERE:
            return NOWHERE, NOWHERE, x, y, False
    while first != last and _reaches(ground, x, y, _after(ground, first, last)):
        first = _after(ground, first, last)
    return first, last, goal_x, goal_y, True


def _route(ground: Ground, x: float, y: float, goal_x: float, goal_y: float) -> Route:
    if not path_is_clear(ground, x, y, goal_x, goal_y, ground.radius):
        clear_x, clear_y = nearest_clear(ground, goal_x, goal_y)
        moved = clear_x != goal_x or clear_y != goal_y
        if not (moved and path_is_clear(ground, x, y, clear_x, clear_y, ground.radius)):
            return _detour(ground, x, y, clear_x, clear_y)
        goal_x, goal_y = clear_x, clear_y
    return NOWHERE, NOWHERE, goal_x, goal_y, True


def _after(ground: Ground, corner: int, last: int) -> int:
    return ground.onward[corner * len(ground.corners) + last]


def _follow(ground: Ground, x: float, y: float, route: Route, allowance: float) -> tuple[float, float, float, int]:
    """Where the allowance runs out along a route, how far that is, and how many corners it passes."""
    corner, last, goal_x, goal_y, _ = route
    gone, passed = 0.0, 0
    while True:
        to_x, to_y = goal_x, goal_y
        if corner != NOWHERE:
            to_x, to_y = ground.corners[corner].x, ground.corners[corner].y
        leg, left = distance(x, y, to_x, to_y), max(allowance - gone, 0.0)
        if leg > left:
            return x + (to_x - x) * (left / leg), y + (to_y - y) * (left / leg), gone + left, passed
        if corner == NOWHERE:
            return to_x, to_y, gone + leg, passed
        x, y, gone, passed, corner = to_x, to_y, gone + leg, passed + 1, _after(ground, corner, last)


def route_length(ground: Ground, x: float, y: float, goal_x: float, goal_y: float) -> float:
    """How far it is on foot, or `NO_ROUTE`. A goal off the table or in solid terrain stands for `nearest_clear`."""
    route = _route(ground, x, y, goal_x, goal_y)
    return _follow(ground, x, y, route, NO_ROUTE)[2] if route[4] else NO_ROUTE


def toward(ground: Ground, x: float, y: float, goal_x: float, goal_y: float, allowance: float) -> tuple[float, float]:
    """Where a walk of at most `allowance` towards the goal would end. With no route, that is where it began."""
    x, y, _, _ = _follow(ground, x, y, _route(ground, x, y, goal_x, goal_y), allowance)
    return x, y


def roughly_toward(
    ground: Ground, x: float, y: float, goal_x: float, goal_y: float, allowance: float
) -> tuple[float, float]:
    """As `toward`, but quicker, as the route between the points' cells is taken on trust. It may graze a corner."""
    cell = cell_at(ground, x, y)
    route = NOWHERE, NOWHERE, goal_x, goal_y, True
    if wall_between(ground, x, y, goal_x, goal_y, ground.radius) != NOWHERE:
        last = index_at(ground.last_corner, cell * CELLS * CELLS + cell_at(ground, goal_x, goal_y))
        if last == NOWHERE:
            return toward(ground, x, y, goal_x, goal_y, allowance)
        route = index_at(ground.first_corner, cell * len(ground.corners) + last), last, goal_x, goal_y, True
    x, y, _, _ = _follow(ground, x, y, route, allowance)
    return x, y


def walk(dice: Dice, ground: Ground, figure: Figure, goal_x: float, goal_y: float, allowance: float) -> float:
    """Move the figure as `toward` says, whoever stands there, and return how far it went."""
    route = _route(ground, figure.x, figure.y, goal_x, goal_y)
    figure.x, figure.y, gone, passed = _follow(ground, figure.x, figure.y, route, allowance)
    _trace(dice, ground, figure, route, passed)
    return gone


def walk_among(
    dice: Dice,
    ground: Ground,
    figures: Sequence[Figure],
    figure: Figure,
    goal_x: float,
    goal_y: float,
    allowance: float,
) -> float:
    """As `walk`, but stop short along the route rather than end on another figure's base."""
    route = _route(ground, figure.x, figure.y, goal_x, goal_y)
    x, y, gone, passed = _follow(ground, figure.x, figure.y, route, allowance)
    back = max(figure.radius, 0.02 * gone)
    while gone > 0.0 and not is_free(figures, figure, x, y):
        x, y, gone, passed = _follow(ground, figure.x, figure.y, route, gone - back)
    figure.x, figure.y = x, y
    _trace(dice, ground, figure, route, passed)
    return gone


def _trace(dice: Dice, ground: Ground, figure: Figure, route: Route, passed: int) -> None:
    corner = route[0]
    for _ in range(passed):
        dice.trace("step", figure, ground.corners[corner].x, ground.corners[corner].y)
        corner = _after(ground, corner, route[1])
