"""The places in and behind cover that a figure knows of."""

from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from itertools import product

import numpy as np

from balance.table import Ground, Terrain
from balance.table.nearby import Places, list_cover_spots, list_places
from balance.table.shapes import Shape, way_into

PITCH = 2.2  # radii of a base, between places along the rim of a piece
MOST_ALONG = 9  # one side of a piece
BEHIND = 0.7  # of the reach of cover, how far behind it the places are


class Refuge(IntEnum):
    """As `Places.indoors` counts."""

    COVER = 0
    BUILDING = 1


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
        list_cover_spots(ground, move),
        list_places(ground, move, [place for each in pieces for place in _rim(each, pitch, 0.0)]),
        list_places(ground, move, [it for each in covers for it in _rim(each, pitch, BEHIND * ground.cover_reach)]),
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
