"""`tune` where it must sample. Small rules stand in for whole games, since their true scores are known."""

import numpy as np
import pandas as pd
import pytest

import balance
from balance.analysis.tune import solving
from balance.engine.chances import NoExactOdds
from balance.engine.sampling.sampler import Sampler


@pytest.fixture(autouse=True)
def nothing_can_be_solved(monkeypatch):
    def refuse(play, solver):
        raise NoExactOdds(f"{play.name} has no exact odds.")

    monkeypatch.setattr(solving, "solve", refuse)


@balance.rule
def toss(dice, a: int = 20, b: int = 0, tilt: int = 0, burn: int = 0, banner: int = 2) -> bool:
    """Yes in `a + b + tilt` of 100. Each `burn` makes it use other dice."""
    for _ in range(burn):
        dice.roll(6)
    dice.checkpoint()
    return dice.roll(100) <= a + b + tilt


@balance.rule
def damage(dice, pool: int = 1) -> int:
    return dice.total(pool, 6)


def tune(rule=toss, **options):
    return balance.tune(rule, **{"seed": 1, "threads": 1, "quiet": True} | options)


def test_it_finds_the_best_over_a_grid_and_the_intervals_cover_the_true_gaps():
    frame = tune(tilt=[-4, 0, 10], over="a=5..90", games=40_000)
    truth = np.maximum(abs(frame["a"] - 54), abs(frame["a"] - 40)) / 100
    assert frame["a"][0] == 47
    assert ((frame["ci_low"] <= truth) & (truth <= frame["ci_high"])).all()
    assert frame["worst_gap"].is_monotonic_increasing
    low, high = frame.attrs["present_interval"]
    assert low <= 0.34 <= high
    assert (frame.attrs["exact"], frame.attrs["exhaustive"], frame.attrs["reached"]) == (False, True, False)


def test_the_reported_gap_is_not_flattered_by_the_search():
    """All 60 candidates truly miss by 0.1. The luckiest would show about 0.07 on the search's own games."""
    gaps = [tune(a=40, over="burn=0..59", top=1, games=1000, seed=2 * n)["worst_gap"][0] for n in range(12)]
    assert np.mean(gaps) > 0.1 - 3 * (0.24 / 1000 / 12) ** 0.5


def test_the_final_is_played_on_a_seed_that_the_search_never_used():
    frame = tune(over="a=40..60", games=5000)
    assert frame.attrs["fresh_seed"] != frame.attrs["seed"]
    again = balance.run(toss, a=frame["a"][0], games=5000, seed=frame.attrs["fresh_seed"], threads=1).summary
    assert again.set_index("outcome")["probability"][True] == frame["worst_score"][0]


def test_hopeless_candidates_are_dropped_early(monkeypatch):
    played, tallies = {}, Sampler.tallies

    def counted(self, jobs):
        for job, tally in tallies(self, jobs):
            played[job.play.arguments[0]] = played.get(job.play.arguments[0], 0) + tally.games
            yield job, tally

    monkeypatch.setattr(Sampler, "tallies", counted)
    tune(over="a=1..99", games=64_000)
    assert played[5] == played[95] == 1000
    assert played[50] > 64_000


def test_common_dice_make_equals_equal_and_the_smallest_change_wins():
    frame = tune(over={"a": [30, 50], "banner": range(9)}, games=2000)
    assert frame["banner"].tolist() == [2, 1, 3, 0, 4]
    assert frame["worst_gap"].nunique() == 1


def test_a_large_space_is_searched_and_says_so():
    frame = tune(over={"a": "-500..500", "b": "-500..500"}, goal=0.7, games=20_000)
    assert abs(frame["a"][0] + frame["b"][0] - 70) <= 1
    assert (frame.attrs["exhaustive"], frame.attrs["tried"], frame.attrs["reached"]) == (False, 300, True)
    assert "not exhaustive" in frame.attrs["verdict"]


def test_precision_sets_the_width_of_the_intervals():
    frame = tune(damage, over="pool=1..20", goal=15, precision=0.05)
    assert frame["pool"].tolist()[:2] == [4, 5]
    assert (frame["ci_high"] - frame["ci_low"]).between(0.07, 0.1).all()


def test_threads_do_not_change_the_result():
    one, three = (tune(over={"a": "1..99", "b": "0..9"}, games=2000, candidates=60, threads=n) for n in (1, 3))
    pd.testing.assert_frame_equal(one, three)


def test_a_lopsided_whole_game_is_brought_near_even(capsys):
    lopsided = {"blue.raiders.count": 15}
    over = {"red.troopers.count": "6,10,12,13,18,500"}
    frame = balance.tune("daring_do/combined-arms", lopsided, over=over, top=1, games=2000, seed=1, threads=1)
    assert frame.attrs["present_gap"] > 0.15
    assert frame["worst_gap"][0] < 0.03 + 2 * 0.5 / 2000**0.5
    assert "Skipped 1 candidate" in capsys.readouterr().err
    assert "scripted players" in frame.attrs["verdict"]


def test_present_values_that_miss_the_goal_as_badly_are_not_called_enough():
    verdict = tune(over="a=20,21", games=4000).attrs["verdict"]
    assert verdict.endswith("which may be as close.")
