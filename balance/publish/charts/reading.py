"""Works out what a frame holds: from its `attrs` where they survive, and otherwise from its columns."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from balance import wording
from balance.errors import BadInput, choose
from balance.messages import printable
from balance.publish.charts.measure import Measure

# Each kind of frame, by the columns that it must have. Its settings come before the first of them.
_KINDS = {
    "falls": ("game", "side", "figure", "x", "y"),
    "assumptions": ("setting", "value", "difference"),
    "equilibrium": ("setting", "choice", "probability"),
    "matchups": ("force", "enemy_force", "score"),
    "compare": ("base_score", "changed_score", "difference"),
    "price": ("item", "points"),
    "tune": ("worst_gap",),
    "shares": ("probability",),
    "games": ("game",),
}


@dataclass
class Reading:
    """A frame and the caller's wishes. A chart adds to `remarks` whatever its reader should know."""

    frame: pd.DataFrame
    kind: str
    settings: list[str]
    outcomes: list[str]
    outcome: Any = None  # the one outcome or field to chart
    x: str | None = None  # the setting to put along the bottom
    remarks: list[str] = field(default_factory=list)

    @property
    def varying(self) -> list[str]:
        """The settings that take several values, less those that only follow an earlier one, as a sheet's do."""
        several = [name for name in self.settings if self.frame[name].nunique(dropna=False) > 1]
        several.sort(key=lambda name: name != self.x)
        kept: list[str] = []
        points = self.frame[several].drop_duplicates()
        for name in several:
            if not kept or len(points[[*kept, name]].drop_duplicates()) > len(points[kept].drop_duplicates()):
                kept.append(name)
        return kept

    def is_share(self, column: str, *scores: str) -> bool:
        """Whether a column reads best as a percentage. Without `attrs`, it does if the `scores` all could."""
        if "percent" in self.frame.attrs:
            return column in self.frame.attrs["percent"]
        if "score" in self.frame.attrs:
            return not self.frame.attrs["score"].startswith("mean")
        return all(self.frame[name].dropna().between(0, 1).all() for name in scores or [column] if name in self.frame)

    def measure(self, column: str, share: bool) -> Measure:
        """A column, with the table's own intervals. A row that has none is exact."""
        frame, values = self.frame, self.frame[column].astype(float)
        low, high = (frame.get(end, values).astype(float).fillna(values).to_numpy() for end in ("ci_low", "ci_high"))
        games = frame["games"].fillna(0).to_numpy(float) if "games" in frame else np.zeros(len(frame))
        return Measure(column, values.to_numpy(), low, high, games, share)

    def detail(self) -> str:
        """What was asked, and how it was answered."""
        frame, about = self.frame, self.frame.attrs
        fixed = {name: frame[name].iloc[0] for name in self.settings if frame[name].nunique(dropna=False) == 1}
        fixed = {} if self.kind == "tune" else about.get("values", {}) | fixed
        subject = printable(about.get("title", ""))
        given = wording.point(fixed, fixed.values())
        asked = f"{subject} ({given})" if subject and given else subject or given
        method = []
        if "games" in frame and frame["games"].max() > 0:
            fewest, most = int(frame["games"].min()), int(frame["games"].max())
            method.append(("" if fewest == most else f"{fewest:,} to ") + wording.counted(most, "game"))
            method[0] += " each" if self.varying or self.kind in ("matchups", "assumptions") else ""
        elif about.get("games") or self.kind == "games":
            method.append(wording.counted(len(frame) if self.kind == "games" else about["games"], "game"))
        if about.get("seed") is not None:
            method.append(f"seed {about['seed']}")
        exact = not method and ("fraction" in frame or "command" in about)
        how = "Exact odds" if exact else wording.capital(", ".join(method))
        return " ".join(f"{part.rstrip('.')}.".replace("?.", "?") for part in (asked, *self.remarks, how) if part)


def read(frame: Any, outcome: Any = None, x: str | None = None) -> Reading:
    if not isinstance(frame, pd.DataFrame):
        raise BadInput(f"plot: give a table from odds, run, sweep or another command, not a {type(frame).__name__}.")
    if any(frame.index.names):
        frame = frame.reset_index()
    kind = next((kind for kind, needed in _KINDS.items() if set(needed) <= set(frame.columns)), None)
    if kind is None:
        raise BadInput(
            f"plot: no chart fits a table with the columns {', '.join(map(str, frame.columns[:12]))}. "
            "Keep the result's own columns, such as probability, difference, score, points or worst_gap."
        )
    if frame.empty and not (kind == "falls" and frame.attrs.get("games")):
        raise BadInput("plot: the table has no rows. If it was filtered, check the filter's spelling.")
    first = min(map(list(frame.columns).index, _KINDS[kind]))
    leading = [name for name in frame.columns[:first] if not str(name).startswith("Unnamed: ")]
    outcomes = [name for name in frame.attrs.get("outcomes", ()) if name in frame]
    if kind == "shares" and not outcomes:
        outcomes = ["outcome"] if "outcome" in frame else _outcome_columns(frame, leading)
    known = [name for name in frame.attrs.get("settings", ()) if name in frame and kind == "shares"]
    added = [name for name in frame.columns[first:] if kind == "shares" and _tells_rows_apart(frame, leading, name)]
    settings = [name for name in dict.fromkeys([*leading, *known, *added[:1]]) if name not in outcomes]
    return Reading(frame, kind, settings, outcomes, outcome, x and choose(x, settings, "plot: x", "setting"))


def _tells_rows_apart(frame: pd.DataFrame, leading: list[str], name: str) -> bool:
    """Whether it is a label that the user added to frames before joining them."""
    if not leading or name in ("probability", "fraction", "ci_low", "ci_high", "games"):
        return False
    return bool(frame.duplicated(leading).any() and not frame.duplicated([*leading, name]).any())


def _outcome_columns(frame: pd.DataFrame, leading: Sequence[str]) -> list[str]:
    """The fields begin where the chances at each point first add up to no more than one."""
    for count in range(len(leading)):
        shares = frame["probability"]
        totals = (
            shares.groupby([frame[name] for name in leading[:count]], dropna=False).sum() if count else shares.sum()
        )
        if np.max(totals) < 1 + 1e-6:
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
