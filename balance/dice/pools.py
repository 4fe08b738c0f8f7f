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


class Extras(NamedTuple):
    """The modifiers that only notation has."""

    floor: int  # a lower face counts as this, though it is rolled again and explodes as it fell
    ceiling: int
    fail_low: int  # each die from here to `fail_high` takes 1 from a count
    fail_high: int
    keeps_first: bool  # dice are dropped by their first face, and only the others explode


NO_EXTRAS = Extras(0, 2**53, 1, 0, False)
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


def roll_pool(dice: Any, pool: Pool, extras: Extras = NO_EXTRAS) -> int:
    check_modifiers(pool)
    score = 0
    if pool.drop.lowest <= 0 and pool.drop.highest <= 0:
        for _ in range(pool.dice):
            score += worth_of_die(pool.hits, extras, _explode(dice, pool, extras, _roll_face(dice, pool)))
        return score
    rising = Scratch(pool.dice)
    for rolled in range(pool.dice):
        die, place = _roll_face(dice, pool), rolled
        if not extras.keeps_first:
            die = _explode(dice, pool, extras, die)
        while place > 0 and rising[place - 1] > die:
            rising[place] = rising[place - 1]
            place -= 1
        rising[place] = die
    for place in range(max(pool.drop.lowest, 0), pool.dice - max(pool.drop.highest, 0)):
        die = _explode(dice, pool, extras, rising[place]) if extras.keeps_first else rising[place]
        score += worth_of_die(pool.hits, extras, die)
    return score


def worth_of_roll(hits: Hits, extras: Extras, face: int) -> int:
    face = min(max(face, extras.floor), extras.ceiling)
    return _count_of(hits, extras, face) if hits.each_roll else face


def worth_of_die(hits: Hits, extras: Extras, die: int) -> int:
    return _count_of(hits, extras, die) if hits.counted and not hits.each_roll else die


def _count_of(hits: Hits, extras: Extras, shown: int) -> int:
    return int(hits.low <= shown <= hits.high) - int(extras.fail_low <= shown <= extras.fail_high)


def _roll_face(dice: Any, pool: Pool) -> int:
    face, rerolls = dice.roll(pool.sides), 0
    while rerolls != pool.reroll.times and pool.reroll.low <= face <= pool.reroll.high:
        face, rerolls = dice.roll(pool.sides), rerolls + 1
    return face


def _explode(dice: Any, pool: Pool, extras: Extras, face: int) -> int:
    """The whole of a die that has shown this face first."""
    die, explosions = worth_of_roll(pool.hits, extras, face), 0
    while explosions != pool.explosion.times and face >= pool.explosion.on:
        face, explosions = _roll_face(dice, pool), explosions + 1
        die += worth_of_roll(pool.hits, extras, face)
    return die
