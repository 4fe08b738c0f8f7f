"""`skill`, against values that are worked out by hand."""

import math
import re

import pandas as pd
import pytest
from choices_support import keep_or_roll
from support import shell

import balance
from balance import BadInput, Contest
from balance.analysis.skill import pairings
from balance.analysis.skill.ladder import Ladder
from balance.analysis.skill.verdict import findings
from balance.dice.choices import Player
from balance.engine.chances import NoExactOdds
from balance.engine.sampling.intervals import Estimate
from balance.publish.charts import chart
from balance.subjects import open_grid

SOLVED = ["random", "usual", "best"]


@balance.rule
def boost(dice, head_start: int = 1) -> Contest:
    """Each takes a bonus of 0, 1 or 2 on a d6. More is always better, so `lookahead` plays as `best` does."""
    ours = dice.choose(0, (0, 1, 2), usual=1) + head_start
    theirs = dice.choose(1, (0, 1, 2), usual=1)
    lead = ours + dice.roll(6) - theirs - dice.roll(6)
    return Contest.WIN if lead > 0 else Contest.LOSS if lead < 0 else Contest.DRAW


@balance.rule
def margin(dice) -> int:
    return 5 + dice.choose(0, (0, 1, 2), usual=1) - 3 * dice.choose(1, (0, 1, 2), usual=1) + dice.roll(6)


@balance.rule
def grab(dice) -> balance.Winner:
    """A die picks who may take the prize. If they pass, nobody wins."""
    taken = [dice.choose(seat, (0, 1), usual=1) for seat in range(3)]
    seat = dice.pick(3)
    return seat if taken[seat] else -1


@balance.rule
def no_habit(dice) -> bool:
    return dice.roll(6) + dice.choose(0, (0, 2)) >= 6


@balance.rule
def from_a_deck(dice) -> int:
    deck = [1, 2, 3]
    dice.shuffle(deck)
    return deck[0] if dice.choose(0, (0, 1), usual=int(deck[0] > 1)) else deck[1]


@balance.rule
def stall(dice) -> int:
    while not dice.choose(0, (0, 1), usual=0):
        dice.checkpoint()
    return dice.roll(6)


def boost_score(lead):
    return sum((lead + a > b) + (lead + a == b) / 2 for a in range(6) for b in range(6)) / 36


def rows(frame):
    return frame.set_index(["player", "opponent"])


def test_two_players_meet_in_both_seats():
    frame = balance.skill(boost, head_start=[0, 1], players=SOLVED)
    assert list(frame) == [
        "head_start",
        "player",
        "opponent",
        "score",
        "ci_low",
        "ci_high",
        "games",
        "seat_0",
        "seat_1",
    ]
    assert len(frame) == 12 and not frame["games"].any() and "seed" not in frame.attrs
    picks = {"random": [0, 1, 2], "usual": [1], "best": [2]}
    for row in frame.itertuples():
        gaps = [ours - theirs for ours in picks[row.player] for theirs in picks[row.opponent]]
        seats = [sum(boost_score(gap + side * row.head_start) for gap in gaps) / len(gaps) for side in (1, -1)]
        assert [row.seat_0, row.seat_1, row.score] == pytest.approx([*seats, sum(seats) / 2])


def test_the_share_of_skill_is_the_way_from_even_to_certain():
    score = (boost_score(0) + boost_score(1) + boost_score(2)) / 3
    verdict = balance.skill(boost, head_start=0, players=SOLVED).attrs["verdict"]
    assert round(2 * score - 1, 2) == 0.29
    assert verdict.startswith("Against random play, the game is 29% skill and 71% luck.")
    assert f"Against the usual play, skill decides {2 * boost_score(1) - 1:.1%}." in verdict


def test_lookahead_is_sampled_while_the_rest_are_solved():
    frame = balance.skill(boost, games=2000, seed=1, effort=200)
    found, truth = rows(frame), (boost_score(2) + boost_score(0)) / 2
    assert (frame["games"] == 2000 * frame[["player", "opponent"]].eq("lookahead").any(axis=1)).all()
    assert found.loc[("best", "usual"), "score"] == pytest.approx(truth)
    row = found.loc["lookahead", "usual"]
    # On the same two dice, the leads of the two seats are 2 + d and 0 − d, for a difference d.
    means = [((d > -2) + (d == -2) / 2 + (d < 0) + (d == 0) / 2) / 2 for a in range(6) for d in range(a - 5, a + 1)]
    error = math.sqrt(sum((each - truth) ** 2 for each in means) / 36 / 1000)
    assert abs(row["score"] - truth) < 4.5 * error
    assert (row["ci_high"] - row["ci_low"]) / 2 == pytest.approx(1.96 * error, rel=0.1)
    assert found.loc[("usual", "lookahead"), "ci_low"] == pytest.approx(1 - row["ci_high"])
    pd.testing.assert_frame_equal(frame, balance.skill(boost, games=2000, seed=1, effort=200, threads=1))


def test_a_precision_stops_a_pairing():
    row = balance.skill(boost, players="usual,lookahead", effort=200, precision=0.006, seed=1).iloc[0]
    assert 0.004 < (row["ci_high"] - row["ci_low"]) / 2 <= 0.006 and row["games"] > 1000


def test_one_player_has_no_opponent():
    frame = balance.skill(keep_or_roll, players=SOLVED)
    assert list(frame) == ["player", "opponent", "score", "ci_low", "ci_high", "games"] and not frame["opponent"].any()
    assert frame["score"].tolist() == pytest.approx([3.5, 4.625, 14 / 3])
    # The best play ends on 1 to 3 with 1/18 each, on 4 with 1/6, and on 5 and 6 with 1/3 each.
    spread = math.sqrt(14 / 18 + 16 / 6 + 61 / 3 - (14 / 3) ** 2)
    assert re.search(f"luck counts for more .* gains 1.17 on random play .* about {spread:.2f}", frame.attrs["verdict"])


def test_a_margin_is_seen_from_the_players_own_side():
    row = rows(balance.skill(margin, players=SOLVED)).loc["best", "usual"]
    assert row[["seat_0", "seat_1", "score"]].tolist() == pytest.approx([7.5, -3.5, 2])


def test_one_of_three_sits_against_two_of_the_other_kind(capsys):
    found = rows(balance.skill(grab, players=SOLVED))
    assert "`best` is left out" in capsys.readouterr().err
    # A prize that is passed over is shared by three.
    assert found["score"].to_dict() == pytest.approx({("random", "usual"): 2 / 9, ("usual", "random"): 4 / 9})
    assert found.loc[("usual", "random"), "seat_2"] == pytest.approx(4 / 9)
    assert "17% skill" in found.attrs["verdict"]


def test_with_no_usual_there_is_no_such_rung(capsys):
    frame = balance.skill(no_habit, players=SOLVED)
    assert dict(zip(frame["player"], frame["score"])) == pytest.approx({"random": 1 / 3, "best": 1 / 2})
    assert "`usual` is the same as `random`" in capsys.readouterr().err


def test_nobody_sees_a_shuffled_deck(capsys):
    frame = balance.skill(from_a_deck)
    assert dict(zip(frame["player"], frame["score"])) == pytest.approx({"random": 2, "usual": 2.5})
    assert capsys.readouterr().err.count("shuffles a deck") == 2 and "stronger play" in frame.attrs["verdict"]


def test_what_cannot_be_solved_is_sampled_without_best(monkeypatch, capsys):
    def too_large(play, check):
        raise NoExactOdds("It has too many states. Use `lookahead`, which works at any size.")

    monkeypatch.setattr(pairings, "best_play", too_large)
    frame = balance.skill(grab, players=SOLVED, precision=0.015, seed=1)
    assert (frame["games"] % 3 == 0).all() and frame["games"].between(1000, 2010).all()
    assert frame["score"].tolist() == pytest.approx([2 / 9, 4 / 9], abs=0.03)
    assert set(balance.skill(margin, players=SOLVED, games=100, seed=1)["player"]) == {"random", "usual"}
    assert "`best` is left out. It has too many states.\n" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("subject", "settings", "said"),
    [
        ("2d6", {}, "has no choices"),
        ("starship.fight", {}, "has no choices"),
        ("duel/treasure", {"black.player": "random"}, "puts each player in each seat"),
        (boost, {"player_0": "best"}, "player_0: `skill` puts each player in each seat"),
        (boost, {"players": "best"}, "compares two or more"),
        (grab, {"players": "usual,best"}, "No two players are left"),
        (stall, {"players": "random,usual"}, "with usual, some games never end"),
        (grab, {"aim": "1"}, "Leave out aim="),
    ],
)
def test_refusals(subject, settings, said):
    with pytest.raises(BadInput, match=re.escape(said)):
        balance.skill(subject, settings)


def test_the_shell_shows_only_the_columns_that_say_something():
    lines = shell("skill", f"{__file__}:no_habit", "players=random,best").stdout.splitlines()
    assert [line.split() for line in (lines[0], lines[3])] == [["player", "score"], ["best", "50.00%"]]


def test_the_chart_has_a_bar_for_each_stronger_player():
    ax = chart(balance.skill(boost, head_start=0, players=SOLVED))
    names = [" ".join(each.get_text().split()) for each in ax.get_yticklabels()]
    assert names == ["best against random", "best against usual", "usual against random"]
    expected = [sum(map(boost_score, range(3))) / 3, boost_score(1), 0.5]
    assert [bar.get_width() for bar in ax.patches] == pytest.approx(expected)


def test_over_a_grid_the_chart_has_a_line_for_each_player():
    lines = chart(balance.skill(keep_or_roll, rolls=[1, 2, 3], players="random,best")).lines
    assert [each for line in lines for each in line.get_ydata()] == pytest.approx([3.5, 4.25, 14 / 3, 3.5, 3.5, 3.5])


def test_a_report_has_the_ladder_whoever_plays():
    report = balance.report(boost, head_start=0, player_0="random", seed=1)
    assert any("29% skill and 71% luck" in str(each) for each in report.findings)
    assert "Skill and luck" in report.html() and "Skill and luck" not in balance.report("1d6", seed=1).html()


def test_of_two_who_always_beat_random_play_the_stronger_is_judged():
    ladder = Ladder(open_grid(boost, None, {}), (), [Player.RANDOM, Player.USUAL, Player.LOOKAHEAD])
    for pair, score in zip(ladder.waiting(), (0.7, 0.98, 0.99)):
        ladder.record(pair, pairings.Standing(Estimate.exactly(score), [score] * 2, 0))
    assert "Against the usual play, skill decides 40%." in findings(ladder)


def test_a_player_that_does_worse_shows_no_skill():
    @balance.rule
    def blunder(dice, habit: int = 0) -> Contest:
        lead = dice.choose(0, (0, 1), usual=habit) - dice.choose(1, (0, 1), usual=habit)
        return Contest.WIN if lead > 0 else Contest.LOSS if lead < 0 else Contest.DRAW

    verdict = balance.skill(blunder, habit=[0, 1], players="random,usual").attrs["verdict"]
    assert "from none at habit=0 to 50% at habit=1" in verdict


def test_skill_and_luck_add_up_to_the_whole():
    for score in range(1020, 1980, 10):
        ladder = Ladder(open_grid(boost, None, {}), (), [Player.RANDOM, Player.USUAL])
        ladder.record(next(iter(ladder.waiting())), pairings.Standing(Estimate.exactly(score / 2000), [0.5] * 2, 0))
        assert sum(map(int, re.findall(r"(\d+)%", findings(ladder)[0]))) == 100
