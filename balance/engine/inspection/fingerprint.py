"""A hash of what code does: its instructions, and every function, class and constant that it can reach.

Comments, docstrings, line numbers and file names are left out, so only a real change to a rule changes it. Saved sweeps
hold these hashes, so a new kind of fact must add nothing where it does not apply.
"""

import copyreg
import dataclasses
import hashlib
import inspect
import typing
from collections import deque
from collections.abc import Iterator, Mapping
from enum import Enum
from functools import cache, cached_property, partial
from operator import methodcaller
from types import BuiltinMethodType, CodeType, FunctionType, MemberDescriptorType, ModuleType, UnionType
from typing import Any, NamedTuple

import numpy as np

from balance import messages
from balance.dice import Rule
from balance.dice.likeness import attributes
from balance.engine.inspection.bookkeeping import is_bookkeeping
from balance.engine.inspection.outside_names import (
    ABSENT,
    disassembled,
    is_library,
    is_own,
    outside_names,
    runs_own_code,
)
from balance.engine.inspection.source_text import source_text

_RULES_OWN = {"function", "signature", "table", "_count"}
_OUTER_WORLD = {"open", "input", "eval", "exec", "__import__"}
_OUTER_MODULES = {"os", "posix", "nt", "io", "_io", "pathlib", "time", "datetime", "importlib", "sqlite3", "_sqlite3"}
_OUTER_MODULES |= {"pandas.io", "numpy.lib._npyio_impl"}


class _Inside(NamedTuple):
    """What an object of no known kind holds."""

    thing: Any


class Unseen(NamedTuple):
    """Something that may change a rule's results, and that no hash can follow."""

    name: str


def fingerprint(*things: Any) -> str:
    return inspected(*things)[0]


def inspected(*things: Any) -> tuple[str, str]:
    """The fingerprint, and the name of the first thing that it cannot follow, if there is one."""
    return _hashed(_walk(things))


def source_fingerprint(*things: Any) -> str:
    """One that is made from source, and so outlasts a change of Python. Empty if some of the code has no source."""
    digest, unseen = _hashed(_walk(things, _describe_source))
    return "" if unseen else digest


def _hashed(facts: Iterator[tuple[str | bytes, Any]]) -> tuple[str, str]:
    digest, unseen = hashlib.sha256(), ""
    for fact, thing in facts:
        digest.update(fact if isinstance(fact, bytes) else fact.encode(errors="backslashreplace"))
        digest.update(b"\0")
        if not unseen and isinstance(thing, Unseen):
            unseen = thing.name
    return digest.hexdigest(), unseen


def reachable(*things: Any) -> list[Any]:
    """Every function, class and constant that `things` can reach by name, and what is `Unseen` among them."""
    return [thing for _, thing in _walk(things)]


def functions_in(*things: Any) -> list[FunctionType]:
    """Those that `things` can reach, but for the libraries'."""
    functions = dict.fromkeys(each for each in reachable(*things) if isinstance(each, FunctionType))
    return [each for each in functions if not is_library(each)]


def own_functions_in(*things: Any) -> list[FunctionType]:
    """The designer's functions that `things` can reach."""
    return [each for each in functions_in(*things) if is_own(each)]


def own_functions(rule: Rule[..., Any]) -> list[FunctionType]:
    """A bundled rule has none, and need not be searched."""
    return own_functions_in(rule) if runs_own_code(rule.function) else []


def _walk(things: tuple[Any, ...], describe: Any = None) -> Iterator[tuple[str | bytes, Any]]:
    seen: dict[int, tuple[int, Any]] = {}  # holds each thing, so that no id is used twice
    opened: dict[int, tuple[int, Any]] = {}
    pending = list(things)
    while pending:
        thing = pending.pop()
        known, whole = (opened, thing.thing) if isinstance(thing, _Inside) else (seen, thing)
        recurs = isinstance(thing, FunctionType | type | list | dict | deque | _Inside) or dataclasses.is_dataclass(
            thing
        )
        # Whether one of a library's names is a class may depend on its version.
        if recurs and not (describe and callable(thing) and is_library(thing)):
            if id(whole) in known:
                yield f"again {known[id(whole)][0]}", thing
                continue
            known[id(whole)] = len(known), whole
        fact, parts = (describe or _describe)(thing)
        yield fact, thing
        pending += parts


def _describe(thing: Any) -> tuple[str | bytes, list[Any]]:
    if isinstance(thing, _Inside):
        return "inside", _held_in(thing.thing)
    if isinstance(thing, Enum):
        return f"member {thing.name}", [type(thing), *([thing.value] if thing.name is None else [])]
    if thing is None or isinstance(thing, int | float | complex | str | range | np.generic):
        return repr(thing), _own_kind(thing)
    if isinstance(thing, bytes):
        return thing, []
    if isinstance(thing, Rule):
        return "rule", [thing.function, *_named_parts(vars(thing), _RULES_OWN)]
    if hasattr(type(thing), "py_func") or "py_func" in getattr(thing, "__dict__", ()):
        return "rule", [thing.py_func]
    if isinstance(thing, ModuleType) or (isinstance(thing, FunctionType | type) and is_library(thing)):
        return f"library {thing.__name__}", [_Inside(thing)] if isinstance(thing, ModuleType) and is_own(thing) else []
    if thing is messages.note or thing is messages.warn:  # they change no result
        return "note", []
    if isinstance(thing, FunctionType):
        return code_text(thing.__code__), [*_named_by(thing), *_named_parts(vars(thing))]
    if isinstance(thing, type):
        return f"class {thing.__name__}", [*_declared_parts(thing), *_written_parts(thing)]
    if isinstance(thing, np.ndarray):
        return (
            ("objects", [thing.tolist()])
            if thing.dtype.hasobject
            else (thing.tobytes(), [str(thing.dtype), thing.shape])
        )
    if isinstance(thing, tuple | list | deque):
        limit = [thing.maxlen] if isinstance(thing, deque) and thing.maxlen is not None else []
        return f"{type(thing).__name__} {getattr(thing, '_fields', '')} {len(thing)}", [
            *thing,
            *limit,
            *_own_kind(thing),
        ]
    if isinstance(thing, set | frozenset):
        return "set", [*sorted(thing, key=repr), *_own_kind(thing)]
    if isinstance(thing, dict):
        return "dict", [*thing.items(), *([] if type(thing) is dict else [_Inside(thing)])]
    if dataclasses.is_dataclass(thing):
        fields = {field.name: getattr(thing, field.name, None) for field in dataclasses.fields(thing)}
        return "instance", [type(thing), *fields.values(), *_named_parts(_lasting_attributes(thing), fields)]
    if isinstance(thing, partial):
        return "partial", [thing.func, thing.args, thing.keywords]
    if typing.get_origin(thing):
        return f"hint {typing.get_origin(thing)}", list(typing.get_args(thing))
    wrapped = [thing.__wrapped__] if hasattr(thing, "__wrapped__") else []
    named = wrapped or (callable(thing) and not hasattr(thing, "__self__") and hasattr(thing, "__name__"))
    more = [_Inside(thing)] if (_is_own_object(thing) if named else _held_in(thing)) else []
    return f"{type(thing).__name__} {getattr(thing, '__name__', '')}", [*wrapped, *more]


def _describe_source(thing: Any) -> tuple[str | bytes, list[Any]]:
    """Without what each version of Python words, orders or adds in its own way."""
    if isinstance(thing, FunctionType) and not is_library(thing) and thing not in (messages.note, messages.warn):
        text = source_text(thing, code_text)
        parts = [*_named_by(thing, in_order=True), *_named_parts(vars(thing))]
        return text or "", parts if text else [Unseen(thing.__name__)]
    if thing is dataclasses.MISSING:
        return "missing", []
    if isinstance(thing, property):
        return "property", [_Inside(thing)]
    if getattr(thing, "__module__", "") == "typing" and not typing.get_origin(thing):
        return getattr(thing, "__name__", ""), []
    if typing.get_origin(thing) in (typing.Union, UnionType):
        return "union", list(typing.get_args(thing))
    fact, parts = _describe(thing)
    if isinstance(thing, type):
        parts = [each for each in parts if not (isinstance(each, FunctionType) and _is_made(each))]
    return fact, parts


def _is_made(function: FunctionType) -> bool:
    """Whether Python or a library put this function in a class."""
    return is_library(function) or function.__module__.startswith("namedtuple")


def _held_in(thing: Any) -> list[Any]:
    """All that a copy would be made from."""
    if isinstance(thing, ModuleType):
        return _named_parts(vars(thing))
    if isinstance(thing, Mapping):
        return [type(thing), getattr(thing, "default_factory", None), *thing.items(), attributes(thing)]
    if _is_own_object(thing):
        return [type(thing), _lasting_attributes(thing)]
    if isinstance(thing, property | cached_property):
        return [thing.func] if isinstance(thing, cached_property) else [thing.fget, thing.fset]
    if inspect.ismethod(thing) or isinstance(thing, BuiltinMethodType):
        owner = [] if isinstance(thing.__self__, ModuleType | None) else [thing.__self__]
        return [*owner, *([thing.__func__] if inspect.ismethod(thing) else [])]
    try:
        recipe: Any = copyreg.dispatch_table.get(type(thing), methodcaller("__reduce_ex__", 4))(thing)
    except Exception:
        return [Unseen(f"a {type(thing).__name__}")]
    if isinstance(recipe, str):  # it is known by its name
        return []
    parts = [*recipe[1], *recipe[2:3], *(list(items) for items in recipe[3:5] if items is not None)]
    return [part for part in parts if part is not None and part is not type(thing)]


def _is_own_object(thing: Any) -> bool:
    return is_own(type(thing)) and not is_library(thing)


def _named_parts(named: Mapping[str, Any], known: Any = ()) -> list[Any]:
    return [(name, part) for name, part in named.items() if name not in known and not is_bookkeeping(name)]


def _lasting_attributes(thing: Any) -> dict[str, Any]:
    """Without those that it works out when they are first asked for."""
    cached = {name for name in attributes(thing) if isinstance(getattr(type(thing), name, None), cached_property)}
    return {name: part for name, part in attributes(thing).items() if name not in cached}


def _own_kind(thing: Any) -> list[Any]:
    """What a designer's subclass adds to a number or a container."""
    if type(thing).__module__ == "builtins" or not _is_own_object(thing):
        return []
    return [_Inside(thing)] if _written_parts(type(thing)) or attributes(thing) else []


def _declared_parts(group: type) -> list[Any]:
    if issubclass(group, Enum):
        return [issubclass(group, int), *((member.name, member.value) for member in group)]
    if dataclasses.is_dataclass(group):
        hints = typing.get_type_hints(group)
        frozen = vars(group).get("__dataclass_params__", None) and vars(group)["__dataclass_params__"].frozen
        return [frozen, *((field.name, hints[field.name], field.default) for field in dataclasses.fields(group))]
    fields = getattr(group, "_fields", ()), getattr(group, "_field_defaults", None)
    members = (each for name, each in vars(group).items() if not name.startswith("__annotate"))
    return [*fields, *(each for each in members if isinstance(each, FunctionType))]


def _written_parts(group: type) -> list[Any]:
    """The methods and constants that the designer wrote in a class or its bases, beside its fields or members."""
    if not is_own(group):
        return []
    fields = dataclasses.fields(group) if dataclasses.is_dataclass(group) else ()
    members: Mapping[str, Any] = getattr(group, "__members__", {})
    modelled: Mapping[str, Any] = getattr(group, "__pydantic_fields__", {})
    private: Mapping[str, Any] = getattr(group, "__private_attributes__", {})
    declared = {*members, *getattr(group, "_fields", ()), *(field.name for field in fields)}
    parts: list[Any] = [
        (name, part)
        for base in filter(is_own, group.__mro__)
        for name, part in vars(base).items()
        if name not in declared and _is_written(name, part)
    ]
    parts += [(each.name, each.default_factory) for each in fields if each.default_factory is not dataclasses.MISSING]
    parts += [(each.name, "is not compared") for each in fields if not each.compare]
    parts += ["compared by identity"] if fields and group.__eq__ is object.__eq__ else []
    parts += [(name, member.name) for name, member in members.items() if name != member.name]
    parts += [(name, each.default, each.default_factory) for name, each in modelled.items()]
    parts += [(name, each.default, each.default_factory) for name, each in private.items()]
    parts += [type(group)] if is_own(type(group)) else []
    for name, member in members.items():
        parts += [(name, *part) for part in vars(member).items() if _is_written(*part)]
    return parts


def _is_written(name: str, part: Any) -> bool:
    """Python adds much to a class that comes and goes with its version, such as the line that it starts on."""
    if isinstance(part, property | cached_property):
        return True
    function = inspect.unwrap(part) if callable(part) or isinstance(part, classmethod) else None
    if isinstance(function, FunctionType):
        made = function.__code__.co_qualname.startswith("__create_fn__") or function.__module__.startswith("namedtuple")
        lent = is_library(function) and (name.startswith("_") or is_bookkeeping(name))
        return not (made or lent or name.startswith("__annotate"))
    return not is_bookkeeping(name) and not isinstance(part, MemberDescriptorType)


def _named_by(function: FunctionType, in_order: bool = False) -> list[Any]:
    named: list[Any] = []
    names = outside_names(function)
    if in_order:  # of their names, and only those that are surely read, or that may be the designer's
        names = [each for each in names if each.certain or not is_library(each.module)]
        names.sort(key=lambda each: (each.name, getattr(each.module, "__name__", "")))
    for each in names:
        value = each.look_up()
        if in_order and each.module and is_library(each.module) and callable(value):
            named.append(each.name)  # a library may come to know it by another
        elif value is not ABSENT:
            # Of a module that is only ever followed by a dot, what follows is all that counts.
            dotted = isinstance(value, ModuleType) and each.dotted and is_own(value)
            named += [each.name] * in_order
            named.append(f"library {value.__name__}".encode() if dotted else value)
        elif each.name == "globals":
            named.append(_named_parts(function.__globals__))
        if is_own(function) and (each.name in _OUTER_WORLD if value is ABSENT else _reads_the_world(value)):
            named.append(Unseen(f"`{each.name}`"))
    widening = [hint for hint in function.__annotations__.values() if hint in (int, float, "int", "float")]
    return [*named, function.__defaults__, function.__kwdefaults__, *widening]


def _reads_the_world(value: Any) -> bool:
    """Whether this is the way to a file, the clock or the environment."""
    maker = inspect.unwrap(value) if callable(value) else type(value)
    homes = [getattr(maker, "__module__", None), getattr(maker, "__globals__", {}).get("__name__")]
    return any(f"{home}.".startswith(f"{module}.") for home in homes for module in _OUTER_MODULES)


@cache
def code_text(code: CodeType) -> str:
    text: list[object] = [code.co_argcount, code.co_varnames]
    for instruction in disassembled(code):
        argument = instruction.argval
        if isinstance(argument, CodeType):
            argument = code_text(argument)
        elif isinstance(argument, frozenset):
            argument = sorted(argument, key=repr)
        text.append((instruction.opname, argument))
    return repr(text)
