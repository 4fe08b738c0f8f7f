"""Clouds that block sight for a while."""

from collections.abc import Sequence
from dataclasses import dataclass

from balance.table.shapes import HAIR, crosses_circle


@dataclass(eq=False)
class Cloud:
    """Make in `setup` as many as could hang at once."""

    x: float = 0.0
    y: float = 0.0
    radius: float = 0.0
    turns: int = 0  # that it has left, this one included


def add_smoke(clouds: Sequence[Cloud], x: float, y: float, radius: float, turns: int) -> Cloud:
    """A new cloud. If all are in use, it takes the place of the one that would clear first."""
    thinnest = clouds[0]
    for cloud in clouds:
        if cloud.turns < thinnest.turns:
            thinnest = cloud
    thinnest.x, thinnest.y, thinnest.radius, thinnest.turns = x, y, radius, turns
    return thinnest


def thin_smoke(clouds: Sequence[Cloud]) -> None:
    """Call it at the end of each turn."""
    for cloud in clouds:
        cloud.turns = max(cloud.turns - 1, 0)


def smoke_between(clouds: Sequence[Cloud], ax: float, ay: float, bx: float, by: float) -> bool:
    """Whether smoke blocks the sight between two points. Nobody sees into a cloud, out of it or through it."""
    for cloud in clouds:
        if cloud.turns > 0 and crosses_circle(cloud.x, cloud.y, cloud.radius - HAIR, ax, ay, bx, by):
            return True
    return False
