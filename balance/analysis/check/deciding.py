"""Decides aims: exactly where it can, and otherwise by playing until each holds or fails."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial

import numpy as np

from balance import messages
from balance.analysis.check.aims import Bound, StatedAim
from balance.analysis.check.measures import Case
from balance.analysis.evaluation import Evaluator
from balance.analysis.evaluation.gauges import rows_of, simple_fraction
from balance.engine.chances import solve
from balance.engine.exact import Solver
from balance.engine.play import Play
from balance.engine.sampling.intervals import Estimate
from balance.engine.sampling.options import Sampling
from balance.engine.sampling.tally import Batch
from balance.errors import BadInput

HOLDS, FAILS, TOO_CLOSE = "holds", "fails", "too close"
RISK = 0.05  # of a wrong verdict on an aim
FIRST_LOOK = 1000
_MOST_HELD = 2**22  # numbers in the rows of one look
_UNKNOWN = Estimate(math.nan, math.nan, math.nan)


@dataclass(eq=False)
class CaseTrial:
    """One case of an aim, as far as it is known."""

    case: Case
    place: str
    estimate: Estimate = _UNKNOWN
    verdict: str = TOO_CLOSE
    is_open: bool = True
    seen: Counter[float] = field(default_factory=Counter)

    @property
    def plays(self) -> frozenset[Play]:
        return frozenset(each.play for each in self.case.gauges)

    def judge(self, low: Fraction | float, high: Fraction | float, bounds: Sequence[Bound]) -> None:
        ends = [(each.admits(low), each.admits(high)) for each in bounds]
        self.verdict = FAILS if (False, False) in ends else HOLDS if all(map(all, ends)) else TOO_CLOSE
        self.is_open = self.verdict == TOO_CLOSE


@dataclass(eq=False)
class Hearing:
    """An aim, with the trials of all its cases. `most_games` is for each of those."""

    aim: StatedAim
    bounds: list[Bound]
    trials: list[CaseTrial]
    most_games: int

    @property
    def verdict(self) -> str:
        verdicts = {each.verdict for each in self.trials}
        return next(each for each in (FAILS, TOO_CLOSE, HOLDS) if each in verdicts)

    @property
    def worst(self) -> CaseTrial:
        """Of the cases that decided it, the one furthest past a bound, or nearest to one."""
        verdict = self.verdict
        return min(
            (each for each in self.trials if each.verdict == verdict),
            key=lambda trial: min(each.way * (trial.estimate.value - float(each.value)) for each in self.bounds),
        )


@contextmanager
def placed(aim: StatedAim) -> Iterator[None]:
    try:
        yield
    except BadInput as error:
        said = str(error).replace("Score --outcome undecided", 'Bound the "chance of undecided"')
        raise BadInput(said if said.startswith(aim.place) else f"{aim.place}: {said}") from error


def solve_exactly(hearings: Sequence[Hearing], sampling: Sampling) -> None:
    """Each subject has its own evaluator, so that one with no exact odds does not keep the others from theirs."""
    evaluators = defaultdict[str, Evaluator](partial(Evaluator, sampling, solver=Solver()))
    trials = [(hearing, trial) for hearing in hearings for trial in hearing.trials]
    for hearing, trial in messages.tracked(trials, len(trials), "cases"):
        with placed(hearing.aim):
            evaluators[trial.case.gauges[0].play.name].exactly(partial(_solve, trial, hearing.bounds))


def _solve(trial: CaseTrial, bounds: Sequence[Bound], solver: Solver) -> None:
    means = [each.exact_mean(solve(each.play, solver)) for each in trial.case.gauges]
    mean = sum(each.value for each in means) / len(means) - simple_fraction(trial.case.fair)
    error = Fraction(max(each.error for each in means))
    trial.estimate = Estimate.exactly(mean)
    trial.judge(mean - error, mean + error, bounds)
    trial.is_open = False


def play_until_decided(hearings: Sequence[Hearing], evaluator: Evaluator) -> None:
    """Every case plays the same dice. The looks come at fixed totals, so nothing but the dice decides a verdict."""
    played, precision = 0, evaluator.sampling.precision or 0.0
    most = max(each.most_games for each in hearings)
    with messages.progress(math.log(max(most, 2)), "") as advance:
        while due := [(h, t) for h in hearings if h.verdict != FAILS for t in h.trials if t.is_open]:
            widest = max(len(t.plays) * (len(t.case.gauges[0].play.measures) + 1) for _, t in due)
            count = max(FIRST_LOOK, min(played // 2, _MOST_HELD // widest))
            count = min(count, *(hearing.most_games - played for hearing, _ in due))
            sharing = defaultdict[frozenset[Play], list[tuple[Hearing, CaseTrial]]](list)
            for hearing, trial in due:
                sharing[trial.plays].append((hearing, trial))
            for together in sharing.values():
                hearing, trial = together[0]
                with placed(hearing.aim):
                    batches = rows_of((each.play for each in trial.case.gauges), played, count, evaluator.sampler)
                for hearing, trial in together:
                    with placed(hearing.aim):
                        games = played + _look(hearing, trial, batches)
                    is_spent = games < played + count or games >= hearing.most_games  # games that never end stop short
                    trial.is_open &= not (is_spent or trial.estimate.margin <= precision)
            advance(math.log((played + count) / max(played, 1)))
            played += count


def _look(hearing: Hearing, trial: CaseTrial, batches: dict[Play, Batch]) -> int:
    """Returns how many more games each of its points has played."""
    case, more = trial.case, min(each.games for each in batches.values())
    lines = [each(batches[play])[:more] for play, each in case.gauges]
    values, counts = np.unique(np.mean(lines, axis=0), return_counts=True)
    trial.seen.update(dict(zip(values.tolist(), counts.tolist())))
    games = trial.estimate.games + more * len(lines)
    trial.estimate = _UNKNOWN._replace(games=games)
    if trial.seen:
        found = Estimate.at_any_time(trial.seen, RISK / len(hearing.trials), bool(case.unit))
        trial.estimate = found.mapped(lambda mean: mean - case.fair)._replace(games=games)
        trial.judge(trial.estimate.low, trial.estimate.high, hearing.bounds)
    return more
