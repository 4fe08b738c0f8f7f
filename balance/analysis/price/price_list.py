"""A fit as a price list, set beside the designer's own."""

import itertools
import math
from typing import NamedTuple

import numpy as np

from balance.analysis.price.items import Item
from balance.analysis.price.regression import Fit
from balance.analysis.price.wares import Wares
from balance.engine.sampling.intervals import Estimate, Z
from balance.errors import BadInput

TOO_DEAR, TOO_CHEAP = "costs too much", "costs too little"
_CLOSE_ENOUGH = 0.1  # a listed price that is off by less than this share is not flagged


class Price(NamedTuple):
    item: str
    points: Estimate  # of one figure; for an upgrade, what it adds
    listed: float  # NaN if the designer gave none
    flag: str


class PriceList:
    """If the base adds nothing that can be measured, no ratio to it has bounds, and the clearest unit stands in."""

    def __init__(self, wares: Wares, fit: Fit) -> None:
        self.wares, self.base, self.base_points = wares, wares.base, wares.base_points
        if fit.clarity[self.base] <= Z:
            self.base = max(wares.units, key=lambda number: fit.clarity[number])
            self.base_points = wares.items[self.base].listed or wares.base_points
        if fit.clarity[self.base] <= Z:
            raise BadInput(
                "No unit adds measurably to the chance of winning, so there is nothing to scale prices by. "
                "Give more --games, or use `balance run` to see whether the scenario's games are decided at all."
            )
        self._fit = fit
        self.figure_points = fit.worth * self.base_points / fit.worth[self.base]
        scale, one = self._listed_scale(), np.eye(len(wares.items))
        self.lines = []
        for number, item in enumerate(wares.items):
            figures = one[number] if item.upgrades is None else one[number] - one[item.upgrades]
            points = fit.points(figures, self.base, self.base_points)
            listed = math.nan if item.listed is None else item.listed * scale
            self.lines.append(Price(item.name, points, listed, _flag(points, listed)))

    @property
    def widest(self) -> float:
        return max(line.points.margin for line in self.lines)

    def bargains(self) -> list[tuple[str, Estimate]]:
        """The advantages that cost less than nothing: a figure, an upgrade, or one unit over a strictly worse one."""
        items, found = self.wares.items, []
        for number, (item, line) in enumerate(zip(items, self.lines)):
            if line.points.value < 0 and (item.upgrades is None or self.wares.outclasses(number, item.upgrades)):
                found.append((f"{item.name} is an advantage", line.points))
        for number, other in itertools.permutations(self.wares.units, 2):
            if self.figure_points[number] < self.figure_points[other] and self.wares.outclasses(number, other):
                figures = np.eye(len(items))[number] - np.eye(len(items))[other]
                said = f"a change from {items[other].name} to {items[number].name} is an advantage"
                found.append((said, self._fit.points(figures, self.base, self.base_points)))
        return sorted(found, key=lambda each: each[1].high)

    def counts(self, force: np.ndarray) -> list[tuple[Item, int]]:
        """What a force has, its most numerous item first."""
        return [(self.wares.items[n], int(force[n])) for n in np.argsort(-force, kind="stable") if force[n]]

    def _listed_scale(self) -> float:
        """What brings the designer's points to ours: the two agree on the base or, if it has none, on their sum."""
        if own := self.wares.items[self.base].listed:
            return self.base_points / own
        pairs = [(ours, item.listed) for ours, item in zip(self.figure_points, self.wares.items) if item.listed]
        total = sum(ours for ours, _ in pairs)
        return float(total / sum(theirs for _, theirs in pairs)) if total > 0 else 1.0


def _flag(points: Estimate, listed: float) -> str:
    if abs(listed - points.value) <= _CLOSE_ENOUGH * listed:
        return ""
    return TOO_DEAR if listed > points.high else TOO_CHEAP if listed < points.low else ""
