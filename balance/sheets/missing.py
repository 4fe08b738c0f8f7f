"""What a cell with no value stands for, where the user has not said."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any, NamedTuple

from balance.contract.settings import REQUIRED, Setting, spelled
from balance.dice.stream import MOST_SIDES
from balance.sheets.spelling import NOT_APPLICABLE, rough_number
from balance.sheets.uses import Use

_PLUS = re.compile(r"\d+ ?\+\+?")
_DICE = (6, 8, 10, 12, 20, 100)
_MODIFIERS = {"ap", "rend", "pierce", "piercing", "penetration", "mod", "modifier", "bonus", "penalty", "cover"}


class Meaning(NamedTuple):
    value: Any  # None leaves the default
    note: str = ""


class Gaps:
    """The gaps in one number's column. `texts` are its normal cells, in every row, so `--where` changes no meaning."""

    def __init__(self, setting: Setting, texts: Iterable[str], uses: Callable[[], Use]) -> None:
        self._setting, self._uses = setting, uses
        self.numbers = {text: number for text in texts if (number := rough_number(text)) is not None}
        self._pluses = [text for text in self.numbers if _PLUS.fullmatch(text)]
        highest = max(self.numbers.values(), default=0)
        # Of the die that these targets seem to be for.
        self.top_face = next((sides for sides in _DICE if sides >= highest - (highest == 7)), MOST_SIDES)

    @cached_property
    def holds_targets(self) -> bool:
        """Targets are written like `4+`, or else the subject shows that they are compared with a roll."""
        if self._pluses:
            return True
        uses, required = self._uses(), self._setting.default is REQUIRED
        has_small_numbers = any(number <= 1 or text[0] == "+" for text, number in self.numbers.items())
        if set(re.split(r"[._]", self._setting.name.casefold())) & _MODIFIERS and has_small_numbers:
            return False
        if Use.TARGET in uses:
            return required or not uses & (Use.COUNT | Use.SIDES)
        is_modifier = has_small_numbers or self._setting.name.casefold() in _MODIFIERS
        return required and bool(uses & (Use.IN_TARGET | Use.UNSEEN)) and not is_modifier

    def meaning(self, text: str) -> Meaning | None:
        """None if it may mean either "always" or "never"."""
        default, high = self._setting.default, self._setting.high
        if default is not REQUIRED:
            if not (text and default):
                return Meaning(None)
            beyond_reach = isinstance(default, int | float) and default > self.top_face and text not in NOT_APPLICABLE
            if self.holds_targets and not (beyond_reach and self.numbers):
                return None
            return Meaning(None, f"a cell marked as none takes the default, {spelled(default)}")
        if not self.holds_targets:
            return Meaning(0, "a cell with no value is read as 0")
        never = MOST_SIDES + 1 if high is None else high
        all_pluses = 0 < len(self._pluses) == len(self.numbers)
        # `N/A` among skills is how a weapon that needs no roll to hit is written.
        if all_pluses and text not in NOT_APPLICABLE and never > self.top_face:
            return Meaning(never, f"a cell with no value is read as {never:g}+, a roll out of reach")
        return None
