"""Which values bring the score closest to a goal."""

import itertools
from collections.abc import Iterator
from typing import Annotated, Any

import pandas as pd

from balance import messages
from balance.analysis import trained
from balance.analysis.evaluation import Evaluator
from balance.analysis.frames import grid_frame
from balance.analysis.tune import racing, solving
from balance.analysis.tune.space import Goal, Space, Tuned
from balance.analysis.tune.verdict import of_training, verdict
from balance.contract.settings import Setting, plain
from balance.engine.play import Play
from balance.engine.sampling.options import DEFAULT_GAMES
from balance.engine.score import score_of
from balance.errors import BadInput
from balance.interface import Argument
from balance.subjects import Grid, Settings, open_grid
from balance.subjects.grid import Axis, named

_WHOLE_GAMES = 10_000
_TOLERANCE = 0.03
_TOP = Setting("top", int, low=1, high=1_000_000)
_CANDIDATES = Setting("candidates", int, low=1, high=10**9)


def tune(
    subject: Any,
    settings: Settings = None,
    *,
    over: Annotated[
        Settings,
        Argument("Settings that may change, and their values. `hull_*` names several.", "NAME=VALUES", repeats=True),
    ] = None,
    goal: Annotated[float | str | None, Argument("The score to aim for. Default: 0.5, for a chance.", "G")] = None,
    tolerance: Annotated[
        float | str | None, Argument("A wider gap misses the goal. Default: 0.03, or 3% of a mean.", "T")
    ] = None,
    outcome: Any = None,
    top: Annotated[int | None, Argument("How many rows to give. Default: 10, or 5 if sampled.", "N")] = None,
    candidates: Annotated[int | None, Argument("The most to try. Default: 300000, or 300 if sampled.", "N")] = None,
    trained_play: bool = False,
    training_games: int | None = None,
    games: int | None = None,
    precision: float | None = None,
    seed: int | None = None,
    threads: int | None = None,
    **keywords: Any,
) -> pd.DataFrame:
    """Which values bring the score closest to a goal.

    Rows are ranked by their worst gap over the grid, and equals by the smallest change. It solves exactly where it can.
    Otherwise `games` or `precision` is what each finalist gets at each point, on fresh dice.

    $ balance tune starship.fight stat=1..6 enemy_stat=1..6 damage=margin --over 'hull_*=1..3' --goal 0.5
    $ balance tune daring_do/combined-arms --over red.troopers.count=2..12

    >>> balance.tune("starship.fight", stat=range(1, 7), enemy_stat=range(1, 7), over={"hull_*": "1..3"}, goal=0.5)
    """
    over = list(over) if isinstance(over, Iterator) else over
    space = Space(open_grid(subject, settings, keywords, varied=dict(named(over)), option=trained.OPTION), over)
    coach = trained.coach_for([space.subject], keywords, trained_play, training_games)
    rows = None if top is None else _TOP.read(top, "--top")
    most = None if candidates is None else _CANDIDATES.read(candidates, "--candidates")
    aim, on_table = _read_goal(_any_play(space), outcome, goal, tolerance), space.subject.seats.on_table
    exact, usual_games = (False, _WHOLE_GAMES) if on_table else (None, DEFAULT_GAMES)
    with Evaluator.read(games, precision, seed, threads, exact, usual_games) as evaluator:
        if found := evaluator.exactly(lambda solver: solving.search(space, aim, rows, most, solver)):
            return _frame(space, aim, found)
        if evaluator.why_sampled:
            messages.note(f"{evaluator.why_sampled} The candidates are sampled instead.")
        space.skipped.clear()
        seeds = {"seed": evaluator.seed, "fresh_seed": racing.fresh_seed(evaluator.seed)}
        if not coach:
            return _frame(space, aim, racing.search(space, aim, rows, most, evaluator), **seeds)
        rows, heats = min(space.size, rows or racing.TRAINED_TOP), min(space.size, most or racing.TRAINED_CANDIDATES)
        versions = min(space.size, rows + 1) + 1 + (heats / coach.trainings if space.size > rows else 0)
        coach.plan(versions * len(space.grid), _any_play(space), evaluator)
        untrained = racing.search(space, aim, rows, most, evaluator)
    space.report_skipped(any_left=bool(untrained.best))
    space.skipped.clear()
    with coach.at_work():
        found = racing.trained_search(space, aim, rows, heats, coach, [each for each, _ in untrained.best])
    finding, found = of_training(space, aim, untrained, found), found._replace(best=found.best[:rows])
    frame = _frame(space, aim, found, seed=evaluator.seed)
    gaps = {each: gap.worst.value for each, gap in untrained.best}
    before = [gaps.get(each, float("nan")) for each, _ in found.best]
    trained.note_on(frame, coach, finding, "worst_gap", before)
    return frame


def _any_play(space: Space) -> Play:
    """A point that can be set up, to tell what kind of score the subject has."""
    last, faults = tuple(dial.size - 1 for dial in space.dials), []
    for candidate in itertools.chain([space.start, last], itertools.islice(space, 1000)):
        try:
            return space.subject.at(space.points[0] | space.values(candidate))
        except BadInput as error:
            faults.append(error)
    raise BadInput(f"No candidate could be played. With {space.spelt(space.start)}: {faults[0]}")


def _read_goal(play: Play, outcome: object, goal: object, tolerance: object) -> Goal:
    score = score_of(play, outcome)

    def read(given: object, option: str, low: float | None) -> float:
        if not score.is_share:
            return Setting(option, float, low=low).read(given, option)
        if str(given).endswith("%"):
            return round(Setting(option, float, low=0, high=100).read(str(given)[:-1], option) / 100, 15)
        if not 0 <= (share := Setting(option, float).read(given, option)) <= 1:
            raise BadInput(
                f"{option}: the {score.title} lies between 0 and 1, so {share:g} will not do. Write 0.5 or 50%."
            )
        return share

    if goal is None and not score.is_share:
        raise BadInput(f"--goal: say what the {score.title} should be, as in --goal 3.")
    value = 0.5 if goal is None else read(goal, "--goal", None)
    usual = _TOLERANCE * (1 if score.is_share else abs(value) or 1)
    return Goal(score, outcome, value, usual if tolerance is None else read(tolerance, "--tolerance", 0))


def _frame(space: Space, goal: Goal, found: Tuned, **seeds: int) -> pd.DataFrame:
    space.report_skipped(any_left=bool(found.best))
    grid, points = space.grid, list(space.grid)

    results = []
    for candidate, gap in found.best:
        sampled = {"ci_low": gap.worst.low, "ci_high": gap.worst.high, "games": gap.worst.games} if seeds else {}
        where = {"worst_at": grid.place(points[gap.point])} if len(points) > 1 else {}
        steps = float(space.change(candidate)[0])
        results.append({"worst_gap": gap.worst.value, **sampled, "worst_score": gap.score, **where, "change": steps})
    values = [tuple(space.values(candidate).values()) for candidate, _ in found.best]
    tuned = Axis(tuple(dial.column for dial in space.dials), tuple(dial.setting for dial in space.dials), ())
    shares = ["worst_gap", "ci_low", "ci_high", "worst_score"] if goal.score.is_share else []
    return grid_frame(
        Grid(space.subject, (tuned,)),
        [(*each, *result.values()) for each, result in zip(values, results)],
        list(results[0]),
        "tune",
        **seeds,
        given=grid.given(),
        score=goal.score.title,
        goal=goal.value,
        tolerance=goal.tolerance,
        reached=goal.is_met(found.best[0][1]),
        exact=not seeds,
        exhaustive=found.tried == space.size,
        tried=found.tried,
        skipped=len(space.skipped),
        present={dial.column: plain(dial.present) for dial in space.dials},
        present_gap=found.present and found.present.worst.value,
        present_interval=found.present and [found.present.worst.low, found.present.worst.high],
        percent=[name for name in shares if name in results[0]],
        verdict=verdict(space, goal, found),
    )
