"""Sampled shares over a grid, saved as they come if there is a folder to save them in."""

import contextlib
import itertools
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any

import pandas as pd

from balance import messages
from balance.analysis.evaluation import default_games
from balance.analysis.evaluation.columns import layout_text, read_layout
from balance.analysis.evaluation.playing import Backend, Point, ThisMachine, play_out
from balance.analysis.evaluation.stopping import StoppingRule
from balance.analysis.export import write_table
from balance.analysis.sweeps import folder
from balance.analysis.sweeps.connection import check_cluster, joined
from balance.analysis.sweeps.dry_run import forecast
from balance.analysis.sweeps.manifest import Manifest
from balance.analysis.sweeps.parts import Parts, SavedPoint
from balance.analysis.sweeps.results import SweepResults, has_measures
from balance.analysis.sweeps.study import Study, read_study
from balance.engine.sampling.options import Sampling
from balance.engine.sampling.sampler import Sampler
from balance.errors import BadInput, quoted
from balance.files import user_path
from balance.interface import Argument
from balance.subjects import Grid, Settings, open_grid


def sweep(
    subject: Any,
    settings: Settings = None,
    *,
    games: int | None = None,
    precision: float | None = None,
    seed: int | None = None,
    threads: int | None = None,
    out: Annotated[
        str | os.PathLike[str] | None,
        Argument("A folder to save in as it goes. A .csv, .parquet or .xlsx file gets only the table.", "DIR"),
    ] = None,
    measures: Annotated[bool, Argument("Give the mean of each per-game measure, such as turns.")] = False,
    cluster: Annotated[
        Any, Argument("Play on a Dask cluster: `local`, a scheduler's address or a `Client`.", "local|tcp://HOST:PORT")
    ] = None,
    dry_run: Annotated[bool, Argument("Only count the points and estimate the time.")] = False,
    **keywords: Any,
) -> pd.DataFrame:
    """Play many games at every point of a grid, on the same dice.

    The subject may be a study, which the rest overrides. With a folder to save in, the same request resumes, and a
    larger one plays only what is missing.

    $ balance sweep starship.fight stat=1..6 hull=1..5 --precision 0.002 --out fights
    $ balance sweep duel/team-size

    >>> balance.sweep("starship.fight", stat=range(1, 7), hull=range(1, 6), precision=0.002, out="fights")
    """
    study = read_study(subject)
    grid = study.open_grid(settings, keywords) if study else open_grid(subject, settings, keywords)
    if cluster is not None:
        check_cluster(cluster)
    _check_measures(grid.subject.name, layout_text(grid.play(next(iter(grid)))), measures)
    home = user_path(out) if out else study.out if study else None
    games, precision, seed = inherited(games, precision, seed, study, home)
    sampling = Sampling.read(games, precision, 0 if dry_run and seed is None else seed, threads, default_games(grid))
    planned = Sweep(grid, sampling, study.title if study else "", home)
    if dry_run:
        return planned.dry_run()
    results = planned.play(cluster, measures)
    return results.means if measures else results.shares


def load(
    path: Annotated[str | os.PathLike[str], Argument("The folder that `sweep` saved in.")],
    *,
    measures: Annotated[bool, Argument("Give the mean of each per-game measure, such as turns.")] = False,
) -> pd.DataFrame:
    """The table of the points finished so far in a sweep's folder, even while it runs. It needs no rules."""
    if not isinstance(path, str | os.PathLike):
        raise BadInput(f"load: {quoted(path)} will not do. Give the folder that `sweep` was given as --out.")
    home = user_path(path)
    manifest = folder.read_manifest(home)
    if not manifest:
        cause = "it holds no sweep" if home.exists() else "there is no such folder"
        raise BadInput(f"{home}: {cause}. Give the folder that `sweep` was given as --out.")
    finished, results = folder.finished_points(Parts(home).records(), manifest), SweepResults(manifest, measures)
    for first in itertools.islice(finished.values(), 1):
        _check_measures(manifest.subject, first.layout, measures)
    left = 0
    for index, key in enumerate(manifest.keys()):
        if record := finished.get(key):
            results.add(index, record.layout, record.tally())
        left += not (record and folder.answers(record, manifest))
    if left:
        messages.note(f"{home}: {left:,} of {manifest.points:,} points are not finished yet.")
    return results.means if measures else results.shares


def inherited(games: Any, precision: Any, seed: Any, study: Study | None, home: Path | None) -> tuple[Any, Any, Any]:
    """Whatever was not given comes from the study or, failing that, from the sweep that is saved in `home`."""
    stored = folder.read_manifest(home) if home else None
    for source in [each for each in (study, stored) if each]:
        seed = source.seed if seed is None else seed
        if games is None and precision is None:
            games, precision = source.games, source.precision
    return games, precision, seed


def _check_measures(subject: str, layout: str, wanted: bool) -> None:
    if wanted and not has_measures(read_layout(layout)):
        raise BadInput(f"--measures: {subject} has only its outcome, and no number to average. Leave it out.")


class Sweep:
    """A grid to be played. With a `home` folder, each point starts from as far as it was saved there."""

    def __init__(self, grid: Grid, sampling: Sampling, title: str = "", home: Path | None = None) -> None:
        self._grid, self._sampling, self._home, self._stopping = grid, sampling, home, StoppingRule(sampling)
        manifest = Manifest.of(grid, sampling, title)
        self._manifest = manifest.with_rules(grid) if home else manifest
        self._saved: Mapping[str, SavedPoint] = {}
        self._left, self._games_left = len(grid), len(grid) * sampling.games

    def dry_run(self) -> pd.DataFrame:
        if self._home:
            folder.admit(self._home, self._manifest)
            self._resume(Parts(self._home).records())
        unfinished, threads = self._points(finished=False), self._sampling.threads
        return forecast(self._manifest, self._grid.subject, unfinished, self._left, self._stopping, threads)

    def play(self, cluster: Any = None, measures: bool = True) -> SweepResults:
        """Without `measures` the means are worked out only for a folder."""
        home, results = self._home, SweepResults(self._manifest, measures or bool(self._home))
        if not home:
            self._play(results, cluster, None)
            return results
        with folder.writing(home, self._manifest) as writer:
            self._resume(writer.parts.records(mend=True))
            if self._saved:
                left = f"{self._left:,} of {len(self._grid):,} points need more games"
                messages.note(f"Resuming {home}, with seed {self._sampling.seed}: {left}.")
            self._play(results, cluster, writer)
            writer.close()
            frames = {"results": results.shares} | ({"measures": results.means} if results.has_means else {})
            for name, frame in frames.items():
                for ending in ("parquet", "csv"):
                    write_table(_slices(frame), home / f"{name}.{ending}", frame.attrs)
        return results

    def _resume(self, records: Iterator[SavedPoint]) -> None:
        self._saved = folder.starting_points(records, self._manifest)
        for key in self._manifest.keys() if self._saved else ():
            if record := self._saved.get(key):
                finished = self._stopping.next_total(record.tally()) is None
                self._left -= finished
                self._games_left -= self._sampling.games if finished else record.games

    def _points(self, finished: bool) -> Iterator[Point]:
        grid, keys = self._grid, self._manifest.keys() if self._home else itertools.repeat("")
        for index, (values, key) in enumerate(zip(grid, keys) if self._saved or not finished else ()):
            if record := self._saved.get(key):
                tally = record.tally()
                if (self._stopping.next_total(tally) is None) == finished:
                    yield Point(grid.values(values), index, key, tally, record.layout)
            elif not finished:
                yield Point(grid.values(values), index, key)

    def _play(self, results: SweepResults, cluster: Any, writer: folder.Writer | None) -> None:
        for point in self._points(finished=True):
            results.add(point.index, point.layout, point.tally)
            if writer and not folder.answers(self._saved[point.key], self._manifest):
                writer.add(point, True)

        def report(point: Point, finished: bool) -> None:
            if finished:
                results.add(point.index, point.layout, point.tally)
            if writer:
                writer.add(point, finished)

        if self._left:
            with _backend(self._grid, self._sampling, cluster) as backend:
                work = self._left if self._sampling.precision else self._games_left
                play_out(self._points(finished=False), self._stopping, backend, work, report)


@contextlib.contextmanager
def _backend(grid: Grid, sampling: Sampling, cluster: Any) -> Iterator[Backend]:
    if cluster is None:
        with Sampler(sampling.seed, sampling.threads) as sampler:
            yield ThisMachine(grid.subject.at, sampler)
        return
    with joined(cluster, sampling.threads) as client:
        from balance.analysis.sweeps.cluster import Cluster

        yield Cluster(client, grid.subject, sampling.seed)


def _slices(frame: pd.DataFrame, rows: int = 50_000) -> Iterator[pd.DataFrame]:
    return (frame.iloc[start : start + rows] for start in range(0, len(frame) or 1, rows))
