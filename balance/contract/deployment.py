"""From a scenario to figures on the table, and their counters."""

from collections.abc import Iterable
from functools import cache
from typing import Any, TypeVar, get_type_hints

from balance.contract.choosing import MOST_KINDS, Menu, Option
from balance.contract.counter import Counter
from balance.contract.game import Record
from balance.contract.ruleset import Scenario, Side, Unit
from balance.contract.settings import spelled
from balance.dice.choices import Player
from balance.errors import BadInput
from balance.table import Figure, Ground, deploy, make_ground

F = TypeVar("F", bound=Figure)
_SHORTLIST = 3


class Deployment:
    """What a ruleset's `setup` has made so far: the `record` and the `figures` for its `Game`."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario, self.record = scenario, Record()
        self.figures: list[Any] = []

    def ground(self, radius: float, *, enter_buildings: bool = False, cover_reach: float | None = None) -> Ground:
        """`make_ground` for the scenario's table."""
        width, depth, terrain = self.scenario.width, self.scenario.depth, self.scenario.terrain
        return make_ground(width, depth, terrain, radius, enter_buildings=enter_buildings, cover_reach=cover_reach)

    def counters(self, kind: type, owner: str) -> dict[str, Any]:
        """Keywords for the `Counter` fields of a dataclass. Each is the column `owner.field`, or just `field`."""
        return {name: self.record.counter(f"{owner}.{name}" if owner else name) for name in _counted(kind)}

    def add(self, kind: type[F], side: Side, unit: Unit, ground: Ground, /, **fields: Any) -> list[F]:
        """Deploy a unit in its zone, as figures with these fields. They share its counters, made even for none."""
        path, index = f"{side.name}.{unit.name}", self._index(side)
        fields = self.counters(kind, path) | fields
        places = deploy(ground, unit.zone, unit.count, ground.radius, self.figures, f"sides.{path}")
        added = []
        for number, (x, y) in enumerate(places, 1):
            name = f"{side.name} {unit.name}" + (f" {number}" if unit.count > 1 else "")
            added.append(kind(name=name, side=index, x=x, y=y, radius=ground.radius, **fields))
        self.figures += added
        return added

    def menu(
        self,
        side: Side,
        name: str,
        kinds: Iterable[object] = ("any",),
        secret: bool = False,
        shortlist: int = _SHORTLIST,
    ) -> Menu:
        """For one sort of choice that the side makes. `kinds` of option are words, or an enum that counts from 0.

        `lookahead` tries the `shortlist` that the tactic likes best, so with 1 it leaves the choice to the tactic.
        """
        words = tuple(map(spelled, kinds))
        if not 1 <= len(words) <= MOST_KINDS:
            raise BadInput(f"the choice '{name}' has {len(words)} kinds of option. Give from 1 to {MOST_KINDS}.")
        options = [Option() for _ in range(shortlist if side.player is Player.LOOKAHEAD else 1)]
        is_random, index = side.player is Player.RANDOM, self._index(side)
        made = Menu(name=name, kinds=words, side=index, shortlist=options, secret=secret, is_random=is_random)
        self.record.menus.append(made)
        return made

    def _index(self, side: Side) -> int:
        return 0 if side is self.scenario.sides[0] else 1


@cache
def _counted(kind: type) -> list[str]:
    return [name for name, hint in get_type_hints(kind).items() if hint is Counter]
