"""Charts: a frame goes in, and matplotlib axes come out."""

import os
from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, Any

from matplotlib.axes import Axes

from balance.analysis.run import Result
from balance.files import PICTURES, destination
from balance.interface import Argument
from balance.publish.charts import aims, choices, game_rows, grids, ladder, maps, mixes, outcomes, rankings
from balance.publish.drawing import style
from balance.publish.drawing.saving import save, svg
from balance.publish.reading import CHANCES, STRATEGY, Reading, read, recognise

__all__ = ["chart", "plot", "save_chart", "svg"]

Draw = Callable[[Axes, Reading], str]  # draws, and returns its headline
# Each chart, by the columns that a frame must have. The first that fits is drawn.
_CHARTS: dict[tuple[str, ...], Draw] = {
    STRATEGY: choices.strategy,
    ("choice", "option", "loss_if_banned"): choices.options,
    ("game", "side", "figure", "x", "y"): maps.casualties,
    ("setting", "value", "difference"): rankings.assumptions,
    ("setting", "choice", "probability"): mixes.mixes,
    ("force", "enemy_force", "score"): grids.matchups,
    ("player", "opponent", "score"): ladder.ladder,
    ("base_score", "changed_score", "difference"): rankings.comparisons,
    ("item", "points"): rankings.prices,
    aims.COLUMNS: aims.aims,
    ("worst_gap",): rankings.candidates,
    CHANCES: outcomes.shares,
    ("game",): game_rows.games,
}


def plot(
    frame: Annotated[Any, Argument("A table from any command, or the result of `run`.")],
    ax: Axes | None = None,
    *,
    outcome: Annotated[Any, Argument("Chart this outcome, field or column alone.")] = None,
    x: Annotated[str | None, Argument("The setting, or a strategy's variable, to put along the bottom.")] = None,
    y: Annotated[str | None, Argument("The variable of a strategy to put up the side.")] = None,
    title: Annotated[str | None, Argument("Takes the place of the computed title.")] = None,
) -> Axes:
    """Draw the chart that fits a table.

    >>> balance.plot(balance.odds("crunchzap.morale", casualties=range(6)))
    """
    frame = frame.summary if isinstance(frame, Result) else frame
    kind = recognise(frame, _CHARTS)
    return titled(_CHARTS[kind], read(frame, kind, outcome, x, y), ax, title)


def titled(draw: Draw, reading: Reading, ax: Axes | None, title: str | None = None) -> Axes:
    """One chart of a result, under its headline and its remarks."""
    reading = replace(reading)  # with no remarks yet, as it may be drawn again
    with style.drawing(ax) as ax:
        headline = draw(ax, reading)
        style.heading(ax, headline if title is None else title, reading.detail())
    return ax


def chart(frame: Any, **options: Any) -> Axes:
    """As `plot`, on a figure that pyplot does not hold."""
    return plot(frame, style.new_axes(), **options)


def save_chart(frame: Any, path: str | os.PathLike[str], **options: Any) -> None:
    """Write the fitting chart to a .png or .svg file."""
    path = destination(path, "--plot", PICTURES)
    save(chart(frame, **options), path)
