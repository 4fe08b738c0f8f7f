"""The one place where a frame is read: from its `attrs` where they survive, and otherwise from its columns."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from balance import wording
from balance.analysis.winners import NOBODY, seats_in, winners
from balance.engine.outcomes import UNDECIDED_NAME
from balance.errors import BadInput, choose
from balance.messages import printable
from balance.publish.drawing.map_labels import Battlefield
from balance.table import Piece, Terrain

CHANCES = ("probability",)  # what marks a table of `odds`, `run` or `sweep`
STRATEGY = ("option", "probability", "reached")  # and one of `choices --states`, whose variables count as settings


@dataclass(frozen=True)
class FrameFacts:
    """What a frame's `attrs` say, under the same names. One from a CSV file has none."""

    command: str = ""
    title: str = ""
    seed: int | None = None
    games: int = 0
    settings: Sequence[str] = ()
    outcomes: Sequence[str] = ()
    values: Mapping[str, Any] = field(default_factory=dict)  # settings that have no column
    score: str = "score"  # in words
    percent: Sequence[str] | None = None  # the columns that are shares
    sides: Sequence[str] = ()
    table: Battlefield | None = None
    changes: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    upgrades: Sequence[str] = ()
    present_gap: float | None = None
    seats: Mapping[str, Any] | None = None  # if the outcome is the winner's number

    @classmethod
    def of(cls, frame: pd.DataFrame) -> "FrameFacts":
        known = {each.name: frame.attrs[each.name] for each in fields(cls) if frame.attrs.get(each.name) is not None}
        if table := known.get("table"):
            terrain = tuple(Piece(**piece | {"kind": Terrain(piece["kind"])}) for piece in table["terrain"])
            known["table"] = Battlefield(table["width"], table["depth"], terrain)
        return cls(**known)


@dataclass
class Reading:
    """A result, and what the caller wants charted of it."""

    frame: pd.DataFrame
    about: FrameFacts
    settings: Sequence[str] = ()
    outcomes: Sequence[str] = ()
    outcome: Any = None  # the one outcome or field to chart
    x: str | None = None  # the setting to put along the bottom
    y: str | None = None  # and up the side
    # A chart adds whatever its reader should know, and says if each row had games of its own.
    remarks: list[str] = field(default_factory=list, init=False)
    rows_played_apart: bool = field(default=False, init=False)

    @cached_property
    def varied(self) -> list[str]:
        """The settings that take several values."""
        return [name for name in self.settings if self.frame[name].nunique(dropna=False) > 1]

    @cached_property
    def varying(self) -> list[str]:
        """The `varied` settings, less those that only follow an earlier one, as a sheet's do."""
        kept: list[str] = []
        points = self.frame[self.varied].drop_duplicates()
        for name in sorted(self.varied, key=lambda name: name != self.x):
            if not kept or len(points[[*kept, name]].drop_duplicates()) > len(points[kept].drop_duplicates()):
                kept.append(name)
        return kept

    def is_share(self, column: str, *scores: str) -> bool:
        """Whether a column reads best as a percentage. Without `attrs`, it does if the `scores` all could."""
        if self.about.percent is not None:
            return column in self.about.percent
        return all(self.frame[name].dropna().between(0, 1).all() for name in scores or [column] if name in self.frame)

    def detail(self) -> str:
        """What was asked, and how it was answered."""
        frame, about = self.frame, self.about
        fixed = {**about.values, **{name: frame[name].iloc[0] for name in self.settings if name not in self.varied}}
        subject, given = printable(about.title), wording.point(fixed, fixed.values())
        asked = f"{subject} ({given})" if subject and given else subject or given
        method = []
        if "games" in frame and frame["games"].max() > 0:
            fewest, most = int(frame["games"][frame["games"] > 0].min()), int(frame["games"].max())
            method.append(("" if fewest == most else f"{fewest:,} to ") + wording.counted(most, "game"))
            method[0] += " each" if self.varying or self.rows_played_apart else ""
            method[0] += " where sampled" if (frame["games"] == 0).any() else ""
        elif about.games:
            method.append(wording.counted(about.games, "game"))
        if about.seed is not None:
            method.append(f"seed {about.seed}")
        exact = not method and ("fraction" in frame or about.command)
        how = "Exact odds" if exact else wording.capital(", ".join(method))
        return " ".join(f"{part.rstrip('.')}.".replace("?.", "?") for part in (asked, *self.remarks, how) if part)


def recognise(frame: Any, kinds: Iterable[tuple[str, ...]]) -> tuple[str, ...]:
    """The first of these sets of columns that the frame has."""
    if not isinstance(frame, pd.DataFrame):
        raise BadInput(f"plot: give a table from odds, run, sweep or another command, not a {type(frame).__name__}.")
    kind = next((each for each in kinds if set(each) <= {*frame.columns, *frame.index.names}), None)
    if kind is None:
        raise BadInput(
            f"plot: no chart fits a table with the columns {', '.join(map(str, frame.columns[:12]))}. "
            "Keep the result's own columns, such as probability, difference, score, points or worst_gap."
        )
    return kind


def read(
    frame: pd.DataFrame,
    kind: tuple[str, ...] = CHANCES,
    outcome: Any = None,
    x: str | None = None,
    y: str | None = None,
) -> Reading:
    """Its settings are the columns before the first of those of its `kind`."""
    about, frame = FrameFacts.of(frame), frame.reset_index() if any(frame.index.names) else frame
    if frame.empty and not about.table:
        raise BadInput("plot: the table has no rows. If it was filtered, check the filter's spelling.")
    if about.seats and "outcome" in frame:
        frame = frame.assign(outcome=winners_named(frame["outcome"], seats_in(frame, about.seats)))
    first = min(map(list(frame.columns).index, kind))
    leading = [name for name in frame.columns[:first] if not str(name).startswith("Unnamed: ")]
    outcomes = [name for name in about.outcomes if name in frame]
    if kind == CHANCES:
        outcomes = outcomes or (["outcome"] if "outcome" in frame else _outcome_columns(frame, leading))
        added = [name for name in frame.columns[first:] if _tells_rows_apart(frame, leading, name)]
        leading += [*(name for name in about.settings if name in frame), *added[:1]]
    settings = [name for name in dict.fromkeys(leading) if name not in outcomes]
    if y and kind != STRATEGY:
        raise BadInput("plot: y is only for a strategy, from `choices` with --states. Give x alone.")
    noun = "variable" if kind == STRATEGY else "setting"
    x, y = (name and choose(name, settings, f"plot: {axis}", noun) for axis, name in (("x", x), ("y", y)))
    return Reading(frame, about, settings, outcomes, outcome, x, y)


def seat_name(seat: int) -> str:
    return "draw" if seat == NOBODY else f"player {seat}"


def winners_named(outcomes: pd.Series, seats: np.ndarray | int) -> pd.Series:
    """So that nothing takes a winner's number for an amount."""
    named = pd.Series(winners(outcomes, seats), outcomes.index).map(seat_name)
    return named.where(outcomes != UNDECIDED_NAME, UNDECIDED_NAME)


def _tells_rows_apart(frame: pd.DataFrame, leading: list[str], name: str) -> bool:
    """Whether it is a label that the user added to frames before joining them."""
    if not leading or name in ("probability", "fraction", "ci_low", "ci_high", "games"):
        return False
    return bool(frame.duplicated(leading).any() and not frame.duplicated([*leading, name]).any())


def _outcome_columns(frame: pd.DataFrame, leading: Sequence[str]) -> list[str]:
    """The fields begin where the chances at each point first add up to no more than one."""
    for count in range(len(leading)):
        if np.bincount(grouped(frame, leading[:count])[0], frame["probability"].fillna(0)).max() < 1 + 1e-6:
            return list(leading[count:])
    return []


def is_numeric(column: pd.Series | pd.Index) -> bool:
    return column.dtype.kind in "iuf" and not column.hasnans


def levels(column: pd.Series) -> list[Any]:
    """A setting's values: numbers upwards, and anything else in the order given."""
    found = column.drop_duplicates()
    return (found.sort_values() if is_numeric(column) else found).tolist()


def places(column: pd.Series) -> np.ndarray:
    """Where each row's value stands among the `levels`."""
    return pd.factorize(column, sort=is_numeric(column), use_na_sentinel=False)[0]


def grouped(frame: pd.DataFrame, names: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """Each row's group, numbered in the order of these columns' `levels`, and the first row of each group."""
    group = np.zeros(len(frame), int)
    for name in names:
        group = np.unique(group * len(frame) + places(frame[name]), return_inverse=True)[1]
    return group, np.unique(group, return_index=True)[1]
