"""A dice expression, as a subject."""

import re
from collections.abc import Mapping
from typing import Any

from balance import messages
from balance.contract import Contest
from balance.contract.settings import RollSetting
from balance.dice import Dice, rule
from balance.dice.notation import assemble, parse
from balance.dice.program import Op, Program, play_program
from balance.engine.exact.programs import program_odds
from balance.engine.outcomes import Field, OutcomeShape
from balance.engine.play import Play
from balance.errors import BadInput
from balance.subjects.base import Subject
from balance.subjects.origin import naming_rows

_TIGHT = re.compile(r"(?<=[^\s<>=])[<>=≥≤]+(?=[^\s=])|\d\+(?!\s*[\w(])|\d\+\s*on\b", re.IGNORECASE)


@rule
def roll(dice: Dice, program: Program) -> int:
    return play_program(dice, program, True)


roll.table = program_odds


class ExpressionSubject(Subject):
    def __init__(self, text: str) -> None:
        self.name = self.title = text
        self._expression = expression = parse(text)
        self._uses = expression.names
        self.settings = {name: RollSetting(name, int) for name in self._uses}
        self.description = f"{expression.reading[0].upper()}{expression.reading[1:]}."
        kind = {None: int, Op.VERSUS: Contest}.get(expression.comparison, bool)
        self._shape = OutcomeShape((Field.of("outcome", kind),))
        if not self.settings:
            assemble(text, {})  # so that a refusal comes alone, without the reading
        messages.note(" ".join([f"Reading {text} as: {expression.reading}.", *dict.fromkeys(expression.advice)]))

    @naming_rows
    def at(self, values: Mapping[str, Any]) -> Play:
        for name in self.settings:
            if name not in values:
                raise BadInput(f"{self.name}: '{name}' is a setting, and has no value. Give it, as in {name}=3.")
            if isinstance(values[name], str) and self._uses.count(name) > 1:
                messages.note(f"{self.name}: '{name}' is given as dice, which are rolled anew wherever it stands.")
        assembly = assemble(self.name, values)
        for warning in assembly.warnings:
            messages.note(f"Warning: {warning}")
        return Play(self.name, roll, (Program(assembly.steps),), self._shape)

    @property
    def rules_version(self) -> int:
        """The first release read some tight comparisons otherwise, beside an explosion or arithmetic."""
        compared, tight = _TIGHT.subn("", self.name)
        return 2 if tight and set(compared) & set("!+-*/−–×·÷") else 1

    def code(self) -> tuple[Any, ...]:
        return roll, assemble, self._expression
