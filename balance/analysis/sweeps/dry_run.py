"""How long a sweep would take, from a moment's play at a few of its points."""

import itertools
import math
import time
from collections.abc import Iterable

import pandas as pd

from balance import messages
from balance.analysis.evaluation.playing import Point
from balance.analysis.evaluation.stopping import StoppingRule
from balance.analysis.sweeps.manifest import Manifest
from balance.engine.sampling.sampler import Job, Sampler
from balance.engine.sampling.tally import Tally
from balance.subjects import Subject
from balance.wording import counted

_TRIAL_POINTS = 12
_TRIAL_SECONDS = 0.1  # at each


def forecast(
    manifest: Manifest, subject: Subject, unfinished: Iterable[Point], count: int, stopping: StoppingRule, threads: int
) -> pd.DataFrame:
    """One row: the points, those still to play, and about how many games and seconds they need."""
    step = max(1, count // _TRIAL_POINTS)
    while math.gcd(step, manifest.points) > 1:  # or every trial might have the same value of the last setting
        step -= 1
    with Sampler(manifest.seed, threads) as sampler:
        trials = [
            _trial(subject, point, stopping, sampler) for point in itertools.islice(unfinished, step // 2, None, step)
        ]
    games, seconds = (sum(each[n] for each in trials) * count / max(len(trials), 1) for n in (0, 1))
    frame = pd.DataFrame(
        [{"points": manifest.points, "points_left": count, "games_left": round(games), "seconds": round(seconds, 2)}]
    )
    size = counted(manifest.points, "point")
    left = "" if count == manifest.points else f", {count:,} still to play"
    estimated = f"about {messages.duration(seconds)} on {counted(threads, 'thread')} of this machine"
    verdict = f"{size}{left}: {estimated}." if count else f"{size}, all finished."
    about = {"command": "estimate", "subject": manifest.subject, "title": manifest.title, "version": manifest.version}
    frame.attrs = about | {"settings": [], "outcomes": [], "verdict": verdict}
    return frame


def _trial(subject: Subject, point: Point, stopping: StoppingRule, sampler: Sampler) -> tuple[int, float]:
    """The games that this point still needs, and their seconds."""
    sampler.runner(subject.at(point.values))  # compiling is done once, so it is not timed
    began = time.perf_counter()
    runner = sampler.runner(subject.at(point.values))
    ready, tally = time.perf_counter(), Tally()
    for _, part, _ in sampler.parts([Job(runner.play, stopping.likely_total(Tally()), runner=runner)]):
        tally.add(part)
        if time.perf_counter() > ready + _TRIAL_SECONDS * (1 if tally.games > 20 * sampler.threads else 5):
            break
    each = (time.perf_counter() - ready) / tally.games
    games = max(0, stopping.likely_total(tally) - point.tally.games)
    return games, ready - began + games * each
