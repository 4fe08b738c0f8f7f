"""What a designer's rule reads from outside itself. Every answer assumes that it stays as it was."""

import dis
from collections.abc import Callable, Iterator
from enum import Enum
from functools import partial
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

from balance.dice import Rule
from balance.engine.exact.states import is_constant
from balance.engine.inspection.fingerprint import fingerprint, held_by, is_library_code, is_own, reachable
from balance.engine.inspection.randomness import place
from balance.errors import BadInput


class _Name(NamedTuple):
    name: str
    where: str
    look_up: Callable[[], Any]
    value: Any
    contents: str  # a fingerprint, if the value can change in place

    def rebound(self) -> bool:
        now = self.look_up()
        return now is not self.value and (isinstance(now, type) or fingerprint(now) != fingerprint(self.value))

    def changed(self) -> bool:
        return self.rebound() or bool(self.contents and _contents_of(self.value) != self.contents)


class OutsideState:
    """The globals, closures and default arguments of a rule and its helpers, as they are now."""

    def __init__(self, rule: Rule[..., Any] | None = None) -> None:
        things = reachable(rule) if rule and is_own(rule.function) else []
        self._names = []
        for function in dict.fromkeys(each for each in things if isinstance(each, FunctionType) and is_own(each)):
            for name, line, look_up in _outside_names(function):
                value = look_up()
                contents = _contents_of(value)
                self._names.append(_Name(name, place(function.__code__.co_filename, line), look_up, value, contents))

    def redefined(self) -> bool:
        return any(each.rebound() for each in self._names)

    def before_play(self, subject: str) -> None:
        for each in filter(_Name.changed, self._names):
            raise BadInput(
                f"{subject}: `{each.name}` has changed since this result was made, so its games cannot be played "
                "again. Run it again, with the same seed if you like."
            )

    def after_play(self) -> None:
        for each in filter(_Name.changed, self._names):
            raise BadInput(
                f"{each.where}: playing changes `{each.name}`, which outlasts the game, so each game would depend on "
                f"those before it. Keep it in a local variable: for a list, work on a copy, `list({each.name})`."
            )


def _contents_of(value: Any) -> str:
    if isinstance(value, type) and is_own(value) and not issubclass(value, Enum):
        return fingerprint({name: each for name, each in vars(value).items() if not name.startswith("_")})
    return "" if is_constant(value) or isinstance(value, FunctionType) else fingerprint(value)


def _outside_names(function: FunctionType) -> Iterator[tuple[str, int | None, Callable[[], Any]]]:
    """Each name, the first line that uses it, and how to look it up."""
    code, scope = function.__code__, function.__globals__
    lines: dict[tuple[str, str], int | None] = {}
    for step in _steps(code):
        if step.opname.startswith(("LOAD_", "STORE_")) and isinstance(step.argval, str):
            kind = step.opname.partition("_")[2].replace("METHOD", "ATTR")
            lines.setdefault((kind, step.argval), step.positions and step.positions.lineno)
    named = [scope.get(name) for kind, name in lines if kind == "GLOBAL"]
    modules = [vars(each) for each in named if isinstance(each, ModuleType) and _is_own_module(each)]
    for (kind, name), line in lines.items():
        for holder in [scope] if kind == "GLOBAL" else [each for each in modules if kind == "ATTR" and name in each]:
            yield name, line, partial(holder.get, name)
    for name, cell in zip(code.co_freevars, function.__closure__ or ()):
        yield name, lines.get(("DEREF", name), code.co_firstlineno), partial(held_by, cell)
    defaults = dict(zip(reversed(code.co_varnames[: code.co_argcount]), reversed(function.__defaults__ or ())))
    for name in (defaults := defaults | (function.__kwdefaults__ or {})):
        yield name, code.co_firstlineno, partial(defaults.get, name)


def _is_own_module(module: ModuleType) -> bool:
    return not is_library_code(module) and module.__name__.partition(".")[0] != "balance"


def _steps(code: CodeType) -> Iterator[dis.Instruction]:
    for step in dis.get_instructions(code):
        yield from _steps(step.argval) if isinstance(step.argval, CodeType) else [step]
