"""How settings and game state lie in memory for compiled code.

Everything is a 64-bit word. A dataclass is a pointer to one word for each field, and a sequence is a pointer to its
length and then its items. Passing either to a function costs one register, with no reference counting.
"""

import collections.abc
import dataclasses
import json
import operator
import struct
import types
import typing
import zlib
from array import array
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum
from functools import cache, cached_property, lru_cache
from typing import Any, Literal

import numpy as np

from balance.contract.settings import is_roll
from balance.dice import Roll
from balance.dice.likeness import is_frozen


class Unsupported(Exception):
    """Compiled code cannot do this. `place` is the (file, line) to blame, if it is known."""

    def __init__(self, reason: str, place: tuple[str, int] | None = None) -> None:
        super().__init__(reason)
        self.reason, self.place = reason, place


@dataclass(frozen=True)
class WordKind:
    tag: Literal["int", "float", "bool", "str", "bytes", "enum", "struct", "optional", "list", "tuple", "array", "dice"]
    of: Any = (
        None  # the class of an enum or a struct, the name of an array's dtype, or the kind of what the others hold
    )

    @cached_property
    def changes(self) -> bool:
        """Whether playing can change a value of this kind, or anything that it holds."""
        if self.tag == "struct":
            return not is_frozen(self.of)
        return self.tag == "list" or (self.tag in ("optional", "tuple") and self.of.changes)


# For the engine's own dataclasses: NumPy arrays, which compiled code indexes with no check, and dice.
if typing.TYPE_CHECKING:
    from typing import Any as Floats
    from typing import Any as Ints
    from typing import Any as Nodes
    from typing import Any as Stream
else:
    Ints, Nodes, Floats, Stream = (
        WordKind("array", "int64"),
        WordKind("array", "int32"),
        WordKind("array", "float64"),
        WordKind("dice"),
    )


def kind_of(hint: Any) -> WordKind:
    if isinstance(hint, WordKind):
        return hint
    origin, parts = typing.get_origin(hint), [part for part in typing.get_args(hint) if part is not Ellipsis]
    if hint in (int, float, bool, str, bytes):
        return WordKind(hint.__name__)
    if isinstance(hint, type) and issubclass(hint, Enum):
        return WordKind("enum", hint)
    if is_roll(hint):
        return WordKind("struct", Roll)
    if isinstance(hint, type) and dataclasses.is_dataclass(hint):
        return WordKind("struct", hint)
    if origin is Literal and len(set(map(type, parts))) == 1:
        return kind_of(type(parts[0]))
    if origin in (list, tuple, collections.abc.Sequence) and len(set(parts)) == 1:
        return WordKind("list" if origin is list else "tuple", kind_of(parts[0]))
    if origin in (typing.Union, types.UnionType) and len(parts) == 2 and type(None) in parts:
        inner = kind_of(parts[parts[0] is type(None)])
        if inner.tag == "struct":
            return WordKind("optional", inner)
    raise Unsupported(f"compiled code cannot hold a value of type {getattr(hint, '__name__', hint)}")


@cache
def fields_of(group: type) -> dict[str, WordKind]:
    hints, fields = typing.get_type_hints(group), {}
    for field in dataclasses.fields(group):
        try:
            fields[field.name] = kind = kind_of(hints[field.name])
        except Unsupported as error:
            raise Unsupported(f"{group.__name__}.{field.name}: {error}") from None
        if kind.changes and not WordKind("struct", group).changes:
            raise Unsupported(f"{group.__name__} is frozen, so '{field.name}' must be a tuple or be frozen too")
    return fields


@cache
def has_int_values(group: type[Enum]) -> bool:
    return all(type(member.value) is int for member in group)


def enum_word(member: Enum) -> int:
    """A member's value if those are whole numbers, and otherwise its position."""
    return member.value if has_int_values(type(member)) else list(type(member)).index(member)


def word_of(option: Any) -> int:
    return enum_word(option) if isinstance(option, Enum) else int(option)


def label_of(name: str, kind: str | type[Enum]) -> str:
    """Says, among the constants of compiled code, which variable a word is and how to read it."""
    members = {} if isinstance(kind, str) else {enum_word(each): each.name.lower() for each in kind}
    return json.dumps([name, kind if isinstance(kind, str) else list(members.items())])


def enum_mark(group: type[Enum]) -> int:
    """The high bits of an enum's keys, which make them differ from other enums' and from any number's."""
    return (0x7FF8 << 48) | (1 + zlib.crc32(repr((group.__name__, *group.__members__)).encode()) % 2**18) << 32


def enum_key(member: Enum) -> bytes:
    """The word by which a member is looked for among the arguments of a lookup."""
    return struct.pack("q", enum_mark(type(member)) | enum_word(member) % 2**32)


class Image:
    """Arguments laid out in memory. What cannot change is shared; each thread takes its own `copy` of the rest.

    Whatever it shares with an image that it is `like`, such as a map, is not laid out again.
    """

    def __init__(self, arguments: tuple[Any, ...], like: "Image | None" = None) -> None:
        self._kept = arguments, like  # so that no `id` or address is used again
        self._words = [0] * len(arguments)
        self._pointers: list[int] = []  # the words that point into `_words`, and so move with each copy
        self._places: dict[tuple[int | str, WordKind | None], int] = {}
        self._fixed: dict[tuple[int | str, WordKind | None], int] = dict(like._fixed) if like else {}
        self._shared: list[array[int]] = []
        self._rolls: dict[int | str, Roll] = {}
        # A queue and not recursion, since figures may point at each other in long chains.
        self._pending: dict[WordKind, tuple[list[int], list[Any]]] = {}
        for at, each in enumerate(arguments):
            self._queue(kind_of(type(each)), [at], [each])
        while self._pending:
            where, values = self._pending.pop(kind := next(iter(self._pending)))
            for at, word in zip(where, self._column(kind, values)):
                self._words[at] = word
            if kind.changes:
                self._pointers += [at for at, value in zip(where, values) if value is not None]
        self.words = np.array(self._words, np.int64)

    def place(self, holder: object, field: str) -> int:
        """The index of the word that holds this field."""
        group: type = type(holder)
        return self._places[id(holder), None] + list(fields_of(group)).index(field)

    def address(self, identity: int) -> int | None:
        """Where the frozen dataclass with this `id` lies, if it is here."""
        return self._fixed.get((identity, None))

    def copy(self) -> np.ndarray:
        """Two rows: the words to play on, and the words that reset them."""
        memory = np.array([self.words, self.words])
        if self._pointers:
            memory[:, self._pointers] = memory[:, self._pointers] * 8 + memory.ctypes.data
        return memory

    def _queue(self, kind: WordKind, where: Iterable[int], values: Iterable[Any]) -> None:
        places, waiting = self._pending.setdefault(kind, ([], []))
        places += where
        waiting += values

    def _column(self, kind: WordKind, values: list[Any]) -> Iterable[int]:
        """The words of many values at once, since training lays a game out thousands of times."""
        if kind.tag == "int":
            return map(operator.index, values)
        if kind.tag == "float":
            return array("q", array("d", values).tobytes())
        distinct = dict(zip(map(id, values), values))
        if kind.tag == "struct" and kind.changes:
            self._reserve_structs(kind, [value for key, value in distinct.items() if (key, None) not in self._places])
            words = {key: self._places[key, None] for key in distinct}
        else:
            words = {key: self._word(kind, value) for key, value in distinct.items()}
        return map(words.__getitem__, map(id, values))

    def _word(self, kind: WordKind, value: Any) -> int:
        match kind.tag:
            case "int":
                return operator.index(value)
            case "bool":
                return int(bool(value))
            case "float":
                return struct.unpack("q", struct.pack("d", value))[0]
            case "enum":
                return enum_word(kind.of(value))
            case "dice":
                return value.words.ctypes.data
            case "array":
                assert value.dtype == kind.of and value.flags.c_contiguous
                return value.ctypes.data
            case "optional":
                return 0 if value is None else self._word(kind.of, value)
        if kind.of is Roll and not isinstance(value, Roll):  # a field's default, such as "d6"
            value = self._rolls.setdefault(value, Roll(value))
        # One tuple may serve as ints here and floats there.
        key = (value, None) if kind.tag == "str" else (id(value), None if kind.tag == "struct" else kind)
        places, lay_out = (self._places, self._reserve) if kind.changes else (self._fixed, self._share)
        if key not in places:
            places[key] = lay_out(kind, value)
        return places[key]

    def _reserve(self, kind: WordKind, value: Any) -> int:
        start = len(self._words)
        if kind.tag == "struct":
            self._reserve_structs(kind, [value])
        else:
            self._words += [len(value)] + [0] * len(value)
            self._queue(kind.of, range(start + 1, len(self._words)), value)
        return start

    def _reserve_structs(self, kind: WordKind, values: list[Any]) -> None:
        """Those of one class lie in a row, so that each of its fields is one column."""
        for group in dict.fromkeys(map(type, values)):
            alike, fields = [each for each in values if type(each) is group], _fields_as(kind, group)
            start, size = len(self._words), len(fields)
            self._words += [0] * (size * len(alike))
            self._places |= {(id(each), None): start + size * number for number, each in enumerate(alike)}
            for at, (name, part) in enumerate(fields.items(), start):
                self._queue(part, range(at, len(self._words), size), map(operator.attrgetter(name), alike))

    def _share(self, kind: WordKind, value: Any) -> int:
        if kind.tag == "str":
            words = text_words(value)
        elif kind.tag == "bytes" or (kind.tag == "tuple" and kind.of.tag in ("int", "float")):
            raw = value if kind.tag == "bytes" else array("q" if kind.of.tag == "int" else "d", value).tobytes()
            words = array("q", [len(value)])
            words.frombytes(bytes(raw) + bytes(-len(raw) % 8))
        else:
            words = array("q", [self._word(*part) for part in parts_of(kind, value)] or [0])
        self._shared.append(words)
        return words.buffer_info()[0]


@lru_cache(4096)
def text_words(value: str) -> "array[int]":
    letters = [ord(letter) for letter in value]
    size = 1 if max(letters, default=0) < 2**8 else 2 if max(letters) < 2**16 else 4
    words = array("q", [len(value), size, value.isascii()])
    raw = np.array(letters, f"u{size}").tobytes()
    words.frombytes(raw + bytes(8 - len(raw) % 8))
    return words


def parts_of(kind: WordKind, value: Any) -> list[tuple[WordKind, Any]]:
    if kind.tag != "struct":
        return [(WordKind("int"), len(value)), *((kind.of, item) for item in value)]
    return [(part, getattr(value, name)) for name, part in _fields_as(kind, type(value)).items()]


def _fields_as(kind: WordKind, group: type) -> dict[str, WordKind]:
    if not issubclass(group, kind.of):
        raise Unsupported(f"a field annotated as {kind.of.__name__} holds a {group.__name__}")
    return fields_of(group)
