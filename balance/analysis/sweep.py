"""Sampled shares over a grid, saved as they come if there is a folder to save them in."""

import contextlib
import itertools
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from balance import messages
from balance.analysis.export import write_table
from balance.analysis.sweeps import folder
from balance.analysis.sweeps.estimate import estimate
from balance.analysis.sweeps.joining import check_cluster, joined
from balance.analysis.sweeps.layout import layout_text, read_layout
from balance.analysis.sweeps.manifest import Manifest
from balance.analysis.sweeps.parts import Parts, Record
from balance.analysis.sweeps.playing import Goal, Point, ThisMachine, Venue, play_out
from balance.analysis.sweeps.study import read_study
from balance.analysis.sweeps.table import Tables, has_measures
from balance.engine.sampling.options import Sampling
from balance.engine.sampling.sampler import Sampler
from balance.errors import BadInput, quoted
from balance.subjects import Grid, Settings, open_grid


def sweep(
    subject: Any,
    settings: Settings = None,
    *,
    games: int | None = None,
    precision: float | None = None,
    seed: int | None = None,
    threads: int | None = None,
    out: str | os.PathLike[str] | None = None,
    measures: bool = False,
    cluster: Any = None,
    dry_run: bool = False,
    **keywords: Any,
) -> pd.DataFrame:
    """Play every combination of the settings, on the same dice. The subject may be a study, which the rest overrides.

    `out` names a folder to save in as it goes: the same call then resumes, and a larger one plays only what is missing.
    `measures` gives the mean of each per-game measure instead of the outcomes. `cluster` is "local", a scheduler's
    address or a Dask `Client`. `dry_run` saves nothing, and gives the number of points and an estimate of the time.
    """
    study = read_study(subject)
    grid = study.open_grid(settings, keywords) if study else open_grid(subject, settings, keywords)
    if cluster is not None:
        check_cluster(cluster)
    measured = _is_measured(grid.subject.name, layout_text(grid.play(next(iter(grid)))), measures)
    home = Path(out).expanduser() if out else study.out if study else None
    stored = folder.read_manifest(home) if home else None
    for source in [each for each in (study, stored) if each]:
        seed = source.seed if seed is None else seed
        if games is None and precision is None:
            games, precision = source.games, source.precision
    sampling = Sampling.read(games, precision, 0 if dry_run and seed is None else seed, threads)
    manifest = Manifest.of(grid, sampling, study.title if study else "")
    if home:
        manifest = manifest.with_rules(grid)
    if dry_run:
        return _estimate(grid, sampling, manifest, home)

    tables = Tables(manifest, measured and bool(measures or home))
    if not home:
        _play(_Work(grid, sampling, manifest, {}), tables, cluster, None)
        return tables.means() if measures else tables.shares()
    with folder.writing(home, manifest) as writer:
        work = _Work(grid, sampling, manifest, folder.starting_points(writer.parts.records(mend=True), manifest))
        if work.saved:
            messages.note(
                f"Resuming {home}, with seed {sampling.seed}: {work.left:,} of {len(grid):,} points need more games."
            )
        _play(work, tables, cluster, writer)
        writer.close()
        frames = {"results": tables.shares()} | ({"measures": tables.means()} if measured else {})
        for name, frame in frames.items():
            for ending in ("parquet", "csv"):
                write_table(_slices(frame), home / f"{name}.{ending}", frame.attrs)
    return frames["measures" if measures else "results"]


def load(path: str | os.PathLike[str], *, measures: bool = False) -> pd.DataFrame:
    """The table of the points finished so far in a sweep's folder, even while it runs. It needs no rules or scenario.

    `measures` gives the mean of each per-game measure instead of the outcomes.
    """
    if not isinstance(path, str | os.PathLike):
        raise BadInput(f"load: {quoted(path)} will not do. Give the folder that `sweep` was given as --out.")
    home = Path(path).expanduser()
    manifest = folder.read_manifest(home)
    if not manifest:
        cause = "it holds no sweep" if home.exists() else "there is no such folder"
        raise BadInput(f"{home}: {cause}. Give the folder that `sweep` was given as --out.")
    finished, tables = folder.finished_points(Parts(home).records(), manifest), Tables(manifest, measures)
    for first in itertools.islice(finished.values(), 1):
        _is_measured(manifest.subject, first.layout, measures)
    left = 0
    for index, key in enumerate(manifest.keys()):
        if record := finished.get(key):
            tables.add(index, record.layout, record.tally())
        left += not (record and folder.answers(record, manifest))
    if left:
        messages.note(f"{home}: {left:,} of {manifest.points:,} points are not finished yet.")
    return tables.means() if measures else tables.shares()


def _is_measured(subject: str, layout: str, required: bool) -> bool:
    measured = has_measures(read_layout(layout))
    if required and not measured:
        raise BadInput(f"--measures: {subject} has only its outcome, and no number to average. Leave it out.")
    return measured


class _Work:
    """The points of a grid, each as far as it was saved."""

    def __init__(self, grid: Grid, sampling: Sampling, manifest: Manifest, saved: Mapping[str, Record]) -> None:
        self.grid, self.sampling, self.manifest, self.saved, self.goal = grid, sampling, manifest, saved, Goal(sampling)
        self.left, self.games_left = len(grid), len(grid) * sampling.games
        for key in manifest.keys() if saved else ():
            if record := saved.get(key):
                finished = self.goal.next_total(record.tally()) is None
                self.left -= finished
                self.games_left -= sampling.games if finished else record.games

    def points(self, finished: bool) -> Iterator[Point]:
        keys = self.manifest.keys() if self.manifest.rules_hash else itertools.repeat("")
        for index, (values, key) in enumerate(zip(self.grid, keys) if self.saved or not finished else ()):
            if record := self.saved.get(key):
                tally = record.tally()
                if (self.goal.next_total(tally) is None) == finished:
                    yield Point(self.grid.values(values), index, key, tally, record.layout)
            elif not finished:
                yield Point(self.grid.values(values), index, key)


def _play(work: _Work, tables: Tables, cluster: Any, writer: folder.Writer | None) -> None:
    for point in work.points(finished=True):
        tables.add(point.index, point.layout, point.tally)
        if writer and not folder.answers(work.saved[point.key], work.manifest):
            writer.add(point, True)

    def report(point: Point, finished: bool) -> None:
        if finished:
            tables.add(point.index, point.layout, point.tally)
        if writer:
            writer.add(point, finished)

    if work.left:
        with _venue(work.grid, work.sampling, cluster) as venue:
            amount = work.left if work.sampling.precision else work.games_left
            play_out(work.points(finished=False), work.goal, venue, amount, report)


@contextlib.contextmanager
def _venue(grid: Grid, sampling: Sampling, cluster: Any) -> Iterator[Venue]:
    if cluster is None:
        with Sampler(sampling.seed, sampling.threads) as sampler:
            yield ThisMachine(grid.subject.at, sampler)
        return
    with joined(cluster, sampling.threads) as client:
        from balance.analysis.sweeps.cluster import Cluster

        yield Cluster(client, grid.subject, sampling.seed)


def _estimate(grid: Grid, sampling: Sampling, manifest: Manifest, home: Path | None) -> pd.DataFrame:
    if home:
        folder.admit(home, manifest)
    work = _Work(grid, sampling, manifest, folder.starting_points(Parts(home).records(), manifest) if home else {})
    return estimate(manifest, grid.subject, work.points(finished=False), work.left, work.goal, sampling.threads)


def _slices(frame: pd.DataFrame, rows: int = 50_000) -> Iterator[pd.DataFrame]:
    return (frame.iloc[start : start + rows] for start in range(0, len(frame) or 1, rows))
