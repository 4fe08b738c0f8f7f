"""Chooses the values that a calculator offers for the settings that the user did not vary.

The ranges grow in turn, outwards from the present values, until an allowance of work is spent. Work is counted and not
timed, so that the same request gives the same page.
"""

import math
import re
from collections.abc import Mapping
from typing import Any

from balance import wording
from balance.contract.settings import REQUIRED, Setting
from balance.engine.chances import NoExactOdds, solve
from balance.engine.exact import Solver
from balance.errors import BadInput
from balance.publish.report.odds_grid import is_large, own_values
from balance.subjects import Grid
from balance.subjects.grid import Axis

# In the solver's steps. Giving every setting a control is worth more work than making its range longer.
_FOR_CONTROLS, _FOR_RANGES = 120_000, 30_000
_CASE, _PLAYED_CASE = 6, 500  # the work of any case, and of one that is sampled or has a player who thinks
_MOST_VALUES, _FEWEST_VALUES = 20, 3
_SECONDS = 1  # for one case
_MAY_BE_NEGATIVE = re.compile(r"bonus|(^|_)mod(ifier)?s?($|_)|penalty")


def open_settings(grid: Grid, is_start: bool) -> dict[Setting, Any]:
    """The subject's own settings that may be given a range, with their present values.

    One that the grid gives is among them only if the grid `is_start`: a single case, to start from.
    """
    own = own_values(grid.subject, grid.values(next(iter(grid)))).items()
    return {each: value for each, value in own if value is not REQUIRED and (is_start or each not in grid.settings)}


def widened(grid: Grid, free: Mapping[Setting, Any], solver: Solver, sampled: bool) -> Grid:
    """The grid with an axis for each of the `free` settings. `solver` remembers the cases that were tried."""
    if not free or len(grid) * _CASE > _FOR_CONTROLS or is_large(grid.play(next(iter(grid)))):
        return grid
    allowed, solver.seconds = solver.seconds, _SECONDS
    try:
        growth = _Growth(grid, free, solver, sampled)
        for setting in sorted(free, key=lambda each: not each.choices):
            least = len(setting.choices) if 0 < len(setting.choices) <= _MOST_VALUES else _FEWEST_VALUES
            while len(growth.ranges[setting]) < least and growth.add(setting, _FOR_CONTROLS):
                pass
        while sum(growth.add(setting, _FOR_RANGES) for setting in free):
            pass
        return growth.grid(growth.ranges)
    finally:
        solver.seconds = allowed


class _Growth:
    def __init__(self, grid: Grid, free: Mapping[Setting, Any], solver: Solver, sampled: bool) -> None:
        self.subject, self.solver, self.sampled = grid.subject, solver, sampled
        self.axes = [axis for axis in grid.axes if not any(each in free for each in axis.settings)]
        self.ranges = {setting: [present] for setting, present in free.items()}
        self.waiting = {setting: _outwards(setting, present) for setting, present in free.items()}
        self.work = 0.0
        try:
            self._try(self.grid(self.ranges), _FOR_CONTROLS / 2)
        except BadInput:
            self.waiting = {setting: [] for setting in free}

    def grid(self, ranges: Mapping[Setting, list[Any]]) -> Grid:
        added = [
            Axis((self.subject.short_name(each),), (each,), [(value,) for value in _in_order(each, values)])
            for each, values in ranges.items()
        ]
        order = {name: place for place, name in enumerate(self.subject.settings)}

        def place(axis: Axis) -> int:
            return order[axis.settings[0].name] if axis.settings[0] and not axis.lines else -1

        return Grid(self.subject, tuple(sorted([*self.axes, *added], key=place)))

    def add(self, setting: Setting, allowance: float) -> bool:
        """Tries its next value in every case. False if it has no more, or there is no allowance for it."""
        waiting = self.waiting[setting]
        if not waiting or self.work * (1 + 1 / len(self.ranges[setting])) > allowance:
            return False
        value = waiting.pop(0)
        try:
            self._try(self.grid(self.ranges | {setting: [value]}), 2 * allowance)
            self.ranges[setting].append(value)
        except NoExactOdds:
            waiting.clear()
        except BadInput:  # the rule has no meaning there
            pass
        return True

    def _try(self, cases: Grid, most: float) -> None:
        for point in cases:
            play, steps = cases.play(point), self.solver.steps
            outcomes = 0 if self.sampled else len(solve(play, self.solver))
            is_played = self.sampled or play.players.think
            self.work += _PLAYED_CASE if is_played else _CASE + self.solver.steps - steps + outcomes / 3
            if self.work > most:
                raise NoExactOdds("too much work")


def _in_order(setting: Setting, values: list[Any]) -> list[Any]:
    """A default that is worked out from other settings comes first."""
    rank = setting.choices.index if setting.choices else lambda each: each if wording.is_number(each) else math.inf
    return sorted(values, key=lambda each: -math.inf if each is None else rank(each))


def _outwards(setting: Setting, present: Any) -> list[Any]:
    """The other values worth offering, the nearest first."""
    if setting.choices:
        return [each for each in setting.choices if each != present]
    if setting.kind not in (int, float) or isinstance(present, str):  # text, or dice
        return []
    middle = present if present is not None else max(1, setting.low or 0)
    signed = middle < 0 or _MAY_BE_NEGATIVE.search(setting.name)
    low = setting.low if setting.low is not None else -math.inf if signed else min(middle, int(setting.kind is int))
    is_share = setting.kind is float and 0 <= middle <= 1 and setting.high is None
    high = setting.high if setting.high is not None else 1 if is_share else math.inf
    if setting.kind is int:
        step: float = 1 if abs(middle) < 30 else 5 * 10 ** (len(str(abs(int(middle)) // 3)) - 2)
    else:
        step = 10.0 ** round(math.log10((high - low) / 10 if 0 < high - low < math.inf else abs(middle) / 5 or 1))
    reach = _MOST_VALUES if (high - low) / step <= _MOST_VALUES else _MOST_VALUES // 2
    near = (round(middle + way * n * step, 10) for n in range(reach + 1) for way in (1, -1))
    values = dict.fromkeys(setting.kind(each) for each in near if low <= each <= high and each != present)
    return list(values)[:_MOST_VALUES]
