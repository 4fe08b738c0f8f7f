"""Charts of one number over a grid of settings: lines with their bands, and heat maps."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, Normalize

from balance import wording
from balance.messages import printable
from balance.publish.drawing import style
from balance.publish.drawing.colours import BLUE, PALE, series_colours, side_colours
from balance.publish.drawing.lettering import width, wrapped
from balance.publish.drawing.marks import mark
from balance.publish.reading import Reading, grouped, is_numeric, levels, places
from balance.publish.reading.measure import Measure

_MOST_LINES = 5
_MOST_GROUPED_COLUMNS = 24
Curve = tuple[str, np.ndarray, Measure, str]  # a line's name, the points it goes through, its measure and its colour


def measure(ax: Axes, reading: Reading, points: pd.DataFrame, score: Measure) -> str:
    sizes = {name: len(levels(points[name])) for name in points}
    settings = sorted(sizes, key=lambda name: (name != reading.x, not is_numeric(points[name]), -sizes[name]))
    first, *others = settings
    opposed = bool(others) and sizes[first] > 2 and levels(points[first]) == levels(points[others[0]])
    if not others or (len(others) == 1 and sizes[others[0]] <= _MOST_LINES and (reading.x or not opposed)):
        second = points[others[0]] if others else pd.Series(0, points.index)
        colours = series_colours(len(levels(second)), is_numeric(second))
        names = [wording.point(others, [each]) for each in levels(second)]
        series = [(name, np.flatnonzero(places(second) == n), score, colours[n]) for n, name in enumerate(names)]
        drawn = lines(ax, reading, points[first], series, score.name)
        if others:
            style.legend(ax, drawn, [wording.value(each) for each in levels(second)], wording.label(second.name))
        return headline(points, score)
    if len(settings) > 3 or np.prod([sizes[name] for name in others]) > _MOST_GROUPED_COLUMNS:
        settings = by_influence(points, score.values, reading.x)[:2]
        settings.sort(key=list(points).index)
    if reading.x:
        settings.remove(reading.x)
        settings.insert(1, reading.x)
    reading.remarks.append(score.precision("All are"))
    if not score.sides:
        reading.remarks.insert(0, f"Each cell is the {score.name}")
    kept, values = averaged(reading, points, score.values, settings)
    _heat_map(ax, kept, settings, score if kept is points else replace(score, values=values, low=values, high=values))
    if opposed and score.sides and len(sizes) == 2:
        ours, theirs = points
        means = pd.Series(score.values).groupby(places(points[ours])).mean()
        best = wording.point([ours], [levels(points[ours])[means.argmax()]])
        if not score.sampled and np.sort(means)[-2] < means.max() - 1e-9:
            field, mean = wording.words(theirs), score.said(means.max())
            return f"Against every {field} in turn, {best} does best, with a mean {score.name} of {mean}"
    return headline(points, score)


def matchups(ax: Axes, reading: Reading) -> str:
    frame = reading.frame
    points = frame[[*reading.varying, "force", "enemy_force"]]
    score = Measure.in_column(frame, "score", reading.is_share("score"))
    score.sides = ("win", "loss") if score.share else None
    reading.rows_played_apart = True
    reading.remarks.append(score.precision("All are"))
    whole, (points, scores) = points, averaged(reading, points, score.values, ["force", "enemy_force"])
    told = score if points is whole else replace(score, values=scores, low=scores, high=scores)
    points = points.astype(str).assign(score=scores)
    rivals = points[points["force"] != points["enemy_force"]]
    means = (points if rivals.empty else rivals).groupby("force", sort=False)["score"].mean()
    ranking = means.sort_values(ascending=False, kind="stable")
    order = list(dict.fromkeys([*ranking.index, *points["force"], *points["enemy_force"]]))
    cells = points.pivot(index="force", columns="enemy_force", values="score")
    cells = cells.loc[[name for name in order if name in cells.index], [name for name in order if name in cells]]
    span = _rows(ax, [printable(name) for name in cells.index], "Force")
    style.name_columns(ax, range(cells.shape[1]), [printable(name) for name in cells], span)
    style.name_axis(ax.xaxis, "Against")
    _cells(ax, cells.to_numpy(float), score, span)
    ours, theirs = points["force"].tolist(), points["enemy_force"].tolist()
    x, y = cells.columns.get_indexer(pd.Index(theirs)), cells.index.get_indexer(pd.Index(ours))
    mark(ax, x, y, lambda n: printable(f"{ours[n]} against {theirs[n]}: {told.marked(n)}"), 1, 1)
    reading.remarks.insert(0, "Each cell is the score of the force on its left")
    return f"The best record is that of {printable(ranking.index[0])}, with a mean score of {score.said(ranking.max())}"


def headline(points: pd.DataFrame, score: Measure) -> str:
    """How the number moves over the grid. A difference that sampling noise could explain is not called one."""
    values, said = score.values, score.said
    least, most = score.ends
    if not score.varies:
        names = wording.listed(_noun(points[name]) for name in points) if points.shape[1] <= 3 else "settings"
        verb = "stays near" if score.sampled and np.ptp(values) else "is"
        return f"The {score.name} {verb} {said(values.mean())} whatever the {names}"

    at = partial(place, points)
    if points.shape[1] > 2 or len(at(most)) > 45:
        strongest = wording.words(by_influence(points, values)[0])
        return (
            f"The {score.name} runs from {said(values[least])} to {said(values[most])}, and “{strongest}” matters most"
        )
    setting = points.iloc[:, 0]
    if points.shape[1] == 1 and is_numeric(setting):
        steps = np.diff(values)
        if (steps >= -1e-12).all() or (steps <= 1e-12).all():
            moves = f"{'rises' if values[-1] > values[0] else 'falls'} from {said(values[0])} to {said(values[-1])}"
            first, last = map(wording.value, setting.iloc[[0, -1]])
            noun = wording.words(setting.name)
            goes = "go" if wording.is_plural(noun) else "goes"
            return f"The {score.name} {moves} as {noun} {goes} from {first} to {last}"
    return f"The {score.name} runs from {said(values[least])} ({at(least)}) to {said(values[most])} ({at(most)})"


def _noun(setting: pd.Series) -> str:
    """In the singular: a setting such as `casualties` is a number of casualties."""
    noun = wording.words(setting.name)
    return f"number of {noun}" if is_numeric(setting) and wording.is_plural(noun) else noun


def by_influence(points: pd.DataFrame, values: np.ndarray, first: str | None = None) -> list[str]:
    """The settings, from the one that moves the values most."""
    spread = {name: pd.Series(values).groupby(places(points[name])).mean().std() for name in points}
    return sorted(spread, key=lambda name: (name != first, -round(spread[name], 12)))


def averaged(
    reading: Reading, points: pd.DataFrame, values: np.ndarray, kept: Sequence[str]
) -> tuple[pd.DataFrame, np.ndarray]:
    """The mean over the settings that the chart has no room for."""
    dropped = [wording.words(name) for name in points if name not in kept]
    if not dropped:
        return points, values
    reading.remarks.append(f"Averaged over {wording.listed(dropped)}")
    group, firsts = grouped(points, kept)
    means = pd.DataFrame(values).groupby(group).mean().to_numpy()
    return points[list(kept)].iloc[firsts], means if values.ndim == 2 else means[:, 0]


def along(ax: Axes, setting: pd.Series) -> np.ndarray:
    """Puts a setting along the bottom, and gives each row's place there."""
    if is_numeric(setting):
        style.count_along(ax.xaxis, wording.label(setting.name), setting)
        return setting.to_numpy(float)
    return grouped_columns(ax, setting.to_frame(), [setting.name], 1.03 * style.plot_width(ax))


def grouped_columns(ax: Axes, points: pd.DataFrame, settings: Sequence[str], span: float) -> np.ndarray:
    """As `along`, evenly spaced, and in a group for each value of the second setting if there is one."""
    inner, outer = levels(points[settings[0]]), levels(points[settings[1]]) if settings[1:] else [None]
    stride = len(inner) + 1
    columns = [group * stride + n for group in range(len(outer)) for n in range(len(inner))]
    height = style.name_columns(ax, columns, [wording.value(each) for each in inner] * len(outer), span, len(inner))
    style.name_axis(ax.xaxis, ", for each ".join([wording.label(settings[0]), *map(wording.words, settings[1:])]))
    if not settings[1:]:
        return places(points[settings[0]])
    ax.xaxis.remove_overlapping_locs = False
    prefix = f"{wording.words(settings[1])} " if is_numeric(points[settings[1]]) and len(outer) <= 4 else ""
    names, pitch = [prefix + wording.value(each) for each in outer], span / len(outer)
    widths = [0, *(width(name, 9.5) for name in names), 0]
    spare = [max(0, pitch - max(widths[n], widths[n + 2]) - 4) for n in range(len(names))]  # beside short neighbours
    names = [wrapped(name, pitch - 4 + min(more, pitch / 2), 9.5) for name, more in zip(names, spare)]
    ax.set_xticks(np.arange(len(outer)) * stride + (len(inner) - 1) / 2, names, minor=True)
    ax.tick_params(axis="x", which="minor", pad=height + 9)
    return places(points[settings[0]]) + stride * places(points[settings[1]])


def banded(ax: Axes, x: np.ndarray, score: Measure, colour: str, step: Any = None, **look: Any) -> Any:
    """A line, in the band of its intervals."""
    if score.sampled:
        ax.fill_between(x, score.low, score.high, step=step, color=colour, alpha=0.2, lw=0, rasterized=len(x) > 1000)
    return ax.plot(x, score.values, color=colour, drawstyle=f"steps-{step}" if step else "default", **look)[0]


def lines(ax: Axes, reading: Reading, setting: pd.Series, series: list[Curve], measured: str) -> list[Any]:
    """Numbers are joined and get a band. Choices have no order, so they get dots, side by side."""
    x, joined, drawn = along(ax, setting), is_numeric(setting), []

    def say(name: str, rows: np.ndarray, score: Measure, n: int) -> str:
        where = filter(None, [place(setting.to_frame(), rows[n]), name])
        return f"{', '.join(where)}: {score.marked(rows[n])}"

    for n, (name, rows, score, colour) in enumerate(series):
        rows = rows[np.argsort(x[rows], kind="stable")]
        if joined:
            drawn.append(banded(ax, x[rows], score.at(rows), colour, marker="o" if len(rows) <= 30 else ""))
        else:
            aside = x[rows] + 0.12 * (n - (len(series) - 1) / 2)
            drawn += ax.plot(aside, score.values[rows], "o", color=colour, ms=7)
            if score.sampled:
                ax.vlines(aside, score.low[rows], score.high[rows], color=colour, linewidth=1.5)
            ax.set_xlim(-0.5, x.max() + 0.5)
        mark(ax, x[rows] if joined else aside, score.values[rows], partial(say, name, rows, score))
    score = series[0][2]  # they share one scale
    style.scale(ax.yaxis, wording.capital(measured), score.share)
    if score.sides:
        style.mark_fair(ax.axhline, 0.5)
        ax.margins(y=0.15)
    elif score.share:
        top = min(1.0, 1.08 * ax.get_ylim()[1])
        ax.set_ylim(-0.02 * top, 1.02 * top)
    if score.sampled:
        reading.remarks.append(f"{'Shading shows' if joined else 'Lines show'} 95% intervals")
    return drawn


def place(points: pd.DataFrame, row: int) -> str:
    return wording.point(points, [points[name].iloc[row] for name in points])


def _heat_map(ax: Axes, points: pd.DataFrame, settings: list[str], score: Measure) -> None:
    down = points[settings[0]]
    span = _rows(ax, [wording.value(each) for each in levels(down)], wording.label(down.name))
    rows, columns = places(down), grouped_columns(ax, points, settings[1:], span)
    cells = np.full((rows.max() + 1, columns.max() + 1), np.nan)
    cells[rows, columns] = score.values
    _cells(ax, cells, score, span)
    mark(ax, columns, rows, lambda n: f"{place(points, n)}: {score.marked(n)}", 1, 1)


def _rows(ax: Axes, names: list[str], name: str) -> float:
    """Gives the width that is left for the cells, in points."""
    style.set_height(ax, float(np.clip(2.2 + 0.36 * len(names), 3.4, 7)))
    style.name_rows(ax, names, most_lines=2 if len(names) <= 13 else 1)
    style.name_axis(ax.yaxis, name)
    return style.room(ax) - 25 - min(0.42 * style.room(ax), max(width(each, 9.5) for each in names))


def _cells(ax: Axes, cells: np.ndarray, score: Measure, span: float) -> None:
    rows, columns = cells.shape
    if score.sides:
        reach = max(0.1, float(np.nanmax(abs(cells - 0.5))))
        first, second = side_colours(score.sides)
        ramp, norm = [second, PALE, first], Normalize(0.5 - reach, 0.5 + reach)
    else:
        ramp, norm = [PALE, BLUE], Normalize(np.nanmin(cells), np.nanmax(cells) + 1e-9)
    shades, pitch = LinearSegmentedColormap.from_list("balance", ramp, 255), span / columns
    texts = {}
    for cell, amount in np.ma.ndenumerate(np.ma.masked_invalid(cells)) if rows <= 24 and pitch >= 17 else ():
        text = wording.percent(amount, 0) if score.share else wording.number(amount)
        texts[cell] = text if pitch >= 34 else text.removesuffix("%")
    size = min(9.5, pitch / max((width(text, 1) for text in texts.values()), default=np.inf))
    written = size >= style.SMALL
    edges = np.arange(columns + 1) - 0.5, np.arange(rows + 1) - 0.5
    gaps = "white" if written else "none"
    mesh = ax.pcolormesh(*edges, cells, cmap=shades, norm=norm, edgecolors=gaps, linewidth=1, rasterized=not written)
    if not written:
        key = ax.figure.colorbar(mesh, ax=ax, aspect=30, pad=0.02)
        style.dress(key.ax)
        style.scale(key.ax.yaxis, "", score.share)
        key.ax.grid(False)
        return
    for (row, column), text in texts.items():
        style.write_on(ax, column, row, text, shades(norm(cells[row, column])), size)
