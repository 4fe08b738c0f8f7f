"""The least and the most that each part of an expression can come to."""

import math
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from balance.dice.pools import ENDLESS, Extras, Pool, worth_of_die, worth_of_roll
from balance.dice.program import Op, Throw, extras_of, operate, pool_of
from balance.dice.stream import DRAW_BUDGET


class Bounds(NamedTuple):
    low: int
    high: int

    @classmethod
    def around(cls, values: Iterable[int]) -> "Bounds":
        ordered = sorted(values)
        return cls(ordered[0], ordered[-1])

    def operated(self, op: Op, other: "Bounds") -> "Bounds":
        corners = [operate(op, left, right) for left in self for right in other]
        may_tie = op >= Op.AT_LEAST and self.low <= other.high and other.low <= self.high
        return Bounds.around([*corners, operate(op, 0, 0)] if may_tie else corners)

    def repeated(self, each: "Bounds") -> "Bounds":
        """Every repeat takes a draw, so no game has more of them than its budget."""
        return Bounds.around(min(max(times, 0), DRAW_BUDGET) * value for times in self for value in each)


@lru_cache(maxsize=4096)  # the rows of a sheet share their dice
def thrown(counts: Bounds, throw: Throw, usual: bool) -> Bounds:
    """With `usual`, a die explodes no more often than it does on average."""
    die = Bounds.around(throw.faces) if throw.faces else _die(pool_of(throw, 1), extras_of(throw), usual)
    return Bounds.around(count - sum(pool_of(throw, count).drop) for count in counts).repeated(die)


@lru_cache(maxsize=1024)
def rolls_of_die(pool: Pool) -> tuple[float, float]:
    """On average: the faces that one die adds up, and the rolls that it takes for each."""
    standing = _standing(pool)
    quiet = sum(face < pool.explosion.on for face in standing)
    chain = len(standing) / quiet if quiet else DRAW_BUDGET
    if pool.explosion.times != ENDLESS:
        chain = min(chain, pool.explosion.times + 1)
    return chain, pool.sides / len(standing)


def _standing(pool: Pool) -> list[int]:
    again = range(pool.reroll.low, pool.reroll.high + 1) if pool.reroll.times == ENDLESS else ()
    return [face for face in range(1, pool.sides + 1) if face not in again]


@lru_cache(maxsize=1024)
def _die(pool: Pool, extras: Extras, usual: bool) -> Bounds:
    (on, times), hits = pool.explosion, pool.hits
    more = min(DRAW_BUDGET if times == ENDLESS else times, DRAW_BUDGET)
    more = min(more, math.ceil(rolls_of_die(pool)[0]) - 1) if usual else more
    values = {worth_of_roll(hits, extras, face) for face in _standing(pool) if face < on or not times}
    if loud := [worth_of_roll(hits, extras, face) for face in _standing(pool) if face >= on and times]:
        last = Bounds.around(values if times == ENDLESS else [*values, *loud])
        low, high = Bounds.around([*values, *(end + more * each for end in last for each in Bounds.around(loud))])
        edges = (
            each + step for each in (hits.low, hits.high, extras.fail_low, extras.fail_high) for step in (-1, 0, 1)
        )
        values = {low, high, *(min(max(edge, low), high) for edge in edges)}
    return Bounds.around(worth_of_die(hits, extras, value) for value in values)
