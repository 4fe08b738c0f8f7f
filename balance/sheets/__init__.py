"""Stat sheets, in CSV or xlsx, as designers keep them."""

from balance.sheets.columns import Sheet, Vocabulary, read_sheet
from balance.sheets.options import SheetOptions

__all__ = ["Sheet", "SheetOptions", "Vocabulary", "read_sheet"]
