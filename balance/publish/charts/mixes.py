"""The charts of `equilibrium`."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from balance import wording
from balance.publish.charts.rankings import MOST_ROWS, joined, point_names, stacks
from balance.publish.drawing import style
from balance.publish.drawing.colours import BLUE, INK, ORANGE, series_colours
from balance.publish.drawing.marks import mark
from balance.publish.reading import Reading
from balance.publish.reading.measure import Measure


def mixes(ax: Axes, reading: Reading) -> str:
    """`equilibrium`: how often each player should make each choice."""
    frame = reading.frame.assign(
        point=point_names(reading, reading.frame),
        player=reading.frame["setting"].map(wording.words),
        pick=[wording.value(each) for each in reading.frame["choice"]],
    )
    table = frame.pivot_table("probability", ["point", "player"], "pick", "sum", fill_value=0, sort=False)
    table = table.loc[list(dict.fromkeys(zip(frame["point"], frame["player"]))), frame["pick"].unique()]
    used = table.loc[:, table.max() > 1e-9]
    # Another equilibrium, or the noise of sampling, may have room for a choice that this mix leaves out.
    possible = frame.filter(["probability", "most", "ci_high"]).max(axis=1).groupby(frame["pick"]).max()
    unused = [pick for pick in table if possible[pick] <= 1e-9]
    lead = "The best mix in these games" if "ci_low" in frame else "Good play"
    if "ci_low" not in frame and not np.all(frame.get("unique", True)):
        reading.remarks.append("Other mixes do as well")
        lead = "One best mix"
    never = wording.listed(unused, "or")
    if reading.varying or table.shape[1] > 12:
        _stacked_mixes(ax, reading, used)
        return f"Good play never picks {never}" if 0 < len(unused) <= 6 else _favourite(used, lead)
    _mixes_side_by_side(ax, reading, frame, list(table))
    return _favourite(used, lead) + (f", and never {never}" if 0 < len(unused) <= 4 else "")


def _mixes_side_by_side(ax: Axes, reading: Reading, frame: pd.DataFrame, picks: list[str]) -> None:
    players = frame.groupby("player", sort=False)
    fits = style.plot_width(ax) / len(picks) / len(players) >= 22
    for n, (player, mix) in enumerate(players):
        x = mix["pick"].map(picks.index) + 0.8 * ((n + 0.5) / len(players) - 0.5)
        ax.bar(x, mix["probability"], 0.8 / len(players), color=(BLUE, ORANGE)[n % 2])
        if {"ci_low", "ci_high"} <= set(frame):
            ax.vlines(x, mix["ci_low"], mix["ci_high"], color=INK, linewidth=1)
        for share, *top in zip(mix["probability"], x, mix.filter(["probability", "ci_high"]).max(axis=1)):
            text = wording.percent(share, 0) if share > 1e-9 and fits else ""
            ax.annotate(text, tuple(top), (0, 3), textcoords="offset points", ha="center", size=style.SMALL)
        found = Measure.in_column(mix, "probability", share=True)
        words = [f"{player} {pick}: {found.marked(row)}" for row, pick in enumerate(mix["pick"])]
        mark(ax, x, found.values / 2, words.__getitem__, 0.8 / len(players), found.values)
    if "ci_low" in frame:
        reading.remarks.append("Lines show how far the noise of sampling could move each share")
    style.legend(ax, ax.containers, list(frame["player"].unique()))
    style.name_columns(ax, range(len(picks)), picks, style.plot_width(ax))
    style.name_axis(ax.xaxis, "Choice")
    style.scale(ax.yaxis, "How often to pick it", share=True)
    ax.set_ylim(0, 1.1 * frame.filter(["probability", "ci_high"]).max().max())
    if "value" in frame:
        said = wording.percent if reading.is_share("value") else wording.number
        reading.remarks.append(f"The first side then scores {said(frame['value'].iloc[0])}")


def _favourite(table: pd.DataFrame, lead: str) -> str:
    favourites = list(dict.fromkeys(table.idxmax(axis=1)))
    if len(favourites) > 3:
        return "The best choice changes with the settings"
    always = bool((table.max(axis=1) > 1 - 1e-9).all())
    if len(table) == len(favourites) == 2:
        favourites = [" against ".join(favourites)]
    return f"{lead} {'always' if always else 'most often'} picks {' or '.join(favourites)}"


def _stacked_mixes(ax: Axes, reading: Reading, table: pd.DataFrame) -> None:
    if len(table) > MOST_ROWS:
        reading.remarks.append(f"The first {MOST_ROWS} of {len(table):,} mixes")
    table = table.iloc[:MOST_ROWS]
    colours = series_colours(table.shape[1])
    names, shares = joined(*zip(*table.index)), table.to_numpy()

    def say(row: int, pick: int) -> str:
        return f"{names[row]}, {table.columns[pick]}: {wording.percent(shares[row, pick])}"

    drawn = stacks(ax.barh, np.arange(len(table)), shares, 0.7, colours, say, 0.2 if style.is_narrow(ax) else 0.15)
    style.name_rows(ax, names)
    style.legend(ax, drawn, list(table), "Choice")
    style.scale(ax.xaxis, "How often to pick it", share=True)
    ax.set_xlim(0, 1)
    style.set_height(ax, 1.9 + max(0.38 * len(table), 0.22 * table.shape[1] + 0.3))
