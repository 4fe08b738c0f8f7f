"""Exact odds over a grid."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Any

import numpy as np
import pandas as pd

from balance import messages
from balance.analysis.frames import grid_frame, outcome_names
from balance.analysis.winners import seats_of, with_seats
from balance.contract.settings import Setting
from balance.engine.chances import fraction_text, solve
from balance.engine.exact import Solver
from balance.engine.play import Play
from balance.interface import Argument
from balance.subjects import Grid, Settings, open_grid

_COLUMNS = ("probability", "fraction")
_CUTOFF = Setting("cutoff", float, low=1e-100, high=0.1)


def odds(
    subject: Any,
    settings: Settings = None,
    *,
    cutoff: Annotated[Any, Argument("Follow exploding dice until less chance lies beyond. Default: 1e-9.", "P")] = None,
    **keywords: Any,
) -> pd.DataFrame:
    """The exact chance of each outcome.

    $ balance odds crunchzap.morale training=basic,elite casualties=0..3

    >>> balance.odds("crunchzap.morale", training=["basic", "elite"], casualties=range(4))
    """
    solver = Solver() if cutoff is None else Solver(_CUTOFF.read(cutoff, "--cutoff"))
    return solved(open_grid(subject, settings, keywords), solver)


def solved(grid: Grid, solver: Solver) -> pd.DataFrame:
    """The table of `odds`, with progress shown."""
    with messages.progress(len(grid), "points") as advance:

        def plays() -> Iterator[tuple[tuple[Any, ...], Play]]:
            for point in grid:
                yield point, grid.play(point)
                advance(1)

        return odds_frame(grid, plays(), solver)


def odds_frame(grid: Grid, plays: Iterable[tuple[tuple[Any, ...], Play]], solver: Solver) -> pd.DataFrame:
    """The table of `odds`. Each point is solved before the next is asked for."""
    rows, sizes, seats = [], [], []
    for point, play in plays:
        chances = solve(play, solver)
        sizes.append(len(chances))
        seats.append(seats_of(play))
        for outcome, chance in chances.items():
            fraction = "" if chances.error else fraction_text(chance)
            rows.append((*point, *play.shape.labels(outcome), float(chance), fraction))
    names = outcome_names(play.shape, _COLUMNS)
    frame = grid_frame(grid, rows, [*names, *_COLUMNS], "odds", outcomes=names)
    return with_seats(frame, np.repeat(np.arange(len(sizes)), sizes), np.repeat(seats, sizes))
