"""Opens the sheets that a scenario names, with a setting for each column that holds a stat of the designer's own."""

import dataclasses
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from balance import messages
from balance.contract import MOST_FIGURES, Ruleset
from balance.contract.settings import REQUIRED, Setting, class_form, plain
from balance.contract.stats import SHORT_NAMES, StatSetting, stat_setting
from balance.errors import BadInput, fold
from balance.scenario.blueprint import UNIT_SETTINGS
from balance.scenario.forces import PLACEMENT
from balance.sheets import BadRows, SheetOptions, StatSheet, Vocabulary, read_sheets
from balance.sheets.columns import LABELS, column_name, open_sheets
from balance.sheets.spelling import NO_VALUE, NUMBER, normal
from balance.sheets.tracing import traced
from balance.sheets.uses import Use

WEAPON = ("weapon", "weapon_name")  # what heads a column of weapons' names
GROUPS = ("faction", "army", "warband", "gang", "team", "nation")  # what heads a column that may say whose a row is
_OTHER_NAMES = {
    **dict.fromkeys(("qty", "quantity", "number", "no.", "models", "figures"), "count"),
    **dict.fromkeys(("pts", "cost"), "points"),
}
_ROLL_OR_TRUTH = re.compile(r"\d* ?d[\d%].*|true|false|yes|no|✓|✔|✗|✘")


def options_of(source: Any, given: Mapping[str, Any], place: str) -> SheetOptions:
    try:
        return dataclasses.replace(SheetOptions.read(source, **given), in_scenario=True)
    except BadInput as error:
        raise BadInput(f"{place}: {str(error).removeprefix('--')}") from None


def headings(options: SheetOptions, ruleset: Ruleset, settings: Mapping[str, Setting]) -> dict[str, list[str]]:
    """The cells of each column, by the name that the options leave it with."""
    renamed = {column_name(name): column_name(wanted) for name, wanted in options.column.items()}
    with messages.quiet():
        (sheet,) = open_sheets(options, _vocabulary(ruleset, settings, {}, True))
    return {renamed.get(column.name, column.name): column.cells for column in sheet.columns}


def continuing(options: SheetOptions, continued: Mapping[str, str]) -> SheetOptions:
    """`continued` has the names that `headings` gives."""
    written = {column_name(wanted): column_name(name) for name, wanted in options.column.items()}
    return dataclasses.replace(
        options, continued={written.get(name, name): written.get(key, key) for name, key in continued.items()}
    )


def read_sheet(
    options: SheetOptions,
    ruleset: Ruleset,
    settings: Mapping[str, Setting],
    takes_stats: bool,
    rules: Mapping[str, Any],
    bad: BadRows,
    labels: tuple[str, ...] = (),
) -> StatSheet:
    """`rules` is the scenario's block of that name, and `labels` are columns that the caller reads."""
    columns = headings(options, ruleset, settings)
    renamed = {column_name(each) for each in options.column.values()}
    told = {name: "label" for name in labels if name in columns and name not in (*settings, *renamed, *LABELS)}
    if takes_stats:
        known = _vocabulary(ruleset, settings, rules, True)
        for name in [name for name, cells in columns.items() if not known.find(name) and name not in told]:
            if name in PLACEMENT and "count" in settings and holds_stat(name, columns[name]):
                fix = " or ".join(options.spelt("column", f"{name}={each}") for each in ("count", "base", "NAME"))
                raise BadInput(f"{options.sources[0]}: '{name}' places a unit, so no column can give it. Add {fix}.")
            stat = re.sub(r"\W+", "_", name).strip("_")  # as a roll can spell `BS/WS` or `Str.`
            if not name.startswith("#") and holds_stat(stat, columns[name]) and (stat == name or stat not in columns):
                told |= {name: stat} if stat != name else {}
                settings = settings if known.find(stat) else {**settings, stat: stat_setting(stat, REQUIRED)}
    options = dataclasses.replace(options, column={**told, **options.column})
    (sheet,) = read_sheets(options, _vocabulary(ruleset, settings, rules, takes_stats), bad, set())
    return sheet


def values_in(sheet: StatSheet, row: tuple[Any, ...]) -> dict[str, Any]:
    return {each.name: plain(value) for each, value in zip(sheet.settings, row) if each and value is not None}


def label_at(sheet: StatSheet, names: tuple[str, ...]) -> int | None:
    """The place of the first of these labels that the sheet has."""
    labels = {name: n for n, name in enumerate(sheet.columns) if not sheet.settings[n]}
    return next((labels[name] for name in names if name in labels), None)


def holds_stat(name: str, cells: list[str]) -> bool:
    """A column of words is a label. A few words among numbers are bad cells."""
    texts = [text for text in map(normal, cells) if text not in NO_VALUE]
    numbers = sum(bool(NUMBER.fullmatch(text) or _ROLL_OR_TRUTH.fullmatch(text)) for text in texts)
    return name.isidentifier() and name not in (*LABELS, *WEAPON) and 2 * numbers >= len(texts)


def _vocabulary(
    ruleset: Ruleset, settings: Mapping[str, Setting], changed: Mapping[str, Any], takes_stats: bool
) -> Vocabulary:
    others = _OTHER_NAMES | (SHORT_NAMES if takes_stats else {})
    known = {other: [settings[name]] for other, name in others.items() if name in settings}
    known |= {fold(name): [each] for name, each in settings.items()}
    declared = class_form(ruleset.rules).settings
    rules = {name: each.default for name, each in declared.items()}
    for name, value in changed.items():
        with suppress(KeyError, BadInput):  # the blueprint reports these
            rules[fold(name)] = declared[fold(name)].read(value, name)
    limit = f"{MOST_FIGURES} figures a side"

    def uses(setting: Setting) -> Use:
        if isinstance(setting, StatSetting):
            return Use.UNSEEN
        return Use.NONE if setting.name in UNIT_SETTINGS else traced(setting.name, None, ruleset)

    # A column headed `Weapon` is no slip for `weapons`.
    names = [name for name in settings if not (takes_stats and name == "weapons")]
    nil = ("move", "count") if takes_stats else ()
    return Vocabulary(lambda name: known.get(name, []), names, rules, uses, 2 * MOST_FIGURES, limit, nil)
