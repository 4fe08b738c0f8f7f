"""A generator that is used up on the spot compiles, and rolls the dice as Python does."""

import pytest

import balance
from balance.dice import Dice

STEP = 2


def counts(dice, target: int = 5) -> tuple[int, int, int, int, int]:
    dice.checkpoint()
    faces, face = dice.pool(5, 6), 100
    hits = sum(face >= target for face in faces)
    dice.note(f"{sum(each for each in faces)} in all")
    pairs = sum((a * b + dice.roll(4) for a in faces if a > 2 for b in range(a) if b % STEP), face)
    best = max((face for face in faces if face < target - 2), default=-1) + 10 * min(dice.roll(face) for face in faces)
    sets = max(sum(other == face for other in faces) for face in (faces if hits else faces[1:]))
    return hits, pairs, best, sets, int(4 * sum(face / 4 for face in faces)) + face


def stops_early(dice) -> tuple[bool, bool, int, int]:
    dice.checkpoint()
    found = any(dice.roll(6) == 6 for _ in range(3) for _ in range(2))
    safe = all(dice.roll(6) > 1 and 6 // (3 - step) > 2 for step in range(5))  # never reaches the division by zero
    rounds = 0
    while rounds < 9 and not any(face == 6 for face in dice.pool(2, 6)):
        rounds += 1 + all(face > 9 for face in dice.pool(rounds % 2, 6))
    return found, safe, rounds, dice.roll(100)


def lists(dice) -> tuple[int, int, int, int]:
    dice.checkpoint()
    first, second = (dice.roll(6) for _ in range(2))
    falling = sorted((dice.roll(8) + first for _ in range(3)), reverse=True)
    kept = list(each for each in falling if each > second)  # noqa: C400
    within = [sum(each > bar for each in falling) for bar in range(3, 6)]
    around = sum(len([n for n in range(each) if n > first]) for each in [one + 1 for one in falling])
    return falling[0] - second, len(kept), within[0] + 4 * within[2], around + sum(n for n in sorted(-m for m in kept))


@pytest.mark.parametrize("function", [counts, stops_early, lists])
def test_it_compiles_and_plays_pythons_games(function, capsys):
    rule = balance.rule(function)
    rows = balance.run(rule, games=300, seed=1).games
    assert "Python" not in capsys.readouterr().err
    assert [row[1:] for row in rows.itertuples(index=False)] == [rule(Dice(1, game)) for game in range(300)]


def test_the_highest_of_nothing_is_an_error_and_not_the_last_rounds():
    @balance.rule
    def highest(dice) -> int:
        total = 0
        for count in (3, min(dice.roll(500) - 1, 3)):
            dice.checkpoint()
            total += max(face for face in dice.pool(count, 6))
        return total

    with pytest.raises(balance.BadInput, match=r"ValueError: max\(\)"):
        balance.run(highest, games=5000, seed=1)


def kept_for_later(dice) -> int:
    rolls = (dice.roll(6) for _ in range(2))
    return dice.roll(4) * 100 + sum(rolls)


def rolled_start(dice) -> int:
    return sum((2 * dice.roll(6) for _ in range(2)), dice.roll(4))


@pytest.mark.parametrize("function", [kept_for_later, rolled_start])
def test_another_generator_runs_in_python(function, capsys):
    balance.run(balance.rule(function), games=10, seed=1)
    assert f"line {function.__code__.co_firstlineno + 1} " in (note := capsys.readouterr().err)
    assert "Put [square brackets] round it" in note
