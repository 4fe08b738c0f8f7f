"""A calculator on the page: a control for each setting, over cases that are all worked out beforehand."""

import contextlib
import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import pandas as pd

from balance import messages, wording
from balance.engine.exact import Solver
from balance.engine.inspection.fingerprint import fingerprint
from balance.errors import BadInput
from balance.publish.report.calculator.packing import packed
from balance.publish.report.calculator.ranges import open_settings, widened
from balance.publish.report.odds_grid import OddsGrid
from balance.publish.report.request import Request
from balance.publish.report.sections import odds
from balance.subjects import Grid

MOST_CASES = 100_000


class PageCalculator(NamedTuple):
    """A calculator as the page has it. With no `data`, the `note` says why."""

    title: str
    name: str
    note: str
    data: str = ""


@dataclass
class Calculator:
    """It is worked out only for a page. `known` is the table of the user's `grid`, if the report has it already."""

    request: Request
    name: str
    title: str
    controls: Sequence[Sequence[str]]  # the columns of `known` that each one sets
    known: pd.DataFrame | None
    grid: Grid | None = None  # given if settings may be added to it
    _code: str = field(init=False, default="")

    def __post_init__(self) -> None:
        self._code = fingerprint(*self.grid.subject.code()) if self.grid else ""

    def for_page(self, room: int) -> PageCalculator | None:
        """In at most `room` bytes. None if there is nothing to choose."""
        with messages.collected([]):
            if not (found := self._table()):
                return None
        table, controls, start = found
        sizes = {", ".join(each): len(table.data[list(each)].drop_duplicates()) for each in controls}
        if not (controls := [each for each in controls if sizes[", ".join(each)] > 1]):
            return None
        cases, data = math.prod(sizes.values()), ""
        fault = _past_limit(sizes) if cases > MOST_CASES else ""
        for digits in () if fault else (2, 1):
            if len(data := packed(table, controls, start, digits)) <= room:
                break
        if len(data) > room:
            fault = f"The results of {cases:,} cases do not fit in a page. {_fix(sizes, cases * room / len(data))}"
        if fault:
            messages.warn(f"The page has no calculator. {fault}")
            return PageCalculator(self.title, self.name, f"There is no calculator. {fault}")
        how = "Ranges in brackets are 95% intervals." if table.sampled else "The chances are exact, and then rounded."
        return PageCalculator(self.title, self.name, wording.sentences(how, table.held()), data)

    def _table(self) -> tuple[OddsGrid, list[Sequence[str]], Mapping[str, object]] | None:
        """Also its controls, and the values that they start at."""
        grid, known = self.grid, self.known
        if not grid or fingerprint(*grid.subject.code()) != self._code:  # a notebook may have changed the rule since
            return None if known is None else (OddsGrid(known, None), list(self.controls), {})
        subject, sampled = grid.subject, known is not None and "games" in known
        free = open_settings(grid, is_start=known is not None and self.request.is_one_point(grid))
        start = {subject.short_name(each): value for each, value in free.items()}
        start |= {name: each.default for name, each in zip(grid.columns, grid.settings) if each and name not in start}
        with contextlib.suppress(BadInput):  # a setting has no value, or one that we chose fails in play
            wide = widened(grid, free, solver := Solver(), sampled)
            if len(wide) > len(grid):
                found = odds.swept(self.request, wide) if sampled else odds.found(self.request, wide, solver)
                return found, controls_of(_widths(wide), found.data), start
        return None if known is None else (OddsGrid(known, subject), list(self.controls), start)


def calculator_on(request: Request, grid: Grid, known: pd.DataFrame | None, adds: bool = True) -> list[Calculator]:
    """None for a whole game. With `adds`, it also has controls for the settings that the grid lacks."""
    subject = grid.subject
    if subject.seats.on_table or request.card:
        return []
    name, controls = subject.name.rpartition(".")[2], [] if known is None else controls_of(_widths(grid), known)
    return [Calculator(request, name, wording.label(name), controls, known, grid if adds else None)]


def controls_of(widths: Iterable[int], frame: pd.DataFrame) -> list[Sequence[str]]:
    """One for each axis, given how many columns each has. So a sheet has one for all its columns."""
    columns = iter(frame.attrs["settings"])
    return [list(itertools.islice(columns, width)) for width in widths]


def _widths(grid: Grid) -> list[int]:
    return [len(axis.columns) for axis in grid.axes]


def check_cases(grid: Grid) -> None:
    if len(grid) > MOST_CASES and not grid.subject.seats.on_table:
        sizes = {", ".join(axis.columns): len(axis.rows) for axis in grid.axes}
        raise BadInput(f"{_past_limit(sizes)} Markdown has no calculator, so --out FILE.md takes them all.")


def _past_limit(sizes: Mapping[str, int]) -> str:
    cases = math.prod(sizes.values())
    return f"{cases:,} cases are past the limit of {MOST_CASES:,} in a calculator. {_fix(sizes, MOST_CASES)}"


def _fix(sizes: Mapping[str, int], most: float) -> str:
    """Names the fewest settings to fix, and of those the ones that keep the most cases."""
    left, fixed = dict(sizes), []
    while (cases := math.prod(left.values())) > most and left:
        enough = [name for name, size in left.items() if cases / size <= most]
        fixed.append(min(enough, key=left.__getitem__) if enough else max(left, key=left.__getitem__))
        del left[fixed[-1]]
    which = wording.listed(f"{name} ({sizes[name]:,} values)" for name in fixed)
    if cases == 1:
        return f"Give fewer values of {which}."
    return f"Fix {which} at one value, which leaves {cases:,}, or give fewer values."
