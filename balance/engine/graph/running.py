"""Runs one step of a solution: in Python if it is short, and otherwise compiled, with progress and room for Ctrl-C."""

import dataclasses
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

import numpy as np

from balance import messages
from balance.engine.compiler import kernel
from balance.engine.exact import Unsolvable

WORK_LEFT, NODES_DONE = range(2)  # the words of a step's `meter`. Work is counted in visits to an edge
_PYTHON_WORK, _MOST_WORK = 400_000, 10**10
_QUIET_SECONDS, _NOTE_SECONDS = 1.5, 5.0


class Ticker:
    """Says now and then how far a long solution has come."""

    def __init__(self, subject: str) -> None:
        self._subject, self._due = subject, time.monotonic() + _QUIET_SECONDS

    def say(self, text: str) -> None:
        if time.monotonic() > self._due:
            self._due = time.monotonic() + _NOTE_SECONDS
            messages.note(f"Solving {self._subject}: {text}.")


def new_meter() -> np.ndarray:
    return np.zeros(2, np.int64)


def run(step: Callable[[Any], int], held: Any, ticker: Ticker, doing: str) -> int:
    """`held` is a dataclass of arrays, which `step` changes. It returns -1 once the work in its `meter` runs out."""
    if len(held.targets) < _PYTHON_WORK // 10 and (result := _in_python(step, held, _PYTHON_WORK)) >= 0:
        return result
    try:
        compiled = kernel.routine(step, type(held))
    except kernel.NoCompiler:
        return _settled(_in_python(step, held, _MOST_WORK))
    held.meter[WORK_LEFT] = _MOST_WORK
    with ThreadPoolExecutor(1, "balance") as pool:
        running = pool.submit(compiled, held)
        try:
            while not wait([running], 0.1).done:
                ticker.say(f"{doing}, {held.meter[NODES_DONE] / len(held.first):.0%} done")
        finally:
            while not running.done():
                held.meter[WORK_LEFT] = -1
    return _settled(running.result())


def _in_python(step: Callable[[Any], int], held: Any, work: int) -> int:
    arrays = {name: each for name, each in vars(held).items() if isinstance(each, np.ndarray)}
    lists: dict[str, Any] = {name: each.tolist() for name, each in arrays.items()} | {"meter": [work, 0]}
    if (result := step(dataclasses.replace(held, **lists))) >= 0:
        for name, each in arrays.items():
            each[:] = lists[name]
    return result


def _settled(result: int | None) -> int:
    if result is None or result < 0:
        raise Unsolvable("its loops are so seldom left that the chances do not settle")
    return result
