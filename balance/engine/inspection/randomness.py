"""Checks a designer's own code before it is played."""

import dis
import random
import sys
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from balance.dice import Rule
from balance.engine.inspection import watchdog
from balance.engine.inspection.fingerprint import held_by, is_own, reachable
from balance.errors import BadInput

_RANDOM_MODULES = ("random", "_random", "secrets", "numpy.random")


def vet(rule: Rule[..., Any]) -> None:
    """Refuse a rule with another source of chance than its dice, and watch it for endless loops."""
    if not is_own(rule.function):
        return
    for function in reachable(rule):
        if isinstance(function, FunctionType) and is_own(function):
            for line in _lines_with_other_chance(function.__code__, _scope(function)):
                raise BadInput(
                    f"{place(function.__code__.co_filename, line)}: this draws from `random` or `np.random`, which "
                    "seeds, exact odds and replays cannot follow. Use the dice: dice.roll(6), dice.chance(0.3), "
                    "dice.face(options), or dice.draw(deck) and dice.shuffle(deck) for cards."
                )
            if function.__code__.co_argcount:
                watchdog.watch(function.__code__)


def place(file: str, line: int | None) -> str:
    """A line of code as its writer knows it. Jupyter names a cell's file by a number that means nothing."""
    in_cell = "ipykernel" in Path(file).parent.name or file.startswith("<ipython")
    return f"{'its cell' if in_cell else Path(file).name}, line {line}"


def _scope(function: FunctionType) -> dict[str, Any]:
    code, scope = function.__code__, dict(function.__globals__)
    scope |= zip(reversed(code.co_varnames[: code.co_argcount]), reversed(function.__defaults__ or ()))
    scope |= zip(code.co_freevars, map(held_by, function.__closure__ or ()))
    return scope


def _lines_with_other_chance(code: CodeType, scope: dict[str, Any]) -> Iterator[int | None]:
    loaded, imported = None, False
    for step in dis.get_instructions(code):
        line = step.positions and step.positions.lineno
        if isinstance(step.argval, CodeType):
            yield from _lines_with_other_chance(step.argval, scope)
        elif step.opname == "IMPORT_NAME":
            imported |= step.argval.startswith("numpy")
            loaded = sys.modules.get(step.argval) or ModuleType(step.argval)
        elif step.opname in ("LOAD_GLOBAL", "LOAD_DEREF"):
            loaded = scope.get(step.argval)
        elif step.opname in ("LOAD_ATTR", "LOAD_METHOD", "IMPORT_FROM"):
            from_numpy = imported or getattr(loaded, "__name__", "") == "numpy"
            inside = vars(loaded).get(step.argval) if isinstance(loaded, ModuleType) else None
            loaded = random if from_numpy and step.argval == "random" else inside
        else:
            loaded = None
        if loaded is not None and _gives_chance(loaded):
            yield line


def _gives_chance(thing: Any) -> bool:
    owner = getattr(thing, "__self__", None)
    if isinstance(thing, random.Random) or isinstance(owner, random.Random):
        return True
    homes = [thing.__name__] if isinstance(thing, ModuleType) else [type(owner).__module__, type(thing).__module__]
    homes += [getattr(thing, "__module__", None) or ""] if callable(thing) else []
    return any(f"{home}.".startswith(f"{module}.") for home in homes for module in _RANDOM_MODULES)
