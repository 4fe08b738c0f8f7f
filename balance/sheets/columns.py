"""Matches a sheet's columns to settings, and reads its rows as their values."""

import difflib
import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from itertools import compress
from typing import Any, NamedTuple

from balance import messages
from balance.contract.settings import Setting
from balance.errors import BadInput, fold, quoted, suggestion
from balance.sheets.cells import Column
from balance.sheets.rows import Rows, read_rows

NAMING = ("name", "unit", "unit_name", "model", "figure", "label", "id")
_LABELS = {
    *NAMING,
    "side",
    "force",
    "faction",
    "army",
    "note",
    "notes",
    "comment",
    "comments",
    "remarks",
    "description",
}
_UNIT_OF_MEASURE = re.compile(r"(?<=\S) ?[(\[][^()\[\]]*[)\]]$")
_NEAR = 0.7  # a column this like a setting's name is taken for a slip


class Vocabulary(NamedTuple):
    """What a sheet's columns may set."""

    find: Callable[[str], Sequence[Setting]]  # every setting that a column's name could mean
    names: Sequence[str]  # to suggest
    rules: Mapping[str, Any]  # values by name, among which some may give a choice its die
    most_rows: int
    limit: str  # `most_rows` in words


class Sheet(NamedTuple):
    """A column with no setting is a label, and holds text. A value of None leaves its setting at the default."""

    place: str
    columns: tuple[str, ...]
    settings: tuple[Setting | None, ...]
    rows: list[tuple[Any, ...]]
    lines: list[str]  # where each row is, such as "line 4"


def read_sheet(source: Any, known: Vocabulary) -> Sheet:
    def judge(cells: list[str]) -> int:
        names = {_column_name(cell) for cell in cells if cell}
        return sum(2 if known.find(name) else name in _LABELS for name in names)

    found = read_rows(source, judge, known.most_rows, known.limit)
    body = list(found.body)
    if len(body) > 1 and fold(next(filter(None, body[-1][1]))).rstrip(":") in ("total", "totals", "grand total"):
        messages.note(f"{found.place}: {found.noun} {body.pop()[0]} is a total, and is left out.")
    if not body:
        raise BadInput(f"{found.place}: it has only comments below its header. Add a row.")
    cells = _by_column(found, [row for _, row in body])
    settings = _settings(found, list(cells), known)
    lines = [f"{found.noun} {number}" for number, _ in body]
    telling = [
        texts for n, ((name, texts), each) in enumerate(zip(cells.items(), settings)) if each or name in NAMING or not n
    ]
    # Where rows have names, dashes alone make no unit: they come from a row of units of measure, or a spacer.
    blanks = "-–—" if any(name in NAMING and any(cells[name]) for name in cells) else ""
    kept = [any(text.strip(blanks) for text in row) for row in zip(*telling)]
    if any(kept) and not all(kept):
        messages.note(f"{found.place}: rows with no name and no values are left out, from {lines[kept.index(False)]}.")
        lines, cells = list(compress(lines, kept)), {name: list(compress(each, kept)) for name, each in cells.items()}
    values: list[Sequence[Any]] = []
    for (name, texts), setting in zip(cells.items(), settings):
        if setting:
            column = Column(setting, known.rules, texts, found.separator, f"{found.place}, column {quoted(name)}")
            places = (f"{found.place}, {line}, column '{name}'" for line in lines)
            values.append(list(map(column.read, texts, places)))
        else:
            values.append(texts)
    return Sheet(found.place, tuple(cells), settings, list(zip(*values)), lines)


def _column_name(heading: str) -> str:
    """`Enemy Stat` is `enemy_stat`, and `Move (in)` is `move`."""
    words = unicodedata.normalize("NFKC", heading[:200]).replace("\ufeff", "").split()
    return fold(_UNIT_OF_MEASURE.sub("", " ".join(words)).rstrip(":*?")).replace(" ", "_")


def _by_column(found: Rows, body: list[list[str]]) -> dict[str, list[str]]:
    place, columns = f"{found.place}, {found.noun} {found.header[0]}", dict[str, list[str]]()
    names = [_column_name(heading) for heading in found.header[1]]
    for number, (name, cells) in enumerate(zip(names, zip(*body)), 1):
        if not name and not any(cells):
            continue
        if not name and columns:
            raise BadInput(f"{place}: column {number} has values but no name. Name it, or empty it.")
        name = name or ("row" if set(NAMING) & set(names) else "name")  # the corner of a table is often left blank
        if name in columns:
            raise BadInput(f"{place}: two columns are named {quoted(name)}. Keep one.")
        columns[name] = list(cells)
    return columns


def _settings(found: Rows, columns: list[str], known: Vocabulary) -> tuple[Setting | None, ...]:
    place = f"{found.place}, {found.noun} {found.header[0]}"
    settings: dict[str, Setting | None] = {}
    for name in columns:
        matches = known.find(name)
        if len(matches) > 1:
            options = " or ".join(each.name for each in matches[:6])
            raise BadInput(f"{place}: the column {quoted(name)} is ambiguous. Write {options}.")
        if twin := next((column for column, each in settings.items() if matches and each == matches[0]), None):
            raise BadInput(f"{place}: the columns {quoted(twin)} and {quoted(name)} set the same thing. Keep one.")
        settings[name] = matches[0] if matches else None
    unknown = [name for name in columns if not (settings[name] or name in _LABELS or name.startswith("#"))]
    for name in unknown:
        if near := difflib.get_close_matches(name, map(fold, known.names), 1, _NEAR):
            raise BadInput(
                f"{place}: the column {quoted(name)} is not a setting. Did you mean '{near[0]}'? "
                "To keep it as a label, put # before its name."
            )
    if not any(settings.values()):
        hint = (
            suggestion(next(iter(unknown or columns), ""), known.names)
            if known.names
            else "The subject has no settings."
        )
        raise BadInput(f"{place}: no column is named after a setting, in {quoted(', '.join(columns))}. {hint}")
    if unknown:
        messages.note(
            f"{found.place}: these columns are not settings, and change nothing: {quoted(', '.join(unknown))}."
        )
    return tuple(settings.values())
