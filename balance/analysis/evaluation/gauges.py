"""Any number that can be read from a game's row, for questions that watch several at once."""

import itertools
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from balance.engine.chances import ExactChances
from balance.engine.play import Play
from balance.engine.sampling.sampler import Job, Sampler
from balance.engine.sampling.tally import Batch


class ExactMean(NamedTuple):
    """A mean from exact odds, and how far out it may be."""

    value: Fraction
    rounding: float  # if it was solved in decimals
    cut_off: float  # if exploding dice were cut off

    @classmethod
    def of(cls, odds: ExactChances, worths: Sequence[float]) -> "ExactMean":
        """`worths` has one for each outcome."""
        value = sum((chance * simple_fraction(worth) for chance, worth in zip(odds.values(), worths)), Fraction())
        reach = 2 * max(1, *map(abs, worths))
        return cls(value, reach * odds.error, reach * odds.beyond)

    @property
    def error(self) -> float:
        return self.rounding + self.cut_off


class Gauge(NamedTuple):
    """One number from each game of a point."""

    play: Play
    each: Callable[[Batch], np.ndarray]

    def exact_mean(self, odds: ExactChances) -> ExactMean:
        rows = [outcome or (0,) * len(self.play.shape.fields) for outcome in odds]
        worths = self.each(Batch(0, np.array(rows).T, [n for n, outcome in enumerate(odds) if outcome is None]))
        return ExactMean.of(odds, worths.tolist())


def simple_fraction(worth: float) -> Fraction:
    """A share of a game that nobody wins, such as a third, is held as a float."""
    return Fraction(worth).limit_denominator(1000)


def rows_of(plays: Iterable[Play], first: int, count: int, sampler: Sampler) -> dict[Play, Batch]:
    """The same games at each point. There are fewer at one whose games never end."""
    jobs, found = (Job(play, count, first) for play in dict.fromkeys(plays)), {}
    for play, own in itertools.groupby(sampler.batches(jobs), lambda each: each[0].play):
        parts = [batch for _, batch in own]
        undecided = [part.first - first + row for part in parts for row in part.undecided]
        found[play] = Batch(first, np.concatenate([part.columns for part in parts], axis=1), undecided)
    return found
