"""Reads a scenario file, and writes into it the units of each side or force that names a stat sheet."""

import re
from collections.abc import Iterator, Set
from dataclasses import replace
from pathlib import Path
from typing import Any

from balance import messages
from balance.contract import Ruleset
from balance.contract.settings import Setting, class_form
from balance.contract.stats import NameSetting, one_name
from balance.errors import BadInput, fold, quoted, spelling_in
from balance.files import beside, read_toml
from balance.registry import find_ruleset
from balance.scenario.blueprint import UNIT_SETTINGS
from balance.scenario.forces import Block, name_key
from balance.scenario.schema import Placement, ScenarioOutline, outline_of
from balance.scenario.sheets import GROUPS, WEAPON, ScenarioSheet, holds_stat
from balance.scenario.weapons import Armoury, overridden
from balance.sheets import BadRows, StatSheet
from balance.sheets.columns import NAMING, column_name
from balance.sheets.options import READING
from balance.sheets.spelling import NO_VALUE, normal, one_word

Rows = list[tuple[str, Any]]  # each with its line
_OWNERS = ("side", "force")
_SQUAD_ROLLS = ("morale", "initiative", "charge", "run", "harm", "resist", "recover")  # made with no weapon


@messages.once_each()
def read_scenario(path: Path, place: str) -> dict[str, Any]:
    """The document stands alone, so a saved sweep or another machine needs no sheet."""
    document = read_toml(path, "scenario file")
    weapons = document.pop(spelling_in(document, "weapons"), {})
    outline = outline_of(document, place)
    ruleset = find_ruleset(outline.ruleset, f"{place}: ruleset")
    armoury, sides = Armoury(ruleset, weapons, path.parent, outline.rules, place), []
    for group, blocks in document.items():
        for name, block in blocks.items() if fold(group) in ("sides", "forces") else ():
            for key in [key for key, value in block.items() if fold(key) == "sheet" and not isinstance(value, dict)]:
                where, source = f"{place}: {group}.{name}.{key}", block.pop(key)
                if not isinstance(source, str):
                    raise BadInput(f'{where}: {quoted(source)} will not do. Write sheet = "units.csv".')
                if not ruleset.unit:
                    raise BadInput(f"{where}: {ruleset.name} has no units. Give the sheet to --rows-from instead.")
                found, side = beside(path.parent, source, where), f"{place}: {group}.{name}"
                file = ScenarioSheet(found, _options(block, ruleset, side), ruleset, outline.rules, side)
                units = _UnitSheet(file, ruleset, outline, armoury, name).units()
                blocks[name] = block = _with_units(block, units, where)
            sides.append(block)
    armoury.arm(sides)
    return document | ({"weapons": armoury.blocks()} if armoury.blocks() else {})


def _options(block: Block, ruleset: Ruleset, place: str) -> Block:
    """Removes the keys beside `sheet` that say how to read it. A side's own setting or unit keeps its name."""
    keys, settings = {fold(key): key for key in block}, class_form(ruleset.side).settings if ruleset.side else {}
    given = {name: block.pop(keys[f"sheet_{name}"]) for name in READING if f"sheet_{name}" in keys}
    for name in [name for name in READING if name in keys and name not in given and name not in settings]:
        if _is_unit(name, block[keys[name]], ruleset):
            messages.note(f"{place}: '{name}' is read as a unit. For the sheet's option, write sheet_{name}.")
        else:
            given[name] = block.pop(keys[name])
    return given


def _is_unit(name: str, block: Any, ruleset: Ruleset) -> bool:
    """Any block was a unit before sheets had options, and a column of troops is a likely one."""
    if not isinstance(block, dict):
        return False
    keys, placing = set(map(fold, block)), {"count", *Placement.model_fields}
    if name in ("missing", "where"):
        return bool(keys & placing)
    return keys <= placing | {"points", *class_form(ruleset.unit).settings} and "label" not in block.values()


class _UnitSheet:
    """Where units have stats of their own, a sheet may describe their weapons too, in a row for each."""

    def __init__(
        self, file: ScenarioSheet, ruleset: Ruleset, outline: ScenarioOutline, armoury: Armoury, side: str
    ) -> None:
        self._file, self._armoury, self._side, form = file, armoury, side, class_form(ruleset.unit)
        self._sides = set(map(name_key, (*outline.sides, *outline.forces)))
        weapons = (*map(one_name, armoury.blocks()), *ruleset.weapons)
        own = UNIT_SETTINGS | {
            name: replace(each, known=weapons) if isinstance(each, NameSetting) else each
            for name, each in form.settings.items()
        }
        settings: dict[str, Setting] = dict(own)
        if form.takes_stats and ruleset.weapon and "weapons" in own:
            of_weapon = {name: each for name, each in class_form(ruleset.weapon).settings.items() if name != "points"}
            if {*of_weapon, "rng"} & file.headings(own | of_weapon).keys():
                own, settings = {name: each for name, each in own.items() if name not in of_weapon}, own | of_weapon
                settings |= file.weapons_own(settings, class_form(ruleset.weapon).settings)
            else:
                settings |= dict.fromkeys(WEAPON, own["weapons"])
        columns = file.headings(settings)
        self._owners = (*_OWNERS, *self._naming_sides(columns))
        if settings.keys() - own.keys() - {*WEAPON} and columns.keys() & {*WEAPON}:
            file.continue_rows(self._continued(columns, settings.keys() - own.keys()))
        self._sheet = sheet = file.read(settings, form.takes_stats, (*self._owners, *WEAPON * form.takes_stats))
        names = [each.name if each else "" for each in sheet.settings]
        self._of_weapon = {name for name in names if name in settings and name not in own}
        self._weapon = sheet.label_at(*WEAPON) if self._of_weapon else None
        if self._of_weapon:
            start = self._weapon if self._weapon is not None else min(map(names.index, self._of_weapon))
            self._of_weapon |= set(names[start:]) - {*own, *_read_of_units(outline)}

    def _naming_sides(self, columns: dict[str, list[str]]) -> Iterator[str]:
        """The columns that say whose a row is, whatever their headings. A unit may have the name of its own side."""
        picked = {column_name(name.removesuffix("!")) for name in self._file.options.where}
        for name in [name for name in columns if name not in (*NAMING, *picked)]:
            named = self._sides & set(map(name_key, columns[name]))
            if named if name in GROUPS else len(named) > 1 and name_key(self._side) in named:
                yield name

    def _continued(self, columns: dict[str, list[str]], of_weapon: Set[str]) -> dict[str, str]:
        """A row that names no unit gives the one above another weapon, and one that names no side has that above."""
        groups, names = [name for name in columns if name in (*self._owners, *GROUPS)], list(columns)
        of_unit = names[: min(names.index(each) for each in WEAPON if each in names)]
        words = [name for name in of_unit if name not in groups and not holds_stat(name, columns[name])]
        naming = next((name for name in (*NAMING, *words) if name in columns), None)
        repeated = [naming, *(name for name in of_unit if name not in (*of_weapon, "rng"))] if naming else []
        return dict.fromkeys(repeated, str(naming)) | {name: name for name in groups}

    def units(self) -> dict[str, Block]:
        sheet, options, bad, side = self._sheet, self._file.options, self._file.bad, self._side
        last = (*WEAPON, *self._owners, *GROUPS)
        naming = sheet.label_at(*NAMING, *(each for each in sheet.columns if each not in last), *last)
        owner = sheet.label_at(*self._owners)
        rows = list(zip(sheet.lines, sheet.rows))
        owners = set() if owner is None else {name_key(row[owner]) for _, row in rows}
        # One owner is any side's, unless it is only what is left after bad rows.
        if rows and owner is not None and (len(owners) > 1 or (bad and owners <= self._sides)):
            rows = _rows_of(side, rows, owner, sheet, bad)
        elif (group := sheet.label_at(*GROUPS)) is not None and _is_mixed(rows, group) and not options.where:
            heading = sheet.columns[group]
            where = options.spelt("where", f"{heading}=NAME")
            messages.note(f"{sheet.place}: {side} takes the rows of every {heading}. For one, add {where}.")
        units: dict[str, Block] = {}
        taken: dict[str, str] = {}
        for number, (line, row) in enumerate(rows, 1):
            name = re.sub(r"[\s.=]+", "_", "" if naming is None else row[naming]).strip("_") or f"unit_{number}"
            unit, first = sheet.values_in(row), taken.setdefault(fold(name), line)
            if not unit and sum(map(bool, sheet.settings)) > 1:
                bad.add(sheet.place, line, f"{quoted(name)} has no values. Give it a count, or put # before a heading.")
            elif first != line and self._weapon is None:
                bad.add(sheet.place, line, f"the unit on {first} is also named {quoted(name)}. Give each its own name.")
            elif fault := self._add_row(units.setdefault(spelling_in(units, name), {}), unit, name, row):
                bad.add(sheet.place, line, fault)
        bad.settle(bool(units))
        return units

    def _add_row(self, unit: Block, values: Block, name: str, row: Any) -> str:
        """Returns what is wrong with it, if anything."""
        weapon = {key.removeprefix("weapon."): values.pop(key) for key in list(values) if key in self._of_weapon}
        for key, value in values.items():
            if unit.get(key, value) != value:
                return (
                    f"{quoted(name)} has another {key} in an earlier row. Give it once or, if it is the weapon's, "
                    "put it to the right of the weapon's name. Where both have one, give a column on each side."
                )
        unit |= values
        called = f"{name}_weapon" if self._weapon is None else row[self._weapon]
        if weapon and (self._weapon is None or normal(called) not in NO_VALUE or any(weapon.values())):
            if not (key := self._armoury.add(called, weapon, name)):
                return f"the weapon {quoted(called)} needs a name of its own. Give one."
            if key in unit.get("weapons", "").split("+"):
                messages.note(
                    f"{self._sheet.place}: the rows of {quoted(name)} are one unit, whose figures each have the {key} "
                    "more than once. For another squad, give it its own name."
                )
            unit["weapons"] = f"{unit['weapons']}+{key}" if unit.get("weapons", "none") != "none" else key
        return ""


def _is_mixed(rows: Rows, column: int) -> bool:
    return len({fold(row[column]) for _, row in rows} - {""}) > 1


def _read_of_units(outline: ScenarioOutline) -> set[str]:
    """The names that a weapon cannot answer for, wherever their columns stand."""
    names = set[str]()
    for block in (outline.rules, *outline.conditions.values()):
        for key, text in block.items():
            pattern = r"\w+" if fold(key) in _SQUAD_ROLLS else r"\b(?:target|attacker)[._](\w+)"
            names.update(re.findall(pattern, str(text).casefold()))
    return names


def _rows_of(side: str, rows: Rows, owner: int, sheet: StatSheet, bad: BadRows) -> Rows:
    """One sheet may hold several sides, with a column that says whose each row is."""
    owners = dict.fromkeys(name_key(row[owner]) for _, row in rows)
    for line in [line for line, row in rows if not row[owner]]:
        bad.add(sheet.place, line, f"it has no {sheet.columns[owner]}. Say whose unit it is.")
    if name_key(side) not in owners:
        raise BadInput(f"{sheet.place}: no row belongs to {quoted(side)}, only to {quoted(', '.join(owners))}.")
    messages.note(f"{sheet.place}: each side takes the rows that have its name under '{sheet.columns[owner]}'.")
    return [(line, row) for line, row in rows if name_key(row[owner]) == name_key(side)]


def _with_units(block: dict[str, Any], units: dict[str, dict[str, Any]], place: str) -> dict[str, Any]:
    """A unit's own block in the scenario adds to its row, to place it say, and overrides it."""
    for name, unit in units.items():
        key = next((each for each in block if one_word(each) == fold(name)), None)
        if key is not None:
            if not isinstance(block[key], dict):
                raise BadInput(f"{place}: the unit's name {quoted(name)} is taken by a setting. Choose another.")
            units[name] = overridden(unit, block.pop(key))
    return units | block
