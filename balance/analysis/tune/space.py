"""What `tune` aims at, and the candidates. They are never listed, so there may be any number of them."""

import bisect
import fnmatch
import itertools
import math
import random
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

from balance import messages
from balance.contract.settings import REQUIRED, Setting, spelled
from balance.engine.sampling.intervals import Estimate
from balance.engine.score import Score
from balance.errors import BadInput, fold, quoted
from balance.subjects import Grid, Settings
from balance.subjects.grid import Axis, named, read_axes
from balance.wording import counted

Candidate = tuple[int, ...]  # a position on each dial


class Gap(NamedTuple):
    """The worst gap between score and goal over the grid, the score that makes it, and the number of its point."""

    worst: Estimate
    score: float
    point: int


class Goal(NamedTuple):
    score: Score  # at one point, for its words. Each point has its own, since its seats or counters may differ
    outcome: object  # as given, which names that score
    value: float
    tolerance: float  # a wider gap than this counts as missing it

    def level(self, value: float) -> str:
        return f"{100 * value:.4g}%" if self.score.is_share else f"{value:.6g}"

    def distance(self, gap: Gap) -> str:
        scale, digits, unit = (100, ".2f", " points") if self.score.is_share else (1, ".4g", "")
        value, low, high = (format(scale * each, digits) for each in gap.worst[:3])
        return f"{value}{unit}" + (f" (95%: {low} to {high})" if gap.worst.games else "")

    def is_met(self, gap: Gap) -> bool | None:
        """None where the games leave it open."""
        return True if gap.worst.high <= self.tolerance else False if gap.worst.low > self.tolerance else None


class Tuned(NamedTuple):
    best: list[tuple[Candidate, Gap]]  # best first
    present: Gap | None  # None if the present values cannot be played
    tried: int


class Dial:
    """One tuned setting, with its values in rising order if they have one."""

    def __init__(self, axis: Axis) -> None:
        assert axis.settings[0]
        self.column, self.setting, self.size = axis.columns[0], axis.settings[0], len(axis.rows)
        if (None,) in axis.rows:
            raise BadInput(f"--over {self.column}: None is not a value to try. Give {self.setting.allowed}.")
        self.values = [row[0] for row in axis.rows]
        self._is_number = not self.setting.choices and not any(isinstance(value, str) for value in self.values)
        if self._is_number or self.setting.choices:
            self.values.sort(key=self._level)
        self.present = None if self.setting.default is REQUIRED else self.setting.default
        self._has_steps = bool(self.setting.choices) or (self._is_number and not isinstance(self.present, str))
        self._step = 1.0
        if self._is_number and self.setting.kind is float:
            self._step = min((high - low for low, high in itertools.pairwise(self.values)), default=1.0)

    def _level(self, value: Any) -> Any:
        return self.setting.choices.index(value) if self.setting.choices else value

    @cached_property
    def changes(self) -> list[float]:
        """How many steps each value lies from the present one. Named options, such as tactics, are all a step apart."""
        if self.present is None:
            return [0] * self.size
        if self.setting.kind is str or not self._has_steps:
            return [int(value != self.present) for value in self.values]
        return [round(abs(self._level(value) - self._level(self.present)) / self._step, 6) for value in self.values]

    @property
    def nearest(self) -> int:
        """The position of the value most like the present one."""
        if self.present in self.values:
            return self.values.index(self.present)
        if self.present is None or not self._has_steps:
            return self.size // 2
        return min(bisect.bisect_left(self.values, self._level(self.present), key=self._level), self.size - 1)

    def could_go_on(self, position: int) -> bool:
        """Whether this is an end of a range of numbers that the setting would allow to be wider."""
        if not self._is_number or self.size < 2:
            return False
        value = self.values[position]
        at_low, at_high = position == 0, position == self.size - 1
        return (at_low and value != self.setting.low) or (at_high and value != self.setting.high)


class Space:
    """Every combination of the `--over` values, to be judged at every point of `grid`."""

    def __init__(self, grid: Grid, over: Settings) -> None:
        self.grid, self.subject = grid, grid.subject
        self.dials = [Dial(axis) for axis in _axes(grid, over)]
        self.points = [grid.values(point) for point in grid]
        self.size = math.prod(dial.size for dial in self.dials)
        self.start: Candidate = tuple(dial.nearest for dial in self.dials)
        self.has_present = all(dial.setting.default is not REQUIRED for dial in self.dials)
        self.skipped: dict[Candidate, BadInput] = {}

    def __iter__(self) -> Iterator[Candidate]:
        return itertools.product(*(range(dial.size) for dial in self.dials))

    def values(self, candidate: Candidate) -> dict[str, Any]:
        """By full name, for `Subject.at`."""
        return {dial.setting.name: dial.values[position] for dial, position in zip(self.dials, candidate)}

    def change(self, candidate: Candidate) -> tuple[float, int]:
        """The steps from the present values, and then the number of settings changed."""
        steps = [dial.changes[position] for dial, position in zip(self.dials, candidate)]
        return round(sum(steps), 6), len(steps) - steps.count(0)

    def spelt(self, candidate: Candidate) -> str:
        return " ".join(f"{dial.column}={spelled(dial.values[at])}" for dial, at in zip(self.dials, candidate))

    def neighbours(self, candidate: Candidate) -> Iterator[Candidate]:
        """One dial turned by 1, 2, 4, … places, so that a long range is crossed in a few moves."""
        for power in range(max(dial.size for dial in self.dials).bit_length()):
            for n, dial in enumerate(self.dials):
                for position in (candidate[n] - 2**power, candidate[n] + 2**power):
                    if 2**power < dial.size and (held := min(max(position, 0), dial.size - 1)) != candidate[n]:
                        yield (*candidate[:n], held, *candidate[n + 1 :])

    def mutant(self, candidate: Candidate, chance: random.Random) -> Candidate:
        """Several dials turned at once, mostly by little. It gets past places where no single turn helps."""
        moved = list(candidate)
        for n in chance.sample(range(len(moved)), chance.randint(1, len(moved))):
            reach = int(self.dials[n].size ** (chance.random() ** 2))
            moved[n] = min(max(moved[n] + chance.choice((-reach, reach)), 0), self.dials[n].size - 1)
        return tuple(moved)

    def anywhere(self, chance: random.Random) -> Candidate:
        return tuple(chance.randrange(dial.size) for dial in self.dials)

    def report_skipped(self, any_left: bool) -> None:
        if not self.skipped:
            return
        candidate, error = next(iter(self.skipped.items()))
        if not any_left:
            raise BadInput(f"No candidate could be played. With {self.spelt(candidate)}: {error}")
        count = counted(len(self.skipped), "candidate")
        messages.note(f"Skipped {count} that could not be played. With {self.spelt(candidate)}: {error}")


def _axes(grid: Grid, over: Settings) -> list[Axis]:
    given = {each.name: column for column, each in zip(grid.columns, grid.settings) if each}
    pairs = named(over)
    if not pairs:
        raise BadInput("--over: say which settings may change, as in --over name=1..6. `balance rules` lists them.")
    singled_out = {grid.subject.setting(typed).name for typed, _ in pairs if not _is_pattern(typed)}
    axes: list[Axis] = []
    for typed, values in pairs:
        for column in _matches(grid, typed, {*given, *singled_out}) if _is_pattern(typed) else [typed]:
            name = grid.subject.setting(column).name
            if name in given:
                raise BadInput(f"--over {column}: this setting is already given, as {given[name]}. Give it once.")
            given[name] = f"--over {column}"
            axes += read_axes(grid.subject, {column: values})
    return axes


def _is_pattern(typed: str) -> bool:
    return "*" in typed or "?" in typed


def _matches(grid: Grid, pattern: str, taken: set[str]) -> list[str]:
    """The settings that a pattern such as `hull_*` or `red.*.count` names, less those that are given by name."""
    parts = fold(pattern).replace("[", "[[]").split(".")

    def fits(setting: Setting) -> bool:
        path = fold(setting.name if "." in setting.name else f"rules.{setting.name}").split(".")
        return len(path) >= len(parts) and all(map(fnmatch.fnmatchcase, path[-len(parts) :], parts))

    found = [each for each in grid.subject.settings.values() if fits(each)]
    if free := [grid.subject.short_name(each) for each in found if each.name not in taken]:
        return free
    cause = "names only settings that are already given" if found else f"names no setting of {grid.subject.name}"
    raise BadInput(f"--over: {quoted(pattern)} {cause}. `balance rules` lists the settings.")
