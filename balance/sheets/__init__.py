"""Stat sheets, in CSV or xlsx, as designers keep them."""

from balance.sheets.bad_rows import BadRows
from balance.sheets.columns import Vocabulary
from balance.sheets.options import SheetOptions
from balance.sheets.reading import StatSheet, read_sheets

__all__ = ["BadRows", "SheetOptions", "StatSheet", "Vocabulary", "read_sheets"]
