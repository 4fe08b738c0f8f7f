"""A roll as a value, for a setting such as a weapon's `D6+1` attacks."""

import numbers
import operator
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NoReturn

from balance.dice.program import Op, Program, Step
from balance.errors import BadInput, quoted


@dataclass(frozen=True, init=False, repr=False, eq=False)
class Roll(Program):
    """Dice such as `"2d6+3"`, or a plain number. A rule gets a number from it with `dice.result(roll)`.

    Annotate a parameter or a field with it, as in `attacks: balance.Roll = "d6"`, for a setting that takes either.
    `lowest` and `highest` are the least and the most that it can give.
    """

    text: str
    lowest: int
    highest: int

    def __init__(self, roll: "Roll | int | str") -> None:
        if not isinstance(roll, Roll | str | numbers.Integral):
            raise BadInput(f"A roll is a whole number, or dice such as '2d6+3', not {quoted(roll)}.")
        vars(self).update(vars(roll) if isinstance(roll, Roll) else _fields(roll))

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"Roll({self.text!r})"

    def __hash__(self) -> int:
        return hash(self.text)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, numbers.Number):
            self._as_number()
        return isinstance(other, Roll) and self.text == other.text

    def _as_number(self, *_: Any) -> NoReturn:
        raise TypeError(f"the Roll {quoted(self)} is not a number until it is rolled. Write dice.result(...) round it")

    __bool__ = __index__ = __int__ = __float__ = __neg__ = __pos__ = __abs__ = __round__ = _as_number
    __lt__ = __le__ = __gt__ = __ge__ = __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = _as_number
    __truediv__ = __rtruediv__ = __floordiv__ = __rfloordiv__ = __mod__ = __rmod__ = __pow__ = __rpow__ = _as_number


def bound_roll(text: str, values: Mapping[str, int | str]) -> tuple[Roll, list[str]]:
    """An expression with a value for each of its names, and any warnings about how it is read."""
    from balance.dice.notation import assemble

    steps, (lowest, highest), warnings = assemble(text, values)
    roll, given = Roll(0), "".join(f" {name}={value}" for name, value in values.items())
    vars(roll).update(steps=steps, text=text + given, lowest=lowest, highest=highest)
    return roll, warnings


@lru_cache(maxsize=4096, typed=True)
def _fields(roll: Any) -> dict[str, Any]:
    if not isinstance(roll, str):
        number = operator.index(roll) + 0
        return {"steps": (Step(Op.NUMBER, number),), "text": str(number), "lowest": number, "highest": number}
    from balance.dice.notation import assemble, parse  # which needs the stream's limits, as the stream needs a Roll

    text = roll.strip().lower()
    if parse(text).names:
        raise BadInput(f"{quoted(roll)} will not do. Give a whole number, or dice such as 2d6+3, with no names in it.")
    if parse(text).comparison == Op.VERSUS:
        raise BadInput(f"{quoted(roll)} is won or lost, and gives no number. Compare the two with > or >=.")
    steps, (lowest, highest), _ = assemble(text, {})
    return {"steps": steps, "text": text, "lowest": lowest, "highest": highest}
