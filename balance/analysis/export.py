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
    if path.suffix.lower() not in (".csv", ".parquet"):
        raise BadInput(f"{option} {path}: the file's ending gives its format. End it in .csv or .parquet.")


def write_table(frames: Iterable[pd.DataFrame], path: Path, about: dict[str, Any]) -> None:
    """Write frames one after another. `about` goes into a Parquet file, and beside a CSV file as `NAME.csv.json`."""
    with replacing(path) as temporary:
        if path.suffix.lower() == ".parquet":
            _write_parquet(frames, temporary, about)
            return
        with temporary.open("w", encoding="utf-8", newline="") as file:
            for number, frame in enumerate(frames):
                file.write(csv_text(frame, header=number == 0))
    with replacing(path.with_name(f"{path.name}.json")) as temporary:
        temporary.write_text(json.dumps(about, indent=2) + "\n", encoding="utf-8")


def _write_parquet(frames: Iterable[pd.DataFrame], path: Path, about: dict[str, Any]) -> None:
    import pyarrow.parquet as pq

    tables = (arrow_table(frame, about) for frame in frames)
    first = next(tables)
    with pq.ParquetWriter(path, first.schema) as writer:
        writer.write_table(first)
        for table in tables:
            writer.write_table(table)
