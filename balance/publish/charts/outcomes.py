"""Charts of the chance of each outcome. Like every chart, each draws on `ax` and returns its headline."""

from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from balance import wording
from balance.engine.outcomes import UNDECIDED_NAME
from balance.messages import printable
from balance.publish.charts import grids
from balance.publish.charts.rankings import MOST_ROWS, bars, stacks
from balance.publish.drawing import style
from balance.publish.drawing.colours import BLUE, GREY, INK, MUTED, RED, SKY, band_colours, series_colours, side_colours
from balance.publish.drawing.marks import mark
from balance.publish.reading import Reading, is_numeric, levels, places
from balance.publish.reading.chances import Chances

_MOST_BARS = 120
_MOST_CURVES = 6
_MOST_BANDS = 10
_MOST_STACKS = 40
_THIN = 1e-5


def shares(ax: Axes, reading: Reading) -> str:
    chances, varying = Chances(reading), reading.varying
    score = chances.score
    if not varying:
        return _distribution(ax, reading, chances) if chances.numeric else _outcome_bars(ax, reading, chances)
    if chances.chosen is None and len(varying) == 1:
        if chances.numeric and chances.whole and len(chances.points) <= _MOST_CURVES and not reading.x:
            return _at_least_curves(ax, reading, chances)
        if chances.sides or chances.seat_scores:
            return _win_rates(ax, reading, chances)
    if score is None:
        return _bands(ax, reading, chances)
    if score.sides:
        reading.remarks.append("The score is wins plus half the draws")
    return grids.measure(ax, reading, chances.points, score)


def _colours(chances: Chances) -> list[str]:
    known: dict[Any, str] = {"draw": GREY, UNDECIDED_NAME: MUTED}
    if chances.sides:
        known |= dict(zip(chances.sides, side_colours(chances.sides)))
    elif chances.yes_or_no:
        known |= {True: BLUE, False: RED}
    elif "draw" not in chances.outcomes and not chances.reading.about.seats:
        known |= dict(zip(chances.decided, band_colours(len(chances.decided))))
    spare = iter([each for each in series_colours(len(chances.outcomes) + len(known)) if each not in known.values()])
    return [known.get(each) or next(spare) for each in chances.outcomes]


def _outcome_bars(ax: Axes, reading: Reading, chances: Chances) -> str:
    found, names = chances.table()[0], [chances.name(each) for each in chances.outcomes]
    shown = np.sort(np.argsort(-found, kind="stable")[:MOST_ROWS])
    if len(shown) < len(found):
        reading.remarks.append(f"The likeliest {len(shown)} of {len(found):,} outcomes")
    drawn = chances.shares(found[shown], 0, "share of games" if chances.sampled else "chance")
    colours = _colours(chances) if (chances.sides or chances.seat_scores) and len(shown) == len(found) else BLUE
    texts = [wording.percent(each) for each in found[shown]]
    bars(ax, reading, [names[n] for n in shown], drawn, texts, colours)
    if chances.sides:
        return _contest_headline(chances, *chances.sides)
    if scores := chances.seat_scores:
        style.mark_fair_bars(ax, (1 - scores.unwon[0]) / scores.seats[0])
        reading.remarks.append("The dashed line is an equal share of the wins")
        return scores.claim().removesuffix(".")
    if chances.yes_or_no and True in chances.outcomes:
        yes = chances.of(True)
        return f"The {yes.name} is {yes.said(yes.values[0])}"
    likeliest = [name for name, each in zip(names, found) if np.isclose(each, found.max())]
    if len(likeliest) > 1:
        return f"{len(likeliest)} outcomes tie as the likeliest, at {wording.percent(found.max())} each"
    return f"The likeliest outcome is “{likeliest[0]}”, at {wording.percent(found.max())}"


def _contest_headline(chances: Chances, first: str, second: str) -> str:
    wins = [wording.percent(chances.of(side).values[0]) for side in (first, second)]
    names = [printable(name) for name in chances.seats]
    if (leader := chances.contest(first, second)[0].favoured) is None:
        verdict = "Too close to call" if chances.sampled else "An even contest"
        return f"{verdict}: {names[0]} wins {wins[0]} and {'the second' if first == 'win' else names[1]} {wins[1]}"
    return f"The odds favour {names[leader]}, who wins {wins[leader]} and loses {wins[1 - leader]}"


def _at_least(chances: Chances, reading: Reading) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The results, and for each point their chances and the chance of at least each."""
    results, table = np.array(chances.decided, float), chances.table()
    if len(results) < len(chances.outcomes):
        reading.remarks.append(f"Up to {wording.percent(table[:, -1].max())} of games never end, and are not shown")
    return results, table[:, : len(results)], chances.tails()


def _curve(ax: Axes, chances: Chances, point: int, results: np.ndarray, tail: np.ndarray, colour: str) -> object:
    few = len(results) <= 40
    step = None if few and (np.diff(results) <= 1).all() else "pre"
    found, where = chances.shares(tail, point), grids.place(chances.points, point)
    mark(ax, results, tail, lambda n: f"{where}{', ' * bool(where)}at least {results[n]:,.0f}: {found.marked(n)}")
    return grids.banded(ax, results, found, colour, step, marker="o" if few else "", ms=4)


def _binned(results: np.ndarray, found: np.ndarray) -> tuple[np.ndarray, np.ndarray, int, bool]:
    """The middles, heights and width of the bars, and whether a bar holds several results."""
    step = max(1, int(np.gcd.reduce((results - results[0]).astype(np.int64))))
    needed = (np.ptp(results) / step + 1) / _MOST_BARS
    if needed <= 1:
        return results, found, step, False
    step *= next(each * 10**power for power in range(19) for each in (1, 2, 5) if each * 10**power >= needed)
    slots = ((results - results[0]) // step).astype(int)
    return results[0] + step * np.arange(slots.max() + 1) + (step - 1) / 2, np.bincount(slots, found), step, True


def _distribution(ax: Axes, reading: Reading, chances: Chances) -> str:
    results, (found,), (tail,) = _at_least(chances, reading)
    seen = np.ones(len(results), bool)
    if len(results) > 40:  # long tails that are too thin to see would only squeeze the rest
        seen = (found.cumsum() >= _THIN * found.sum()) & (tail >= _THIN * found.sum())
    middles, heights, step, joined = _binned(results[seen], found[seen])
    drawn = ax.bar(middles, heights, 0.85 * step, color=SKY)
    whiskers, reach = chances.shares(heights, 0), (step - 1) / 2

    def say(n: int) -> str:
        span = f"{middles[n] - reach:,.0f} to {middles[n] + reach:,.0f}" if joined else f"exactly {middles[n]:,.0f}"
        return f"{span}: {whiskers.marked(n)}"

    mark(ax, middles, heights / 2, say, step, heights)
    if chances.sampled:
        ax.vlines(middles, whiskers.low, whiskers.high, color=INK, linewidth=1)
        reading.remarks.append("Lines and shading show 95% intervals")
    style.count_along(ax.xaxis, wording.capital(chances.noun), results[seen])
    style.scale(ax.yaxis, "Chance", share=True)
    bar_name = f"this span of {step:,}" if joined else "exactly this"
    if not chances.whole:
        return f"The likeliest of these results is {results[found.argmax()]:,.0f}, at {wording.percent(found.max())}"
    # Flat bars would vanish under a curve that starts at 100%, so they then get a scale of their own.
    curve_ax = ax if heights.max() >= 0.12 else ax.twinx()
    if curve_ax is not ax:
        style.dress(curve_ax)
        style.scale(curve_ax.yaxis, "Chance of at least this (line)", share=True)
        curve_ax.grid(False)
        style.name_axis(ax.yaxis, f"Chance of {bar_name} (bars)")
    line = _curve(curve_ax, chances, 0, results[seen], tail[seen], BLUE)
    curve_ax.set_ylim(0, 1.03)
    if curve_ax is ax:
        style.legend(ax, [line, drawn], ["at least this", bar_name])
    if found.sum() == 0 or len(results) == 1:
        return f"The {chances.amount} is {results[0]:,.0f} in {wording.percent(found.sum())} of games"
    mean, below = results @ found / found.sum(), found.cumsum() / found.sum()
    ends = results[np.searchsorted(below, [0.1 + 1e-9, 0.9 - 1e-9])]
    inside = wording.percent(found[(results >= ends[0]) & (results <= ends[1])].sum(), 0)
    span = f"{ends[0]:,.0f}" if ends[0] == ends[1] else f"{ends[0]:,.0f} to {ends[1]:,.0f}"
    usually = "" if inside == "100%" else f", and {inside} of the time it is {span}"
    return f"The mean {chances.amount} is {wording.number(mean)}{usually}"


def _at_least_curves(ax: Axes, reading: Reading, chances: Chances) -> str:
    results, _, tails = _at_least(chances, reading)
    setting = chances.points.iloc[:, 0]
    colours = series_colours(len(setting), is_numeric(setting))
    lines = [_curve(ax, chances, n, results, tails[n], colour) for n, colour in enumerate(colours)]
    style.legend(ax, lines, [wording.value(each) for each in setting], wording.label(setting.name))
    style.count_along(ax.xaxis, wording.capital(chances.noun), results)
    style.scale(ax.yaxis, "Chance of at least this", share=True)
    ax.set_ylim(0, 1.03)
    if len(results) > 40:
        ax.set_xlim(right=results[tails.max(axis=0) >= _THIN].max(initial=results[1]) + 1, left=results[0] - 1)
    if chances.sampled:
        reading.remarks.append("Shading shows 95% intervals")
    return grids.headline(chances.points, chances.score or chances.of(UNDECIDED_NAME))


def _win_rates(ax: Axes, reading: Reading, chances: Chances) -> str:
    colours, rows = dict(zip(chances.outcomes, _colours(chances))), np.arange(len(chances.points))
    shown = [each for each in chances.outcomes if each not in ("draw", UNDECIDED_NAME) or chances.of(each).values.any()]
    series = [(chances.name(each), rows, chances.of(each), colours[each]) for each in shown]
    name = "share of games" if chances.sampled else "chance"
    style.legend(ax, grids.lines(ax, reading, chances.points.iloc[:, 0], series, name), list(map(chances.name, shown)))
    if chances.sides:
        style.mark_fair(ax.axhline, 0.5)
    elif chances.seat_scores and not np.ptp(seats := chances.seat_scores.seats):
        style.mark_fair(ax.axhline, 1 / seats[0])
    return grids.headline(chances.points, chances.of(chances.sides[0] if chances.sides else shown[0]))


def _bands(ax: Axes, reading: Reading, chances: Chances) -> str:
    """Outcomes stacked to 100% against one setting, in a group for each value of a second."""
    table, points = chances.table(), chances.points
    names, colours = [chances.name(each) for each in chances.outcomes], _colours(chances)
    moved = int(np.ptp(table, axis=0).argmax())
    headline = grids.headline(points, chances.of(chances.outcomes[moved]))
    if len(names) > _MOST_BANDS:
        kept = np.sort(np.argsort(-table.sum(axis=0), kind="stable")[: _MOST_BANDS - 3])
        table = np.column_stack([table[:, kept], np.delete(table, kept, axis=1).sum(axis=1)])
        names, colours = [*(names[n] for n in kept), "any other"], [*series_colours(len(kept)), "#cfd3d7"]
    rows = np.indices(table.shape)[0]
    reading.remarks.append(chances.shares(table.ravel(), rows.ravel()).precision("Each share is"))

    settings = grids.by_influence(points, table[:, table.std(axis=0).argmax()], reading.x)[:2]
    if not reading.x:
        settings.sort(key=lambda name: (not is_numeric(points[name]), -points[name].nunique()))
    if np.prod([points[name].nunique() for name in settings]) > _MOST_STACKS:
        settings = settings[:1]
    points, table = grids.averaged(reading, points, table, settings)

    def say(row: int, band: int) -> str:
        share = table[row, band]
        told = chances.shares(share[None], [row]).marked(0) if points is chances.points else wording.percent(share)
        return f"{grids.place(points, row)}, {names[band]}: {told}"

    inner = points[settings[0]]
    if len(levels(inner)) > _MOST_STACKS:
        along = grids.along(ax, inner)
        order = np.argsort(places(inner))
        handles = ax.stackplot(along[order], table[order].T, colors=colours, rasterized=len(inner) > 1000)
        ax.margins(x=0)
        for band, middles in enumerate((table.cumsum(axis=1) - table / 2).T):
            mark(ax, along, middles, partial(say, band=band), 0, table[:, band])
    else:
        span = style.plot_width(ax)
        along = grids.grouped_columns(ax, points, settings, span)
        handles = stacks(ax.bar, along, table, 0.88, colours, say, 0.07 if span / (along.max() + 1) >= 32 else 2)
        ax.set_xlim(-0.6, along.max() + 0.6)
    style.legend(ax, handles[::-1], names[::-1], wording.capital(chances.field))
    style.scale(ax.yaxis, "Chance", share=True)
    ax.set_ylim(0, 1)
    return headline
