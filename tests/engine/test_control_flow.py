"""Seeded rules of loops, branches and calls play the same compiled as in Python, the toolkit's and a designer's."""

import random

import numpy as np
import pytest

from balance.dice import Dice
from balance.engine.compiler.protocol import CONTROL_WORDS
from balance.engine.sampling.runners import CompiledRunner
from balance.engine.sampling.sampler import Sampler
from balance.subjects import open_subject

HEAD = """
import balance
LOW, TABLE = -1, (3, 1, 4, 1, 5)

def unless_even(number):
    return number if number % 2 else None

def both(one, other=2):
    return other - one, one
"""
NUMBERS = ["a", "b", "c", "0", "2", "LOW", "dice.roll(4)", "TABLE[-1]", "TABLE[a % 5]", "range(b, b + 9, 2)[a % 4]"]
SUMS = ["{}", "({} + {}) % 23", "{} - {}", "min({}, {})", "max({}, {}, 1)", "int({} / 4 + {})", "({} if a < b else {})"]
SUMS += ["({} or {})", "int({} in (1, 2, LOW))", "int(0 < {} <= {})", "((c := {}) + c * {}) % 11", "both({}, {})[0]"]
SEQUENCES = ["range({} % 4)", "range({} % 3, {} % 6)", "range(5, {} % 5 - 2, -2)", "range(2, {} % 3)", "TABLE"]
SEQUENCES += ["dice.pool(2, 6)", "({} + 0, {} + 0)"]
WITH_LISTS = ["mine.append({})", "mine[-1 - a % len(mine)] = {}", "a = sum(mine) % 9 + {}", "mine = [{}, {}]"]


def block(rng, depth, in_loop, lists):
    def number():
        return rng.choice(SUMS).format(*rng.choices(NUMBERS, k=2))

    def filled(text):
        return text.format(number(), number())

    def inner(is_loop=in_loop):
        return [f" {line}" for line in block(rng, depth - 1, is_loop, lists)]

    simple = ["a = {}", "b += {}", "a = c = {}", "a, b = b, {}", "b, c = both({})", "a, c = {}, {}"]
    simple += ["maybe = unless_even({}); b = 7 if maybe is None else maybe + 0", *WITH_LISTS * lists]
    lines = []
    for _ in range(rng.randint(1, 3)):
        match rng.randrange(8 if depth else 3):
            case 0 if in_loop:
                lines.append(f"if {number()} > 1: {rng.choice(['break', 'continue', 'return a - c'])}")
            case 3 | 4:
                lines += [f"if {number()} < {number()}:", *inner(), "else:", *inner()]
            case 5 | 6:
                lines += [f"for c in {filled(rng.choice(SEQUENCES))}:", *inner(True)]
                lines += ["else:", *inner()] * rng.randrange(2)
            case 7:
                lines += ["while dice.roll(3) > 1:", *inner(True)]
            case _:
                lines.append(filled(rng.choice(simple)))
    return [*lines, "a, b = a % 97, b % 89"]


def check(seed, count, module, lists):
    rng, scope = random.Random(seed), {"__name__": module}
    exec(HEAD, scope)
    for number in range(count):
        lines = ["a, b, c = LOW, dice.roll(6), 0", *["mine = [1]"] * lists, *block(rng, 2, False, lists)]
        exec(f"def rule_{number}(dice):\n " + "\n ".join([*lines, "return a + 100 * b + 10_000 * c"]), scope)
    calls = "".join(f" if which == {number}: return rule_{number}(dice)\n" for number in range(count))
    exec(f"@balance.rule\ndef any_rule(dice, which: int) -> int:\n dice.checkpoint()\n{calls} return 0", scope)
    subject = open_subject(scope["any_rule"])
    with Sampler(seed, 1, tables=False) as sampler:
        for which in range(count):
            runner = sampler.runner(subject.play({"which": which}))
            (played,) = runner.batch(seed, 0, 40, np.zeros(CONTROL_WORDS, np.int64)).columns.tolist()
            assert isinstance(runner, CompiledRunner)
            assert runner.games_in_python == 0
            assert played == [scope["any_rule"](Dice(seed, game), which) for game in range(40)], which


@pytest.mark.parametrize(
    ("seed", "module", "lists"), [(1, "balance.somewhere", False), (2, "game", False), (3, "game", True)]
)
def test_compiled_code_takes_the_same_way(seed, module, lists):
    check(seed, 10, module, lists)
