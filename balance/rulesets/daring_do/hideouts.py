"""The places in and behind cover that a figure might reach, listed beforehand for each cell of the table."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from itertools import product

import numpy as np

from balance.table import NOWHERE, Ground, Terrain, building_at
from balance.table.points import distances, has_room, packed, veers
from balance.table.shapes import Shape, way_into
from balance.table.spatial_index import cell_middles

PITCH = 2.2  # radii of a base, between places along the rim of a piece
MOST_ALONG = 9  # one side of a piece
MOST_LISTED = 32  # for one cell
BEHIND = 0.7  # of the reach of cover, how far behind it the places are


class Refuge(IntEnum):
    COVER = 0
    BUILDING = 1


@dataclass(frozen=True, eq=False)
class Places:
    """Those of cell `n` run from `starts[n]` up to `starts[n + 1]`, nearest first."""

    starts: Sequence[int]
    x: Sequence[float]
    y: Sequence[float]
    kind: Sequence[int]  # a `Refuge`


@dataclass(frozen=True, eq=False)
class Hideouts:
    spots: Places  # the ground's few `cover_spots`
    inside: Places  # round the rim of each piece
    behind: Places


@lru_cache(maxsize=32)
def list_hideouts(ground: Ground, move: float) -> Hideouts:
    pieces, pitch = [each for each in ground.shapes if not each.solid], PITCH * ground.radius
    covers = [each for each in pieces if each.kind == Terrain.COVER]
    return Hideouts(
        _by_cell(ground, move, [(spot.x, spot.y) for spot in ground.cover_spots]),
        _by_cell(ground, move, [place for each in pieces for place in _rim(each, pitch, 0.0)]),
        _by_cell(ground, move, [it for each in covers for it in _rim(each, pitch, BEHIND * ground.cover_reach)]),
    )


def _rim(piece: Shape, pitch: float, outside: float) -> list[tuple[float, float]]:
    """Places all round a piece, this far outside it."""
    wide, deep = piece.half_width + outside, piece.half_depth + outside
    across, up = (np.linspace(-1, 1, min(int(2 * half / pitch) + 1, MOST_ALONG)) for half in (wide, deep))
    ends, places = (-1.0, 1.0), []
    for x, y in dict.fromkeys([*product(across[1:-1], ends), *product(ends, up[1:-1]), *product(ends, ends)]):
        x, y = piece.x + wide * x, piece.y + deep * y
        dx, dy = way_into(piece, x, y)
        share = 1.0 - outside / max(np.hypot(dx, dy), outside, 1e-12)
        places.append((x + share * dx, y + share * dy))
    return places


def _by_cell(ground: Ground, move: float, places: Iterable[tuple[float, float]]) -> Places:
    points, middles = np.array(list(places), float).reshape(-1, 2).T, cell_middles(ground.width, ground.depth)
    points = points[:, has_room(ground.width, ground.depth, ground.shapes, ground.radius, points)]
    half_cell = 0.5 / np.array([ground.cells_per_x, ground.cells_per_y])[:, None, None]
    in_reach = np.hypot(*np.maximum(abs(middles[:, :, None] - points[:, None]) - half_cell, 0)) <= move
    order = np.argsort(distances(middles, points) + veers(ground.width, ground.depth, middles, points))
    lists = [nearest[near[nearest]][:MOST_LISTED] for nearest, near in zip(order, in_reach)]
    listed = np.concatenate(lists)
    indoors = np.array([building_at(ground, x, y) != NOWHERE for x, y in points.T.tolist()], int)
    starts = np.cumsum([0, *map(len, lists)])
    return Places(packed(starts, "q"), *(packed(each[listed], "d") for each in points), packed(indoors[listed], "q"))
