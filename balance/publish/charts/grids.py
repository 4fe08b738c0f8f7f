"""Charts of one number over a grid of settings: lines with their bands, and heat maps."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import Normalize

from balance import wording
from balance.messages import printable
from balance.publish.drawing import style
from balance.publish.drawing.colours import BLUE, MUTED, side_colours
from balance.publish.drawing.lettering import width, wrapped
from balance.publish.reading import Reading, is_numeric, levels, places
from balance.publish.reading.measure import Measure

_MOST_LINES = 5
_MOST_GROUPED_COLUMNS = 24


def measure(ax: Axes, reading: Reading, points: pd.DataFrame, score: Measure) -> str:
    sizes = {name: len(levels(points[name])) for name in points}
    settings = sorted(sizes, key=lambda name: (name != reading.x, not is_numeric(points[name]), -sizes[name]))
    first, *others = settings
    opposed = bool(others) and sizes[first] > 2 and levels(points[first]) == levels(points[others[0]])
    if not others or (len(others) == 1 and sizes[others[0]] <= _MOST_LINES and (reading.x or not opposed)):
        _lines(ax, reading, points, settings, score)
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
    _heat_map(ax, kept, settings, replace(score, values=values))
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
    points, scores = averaged(reading, points, score.values, ["force", "enemy_force"])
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
    reading.remarks.insert(0, "Each cell is the score of the force on its left")
    return f"The best record is that of {printable(ranking.index[0])}, with a mean score of {score.said(ranking.max())}"


def headline(points: pd.DataFrame, score: Measure) -> str:
    """How the number moves over the grid. A difference that sampling noise could explain is not called one."""
    values, said = score.values, score.said
    least, most = score.ends
    names = wording.listed([wording.words(name) for name in points]) if points.shape[1] <= 3 else "settings"
    if not score.varies:
        verb = "stays near" if score.sampled and np.ptp(values) else "is"
        return f"The {score.name} {verb} {said(values.mean())} whatever the {names}"

    def at(row: int) -> str:
        return wording.point(points, [points[name].iloc[row] for name in points])

    if points.shape[1] > 2 or len(at(most)) > 45:
        strongest = wording.words(by_influence(points, values)[0])
        return f"The {score.name} runs from {said(values[least])} to {said(values[most])}, and {strongest} matters most"
    setting = points.iloc[:, 0]
    if points.shape[1] == 1 and is_numeric(setting):
        steps = np.diff(values)
        if (steps >= -1e-12).all() or (steps <= 1e-12).all():
            return (
                f"The {score.name} {'rises' if values[-1] > values[0] else 'falls'} from {said(values[0])} to "
                f"{said(values[-1])} as {names} goes from {wording.value(setting.iloc[0])} to "
                f"{wording.value(setting.iloc[-1])}"
            )
    return f"The {score.name} runs from {said(values[least])} ({at(least)}) to {said(values[most])} ({at(most)})"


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
    group = np.unique(np.column_stack([places(points[name]) for name in kept]), axis=0, return_inverse=True)[1].ravel()
    means = pd.DataFrame(values).groupby(group).mean().to_numpy()
    firsts = np.unique(group, return_index=True)[1]
    return points[list(kept)].iloc[firsts], means if values.ndim == 2 else means[:, 0]


def along(ax: Axes, setting: pd.Series) -> np.ndarray:
    """Puts a setting along the bottom, and gives each row's place there."""
    if is_numeric(setting):
        style.count_along(ax.xaxis, wording.label(setting.name), setting)
        return setting.to_numpy(float)
    return grouped_columns(ax, setting.to_frame(), [setting.name], 0.68 * style.room(ax))


def grouped_columns(ax: Axes, points: pd.DataFrame, settings: Sequence[str], span: float) -> np.ndarray:
    """As `along`, evenly spaced, and in a group for each value of the second setting if there is one."""
    inner, outer = levels(points[settings[0]]), levels(points[settings[1]]) if settings[1:] else [None]
    stride = len(inner) + 1
    columns = [group * stride + n for group in range(len(outer)) for n in range(len(inner))]
    height = style.name_columns(ax, columns, [wording.value(each) for each in inner] * len(outer), span)
    style.name_axis(ax.xaxis, ", for each ".join([wording.label(settings[0]), *map(wording.words, settings[1:])]))
    if not settings[1:]:
        return places(points[settings[0]])
    ax.xaxis.remove_overlapping_locs = False
    prefix = f"{wording.words(settings[1])} " if is_numeric(points[settings[1]]) and len(outer) <= 4 else ""
    names = [wrapped(prefix + wording.value(each), span / len(outer) - 4, 9.5) for each in outer]
    ax.set_xticks(np.arange(len(outer)) * stride + (len(inner) - 1) / 2, names, minor=True)
    ax.tick_params(axis="x", which="minor", pad=height + 9)
    return places(points[settings[0]]) + stride * places(points[settings[1]])


def line(ax: Axes, setting: pd.Series, rows: np.ndarray, score: Measure, colour: str, shift: float = 0) -> Any:
    """Numbers are joined and get a band. Choices have no order, so they get dots, moved aside by `shift`."""
    joined = is_numeric(setting)
    x = setting.to_numpy(float) if joined else places(setting) + 0.12 * shift
    rows = rows[np.argsort(x[rows], kind="stable")]
    marker = "o" if len(rows) <= 30 or not joined else ""
    (drawn,) = ax.plot(
        x[rows], score.values[rows], color=colour, marker=marker, ms=5 if joined else 7, ls="-" if joined else ""
    )
    if score.sampled:
        ends = (x[rows], score.low[rows], score.high[rows])
        if joined:
            ax.fill_between(*ends, color=colour, alpha=0.2, linewidth=0, rasterized=len(rows) > 1000)
        else:
            ax.vlines(*ends, color=colour, linewidth=1.5)
    return drawn


def frame_lines(ax: Axes, reading: Reading, setting: pd.Series, score: Measure, name: str) -> None:
    along(ax, setting)
    if not is_numeric(setting):
        ax.set_xlim(-0.5, len(levels(setting)) - 0.5)
    style.scale(ax.yaxis, name, score.share)
    if score.sides:
        ax.margins(y=0.15)
    elif score.share:
        top = min(1.0, 1.08 * ax.get_ylim()[1])
        ax.set_ylim(-0.02 * top, 1.02 * top)
    if score.sampled:
        reading.remarks.append(f"{'Shading shows' if is_numeric(setting) else 'Lines show'} 95% intervals")


def mark_even(ax: Axes) -> None:
    ax.axhline(0.5, color=MUTED, linewidth=0.9, linestyle=(0, (4, 3)), zorder=1)


def _lines(ax: Axes, reading: Reading, points: pd.DataFrame, settings: list[str], score: Measure) -> None:
    setting = points[settings[0]]
    if len(settings) == 1:
        line(ax, setting, np.arange(len(points)), score, BLUE)
    else:
        second = points[settings[1]]
        names, group = [wording.value(each) for each in levels(second)], places(second)
        drawn = [
            line(ax, setting, np.flatnonzero(group == n), score, colour, n - (len(names) - 1) / 2)
            for n, colour in enumerate(style.series_colours(len(names), is_numeric(second)))
        ]
        style.legend(ax, drawn, names, wording.label(second.name))
    if score.sides:
        mark_even(ax)
    frame_lines(ax, reading, setting, score, wording.capital(score.name))


def _heat_map(ax: Axes, points: pd.DataFrame, settings: list[str], score: Measure) -> None:
    down = points[settings[0]]
    span = _rows(ax, [wording.value(each) for each in levels(down)], wording.label(down.name))
    rows, columns = places(down), grouped_columns(ax, points, settings[1:], span)
    cells = np.full((rows.max() + 1, columns.max() + 1), np.nan)
    cells[rows, columns] = score.values
    _cells(ax, cells, score, span)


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
        shades, norm = style.shades(*side_colours(score.sides)), Normalize(0.5 - reach, 0.5 + reach)
    else:
        shades, norm = style.shades(), Normalize(np.nanmin(cells), np.nanmax(cells) + 1e-9)
    written = rows <= 24 and span / columns >= 17
    mesh = ax.pcolormesh(
        np.arange(columns + 1) - 0.5,
        np.arange(rows + 1) - 0.5,
        np.ma.masked_invalid(cells),
        cmap=shades,
        norm=norm,
        edgecolors="white" if written else "none",
        linewidth=1,
        rasterized=not written,
    )
    if not written:
        key = ax.figure.colorbar(mesh, ax=ax, aspect=30, pad=0.02)
        style.dress(key.ax)
        style.scale(key.ax.yaxis, "", score.share)
        key.ax.grid(False)
        return
    roomy = span / columns >= 34
    for row, column in np.argwhere(~np.isnan(cells)):
        amount = cells[row, column]
        text = wording.percent(amount, 0) if score.share else wording.number(amount)
        text = text if roomy else text.removesuffix("%")
        size = min(9.5, 0.9 * span / columns / width(text, 1))
        ax.text(column, row, text, ha="center", va="center", size=size, color=style.ink_on(shades(norm(amount))))
