"""Puts one function in the place of another, in copies of all that can reach it. The originals stay as they are.

The copies are ordinary functions, so exact, compiled and narrated play and the fingerprint all follow the change.
"""

import copy
import dataclasses
import functools
import inspect
from collections import defaultdict
from collections.abc import Mapping
from types import CellType, FunctionType, ModuleType
from typing import Any, TypeVar

from balance.dice import Rule
from balance.engine.inspection.outside_names import CALLS_OWN, is_library, outside_names

T = TypeVar("T")


def rebound(root: T, replacements: Mapping[Any, Any]) -> T:
    """`root` with each key's value in its place. In all that a replacement calls, its key is still the original."""
    return _Rebinder(root, dict(replacements)).twin(root)


class _Rebinder:
    def __init__(self, root: Any, replacements: dict[Any, Any]) -> None:
        self._replacements = replacements
        self._originals = {id(each): each for each in replacements}
        self._twins: dict[int, Any] = {}
        holders, self._seen, pending = defaultdict(list), {id(root): root}, [root]
        while pending:
            thing = pending.pop()
            for held in _held_by(thing):
                holders[id(held)].append(id(thing))
                if id(held) not in self._seen:
                    self._seen[id(held)] = held
                    pending.append(held)
        self._affected, rising = set[int](), list(self._originals)
        while rising:
            if (key := rising.pop()) not in self._affected:
                self._affected.add(key)
                rising += holders[key]

    def twin(self, thing: Any) -> Any:
        key = id(thing)
        if key in self._affected and key not in self._twins:
            if key in self._originals:
                others = {old: new for old, new in self._replacements.items() if old is not thing}
                self._twins[key] = rebound(self._replacements[thing], others)
            else:
                self._twins[key] = self._copy(thing)
        return self._twins.get(key, thing)

    def _copy(self, thing: Any) -> Any:
        if isinstance(thing, FunctionType):
            return self._function(thing)
        if isinstance(thing, functools.partial):
            return functools.partial(self.twin(thing.func), *self.twin(thing.args), **self.twin(thing.keywords))
        if hasattr(thing, "cache_parameters"):  # what it remembers is the original's
            return functools.lru_cache(**thing.cache_parameters())(self.twin(thing.__wrapped__))
        if isinstance(thing, dict):
            return {self.twin(key): self.twin(each) for key, each in thing.items()}
        if isinstance(thing, tuple | list):
            return getattr(thing, "_make", type(thing))(map(self.twin, thing))
        self._twins[id(thing)] = made = copy.copy(thing)
        for name in _attributes(thing):
            object.__setattr__(made, name, self.twin(getattr(thing, name)))
        return made

    def _function(self, function: FunctionType) -> FunctionType:
        cells = function.__closure__ or ()
        scope, own_cells = dict(function.__globals__), tuple(CellType() for _ in cells)
        made = self._twins[id(function)] = FunctionType(function.__code__, scope, None, None, own_cells)
        for name in functools.WRAPPER_ASSIGNMENTS:
            setattr(made, name, getattr(function, name))
        vars(made).update(vars(function) | {CALLS_OWN: True})
        made.__defaults__, made.__kwdefaults__ = self.twin(function.__defaults__), self.twin(function.__kwdefaults__)

        names, modules = outside_names(function), dict[ModuleType, ModuleType]()
        for each in reversed(names):  # a module's contents come after it, so they are done first
            value = each.look_up()
            twin = modules.get(value, value) if isinstance(value, ModuleType) else self.twin(value)
            if each.module and twin is not value:
                if each.module not in modules:
                    modules[each.module] = ModuleType(each.module.__name__)
                    vars(modules[each.module]).update(vars(each.module))
                setattr(modules[each.module], each.name, twin)
            elif not each.module and each.name in function.__code__.co_freevars:
                own_cells[function.__code__.co_freevars.index(each.name)].cell_contents = twin
            elif twin is not value:
                scope[each.name] = twin
        return made


def _held_by(thing: Any) -> list[Any]:
    if isinstance(thing, FunctionType):
        named = [] if is_library(thing) else [each.look_up() for each in outside_names(thing)]
        return [*named, thing.__defaults__, thing.__kwdefaults__]
    if isinstance(thing, functools.partial):
        return [thing.func, thing.args, thing.keywords]
    if isinstance(thing, dict):
        return [*thing, *thing.values()]
    if isinstance(thing, tuple | list):
        return list(thing)
    if inspect.getattr_static(thing, "cache_parameters", None):
        return [thing.__wrapped__]
    return [getattr(thing, name, None) for name in _attributes(thing)]


def _attributes(thing: Any) -> list[str]:
    if isinstance(thing, Rule):
        return ["function"]
    is_record = dataclasses.is_dataclass(thing) and not isinstance(thing, type)
    return [field.name for field in dataclasses.fields(thing)] if is_record else []
