"""Tries every point of a grid, to find the rows of its sheets that cannot be played."""

import itertools
from collections import Counter
from collections.abc import Mapping
from functools import cache
from typing import Any

from balance import messages
from balance.engine.chances import NoExactOdds, solve
from balance.engine.exact import Solver
from balance.engine.faults import without_replay
from balance.engine.sampling.sampler import Sampler
from balance.errors import BadInput
from balance.subjects.base import Subject
from balance.subjects.grid import Grid

_RULE_GAMES, _WHOLE_GAMES, _SOLVING_SECONDS = 2000, 10, 0.5


def unplayable(grid: Grid, sheets: int, playing: bool) -> dict[tuple[int, int], str]:
    """Why each bad row fails, by its axis and its place there. The sheets are the first axes.

    Points are only set up, unless `playing`. If every row of a sheet fails, the fault lies elsewhere: none is given.
    """
    failed: dict[tuple[int, ...], str] = {}
    places = itertools.product(*(range(len(axis.rows)) for axis in grid.axes))
    with Sampler(0, 1) as sampler:
        fault = cache(_PointTrier(grid.subject, sampler, playing).fault)
        for place, point in messages.tracked(zip(places, grid), len(grid), "points tried"):
            if place[:sheets] not in failed and (cause := fault(*grid.values(point).items())):
                failed[place[:sheets]] = cause
    # A dud weapon fails against every target, and a target only against the duds: blame the row that fails most.
    failures = Counter(row for rows in failed for row in enumerate(rows))
    blamed: dict[tuple[int, int], str] = {}
    for rows, cause in failed.items():
        blamed.setdefault(max(enumerate(rows), key=lambda row: failures[row] * len(grid.axes[row[0]].rows)), cause)
    counts = Counter(axis for axis, _ in blamed)
    return {} if any(count == len(grid.axes[axis].rows) for axis, count in counts.items()) else blamed


class _PointTrier:
    """Exact odds take even the rarest branch, so they are used for as long as they come quickly."""

    def __init__(self, subject: Subject, sampler: Sampler, playing: bool) -> None:
        self._subject, self._sampler, self._playing = subject, sampler, playing
        self._solver, self._solving = Solver(), not subject.seats.on_table
        self._solver.seconds = _SOLVING_SECONDS

    def fault(self, *values: tuple[str, Any]) -> str:
        try:
            with messages.quiet():
                self._play(dict(values))
        except BadInput as error:
            return without_replay(str(error).partition("\n")[0])
        return ""

    def _play(self, values: Mapping[str, Any]) -> None:
        play = self._subject.at(values)
        if not self._playing or play.rule.table:  # an expression is checked whole as it is set up
            return
        try:
            if self._solving:
                solve(play, self._solver)
        except NoExactOdds:
            self._solving = False
        if not self._solving:
            self._sampler.tally(play, _WHOLE_GAMES if self._subject.seats.on_table else _RULE_GAMES)
