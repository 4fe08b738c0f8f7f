"""Where a roll comes from: a dice expression, or a `@rule` in a plugin. Each binds its names to stats."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import numpy as np

from balance.contract import BadInput, SetupOdds
from balance.contract.settings import REQUIRED, form
from balance.dice import Dice, Roll, Rule
from balance.dice.notation import parse
from balance.dice.notation.terms import Name, Operator, Term
from balance.dice.program import Op
from balance.dice.roll import bound_roll
from balance.rulesets.wargame.rolls import BoundRoll, Entry

Values = Mapping[str, int | str]
_MOST_MEANS = 200
_PREFIX = re.compile(r"\b(target|attacker|weapon|now)\.(?=[^\W\d])", re.IGNORECASE)
_ON_ARRAYS: dict[Op, Any] = {
    Op.ADD: np.add,
    Op.SUBTRACT: np.subtract,
    Op.MULTIPLY: np.multiply,
    Op.HIGHER: np.maximum,
    Op.LOWER: np.minimum,
    Op.AT_LEAST: np.greater_equal,
    Op.MORE: np.greater,
    Op.AT_MOST: np.less_equal,
    Op.LESS: np.less,
    Op.EQUAL: np.equal,
    Op.UNEQUAL: np.not_equal,
}


@dataclass(frozen=True)
class Written:
    """An expression. `target.save` is kept as `target_save`, which is how a rule's parameter spells it."""

    text: str
    place = ""  # for a message: the scenario's own line is enough

    @property
    def names(self) -> dict[str, Any]:
        """Each with the value that it has if nothing gives one, or None."""
        return dict.fromkeys(parse(self.text).names)

    def telling(self, values: Mapping[str, np.ndarray]) -> list[np.ndarray]:
        """Cases that agree in all of these are one roll. They are the expression's largest parts with no dice."""
        found: list[Any] = []
        stack: list[Any] = []  # None for a part that is rolled
        for item in parse(self.text).items:
            if isinstance(item, Term):
                found += [stack.pop() for _ in range(2 if item.comparison else 1)] + [values[n] for n in item.names]
                stack.append(None)
            elif isinstance(item, Operator):
                right, left = stack.pop(), stack.pop()
                stack.append(_operated(item.op, left, right))
                found += [left, right] if stack[-1] is None else []
            else:
                stack.append(values[item.name] if isinstance(item, Name) else np.array(item))
        return [each for each in found + stack if each is not None]

    def bound(self, odds: SetupOdds, values: Values) -> tuple[BoundRoll, list[str]]:
        """With any warnings about how it is read."""
        roll, warnings = bound_roll(self.text, values)
        return BoundRoll(roll), warnings


def _operated(op: Op, left: Any, right: Any) -> Any:
    if left is None or right is None or object in (left.dtype, right.dtype):
        return None
    if op == Op.DIVIDE and right.all():
        return left // right
    return np.asarray(_ON_ARRAYS[op](left, right), np.int64) if op in _ON_ARRAYS else None


@dataclass(frozen=True)
class Coded:
    """A rule, whose parameters are named after stats. It is played from its exact odds."""

    rule: Rule[..., Any]

    @property
    def place(self) -> str:
        code = self.rule.function.__code__
        return f"`{self.rule.__name__}` in {Path(code.co_filename).name}, line {code.co_firstlineno}: "

    @property
    def names(self) -> dict[str, Any]:
        settings = form(self.rule.function, skip=1).settings
        for name, each in settings.items():
            if each.kind not in (int, float, bool):
                raise BadInput(f"the parameter '{name}' is given a stat. Annotate it as int, bool or balance.Roll.")
        defaults = {name.casefold(): each.default for name, each in settings.items()}
        return {name: None if usual is REQUIRED else usual for name, usual in defaults.items()}

    def telling(self, values: Mapping[str, np.ndarray]) -> list[np.ndarray]:
        return list(values.values())

    def bound(self, odds: SetupOdds, values: Values) -> tuple[BoundRoll, list[str]]:
        takes, called = form(self.rule.function, skip=1), f"`{self.rule.__name__}`"
        given = {
            name: each.read(values[name.casefold()], f"{called}: {name}")
            for name, each in takes.settings.items()
            if name.casefold() in values
        }
        chances = odds(self.rule, *takes.arguments(given).values())
        if not chances.is_exact or not math.isclose(sum(chances.values()), 1, abs_tol=1e-6):
            raise BadInput(f"{called} is played from its exact odds, and has none. `balance odds` on it says why.")
        if not all(isinstance(each, int | np.integer | np.bool_) for each in chances):
            raise BadInput(f"{called} must return a whole number, or True or False.")
        outcomes = sorted(each for each in chances if chances[each])
        at_least = list(accumulate(chances[each] for each in reversed(outcomes)))[::-1]
        beyond = tuple(more / reached for reached, more in pairwise(at_least))
        return BoundRoll(Roll(0), tuple(map(int, outcomes)), beyond), []


Source = Written | Coded


def source_of(text: str, named_rules: Mapping[str, Rule[..., Any]]) -> Source | None:
    if text in named_rules:
        return Coded(named_rules[text])
    if text.casefold() == "none":
        return None
    written = Written({"true": "1", "false": "0"}.get(text) or _PREFIX.sub(r"\1_", text))
    if dotted := re.search(r"([^\W\d]\w*)\.([^\W\d]\w*)", written.text):
        raise BadInput(
            f"'{dotted[1]}.' is not known. Write target.{dotted[2]} for the target's, or {dotted[2]} for one's own."
        )
    if parse(written.text).comparison == Op.VERSUS:
        raise BadInput("'vs' is won or lost, and gives no number. Compare the two with > or >=.")
    return written


@lru_cache(maxsize=256)
def _asking(part: Callable[..., int], _source: Source) -> Callable[..., int]:
    """A function for each source, so that one with no exact odds does not cost the others theirs."""

    def roll(dice: Dice, bound: BoundRoll) -> int:
        return part(dice, bound)

    return roll


@lru_cache(maxsize=50_000)
def entry_for(
    odds: SetupOdds, part: Callable[..., int], source: Source, values: tuple[tuple[str, int | str], ...]
) -> tuple[Entry, list[str]]:
    """`part` is the function that plays the roll in a game."""
    roll, warnings = source.bound(odds, dict(values))
    chances = odds(_asking(part, source), roll)
    most = min(max(max(chances), 1), _MOST_MEANS)
    at_least = [sum(chance for value, chance in chances.items() if value >= n) for n in range(1, most)]
    whole = sum(max(value, 0) * chance for value, chance in chances.items())
    return Entry(roll, (0.0, *accumulate(at_least), whole)), warnings
