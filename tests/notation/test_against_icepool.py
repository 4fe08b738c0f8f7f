"""Random expressions, each built twice: as text, and as an icepool die."""

import math
import operator
from fractions import Fraction

import icepool
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from balance.dice import Dice
from balance.engine.exact import Solver
from balance.engine.exact.chances import solve
from balance.engine.sampling.sampler import Job, Sampler
from balance.subjects import open_subject

COMPARISONS = {">=": operator.ge, "<=": operator.le, "==": operator.eq}
OPERATIONS = {"+": operator.add, "-": operator.sub, ">": operator.gt, "<": operator.lt, "!=": operator.ne} | COMPARISONS
GAMES = 20_000


@st.composite
def pools(draw):
    count, sides = draw(st.integers(1, 5)), draw(st.integers(3, 8))
    text, die = f"{count}{draw(st.sampled_from('dD'))}{sides}", icepool.d(sides)
    if reroll := draw(st.sampled_from(["", "", "ro", "rr"])):
        face, sign = draw(st.integers(2, sides - 1)), draw(st.sampled_from(["", "<=", ">="]))
        faces = [each for each in die if COMPARISONS[sign or "=="](each, face)]
        text, die = f"{text}{reroll}{sign}{face}", die.reroll(faces, depth=1 if reroll == "ro" else "inf")
    if depth := draw(st.sampled_from([0, 0, 1, 2])):
        on = draw(st.integers(sides - 1, sides))
        text, die = f"{text}!!{on}max{depth}", die.explode(range(on, sides + 1), depth=depth, end=0)
    kept, some = [1] * count, draw(st.integers(0, count))
    if selection := draw(st.sampled_from(["", "kh", "kl", "dh", "dl", "dl1dh"])):
        low, high = {"kh": (count - some, 0), "kl": (0, count - some), "dh": (0, some), "dl": (some, 0)}.get(
            selection, (1, some)
        )
        text, kept = f"{text}{selection}{some}", [int(low <= place < count - high) for place in range(count)]
    pool = die.pool(kept)
    if count > 1 and (sign := draw(st.sampled_from(["", "", *COMPARISONS]))):
        target = draw(st.integers(1, sides - 1))
        return f"({text}{sign}{target})", pool.keep_outcomes(lambda face: COMPARISONS[sign](face, target)).size()
    return text, pool.sum()


@st.composite
def compounds(draw, parts):
    (text, die), (other_text, other) = draw(parts), draw(parts)
    sign, number = draw(st.sampled_from([*OPERATIONS, "+", "-", "*", "/", "max", "min", "d"])), draw(st.integers(1, 4))
    if sign in OPERATIONS:
        return f"({text} {sign} {other_text})", icepool.map(lambda a, b: int(OPERATIONS[sign](a, b)), die, other)
    return {
        "*": lambda: (f"({number}*{text})", die * number),
        "/": lambda: (f"({text}/{number})", die // number),
        "max": lambda: (f"max({text}, {other_text})", icepool.highest(die, other)),
        "min": lambda: (f"min({text},{other_text})", icepool.lowest(die, other)),
        "d": lambda: (f"((d{number})d4 - {text})", icepool.d(number) @ icepool.d4 - die),
    }[sign]()


numbers = st.integers(0, 12).map(lambda number: (str(number), icepool.Die([number])))
expressions = st.recursive(pools() | pools() | numbers, compounds, max_leaves=4)


def exact(text, solver=None):
    return {outcome[0]: chance for outcome, chance in solve(open_subject(text).play(), solver or Solver()).items()}


def chances(die):
    return {value: Fraction(ways, die.denominator()) for value, ways in die.items() if ways}


@settings(max_examples=250, derandomize=True, deadline=None, database=None)
@given(expressions)
def test_exact_odds_are_icepools(expression):
    text, die = expression
    assert exact(text) == chances(die)


@settings(max_examples=80, derandomize=True, deadline=None, database=None)
@given(expressions, st.booleans())
def test_sampled_odds_fit_icepools(expression, tables):
    text, die = expression
    play, odds = open_subject(text).play(), chances(die)
    with Sampler(3, 1, tables=tables) as sampler:
        counts = sampler.tally(play, GAMES).counts
    assert {value for (value,) in counts} <= set(odds)
    gap = 0.0
    for value, chance in sorted(odds.items()):
        gap += counts[value,] / GAMES - chance
        assert abs(gap) < math.sqrt(math.log(2 / 1e-6) / (2 * GAMES))  # Dvoretzky–Kiefer–Wolfowitz, at 1e-6


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(expressions)
def test_compiled_and_python_games_are_the_same(expression):
    play = open_subject(expression[0]).play()
    with Sampler(8, 1, tables=False) as sampler:
        compiled = [word for _, batch in sampler.batches([Job(play, 30)]) for word in batch.columns[0]]
    assert compiled == [play.in_python(Dice(8, game), play.arguments)[0] for game in range(30)]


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
