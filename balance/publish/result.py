"""`run`, and its result."""

import os
import zlib
from functools import cached_property
from typing import TYPE_CHECKING, Any

import pandas as pd

from balance.analysis.casualties import casualties
from balance.analysis.run import Run
from balance.engine.sampling.options import Sampling
from balance.errors import BadInput, choose
from balance.files import TABLES, destination
from balance.publish.replay import SEARCHED_GAMES, Replay, pick_replay
from balance.subjects import Settings, open_grid

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_WATCHED_GAMES = 5000
_MOST_ROWS = 12


class Result(Run):
    """What happened over many games: `summary`, `games`, `seed`, `plot()` and `replay(game)`."""

    def replay(self, game: int | None = None, *, find: str | None = None) -> Replay:
        """One of its games: by number, or the "typical", the "longest" or the biggest "comeback"."""
        games = self._tally.games
        searched = None if find is None else min(games, 1_000_000 if self._play.scenario else SEARCHED_GAMES)
        return pick_replay(self._grid, self._play, self.seed, game, find, searched, self._threads)

    @cached_property
    def falls(self) -> pd.DataFrame:
        """Where each casualty of the first 5,000 games lies: `game`, `side`, `figure`, `x` and `y`."""
        frame = casualties(self._play, self.seed, min(self._tally.games, _WATCHED_GAMES), self._threads)
        frame.attrs = self._about() | frame.attrs
        return frame

    def plot(self, kind: str = "outcomes", ax: "Axes | None" = None, **options: Any) -> "Axes":
        """Chart its "outcomes" or, for a whole game, its "length" or where its figures fell, "falls"."""
        from balance.publish.charts import plot

        tables = {"outcomes": "summary", "length": "games", "falls": "falls"}
        kind = choose(kind, tables, "plot", "kind of chart")
        if kind == "length" and not self._play.scenario:
            raise BadInput(f"plot: {self._play.name} is not a whole game, so it has no turns. Chart its outcomes.")
        return plot(getattr(self, tables[kind]), ax, **options)

    def _about(self) -> dict[str, Any]:
        scenario = self._play.scenario
        return super()._about() | ({"sides": [side.name for side in scenario.sides]} if scenario else {})

    def _repr_html_(self) -> str:
        from balance.publish.charts import chart, svg, wording
        from balance.publish.pages import render

        summary, fields = self.summary, self.summary.attrs["outcomes"]
        shown = summary.nlargest(_MOST_ROWS, "probability").sort_index()
        said = str if self._play.scenario else wording.value
        rows = [
            [
                *(said(row[name]) for name in fields),
                wording.percent(row["probability"], 2),
                f"{wording.percent(row['ci_low'], 2)} to {wording.percent(row['ci_high'], 2)}",
            ]
            for row in shown.to_dict("records")
        ]
        picture = svg(chart(summary), f"result-{zlib.crc32(repr(self).encode()):x}")
        header = [*map(wording.label, fields), "Share", "95% interval"]
        return render("result.html", chart=picture, header=header, rows=rows, more=len(summary) - len(shown))

    def __repr__(self) -> str:
        return f"{self._play.name}, seed {self.seed}\n{self.summary.to_string(index=False)}"


def run(
    subject: Any,
    settings: Settings = None,
    *,
    games: int | None = None,
    precision: float | None = None,
    seed: int | None = None,
    threads: int | None = None,
    rows: str | os.PathLike[str] | None = None,
    **keywords: Any,
) -> Result:
    """Play many games at one point. `rows` names a .csv or .parquet file to get one row for each game."""
    grid = open_grid(subject, settings, keywords)
    grid.only_point("run")
    if rows:
        destination(rows, "--rows", TABLES)
    result = Result(grid, Sampling.read(games, precision, seed, threads))
    if rows:
        result.save_rows(rows)
    return result
