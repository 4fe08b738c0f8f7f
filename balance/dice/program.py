"""An expression as data. One function plays them all, so nothing is compiled again for a new expression."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Any

from balance.dice.pools import NO_EXTRAS, Drop, Explosion, Extras, Hits, Pool, Reroll, Scratch, roll_pool

_WIN, _LOSS, _DRAW = range(3)  # the values of `Contest`, which lies a layer above


class Op(IntEnum):
    NUMBER = 0
    THROW = 1
    REPEAT = 2
    AGAIN = 3
    ADD = 4
    SUBTRACT = 5
    MULTIPLY = 6
    DIVIDE = 7
    HIGHER = 8
    LOWER = 9
    AT_LEAST = 10  # this and all that follow are comparisons
    MORE = 11
    AT_MOST = 12
    LESS = 13
    EQUAL = 14
    UNEQUAL = 15
    VERSUS = 16


# The comparisons that hold in each case, a bit for each, since a test of the dice cannot be foreseen.
_IF_EQUAL = 1 << Op.AT_LEAST | 1 << Op.AT_MOST | 1 << Op.EQUAL
_IF_MORE = 1 << Op.AT_LEAST | 1 << Op.MORE | 1 << Op.UNEQUAL
_IF_LESS = 1 << Op.AT_MOST | 1 << Op.LESS | 1 << Op.UNEQUAL


@dataclass(frozen=True)
class Throw:
    """A pool, but for its number of dice, which may itself be rolled."""

    text: str
    sides: int = 0
    faces: tuple[int, ...] = ()  # of a custom die, which takes none of what follows
    reroll_low: int = 1
    reroll_high: int = 0
    rerolls: int = 0
    explode_on: int = 0
    explosions: int = 0
    drop_lowest: int = 0
    drop_highest: int = 0
    keep_highest: int = -1  # -1: all
    keep_lowest: int = -1
    counted: bool = False
    hit_low: int = 0
    hit_high: int = 0
    each_roll: bool = False
    fail_low: int = 1
    fail_high: int = 0
    floor: int = 0
    ceiling: int = NO_EXTRAS.ceiling
    keeps_first: bool = False


@dataclass(frozen=True)
class Step:
    """Puts `number` on the stack, throws as many dice as the stack's top says, or operates on the top two.

    The `number` steps between REPEAT and AGAIN are played as often as the stack's top says, and added up.
    """

    op: Op
    number: int = 0
    throw: Throw = Throw("")


@dataclass(frozen=True)
class Program:
    steps: tuple[Step, ...]


def play_program(dice: Any, program: Program, with_notes: bool) -> int:
    stack, top, at = Scratch(len(program.steps)), -1, 0
    while at < len(program.steps):
        step, at = program.steps[at], at + 1
        if step.op == Op.NUMBER:
            top += 1
            stack[top] = step.number
        elif step.op == Op.THROW:
            stack[top] = _throw(dice, step.throw, stack[top])
        elif step.op == Op.REPEAT:
            if stack[top] > 0:  # the repeats that are left now lie under their total so far
                top += 1
            else:
                at += step.number + 1
            stack[top] = 0
        elif step.op == Op.AGAIN:
            top -= 1
            stack[top] += stack[top + 1]
            stack[top - 1] -= 1
            if stack[top - 1]:
                at -= step.number + 1
                continue
            top -= 1
            stack[top] = stack[top + 1]
        else:
            top -= 1
            stack[top] = operate(step.op, stack[top], stack[top + 1])
        if with_notes and (step.op == Op.THROW or step.op == Op.AGAIN):
            dice.note("{} gives {}", step.throw.text, stack[top])
    return stack[0]


def _throw(dice: Any, throw: Throw, count: int) -> int:
    if len(throw.faces):
        return dice.face_total(count, throw.faces)
    rescored = throw.floor > 1 or throw.ceiling < throw.sides or throw.fail_low <= throw.fail_high
    counts_low_faces = throw.counted and throw.hit_high < throw.sides
    if throw.rerolls or throw.explosions or _drops_dice(throw) or rescored or counts_low_faces:
        return roll_pool(dice, pool_of(throw, count), extras_of(throw))
    return dice.successes(count, throw.sides, throw.hit_low) if throw.counted else dice.total(count, throw.sides)


def _drops_dice(throw: Throw) -> bool:
    return max(throw.drop_lowest, throw.drop_highest) > 0 or max(throw.keep_highest, throw.keep_lowest) >= 0


def pool_of(throw: Throw, count: int) -> Pool:
    lowest = throw.drop_lowest if throw.keep_highest < 0 else max(count - throw.keep_highest, 0)
    highest = throw.drop_highest if throw.keep_lowest < 0 else max(count - throw.keep_lowest, 0)
    return Pool(
        count,
        throw.sides,
        Reroll(throw.reroll_low, throw.reroll_high, throw.rerolls),
        Explosion(throw.explode_on, throw.explosions),
        Drop(lowest, highest),
        Hits(throw.counted, throw.hit_low, throw.hit_high, throw.each_roll),
    )


def extras_of(throw: Throw) -> Extras:
    return Extras(throw.floor, throw.ceiling, throw.fail_low, throw.fail_high, throw.keeps_first)


def operate(op: Op, left: int, right: int) -> int:
    if op == Op.ADD:
        return left + right
    if op == Op.SUBTRACT:
        return left - right
    if op == Op.MULTIPLY:
        return left * right
    if op == Op.DIVIDE:
        return left // right
    if op == Op.HIGHER:
        return max(left, right)
    if op == Op.LOWER:
        return min(left, right)
    if op == Op.VERSUS:
        return _WIN if left > right else _LOSS if left < right else _DRAW
    return (_IF_EQUAL * (left == right) + _IF_MORE * (left > right) + _IF_LESS * (left < right)) >> op.value & 1
