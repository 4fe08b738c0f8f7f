"""Seeded random games with loops and secret choices, against solvers that share nothing with the engine."""

import itertools
from fractions import Fraction
from functools import cache

import numpy as np
import pytest
from scipy.optimize import linprog
from support import within_noise

import balance
from balance import Contest
from balance.engine.graph import exploring, keeping, running

PLACES = 6  # and after them a win, a loss and a draw
ROLL, FIRST, SECOND, BOTH = range(4)
WORTH = np.array([1.0, 0.0, 0.5])


def scrambled(seed: int, place: int, part: int) -> int:
    number = (seed * 7919 + place * 104_729 + part * 1_299_709 + 12_345) % 1_000_003
    return (number * number + part) % 1_000_003 // 7


def kind_of(seed: int, place: int, kinds: int) -> int:
    return scrambled(seed, place, 20) % kinds


def onward(seed: int, place: int, way: int) -> int:
    return scrambled(seed, place, way) % (PLACES + 3)


@balance.rule
def maze(dice, seed: int, kinds: int = 3) -> Contest:
    """With four kinds of place there are secret choices, and a die then ends each round one time in six."""
    place = 0
    while place < PLACES:
        dice.checkpoint()
        kind = kind_of(seed, place, kinds)
        if kind == ROLL:
            way = dice.roll(3) - 1
        elif kind == BOTH:
            way = 3 * dice.choose(0, (0, 1, 2), usual=1, secret=True) + dice.choose(1, (0, 1, 2), secret=True)
        else:
            way = dice.choose(kind - 1, (0, 1, 2), usual=place % 3)
        place = PLACES + way % 3 if kinds > 3 and dice.roll(6) == 1 else onward(seed, place, way)
    return Contest.WIN if place == PLACES else Contest.LOSS if place == PLACES + 1 else Contest.DRAW


def score_of_plans(seed, mixes):
    """A game that never ends is worth a half."""
    step = np.eye(PLACES + 3)
    for place, mix in enumerate(mixes):
        step[place] = np.bincount([onward(seed, place, way) for way in range(3)], mix, PLACES + 3)
    return 0.5 + np.linalg.matrix_power(step, 2**14)[0, PLACES:] @ (WORTH - 0.5)


@cache
def by_every_plan(seed, players):
    def plans(seat):
        own = [place for place in range(PLACES) if kind_of(seed, place, 3) == seat + 1]
        mixes = {
            "best": lambda _: np.eye(3),
            "usual": lambda at: [np.eye(3)[at % 3]],
            "random": lambda _: [[1 / 3] * 3],
        }
        return [dict(zip(own, each)) for each in itertools.product(*map(mixes[players[seat]], own))]

    def score(ours, theirs):
        return score_of_plans(seed, [(ours | theirs).get(place, [1 / 3] * 3) for place in range(PLACES)])

    return max(min(score(ours, theirs) for theirs in plans(1)) for ours in plans(0))


def matrix_value(table):
    return -linprog([0, 0, 0, -1], np.c_[-table.T, np.ones(3)], np.zeros(3), [[1, 1, 1, 0]], [1]).fun


@cache
def by_iteration(seed, second):
    values = np.r_[np.zeros(PLACES), WORTH]
    while True:
        before = values.copy()
        for place in reversed(range(PLACES)):
            ways = np.array([(5 * values[onward(seed, place, way)] + WORTH[way % 3]) / 6 for way in range(9)])
            kind, table = kind_of(seed, place, 4), ways.reshape(3, 3)
            if kind == BOTH:
                values[place] = matrix_value(table) if second == "best" else table.mean(axis=1).max()
            else:
                values[place] = [np.mean, np.max, np.min if second == "best" else np.mean][kind](ways[:3])
        if abs(values - before).max() < 1e-9:
            return values[0]


def score(frame):
    worth = {"win": 1, "loss": 0, "draw": 0.5, "undecided": 0.5}
    if "fraction" in frame and all(frame["fraction"]):
        assert sum(map(Fraction, frame["fraction"])) == 1
        assert frame["probability"].tolist() == [float(Fraction(each)) for each in frame["fraction"]]
    return sum(worth[outcome] * chance for outcome, chance in zip(frame["outcome"], frame["probability"]))


@pytest.fixture(params=["in Python", "compiled"])
def engine(request, monkeypatch):
    monkeypatch.setattr(keeping, "_latest", {})
    monkeypatch.setattr(keeping, "_WORTH_SECONDS", np.inf)
    if request.param == "compiled":
        monkeypatch.setattr(exploring, "_QUICK_WORK", 0)
        monkeypatch.setattr(running, "_PYTHON_WORK", 0)


def check_open_choices(seeds):
    for seed, players in itertools.product(seeds, [("best", "best"), ("best", "usual"), ("random", "best")]):
        odds = balance.odds(maze, {"seed": seed}, player_0=players[0], player_1=players[1], quiet=True)
        assert score(odds) == pytest.approx(by_every_plan(seed, players), abs=1e-9), (seed, players)
        assert all(odds["fraction"]), (seed, players)


def check_secret_choices(seeds):
    for seed, second in itertools.product(seeds, ["best", "random"]):
        odds = balance.odds(maze, {"seed": seed}, kinds=4, player_0="best", player_1=second, quiet=True)
        assert score(odds) == pytest.approx(by_iteration(seed, second), abs=1e-7), (seed, second)


def has_two_players(seed, kinds):
    return balance.subjects.open_subject(maze).play({"seed": seed, "kinds": kinds}).players.seats == 2


def test_open_choices_with_loops_that_may_never_end(engine):
    check_open_choices([seed for seed in range(60) if has_two_players(seed, 3)])


def test_secret_choices_in_loops(engine):
    check_secret_choices([seed for seed in range(16) if has_two_players(seed, 4)])


def test_sampled_best_play_has_the_solved_odds():
    for seed in [seed for seed in range(16) if has_two_players(seed, 4)]:
        ask = {"seed": seed, "kinds": 4, "players": "best"}
        odds = balance.odds(maze, ask, quiet=True).set_index("outcome")["probability"]
        summary = balance.run(maze, ask, games=4000, seed=1, quiet=True).summary
        for outcome, share in zip(summary["outcome"], summary["probability"]):
            assert within_noise(share, min(odds.get(outcome, 0), 1), 4000), seed
