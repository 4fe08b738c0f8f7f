"""Charts with a row for each thing: differences, prices and candidates."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from balance import wording
from balance.messages import printable
from balance.publish.drawing import style
from balance.publish.drawing.colours import BLUE, GREY, INK, MUTED, ORANGE, RED, SKY
from balance.publish.drawing.lettering import width
from balance.publish.drawing.marks import mark
from balance.publish.reading import Reading
from balance.publish.reading.measure import Measure

MOST_ROWS = 20
_MOST_CANDIDATES = 10
_DIFFERENCE = ("difference", "base_score", "changed_score")


def bars(
    ax: Axes, reading: Reading, names: Sequence[str], found: Measure, texts: Sequence[str], colours: Any = None
) -> None:
    """Level bars, each with a text at its end. With no `colours` they are changes, and grey where they may be noise."""
    amounts, rows = np.nan_to_num(found.values), np.arange(len(names))
    low, high = (np.where(np.isfinite(end), end, amounts) for end in (found.low, found.high))
    colours = colours or [(GREY, BLUE, RED)[found[row].sign] for row in range(len(names))]
    widest = max(width(name, 9.5) for name in names)
    names_above = style.is_narrow(ax) and widest > 0.25 * style.room(ax)
    ax.barh(rows, amounts, 0.4 if names_above else 0.62, color=colours)
    if (high > low).any():
        ax.errorbar(amounts, rows, xerr=np.abs([amounts - low, high - amounts]), fmt="none", color=INK, lw=1, capsize=2)
        reading.remarks.append("Whiskers show 95% intervals")
    for row, text in enumerate(texts):
        end = (max(high[row], 0), row)
        ax.annotate(text, end, (5, 0), textcoords="offset points", va="center", size=style.SMALL, in_layout=False)
    left, right = min(0, low.min()), max(0, high.max())
    spread, span = (right - left) or 1, style.room(ax) - (10 if names_above else min(widest, 0.42 * style.room(ax)))
    written = min(0.7 if names_above else 0.5, (max(width(text, style.SMALL) for text in texts) + 22) / span)
    ax.set_xlim(left - 0.03 * spread * (left < 0), left + spread / (1 - written))
    ax.axvline(0, color=MUTED, linewidth=0.9)
    if names_above:
        style.name_rows_above(ax, names)
    else:
        style.name_rows(ax, names)
        style.set_height(ax, 1.9 + len(names) * (0.38 if len(names) < 6 or widest > 0.42 * style.room(ax) else 0.28))
    style.scale(ax.xaxis, wording.capital(found.name), found.share)
    if found.share:
        ax.set_xticks([tick for tick in ax.get_xticks() if 0 <= tick <= min(1.0001, ax.get_xlim()[1])])
    doubt = Measure("", amounts, low, high, high > low, found.share)

    def say(row: int) -> str:
        return f"{names[row]}: {texts[row]}{doubt.interval(row) * bool(high[row] > low[row])}"

    mark(ax, np.mean(ax.get_xlim()), rows, say, np.ptp(ax.get_xlim()), 0.9)


def stacks(
    bar: Any, along: Any, table: np.ndarray, size: float, colours: Any, say: Callable[[int, int], str], least: float = 2
) -> list[Any]:
    """Stacks the shares in each row with `ax.bar` or `ax.barh`, and writes in those of at `least` this size.

    `say` gives the words for a column's share of a row.
    """
    layers = []
    for column, (shares, floors, colour) in enumerate(zip(table.T, (table.cumsum(axis=1) - table).T, colours)):
        layers.append(layer := bar(along, shares, size, floors, color=colour))
        for row, (patch, share) in enumerate(zip(layer, shares)):
            (x, y), ax = patch.get_center(), patch.axes
            if share > 0:
                words = partial(lambda *cell: say(*cell[:2]), row, column)
                mark(ax, x, y, words, patch.get_width(), patch.get_height())
            if share >= least:
                style.write_on(ax, x, y, wording.percent(share, 0), colour)
    return layers


def point_names(reading: Reading, frame: pd.DataFrame) -> list[str]:
    varying = reading.varying
    return [wording.point(varying, row) for row in zip(*(frame[name] for name in varying))] or [""] * len(frame)


def joined(*parts: Sequence[str]) -> list[str]:
    return [", ".join(filter(None, row)) for row in zip(*parts)]


def top_rows(reading: Reading, order: Any, most: int, which: str) -> np.ndarray:
    """Those that come first in this order, with a remark if any are left out."""
    if len(order) > most:
        reading.remarks.append(f"The {most} {which} of {len(order):,}")
    return np.argsort(np.asarray(order, float), kind="stable")[:most]


def in_words(size: float, is_points: bool) -> str:
    return wording.points(wording.number(size)) if is_points else wording.number(size)


def assumptions(ax: Axes, reading: Reading) -> str:
    """`assumptions`, as the differences that they make."""
    reading.rows_played_apart = True
    frame = reading.frame.iloc[top_rows(reading, -reading.frame["difference"].abs(), MOST_ROWS, "largest")]
    tried = [f"{wording.words(name)}: {wording.value(each)}" for name, each in zip(frame["setting"], frame["value"])]
    names = joined(tried, point_names(reading, frame))
    row, moves = _differences(ax, reading, frame, names)
    return moves if row is None else f"The largest clear effect is that of “{names[row]}”, which {moves}"


def comparisons(ax: Axes, reading: Reading) -> str:
    frame = reading.frame.iloc[top_rows(reading, -reading.frame["difference"].abs(), MOST_ROWS, "largest")]
    names, changes = point_names(reading, frame), reading.about.changes
    changed = wording.point(changes, (each[0] for each in changes.values()))
    if changed and any(names) and all(len(each) == 1 for each in changes.values()):
        reading.remarks.insert(0, f"The change is to {changed}")
    row, moves = _differences(ax, reading, frame, [name or changed or "the change" for name in names])
    if row is None:
        return moves
    said = wording.percent if reading.is_share(*_DIFFERENCE) else wording.number
    before, after = map(said, frame[["base_score", "changed_score"]].iloc[row])
    if len(frame) > 1:
        return f"Where it matters most ({names[row]}), the change {moves}"
    return f"The change {moves}, from {before} to {after}"


def _differences(ax: Axes, reading: Reading, frame: pd.DataFrame, names: list[str]) -> tuple[int | None, str]:
    """Gives the row of the first clear one, and what it does."""
    score, share = printable(reading.about.score), reading.is_share(*_DIFFERENCE)
    found = Measure.in_column(frame, "difference", share, f"change in the {score}").in_points()
    change, spans = found.values, found.high - found.low
    clear = np.array([found[row].sign != 0 for row in range(len(frame))])
    # No more digits than the interval supports.
    digits = [1 - int(np.floor(np.log10(span / 2))) if span > 0 else 12 for span in spans]
    texts = [f"{'+' * bool(each > 0)}{wording.number(each)}" for each in map(round, change, digits)]
    bars(ax, reading, names, found, texts)
    if not clear.all() and (spans > 0).any():
        reading.remarks.append("Grey is too close to call")
    if not clear.any():
        return None, f"No {'clear ' * bool((spans > 0).any())}change in the {score}"
    row = int(clear.argmax())
    return row, f"{'raises' if change[row] > 0 else 'lowers'} the {score} by {in_words(abs(change[row]), share)}"


def prices(ax: Axes, reading: Reading) -> str:
    frame = reading.frame.iloc[top_rows(reading, -reading.frame["points"], 2 * MOST_ROWS, "dearest")]
    items = [_upgrade(each) if each in reading.about.upgrades else printable(each) for each in frame["item"]]
    names = joined(items, point_names(reading, frame))
    texts = [wording.number(each) if np.isfinite(each) else "unknown" for each in frame["points"]]
    bars(ax, reading, names, Measure.in_column(frame, "points", share=False, name="worth in points"), texts, SKY)
    if "listed" in frame and frame["listed"].notna().any():
        listed = frame["listed"].to_numpy(float, na_value=np.nan)
        # Under the bar, where it cannot cover the amount.
        ax.plot(listed, np.arange(len(frame)) + 0.36, "^", color=ORANGE, markersize=6, clip_on=False)
        ax.set_xlim(right=max(ax.get_xlim()[1], 1.03 * np.nanmax(listed)))
        reading.remarks.append("Triangles mark the scenario's own points")
    known = np.flatnonzero(np.isfinite(frame["points"]))
    if not len(known):
        return f"The worth of {wording.shortlist(names, 3)} is unknown"
    most, least = known[[0, -1]]
    if most == least:
        return f"The worth of {names[most]} is {wording.points(texts[most])}"
    return f"Worth runs from {wording.points(texts[least])} for {names[least]} to {texts[most]} for {names[most]}"


def _upgrade(item: str) -> str:
    """`troopers.armour=heavy` in words."""
    path, _, value = item.rpartition("=")
    unit, _, name = path.rpartition(".")
    return f"{printable(unit)}: {wording.words(name)} {wording.value(value)}".removeprefix(": ")


def candidates(ax: Axes, reading: Reading) -> str:
    """`tune`, the best first."""
    frame = reading.frame.iloc[top_rows(reading, reading.frame["worst_gap"], _MOST_CANDIDATES, "best")]
    tuned, reading.settings = reading.settings, ()  # they are the answer, and no part of the question
    rows = list(zip(*(frame[name] for name in tuned))) or [()] * len(frame)
    names = [", ".join(map(wording.value, row)) for row in rows]
    share = reading.is_share("worst_gap")
    gaps = Measure.in_column(frame, "worst_gap", share, "worst gap from the goal").in_points()
    texts = [wording.number(each) for each in gaps.values]
    bars(ax, reading, names, gaps, texts, [BLUE, *[SKY] * (len(frame) - 1)])
    if (present := reading.about.present_gap) is not None:
        gap = in_words(present * (100 if share else 1), share)
        reading.remarks.append(f"The present values leave a gap of {gap}")
    if len(tuned) > 1:
        reading.remarks.insert(0, f"Each row gives {', '.join(map(wording.words, tuned))}")
    else:
        style.name_axis(ax.yaxis, wording.label(tuned[0]) if tuned else "")
    best = wording.point(tuned, rows[0]) if len(tuned) == 1 else f"({names[0]})"
    return f"Closest to the goal is {best}, with a worst gap of {in_words(gaps.values[0], share)}"
