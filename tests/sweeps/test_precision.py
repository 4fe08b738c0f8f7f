"""Precision, intervals and measures."""

import math
from collections import Counter

import numpy as np
import pytest
from pandas.testing import assert_frame_equal
from scipy import stats
from support import exact

import balance
from balance.analysis.evaluation.stopping import StoppingRule
from balance.engine.sampling.intervals import Estimate, wilson
from balance.engine.sampling.options import Sampling
from balance.engine.sampling.tally import Tally


def widest(table):
    return ((table["ci_high"] - table["ci_low"]) / 2).max()


def test_each_point_stops_at_the_first_stage_that_is_narrow_enough():
    table = balance.sweep("starship.fight", stat=[1, 3], hull=[1, 3], precision=0.004, seed=1)
    stages = list(Sampling.read(None, 0.004, 1, 1).stages())
    assert table["games"].nunique() > 2
    for (stat, hull), rows in table.groupby(["stat", "hull"]):
        earlier = stages[stages.index(rows["games"].iloc[0]) - 1]
        shorter = balance.run("starship.fight", stat=stat, hull=hull, games=earlier, seed=1).summary
        assert widest(rows) <= 0.004 < widest(shorter)
        run = balance.run("starship.fight", stat=stat, hull=hull, precision=0.004, seed=1)
        assert_frame_equal(run.summary, rows.reset_index(drop=True))
        assert len(run.games) == rows["games"].iloc[0]


@pytest.mark.parametrize("sampling", [{"games": 1000}, {"games": 300_001}, {"precision": 0.003}])
def test_threads_change_nothing_and_lose_no_game(sampling):
    one, *others = (balance.sweep("starship.fight", stat="1..6", seed=5, threads=n, **sampling) for n in (1, 2, 6))
    for table in others:
        assert_frame_equal(table, one, check_exact=True)
    assert "games" not in sampling or set(one["games"]) == {sampling["games"]}


def test_a_finer_precision_goes_on_from_a_coarser(played):
    options = {"stat": "1..3", "seed": 1}
    coarse = balance.sweep("starship.fight", precision=0.01, out="saved", **options)
    played.clear()
    fine = balance.sweep("starship.fight", precision=0.004, out="saved", **options)
    assert sum(end - first for first, end in played) == (fine["games"] - coarse["games"]).sum() / 3
    assert_frame_equal(fine, balance.sweep("starship.fight", precision=0.004, **options), check_exact=True)


@pytest.mark.parametrize(("chance", "precision"), [(0.5, 0.015), (0.1, 0.008), (0.02, 0.004), (0.003, 0.002)])
def test_intervals_cover_although_stopping_looks_at_them(chance, precision):
    """Games come from NumPy here, so that thousands of runs are quick."""
    stopping, draws, runs, covered = (
        StoppingRule(Sampling.read(None, precision, 1, 1)),
        np.random.default_rng(1),
        3000,
        0,
    )
    for _ in range(runs):
        tally = Tally()
        while total := stopping.next_total(tally):
            hits = draws.binomial(games := total - tally.games, chance)
            tally.add(Tally(+Counter({(1,): hits, (0,): games - hits})))
        low, high = wilson(tally.counts[1,], tally.games)
        covered += low <= chance <= high
    assert covered / runs > 0.95 - 3 * math.sqrt(0.95 * 0.05 / runs)


def test_intervals_cover_the_exact_odds_of_real_fights():
    win, runs = float(exact("starship.fight", stat=4, hull=3)["win"]), 120
    rows = [
        balance.sweep("starship.fight", stat=4, hull=3, precision=0.01, seed=n, threads=1).iloc[0] for n in range(runs)
    ]
    covered = sum(row["ci_low"] <= win <= row["ci_high"] for row in rows)
    assert abs(covered / runs - 0.95) < 3 * math.sqrt(0.95 * 0.05 / runs)


def test_an_interval_has_a_width_at_nought():
    assert wilson(0, 200) == pytest.approx((0, 0.018845), abs=1e-6)
    assert wilson(100, 200) == pytest.approx((0.43136, 0.56864), abs=1e-5)
    assert Estimate.mean(600, 1800, 200)[:3] == pytest.approx((3, 3 - 0.018845, 3 + 0.018845), abs=1e-6)


def test_measures_agree_with_the_rows_of_the_same_games():
    options = {"settings": {"black.fighters": 5}, "games": 400, "seed": 2}
    means = balance.sweep("duel/treasure", measures=True, out="saved", **options)
    assert_frame_equal(balance.load("saved", measures=True), means)
    rows, means = balance.run("duel/treasure", **options).games, means.set_index("measure")
    for name in ("turns", "margin", "lead_changes", "comeback"):
        interval = stats.t.interval(0.95, 399, rows[name].mean(), stats.sem(rows[name]))
        assert means.loc[name, "mean"] == pytest.approx(rows[name].mean())
        if rows[name].std() > 0.1:
            assert means.loc[name, ["ci_low", "ci_high"]].tolist() == pytest.approx(interval)
    for name, hits in {
        "first.black": rows["first"] == "black",
        "first.purple": rows["first"] == "purple",
        "timed_out": rows["timed_out"],
    }.items():
        interval = stats.binomtest(int(hits.sum()), 400).proportion_ci(method="wilson")
        assert means.loc[name, ["mean", "ci_low", "ci_high"]].tolist() == pytest.approx([hits.mean(), *interval])


def test_a_numeric_outcome_has_a_mean_and_a_contest_has_none():
    @balance.rule
    def pool(dice, count: int = 1) -> int:
        return dice.total(count, 6)

    for count, row in enumerate(balance.sweep(pool, count="1..3", games=10_000, seed=1, measures=True).itertuples(), 1):
        error = math.sqrt(count * 35 / 12 / 10_000)
        assert abs(row.mean - 3.5 * count) < 4 * error
        assert row.ci_high - row.mean == pytest.approx(1.96 * error, rel=0.03)
    with pytest.raises(balance.BadInput, match="no number to average"):
        balance.sweep("starship.fight", measures=True)
