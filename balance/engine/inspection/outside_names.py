"""The names that a function reads from outside itself: globals, closures, imports, and what lies in their modules."""

import dis
import importlib.util
import sys
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import pairwise
from pathlib import Path
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np

ABSENT: Any = object()  # the value of a built-in's name, or of a global that is not set yet
CALLS_OWN = "calls_own_code"  # marks a copy of a function that leads to a variant
_LIBRARIES = sys.stdlib_module_names | {"numba", "llvmlite", "numpy", "scipy", "pandas", "pyarrow", "pydantic"}
_ATTRIBUTE = ("LOAD_ATTR", "LOAD_METHOD", "STORE_ATTR", "IMPORT_FROM")
_OF_A_FUNCTION = ("__code__", "__defaults__", "__kwdefaults__")
_SHORT_LOADS = ("LOAD_SMALL_INT", "LOAD_COMMON_CONSTANT")


class OutsideName(NamedTuple):
    name: str
    line: int  # the first that uses it
    look_up: Callable[[], Any]
    dotted: bool = False  # whether a dot follows it wherever it stands
    certain: bool = True  # False for what may be the attribute of something else
    module: ModuleType | None = None  # that it lies in, if it is no variable of the function's own


def outside_names(function: FunctionType) -> list[OutsideName]:
    """Any attribute that the function reads is looked for in each module that it names, which misses none."""
    code, scope = function.__code__, function.__globals__
    uses = _uses(code)

    def named(name: str, look_up: Callable[[], Any], owner: OutsideName | None = None) -> OutsideName:
        line, dotted = uses.lines.get(name, code.co_firstlineno), name not in uses.bare
        certain = not owner or (owner.name, name) in uses.pairs or not owner.dotted
        return OutsideName(name, line, look_up, dotted, certain, owner.look_up() if owner else None)

    names = [named(name, partial(scope.get, name, ABSENT)) for name in uses.globals]
    names += [named(name, partial(_held_by, cell)) for name, cell in zip(code.co_freevars, function.__closure__ or ())]
    for name in uses.imports if is_own(function) else ():  # the toolkit imports late so as to start quickly
        names.append(named(name, partial(_imported, name, scope.get("__package__")))._replace(dotted=True))
    modules = []
    for owner in names:  # grows as it goes, to follow `package.module.function`
        if isinstance(module := owner.look_up(), ModuleType) and module not in modules:
            modules.append(module)
            # numpy and its like load some of their parts only when they are asked for.
            lazy = [name for first, name in uses.pairs if first == owner.name and is_library(module)]
            inside = [name for name in uses.names if name in vars(module) or (name in lazy and hasattr(module, name))]
            names += [named(name, partial(getattr, module, name, ABSENT), owner) for name in inside]
    return names


class Meanings:
    """What the names in some functions mean now. What is made of the toolkit's own is good for as long as they do."""

    def __init__(self, *functions: FunctionType) -> None:
        look_ups = [each.look_up for function in functions for each in outside_names(function)]
        look_ups += [partial(getattr, function, name) for function in functions for name in _OF_A_FUNCTION]
        self._read = [(look_up, look_up()) for look_up in look_ups]
        can_change = any(isinstance(value, list | np.ndarray) for _, value in self._read)
        self._can_hold = not (can_change or any(map(is_own, functions)))

    def hold(self) -> bool:
        return self._can_hold and all(look_up() is value for look_up, value in self._read)


def imports_in(code: CodeType) -> set[str]:
    """The modules that it may import. `from a import b` gives `a.b` too, and a relative name keeps its dots."""
    names, module = set(), ""
    steps = [step for step in instructions(code) if step.opname != "EXTENDED_ARG"]
    for at, step in enumerate(steps):
        if step.opname == "IMPORT_NAME":
            names.add(module := "." * steps[at - 2].argval + step.argval)
        elif step.opname == "IMPORT_FROM":
            names.add(f"{module.removesuffix('.')}.{step.argval}")
    return names


def defaults(function: FunctionType) -> list[OutsideName]:
    code = function.__code__
    given = dict(zip(reversed(code.co_varnames[: code.co_argcount]), reversed(function.__defaults__ or ())))
    given |= function.__kwdefaults__ or {}
    return [OutsideName(name, code.co_firstlineno, partial(given.get, name)) for name in given]


def instructions(code: CodeType) -> Iterator[dis.Instruction]:
    """With those of its comprehensions and inner functions, each in place of the constant that holds it."""
    for step in disassembled(code):
        yield from instructions(step.argval) if isinstance(step.argval, CodeType) else [step]


@cache
def disassembled(code: CodeType) -> tuple[dis.Instruction, ...]:
    """With one name for the load of a constant, of which Python has several from 3.14."""
    return tuple(
        step._replace(opname="LOAD_CONST") if step.opname in _SHORT_LOADS and not callable(step.argval) else step
        for step in dis.get_instructions(code)
    )


def line_of(step: dis.Instruction) -> int:
    return (step.positions and step.positions.lineno) or 0


def place(file: str, line: int | None) -> str:
    """A line of code as its writer knows it. Jupyter names a cell's file by a number that means nothing."""
    in_cell = "ipykernel" in Path(file).parent.name or file.startswith("<ipython")
    return f"{'its cell' if in_cell else Path(file).name}, line {line}"


def is_library(thing: Any) -> bool:
    """Whether a function, class, module or module's name is Python's or a numerical library's, and not a game's."""
    return _home(thing).partition(".")[0] in _LIBRARIES


def is_own(thing: Any) -> bool:
    """Whether a function, class or module is the designer's, and not the toolkit's or a library's."""
    return not is_library(thing) and _home(thing).partition(".")[0] != "balance"


def runs_own_code(function: Any) -> bool:
    """Whether it is the designer's, or can reach a variant of theirs."""
    return is_own(function) or hasattr(function, CALLS_OWN)


def _home(thing: Any) -> str:
    if isinstance(thing, str):
        return thing
    return thing.__name__ if isinstance(thing, ModuleType) else getattr(thing, "__module__", None) or ""


class _Uses(NamedTuple):
    names: list[str]  # all that might be attributes
    globals: dict[str, None]
    imports: dict[str, None]
    lines: dict[str, int]
    pairs: set[tuple[str, str]]  # names with a dot between them
    bare: set[str]  # names that somewhere have no dot after them


@cache
def _uses(code: CodeType) -> _Uses:
    uses = _Uses(list(dict.fromkeys(_names(code))), {}, {}, {}, set(), set())
    steps = [step for step in instructions(code) if step.opname != "EXTENDED_ARG"]
    for at, (step, following) in enumerate(pairwise(steps)):
        kind, name = step.opname, step.argval
        if kind == "IMPORT_NAME":
            for module in (name, name.partition(".")[0]):
                uses.imports[module := "." * steps[at - 2].argval + module] = None
                uses.lines.setdefault(module, line_of(step))
                uses.pairs.update((module, attribute) for attribute in uses.names)
        elif kind in _ATTRIBUTE or kind.endswith(("_GLOBAL", "_DEREF")):
            uses.lines.setdefault(name, line_of(step))
            uses.globals.update({name: None} if kind.endswith("_GLOBAL") else {})
            if following.opname in _ATTRIBUTE:
                uses.pairs.add((name, following.argval))
            else:
                uses.bare.add(name)
    return uses


def _names(code: CodeType) -> list[str]:
    return [*code.co_names, *(name for each in code.co_consts if isinstance(each, CodeType) for name in _names(each))]


def _held_by(cell: CellType) -> Any:
    try:
        return cell.cell_contents
    except ValueError:  # not assigned yet
        return None


def _imported(name: str, package: str | None) -> ModuleType | None:
    """What an `import` inside a function will give. Playing it explains one that fails."""
    try:
        return importlib.import_module(name, package)
    except Exception:
        return None
