"""What most charts draw: an estimate at each point."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from balance import wording
from balance.engine.sampling.intervals import Estimate


@dataclass
class Measure:
    """The arrays hold the fields of an `Estimate`, for each point."""

    name: str
    values: np.ndarray
    low: np.ndarray
    high: np.ndarray
    games: np.ndarray
    share: bool = True
    colours: tuple[str, str] | None = None  # of the two sides, if 50% is an even game

    @classmethod
    def of(cls, name: str, estimates: Iterable[Estimate], share: bool = True) -> "Measure":
        values, low, high, games = np.array(list(estimates), float).T
        return cls(name, values, low, high, games, share)

    def __getitem__(self, point: int) -> Estimate:
        return Estimate(self.values[point], self.low[point], self.high[point], int(self.games[point]))

    @property
    def sampled(self) -> bool:
        return bool(self.games.any())

    @property
    def ends(self) -> tuple[int, int]:
        """The points of its least and greatest values."""
        return int(self.values.argmin()), int(self.values.argmax())

    @property
    def varies(self) -> bool:
        """Whether its ends differ by more than rounding or sampling noise could explain."""
        least, most = self.ends
        return bool(self.low[most] > self.high[least] and not np.isclose(self.low[most], self.high[least], 1e-9, 1e-12))

    def said(self, amount: float) -> str:
        return wording.percent(amount) if self.share else wording.number(amount)

    def interval(self, point: int) -> str:
        """Such as ` (48% to 52%)`, or nothing if it is exact."""
        if np.isnan(self.low[point]):
            return " (from one game)"
        return f" ({self.said(self.low[point])} to {self.said(self.high[point])})" if self.sampled else ""

    def told(self, point: int) -> str:
        return self.said(self.values[point]) + self.interval(point)

    def precision(self, which: str) -> str:
        """How far the widest interval reaches, for a chart with no room to draw them."""
        reach = np.fmax.reduce(np.maximum(self.high - self.values, self.values - self.low))
        amount = f"{reach * 100:.2g} points" if self.share else f"{reach:.2g}"
        return f"{which} within ±{amount} (95%)" if reach > 0 else ""
