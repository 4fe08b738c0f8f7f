"""Intervals for scores, and for differences on common dice."""

import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binom, binomtest

import balance
from balance.analysis.evaluation import Evaluator, paired
from balance.analysis.evaluation.scores import Scored, estimate
from balance.engine.sampling.intervals import Estimate
from balance.engine.sampling.tally import Tally
from balance.engine.score import Score
from balance.subjects import open_subject

YES = Score("chance of yes", 0, {1: 1.0})
CONTEST = Score("score", 0, {1: 1.0, 0: 0.0}, 0.5)


def tally(*counts):
    return Tally(Counter({(word,): count for word, count in enumerate(counts)}))


def scored(subject, outcome=None, **values):
    return Scored.of(open_subject(subject).play(values), outcome)


@balance.rule
def hit(dice, target: int = 4) -> bool:
    return dice.roll(6) >= target


@pytest.mark.parametrize(("hits", "low", "high"), [(0, 0, 0.018845), (100, 0.43136, 0.56864), (200, 0.981155, 1)])
def test_a_share_has_a_width_even_at_the_ends(hits, low, high):
    assert estimate(YES, tally(200 - hits, hits), 1)[1:3] == pytest.approx((low, high), abs=5e-6)


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.integers(0, 500), st.integers(1, 500))
def test_a_share_gets_the_wilson_interval(hits, misses):
    expected = binomtest(hits, hits + misses).proportion_ci(method="wilson")
    assert estimate(YES, tally(misses, hits), 1)[1:3] == pytest.approx(tuple(expected), abs=1e-12)


def test_a_contest_from_counts_is_the_same_as_from_its_tally():
    assert Estimate.contest(30, 50, 100) == estimate(CONTEST, tally(20, 30, 50), 1)


@pytest.mark.parametrize(("wins", "seat"), [(60, 0), (59, None), (41, None), (40, 1)])
def test_a_seat_is_favoured_once_the_interval_clears_a_half(wins, seat):
    assert Estimate.contest(wins, 0, 100).favoured == seat  # 1.96 standard errors are 9.8 wins


def test_draws_narrow_a_contest_but_never_to_nothing():
    assert estimate(CONTEST, tally(1000, 1000, 6000), 1).margin == pytest.approx(1.96 * 0.25 / math.sqrt(8000), 0.01)
    assert estimate(CONTEST, tally(0, 0, 200), 1).margin > 1.5 / 200  # three unseen wins are plausible


@pytest.mark.parametrize("chances", [(0.3, 0.3, 0.4), (0.001, 0.01, 0.989), (0.02, 0.9, 0.08)])
def test_intervals_of_contests_and_means_cover(chances):
    draws = np.random.default_rng(1).multinomial(300, chances, 2000).tolist()
    for score, truth in ((CONTEST, chances[1] + chances[2] / 2), (Score("mean", 0), chances[1] + 2 * chances[2])):
        found = [estimate(score, tally(*counts), 1) for counts in draws]
        assert np.mean([each.low <= truth <= each.high for each in found]) > 0.95 - 4 * math.sqrt(0.05 * 0.95 / 2000)


@pytest.mark.parametrize("rate", [0.0005, 0.003, 0.01, 0.05, 0.3])
def test_the_paired_interval_covers_however_rarely_games_differ(rate):
    games, covered = 1000, 0.0
    for differing in range(400):
        pairs = paired.Pairs(is_share=True)
        pairs.add(np.zeros(games), (np.arange(games) < differing).astype(float))
        change = pairs.result().change
        covered += binom.pmf(differing, games, rate) * (change.low <= rate <= change.high)
    assert covered > 0.94


def test_blocks_do_not_change_a_difference(monkeypatch):
    def difference():
        with Evaluator.read(5000, None, 3, 1, exact=False) as evaluator:
            return next(evaluator.differences(scored(hit), [scored(hit, target=6)]))

    whole = difference()
    monkeypatch.setattr(paired, "_BLOCK", 777)
    assert difference().change == pytest.approx(whole.change, abs=1e-12)


def test_differences_are_exact_where_they_can_be_and_no_seed_is_drawn(capsys):
    with Evaluator.read(None, None, None, 1) as evaluator:
        (found,) = evaluator.differences(scored(hit, target=5), [scored(hit, target=2)])
    assert found[:3] == (1 / 3, 5 / 6, (0.5, 0.5, 0.5, 0))
    assert not evaluator.facts
    assert "Seed" not in capsys.readouterr().err


def test_a_score_is_exact_or_else_played_until_precise():
    point = scored(hit, target=6)
    with Evaluator.read(None, 0.005, 1, 1) as evaluator:
        assert evaluator.score(point) == Estimate.exactly(1 / 6)
    with Evaluator.read(None, 0.005, 1, 1, exact=False) as evaluator:
        precise = evaluator.score(point)
    assert 0.0045 < precise.margin <= 0.005
    assert abs(precise.value - 1 / 6) < 2.3 * precise.margin


def test_each_sampled_difference_stops_at_its_own_precision():
    with Evaluator.read(None, 0.01, 1, 1, exact=False) as evaluator:
        even, rare = (
            each.change for each in evaluator.differences(scored(hit, target=7), [scored(hit), scored(hit, target=6)])
        )
    assert max(even.margin, rare.margin) <= 0.01
    assert (even.games, rare.games) == (10_000, 6000)  # the first thousands past 1.96² p(1-p) / 0.01²
    assert abs(rare.value - 1 / 6) < 2.3 * rare.margin
