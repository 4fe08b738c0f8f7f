"""Decides when two paths have reached the same state. Where that cannot be established it refuses, and never merges."""

import dataclasses
import gc
import itertools
import numbers
from collections import deque
from collections.abc import Hashable, Iterator
from enum import Enum
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any

import numpy as np

from balance.contract.settings import is_frozen
from balance.dice import Dice, Rule
from balance.engine.exact.odds import Unsolvable

_LONGEST_LOOP = 10_000
_COMMON = {int, bool, float, str, type(None)}
_CONSTANT = (numbers.Number, np.generic, str, bytes, range, Enum, type, Rule, Dice, ModuleType)
_RANGE_ITERATOR = type(iter(range(0)))
_DICT_ITERATORS = {type(walk(view)) for walk in (iter, reversed) for view in ({}.values(), {}.items())}  # type: ignore[var-annotated]
# Iterators whose copy goes on reading the copy of their list.
_RESUMABLE = {
    enumerate,
    zip,
    reversed,
    _RANGE_ITERATOR,
    *map(type, (iter([]), iter(()), reversed([]), iter(np.zeros(0)))),
}


def is_constant(value: Any) -> bool:
    if type(value) in _COMMON or isinstance(value, _CONSTANT):
        return True
    if isinstance(value, tuple | frozenset):
        return all(map(is_constant, value))
    if isinstance(value, FunctionType):
        return not value.__closure__
    if isinstance(value, BuiltinFunctionType):
        return isinstance(value.__self__, ModuleType)
    return is_frozen(value) and all(is_constant(getattr(value, field.name)) for field in dataclasses.fields(value))


def rest_of_loops(iterators: tuple[Any, ...], variables: tuple[Any, ...]) -> list[Any]:
    """What each `for` loop has still to visit; or the loop itself, where the rule can still change what it reads."""
    if all(isinstance(each, _RANGE_ITERATOR) for each in iterators):
        return list(map(_rest, iterators))
    changeable: dict[int, int] = {}
    snapshot(variables, changeable)
    rests = []
    for iterator in iterators:
        parts = list(_workings(iterator))
        if any(hasattr(each, "gi_frame") or (callable(each) and not isinstance(each, type)) for each in parts):
            raise Unsolvable("a checkpoint lies in a loop over a generator, map or filter; loop over a range or a list")
        reads = [each for each in parts if id(each) in changeable]
        kinds = {type(each) for each in parts if isinstance(each, Iterator)}
        # A dict's keys cannot change during a loop over it, but its values can.
        if not reads or (kinds.isdisjoint(_DICT_ITERATORS) and all(isinstance(each, dict | set) for each in reads)):
            rests.append(_rest(iterator))
        elif kinds <= _RESUMABLE:
            rests.append(iterator)
        else:
            raise Unsolvable(
                f"a checkpoint lies in a loop over the contents of a {type(reads[0]).__name__} that may change on the "
                "way; loop over its keys, or over range(len(...))"
            )
    return rests


def _workings(iterator: Any) -> Iterator[Any]:
    """An iterator, those that it draws on, and what they read and call."""
    yield iterator
    if isinstance(iterator, Iterator) and not hasattr(iterator, "gi_frame"):
        for each in gc.get_referents(iterator):
            inner = [part for part in each if isinstance(part, Iterator)] if isinstance(each, tuple) else [each]
            for part in inner:
                yield from _workings(part)


def _rest(iterator: Any) -> Any:
    if isinstance(iterator, _RANGE_ITERATOR):
        reduced: Any = iterator.__reduce__()
        _, (whole,), *position = reduced
        return whole[(position and position[0]) or 0 :]
    rest = tuple(itertools.islice(iterator, _LONGEST_LOOP + 1))
    if len(rest) > _LONGEST_LOOP:
        raise Unsolvable("a checkpoint lies in a `for` loop that has no end; use `while`")
    return rest


def snapshot(value: Any, seen: dict[int, int]) -> Hashable:
    """A key for a state that holds lists and the like. It tells one list with two names from two equal lists."""
    if is_constant(value):
        return value
    if id(value) in seen:
        return list, seen[id(value)]
    if not isinstance(value, tuple):
        seen[id(value)] = len(seen)
    if type(value) in _RESUMABLE:
        _, sources, *position = value.__reduce__()
        if not position and not isinstance(value, enumerate | zip | _RANGE_ITERATOR):
            return ()  # it has run out
        return type(value), *(snapshot(each, seen) for each in sources), *position
    if isinstance(value, np.ndarray) and value.base is None:
        return np.ndarray, value.dtype.str, value.shape, value.tobytes()
    if isinstance(value, dict):
        parts: Any = [part for item in value.items() for part in item]
    elif isinstance(value, list | tuple | set | deque):
        parts = value
    elif dataclasses.is_dataclass(value):
        parts = [getattr(value, field.name) for field in dataclasses.fields(value)]
    else:
        raise Unsolvable(
            f"a {type(value).__name__} is still in use after a checkpoint, and two of them cannot be compared; "
            "keep the state in numbers, tuples and lists"
        )
    return type(value), *(snapshot(part, seen) for part in parts)
