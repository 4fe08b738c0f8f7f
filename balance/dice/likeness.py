"""Decides when a rule cannot tell two values apart.

`==` will not do: `True == 1`, named tuples and IntEnums of different classes are equal, and so are two lists of which
only one has a second name. Where sameness cannot be established, values are never merged.
"""

import dataclasses
import numbers
from collections import deque
from collections.abc import Hashable, Iterable, Mapping
from enum import Enum
from math import copysign
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any

import numpy as np

from balance.dice.roll import Roll
from balance.dice.rule import Rule

RANGE_ITERATOR = type(iter(range(0)))
# Iterators whose copy goes on reading the copy of their list.
RESUMABLE = {enumerate, zip, reversed, RANGE_ITERATOR}
RESUMABLE |= set(map(type, (iter([]), iter(()), reversed([]), iter(np.zeros(0)))))
_MOST_KEPT = 10_000
_SCALARS = (numbers.Number, np.generic, str, bytes, range)


class Incomparable(Exception):
    """Nothing can be said of whether two of these are alike. Its argument is one of them."""


class Likeness:
    """What one rule can tell apart.

    `lasting` are the objects that it can name, by their ids. With `identity` it uses `is`, and so can tell even equal
    constants apart. Values of the `plain` kinds are alike if they are equal and of one kind.
    """

    def __init__(self, *plain: type) -> None:
        self.plain = {int, bool, float, str, bytes, type(None), Roll, *plain}
        self.lasting: dict[int, Any] = {}
        self.identity = False
        self.constants: dict[int, tuple[Any, Hashable]] = {}  # by id: groups of settings, mostly, with their keys


class Signature:
    """`key` is equal for two values only if they are alike. `fixed` objects count as lasting ones do."""

    def __init__(self, value: Any, likeness: Likeness, fixed: Mapping[int, Any] | None = None) -> None:
        self._likeness, self._fixed = likeness, fixed or {}
        self.changeable: set[int] = set()  # the ids of the parts that can change in place
        self.objects: dict[int, Any] = {}  # the parts whose identity matters, unless they are lasting or fixed
        self.shared: dict[int, Any] = {}  # those that are, which a copy must leave as they are
        self.key = self._key(value)

    def _key(self, value: Any) -> Any:
        kind, likeness, at = type(value), self._likeness, id(value)
        if kind is tuple:
            return self._keys(value)
        if kind is float or kind is range:  # 0.0 == -0.0, and all empty ranges are equal
            return kind, repr(value)
        if kind in likeness.plain or isinstance(value, Enum | type | Rule | ModuleType):
            likeness.plain.add(kind)
            return kind, value
        if at in self._fixed:
            return self._itself(value)
        if at in likeness.constants and not likeness.identity:
            return likeness.constants[at][1]
        is_first = not (self.changeable or self.objects or self.shared)
        key = self._key_of_object(value)
        if is_first and not (self.changeable or self.objects or self.shared) and len(likeness.constants) < _MOST_KEPT:
            likeness.constants[at] = value, key
        return key

    def _key_of_object(self, value: Any) -> Any:
        kind, likeness, at = type(value), self._likeness, id(value)
        if changes := not (isinstance(value, (tuple, frozenset, *_SCALARS)) or is_frozen(value) or _is_pure(value)):
            self.changeable.add(at)
        if changes or (likeness.identity and not isinstance(value, _SCALARS)) or kind.__eq__ is object.__eq__:
            if at in likeness.lasting:
                return self._itself(value)
            if at in self.objects:
                return "again", list(self.objects).index(at)
            self.objects[at] = value
        if _is_pure(value):
            return kind, value, self._keys(getattr(value, "__defaults__", None) or ())
        named = attributes(value)
        return kind, self._keys(tuple(_contents(value))), tuple(named), self._keys(tuple(named.values()))

    def _itself(self, value: Any) -> Hashable:
        self.shared[id(value)] = value
        return "itself", id(value)

    def _keys(self, parts: tuple[Any, ...]) -> Hashable:
        kinds, plain = tuple(map(type, parts)), self._likeness.plain
        if not plain.issuperset(kinds):
            keys = [
                each if kind in plain and kind is not float else self._key(each) for each, kind in zip(parts, kinds)
            ]
            return None, kinds, *keys
        if float in kinds:
            return parts, kinds, *[copysign(1, each) for each in parts if type(each) is float]
        return parts, kinds


def constant_key(value: Any, likeness: Likeness | None = None) -> Hashable | None:
    """The key of a value that cannot change; None for any other."""
    try:
        signature = Signature(value, likeness or Likeness())
    except Incomparable:
        return None
    return None if signature.changeable else signature.key


def first_alike(cards: list[Any], at: int) -> int:
    """The place of the first card that plays just as the one at `at` does."""
    card = cards[at]
    first = cards.index(card)
    if cards[first] is card:
        return first
    key = constant_key(card)
    return next(n for n in range(first, at + 1) if cards[n] is card or (key and constant_key(cards[n]) == key))


def is_frozen(thing: Any) -> bool:
    """Whether this is a frozen dataclass, or an instance of one."""
    return getattr(getattr(thing, "__dataclass_params__", None), "frozen", False)


def attributes(value: Any) -> dict[str, Any]:
    """All that an object holds by name, in fields or not."""
    state: Any = object.__getstate__(value) or {}
    return (state[0] or {}) | state[1] if isinstance(state, tuple) else state


def _is_pure(value: Any) -> bool:
    """Whether this is a function that holds no variables."""
    if isinstance(value, BuiltinFunctionType):
        return isinstance(value.__self__, ModuleType)
    return isinstance(value, FunctionType) and not value.__closure__


def _contents(value: Any) -> Iterable[Any]:
    if isinstance(value, _SCALARS):
        return [repr(value), *([int(value)] if isinstance(value, int) else [])]
    if isinstance(value, dict):
        return [getattr(value, "default_factory", None), *value, *value.values()]
    if isinstance(value, deque):
        return [value.maxlen, *value]
    if isinstance(value, list | tuple | set | frozenset):
        return value
    if isinstance(value, np.ndarray) and value.base is None and not value.dtype.hasobject:
        return [str(value.dtype), value.shape, value.tobytes()]
    if type(value) in RESUMABLE:
        _, sources, *position = value.__reduce__()
        return [*sources, *position] if position or isinstance(value, enumerate | zip | RANGE_ITERATOR) else []
    if dataclasses.is_dataclass(value):
        return []
    raise Incomparable(value)
