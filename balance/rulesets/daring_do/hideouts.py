"""The places in cover that a figure might reach, listed beforehand for each patch of the table."""

import math
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from itertools import product

from balance.table import NOWHERE, Ground, building_at

PATCHES = 12  # along each edge


class Refuge(IntEnum):
    COVER = 0
    BUILDING = 1


@dataclass(frozen=True)
class Hideout:
    x: float
    y: float
    kind: Refuge


@dataclass(frozen=True, eq=False)
class Hideouts:
    patches_per_x: float
    patches_per_y: float
    by_patch: tuple[tuple[Hideout, ...], ...]


@lru_cache(maxsize=32)
def list_hideouts(ground: Ground, move: float) -> Hideouts:
    wide, deep = ground.width / PATCHES, ground.depth / PATCHES
    every = [
        Hideout(spot.x, spot.y, Refuge.COVER if building_at(ground, spot.x, spot.y) == NOWHERE else Refuge.BUILDING)
        for spot in ground.cover_spots
    ]

    def near(row: int, column: int) -> tuple[Hideout, ...]:
        x, y = (column + 0.5) * wide, (row + 0.5) * deep
        apart = [math.hypot(max(abs(it.x - x) - wide / 2, 0), max(abs(it.y - y) - deep / 2, 0)) for it in every]
        return tuple(each for each, inches in zip(every, apart) if inches <= move + 1e-6)

    return Hideouts(1 / wide, 1 / deep, tuple(near(*patch) for patch in product(range(PATCHES), repeat=2)))


def hideouts_near(hideouts: Hideouts, x: float, y: float) -> tuple[Hideout, ...]:
    column, row = int(x * hideouts.patches_per_x), int(y * hideouts.patches_per_y)
    return hideouts.by_patch[min(max(row, 0), PATCHES - 1) * PATCHES + min(max(column, 0), PATCHES - 1)]
