"""Differences between points, taken game by game on common dice."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from balance.analysis.evaluation.gauges import ExactMean
from balance.analysis.evaluation.scores import Scored
from balance.analysis.evaluation.stopping import StoppingRule
from balance.engine.sampling.intervals import Estimate
from balance.engine.sampling.options import Sampling
from balance.engine.sampling.sampler import Job, Sampler
from balance.engine.sampling.tally import Batch

_BLOCK = 2**18  # games of the baseline that are held at once
_GROUP = 32  # changes that are held at once, and share one playing of the baseline


class Difference(NamedTuple):
    """Two means, and the second less the first. `turns` is the same for the length of a whole game."""

    base: float
    changed: float
    change: Estimate
    differing: int = 0  # the games whose two scores were not equal
    turns: "Difference | None" = None
    draws: "Difference | None" = None  # the share of a contest's games that nobody wins

    @classmethod
    def exactly(cls, base: ExactMean, changed: ExactMean) -> "Difference":
        """A gap that is within the errors of the two is none."""
        gap = changed.value - base.value
        change = Estimate.exactly(gap if abs(gap) > base.error + changed.error else 0)
        return cls(float(base.value), float(changed.value), change)


@dataclass
class Pairs:
    """Running sums over games that were played twice."""

    is_share: bool = False
    games: int = 0
    differing: int = 0
    base: float = 0.0
    changed: float = 0.0
    spread: float = 0.0  # the sum of the squared distances of the differences from their mean
    widest: float = 0.0
    scale: float = 1.0

    def add(self, base: np.ndarray, changed: np.ndarray) -> None:
        count, gaps = len(base), changed - base
        mean = float(gaps.mean())
        if self.games:
            shift = mean - (self.changed - self.base) / self.games
            self.spread += shift * shift * count * self.games / (self.games + count)
        self.spread += float(np.square(gaps - mean).sum())
        self.games += count
        self.differing += int(np.count_nonzero(gaps))
        self.base, self.changed = self.base + float(base.sum()), self.changed + float(changed.sum())
        if not self.is_share:
            self.widest, self.scale = max(self.widest, float(np.abs(gaps).max())), max(self.scale, float(np.ptp(base)))

    def result(self) -> Difference:
        mean = (self.changed - self.base) / self.games
        change = Estimate.cautious(mean, self.spread, self.games, self.widest or self.scale)
        return Difference(self.base / self.games, self.changed / self.games, change, self.differing)


@dataclass(eq=False)
class _Change:
    point: Scored
    scores: Pairs
    turns: Pairs = field(default_factory=Pairs)
    draws: Pairs = field(default_factory=lambda: Pairs(is_share=True))
    given_up: bool = False  # its games, or the baseline's, never end

    @property
    def games(self) -> int:
        return self.scores.games

    def result(self) -> Difference:
        turns, draws = (each.result() if each.games else None for each in (self.turns, self.draws))
        return self.scores.result()._replace(turns=turns, draws=draws)


def paired_differences(
    base: Scored, points: Iterable[Scored], sampling: Sampling, sampler: Sampler
) -> Iterator[Difference]:
    """Each point against the baseline. Each stops when it is precise enough."""
    # A margin that is not a number never shrinks, so that stops too.
    stopping = StoppingRule(sampling, lambda each: not each.scores.result().change.margin > sampling.precision)
    waiting = iter(points)
    while changes := [_Change(each, Pairs(each.score.is_share)) for each in itertools.islice(waiting, _GROUP)]:
        for due, total in stopping.rounds(changes):
            _play_block(base, due, due[0].games, min(_BLOCK, total - due[0].games), sampler)
        yield from (each.result() for each in changes)


def _play_block(base: Scored, changes: Sequence[_Change], first: int, count: int, sampler: Sampler) -> None:
    points = [base, *(each.point for each in changes)]
    batches = sampler.batches(Job(point.play, count, first, number) for number, point in enumerate(points))
    for number, own in itertools.groupby(batches, lambda each: each[0].tag):
        lines = [np.concatenate(parts) for parts in zip(*(_lines(points[number], batch) for _, batch in own))]
        if number == 0:
            baseline = lines
            continue
        change = changes[number - 1]
        for pairs, before, after in zip((change.scores, change.turns), baseline, lines):
            pairs.add(before[: len(after)], after[: len(before)])
        if base.score.is_contest:  # in which a draw is shared, among however many play
            games = min(len(baseline[0]), len(lines[0]))
            change.draws.add(*((each[0][:games] % 1 > 0).astype(float) for each in (baseline, lines)))
        change.given_up = change.games < first + count


def _lines(point: Scored, batch: Batch) -> list[np.ndarray]:
    """Each game's score and, for a whole game, its turns, which are the first of its measures."""
    scores = point.score.each(batch) if point.sign > 0 else -point.score.each(batch)
    return [scores, batch.columns[len(point.play.shape.fields)].astype(float)] if point.play.measures else [scores]
