"""A subject's seats: what they are called, and which settings belong to each."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

_ENEMY = "enemy_"


class Seated(NamedTuple):
    """A setting that is one seat's own. Those with the same `role`, such as `lives` and `enemy_lives`, are twins."""

    seat: int
    role: str

    @classmethod
    def in_rule(cls, name: str) -> "Seated":
        """What a rule's parameter would be, going by its name alone."""
        if player := re.fullmatch(r"choice\.player_([01])", name):
            return cls(int(player[1]), "player")
        return cls(int(name.startswith(_ENEMY)), name.removeprefix(_ENEMY))


@dataclass(frozen=True)
class Seats:
    """Seats count from 0, and there may be any number. Forces change seats by trading the values of twins."""

    names: tuple[str, ...]
    settings: Mapping[str, Seated] = field(hash=False)  # by full name; any other setting holds for all seats
    on_table: bool = False  # a whole game, played in turns by scripted players, which can only be sampled

    @classmethod
    def of_rule(cls, settings: Iterable[str]) -> "Seats":
        """From the names of a rule's settings, or of a frame's columns. A plain name is shared unless it has a twin."""
        seated = {name: Seated.in_rule(name) for name in settings}
        own = {name: each for name, each in seated.items() if each.role != name or _ENEMY + name in seated}
        return cls(("the first side", "the second side"), own)

    @classmethod
    def of_scenario(cls, sides: Sequence[str], settings: Iterable[str]) -> "Seats":
        paths = {name: name.split(".", 2) for name in settings if name.startswith("sides.")}
        own = {name: Seated(sides.index(side), role) for name, (_, side, role) in paths.items()}
        return cls(tuple(sides), own, on_table=True)

    def seat_of(self, *names: str) -> int | None:
        """The seat that all these settings belong to, if there is one."""
        seats = {self.settings[name].seat if name in self.settings else None for name in names}
        return seats.pop() if len(seats) == 1 else None

    def twins(self) -> dict[str, tuple[str, ...]]:
        """Each role that every seat has, with its setting for each seat."""
        names = {seated: name for name, seated in self.settings.items()}
        found = {role: [names.get(Seated(seat, role)) for seat in range(len(self.names))] for _, role in names}
        return {role: tuple(filter(None, each)) for role, each in found.items() if all(each)}
