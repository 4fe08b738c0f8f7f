"""A pool of dice that may be rolled again, explode, be dropped and be counted, in that order."""

from typing import Any, NamedTuple

ENDLESS = -1  # as a number of times


class Reroll(NamedTuple):
    """A face from `low` to `high` is rolled again, at most `times` times."""

    low: int
    high: int
    times: int


class Explosion(NamedTuple):
    """A face of `on` or more adds another roll to the same die, at most `times` times."""

    on: int
    times: int


class Drop(NamedTuple):
    lowest: int
    highest: int


class Hits(NamedTuple):
    """Count the dice from `low` to `high` in place of adding them up, or with `each_roll` an exploding die's rolls."""

    counted: bool
    low: int
    high: int
    each_roll: bool


class Pool(NamedTuple):
    dice: int
    sides: int
    reroll: Reroll
    explosion: Explosion
    drop: Drop
    hits: Hits


NO_REROLL, NO_EXPLOSION, KEEP_ALL, ADD_UP = Reroll(1, 0, 0), Explosion(0, 0), Drop(0, 0), Hits(False, 0, 0, False)


class Scratch(list[int]):
    """Room for up to 1,000 numbers. Compiled code, which allocates nothing, keeps them on its stack."""

    def __init__(self, size: int) -> None:
        super().__init__([0] * size)


def never_ends(pool: Pool) -> bool:
    """Whether every face is rolled again or explodes, without end."""
    reroll, explosion = pool.reroll, pool.explosion
    last_quiet = min(explosion.on - 1, pool.sides) if explosion.times == ENDLESS else pool.sides
    return last_quiet < 1 or (reroll.times == ENDLESS and reroll.low <= 1 and reroll.high >= last_quiet)


def check_modifiers(pool: Pool) -> None:
    if pool.dice > 1000 or not 1 <= pool.sides <= 1000:
        raise ValueError("one roll has at most 1,000 dice, each with from 1 to 1,000 sides")
    if never_ends(pool):
        raise ValueError("this roll can never end, since every face is rolled again or explodes")


def roll_pool(dice: Any, pool: Pool) -> int:
    check_modifiers(pool)
    score = 0
    if pool.drop.lowest <= 0 and pool.drop.highest <= 0:
        for _ in range(pool.dice):
            score += worth_of_die(pool.hits, _roll_die(dice, pool))
        return score
    rising = Scratch(pool.dice)
    for rolled in range(pool.dice):
        die, place = _roll_die(dice, pool), rolled
        while place > 0 and rising[place - 1] > die:
            rising[place] = rising[place - 1]
            place -= 1
        rising[place] = die
    for place in range(max(pool.drop.lowest, 0), pool.dice - max(pool.drop.highest, 0)):
        score += worth_of_die(pool.hits, rising[place])
    return score


def worth_of_roll(hits: Hits, face: int) -> int:
    return int(hits.low <= face <= hits.high) if hits.each_roll else face


def worth_of_die(hits: Hits, die: int) -> int:
    return int(hits.low <= die <= hits.high) if hits.counted and not hits.each_roll else die


def _roll_die(dice: Any, pool: Pool) -> int:
    die = explosions = 0
    while True:
        face, rerolls = dice.roll(pool.sides), 0
        while rerolls != pool.reroll.times and pool.reroll.low <= face <= pool.reroll.high:
            face, rerolls = dice.roll(pool.sides), rerolls + 1
        die += worth_of_roll(pool.hits, face)
        if explosions == pool.explosion.times or face < pool.explosion.on:
            return die
        explosions += 1
