"""What the bundled scenarios must show, on the compiled path."""

import math
from functools import cache
from itertools import combinations, pairwise

import pytest

import balance
from balance.rulesets.starship import RULESET
from balance.subjects import open_subject

GAMES = 1000
NOISE = 4 * math.sqrt(0.25 / GAMES)  # four standard errors of a score, at most
SHIPS = ("barge", "freighter", "cruiser", "frigate", "corvette", "interceptor")
both = pytest.mark.parametrize("name", ["starship/carnage", "starship/pickup"])


@cache
def result(name, *settings, games=GAMES):
    return balance.run(name, dict(settings), games=games, seed=1, threads=1)


def played(name, *settings, games=GAMES):
    return result(name, *settings, games=games).games


def score(name, *settings, games=GAMES):
    shares = result(name, *settings, games=games).summary.set_index("outcome").probability
    return shares.get("red", 0) + shares.get("draw", 0) / 2


@both
def test_a_fleet_is_one_ship_of_each_stat(name):
    battle = open_subject(name).play({}).arguments[0]
    assert [[ship.stat for ship in fleet.ships] for fleet in battle.fleets] == [[1, 2, 3, 4, 5, 6]] * 2
    assert (battle.ground.width, battle.ground.depth) == (36, 36)


@both
def test_the_sides_are_even_and_few_games_reach_the_limit(name):
    assert abs(score(name, games=4 * GAMES) - 0.5) < NOISE / 2
    assert played(name).timed_out.mean() < 0.1


@both
def test_the_default_tactic_beats_random(name):
    assert score(name, ("blue.tactic", "random")) > 0.65 + NOISE


@both
def test_the_trained_tactic_beats_the_default(name):
    assert score(name, ("blue.tactic", "balanced"), games=4 * GAMES) > 0.5 + NOISE / 2


def test_pickup_is_not_thrown_away_by_destroying_the_last_enemy_on_a_tie():
    games = played("starship/pickup")
    assert ((games.outcome == "draw") & (games["red.crates_scored"] == 0)).mean() < 0.05


def test_everything_that_is_counted_happens():
    counts = played("starship/pickup").filter(regex=r"^(red|blue)\.").sum()
    assert len(counts) == 2 * (8 + 3 * len(SHIPS))
    # The interceptor is sent in first, and hardly ever lives to deliver its one crate.
    assert (counts.drop(["red.interceptor.crates_scored", "blue.interceptor.crates_scored"]) > 0).all()


def test_the_counters_add_up():
    carnage, pickup = played("starship/carnage"), played("starship/pickup")
    lost = {side: carnage.filter(regex=rf"^{side}\..*casualties").sum(axis=1) for side in ("red", "blue")}
    assert (lost["blue"] == carnage.filter(regex=r"^red\..*kills").sum(axis=1)).all()
    assert (lost["blue"] - lost["red"] == carnage.margin).all()
    assert (pickup["red.crates_scored"] - pickup["blue.crates_scored"] == pickup.margin).all()
    assert (pickup["red.crates_scored"] + pickup["red.crates_lost"] <= pickup["red.crates_loaded"]).all()
    assert (pickup["red.crates_loaded"] + pickup["blue.crates_loaded"] <= 42).all()


def test_the_tactics_play_differently():
    habits = ["red.steps", "red.short_attacks", "red.long_attacks", "red.crates_loaded"]
    named = [each for each in RULESET.tactics if each != "strong"]
    runs = [played("starship/pickup", ("red.tactic", tactic), ("blue.tactic", "balanced"))[habits] for tactic in named]
    for one, other in combinations(runs, 2):
        assert (abs(one.mean() - other.mean()) > 4 * (one.sem() ** 2 + other.sem() ** 2) ** 0.5).any()


@both
@pytest.mark.parametrize(
    ("setting", "values"),
    [("red.barge.count", (0, 1, 3)), ("red.interceptor.count", (0, 1, 2)), ("red.cruiser.hull", (1, 2, 4))],
)
def test_more_ships_or_more_hull_score_more(name, setting, values):
    scores = [score(name, (setting, value)) for value in values]
    assert all(better > worse - NOISE for worse, better in pairwise(scores))
    assert scores[-1] > scores[0] + NOISE


@both
def test_ten_times_the_ships_deploy_and_play(name):
    fleets = ((f"{side}.{ship}.count", 10) for side in ("red", "blue") for ship in SHIPS)
    assert played(name, *fleets, games=4).filter(like="casualties").sum(axis=1).min() > 12
