"""Whole games, compiled, against closed forms."""

import random
from fractions import Fraction
from functools import cache
from math import comb
from pathlib import Path

import pytest
from wargame_support import GUN, near, shares, unit, written

import balance
from balance import testing
from balance.engine.compiler import kernel
from balance.subjects import open_subject

EXAMPLES = {
    "wargame/platoons": "riflemen.save=4",
    "wargame/gunfight": "hands.aim=d8",
    "wargame/relics": "archers.wounds=10",
}


def standing(red, red_hits, blue_hits, order, **more):
    sides = unit("red", count=red, skill=red_hits, **more), unit("blue", skill=blue_hits)
    return written(f"shoot = 'd6 <= skill'; turn_limit = 1000; turn_order = '{order}'", GUN, *sides)


def chain(red, hit, enemy_hit, red_first):
    """Red's chance to win against one enemy, where each turn red shoots first with the chance `red_first`."""
    wins = [Fraction(0)]
    for left in range(1, red + 1):
        miss, fewer_miss = (1 - hit) ** left, (1 - hit) ** (left - 1)
        before = 1 - miss + miss * enemy_hit * wins[-1]
        after = enemy_hit * (1 - fewer_miss + fewer_miss * wins[-1]) + (1 - enemy_hit) * (1 - miss)
        wins.append((red_first * before + (1 - red_first) * after) / (1 - miss * (1 - enemy_hit)))
    return wins[-1]


FIGHTS = [(1, 3, 2), (3, 1, 4)]
PUBLISHED = [
    (Fraction(3, 4), Fraction(1, 2), Fraction(1, 4)),
    (Fraction(439317, 564317), Fraction(414317, 564317), Fraction(25000, 564317)),
]


@pytest.mark.parametrize(("fight", "known"), list(zip(FIGHTS, PUBLISHED)))
def test_the_standing_fights(fight, known):
    red, hit, enemy_hit = fight[0], Fraction(fight[1], 6), Fraction(fight[2], 6)
    first, second, either = (chain(red, hit, enemy_hit, Fraction(n, 2)) for n in (2, 0, 1))
    assert first == known[0]
    for order, start, chance in [
        ("sides", "red", first),
        ("sides", "blue", second),
        ("sides", "roll", (first + second) / 2),
        ("units", "red", first),
        ("initiative", "roll", either),
        ("bag", "roll", either),
    ]:
        found = shares(standing(*fight, order), {"first": start})
        assert near(found["red"], chance) and found["draw"] == 0, (order, start)
    found = shares(standing(*fight, "simultaneous"))
    assert near(found["red"], known[1]) and near(found["draw"], known[2])


def test_lone_figures_have_a_token_each():
    """Blue's place among the tokens of `left` red figures is uniform, and its shot takes one at random or not."""
    hit, enemy_hit = Fraction(1, 6), Fraction(2, 3)

    @cache
    def wins(left):
        if not left:
            return Fraction(0)
        ends = Fraction(0)
        for before in range(left + 1):
            after, alive = left - before, (1 - hit) ** before
            survivors_miss = (1 - hit) ** max(after - 1, 0)  # it prefers a figure that is yet to act
            killed = 1 - survivors_miss + survivors_miss * wins(left - 1)
            ends += (1 - alive + alive * (enemy_hit * killed + (1 - enemy_hit) * (1 - (1 - hit) ** after))) / (left + 1)
        return ends / (1 - (1 - hit) ** left * (1 - enemy_hit))

    assert near(shares(standing(3, 1, 4, "bag", squad=1))["red"], wins(3))


def test_a_roll_for_each_squad_decides_who_acts_first():
    sides = unit("red", quick=1), unit("blue", quick=0)
    game = written("shoot = '1'; turn_order = 'initiative'; initiative = 'd6 + quick'", GUN, *sides)
    assert near(shares(game)["red"], Fraction(21, 36) + Fraction(5, 72))


def test_a_rule_from_a_plugin_takes_stats_by_name_and_compiles_nothing(monkeypatch):
    Path("mine.py").write_text(
        "import balance\n@balance.rule\n"
        "def volley(dice, shots: balance.Roll, target_save: int, bonus: int = 0) -> int:\n"
        "    return dice.successes(dice.result(shots), 6, 7 - target_save + bonus)\n"
    )
    sides = unit("red", shots="d2+1", save=0), unit("blue", shots=0, save=2, wounds=2)
    game = written("shoot = 'volley'; turn_limit = 1; draw_on_time = true", GUN, *sides)
    shares("wargame/relics", games=1)
    monkeypatch.setattr(kernel.Kernel, "__init__", lambda *_: pytest.fail("it compiled"))
    two_hits = sum(comb(n, k) * Fraction(1, 3) ** k * Fraction(2, 3) ** (n - k) for n in (2, 3) for k in (2, 3)) / 2
    assert near(shares(game, plugin="mine.py")["red"], two_hits)
    assert near(shares(game, {"shoot": "repeat(shots, d6 <= target.save)"})["red"], two_hits)


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_is_even_and_rewards_skill_and_better_troops(name):
    def score(*settings):
        found = shares(name, settings, games=2000)
        return found["red"] + found["draw"] / 2

    assert near(score(), 0.5, 2000)
    assert score("blue.player=random") >= 0.8
    assert score(f"red.{EXAMPLES[name]}") > 0.5 + 4 * 0.5 / 2000**0.5


def test_the_starter_is_short_and_plays():
    (path,) = balance.new("wargame", "mine.toml")
    assert len(path.read_text().splitlines()) < 40
    assert 0.2 < shares(path, games=1000)["red"] < 0.8


@pytest.mark.parametrize("seed", range(6))
def test_any_mix_of_rules_keeps_the_contract(seed):
    chance, name = random.Random(seed), list(EXAMPLES)[seed % 3]
    rules = [each for path, each in open_subject(name).settings.items() if path.startswith("rules.") and each.choices]
    settings = {each.name: chance.choice(each.choices) for each in rules if each.name != "rules.victory"}
    settings |= {"red.player": chance.choice(["usual", "random"]), "reach": chance.choice([0, 2]), "panic_range": 4}
    testing.check(name, settings, games=200, in_python=2, seed=seed)
