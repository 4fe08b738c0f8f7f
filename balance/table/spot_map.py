"""A player's picture of the table: a few hundred spots, the moves between them and who would see whom.

Players plan on a spot map because it answers for twenty moves in one look-up. Figures need not keep to its spots.
Its parameter is `chart` here only because released programs may pass it by that name.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from balance.dice.inlining import never_inline
from balance.table.cover import in_cover
from balance.table.ground import Ground, Indices, Spot, in_sight, index_at
from balance.table.pieces import Figure, Terrain
from balance.table.points import (
    Points,
    best_via,
    distances,
    has_room,
    indices,
    packed,
    points_of,
    spots_of,
    unobstructed,
    veers,
)
from balance.table.shapes import HAIR, crosses, holds
from balance.table.spatial_index import OVERHANG, cell_middles
from balance.table.walking import NO_ROUTE

# A view is three bits: the enemy is in sight, and then also we have no cover from it, or it has none from us.
SEEN, EXPOSED, CLEAR_SHOT, VIEW_BITS = 1, 2, 4, 3
MOVES = 20  # from each spot, so that all their views fit in one number
_STRIDES = 12  # of those moves, how many go as far as they can, evenly round the compass
_MOST_ACROSS, _FEWEST_ACROSS, _MOST_LANDMARKS = 21, 9, 160
_PATCHES = 45  # along each edge, to find the spot nearest to a point
_NO_WAYS = Indices(b"", ())


@dataclass(frozen=True, eq=False)
class SpotMap:
    ground: Ground
    spots: tuple[Spot, ...]
    moves: tuple[tuple[int, ...], ...]  # for each spot, at most MOVES spots to go to; the first is to stay
    on_foot: Sequence[float]  # for a goal and a spot, the length of the route
    views: Sequence[int]  # for two spots, see `views`
    nearest: Sequence[int]  # for each patch of the table
    ways: tuple[tuple[Spot, ...], ...] = ()  # the corners of routes
    way_between: Indices = _NO_WAYS  # for a goal and a spot, a place in `ways`


def spot_near(chart: SpotMap, x: float, y: float) -> int:
    """The spot that stands for a point on the table."""
    column = int((x / chart.ground.width - 0.5) * (_PATCHES / OVERHANG) + 0.5 * _PATCHES)
    row = int((y / chart.ground.depth - 0.5) * (_PATCHES / OVERHANG) + 0.5 * _PATCHES)
    return chart.nearest[row * _PATCHES + column]


def on_foot(chart: SpotMap, spot: int, goal: int) -> float:
    return chart.on_foot[goal * len(chart.spots) + spot]


def views(chart: SpotMap, spot: int, enemy_spot: int) -> int:
    """The view of the enemy at the end of each move from `spot`, with the first move's in the lowest bits."""
    return chart.views[spot * len(chart.spots) + enemy_spot]


def corners_between(chart: SpotMap, spot: int, goal: int) -> tuple[Spot, ...]:
    """Where the route turns, for a goal that is at most a move away."""
    return chart.ways[index_at(chart.way_between, goal * len(chart.spots) + spot)]


def stands_on(chart: SpotMap, figure: Figure, spot: int) -> bool:
    return (figure.x == chart.spots[spot].x) & (figure.y == chart.spots[spot].y)


def view(chart: SpotMap, figure: Figure, spot: int, enemy: Figure, enemy_spot: int) -> int:
    """The true view between two figures: looked up if they stand right on these spots, and otherwise measured."""
    if stands_on(chart, figure, spot) & stands_on(chart, enemy, enemy_spot):
        return views(chart, spot, enemy_spot) & (SEEN | EXPOSED | CLEAR_SHOT)
    return _measured_view(chart.ground, figure, enemy)


@never_inline  # inlined, it slows the look-up
def _measured_view(ground: Ground, figure: Figure, enemy: Figure) -> int:
    if not in_sight(ground, figure.x, figure.y, enemy.x, enemy.y):
        return 0
    exposed = not in_cover(ground, figure.x, figure.y, enemy.x, enemy.y)
    clear_shot = not in_cover(ground, enemy.x, enemy.y, figure.x, figure.y)
    return SEEN + EXPOSED * exposed + CLEAR_SHOT * clear_shot


@lru_cache(maxsize=8)
def make_spot_map(ground: Ground, move: float) -> SpotMap:
    """The spot map for figures that move this far. If there is nowhere to stand, it has no spots."""
    longest = max(ground.width, ground.depth)
    # At this pitch, twelve points of the lattice are within a twentieth of a full move away.
    pitch = min(max(move / math.sqrt(10), longest / _MOST_ACROSS), longest / _FEWEST_ACROSS)
    points, is_landmark = _spots(ground, pitch)
    if not is_landmark.size:
        return SpotMap(ground, (), (), (), (), ())
    lengths, ways, way_between = _routes(ground, points, move)
    moves = _moves(ground, points, is_landmark, lengths, max(move, 1.5 * pitch))
    seen, covered = _sight(ground, points), _cover(ground, points)
    codes = seen * (SEEN + EXPOSED * ~covered + CLEAR_SHOT * ~covered.T)
    seeing = [(codes[list(each)] << VIEW_BITS * np.arange(len(each))[:, None]).sum(axis=0) for each in moves]
    spots, nearest = spots_of(points), packed(_nearest(ground, points), "q")
    return SpotMap(ground, spots, moves, packed(lengths, "d"), packed(seeing, "q"), nearest, ways, way_between)


def _spots(ground: Ground, pitch: float) -> tuple[Points, Any]:
    """A lattice that takes in the table's middle and its edges, and then the landmarks: cover and corners."""

    def line(length: float) -> Any:
        edge = max(length / 2 - ground.radius, 0.0)
        inner = max(int(edge / pitch - 0.3), 0)
        return length / 2 + np.array(sorted({-edge, *(step * pitch for step in range(-inner, inner + 1)), edge}))

    lattice = np.array(np.meshgrid(line(ground.width), line(ground.depth))).reshape(2, -1)
    lattice = lattice[:, has_room(ground.width, ground.depth, ground.shapes, ground.radius, lattice)]
    marks = points_of(ground.cover_spots + ground.corners)
    if marks.shape[1] > _MOST_LANDMARKS:
        marks = marks[:, :0]  # terrain is so thick that the lattice finds it anyway
    points = np.hstack([lattice[:, (distances(lattice, marks) > 1e-6).all(axis=1)], marks])
    return points, np.arange(points.shape[1]) >= points.shape[1] - marks.shape[1]


def _routes(ground: Ground, points: Points, move: float) -> tuple[Any, tuple[tuple[Spot, ...], ...], Indices]:
    """`on_foot`, `ways` and `way_between`."""
    solid = [shape for shape in ground.shapes if shape.solid]
    corners, count = points_of(ground.corners), len(ground.corners)

    def legs(ends: Points) -> Any:
        return np.where(unobstructed(solid, ground.radius - HAIR, points, ends), distances(points, ends), NO_ROUTE)

    def way(first: int, last: int) -> tuple[Spot, ...]:
        return ground.corners[first], *(() if first == last else way(ground.onward[first * count + last], last))

    first_legs, straight = legs(corners), legs(points)
    to_corners, first = best_via(first_legs, np.reshape(ground.apart, (count, count)))
    round_corners, last = best_via(first_legs, to_corners.T)
    turns = (straight == NO_ROUTE) & (round_corners <= move + HAIR)
    ends, which = np.unique(first[turns.nonzero()[1], last[turns]] * count + last[turns], return_inverse=True)
    way_between = np.zeros(turns.shape, int)
    way_between[turns] = 1 + which
    ways = (), *(way(*divmod(each, count)) for each in ends.tolist())
    return np.minimum(straight, round_corners), ways, indices(way_between)


def _moves(ground: Ground, points: Points, is_landmark: Any, lengths: Any, move: float) -> tuple[tuple[int, ...], ...]:
    """From each spot: to stay, a stride in each direction, the nearest landmarks, and then the shortest steps."""
    within, trifle = lengths <= move + 1e-6, veers(ground.width, ground.depth, points, points)
    turn = np.arange(_STRIDES) * 2 * np.pi / _STRIDES
    along = np.cos(turn)[:, None] * points[0] + np.sin(turn)[:, None] * points[1]
    moves = []
    for spot in range(len(lengths)):
        near = np.flatnonzero(within[spot])
        strides = near[(along[:, near] + trifle[spot, near]).argmax(axis=1)]
        others = near[np.argsort(lengths[spot, near] + trifle[spot, near] - 2 * move * is_landmark[near])]
        moves.append(tuple(dict.fromkeys([spot, *strides.tolist(), *others.tolist()]))[:MOVES])
    return tuple(moves)


def _sight(ground: Ground, points: Points) -> Any:
    """`in_sight` between all the points."""
    seen = unobstructed([shape for shape in ground.shapes if shape.solid], -HAIR, points, points)
    for shape in ground.shapes:
        if shape.kind == Terrain.BUILDING and not shape.solid:
            inside: Any = holds(shape, points[0], points[1], HAIR)
            seen &= unobstructed([shape], -HAIR, points, points) | inside | inside[:, None]
    return seen


def _cover(ground: Ground, points: Points) -> Any:
    """`in_cover` at each point from each point."""
    covered = np.zeros((points.shape[1],) * 2, bool)
    for shape in ground.shapes:
        if shape.kind == Terrain.BUILDING:
            covered[holds(shape, points[0], points[1], HAIR)] = True
        elif shape.kind == Terrain.COVER:
            near = holds(shape, points[0], points[1], ground.cover_reach + HAIR)
            x, y = points[:, near, None]
            share = ground.cover_reach / np.maximum(distances(points[:, near], points), max(ground.cover_reach, HAIR))
            covered[near] |= crosses(shape, x, y, x + (points[0] - x) * share, y + (points[1] - y) * share, HAIR)
    return covered


def _nearest(ground: Ground, points: Points) -> Any:
    patches = cell_middles(ground.width, ground.depth, _PATCHES)
    return (distances(patches, points) + veers(ground.width, ground.depth, patches, points)).argmin(axis=1)
