"""Reads the rows of stat sheets as the values of settings."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from balance.contract.settings import Setting, plain
from balance.contract.stats import SHORT_NAMES
from balance.errors import BadInput
from balance.sheets.bad_rows import BadRows
from balance.sheets.cells import BadCell, CellReader
from balance.sheets.columns import NAMING, RawSheet, SheetColumn, Vocabulary, columns_named, open_sheets
from balance.sheets.matching import match_columns
from balance.sheets.options import SheetOptions
from balance.sheets.selection import chosen_rows
from balance.sheets.spelling import NO_VALUE, normal


class StatSheet(NamedTuple):
    """A column with no setting is a label, and holds text. A value of None leaves its setting at the default."""

    place: str
    columns: tuple[str, ...]
    settings: tuple[Setting | None, ...]
    rows: list[tuple[Any, ...]]
    lines: list[str]  # where each row is, such as "line 4"
    names: list[str]  # of each row, or empty

    def values_in(self, row: tuple[Any, ...]) -> dict[str, Any]:
        return {each.name: plain(value) for each, value in zip(self.settings, row) if each and value is not None}

    def label_at(self, *names: str) -> int | None:
        """The place of the first of these labels that the sheet has."""
        labels = {name: n for n, name in enumerate(self.columns) if not self.settings[n]}
        return next((labels[name] for name in names if name in labels), None)


def read_sheets(options: SheetOptions, known: Vocabulary, bad: BadRows, typed: set[str]) -> list[StatSheet]:
    """The good rows of each. Columns that give one of the `typed` settings are left out. The caller settles `bad`."""
    sheets = open_sheets(options, known)
    match_columns(sheets, options, known, typed)
    for name, value in options.missing.items():
        for column in columns_named(sheets, name, options.spelt("missing", f"{name}={value}")):
            column.missing = value
    shared = Counter(column.title for sheet in sheets for column in sheet.columns if not column.left_out)
    read = []
    for sheet, rows in chosen_rows(sheets, options).items():
        if len(rows) > known.most_rows:
            fix = f"Use fewer, or pick some with {options.spelt('where', 'COLUMN=VALUE')}."
            raise BadInput(f"{sheet.place}: its rows are past the limit of {known.limit}. {fix}")
        one = _read(sheet, rows, options, known, bad)
        read.append(one._replace(columns=tuple(f"{sheet.name}.{c}" if shared[c] > 1 else c for c in one.columns)))
    return read


def _read(sheet: RawSheet, rows: list[int], options: SheetOptions, known: Vocabulary, bad: BadRows) -> StatSheet:
    columns = [column for column in sheet.columns if not column.left_out]
    needed = max((each.position for each in columns if each.setting and not each.missing), default=-1)
    whole = []
    for row in rows:
        if row in sheet.broken and (row not in sheet.short_rows or sheet.short_rows[row] <= needed):
            bad.add(sheet.place, sheet.lines[row], sheet.broken[row])
        else:
            whole.append(row)
    values = [_values(column, whole, options, known) for column in columns]
    faults: dict[int, list[tuple[SheetColumn, BadCell]]] = {}
    for column, cells in zip(columns, values):
        for row, cell in zip(whole, cells) if column.setting else ():
            if isinstance(cell, BadCell):
                faults.setdefault(row, []).append((column, cell))
    for row, found in sorted(faults.items()):
        for column, cell in [each for each in found if not each[1].is_question] or found:
            cause = cell.cause + _taken_for(column, options)
            (bad.ask if cell.is_question else bad.add)(sheet.place, sheet.lines[row], cause, column.heading)
    table = zip(*values) if values else [()] * len(whole)
    good = {row: cells for row, cells in zip(whole, table) if row not in faults}
    labels = {each.title: each.cells for each in columns if not each.setting}
    naming = next((labels[name] for name in (*NAMING, sheet.columns[0].title) if name in labels), None)
    return StatSheet(
        sheet.place,
        tuple(column.title for column in columns),
        tuple(column.setting for column in columns),
        list(good.values()),
        [sheet.lines[row] for row in good],
        [naming[row] if naming else "" for row in good],
    )


def _taken_for(column: SheetColumn, options: SheetOptions) -> str:
    """`W` is wounds in most games, and will in some."""
    if not (options.in_scenario and column.setting and SHORT_NAMES.get(column.title) == column.setting.name):
        return ""
    fix = options.spelt("column", f"{column.heading}=NAME")
    return f" The column is read as {column.setting.name}; if it is another stat, add {fix}."


def _values(column: SheetColumn, rows: list[int], options: SheetOptions, known: Vocabulary) -> Sequence[Any]:
    cells = [column.cells[row] for row in rows]
    if column.setting:
        reader = CellReader(column, options, known)
        meanings = {cell: reader.read(cell) for cell in dict.fromkeys(cells)}
    elif column.missing:
        meanings = {cell: column.missing if normal(cell) in NO_VALUE else cell for cell in set(cells)}
    else:
        return cells
    return [meanings[cell] for cell in cells]
