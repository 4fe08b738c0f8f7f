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


TABLE, BYTES = np.array([100, -7, 0, 3]), np.array([100, -7, 0, 3], np.int8)


def overlapping(one):
    running = TABLE * one
    tail = running[1:]
    tail += running[:-1]
    return running[2]


@pytest.mark.parametrize(
    ("function", "compiles"),
    [
        (lambda one: (TABLE >> 64 * one)[0], False),
        (lambda one: (BYTES * one * 2 + 1)[0], False),
        (lambda one: (((TABLE > 0) + (one < TABLE)) * 2)[0], False),
        (lambda one: int(np.full(10, 0.1 * one).sum()) + 2 * int(np.sum(np.full(10, 0.1 * one))), True),
        (overlapping, True),
        (lambda one: (np.maximum(TABLE**2 - one, 0) // (one - 1) + (one < BYTES) * TABLE).sum(), True),
    ],
    ids=["a long shift", "a narrow type", "truths", "a sum of floats", "an overlap", "plain"],
)
@pytest.mark.filterwarnings("ignore:divide by zero")
def test_whole_arrays_come_out_as_in_numpy(function, compiles, capsys):
    @balance.rule
    def asks(dice) -> int:
        dice.checkpoint()
        return function(dice.roll(1)) if dice.roll(1000) == 1 else -1

    assert set(balance.run(asks, games=GAMES, seed=1).summary["outcome"]) == {-1, function(1)}
    assert ("otherwise than NumPy" not in (notes := capsys.readouterr().err)) == compiles
    assert ("It runs in Python instead" not in notes) == compiles


def test_a_mixed_tuple_and_a_set_of_whole_numbers_are_added_up_compiled(capsys):
    @balance.rule
    def adds(dice) -> int:
        dice.checkpoint()
        face, kinds = dice.roll(6), set(dice.pool(3, 6))
        return int(2 * sum((1, 0.5, face))) + 100 * sum(kinds) + 10_000 * any((face - 1, face > 6))

    rows = balance.run(adds, games=300, seed=2).games["outcome"].tolist()
    assert rows == [adds(Dice(2, game)) for game in range(300)]
    assert "Python" not in capsys.readouterr().err


@pytest.mark.parametrize("read", ["list(kinds)[0]", "sum(kinds)"])
def test_the_note_on_a_set_names_the_line_that_reads_it(read, capsys):
    scope = {"__name__": "typed"}
    exec(f"def reads(dice) -> int:\n kinds = {{dice.roll(6) / 10, 0.7}}\n return int(10 * {read})", scope)
    balance.run(balance.rule(scope["reads"]), games=10, seed=1)
    assert "line 3: compiled code goes through a set" in capsys.readouterr().err
