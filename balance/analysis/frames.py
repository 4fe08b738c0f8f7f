"""Builds the tables that questions return."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from balance.contract.settings import plain
from balance.engine.intervals import wilson
from balance.engine.outcomes import UNDECIDED_NAME, Shape
from balance.engine.play import Play
from balance.engine.records import Batch, Tally
from balance.subjects import Grid
from balance.version import __version__

SHARE_COLUMNS = ("probability", "ci_low", "ci_high", "games")


def grid_frame(
    grid: Grid, rows: Iterable[tuple[Any, ...]], results: Sequence[str], command: str, **facts: Any
) -> pd.DataFrame:
    """A frame of rows that each hold a point of the grid and then the `results` columns.

    Its `attrs` say what was asked, in plain data, so that it can be charted, saved and asked again.
    """
    names = [f"setting.{column}" if column in results else column for column in grid.columns]
    columns = list(zip(*rows)) or [()] * (len(names) + len(results))
    frame = pd.DataFrame({name: typed_column(values) for name, values in zip([*names, *results], columns)})
    about = {"command": command, "subject": grid.subject.name, "title": grid.subject.title, "version": __version__}
    frame.attrs = about | {"settings": names} | facts
    return frame


def typed_column(values: Sequence[Any]) -> Any:
    kinds = set(map(type, values))
    if kinds <= {int} or kinds == {float} or kinds == {bool}:
        return list(values)
    # Left to itself, pandas would turn a None among whole numbers into floats.
    return (
        pd.Series([plain(value) for value in values], dtype=object).infer_objects()
        if type(None) not in kinds
        else pd.Series(map(plain, values), dtype=object)
    )


def outcome_names(shape: Shape, taken: Sequence[str]) -> list[str]:
    return [f"outcome.{name}" if name in taken else name for name in shape.names]


def share_frame(
    grid: Grid, tallies: Iterable[tuple[tuple[Any, ...], Shape, Tally]], command: str, **facts: Any
) -> pd.DataFrame:
    """The share of each outcome at each point, with its interval."""
    rows, names = [], ["outcome"]
    for point, shape, tally in tallies:
        games, names = tally.games, outcome_names(shape, SHARE_COLUMNS)
        for outcome in shape.in_order([*shape.named_outcomes(), *tally.counts]):
            rows.append((*point, *shape.labels(outcome), tally.counts[outcome], 0, 0, games))
    frame = grid_frame(grid, rows, [*names, *SHARE_COLUMNS], command, outcomes=names, **facts)
    frame["ci_low"], frame["ci_high"] = wilson(frame["probability"], frame["games"])
    frame["probability"] /= frame["games"]
    return frame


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
