"""Writes into a scenario the weapons that sheets give, a row each, and arms the units that the rows name."""

import re
from itertools import pairwise
from pathlib import Path
from typing import Any

from balance import messages
from balance.contract import Ruleset
from balance.contract.settings import Form, class_form
from balance.contract.stats import one_name
from balance.errors import BadInput, fold, quoted, spelling_in, suggestion
from balance.files import beside
from balance.scenario.forces import Block, name_key
from balance.scenario.sheets import GROUPS, WEAPON, ScenarioSheet
from balance.sheets.options import READING

_OWNER = ("unit", "unit_name", "model", "figure", "carried_by")


class Armoury:
    """The weapons of a scenario's sheets, and the `blocks` of its `[weapons]`, which add to their rows."""

    def __init__(self, ruleset: Ruleset, blocks: Any, folder: Path, rules: Block, place: str) -> None:
        self._place = f"{place}: weapons"
        self._rows: dict[str, Block] = {}
        self._carried: list[tuple[str, str, str]] = []  # a unit, its weapon, and where that is said
        if not isinstance(blocks, str | dict):
            raise BadInput(f'{self._place}: {quoted(blocks)} will not do. Write [weapons.NAME], or sheet = "FILE.csv".')
        self._blocks = {"sheet": blocks} if isinstance(blocks, str) else dict(blocks)
        source = spelling_in(self._blocks, "sheet")
        if ruleset.weapon and isinstance(self._blocks.get(source), str):
            given = {fold(key): self._blocks.pop(key) for key in list(self._blocks) if fold(key) in READING}
            path = beside(folder, self._blocks.pop(source), self._place)
            self._read(ScenarioSheet(path, given, ruleset, rules, self._place), class_form(ruleset.weapon))

    def _read(self, file: ScenarioSheet, form: Form) -> None:
        file.continue_rows(_continued(file.headings(form.settings), str(file.options.sources[0])))
        sheet = file.read(form.settings, form.takes_stats, (*WEAPON, *_OWNER))
        naming = sheet.label_at(*WEAPON, "name", *(each for each in sheet.columns if each not in _OWNER))
        if naming is None:
            raise BadInput(f"{sheet.place}: no column names the weapons. Head one `Weapon`.")
        owning = sheet.label_at(*_OWNER, *["name"] * (sheet.columns[naming] in WEAPON))
        for line, row in zip(sheet.lines, sheet.rows):
            owners = [one_name(each) for each in re.split("[,;]", "" if owning is None else row[owning])]
            owners = [each for each in owners if each.strip("-–—")]
            if name := self.add(row[naming], sheet.values_in(row), next(iter(owners), "")):
                self._carried += [(owner, name, f"{sheet.place}, {line}") for owner in owners]
            else:
                file.bad.add(sheet.place, line, f"the weapon {quoted(row[naming])} needs a name of its own. Give one.")
        file.bad.settle(bool(self._rows))

    def add(self, name: str, values: Block, owner: str) -> str:
        """Returns its name, if one is free. Where units differ over a weapon, the later ones are `UNIT_WEAPON`."""
        for each in (name, f"{owner}_{name}") if one_name(name) else ():
            key = spelling_in(self._rows, one_name(each))
            if self._rows.setdefault(key, values) == values:
                if each != name:
                    messages.note(
                        f"The {name} of {owner} differs from an earlier one, so its settings are under {key}."
                    )
                return key
        return ""

    def arm(self, sides: list[Block]) -> None:
        """A unit that lists its own `weapons` keeps to those."""
        units = [(name, unit) for side in sides for name, unit in side.items() if isinstance(unit, dict)]
        unarmed = [(name, unit) for name, unit in units if "weapons" not in map(fold, unit)]
        for owner, weapon, place in self._carried:
            if all(name_key(name) != fold(owner) for name, _ in units):
                hint = suggestion(owner, [name for name, _ in units])
                raise BadInput(
                    f"{place}: no side has the unit {quoted(owner)}. {hint} To leave the row out, "
                    f'write where = "unit!={owner}" beside `sheet`.'
                )
            for name, unit in unarmed:
                if name_key(name) == fold(owner):
                    unit.setdefault("weapons", []).append(weapon)

    def blocks(self) -> Block:
        blocks: Block = dict(self._rows)
        for name, own in self._blocks.items():
            key = spelling_in(self._rows, one_name(name))
            if key in self._rows and isinstance(own, dict):
                blocks[key] = overridden(self._rows[key], own)
            else:
                blocks[name] = own
        return blocks


def _continued(columns: dict[str, list[str]], place: str) -> dict[str, str]:
    """An empty cell has the unit above, unless the sheet is seen to name the unit on each of its rows."""
    owning = next((name for name in (*_OWNER, *["name"] * bool(columns.keys() & {*WEAPON})) if name in columns), "")
    if all(cells := columns.get(owning, [])) or not any(cells):
        return {}
    if not cells[0] or any(cell and cell == below for cell, below in pairwise(cells)):
        messages.note(f"{place}: a weapon with no unit goes only to those that list it in their `weapons`.")
        return {}
    messages.note(f"{place}: a weapon with no unit goes to the unit above. If it is nobody's, write a dash.")
    return dict.fromkeys((owning, "side", "force", *GROUPS), owning)


def overridden(row: Block, own: Block) -> Block:
    return {key: value for key, value in row.items() if fold(key) not in map(fold, own)} | own
