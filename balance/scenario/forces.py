"""A scenario's named forces. Each is shaped like a side, without its deployment zone."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from balance import messages
from balance.contract.settings import plain
from balance.errors import choose, fold

PLACEMENT = ("at", "size")
Table = dict[str, Any]


class Force(NamedTuple):
    table: Table
    seat: int = 0  # for which its units' places were written
    side: str = ""  # the one that it was made from


class Forces(dict[str, Force]):
    """By name, the two sides first. `check` takes a force's path and table, and refuses what no side could have."""

    def __init__(self, sides: Mapping[str, Table], place: str, check: Callable[[str, Table], None]) -> None:
        super().__init__({name: Force(unplaced(own), seat, name) for seat, (name, own) in enumerate(sides.items())})
        self._usual, self._place, self._check = next(iter(self.values())), place, check

    def define(self, name: str, table: Table, path: str) -> None:
        """A force starts from the one that it is `like`, or else from the first side, unless it lists its own units."""
        place = f"{self._place}: {path}"
        like = next((key for key in table if fold(key) == "like"), None)
        if like:
            base = self[choose(str(table[like]), self, f"{place}: like", "force")]
        else:
            base = Force({}) if any(isinstance(each, Mapping) for each in table.values()) else self._usual
        force = copied(base.table)
        for key, value in table.items():
            if fold(key) in PLACEMENT:
                messages.note(f"{place}: `{key}` is not used, since a force deploys where its seat does.")
            elif key != like:
                put(force, key, value, place)
        self._check(path, force)
        self[name] = base._replace(table=force)


def copied(table: Mapping[str, Any]) -> Table:
    return {key: copied(value) if isinstance(value, Mapping) else value for key, value in table.items()}


def unplaced(table: Table) -> Table:
    return {key: value for key, value in table.items() if fold(key) not in PLACEMENT}


def put(table: Table, path: str, value: Any, place: str) -> None:
    """Set `name` or `unit.name`, or merge a unit's table, under the spelling that `table` already has."""
    unit, dot, name = str(path).rpartition(".")
    if dot:
        table = table[choose(unit, [key for key, each in table.items() if isinstance(each, dict)], place, "unit")]
    key = next((key for key in table if fold(key) == fold(name)), name)
    if not isinstance(value, Mapping):
        table[key] = plain(value)
        return
    if not isinstance(table.get(key), dict):
        table[key] = {}
    for inner, each in value.items():
        put(table[key], inner, each, place)
