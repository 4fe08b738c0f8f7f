"""A table of chances, laid out with one dimension for each setting that varies."""

import math
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from balance import wording
from balance.contract.seats import Seated
from balance.contract.settings import REQUIRED, Setting, class_form, plain
from balance.errors import fold
from balance.publish.charts.chances import Chances
from balance.publish.charts.measure import Measure
from balance.publish.charts.reading import levels, places, read
from balance.subjects import Subject
from balance.subjects.mechanic import MechanicSubject

Cell = tuple[int, ...]


class OddsGrid:
    """`subject` is what was played, if it is at hand. A cell that the table lacks holds NaN."""

    def __init__(self, frame: pd.DataFrame, subject: Subject | None = None) -> None:
        self.data, self.subject, self.exact = frame, subject, "fraction" in frame
        word = subject.mechanic.measures if isinstance(subject, MechanicSubject) else ""
        if word and word not in frame and frame.attrs["outcomes"] == ["outcome"]:
            frame = frame.rename(columns={"outcome": word})
            frame.attrs = self.data.attrs | {"outcomes": [word]}
        self.frame = frame
        self.reading = read(frame)
        self.chances = Chances(self.reading)
        points = self.chances.points
        if math.prod(points[name].nunique(dropna=False) for name in points) > 50 * len(points):  # a sheet's rows
            points = pd.DataFrame({"row": [f"#{n + 1}" for n in range(len(points))]})
        self.names: list[str] = list(points)
        self.levels = [levels(points[name]) for name in points]
        self.shape = tuple(map(len, self.levels))
        self._cells = np.ravel_multi_index([places(points[name]) for name in points], self.shape) if self.names else 0
        self.points = self.spread(np.arange(len(points)))

    def spread(self, values: Any) -> np.ndarray:
        """One value for each point, put in its cell."""
        cells = np.full(math.prod(self.shape), np.nan)
        cells[np.atleast_1d(self._cells)] = values
        return cells.reshape(self.shape)

    @cached_property
    def score(self) -> Measure | None:
        return self.chances.score()

    def setting(self, column: str) -> Setting | None:
        found = self.subject.matches(column.removeprefix("setting.")) if self.subject else []
        return found[0] if len(found) == 1 else None

    def values(self, point: int) -> dict[str, Any]:
        """The checked settings of a point, by full name."""
        row = self.frame.iloc[[int(np.argmax(self.chances.point == point))]].to_dict("records")[0]
        given = [(self.setting(name), row[name]) for name in self.reading.settings if not pd.isna(row[name])]
        return {setting.name: setting.read(value, setting.name) for setting, value in given if setting}

    def place(self, point: int) -> str:
        """What sets a point apart from the others."""
        return wording.circumstances(self.chances.points.iloc[[point]].to_dict("records")[0])

    def usual(self, axis: int) -> Any:
        setting = self.setting(self.names[axis])
        return plain(setting.default) if setting else None

    def unvaried(self) -> list[tuple[Setting, Any]]:
        """The subject's own settings that are the same at every point, with their values. Rules are not among them."""
        if not self.subject:
            return []
        rules = class_form(self.subject.ruleset.rules).settings if self.subject.ruleset else {}
        varied = [self.setting(name) for name in self.reading.settings if self.frame[name].nunique(dropna=False) > 1]
        given = self.values(0)
        return [
            (each, given.get(name, each.default))
            for name, each in self.subject.settings.items()
            if name not in rules and each not in varied and given.get(name, each.default) is not REQUIRED
        ]

    @cached_property
    def _seated(self) -> list[Seated]:
        """Going by the columns alone, since a saved sweep may have no subject at hand."""
        return [Seated.in_rule(fold(wording.words(name)).replace(" ", "_")) for name in self.names]

    def seat(self, axis: int) -> int:
        """Whose setting it is. One that both seats share counts as the first's."""
        return self._seated[axis].seat

    def rival(self, axis: int) -> int | None:
        """The axis that is the second seat's twin of this one."""
        twin = self._seated[axis]._replace(seat=1)
        return self._seated.index(twin) if twin in self._seated and not self.seat(axis) else None
