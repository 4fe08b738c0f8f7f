"""Picks the rows that `--where` asks for."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from balance import messages
from balance.errors import BadInput, quoted, suggestion
from balance.sheets.columns import RawSheet, SheetColumn, columns_named
from balance.sheets.options import SheetOptions
from balance.sheets.spelling import NO_VALUE, normal, one_word, rough_number

_MOST_SUGGESTED = 2000


def chosen_rows(sheets: Sequence[RawSheet], options: SheetOptions) -> dict[RawSheet, list[int]]:
    """For each sheet, the positions of its rows that meet every condition."""
    chosen = {sheet: list(range(len(sheet.lines))) for sheet in sheets}
    for typed, values in options.where.items():
        option, unwanted = options.spelt("where", f"{typed}={','.join(values)}"), typed.endswith("!")
        found = columns_named(sheets, typed.removesuffix("!"), option)
        cells = {cell: _key(cell) for column in found for cell in set(column.cells)}
        tests = {value: _test(value) for value in _apart(values, set(cells.values()))}
        held = {*cells.values(), *(_key(column.missing) for column in found if column.missing)}
        if absent := [value for value, test in tests.items() if not any(map(test, held))]:
            hint = suggestion(absent[0], sorted(filter(None, cells))[:_MOST_SUGGESTED])
            cause = f"{option}: no row has {' or '.join(map(quoted, absent[:5]))}. {hint}"
            if len(absent) == len(tests) and not unwanted:
                raise BadInput(cause)
            messages.note(cause)
        matching = {column: wanted for column in found if (wanted := _matching(column, tests.values()))}
        if len(found) > 1 and matching:
            messages.note(f"{option} picks rows of {' and '.join(column.sheet.place for column in matching)}.")
        for column, wanted in matching.items():
            sheet, texts = column.sheet, column.cells
            # A cell too many shifts the others, so a row that may be meant is kept, to be named as bad.
            shifted = {row for row, spare in sheet.long_rows.items() if not unwanted and wanted.intersection(spare)}
            chosen[sheet] = [row for row in chosen[sheet] if (texts[row] in wanted) != unwanted or row in shifted]
            if not chosen[sheet]:
                raise BadInput(f"{sheet.place}: no row is left after {option}. Ask for less.")
    return chosen


def _key(cell: str) -> Any:
    """`4`, `4+` and `4.0` are one value, and so are all the ways to write none."""
    text = normal(cell)
    number = None if "," in text else rough_number(text)
    return "" if text in NO_VALUE else one_word(text) if number is None else number


def _apart(values: Iterable[str], held: set[Any]) -> list[str]:
    """Commas make a list, unless a cell has them too."""
    return [part.strip() for value in values for part in ([value] if _key(value) in held else value.split(","))]


def _test(value: str) -> Callable[[Any], bool]:
    low, _, high = (rough_number(normal(part.strip())) for part in value.partition(".."))
    if low is not None and high is not None:
        return lambda key: not isinstance(key, str) and low <= key <= high
    wanted = _key(value)
    return lambda key: key == wanted


def _matching(column: SheetColumn, tests: Iterable[Callable[[Any], bool]]) -> set[str]:
    keys = {cell: _key(cell) for cell in set(column.cells)}
    gaps = column.missing and any(test(_key(column.missing)) for test in tests)
    return {cell for cell, key in keys.items() if (gaps and key == "") or any(test(key) for test in tests)}
