"""The options of every command that samples."""

import os
import secrets
from collections.abc import Iterator
from dataclasses import dataclass

from balance import messages
from balance.contract.settings import Setting
from balance.errors import BadInput, quoted

DEFAULT_GAMES = 100_000
MOST_GAMES = 10**15
_BATCH = 1000
_GAMES = Setting("games", int, low=1, high=MOST_GAMES)
_PRECISION = Setting("precision", float, low=1e-6)
_THREADS = Setting("threads", int, low=1, high=1024)


@dataclass(frozen=True)
class Sampling:
    games: int  # at each point; with a `precision`, only the most that may be played
    precision: float | None  # the half-width that an interval must come down to
    seed: int
    threads: int

    @classmethod
    def read(
        cls, games: object, precision: object, seed: object, threads: object, default_games: int = DEFAULT_GAMES
    ) -> "Sampling":
        """Check the options as the user gave them, and fill in the rest."""
        if games is not None and precision is not None:
            raise BadInput("--games and --precision both say when to stop. Give one of them.")
        width = None if precision is None else _PRECISION.read(precision, "--precision")
        count = MOST_GAMES if width else _GAMES.read(default_games if games is None else games, "--games")
        checked_threads = _THREADS.read(usable_cores() if threads is None else threads, "--threads")
        return cls(count, width, read_seed(seed), checked_threads)

    def stages(self) -> Iterator[int]:
        """The totals of games at which to look at the interval. They are fixed, so threads cannot change a result."""
        total = 0
        while total < self.games:
            total = min(self.games, total + _BATCH * max(1, total // (8 * _BATCH))) if self.precision else self.games
            yield total


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def read_seed(seed: object) -> int:
    """The seed as given, or a new one, which is announced so that the run can be repeated."""
    if seed is None:
        seed = secrets.randbelow(10**9)
        messages.note(f"Seed {seed}. Give it as --seed to get the same games again.")
    text = str(seed).strip()
    if not (text.isascii() and text.isdigit() and len(text) <= 20 and int(text) < 2**64):
        raise BadInput(f"--seed: {quoted(seed)} will not do. Give a whole number from 0 to {2**64 - 1}.")
    return int(text)
