"""Random forces, and games between them. A force is an array with the number of figures of each item."""

import contextlib
import dataclasses
import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from balance import messages
from balance.analysis.evaluation.scores import seat_scores
from balance.analysis.price.wares import Wares
from balance.contract import MOST_FIGURES, Contest, Scenario, Side, Unit
from balance.engine.play import Play
from balance.engine.sampling.sampler import Job, Sampler
from balance.errors import BadInput
from balance.subjects.scenario import ScenarioSubject

_CHEAPEST = 0.1  # of an average figure's price: the least that a figure takes from the budget of a random force
_LARGEST = 3  # times the scenario's own forces
_DEAREST_UNIT = 0.45  # of the budget; a dearer unit is bought in smaller lots, so that forces can be mixed
_GIVE = 0.25  # how far a unit's size may be from the scenario's, as a share, to make up the points
_EQUAL = 0.015  # points that differ by less than this share are equal
_MEAN_POINTS = 30
_HANDICAP = 0.3  # the most by which the logarithm of the points that a force gives away is moved
_PROBING_GAMES = 20
_RIVALS = 200  # forces of each sort to look through for one of equal points


class Market:
    """Draws forces at these prices, about as large as the scenario's own."""

    def __init__(self, wares: Wares, prices: np.ndarray, chance: np.random.Generator) -> None:
        fielded = np.array([item.fielded for item in wares.items])
        fielded *= max(1.0, 3 / fielded.sum())  # fewer figures leave nothing to mix
        self.prices, self.chance = prices, chance
        self.costs = np.maximum(prices, _CHEAPEST * (np.abs(prices) @ fielded / fielded.sum() or 1.0))
        self.budget = float(max(self.costs @ fielded, 1.5 * self.costs.max()))  # so that every item can be fielded
        affordable = np.maximum(1, (_DEAREST_UNIT * self.budget / self.costs).astype(int))
        self.unit_sizes = np.minimum([item.unit_size for item in wares.items], affordable)
        self.most_figures = int(min(_LARGEST * fielded.sum(), MOST_FIGURES))

    def draw(self, count: int, spread: float = 0.0, give: float = 0.0) -> np.ndarray:
        """Each splits a budget, which `spread` varies, among the items at random, and buys whole units with it.

        Units may be larger or smaller than usual by the share `give`. Half the forces, those furthest from their
        budget, are put aside.
        """
        found = np.empty((0, len(self.costs)), int)
        while len(found) < count:
            budgets = self.budget * self.chance.uniform(1 - spread, 1 + spread, 2 * count)
            wanted = self.chance.dirichlet(np.ones(len(self.costs)), 2 * count) * budgets[:, None] / self.costs
            wanted *= np.minimum(1.0, self.most_figures / wanted.sum(axis=1, keepdims=True))
            whole = self._rounded(wanted / self.unit_sizes) * self.unit_sizes
            forces = self._rounded(whole * self.chance.uniform(1 - give, 1 + give, whole.shape))
            forces = forces[np.sort(np.argsort(np.abs(forces @ self.costs - budgets), kind="stable")[:count])]
            found = np.concatenate([found, forces[forces.any(axis=1)]])
        return found[:count]

    def _rounded(self, amounts: np.ndarray) -> np.ndarray:
        """Up or down at random, so that the average stays."""
        return (amounts + self.chance.random(amounts.shape)).astype(int)

    def rival(self, force: np.ndarray, spread: float) -> np.ndarray:
        """Another force of the same points, give or take `spread`. It has units of odd sizes only if it must."""
        wanted = (force @ self.prices) * np.exp(self.chance.uniform(-spread, spread))
        rivals = np.concatenate([self.draw(_RIVALS, 0.4), self.draw(_RIVALS, 0.4, _GIVE)])
        misses = np.maximum(np.abs(rivals @ self.prices - wanted), max(_EQUAL, spread / 3) * abs(wanted))
        return rivals[np.argmin(np.where((rivals == force).all(axis=1), np.inf, misses))]

    def pairs(self, count: int, spread: float = 0.0) -> np.ndarray:
        return np.array([(force, self.rival(force, spread)) for force in self.draw(count)])

    def filled(self, shares: np.ndarray) -> np.ndarray:
        """The force that comes nearest to these shares of the budget, and leaves no room for another figure."""
        wanted = shares / shares.sum() * self.budget / self.costs
        wanted *= min(1.0, self.most_figures / wanted.sum())
        force = (wanted + 1e-9).astype(int)
        while (
            force.sum() < self.most_figures
            and (fits := self.costs <= self.budget * (1 + 1e-9) - force @ self.costs).any()
        ):
            force[np.argmax(np.where(fits, wanted - force + 1e-6 * self.costs / self.budget, -np.inf))] += 1
        return force


class PairScores(NamedTuple):
    """The pairs that could be set up, with the score of each pair's first force in the first seat and the second."""

    pairs: np.ndarray
    scores: np.ndarray
    games: int  # in each seat
    is_share: bool = True
    is_even: bool = True  # whether equal forces score a half, as they do not if only wins count
    trainings: tuple[int, ...] = ()  # the number of the training whose tactics each pair had, if there were several
    # Where a side scores the points that it destroys: each pair's handicap, and the points of each item without it.
    handicaps: tuple[float, ...] = ()
    points: tuple[float, ...] = ()

    def without(self, training: int) -> "PairScores":
        kept = np.array(self.trainings) != training
        handicaps = tuple(itertools.compress(self.handicaps, kept))
        return self._replace(pairs=self.pairs[kept], scores=self.scores[kept], trainings=(), handicaps=handicaps)

    def joined(self, other: "PairScores") -> "PairScores":
        return self._replace(
            pairs=np.concatenate([self.pairs, other.pairs]),
            scores=np.concatenate([self.scores, other.scores]),
            trainings=self.trainings + other.trainings,
            handicaps=self.handicaps + other.handicaps,
        )


class Arena:
    """Plays pairs of forces in both seats of the scenario. No two pairs share any dice.

    The `scenarios` differ only in their tactics, and the pairs take them in turn.
    """

    def __init__(self, wares: Wares, subject: ScenarioSubject, scenarios: Sequence[Scenario], sampler: Sampler) -> None:
        self.wares, self.sampler, self.chance = wares, sampler, np.random.default_rng(sampler.seed)
        self._subject, self._play, self._scenarios = subject, subject.set_up(scenarios[0]), scenarios
        self._usual = sampler.runner(self._play)
        self.games = 0
        self.points = [1.0] * len(wares.items)
        self.faults: list[str] = []
        self.counts_points = self._counts_points(scenarios[0])

    def _counts_points(self, scenario: Scenario) -> bool:
        """Whether the same dice give other games when the figures have other points."""
        seen = []
        for each_side in ((1, 9), (9, 1)):
            first, second = (
                dataclasses.replace(side, units=tuple(dataclasses.replace(each, points=points) for each in side.units))
                for side, points in zip(scenario.sides, each_side)
            )
            play = self._set_up(dataclasses.replace(scenario, sides=(first, second)))
            tally = self.sampler.tally(play, _PROBING_GAMES)
            seen.append((tally.counts, list(tally.sums)))
        return seen[0] != seen[1]

    def score_by(self, market: Market) -> None:
        """A game that is won on points destroyed goes by the prices at which the forces are bought."""
        self.points = np.maximum(1, np.round(_MEAN_POINTS * market.costs / market.costs.mean())).tolist()

    def play(self, pairs: np.ndarray, games: int, outcome: Any = None, to_fit: bool = False) -> PairScores:
        """Higher scores are better for the first force, so a loss is scored as the chance of avoiding it."""
        varies = to_fit and self.counts_points
        handicaps = self.chance.uniform(-_HANDICAP, _HANDICAP, len(pairs)) if varies else np.zeros(len(pairs))
        seats, scores = seat_scores(self._subject, self._play, outcome), np.full((len(pairs), 2), np.nan)
        for job, tally in self.sampler.tallies(self._jobs(pairs, games, handicaps)):
            scores[job.tag] = seats[job.tag[1]].estimate(tally).value
        if seats[0].score.worth == {Contest.LOSS.value: 1.0}:
            scores = 1 - scores
        played = ~np.isnan(scores[:, 0])
        trainings = tuple((np.flatnonzero(played) % len(self._scenarios)).tolist()) if self._scenarios[1:] else ()
        found = PairScores(pairs[played], scores[played], games, seats[0].score.is_share, outcome is None, trainings)
        return found._replace(handicaps=tuple(handicaps[played]), points=tuple(self.points)) if varies else found

    def _jobs(self, pairs: np.ndarray, games: int, handicaps: np.ndarray) -> Iterator[Job]:
        for number, (pair, handicap) in enumerate(zip(pairs, handicaps)):
            try:
                plays = [self._set_up(self.fielding(pair[::way], number, way * handicap)) for way in (1, -1)]
            except BadInput as error:
                self.faults.append(str(error))
                self.sampler.advance(2 * games)
                continue
            for seat, play in enumerate(plays):
                self.games += games
                yield Job(play, games, self.games - games, (number, seat), self.sampler.runner(play, self._usual))

    def _set_up(self, scenario: Scenario) -> Play:
        with messages.quiet():  # any note would be about a unit that the designer never named
            return self._subject.set_up(scenario)

    def fielding(self, pair: np.ndarray, number: int = 0, handicap: float = 0.0) -> Scenario:
        """With a `handicap`, the first force's figures give away more points, and the second's fewer."""
        scenario = self._scenarios[number % len(self._scenarios)]
        first, second = map(self._side, scenario.sides, pair, (math.exp(handicap), math.exp(-handicap)))
        return dataclasses.replace(scenario, sides=(first, second))

    def playable(self, pairs: np.ndarray) -> Iterator[Scenario]:
        for scenario in map(self.fielding, pairs):
            with contextlib.suppress(BadInput):
                self._set_up(scenario)
                yield scenario

    def _side(self, side: Side, force: np.ndarray, dearness: float) -> Side:
        """Figures form units of about the usual size, which take the side's places in a random order.

        A fixed order would give one item the best ground every time, and that would show in its price.
        """
        units: list[tuple[str, int, Any, float]] = []
        for item, count, points in zip(self.wares.items, force.tolist(), self.points):
            parts, points = item.units(count), max(1, round(points * dearness))
            units += [(f"{item.name} {n + 1}", (count + n) // parts, item.profile, points) for n in range(parts)]
        zones = [unit.zone for unit in side.units] or [side.zone]
        order, start = self.chance.permutation(len(units)), int(self.chance.integers(len(zones)))
        shuffled = enumerate((units[each] for each in order), start)
        placed = (Unit(name, size, kind, zones[n % len(zones)], points) for n, (name, size, kind, points) in shuffled)
        return dataclasses.replace(side, units=tuple(placed))
