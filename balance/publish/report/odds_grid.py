"""A table of chances, laid out with one dimension for each setting that varies."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from balance import wording
from balance.analysis.choices.options import plays_as
from balance.contract.seats import Seated
from balance.contract.settings import REQUIRED, Setting, plain
from balance.dice.choices import Player
from balance.engine.chances import NoExactOdds, best_play
from balance.engine.play import Play
from balance.errors import fold
from balance.publish.reading import grouped, levels, places, read
from balance.publish.reading.chances import JOINT, Chances, joint
from balance.subjects import Subject
from balance.subjects.mechanic import MechanicSubject
from balance.subjects.players import OF_PLAYERS

_MOST_VALUES, _QUICK_STATES = 10, 5000


class OddsGrid(Chances):
    """`subject` is given if it is at hand, and `measures` for a whole game. A cell that the table lacks holds NaN."""

    def __init__(self, frame: pd.DataFrame, subject: Subject | None, measures: pd.DataFrame | None = None) -> None:
        self.data, self.subject, self.measures, self.exact = frame, subject, measures, "fraction" in frame
        reading = read(frame)
        word = subject.mechanic.measures if isinstance(subject, MechanicSubject) else ""
        if word and word not in frame and reading.outcomes == ["outcome"]:
            reading = replace(reading, frame=frame.rename(columns={"outcome": word}), outcomes=[word])
        super().__init__(reading)
        points = self.points
        if math.prod(points[name].nunique(dropna=False) for name in points) > 50 * len(points):  # a sheet's rows
            points = pd.DataFrame({"row": [f"#{n + 1}" for n in range(len(points))]})
        self.axes: list[str] = list(points)
        self.levels = [levels(points[name]) for name in points]
        self.shape = tuple(map(len, self.levels))
        self._cells = np.ravel_multi_index([places(points[name]) for name in points], self.shape) if self.axes else 0
        self.point_in = self.spread(np.arange(len(points)))
        # Going by the columns alone, since a saved sweep may have no subject at hand.
        self.seated = [Seated.in_rule(fold(wording.words(name)).replace(" ", "_")) for name in self.axes]

    def each_outcome_once(self) -> Chances:
        """For looking up: several fields make one outcome, however many there are, and repeated rows one point."""
        reading, fields = self.reading, list(self.reading.outcomes)
        frame = reading.frame.drop_duplicates([*reading.settings, *fields])
        if len(fields) == 1:
            return self if len(frame) == len(reading.frame) else Chances(replace(reading, frame=frame))
        which, firsts = grouped(frame, fields)
        names = np.array([joint(fields, each) for each in frame[fields].iloc[firsts].itertuples(index=False)], object)
        return Chances(replace(reading, frame=frame.assign(**{JOINT: names[which]}), outcomes=[JOINT]))

    def spread(self, values: Any) -> np.ndarray:
        """One value for each point, put in its cell."""
        cells = np.full(math.prod(self.shape), np.nan)
        cells[np.atleast_1d(self._cells)] = values
        return cells.reshape(self.shape)

    def setting(self, column: str) -> Setting | None:
        found = self.subject.matches(column.removeprefix("setting.")) if self.subject else []
        return found[0] if len(found) == 1 else None

    def values(self, point: int) -> dict[str, Any]:
        """The checked settings of a point, by full name."""
        row = self.reading.frame.iloc[[self.firsts[point]]].to_dict("records")[0]
        given = [(self.setting(name), row[name]) for name in self.reading.settings if not pd.isna(row[name])]
        return {setting.name: setting.read(value, setting.name) for setting, value in given if setting}

    def place(self, point: int) -> str:
        """What sets a point apart from the others."""
        return wording.circumstances(self.points.iloc[[point]].to_dict("records")[0])

    def usual(self, axis: int) -> Any:
        setting = self.setting(self.axes[axis])
        return plain(setting.default) if setting else None

    def unvaried(self) -> list[tuple[Setting, Any]]:
        """The subject's own settings that are the same at every point, with their values."""
        if not self.subject:
            return []
        varied = list(map(self.setting, self.reading.varied))
        own = own_values(self.subject, self.values(0)).items()
        return [(each, value) for each, value in own if each not in varied and value is not REQUIRED]

    def held(self) -> str:
        """A roll's `unvaried` settings, as a sentence."""
        fixed = {each.name: plain(value) for each, value in self.unvaried() if value is not None}
        is_roll = self.subject and not self.subject.seats.on_table
        return f"That is with {wording.circumstances(fixed)}." if fixed and is_roll else ""

    def rival(self, axis: int) -> int | None:
        """The axis that is the second seat's twin of this one."""
        twin = self.seated[axis]._replace(seat=1)
        return self.seated.index(twin) if twin in self.seated and not self.seated[axis].seat else None


def own_values(subject: Subject, given: Mapping[str, Any]) -> dict[Setting, Any]:
    """The present value of each setting that is neither a rule nor about the players."""
    own = (each for name, each in subject.settings.items() if name not in subject.rules and name not in OF_PLAYERS)
    return {each: given.get(each.name, each.default) for each in own}


def is_large(play: Play) -> bool:
    """Whether it has choices and no quick solution, so that a report should solve no point that was not asked for."""
    if not play.players.sites:
        return False
    try:
        return plays_as(play, Player.LOOKAHEAD) or len(best_play(play).graph) > _QUICK_STATES
    except NoExactOdds:
        return True


def nearby(setting: Setting, present: Any) -> list[Any]:
    """All its values if they are few, and otherwise some around the present one."""
    if setting.choices:
        return list(setting.choices)
    low, high = setting.low, setting.high
    if setting.kind is int and low is not None and high is not None and high - low < _MOST_VALUES:
        return list(range(math.ceil(low), math.floor(high) + 1))
    if present is REQUIRED or not wording.is_number(present):
        return []
    if low is None:
        low = min(present, 1 if setting.kind is int else 0) if present >= 0 else -math.inf
    if high is None:
        high = 1 if setting.kind is float and 0 <= present <= 1 else math.inf
    step = max(1, abs(present) // 8) if setting.kind is int else abs(present) / 4 or 0.25
    return [each for n in range(-2, 4) if low <= (each := round(present + n * step, 10)) <= high]
