"""Fits what each figure adds to the log-odds of winning, and turns that into points."""

import math
from dataclasses import dataclass

import numpy as np

from balance.analysis.price.random_forces import PairScores
from balance.engine.sampling.intervals import Estimate, Z, student

_PRIOR = 0.01  # keeps the fit finite where one item wins every game, and is lost in any real amount of play


@dataclass(frozen=True)
class Fit:
    worth: np.ndarray  # of one figure of each item
    covariance: np.ndarray

    @property
    def clarity(self) -> np.ndarray:
        """How many standard errors each item's worth lies above nothing."""
        return self.worth / np.sqrt(np.diag(self.covariance))

    def points(self, force: np.ndarray, base: int, base_points: float) -> Estimate:
        """The price of these figures, where a count may be negative. The base's `clarity` must be above Z.

        The interval is Fieller's for a ratio, so it takes in the doubt about the base too.
        """
        worth, unit = float(force @ self.worth), float(self.worth[base])
        if np.count_nonzero(force) == 1 and force[base]:
            return Estimate.exactly(base_points * force[base])
        a = unit * unit - Z * Z * self.covariance[base, base]
        b = worth * unit - Z * Z * (force @ self.covariance[base])
        c = worth * worth - Z * Z * (force @ self.covariance @ force)
        root = math.sqrt(max(0.0, b * b - a * c))
        value, low, high = (float(base_points * each) for each in (worth / unit, (b - root) / a, (b + root) / a))
        return Estimate(value, low, high)


def fit(results: PairScores, costs: np.ndarray) -> Fit:
    """A logistic regression on the difference between the two forces, with one more term for the seat.

    A mean, such as the margin, gets a linear one. Where equal forces need not score a half, a constant is fitted too.
    One more figure counts for more in a small game, so the difference is divided by the game's size at rough `costs`.
    The covariance comes from leaving out each pair in turn. It thus counts all that no price can explain, such as
    one force countering another, and not only the luck of the dice.
    """
    sizes = results.pairs.sum(axis=1) @ costs
    lead = (results.pairs[:, 0] - results.pairs[:, 1]) * (sizes.mean() / sizes)[:, None]
    to_worth = np.eye(len(costs))
    if results.handicaps:
        # A figure wins its side what it does, less the points that it gives away. Only the first is its price: a fit
        # of the difference would swing between too dear and too cheap. Handicaps show what a point given away costs.
        extra = (np.exp(np.outer(results.handicaps, (1, -1))) - 1) * (results.pairs @ results.points)
        points = np.array(results.points) / np.mean(results.points)
        lead = np.column_stack([lead, (extra[:, 1] - extra[:, 0]) / np.mean(results.points) * sizes.mean() / sizes])
        to_worth = np.column_stack([to_worth, points])
    seats = ([seat] if results.is_even else [seat, 1.0] for seat in (1.0, -1.0))
    terms = np.stack([np.column_stack([lead, np.tile(each, (len(lead), 1))]) for each in seats], axis=1)
    prior, weights = _PRIOR * np.eye(terms.shape[2]), np.zeros(terms.shape[2])
    for _ in range(100):
        expected = 0.5 + 0.5 * np.tanh(terms @ weights / 2) if results.is_share else terms @ weights
        pulls = results.games * np.einsum("ps,pst->pt", results.scores - expected, terms)
        bends = results.games * (expected * (1 - expected) if results.is_share else np.ones_like(expected))
        curvature = np.einsum("ps,pst,psu->tu", bends, terms, terms) + prior
        step = np.linalg.solve(curvature, pulls.sum(axis=0) - prior @ weights)
        weights += step / max(1.0, np.abs(terms @ step).max() / 4) if results.is_share else step
        if np.abs(step).max() < 1e-10:
            break
    shifts = np.array(
        [np.linalg.solve(curvature - (own.T * bend) @ own, pull) for own, bend, pull in zip(terms, bends, pulls)]
    )
    inverse = np.linalg.inv(curvature)
    covariance = shifts.T @ shifts + inverse @ prior @ inverse  # the last, for an item that was never fielded
    used = slice(lead.shape[1])
    found = Fit(to_worth @ weights[used], to_worth @ covariance[used, used] @ to_worth.T)
    return _with_training_luck(found, results, costs) if results.trainings else found


def _with_training_luck(found: Fit, results: PairScores, costs: np.ndarray) -> Fit:
    """Leaves out each training in turn, and widens the doubt wherever they disagree by more than it allows."""
    worths = np.array([fit(results.without(each), costs).worth for each in sorted(set(results.trainings))])
    between = np.cov(worths.T) * (student((len(worths) - 1) ** 2, len(worths)) / Z) ** 2
    excess, directions = np.linalg.eigh(between - found.covariance)
    return Fit(found.worth, found.covariance + (directions * excess.clip(0)) @ directions.T)
