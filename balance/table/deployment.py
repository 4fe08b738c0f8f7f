"""Laying figures out before the first turn."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np

from balance.errors import BadInput
from balance.table.ground import Ground
from balance.table.pieces import Figure, State, Zone
from balance.table.points import has_room
from balance.table.shapes import HAIR

_FURTHEST = 128  # places from the middle of the zone
Bases = tuple[tuple[float, float, float], ...]  # the centre and the radius of each


def deploy(
    ground: Ground, zone: Zone, count: int, radius: float, taken: Iterable[Figure], place: str
) -> list[tuple[float, float]]:
    """Places for `count` bases, together and as near the middle of the zone as terrain and the `taken` figures allow.

    They stand a base apart if there is room, and otherwise side by side. Those that the zone cannot hold stand round
    it. Zones that mirror each other get mirrored places, as long as each force fits in its half of the table. `place`
    is what an error calls the zone, such as `sides.red.troopers`.
    """
    if not all(
        size / 2 - HAIR <= middle <= table - size / 2 + HAIR
        for middle, size, table in ((zone.x, zone.width, ground.width), (zone.y, zone.depth, ground.depth))
    ):
        size = f" with size [{zone.width:g}, {zone.depth:g}]" if zone.width or zone.depth else ""
        raise BadInput(
            f"{place}: figures at [{zone.x:g}, {zone.y:g}]{size} would be off the table, which runs from [0, 0] to "
            f"[{ground.width:g}, {ground.depth:g}]. Change `at` or `size`, or make the table larger."
        )
    if count <= 0:
        return []
    standing = (figure for figure in taken if figure.side >= 0 and figure.state in (State.STANDING, State.DOWN))
    return list(_places(ground, zone, count, radius, tuple((each.x, each.y, each.radius) for each in standing), place))


@lru_cache(maxsize=256)  # training sets one game up thousands of times
def _places(
    ground: Ground, zone: Zone, count: int, radius: float, others: Bases, place: str
) -> list[tuple[float, float]]:
    base = 2 * max(radius, min(ground.width, ground.depth) / 1000)
    for pitch in (2 * base, base):
        for extent in (8, 32, _FURTHEST):
            free = _free_places(ground, zone, radius, others, pitch, extent)
            if free.shape[1] >= count:
                nearest_first = np.argsort(np.round(np.hypot(*(free - free[:, :1])) / pitch, 6), kind="stable")
                return [(x, y) for x, y in free[:, nearest_first[:count]].T.tolist()]
    anchor = Zone(min(max(zone.x, radius), ground.width - radius), min(max(zone.y, radius), ground.depth - radius))
    free = _free_places(ground, anchor, radius, others, base, _FURTHEST)
    if free.shape[1] < count:
        raise BadInput(
            f"{place}: the table has room for {free.shape[1]:,} more bases of this size, not {count:,}. "
            "Field fewer, or raise `table.width` and `table.depth`."
        )
    return [(x, y) for x, y in free[:, _spilling_order(ground, zone, radius, free)[:count]].T.tolist()]


def _spilling_order(ground: Ground, zone: Zone, radius: float, points: Any) -> Any:
    """The zone, and then outwards from its outline. The far half of the table comes last, as its twin may need that."""
    x, y = points
    outside = np.hypot(np.maximum(abs(x - zone.x) - zone.width / 2, 0), np.maximum(abs(y - zone.y) - zone.depth / 2, 0))
    east, north = zone.x - ground.width / 2, zone.y - ground.depth / 2
    far = (x - ground.width / 2) * east + (y - ground.depth / 2) * north < radius * np.hypot(east, north) - HAIR
    return np.lexsort((outside.round(6), far & (outside > HAIR)))


def _free_places(ground: Ground, zone: Zone, radius: float, others: Bases, pitch: float, extent: int) -> Any:
    """The free points of a lattice about the zone's middle, nearest first."""
    columns = rows = extent
    if zone.width or zone.depth:
        columns, rows = (min(extent, int(size / 2 / pitch + HAIR)) for size in (zone.width, zone.depth))
    across, up = np.mgrid[-columns : columns + 1, -rows : rows + 1].reshape(2, -1)
    order = np.lexsort((across, -up, abs(up), across * across + up * up))
    turned = (round(zone.y - ground.depth / 2, 9), round(zone.x - ground.width / 2, 9)) > (0, 0)
    step = -pitch if turned else pitch
    points = np.array([zone.x + across[order] * step, zone.y + up[order] * step])
    points = points[:, has_room(ground.width, ground.depth, ground.shapes, radius, points)]
    for x, y, reach in others:
        points = points[:, np.hypot(points[0] - x, points[1] - y) >= radius + reach - HAIR]
    return points
