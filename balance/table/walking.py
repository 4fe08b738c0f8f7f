"""Routes round solid terrain, for bases of the ground's radius. Figures may walk through each other."""

from collections.abc import Sequence

from balance.dice import Dice
from balance.table.ground import CELLS, NOWHERE, Ground, cell_at, is_free, wall_between
from balance.table.pieces import Figure
from balance.table.shapes import HAIR, distance

NO_ROUTE = 1e18  # the length of the route to a place that is walled off
_VEER = 1e-8


def veer(width: float, depth: float, ax: float, ay: float, bx: float, by: float) -> float:
    """A trifle on the cost of a leg. It settles a tie between routes the same way after a half turn of the table."""
    return _VEER * ((ax - 0.5 * width) * (by - 0.5 * depth) - (ay - 0.5 * depth) * (bx - 0.5 * width)) / width


def nearest_clear(ground: Ground, x: float, y: float) -> tuple[float, float]:
    """The point, moved onto the table and out of solid terrain by the shortest way. In a tight spot it may fail."""
    edge = ground.radius
    x, y = min(max(x, edge), ground.width - edge), min(max(y, edge), ground.depth - edge)
    index = wall_between(ground, x, y, x, y, edge)
    if index == NOWHERE:
        return x, y
    wall = ground.shapes[index]
    # From the very middle of a piece, leave towards the middle of the table.
    dx = x - wall.x + HAIR * (0.5 * ground.width - wall.x)
    dy = y - wall.y + HAIR * (0.5 * ground.depth - wall.y + HAIR)
    wide, deep = wall.half_width + edge, wall.half_depth + edge
    if wall.round:
        stretch = wide / max(distance(0.0, 0.0, dx, dy), HAIR * HAIR)
        return wall.x + dx * stretch, wall.y + dy * stretch
    if wide - abs(dx) < deep - abs(dy) - HAIR:
        return wall.x + (wide if dx > 0.0 else -wide), y
    return x, wall.y + (deep if dy > 0.0 else -deep)


def _reaches(ground: Ground, x: float, y: float, corner: int) -> bool:
    spot = ground.corners[corner]
    return wall_between(ground, x, y, spot.x, spot.y, ground.radius) == NOWHERE


def _best_corner(ground: Ground, x: float, y: float, other: int, leaving: bool) -> int:
    """The corner in a straight walk of the point that makes the shortest route to corner `other`, or from it."""
    count, best, least = len(ground.corners), NOWHERE, 0.5 * NO_ROUTE
    for corner in range(count):
        cost = ground.apart[corner * count + other if leaving else other * count + corner]
        if cost < least:
            spot = ground.corners[corner]
            trifle = veer(ground.width, ground.depth, x, y, spot.x, spot.y)
            cost += distance(x, y, spot.x, spot.y) + (trifle if leaving else -trifle)
            if cost < least and _reaches(ground, x, y, corner):
                best, least = corner, cost
    return best


def _detour(ground: Ground, x: float, y: float, goal_x: float, goal_y: float) -> tuple[int, int]:
    """The first and last corner of a route. The route between the two points' cells nearly always serves."""
    count, cell = len(ground.corners), cell_at(ground, x, y)
    last = ground.last_corner[cell * CELLS * CELLS + cell_at(ground, goal_x, goal_y)]
    if last != NOWHERE and _reaches(ground, goal_x, goal_y, last):
        first = ground.first_corner[cell * count + last]
        if _reaches(ground, x, y, first):
            return first, last
    best_first, best_last, least = NOWHERE, NOWHERE, NO_ROUTE
    for last in range(count):
        end = ground.corners[last]
        cost = distance(end.x, end.y, goal_x, goal_y) + veer(ground.width, ground.depth, end.x, end.y, goal_x, goal_y)
        if cost + distance(x, y, end.x, end.y) < least + 1e-3 and _reaches(ground, goal_x, goal_y, last):
            first = _best_corner(ground, x, y, last, True)
            if first != NOWHERE:
                start = ground.corners[first]
                cost += ground.apart[first * count + last] + distance(x, y, start.x, start.y)
                cost += veer(ground.width, ground.depth, x, y, start.x, start.y)
                if cost < least:
                    best_first, best_last, least = first, last, cost
    return best_first, best_last


def _route(ground: Ground, x: float, y: float, goal_x: float, goal_y: float) -> tuple[int, int, float, float, bool]:
    """The first and last corner (`NOWHERE` if it runs straight), where it ends, and whether there is a route."""
    goal_x, goal_y = nearest_clear(ground, goal_x, goal_y)
    if wall_between(ground, x, y, goal_x, goal_y, ground.radius) == NOWHERE:
        return NOWHERE, NOWHERE, goal_x, goal_y, True
    first, last = _detour(ground, x, y, goal_x, goal_y)
    if first == NOWHERE:
        return NOWHERE, NOWHERE, x, y, False
    while first != last and _reaches(ground, x, y, _after(ground, first, last)):
        first = _after(ground, first, last)
    return first, last, goal_x, goal_y, True


def _after(ground: Ground, corner: int, last: int) -> int:
    return ground.onward[corner * len(ground.corners) + last]


def _follow(
    ground: Ground, x: float, y: float, route: tuple[int, int, float, float, bool], allowance: float
) -> tuple[float, float, float, int]:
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


def walk(dice: Dice, ground: Ground, figure: Figure, goal_x: float, goal_y: float, allowance: float) -> float:
    """Move the figure as `toward` says, whoever stands there, and return how far it went."""
    return _travel(dice, ground, figure, _route(ground, figure.x, figure.y, goal_x, goal_y), allowance)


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
    x, y, gone, _ = _follow(ground, figure.x, figure.y, route, allowance)
    while gone > 0.0 and not is_free(figures, figure, x, y):
        x, y, gone, _ = _follow(ground, figure.x, figure.y, route, gone - max(figure.radius, 0.02 * allowance))
    return _travel(dice, ground, figure, route, gone)


def _travel(
    dice: Dice, ground: Ground, figure: Figure, route: tuple[int, int, float, float, bool], allowance: float
) -> float:
    x, y, gone, passed = _follow(ground, figure.x, figure.y, route, allowance)
    corner = route[0]
    for _ in range(passed):
        dice.trace("step", figure, ground.corners[corner].x, ground.corners[corner].y)
        corner = _after(ground, corner, route[1])
    figure.x, figure.y = x, y
    return gone
