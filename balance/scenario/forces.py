"""A scenario's named forces. Each is shaped like a side, without its deployment zone."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from balance import messages
from balance.contract.settings import plain
from balance.contract.stats import one_name
from balance.errors import choose, fold, spelling_in

PLACEMENT = ("at", "size")
Block = dict[str, Any]  # what stands under one [heading] of a scenario file


class Force(NamedTuple):
    block: Block
    seat: int = 0  # for which its units' places were written
    side: str = ""  # the one that it was made from


class Forces(dict[str, Force]):
    """By name, the two sides first. `check` takes a force's path and block, and refuses what no side could have."""

    def __init__(self, sides: Mapping[str, Block], place: str, check: Callable[[str, Block], None]) -> None:
        super().__init__({name: Force(unplaced(own), seat, name) for seat, (name, own) in enumerate(sides.items())})
        self._usual, self._place, self._check = next(iter(self.values())), place, check

    def define(self, name: str, block: Block, path: str) -> None:
        """A force starts from the one that it is `like`, or else from the first side, unless it lists its own units."""
        place = f"{self._place}: {path}"
        like = spelling_in(block, "like")
        if like in block:
            base = self[choose(str(block[like]), self, f"{place}: like", "force")]
        else:
            base = Force({}) if any(isinstance(each, Mapping) for each in block.values()) else self._usual
        force = copied(base.block)
        for key, value in block.items():
            if fold(key) in PLACEMENT:
                messages.note(f"{place}: `{key}` is not used, since a force deploys where its seat does.")
            elif key != like:
                put(force, key, value, place)
        self._check(path, force)
        self[name] = base._replace(block=force)


def name_key(name: str) -> str:
    """The form in which the names of sides, units and weapons are compared."""
    return fold(one_name(name))


def copied(block: Mapping[str, Any]) -> Block:
    return {key: copied(value) if isinstance(value, Mapping) else value for key, value in block.items()}


def unplaced(block: Mapping[str, Any]) -> Block:
    return {key: value for key, value in block.items() if fold(key) not in PLACEMENT}


def put(block: Block, path: str, value: Any, place: str) -> None:
    """Set `name` or `unit.name`, or merge a unit's block, under the spelling that `block` already has."""
    unit, dot, name = str(path).rpartition(".")
    if dot:
        block = block[choose(unit, [key for key, each in block.items() if isinstance(each, dict)], place, "unit")]
    key = spelling_in(block, name)
    if not isinstance(value, Mapping):
        block[key] = plain(value)
        return
    if not isinstance(block.get(key), dict):
        block[key] = {}
    for inner, each in value.items():
        put(block[key], inner, each, place)
