"""Cases that other dice tools have got wrong, each checked exactly and by sampling."""

import math
from fractions import Fraction as F

import pytest

import balance
from balance import Contest

GAMES = 40_000


@balance.rule
def higher_wins(dice) -> bool:
    while True:
        dice.checkpoint()
        ours, theirs = dice.roll(12), dice.roll(8)
        if ours != theirs:
            return ours > theirs


@balance.rule
def one_rolled_again(dice) -> int:
    return dice.reroll(1, 10)


@balance.rule
def exploding_once(dice) -> int:
    return dice.explode(2, 2, times=1)


@balance.rule
def failures_rolled_again(dice, needs: int, bonus: int) -> bool:
    return dice.reroll(1, 6, up_to=needs - bonus - 1) + bonus >= needs


@balance.rule
def damage_dealt(dice) -> int:
    dealt, health = 0, 11
    for _ in range(3):
        if dice.chance(0.5):
            wound = min(10, health)
            dealt, health = dealt + wound, health - wound or 11
    return dealt


@balance.rule
def until_someone_is_hit(dice, ours: int, theirs: int) -> Contest:
    while True:
        dice.checkpoint()
        we_hit, they_hit = dice.roll(6) <= ours, dice.roll(6) <= theirs
        if we_hit or they_hit:
            return Contest.DRAW if we_hit and they_hit else Contest.WIN if we_hit else Contest.LOSS


def exact(subject, settings=None):
    frame = balance.odds(subject, settings)
    return dict(zip(frame["outcome"], map(F, frame["fraction"])))


def sampled(subject, settings=None):
    frame = balance.run(subject, settings, games=GAMES, seed=5, threads=1).summary
    return dict(zip(frame["outcome"], frame["probability"]))


@pytest.mark.parametrize(
    ("subject", "settings", "chances"),
    [
        (higher_wins, {}, {True: F(15, 22)}),
        (one_rolled_again, {}, {1: F(1, 100)}),
        ("d10ro1", {}, {1: F(1, 100)}),
        ("d10rr1", {}, {2: F(1, 9), 10: F(1, 9)}),
        (failures_rolled_again, {"needs": 3, "bonus": 0}, {True: F(8, 9)}),
        (failures_rolled_again, {"needs": 4, "bonus": 1}, {True: F(8, 9)}),
        ("d6ro<=2 >= 3", {}, {True: F(8, 9)}),
        ("d6ro<=2 + 1 >= 4", {}, {True: F(8, 9)}),
        (damage_dealt, {}, {0: F(1, 8), 10: F(3, 8), 11: F(3, 8), 21: F(1, 8)}),
        ("2+", {}, {True: F(5, 6)}),
        ("2+ on d6", {}, {True: F(5, 6)}),
        ("d6 2+", {}, {True: F(5, 6)}),
        ("D6>=2", {}, {True: F(5, 6)}),
        ("d6 >= needs", {"needs": "2+"}, {True: F(5, 6)}),
        (until_someone_is_hit, {"ours": 1, "theirs": 2}, {"win": F(1, 4), "loss": F(5, 8), "draw": F(1, 8)}),
        ("10d6>=5", {}, {0: F(2, 3) ** 10, 3: 120 * F(1, 3) ** 3 * F(2, 3) ** 7}),
        ("2d10+1 >= 11", {}, {True: F(64, 100)}),
        ("2d6 >= 7", {}, {True: F(7, 12)}),
        ("2d6>=7", {}, {True: F(7, 12)}),
        ("d66", {}, {11: F(1, 36), 61: F(1, 36), 66: F(1, 36)}),
        ("d%", {}, {1: F(1, 100), 100: F(1, 100)}),
    ],
)
def test_chances(subject, settings, chances):
    odds, shares = exact(subject, settings), sampled(subject, settings)
    for outcome, chance in chances.items():
        assert odds[outcome] == chance
        assert shares[outcome] == pytest.approx(float(chance), abs=4.5 * math.sqrt(chance * (1 - chance) / GAMES))


@pytest.mark.parametrize(
    ("subject", "mean"),
    [
        (one_rolled_again, F(119, 20)),
        ("d10ro1", F(119, 20)),
        (exploding_once, F(9, 2)),
        ("2d2!o", F(9, 2)),
        ("3d6dl1+2", F(251, 24)),
        ("3d6kh2+2", F(251, 24)),
        ("3d6dh1", 14 - F(203, 24)),
        ("3d6kl2", 14 - F(203, 24)),
        ("D20+5+D6", 19),
        ("9+2d6", 16),
    ],
)
def test_means(subject, mean):
    odds = exact(subject)
    assert sum(value * chance for value, chance in odds.items()) == mean
    error = math.sqrt(sum((value - mean) ** 2 * chance for value, chance in odds.items()) / GAMES)
    assert sum(value * share for value, share in sampled(subject).items()) == pytest.approx(
        float(mean), abs=4.5 * error
    )


def test_a_fight_that_cannot_end_is_undecided():
    harmless = {"ours": 0, "theirs": 0}
    assert exact(until_someone_is_hit, harmless) == {"undecided": 1}
    assert sampled(until_someone_is_hit, harmless)["undecided"] == 1


@pytest.mark.parametrize(
    ("text", "spellings"), [("4d6r1", ("ro1", "rr1")), ("10d6>4", (">=4", ">=5")), ("10d6<3", ("<=3", "<=2"))]
)
def test_spellings_that_tools_disagree_about_are_refused_with_both_meanings(text, spellings):
    with pytest.raises(balance.BadInput) as refusal:
        balance.odds(text)
    assert all(spelling in str(refusal.value) for spelling in spellings)


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("10d6>=5", "the number of dice in 10d6 that show 5 or more"),
        ("2d10+1 >= 11", "whether the total of 2d10 plus 1 is at least 11"),
        ("2d6 >= 5", "whether the total of 2d6 is at least 5"),
        ("2d6>=7", "whether the total of 2d6 is at least 7"),
    ],
)
def test_the_reading_is_always_said(text, reading, capsys):
    balance.odds(text)
    assert reading in capsys.readouterr().err
    balance.run(text, games=10, seed=1, threads=1)
    assert reading in capsys.readouterr().err
