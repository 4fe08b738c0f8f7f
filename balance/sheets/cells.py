"""What a cell means for each kind of setting."""

import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from decimal import Decimal
from typing import Any

from balance import messages
from balance.contract.seats import Seated
from balance.contract.settings import REQUIRED, Setting, spelled
from balance.dice.stream import MOST_SIDES
from balance.errors import BadInput, fold, quoted

_LONGEST_SPELLING = 500
_NONE = {"-", "--", "—", "n/a", "na", "n.a.", "none"}
_TICKS = {**dict.fromkeys(("y", "x", "✓", "✔"), True), **dict.fromkeys(("n", "✗", "✘"), False)}
_NUMBER = re.compile(
    r"([+-]?) ?((?:\d{1,3}(?: \d{3})+(?:[.,]\d+)?|[\d.,]+)(?:e[+-]?\d{1,3})?)"  # sign and digits
    r" ?(\+\+?|%|\"|”|“|''|’’|′′|in\.?|inch(?:es)?|pts?)?"
)
_TARGET = re.compile(r"\d+ ?\+\+?")
_ONE_DIE = re.compile(r"1?d(\d{1,9})")
_DICE = re.compile(r"\d* ?d[\d%]")


class Column:
    """Reads the cells of one setting. `rules` are the settings that may say which die a choice stands for."""

    def __init__(
        self, setting: Setting, rules: Mapping[str, Any], cells: list[str], separator: str, place: str
    ) -> None:
        self._setting, self._rules, self._separator, self._place = setting, rules, separator, place
        self._holds_targets = any(_TARGET.fullmatch(cell) for cell in set(cells))
        self._known: dict[str, Any] = {}

    def read(self, cell: str, place: str) -> Any:
        """The setting's value, or None to leave it at its default."""
        if cell not in self._known:
            self._known[cell] = self._value(cell, place)
        return self._known[cell]

    def _value(self, cell: str, place: str) -> Any:
        setting = self._setting
        if len(cell) > _LONGEST_SPELLING:
            return setting.read(cell, place)
        text = unicodedata.normalize("NFKC", cell).replace("−", "-").replace("–", "-").casefold().removeprefix("'")
        choices = {_word(spelled(choice)): choice for choice in setting.choices}
        if _word(text) in choices and text not in ("-", "--"):
            return choices[_word(text)]
        if not text or text in _NONE:
            return self._nothing(bool(text), choices, place)
        if setting.kind is bool:
            return _TICKS[text] if text in _TICKS else setting.read(text, place)
        if setting.kind not in (int, float):
            die = _ONE_DIE.fullmatch(text)
            return self._choice_with_die(int(die[1]), choices, place) if die and choices else setting.read(cell, place)
        if _DICE.match(text):
            return self._dice(cell, text, place)
        number = _NUMBER.fullmatch(text)
        return setting.read(self._number(cell, number, place) if number else cell, place)

    def _nothing(self, marked: bool, choices: Mapping[str, Any], place: str) -> Any:
        """An empty cell leaves the default. A dash does too, unless the setting has a value that means none."""
        setting = self._setting
        needed = setting.default is REQUIRED
        if marked or needed:
            for word in ("none", "false"):
                if word in choices:
                    return choices[word]
        if not needed:
            if marked and setting.default:
                self._say(f"a cell marked as none takes the default, {spelled(setting.default)}")
            return None
        if choices or setting.kind is str:
            raise BadInput(f"{place}: this setting has no default, so it needs a value. Give {setting.allowed}.")
        value = (setting.high or MOST_SIDES + 1) if self._holds_targets else 0
        self._say(f"a cell with no value is read as {value:g}{'+, a roll out of reach' * self._holds_targets}")
        return setting.read(value, place)

    def _number(self, cell: str, number: re.Match[str], place: str) -> str:
        sign, digits, unit = number[1], number[2].replace(" ", ""), number[3]
        grouped = re.fullmatch(r"[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*([.,]\d+)?", digits)
        if grouped and digits.count(".") + digits.count(",") > 1:
            digits = digits.replace(grouped[1], "")
        elif grouped and grouped[1] == self._separator:  # a sheet with commas between cells has no decimal commas
            digits = digits.replace(",", "")
        elif grouped and (grouped[1] == "," or self._separator in (";", "")):
            whole, decimal = digits.replace(grouped[1], ""), Decimal(digits.replace(",", ".")).normalize()
            raise BadInput(
                f"{place}: {quoted(cell)} could mean {whole} or {decimal:f}. "
                f"Write {whole}, or {decimal:f}{'0' * (len(str(decimal)) == len(digits))}."
            )
        with suppress(ArithmeticError):
            return f"{Decimal(sign + digits.replace(',', '.')) / (100 if unit == '%' else 1)}"
        return cell

    def _dice(self, cell: str, text: str, place: str) -> Any:
        if getattr(self._setting, "takes_dice", False):
            return self._setting.read(text, place)
        if not (die := _ONE_DIE.fullmatch(text)):
            raise BadInput(
                f"{place}: {quoted(cell)} is a roll, but this setting takes {self._setting.allowed}. Write a number, "
                "or a column each for the dice and the bonus. A name in a dice expression can take a roll."
            )
        self._say("a die such as D8 is read as its number of sides")
        return self._setting.read(die[1], place)

    def _choice_with_die(self, sides: int, choices: Mapping[str, Any], place: str) -> Any:
        """`D8` is the choice `regular` if the rule `regular_die` is 8, and `none` may have `no_armour_die`."""
        own, dice = self._setting.name.rpartition(".")[2], {}
        for word, choice in choices.items():
            for rule in (f"{word}_die", f"{'no' if word == 'none' else word}_{Seated.in_rule(own).role}_die"):
                if rule in self._rules:
                    dice[choice] = self._rules[rule]
        matches = [choice for choice, die in dice.items() if die == sides]
        if len(matches) == 1:
            return matches[0]
        if not dice:
            return self._setting.read(f"d{sides}", place)
        options = ", ".join(f"{spelled(choice)} (d{die})" for choice, die in dice.items())
        raise BadInput(f"{place}: no one choice has a d{sides}. Choose from: {options}.")

    def _say(self, text: str) -> None:
        messages.note(f"{self._place}: {text}.")


def _word(text: str) -> str:
    return "_".join(fold(text).split())
