"""Decides when two paths have reached the same state. Where that cannot be established it refuses, and never merges."""

import dataclasses
import itertools
import numbers
from collections import deque
from collections.abc import Hashable, Iterator
from enum import Enum
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any

import numpy as np

from balance.dice import Dice, Rule
from balance.engine.exact.odds import Unsolvable

_LONGEST_LOOP = 10_000
_COMMON = {int, bool, float, str, type(None)}
_CONSTANT = (numbers.Number, np.generic, str, bytes, range, Enum, type, Rule, Dice, ModuleType)
_RANGE_ITERATOR = type(iter(range(0)))


def is_constant(value: Any) -> bool:
    if type(value) in _COMMON or isinstance(value, _CONSTANT):
        return True
    if isinstance(value, tuple | frozenset):
        return all(map(is_constant, value))
    if isinstance(value, FunctionType):
        return not value.__closure__
    if isinstance(value, BuiltinFunctionType):
        return isinstance(value.__self__, ModuleType)
    frozen = getattr(getattr(value, "__dataclass_params__", None), "frozen", False)
    return frozen and all(is_constant(getattr(value, field.name)) for field in dataclasses.fields(value))


def rest_of_loop(iterator: Iterator[Any]) -> Any:
    """What a `for` loop has still to visit. It must not be able to change behind the loop's back."""
    if isinstance(iterator, _RANGE_ITERATOR):
        reduced: Any = iterator.__reduce__()
        _, (whole,), *position = reduced
        return whole[(position and position[0]) or 0 :]
    if hasattr(iterator, "gi_frame"):
        raise Unsolvable("a checkpoint lies in a loop over a generator; loop over a range or a tuple")
    rest = tuple(itertools.islice(iterator, _LONGEST_LOOP + 1))
    if len(rest) > _LONGEST_LOOP:
        raise Unsolvable("a checkpoint lies in a `for` loop that has no end; use `while`")
    return rest


def snapshot(value: Any, seen: dict[int, int]) -> Hashable:
    """A key for a state that holds lists and the like. It tells one list with two names from two equal lists."""
    if is_constant(value):
        return value
    if id(value) in seen and not isinstance(value, tuple):
        return list, seen[id(value)]
    seen[id(value)] = len(seen) if not isinstance(value, tuple) else 0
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
