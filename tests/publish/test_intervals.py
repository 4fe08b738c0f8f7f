"""Charts, pages and widgets give the intervals that the tables give."""

import re

import numpy as np
import pandas as pd
import pytest
from publish.publish_support import detail, duel_file, title

import balance
from balance.contract import Contest
from balance.engine.sampling.intervals import Estimate
from balance.publish.charts import chart
from balance.publish.explore import widget
from balance.publish.reading.measure import Measure

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def cagey(dice, edge: int = 0, cover: int = 0) -> Contest:
    """Three games in four are drawn."""
    roll = dice.roll(80)
    return Contest.WIN if roll <= 10 + edge else Contest.LOSS if roll > 70 + cover else Contest.DRAW


def contests(counts, **settings):
    """The same wins, losses and draws at each point."""
    frame = pd.MultiIndex.from_product([*settings.values(), ["win", "loss", "draw"]], names=[*settings, "outcome"])
    return frame.to_frame(index=False).assign(
        probability=np.resize(counts, len(frame)) / sum(counts), games=sum(counts)
    )


def band(ax, x):
    return sorted({y for across, y in ax.collections[0].get_paths()[0].vertices if across == x})


def test_draws_narrow_a_plotted_score():
    # The scores' variance is 1/16, so the half-width is 1.96 × 0.25 / √8000, or 0.55 points.
    counts = (1000, 1000, 6000)
    assert band(chart(contests(counts, a=[1, 2, 3], b=[1, 2])), 1) == pytest.approx([0.4945, 0.5055], abs=5e-5)
    assert "within ±0.55 points" in detail(chart(contests(counts, a=[1, 2, 3], b=[1, 2, 3])))


@pytest.mark.parametrize(("wins", "verdict"), [(1085, "Too close to call"), (1095, "The odds favour the first side")])
def test_a_chart_names_a_favourite_once_the_interval_clears_a_half(wins, verdict):
    # The edge is (wins − 1000) / 16000, which passes the half-width of 0.56 points at 1,090 wins.
    assert title(chart(contests((wins, 1000, 7000 - wins)))).startswith(verdict)


def test_a_plotted_mean_has_the_interval_of_the_table_of_means():
    given = {"subject": "(n)d6 + 1000000000", "n": range(1, 9), "games": 5, "seed": 1}
    ax, means = chart(balance.sweep(**given)), balance.sweep(**given, measures=True)
    for row in means.itertuples():
        assert band(ax, row.n) == pytest.approx([row.ci_low, row.ci_high], abs=1e-5)


def test_one_game_at_each_point_shows_no_trend():
    ax = chart(balance.sweep("(n)d(m)", n=range(1, 8), m=range(2, 9), games=1, seed=1))
    assert "stays near" in title(ax)
    assert "±" not in detail(ax)


def test_stacked_shares_state_the_widest_interval_of_the_table():
    def grade(dice, sides: int = 20) -> "tuple[bool, bool]":
        return dice.roll(sides) == 1, dice.roll(sides) == 1

    frame = balance.sweep(grade, sides=[20, 30], games=1000, seed=1)
    reach = max((frame.ci_high - frame.probability).max(), (frame.probability - frame.ci_low).max())
    assert f"within ±{100 * reach:.2g} points" in detail(chart(frame))


def test_a_page_gives_a_score_the_interval_of_a_table(tmp_path):
    given = {"games": 8000, "seed": 1, "threads": 1}
    balance.sweep(cagey, **given, out=tmp_path / "saved")
    wins, losses = balance.load(tmp_path / "saved").set_index("outcome")["probability"][["win", "loss"]]
    score, half = 0.5 + (wins - losses) / 2, 1.96 * np.sqrt((wins + losses - (wins - losses) ** 2) / 4 / 8000)
    low, high = re.search(
        r"scores [\d.]+% \(([\d.]+)% to ([\d.]+)%\)", balance.report(tmp_path / "saved").html()
    ).groups()
    assert [float(low), float(high)] == pytest.approx([100 * (score - half), 100 * (score + half)], abs=0.051)


def test_a_report_gives_a_whole_game_one_score_alone_and_in_a_grid(tmp_path):
    given = {"games": 300, "seed": 1, "threads": 1}
    alone = balance.report(duel_file(tmp_path), {"black.fighters": 3, "turn_limit": 3}, **given)
    among = balance.report(duel_file(tmp_path), {"black.fighters": [3, 9], "turn_limit": 3}, **given)
    side, score = re.search(r"(\w+) scores ([^)]*\))", alone.findings[0]).groups()
    assert f"{side} scores {score}" in among.findings[0]


def test_draws_narrow_a_widgets_interval(monkeypatch):
    for name, value in {"_FIRST_SOLVING": -1, "_SAMPLING": 0, "_FIRST_GAMES": 8000}.items():
        monkeypatch.setattr(widget, name, value)
    sheet = balance.explore(cagey, edge=range(3), cover=range(3), threads=1)
    # The widest is where 22 games in 80 are decided.
    stated = float(re.search(r"±([\d.]+)", sheet.chart.value)[1])
    assert stated == pytest.approx(100 * 1.96 * np.sqrt(22 / 80 / 4 / 8000), abs=0.02)


def test_a_mean_reads_differently_from_the_ends_of_its_interval():
    means = Measure.of("mean", [Estimate(12.0, 11.98, 12.02, 9000), Estimate(12.0, 11.5, 12.5, 90)], share=False)
    assert [means.told(0), means.told(1)] == ["12.00 (11.98 to 12.02)", "12 (11.5 to 12.5)"]
