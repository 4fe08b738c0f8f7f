"""Many games at one point."""

import os
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import pandas as pd

from balance import messages
from balance.analysis.evaluation import Evaluator
from balance.analysis.export import write_table
from balance.analysis.frames import game_frames, share_frame
from balance.engine.sampling.options import Sampling
from balance.engine.sampling.sampler import Job, Sampler
from balance.files import TABLES, destination
from balance.subjects import Grid


class Run:
    """Holds counts only. Rows are played again, from the same seed, when they are asked for."""

    def __init__(self, grid: Grid, sampling: Sampling) -> None:
        point = grid.only_point("run")
        self.seed = sampling.seed
        self._grid, self._play = grid, grid.play(point)
        self._threads = sampling.threads
        with Evaluator(sampling) as evaluator:
            self._tally = evaluator.tally(self._play)
        self.summary = share_frame(grid, [(point, self._play.shape, self._tally)], "run", seed=sampling.seed)

    @cached_property
    def games(self) -> pd.DataFrame:
        """One row for each game."""
        frame = pd.concat(self._frames(), ignore_index=True)
        frame.attrs = self._about()
        return frame

    def save_rows(self, path: str | os.PathLike[str]) -> None:
        """Write one row for each game to a .csv or .parquet file, without holding them all in memory."""
        write_table(self._frames(), destination(path, "--rows", TABLES), self._about())

    def _about(self) -> dict[str, Any]:
        values = {column: each[0] for column, each in self._grid.given().items()}
        return self.summary.attrs | {"command": "games", "settings": [], "values": values, "games": self._tally.games}

    def _frames(self) -> Iterator[pd.DataFrame]:
        games = self._tally.games
        with messages.progress(games, "rows") as advance, Sampler(self.seed, self._threads, advance) as sampler:
            batches = (batch for _, batch in sampler.batches([Job(self._play, games)]))
            yield from game_frames(self._play, batches, self._tally.counts[None] > 0)
