"""The section about a whole game at one point."""

import contextlib
import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import pandas as pd

from balance import messages, wording
from balance.analysis.casualties import casualties
from balance.analysis.evaluation.scores import estimate
from balance.analysis.frames import share_frame
from balance.engine.play import Play
from balance.engine.sampling.intervals import Estimate
from balance.engine.sampling.options import Sampling
from balance.engine.sampling.tally import Tally
from balance.engine.score import score_of
from balance.errors import BadInput
from balance.publish.charts import game_rows, outcomes, plot, titled
from balance.publish.reading import Reading
from balance.publish.replay.game_search import decided_games
from balance.publish.report.findings import first_move, trends
from balance.publish.report.findings.sure_and_impossible import sure_and_impossible
from balance.publish.report.odds_grid import OddsGrid
from balance.publish.report.parts import ROUTINE, USEFUL, PageTable, Section, Statement
from balance.publish.report.request import Request, at_most
from balance.publish.report.sections import odds
from balance.subjects import Grid

_WATCHED_GAMES = 2000
_SEARCHED_GAMES = 500
_FEWEST_WINS = 30
_LIMIT, _MORE_TURNS, _AMPLE_TURNS, _LONGER_GAMES = "rules.turn_limit", 3, 30, 1000


def sections(request: Request, grid: Grid) -> Iterator[Section]:
    if request.is_one_point(grid) and grid.subject.seats.on_table:
        made = section("How the games went", grid, request.sampling)
        del made.findings[: request.trained]  # who is favoured is then said from all the trainings
        yield made


def section(title: str, grid: Grid, sampling: Sampling) -> Section:
    point = grid.only_point("report")
    play = grid.play(point)
    sides = grid.subject.seats.names
    tally, decided = decided_games(play, sampling)
    summary = share_frame(grid, [(point, play, tally)], "run", seed=sampling.seed)
    chances = OddsGrid(summary, None)
    chart = partial(titled, outcomes.shares, chances.reading)
    made = Section(title, charts=[chart], tables=[odds.table(chances)], data=summary)

    is_mirror = grid.subject.is_mirror(grid.values(point))
    made.findings = [trends.favourite(estimate(score_of(play), tally, 1), sides, is_mirror)]
    if tally.counts[None]:
        made.findings += sure_and_impossible(chances)[:1]
    if len(decided):
        first_move.add_at_one_point(made, decided, sides)
        limit = _limit(play, decided)
        if decided["timed_out"].any() or (limit and not (decided["turns"] == limit).any()):  # or it has a set length
            longer = partial(_with_more_turns, grid, limit, sampling)
            made.findings.append(trends.stalemates(_share(decided["timed_out"]), longer=longer))
        length = [_length(decided, limit)] * bool(decided["timed_out"].mean() <= 0.5)  # or else it has been said
        made.findings += [*trends.draws(chances), *length, *_comebacks(decided)]
        lengths = Reading(decided, replace(chances.reading.about, sides=sides))
        made.charts.append(partial(titled, game_rows.games, lengths))
        made.tables.append(_averages(play, tally))
    made.illustrate(grid, min(tally.games, _SEARCHED_GAMES), sampling)
    fallen = casualties(play, sampling.seed, min(tally.games, _WATCHED_GAMES), sampling.threads)
    made.charts.append(partial(plot, fallen))
    return made


def _share(happened: pd.Series) -> Estimate:
    return Estimate.share(happened.sum(), len(happened))


def _limit(play: Play, rows: pd.DataFrame) -> int | None:
    """Where no rule gives it, the games show it: they time out there, or most stop there and none goes on."""
    last = int(rows["turns"].max())
    is_seen = rows["timed_out"].any() or (rows["turns"] == last).mean() > 0.5
    return getattr(play.scenario and play.scenario.rules, "turn_limit", None) or (last if is_seen else None)


def _with_more_turns(grid: Grid, limit: int | None, sampling: Sampling) -> tuple[int, Estimate] | None:
    """A higher limit, and the games that time out even so. That tells a short limit from a game that stalls."""
    if not (limit and _LIMIT in grid.subject.settings):
        return None
    fewer, values, found = at_most(_LONGER_GAMES, sampling), grid.values(grid.only_point("report")), None
    with contextlib.suppress(BadInput), messages.quiet():  # it may be past the rule's bounds
        for turns in sorted({_MORE_TURNS * limit, max(_MORE_TURNS * limit, _AMPLE_TURNS)}):
            longer = grid.subject.at(values | {_LIMIT: grid.subject.settings[_LIMIT].read(turns, _LIMIT)})
            _, rows = decided_games(longer, fewer)
            found = (turns, _share(rows["timed_out"])) if len(rows) else found
            if found and found[1].value < trends.OFTEN_TIMED_OUT:
                break
    return found


def _length(rows: pd.DataFrame, limit: int | None) -> Statement:
    short, middle, long = game_rows.usual_lengths(rows["turns"].to_numpy(int))
    if (full := _share(rows["turns"] == limit)).value > 0.5:
        claim = f"Most games go the full {wording.counted(middle, 'turn')}."
        evidence = f"{wording.share(full)} of them do."
        return Statement(claim, evidence, USEFUL - 2, "length", "To change that, change the turn limit.")
    inside = wording.share(_share(rows["turns"].between(short, long)))
    lasts = wording.counted(long, "turn") if short == long else f"{short} to {long} turns"
    claim = f"A typical game lasts {wording.counted(middle, 'turn')}."
    advice = "For shorter games, start the sides closer or make hits count for more; for longer ones, the reverse."
    return Statement(claim, f"{inside} of games last {lasts}.", USEFUL - 2, "length", advice)


def _comebacks(rows: pd.DataFrame) -> Iterator[Statement]:
    won = rows[rows["outcome"] != "draw"]
    if len(won) >= _FEWEST_WINS and (behind := _share(won["comeback"] > 0)).value:
        how = "rare" if behind.value < 0.1 else "common" if behind.value > 0.25 else "possible"
        evidence = f"{wording.share(behind)} of winners had been behind."
        advice = "To keep both players hoping, put more at stake late in the game." if how == "rare" else trends.KEEP
        yield Statement(f"Comebacks are {how}.", evidence, ROUTINE + 10, advice=advice)


def _averages(play: Play, tally: Tally) -> PageTable:
    games, rows = tally.games - tally.counts[None], []
    for field, total, squares in zip(play.measures, tally.sums, tally.squares):
        if not field.labels:
            mean, low, high = map(_number, Estimate.mean(total, squares, games)[:3])
            rows.append([wording.label(field.name), mean, f"{low} to {high}"])
    return PageTable("The average game", ["Count", "Mean", "95% interval"], rows, folded=True).shortened()


def _number(amount: float) -> str:
    return "?" if math.isnan(amount) else f"{round(amount, 2) + 0.0:,.2f}".replace("-", "−")
