"""Lets both sides adapt to each version of a game before it is judged.

Training has luck of its own, which no number of judging games would show. So each version is trained several times
over, each training is judged on its own dice, and an interval allows for how far they disagree.
"""

import contextlib
import dataclasses
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from statistics import fmean
from typing import Any

from balance import messages
from balance.analysis.evaluation import Evaluator
from balance.analysis.evaluation.paired import Difference
from balance.analysis.evaluation.scores import Scored
from balance.analysis.train.league import self_play
from balance.analysis.train.ring import Ring, plainly_played, training_seed, with_tactics
from balance.analysis.train.sides import given_weights, learners_in, trainable
from balance.contract import Scenario
from balance.contract.settings import spelled
from balance.engine.play import Play
from balance.engine.sampling.intervals import Estimate
from balance.engine.sampling.options import Sampling, usable_cores
from balance.engine.sampling.sampler import Sampler
from balance.errors import BadInput
from balance.subjects import Subject
from balance.subjects.scenario import ScenarioSubject

TRAININGS = 6  # of each version
MOST_VERSIONS = 200
_TIMED_GAMES = 200
_OVERHEAD = 1.8  # training's time over that of its games
_TRAINING, _JUDGING = 1, 2  # purposes of a seed


class Coach:
    """`games` are spent on each version. It answers as an `Evaluator` does, inside `at_work`."""

    trainings = TRAININGS

    def __init__(self, subjects: Iterable[Subject], games: int) -> None:
        for subject in subjects:
            trainable(subject, "--trained")
        self.games = games
        self._adapted: dict[tuple[Any, ...], Scenario] = {}
        self._advance: Callable[[float], None] = lambda games: None

    def plan(self, versions: float, play: Play, evaluator: Evaluator) -> None:
        """Refuse too many versions, or say how long they will take."""
        if versions > MOST_VERSIONS:
            raise BadInput(
                f"--trained: {versions:,.0f} versions to train are past the limit of {MOST_VERSIONS}. "
                "Narrow the question down without --trained first."
            )
        self.sampling = sampling = dataclasses.replace(evaluator.sampling, seed=evaluator.seed)
        self._total = round(versions * self.games)
        with Sampler(0, 1) as sampler:
            assert play.scenario
            sampler.tally(plain := play.source[0].set_up(plainly_played(play.scenario)), 1)  # which may compile it
            began = time.perf_counter()
            sampler.tally(plain, _TIMED_GAMES)
            pace = (time.perf_counter() - began) / _TIMED_GAMES / min(sampling.threads, usable_cores())
        messages.note(
            f"Training both sides takes up to {self._total:,} games, in about "
            f"{messages.duration(self._total * pace * _OVERHEAD)}. --training-games sets those for each version."
        )

    @contextlib.contextmanager
    def at_work(self) -> Iterator[None]:
        with messages.progress(self._total, "games of training") as self._advance:
            yield

    def for_all(self, play: Play, scenarios: Sequence[Scenario], number: int) -> Scenario:
        """The play's scenario after the training of this number. With several `scenarios`, it is one tactic for all."""
        subject, values = play.source
        learners = learners_in(subject, scenarios[0], given_weights(subject, values), shared=len(scenarios) > 1)
        seed = training_seed(self.sampling.seed, _TRAINING, number)
        with Sampler(seed, self.sampling.threads, self._advance) as sampler:
            self_play(Ring(subject, scenarios, sampler), learners, self.games // TRAININGS)
        return with_tactics(scenarios[0], [each.tactic for each in learners * 2])

    def trained(self, play: Play, number: int) -> Play:
        subject, values = play.source
        assert play.scenario
        key = subject, frozenset((name, spelled(each)) for name, each in values.items()), number
        if key not in self._adapted:
            self._adapted[key] = self.for_all(play, [play.scenario], number)
        return subject.set_up(self._adapted[key], values)

    def pupil(self, subject: Subject) -> Subject:
        """The same subject, whose every point is played as its first training left it."""
        return _Pupil(subject, self)

    def judging(self, number: int) -> Sampling:
        """One training's share of the games."""
        games, precision, seed, threads = dataclasses.astuple(self.sampling)
        seed = training_seed(seed, _JUDGING, number)
        return Sampling(-(-games // TRAININGS), precision and precision * TRAININGS**0.5, seed, threads)

    def pooled(self, parts: Sequence[Estimate]) -> Estimate:
        found = Estimate.over_runs(parts)
        if found.margin > 1.1 * (self.sampling.precision or found.margin):
            messages.note("The trainings disagree by more than --precision. More --training-games may narrow that.")
        return found

    def score(self, point: Scored) -> Estimate:
        found = []
        for number in range(TRAININGS):
            with Evaluator(self.judging(number), exact=False) as evaluator:
                found.append(evaluator.score(point._replace(play=self.trained(point.play, number))))
        return self.pooled(found)

    def differences(self, base: Scored, changes: Iterable[Scored]) -> list[Difference]:
        points, found = [base, *changes], []
        for number in range(TRAININGS):
            first, *others = (each._replace(play=self.trained(each.play, number)) for each in points)
            with Evaluator(self.judging(number), exact=False) as evaluator:
                found.append(list(evaluator.differences(first, others)))
        return [_joined(parts, self.pooled) for parts in zip(*found)]


class _Pupil(ScenarioSubject):
    def __init__(self, subject: Subject, coach: Coach) -> None:
        vars(self).update(vars(subject))
        self._untrained, self._coach = subject, coach

    def at(self, values: Mapping[str, Any]) -> Play:
        return self._coach.trained(self._untrained.at(values), 0)


def _joined(parts: Sequence[Any], pooled: Callable[[Sequence[Estimate]], Estimate] = Estimate.over_runs) -> Difference:
    base, changed, changes, differing, *further = zip(*parts)
    turns, draws = (_joined(each) if all(each) else None for each in further)
    return Difference(fmean(base), fmean(changed), pooled(changes), sum(differing), turns, draws)
