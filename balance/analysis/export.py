"""Writes tables for other programs."""

import json
import math
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from balance import messages
from balance.errors import BadInput
from balance.files import companion, ending, is_stream, replacing, write_text

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_ESCAPED = re.compile(r"\r|_(?=x[0-9A-Fa-f]{4}[_\r])")  # XML loses the one, and the other would begin an escape
_WORKSHEET_ROWS, _CELL_CHARACTERS, _CELL_DIGITS = 1_048_576, 32_767, 15


def as_text_cell(value: Any) -> Any:
    """An apostrophe in front keeps a spreadsheet from taking text for a formula."""
    if isinstance(value, bool):
        return "true" if value else "false"
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) and not _NUMBER.fullmatch(value) else value


def csv_text(frame: pd.DataFrame, header: bool = True) -> str:
    cells = frame.copy(deep=False)
    for name, column in frame.items():
        if column.dtype.kind not in "iuf":
            cells[name] = pd.Series([as_text_cell(value) for value in column.tolist()], frame.index, object)
    return cells.to_csv(index=False, header=header and [as_text_cell(name) for name in frame], lineterminator="\n")


def json_text(frame: pd.DataFrame) -> str:
    """A list of row objects, one to a line."""
    rows = (
        {name: None if isinstance(value, float) and not math.isfinite(value) else value for name, value in row.items()}
        for row in frame.to_dict("records")
    )
    return "[\n" + ",\n".join(json.dumps(row) for row in rows) + "\n]\n"


def arrow_table(frame: pd.DataFrame, about: dict[str, Any]) -> Any:
    """A column that mixes numbers and words, such as an outcome that may be undecided, is stored as text.

    So is one that holds only gaps, since every slice of a table must have the same schema.
    """
    import pyarrow as pa

    cells = frame.copy(deep=False)
    for name, column in frame.items():
        if column.dtype == object:
            texts = [str(value).lower() if isinstance(value, bool) else str(value) for value in column.tolist()]
            cells[name] = pd.Series(texts, frame.index, object).where(column.notna(), None)
    cells.attrs = about
    inferred = pa.Schema.from_pandas(cells.head(0), preserve_index=False)
    schema = pa.schema(each.with_type(pa.large_string()) if each.type == pa.null() else each for each in inferred)
    table = pa.Table.from_pandas(cells, schema, preserve_index=False)
    return table.replace_schema_metadata(table.schema.metadata | {b"PANDAS_ATTRS": json.dumps(about).encode()})


def save_table(frame: pd.DataFrame, path: Path) -> None:
    """A finished table, which is kept even if it is too long for the format that was asked for."""
    if ending(path) == ".xlsx" and len(frame) >= _WORKSHEET_ROWS:
        instead = companion(path, path.name, ".csv")
        write_table([frame], instead, frame.attrs)
        raise BadInput(f"{path}: a worksheet holds {_WORKSHEET_ROWS:,} rows at most. The table is saved as {instead}.")
    write_table([frame], path, frame.attrs)


def write_table(frames: Iterable[pd.DataFrame], path: Path, about: dict[str, Any]) -> None:
    """Write frames one after another. `about` goes into the file, or beside a CSV file as `NAME.csv.json`."""
    with replacing(path) as temporary:
        if ending(path) == ".parquet":
            _write_parquet(frames, temporary, about)
            return
        if ending(path) == ".xlsx":
            _write_workbook(frames, temporary, about, path)
            return
        with temporary.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
            for number, frame in enumerate(frames):
                file.write(csv_text(frame, header=number == 0))
    if not is_stream(path):
        _write_facts(path, about)


def _write_facts(path: Path, about: dict[str, Any]) -> None:
    """If `path` is a link, the facts beside its target would otherwise go on describing the old table."""
    own, linked = (companion(each, each.name, ".json") for each in (path.absolute(), path.resolve()))
    for each in {own, linked} if linked.exists() else {own}:
        write_text(each, json.dumps(about, indent=2) + "\n")
    if own.name != f"{path.name}.json":
        messages.note(f"The name has no room for .json, so the table's seed and settings are in {own.name}")


def _write_workbook(frames: Iterable[pd.DataFrame], path: Path, about: dict[str, Any], name: Path) -> None:
    """The table on one worksheet, and what was asked on a second."""
    from openpyxl import Workbook

    book, rows = Workbook(write_only=True), 1
    table, facts = book.create_sheet("results"), book.create_sheet("about")
    try:
        for number, frame in enumerate(frames):
            if (rows := rows + len(frame)) > _WORKSHEET_ROWS:
                raise BadInput(f"{name}: a worksheet holds {_WORKSHEET_ROWS:,} rows at most. Use .csv or .parquet.")
            if number == 0:
                table.freeze_panes = "A2"
                table.append([_workbook_cell(table, column) for column in frame])
            for row in zip(*(column.tolist() for _, column in frame.items())):
                table.append([_workbook_cell(table, value) for value in row])
        for key, value in about.items():
            shown = json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else value
            facts.append([key, _workbook_cell(facts, shown)])
    except BaseException:
        table.close()
        raise
    book.save(path)


def _workbook_cell(sheet: Any, value: Any) -> Any:
    """Text is never taken for a formula or an error. A number too long for a spreadsheet, a seed say, becomes text."""
    if value is None or value is pd.NA or (isinstance(value, float) and not math.isfinite(value)):
        return None
    if isinstance(value, float) or (isinstance(value, int) and abs(value) < 10**_CELL_DIGITS):
        return value
    from openpyxl.cell import WriteOnlyCell

    text = _NOT_IN_XML.sub(lambda found: ascii(found[0])[1:-1], str(value))
    text = text if len(text) <= _CELL_CHARACTERS else f"{text[: _CELL_CHARACTERS - 1]}…"
    cell = WriteOnlyCell(sheet)
    cell._value = _ESCAPED.sub(lambda found: f"_x{ord(found[0]):04X}_", text)  # `value` would cut it again, mid-escape
    cell.data_type, cell.number_format = "s", "@"
    return cell


def _write_parquet(frames: Iterable[pd.DataFrame], path: Path, about: dict[str, Any]) -> None:
    import pyarrow.parquet as pq

    tables = (arrow_table(frame, about) for frame in frames)
    first = next(tables)
    with path.open("wb") as file, pq.ParquetWriter(file, first.schema) as writer:
        writer.write_table(first)
        for table in tables:
            writer.write_table(table)
