"""The table's questions for whole arrays of points at once, while setting up."""

from array import array
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from balance.table.ground import LARGE, NOWHERE, Indices, Spot
from balance.table.shapes import HAIR, Shape, crosses, holds
from balance.table.walking import NO_ROUTE, veer

Points = Any  # an array of x and an array of y


def points_of(spots: Iterable[Spot]) -> Points:
    return np.array([(spot.x, spot.y) for spot in spots]).reshape(-1, 2).T


def spots_of(points: Points) -> tuple[Spot, ...]:
    return tuple(Spot(x, y) for x, y in points.T.tolist())


def distances(starts: Points, ends: Points) -> Any:
    """From every start to every end."""
    return np.sqrt((starts[0][:, None] - ends[0]) ** 2 + (starts[1][:, None] - ends[1]) ** 2)


def veers(width: float, depth: float, starts: Points, ends: Points) -> Any:
    """`veer` from every start to every end."""
    return veer(width, depth, starts[0][:, None], starts[1][:, None], ends[0], ends[1])


def has_room(width: float, depth: float, shapes: Iterable[Shape], radius: float, points: Points) -> Any:
    """`is_clear` for many points at once."""
    x, y = points
    room = (abs(x - width / 2) <= width / 2 - radius + HAIR) & (abs(y - depth / 2) <= depth / 2 - radius + HAIR)
    for shape in shapes:
        if shape.solid:
            room &= np.logical_not(holds(shape, x, y, radius - HAIR))
    return room


def unobstructed(walls: Sequence[Shape], margin: float, starts: Points, ends: Points) -> Any:
    """For every start and every end, whether the line between them misses all the walls, grown by `margin`."""
    clear = np.ones((starts.shape[1], ends.shape[1]), bool)
    if len(walls) <= 16:
        (ax, ay), (bx, by) = starts[:, :, None], ends[:, None, :]
        for wall in walls:
            clear &= np.logical_not(crosses(wall, ax, ay, bx, by, margin))
        return clear
    # Among many walls most lines are soon blocked, and need no more tests.
    start, end = np.nonzero(clear)
    for some in range(0, len(walls), 8):
        (ax, ay), (bx, by) = starts[:, start], ends[:, end]
        missed = ~np.any([crosses(wall, ax, ay, bx, by, margin) for wall in walls[some : some + 8]], axis=0)
        clear[start[~missed], end[~missed]] = False
        start, end = start[missed], end[missed]
    return clear


def packed(values: Any, code: str) -> Sequence[Any]:
    """An array of numbers in the form that both Python and compiled games index quickly."""
    return array(code, np.asarray(values, code).tobytes())


def indices(values: Any) -> Indices:
    small = np.minimum(values - NOWHERE, LARGE).astype(np.uint8)
    return Indices(small.tobytes(), packed(values if (small == LARGE).any() else (), "q"))


def best_via(before: Any, after: Any) -> tuple[Any, Any]:
    """For each i and k, the least `before[i, j] + after[j, k]` and its j."""
    least = np.full((len(before), after.shape[1]), NO_ROUTE)
    via = np.full(least.shape, NOWHERE)
    for row, costs in enumerate(before):
        if (options := np.flatnonzero(costs < NO_ROUTE)).size:
            totals = costs[options, None] + after[options]
            least[row], via[row] = totals.min(axis=0), options[totals.argmin(axis=0)]
    return least, np.where(least < NO_ROUTE, via, NOWHERE)
