"""A hash of what code does: its instructions, and every function, class and constant that it can reach.

Comments, docstrings, line numbers and file names are left out, so only a real change to a rule changes it.
"""

import dataclasses
import dis
import hashlib
import sys
import typing
from collections import deque
from collections.abc import Iterator
from enum import Enum
from functools import cache, partial
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from balance.dice import Rule

_LIBRARIES = sys.stdlib_module_names | {"numba", "llvmlite", "numpy", "scipy", "pandas", "pydantic"}


def is_library_code(thing: Any) -> bool:
    """Whether a function, class or module belongs to Python or a numerical library, and not to someone's game."""
    name = thing.__name__ if isinstance(thing, ModuleType) else getattr(thing, "__module__", None) or ""
    return is_library_module(name)


def is_library_module(name: str) -> bool:
    return name.partition(".")[0] in _LIBRARIES


def is_own(thing: Any) -> bool:
    """Whether a function or class is the designer's, and not the toolkit's or a library's."""
    return not is_library_code(thing) and not (thing.__module__ or "").startswith("balance.")


def fingerprint(*things: Any) -> str:
    digest = hashlib.sha256()
    for fact, _ in _walk(things):
        digest.update(fact if isinstance(fact, bytes) else fact.encode(errors="backslashreplace"))
        digest.update(b"\0")
    return digest.hexdigest()


def reachable(*things: Any) -> list[Any]:
    """Every function, class, module and constant that `things` can reach by name."""
    return [thing for _, thing in _walk(things)]


def held_by(cell: CellType) -> Any:
    try:
        return cell.cell_contents
    except ValueError:  # not assigned yet
        return None


def _walk(things: tuple[Any, ...]) -> Iterator[tuple[str | bytes, Any]]:
    seen: dict[int, tuple[int, Any]] = {}  # holds each thing, so that no id is used twice
    pending = list(things)
    while pending:
        thing = pending.pop()
        if isinstance(thing, FunctionType | type | list | dict | deque) or dataclasses.is_dataclass(thing):
            if id(thing) in seen:
                yield f"again {seen[id(thing)][0]}", thing
                continue
            seen[id(thing)] = len(seen), thing
        fact, parts = _describe(thing)
        yield fact, thing
        pending += parts


def _describe(thing: Any) -> tuple[str | bytes, list[Any]]:
    if isinstance(thing, Enum):
        return f"member {thing.name}", [type(thing)]
    if thing is None or isinstance(thing, int | float | complex | str | range | np.generic):
        return repr(thing), []
    if isinstance(thing, bytes):
        return thing, []
    if isinstance(thing, Rule) or hasattr(type(thing), "py_func") or "py_func" in getattr(thing, "__dict__", ()):
        return "rule", [thing.function if isinstance(thing, Rule) else thing.py_func]
    if isinstance(thing, ModuleType) or (isinstance(thing, FunctionType | type) and is_library_code(thing)):
        return f"library {thing.__name__}", []
    if isinstance(thing, FunctionType):
        return _instructions(thing.__code__)[0], _named_by(thing)
    if isinstance(thing, type):
        return f"class {thing.__name__}", _class_parts(thing)
    if isinstance(thing, np.ndarray):
        return thing.tobytes(), [str(thing.dtype), thing.shape]
    if isinstance(thing, tuple | list | deque):
        return f"{type(thing).__name__} {getattr(thing, '_fields', '')} {len(thing)}", list(thing)
    if isinstance(thing, set | frozenset):
        return "set", sorted(thing, key=repr)
    if isinstance(thing, dict):
        return "dict", list(thing.items())
    if dataclasses.is_dataclass(thing):
        return "instance", [type(thing), *(getattr(thing, field.name) for field in dataclasses.fields(thing))]
    if isinstance(thing, partial):
        return "partial", [thing.func, thing.args, thing.keywords]
    if typing.get_origin(thing):
        return f"hint {typing.get_origin(thing)}", list(typing.get_args(thing))
    wrapped = [thing.__wrapped__] if hasattr(thing, "__wrapped__") else []
    own = [vars(thing)] if is_own(type(thing)) and hasattr(thing, "__dict__") else []
    return f"{type(thing).__name__} {getattr(thing, '__name__', '')}", [*wrapped, *own]


def _class_parts(group: type) -> list[Any]:
    if issubclass(group, Enum):
        return [issubclass(group, int), *((member.name, member.value) for member in group)]
    if dataclasses.is_dataclass(group):
        hints = typing.get_type_hints(group)
        frozen = vars(group).get("__dataclass_params__", None) and vars(group)["__dataclass_params__"].frozen
        return [frozen, *((field.name, hints[field.name], field.default) for field in dataclasses.fields(group))]
    fields = getattr(group, "_fields", ()), getattr(group, "_field_defaults", None)
    return [*fields, *(each for each in vars(group).values() if isinstance(each, FunctionType))]


def _named_by(function: FunctionType) -> list[Any]:
    _, global_names, attributes = _instructions(function.__code__)
    named = [function.__globals__[name] for name in global_names if name in function.__globals__]
    named += map(held_by, function.__closure__ or ())
    for each in named:  # grows as it goes, to follow `package.module.function`
        if isinstance(each, ModuleType):
            inside = [vars(each)[name] for name in attributes if name in vars(each)]
            named += [part for part in inside if not any(part is other for other in named)]
    widening = [hint for hint in function.__annotations__.values() if hint in (int, float, "int", "float")]
    return [*named, function.__defaults__, function.__kwdefaults__, *widening]


@cache
def _instructions(code: CodeType) -> tuple[str, tuple[str, ...], tuple[str, ...]]:
    """The code as text, the globals that it reads and the attributes that it reads."""
    text: list[object] = [code.co_argcount, code.co_varnames]
    global_names: list[str] = []
    for instruction in dis.get_instructions(code):
        argument = instruction.argval
        if isinstance(argument, CodeType):
            argument, inner_globals, _ = _instructions(argument)
            global_names += inner_globals
        elif isinstance(argument, frozenset):
            argument = sorted(argument, key=repr)
        elif instruction.opname == "LOAD_GLOBAL":
            global_names.append(argument)
        text.append((instruction.opname, argument))
    inner = [name for each in code.co_consts if isinstance(each, CodeType) for name in _instructions(each)[2]]
    return repr(text), tuple(dict.fromkeys(global_names)), tuple(dict.fromkeys((*code.co_names, *inner)))
