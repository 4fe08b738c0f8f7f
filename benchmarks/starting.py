"""How long a command takes to answer in a fresh process, with the cache of compiled code warm and cold."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator

from figures import Figure
from playing import MIRRORS


def seconds(*words: str, tries: int = 5, cache: str | None = None) -> float:
    times, environment = [], os.environ | ({"BALANCE_CACHE_DIR": cache} if cache else {})
    for _ in range(tries):
        began = time.perf_counter()
        subprocess.run([sys.executable, *words], check=True, capture_output=True, env=environment)
        times.append(time.perf_counter() - began)
    return min(times)


def warm() -> Iterator[Figure]:
    imports = seconds("-c", "import numba, pandas")
    for command, must in (("--help", 0.5), ("odds starship.fight hull=3", 1.5), ("run duel/treasure --games 1000", 3)):
        taken = seconds("-m", "balance", *command.split())
        yield Figure(
            f"time of `balance {command}` against importing numba and pandas", taken / imports, must, None, True
        )


def cold() -> Iterator[Figure]:
    imports = seconds("-c", "import numba, pandas")
    for name in ("duel/treasure", *MIRRORS, "wargame/platoons"):
        with tempfile.TemporaryDirectory() as cache:
            taken = seconds("-m", "balance", "run", name, "--games", "1000", tries=1, cache=cache)
        yield Figure(f"first run of {name}, in {taken:.1f} s, against the import", taken / imports, 8, 3, True)
