"""What a rule returns: its fields, how the engine holds them and how tables name them."""

import dataclasses
import numbers
import typing
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum
from typing import Any

import numpy as np

from balance.contract.settings import plain
from balance.dice import Winner
from balance.engine.compiler.layout import enum_word
from balance.errors import BadInput, fold, quoted

# One whole number for each field, or None for a game that never ended.
Outcome = tuple[int, ...] | None
UNDECIDED_NAME = "undecided"
_WHAT_TO_RETURN = "A rule returns a bool, an int, an enum or a tuple of those, and the same kind on every path"


@dataclass(frozen=True)
class Field:
    name: str
    kind: type  # bool, int or an enum
    labels: dict[int, Any] = dataclasses.field(default_factory=dict, hash=False)  # in order; empty for an int

    @classmethod
    def of(cls, name: str, kind: type) -> "Field":
        if issubclass(kind, Enum):
            return cls(name, kind, {enum_word(member): plain(member) for member in kind})
        return cls(name, kind, {0: False, 1: True} if kind is bool else {})

    @property
    def members(self) -> dict[str, int]:
        """An enum's words by their folded names; nothing for a bool or an int."""
        return {fold(each.name): enum_word(each) for each in self.kind} if issubclass(self.kind, Enum) else {}

    def word(self, value: Any) -> int:
        if issubclass(self.kind, Enum) and isinstance(value, self.kind):
            return enum_word(value)
        if isinstance(value, numbers.Integral | np.bool_):
            return int(value)
        raise _unexpected(value)

    def label(self, word: int) -> Any:
        if self.labels and word not in self.labels:
            raise BadInput(
                f"The rule returned {word} where a {self.kind.__name__} was expected. "
                f"{_WHAT_TO_RETURN}; say which with `->`."
            )
        return self.labels[word] if self.labels else word

    def column(self, words: np.ndarray) -> np.ndarray:
        if not self.labels:
            return words
        present, positions = np.unique(words, return_inverse=True)
        return np.array([self.label(word) for word in present], bool if self.kind is bool else object)[positions]


@dataclass(frozen=True)
class OutcomeShape:
    fields: tuple[Field, ...]
    is_tuple: bool = False

    @classmethod
    def declared(cls, hint: Any) -> "OutcomeShape | None":
        """The shape that a return annotation gives, if it gives one."""
        if _is_field(hint) or hint == Winner:
            return cls((Field.of("outcome", int if hint == Winner else hint),))
        named = typing.get_type_hints(hint) if hasattr(hint, "_fields") else {}
        kinds = tuple(named.values()) or (typing.get_args(hint) if typing.get_origin(hint) is tuple else ())
        return cls._several(list(named), kinds) if kinds and all(map(_is_field, kinds)) else None

    @classmethod
    def seen_in(cls, values: list[Any]) -> "OutcomeShape":
        """The shape of these outcomes of a rule that has no return annotation."""
        if not isinstance(values[0], tuple):
            return cls((Field.of("outcome", _common_kind(values)),))
        if not values[0] or any(not isinstance(value, tuple) or len(value) != len(values[0]) for value in values):
            raise _unexpected(values[0])
        return cls._several(getattr(values[0], "_fields", ()), [_common_kind(column) for column in zip(*values)])

    @classmethod
    def _several(cls, names: Iterable[str], kinds: Iterable[type]) -> "OutcomeShape":
        known = list(names)
        return cls(
            tuple(Field.of(known[n] if known else f"outcome_{n + 1}", kind) for n, kind in enumerate(kinds)), True
        )

    @property
    def names(self) -> list[str]:
        return [field.name for field in self.fields]

    def outcome(self, value: Any) -> tuple[int, ...]:
        if not self.is_tuple:
            return (self.fields[0].word(value),)
        if not isinstance(value, tuple) or len(value) != len(self.fields):
            raise _unexpected(value)
        return tuple(field.word(part) for field, part in zip(self.fields, value))

    def labels(self, outcome: Outcome) -> tuple[Any, ...]:
        if outcome is None:
            return (UNDECIDED_NAME,) * len(self.fields)
        return tuple(field.label(word) for field, word in zip(self.fields, outcome))

    def named_outcomes(self) -> list[Outcome]:
        """Every outcome of a yes-or-no or an enum, so that a sampled table can show one that never came up."""
        return [] if self.is_tuple else [(word,) for word in self.fields[0].labels]

    def in_order(self, outcomes: Iterable[Outcome]) -> list[Outcome]:
        """Numbers upwards, an enum as it is declared, and undecided last."""
        given = set(outcomes)
        places = [{word: n for n, word in enumerate(field.labels)} for field in self.fields]
        decided = sorted(
            (each for each in given if each is not None),
            key=lambda each: [place.get(word, word) for place, word in zip(places, each)],
        )
        return [*decided, *([None] if None in given else [])]


def _is_field(hint: Any) -> bool:
    return hint in (bool, int) or (isinstance(hint, type) and issubclass(hint, Enum))


def _common_kind(values: Iterable[Any]) -> type:
    kinds = set[type]()
    for value in values:
        if not isinstance(value, Enum | numbers.Integral | np.bool_):
            raise _unexpected(value)
        kinds.add(type(value) if isinstance(value, Enum) else bool if isinstance(value, bool | np.bool_) else int)
    return kinds.pop() if len(kinds) == 1 else int


def _unexpected(value: Any) -> BadInput:
    return BadInput(f"The rule returned {quoted(value)}, a {type(value).__name__}. {_WHAT_TO_RETURN}.")
