"""The points that a question covers: every combination of the values given."""

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any

from balance.contract.settings import Setting, plain, several, spelled
from balance.engine.play import Play
from balance.errors import BadInput, quoted
from balance.subjects.base import Subject
from balance.subjects.origin import RowValues

MOST_POINTS = 1_000_000
Settings = Mapping[str, Any] | Iterable[str] | None  # by name, or as the shell's `name=values`


@dataclass(frozen=True)
class Axis:
    """Columns that vary together. A column with no setting only labels its rows."""

    columns: tuple[str, ...]  # as typed
    settings: tuple[Setting | None, ...]
    rows: Sequence[tuple[Any, ...]]
    lines: Sequence[str] = ()  # where each row is in its sheet

    @cached_property
    def origins(self) -> dict[tuple[Any, ...], str]:
        """Of equal rows, the first."""
        return dict(reversed(list(zip(self.rows, self.lines))))


@dataclass(frozen=True)
class Grid:
    """A point is a tuple with one checked value for each column. The last axis varies fastest."""

    subject: Subject
    axes: tuple[Axis, ...] = ()

    def __post_init__(self) -> None:
        typed: dict[str, str] = {}
        for column, setting in zip(self.columns, self.settings):
            if setting and setting.name in typed:
                raise BadInput(
                    f"{column}: this setting is already given, as {typed[setting.name]}. "
                    "Give it once; several values are written a,b."
                )
            typed[setting.name if setting else ""] = column
        _check_size(math.prod(len(axis.rows) for axis in self.axes), " × ".join(self.varying))

    @property
    def columns(self) -> list[str]:
        return [column for axis in self.axes for column in axis.columns]

    @property
    def settings(self) -> list[Setting | None]:
        return [setting for axis in self.axes for setting in axis.settings]

    @property
    def varying(self) -> list[str]:
        return [column for axis in self.axes if len(axis.rows) > 1 for column in axis.columns]

    def __len__(self) -> int:
        return math.prod(len(axis.rows) for axis in self.axes)

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        return (sum(rows, ()) for rows in itertools.product(*(axis.rows for axis in self.axes)))

    def values(self, point: tuple[Any, ...]) -> dict[str, Any]:
        """The point's values by full name, for `Subject.at`."""
        values = {setting.name: value for setting, value in zip(self.settings, point) if setting and value is not None}
        origins, end = [], 0
        for axis in self.axes:
            end += len(axis.columns)
            origins += [axis.origins[tuple(point[end - len(axis.columns) : end])]] if axis.lines else []
        return RowValues(values, " with ".join(origins)) if origins else values

    def play(self, point: tuple[Any, ...]) -> Play:
        return self.subject.at(self.values(point))

    def place(self, point: Sequence[Any]) -> str:
        """What sets this point apart from the others, such as `stat=3 band=long`."""
        varying = self.varying
        return " ".join(f"{name}={spelled(value)}" for name, value in zip(self.columns, point) if name in varying)

    def only_point(self, command: str) -> tuple[Any, ...]:
        if len(self) > 1:
            raise BadInput(
                f"{self.varying[0]}: `{command}` takes one value for each setting. Use `sweep` to play several."
            )
        return next(iter(self))

    def given(self) -> dict[str, list[Any]]:
        """The values of each column, as plain data."""
        return {
            column: [plain(row[n]) for row in axis.rows] for axis in self.axes for n, column in enumerate(axis.columns)
        }


def read_axes(subject: Subject, settings: Settings) -> tuple[Axis, ...]:
    axes, points = list[Axis](), 1
    for typed, given in named(settings):
        setting = subject.setting(typed)
        values = _spread(setting, given, typed)
        _check_size(points := points * len(values), " × ".join([*(axis.columns[0] for axis in axes), typed]))
        axes.append(Axis((typed,), (setting,), [(value,) for value in _checked(setting, values, typed)]))
    return tuple(axes)


def named(settings: Settings) -> list[tuple[str, Any]]:
    """Each name with its values, unread."""
    if not isinstance(settings, Iterable | None):
        raise BadInput(
            f"Settings are a dict of names and values, not {quoted(settings)}. Name options, as in games=1000."
        )
    pairs = []
    for word in several(settings):
        if isinstance(word, Mapping):
            pairs += [(str(name), given) for name, given in word.items()]
            continue
        name, equals, given = str(word).partition("=")
        if not (equals and name.strip() and given.strip()):
            raise BadInput(f"{quoted(word)} is not a setting. Write name=value, name=a,b or name=1..6, with no spaces.")
        pairs.append((name.strip(), given))
    return pairs


def values_given(setting: Setting, given: Any, place: str) -> list[Any]:
    """The checked values in a list, a range or text."""
    return list(_checked(setting, _spread(setting, given, place), place))


def _checked(setting: Setting, values: Sequence[Any], place: str) -> Iterable[Any]:
    """Each value once. A range of whole numbers is checked only at its ends, so that a long one is quick."""
    if isinstance(values, range) and setting.kind is int and not setting.choices:
        setting.read(values[0], place), setting.read(values[-1], place)
        return values
    return dict.fromkeys(setting.read(value, place) for value in values)


def _spread(setting: Setting, given: Any, place: str) -> Sequence[Any]:
    """The separate values in a list, a range, or text such as `1,3..5`."""
    if isinstance(given, str) and given not in setting.options:
        words = _outside_brackets(given) if setting.takes_dice else given.split(",")
        parts = [_range(setting, part, place) if ".." in part else [part] for part in words]
        _check_size(sum(map(len, parts)), place)
        return parts[0] if len(parts) == 1 else [value for part in parts for value in part]
    if isinstance(given, str | bytes | Mapping) or not isinstance(given, Iterable) or getattr(given, "ndim", 1) == 0:
        return [given]
    ordered = sorted(given, key=spelled) if isinstance(given, set | frozenset) else given
    values = given[: MOST_POINTS + 1] if isinstance(given, range) else list(itertools.islice(ordered, MOST_POINTS + 1))
    if not values:
        raise BadInput(f"{place}: the list of values is empty. Give {setting.allowed}.")
    return values


def _outside_brackets(text: str) -> list[str]:
    """Split at commas, but not those of a roll such as `max(d6,d6)`."""
    words, depth = list[str](), 0
    for part in text.split(","):
        words.append(f"{words.pop()},{part}" if depth > 0 else part)
        depth += sum(map(part.count, "({")) - sum(map(part.count, ")}"))
    return words


def _range(setting: Setting, text: str, place: str) -> Sequence[Any]:
    """`a..b` with both ends, or `a..b:step`. Choices have ranges too, such as `basic..elite`."""
    low, _, rest = text.partition("..")
    high, _, stride = rest.partition(":")
    if setting.kind is int and not setting.choices:
        _check_size(_rough_length(low, high, stride), place)
    ends = [setting.read(end, place) for end in (low, high)]
    first, last = map(setting.choices.index, ends) if setting.choices else ends
    if setting.kind is str and not setting.choices:
        return [text]
    if isinstance(first, str) or isinstance(last, str):
        raise BadInput(f"{place}: a range runs between numbers, not {quoted(text)}. List dice, as in d4,d6,d8.")
    if first > last:
        raise BadInput(f"{place}: the range {quoted(text)} runs backwards. Write {high.strip()}..{low.strip()}.")
    whole = setting.kind is not float or bool(setting.choices)
    step = Setting("step", int if whole else float, low=1 if whole else 1e-9).read(stride or 1, f"{place}: the step")
    if whole:
        steps = range(first, last + 1, step)
        return [setting.choices[n] for n in steps] if setting.choices else steps
    start, span, exact_step = Decimal(repr(first)), Decimal(repr(last)) - Decimal(repr(first)), Decimal(repr(step))
    if not stride and span % 1:
        raise BadInput(
            f"{place}: steps of 1 do not reach the end of {quoted(text)}. Give a step, as in {text}:{span / 4}."
        )
    _check_size(count := int(span / exact_step) + 1, place)
    return _FloatRange(start, exact_step, count)


def _rough_length(low: str, high: str, stride: str) -> int:
    """So that a range past the limit is refused as that, whatever else is wrong with it."""
    try:
        return int(max(min((Decimal(high) - Decimal(low)) / Decimal(stride or 1), Decimal(10**30)), Decimal(0))) + 1
    except ArithmeticError:
        return 1


@dataclass(frozen=True)
class _FloatRange(Sequence[float]):
    start: Decimal
    step: Decimal
    length: int

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, index: Any) -> Any:
        return float(self.start + self.step * range(self.length)[index])


def _check_size(points: int, place: str) -> None:
    if points > MOST_POINTS:
        raise BadInput(
            f"{place}: {points:,} points or more are past the limit of {MOST_POINTS:,} in a grid. Give fewer values."
        )
