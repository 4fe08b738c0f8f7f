"""The folder that keeps machine code and solutions from one run to the next. Any fault in it only costs time."""

import contextlib
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO

import platformdirs

from balance.errors import BadInput
from balance.files import replacing

_PATIENCE_SECONDS = 120  # with another process, which may have been stopped


def cache_folder() -> Path:
    if chosen := os.environ.get("BALANCE_CACHE_DIR"):
        return Path(chosen)
    numbas = os.environ.get("NUMBA_CACHE_DIR")
    return Path(numbas, "tabletop-balance") if numbas else platformdirs.user_cache_path("tabletop-balance")


def keep(path: Path, write: Callable[[BinaryIO], object], most_bytes: int) -> None:
    """Files with the same ending share `most_bytes`, and those touched longest ago make room."""
    with contextlib.suppress(OSError, BadInput):
        with replacing(path) as temporary, temporary.open("wb") as file:
            write(file)
        for each in sorted(path.parent.glob(f"*{path.suffix}"), key=lambda each: -each.stat().st_mtime):
            if (most_bytes := most_bytes - each.stat().st_size) < 0:
                each.unlink()


@contextlib.contextmanager
def turn_to_make(path: Path) -> Iterator[None]:
    """Waits for any process that is making this file, so that a cluster's workers do it once between them.

    One that has waited does not hold up the rest, who would otherwise queue for what cannot be kept.
    """
    import filelock

    lock = filelock.FileLock(path.with_name(f"{path.name[:2]}.lock"))  # shared, so that they never pile up
    with contextlib.ExitStack() as held:
        with contextlib.suppress(OSError, NotImplementedError):  # a timeout too, and a disk that has no locks
            try:
                held.enter_context(lock.acquire(blocking=False))
            except filelock.Timeout:
                lock.acquire(_PATIENCE_SECONDS)
                lock.release()
        yield
