"""What there is to price: a scenario's units, and upgrades of them."""

import dataclasses
import statistics
from collections import Counter
from collections.abc import Mapping
from typing import Any

from balance import messages
from balance.analysis.price.items import MOST_ITEMS, Item, armed_for, find_unit, outclasses
from balance.analysis.price.upgrades import Upgrades
from balance.contract import Scenario, Unit
from balance.contract.settings import Setting, build, several, values_of
from balance.errors import BadInput, fold, quoted
from balance.subjects import Settings
from balance.subjects.grid import named
from balance.subjects.scenario import ScenarioSubject

_USUAL_POINTS = 10.0
_POINTS = Setting("points", float, low=1e-6)


class Wares:
    """The `items` to price, and the number of the `base` among them, which costs `base_points`.

    Its `scenario` has any weapon that an upgrade makes.
    """

    def __init__(self, subject: ScenarioSubject, scenario: Scenario, base: object, upgrade: Settings) -> None:
        units = _units(scenario)
        paid_for = {
            n: dataclasses.replace(each, points=0) for n, each in scenario.weapons.items() if getattr(each, "points", 0)
        }
        scenario = dataclasses.replace(scenario, weapons={**scenario.weapons, **paid_for})  # in their figures' prices
        if not any(each.fielded for each in units):
            raise BadInput(f"{subject.name} fields no units, so there is nothing to price. Give a unit a `count`.")
        self.base, self.base_points = _base(units, base)
        upgrade, offers = several(upgrade), Upgrades(subject, scenario, units, self.base)
        if [fold(str(each)) for each in upgrade] == ["none"]:
            upgrades = []
        elif all(each == {} for each in upgrade):
            upgrades = list(offers.usual())
        else:
            upgrades = list({each.name: each for each in offers.asked(upgrade)}.values())
        self.items = items = (*units, *upgrades)
        self.units = range(len(units))  # the numbers of the items that are no upgrades
        self._ruleset, self.scenario = subject.ruleset, armed_for(scenario, items)
        if len(items) == 1:
            raise BadInput(
                f"{subject.name} has one kind of unit, and nothing to price against it. "
                f"Add another, with `count = 0` if need be, or name an --upgrade {units[0].name}.FIELD=VALUE."
            )
        if len(items) > MOST_ITEMS:
            raise BadInput(f"{len(items)} units and upgrades are past the limit of {MOST_ITEMS}. Price fewer at once.")
        for item in upgrades:
            if (fault := self._fault(subject, item)) and not self._fault(subject, items[item.upgrades or 0]):
                raise BadInput(f"--upgrade {item.name}: it cannot be played. {fault}")

    def _fault(self, subject: ScenarioSubject, item: Item) -> str:
        """Why the first side cannot field one such figure, if it cannot."""
        first, second = self.scenario.sides
        first = dataclasses.replace(first, units=(Unit(item.name, 1, item.profile, first.zone),))
        try:
            with messages.quiet():
                subject.set_up(dataclasses.replace(self.scenario, sides=(first, second)))
        except BadInput as error:
            return str(error)
        return ""

    def outclasses(self, number: int, other: int) -> bool:
        return outclasses(self._ruleset, self.scenario, self.items[number], self.items[other])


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
            listed=None if unit.points is None else unit.points + _points_of_weapons(scenario, unit),
            path=f"sides.{side}.{unit.name}",
        )
        for (name, *_), twins in alike.items()
        for side, unit in twins[:1]
    ]


def _points_of_weapons(scenario: Scenario, unit: Unit) -> float:
    """A figure is priced with what it carries."""
    carried = getattr(unit.profile, "weapons", ()) if scenario.weapons else ()
    return sum(getattr(scenario.weapons.get(name), "points", 0) for name in carried)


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
        number, points = find_unit(units, pairs[0][0], "--base"), _POINTS.read(pairs[0][1], "--base")
    else:
        number = find_unit(units, str(given), "--base")
    return number, points or units[number].listed or _USUAL_POINTS
