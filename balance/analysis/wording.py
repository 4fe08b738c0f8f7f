"""Numbers and lists as they stand in a verdict."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

from balance.analysis.scoring import Estimate
from balance.contract.settings import spelled
from balance.subjects import Grid

SCRIPTED = "This describes the scripted players, and people may play otherwise."


def decimals(change: Estimate, is_share: bool) -> int:
    """Enough to show both the number and its doubt."""
    size = (change.margin or abs(change.value) / 10) * (100 if is_share else 1)
    return min(12, max(1 if is_share else 2, -math.floor(math.log10(size)) if size else 0))


def amount(value: float, is_share: bool, places: int | None = None) -> str:
    if is_share:
        return f"{value:.{places or 1}%}"
    return f"{value:,.{places or 2}f}"


def estimated(score: Estimate, is_share: bool) -> str:
    """Such as `52.0% (48.1% to 55.9%)`, or the value alone if it is exact."""
    value, low, high = (amount(each, is_share) for each in score[:3])
    return f"{value} ({low} to {high})" if score.games else value


def gap(value: float, is_share: bool, places: int) -> str:
    """The size of a difference. That of two percentages is in points, and cannot be more than 100."""
    return f"{min(abs(value), 1) * 100:.{places}f} points" if is_share else f"{abs(value):,.{places}f}"


def shift(change: Estimate, is_share: bool, unit: str = "") -> str:
    """Such as `3.1 points (give or take 0.4)`."""
    places = decimals(change, is_share)
    doubt = gap(change.margin, is_share, places).removesuffix(" points")
    return gap(change.value, is_share, places) + unit + (f" (give or take {doubt})" if change.games else "")


def listed(words: Iterable[Any], most: int = 8) -> str:
    """Such as `a, b and c`."""
    names = [spelled(word) for word in words]
    if len(names) > most:
        names[most - 1 :] = [f"{len(names) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def place(grid: Grid, point: Sequence[Any]) -> str:
    """What sets this point apart from the grid's others, such as `stat=3 band=long`."""
    varying = grid.varying
    return " ".join(f"{name}={spelled(value)}" for name, value in zip(grid.columns, point) if name in varying)


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))
