"""Exact distributions, and those of single rolls."""

import math
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from balance.dice.stream import check_chance, check_pool

UNDECIDED: Any = type("Undecided", (), {"__repr__": lambda _: "undecided"})()
_MOST_OUTCOMES, _MOST_BITS, _MOST_DIVIDING = 300_000, 300_000_000, 6e11
_MOST_SETS, _MOST_FACES = 1_000_000, 20_000_000


class Unsolvable(BaseException):
    """There is no exact answer within reach. A rule's own `except Exception` must not catch it."""


class Odds(NamedTuple):
    """Each value has the chance `weight / total`. Whole weights spare the reductions that make Fractions slow."""

    values: tuple[Any, ...]
    weights: tuple[int, ...]
    total: int
    beyond: float = 0.0  # the chance that an exploding die would have gone on past where it was cut off
    depth: int = 0  # the explosions that such a die was followed through

    @classmethod
    def of(cls, weights: Mapping[Any, int]) -> "Odds":
        common = math.gcd(*weights.values())
        kept = {value: weight // common for value, weight in weights.items() if weight}
        return cls(tuple(kept), tuple(kept.values()), sum(kept.values()))


def check_size(outcomes: int, bits: float) -> None:
    """Reducing a fraction, and writing it out, takes time that grows with the square of its bits."""
    if outcomes > _MOST_OUTCOMES:
        raise Unsolvable(f"it is too large, past the limit of {_MOST_OUTCOMES:,} outcomes")
    if outcomes * bits > _MOST_BITS or outcomes * bits * bits > _MOST_DIVIDING:
        raise Unsolvable(f"it is too large, with {outcomes:,} fractions of {bits * math.log10(2):,.0f} digits")


@lru_cache(maxsize=1024, typed=True)
def total_odds(count: int, sides: int) -> Odds:
    check_pool(count, sides)
    count, sides = max(int(count), 0), int(sides)
    check_size(count * (sides - 1) + 1, count * math.log2(sides))
    # The coefficients of (1 + x + … + x^(sides−1))^count, by the recurrence that its derivative gives.
    ways = [0] * sides + [1]
    for k in range(1, count * (sides - 1) + 1):
        onward = (count + k - 1) * ways[-1] + (k - sides - count * sides) * ways[-sides]
        ways.append((onward + (count * (sides - 1) - k + sides + 1) * ways[-sides - 1]) // k)
    return Odds(tuple(range(count, count * sides + 1)), tuple(ways[sides:]), sides**count)


@lru_cache(maxsize=1024, typed=True)
def pick_odds(count: int) -> Odds:
    """Counted from 1, like a die, but with no limit of 1,000 sides."""
    if count < 1:
        raise ValueError(f"there must be something to pick from, not {count} options")
    check_size(count, 1)
    return Odds(tuple(range(1, count + 1)), (1,) * count, int(count))


@lru_cache(maxsize=4096, typed=True)
def success_odds(count: int, sides: int, target: int) -> Odds:
    check_pool(count, sides)
    count, good = max(int(count), 0), len(range(max(target, 1), sides + 1))
    return Odds.of({k: math.comb(count, k) * good**k * int(sides - good) ** (count - k) for k in range(count + 1)})


@lru_cache(maxsize=64, typed=True)
def faces_odds(count: int, sides: int) -> Odds:
    """Each multiset of faces, lowest first, with the number of orders in which the dice can show it."""
    check_pool(count, sides)
    count, sides = max(int(count), 0), int(sides)
    sets = math.comb(count + sides - 1, count)
    if sets > _MOST_SETS or sets * count > _MOST_FACES:
        raise Unsolvable(
            f"the faces of {count}d{sides} fall in {sets:.3g} ways, past the limit of {_MOST_SETS:,} ways and "
            f"{_MOST_FACES:,} faces in all; `total`, `successes` and `keep_highest` have no such limit"
        )
    partial: list[tuple[tuple[int, ...], int]] = [((), 1)]
    whole = []
    for face in range(1, sides + 1):
        longer = [
            (faces + (face,) * more, ways * math.comb(count - len(faces), more))
            for faces, ways in partial
            for more in range(count - len(faces) if face == sides else 0, count - len(faces) + 1)
        ]
        whole += [each for each in longer if len(each[0]) == count]
        partial = [each for each in longer if len(each[0]) < count]
    values, weights = zip(*whole)
    return Odds(values, weights, sides**count)


@lru_cache(maxsize=1024, typed=True)
def chance_odds(probability: float) -> Odds:
    check_chance(probability)
    chance = as_written(probability)
    return Odds.of({False: chance.denominator - chance.numerator, True: chance.numerator})


def as_written(number: float) -> Fraction:
    """The fraction that a float stands for: 0.1 is 1/10, and what `1 / 6` or `1 - 0.9` computes is 1/6 or 1/10."""
    if isinstance(number, int | Fraction):
        return Fraction(number)
    decimal = Fraction(repr(float(number)))
    if float(f"{number:.12g}") == number:
        return decimal
    simple = decimal.limit_denominator(1_000_000)
    return simple if abs(simple - decimal) < 1e-15 else decimal
