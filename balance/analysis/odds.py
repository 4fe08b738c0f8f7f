"""Exact odds over a grid."""

from typing import Any

import pandas as pd

from balance.analysis.frames import grid_frame, outcome_names
from balance.contract.settings import Setting
from balance.engine import messages
from balance.engine.exact import Solver
from balance.engine.solve import fraction_text, solve
from balance.subjects import Settings, open_grid

_COLUMNS = ("probability", "fraction")
_CUTOFF = Setting("cutoff", float, low=1e-100, high=0.1)


def odds(subject: Any, settings: Settings = None, *, cutoff: Any = None, **keywords: Any) -> pd.DataFrame:
    """The exact chance of each outcome, at every combination of the settings.

    Exploding dice are followed until less chance than `cutoff` lies beyond, 1e-9 by default.

    >>> balance.odds("crunchzap.morale", training=["basic", "elite"], casualties=range(4))
    """
    solver = Solver() if cutoff is None else Solver(_CUTOFF.read(cutoff, "--cutoff"))
    grid, rows = open_grid(subject, settings, keywords), []
    with messages.progress(len(grid), "points") as advance:
        for point in grid:
            play = grid.play(point)
            for outcome, chance in solve(play, solver).items():
                rows.append((*point, *play.shape.labels(outcome), float(chance), fraction_text(chance)))
            advance(1)
    names = outcome_names(play.shape, _COLUMNS)
    return grid_frame(grid, rows, [*names, *_COLUMNS], "odds", outcomes=names)
