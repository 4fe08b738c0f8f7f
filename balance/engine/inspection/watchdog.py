"""Stops a designer's rule that spins in Python without touching its dice. Compiled code has `compiler.laps`."""

import ctypes
import sys
import threading
import time
from types import CodeType, FrameType
from typing import Any

from balance.dice import Dice

MOST_IDLE_SECONDS = 2.0  # of processor time, so a rule paused in a debugger is left alone
_watched: set[tuple[str, int]] = set()
_started = threading.Lock()


class EndlessLoop(Exception):
    def __str__(self) -> str:
        return "this loop seems never to end, and rolls no dice. Make something inside it change its condition"


def watch(code: CodeType) -> None:
    """Watch calls of this function, whose first parameter is the dice, on every thread from now on."""
    _watched.add((code.co_filename, code.co_firstlineno))
    if _started.acquire(blocking=False):
        threading.Thread(target=_patrol, name="balance watchdog", daemon=True).start()


def _patrol() -> None:
    seen: dict[int, tuple[Any, float]] = {}
    while True:
        time.sleep(0.25)
        now, earlier, seen = time.process_time(), seen, {}
        for thread, activity in [(thread, _activity(frame)) for thread, frame in sys._current_frames().items()]:
            since = earlier[thread][1] if thread in earlier and earlier[thread][0] == activity else now
            if activity and now - since > MOST_IDLE_SECONDS:
                ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(EndlessLoop))
            elif activity:
                seen[thread] = activity, since


def _activity(frame: FrameType | None) -> Any:
    """The outermost call that holds the dice now in use, and those dice's counters. Any roll changes them."""
    call = dice = None
    while frame:
        code = frame.f_code
        # A module's own code, or a comprehension, may begin on the same line as a rule.
        if code.co_argcount and (code.co_filename, code.co_firstlineno) in _watched:
            held = frame.f_locals.get(code.co_varnames[0])
            if isinstance(held, Dice) and (dice is None or held is dice):
                call, dice = frame, held
        elif dice is None and frame.f_globals.get("__name__", "").startswith(("balance.engine.exact", "importlib")):
            return None  # the solver is at work on a sub-rule and has a limit of its own, or a module is loading
        frame = frame.f_back
    return dice and (call, [value for value in list(vars(dice).values()) if isinstance(value, int)])
