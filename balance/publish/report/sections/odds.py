"""The section about a table of chances: a mechanic at one point, or any subject over a grid."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from balance import wording
from balance.analysis.equilibrium import equilibrium
from balance.analysis.evaluation import Evaluator
from balance.analysis.odds import solved
from balance.analysis.sweep import Sweep
from balance.engine.exact import Solver
from balance.engine.outcomes import UNDECIDED_NAME
from balance.publish.charts import grids, outcomes, plot, titled
from balance.publish.reading.measure import Measure
from balance.publish.report.findings import first_move, picks, trends
from balance.publish.report.findings.sure_and_impossible import sure_and_impossible
from balance.publish.report.odds_grid import OddsGrid
from balance.publish.report.parts import MOST_ROWS, NOTABLE, ROUTINE, SHORT_TABLE, PageTable, Section, Statement
from balance.publish.report.request import Request, point_at
from balance.subjects import Grid

_MOST_COLUMNS = 6
_MOST_CHOICES = 20
_LONGEST_TITLE = 110
_TOO_LONG = "…"  # in place of a fraction
_TOLD_FROM = 200  # games that are searched for a typical one


def sections(request: Request, grid: Grid) -> Iterator[Section]:
    if request.card or not (grid.subject.seats.on_table and request.is_one_point(grid)):
        yield with_example(request, found(request, grid))


def found(request: Request, grid: Grid, solver: Solver | None = None) -> OddsGrid:
    """Exact where that can be had, and otherwise sampled."""
    frame = Evaluator(request.sampling, solver=solver).exactly(partial(solved, grid))
    return swept(request, grid) if frame is None else OddsGrid(frame, grid.subject)


def swept(request: Request, grid: Grid, title: str = "", home: Path | None = None) -> OddsGrid:
    whole_game = grid.subject.seats.on_table
    results = Sweep(grid, request.sampling, title, home).play(measures=whole_game)
    return OddsGrid(results.shares, grid.subject, results.means if whole_game else None)


def with_example(request: Request, grid: OddsGrid) -> Section:
    """Its section, with one game told: in a grid of contests, from its fairest point."""
    made, subject, score = section("Across the grid" if grid.axes else "The odds", "", grid), grid.subject, grid.score
    if subject and not request.card:
        first_move.add_over_grid(made, grid, request.sampling)
        point = int(abs(score.values - 0.5).argmin()) if score and score.sides else len(grid.points) // 2
        searched = min(_TOLD_FROM, int(grid.games.min()) or _TOLD_FROM)
        if grid.of(UNDECIDED_NAME).values[point] > 0:
            searched = min(searched, 5)  # each endless game is long
        made.illustrate(point_at(subject, grid.values(point)), searched, request.sampling)
    return made


def section(title: str, intro: str, grid: OddsGrid) -> Section:
    chart = partial(titled, outcomes.shares, grid.reading)
    made = Section(title, intro, charts=[chart], tables=[table(grid)], data=grid.data, odds=grid)
    if not grid.axes:
        made.findings = [*trends.at_one_point(grid), *sure_and_impossible(grid), *trends.draws(grid)]
    elif grid.measures is None:
        notable = [*picks.choices(grid), *_secret_choices(grid, made), *sure_and_impossible(grid)]
        made.findings = [*notable, *trends.seats(grid), trends.overall(grid), *trends.draws(grid)]
        made.findings.sort(key=lambda finding: -finding.weight)
        if made.findings[0].weight >= NOTABLE and len(made.findings[0].claim) <= _LONGEST_TITLE:
            made.charts[0] = partial(chart, title=made.findings[0].claim.removesuffix("."))
    else:
        made.findings = [*trends.fairest(grid), trends.overall(grid), *trends.draws(grid)]
        if grid.of("draw").values.any():
            made.charts.append(partial(titled, outcomes.shares, replace(grid.reading, outcome="draw")))
    if grid.measures is not None:
        _add_length(made, grid, grid.measures)
    return made


def _secret_choices(grid: OddsGrid, made: Section) -> list[Statement]:
    """If the grid is one player's choice against the other's, how to mix them. Its chart goes into the section."""
    ours = next((axis for axis in range(len(grid.axes)) if grid.rival(axis) is not None), None)
    if ours is None or not (grid.exact and grid.subject and grid.sides):
        return []
    row, column = (grid.setting(grid.axes[axis]) for axis in (ours, ours - 1))
    if len(grid.reading.varied) != 2 or max(grid.shape) > _MOST_CHOICES or not (row and column):
        return []
    fixed = {name: [value] for name, value in grid.values(0).items() if name not in (row.name, column.name)}
    choices = {"row": {row.name: grid.levels[ours]}, "column": {column.name: grid.levels[ours - 1]}}
    frame = equilibrium(grid.subject, fixed, **choices)  # type: ignore[arg-type]
    if not (mix := picks.mix(frame)):
        return []
    row_mix, column_mix = (each for _, each in frame.groupby("setting", sort=False))
    alike = row_mix["probability"].tolist() == column_mix["probability"].tolist()
    made.charts.append(partial(plot, row_mix if alike else frame))
    return [mix]


def _add_length(made: Section, grid: OddsGrid, measures: pd.DataFrame) -> None:
    turns, late = (measures[measures["measure"] == name] for name in ("turns", "timed_out"))
    if len(turns) != len(grid.points):  # at some point no game ever ended
        return
    order = grid.firsts.argsort().argsort()
    length = Measure.in_column(turns.iloc[order], "mean", share=False, name="mean number of turns")
    unfinished = Measure.in_column(late.iloc[order], "mean", share=True)
    if grid.axes:
        made.findings.append(trends.extremes(grid, length, ROUTINE))
        draw = partial(grids.measure, points=grid.points, score=length)
        made.charts.insert(1, partial(titled, draw, grid.reading))
    worst = unfinished.ends[1]
    if unfinished.values[worst]:  # or else its games may have a set length, which means do not show
        made.findings.append(trends.stalemates(unfinished[worst], grid.place(worst) if grid.axes else ""))


def table(grid: OddsGrid) -> PageTable:
    """A row for each point if the outcomes are few, and otherwise for each outcome."""
    frame = grid.reading.frame
    if grid.axes and len(grid.outcomes) <= _MOST_COLUMNS:
        shares = [grid.of(each) for each in grid.outcomes]
        total, labels = len(grid.points), len(grid.points.columns)
        header = [*map(wording.label, grid.points), *map(grid.name, grid.outcomes)]
        rows = [[*grid.labels(n), *(each.told(n) for each in shares)] for n in range(min(total, MOST_ROWS))]
    else:
        names = [*grid.points, *grid.reading.outcomes]
        total, labels = len(frame), len(names)
        header = [*map(wording.label, names), "Chance", "Exactly" if grid.exact else "95% interval"]
        rows = [
            [*(wording.value(row[name]) for name in names), wording.percent(row["probability"], 2), _doubt(row)]
            for row in frame.head(MOST_ROWS).to_dict("records")
        ]
        if all(row[-1] == _TOO_LONG for row in rows):
            header, rows = header[:-1], [row[:-1] for row in rows]
        if (grid.sides == grid.seats or grid.seat_scores) and not grid.axes:
            for row, outcome in zip(rows, frame["outcome"]):
                row[0] = grid.name(outcome)
    title = "Who wins" if (grid.sides or grid.seat_scores) and not grid.axes else f"Chances by {grid.noun}"
    return PageTable(title, header, rows, labels, total > SHORT_TABLE).shortened(total)


def _doubt(row: dict[str, Any]) -> str:
    if "fraction" in row:
        return row["fraction"] if 0 < len(row["fraction"]) <= 21 else _TOO_LONG
    return wording.span(row["ci_low"], row["ci_high"], 2)
