"""Charts: a frame goes in, and matplotlib axes come out."""

import os
from collections.abc import Callable
from typing import Annotated, Any

from matplotlib.axes import Axes

from balance.analysis.run import Result
from balance.files import PICTURES, destination
from balance.interface import Argument
from balance.publish.charts import games, grids, maps, margins, outcomes, rankings, style
from balance.publish.charts.reading import Reading, read
from balance.publish.charts.saving import save, svg

__all__ = ["chart", "plot", "save_chart", "svg"]

_CHARTS: dict[str, Callable[[Axes, Reading], str]] = {
    "shares": outcomes.shares,
    "games": games.games,
    "falls": maps.casualties,
    "compare": rankings.differences,
    "assumptions": rankings.differences,
    "price": rankings.prices,
    "tune": rankings.candidates,
    "equilibrium": rankings.mixes,
    "matchups": grids.matchups,
}


def plot(
    frame: Annotated[Any, Argument("A table from any command, or the result of `run`.")],
    ax: Axes | None = None,
    *,
    outcome: Annotated[Any, Argument("Chart this outcome, field or column alone.")] = None,
    x: Annotated[str | None, Argument("The setting to put along the bottom.")] = None,
    title: Annotated[str | None, Argument("Takes the place of the computed title.")] = None,
) -> Axes:
    """Draw the chart that fits a table.

    >>> balance.plot(balance.odds("crunchzap.morale", casualties=range(6)))
    """
    reading = read(frame.summary if isinstance(frame, Result) else frame, outcome, x)
    with style.drawing(ax, shown=True) as ax:
        headline = _CHARTS[reading.kind](ax, reading)
        style.heading(ax, headline if title is None else title, reading.detail())
        if reading.kind == "falls":
            maps.to_scale(ax)
    return ax


def chart(frame: Any, **options: Any) -> Axes:
    """As `plot`, on a figure that pyplot does not hold. It is quicker, and is laid out once and for all."""
    ax = plot(frame, style.new_axes(), **options)
    margins.fit(ax)
    return ax


def save_chart(frame: Any, path: str | os.PathLike[str], **options: Any) -> None:
    """Write the fitting chart to a .png or .svg file."""
    path = destination(path, "--plot", PICTURES)
    save(chart(frame, **options), path)
