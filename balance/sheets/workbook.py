"""The rows of an xlsx workbook, as text. A small file can unpack to anything, so it is measured first."""

import contextlib
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

from balance.errors import BadInput, quoted
from balance.files import composed
from balance.sheets.spelling import UNWORKED

_MOST_UNPACKED, _MOST_PARTS = 100_000_000, 5000
_ANY_RATIO_BELOW, _MOST_RATIO = 2_000_000, 50
_MOST_ROWS, _MOST_CELLS = 1_048_576, 30_000_000
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >/]")
_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")
# Strict Open XML differs, for our purposes, only in its namespaces.
_STRICT = re.compile(rb"""=(["'])http://purl\.oclc\.org/ooxml/(\w+)/""")
_USUAL = rb"=\1http://schemas.openxmlformats.org/\2/2006/"
_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})"')


def worksheets(content: bytes, place: str) -> dict[str, Iterator[tuple[int, list[str]]]]:
    """The numbered rows of each visible worksheet, without the empty ones. They are read as they are asked for."""
    with _reading(place):
        unpacked = _unpacked(content, place)
        formulas = _opened(unpacked, values=False) if _FORMULA.search(unpacked) else None
        return {
            _unescaped(sheet.title): _rows(sheet, formulas and formulas[sheet.title], place)
            for sheet in _opened(unpacked, values=True).worksheets
            if sheet.sheet_state == "visible"
        }


def _opened(unpacked: bytes, values: bool) -> Any:
    from openpyxl.cell.text import Text
    from openpyxl.reader.excel import ExcelReader
    from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS
    from openpyxl.xml.functions import iterparse

    reader = ExcelReader(io.BytesIO(unpacked), read_only=True, data_only=values, keep_links=False)

    def read_strings() -> None:
        """openpyxl's own undoes one escape of many, after which the text `_x000D_` cannot be told from an escape."""
        if part := reader.package.find(SHARED_STRINGS):
            for _, node in iterparse(reader.archive.open(part.PartName[1:])):
                if node.tag == f"{{{SHEET_MAIN_NS}}}si":
                    reader.shared_strings.append(Text.from_tree(node).content)
                    node.clear()

    reader.read_strings = read_strings
    reader.read()
    return reader.wb


@contextlib.contextmanager
def _reading(place: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and the like, which do not matter here
            yield
    except (BadInput, MemoryError):
        raise
    except Exception as error:  # a damaged file can fail anywhere in the libraries
        raise BadInput(
            f"{place}: it cannot be read as an xlsx workbook ({quoted(error)}). Save it again as .xlsx or as CSV."
        ) from None


def _unpacked(content: bytes, place: str) -> bytes:
    """The same archive with no compression and the usual namespaces. No part is read past its stated size."""
    if content.count(b"PK\1\2") > _MOST_PARTS:
        raise BadInput(f"{place}: it is past the limit of {_MOST_PARTS:,} parts in a workbook. Save the sheet as CSV.")
    stored = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as packed, zipfile.ZipFile(stored, "w") as plain:
        size = sum(part.file_size for part in packed.infolist())
        if size > min(_MOST_UNPACKED, max(_ANY_RATIO_BELOW, _MOST_RATIO * len(content))):
            raise BadInput(
                f"{place}: it unpacks to {size / 1e6:,.0f} MB, past the limit for a stat sheet of 20 MB, which may "
                f"unpack to {_MOST_RATIO} times its size and {_MOST_UNPACKED // 10**6} MB at most. Save it as CSV."
            )
        for part in packed.infolist():
            if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise ValueError("unusual compression")
            with packed.open(part) as source:
                plain.writestr(part.filename, _STRICT.sub(_USUAL, source.read(part.file_size + 1)))
    unpacked = stored.getvalue()
    if b"<!ENTITY" in unpacked or "<!ENTITY".encode("utf-16-le")[:-1] in unpacked:
        raise ValueError("it defines XML entities, which can grow without limit")
    return unpacked


def _rows(sheet: Any, formulas: Any, place: str) -> Iterator[tuple[int, list[str]]]:
    rows = _filled_rows(sheet, formulas, place)
    while True:
        with _reading(place):  # not around the yield, which would silence the caller's warnings too
            row = next(rows, None)
        if not row:
            return
        yield row


def _filled_rows(sheet: Any, formulas: Any, place: str) -> Iterator[tuple[int, list[str]]]:
    merged, seen = _merged_downwards(sheet), 0
    spreading: dict[int, tuple[str, int]] = {}  # by column: a merged cell's text, and its last row
    sources = [each for each in (sheet, formulas) if each]
    for each in sources:
        each.reset_dimensions()  # the stated ones may be wrong, or vast
    for number, (cells, *written) in enumerate(zip(*(each.iter_rows() for each in sources)), 1):
        seen += len(cells)
        if number > _MOST_ROWS or seen > _MOST_CELLS:
            raise BadInput(f"{place}: it is past the limit of {_MOST_ROWS:,} rows or {_MOST_CELLS:,} cells. Trim it.")
        texts = {n: text for n, cell in enumerate(cells) if cell.value is not None and (text := _text(cell.value))}
        for n, (cell, source) in enumerate(zip(cells, *written)) if written else ():
            if source.data_type == "f" and cell.value is None and cell.data_type != "str":
                texts[n] = UNWORKED
        if texts:
            spreading = {n: each for n, each in spreading.items() if number <= each[1]}
            spreading |= {n: (text, merged[number, n]) for n, text in texts.items() if (number, n) in merged}
            texts = {n: text for n, (text, _) in spreading.items()} | texts
            yield number, [texts.get(n, "") for n in range(max(texts) + 1)]


def _merged_downwards(sheet: Any) -> dict[tuple[int, int], int]:
    """The last row of each merged cell, by its first row and its column. Read-only openpyxl does not give them."""
    from openpyxl.utils import column_index_from_string

    with sheet._get_source() as source:
        ranges = _MERGED.findall(source.read())
    return {(int(top), column_index_from_string(left.decode()) - 1): int(bottom) for left, top, bottom in ranges}


def _unescaped(text: str) -> str:
    """A workbook may write any UTF-16 unit as `_xHHHH_`, and always does so for a carriage return."""
    text, escapes = _ESCAPE.subn(lambda found: chr(int(found[1], 16)), text)
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace") if escapes else text


def _text(value: Any) -> str:
    if not isinstance(value, float):
        return composed(_unescaped(str(value)).strip())
    text = f"{value:.15g}"
    return text + "0" * (text[-4:-3] == ".")  # 1.125 stored as a number is never 1,125, as the same text might be
