"""Improves one tactic against the enemies that it is given, by CMA-ES."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from cmaes import CMA

from balance.analysis.train.ring import Bout, Ring
from balance.analysis.train.weights import WeightSpace

_CANDIDATES = 24
_FEWEST_GAMES = 10
_STRAYING = 0.02  # the cost of lying a step past a weight's bound, where the score no longer changes
_DRIFTING = 0.0005  # and of lying a step from the start, which holds a weight that does not matter


def plan(games: float) -> tuple[int, int]:
    """The generations, and the games of each bout, out of so many in all. Each bout takes time to set up."""
    each = max(_FEWEST_GAMES, round(math.sqrt(games) / 4))
    return max(1, round(games / (2 * _CANDIDATES * each))), each


class Search:
    """`seats` are those that the tactic plays in. It starts from `tactic`, with tries about `reach` steps away."""

    def __init__(self, ring: Ring, space: WeightSpace, seats: Sequence[int], tactic: Any, reach: float) -> None:
        self._ring, self._space, self._seats = ring, space, seats
        self._means = [space.point(tactic)]
        spare = [0.0] * (len(space) == 1)  # the optimiser needs two dimensions
        seed = int(ring.random.integers(2**32))
        self._optimiser = CMA(np.append(self._means[0], spare), reach, seed=seed, population_size=_CANDIDATES)

    def improve(self, enemies: tuple[Any, Any], games: int) -> None:
        """One generation. Every candidate meets the same enemies, in the same seats and on the same dice."""
        space, asked = self._space, [self._optimiser.ask() for _ in range(_CANDIDATES)]
        points = np.array(asked)[:, : len(space)]
        tactics, turn = [space.tactic(point) for point in points], len(self._means)
        seats = [self._seats[(turn + number) % len(self._seats)] for number in range(len(enemies))]
        scores = [self._ring.scores([Bout(each, *met) for each in tactics], games) for met in zip(enemies, seats)]
        costs = _STRAYING * np.square(points - space.inside(points)).sum(1) + _DRIFTING * np.square(points).sum(1)
        self._optimiser.tell(list(zip(asked, costs - np.mean(scores, 0))))
        self._means.append(self._optimiser.mean[: len(space)].copy())

    def tactic(self, generations: int = 1) -> Any:
        """The mean of the last generations, in which much of their luck cancels."""
        return self._space.tactic(np.mean(self._means[-max(1, generations) :], 0))


def best_reply(ring: Ring, space: WeightSpace, seats: Sequence[int], start: Any, enemy: Any, games: float) -> Any:
    """The best that a search of so many games finds against this one enemy."""
    search, (generations, each) = Search(ring, space, seats, start, 1.0), plan(games)
    for _ in range(generations):
        search.improve((enemy, enemy), each)
    return search.tactic(generations // 4)
