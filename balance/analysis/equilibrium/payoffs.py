"""The score for each pair of two players' choices, and what sampling leaves open about it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from balance.analysis.evaluation import Evaluator
from balance.analysis.evaluation.scores import Scored
from balance.engine.sampling.intervals import Z
from balance.engine.sampling.tally import Batch

_GROUPS = 200  # game number k is in group k % _GROUPS, in every cell alike
_REDRAWS = 200


@dataclass(frozen=True)
class Payoffs:
    scores: np.ndarray  # by row and column
    fractions: np.ndarray | None = None  # the same, if they are exact
    games: np.ndarray | None = None
    luck: np.ndarray | None = None  # what each group of games added to each cell's error

    def redrawn(self, seed: int) -> Iterator[np.ndarray]:
        """Tables that other dice might have given. Cells share their dice, so they share each group's weight."""
        if self.games is None or self.luck is None:
            return
        random = np.random.default_rng(seed)
        unseen = Z / 2 / self.games  # the error that outcomes too rare to have come up could add
        for _ in range(_REDRAWS):
            shared = self.luck @ random.standard_normal(_GROUPS)
            yield self.scores + shared + unseen * random.standard_normal(self.scores.shape)


def payoffs_of(cell: Callable[[int, int], Scored], shape: tuple[int, int], evaluator: Evaluator) -> Payoffs:
    """Exact if every cell can be solved, and otherwise sampled."""
    fractions, error = np.empty(shape, object), 0.0
    for place in np.ndindex(shape):
        if not (found := evaluator.solved(cell(*place))):
            return _sampled(cell, shape, evaluator)
        fractions[place], error = found.value, max(error, found.rounding)
    scores = fractions.astype(float)
    return Payoffs(_levelled(scores, 2 * error)) if error else Payoffs(scores, fractions)


def _levelled(scores: np.ndarray, error: float) -> np.ndarray:
    """Scores in decimals, with those made equal that differ by no more than their error."""
    rising = np.unique(scores)
    levels = rising[np.diff(rising, prepend=-np.inf) > error]
    return levels[np.searchsorted(levels, scores, "right") - 1]


def _sampled(cell: Callable[[int, int], Scored], shape: tuple[int, int], evaluator: Evaluator) -> Payoffs:
    scores, games = np.zeros(shape), np.zeros(shape, int)
    sums, sizes = np.zeros((2, *shape, _GROUPS))

    def watch(place: tuple[int, ...], point: Scored, batch: Batch) -> None:
        groups = np.arange(batch.first, batch.first + batch.games) % _GROUPS
        sums[place] += np.bincount(groups, point.score.each(batch), _GROUPS)
        sizes[place] += np.bincount(groups, minlength=_GROUPS)

    for place in np.ndindex(shape):
        point = cell(*place)
        scores[place], _, _, games[place] = evaluator.score(point, partial(watch, place, point))
    return Payoffs(scores, None, games, (sums - sizes * scores[..., None]) / games[..., None])
