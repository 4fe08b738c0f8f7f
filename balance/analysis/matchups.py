"""How named forces fare against each other, in both seats."""

import dataclasses
import itertools
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from statistics import fmean
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import pandas as pd

from balance import wording
from balance.analysis import trained
from balance.analysis.evaluation import Evaluator
from balance.analysis.evaluation.scores import Scored, seat_scores
from balance.analysis.frames import grid_frame, without
from balance.analysis.lineups import Lineup, lineup_of, read_forces
from balance.engine.sampling.intervals import Estimate
from balance.engine.score import Score
from balance.errors import BadInput
from balance.interface import Argument, Shell
from balance.subjects import Grid, Settings, open_grid
from balance.subjects.grid import MOST_POINTS

if TYPE_CHECKING:
    from balance.analysis.train.coach import Coach

_DEFAULT_GAMES = 20_000
_MOST_CIRCLES = 20
_COLUMNS = ("force", "enemy_force", "score", "ci_low", "ci_high", "games")
_EXTRA_COLUMNS = ("first_seat", "second_seat", "overall", "rank")


class Pairing(NamedTuple):
    """One force against another."""

    score: Estimate
    first_seat: float
    second_seat: float


class Standings:
    """How the forces fared at one point of the grid. `results` are by force and enemy.

    The `ranking` has each force's mean, best first. The mean of the intervals holds however the errors are linked.
    """

    def __init__(self, point: tuple[Any, ...], names: list[str], results: Mapping[tuple[str, str], Pairing]) -> None:
        self.point, self.results, means = point, results, {}
        for force in names:
            values, lows, highs, games = zip(*(results[force, enemy].score for enemy in names if enemy != force))
            means[force] = Estimate(fmean(values), fmean(lows), fmean(highs), sum(games))
        self.ranking = dict(sorted(means.items(), key=lambda each: -round(each[1].value, 12)))

    @property
    def leader(self) -> str | None:
        (best, top), (_, second), *_ = self.ranking.items()
        return best if _is_ahead(top, second) else None

    def beats(self, force: str, enemy: str) -> bool:
        return force != enemy and self.results[force, enemy].score.favoured == 0

    def circles(self) -> list[list[str]]:
        """The shortest circle of clear wins through each force. Each beats the next, and the last the first."""
        beaten = {force: [enemy for enemy in self.ranking if self.beats(force, enemy)] for force in self.ranking}
        circles: dict[frozenset[str], list[str]] = {}
        for start in self.ranking:
            paths, seen = [[start]], {start}
            for path in paths:  # it grows as it is read: a search by breadth
                if start in beaten[path[-1]]:
                    circles.setdefault(frozenset(path), path)
                    break
                paths += [[*path, enemy] for enemy in beaten[path[-1]] if enemy not in seen]
                seen.update(beaten[path[-1]])
        return sorted(circles.values(), key=len)


def _condensed(frame: pd.DataFrame) -> pd.DataFrame:
    """At one point, a line for each force, best first, and a column for each enemy."""
    if "ranking" not in frame.attrs:
        return without(frame, [])

    def cell(row: Any) -> str:
        scale, unit = (100, "%") if frame.attrs["percent"] else (1, "")
        margin = max(row["ci_high"] - row["score"], row["score"] - row["ci_low"])
        return f"{row['score'] * scale:.2f}{unit}".rjust(7) + (f" ±{margin * scale:.2f}" if margin else "")

    cells = {(row["force"], row["enemy_force"]): cell(row) for row in frame.to_dict("records")}
    ranking, ranks = frame.attrs["ranking"], dict(zip(frame["force"], frame["rank"]))
    names = [each["force"] for each in ranking]
    matrix = pd.DataFrame(
        {"rank": [ranks[name] for name in names], "force": names, "overall": [cell(each) for each in ranking]}
        | {f"against {enemy}": [cells.get((name, enemy), "") for name in names] for enemy in names}
    )
    matrix.attrs = {"verdict": frame.attrs["verdict"]}
    return matrix


@Shell(condensed=_condensed)
def matchups(
    subject: Any,
    settings: Settings = None,
    *,
    forces: Annotated[
        Any,
        Argument(
            "A name with its settings, or a force in the scenario.",
            '"NAME: SETTING=VALUE ..."',
            repeats=True,
            flag="--force",
        ),
    ] = None,
    outcome: Any = None,
    trained_play: bool = False,
    training_games: int | None = None,
    games: int | None = None,
    precision: float | None = None,
    seed: int | None = None,
    threads: int | None = None,
    **keywords: Any,
) -> pd.DataFrame:
    """How named forces fare against each other, in both seats.

    With no forces given, the scenario's `[forces.NAME]` tables play, or its two sides. The strongest comes first.

    $ balance matchups duel/treasure --force "horde: fighters=6" --force "wary: tactic=cautious"

    >>> balance.matchups("duel/treasure", forces={"horde": {"fighters": 6}, "wary": {"tactic": "cautious"}})
    """
    grid, given = open_grid(subject, settings, keywords, option=trained.OPTION), read_forces(forces)
    coach = trained.coach_for([grid.subject], keywords, trained_play, training_games)
    found: list[Standings] = []
    with Evaluator.read(games, precision, seed, threads, default_games=_DEFAULT_GAMES) as evaluator:
        # A pairing is measured as the difference of its two seats, which is twice the score that is reported.
        half, width = -(-evaluator.sampling.games // 2), evaluator.sampling.precision
        evaluator.sampling = dataclasses.replace(evaluator.sampling, games=half, precision=width and 2 * width)
        for point in grid:
            lineup = lineup_of(grid.subject, grid.values(point), given)
            if not found:
                if (count := len(grid) * len(lineup.names) * (len(lineup.names) - 1)) > MOST_POINTS:
                    raise BadInput(f"{count:,} matchups are past the limit of {MOST_POINTS:,}. Give fewer values.")
                score = seat_scores(grid.subject, lineup.play(*lineup.names[:2]), outcome)[0].score
                if coach:
                    coach.plan(count, lineup.play(*lineup.names[:2]), evaluator)
                evaluator.expecting(count, grid.subject)
            found.append(Standings(point, lineup.names, dict(_played(lineup, outcome, evaluator))))
    if not coach:
        return _frame(grid, found, score, evaluator.facts)
    with coach.at_work():
        lineups = [(point, lineup_of(grid.subject, grid.values(point), given)) for point in grid]
        adapted = [Standings(point, each.names, dict(_played(each, outcome, coach))) for point, each in lineups]
    frame = _frame(grid, adapted, score, evaluator.facts)
    rows = [(old, new, pair) for old, new in zip(found, adapted) for pair in itertools.permutations(new.ranking, 2)]
    once = [(old, new, pair) for old, new, pair in rows if outcome is not None or pair[0] < pair[1]]
    places = [(pair, grid.place(old.point)) for old, _, pair in once]
    names = [f"the {score.title} of {a} against {b}{place and f' at {place}'}" for (a, b), place in places]
    before, after = zip(*((old.results[pair].score, new.results[pair].score) for old, new, pair in once))
    column = [old.results[pair].score.value for old, _, pair in rows]
    trained.note_on(frame, coach, trained.of_estimates(names, before, after, score.is_share), "score", column)
    return frame


def _frame(grid: Grid, found: Sequence[Standings], score: Score, facts: dict[str, Any]) -> pd.DataFrame:
    percent = ["score", "ci_low", "ci_high", "first_seat", "second_seat", "overall"] if score.is_share else []
    rows = (row for each in found for row in _rows(each))
    frame = grid_frame(grid, rows, [*_COLUMNS, *_EXTRA_COLUMNS], "matchups", score=score.title, percent=percent)
    if len(found) == 1:
        said = _standings(found[0], score)
        frame.attrs["ranking"] = [
            {"force": name, "score": each.value, "ci_low": each.low, "ci_high": each.high}
            for name, each in found[0].ranking.items()
        ]
    else:
        leaders = Counter(each.leader or "no clear leader" for each in found).most_common()
        counts = wording.shortlist(f"{name} in {wording.counted(count, 'case')}" for name, count in leaders)
        said = f"The highest {score.title} over both seats: {counts}."
    circles = [(circle, grid.place(each.point)) for each in found if score.is_contest for circle in each.circles()]
    loops = _told(circles) if score.is_contest and len(found[0].ranking) > 2 else ""
    frame.attrs |= facts | {
        "circles": [circle for circle, _ in circles[:_MOST_CIRCLES]],
        "verdict": wording.sentences(said, loops, wording.caveat(grid.subject.seats)),
    }
    return frame


def _rows(found: Standings) -> Iterator[tuple[Any, ...]]:
    for force, enemy in itertools.permutations(found.ranking, 2):
        result, overall = found.results[force, enemy], found.ranking[force].value
        rank = 1 + sum(each.value > overall + 1e-12 for each in found.ranking.values())
        yield *found.point, force, enemy, *result.score, *result[1:], overall, rank


def _played(lineup: Lineup, outcome: Any, evaluator: "Evaluator | Coach") -> Iterator[tuple[tuple[str, str], Pairing]]:
    for one, other in itertools.combinations(lineup.names, 2):
        seatings = [seat_scores(lineup.subject, lineup.play(*order), outcome) for order in ((one, other), (other, one))]
        ours = _both_seats(seatings[0][0], seatings[1][1], evaluator)
        yield (one, other), ours
        if outcome is None:
            theirs = Pairing(ours.score.opposite, 1 - ours.second_seat, 1 - ours.first_seat)
        else:
            theirs = _both_seats(seatings[1][0], seatings[0][1], evaluator)
        yield (other, one), theirs


def _both_seats(first: Scored, second: Scored, evaluator: "Evaluator | Coach") -> Pairing:
    """Both seats get the same dice, so a game and its return match count as one observation."""
    (found,) = evaluator.differences(second._replace(sign=-second.sign), [first])
    score = found.change.mapped(lambda twice: twice / 2)._replace(games=2 * found.change.games)
    return Pairing(score.within(0.0, 1.0) if first.score.is_share else score, found.changed, 0.0 - found.base)


def _is_ahead(one: Estimate, other: Estimate) -> bool:
    return one.low > other.high + 1e-12


def _standings(found: Standings, score: Score) -> str:
    ranking, results, told = found.ranking, found.results, partial(wording.estimated, is_share=score.is_share)
    best, *rest = ranking
    if not score.is_contest:
        top, title = ranking[best], score.title
        if level := [name for name in rest if not _is_ahead(top, ranking[name])]:
            same = "is not clearly different" if top.games else "is the same"
            return f"The {title} is {told(top)} for {best}, and {same} for {wording.shortlist(level)}."
        return f"The {title} is highest for {best}, at {told(top)}, and lowest for {rest[-1]}."
    beaten = [enemy for enemy in rest if found.beats(best, enemy)]
    sampled = bool(ranking[best].games)
    if not any(found.beats(*pair) for pair in results):
        widest = max(each.score.high for each in results.values())
        if sampled:
            return f"No force clearly beats another: over both seats, none is likely to score above {widest:.1%}."
        return "No force beats another: over both seats, each scores exactly 50%."
    if len(rest) == 1:
        return f"Over both seats, {best} beats {rest[0]} with a score of {told(ranking[best])}."
    if beaten == rest:
        said = f"Over both seats, {best} beats every other force, with a mean score of {told(ranking[best])}."
    else:
        others = wording.shortlist(enemy for enemy in rest if enemy not in beaten)
        said = (
            f"Over both seats, {best} ranks first with a mean score of {told(ranking[best])}, "
            f"but does not {'clearly ' if sampled else ''}beat {others}."
        )
    return f"{said} Last is {rest[-1]}, with {told(ranking[rest[-1]])}."


def _told(circles: Sequence[tuple[list[str], str]]) -> str:
    if not circles:
        return "No forces beat each other in a circle."
    circle, where = circles[0]
    wins = wording.listed(f"{a} beats {b}" for a, b in zip(circle, [*circle[1:], circle[0]]))
    more = f" That is the first of {len(circles):,} found." if len(circles) > 1 else ""
    return f"There is a circle{f' at {where}' if where else ''}: {wins}.{more}"
