"""Charts of the rows of single games."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from balance import wording
from balance.engine.sampling.intervals import Estimate
from balance.errors import BadInput, choose
from balance.messages import printable
from balance.publish.charts import outcomes
from balance.publish.charts.rankings import stacks
from balance.publish.drawing import style
from balance.publish.drawing.colours import GREY, MUTED, side_colours
from balance.publish.reading import Reading

_MOST_BARS = 60


def games(ax: Axes, reading: Reading) -> str:
    """A whole game's length, by who won. Any other column is counted like an outcome."""
    frame, sides = reading.frame, reading.about.sides
    reading.about = replace(reading.about, games=len(frame))
    columns = [name for name in frame if name != "game"]
    if not columns:
        raise BadInput("plot: the table has only the games' numbers. Keep a column to chart, such as outcome.")
    column = "turns" if "turns" in columns else columns[0]
    if reading.outcome is not None:
        column = choose(reading.outcome, columns, "plot: outcome", "column")
    if column == "turns" and "outcome" in frame:
        return _length(ax, frame, sides)
    counts = frame[column].value_counts(sort=False)
    if sides and column == "outcome":
        counts = counts.reindex(list(dict.fromkeys([*sides, "draw", *counts.index])), fill_value=0)
    shares = pd.DataFrame({column: counts.index, "probability": counts.to_numpy() / len(frame), "games": len(frame)})
    counted = Reading(shares, reading.about, outcomes=[column])
    counted.remarks = reading.remarks
    return outcomes.shares(ax, counted)


def _length(ax: Axes, frame: pd.DataFrame, sides: Sequence[str]) -> str:
    turns, winners = frame["turns"].to_numpy(int), frame["outcome"].astype(str).to_numpy()
    found = [name for name in set(winners) if name not in ("draw", "undecided")]
    sides = sides or [*sorted(found), "", " "][:2]
    colours = dict(zip(sides, side_colours(sides))) | {"draw": GREY, "undecided": MUTED}
    step = int(np.ptp(turns)) // _MOST_BARS + 1
    slots = (turns - turns.min()) // step
    middles = turns.min() + step * np.arange(slots.max() + 1) + (step - 1) / 2
    seen = [name for name in colours if (winners == name).any()]
    shares = pd.crosstab(slots, winners).reindex(index=range(len(middles)), columns=seen, fill_value=0) / len(frame)
    names, table = [f"{printable(name)} wins" if name in sides else name for name in seen], shares.to_numpy()

    def say(slot: int, winner: int) -> str:
        first, found = turns.min() + step * slot, Estimate.share(round(table[slot, winner] * len(frame)), len(frame))
        when = f"turn {first}" if step == 1 else f"turns {first} to {first + step - 1}"
        return f"{names[winner]} in {when}: {wording.share(found)}"

    layers = stacks(ax.bar, middles, table, 0.85 * step, map(colours.get, seen), say)
    style.legend(ax, layers[::-1], names[::-1])
    style.count_along(ax.xaxis, "Turns played", turns)
    style.scale(ax.yaxis, "Share of games", share=True)
    ax.set_ylim(0, 1.05 * shares.sum(axis=1).max())
    short, middle, long = usual_lengths(turns)
    inside = wording.percent(((turns >= short) & (turns <= long)).mean(), 0)
    if short == long:
        return f"{inside} of games last {wording.counted(middle, 'turn')}"
    return f"A typical game lasts {wording.counted(middle, 'turn')}, and {inside} last {short} to {long}"


def usual_lengths(turns: np.ndarray) -> list[int]:
    """Those of a short, a typical and a long game."""
    return np.quantile(turns, [0.1, 0.5, 0.9], method="inverted_cdf").tolist()
