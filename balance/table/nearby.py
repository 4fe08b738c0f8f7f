"""The places that a figure might reach in one move, listed beforehand for each cell of the table."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from balance.table.ground import NOWHERE, Ground, building_at
from balance.table.points import distances, has_room, packed, veers
from balance.table.spatial_index import cell_middles

MOST_LISTED = 32  # for one cell


@dataclass(frozen=True, eq=False)
class Places:
    """Those of the cell `n`, as `cell_at` gives it, run from `starts[n]` up to `starts[n + 1]`, nearest first."""

    starts: Sequence[int]
    x: Sequence[float]
    y: Sequence[float]
    indoors: Sequence[int]  # 1 in a building


def list_places(ground: Ground, move: float, places: Iterable[tuple[float, float]]) -> Places:
    """Any that has no room for a base is left out."""
    points, middles = np.array(list(places), float).reshape(-1, 2).T, cell_middles(ground.width, ground.depth)
    points = points[:, has_room(ground.width, ground.depth, ground.shapes, ground.radius, points)]
    half_cell = 0.5 / np.array([ground.cells_per_x, ground.cells_per_y])[:, None, None]
    in_reach = np.hypot(*np.maximum(abs(middles[:, :, None] - points[:, None]) - half_cell, 0)) <= move
    order = np.argsort(distances(middles, points) + veers(ground.width, ground.depth, middles, points))
    lists = [nearest[near[nearest]][:MOST_LISTED] for nearest, near in zip(order, in_reach)]
    listed, starts = np.concatenate(lists), np.cumsum([0, *map(len, lists)])
    indoors = np.array([building_at(ground, x, y) != NOWHERE for x, y in points.T.tolist()], int)
    x, y = points[:, listed]
    return Places(packed(starts, "q"), packed(x, "d"), packed(y, "d"), packed(indoors[listed], "q"))


@lru_cache(maxsize=64)
def list_cover_spots(ground: Ground, move: float) -> Places:
    return list_places(ground, move, [(spot.x, spot.y) for spot in ground.cover_spots])
