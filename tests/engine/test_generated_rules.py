"""Small seeded rules of many shapes: exact odds, compiled play and Python play all agree with a brute force."""

import itertools
import random
from collections import Counter
from fractions import Fraction

import pytest

import balance
from balance.dice import Dice
from balance.engine.sampling.runners import CompiledRunner
from balance.engine.sampling.sampler import Sampler
from balance.subjects import open_subject

HEAD = """
import balance, enum, math
from collections import deque
from dataclasses import dataclass, field
from typing import NamedTuple

class Hit(NamedTuple):
    size: int
class Heal(NamedTuple):
    size: int
class Weapon(enum.IntEnum):
    SWORD = 1
    AXE = 2
class Spell(enum.IntEnum):
    FIRE = 1
@dataclass(frozen=True)
class Card:
    size: int
    back: int = field(default=0, compare=False)
@dataclass
class Pile:
    size: int

@balance.rule
def echo(dice, thing):
    return thing

@balance.rule
def scaled(dice, number):
    return number * 3 // 2

def told(*things):
    return sum(ord(letter) * at for at, letter in enumerate(repr(things), 1)) % 9973
"""
NUMBERS = ["a", "b", "mine[0]", "yours[-1]", "1", "2", "-1", "True", "1.0", "0.5", "2.675", "64", "2**62", "face"]
SUMS = ["{} + {}", "{} - {}", "{} * {}", "{} // ({} or 1)", "{} % ({} or 3)", "{} / ({} or 2)", "max({}, {})"]
SUMS += ["2 ** min({}, 70) + {}", "int({}) >> abs(int({})) % 70", "int({}) << abs(int({})) % 70", "({} < {})"]
SUMS += [
    "round({} + 0.125, 2) * {}",
    "math.floor({}) - round({})",
    "scaled(dice, {}) + abs({})",
    "sum((a + {0}, a + {0}))",
]
LISTS = ["yours = mine", "yours = [mine[0]]", "yours = list(mine)", "mine, yours = yours, mine", "mine.append(face)"]
THINGS = ["Hit(1)", "Heal(1)", "(1,)", "Weapon.SWORD", "Spell.FIRE", "1", "True", "1.0", "Card(1)", "Card(1, 2)"]
THINGS += ["Pile(1)", "deque([1], 1)", "deque([1])", "[True]", "[1]", "mine", "other"]


def statement(rng, classes):
    def number():
        return rng.choice(SUMS).format(*rng.choices(NUMBERS, k=2))

    options = [f"{rng.choice('ab')} = {number()}", f"{rng.choice('ab')} = {rng.choice(NUMBERS)}", rng.choice(LISTS)]
    options.append(f"{rng.choice(['mine[0]', 'yours[-1]'])} {rng.choice(['=', '+='])} {rng.choice(NUMBERS)}")
    if classes:
        one, other = rng.sample(THINGS, 2)
        options += [f"thing = {one}", f"other = echo(dice, {one})", "thing, other = other, thing"]
        options.append(f"deck = [{one}, {other}]; thing = dice.draw(deck); other = deck[0]")
    return rng.choice(options)


def function(rng, name, classes):
    lines = ["a, b, mine, yours = 1, 2, [0], [0]", *["thing = other = 0"] * classes, "for _ in range(2):"]
    for _ in range(2):
        lines += [" dice.checkpoint()", " face = dice.roll(2)"]
        lines += [" if face == 1:", f"  {statement(rng, classes)}", " else:", f"  {statement(rng, classes)}"]
    lines += ["dice.checkpoint()", "mine[0] += 1"]
    outcome = "told(a, b, mine, yours, thing, other)" if classes else "int(a * 8 + b * 64 + yours[0]) % 9973"
    lines.append(f"return {outcome}")
    return f"@balance.rule\ndef {name}(dice) -> int:\n" + "".join(f" {line}\n" for line in lines)


class Coins(Dice):
    def __init__(self, coins):
        self.coins = iter(coins)

    def roll(self, sides):
        return 1 + self.pick(sides)

    def pick(self, count):
        return next(self.coins)


def brute_force(rule):
    """No rule takes more than eight coins, and each ordering of them is as likely."""
    counts = Counter(rule.function(Coins(coins)) for coins in itertools.product((0, 1), repeat=8))
    return {outcome: Fraction(count, 256) for outcome, count in counts.items()}


def generated(seed, count, classes):
    """One rule that plays any of `count` others, so that they are compiled together, and the odds of each."""
    rng, scope, odds = random.Random(seed), {"__name__": __name__}, []
    exec(HEAD, scope)
    while len(odds) < count:
        exec(function(rng, name := f"rule_{len(odds)}", classes), scope)
        try:
            odds.append(brute_force(scope[name]))
        except (ArithmeticError, ValueError):  # such as a number too large for a float
            continue
    calls = "".join(f" if which == {n}: return rule_{n}(dice)\n" for n in range(count))
    exec(f"@balance.rule\ndef any_rule(dice, which: int) -> int:\n dice.checkpoint()\n{calls} return 0", scope)
    return scope["any_rule"], odds


def check(seed, count, classes):
    rule, odds = generated(seed, count, classes)
    subject = open_subject(rule)
    table = balance.odds(subject, which=range(count))
    assert [dict(zip(rows["outcome"], map(Fraction, rows["fraction"]))) for _, rows in table.groupby("which")] == odds
    with Sampler(seed, 1, tables=False) as sampler:
        assert isinstance(sampler.runner(subject.play({"which": 0})), CompiledRunner) != classes
        for which in range(count):
            played = sampler.tally(subject.play({"which": which}), 60).counts
            assert played == Counter((rule(Dice(seed, game), which),) for game in range(60)), which


@pytest.mark.parametrize(("count", "classes"), [(8, False), (60, True)], ids=["numbers and lists", "classes too"])
def test_every_way_of_playing_agrees(count, classes):
    check(1, count, classes)
