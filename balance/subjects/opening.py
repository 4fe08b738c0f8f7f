"""Opens the grid that a command asks for: the rows of its sheets, crossed with the typed settings."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from typing import Any

from balance import messages
from balance.contract.settings import REQUIRED, Setting
from balance.errors import BadInput, quoted
from balance.registry import Plugin, load_plugins, plugin_scope, plugins_in_force
from balance.sheets import BadRows, SheetOptions, StatSheet, Vocabulary, read_sheets
from balance.sheets.rows import read_rows
from balance.subjects.base import Subject
from balance.subjects.changed_code import note_unstudied
from balance.subjects.grid import MOST_POINTS, Axis, Grid, Settings, named, read_axes
from balance.subjects.lookup import open_subject
from balance.subjects.uses import uses

_MOST_TRIED_UNASKED = 10_000  # points that are set up only to make a refusal complete


def open_grid(
    subject: Any,
    settings: Settings,
    keywords: Mapping[str, Any],
    usual: Sequence[Axis] = (),
    varied: Iterable[str] = (),
    option: str = "",
    **spelling: str,
) -> Grid:
    """The grid that a public function's `subject`, `settings` and leftover keywords ask for.

    Some keywords are options of every command: `plugin`, and those of `SheetOptions`. The rest is what the caller
    will add: `usual` values for settings that the grid lacks, and the names of `varied` ones, which no column gives.
    `spelling` has the `column_flag` of a command whose own option is `--column`. The keyword `option` is the
    caller's, unless the subject has such a setting.
    """
    keywords = dict(keywords)
    with plugin_scope():
        load_plugins(keywords.pop("plugin", None))
        opened = open_subject(subject, names_given(settings, keywords, **spelling))
        if opened is not subject:
            check_plugins([opened])
    if not opened.matches(option):
        keywords.pop(option, None)
    options = SheetOptions.taken_from(keywords, opened.matches, **spelling)
    typed = read_axes(opened, settings) + read_axes(opened, keywords)
    stand_ins = tuple(_stand_in(each) for name in varied for each in opened.matches(name)[:1])
    return Grid(opened, sheet_axes(opened, options, typed + stand_ins, usual) + typed)


def check_plugins(subjects: Sequence[Subject], plugins: Sequence[Plugin] | None = None) -> None:
    """Refuse a plugin that has nothing for these subjects, since the answer would pass for its own."""
    names = ", ".join(dict.fromkeys(each.name for each in subjects))
    note_unstudied(*subjects)
    for plugin in plugins_in_force() if plugins is None else plugins:
        rulesets = [each.ruleset for each in subjects if each.ruleset]
        if plugin.rulesets or (plugin.rules and any(each.named_rules is not None for each in rulesets)):
            continue
        if not plugin.variants:
            game = rulesets[0].name if rulesets and rulesets[0].parts else "duel"
            raise BadInput(
                f'{plugin.name}: it defines no Ruleset, and has no @variant("{game}.PART") above a rule, '
                f"so it changes nothing in {names}. `balance new variant` writes one to start from."
            )
        if not any(each in subject.variants for each in plugin.variants for subject in subjects):
            parts = [each.part for each in plugin.variants]
            said = f"{plugin.name} replaces {', '.join(parts)}, which {names} never plays."
            if not any(part.startswith(f"{each.name}.") for part in parts for each in rulesets):
                raise BadInput(f"{said} Leave it out, or ask about that game.")
            messages.warn(f"{said} It has no effect here.")


def names_given(settings: Settings, keywords: Mapping[str, Any], **spelling: str) -> Iterator[str]:
    """The names that have values, typed or in a sheet. Nothing is read until they are asked for."""
    yield from (*dict(named(settings)), *keywords)
    options = SheetOptions.taken_from(dict(keywords), lambda name: name != "column", **spelling)
    yield from options.column.values()
    for source in options.sources:
        yield from read_rows(source, lambda cells: sum(map(bool, cells))).header[1]


def sheet_axes(
    subject: Subject, options: SheetOptions, typed: Sequence[Axis], usual: Sequence[Axis] = ()
) -> tuple[Axis, ...]:
    """One for each sheet. A `typed` setting takes the place of its column."""
    if not options.sources:
        if options:
            fix = "Give a sheet, or leave it out. For a scenario's own sheet, write it beside `sheet` in the file."
            raise BadInput(f"{options.words()[0]} goes with --rows-from. {fix}")
        return ()
    bad = BadRows(options)
    sheets = read_sheets(options, _vocabulary(subject), bad, _names(typed))
    axes = [_axis(sheet, ()) for sheet in sheets]
    if options.skip_bad_rows or bad:
        from balance.subjects.trial import unplayable

        given = _names([*axes, *typed])
        grid = Grid(subject, (*axes, *typed, *(axis for axis in usual if given.isdisjoint(_names([axis])))))
        is_worthwhile = options.skip_bad_rows or len(grid) <= _MOST_TRIED_UNASKED
        faults = unplayable(grid, len(sheets), options.skip_bad_rows) if is_worthwhile else {}
        for (sheet, row), cause in faults.items():
            bad.add(sheets[sheet].place, _line(sheets[sheet], row), cause)
        for number in {sheet for sheet, _ in faults}:
            axes[number] = _axis(sheets[number], {row for sheet, row in faults if sheet == number})
    bad.settle(all(axis.rows for axis in axes))
    return tuple(axes)


def _stand_in(setting: Setting) -> Axis:
    """Any one value, to try rows with."""
    value = setting.default if setting.default is not REQUIRED else next(iter(setting.choices), setting.low or 1)
    return Axis((setting.name,), (setting,), [(value,)])


def _names(axes: Sequence[Axis]) -> set[str]:
    return {setting.name for axis in axes for setting in axis.settings if setting}


def _vocabulary(subject: Subject) -> Vocabulary:
    every = subject.settings.values()
    names = list(dict.fromkeys(name for each in every for name in (subject.short_name(each), each.name.split(".")[-1])))
    rules = {each.name.removeprefix("rules."): each.default for each in every}
    limit = f"{MOST_POINTS:,} points in a grid"
    return Vocabulary(subject.matches, names, rules, lambda setting: uses(subject, setting), MOST_POINTS, limit)


def _axis(sheet: StatSheet, without: Container[int]) -> Axis:
    kept = [row for row in range(len(sheet.rows)) if row not in without]
    defaults = [each and each.default for each in sheet.settings]
    rows = [tuple(usual if cell is None else cell for cell, usual in zip(sheet.rows[row], defaults)) for row in kept]
    return Axis(sheet.columns, sheet.settings, rows, [f"{sheet.place}, {_line(sheet, row)}" for row in kept])


def _line(sheet: StatSheet, row: int) -> str:
    return sheet.lines[row] + (f" ({quoted(sheet.names[row])})" if sheet.names[row] else "")
