"""Settings: declared as annotated parameters or fields, and read from what users type."""

import dataclasses
import inspect
import math
import numbers
import re
import traceback
import types
import typing
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum
from functools import cache, partial
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal

from balance.dice import Roll
from balance.dice.likeness import is_frozen
from balance.errors import BadInput, choose, errors_at, fold, quoted

REQUIRED: Any = inspect.Parameter.empty
_LARGEST = 2**53  # whole numbers up to here are the same as int64 and as float64
_TRUTH = {"true": True, "false": False, "yes": True, "no": False, "on": True, "off": False, "1": True, "0": False}


@dataclass(frozen=True)
class About:
    """What `Annotated` says about a setting."""

    mark: str
    doc: str
    low: float | None = None
    high: float | None = None
    alternatives: tuple[Any, ...] = ()
    step: float | None = None


def _about(
    mark: str, doc: str = "", low: float | None = None, high: float | None = None, alternatives: tuple[Any, ...] = ()
) -> About:
    """Describe a setting, as in `hit_on: Annotated[int, written("A die hits on this or more.", 1, 20)] = 7`.

    `alternatives` are the other plausible values of a number, which `assumptions` tries.
    """
    return About(mark, doc, low, high, tuple(alternatives))


written = partial(_about, "written")  # the game's author states it
inferred = partial(_about, "inferred")  # it follows from what the author says
assumed = partial(_about, "assumed")  # a house rule for a gap
setting = partial(_about, "")  # not a rule: a figure's profile or a situation


def weight(doc: str, low: float | None = None, high: float | None = None, *, step: float) -> About:
    """Describe a weight of a tactic. `step` is a change that would tell in play, or 0 if `train` must leave it."""
    return About("", doc, low, high, step=step)


@dataclass(frozen=True)
class Setting:
    name: str
    kind: type  # int, float, bool, str or an enum
    default: Any = REQUIRED  # None: worked out from other settings
    doc: str = ""
    mark: str = ""
    low: float | None = None
    high: float | None = None
    alternatives: tuple[Any, ...] = ()
    options: tuple[Any, ...] = ()  # the only values allowed, if the kind alone does not say
    step: float | None = None  # of a tactic's `weight`
    takes_dice: ClassVar[bool] = False

    @property
    def choices(self) -> tuple[Any, ...]:
        """Every value, or nothing for a number or free text."""
        if self.kind is bool:
            return (False, True)
        return self.options or (tuple(self.kind) if issubclass(self.kind, Enum) else ())

    @property
    def bounds(self) -> tuple[float, float]:
        """Infinite where it has none."""
        return -math.inf if self.low is None else self.low, math.inf if self.high is None else self.high

    @property
    def allowed(self) -> str:
        """The valid values, in words."""
        if self.choices:
            return ", ".join(spelled(choice) for choice in self.choices)
        noun = {int: "a whole number", float: "a number"}.get(self.kind, "text")
        low, high = (None if bound is None else f"{bound:,.10g}" for bound in (self.low, self.high))
        if low and high:
            return f"{noun} from {low} to {high}"
        return f"{noun} of at least {low}" if low else f"{noun} of at most {high}" if high else noun

    def read(self, value: Any, place: str) -> Any:
        """The value that `value` spells, as exactly this setting's type."""
        if value is None and self.default is None:
            return None
        if self.kind is bool:
            word = fold(spelled(value)).removesuffix(".0")
            return _TRUTH[word if word in _TRUTH else choose(value, ("true", "false"), place, "choice")]
        if self.choices:
            named = {spelled(choice): choice for choice in self.choices}
            typed = spelled(value).strip().replace(" ", "_") if issubclass(self.kind, Enum) else spelled(value)
            return named[choose(typed, named, place, "choice")]
        return str(value) if self.kind is str else self._number(value, place)

    def argument(self, value: Any) -> Any:
        """A checked value as the rule takes it."""
        return value

    def _number(self, value: Any, place: str) -> float:
        number = math.nan
        if isinstance(value, str | numbers.Real) and not isinstance(value, bool):
            with suppress(ValueError, OverflowError):
                number = float(value.replace("−", "-") if isinstance(value, str) else value)
        if not math.isfinite(number) or (self.kind is int and not number.is_integer()):
            raise BadInput(f"{place}: {quoted(spelled(value))} will not do. Give {self.allowed}.")
        low = -_LARGEST if self.low is None else self.low
        high = _LARGEST if self.high is None else self.high
        if not low <= number <= high:
            nearest = f"{min(max(number, low), high):.16g}"
            raise BadInput(
                f"{place}: {number:.16g} is out of range. Give {self.allowed}; the nearest valid value is {nearest}."
            )
        return self.kind(number)


class RollSetting(Setting):
    """A `Roll`, or a name in an expression. Its value is plain data: a whole number, or dice as text."""

    takes_dice = True

    @property
    def allowed(self) -> str:
        return f"{super().allowed}, or dice such as 2d6+3"

    def read(self, value: Any, place: str) -> Any:
        value = plain(value) if isinstance(value, Roll) else value
        if not isinstance(value, str) or not re.search(r"d[\d%f{]", value, re.IGNORECASE):
            return super().read(value.strip().removesuffix("+") if isinstance(value, str) else value, place)
        with errors_at(place):
            roll = Roll(value)
        if self.low is not None and roll.lowest < self.low:
            raise BadInput(f"{place}: {quoted(value)} can give less than {self.low:,.10g}. Give {self.allowed}.")
        if self.high is not None and roll.highest > self.high:
            raise BadInput(f"{place}: {quoted(value)} can give more than {self.high:,.10g}. Give {self.allowed}.")
        return roll.text

    def argument(self, value: Any) -> Any:
        return None if value is None else Roll(value)


@dataclass(frozen=True)
class OwnKind:
    """In `Annotated`: the setting is read as this one is, whatever its type."""

    like: Setting


class OwnSettings:
    """The type of a field that is made from a dict of all the values that its class has no setting for."""


def plain(value: Any) -> Any:
    """A value as it stands in a table: an enum's member by its name, a roll by its number or its text."""
    if isinstance(value, Roll):
        return value.lowest if len(value.steps) == 1 else value.text
    return value.name.lower() if isinstance(value, Enum) else value


def several(given: Any) -> list[Any]:
    """For an option that takes nothing, one thing or a list of them. Text and a dict are each one thing."""
    if isinstance(given, Iterable) and not isinstance(given, str | Mapping):
        return list(given)
    return [] if given is None else [given]


def spelled(value: Any) -> str:
    """A value as a user would type it."""
    if isinstance(value, bool):
        return "true" if value else "false"
    return str(plain(value)).removesuffix(".0") if isinstance(value, float) else str(plain(value))


@dataclass(frozen=True)
class Form:
    """The settings of a function or a dataclass, and the way back from their values to its arguments."""

    settings: Mapping[str, Setting]
    _parts: tuple[tuple[str, type | None], ...]  # each parameter, with its class if it is a group of settings

    @property
    def takes_stats(self) -> bool:
        return any(group and issubclass(group, OwnSettings) for _, group in self._parts)

    def arguments(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """The arguments, in order. A setting that `values` lacks takes its default."""
        return {name: self._argument(name, group, values) for name, group in self._parts}

    def _argument(self, name: str, group: Any, values: Mapping[str, Any]) -> Any:
        if not group:
            return self.settings[name].argument(values.get(name, self.settings[name].default))
        if issubclass(group, OwnSettings):
            return group({key: value for key, value in values.items() if key not in self.settings})
        return build(group, values)


def form(source: Callable[..., Any], skip: int = 0) -> Form:
    """The settings that the parameters of `source` declare, after the first `skip`."""
    owner = getattr(source, "__name__", "rule")
    settings: dict[str, Setting] = {}
    inherited: dict[str, Setting] = {}
    parts: list[tuple[str, type | None]] = []
    for parameter in list(inspect.signature(source).parameters.values())[skip:]:
        hint = annotation(source, parameter.name)
        if isinstance(hint, type) and issubclass(hint, OwnSettings):
            parts.append((parameter.name, hint))
            continue
        group = hint if isinstance(hint, type) and dataclasses.is_dataclass(hint) and hint is not Roll else None
        if group and not is_frozen(group):
            raise BadInput(f"{owner}: {group.__name__} holds settings, so write @dataclass(frozen=True) above it.")
        if group:
            inherited |= class_form(group).settings
        else:
            settings[parameter.name] = _declared(owner, parameter.name, hint, parameter.default)
        parts.append((parameter.name, group))
    return Form(settings | {name: each for name, each in inherited.items() if name not in settings}, tuple(parts))


@cache
def class_form(group: type) -> Form:
    return form(group)


def build(group: type, values: Mapping[str, Any]) -> Any:
    """An instance of a dataclass of settings."""
    if values.keys().isdisjoint(class_form(group).settings) and not class_form(group).takes_stats:
        return _usual(group)
    return _made(group, values)


@cache
def _usual(group: type) -> Any:
    return _made(group, {})


def _made(group: type, values: Mapping[str, Any]) -> Any:
    settings, arguments = class_form(group).settings, class_form(group).arguments(values)
    try:
        return group(**arguments)
    except BadInput:
        raise
    except Exception as error:  # a designer's `__post_init__` may raise anything
        frames = traceback.extract_tb(error.__traceback__)
        if not (check := next((each for each in frames if each.name == "__post_init__"), None)):
            raise
        changed = [
            f"{name}={spelled(values[name])}"
            for name, each in settings.items()
            if values.get(name, each.default) != each.default
        ]
        cause = f"{type(error).__name__}: {error}".rstrip(":. ")
        raise BadInput(
            f"{Path(check.filename).name}, line {check.lineno}: {group.__name__} refuses "
            f"{', '.join(changed) or 'its defaults'}. {cause}. Give other values, or change its `__post_init__`."
        ) from error


def is_roll(hint: Any) -> bool:
    """`Roll`, or the `Roll | str` or `Roll | int` that a type checker asks for beside such a default."""
    parts = typing.get_args(hint) if typing.get_origin(hint) in (typing.Union, types.UnionType) else (hint,)
    return Roll in parts and all(part in (Roll, int, str) for part in parts)


def values_of(instance: Any) -> dict[str, Any]:
    """The inverse of `build`."""
    values: dict[str, Any] = {}
    for field in dataclasses.fields(instance):
        value = getattr(instance, field.name)
        value = plain(value) if isinstance(value, Roll) else value
        value = "+".join(value) or "none" if isinstance(value, tuple) else value
        if isinstance(value, Mapping):
            values |= value
        else:
            values |= values_of(value) if dataclasses.is_dataclass(value) else {field.name: value}
    return values


def annotation(source: Any, name: str) -> Any:
    """One annotation of a function or class, evaluated; None if it is missing or names something out of reach."""
    if isinstance(source, type):
        return _class_hints(source).get(name)
    hint = source.__annotations__.get(name)
    if not isinstance(hint, str):
        return hint
    holder = types.SimpleNamespace(__annotations__={name: hint})
    try:
        scope = inspect.getclosurevars(source).nonlocals
        return typing.get_type_hints(holder, source.__globals__, dict(scope), include_extras=True)[name]
    except NameError:
        return None


@cache
def _class_hints(group: type) -> dict[str, Any]:
    return typing.get_type_hints(group, include_extras=True)


def _declared(owner: str, name: str, hint: Any, default: Any) -> Setting:
    notes: list[Any] = []
    while True:
        inner = [each for each in typing.get_args(hint) if each is not type(None)]
        if typing.get_origin(hint) is Annotated:
            hint, notes = inner[0], notes + inner[1:]
        elif typing.get_origin(hint) in (typing.Union, types.UnionType) and len(inner) == 1:
            hint = inner[0]
        elif is_roll(hint) and hint is not Roll:
            hint = Roll
        else:
            break
    options = typing.get_args(hint) if typing.get_origin(hint) is Literal else ()
    kind = type(options[0]) if options else hint or (int if default is REQUIRED else type(default))
    own = next((note.like for note in notes if isinstance(note, OwnKind)), None)
    if not (own or kind in (int, float, bool, str, Roll) or (isinstance(kind, type) and issubclass(kind, Enum))):
        raise BadInput(
            f"{owner}: the parameter '{name}' cannot be a setting. Annotate it as int, float, bool, balance.Roll "
            "or an enum, or make it a constant outside the rule."
        )
    declared = RollSetting(name, int, None) if kind is Roll else Setting(name, kind, None, options=options)
    declared = dataclasses.replace(own, name=name, default=None) if own else declared
    for note in notes:
        declared = _annotated(declared, note)
    if default is not REQUIRED and default is not None:
        default = declared.read(default, f"{owner}: the default of '{name}'")
    return dataclasses.replace(declared, default=default)


def _annotated(declared: Setting, note: Any) -> Setting:
    """Besides our marks, `Annotated` takes a sentence, a range, a pair, and pydantic's or annotated-types' bounds."""
    if isinstance(note, About):
        return dataclasses.replace(declared, **vars(note))
    if isinstance(note, str):
        return dataclasses.replace(declared, doc=note)
    if isinstance(note, range) and note:
        return dataclasses.replace(declared, low=min(note[0], note[-1]), high=max(note[0], note[-1]))
    if isinstance(note, tuple) and len(note) == 2:
        return dataclasses.replace(declared, low=note[0], high=note[1])
    for part in getattr(note, "metadata", ()):
        declared = _annotated(declared, part)
    for attribute, end, inward in (("ge", "low", 0), ("gt", "low", 1), ("le", "high", 0), ("lt", "high", -1)):
        if (bound := getattr(note, attribute, None)) is not None:
            if inward:
                bound = bound + inward if declared.kind is int else math.nextafter(bound, inward * math.inf)
            change: dict[str, Any] = {end: bound}
            declared = dataclasses.replace(declared, **change)
    return dataclasses.replace(declared, doc=getattr(note, "description", None) or declared.doc)
