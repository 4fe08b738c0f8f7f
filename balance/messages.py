"""Notes and progress. They go to stderr, so that stdout holds only data."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from typing import Any, TypeVar

T = TypeVar("T")
_QUICK_SECONDS = 1.5  # work that ends sooner shows no progress
_LOG_SECONDS = 5.0
_quiet = ContextVar("quiet", default=False)
_in_progress = ContextVar("in_progress", default=False)
_said: ContextVar[set[str] | None] = ContextVar("said", default=None)
_collected: ContextVar[list[str] | None] = ContextVar("collected", default=None)
_recorded: ContextVar[dict[str, None] | None] = ContextVar("recorded", default=None)


@contextlib.contextmanager
def _holding(variable: ContextVar[Any], value: Any) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)


def quiet(on: bool = True) -> contextlib.AbstractContextManager[None]:
    """Show no notes and no progress inside this block."""
    return _holding(_quiet, on or _quiet.get())


def is_quiet() -> bool:
    return _quiet.get()


@contextlib.contextmanager
def once_each() -> Iterator[None]:
    """Inside this block, or the function that it decorates, no note is shown twice."""
    said = _said.get()
    with _holding(_said, set() if said is None else said):
        yield


def collected(notes: list[str]) -> contextlib.AbstractContextManager[None]:
    """Inside this block notes are added to `notes` and not shown, so that a worker can send them home."""
    return _holding(_collected, notes)


def recorded(notes: dict[str, None]) -> contextlib.AbstractContextManager[None]:
    """Inside this block every note also becomes a key of `notes`, whether or not it is shown."""
    return _holding(_recorded, notes)


def printable(text: object) -> str:
    """Text with its control characters spelt out, so that a name cannot steer the terminal."""
    if str(text).isprintable():  # as nearly every cell of a long table is
        return str(text)
    return "".join(
        repr(each)[1:-1] if each != "\n" and (each < " " or "\x7f" <= each <= "\x9f") else each for each in str(text)
    )


def note(text: str) -> None:
    said = _said.get()
    if (record := _recorded.get()) is not None:
        record[text] = None
    if _quiet.get() or (said and text in said):
        return
    if said is not None:
        said.add(text)
    if (notes := _collected.get()) is None:
        print(printable(text), file=sys.stderr, flush=True)
    else:
        notes.append(text)


def warn(text: str) -> None:
    """A note that `quiet` does not hide, for when the result lacks something that was asked for."""
    with _holding(_quiet, False):
        note(text)


def duration(seconds: float) -> str:
    """A time to the two largest units, such as `3 h 20 min`."""
    whole = max(1, round(min(seconds, 1e15)))
    for large, size, small, step in (("days", 86400, "h", 3600), ("h", 3600, "min", 60), ("min", 60, "s", 1)):
        if whole >= 2 * size:
            return f"{whole // size:,} {large} {whole % size // step} {small}"
    return f"{whole} s"


@contextlib.contextmanager
def progress(total: float, unit: str = "games") -> Iterator[Callable[[float], None]]:
    """Gives a function to call with each amount of work done. Progress inside other progress is not shown.

    With no `unit`, only the percentage is shown.
    """
    if _quiet.get() or _in_progress.get():
        yield lambda amount: None
        return
    meter = _Meter(total, unit)
    try:
        with _holding(_in_progress, True):
            yield meter.advance
    finally:
        if meter.bar:
            meter.bar.stop()


def tracked(items: Iterable[T], total: int, unit: str) -> Iterator[T]:
    """For a `for` statement that shows its progress."""
    with progress(total, unit) as advance:
        for item in items:
            yield item
            advance(1)


class _Meter:
    """A bar on a terminal, and a plain line every few seconds anywhere else."""

    def __init__(self, total: float, unit: str) -> None:
        self.total, self.unit, self.done = total, unit, 0.0
        self.bar: Any = None
        self.began = self.due = 0.0

    def advance(self, amount: float) -> None:
        now = time.monotonic()
        if not self.began:  # from the first report, so that compiling does not count towards the time left
            self.began, self.due = now, now + _QUICK_SECONDS
        self.done += amount
        if now < self.due or not 0 < self.done < self.total:
            return
        left = duration((now - self.began) * (self.total - self.done) / self.done)
        amounts = f": {self.done:,.0f} of {self.total:,.0f} {self.unit}" if self.unit else ""
        status = f"{int(100 * self.done / self.total)}%{amounts}, {left} left"
        if sys.stderr.isatty():
            self._draw(status)
        else:
            note(status)
        self.due = now + (0.1 if self.bar else _LOG_SECONDS)

    def _draw(self, status: str) -> None:
        if not self.bar:
            from rich.console import Console
            from rich.progress import BarColumn, Progress

            self.bar = Progress(
                BarColumn(), "{task.description}", console=Console(stderr=True), transient=True, redirect_stdout=False
            )
            self.bar.add_task(status, total=self.total)
            self.bar.start()
        self.bar.update(self.bar.task_ids[0], completed=self.done, description=status)
