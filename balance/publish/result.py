"""`run`, and its result."""

import os
from pathlib import Path
from typing import Any

from balance.analysis.export import check_table_path
from balance.analysis.run import Run
from balance.engine.effort import Effort
from balance.publish.replay import Replay
from balance.subjects import Settings, open_grid


class Result(Run):
    """What happened over many games: `summary`, `games`, `seed`, `plot()` and `replay(game)`."""

    def replay(self, game: int = 0) -> Replay:
        return Replay(self._play, self.seed, game)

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
        check_table_path(Path(rows), "--rows")
    result = Result(grid, Effort.read(games, precision, seed, threads))
    if rows:
        result.save_rows(rows)
    return result
