"""What most charts draw: an estimate at each point."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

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
    sides: tuple[str, str] | None = None  # if it is a contest's score, where 50% is an even game

    @classmethod
    def of(cls, name: str, estimates: Iterable[Estimate], share: bool = True) -> "Measure":
        values, low, high, games = np.array(list(estimates), float).T
        return cls(name, values, low, high, games, share)

    @classmethod
    def in_column(cls, frame: pd.DataFrame, column: str, share: bool, name: str = "") -> "Measure":
        """With the table's own intervals, where it has them."""
        values, games = frame[column].to_numpy(float), np.nan_to_num(np.asarray(frame.get("games", 0), float))
        low, high = (np.asarray(frame.get(end, values), float) for end in ("ci_low", "ci_high"))
        low, high = (np.where(np.isnan(end) & (games == 0), values, end) for end in (low, high))
        return cls(name, values, low, high, np.broadcast_to(games, values.shape), share)

    def in_points(self) -> "Measure":
        """Shares as percentage points, which is how their differences are told."""
        if not self.share:
            return self
        name = f"{self.name}, in percentage points"
        return Measure(name, 100 * self.values, 100 * self.low, 100 * self.high, self.games, share=False)

    def __getitem__(self, point: int) -> Estimate:
        return Estimate(self.values.item(point), self.low.item(point), self.high.item(point), int(self.games[point]))

    def at(self, points: np.ndarray) -> "Measure":
        values, low, high, games = (each[points] for each in (self.values, self.low, self.high, self.games))
        return replace(self, values=values, low=low, high=high, games=games)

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
        return " ({1} to {2})".format(*self._with_ends(point)) if self.sampled else ""

    def told(self, point: int) -> str:
        return self._with_ends(point)[0] + self.interval(point)

    def _with_ends(self, point: int) -> list[str]:
        """A mean gets more decimals where it would read the same as an end of its interval."""
        found = self[point]
        said = list(map(self.said, found[:3]))
        if self.share or len(set(said)) == 3 or not 1e-9 < found.margin < np.inf:
            return said
        return [wording.amount(each, False, wording.decimals(found, False)).replace("-", "−") for each in found[:3]]

    def marked(self, point: int) -> str:
        """As `told`, where the intervals of some points may be unknown."""
        return self.told(point) if self.high[point] > self.low[point] else self.said(self.values[point])

    @property
    def reach(self) -> float:
        """How far the widest interval reaches."""
        return np.fmax.reduce(np.maximum(self.high - self.values, self.values - self.low))

    def precision(self, which: str) -> str:
        """For a chart with no room to draw the intervals."""
        amount = wording.points(f"{self.reach * 100:.2g}") if self.share else f"{self.reach:.2g}"
        return f"{which} within ±{amount} (95%)" if self.reach > 0 else ""
