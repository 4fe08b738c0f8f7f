"""The exact odds of a pool, without a visit to each way in which its dice can fall."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from balance.dice.pools import ENDLESS, NO_EXTRAS, Extras, Pool, check_modifiers, worth_of_die, worth_of_roll
from balance.dice.stream import check_pool
from balance.engine.exact.odds import Odds, Unsolvable, check_size, success_odds, total_odds

Weights = dict[int, int]
_MOST_PACKED_BITS = 20_000_000
_MOST_PACKED_WORK = 6e10  # over twice what the solver's time allows, so nobody waits to be refused


class Reach(NamedTuple):
    """How far a solution goes."""

    beyond: float  # an explosion is followed until less chance than this lies beyond it
    check: Callable[[], None]  # stops work that takes too long


def pool_odds(pool: Pool, reach: Reach, extras: Extras = NO_EXTRAS) -> Odds:
    check_pool(pool.dice, pool.sides)
    check_modifiers(pool)
    count, hits = int(pool.dice), pool.hits
    lowest, highest = (max(int(each), 0) for each in pool.drop)
    if lowest + highest >= count:
        return Odds((0,), (1,), 1)
    if not (pool.reroll.times or pool.explosion.times or lowest or highest or extras != NO_EXTRAS):
        if not hits.counted:
            return total_odds(count, pool.sides)
        good = len(range(max(hits.low, 1), min(hits.high, pool.sides) + 1))
        return success_odds(count, pool.sides, pool.sides + 1 - good)
    faces = _faces(pool)
    depth, beyond = _cut_off(pool, faces, reach.beyond)
    if not (lowest or highest):
        weights = _sum_of(count, _worths(pool, extras, _exploded(pool, extras, faces, depth, reach)), reach)
    elif highest < lowest:  # start from the end that reaches the last kept die sooner
        weights = _sum_of_kept(count, _ranked(pool, extras, faces, depth, reach)[::-1], highest, count - lowest, reach)
    else:
        weights = _sum_of_kept(count, _ranked(pool, extras, faces, depth, reach), lowest, count - highest, reach)
    return Odds.of(weights)._replace(beyond=beyond, depth=depth if beyond else 0)


def face_total_odds(count: int, faces: Sequence[int], reach: Reach) -> Odds:
    check_pool(count, len(faces))
    return Odds.of(_sum_of(max(int(count), 0), _merged((face, 1) for face in faces), reach))


def combined(left: Weights, right: Weights, operation: Callable[[int, int], int], reach: Reach) -> Weights:
    """The weights of an operation on two independent rolls."""
    weights: Weights = defaultdict(int)
    total = sum(left.values()) * sum(right.values())
    for first, first_weight in left.items():
        reach.check()
        check_size(len(weights), total.bit_length())
        for second, second_weight in right.items():
            weights[operation(first, second)] += first_weight * second_weight
    return weights


def _merged(pairs: Iterable[tuple[int, int]]) -> Weights:
    weights: Weights = defaultdict(int)
    for value, weight in pairs:
        weights[value] += weight
    return weights


def _faces(pool: Pool) -> Weights:
    """One roll, after any rerolls."""
    (low, high, times), sides = pool.reroll, int(pool.sides)
    again = range(max(low, 1), min(high, sides) + 1)
    if times == ENDLESS:
        return {face: 1 for face in range(1, sides + 1) if face not in again}
    last = len(again) ** times
    earlier = sum(len(again) ** done * sides ** (times - done) for done in range(times))
    return {face: last if face in again else last + earlier for face in range(1, sides + 1)}


def _cut_off(pool: Pool, faces: Weights, allowed: float) -> tuple[int, float]:
    """How many explosions of a die to follow, and the chance that any die of the pool has more."""
    on, times = pool.explosion
    chance = sum(weight for face, weight in faces.items() if face >= on) / sum(faces.values())
    if not times or not chance:
        return 0, 0.0
    needed = math.inf if chance == 1 else max(1, math.floor(math.log(0.99 * allowed / pool.dice, chance)))
    if times != ENDLESS and times <= needed:
        return int(times), 0.0
    return int(needed), -math.expm1(pool.dice * math.log1p(-(chance ** (needed + 1))))


def _exploded(pool: Pool, extras: Extras, faces: Weights, depth: int, reach: Reach) -> Weights:
    """One die. Its roll number `depth` + 1 stands even if it would explode."""
    rolls = [
        (worth_of_roll(pool.hits, extras, face), weight, face >= pool.explosion.on) for face, weight in faces.items()
    ]
    loud = _merged((worth, weight) for worth, weight, explodes in rolls if explodes)
    die = _merged((worth, weight) for worth, weight, _ in rolls)
    for _ in range(depth):
        scale, die = sum(die.values()), combined(loud, die, int.__add__, reach)
        for worth, weight, explodes in rolls:
            if not explodes:
                die[worth] += weight * scale
    return die


def _worths(pool: Pool, extras: Extras, die: Weights) -> Weights:
    return _merged((worth_of_die(pool.hits, extras, value), die[value]) for value in sorted(die))


def _ranked(pool: Pool, extras: Extras, faces: Weights, depth: int, reach: Reach) -> list[tuple[Weights, int]]:
    """Each value that dice are sorted by, lowest first: what a kept die with it may be worth, and its weight."""
    if not (extras.keeps_first and depth):
        die = _exploded(pool, extras, faces, depth, reach)
        return [({worth_of_die(pool.hits, extras, value): 1}, die[value]) for value in sorted(die)]
    onward = _exploded(pool, extras, faces, depth - 1, reach)
    nothing, ranked = {0: sum(onward.values())}, []
    for face, weight in faces.items():
        more = onward if face >= pool.explosion.on else nothing
        ranked.append(
            (
                _worths(pool, extras, combined({worth_of_roll(pool.hits, extras, face): 1}, more, int.__add__, reach)),
                weight,
            )
        )
    return ranked


def _sum_of(count: int, die: Weights, reach: Reach) -> Weights:
    """The coefficients of a polynomial's power, by the recurrence that its derivative gives."""
    least, span = min(die), max(die) - min(die)
    if count == 1 or span > 20 * len(die):  # a few faces far apart leave most coefficients zero
        weights = {0: 1}
        for _ in range(count):
            weights = combined(die, weights, int.__add__, reach)
        return weights
    check_size(count * span, count * math.log2(sum(die.values())))
    terms = sorted((value - least, weight) for value, weight in die.items())[1:]
    ways = [die[least] ** count]
    for k in range(1, count * span + 1):
        reach.check()
        onward = sum(((count + 1) * step - k) * weight * ways[k - step] for step, weight in terms if step <= k)
        ways.append(onward // (k * die[least]))
    return dict(enumerate(ways, count * least))


def _sum_of_kept(count: int, ranked: list[tuple[Weights, int]], first: int, end: int, reach: Reach) -> Weights:
    """The sum of the dice at places `first` up to `end`, when they are sorted as `ranked` is.

    Each value in turn is given to some of the dice still unplaced. The weights of all sums lie side by side in one
    long integer, so that adding to a sum is a shift.
    """
    unseen, least = sum(weight for _, weight in ranked), min(0, *(min(worths) for worths, _ in ranked))
    sums = (end - first) * (max(max(worths) for worths, _ in ranked) - least) + 1
    bits = count * math.log2(unseen) + (end - first) * math.log2(sum(ranked[0][0].values()))
    width = math.ceil(bits / 8) + 1  # of one weight, in bytes
    is_slow = len(ranked) * end * (end - first) * sums * width > _MOST_PACKED_WORK
    if is_slow or sums * width * 8 > _MOST_PACKED_BITS or sums * width * 8 * end > 50 * _MOST_PACKED_BITS:
        raise Unsolvable("it is too large, with so many ways for the kept dice to add up")
    by_placed, finished = [1] + [0] * (end - 1), 0
    for worths, weight in ranked:
        unseen, lowest = unseen - weight, min(worths)
        shift = 8 * width * (lowest - least)
        spread = sum(ways << 8 * width * (worth - lowest) for worth, ways in worths.items())  # 1 for a single worth
        for placed in reversed(range(end)):
            if not (so_far := by_placed[placed]):
                continue
            left, kept_from = count - placed, max(placed, first)
            finishing = (unseen + weight) ** left - unseen**left
            for more in range(1, end - placed):
                reach.check()
                ways, kept = math.comb(left, more) * weight**more, max(placed + more - kept_from, 0)
                finishing -= ways * unseen ** (left - more)
                by_placed[placed + more] += so_far * (ways * spread**kept) << shift * kept
            reach.check()
            finished += so_far * (finishing * spread ** (end - kept_from)) << shift * (end - kept_from)
    packed = finished.to_bytes(sums * width, "little")
    return {
        total + least * (end - first): int.from_bytes(packed[total * width : (total + 1) * width], "little")
        for total in range(sums)
    }
