"""Threads that end when their question does, even if they are deep in a compiled loop.

Such a loop fails at its next lap while `SIGNAL` is set. Threads that were not meant then start their call again.
"""

import ctypes
import threading
import time
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from typing import Any, TypeVar

T = TypeVar("T")
SIGNAL, SIGNAL_NAME = ctypes.c_int64(), "balance_signal"
_own = threading.local()
_stopping: set[Future[Any]] = set()
_changed, _signals = threading.Condition(), 0


class Threads(ThreadPoolExecutor):
    """Leaving its `with` block stops its work, and waits for that."""

    def __init__(self, count: int) -> None:
        self._stopped, self._unfinished = threading.Event(), set[Future[Any]]()
        super().__init__(count, "balance", setattr, (_own, "stopped", self._stopped))

    def submit(self, function: Callable[..., T], /, *arguments: Any, **keywords: Any) -> Future[T]:
        account = vars(_own).setdefault("delegated", [0.0])

        def timed() -> T:
            began = time.thread_time()
            try:
                return function(*arguments, **keywords)
            finally:
                account[0] += (time.thread_time() - began) / self._max_workers

        future = super().submit(timed)
        self._unfinished.add(future)
        future.add_done_callback(self._unfinished.discard)
        return future

    def stop(self) -> None:
        self._stopped.set()
        self.shutdown(wait=False, cancel_futures=True)
        for future in self._unfinished.copy():
            _signal(future)
            future.add_done_callback(_signal)

    def __exit__(self, *_: object) -> None:
        self.stop()
        self.shutdown()


def undisturbed(call: Callable[[], bool]) -> bool:
    """Whether a call of compiled code succeeds. It is made again if a signal for another thread may have failed it."""
    while True:
        signals = _signals
        if call():
            return True
        with _changed:
            if signals == _signals and not _stopping:
                return False
            while _stopping:
                if hasattr(_own, "stopped") and _own.stopped.is_set():
                    raise CancelledError
                _changed.wait(0.1)


def work_time() -> float:
    """This thread's processor time, with what it would have waited for its `Threads` on an idle machine."""
    return time.thread_time() + getattr(_own, "delegated", [0.0])[0]


def result_of(future: Future[T]) -> T:
    while not wait([future], 0.1).done:  # in slices, as Windows delivers no Ctrl-C during a wait
        pass
    return future.result()


def _signal(future: Future[Any]) -> None:
    global _signals
    with _changed:
        (_stopping.discard if future.done() else _stopping.add)(future)
        _signals += 1
        SIGNAL.value = len(_stopping)
        _changed.notify_all()
