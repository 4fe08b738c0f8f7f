"""The task that a cluster's worker runs."""

import threading
import time
from functools import lru_cache
from typing import Any, NamedTuple

from balance import messages
from balance.analysis.evaluation.playing import Point, Stretch, ThisMachine
from balance.analysis.sweeps.parcel import Parcel
from balance.dice.stream import STREAM_VERSION
from balance.engine.inspection.fingerprint import fingerprint
from balance.engine.sampling.sampler import Sampler
from balance.engine.sampling.tally import Tally
from balance.registry import plugin_of
from balance.subjects import Subject
from balance.version import __version__

_MOST_SECONDS = 0.8  # so that work comes home in time to be saved, and Ctrl-C frees the workers
_opening = threading.Lock()
_own = threading.local()


class Played(NamedTuple):
    tallies: list[tuple[str, Tally]]  # with its layout, for each stretch that was begun; the last may be cut short
    seconds: float
    notes: list[str]


def edition(subject: Subject, parcel: Parcel) -> str:
    """What must be the same at both ends. So must code that is not sent as it stands in memory."""
    installed = subject.ruleset and not plugin_of(subject.ruleset)
    rules = f", rules {fingerprint(*subject.code())[:8]}" if installed or parcel.modules else ""
    return f"balance {__version__} (dice {STREAM_VERSION}{rules})"


def play(parcel: Parcel, expected: str, seed: int, stretches: list[tuple[dict[str, Any], int, int]]) -> Played:
    """A stretch has a point's values as plain data, its first game and its end."""
    with _opening:
        subject, found = _opened(parcel)
    if found != expected:
        stale = " If a module of yours was changed since its import, save it and restart Python." * bool(parcel.modules)
        raise ConnectionError(
            f"a worker has {found}, and this machine has {expected}. Install the same on each.{stale}"
        )
    if getattr(_own, "subject", None) is not subject or _own.sampler.seed != seed:
        _own.subject, _own.sampler = subject, Sampler(seed, 1)

    def checked(values: dict[str, Any]) -> Point:
        return Point({name: subject.settings[name].read(value, name) for name, value in values.items()})

    tallies: dict[Point, Tally] = {}
    notes: list[str] = []
    began = time.perf_counter()
    with messages.collected(notes), messages.once_each():
        backend = ThisMachine(subject.at, _own.sampler)
        for point, part, _ in backend.parts(Stretch(checked(values), first, end) for values, first, end in stretches):
            tallies.setdefault(point, Tally()).add(part)
            point.runner = None
            if time.perf_counter() > began + _MOST_SECONDS:
                break
    return Played([(point.layout, tally) for point, tally in tallies.items()], time.perf_counter() - began, notes)


@lru_cache(1)  # only the latest one's modules can be imported
def _opened(parcel: Parcel) -> tuple[Subject, str]:
    subject = parcel.opened()
    return subject, edition(subject, parcel)
