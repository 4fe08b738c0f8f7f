"""Opens the sheets that a scenario names, with a setting for each column that holds a stat of the designer's own."""

import dataclasses
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from balance import messages
from balance.contract import MOST_FIGURES, Ruleset
from balance.contract.settings import REQUIRED, Setting, class_form
from balance.contract.stats import OTHER_NAMES, SHORT_NAMES, StatSetting, stat_setting
from balance.errors import FLAGS_AS_KEYS, BadInput, errors_at, fold
from balance.scenario.blueprint import UNIT_SETTINGS
from balance.scenario.forces import PLACEMENT, Block
from balance.sheets import BadRows, SheetOptions, StatSheet, Vocabulary, read_sheets
from balance.sheets.columns import LABELS, RawSheet, column_name, open_sheets
from balance.sheets.spelling import NO_VALUE, NUMBER, normal
from balance.sheets.tracing import traced
from balance.sheets.uses import Use

WEAPON = ("weapon", "weapon_name")  # what heads a column of weapons' names
GROUPS = ("faction", "army", "warband", "gang", "team", "nation")  # what heads a column that may say whose a row is
_ROLL_OR_TRUTH = re.compile(r"\d* ?d[\d%].*|true|false|yes|no|✓|✔|✗|✘")


class ScenarioSheet:
    """`given` are the keys beside `sheet` that say how to read it, and `rules` is the scenario's block of that name."""

    def __init__(self, source: Path, given: Block, ruleset: Ruleset, rules: Block, place: str) -> None:
        with errors_at(place, FLAGS_AS_KEYS):
            self.options = dataclasses.replace(SheetOptions.read(source, **given), in_scenario=True)
        self.bad, self._ruleset = BadRows(self.options), ruleset
        self._renamed = {column_name(name): column_name(wanted) for name, wanted in self.options.column.items()}
        declared = class_form(ruleset.rules).settings
        self._rules = {name: each.default for name, each in declared.items()}
        for name, value in rules.items():
            with suppress(KeyError, BadInput):  # the blueprint reports these
                self._rules[fold(name)] = declared[fold(name)].read(value, name)

    def headings(self, settings: Mapping[str, Setting]) -> dict[str, list[str]]:
        """The cells of each column, by the name that the options leave it with."""
        sheet = self._opened(settings)
        return {self._renamed.get(column.name, column.name): column.cells for column in sheet.columns}

    def weapons_own(self, settings: Mapping[str, Setting], of_weapon: Mapping[str, Setting]) -> dict[str, Setting]:
        """A stat that has a column on each side of the weapon's name is the unit's, and then `weapon.NAME`."""
        sheet = self._opened(settings)
        start = next((n for n, column in enumerate(sheet.columns) if column.name in WEAPON), 0)
        first = {column.name for column in sheet.columns[:start]} - {*self._renamed, "rng"}
        added = {}
        for column in [each for each in sheet.columns[start:] if each.name not in self._renamed]:
            heading = column_name(column.heading)
            stat = OTHER_NAMES.get(heading) or _as_stat(heading)
            may_be_both = stat == "points" or stat not in of_weapon
            if heading in first and may_be_both and not heading.startswith("#") and holds_stat(stat, column.cells):
                name = self._renamed[column.name] = f"weapon.{stat}"
                added[name] = dataclasses.replace(of_weapon.get(stat) or stat_setting(stat, REQUIRED), name=name)
                self.options = dataclasses.replace(self.options, column={**self.options.column, column.name: name})
        return added

    def continue_rows(self, continued: Mapping[str, str]) -> None:
        """`continued` has the names that `headings` gives."""
        written = {wanted: name for name, wanted in self._renamed.items()}
        continued = {written.get(name, name): written.get(key, key) for name, key in continued.items()}
        self.options = dataclasses.replace(self.options, continued=continued)

    def read(self, settings: Mapping[str, Setting], takes_stats: bool, labels: tuple[str, ...]) -> StatSheet:
        """`labels` are columns that the caller reads."""
        options, columns = self.options, self.headings(settings)
        taken = (*settings, *self._renamed.values(), *LABELS)
        told = {name: "label" for name in labels if name in columns and name not in taken}
        known = self._vocabulary(settings, True)
        for name in [name for name in columns if takes_stats and not known.find(name) and name not in told]:
            if name in PLACEMENT and "count" in settings and holds_stat(name, columns[name]):
                fix = " or ".join(options.spelt("column", f"{name}={each}") for each in ("count", "base", "NAME"))
                raise BadInput(f"{options.sources[0]}: '{name}' places a unit, so no column can give it. Add {fix}.")
            stat = _as_stat(name)
            if not name.startswith("#") and holds_stat(stat, columns[name]) and (stat == name or stat not in columns):
                told |= {name: stat} if stat != name else {}
                settings = settings if known.find(stat) else {**settings, stat: stat_setting(stat, REQUIRED)}
        options = dataclasses.replace(options, column={**told, **options.column})
        return read_sheets(options, self._vocabulary(settings, takes_stats), self.bad, set())[0]

    def _opened(self, settings: Mapping[str, Setting]) -> RawSheet:
        """For a look at its columns. Any notes come when it is read."""
        with messages.quiet():
            (sheet,) = open_sheets(self.options, self._vocabulary(settings, True))
        return sheet

    def _vocabulary(self, settings: Mapping[str, Setting], takes_stats: bool) -> Vocabulary:
        others = OTHER_NAMES | (SHORT_NAMES if takes_stats else {})
        known = {other: [settings[name]] for other, name in others.items() if name in settings}
        known |= {fold(name): [each] for name, each in settings.items()}
        # A column headed `Weapon` is no slip for `weapons`.
        names = [name for name in settings if not (takes_stats and name == "weapons")]
        limit, nil = f"{MOST_FIGURES} figures a side", ("move", "count") if takes_stats else ()
        return Vocabulary(lambda name: known.get(name, []), names, self._rules, self._use, 2 * MOST_FIGURES, limit, nil)

    def _use(self, setting: Setting) -> Use:
        if isinstance(setting, StatSetting):
            return Use.UNSEEN
        return Use.NONE if setting.name in UNIT_SETTINGS else traced(setting.name, None, self._ruleset)


def _as_stat(heading: str) -> str:
    """As a roll can spell `BS/WS` or `Str.`"""
    return re.sub(r"\W+", "_", heading).strip("_")


def holds_stat(name: str, cells: list[str]) -> bool:
    """A column of words is a label. A few words among numbers are bad cells."""
    texts = [text for text in map(normal, cells) if text not in NO_VALUE]
    numbers = sum(bool(NUMBER.fullmatch(text) or _ROLL_OR_TRUTH.fullmatch(text)) for text in texts)
    return name.isidentifier() and name not in (*LABELS, *WEAPON) and 2 * numbers >= len(texts)
