"""Gathers finished points, in any order, into a sweep's tables. It keeps numbers only, so it is no larger than they."""

from array import array
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from balance.analysis.frames import SHARE_COLUMNS, outcome_names, typed_column
from balance.analysis.sweeps.layout import Layout, read_layout
from balance.analysis.sweeps.manifest import Manifest
from balance.engine.intervals import whole_mean, wilson
from balance.engine.outcomes import Field, Outcome, Shape
from balance.engine.records import Tally

MEASURE_COLUMNS = ("measure", "mean", "ci_low", "ci_high", "games")


class _Rows:
    """Each row has a point, a label, the games and some numbers."""

    def __init__(self, width: int) -> None:
        self._width, self._whole, self._numbers = width, array("q"), array("d")
        self._labels: dict[tuple[Any, ...], int] = {}

    def add(self, point: int, label: tuple[Any, ...], games: int, *numbers: float) -> None:
        self._whole.extend((point, self._labels.setdefault(label, len(self._labels)), games))
        self._numbers.extend(numbers)

    def in_order(self, names: list[str]) -> tuple[np.ndarray, dict[str, Any], np.ndarray, np.ndarray]:
        """The points, the columns of the labels, the games and the numbers."""
        whole = np.frombuffer(self._whole, np.int64).reshape(-1, 3)
        order = np.argsort(whole[:, 0], kind="stable")
        points, labels, games = whole[order].T
        columns = {name: _spread([each[n] for each in self._labels], labels) for n, name in enumerate(names)}
        return points, columns, games, np.frombuffer(self._numbers).reshape(-1, self._width)[order].T


class Tables:
    def __init__(self, manifest: Manifest, measured: bool) -> None:
        self._manifest, self._measured = manifest, measured
        self._shares, self._means = _Rows(1), _Rows(3)
        self._outcomes = ["outcome"]

    def add(self, index: int, layout_text: str, tally: Tally) -> None:
        games = tally.games
        self._outcomes, rows = _labelled(layout_text, frozenset(tally.counts))
        for outcome, labels in rows:
            self._shares.add(index, labels, games, tally.counts[outcome])
        if self._measured and (decided := games - tally.counts[None]):
            for name, *numbers in _means(read_layout(layout_text), tally, decided):
                self._means.add(index, (name,), decided, *numbers)

    def shares(self) -> pd.DataFrame:
        points, outcomes, games, (hits,) = self._shares.in_order(self._outcomes)
        results = outcomes | dict(zip(SHARE_COLUMNS, (hits / games, *wilson(hits, games), games)))
        return self._frame(points, results, "sweep", self._outcomes)

    def means(self) -> pd.DataFrame:
        points, measures, games, numbers = self._means.in_order(["measure"])
        return self._frame(
            points, measures | dict(zip(MEASURE_COLUMNS[1:], (*numbers, games))), "measures", ["measure"]
        )

    def _frame(self, points: np.ndarray, results: dict[str, Any], command: str, outcomes: list[str]) -> pd.DataFrame:
        manifest, settings, stride = self._manifest, {}, self._manifest.points
        for axis, size in zip(manifest.grid, manifest.sizes):
            stride //= size
            for column in axis:
                name = f"setting.{column.name}" if column.name in results else column.name
                settings[name] = _spread(column.values, points // stride % size)
        frame = pd.DataFrame(settings | results, copy=False)
        about = {"command": command, "subject": manifest.subject, "title": manifest.title, "version": manifest.version}
        frame.attrs = about | {"settings": list(settings), "outcomes": list(outcomes), "seed": manifest.seed}
        return frame


@lru_cache(16)
def _labelled(layout_text: str, seen: frozenset[Outcome]) -> tuple[list[str], list[tuple[Outcome, tuple[Any, ...]]]]:
    """The outcome's columns, and a point's rows. Most points of a grid have the same."""
    shape = read_layout(layout_text).shape
    outcomes = shape.in_order([*shape.named_outcomes(), *seen])
    return outcome_names(shape, SHARE_COLUMNS), [(each, shape.labels(each)) for each in outcomes]


def has_measures(layout: Layout) -> bool:
    return bool(layout.measures or _numbers(layout.shape))


def _numbers(shape: Shape) -> list[tuple[int, Field]]:
    """The fields of an outcome that have a mean."""
    return [
        (n, each) for n, each in enumerate(shape.fields) if not each.labels or (each.kind is bool and shape.is_tuple)
    ]


def _means(layout: Layout, tally: Tally, games: int) -> Iterator[tuple[str, float, float, float]]:
    moments = []
    for line, field in _numbers(layout.shape):
        words = [(outcome[line], count) for outcome, count in tally.counts.items() if outcome]
        moments.append((field, sum(word * n for word, n in words), sum(word * word * n for word, n in words)))
    moments += zip(layout.measures, tally.sums, tally.squares)
    for field, total, squares in moments:
        if field.kind is bool:
            yield field.name, total / games, *wilson(total, games)
        elif field.labels:  # a side, 0 or 1, or −1 for neither; the two sums give the count of each
            for word, hits in ((0, games - squares), (1, (squares + total) // 2)):
                yield f"{field.name}.{field.labels[word]}", hits / games, *wilson(hits, games)
        else:
            yield field.name, *whole_mean(total, squares, games)


def _spread(values: list[Any], positions: np.ndarray) -> pd.Series:
    return pd.Series(typed_column(values)).take(positions).reset_index(drop=True)
