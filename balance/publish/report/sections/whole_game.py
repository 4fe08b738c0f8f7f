"""The section about a whole game at one point."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import pandas as pd

from balance import wording
from balance.analysis.casualties import casualties
from balance.analysis.evaluation.scores import estimate
from balance.analysis.frames import share_frame
from balance.engine.play import Play
from balance.engine.sampling.intervals import Estimate
from balance.engine.sampling.options import Sampling
from balance.engine.sampling.tally import Tally
from balance.engine.score import score_of
from balance.publish.charts import game_rows, outcomes, plot, titled
from balance.publish.reading import Reading
from balance.publish.replay.game_search import decided_games
from balance.publish.report.findings import trends
from balance.publish.report.findings.sure_and_impossible import sure_and_impossible
from balance.publish.report.odds_grid import OddsGrid
from balance.publish.report.parts import NOTABLE, ROUTINE, USEFUL, PageTable, Section, Statement
from balance.publish.report.request import Request
from balance.publish.report.sections import odds
from balance.subjects import Grid

_WATCHED_GAMES = 2000
_SEARCHED_GAMES = 500
_FEWEST_STARTS = 30
_MOST_COUNTERS = 120


def sections(request: Request, grid: Grid) -> Iterator[Section]:
    if request.is_one_point(grid) and grid.subject.seats.on_table:
        yield section("How the games went", "", grid, request.sampling)


def section(title: str, intro: str, grid: Grid, sampling: Sampling) -> Section:
    point = grid.only_point("report")
    play = grid.play(point)
    sides = grid.subject.seats.names
    tally, decided = decided_games(play, sampling)
    summary = share_frame(grid, [(point, play, tally)], "run", seed=sampling.seed)
    chances = OddsGrid(summary, None)
    chart = partial(titled, outcomes.shares, chances.reading)
    made = Section(title, intro, charts=[chart], tables=[odds.table(chances)], data=summary)

    made.findings = [trends.favourite(estimate(score_of(play), tally, 1), sides)]
    if tally.counts[None]:
        made.findings += sure_and_impossible(chances)[:1]
    if len(decided):
        made.findings += [*_first_move(decided, sides, made), trends.stalemates(_share(decided["timed_out"]))]
        made.findings += [*trends.draws(chances), _length(decided), *_comebacks(decided)]
        lengths = Reading(decided, replace(chances.reading.about, sides=sides))
        made.charts.append(partial(titled, game_rows.games, lengths))
        made.tables.append(_averages(play, tally))
    made.illustrate(grid, min(tally.games, _SEARCHED_GAMES), sampling)
    fallen = casualties(play, sampling.seed, min(tally.games, _WATCHED_GAMES), sampling.threads)
    made.charts.append(partial(plot, fallen))
    return made


def _share(happened: pd.Series) -> Estimate:
    return Estimate.share(happened.sum(), len(happened))


def _first_move(rows: pd.DataFrame, sides: Sequence[str], made: Section) -> Iterator[Statement]:
    """Each side's starts count alike, so that a stronger side which starts more often does not pass for an edge."""
    scores, lines = [], []
    for side in sides:
        ends = rows["outcome"][rows["first"] == side]
        if len(ends):
            scores.append(Estimate.contest((ends == side).sum(), (ends == "draw").sum(), len(ends)))
            shares = [wording.share(_share(ends == each)) for each in sides]
            lines.append([side, f"{len(ends):,}", *shares])
    if not lines:
        return
    made.tables.append(PageTable("Who moves first", ["First", "Games", *(f"{each} wins" for each in sides)], lines))
    if len(scores) < 2 or min(each.games for each in scores) < _FEWEST_STARTS:
        cause = f"In every game {lines[0][0]} moved first" if len(scores) < 2 else "One side moved first too seldom"
        yield Statement("The first-mover advantage cannot be measured.", f"{cause}.", ROUTINE)
        return
    found = Estimate.average(scores)
    edge = abs(found.value - 0.5)
    evidence = f"The side that moves first scores {wording.share(found)}."
    if found.favoured is None:
        yield Statement("There is no clear first-mover advantage.", evidence, USEFUL, "no first-mover advantage")
        return
    size = "a slight" if edge < 0.03 else "a large" if edge > 0.1 else "a"
    claim = f"There is {size} first-mover {'disadvantage' if found.favoured else 'advantage'}."
    yield Statement(claim, evidence, NOTABLE - 10 + min(200 * edge, 25), claim)


def _length(rows: pd.DataFrame) -> Statement:
    short, middle, long = game_rows.usual_lengths(rows["turns"].to_numpy(int))
    inside = wording.share(_share(rows["turns"].between(short, long)))
    lasts = wording.counted(long, "turn") if short == long else f"{short} to {long} turns"
    claim = f"A typical game lasts {wording.counted(middle, 'turn')}."
    return Statement(claim, f"{inside} last {lasts}.", USEFUL - 2, "length")


def _comebacks(rows: pd.DataFrame) -> Iterator[Statement]:
    won = rows[rows["outcome"] != "draw"]
    if len(won) >= _FEWEST_STARTS and (behind := _share(won["comeback"] > 0)).value:
        how = "rare" if behind.value < 0.1 else "common" if behind.value > 0.25 else "possible"
        yield Statement(f"Comebacks are {how}.", f"{wording.share(behind)} of winners had been behind.", ROUTINE + 10)


def _averages(play: Play, tally: Tally) -> PageTable:
    games, rows = tally.games - tally.counts[None], []
    for field, total, squares in zip(play.measures, tally.sums, tally.squares):
        if not field.labels:
            mean, low, high = map(_number, Estimate.mean(total, squares, games)[:3])
            rows.append([wording.label(field.name), mean, f"{low} to {high}"])
    note = f"These are the first {_MOST_COUNTERS} of {len(rows):,}." if len(rows) > _MOST_COUNTERS else ""
    header = ["Count", "Mean", "95% interval"]
    return PageTable("The average game", header, rows[:_MOST_COUNTERS], folded=True, note=note)


def _number(amount: float) -> str:
    return "?" if math.isnan(amount) else f"{round(amount, 2) + 0.0:,.2f}".replace("-", "−")
