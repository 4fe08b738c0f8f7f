"""What the bundled scenarios must show, on the compiled path."""

import math
from functools import cache
from itertools import combinations, pairwise

import pytest

import balance
from balance.rulesets.daring_do import RULESET
from balance.rulesets.daring_do.rules import Kind, can_harm
from balance.subjects import open_subject

GAMES = 1000
NOISE = 4 * math.sqrt(0.25 / GAMES)  # four standard errors of a score, at most
SKIRMISH, COMBINED, ARMOURY = "daring_do/skirmish", "daring_do/combined-arms", "daring_do/armoury"
both = pytest.mark.parametrize("name", [SKIRMISH, COMBINED])


@cache
def result(name, *settings, games=GAMES):
    return balance.run(name, dict(settings), games=games, seed=1, threads=1)


def played(name, *settings, games=GAMES):
    return result(name, *settings, games=games).games


def score(name, *settings, games=GAMES):
    shares = result(name, *settings, games=games).summary.set_index("outcome").probability
    return shares.get("red", 0) + shares.get("draw", 0) / 2


def set_up(name):
    return open_subject(name).play({}).arguments[0]


def test_the_skirmish_is_an_even_mirror_of_ten_infantry_a_side():
    red, blue = (army.figures for army in set_up(SKIRMISH).armies)
    assert [(each.profile, each.x, each.y) for each in red] == [(it.profile, 48 - it.x, 48 - it.y) for it in blue]
    assert [each.profile.kind for each in red] == [Kind.INFANTRY] * 10
    assert abs(score(SKIRMISH, games=9 * GAMES) - 0.5) < NOISE / 3


def test_combined_arms_is_close_and_uses_every_kind_and_weapon():
    battle = set_up(COMBINED)
    assert {figure.profile.kind for figure in battle.figures} == set(Kind)
    for army, enemies in (battle.armies, battle.armies[::-1]):
        weapons = {arm.weapon for figure in army.figures for arm in figure.arms}
        for enemy in enemies.figures:
            assert any(can_harm(battle.rules, weapon, enemy.profile.kind) for weapon in weapons)
    assert 0.35 + NOISE / 2 < score(COMBINED, games=4 * GAMES) < 0.65 - NOISE / 2
    assert played(COMBINED).filter(regex=r"^(red|blue)\.").sum().min() > 0


@pytest.mark.parametrize(("name", "turns"), [(SKIRMISH, 12), (ARMOURY, 16)])
def test_few_games_of_a_mirror_last_this_long(name, turns):
    assert played(name, ("turn_limit", turns)).timed_out.mean() < 0.1


def test_combined_arms_stalls_mostly_while_the_behemoth_lives():
    stalled = played(COMBINED).query("timed_out > 0")
    assert len(stalled) > 0.1 * GAMES and stalled["blue.behemoth.casualties"].mean() < 0.25


def test_every_weapon_of_the_armoury_is_used():
    shots = played(ARMOURY).filter(regex=r"^red\.\w+_shots").mean()
    assert sorted(shots.index[shots < 0.2]) == ["red.destroyer_shots", "red.grenade_shots", "red.repeater_shots"]


@both
def test_the_default_tactic_beats_random(name):
    assert score(name, ("blue.tactic", "random")) > 0.65 + NOISE


@both
def test_casualties_by_unit_equal_kills_by_unit_and_by_weapon(name):
    games = played(name)
    for side, enemy in (("red", "blue"), ("blue", "red")):
        lost = games.filter(regex=rf"^{enemy}\..*\.casualties").sum(axis=1)
        assert lost.sum() > 0
        assert (lost == games.filter(regex=rf"^{side}\..*\.kills").sum(axis=1)).all()
        assert (lost == games.filter(regex=rf"^{side}\.\w+_kills").sum(axis=1)).all()


def test_the_tactics_play_differently():
    habits = ["turns", "red.charges", "red.grenade_shots", "red.buildings_entered"]
    runs = [played(SKIRMISH, ("red.tactic", tactic))[habits] for tactic in RULESET.tactics]
    for one, other in combinations(runs, 2):
        assert (abs(one.mean() - other.mean()) > 4 * (one.sem() ** 2 + other.sem() ** 2) ** 0.5).any()


@both
@pytest.mark.parametrize(
    ("field", "values"),
    [
        ("training", ("basic", "regular", "veteran", "elite")),
        ("armour", ("none", "light", "medium", "heavy", "very_heavy")),
        ("count", (0, 5, 8)),
    ],
)
def test_better_training_armour_or_numbers_score_more(name, field, values):
    scores = [score(name, (f"red.troopers.{field}", value)) for value in values]
    assert all(better > worse - NOISE / 2 for worse, better in pairwise(scores))
    assert scores[-1] > scores[0] + 2 * NOISE


def test_an_unarmoured_figure_does_not_lure_the_enemy_to_defeat():
    bare, armoured = (score(COMBINED, ("red.gunner.armour", it), games=4 * GAMES) for it in ("none", "medium"))
    assert armoured > bare


@both
def test_ten_times_the_figures_deploy_and_play(name):
    counts = {}
    for figure in set_up(name).figures:
        setting = figure.casualties.name.replace("casualties", "count")
        counts[setting] = counts.get(setting, 0) + 10
    assert played(name, *counts.items(), games=4).filter(like="casualties").sum(axis=1).min() > 50
