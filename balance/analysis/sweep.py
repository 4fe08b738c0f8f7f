"""Sampled shares over a grid."""

from typing import Any

import pandas as pd

from balance.analysis.frames import share_frame
from balance.engine import messages
from balance.engine.effort import Effort
from balance.engine.sample import Job, Sampler
from balance.subjects import Settings, open_grid


def sweep(
    subject: Any,
    settings: Settings = None,
    *,
    games: int | None = None,
    precision: float | None = None,
    seed: int | None = None,
    threads: int | None = None,
    **keywords: Any,
) -> pd.DataFrame:
    """Play `games` games at every combination of the settings, on the same dice."""
    grid = open_grid(subject, settings, keywords)
    effort = Effort.read(games, precision, seed, threads)
    jobs = (Job(grid.play(point), effort.games, tag=point) for point in grid)
    with (
        messages.progress(len(grid) * effort.games) as advance,
        Sampler(effort.seed, effort.threads, advance) as sampler,
    ):
        tallies = ((job.tag, job.play.shape, tally) for job, tally in sampler.tallies(jobs))
        return share_frame(grid, tallies, "sweep", seed=effort.seed)
