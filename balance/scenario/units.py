"""Reads a scenario file, and writes into it the units of each side or force that names a stat sheet."""

import dataclasses
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from balance import messages
from balance.contract import MOST_FIGURES, Ruleset
from balance.contract.settings import Setting, class_form, plain
from balance.errors import BadInput, fold, quoted
from balance.files import beside, read_toml
from balance.registry import find_ruleset
from balance.scenario.blueprint import UNIT_SETTINGS
from balance.scenario.schema import Placement, outline_of
from balance.sheets import BadRows, SheetOptions, StatSheet, Vocabulary, read_sheets
from balance.sheets.columns import NAMING
from balance.sheets.options import READING
from balance.sheets.spelling import one_word
from balance.sheets.tracing import traced
from balance.sheets.uses import Use

_OTHER_NAMES = {
    **dict.fromkeys(("qty", "quantity", "number", "no.", "models", "figures"), "count"),
    **dict.fromkeys(("pts", "cost"), "points"),
}


def read_scenario(path: Path, place: str) -> dict[str, Any]:
    """The document stands alone, so a saved sweep or another machine needs no sheet."""
    document = read_toml(path, "scenario file")
    outline = outline_of(document, place)
    for group, blocks in document.items():
        for name, block in blocks.items() if fold(group) in ("sides", "forces") else ():
            for key in [key for key, value in block.items() if fold(key) == "sheet" and not isinstance(value, dict)]:
                where, source = f"{place}: {group}.{name}.{key}", block.pop(key)
                ruleset = find_ruleset(outline.ruleset, f"{place}: ruleset")
                if not isinstance(source, str):
                    raise BadInput(f'{where}: {quoted(source)} will not do. Write sheet = "units.csv".')
                if not ruleset.unit:
                    raise BadInput(f"{where}: {ruleset.name} has no units. Give the sheet to --rows-from instead.")
                options = _options(block, beside(path.parent, source, where), ruleset, f"{place}: {group}.{name}")
                bad = BadRows(options)
                (sheet,) = read_sheets(options, _vocabulary(ruleset, outline.rules), bad, set())
                units = _units(sheet, name, [*outline.sides, *outline.forces], bad) if sheet.rows else {}
                bad.settle(bool(units))
                blocks[name] = block = _with_units(block, units, where)
    return document


def _options(block: dict[str, Any], source: Path, ruleset: Ruleset, place: str) -> SheetOptions:
    """Removes the keys beside `sheet` that say how to read it. A side's own setting or unit keeps its name."""
    keys, settings = {fold(key): key for key in block}, class_form(ruleset.side).settings if ruleset.side else {}
    given = {name: block.pop(keys[f"sheet_{name}"]) for name in READING if f"sheet_{name}" in keys}
    for name in [name for name in READING if name in keys and name not in given and name not in settings]:
        if _is_unit(name, block[keys[name]], ruleset):
            messages.note(f"{place}: '{name}' is read as a unit. For the sheet's option, write sheet_{name}.")
        else:
            given[name] = block.pop(keys[name])
    try:
        return dataclasses.replace(SheetOptions.read(source, **given), in_scenario=True)
    except BadInput as error:
        raise BadInput(f"{place}: {str(error).removeprefix('--')}") from None


def _is_unit(name: str, block: Any, ruleset: Ruleset) -> bool:
    """Any block was a unit before sheets had options, and a column of troops is a likely one."""
    if not isinstance(block, dict):
        return False
    keys, placing = set(map(fold, block)), {"count", *Placement.model_fields}
    if name in ("missing", "where"):
        return bool(keys & placing)
    return keys <= placing | {"points", *class_form(ruleset.unit).settings} and "label" not in block.values()


def _vocabulary(ruleset: Ruleset, changed: Mapping[str, Any]) -> Vocabulary:
    assert ruleset.unit
    settings = {**UNIT_SETTINGS, **class_form(ruleset.unit).settings}
    known = {other: [settings[name]] for other, name in _OTHER_NAMES.items()}
    known |= {fold(name): [each] for name, each in settings.items()}
    declared = class_form(ruleset.rules).settings
    rules = {name: each.default for name, each in declared.items()}
    for name, value in changed.items():
        with suppress(KeyError, BadInput):  # the blueprint reports these
            rules[fold(name)] = declared[fold(name)].read(value, name)
    limit = f"{MOST_FIGURES} figures a side"

    def uses(setting: Setting) -> Use:
        return Use.NONE if setting.name in UNIT_SETTINGS else traced(setting.name, None, ruleset)

    return Vocabulary(lambda name: known.get(name, []), list(settings), rules, uses, 2 * MOST_FIGURES, limit)


def _units(sheet: StatSheet, side: str, sides: list[str], bad: BadRows) -> dict[str, dict[str, Any]]:
    labels = {name: n for n, name in enumerate(sheet.columns) if not sheet.settings[n]}
    naming = next((labels[name] for name in NAMING if name in labels), next(iter(labels.values()), None))
    rows = list(zip(sheet.lines, sheet.rows))
    owner = next((labels[name] for name in ("side", "force") if name in labels), None)
    owners = set() if owner is None else {fold(row[owner]) for row in sheet.rows}
    # One owner is any side's, unless it is only what is left after bad rows.
    if owner is not None and (len(owners) > 1 or (bad and owners <= set(map(fold, sides)))):
        rows = _rows_of(side, rows, owner, sheet, bad)
    units: dict[str, dict[str, Any]] = {}
    taken: dict[str, str] = {}
    for number, (line, row) in enumerate(rows, 1):
        name = re.sub(r"[\s.=]+", "_", "" if naming is None else row[naming]).strip("_") or f"unit_{number}"
        unit = {each.name: plain(value) for each, value in zip(sheet.settings, row) if each and value is not None}
        if not unit and sum(map(bool, sheet.settings)) > 1:
            bad.add(sheet.place, line, f"{quoted(name)} has no values. Give it a count, or put # before a heading.")
        elif (first := taken.setdefault(fold(name), line)) != line:
            bad.add(sheet.place, line, f"the unit on {first} is also named {quoted(name)}. Give each its own name.")
        else:
            units[name] = unit
    return units


def _rows_of(
    side: str, rows: list[tuple[str, Any]], owner: int, sheet: StatSheet, bad: BadRows
) -> list[tuple[str, Any]]:
    """One sheet may hold several sides, with a column that says whose each row is."""
    owners = dict.fromkeys(fold(row[owner]) for _, row in rows)
    for line in [line for line, row in rows if not row[owner]]:
        bad.add(sheet.place, line, f"it has no {sheet.columns[owner]}. Say whose unit it is.")
    if fold(side) not in owners:
        raise BadInput(f"{sheet.place}: no row belongs to {quoted(side)}, only to {quoted(', '.join(owners))}.")
    messages.note(f"{sheet.place}: each side takes the rows that have its name under '{sheet.columns[owner]}'.")
    return [(line, row) for line, row in rows if fold(row[owner]) == fold(side)]


def _with_units(block: dict[str, Any], units: dict[str, dict[str, Any]], place: str) -> dict[str, Any]:
    """A unit's own block in the scenario adds to its row, to place it say, and overrides it."""
    for name, unit in units.items():
        key = next((each for each in block if one_word(each) == fold(name)), None)
        if key is not None:
            if not isinstance(block[key], dict):
                raise BadInput(f"{place}: the unit's name {quoted(name)} is taken by a setting. Choose another.")
            own = block.pop(key)
            units[name] = {each: value for each, value in unit.items() if fold(each) not in map(fold, own)} | own
    return units | block
