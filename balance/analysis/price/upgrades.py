"""Upgrades to price: another value of a field, a point of a stat, one more weapon, or a change to a weapon."""

import dataclasses
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from balance.analysis.price.items import MOST_ITEMS, Item, find_unit, outclasses
from balance.contract import Scenario
from balance.contract.settings import Setting, build, spelled, values_of
from balance.contract.stats import NameSetting, NamesSetting, StatSetting, one_name, settings_of
from balance.errors import BadInput, choose, fold, spelling_in
from balance.subjects.grid import named, values_given
from balance.subjects.scenario import ScenarioSubject

_USUAL_UPGRADES = 2
_DICE = (4, 6, 8, 10, 12, 20)


class Upgrades:
    """Of these `units`. One that names no unit goes to the `base`, or to the commonest unit that has its weapon."""

    def __init__(self, subject: ScenarioSubject, scenario: Scenario, units: Sequence[Item], base: int) -> None:
        self._subject, self._scenario, self._units, self._base = subject, scenario, units, base
        rules = settings_of(scenario.rules)
        self._common = {name: each for name, each in rules.items() if isinstance(each, StatSetting)}

    def asked(self, given: Sequence[Any]) -> Iterator[Item]:
        for word in given:
            for typed, values in [(word.strip(), None)] if isinstance(word, str) and "=" not in word else named([word]):
                yield from self._named(typed, values)

    def usual(self) -> Iterator[Item]:
        """In the fields where units most often differ from the base, the nearest better value that another has."""
        own, others = values_of(self._units[self._base].profile), [values_of(each.profile) for each in self._units]
        fields, found = self._fields(self._base), 0
        for field in sorted(own, key=lambda name: -sum(each.get(name) != own[name] for each in others)):
            values = [each[field] for each in others if each.get(field) is not None and own[field] is not None]
            if self._subject.ruleset.outclasses:
                better = self._point_of(self._base, "", fields[field]) if len(set(values)) > 1 else []
            elif fields[field].takes_dice and any(isinstance(each, str) for each in values):
                continue  # rolls have no order
            else:
                rank = fields[field].choices.index if fields[field].choices else lambda value: value
                higher = sorted((value for value in values if rank(value) > rank(own[field])), key=rank)
                better = [self._changed(self._base, "", field, value) for value in higher[:1]]
            for upgrade in better:
                if all(upgrade.profile != each.profile for each in self._units):
                    found += 1
                    yield upgrade
            if found >= _USUAL_UPGRADES:
                return

    def _named(self, typed: str, values: Any) -> list[Item]:
        place, (owner, _, ending) = f"--upgrade {typed}", typed.rpartition(".")
        if not owner and values is not None:
            raise BadInput(f"{place}: say which unit gets it, as in {self._units[0].name}.{typed}.")
        number, weapon = self._owner(owner, place) if owner else (self._base, "")
        fields = settings_of(self._scenario.weapons[weapon]) if weapon else self._fields(number)
        fields = {**self._common, **{name: each for name, each in fields.items() if name != "points"}}
        armoury = self._scenario.weapons if values is None and not weapon else {}
        if (field := choose(ending, [*fields, *armoury], place, "field")) not in fields:
            return [self._with_weapon(number, field, place)]
        present = self._present(number, weapon, field)
        if values is None:
            if not (found := self._point_of(number, weapon, fields[field])):
                now = f"It is {spelled(present)} now. " * (present is not None)
                raise BadInput(f"{place}: no step from its value is plainly better. {now}Write {typed}=VALUE.")
            return found
        changes = [each for each in values_given(fields[field], values, place)[: MOST_ITEMS + 1] if each != present]
        if not changes:
            raise BadInput(f"{place}: the unit has {spelled(present)} already. Give another value.")
        return [self._changed(number, weapon, field, value) for value in changes]

    def _owner(self, typed: str, place: str) -> tuple[int, str]:
        """The unit and perhaps its weapon, from `unit`, `weapon` or `unit.weapon`. A unit's name wins."""
        unit, _, last = typed.rpartition(".")
        weapon = spelling_in(self._scenario.weapons, fold(last))
        if weapon not in self._scenario.weapons or any(
            fold(each.path).endswith(f".{fold(typed)}") for each in self._units
        ):
            return find_unit(self._units, typed, place), ""
        among = range(len(self._units)) if fold(unit) in ("", "weapons") else [find_unit(self._units, unit, place)]
        if not (carriers := [n for n in among if any(weapon in each for each in self._carried(n).values())]):
            raise BadInput(
                f"{place}: no such unit carries {weapon}. Give it to one, or price it as --upgrade {weapon}."
            )
        return max(carriers, key=lambda number: self._units[number].fielded), weapon

    def _fields(self, number: int) -> dict[str, Setting]:
        path = f"{self._units[number].path}."
        own = {name.removeprefix(path): each for name, each in self._subject.settings.items() if name.startswith(path)}
        return {
            name: dataclasses.replace(each, name=name) for name, each in own.items() if name not in ("count", "points")
        }

    def _carried(self, number: int) -> dict[str, list[str]]:
        """The weapons in each field that holds some."""
        values = values_of(self._units[number].profile)
        return {
            name: [it for it in str(values[name]).split("+") if it != "none"]
            for name, each in self._fields(number).items()
            if isinstance(each, NamesSetting) and each.among == "weapons"
        }

    def _present(self, number: int, weapon: str, field: str) -> Any:
        """A stat that is not given falls back on the unit's, and then on that of the rules."""
        holders = [self._scenario.weapons[weapon]] if weapon else []
        holders += [self._units[number].profile, *[self._scenario.rules] * (field in self._common)]
        return next((value for each in holders if (value := values_of(each).get(field)) is not None), None)

    def _changed(self, number: int, weapon: str, field: str, value: Any) -> Item:
        unit, changes = self._units[number], {field: value}
        weapons: tuple[tuple[str, Any], ...] = ()
        name = ".".join(filter(None, (unit.name, weapon, field))) + f"={spelled(value)}"
        if weapon:
            twin, carried = one_name(name), self._carried(number)
            weapons = ((twin, _rebuilt(self._scenario.weapons[weapon], changes)),)
            changes = {
                key: "+".join(twin if it == weapon else it for it in own) or "none" for key, own in carried.items()
            }
        profile = _rebuilt(unit.profile, changes)
        return Item(name, profile, unit.unit_size, path=unit.path, upgrades=number, weapons=weapons)

    def _with_weapon(self, number: int, weapon: str, place: str) -> Item:
        """As well as those that it has, or in their place if it can carry only one."""
        carried, fields = self._carried(number), self._fields(number)
        if not carried or any(weapon in each for each in carried.values()):
            cause = f"has {weapon} already" if carried else "carries no weapons"
            raise BadInput(f"{place}: {self._units[number].name} {cause}. Name another unit, as in UNIT.{weapon}.")
        field = min(carried, key=lambda name: isinstance(fields[name], NameSetting))
        kept = [] if isinstance(fields[field], NameSetting) else carried[field]
        return self._changed(number, "", field, "+".join([*kept, weapon]))

    def _point_of(self, number: int, weapon: str, field: Setting) -> list[Item]:
        """One step the way that helps, as in 4+ to 3+ or a d6 to a d8. Where the ruleset cannot tell, one step up."""
        ruleset, unit = self._subject.ruleset, self._units[number]
        steps = _steps(field, self._present(number, weapon, field.name))
        items = (
            self._changed(number, weapon, field.name, value) for value in steps[: None if ruleset.outclasses else 1]
        )
        return [each for each in items if not ruleset.outclasses or outclasses(ruleset, self._scenario, each, unit)][:1]


def _steps(field: Setting, present: Any) -> list[Any]:
    """The next value up and the next down, where there is one."""
    ladder: Sequence[Any] = ()
    if field.choices and field.kind is not str:
        ladder = field.choices
    elif isinstance(present, str) and re.fullmatch(r"d\d+", present):
        ladder = [f"d{sides}" for sides in sorted({*_DICE, int(present[1:])})]
    elif isinstance(present, int | float):
        low, high = field.bounds
        ladder = [each for each in (present - 1, present, present + 1) if low <= each <= high]
    at = ladder.index(present) if present in ladder else -2
    return [ladder[each] for each in (at + 1, at - 1) if 0 <= each < len(ladder)]


def _rebuilt(instance: Any, changes: Mapping[str, Any]) -> Any:
    return build(type(instance), values_of(instance) | dict(changes))
