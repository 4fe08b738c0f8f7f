"""Gives an expression's settings their values, checks its limits, and works out all that needs no dice."""

import dataclasses
from collections.abc import Mapping
from typing import NamedTuple

from balance.dice.pools import ENDLESS, never_ends
from balance.dice.stream import DRAW_BUDGET, MOST_DICE, MOST_SIDES
from balance.notation.parse import parse
from balance.notation.program import Op, Program, Step, Throw, operate, pool_of
from balance.notation.terms import Amount, Expression, Name, Operator, Source, Term

_LARGEST = 2**53
_MOST_ROLLS = DRAW_BUDGET // 5  # on average, so that no sampled game runs out of draws
_MOST_STEPS = 1000


class _Part(NamedTuple):
    """Steps that leave one value on the stack, and bounds on that value."""

    steps: tuple[Step, ...]
    low: int
    high: int

    @classmethod
    def of(cls, number: int) -> "_Part":
        return cls((Step(Op.NUMBER, number),), number, number)

    @property
    def is_rolled(self) -> bool:
        return len(self.steps) > 1


def assemble(text: str, expression: Expression, values: Mapping[str, int | str]) -> Program:
    """A value is a number, or an expression with no settings of its own."""
    return Program(_Assembler(Source(text), values).whole(expression).steps)


class _Assembler:
    def __init__(self, source: Source, values: Mapping[str, int | str]) -> None:
        self.source, self.values = source, values
        self.dice, self.rolls = 0, 0.0

    def whole(self, expression: Expression, place: int | None = None) -> _Part:
        """A fault inside a setting's own dice is shown at the setting's `place`."""
        stack: list[_Part] = []
        for item in expression.items:
            at = getattr(item, "at", 0) if place is None else place
            if isinstance(item, int):
                part = _Part.of(item)
            elif isinstance(item, Name):
                value = self.values[item.name]
                part = self.whole(parse(value), at) if isinstance(value, str) else _Part.of(value)
            elif isinstance(item, Operator):
                right = stack.pop()
                part = self._operation(at, item.op, stack.pop(), right)
            else:
                target = stack.pop() if item.comparison else None
                part = self._throw(at, item, stack.pop(), target)
            if max(-part.low, part.high) > _LARGEST or len(part.steps) > _MOST_STEPS:
                self.source.refuse(at, "this grows too large. Use smaller numbers, or fewer terms.")
            stack.append(part)
        return stack[0]

    def _operation(self, at: int, op: Op, left: _Part, right: _Part) -> _Part:
        if op == Op.DIVIDE and right.low <= 0 <= right.high:
            self.source.refuse(at, "this can divide by zero. Divide by another number.")
        if not (left.is_rolled or right.is_rolled):
            return _Part.of(operate(op, left.low, right.low))
        corners = [operate(op, a, b) for a in (left.low, left.high) for b in (right.low, right.high)]
        low, high = (0, 1) if op >= Op.AT_LEAST else (min(corners), max(corners))
        return _Part((*left.steps, *right.steps, Step(op)), low, high)

    def _throw(self, at: int, term: Term, count: _Part, target: _Part | None) -> _Part:
        if count.high < 0:
            self.source.refuse(at, f"{count.high} dice cannot be rolled. Roll 0 or more.")
        self.dice += count.high
        if self.dice > MOST_DICE:
            self.source.refuse(at, f"this can roll more dice than the limit of {MOST_DICE:,}. Roll fewer.")
        throw = self._die(at, term, f"{'' if count.is_rolled or count.low == 1 else count.low}{term.text}")
        if target:
            if target.is_rolled:
                self.source.refuse(at, "dice are counted against a number, not a roll. For totals, add spaces.")
            throw = _counting(throw, term, target.low)
        self._check_ends(at, throw, count.high)
        rolls = 1 + (DRAW_BUDGET if throw.explosions == ENDLESS else min(throw.explosions, DRAW_BUDGET))
        faces = throw.faces or (0, rolls if throw.counted else rolls * throw.sides)
        ends = [face * dice for face in (min(faces), max(faces)) for dice in (max(count.low, 0), count.high)]
        return _Part((*count.steps, Step(Op.THROW, 0, throw)), min(ends), max(ends))

    def _die(self, at: int, term: Term, text: str) -> Throw:
        sides = self._amount(at, term.sides)
        if not 1 <= sides <= MOST_SIDES:
            self.source.refuse(at, f"a die has from 1 side up to the limit of {MOST_SIDES:,} sides, not {sides:,}.")
        fields = {name: self._amount(at, amount) for name, amount in term.selections}
        if term.reroll:
            low, high, times = term.reroll
            fields |= {"reroll_low": self._amount(at, low), "reroll_high": self._amount(at, high), "rerolls": times}
        if term.explosion:
            on, limit = term.explosion
            explosions = ENDLESS if limit == ENDLESS else self._amount(at, limit)
            fields |= {"explode_on": self._amount(at, on), "explosions": explosions}
        return Throw(text, sides, term.faces, **fields)  # type: ignore[arg-type]

    def _amount(self, at: int, amount: Amount) -> int:
        value = self.values[amount] if isinstance(amount, str) else amount
        if isinstance(value, str):
            if not value.removeprefix("1").removeprefix("d").isdecimal() or "d" not in value:
                self.source.refuse(at, f"'{amount}' stands inside a die, so it cannot be {value}. Give a number.")
            value = int(value.partition("d")[2])
        if not 0 <= value <= _LARGEST:
            self.source.refuse(at, f"{value:,} will not do inside a die. Give a number from 0 to {MOST_SIDES:,}.")
        return value

    def _check_ends(self, at: int, throw: Throw, count: int) -> None:
        if never_ends(pool_of(throw, count)):
            self.source.refuse(
                at, "this roll can never end, since every face is rolled again or explodes. ro and !o do so only once."
            )
        if not (throw.rerolls or throw.explosions):
            return
        again = range(throw.reroll_low, throw.reroll_high + 1) if throw.rerolls == ENDLESS else ()
        standing = [face for face in range(1, throw.sides + 1) if face not in again]
        quiet = sum(face < throw.explode_on for face in standing)
        chain = len(standing) / quiet if quiet else DRAW_BUDGET
        if throw.explosions != ENDLESS:
            chain = min(chain, throw.explosions + 1)
        self.rolls += count * chain * throw.sides / len(standing)
        if self.rolls > _MOST_ROLLS:
            self.source.refuse(at, f"this takes more rolls than the limit of {_MOST_ROLLS:,}. Roll fewer faces again.")


def _counting(throw: Throw, term: Term, target: int) -> Throw:
    low = -_LARGEST if term.comparison == Op.AT_MOST else target
    high = _LARGEST if term.comparison == Op.AT_LEAST else target
    if throw.faces:
        return dataclasses.replace(throw, faces=tuple(int(low <= face <= high) for face in throw.faces))
    each_roll = not term.compounds and not term.selections and target <= throw.sides
    return dataclasses.replace(throw, counted=True, hit_low=low, hit_high=high, each_roll=each_roll)
