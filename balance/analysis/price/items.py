"""A kind of figure that may be priced, and whether one is strictly better than another."""

import contextlib
import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from balance import messages
from balance.contract import Ruleset, Scenario
from balance.contract.settings import values_of
from balance.errors import BadInput, choose, fold
from balance.wording import is_number

MOST_ITEMS = 60
_MORE_IS_BETTER = {"wounds", "lives", "hull", "health", "hit_points", "move", "range", "shots", "attacks", "guns"}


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
    weapons: tuple[tuple[str, Any], ...] = ()  # by name, those that it carries and the scenario lacks

    def units(self, figures: int) -> int:
        """How many units these figures form, each as near the usual size as can be."""
        return max(min(figures, 1), int(figures / self.unit_size + 0.5))


def find_unit(units: Sequence[Item], typed: str, place: str) -> int:
    names = [each.name for each in units]
    for number, unit in enumerate(units):
        if fold(typed) in (fold(unit.path), fold(unit.path).removeprefix("sides.")):
            return number
    return names.index(choose(typed, names, place, "unit"))


def armed_for(scenario: Scenario, items: Sequence[Item]) -> Scenario:
    weapons = {name: weapon for item in items for name, weapon in item.weapons}
    return dataclasses.replace(scenario, weapons={**scenario.weapons, **weapons})


def outclasses(ruleset: Ruleset, scenario: Scenario, item: Item, other: Item) -> bool:
    """Where the ruleset cannot tell, only a few fields are known to be better the higher they are."""
    if ruleset.outclasses:
        with messages.collected([]), contextlib.suppress(BadInput):
            return ruleset.outclasses(armed_for(scenario, (item, other)), item.profile, other.profile)
        return False
    ours, theirs = values_of(item.profile), values_of(other.profile)
    changed = [name for name in ours | theirs if ours.get(name) != theirs.get(name)]
    return bool(changed) and all(
        name in _MORE_IS_BETTER
        and is_number(ours.get(name))
        and is_number(theirs.get(name))
        and ours[name] > theirs[name]
        for name in changed
    )
