"""Writes tables for other programs."""

import json
import math
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from balance.errors import BadInput
from balance.files import replacing

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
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
    """A column that mixes numbers and words, such as an outcome that may be undecided, is stored as text."""
    import pyarrow as pa

    cells = frame.copy(deep=False)
    for name, column in frame.items():
        if column.dtype == object:
            cells[name] = column.map(
                lambda value: str(value).lower() if isinstance(value, bool) else str(value), "ignore"
            )
    cells.attrs = about
    table = pa.Table.from_pandas(cells, preserve_index=False)
    return table.replace_schema_metadata(table.schema.metadata | {b"PANDAS_ATTRS": json.dumps(about).encode()})


def check_table_path(path: Path, option: str) -> None:
    if path.suffix.lower() not in (".csv", ".parquet", ".xlsx"):
        raise BadInput(f"{option} {path}: the file's ending gives its format. End it in .csv, .parquet or .xlsx.")


def write_table(frames: Iterable[pd.DataFrame], path: Path, about: dict[str, Any]) -> None:
    """Write frames one after another. `about` goes into the file, or beside a CSV file as `NAME.csv.json`."""
    with replacing(path) as temporary:
        if path.suffix.lower() == ".parquet":
            _write_parquet(frames, temporary, about)
            return
        if path.suffix.lower() == ".xlsx":
            _write_workbook(frames, temporary, about, path)
            return
        with temporary.open("w", encoding="utf-8", newline="") as file:
            for number, frame in enumerate(frames):
                file.write(csv_text(frame, header=number == 0))
    with replacing(path.with_name(f"{path.name}.json")) as temporary:
        temporary.write_text(json.dumps(about, indent=2) + "\n", encoding="utf-8")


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
    cell = WriteOnlyCell(sheet, text if len(text) <= _CELL_CHARACTERS else f"{text[: _CELL_CHARACTERS - 1]}…")
    cell.data_type, cell.number_format = "s", "@"
    return cell


def _write_parquet(frames: Iterable[pd.DataFrame], path: Path, about: dict[str, Any]) -> None:
    import pyarrow.parquet as pq

    tables = (arrow_table(frame, about) for frame in frames)
    first = next(tables)
    with pq.ParquetWriter(path, first.schema) as writer:
        writer.write_table(first)
        for table in tables:
            writer.write_table(table)
