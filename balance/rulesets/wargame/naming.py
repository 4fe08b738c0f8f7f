"""What each name in a roll stands for: a stat of the attacker or the target, or something about the situation."""

import difflib
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from balance.contract.stats import SHORT_NAMES

OF_UNIT = ("count", "points", "move", "wounds")
OF_WEAPON = ("range", "blast", "ammo")
_OF_SQUAD = ("moved", "charged", "left", "lost")
_OF_ATTACK = ("distance", "cover")


@dataclass(frozen=True)
class Party:
    """A kind of figure, or one of its attacks, as a roll sees it."""

    name: str  # for messages
    stats: Mapping[str, int | float | str]
    size: int  # of its squad
    range: int = 0


class Referent(NamedTuple):
    name: str  # as a `Party` has it, such as `weapon.power`
    of_target: bool = False
    is_stat: bool = True  # or else it is part of the situation

    @property
    def stat(self) -> str:
        """The name as a unit or a weapon gives it."""
        return self.name.rpartition(".")[2]


@dataclass(frozen=True)
class Glossary:
    """The stats that something in the scenario has, and its conditions. The designer's names come before ours."""

    of_units: frozenset[str]
    of_weapons: frozenset[str]
    conditions: tuple[str, ...]

    def meaning(self, name: str, is_attack: bool) -> Referent | None:
        own, theirs = self._names(is_attack)
        return own.get(name) or (theirs.get(name.removeprefix("target_")) if name.startswith("target_") else None)

    def unknown(self, name: str, is_attack: bool, rules: Collection[str]) -> str:
        own, theirs = self._names(is_attack)
        names = [each for each, meant in own.items() if each == meant.stat]
        names += [f"target_{each}" for each, meant in theirs.items() if each == meant.stat]
        plugin = f" A plugin's rule is a whole roll, named with nothing else: {', '.join(rules)}." if rules else ""
        guess = "".join(f" Did you mean '{near}'?" for near in difflib.get_close_matches(name, names, 1))
        return f"unknown stat '{name}'.{guess} The names are: {', '.join(names)}.{plugin}"

    def with_dots(self, text: str) -> str:
        """A message with its names as an expression spells them. A stat such as `weapon_skill` keeps its own."""
        stats = self.of_units | self.of_weapons
        return re.sub(
            r"\b(target|attacker|weapon|now)_(\w+)", lambda at: at[0] if at[0] in stats else f"{at[1]}.{at[2]}", text
        )

    def _names(self, is_attack: bool) -> tuple[dict[str, Referent], dict[str, Referent]]:
        units, weapons = [*sorted(self.of_units), *OF_UNIT], [*sorted(self.of_weapons), *OF_WEAPON] * is_attack
        own = _spellings([*weapons, *units], [*_OF_SQUAD, *self.conditions, *_OF_ATTACK * is_attack], False)
        prefixed = [*(f"attacker.{each}" for each in units), *(f"weapon.{each}" for each in weapons)]
        own |= {spelt: Referent(each) for each in prefixed if (spelt := each.replace(".", "_")) not in own}
        own = {f"attacker_{each}": own[each] for each in (*_OF_SQUAD, *self.conditions)} | own
        theirs = _spellings(units, ["moved", "charged", "left", "cover", *self.conditions], True)
        return own, theirs if is_attack else {}


def _spellings(stats: list[str], situation: list[str], of_target: bool) -> dict[str, Referent]:
    names = {each: Referent(each, of_target) for each in stats}
    ours = {spelt: Referent(each, of_target, False) for each in situation for spelt in (each, f"now_{each}")}
    ours |= {short: names[each] for short, each in SHORT_NAMES.items() if each in names}
    return names | {name: meant for name, meant in ours.items() if name not in names}
