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
_LEAPS = (-4, -2, 2, 4)  # in steps
_GAMES_PER_LEAP = 300  # a short search tries only some
_RACING = 0.4  # of the games for a reply
_NEAR = 0.5  # in steps
_STRAYING = 0.02  # the cost of lying a step past a weight's bound, where the score no longer changes
_DRIFTING = 0.0005  # and of lying a step from the start, which holds a weight that does not matter


def plan(games: float) -> tuple[int, int]:
    """The generations, and the games of each bout, out of so many in all. Each bout takes time to set up."""
    each = max(_FEWEST_GAMES, round(0.75 * math.sqrt(games)))
    return max(1, round(games / (_CANDIDATES * each))), each


class Search:
    """`seats` are those that the tactic plays in. It starts from `tactic`, with tries about `reach` steps away."""

    def __init__(self, ring: Ring, space: WeightSpace, seats: Sequence[int], tactic: Any, reach: float) -> None:
        self._ring, self._space, self._seats = ring, space, seats
        self._means = [space.point(tactic)]
        spare = [0.0] * (len(space) == 1)  # the optimiser needs two dimensions
        seed = int(ring.random.integers(2**32))
        self._optimiser = CMA(np.append(self._means[0], spare), reach, seed=seed, population_size=_CANDIDATES)

    def improve(self, enemy: Any, games: int, stalling: float = 0.0) -> None:
        """One generation, whose candidates all meet the enemy in one seat, on the same dice."""
        space, asked = self._space, [self._optimiser.ask() for _ in range(_CANDIDATES)]
        points, seat = np.array(asked)[:, : len(space)], self._seats[len(self._means) % len(self._seats)]
        scores = self._ring.scores([Bout(space.tactic(each), enemy, seat) for each in points], games, stalling)
        costs = _STRAYING * np.square(points - space.inside(points)).sum(1) + _DRIFTING * np.square(points).sum(1)
        self._optimiser.tell(list(zip(asked, costs - scores)))
        self._means.append(self._optimiser.mean[: len(space)].copy())

    def tactic(self, generations: int = 1) -> Any:
        """The mean of the last generations, in which much of their luck cancels."""
        return self._space.tactic(np.mean(self._means[-max(1, generations) :], 0))


def best_reply(
    ring: Ring, space: WeightSpace, seats: Sequence[int], starts: Sequence[Any], enemy: Any, games: float
) -> Any:
    """The best that so many games find against this one enemy.

    A search finds only what is near. So it starts from the winner of a race between the `starts` and large changes
    of each single weight of the first, such as hanging back where that advances.
    """
    centre, axes = space.point(starts[0]), np.eye(len(space))
    leaps = [space.leap(centre, axis * steps) for axis in axes for steps in _LEAPS]
    leaps = list(ring.random.permutation(leaps)[: round(games / _GAMES_PER_LEAP)])
    field = list(dict.fromkeys(map(space.tactic, [*map(space.point, starts), *leaps])))
    first = race(ring, field, enemy, seats, games * _RACING)
    search, (generations, each) = Search(ring, space, seats, first, _NEAR), plan(games * (0.9 - _RACING))
    for _ in range(generations):
        search.improve(enemy, each)
    return race(ring, [search.tactic(generations // 3), first], enemy, seats, games * 0.1)


def race(ring: Ring, tactics: Sequence[Any], enemy: Any, seats: Sequence[int], games: float) -> Any:
    """The best of these. Each heat has the same games, and a quarter of its field goes on."""
    heats, running = math.ceil(math.log(len(tactics), 4)), np.arange(len(tactics))
    totals = np.zeros(len(tactics))
    for heat in range(heats):
        seated = seats if heat or heats == 1 else [int(ring.random.choice(seats))]
        scores = ring.table([tactics[each] for each in running.tolist()], [enemy], seated, games / heats)[:, 0]
        totals[running] += scores / len(running)
        running = running[np.argsort(-totals[running], kind="stable")[: math.ceil(len(running) / 4)]]
    return tactics[int(running[0])]
