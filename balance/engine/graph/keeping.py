"""Keeps the latest graphs and solutions in memory, and those that took long in the cache's folder."""

import contextlib
import hashlib
import pickle
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from balance.engine.cache import cache_folder, keep
from balance.engine.compiler.kernel import toolchain
from balance.engine.inspection.fingerprint import inspected
from balance.engine.play import Play

T = TypeVar("T")
_MOST_IN_MEMORY, _MOST_BYTES, _WORTH_SECONDS = 4, 2 * 10**9, 0.25
_latest: dict[str, Any] = {}
_writer = ThreadPoolExecutor(1, "balance-keeper")
_lock = threading.RLock()  # so that a worker's threads solve a point once between them


def kept(play: Play, what: Any, make: Callable[[], T], on_disk: bool = True) -> T:
    """What `make` gives for this point, whose rule and arguments are part of the key, as `what` is."""
    kinds, lines = [each.kind for each in play.shape.fields], [site.line for site in play.players.sites]
    digest, unseen = inspected(play.rule, play.arguments, kinds, lines, what, _solver())
    if unseen:
        return make()
    name = digest[:32]
    with _lock:
        found = _latest.pop(name, None) or _from_disk(cache_folder() / f"{name}.solution", make, on_disk)
        _latest[name] = found
        while len(_latest) > _MOST_IN_MEMORY:
            del _latest[next(iter(_latest))]
        return found


@cache
def _solver() -> str:
    sources = sorted((Path(__file__).parents[1] / "exact").glob("*.py"))
    return toolchain() + hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()


def _from_disk(path: Path, make: Callable[[], T], on_disk: bool) -> T:
    """The folder is the user's own, and holds machine code already, so a pickle is as safe there."""
    with contextlib.suppress(OSError, EOFError, pickle.UnpicklingError), path.open("rb") as file:
        path.touch()
        return pickle.load(file)
    began = time.monotonic()
    made = make()
    if on_disk and time.monotonic() - began > _WORTH_SECONDS:
        # Not waited for: the next command finds it whole or not at all, and a full disk only costs a solution.
        _writer.submit(keep, path, lambda file: pickle.dump(made, file, pickle.HIGHEST_PROTOCOL), _MOST_BYTES)
    return made
