"""Builds the tables that questions return."""

from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from balance.analysis.winners import seats_of, with_seats
from balance.contract.settings import plain
from balance.engine.outcomes import UNDECIDED_NAME, Outcome, OutcomeShape
from balance.engine.play import Play
from balance.engine.sampling.intervals import wilson
from balance.engine.sampling.tally import Batch, Tally
from balance.subjects import Grid
from balance.version import __version__

SHARE_COLUMNS = ("probability", "ci_low", "ci_high", "games")


def grid_frame(
    grid: Grid, rows: Iterable[tuple[Any, ...]], results: Sequence[str], command: str, **facts: Any
) -> pd.DataFrame:
    """A frame of rows that each hold a point of the grid and then the `results` columns.

    Its `attrs` say what was asked, in plain data, so that it can be charted, saved and asked again.
    """
    count = len(grid.columns)
    columns = [typed_column(values) for values in list(zip(*rows)) or [()] * (count + len(results))]
    return framed(
        dict(zip(grid.columns, columns)), dict(zip(results, columns[count:])), about_grid(grid, command), **facts
    )


def framed(
    settings: Mapping[str, Any], results: Mapping[str, Any], about: dict[str, Any], **facts: Any
) -> pd.DataFrame:
    """The settings' columns and then the results'. A setting that is named like a result gets a prefix."""
    named = {f"setting.{name}" if name in results else name: column for name, column in settings.items()}
    columns = {**named, **results}
    frame = pd.DataFrame(dict(enumerate(columns.values())), copy=False)
    frame.columns = pd.Index(typed_column(list(columns)))
    frame.attrs = about | {"settings": list(named)} | facts
    return frame


def about_grid(grid: Grid, command: str) -> dict[str, Any]:
    about = {"command": command, "subject": grid.subject.name, "title": grid.subject.title, "version": __version__}
    return about | about_variants([each.record for each in grid.subject.variants])


def about_variants(records: list[dict[str, str]], key: str = "variants") -> dict[str, Any]:
    return {key: records} if records else {}


def without(frame: pd.DataFrame, hidden: Iterable[str]) -> pd.DataFrame:
    """For a terminal. It also drops the columns that say nothing: empty ones, and the intervals of exact results."""
    blank = [name for name in ("beaten_by", "fraction", "games_to_settle") if name in frame and not frame[name].any()]
    exact = [] if "seed" in frame.attrs else ["ci_low", "ci_high", "games"]
    return frame.drop(columns=[*hidden, *blank, *exact], errors="ignore")


def typed_column(values: Sequence[Any]) -> Any:
    kinds = set(map(type, values))
    if kinds <= {int} or kinds == {float} or kinds == {bool}:
        return list(values)
    labels = list(map(plain, values))
    is_arrow = getattr(pd.api.types.pandas_dtype("str"), "storage", "") == "pyarrow"  # as it is from pandas 3
    if is_arrow and all(type(each) is str and each.isascii() for each in labels):
        return _arrow_texts(labels)
    column = pd.Series(labels, dtype=object)
    # Left to itself, pandas would turn a None among whole numbers into floats.
    return column if type(None) in kinds else column.infer_objects()


def _arrow_texts(texts: list[str]) -> pd.Series:
    """What pandas would make. Its own way has pyarrow load more of itself, which takes longer than most odds do."""
    import pyarrow as pa

    ends = np.cumsum([0, *map(len, texts)], dtype=np.int64)
    held = pa.LargeStringArray.from_buffers(len(texts), pa.py_buffer(ends), pa.py_buffer("".join(texts).encode()))
    return pd.Series(pd.arrays.ArrowStringArray(held, dtype=pd.StringDtype(na_value=np.nan)), copy=False)


def outcome_names(shape: OutcomeShape, taken: Sequence[str]) -> list[str]:
    return [f"outcome.{name}" if name in taken else name for name in shape.names]


def spread(values: Sequence[Any], positions: np.ndarray) -> pd.Series:
    """A column that has the value at each of these positions."""
    return pd.Series(typed_column(values)).take(positions).reset_index(drop=True)


class PackedRows:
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
        columns = {name: spread([each[n] for each in self._labels], labels) for n, name in enumerate(names)}
        return points, columns, games, np.frombuffer(self._numbers).reshape(-1, self._width)[order].T


class Shares:
    """The share of each outcome at each point, with its interval. Points come in any order, each with its number."""

    def __init__(self) -> None:
        self._rows, self.outcomes = PackedRows(1), ["outcome"]
        self._seats: dict[int, int] = {}

    def add(self, point: int, shape: OutcomeShape, tally: Tally, seats: int = 0) -> None:
        """With `seats`, the outcome is the winner's number."""
        games = tally.games
        if seats:
            self._seats[point] = seats
        self.outcomes, rows = _labelled(shape, frozenset(tally.counts).union((seat,) for seat in range(seats)))
        for outcome, labels in rows:
            self._rows.add(point, labels, games, tally.counts[outcome])

    def columns(self) -> tuple[np.ndarray, dict[str, Any]]:
        """The number of each row's point, and the result columns."""
        points, outcomes, games, (hits,) = self._rows.in_order(self.outcomes)
        return points, outcomes | dict(zip(SHARE_COLUMNS, (hits / games, *wilson(hits, games), games)))

    def seated(self, frame: pd.DataFrame, points: np.ndarray) -> pd.DataFrame:
        """The finished table, with what it needs if its outcomes are winners."""
        if not self._seats:
            return frame
        return with_seats(frame, points, pd.Series(points).map(self._seats).fillna(0).to_numpy(int))


@lru_cache(16)
def _labelled(shape: OutcomeShape, seen: frozenset[Outcome]) -> tuple[list[str], list[tuple[Outcome, tuple[Any, ...]]]]:
    """The outcome's columns, and a point's rows. Most points of a grid have the same."""
    outcomes = shape.in_order([*shape.named_outcomes(), *seen])
    return outcome_names(shape, SHARE_COLUMNS), [(each, shape.labels(each)) for each in outcomes]


def share_frame(
    grid: Grid, tallies: Iterable[tuple[tuple[Any, ...], Play, Tally]], command: str, **facts: Any
) -> pd.DataFrame:
    """The `Shares` of these points of the grid."""
    shares, points = Shares(), list[tuple[Any, ...]]()
    for point, play, tally in tallies:
        shares.add(len(points), play.shape, tally, seats_of(play))
        points.append(point)
    numbers, results = shares.columns()
    settings = {name: spread(values, numbers) for name, values in zip(grid.columns, zip(*points))}
    frame = framed(settings, results, about_grid(grid, command), outcomes=list(shares.outcomes), **facts)
    return shares.seated(frame, numbers)


def game_frames(play: Play, batches: Iterable[Batch], some_undecided: bool) -> Iterator[pd.DataFrame]:
    """One row for each game. With `some_undecided` the outcome's columns hold objects, in every frame alike."""
    fields, names = [*play.shape.fields, *play.measures], outcome_names(play.shape, ["game"])
    names += [field.name for field in play.measures]
    for batch in batches:
        columns = {"game": np.arange(batch.first, batch.first + batch.games)}
        for line, (name, field, words) in enumerate(zip(names, fields, batch.columns)):
            words[batch.undecided] = next(iter(field.labels), 0)
            columns[name] = field.column(words)
            if some_undecided and line < len(play.shape.fields):
                columns[name] = columns[name].astype(object)
                columns[name][batch.undecided] = UNDECIDED_NAME
        yield pd.DataFrame(columns)
