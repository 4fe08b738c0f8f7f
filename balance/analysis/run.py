"""`run`: many games at one point."""

import os
import pkgutil
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any

import pandas as pd

from balance import messages
from balance.analysis.casualties import casualties
from balance.analysis.evaluation import Evaluator, default_games
from balance.analysis.export import write_table
from balance.analysis.frames import game_frames, share_frame
from balance.engine.sampling.options import Sampling
from balance.engine.sampling.sampler import Job, Sampler
from balance.errors import BadInput, choose
from balance.files import TABLES, destination
from balance.interface import Argument, Shell
from balance.subjects import Grid, Settings, open_grid

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_WATCHED_GAMES = 5000


class Result:
    """What happened over many games: `summary`, `games`, `seed`, `plot()` and `replay(game)`.

    It holds counts only. Rows are played again, from the same seed, when they are asked for.
    """

    def __init__(self, grid: Grid, sampling: Sampling) -> None:
        point = grid.only_point("run")
        self.seed = sampling.seed
        self._grid, self._play = grid, grid.play(point)
        self._seats, self._threads, self._quiet = grid.subject.seats, sampling.threads, messages.is_quiet()
        with Evaluator(sampling) as evaluator:
            self._tally = evaluator.tally(self._play)
        self.summary = share_frame(grid, [(point, self._play, self._tally)], "run", seed=sampling.seed)

    @cached_property
    def games(self) -> pd.DataFrame:
        """One row for each game."""
        with messages.quiet(self._quiet):
            frame = pd.concat(self._frames(), ignore_index=True)
        frame.attrs = self._about()
        return frame

    @cached_property
    def falls(self) -> pd.DataFrame:
        """Where each casualty of the first 5,000 games lies: `game`, `side`, `figure`, `x` and `y`."""
        if not self._seats.on_table:
            raise BadInput(f"{self._play.name} is not played on a table, so no figures fall. Run a scenario instead.")
        with messages.quiet(self._quiet):
            frame = casualties(self._play, self.seed, min(self._tally.games, _WATCHED_GAMES), self._threads)
        frame.attrs = self._about() | frame.attrs
        return frame

    def save_rows(self, path: str | os.PathLike[str]) -> None:
        """Write one row for each game to a .csv or .parquet file, without holding them all in memory."""
        with messages.quiet(self._quiet):
            write_table(self._frames(), destination(path, "--rows", TABLES), self._about())

    def replay(self, game: int | None = None, *, find: str | None = None) -> Any:
        """One of its games: by number, or the "typical", the "longest" or the biggest "comeback"."""
        self._play.outside_state.before_play(self._play.name)
        with messages.quiet(self._quiet):
            return _view("replay:replay_of_run")(self._grid, self.seed, game, find, self._tally.games, self._threads)

    def plot(self, kind: str = "outcomes", ax: "Axes | None" = None, **options: Any) -> "Axes":
        """Chart its "outcomes" or, for a whole game, its "length" or where its figures fell, "falls"."""
        tables = {"outcomes": "summary", "length": "games", "falls": "falls"}
        kind = choose(kind, tables, "plot", "kind of chart")
        if kind == "length" and not self._seats.on_table:
            raise BadInput(f"plot: {self._play.name} is not a whole game, so it has no turns. Chart its outcomes.")
        return _view("charts:plot")(getattr(self, tables[kind]), ax, **options)

    def _repr_html_(self) -> str:
        return _view("run_display:fragment")(self.summary, self._seats, repr(self))

    def __repr__(self) -> str:
        table, verdict = self.summary.to_string(index=False), self.summary.attrs.get("verdict", "")
        return f"{self._play.name}, seed {self.seed}\n{table}\n\n{verdict}".rstrip("\n")

    def _about(self) -> dict[str, Any]:
        values = {column: each[0] for column, each in self._grid.given().items()}
        about = self.summary.attrs | {"command": "games", "settings": [], "values": values, "games": self._tally.games}
        return about | ({"sides": list(self._seats.names)} if self._seats.on_table else {})

    def _frames(self) -> Iterator[pd.DataFrame]:
        games = self._tally.games
        with messages.progress(games, "rows") as advance, Sampler(self.seed, self._threads, advance) as sampler:
            batches = (batch for _, batch in sampler.batches([Job(self._play, games)]))
            yield from game_frames(self._play, batches, self._tally.counts[None] > 0)


def _view(name: str) -> Any:
    """Found by name, as pandas finds its plotting backend, so that an analysis needs nothing that draws."""
    return pkgutil.resolve_name(f"balance.publish.{name}")


def _in_shell(rows: str | None, out: Any = None, **given: Any) -> pd.DataFrame:
    if given["rows_from"] and not rows:  # each row of a sheet is a point of its own
        from balance.analysis.sweep import sweep

        return sweep(out=out, **given)
    if out:
        destination(out, "--out", TABLES)  # only a sweep takes a folder
    return run(rows=rows, **given).summary


@Shell(_in_shell)
def run(
    subject: Any,
    settings: Settings = None,
    *,
    games: int | None = None,
    precision: float | None = None,
    seed: int | None = None,
    threads: int | None = None,
    rows: Annotated[
        str | os.PathLike[str] | None, Argument("Also write one row for each game, as .csv, .parquet or .xlsx.", "FILE")
    ] = None,
    **keywords: Any,
) -> Result:
    """What happens over many games at one point.

    $ balance run duel/treasure black.fighters=5 --games 100000

    >>> balance.run("duel/treasure", {"black.fighters": 5}, games=100_000).summary
    """
    grid = open_grid(subject, settings, keywords)
    grid.only_point("run")
    if rows:
        destination(rows, "--rows", TABLES)
    result = Result(grid, Sampling.read(games, precision, seed, threads, default_games(grid)))
    if rows:
        result.save_rows(rows)
    return result
