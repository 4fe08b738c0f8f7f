"""An expression as data. One rule plays them all, so nothing is compiled again for a new expression."""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from dataclasses import dataclass
from enum import IntEnum
from functools import partial
from itertools import accumulate

from balance.contract import Contest
from balance.dice import Dice, rule
from balance.dice.pools import Drop, Explosion, Hits, Pool, Reroll, Scratch
from balance.engine.exact.odds import Odds, check_size
from balance.engine.exact.pools import Reach, Weights, combined, face_total_odds, pool_odds

_WIN, _LOSS, _DRAW = Contest.WIN.value, Contest.LOSS.value, Contest.DRAW.value


class Op(IntEnum):
    NUMBER = 0
    THROW = 1
    ADD = 2
    SUBTRACT = 3
    MULTIPLY = 4
    DIVIDE = 5
    HIGHER = 6
    LOWER = 7
    AT_LEAST = 8  # this and all that follow are comparisons
    MORE = 9
    AT_MOST = 10
    LESS = 11
    EQUAL = 12
    UNEQUAL = 13
    VERSUS = 14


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


@dataclass(frozen=True)
class Step:
    """Puts `number` on the stack, throws as many dice as the stack's top says, or operates on the top two."""

    op: Op
    number: int = 0
    throw: Throw = Throw("")


@dataclass(frozen=True)
class Program:
    steps: tuple[Step, ...]


@rule
def roll(dice: Dice, program: Program) -> int:
    stack, top = Scratch(len(program.steps)), -1
    for step in program.steps:
        if step.op == Op.NUMBER:
            top += 1
            stack[top] = step.number
        elif step.op == Op.THROW:
            stack[top] = _throw(dice, step.throw, stack[top])
            dice.note("{} gives {}", step.throw.text, stack[top])
        else:
            top -= 1
            stack[top] = operate(step.op, stack[top], stack[top + 1])
    return stack[0]


def _throw(dice: Dice, throw: Throw, count: int) -> int:
    if len(throw.faces):
        return dice.face_total(count, throw.faces)
    if throw.rerolls or throw.explosions or drops_dice(throw):
        return dice.pool(pool_of(throw, count))
    if throw.counted and throw.hit_high < throw.sides:
        return dice.pool(pool_of(throw, count))
    return dice.successes(count, throw.sides, throw.hit_low) if throw.counted else dice.total(count, throw.sides)


def drops_dice(throw: Throw) -> bool:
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
    if left == right:
        return int(op in (Op.AT_LEAST, Op.AT_MOST, Op.EQUAL))
    if left > right:
        return int(op in (Op.AT_LEAST, Op.MORE, Op.UNEQUAL))
    return int(op in (Op.AT_MOST, Op.LESS, Op.UNEQUAL))


def _table(program: Program, reach: Reach) -> Odds:
    """No throw is used twice, so the stack can hold the odds of each part in place of its value."""
    stack: list[Weights] = []
    cut: list[Odds] = []
    throws = sum(step.throw.explosions != 0 for step in program.steps)
    reach = reach._replace(beyond=reach.beyond / max(throws, 1))
    for step in program.steps:
        if step.op == Op.NUMBER:
            stack.append({step.number: 1})
        elif step.op == Op.THROW:
            odds = _throw_odds(step.throw, stack.pop(), reach)
            stack.append(dict(zip(odds.values, odds.weights)))
            cut += [odds] if odds.beyond else []
        elif step.op >= Op.AT_LEAST:
            stack[-2:] = [_compared(step.op, stack[-2], stack[-1])]
        else:
            stack[-2:] = [combined(stack[-2], stack[-1], partial(operate, step.op), reach)]
    odds = Odds.of(stack[0])
    check_size(len(odds.values), odds.total.bit_length())
    return odds._replace(beyond=sum(each.beyond for each in cut), depth=min((each.depth for each in cut), default=0))


def _throw_odds(throw: Throw, counts: Weights, reach: Reach) -> Odds:
    parts = []
    for count in counts:
        reach.check()
        parts.append(
            face_total_odds(count, throw.faces, reach) if throw.faces else pool_odds(pool_of(throw, count), reach)
        )
    if len(parts) == 1:
        return parts[0]
    common, total = math.lcm(*(part.total for part in parts)), sum(counts.values())
    mixed: Weights = defaultdict(int)
    for part, share in zip(parts, counts.values()):
        reach.check()
        scale = share * common // part.total
        for value, weight in zip(part.values, part.weights):
            mixed[value] += weight * scale
    beyond = sum(share / total * part.beyond for part, share in zip(parts, counts.values()))
    return Odds.of(mixed)._replace(beyond=beyond, depth=min((part.depth for part in parts if part.beyond), default=0))


def _compared(op: Op, left: Weights, right: Weights) -> Weights:
    """A comparison depends only on which side is higher, so it needs no visit to each pair."""
    values = sorted(right)
    under = [0, *accumulate(right[value] for value in values)]
    weights: Weights = defaultdict(int)
    for value, weight in left.items():
        lower, not_higher = under[bisect_left(values, value)], under[bisect_right(values, value)]
        for lead, ways in ((1, lower), (0, not_higher - lower), (-1, under[-1] - not_higher)):
            weights[operate(op, lead, 0)] += weight * ways
    return weights


roll.table = _table
