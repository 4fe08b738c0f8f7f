"""Indexing a table before play, so that the questions of a game take a look-up and a test or two."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import compress
from typing import Any

import numpy as np

from balance.errors import BadInput
from balance.table.ground import CELLS, NOWHERE, OVERHANG, Ground, Indices
from balance.table.pieces import Piece, Terrain
from balance.table.points import Points, best_via, distances, has_room, indices, packed, spots_of, unobstructed, veers
from balance.table.shapes import COMPASS, HAIR, Shape, crosses, holds, shape_of
from balance.table.walking import NO_ROUTE, veer

MOST_PIECES = 300
_OCTAGON = 1 / COMPASS[1][0]  # from the middle of an octagon to a corner, if a side is 1 away


def make_ground(
    width: float,
    depth: float,
    terrain: Iterable[Piece],
    base_radius: float,
    *,
    enter_buildings: bool = False,
    cover_reach: float | None = None,
) -> Ground:
    """The ground for bases of this radius. Equal arguments give the same object, so each figure can have its own.

    With `enter_buildings`, buildings are open to walk into and stand in. Cover protects a figure whose centre is up
    to `cover_reach` behind it: by default, a base's width from the base's edge.
    """
    pieces = tuple(terrain)
    if len(pieces) > MOST_PIECES:
        raise BadInput(
            f"terrain: the limit is {MOST_PIECES} pieces, not {len(pieces):,}. Join some, or leave some out."
        )
    reach = 3 * base_radius if cover_reach is None else cover_reach
    shapes = tuple(shape_of(piece, number, enter_buildings) for number, piece in enumerate(pieces))
    return _indexed(float(width), float(depth), shapes, float(base_radius), float(reach))


@lru_cache(maxsize=16)
def _indexed(width: float, depth: float, shapes: tuple[Shape, ...], radius: float, cover_reach: float) -> Ground:
    cell_width, cell_depth = width * OVERHANG / CELLS, depth * OVERHANG / CELLS
    middles = cell_middles(width, depth)
    solid = [shape for shape in shapes if shape.solid]

    def standing(places: Iterable[tuple[float, float]]) -> Points:
        points = np.array(list(dict.fromkeys(places)), float).reshape(-1, 2).T
        return points[:, has_room(width, depth, solid, radius, points)]

    corners = standing(corner for shape in solid for corner in _corners(shape, radius))
    cover_spots = standing(spot for shape in shapes for spot in _cover_spots(shape, radius))
    footholds = _footholds(width, depth, solid, radius, middles, cell_width, cell_depth)
    return Ground(
        width,
        depth,
        radius,
        cover_reach,
        shapes,
        spots_of(cover_spots),
        spots_of(corners),
        1 / cell_width,
        1 / cell_depth,
        *_shortlists(shapes, middles, cell_width, cell_depth, radius, max(radius, cover_reach)),
        *_routes(width, depth, solid, radius, corners, footholds),
    )


def cell_middles(width: float, depth: float, cells: int = CELLS) -> Points:
    """Of a grid with so many along each edge, in the order of `cell_at`."""
    row, column = np.array(np.divmod(np.arange(cells * cells), cells)) - cells // 2
    return np.array([width / 2 + column * (width * OVERHANG / cells), depth / 2 + row * (depth * OVERHANG / cells)])


def _corners(shape: Shape, radius: float) -> list[tuple[float, float]]:
    wide, deep = shape.half_width + radius, shape.half_depth + radius
    if shape.round:
        return [(shape.x + x * wide * _OCTAGON, shape.y + y * wide * _OCTAGON) for x, y in COMPASS[1::2]]
    return [(shape.x + x * wide, shape.y + y * deep) for x in (-1, 1) for y in (-1, 1)]


def _cover_spots(shape: Shape, radius: float) -> list[tuple[float, float]]:
    """Places along the middle of a piece: one for each section of a building, or for every two bases of cover."""
    if shape.solid:
        return []
    half = max(shape.half_width, shape.half_depth)
    count = shape.sections if shape.kind == Terrain.BUILDING else max(1, min(8, int(half / max(2 * radius, HAIR))))
    along = [half * (2 * place + 1 - count) / count for place in range(count)]
    return [(shape.x + each, shape.y) if half == shape.half_width else (shape.x, shape.y + each) for each in along]


def _shortlists(
    shapes: Sequence[Shape], middles: Points, cell_width: float, cell_depth: float, radius: float, reach: float
) -> tuple[tuple[tuple[Shape, ...], ...], tuple[tuple[int, ...], ...], Indices, Indices]:
    """The fields of `Ground` from `shapes_near` to `walls_between`."""
    solid = [shape for shape in shapes if shape.solid]
    places = {tuple(shape.number for shape in solid): 0}
    one, other = np.triu_indices(CELLS * CELLS)
    (ax, ay), (bx, by) = middles[:, one], middles[:, other]

    def slack(shape: Shape) -> float:
        """No point of a cell is further from its middle, in the measure that grows this shape."""
        return (math.hypot(cell_width, cell_depth) if shape.round else max(cell_width, cell_depth)) / 2 + 1e-6

    def between(walls: Iterable[Shape], margin: float) -> Indices:
        lists: list[tuple[int, ...]] = [()]
        list_of = np.zeros(one.size, np.int64)
        for wall in walls:
            meets = crosses(wall, ax, ay, bx, by, margin + slack(wall))
            extended, which = np.unique(list_of[meets], return_inverse=True)
            list_of[meets] = len(lists) + which
            lists += [(*lists[each], wall.number) for each in extended.tolist()]
        place_of = np.zeros(len(lists), np.int64)
        for each in np.flatnonzero(np.bincount(list_of)).tolist():
            place_of[each] = places.setdefault(lists[each], len(places)) if each else NOWHERE
        table = np.zeros((CELLS * CELLS, CELLS * CELLS), np.int64)
        table[one, other] = table[other, one] = place_of[list_of]
        return indices(table)

    screens = between((shape for shape in shapes if shape.kind != Terrain.COVER), 0.0)
    walls = between(solid, radius)
    x, y = middles
    is_near = np.reshape([holds(shape, x, y, reach + slack(shape)) for shape in shapes], (-1, CELLS * CELLS))
    near = [tuple(compress(shapes, each)) for each in is_near.T.tolist()]
    alike = {each: each for each in near}  # so that each is laid out once
    return tuple(alike[each] for each in near), tuple(places), screens, walls


def _footholds(
    width: float, depth: float, solid: Sequence[Shape], radius: float, middles: Points, across: float, up: float
) -> Points:
    """For each cell, a point as near its middle as there is room for a base."""
    steps = np.mgrid[-3:4, -3:4].reshape(2, 1, -1) * np.array([across, up])[:, None, None] / 6
    (ax, ay), points = middles[:, :, None], middles[:, :, None] + steps
    costs = np.hypot(*steps) + veer(width, depth, ax, ay, points[0], points[1])
    nearest = np.where(has_room(width, depth, solid, radius, points), costs, costs + width).argmin(axis=1)
    return points[:, np.arange(len(nearest)), nearest]


def _routes(
    width: float, depth: float, solid: Sequence[Shape], radius: float, corners: Points, middles: Points
) -> tuple[Sequence[float], Sequence[int], Indices, Indices]:
    """The fields of `Ground` from `apart` to `last_corner`."""

    def legs(starts: Points, ends: Points) -> Any:
        costs = distances(starts, ends) + veers(width, depth, starts, ends)
        return np.where(unobstructed(solid, radius - HAIR, starts, ends), costs, NO_ROUTE)

    apart, onward = _shortest(legs(corners, corners))
    to_corner, first = best_via(legs(middles, corners), apart)
    _, last = best_via(legs(corners, middles).T, to_corner.T)
    return packed(apart, "d"), packed(onward, "q"), indices(first), indices(last.T)


def _shortest(legs: Any) -> tuple[Any, Any]:
    """The cost of the best route between each two corners, and the next corner on it."""
    if len(legs) > 200:  # worth the time that scipy takes to import
        from scipy.sparse.csgraph import dijkstra

        apart = np.minimum(dijkstra(np.where(legs < NO_ROUTE, legs, 0.0)), NO_ROUTE)
    else:
        apart = legs.copy()
        for via in range(len(legs)):
            apart = np.minimum(apart, apart[:, via, None] + apart[via])
    np.fill_diagonal(apart, 0.0)
    _, onward = best_via(legs + np.diag(np.full(len(legs), NO_ROUTE)), apart)
    np.fill_diagonal(onward, NOWHERE)
    return apart, onward
