"""Estimates and their 95% intervals. Each kind of interval is worked out here, and nowhere else."""

import math
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np

Z = 1.959963984540054  # the normal quantile at 97.5%
_STAKES, _HALVINGS = 0.9 / 2 ** np.arange(12), 24
_TIE = 1e-9  # exact odds leave out this much of an exploding die, so a smaller edge is none


class Estimate(NamedTuple):
    """A mean and its 95% interval. An exact one has no width and no games."""

    value: float
    low: float
    high: float
    games: int = 0

    @classmethod
    def exactly(cls, value: Fraction | float) -> "Estimate":
        return cls(float(value), float(value), float(value))

    @classmethod
    def around(cls, value: float, margin: float, games: int) -> "Estimate":
        return cls(value, value - margin, value + margin, games)

    @classmethod
    def share(cls, total: float, games: int, squares: float | None = None) -> "Estimate":
        """A share of the games. If a game can score between 0 and 1, also give the sum of the scores' `squares`."""
        low, high = wilson(total, games, None if squares is None else spread_of(total, squares, games))
        return cls(total / games, float(low), float(high), games)

    @classmethod
    def contest(cls, wins: float, draws: float, games: int) -> "Estimate":
        """A side's score, where a draw counts a half."""
        return cls.share(wins + draws / 2, games, wins + draws / 4)

    @classmethod
    def mean(cls, total: float, squares: float, games: int) -> "Estimate":
        """The mean of whole numbers, from their sum and the sum of their squares.

        When all were equal, the interval still allows for a rare game that differs by one.
        """
        if games == 1:
            return cls.around(total / games, math.nan, games)
        variance = max(0, games * squares - total * total) / (games * (games - 1))
        return cls.around(total / games, max(student(variance, games), Z * Z / (games + Z * Z)), games)

    @classmethod
    def cautious(cls, mean: float, spread: float, games: int, reach: float) -> "Estimate":
        """A mean that decides when play stops, such as that of paired differences, where most games may add nothing.

        Like Wilson's, the interval allows for Z² unseen games that lie `reach` from the mean, so it is never zero.
        """
        return cls.around(mean, Z * math.sqrt(spread + (Z * reach) ** 2) / games, games)

    @classmethod
    def at_any_time(cls, seen: Mapping[float, int], risk: float, is_share: bool) -> "Estimate":
        """From the count of each value. However often it is looked at, it ever misses with a chance under `risk`.

        That is proved for a share. Other numbers are taken to lie within their own range of those seen so far.
        """
        values, counts = np.array(list(seen), float), np.array(list(seen.values()))
        reach = max(1.0, np.ptp(values))
        least, span = (0.0, 1.0) if is_share else (values.min() - reach, np.ptp(values) + 2 * reach)
        shares = (values - least) / span
        low, high = _lowest_mean(shares, counts, risk / 2), 1 - _lowest_mean(1 - shares, counts, risk / 2)
        mean = float(np.average(values, weights=counts))
        return cls(mean, float(least + span * low), float(least + span * high), int(counts.sum()))

    @classmethod
    def average(cls, parts: Sequence["Estimate"]) -> "Estimate":
        """The mean of estimates from separate games, each counting alike. Their doubts add in squares (MOVER)."""
        value = sum(each.value for each in parts) / len(parts)
        below = math.hypot(*(each.value - each.low for each in parts)) / len(parts)
        above = math.hypot(*(each.high - each.value for each in parts)) / len(parts)
        return cls(value, value - below, value + above, sum(each.games for each in parts))

    @classmethod
    def over_runs(cls, parts: Sequence["Estimate"]) -> "Estimate":
        """The mean of runs that have luck of their own besides the dice. It is never surer than their games allow."""
        dice = cls.average(parts)
        margin = student(float(np.var([each.value for each in parts], ddof=1)), len(parts))
        return dice._replace(low=min(dice.low, dice.value - margin), high=max(dice.high, dice.value + margin))

    @property
    def margin(self) -> float:
        """Half the interval's width, which is what `--precision` limits."""
        return (self.high - self.low) / 2

    @property
    def sign(self) -> int:
        """1 if the whole interval is above zero, -1 if it is below, and otherwise 0."""
        return (self.low > 0) - (self.high < 0)

    @property
    def favoured(self) -> int | None:
        """Of the first seat's score in a contest: the seat whose half holds the whole interval, or None."""
        return {1: 0, -1: 1}.get(self.against(0.5))

    def against(self, fair: float) -> int:
        """1 if the whole interval is above a fair share, -1 if it is below, and otherwise 0."""
        return int(self.low > fair + _TIE) - int(self.high < fair - _TIE)

    @property
    def opposite(self) -> "Estimate":
        """The other seat's score."""
        return Estimate(1 - self.value, 1 - self.high, 1 - self.low, self.games)

    @property
    def negated(self) -> "Estimate":
        return Estimate(0 - self.value, -self.high, -self.low, self.games)  # which never gives -0.0

    def mapped(self, linear: Callable[[float], float]) -> "Estimate":
        """In other units, or from another zero."""
        value, *ends = map(linear, self[:3])
        return Estimate(value, min(ends), max(ends), self.games)

    def named(self, name: str) -> dict[str, float]:
        """For a frame's `attrs`."""
        return dict(zip((name, "ci_low", "ci_high", "games"), self))

    def within(self, low: float, high: float) -> "Estimate":
        return self._replace(low=max(self.low, low), high=min(self.high, high))

    def widened(self, errors: float) -> "Estimate":
        """With an interval of this many standard errors, in place of Z."""
        value, low, high, games = self
        stretch = errors / Z
        return Estimate(value, value + (low - value) * stretch, value + (high - value) * stretch, games)


def spread_of(total: float, squares: float, games: int) -> float:
    """The sum of the squared distances from the mean."""
    return max(0.0, (squares * games - total * total) / games)


def wilson(hits: Any, games: Any, spread: Any = None) -> tuple[Any, Any]:
    """The Wilson interval of a share, for numbers or arrays. Unlike the textbook one it has a width at 0% and 100%.

    With the observed `spread` in place of the binomial one, draws narrow it.
    """
    hits, games = np.asarray(hits, float), np.asarray(games, float)
    spread = hits * (games - hits) / games if spread is None else spread
    centre, half = (hits + Z * Z / 2) / (games + Z * Z), Z * np.sqrt(spread + Z * Z / 4) / (games + Z * Z)
    return np.where(hits == 0, 0.0, centre - half)[()], np.where(hits == games, 1.0, centre + half)[()]


def _lowest_mean(shares: np.ndarray, counts: np.ndarray, risk: float) -> float:
    """The least mean that survives bets on a higher one.

    Each bettor stakes a fixed part of their purse on every game, at odds that are fair if the mean is as claimed. By
    Ville's inequality, their joint purse then ever grows 1 / `risk` times with a chance under `risk`.
    """
    low, high = 0.0, float(np.average(shares, weights=counts))
    for _ in range(_HALVINGS if high else 0):
        claim = (low + high) / 2
        purses = np.log1p(np.outer(_STAKES, shares / claim - 1)) @ counts
        low, high = (claim, high) if np.logaddexp.reduce(purses) > math.log(len(_STAKES) / risk) else (low, claim)
    return low


def student(variance: float, count: int) -> float:
    """The half-width of Student's interval for the mean of `count` values."""
    from scipy.special import stdtrit

    return float(stdtrit(count - 1, 0.975)) * (variance / count) ** 0.5


def joint_errors(count: int) -> float:
    """The standard errors within which this many estimates all lie at once, 95 times in 100 (Bonferroni's bound)."""
    return NormalDist().inv_cdf(1 - 0.025 / count)
