"""Gathers finished points, in any order, into a sweep's tables. It keeps numbers only, so it is no larger than they."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from balance.analysis.evaluation.columns import GameColumns, read_layout
from balance.analysis.frames import PackedRows, Shares, about_variants, framed, spread
from balance.analysis.sweeps.manifest import Manifest
from balance.engine.outcomes import Field, OutcomeShape
from balance.engine.sampling.intervals import Estimate
from balance.engine.sampling.tally import Tally

MEASURE_COLUMNS = ("measure", "mean", "ci_low", "ci_high", "games")


class SweepResults:
    def __init__(self, manifest: Manifest, measured: bool) -> None:
        self._manifest, self._measured = manifest, measured
        self._shares, self._means = Shares(), PackedRows(3)
        self.has_means = False

    def add(self, index: int, layout_text: str, tally: Tally) -> None:
        layout = read_layout(layout_text)
        self._shares.add(index, layout.shape, tally, layout.seats)
        self.has_means = self._measured and (self.has_means or has_measures(layout))
        if self.has_means and (decided := tally.games - tally.counts[None]):
            for name, mean in _means(layout, tally, decided):
                self._means.add(index, (name,), decided, *mean[:3])

    @cached_property
    def shares(self) -> pd.DataFrame:
        points, results = self._shares.columns()
        return self._shares.seated(self._frame(points, results, "sweep", self._shares.outcomes), points)

    @cached_property
    def means(self) -> pd.DataFrame:
        points, measures, games, numbers = self._means.in_order(["measure"])
        return self._frame(
            points, measures | dict(zip(MEASURE_COLUMNS[1:], (*numbers, games))), "measures", ["measure"]
        )

    def _frame(self, points: np.ndarray, results: dict[str, Any], command: str, outcomes: list[str]) -> pd.DataFrame:
        manifest, settings, stride = self._manifest, dict[str, Any](), self._manifest.points
        for axis, size in zip(manifest.grid, manifest.sizes):
            stride //= size
            settings |= {column.name: spread(column.values, points // stride % size) for column in axis}
        about = {"command": command, "subject": manifest.subject, "title": manifest.title, "version": manifest.version}
        return framed(
            settings, results, about | about_variants(manifest.variants), outcomes=list(outcomes), seed=manifest.seed
        )


def has_measures(layout: GameColumns) -> bool:
    return bool(layout.measures or (_numbers(layout.shape) and not layout.seats))


def _numbers(shape: OutcomeShape) -> list[tuple[int, Field]]:
    """The fields of an outcome that have a mean."""
    return [
        (n, each) for n, each in enumerate(shape.fields) if not each.labels or (each.kind is bool and shape.is_tuple)
    ]


def _means(layout: GameColumns, tally: Tally, games: int) -> Iterator[tuple[str, Estimate]]:
    moments = []
    for line, field in _numbers(layout.shape):
        words = [(outcome[line], count) for outcome, count in tally.counts.items() if outcome]
        moments.append((field, sum(word * n for word, n in words), sum(word * word * n for word, n in words)))
    moments += zip(layout.measures, tally.sums, tally.squares)
    for field, total, squares in moments:
        if field.kind is bool:
            yield field.name, Estimate.share(total, games)
        elif field.labels:  # a side, 0 or 1, or −1 for neither; the two sums give the count of each
            for word, hits in ((0, games - squares), (1, (squares + total) // 2)):
                yield f"{field.name}.{field.labels[word]}", Estimate.share(hits, games)
        else:
            yield field.name, Estimate.mean(total, squares, games)
