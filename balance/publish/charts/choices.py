"""Charts of `choices`: what each option is worth, and a strategy over two variables."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba_array
from matplotlib.patches import Patch

from balance import wording
from balance.analysis.choices.verdict import DEAD, named_options
from balance.messages import printable
from balance.publish.charts.rankings import MOST_ROWS, bars, in_words, top_rows
from balance.publish.drawing import style
from balance.publish.drawing.colours import GREY, series_colours
from balance.publish.drawing.lettering import width
from balance.publish.drawing.marks import mark
from balance.publish.reading import Reading, is_numeric, levels, places
from balance.publish.reading.measure import Measure
from balance.publish.reading.strategy import StrategySlice

_MOST_COLOURS, _MOST_WRITTEN, _PALE = 12, 400, 0.35


def options(ax: Axes, reading: Reading) -> str:
    """A bar for each option's loss, with how often it is taken."""
    whole, share = reading.frame, reading.is_share("loss_if_banned")
    frame = whole.iloc[np.sort(top_rows(reading, -whole["loss_if_banned"].abs(), MOST_ROWS, "largest"))]
    apart = [*reading.varying, *(name for name in ("choice", "player") if name in whole and whole[name].nunique() > 1)]
    rows = frame.to_dict("records")
    names = [", ".join([*(_said(name, row[name]) for name in apart), _option(row["option"])]) for row in rows]
    losses = Measure.in_column(frame, "loss_if_banned", share, "what its player loses if it is banned").in_points()
    bars(ax, reading, names, losses, [_beside(row, loss) for row, loss in zip(rows, losses.values)])
    reading.remarks.append("“Taken” is out of the times it is offered")

    if "remark" in whole and not reading.varying and (dead := whole[whole["remark"] == DEAD])["option"].size:
        labels = dead["option"].drop_duplicates().tolist()
        everywhere = whole[whole["option"].isin(labels)]["remark"].eq(DEAD).all()
        where = "" if everywhere else " at some choices"
        return f"{wording.capital(named_options(labels))} {'are' if labels[1:] else 'is'} never worth taking{where}"
    if not (costly := losses.low > 0).any():
        return f"No ban has a {'clear ' * losses.sampled}cost"
    top = int(np.argmax(np.where(costly, losses.values, 0)))
    return f"The costliest ban is of “{names[top]}”, at {in_words(losses.values[top], share)}"


def _option(label: Any) -> str:
    return wording.value(label) if isinstance(label, str) else f"option {label}"


def _said(name: str, value: Any) -> str:
    return printable(value) if name == "choice" else wording.point([name.removeprefix("variable.")], [value])


def _beside(row: dict[Any, Any], loss: float) -> str:
    said = [wording.number(loss) if np.isfinite(loss) else "no score"]
    if 0 < row.get("offered", 0) < np.inf and "taken" in row:
        said.append(f"taken {wording.percent(row['taken'] / row['offered'], 0)}")
    return " · ".join([*said, *([remark] if isinstance(remark := row.get("remark"), str) and remark else [])])


def strategy(ax: Axes, reading: Reading) -> str:
    """A cell for each state, coloured by its option, and divided where the strategy is a mix."""
    cut = StrategySlice(reading)
    frame, reading.settings = cut.frame, cut.fixed
    if cut.held:
        said = wording.listed(_said(name, value) for name, value in cut.held.items())
        reading.remarks.append(f"Held where play most often comes: {said}")
    across, up = _along(ax.xaxis, frame, cut.x), _along(ax.yaxis, frame, cut.y)
    labels, which = _coloured(frame)
    palette = series_colours(len(labels), is_numeric(frame["option"]))
    palette[-1] = GREY if frame["option"].nunique() > len(labels) else palette[-1]
    colours = to_rgba_array(palette)[which]
    if (unreached := frame["reached"].to_numpy() == 0).any():
        colours[unreached, :3] = 1 - _PALE * (1 - colours[unreached, :3])
        reading.remarks.append("Pale states never come up")

    shares, few = frame["probability"].to_numpy(float), len(frame) <= _MOST_WRITTEN
    size = 0.94 if few else 1.0
    right = across + size * (pd.Series(shares).groupby([across, up]).cumsum().to_numpy() - 0.5)
    left, bottom, top = right - size * shares, up - size / 2, up + size / 2
    corners = np.array([[left, bottom], [right, bottom], [right, top], [left, top]]).transpose(2, 0, 1)
    ax.add_collection(PolyCollection(list(corners), facecolors=colours, antialiased=False, rasterized=not few))

    def say(row: int) -> str:
        state = ", ".join(_said(name, frame[name].iloc[row]) for name in (cut.x, cut.y) if name)
        mix = f" ({wording.percent(shares[row])})" if shares[row] < 1 - 1e-9 else ""
        return f"{state}{': ' * bool(state)}{_option(frame['option'].iloc[row])}{mix}"

    mark(ax, (left + right) / 2, up, say, right - left, size)
    ax.set(xlim=(across.min() - 0.5, across.max() + 0.5), ylim=(up.min() - 0.5, up.max() + 0.5))
    style.set_height(ax, float(np.clip(max(2.0 + 0.4 * (np.ptp(up) + 1), 1.8 + 0.22 * len(labels)), 2.6, 5.2)))
    style.legend(ax, [Patch(color=each) for each in palette], labels, "Option")
    if few and np.ptp(up) < 16:
        cell = 0.94 * style.plot_width(ax) / (np.ptp(across) + 1)
        for option, share, x, y, colour in zip(frame["option"], shares, (left + right) / 2, up, colours):
            name, part = wording.value(option), wording.percent(share, 0)
            texts = [name] if share > 1 - 1e-9 else [f"{name}\n{part}" if np.ptp(up) < 8 else part, part]
            if text := next((each for each in texts if _fits(each, cell * share)), ""):
                style.write_on(ax, x, y, text, colour)
    if (shares < 1 - 1e-9).any():
        reading.remarks.append("A divided cell is a random mix")
    return _headline(frame, cut.causes, "Here the" if cut.held else "The")


def _fits(text: str, room: float) -> bool:
    return all(width(line, style.SMALL) + 2 < room for line in text.splitlines())


def _along(axis: Axis, frame: pd.DataFrame, name: str | None) -> np.ndarray:
    """Names an axis, and gives each row's place on it. Whole numbers that lie close together keep their spacing."""
    if name is None:
        axis.set_ticks([])
        return np.zeros(len(frame))
    column, title, ax = frame[name], _variable(name), axis.axes
    if column.dtype.kind == "i" and np.ptp(column) < 2 * column.nunique():
        style.count_along(axis, wording.capital(title), column)
        return column.to_numpy(float)
    names = [wording.value(each) for each in levels(column)]
    if axis is ax.xaxis:
        style.name_columns(ax, range(len(names)), names, 0.94 * style.plot_width(ax))
    else:
        style.name_rows(ax, names, most_lines=1)
    style.name_axis(axis, wording.capital(title))
    return places(column).astype(float)


def _variable(name: str) -> str:
    return "options on offer" if name == "options" else wording.words(name.removeprefix("variable."))


def _coloured(frame: pd.DataFrame) -> tuple[list[str], np.ndarray]:
    """The legend's names, and each row's place among them. Where there are many, the rarest share the last."""
    found = levels(frame["option"])
    if len(found) <= _MOST_COLOURS:
        return [wording.value(each) for each in found], places(frame["option"])
    common = set(frame["option"].value_counts().index[: _MOST_COLOURS - 1])
    kept = {each: at for at, each in enumerate(each for each in found if each in common)}
    return [*map(wording.value, kept), "others"], np.array([kept.get(each, len(kept)) for each in frame["option"]])


def _headline(frame: pd.DataFrame, causes: Sequence[str], lead: str) -> str:
    played = levels(frame["option"])
    if len(played) == 1:
        return f"{lead} choice is always {named_options(played)}"
    if not causes:
        return f"{lead} choice is a mix of {named_options(played)}"
    first, *others = (f"“{_variable(name)}”" for name in causes)
    return f"{lead} choice turns on {first}" + (f", and less on {others[0]}" if others else "")
