"""The section about a table of chances: a mechanic at one point, or any subject over a grid."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from balance import wording
from balance.analysis.equilibrium import equilibrium
from balance.analysis.odds import odds
from balance.analysis.sweep import sweep
from balance.engine.exact.chances import NoExactOdds
from balance.engine.sampling.intervals import Estimate
from balance.publish.charts import grids, style
from balance.publish.charts.measure import Measure
from balance.publish.charts.reading import read
from balance.publish.report import trends
from balance.publish.report.odds_grid import OddsGrid
from balance.publish.report.parts import NOTABLE, ROUTINE, USEFUL, PageTable, Section, Statement, chart_of
from balance.publish.report.request import Request
from balance.publish.report.sure_and_impossible import sure_and_impossible
from balance.subjects import Subject

_MOST_ROWS = 150
_MOST_COLUMNS = 6
_SHORT_TABLE = 12
_MOST_CHOICES = 20
_LONGEST_TITLE = 110
_TOO_LONG = "…"  # in place of a fraction
_OFTEN_TIMED_OUT = 0.1


def chances(request: Request, subject: Subject, settings: Mapping[str, Any], sheet: Any = None) -> pd.DataFrame:
    """Exact where that can be had, and otherwise sampled."""
    try:
        return odds(subject, settings, rows_from=sheet)
    except NoExactOdds:
        return sweep(subject, settings, rows_from=sheet, **request.sweep_options)


def section(title: str, intro: str, grid: OddsGrid, measures: pd.DataFrame | None = None) -> Section:
    """`measures` are those of a whole game."""
    made = Section(title, intro, charts=[chart_of(grid.frame)], tables=[table(grid)], data=grid.data)
    if not grid.names:
        made.findings = [*trends.at_one_point(grid), *sure_and_impossible(grid), *trends.draws(grid)]
    elif measures is None:
        notable = [*trends.choices(grid), *_secret_choices(grid, made), *sure_and_impossible(grid)]
        made.findings = [*notable, *trends.overall(grid), *trends.draws(grid)]
        made.findings.sort(key=lambda finding: -finding.weight)
        if made.findings[0].weight >= NOTABLE and len(made.findings[0].claim) <= _LONGEST_TITLE:
            made.charts[0] = chart_of(grid.frame, title=made.findings[0].claim.removesuffix("."))
    else:
        made.findings = [*trends.fairest(grid), *trends.overall(grid), *trends.draws(grid)]
        made.charts.append(chart_of(grid.frame, outcome="draw"))
    if measures is not None:
        _add_length(made, grid, measures)
    return made


def _secret_choices(grid: OddsGrid, made: Section) -> list[Statement]:
    """If the grid is one player's choice against the other's, how to mix them. Its chart goes into the section."""
    ours = next((axis for axis in range(len(grid.names)) if grid.rival(axis) is not None), None)
    if ours is None or not (grid.exact and grid.subject and grid.chances.sides):
        return []
    varied = [name for name in grid.reading.settings if grid.frame[name].nunique(dropna=False) > 1]
    row, column = (grid.setting(grid.names[axis]) for axis in (ours, ours - 1))
    if len(varied) != 2 or max(grid.shape) > _MOST_CHOICES or not (row and column):
        return []
    fixed = {name: [value] for name, value in grid.values(0).items() if name not in (row.name, column.name)}
    choices = {"row": {row.name: grid.levels[ours]}, "column": {column.name: grid.levels[ours - 1]}}
    frame = equilibrium(grid.subject, fixed, **choices)  # type: ignore[arg-type]
    if not (found := trends.mix(frame)):
        return []
    row_mix, column_mix = (each for _, each in frame.groupby("setting", sort=False))
    alike = row_mix["probability"].tolist() == column_mix["probability"].tolist()
    made.charts.append(chart_of(row_mix if alike else frame))
    return [found]


def _add_length(made: Section, grid: OddsGrid, measures: pd.DataFrame) -> None:
    turns, late = (_measure(grid, measures, *each) for each in (("turns", "mean number of turns"), ("timed_out", "")))
    if not (turns and late):
        return
    if grid.names:
        made.findings.append(trends.extremes(grid, turns, ROUTINE))
        made.charts.insert(1, partial(_draw, grid, turns))
    worst = int(late.values.argmax())
    made.findings.append(stalemates(late[worst], grid.place(worst) if grid.names else ""))


def stalemates(share: Estimate, place: str = "") -> Statement:
    """`place` is the point of a grid at which the share is largest."""
    evidence = f"{wording.share(share)} of games reach the turn limit" + (f" with {place}" if place else "")
    if share.value >= _OFTEN_TIMED_OUT:
        claim = f"{'Most' if share.value > 0.5 else 'Many'} games are not fought to a finish."
        return Statement(claim, f"{evidence}.", NOTABLE + 20 * share.value, "stalemates")
    if not share.value:
        played = wording.counted(share.games, "game") + " at each point" * bool(place)
        return Statement(
            "No stalemate came up.", f"In {played}, none reached the turn limit.", USEFUL - 5, "stalemates"
        )
    return Statement("Stalemates are rare.", f"{'At worst, ' * bool(place)}{evidence}.", USEFUL - 5, "stalemates")


def _measure(grid: OddsGrid, measures: pd.DataFrame, name: str, title: str) -> Measure | None:
    rows = measures[measures["measure"] == name]
    firsts = np.unique(grid.chances.point, return_index=True)[1]
    if len(rows) != len(firsts):  # at some point no game ever ended
        return None
    order = firsts.argsort().argsort()
    means, low, high, games = rows[["mean", "ci_low", "ci_high", "games"]].to_numpy(float)[order].T
    return Measure(title, means, low, high, games, share=not title)


def _draw(grid: OddsGrid, measure: Measure, given: Axes) -> None:
    reading = read(grid.frame)
    with style.drawing(given, shown=False) as ax:
        style.heading(ax, grids.measure(ax, reading, grid.chances.points, measure), reading.detail())


def table(grid: OddsGrid) -> PageTable:
    """A row for each point if the outcomes are few, and otherwise for each outcome."""
    chances, frame = grid.chances, grid.frame
    if grid.names and len(chances.outcomes) <= _MOST_COLUMNS:
        shares = [chances.of(each) for each in chances.outcomes]
        total, labels = len(chances.points), len(chances.points.columns)
        header = [*map(wording.label, chances.points), *map(chances.name, chances.outcomes)]
        rows = [
            [*map(wording.value, point), *(each.told(n) for each in shares)]
            for n, point in enumerate(chances.points.head(_MOST_ROWS).itertuples(index=False))
        ]
    else:
        names = [*chances.points, *grid.reading.outcomes]
        total, labels = len(frame), len(names)
        header = [*map(wording.label, names), "Chance", "Exactly" if grid.exact else "95% interval"]
        rows = [
            [*(wording.value(row[name]) for name in names), wording.percent(row["probability"], 2), _doubt(row)]
            for row in frame.head(_MOST_ROWS).to_dict("records")
        ]
        if all(row[-1] == _TOO_LONG for row in rows):
            header, rows = header[:-1], [row[:-1] for row in rows]
        if chances.sides and chances.sides[0] != "win" and not grid.names:
            for row, outcome in zip(rows, frame["outcome"]):
                row[0] = chances.name(outcome)
    note = f"These are the first {len(rows)} of {total:,} rows." if total > len(rows) else ""
    title = "Who wins" if chances.sides and not grid.names else f"Chances by {chances.field or 'result'}"
    return PageTable(title, header, rows, labels, total > _SHORT_TABLE, note)


def _doubt(row: dict[str, Any]) -> str:
    if "fraction" in row:
        return row["fraction"] if len(row["fraction"]) <= 21 else _TOO_LONG
    return wording.span(row["ci_low"], row["ci_high"], 2)
