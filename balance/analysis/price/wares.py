"""What there is to price: a scenario's units, and upgrades of them."""

import dataclasses
import statistics
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from balance.contract import Scenario, Unit
from balance.contract.settings import Setting, build, class_form, several, spelled, values_of
from balance.errors import BadInput, choose, fold, quoted
from balance.subjects import Settings, Subject
from balance.subjects.grid import named, read_axes

MOST_ITEMS = 60
_USUAL_POINTS = 10.0
_USUAL_UPGRADES = 2
_POINTS = Setting("points", float, low=1e-6)


@dataclass(frozen=True)
class Item:
    """A kind of figure that either side may field. An upgrade is a whole figure too: its unit's, with one change."""

    name: str
    profile: Any
    unit_size: int  # the figures that the scenario puts in one unit
    fielded: float = 0.0  # by the scenario's average side
    listed: float | None = None  # the designer's own points
    path: str = ""  # of its unit's settings
    upgrades: int | None = None  # the number of the item that it upgrades

    def units(self, figures: int) -> int:
        """How many units these figures form, each as near the usual size as can be."""
        return max(min(figures, 1), int(figures / self.unit_size + 0.5))


class Wares:
    """The `items` to price, and the number of the `base` among them, which costs `base_points`."""

    def __init__(self, subject: Subject, scenario: Scenario, base: object, upgrade: Settings) -> None:
        units = _units(scenario)
        if not any(each.fielded for each in units):
            raise BadInput(f"{subject.name} fields no units, so there is nothing to price. Give a unit a `count`.")
        self.base, self.base_points = _base(units, base)
        upgrade = several(upgrade)
        if [fold(str(each)) for each in upgrade] == ["none"]:
            upgrades = []
        elif not named(upgrade):
            upgrades = list(_usual_upgrades(subject, units, self.base))
        else:
            upgrades = list({each.name: each for each in _named_upgrades(subject, units, upgrade)}.values())
        self.items = items = (*units, *upgrades)
        if len(items) == 1:
            raise BadInput(
                f"{subject.name} has one kind of unit, and nothing to price against it. "
                f"Add another, with `count = 0` if need be, or name an --upgrade {units[0].name}.FIELD=VALUE."
            )
        if len(items) > MOST_ITEMS:
            raise BadInput(f"{len(items)} units and upgrades are past the limit of {MOST_ITEMS}. Price fewer at once.")


def _units(scenario: Scenario) -> list[Item]:
    """A unit that both sides have alike is one item. If only the name is alike, each gets its side's name too."""
    alike: dict[tuple[Any, ...], list[tuple[str, Unit]]] = {}
    for side in scenario.sides:
        for unit in side.units:
            alike.setdefault((fold(unit.name), unit.profile, unit.points), []).append((side.name, unit))
    namesakes = Counter(name for name, *_ in alike)
    usual_size = statistics.median_low(
        [unit.count for side in scenario.sides for unit in side.units if unit.count] or [1]
    )
    return [
        Item(
            name=unit.name if namesakes[name] == 1 else f"{side}.{unit.name}",
            profile=unit.profile,
            unit_size=max(each.count for _, each in twins) or usual_size,
            fielded=sum(each.count for _, each in twins) / 2,
            listed=unit.points,
            path=f"sides.{side}.{unit.name}",
        )
        for (name, *_), twins in alike.items()
        for side, unit in twins[:1]
    ]


def _find(units: list[Item], typed: str, place: str) -> int:
    names = [each.name for each in units]
    for number, unit in enumerate(units):
        if fold(typed) in (fold(unit.path), fold(unit.path).removeprefix("sides.")):
            return number
    return names.index(choose(typed, names, place, "unit"))


def _base(units: list[Item], given: object) -> tuple[int, float]:
    """Unless it is named, the base is the commonest unit, and among those the plainest."""

    def oddities(unit: Item) -> int:
        return len(values_of(unit.profile).items() - values_of(build(type(unit.profile), {})).items())

    points = None
    if given is None:
        number = min(range(len(units)), key=lambda n: (-units[n].fielded, oddities(units[n])))
    elif isinstance(given, Mapping) or "=" in str(given):
        if len(pairs := named(given if isinstance(given, Mapping) else str(given))) != 1:
            raise BadInput(f"--base: {quoted(given)} will not do. Name one unit, as in --base {units[0].name}=10.")
        number, points = _find(units, pairs[0][0], "--base"), _POINTS.read(pairs[0][1], "--base")
    else:
        number = _find(units, str(given), "--base")
    return number, points or units[number].listed or _USUAL_POINTS


def _fields(unit: Item) -> Mapping[str, Setting]:
    profile: type = type(unit.profile)
    return class_form(profile).settings


def _upgraded(units: list[Item], number: int, field: str, value: Any) -> Item:
    unit = units[number]
    profile = build(type(unit.profile), values_of(unit.profile) | {field: value})
    name = f"{unit.name}.{field}={spelled(value)}"
    return dataclasses.replace(unit, name=name, profile=profile, fielded=0.0, listed=None, upgrades=number)


def _named_upgrades(subject: Subject, units: list[Item], given: Settings) -> Iterator[Item]:
    fields = _fields(units[0])
    for typed, values in named(given):
        owner, _, ending = typed.rpartition(".")
        if not owner:
            raise BadInput(f"--upgrade {typed}: say which unit gets it, as in {units[0].name}.{typed}.")
        number, field = _find(units, owner, "--upgrade"), choose(ending, fields, f"--upgrade {typed}", "field")
        present = values_of(units[number].profile)[field]
        (axis,) = read_axes(subject, {f"{units[number].path}.{field}": values})
        if not (changes := [value for (value,) in axis.rows[: MOST_ITEMS + 1] if value != present]):
            raise BadInput(f"--upgrade {typed}: the unit has {spelled(present)} already. Give another value.")
        yield from (_upgraded(units, number, field, value) for value in changes)


def _usual_upgrades(subject: Subject, units: list[Item], base: int) -> Iterator[Item]:
    """In the fields where units most often differ from the base, the next higher value that another unit has."""
    own, others = values_of(units[base].profile), [values_of(each.profile) for each in units]
    fields, found = {name: subject.settings[f"{units[base].path}.{name}"] for name in own}, 0
    for field in sorted(own, key=lambda name: -sum(each[name] != own[name] for each in others)):
        if fields[field].takes_dice and any(isinstance(each[field], str) for each in others):
            continue  # rolls have no order
        rank = fields[field].choices.index if fields[field].choices else lambda value: value
        values = [each[field] for each in others if each[field] is not None and own[field] is not None]
        if higher := [value for value in values if rank(value) > rank(own[field])]:
            upgrade = _upgraded(units, base, field, min(higher, key=rank))
            if found < _USUAL_UPGRADES and all(upgrade.profile != each.profile for each in units):
                found += 1
                yield upgrade
