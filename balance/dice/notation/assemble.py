"""Gives an expression's settings their values, checks its limits, and works out all that needs no dice."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from balance.dice.notation.bounds import Bounds, rolls_of_die, thrown
from balance.dice.notation.parse import parse
from balance.dice.notation.terms import Amount, Name, Operator, Source, Term, after_brackets, with_modifiers
from balance.dice.pools import ENDLESS, never_ends
from balance.dice.program import Op, Step, Throw, operate, pool_of
from balance.dice.stream import DRAW_BUDGET, MOST_DICE, MOST_SIDES

_LARGEST = 2**53
_MOST_ROLLS = DRAW_BUDGET // 5  # on average, so that no sampled game runs out of draws
_MOST_STEPS = 1000


class Assembly(NamedTuple):
    steps: tuple[Step, ...]
    bounds: Bounds
    warnings: list[str]  # worded the same for all values, so that a grid gives each once


class _Part(NamedTuple):
    """Steps that leave one value on the stack, bounds on that value, and what it takes to roll it."""

    steps: tuple[Step, ...]
    bounds: Bounds
    usual: Bounds  # where no die explodes more often than on average
    dice: int = 0
    rolls: float = 0.0

    @classmethod
    def of(cls, number: int) -> "_Part":
        return cls((Step(Op.NUMBER, number),), Bounds(number, number), Bounds(number, number))

    @property
    def is_rolled(self) -> bool:
        return len(self.steps) > 1


def assemble(text: str, values: Mapping[str, int | str]) -> Assembly:
    """A value is a number, or an expression with no settings of its own."""
    assembler = _Assembler(Source(text), values)
    whole = assembler.whole(parse(text).items)
    return Assembly(whole.steps, whole.bounds, [*parse(text).warnings, *assembler.warnings])


class _Assembler:
    def __init__(self, source: Source, values: Mapping[str, int | str]) -> None:
        self.source, self.values = source, values
        self.dice, self.rolls = 0, 0.0
        self.warnings: list[str] = []

    def whole(self, items: Sequence[int | Name | Term | Operator], place: int | None = None) -> _Part:
        """A fault inside a setting's own dice is shown at the setting's `place`."""
        stack: list[_Part] = []
        for item in items:
            at = getattr(item, "at", 0) if place is None else place
            if isinstance(item, int):
                part = _Part.of(item)
            elif isinstance(item, Name):
                value = self.values[item.name]
                part = self.whole(parse(value).items, at) if isinstance(value, str) else _Part.of(value)
            elif isinstance(item, Operator):
                right, left = stack.pop(), stack.pop()
                if item.op == Op.REPEAT:
                    part = self._repeat(at, item.text, left, right)
                else:
                    part = self._operation(at, item.op, left, right)
            else:
                target, count = stack.pop() if item.comparison else None, stack.pop()
                part = self._throw(at, *(self._named(at, item) if item.named else (item, count)), target)
            if max(-part.bounds.low, part.bounds.high) > _LARGEST:
                self.source.refuse(at, f"this can grow too large, past the limit of {_LARGEST:,}. Use smaller numbers.")
            if len(part.steps) > _MOST_STEPS:
                self.source.refuse(at, f"this has more than the limit of {_MOST_STEPS:,} parts. Write it as a rule.")
            stack.append(part)
        return stack[0]

    def _operation(self, at: int, op: Op, left: _Part, right: _Part) -> _Part:
        if op == Op.DIVIDE and right.bounds.low <= 0 <= right.bounds.high:
            self.source.refuse(
                at, "a divisor must stay above zero, or stay below it. Divide by another number, or by max(1, ...)."
            )
        if not (left.is_rolled or right.is_rolled):
            return _Part.of(operate(op, left.bounds.low, right.bounds.low))
        bounds, usual = left.bounds.operated(op, right.bounds), left.usual.operated(op, right.usual)
        steps = (*left.steps, *right.steps, Step(op))
        return _Part(steps, bounds, usual, left.dice + right.dice, left.rolls + right.rolls)

    def _repeat(self, at: int, text: str, times: _Part, each: _Part) -> _Part:
        if times.bounds.high < 0:
            self.source.refuse(at, f"nothing can be rolled {times.bounds.high} times. Repeat it 0 or more times.")
        if not each.dice:
            at_least_none = self._operation(at, Op.HIGHER, times, _Part.of(0))
            return self._operation(at, Op.MULTIPLY, at_least_none, _Part.of(each.bounds.low))
        most = max(times.usual.high, min(times.bounds.high, 1))
        self._spend(at, (most - 1) * each.dice, (most - 1) * each.rolls)
        length = len(each.steps)
        steps = (*times.steps, Step(Op.REPEAT, length), *each.steps, Step(Op.AGAIN, length, Throw(text)))
        bounds, usual = times.bounds.repeated(each.bounds), times.usual.repeated(each.usual)
        return _Part(steps, bounds, usual, times.dice + most * each.dice, times.rolls + most * each.rolls)

    def _named(self, at: int, term: Term) -> tuple[Term, _Part]:
        """The dice that `t!` stands for, and their number. The value is taken as if it stood there in brackets."""
        value = self.values[term.named]
        *count, dice = parse(value).items if isinstance(value, str) else (value,)
        if not isinstance(dice, Term) or dice.comparison:
            self.source.refuse(
                at,
                f"'{term.die}' has a modifier, so it must be one kind of dice, such as d8 or 2d6, and not {value}. "
                f"Where it is a die's sides, write d({term.die}).",
            )
        dice = after_brackets(self.source, dice, term.spans[0])
        for span in term.spans[1:]:
            dice = with_modifiers(self.source, dice, span)
        counted = dice._replace(comparison=term.comparison, target=term.target, spaced=term.spaced)
        return counted, self.whole(count, at)

    def _throw(self, at: int, term: Term, count: _Part, target: _Part | None) -> _Part:
        most = count.bounds.high
        if most < 0:
            self.source.refuse(at, f"{most} dice cannot be rolled. Roll 0 or more.")
        if most > MOST_DICE >= count.usual.high:
            self.source.refuse(
                at,
                f"an exploding number of dice can pass the limit of {MOST_DICE:,}. "
                "Roll them one by one, as in repeat(3d6!>=4, d6>=4).",
            )
        self._spend(at, most, 0)
        throw = self._die(at, term, term.written("" if count.is_rolled or most == 1 else str(most)))
        if target:
            throw = self._counting(at, throw, term, count, target)
        elif term.failures:
            self.source.refuse(at, "'f' takes failures from a count of dice. Give a target too, as in 10d10>=6f1.")
        if never_ends(pool_of(throw, 1)):
            self.source.refuse(
                at, "such a die can never end, since every face is rolled again or explodes. ro and !o do so only once."
            )
        chain, tries = rolls_of_die(pool_of(throw, 1)) if throw.rerolls or throw.explosions else (0, 0)
        self._spend(at, 0, rolls := most * chain * tries)
        steps = (*count.steps, Step(Op.THROW, 0, throw))
        bounds, usual = thrown(count.bounds, throw, usual=False), thrown(count.usual, throw, usual=True)
        return _Part(steps, bounds, usual, count.dice + most, count.rolls + rolls)

    def _spend(self, at: int, dice: int, rolls: float) -> None:
        self.dice, self.rolls = self.dice + dice, self.rolls + rolls
        if self.dice > MOST_DICE:
            self.source.refuse(at, f"this can roll more dice than the limit of {MOST_DICE:,}. Roll fewer.")
        if self.rolls > _MOST_ROLLS:
            self.source.refuse(
                at,
                f"this can take more rolls than the limit of {_MOST_ROLLS:,}. "
                "Roll fewer dice, or have fewer faces explode or be rolled again.",
            )

    def _counting(self, at: int, throw: Throw, term: Term, count: _Part, target: _Part) -> Throw:
        assert term.comparison
        if target.is_rolled:
            self.source.refuse(
                at,
                f"dice are counted against a number, not a roll. To compare the total, write {term.spaced}; "
                "to add a roll to the count, put spaces round the sign.",
            )
        number = target.bounds.low
        resolved = term._replace(sides=throw.sides)
        if not resolved.tells_dice_apart(term.comparison, number) and count.bounds.high > 1:
            total = thrown(count.bounds, throw, usual=False).operated(term.comparison, target.bounds)
            every = term.comparison == Op.AT_MOST
            if total != (every, every):
                self.warnings.append(
                    f"'{term.target}' written with no spaces counts dice, and has a target that "
                    f"{'no single die is above' if every else 'no single die reaches'}. "
                    f"To compare the total, write {term.spaced}."
                )
        low = -_LARGEST if term.comparison == Op.AT_MOST else number
        high = _LARGEST if term.comparison == Op.AT_LEAST else number
        if throw.faces:
            return dataclasses.replace(throw, faces=tuple(int(low <= face <= high) for face in throw.faces))
        each_roll = resolved.counts_each_roll(number)
        return dataclasses.replace(throw, counted=True, hit_low=low, hit_high=high, each_roll=each_roll)

    def _die(self, at: int, term: Term, text: str) -> Throw:
        sides = self._amount(at, term.sides)
        if not 1 <= sides <= MOST_SIDES:
            self.source.refuse(at, f"a die has from 1 side up to the limit of {MOST_SIDES:,} sides, not {sides:,}.")
        amounts = [*term.selections, ("floor", term.floor), ("ceiling", term.ceiling)]
        amounts += zip(("reroll_low", "reroll_high"), term.reroll or ())
        amounts += zip(("fail_low", "fail_high"), term.failures or ())
        fields: dict[str, Any] = {name: self._amount(at, amount) for name, amount in amounts if amount is not None}
        if term.reroll:
            fields["rerolls"] = term.reroll[2]
        if term.explosion:
            on, limit = term.explosion
            explosions = ENDLESS if limit == ENDLESS else self._amount(at, limit)
            fields |= {"explode_on": self._amount(at, on), "explosions": explosions}
        throw = Throw(text, sides, term.faces, keeps_first=term.keeps_first, **fields)
        if throw.floor > throw.ceiling:
            self.source.refuse(at, f"'min' is {throw.floor}, which is above 'max', {throw.ceiling}. Swap them.")
        return throw

    def _amount(self, at: int, amount: Amount) -> int:
        value = self.values[amount] if isinstance(amount, str) else amount
        if isinstance(value, str):
            if not value.removeprefix("1").removeprefix("d").isdecimal() or "d" not in value or value.endswith("d66"):
                self.source.refuse(at, f"'{amount}' stands inside a die, so it cannot be {value}. Give a number.")
            value = int(value.partition("d")[2])
        if not 0 <= value <= _LARGEST:
            self.source.refuse(at, f"{value:,} will not do inside a die. Give a number from 0 to {MOST_SIDES:,}.")
        return value
