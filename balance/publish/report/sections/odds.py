"""The section about a table of chances: a mechanic at one point, or any subject over a grid."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from balance import wording
from balance.analysis.equilibrium import equilibrium
from balance.analysis.evaluation import Evaluator
from balance.analysis.odds import solved
from balance.analysis.sweep import Sweep
from balance.engine.outcomes import UNDECIDED_NAME
from balance.engine.sampling.intervals import Estimate
from balance.publish.charts import grids, outcomes, plot, titled
from balance.publish.reading.measure import Measure
from balance.publish.report.findings import trends
from balance.publish.report.findings.sure_and_impossible import sure_and_impossible
from balance.publish.report.odds_grid import OddsGrid
from balance.publish.report.parts import (
    NOTABLE,
    ROUTINE,
    USEFUL,
    PageTable,
    Section,
    Statement,
    table_before_play,
    typical_game,
)
from balance.publish.report.request import Request, grid_at
from balance.subjects import Grid

_MOST_ROWS = 150
_MOST_COLUMNS = 6
_SHORT_TABLE = 12
_MOST_CHOICES = 20
_LONGEST_TITLE = 110
_TOO_LONG = "…"  # in place of a fraction
_OFTEN_TIMED_OUT = 0.1
_TOLD_FROM = 200  # games that are searched for a typical one


def sections(request: Request, grid: Grid) -> Iterator[Section]:
    if not grid.subject.seats.on_table:
        yield with_example(request, found(request, grid))
    elif not request.is_one_point(grid):
        yield with_example(request, swept(request, grid))


def found(request: Request, grid: Grid) -> OddsGrid:
    """Exact where that can be had, and otherwise sampled."""
    frame = Evaluator(request.sampling).exactly(partial(solved, grid))
    return swept(request, grid) if frame is None else OddsGrid(frame, grid.subject)


def swept(request: Request, grid: Grid, title: str = "", home: Path | None = None) -> OddsGrid:
    whole_game = grid.subject.seats.on_table
    results = Sweep(grid, request.sampling, title, home).play(measures=whole_game)
    return OddsGrid(results.shares, grid.subject, results.means if whole_game else None)


def with_example(request: Request, grid: OddsGrid) -> Section:
    """Its section, with one game told: in a grid of contests, from its fairest point."""
    made, subject, score = section("Across the grid" if grid.names else "The odds", "", grid), grid.subject, grid.score
    if subject:
        point = int(abs(score.values - 0.5).argmin()) if score and score.sides else len(grid.chances.points) // 2
        values = {subject.short_name(subject.settings[name]): value for name, value in grid.values(point).items()}
        example, searched = grid_at(subject, values), min(_TOLD_FROM, int(grid.chances.games.min()) or _TOLD_FROM)
        if grid.chances.of(UNDECIDED_NAME).values[point] > 0:
            searched = min(searched, 5)  # each endless game is long
        if subject.seats.on_table:
            made.charts.append(table_before_play(example))
        made.story = typical_game(example, searched, request.sampling)
    return made


def section(title: str, intro: str, grid: OddsGrid) -> Section:
    chart = partial(titled, outcomes.shares, grid.reading)
    made = Section(title, intro, charts=[chart], tables=[table(grid)], data=grid.data)
    if not grid.names:
        made.findings = [*trends.at_one_point(grid), *sure_and_impossible(grid), *trends.draws(grid)]
    elif grid.measures is None:
        notable = [*trends.choices(grid), *_secret_choices(grid, made), *sure_and_impossible(grid)]
        made.findings = [*notable, *trends.overall(grid), *trends.draws(grid)]
        made.findings.sort(key=lambda finding: -finding.weight)
        if made.findings[0].weight >= NOTABLE and len(made.findings[0].claim) <= _LONGEST_TITLE:
            made.charts[0] = partial(chart, title=made.findings[0].claim.removesuffix("."))
    else:
        made.findings = [*trends.fairest(grid), *trends.overall(grid), *trends.draws(grid)]
        made.charts.append(partial(titled, outcomes.shares, replace(grid.reading, outcome="draw")))
    if grid.measures is not None:
        _add_length(made, grid, grid.measures)
    return made


def _secret_choices(grid: OddsGrid, made: Section) -> list[Statement]:
    """If the grid is one player's choice against the other's, how to mix them. Its chart goes into the section."""
    ours = next((axis for axis in range(len(grid.names)) if grid.rival(axis) is not None), None)
    if ours is None or not (grid.exact and grid.subject and grid.chances.sides):
        return []
    row, column = (grid.setting(grid.names[axis]) for axis in (ours, ours - 1))
    if len(grid.varied) != 2 or max(grid.shape) > _MOST_CHOICES or not (row and column):
        return []
    fixed = {name: [value] for name, value in grid.values(0).items() if name not in (row.name, column.name)}
    choices = {"row": {row.name: grid.levels[ours]}, "column": {column.name: grid.levels[ours - 1]}}
    frame = equilibrium(grid.subject, fixed, **choices)  # type: ignore[arg-type]
    if not (mix := trends.mix(frame)):
        return []
    row_mix, column_mix = (each for _, each in frame.groupby("setting", sort=False))
    alike = row_mix["probability"].tolist() == column_mix["probability"].tolist()
    made.charts.append(partial(plot, row_mix if alike else frame))
    return [mix]


def _add_length(made: Section, grid: OddsGrid, measures: pd.DataFrame) -> None:
    turns, late = (measures[measures["measure"] == name] for name in ("turns", "timed_out"))
    firsts = np.unique(grid.chances.point, return_index=True)[1]
    if len(turns) != len(firsts):  # at some point no game ever ended
        return
    order = firsts.argsort().argsort()
    length = replace(Measure.in_column(turns.iloc[order], "mean", share=False), name="mean number of turns")
    unfinished = Measure.in_column(late.iloc[order], "mean", share=True)
    if grid.names:
        made.findings.append(trends.extremes(grid, length, ROUTINE))
        draw = partial(grids.measure, points=grid.chances.points, score=length)
        made.charts.insert(1, partial(titled, draw, grid.reading))
    worst = unfinished.ends[1]
    made.findings.append(stalemates(unfinished[worst], grid.place(worst) if grid.names else ""))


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
        if chances.sides == chances.seats and not grid.names:
            for row, outcome in zip(rows, frame["outcome"]):
                row[0] = chances.name(outcome)
    note = f"These are the first {len(rows)} of {total:,} rows." if total > len(rows) else ""
    title = "Who wins" if chances.sides and not grid.names else f"Chances by {chances.field or 'result'}"
    return PageTable(title, header, rows, labels, total > _SHORT_TABLE, note)


def _doubt(row: dict[str, Any]) -> str:
    if "fraction" in row:
        return row["fraction"] if len(row["fraction"]) <= 21 else _TOO_LONG
    return wording.span(row["ci_low"], row["ci_high"], 2)
