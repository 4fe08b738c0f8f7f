"""Numbers and lists as verdicts, charts and reports say them."""

import math
from collections.abc import Iterable
from typing import Any

from balance.contract.seats import Seats
from balance.contract.settings import spelled
from balance.engine.sampling.intervals import Estimate

SCRIPTED = "This describes the scripted players, and people may play otherwise."


def percent(share: float, digits: int = 1) -> str:
    """What can happen never shows as 0%, nor what can fail as 100%."""
    least = 10.0**-digits
    if 1e-12 < share * 100 < least:
        return f"<{least:g}%"
    if 1e-10 < 100 - share * 100 < least:
        return f">{100 - least:g}%"
    return f"{round(share * 100, digits):g}%"


def number(amount: float) -> str:
    return (f"{amount:,.0f}" if abs(amount) >= 1000 else f"{amount:.{3 if abs(amount) < 100 else 4}g}").replace(
        "-", "−"
    )


def span(low: float, high: float) -> str:
    return f"{percent(low)} to {percent(high)}"


def share(found: Estimate) -> str:
    """A share, with its interval if it was sampled."""
    return percent(found.value) + (f" ({span(found.low, found.high)})" if found.games else "")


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


def listed(words: Iterable[Any], joint: str = "and") -> str:
    """Such as `a, b and c`."""
    names = [spelled(word) for word in words]
    return f" {joint} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def shortlist(words: Iterable[Any], most: int = 8) -> str:
    """Such as `a, b and 7 more`."""
    names = list(words)
    return listed(names if len(names) <= most else [*names[: most - 1], f"{len(names) - most + 1:,} more"])


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def caveat(seats: Seats) -> str:
    return SCRIPTED if seats.on_table else ""


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))
