"""A dice expression, as a subject."""

import re
from collections.abc import Mapping
from typing import Any

from balance import messages
from balance.contract.settings import Setting
from balance.engine.outcomes import Field, Shape
from balance.engine.play import Play
from balance.errors import BadInput, quoted
from balance.notation import assemble, parse, roll
from balance.subjects.base import Subject


class RollSetting(Setting):
    """A name in an expression. It stands for a whole number, a target such as `4+`, or dice such as `2d6+3`."""

    takes_dice = True

    @property
    def allowed(self) -> str:
        return "a whole number, or dice such as 2d6+3"

    def read(self, value: Any, place: str) -> Any:
        if not isinstance(value, str) or not re.search(r"d[\d%f{]", value, re.IGNORECASE):
            return super().read(value.strip().removesuffix("+") if isinstance(value, str) else value, place)
        text = value.strip().lower()
        try:
            expression = parse(text)
            if expression.names or expression.kind not in (int, bool):
                raise BadInput(f"{quoted(value)} will not do. Give {self.allowed}, with no names in it.")
            assemble(text, expression, {})
        except BadInput as error:
            raise BadInput(f"{place}: {error}") from None
        return text


class ExpressionSubject(Subject):
    def __init__(self, text: str) -> None:
        self.name = self.title = text
        self._expression = expression = parse(text)
        self.settings = {name: RollSetting(name, int) for name in expression.names}
        self.description = f"{expression.reading[0].upper()}{expression.reading[1:]}."
        self._shape = Shape((Field.of("outcome", expression.kind),))
        if not self.settings:
            self.at({})  # so that a refusal comes alone, without the reading
        messages.note(" ".join([f"Reading {text} as: {expression.reading}.", *dict.fromkeys(expression.advice)]))

    def at(self, values: Mapping[str, Any]) -> Play:
        for name in self.settings:
            if name not in values:
                raise BadInput(f"{self.name}: '{name}' is a setting, and has no value. Give it, as in {name}=3.")
            if isinstance(values[name], str) and self._expression.names.count(name) > 1:
                messages.note(f"{self.name}: '{name}' is given as dice, which are rolled anew wherever it stands.")
        return Play(self.name, roll, (assemble(self.name, self._expression, values),), self._shape)

    def code(self) -> tuple[Any, ...]:
        return roll, assemble, self._expression
