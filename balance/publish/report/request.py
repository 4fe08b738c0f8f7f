"""What the user asked for, and the command that asks it again."""

import itertools
import math
import os
import shlex
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from balance import messages
from balance.analysis.drafts import draft_words
from balance.contract.settings import plain, spelled
from balance.engine.sampling.options import Sampling
from balance.sheets import SheetOptions
from balance.subjects import Grid, Subject, open_grid

USUAL_GAMES = 20_000
_SET_UP_GAMES, _SET_UP_ROLLS = 12, 5000


@dataclass
class Request:
    subject: Any
    settings: dict[str, Any]
    sheet: SheetOptions | None
    plugin: Any
    games: Any
    precision: Any
    seed: Any
    threads: Any
    usual_games: int = USUAL_GAMES
    card: bool = False
    against: Sequence[Any] = ()
    trained: bool = False
    training_games: Any = None
    has_page: bool = True  # unless it is to be Markdown
    notes: dict[str, None] = field(default_factory=dict)  # on how the input was read

    @cached_property
    def sampling(self) -> Sampling:
        return Sampling.read(self.games, self.precision, self.seed, self.threads, self.usual_games)

    @property
    def plugin_files(self) -> list[str]:
        plugins = self.plugin if isinstance(self.plugin, list | tuple) else [self.plugin]
        return [os.fspath(each) for each in plugins if isinstance(each, str | os.PathLike)]

    def is_one_point(self, grid: Grid) -> bool:
        """A sheet is reported as a grid, even if it has one row."""
        return len(grid) == 1 and self.sheet is None

    def grid(self, subject: Any) -> Grid:
        with messages.recorded(self.notes):
            return open_grid(subject, self.settings, {"rows_from": self.sheet})

    def read_points(self, grid: Grid) -> None:
        """Some notes come only as a point is set up. For a whole game that is slow, so only a spread of them are."""
        step = math.ceil(len(grid) / (_SET_UP_GAMES if grid.subject.seats.on_table else _SET_UP_ROLLS))
        with messages.recorded(self.notes):
            for point in itertools.islice(grid, 0, None, step):
                grid.play(point)

    def command(self, sampled: bool = True) -> str:
        """For the shell or, if the subject exists only in Python, for Python."""
        sampling = self.sampling
        amount = {"precision": sampling.precision} if sampling.precision else {"games": sampling.games}
        options: dict[str, Any] = {**(amount if sampled else {}), "seed": sampling.seed}
        options |= {} if self.training_games is None else {"training_games": self.training_games}
        if not isinstance(self.subject, str | os.PathLike):
            name = getattr(self.subject, "__name__", None) or repr(self.subject.name)
            given = [repr({name: _typed(values) for name, values in self.settings.items()})] if self.settings else []
            options |= (self.sheet.keywords() if self.sheet else {}) | ({"report_card": True} if self.card else {})
            options |= {"trained_play": True} if self.trained else {}
            options |= {"report_against": draft_words(self.against)} if self.against else {}
            return f"balance.report({', '.join([name, *given, *(f'{n}={v!r}' for n, v in options.items())])})"
        subject = os.fspath(self.subject).strip()
        words = [f" {subject}" if subject.startswith("-") else subject]
        words += [f"{name}={_typed(values)}" for name, values in self.settings.items()]
        words += self.sheet.words() if self.sheet else []
        words += [word for each in draft_words(self.against) for word in ("--against", each)]
        words += [word for file in self.plugin_files for word in ("--plugin", file)]
        words += [word for name, value in options.items() for word in (f"--{name.replace('_', '-')}", str(value))]
        return shlex.join(["balance", "report", *words, *["--card"] * self.card, *["--trained"] * self.trained])


def grid_at(subject: Subject, fixed: Mapping[str, Any], varied: Mapping[str, Any] | None = None) -> Grid:
    """`fixed` has one value for each setting, and `varied` any number."""
    return open_grid(subject, {name: [value] for name, value in fixed.items()} | dict(varied or {}), {})


def point_at(subject: Subject, values: Mapping[str, Any]) -> Grid:
    """From values by full name. Its columns have the short names that a user would type."""
    return grid_at(subject, {subject.short_name(subject.settings[name]): each for name, each in values.items()})


def middle_of(grid: Grid) -> tuple[Any, ...]:
    return next(itertools.islice(grid, len(grid) // 2, None))


def at_most(games: int, sampling: Sampling) -> Sampling:
    """For a side question, which is not worth all the games or the precision of the main one."""
    return replace(sampling, games=min(sampling.games, games), precision=None)


def _typed(values: Any) -> str:
    if isinstance(values, range) and len(values) > 2 and values.step > 0:
        return f"{values[0]}..{values[-1]}" + (f":{values.step}" if values.step > 1 else "")
    if isinstance(values, set | frozenset):
        values = sorted(values, key=spelled)
    if isinstance(values, str) or not isinstance(values, Iterable):
        return spelled(values)
    return ",".join(spelled(plain(each)) for each in values)
