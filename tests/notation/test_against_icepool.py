"""Every way of playing an expression, and every spelling of it, against icepool."""

import math
import random
from fractions import Fraction

import icepool
import pytest
from generated_rolls import expression

from balance.dice import Dice, Roll
from balance.engine.chances import solve
from balance.engine.exact import Solver
from balance.engine.sampling.sampler import Job, Sampler
from balance.subjects import open_subject

GAMES = 20_000


def exact(text, values=None):
    return {outcome[0]: chance for outcome, chance in solve(open_subject(text).play(values), Solver()).items()}


def chances(die):
    return {value: Fraction(ways, die.denominator()) for value, ways in die.items() if ways}


def check_generated(seed):
    chance = random.Random(seed)
    generated = expression(chance)
    text, odds = generated.text, chances(generated.die)
    assert exact(text) == odds, text
    spelt, values = generated.with_names(chance)
    assert exact(spelt, values) == odds, (spelt, values)
    assert Roll(text).lowest <= min(odds) <= max(odds) <= Roll(text).highest, text

    play = open_subject(text).play()
    with Sampler(8, 1, tables=False) as sampler:
        compiled = [word for _, batch in sampler.batches([Job(play, 20)]) for word in batch.columns[0]]
    assert compiled == [play.in_python(Dice(8, game), play.arguments)[0] for game in range(20)], text

    with Sampler(3, 1, tables=bool(seed % 2)) as sampler:
        counts = sampler.tally(play, GAMES).counts
    assert {value for (value,) in counts} <= set(odds), text
    gap = 0.0
    for value, share in sorted(odds.items()):
        gap += counts[value,] / GAMES - share
        assert abs(gap) < math.sqrt(math.log(2 / 1e-6) / (2 * GAMES)), text  # Dvoretzky–Kiefer–Wolfowitz, at 1e-6


def test_exact_compiled_and_python_play_agree_with_icepool_in_any_spelling():
    for seed in range(80):
        check_generated(seed)


@pytest.mark.parametrize(
    ("text", "die"),
    [
        ("10d10kh3", lambda: icepool.d10.highest(10, 3)),
        ("6d10!kh3", lambda: icepool.d10.explode(depth=9).highest(6, 3)),
        ("30d6", lambda: 30 @ icepool.d6),
        ("d6!", lambda: icepool.d6.explode(depth=11)),
        ("4dF", lambda: 4 @ icepool.Die([-1, 0, 1])),
        ("2d66", lambda: 2 @ (10 * icepool.d6 + icepool.d6)),
        ("3d{0,0,1,500}", lambda: 3 @ icepool.Die([0, 0, 1, 500])),
        ("3d{0,0,1,2}>=1", lambda: 3 @ icepool.Die([0, 1])),
        ("3d6ro1ro2", lambda: 3 @ icepool.d6.reroll([1, 2], depth=1)),
        ("3d6!o>=5", lambda: 3 @ icepool.Die([0, 0, 0, 0, 1, 1 + icepool.Die([0, 0, 1])])),
        ("3d6!o>=8", lambda: 3 @ icepool.d6.explode(depth=1).map(lambda die: int(die >= 8))),
        ("2 + 3*d4 - d6 - 1", lambda: 1 + 3 * icepool.d4 - icepool.d6),
        ("-d4 − 2×d4", lambda: -icepool.d4 - 2 * icepool.d4),
        ("d8+2d6>=5", lambda: icepool.d8 + 2 @ icepool.d6 >= 5),
        ("3d6>=5 + 2d8>=5", lambda: 3 @ icepool.Die([0, 0, 1]) + 2 @ icepool.Die([0, 1])),
        ("5d6>=5 >= 2", lambda: 5 @ icepool.Die([0, 0, 1]) >= 2),
        ("2d6>2d6", lambda: 2 @ icepool.d6 > 2 @ icepool.d6),
        ("2d6>=7+2", lambda: 2 @ icepool.d6 >= 9),
        ("3d6<=6", lambda: 3 @ icepool.d6 <= 6),
        ("4+ on 3d6", lambda: 3 @ icepool.Die([0, 1])),
        ("3d6>=4+", lambda: 3 @ icepool.Die([0, 1])),
        ("2d6 7+", lambda: 2 @ icepool.d6 >= 7),
        ("(d4-2)d6", lambda: icepool.Die([0, 0, 1, 2]) @ icepool.d6),
    ],
)
def test_spellings(text, die):
    assert exact(text) == chances(die())
