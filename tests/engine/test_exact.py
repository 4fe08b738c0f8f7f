"""Checkpoints: a state is where the rule stands, its live locals and its loops, and nothing else."""

import itertools
from collections import Counter
from fractions import Fraction

import icepool
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import exact

import balance
from balance.engine.exact import solver
from balance.engine.exact.chain import absorb
from balance.engine.exact.odds import as_written, total_odds


def chances(die):
    return {outcome: Fraction(weight, die.denominator()) for outcome, weight in die.items()}


def test_nested_loops_over_one_name_are_not_merged():
    @balance.rule
    def nested(dice) -> int:
        total = 0
        for _ in range(3):
            for _ in range(2):
                dice.checkpoint()
                total += dice.roll(2) - 1
        return total

    assert exact(nested) == chances(6 @ (icepool.d2 - 1))


def test_loops_over_repeated_values_are_not_merged():
    @balance.rule
    def repeated(dice) -> int:
        total = 0
        for _, sides in enumerate((4, 4, 6)):
            for bonus in [0, 0]:
                dice.checkpoint()
                total += (dice.roll(sides) == 1) + bonus
        return total

    assert exact(repeated) == chances(4 @ icepool.Die([1, 0, 0, 0]) + 2 @ icepool.Die([1] + [0] * 5))


def test_dead_locals_do_not_multiply_states(monkeypatch):
    @balance.rule
    def first_to_three(dice) -> bool:
        wins = losses = 0
        while wins < 3 and losses < 3:
            dice.checkpoint()
            ours, theirs = dice.roll(20) + 1, dice.roll(20)
            wins, losses = wins + (ours > theirs), losses + (ours < theirs)
        return wins == 3

    states = []
    monkeypatch.setattr(solver, "absorb", lambda rows, *rest: states.append(len(rows)) or absorb(rows, *rest))
    p = Fraction(210, 381)
    assert exact(first_to_three)[True] == p**3 * (1 + 3 * (1 - p) + 6 * (1 - p) ** 2)
    assert states == [1 + 3 * 3]


def test_lists_and_comprehensions_in_the_state():
    @balance.rule
    def collect(dice, sides: int = 3) -> int:
        seen, rolls = [False] * sides, 0
        alias = seen
        while not all(alias) and rolls < 4:
            dice.checkpoint()
            (face,) = [dice.roll(sides) for _ in range(1)]
            seen[face - 1], rolls = True, rolls + 1
        return sum(seen)

    faces = Counter(len(set(each)) for each in itertools.product(range(3), repeat=4))
    assert exact(collect) == {count: Fraction(ways, 81) for count, ways in faces.items()}


def test_a_walk_that_goes_back_and_forth():
    @balance.rule
    def ruin(dice, purse: int = 3) -> bool:
        while 0 < purse < 10:
            dice.checkpoint()
            purse += 1 if dice.chance(0.4) else -1
        return purse > 0

    assert exact(ruin)[True] == (1 - Fraction(3, 2) ** 3) / (1 - Fraction(3, 2) ** 10)


def test_a_sub_rule_that_may_never_end_makes_its_caller_undecided():
    @balance.rule
    def stuck(dice, need: int) -> bool:
        side = 0
        while dice.roll(6) < need:
            dice.checkpoint()
            side = 1 - side
        return side >= 0

    @balance.rule
    def outer(dice) -> bool:
        return stuck(dice, need=7 if dice.roll(4) == 1 else 6)

    assert exact(outer) == {True: Fraction(3, 4), "undecided": Fraction(1, 4)}


def test_a_rule_without_source_is_solved():
    scope = {}
    exec("def typed(dice):\n n = 0\n for _ in range(40):\n  dice.checkpoint()\n  n += dice.roll(2)\n return n", scope)
    assert exact(scope["typed"]) == chances(40 @ icepool.d2)


def test_a_long_rule_keeps_its_jumps_and_its_lines():
    padding = "".join(f"            spare = spare * 0 + {1000 + n}\n" for n in range(400))
    source = (
        "def long(dice, fails: bool = False) -> int:\n    total = spare = 0\n    for _ in range(2):\n"
        f"        dice.checkpoint()\n        if dice.roll(2) == 1:\n{padding}            total += 1\n"
        "    return total // (not fails)\n"
    )
    scope = {}
    exec(compile(source, "long.py", "exec"), scope)
    assert balance.odds(scope["long"])["fraction"].tolist() == ["1/4", "1/2", "1/4"]
    with pytest.raises(balance.BadInput, match="line 407"):
        balance.odds(scope["long"], fails=True)


def test_what_cannot_be_compared_is_refused():
    class Pile:
        cards = 2

    @balance.rule
    def opaque(dice) -> bool:
        pile = Pile()
        while pile.cards:
            dice.checkpoint()
            pile.cards -= dice.roll(2) - 1
        return True

    with pytest.raises(ValueError, match=r"Pile.*cannot be compared.*balance run"):
        balance.odds(opaque)


def test_too_large_a_solution_stops_and_points_to_run(monkeypatch):
    @balance.rule
    def huge(dice) -> int:
        return max(dice.roll(20) for _ in range(12))

    monkeypatch.setattr(solver, "MOST_SECONDS", 0.1)
    with pytest.raises(ValueError, match=r"too large.*balance run"):
        balance.odds(huge)


@pytest.mark.parametrize(
    ("number", "fraction"), [(0.1, "1/10"), (1 / 6, "1/6"), (1 - 0.9, "1/10"), (0.333, "333/1000"), (1e-20, "1e-20")]
)
def test_a_decimal_is_read_as_written(number, fraction):
    assert as_written(number) == Fraction(fraction)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.integers(0, 8), st.integers(1, 12))
def test_totals_match_icepool(count, sides):
    odds = total_odds(count, sides)
    assert {v: Fraction(w, odds.total) for v, w in zip(odds.values, odds.weights)} == chances(count @ icepool.d(sides))


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.dictionaries(st.integers(-3, 5), st.integers(1, 4), min_size=1, max_size=4), min_size=6, max_size=6))
def test_chains_match_matrix_powers(rows):
    rows = [{(target - 1 if target < 0 else target): weight for target, weight in row.items()} for row in rows]
    step = np.eye(10)
    for state, row in enumerate(rows):
        step[state] = [row.get(target, 0) / sum(row.values()) for target in (*range(6), -4, -3, -2, -1)]
    limit = np.linalg.matrix_power(step, 2**20)[0]
    ends = absorb([dict(row) for row in rows], -1, lambda: None)
    shares = [ends.get(end, 0) / sum(ends.values()) for end in (-4, -3, -2, -1)]
    assert shares == pytest.approx([*limit[-4:-1], limit[:6].sum()], abs=1e-8)
