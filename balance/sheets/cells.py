"""What a cell means for each kind of setting."""

import re
from contextlib import suppress
from decimal import Decimal
from functools import cached_property
from typing import Any, NamedTuple

from balance import messages
from balance.contract.seats import Seated
from balance.contract.settings import REQUIRED, spelled
from balance.contract.stats import StatSetting
from balance.errors import BadInput, fold, quoted
from balance.sheets.columns import SheetColumn, Vocabulary
from balance.sheets.missing import Gaps
from balance.sheets.options import SheetOptions
from balance.sheets.spelling import LONGEST, NO_VALUE, NUMBER, UNWORKED, normal, one_word, without_footnote
from balance.sheets.uses import Use

_TICKS = {**dict.fromkeys(("y", "x", "✓", "✔"), True), **dict.fromkeys(("n", "✗", "✘"), False)}
_TRUTHS = {**dict.fromkeys(("true", "yes", "✓", "✔"), 1), **dict.fromkeys(("false", "no", "✗", "✘"), 0)}
_ONE_DIE = re.compile(r"1?d(\d{1,9})")
_DICE = re.compile(r"\d* ?d[\d%]")
_TWO_ROLLS = re.compile(r"/ ?\d* ?d[\d%]")
_NAMES_A_DIE = re.compile(r"(^|[._])(die|sides)(_size|_type)?$", re.IGNORECASE)
_PREAMBLE = re.compile(r"^: (Dice expression, character \d+: )?('.*' will not do\. )?")


class BadCell(NamedTuple):
    cause: str
    is_question: bool = False  # the cell is sound, and has two meanings


class CellReader:
    """Reads the cells of one setting's column."""

    def __init__(self, column: SheetColumn, options: SheetOptions, known: Vocabulary) -> None:
        assert column.setting
        self._sheet, self._column, self._options, self._known = column.sheet, column, options, known
        self._setting = setting = column.setting
        self._choices = {one_word(spelled(choice)): choice for choice in setting.choices}
        self._is_number = setting.kind in (int, float)
        self._said: set[str] = set()
        self._stand_in = None
        if column.missing:
            if normal(column.missing) in NO_VALUE and one_word(column.missing) not in self._choices:
                self._stand_in = BadCell(f"Give {setting.allowed}.")
            if isinstance(stand_in := self._stand_in or self.read(column.missing), BadCell):
                raise BadInput(f"{options.spelt('missing', f'{column.name}={column.missing}')}: {stand_in.cause}")
            self._stand_in = stand_in

    def read(self, cell: str) -> Any:
        """The setting's value, None to leave it at its default, or a `BadCell`."""
        try:
            value = self._value(cell)
        except BadInput as error:
            cause = _PREAMBLE.sub("", str(error).partition("\n")[0])
            return BadCell(f"{quoted(cell)} will not do. {cause[:1].upper()}{cause[1:]}")
        if not isinstance(value, BadCell) and value != cell and without_footnote(cell) != cell:
            self._say("a footnote mark after a value is dropped", f", as in {quoted(cell)}")
        return value

    @cached_property
    def _uses(self) -> Use:
        return self._known.uses(self._setting)

    @cached_property
    def _gaps(self) -> Gaps:
        return Gaps(self._setting, map(normal, set(self._column.cells)), lambda: self._uses)

    def _value(self, cell: str) -> Any:
        setting, choices = self._setting, self._choices
        if len(cell) > LONGEST:
            return setting.read(cell, "")
        if cell == UNWORKED:
            return BadCell("its formula has never been worked out. Save the workbook from a spreadsheet program.")
        text = normal(cell)
        for word in map(one_word, (cell, text)) if text not in ("-", "--") else ():
            if word in choices:
                return choices[word]
        if text in NO_VALUE:
            return self._nothing(cell, text)
        if setting.kind is bool:
            return _TICKS[text] if text in _TICKS else setting.read(text, "")
        if not self._is_number:
            die = _ONE_DIE.fullmatch(text)
            return self._choice_with_die(cell, int(die[1])) if die and choices else setting.read(cell, "")
        if setting.takes_dice and text in _TRUTHS:
            return self._truth(cell, _TRUTHS[text])
        if _TWO_ROLLS.search(text) and setting.takes_dice:
            return BadCell(f"{quoted(cell)} looks like two values. Give one; to divide by dice, put them in brackets.")
        if _DICE.match(text) and not setting.takes_dice:
            return self._sides(cell, text)
        number = NUMBER.fullmatch(text)
        return self._number(cell, number) if number else setting.read(text, "")

    def _nothing(self, cell: str, text: str) -> Any:
        """An empty cell leaves the default. A dash does too, unless the setting has a value that means none."""
        setting, needed = self._setting, self._setting.default is REQUIRED
        if self._column.missing:
            return self._stand_in
        if text and setting.name in self._known.nil:
            self._say("a cell marked as none is read as 0")
            return setting.read(0, "")
        if isinstance(setting, StatSetting) and not (text and self._gaps.meaning(text)):
            return None  # the ruleset asks for it, if a roll needs it
        for word in ("none", "false") if text or needed else ():
            if word in self._choices:
                return self._choices[word]
        what, name = quoted(cell) if cell else "an empty cell", self._column.heading
        name = name if name.isidentifier() and fold(name) == self._column.name else self._column.name
        if needed and (self._choices or not self._is_number):
            fix = f"Give {setting.allowed}, or add {self._options.spelt('missing', f'{name}=VALUE')}."
            return BadCell(f"{what} will not do, as this setting has no default. {fix}")
        if not self._is_number:
            if text and setting.default:
                self._say(f"a cell marked as none takes the default, {spelled(setting.default)}")
            return None
        if not (meaning := self._gaps.meaning(text)):
            top = self._gaps.top_face
            one, past, highest, zero = (self._options.spelt("missing", f"{name}={n}") for n in (1, top + 1, top, 0))
            return BadCell(
                f"{what} among targets may mean a roll that always succeeds, or one that never does. Say what it "
                f"stands for. To roll the target or more on a d{top}, {one} is always and {past} is never. "
                f"To roll it or less, {highest} is always and {zero} is never.",
                is_question=True,
            )
        value = None if meaning.value is None else setting.read(meaning.value, "")
        if meaning.note:
            self._say(meaning.note, f". For another value, add {self._options.spelt('missing', f'{name}=VALUE')}")
        return value

    def _truth(self, cell: str, number: int) -> Any:
        """Among targets, `No` is no save, and not a save on 0 or more."""
        if not (self._gaps.numbers and self._gaps.holds_targets):
            return self._setting.read(number, "")
        return BadCell(f"{quoted(cell)} is no target. Give a number.") if number else self._nothing(cell, "-")

    def _number(self, cell: str, number: re.Match[str]) -> Any:
        sign, digits, unit = number[1], number[2].replace(" ", ""), number[3]
        grouped = re.fullmatch(r"[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*([.,]\d+)?", digits)
        # A sheet with commas between its cells has no decimal commas.
        mark = self._options.decimal or ("." if self._sheet.separator == "," else "")
        if grouped and (digits.count(".") + digits.count(",") > 1 or mark not in ("", grouped[1])):
            digits = digits.replace(grouped[1], "")
        elif grouped and not mark and (grouped[1] == "," or self._sheet.separator in (";", "")):
            whole, decimal = digits.replace(grouped[1], ""), Decimal(digits.replace(",", ".")).normalize()
            fix = " or ".join(self._options.spelt("decimal", each) for each in ".,")
            return BadCell(f"{quoted(cell)} could mean {whole} or {decimal:f}. Give the decimal mark, as {fix} does.")
        with suppress(ArithmeticError):
            return self._setting.read(f"{Decimal(sign + digits.replace(',', '.')) / (100 if unit == '%' else 1)}", "")
        return self._setting.read(cell, "")

    def _sides(self, cell: str, text: str) -> Any:
        die = _ONE_DIE.fullmatch(text)
        if die and self._is_sides:
            self._say("a die such as D8 is read as its number of sides")
            return self._setting.read(die[1], "")
        return BadCell(
            f"{quoted(cell)} is a roll, but this setting takes {self._setting.allowed}"
            f"{', and is not seen to be the sides of a die' * bool(die)}. To roll it, a rule annotates the setting as "
            "balance.Roll. A name in a dice expression takes a roll too."
        )

    @property
    def _is_sides(self) -> bool:
        """Where the code leaves it open, the setting's name or default must say so too."""
        if self._uses & (Use.COUNT | Use.SIDES):
            return Use.COUNT not in self._uses
        if Use.STEPPED_SIDES in self._uses and self._setting.default in (4, 6, 8, 10, 12, 20):
            return True
        return bool(_NAMES_A_DIE.search(self._setting.name) and self._uses & (Use.STEPPED_SIDES | Use.UNSEEN))

    def _choice_with_die(self, cell: str, sides: int) -> Any:
        """`D8` is the choice `regular` if the rule `regular_die` is 8, and `none` may have `no_armour_die`."""
        own, rules, dice = self._setting.name.rpartition(".")[2], self._known.rules, {}
        for word, choice in self._choices.items():
            for rule in (f"{word}_die", f"{'no' if word == 'none' else word}_{Seated.in_rule(own).role}_die"):
                if rule in rules:
                    dice[choice] = rules[rule]
        matches = [choice for choice, die in dice.items() if die == sides]
        if len(matches) == 1:
            return matches[0]
        if not dice:
            return self._setting.read(f"d{sides}", "")
        options = ", ".join(f"{spelled(choice)} (d{die})" for choice, die in dice.items())
        return BadCell(f"{quoted(cell)} will not do, as no one choice has a d{sides}. Choose from: {options}.")

    def _say(self, text: str, more: str = "") -> None:
        if text not in self._said:
            self._said.add(text)
            messages.note(f"{self._sheet.place}, column {quoted(self._column.heading)}: {text}{more}.")
