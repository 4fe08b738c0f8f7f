"""The score for each pair of two players' choices, and what sampling leaves open about it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from balance.analysis.evaluation import Evaluator
from balance.analysis.evaluation.scores import Scored
from balance.engine.sampling.intervals import Estimate, Z
from balance.engine.sampling.tally import Batch

_GROUPS = 200  # game number k is in group k % _GROUPS, in every cell alike
_REDRAWS = 200


@dataclass(frozen=True)
class Payoffs:
    scores: np.ndarray  # by row and column
    fractions: list[list[Fraction]] | None = None  # the same, if they are exact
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
    fractions: list[list[Fraction]] = [[] for _ in range(shape[0])]
    for row, column in np.ndindex(shape):
        if (score := evaluator.solved(cell(row, column))) is None:
            found, luck = zip(*(_sampled(cell(*place), evaluator) for place in np.ndindex(shape)))
            scores, games = (np.reshape(each, shape) for each in zip(*((each.value, each.games) for each in found)))
            return Payoffs(scores, None, games, np.reshape(luck, (*shape, _GROUPS)))
        fractions[row].append(score)
    return Payoffs(np.array(fractions, float), fractions)


def _sampled(point: Scored, evaluator: Evaluator) -> tuple[Estimate, np.ndarray]:
    sums, sizes = np.zeros(_GROUPS), np.zeros(_GROUPS)

    def watch(batch: Batch) -> None:
        groups = np.arange(batch.first, batch.first + batch.games) % _GROUPS
        sums[:] += np.bincount(groups, point.score.each(batch), _GROUPS)
        sizes[:] += np.bincount(groups, minlength=_GROUPS)

    found = evaluator.score(point, watch)
    return found, (sums - sizes * found.value) / found.games
