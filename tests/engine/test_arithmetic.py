"""Compiled games are Python's games, on the rarest branch too."""

import math

import numpy as np
import pytest

import balance
from balance.dice import Dice

GAMES = 5000


def rare(case: int, one: int) -> int:
    """`one` is 1, which the compiler must not know."""
    if case == 0:
        return int(8 * 2**-one)
    if case == 1:
        return int(round(2.675 * one, 2) * 100 + 0.5)
    if case == 2:
        return 100 >> 64 * one
    if case == 3:
        return (one * 2**62) * 8 // 2**61
    if case == 4:
        return (one << 70) >> 68
    if case == 5:
        return (one + 2) ** 50 % 1000
    if case == 6:
        return sum((2**62 * one, 2**62, 2**62)) // 2**62
    if case == 7:
        return int(1000 * (0.1 * one) ** 3 * 2**52) % 1000
    if case == 8:
        return int(1e19 * one) % 1000
    if case == 9:
        return int(2**53 + one > 2.0**53)
    if case == 10:
        return int((2**53 + one) / 3) % 1000
    if case == 11:
        return abs(-(2**62) * 2 * one) % 1000 + -(-(2**62) * 2 * one) % 999
    if case == 12:
        hulls = [10, 10]
        hulls[0] -= 0.5 * one
        return int(hulls[0] * 2)
    if case == 13:
        flags = [False, True]
        flags[0] = one + 1
        return flags[0] + flags[1]
    if case == 14:
        mixed = 2**53 + one if one else 0.5
        return int(mixed % 2)
    if case == 15:
        return math.floor(2**53 + one) % 2 + int(pow(2, -one) * 4)
    return int(math.sqrt(-one) > 0)


@balance.rule
def seldom(dice, case: int) -> int:
    dice.checkpoint()
    return rare(case, dice.roll(1)) if dice.roll(1000) == 1 else -1


def test_a_rare_branch_comes_out_as_in_python(capsys):
    table = balance.sweep(seldom, case=range(16), games=GAMES, seed=1)
    assert "Python" not in capsys.readouterr().err
    found = table[table["outcome"] != -1]
    assert found["outcome"].tolist() == [rare(case, 1) for case in range(16)]
    assert found["outcome"].tolist()[:4] == [4, 267, 0, 16]
    expected = sum(seldom(Dice(1, game), 0) != -1 for game in range(GAMES))
    assert (found["probability"] * GAMES).round().tolist() == [expected] * 16


def test_an_error_of_pythons_is_not_turned_into_a_number():
    with pytest.raises(balance.BadInput, match=r"test_arithmetic.py, line \d+, in rare: ValueError.*--game"):
        balance.run(seldom, case=16, games=GAMES, seed=1)


def test_many_games_in_python_are_mentioned(capsys):
    @balance.rule
    def wide(dice) -> int:
        dice.checkpoint()
        return (dice.roll(2) << 64) >> 64

    assert balance.run(wide, games=3000, seed=1).summary["outcome"].tolist() == [1, 2]
    assert "some games are played in Python" in capsys.readouterr().err


def kind(number):
    return isinstance(number, float)


def inverted(number):
    return ~(number > 0) == -2


def identical(number):
    return (True if number > 1 else 1) is True


def caught(number):
    try:
        return 2**-number > 0
    except Exception:
        return False


def first_of_a_set(number):
    for each in {8 * number, 1, 17}:
        return each == next(iter({8 * number, 1, 17}))


def truths(number):
    marks = np.ones(number, np.int64)
    return (marks[0] > 0) + (marks[1] > 0) == 2


def narrow(number):
    return np.float32(0.1) * number > 0.15


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("test", [kind, inverted, identical, caught, first_of_a_set, truths, narrow])
def test_what_compiled_code_would_get_wrong_in_silence_runs_in_python(test, capsys):
    @balance.rule
    def asks(dice) -> bool:
        dice.checkpoint()
        return test(2) if dice.roll(50) == 1 else False

    rows = balance.run(asks, games=300, seed=2).games["outcome"].tolist()
    assert rows == [asks(Dice(2, game)) for game in range(300)]
    assert "It runs in Python instead" in capsys.readouterr().err


def test_truths_of_a_pool_compile_beside_an_array(capsys):
    bonus = np.arange(7)

    @balance.rule
    def criticals(dice) -> int:
        dice.checkpoint()
        faces = dice.pool(3, 6)
        sixes = [face == 6 for face in faces]
        return (faces[0] > 2) + (faces[1] > 4) + 4 * any(sixes) + 8 * all(sixes) + 16 * bonus[faces[0]]

    rows = balance.run(criticals, games=1000, seed=2).games["outcome"].tolist()
    assert rows == [criticals(Dice(2, game)) for game in range(1000)]
    assert "Python" not in capsys.readouterr().err


def test_a_generator_is_told_to_become_a_list(capsys):
    @balance.rule
    def hits(dice) -> int:
        return sum(face >= 5 for face in dice.pool(8, 6))

    balance.run(hits, games=10, seed=1)
    assert "Put [square brackets] round it" in capsys.readouterr().err
