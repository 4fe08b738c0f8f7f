"""When enough games have been played."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, Protocol, TypeVar

from balance import messages
from balance.engine.sampling.intervals import Estimate
from balance.engine.sampling.options import Sampling
from balance.engine.sampling.tally import Tally


class Sample(Protocol):
    """Whatever gathers games, such as a `Tally`."""

    @property
    def games(self) -> int: ...

    @property
    def given_up(self) -> bool: ...


S = TypeVar("S", bound=Sample)


class StoppingRule:
    """A sample is finished when it has its games or, under a precision, once `is_settled` says so.

    By default that is when every share of a tally is precise. It is asked only at fixed totals, so nothing but the dice
    decides the answer.
    """

    def __init__(self, sampling: Sampling, is_settled: Callable[[Any], bool] | None = None) -> None:
        self.games, self.precision = sampling.games, sampling.precision
        self._stages = list(sampling.stages())
        self._is_settled = is_settled or (lambda tally: _widest(tally) <= (self.precision or 0))
        if not is_settled and self.precision and self.precision >= 0.5:
            messages.note(f"--precision {self.precision:g} is wider than any share's interval. For ±1%, give 0.01.")

    def next_total(self, sample: Sample) -> int | None:
        """The number of games to play up to now, or None when finished."""
        games = sample.games
        if games >= self.games or sample.given_up:
            return None
        stage = bisect_right(self._stages, games)
        if stage and self._stages[stage - 1] == games and self._is_settled(sample):
            return None
        return self._stages[stage]

    def rounds(self, samples: list[S]) -> Iterator[tuple[list[S], int]]:
        """For samples that are played in step: those that need more games, and the total to bring them to."""
        while due := [(each, total) for each in samples if (total := self.next_total(each))]:
            samples = [each for each, _ in due]
            yield samples, due[0][1]

    def likely_total(self, tally: Tally) -> int:
        """The games that the point will have in the end, going by those so far."""
        if tally.given_up:
            return tally.games
        if not self.precision:
            return self.games
        sample = tally if tally.games else Tally(Counter({(0,): 500, (1,): 500}))
        needed = sample.games * (_widest(sample) / self.precision) ** 2
        return self._stages[min(bisect_left(self._stages, max(needed, tally.games)), len(self._stages) - 1)]


def _widest(tally: Tally) -> float:
    """The margin of the share that lies nearest a half."""
    games = tally.games
    return Estimate.share(min(tally.counts.values(), key=lambda count: abs(2 * count - games)), games).margin
