"""Lays a sheet out as named columns of text, and finds the column that an option names."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from balance import messages
from balance.contract.settings import Setting
from balance.errors import BadInput, fold, suggestion
from balance.sheets.options import SheetOptions
from balance.sheets.rows import MOST_COLUMNS, Judge, Row, SheetText, read_rows
from balance.sheets.uses import Use

NAMING = ("name", "unit", "unit_name", "model", "figure", "label", "id")
LABELS = {*NAMING, "side", "force", "faction", "army", "note", "notes", "comment", "comments", "remarks", "description"}
_UNIT_OF_MEASURE = re.compile(r"(?<=\S) ?[(\[][^()\[\]]*[)\]]$")


class Vocabulary(NamedTuple):
    """What a sheet's columns may set."""

    find: Callable[[str], Sequence[Setting]]  # every setting that a column's name could mean
    names: Sequence[str]  # to suggest
    rules: Mapping[str, Any]  # values by name, among which some may give a choice its die
    uses: Callable[[Setting], Use]
    most_rows: int
    limit: str  # `most_rows` in words
    nil: tuple[str, ...] = ()  # the settings for which a dash is 0, whatever their defaults


@dataclass(eq=False)
class SheetColumn:
    sheet: "RawSheet"
    heading: str  # as written
    name: str  # as options give it, and like no other in its sheet
    position: int
    cells: list[str]
    title: str = ""  # in the table of results
    setting: Setting | None = None
    left_out: bool = False  # something else gives its setting
    missing: str = ""  # what the user says that a cell with no value stands for


@dataclass(eq=False)
class RawSheet:
    """Rows are known by their position in `lines`."""

    place: str
    name: str  # one word, to tell its columns from another sheet's
    header: str  # its place
    separator: str  # none for a workbook
    lines: list[str]
    columns: list[SheetColumn] = field(default_factory=list)
    broken: dict[int, str] = field(default_factory=dict)  # why a row's cells may not be in their columns
    short_rows: dict[int, int] = field(default_factory=dict)  # the cells that each has
    long_rows: dict[int, list[str]] = field(default_factory=dict)


def column_name(heading: str) -> str:
    """`Enemy Stat` is `enemy_stat`, and `Move (in)` is `move`."""
    words = unicodedata.normalize("NFKC", heading[:200]).replace("\ufeff", "").split()
    return fold(_UNIT_OF_MEASURE.sub("", " ".join(words)).rstrip(":*?†‡")).replace(" ", "_")


def columns_named(sheets: Sequence[RawSheet], typed: str, option: str) -> list[SheetColumn]:
    """The column with this name in each sheet that has one. `weapons.name` is the one in `weapons.csv`."""
    owner, _, rest = typed.partition(".")
    for name, among in ((typed, sheets), (rest, [sheet for sheet in sheets if sheet.name == column_name(owner)])):
        if found := [column for sheet in among if (column := _column(sheet, name))]:
            return found
    hint = suggestion(typed, [column.name for sheet in sheets for column in sheet.columns])
    raise BadInput(f"{' and '.join(sheet.place for sheet in sheets)}: {option} names no column. {hint}")


def _column(sheet: RawSheet, typed: str) -> SheetColumn | None:
    name = column_name(typed)
    likely = [each for each in sheet.columns if each.setting and name in (each.title, each.setting.name)]
    likely += [each for each in sheet.columns if fold(each.heading) == fold(typed)]
    likely += [each for each in sheet.columns if name in (each.name, each.name.lstrip("#_"))]
    return likely[0] if likely else None


def open_sheets(options: SheetOptions, known: Vocabulary) -> list[RawSheet]:
    renamed = {column_name(part) for typed in options.column for part in (typed, typed.partition(".")[2])} - {""}

    def judge(cells: list[str]) -> int:
        names = {column_name(cell) for cell in cells if cell}
        return sum(2 if name in renamed or known.find(name) else name in LABELS for name in names)

    sheets = [_laid_out(read_rows(source, judge), judge) for source in options.sources]
    for sheet, name in zip(sheets, _numbered([sheet.name for sheet in sheets])):
        sheet.name = name
        _continue_rows(sheet, options.continued)
    return sheets


def _continue_rows(sheet: RawSheet, continued: Mapping[str, str]) -> None:
    """Before any row is left out, lest the one below it go on from another."""
    written = {column.name: list(column.cells) for column in sheet.columns if continued}
    for column in [each for each in sheet.columns if each.name in continued]:
        for row, key in enumerate(written[continued[column.name]]):
            if row and not (key or column.cells[row]):
                column.cells[row] = column.cells[row - 1]


def _laid_out(text: SheetText, judge: Judge) -> RawSheet:
    header_line, headings = text.header
    telling = [at for at, each in enumerate(headings) if not at or judge([each]) > 1 or column_name(each) in NAMING]
    body = _without_asides(text, telling)
    lines = [f"{text.noun} {number}" for number, _ in body]
    name = re.sub(r"\W+", "_", fold(text.name)).strip("_") or "sheet"
    sheet = RawSheet(text.place, name, f"{text.place}, {text.noun} {header_line}", text.separator, lines)
    if text.separator:
        _find_ragged(sheet, text, body)
    else:  # a workbook's cells cannot shift, so one beyond the header is in a column with no name
        headings = headings + [""] * (min(max(len(cells) for _, cells in body), MOST_COLUMNS) - len(headings))
    width, names = len(headings), [column_name(heading) for heading in headings]
    found: list[tuple[str, int, list[str]]] = []
    for position, cells in enumerate(zip(*(cells[:width] + [""] * (width - len(cells)) for _, cells in body))):
        name = names[position]
        if name or any(cell and row not in sheet.long_rows for row, cell in enumerate(cells)):
            corner = "row" if set(NAMING) & set(names) else "name"  # the corner of a table is often left blank
            found.append((name or (f"column_{position + 1}" if found else corner), position, list(cells)))
    for name, (_, position, column) in zip(_numbered([each[0] for each in found]), found):
        sheet.columns.append(SheetColumn(sheet, headings[position] or name, name, position, column, name))
    return sheet


def _without_asides(text: SheetText, telling: list[int]) -> list[Row]:
    """The body with no remarks, total or spacers. The `telling` columns name a row's unit or give settings."""
    headings, body = text.header[1], list(text.body)
    if any(headings[1:]):
        body = [row for row in body if not (row[1][0].startswith("#") and not any(row[1][1:]))]
    if len(body) > 1 and fold(next(filter(None, body[-1][1]))).rstrip(":") in ("total", "totals", "grand total"):
        messages.note(f"{text.place}: {text.noun} {body.pop()[0]} is a total, and is left out.")
    if not body:
        raise BadInput(f"{text.place}: it has only comments below its header. Add a row.")
    naming = [at for at, heading in enumerate(headings) if column_name(heading) in NAMING or not (at or heading)]
    # Where rows have names, dashes alone make no unit: they come from a row of units of measure, or a spacer.
    blanks = "-–—" if any(cells[at] for _, cells in body for at in naming if at < len(cells)) else ""
    kept = [
        (len(cells) > len(headings) and any(cells[len(headings) :]) and bool(text.separator))
        or any(cells[at].strip(blanks) for at in telling if at < len(cells))
        for _, cells in body
    ]
    if any(kept) and not all(kept):
        first = f"{text.noun} {body[kept.index(False)][0]}"
        messages.note(f"{text.place}: rows with no name and no values are left out, from {first}.")
        return [row for row, keep in zip(body, kept) if keep]
    return body


def _find_ragged(sheet: RawSheet, text: SheetText, body: list[Row]) -> None:
    """A cell too many or too few may have shifted the others, unless most lines end in the same spare separator."""
    header_line, headings = text.header
    width, named = len(headings), max(n for n, cell in enumerate(headings, 1) if cell)
    usual, times = Counter(len(cells) for _, cells in body).most_common(1)[0]
    usual = usual if times > max(1, len(body) / 2) else width
    fix = f'Give one cell for each named column, and put a cell that holds {text.separator!r} in "quotes".'
    for row, (number, cells) in enumerate(body):
        count = len(cells)
        if number in text.unreadable:
            sheet.broken[row], sheet.long_rows[row] = text.unreadable[number], cells
        elif count < named or (count > width and (count != usual or any(cells[width:]))):
            has = f"it has {count} cell{'s' * (count != 1)}, but the header on line {header_line} has"
            sheet.broken[row] = f"{has} {named if count < named else width}. {fix}"
            if count < named:
                sheet.short_rows[row] = count
            else:
                sheet.long_rows[row] = cells


def _numbered(names: list[str]) -> list[str]:
    """The second `cost` is `cost_2`."""
    taken, seen, unique = set(names), Counter[str](), []
    for name in names:
        seen[name] += 1
        while seen[name] > 1 and f"{name}_{seen[name]}" in taken:
            seen[name] += 1
        unique.append(name if seen[name] == 1 else f"{name}_{seen[name]}")
    return unique
