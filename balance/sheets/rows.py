"""Finds a sheet's header and the rows below it, whatever its format, separator or title."""

import csv
import io
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from balance import messages
from balance.errors import BadInput, choose, quoted
from balance.files import decode, read_bytes, user_path

MOST_BYTES = 20_000_000
MOST_ROWS, MOST_COLUMNS, _MOST_CELLS = 1_000_000, 1000, 30_000_000
_TITLE_ROWS, _TITLE_CHARACTERS = 50, 100_000  # the header lies within these
_SEPARATORS = ",;\t|"
_RULING = re.compile(r"(:?[-=_]{3,}:?|```\w*)?")  # a cell of a ruled line, which may be empty
_EMPTY = "it is empty. Write a header of settings' names, and a row for each unit below it."
_TOO_LONG = f"its rows are past the limit of {MOST_ROWS:,} points in a grid. Use fewer."

Row = tuple[int, list[str]]  # its number in the file, and its cells
Judge = Callable[[list[str]], int]  # how much like a header a row is


class SheetText(NamedTuple):
    place: str
    name: str  # of the file or the worksheet
    noun: str  # "line" or "row"
    header: Row
    body: Iterable[Row]
    separator: str = ""  # none for a workbook
    unreadable: Mapping[int, str] = {}  # why, by line; such a line stands in the body, split at each separator


def read_rows(source: Any, judge: Judge) -> SheetText:
    """`source` is a path, `book.xlsx#Worksheet` or a DataFrame."""
    if hasattr(source, "to_csv"):
        rows = _from_text(source.to_csv(index=any(source.index.names)), "the table", "table", judge)
    elif isinstance(source, str | os.PathLike):
        book = re.fullmatch(r"(.*\.xls[xm])#(.+)", place := os.fspath(source), re.IGNORECASE)
        path = user_path(book[1] if book else place)
        content = read_bytes(path, MOST_BYTES, "stat sheet")
        if content.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
            rows = _from_workbook(content, path, book[2] if book else "", judge)
        else:
            rows = _from_text(decode(content, path), str(path), path.stem, judge)
    else:
        raise BadInput(f"A stat sheet is the path of a CSV or xlsx file, not {quoted(source)}.")
    if len(rows.header[1]) > MOST_COLUMNS:
        raise BadInput(f"{rows.place}: it is past the limit of {MOST_COLUMNS:,} columns. Remove some.")
    header = rows.header[1]
    filled = (row for row in rows.body if row[1] != header and not all(map(_RULING.fullmatch, row[1])))
    body = list(islice(filled, MOST_ROWS + 1))
    if len(body) > MOST_ROWS:
        raise BadInput(f"{rows.place}: {_TOO_LONG}")
    if not body:
        raise BadInput(f"{rows.place}: there are no rows below the header on {rows.noun} {rows.header[0]}. Add some.")
    if len(body) * (len(header) if rows.separator else max(len(cells) for _, cells in body)) > _MOST_CELLS:
        raise BadInput(f"{rows.place}: it is past the limit of {_MOST_CELLS:,} cells, empty ones included. Trim it.")
    return rows._replace(body=body)


def _likeliest(rows: Iterable[Row], judge: Judge) -> tuple[tuple[int, int], Row]:
    """The first of the rows that are most like a header, with its mark."""
    best = (0, 0), (0, [""])
    for number, cells in rows:
        mark = judge(cells[:MOST_COLUMNS]), sum(map(bool, cells))
        if mark[0] > best[0][0] or (mark[0] == best[0][0] and mark[1] > best[0][1] == 1) or not best[0][1]:
            best = mark, (number, cells)
    return best


def _from_text(text: str, place: str, name: str, judge: Judge) -> SheetText:
    most_lines = MOST_ROWS + _TITLE_ROWS
    if text.count("\n") > most_lines and next(islice(re.finditer(r"\w.*", text), most_lines, None), None):
        raise BadInput(f"{place}: {_TOO_LONG}")
    start = len(text) - len(text.lstrip(f' \n"{_SEPARATORS}'))
    start = text.rfind("\n", 0, start) + 1
    skipped, head = text.count("\n", 0, start), text[start : start + _TITLE_CHARACTERS]
    trials = {each: _likeliest(islice(_lenient(head, each, skipped), _TITLE_ROWS), judge) for each in _SEPARATORS}
    separator = max(trials, key=lambda each: trials[each][0])
    (_, filled), (line, _) = trials[separator]
    if not filled:
        raise BadInput(f"{place}: {_EMPTY}")
    lines, unreadable = io.StringIO(text[start:]).readlines(), dict[int, str]()
    rows = _strict(lines[line - 1 - skipped :], separator, line - 1, unreadable)
    header = next(rows)
    if unreadable:
        raise BadInput(f"{place}, line {header[0]}: {unreadable[header[0]]}")
    return SheetText(place, name, "line", header, rows, separator, unreadable)


def _records(lines: Iterable[str], separator: str, before: int, strict: bool) -> Iterator[Row]:
    reader, number = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict), before + 1
    try:
        for cells in reader:
            if any(cells) and any(cells := [cell.strip() for cell in cells[: 20 * MOST_COLUMNS]]):
                yield number, cells
            number = before + reader.line_num + 1
    except csv.Error as error:
        raise csv.Error(number, str(error)) from None


def _lenient(text: str, separator: str, before: int) -> Iterator[Row]:
    with suppress(csv.Error):
        yield from _records(io.StringIO(text), separator, before, strict=False)


def _strict(lines: list[str], separator: str, before: int, unreadable: dict[int, str]) -> Iterator[Row]:
    """A line whose quotes do not pair is entered in `unreadable`, and reading goes on from the next."""
    padding = re.compile(rf'(?<=") +(?=[{separator}]|$)')
    lines, start = [padding.sub("", each) if '" ' in each else each for each in lines], 0
    while start < len(lines):
        try:
            yield from _records(map(lines.__getitem__, range(start, len(lines))), separator, before + start, True)
            return
        except csv.Error as error:
            number, cause = error.args
        cause = "a cell opens with a quote and does not end with one" + ", or is far too long" * ("limit" in cause)
        unreadable[number], start = f'{cause}. Inside "quotes", write a quote twice: "6""".', number - before
        yield number, [cell.strip() for cell in lines[start - 1].split(separator)[: 20 * MOST_COLUMNS]]


def _from_workbook(content: bytes, path: Path, wanted: str, judge: Judge) -> SheetText:
    from balance.sheets.workbook import worksheets

    sheets = worksheets(content, place := str(path))
    if wanted:
        wanted = choose(wanted, sheets, place, "worksheet")
    heads = {name: list(islice(rows, _TITLE_ROWS)) for name, rows in sheets.items() if name == wanted or not wanted}
    trials = {name: _likeliest(head, judge) for name, head in heads.items() if head}
    if not trials:
        raise BadInput(f"{place}: {_EMPTY}")
    name = max(trials, key=lambda each: trials[each][0][0])
    if rivals := [each for each in trials if each != name and trials[each][0][0] > 1]:
        messages.note(f"{place}: reading the worksheet {quoted(name)}. For another, write {place}#{rivals[0]}.")
    header = trials[name][1]
    body = (row for row in chain(heads[name], sheets[name]) if row[0] > header[0])
    place, name = (place, path.stem) if len(sheets) == 1 else (f"{place}#{name}", name)
    return SheetText(place, name, "row", header, body)
