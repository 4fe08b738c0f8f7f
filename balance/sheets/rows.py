"""Finds a sheet's header and the rows below it, whatever its format, separator or title."""

import csv
import io
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from balance import messages
from balance.errors import BadInput, choose, quoted
from balance.files import decode, read_bytes

MOST_BYTES = 20_000_000
MOST_COLUMNS = 1000
_TITLE_ROWS, _TITLE_CHARACTERS = 50, 100_000  # the header lies within these
_SEPARATORS = ",;\t|"
_RULED_LINE = re.compile(r":?[-=_]{3,}:?")

Row = tuple[int, list[str]]  # its number in the file, and its cells
Judge = Callable[[list[str]], int]  # how much like a header a row is


class Rows(NamedTuple):
    place: str
    noun: str  # "line" or "row"
    header: Row
    body: Iterable[Row]
    separator: str = ""  # none for a workbook


def read_rows(source: Any, judge: Judge, most_rows: int, limit: str) -> Rows:
    """`source` is a path, `book.xlsx#Worksheet` or a DataFrame. `limit` names `most_rows` in words."""
    if hasattr(source, "to_csv"):
        rows = _from_text(source.to_csv(index=any(source.index.names)), "the table", judge, most_rows, limit)
    elif isinstance(source, str | os.PathLike):
        book = re.fullmatch(r"(.*\.xls[xm])#(.+)", place := os.fspath(source), re.IGNORECASE)
        path = Path(os.path.expanduser(book[1] if book else place))  # noqa: PTH111, as Path's raises for ~nobody
        content = read_bytes(path, MOST_BYTES, "stat sheet")
        if content.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
            rows = _from_workbook(content, str(path), book[2] if book else "", judge)
        else:
            rows = _from_text(decode(content, path), str(path), judge, most_rows, limit)
    else:
        raise BadInput(f"A stat sheet is the path of a CSV or xlsx file, not {quoted(source)}.")
    if len(rows.header[1]) > MOST_COLUMNS:
        raise BadInput(f"{rows.place}: it is past the limit of {MOST_COLUMNS:,} columns. Remove some.")
    header = rows.header[1]
    filled = (row for row in rows.body if row[1] != header and not all(map(_is_ruling, row[1])))
    body = list(islice(filled, most_rows + 1))
    if len(body) > most_rows:
        _refuse_length(rows.place, limit)
    if not body:
        raise BadInput(f"{rows.place}: there are no rows below the header on {rows.noun} {rows.header[0]}. Add some.")
    return rows._replace(body=_aligned(rows, body))


def _is_ruling(cell: str) -> bool:
    return not cell or bool(_RULED_LINE.fullmatch(cell))


def _refuse_length(place: str, limit: str) -> NoReturn:
    raise BadInput(f"{place}: its rows are past the limit of {limit}. Use fewer.")


def _aligned(rows: Rows, body: list[Row]) -> list[Row]:
    """A cell too many or too few may have shifted the others, unless every line ends in the same spare separator."""
    header = rows.header[1]
    width, named = len(header), max(n for n, cell in enumerate(header, 1) if cell)
    body = [row for row in body if not (row[1][0].startswith("#") and not any(row[1][1:]) and named > 1)]
    lengths = {len(cells) for _, cells in body}
    same_ending = len(lengths) == 1 and min(lengths) >= named and (len(body) > 1 or min(lengths) <= width)
    for number, cells in body:
        if any(cells[named:]) or (rows.separator and len(cells) != width and not same_ending):
            count = len(cells) if rows.separator else max(n for n, cell in enumerate(cells, 1) if cell)
            fix = "Give every cell a column with a name."
            if rows.separator:
                fix = f'Give one cell for each named column, and put a cell that holds {rows.separator!r} in "quotes".'
            raise BadInput(
                f"{rows.place}, {rows.noun} {number}: it has {count} cell{'s' * (count != 1)}, but the header on "
                f"{rows.noun} {rows.header[0]} has {width if count == named else named}. {fix}"
            )
    return [(number, cells[:named] + [""] * (named - len(cells))) for number, cells in body]


def _likeliest(rows: Iterable[Row], judge: Judge) -> tuple[tuple[int, int], Row]:
    """The first of the rows that are most like a header, with its mark."""
    marked = (((judge(cells[:MOST_COLUMNS]), sum(map(bool, cells))), (number, cells)) for number, cells in rows)
    best = (0, 0), (0, [""])
    for mark, row in marked:
        if mark[0] > best[0][0] or (mark[0] == best[0][0] and mark[1] > best[0][1] == 1) or not best[0][1]:
            best = mark, row
    return best


def _from_text(text: str, place: str, judge: Judge, most_rows: int, limit: str) -> Rows:
    most_lines = most_rows + _TITLE_ROWS
    if text.count("\n") > most_lines and next(islice(re.finditer(r"\w.*", text), most_lines, None), None):
        _refuse_length(place, limit)
    start = len(text) - len(text.lstrip(f' \n"{_SEPARATORS}'))
    start = text.rfind("\n", 0, start) + 1
    skipped, head = text.count("\n", 0, start), text[start : start + _TITLE_CHARACTERS]
    trials = {each: _likeliest(islice(_lenient(head, each, skipped), _TITLE_ROWS), judge) for each in _SEPARATORS}
    separator = max(trials, key=lambda each: trials[each][0])
    (_, filled), (line, _) = trials[separator]
    if not filled:
        raise BadInput(f"{place}: it is empty. Write a header of settings' names, and a row for each unit below it.")
    lines = io.StringIO(text[start:])
    rows = _strict(islice(lines, line - 1 - skipped, None), separator, line - 1, place)
    return Rows(place, "line", next(rows), rows, separator)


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


def _strict(lines: Iterable[str], separator: str, before: int, place: str) -> Iterator[Row]:
    padding = re.compile(rf'(?<=") +(?=[{separator}]|$)')
    try:
        yield from _records(
            (padding.sub("", each) if '" ' in each else each for each in lines), separator, before, True
        )
    except csv.Error as error:
        number, cause = error.args
        cause = "a cell opens with a quote and does not end with one" + ", or is far too long" * ("limit" in cause)
        raise BadInput(f'{place}, line {number}: {cause}. Inside "quotes", write a quote twice: "6""".') from None


def _from_workbook(content: bytes, place: str, wanted: str, judge: Judge) -> Rows:
    from balance.sheets.workbook import worksheets

    sheets = worksheets(content, place)
    if wanted:
        wanted = choose(wanted, sheets, place, "worksheet")
    heads = {name: list(islice(rows, _TITLE_ROWS)) for name, rows in sheets.items() if name == wanted or not wanted}
    trials = {name: _likeliest(head, judge) for name, head in heads.items() if head}
    if not trials:
        raise BadInput(f"{place}: it is empty. Write a header of settings' names, and a row for each unit below it.")
    name = max(trials, key=lambda each: trials[each][0][0])
    if rivals := [each for each in trials if each != name and trials[each][0][0] > 1]:
        messages.note(f"{place}: reading the worksheet {quoted(name)}. For another, write {place}#{rivals[0]}.")
    header = trials[name][1]
    body = (row for row in chain(heads[name], sheets[name]) if row[0] > header[0])
    return Rows(place if len(sheets) == 1 else f"{place}#{name}", "row", header, body)
