"""How sheets write things, whatever the setting: numbers, footnote marks and cells with no value."""

import re
import unicodedata
from decimal import Decimal

from balance.errors import fold

LONGEST = 500  # a longer cell is taken as it is
UNWORKED = "#FORMULA"  # stands for a workbook's formula that has no saved value
_DASHES = {"-", "--", "—", "none"}
NOT_APPLICABLE = {"n/a", "na", "n.a."}
NO_VALUE = {"", *_DASHES, *NOT_APPLICABLE}
NUMBER = re.compile(
    r"([+-]?) ?((?:\d{1,3}(?: \d{3})+(?:[.,]\d+)?|[\d.,]+)(?:e[+-]?\d{1,3})?)"  # sign and digits
    r" ?(\+\+?|%|\"|”|“|''|’’|′′|in\.?|inch(?:es)?|pts?|points?|g[cp])?"
)
_RAISED = "¹²³\u2070-\u209f\u02b0-\u02b8\u1d2c-\u1d6a\u1d9c-\u1dbf\u2460-\u24ea"  # and lowered, and circled
_FOOTNOTE = re.compile(rf"(?:[*∗＊†‡§¶{_RAISED}]|\[\w{{1,2}}\]) ?$")
_NOT_RAISED = re.compile(f"[^{_RAISED}]+")


def without_footnote(cell: str) -> str:
    """A mark alone is no footnote to anything, and stays."""
    while len(cell) <= LONGEST and (mark := _FOOTNOTE.search(cell)) and mark.start():
        cell = cell[: mark.start()].rstrip()
    return cell


def normal(cell: str) -> str:
    """The form in which cells are compared. A raised digit stays raised, lest `¹4` become 14."""
    text = _NOT_RAISED.sub(lambda run: unicodedata.normalize("NFKC", run[0]), without_footnote(cell))
    return text.replace("−", "-").replace("–", "-").casefold().removeprefix("'")


def one_word(text: str) -> str:
    return "_".join(fold(text).split())


def rough_number(text: str) -> Decimal | None:
    """What a normal cell's digits say, with no thought for thousands. It serves to judge and to pick cells."""
    number = NUMBER.fullmatch(text[: LONGEST + 1])
    try:
        return Decimal(number[1] + number[2].replace(" ", "").replace(",", ".")) if number else None
    except ArithmeticError:
        return None
