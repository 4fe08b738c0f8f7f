"""Settings that a designer names or writes: stats, lists of weapons, ranges and dice expressions."""

import difflib
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated, Any

from balance import messages
from balance.contract.settings import OwnKind, OwnSettings, RollSetting, Setting, class_form, spelled
from balance.errors import BadInput, choose, fold, quoted

SHORT_NAMES = {"m": "move", "mv": "move", "movement": "move", "w": "wounds", "hp": "wounds", "rng": "range"}
OTHER_NAMES = {
    **dict.fromkeys(("qty", "quantity", "number", "no.", "models", "figures"), "count"),
    **dict.fromkeys(("pts", "cost"), "points"),
}
_NEAR = 0.75  # a stat this like a setting's name is taken for a slip
_MELEE = ("melee", "mêlée", "close", "close combat", "cc", "contact")


def one_name(text: object) -> str:
    """A name as it can stand in a setting, or in a list of names."""
    return re.sub(r"[\s.=+,;]+", "_", str(text)).strip("_")


class StatSetting(RollSetting):
    """A stat of the designer's own naming: a whole number, `4+`, dice, or true and false for 1 and 0."""

    def read(self, value: Any, place: str) -> Any:
        return super().read({"true": 1, "false": 0}.get(fold(spelled(value)), value), place)


class Stats(OwnSettings, Mapping[str, int | str]):
    """A field of this type takes the keys that its class does not declare. A value is a number, or dice as text."""

    def __init__(self, values: Mapping[str, int | str] | None = None) -> None:
        self._values = dict(sorted((values or {}).items()))

    def __getitem__(self, name: str) -> int | str:
        return self._values[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __hash__(self) -> int:
        return hash(tuple(self._values.items()))

    def __repr__(self) -> str:
        return f"Stats({self._values})"


def stat_setting(name: str, default: Any = None) -> StatSetting:
    return StatSetting(name, int, default, "A stat of your own.")


def settings_of(instance: Any) -> dict[str, Setting]:
    """The settings of a profile or a weapon: those of its class, and its own stats."""
    own = [name for each in vars(instance).values() if isinstance(each, Stats) for name in each]
    kind: type = type(instance)
    return {**class_form(kind).settings, **{name: stat_setting(name) for name in own}}


def remark(text: str) -> None:
    """Tell the designer something about their scenario, on stderr."""
    messages.note(text)


def resembled(stat: str, built_in: Collection[str]) -> list[str]:
    """The setting, if any, for which this name may be a slip."""
    return difflib.get_close_matches(stat, built_in, 1, _NEAR)


def check_unread(stats: Mapping[str, str], built_in: Collection[str]) -> None:
    """`stats` are those that no rule reads, each with a place where it is given. One may be a misspelt setting."""
    for name, place in stats.items():
        for near in resembled(name, built_in):
            raise BadInput(
                f"{place}.{name}: no roll reads the stat {quoted(name)}. Did you mean '{near}'? "
                "If not, remove it, or in a sheet put # before its heading."
            )
    if stats:
        messages.note(f"No roll reads these stats, so they change nothing: {', '.join(map(quoted, stats))}.")


@dataclass(frozen=True)
class NamesSetting(Setting):
    """Some of the scenario's weapons or conditions. Its value is text, `rifle+knife`, since a comma parts values."""

    among: str = ""  # the part of the scenario that defines them
    known: tuple[str, ...] | None = None  # None until there is a scenario

    @property
    def allowed(self) -> str:
        return f"names of {self.among} joined by +, or none" + (f": {', '.join(self.known)}" if self.known else "")

    def read(self, value: Any, place: str) -> Any:
        if not isinstance(value, str | list | tuple):
            raise BadInput(f'{place}: {quoted(spelled(value))} will not do. Give a list of names in "quotes".')
        names = [
            name for each in (re.split("[+,;]", value) if isinstance(value, str) else value) if (name := one_name(each))
        ]
        names = [] if list(map(fold, names)) == ["none"] else names
        if self.known is not None:
            try:
                names = [choose(name, self.known, place, self.among.removesuffix("s")) for name in names]
            except BadInput as error:
                raise BadInput(f"{error} A new one needs a [{self.among}.NAME] block.") from None
        return "+".join(names) or "none"

    def argument(self, value: Any) -> Any:
        return () if value == "none" else tuple(value.split("+"))


class NameSetting(NamesSetting):
    """Just one of them, or none."""

    @property
    def choices(self) -> tuple[str, ...]:
        return () if self.known is None else (*self.known, "none")

    @property
    def allowed(self) -> str:
        return ", ".join(self.choices) or f"the name of one of the {self.among}, or none"

    def read(self, value: Any, place: str) -> Any:
        name = super().read(value, place)
        if "+" in name:
            raise BadInput(f"{place}: {quoted(name)} will not do. Give one of: {self.allowed}.")
        return name

    def argument(self, value: Any) -> Any:
        return value


class RangeSetting(Setting):
    """A length, where `Melee` is 0."""

    @property
    def allowed(self) -> str:
        return f"{super().allowed}, or melee"

    def read(self, value: Any, place: str) -> Any:
        if isinstance(value, str):
            value = 0 if fold(value) in _MELEE else value.strip().rstrip('"”')
        return super().read(value, place)


class ExpressionSetting(Setting):
    """Dice notation with names in it, which the ruleset reads. Its commas part no values."""

    takes_dice = True

    @property
    def allowed(self) -> str:
        return "a dice expression, or none"

    def read(self, value: Any, place: str) -> Any:
        if isinstance(value, list | dict):
            raise BadInput(f'{place}: {quoted(value)} will not do. Give a dice expression in "quotes".')
        return " ".join(spelled(value).split()) or "none"


Weapons = Annotated[tuple[str, ...], OwnKind(NamesSetting("", str, among="weapons"))]
OneWeapon = Annotated[str, OwnKind(NameSetting("", str, among="weapons"))]
Conditions = Annotated[tuple[str, ...], OwnKind(NamesSetting("", str, among="conditions"))]
Range = Annotated[float, OwnKind(RangeSetting("", float))]
Expression = Annotated[str, OwnKind(ExpressionSetting("", str))]
