"""Stat sheets, in CSV or xlsx, as designers keep them."""

from balance.sheets.columns import Sheet, Vocabulary, read_sheet

__all__ = ["Sheet", "Vocabulary", "read_sheet"]
