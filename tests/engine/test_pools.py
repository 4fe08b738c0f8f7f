"""`dice.pool`: sorted faces, solved as multisets."""

import itertools
from collections import Counter
from fractions import Fraction

import icepool
import pytest
from support import exact, within_noise

import balance
from balance.dice import Dice
from balance.dice.pools import ADD_UP, NO_EXPLOSION, NO_REROLL, Drop, Pool
from balance.engine.exact import solver
from balance.engine.exact.odds import faces_odds
from balance.testing import ScriptedDice


@balance.rule
def glitch(dice, count: int = 8) -> bool:
    faces = dice.pool(count, 6)
    return faces.count(1) >= 4 and faces[-1] < 5


@balance.rule
def largest_set(dice, count: int = 10, sides: int = 10) -> int:
    faces = dice.pool(count, sides)
    best = run = 0
    for at in range(len(faces)):
        run = run + 1 if at and faces[at] == faces[at - 1] else 1
        best = max(best, run)
    return best


@pytest.mark.parametrize(("count", "sides"), [(0, 6), (-1, 6), (1, 1), (3, 1), (1, 7), (4, 3), (3, 6)])
def test_each_multiset_has_the_weight_of_its_orders(count, sides):
    rolls = itertools.product(range(1, sides + 1), repeat=max(count, 0))
    odds = faces_odds(count, sides)
    assert dict(zip(odds.values, odds.weights)) == Counter(tuple(sorted(each)) for each in rolls)


def test_a_critical_glitch():
    chance = Fraction(70 * 81 + 56 * 27 + 28 * 9 + 8 * 3 + 1, 6**8)
    assert exact(glitch)[True] == chance
    assert round(float(chance) * 100, 3) == 0.444
    assert within_noise(balance.run(glitch, games=200_000, seed=1).summary["probability"][1], chance, 200_000)


def test_the_largest_matching_set(capsys):
    die = icepool.d10.pool(10).largest_count()
    odds = exact(largest_set)
    assert odds == {size: Fraction(ways, die.denominator()) for size, ways in die.items()}
    assert round(float(sum(size * chance for size, chance in odds.items())), 4) == 2.7487
    summary = balance.run(largest_set, games=100_000, seed=1).summary
    assert all(within_noise(share, odds[size], 100_000) for size, share in zip(summary.outcome, summary.probability))
    assert "Python" not in capsys.readouterr().err


@pytest.mark.parametrize("count", [2, 9], ids=["from a lookup", "die by die"])
def test_a_replay_shows_the_faces_of_its_row(count):
    result = balance.run(largest_set, count=count, sides=4, games=30, seed=1)
    for game, size in enumerate(result.games["outcome"]):
        faces = str(result.replay(game)).split(f"{count}d4: ")[1].split("]")[0].split()
        assert (len(faces), max(Counter(faces).values())) == (count, size)


def test_compiled_faces_are_a_tuple_in_all_but_name(capsys):
    @balance.rule
    def reads(dice) -> tuple[int, int, int, int]:
        dice.checkpoint()
        last, ours, theirs = dice.pool(0, 6), dice.pool(0, 6), dice.pool(count=3, sides=4)
        for count in range(3, 6):
            last, ours = ours, dice.pool(count, 4)
        wins = 0
        for mine, other in zip(reversed(ours), theirs[::-1]):
            wins += mine > other
        tests = (4 in ours) + 2 * (theirs == (1, 2, 3)) + 4 * (ours[:3] > theirs) + 8 * bool(ours[9:])
        old_form = dice.pool(Pool(3, 6, NO_REROLL, NO_EXPLOSION, Drop(1, 0), ADD_UP))
        return wins, tests, sum(last[-2:]) + 10 * max(ours) + 100 * ours.index(ours[-1]), old_form

    rows = balance.run(reads, games=300, seed=1).games
    assert "Python" not in capsys.readouterr().err
    assert [row[1:] for row in rows.itertuples(index=False)] == [reads(Dice(1, game)) for game in range(300)]


def test_scripted_dice_are_sorted():
    assert ScriptedDice([5, 2, 6]).pool(3, 6) == (2, 5, 6)


def test_too_many_multisets_are_refused_at_once():
    with pytest.raises(balance.BadInput, match=r"30d20 fall in .* ways, past the limit.*balance run"):
        balance.odds(largest_set, count=30, sides=20)


def test_a_pool_rolled_die_by_die_is_told_so(monkeypatch):
    @balance.rule
    def slow(dice) -> bool:
        return [dice.roll(6) for _ in range(12)].count(1) > 3

    monkeypatch.setattr(solver, "MOST_SECONDS", 0.5)
    with pytest.raises(balance.BadInput, match=r"rolls 12d6 one die at a time.*dice\.pool\(12, 6\)"):
        balance.odds(slow)


def test_a_pool_that_could_never_be_solved_in_time_is_refused_at_once():
    with pytest.raises(balance.BadInput, match="so many ways for the kept dice"):
        balance.odds("100d100kh50")
