"""The score for each pair of two players' choices, and what sampling leaves open about it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from balance.analysis.scoring import Scored, Scorer, estimate
from balance.engine.sampling.intervals import Z
from balance.engine.sampling.sampler import Job
from balance.engine.sampling.tally import Tally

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


def payoffs_of(cell: Callable[[int, int], Scored], shape: tuple[int, int], scorer: Scorer) -> Payoffs:
    """Exact if every cell can be solved, and otherwise sampled."""
    fractions: list[list[Fraction]] = [[] for _ in range(shape[0])]
    for row, column in np.ndindex(shape):
        if (score := scorer.solved(cell(row, column))) is None:
            return _sampled(cell, shape, scorer)
        fractions[row].append(score)
        scorer.done()
    return Payoffs(np.array(fractions, float), fractions)


def _sampled(cell: Callable[[int, int], Scored], shape: tuple[int, int], scorer: Scorer) -> Payoffs:
    scores, games, luck = np.zeros(shape), np.zeros(shape, int), np.zeros((*shape, _GROUPS))
    for place in np.ndindex(shape):
        play, score, _ = cell(*place)
        width, tally, sums, sizes = len(play.shape.fields), Tally(), np.zeros(_GROUPS), np.zeros(_GROUPS)
        for total in scorer.sampling.stages():
            for _, batch in scorer.sampler.batches([Job(play, total - tally.games, tally.games)]):
                groups = np.arange(batch.first, batch.first + batch.games) % _GROUPS
                sums += np.bincount(groups, score.each(batch), _GROUPS)
                sizes += np.bincount(groups, minlength=_GROUPS)
                tally.add(batch.tally(width))
            found = estimate(score, tally, width)
            if tally.given_up or found.margin <= (scorer.sampling.precision or 0):
                break
        scores[place], games[place], luck[place] = found.value, found.games, (sums - sizes * found.value) / found.games
        scorer.done()
    return Payoffs(scores, None, games, luck)
