"""The exact odds of a dice expression, part by part."""

import math
import operator
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from balance.dice.program import Op, Program, Step, Throw, extras_of, operate, pool_of
from balance.engine.exact.odds import Odds, check_size
from balance.engine.exact.pools import Reach, Weights, combined, face_total_odds, pool_odds


class _Cut(NamedTuple):
    """Where one throw's exploding dice were cut off, as in `Odds`."""

    beyond: float
    depth: int


def program_odds(program: Program, reach: Reach) -> Odds:
    throws = sum(step.throw.explosions != 0 for step in program.steps)
    weights, cuts = _solved(program.steps, reach._replace(beyond=reach.beyond / max(throws, 1)))
    odds = Odds.of(weights)
    check_size(len(odds.values), odds.total.bit_length())
    return odds._replace(beyond=sum(cut.beyond for cut in cuts), depth=min((cut.depth for cut in cuts), default=0))


def _solved(steps: Sequence[Step], reach: Reach) -> tuple[Weights, list[_Cut]]:
    """No throw is used twice, so the stack can hold the odds of each part in place of its value."""
    stack: list[Weights] = []
    cuts: list[_Cut] = []
    at = 0
    while at < len(steps):
        step, at = steps[at], at + 1
        if step.op == Op.NUMBER:
            stack.append({step.number: 1})
        elif step.op == Op.THROW:
            odds = _throw_odds(step.throw, stack.pop(), reach)
            stack.append(dict(zip(odds.values, odds.weights)))
            cuts += [_Cut(odds.beyond, odds.depth)] if odds.beyond else []
        elif step.op == Op.REPEAT:
            counts = stack.pop()
            mean = sum(max(count, 0) * weight for count, weight in counts.items()) / sum(counts.values())
            once, within = _solved(steps[at : at + step.number], reach._replace(beyond=reach.beyond / max(mean, 1)))
            stack.append(_repeated(counts, once, reach))
            cuts += [_Cut(cut.beyond * mean, cut.depth) for cut in within if mean]
            at += step.number + 1
        elif step.op >= Op.AT_LEAST:
            stack[-2:] = [_compared(step.op, stack[-2], stack[-1])]
        else:
            stack[-2:] = [combined(stack[-2], stack[-1], partial(operate, step.op), reach)]
    return stack[0], cuts


def _repeated(counts: Weights, once: Weights, reach: Reach) -> Weights:
    """Horner's rule: the most repeats go first, and each smaller count joins in when that many are left."""
    odds = Odds.of(once)
    once, weights, scale = dict(zip(odds.values, odds.weights)), defaultdict[int, int](int), 1
    for count in range(max(counts), 0, -1):
        if count in counts:
            weights[0] += counts[count] * scale
        weights, scale = defaultdict(int, combined(once, weights, operator.add, reach)), scale * odds.total
    weights[0] += scale * sum(weight for count, weight in counts.items() if count <= 0)
    return {value: weight for value, weight in weights.items() if weight}


def _throw_odds(throw: Throw, counts: Weights, reach: Reach) -> Odds:
    parts = []
    for count in counts:
        reach.check()
        parts.append(
            face_total_odds(count, throw.faces, reach)
            if throw.faces
            else pool_odds(pool_of(throw, count), reach, extras_of(throw))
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
