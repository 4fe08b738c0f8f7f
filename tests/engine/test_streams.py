"""The generator as we use it: a stream for each (seed, game), and several dice from one draw."""

import re
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import balance
from balance.dice import Dice
from balance.engine.sampling.sampler import Job, Sampler
from balance.subjects import open_subject

GAMES = 400_000
UNLIKELY = 1e-4


@balance.rule
def every_roll(dice, count: int = 2, sides: int = 6, target: int = 5) -> tuple[int, int, int, int, bool, int]:
    first = dice.pick(2**40)
    pools = dice.successes(count, sides, target), dice.total(count, sides)
    return first, pools[0], pools[1], dice.roll(sides), dice.chance(0.3), int(dice.whim() * 2**40)


def columns(seed, games=GAMES, **settings):
    with Sampler(seed, threads=2) as sampler:
        job = Job(open_subject(every_roll).play(settings), games)
        return np.concatenate([batch.columns for _, batch in sampler.batches([job])], axis=1)


def independent(one, other):
    """By a chi-squared test on the leading and on the trailing bits of two columns of 40-bit draws."""
    cells = [
        np.bincount(part(one) * 32 + part(other), minlength=1024) for part in (lambda x: x >> 35, lambda x: x % 32)
    ]
    return min(stats.chisquare(each).pvalue for each in cells) > UNLIKELY


@pytest.mark.parametrize("sides", [1, 2, 3, 6, 7, 10, 12, 13, 20, 21, 100, 1000])
def test_python_and_compiled_dice_agree(sides):
    for count, target in [(0, 1), (1, sides), (3, 0), (4, sides + 1), (5, sides // 2 + 1), (9, 2), (-1, 1)]:
        expected = [every_roll(Dice(7, game), count, sides, target) for game in range(30)]
        assert np.array_equal(columns(7, 30, count=count, sides=sides, target=target).T, expected)


@pytest.mark.parametrize("gap", [1, 2, 3, 64, 4096])
def test_neighbouring_games_are_independent(gap):
    first, *_, last = columns(1)
    assert independent(first[:-gap], first[gap:])
    assert independent(last[:-gap], first[gap:])


@pytest.mark.parametrize("seeds", [(0, 1), (1, 2), (41, 42), (1, 2**32 + 1), (2**64 - 2, 2**64 - 1)])
def test_neighbouring_seeds_are_independent_and_share_no_games(seeds):
    one, other = (columns(seed)[0] for seed in seeds)
    assert independent(one, other)
    assert len(np.intersect1d(one, other)) <= 4  # 0.15 are expected among 40-bit draws


def test_draws_within_a_game_are_independent():
    first, *_, last = columns(2, count=0)
    assert independent(first, last)


@pytest.mark.parametrize(
    ("count", "sides", "target"), [(4, 6, 5), (7, 6, 4), (3, 12, 7), (5, 10, 6), (3, 20, 9), (3, 30, 9)]
)
def test_pooled_draws_are_unbiased(count, sides, target):
    _, hits, totals, *_ = columns(3, count=count, sides=sides, target=target)
    binomial = stats.binom(count, (sides - target + 1) / sides).pmf(range(count + 1))
    assert stats.chisquare(np.bincount(hits), binomial * GAMES).pvalue > UNLIKELY
    sums = np.polynomial.polynomial.polypow(np.full(sides, 1 / sides), count) * GAMES
    seen, common = np.bincount(totals - count, minlength=len(sums)), sums > 20
    assert stats.chi2.sf(((seen - sums) ** 2 / sums)[common].sum(), common.sum()) > UNLIKELY


@pytest.mark.parametrize("subject", ["starship.fight", "crunchzap.morale", "duel/treasure"])
def test_rows_do_not_depend_on_threads_and_a_short_run_starts_a_longer_one(subject):
    one, two, six = (balance.run(subject, games=1000, seed=4, threads=threads) for threads in (1, 2, 6))
    assert one.games["game"].tolist() == list(range(1000))
    pd.testing.assert_frame_equal(one.games, two.games)
    pd.testing.assert_frame_equal(one.games, six.games)
    pd.testing.assert_frame_equal(balance.run(subject, games=137, seed=4).games, one.games[:137])
    shares = six.summary.set_index("outcome")["probability"]
    assert one.games["outcome"].value_counts(normalize=True).to_dict() == shares[shares > 0].to_dict()


def test_a_game_drawn_from_a_table_is_told_with_fair_faces_that_fit():
    result, pairs = balance.run("crunchzap.morale", games=3000, seed=1), np.zeros((10, 10))
    for game, outcome in enumerate(result.games["outcome"]):
        one, other = map(int, re.search(r"2d10: (\d+) (\d+)", str(result.replay(game))).groups())
        assert (
            outcome
            == ["routed", "pinned", "fine", "motivated", "enraged"][np.searchsorted([4, 10, 15, 19], one + other)]
        )
        pairs[one - 1, other - 1] += 1
    assert stats.chisquare(pairs.ravel()).pvalue > UNLIKELY


def test_a_long_run_keeps_only_counts():
    balance.run("starship.attack", games=10, seed=1)
    tracemalloc.start()
    result = balance.run("starship.attack", games=100_000_000, seed=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert result.summary["games"].max() == 100_000_000
    assert peak < 10_000_000
