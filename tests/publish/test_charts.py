import io
import re
import xml.etree.ElementTree as ET
from enum import Enum
from typing import NamedTuple

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from matplotlib.figure import Figure
from publish.publish_support import ODD_NAMES, assert_legible, detail, texts, title
from support import shell

import balance
from balance.publish.charts import chart, save_chart, svg
from balance.publish.drawing import lettering, style

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


class Wound(Enum):
    NO_EFFECT = 0
    FLESH_WOUND = 1
    OUT_OF_ACTION = 2


class Volley(NamedTuple):
    hits: int
    jammed: bool


def pool(dice, count: int = 2, sides: int = 6) -> int:
    return dice.total(count, sides)


def hit(dice, target: int = 4, bonus: int = 0, cover: int = 0, smoke: int = 0) -> bool:
    return dice.roll(6) + bonus - cover - smoke >= target


def wound(dice, strength: int = 0, armoured: bool = False) -> Wound:
    roll = dice.roll(6) + strength - armoured
    return Wound.OUT_OF_ACTION if roll >= 7 else Wound.FLESH_WOUND if roll >= 4 else Wound.NO_EFFECT


def volley(dice, shots: int = 1) -> Volley:
    return Volley(dice.successes(shots, 6, 4), dice.roll(6) == 1)


def contest(dice, skill: int = 0, enemy_skill: int = 0) -> balance.Contest:
    lead = dice.roll(6) + skill - dice.roll(6) - enemy_skill
    return balance.Contest.WIN if lead > 0 else balance.Contest.LOSS if lead < 0 else balance.Contest.DRAW


def stuck(dice, sides: int = 4) -> int:
    roll = dice.roll(sides)
    while roll == 1:
        dice.checkpoint()
        dice.roll(2)
    return roll


def through_csv(frame):
    return pd.read_csv(io.StringIO(frame.to_csv(index=False)))


def heights(bars):
    return [bar.get_height() for bar in bars]


def widths(ax):
    return [bar.get_width() for bar in ax.containers[0]]


def win_rates():
    """As `sweep` gives them for a whole game."""
    rows = [
        (fighters, outcome, share, share - 0.03, share + 0.03, 1000)
        for fighters, wins in ((3, 0.3), (4, 0.45), (5, 0.7))
        for outcome, share in zip([*ODD_NAMES[1:3], "draw"], (wins, 0.9 - wins, 0.1))
    ]
    return pd.DataFrame(rows, columns=["red.fighters", "outcome", "probability", "ci_low", "ci_high", "games"])


def match_ups():
    rows = [(a, b, 0.5 + (m - n) / 10) for m, a in enumerate(ODD_NAMES) for n, b in enumerate(ODD_NAMES) if m != n]
    frame = pd.DataFrame(rows, columns=["force", "enemy_force", "score"])
    return frame.assign(ci_low=frame["score"] - 0.02, ci_high=frame["score"] + 0.02, games=2000)


def prices():
    points = np.array([10, 25, -3, 40, 12.5])
    return pd.DataFrame({"item": ODD_NAMES, "points": points, "ci_low": points - 2, "ci_high": points + 3})


def assumptions():
    change = np.array([0.01, -0.2, 0.1])
    given = {"setting": ["turn_limit", "rules.hit_on", "ties_go_again"], "value": [10, 8, True], "base_score": 0.5}
    found = {"changed_score": 0.5 + change, "difference": change, "ci_low": change - 0.03, "ci_high": change + 0.03}
    return pd.DataFrame(given | found | {"games": 1000})


def showdown(**settings):
    return balance.equilibrium("duel.showdown", settings, row="score=1..6", column="enemy_score=1..6")


FRAMES = {
    "numbers": lambda: balance.odds(pool),
    "one number": lambda: balance.odds(pool, count=1, sides=1),
    "a thousand numbers": lambda: balance.odds("d1000"),
    "numbers by a setting": lambda: balance.odds(pool, count="1..3"),
    "means": lambda: balance.odds(pool, count="1..7", sides="2..8"),
    "undecided": lambda: balance.odds(stuck),
    "undecided by two settings": lambda: balance.odds(stuck, sides="2..14"),
    "names": lambda: balance.odds(wound),
    "bands": lambda: balance.odds(wound, strength="0..3", armoured="no,yes"),
    "long bands": lambda: balance.odds(wound, strength="-30..30"),
    "fields": lambda: balance.odds(volley),
    "fields by a setting": lambda: balance.odds(volley, shots="1,2"),
    "heat map": lambda: balance.odds(contest, skill="0..3", enemy_skill="0..3"),
    "three settings": lambda: balance.odds(hit, target="2..6", bonus="0..2", cover="0,1"),
    "a thousand points": lambda: balance.odds(hit, target="1..28", bonus="0..17", cover="0,1"),
    "win rates": win_rates,
    "matchups": match_ups,
    "price": prices,
    "assumptions": assumptions,
    "compare": lambda: balance.compare(hit, target="3..5", changes={"bonus": 1}, exact=True),
    "tune": lambda: balance.tune(hit, over={"target": "1..6", "bonus": "0..1"}, goal=0.5),
    "equilibrium": lambda: showdown(finish=0.5),
    "equilibria": lambda: showdown(finish=[0.5, 1]),
}


@pytest.mark.parametrize(
    ("points", "said"),
    [
        ([1, np.nan, 7], "Worth runs from 1 point for axe to 7 for club"),
        ([np.nan, 2, np.nan], "The worth of bow is 2 points"),
        ([np.nan] * 3, "The worth of axe, bow and club is unknown"),
    ],
)
def test_the_headline_of_prices_passes_over_unknown_ones(points, said):
    assert title(chart(pd.DataFrame({"item": ["axe", "bow", "club"], "points": points}))) == said


@pytest.mark.parametrize("name", FRAMES)
def test_every_chart_is_legible_and_needs_no_attrs(name):
    frame = FRAMES[name]()
    before = frame.copy()
    ax = chart(frame)
    assert_legible(ax)
    pd.testing.assert_frame_equal(frame, before)
    bare = chart(through_csv(frame))
    assert re.sub("chance of (yes|success)", "score", title(bare)) == re.sub(
        "chance of (yes|success)", "score", title(ax)
    )


def test_a_distribution_has_bars_and_an_at_least_curve():
    ax = chart(balance.odds(pool))
    ways = np.array([1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1])
    assert heights(ax.containers[0]) == pytest.approx(ways / 36)
    assert ax.lines[0].get_xydata() == pytest.approx(np.c_[2:13, ways[::-1].cumsum()[::-1] / 36])
    assert title(ax) == "The mean result is 7, and 83% of the time it is 4 to 10"


def test_a_filtered_distribution_has_no_false_curve():
    frame = balance.odds(pool)
    ax = chart(frame[frame["outcome"] < 5])
    assert not ax.lines
    assert heights(ax.containers[0]) == pytest.approx([1 / 36, 2 / 36, 3 / 36])


def test_games_that_never_end_are_mentioned():
    assert "25% of games never end" in detail(chart(balance.odds(stuck)))


def test_bands_keep_the_order_of_outcomes_that_some_points_lack():
    ax = chart(balance.odds(wound, strength=[0, 3]))
    assert texts(ax.get_legend().texts) == ["out of action", "flesh wound", "no effect"]
    assert np.array([heights(each) for each in ax.containers]) == pytest.approx(np.array([[3, 0], [3, 3], [0, 3]]) / 6)


def test_a_win_rate_has_its_interval_band():
    ax = chart(win_rates())
    assert ax.lines[0].get_xydata() == pytest.approx(np.array([[3, 0.3], [4, 0.45], [5, 0.7]]))
    band = ax.collections[0].get_paths()[0].vertices
    assert sorted({y for x, y in band if x == 3}) == pytest.approx([0.2724, 0.3291], abs=1e-4)  # Wilson, 300 of 1,000
    assert title(ax) == "The chance that $5 $quad wins rises from 30% to 70% as red fighters go from 3 to 5"
    assert texts(ax.get_legend().texts) == ["$5 $quad wins", "_scouts wins", "draw"]


def test_noise_is_not_called_a_trend():
    assert "stays near" in title(chart(win_rates().assign(games=10)))


def test_a_heat_map_is_centred_on_an_even_game():
    ax = chart(balance.odds(contest, skill="0..2", enemy_skill="0..2"))
    mesh = ax.collections[0]
    assert mesh.norm(0.5) == pytest.approx(0.5)
    assert mesh.get_array()[1].tolist() == pytest.approx([23.5 / 36, 0.5, 12.5 / 36])
    assert texts(ax.texts)[3:6] == ["65%", "50%", "35%"]


def test_settings_that_do_not_fit_are_averaged_and_named():
    ax = chart(balance.odds(hit, target="1..6", bonus="0..5", cover="0,1", smoke="0,1"))
    assert "Averaged over cover and smoke" in detail(ax)
    assert ax.collections[0].get_array()[3, 0] == pytest.approx((3 + 2 + 2 + 1) / 24)


def test_outcome_and_x_choose_what_is_drawn():
    ax = chart(balance.odds(wound, strength="0..3", armoured="no,yes"), outcome="Out_of_action", x="strength")
    assert ax.lines[1].get_ydata() == pytest.approx([0, 0, 1 / 6, 2 / 6])
    assert widths(chart(balance.odds(volley), outcome="jammed")) == pytest.approx([5 / 6, 1 / 6])


def test_frames_joined_by_hand_are_told_apart():
    frames = [balance.odds(pool, sides=sides).drop(columns="sides").assign(die=f"d{sides}") for sides in (4, 6)]
    assert texts(chart(pd.concat(frames)).get_legend().texts) == ["d4", "d6"]


def test_differences_are_ranked_and_noise_is_grey():
    ax = chart(assumptions())
    assert texts(ax.get_yticklabels()) == ["hit on: 8", "ties go again: yes", "turn limit: 10"]
    assert widths(ax) == pytest.approx([-20, 10, 1])
    assert len({bar.get_facecolor() for bar in ax.containers[0]}) == 3


def test_prices_have_error_bars():
    ax = chart(prices())
    assert widths(ax) == [40, 25, 12.5, 10, -3]
    assert ax.containers[1].lines[2][0].get_segments()[0].tolist() == [[38, 0], [43, 0]]


def test_matchups_are_ranked():
    ax = chart(match_ups())
    assert texts(ax.get_yticklabels()) == texts(ax.get_xticklabels()) == ODD_NAMES[::-1]
    assert ax.collections[0].get_array()[0, 1:].tolist() == pytest.approx([0.6, 0.7, 0.8, 0.9])


def test_a_mix_shows_each_choice():
    ax = chart(showdown(finish=0.5))
    assert heights(ax.containers[0]) == pytest.approx(np.array([0, 15, 0, 3, 0, 1]) / 19)
    assert title(ax) == "Good play most often picks 2, and never 1, 3 or 5"


def test_names_stay_text_in_svg_and_ids_do_not_clash():
    trees = [ET.fromstring(svg(chart(prices()), prefix)) for prefix in ("one", "two")]
    assert set(ODD_NAMES) <= {each.text for each in trees[0].iter("text")}
    first, second = ({each.get("id") for each in tree.iter() if each.get("id")} for tree in trees)
    assert first and first.isdisjoint(second)
    clips = {each.get("clip-path")[5:-1] for each in trees[0].iter() if each.get("clip-path")}
    assert clips and clips <= first


def test_a_letter_that_no_font_has_is_mentioned_once(tmp_path, capsys):
    lettering._say_no_font.cache_clear()
    save_chart(prices().assign(item=[chr(0x10FFF0 + n) for n in range(5)]), tmp_path / "chart.png")
    assert capsys.readouterr().err.count("No installed font") == 1


@pytest.mark.parametrize("ending", ["png", "svg"])
def test_the_shell_writes_the_same_bytes_each_time(tmp_path, ending):
    paths = [tmp_path / f"{name}.{ending}" for name in "ab"]
    for path in paths:
        assert shell("odds", "crunchzap.morale", "casualties=0..3", "--plot", path).exit_code == 0
    assert paths[0].read_bytes() == paths[1].read_bytes()
    assert pyplot.get_fignums() == []


def test_plot_makes_one_figure_and_leaves_the_defaults_alone():
    pyplot.close(pyplot.figure())
    before = dict(mpl.rcParams)
    ax = balance.plot(prices(), title="Mine")
    assert (pyplot.get_fignums(), title(ax), dict(mpl.rcParams)) == ([ax.figure.number], "Mine", before)


def test_plot_draws_on_given_axes_without_resizing_them():
    figure = Figure(figsize=(12, 5))
    left, right = figure.subplots(1, 2)
    assert balance.plot(prices(), right) is right
    assert (figure.get_size_inches().tolist(), left.has_data(), pyplot.get_fignums()) == ([12, 5], False, [])


@pytest.mark.parametrize(
    ("frame", "options", "message"),
    [
        (lambda: [1, 2], {}, "not a list"),
        (lambda: pd.DataFrame({"a": [1]}), {}, "no chart fits"),
        (lambda: prices().iloc[:0], {}, "no rows"),
        (FRAMES["bands"], {"x": "strenth"}, "Did you mean 'strength'"),
        (FRAMES["bands"], {"outcome": "flesh"}, "flesh_wound"),
    ],
)
def test_what_cannot_be_charted_is_refused(frame, options, message):
    with pytest.raises(balance.BadInput, match=message):
        balance.plot(frame(), **options)
    assert pyplot.get_fignums() == []


@pytest.mark.parametrize(
    "frame",
    [
        lambda: balance.odds(contest, skill=range(6), enemy_skill=range(6)),
        lambda: balance.odds(wound, strength=range(8), armoured=[False, True]),
        lambda: balance.odds(volley, shots=3),
        lambda: balance.equilibrium(contest, row="skill=0..5", column="enemy_skill=0..5"),
    ],
    ids=["heat map", "bands", "long names", "mixes"],
)
def test_a_chart_for_a_phone_has_no_small_text_and_names_its_marks(frame):
    ax = style.new_axes()
    ax.figure.set_figwidth(style.NARROW)
    ax.figure.captioned = True
    drawn = ET.fromstring(svg(balance.plot(frame(), ax), "phone"))
    assert min(float(re.search(r"([\d.]+)px", each.get("style"))[1]) for each in drawn.iter("text")) >= style.SMALL
    assert sum("%" in each.text for each in drawn.iter("title")) >= 8
    assert_legible(ax)
