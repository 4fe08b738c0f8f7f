"""Contests whose outcome is the winner's number: their verdicts, charts and pages."""

import pytest
from support import shell

import balance
from balance import BadInput
from balance.engine.score import score_of
from balance.publish.charts import chart
from balance.publish.report.sections.questions import _guessed
from balance.subjects import open_subject


@balance.rule
def first_six(dice, seats: int = 3) -> balance.Winner:
    """Each rolls once, in turn. Seat k wins with (5/6)^k / 6, and a number that is no seat's is a draw."""
    for seat in range(seats):
        if dice.roll(6) == 6:
            return seat
    return -1


@balance.rule
def by_lot(dice) -> int:
    for seat in range(3):
        dice.choose(seat, (0, 1))
    return dice.pick(3)


def wins(seats):
    return [(5 / 6) ** seat / 6 for seat in range(seats)]


def scores(seats):
    return [each + (5 / 6) ** seats / seats for each in wins(seats)]


def title(ax):
    return " ".join(ax.get_title().split())


def test_odds_say_what_each_seat_is_worth():
    frame = balance.odds(first_six)
    assert frame["outcome"].tolist() == [-1, 0, 1, 2] and frame["outcome"].dtype.kind == "i"
    assert frame.attrs["verdict"] == (
        "The game favours player 0. From player 0 on, the seats score {:.0%}, {:.1%} and {:.1%}, where a fair share is "
        "33.3%. Nobody wins 57.9% of games, and those are shared.".format(*scores(3))
    )
    assert frame.attrs["verdict"] in shell("odds", f"{__file__}:first_six").stdout
    assert "verdict" not in balance.odds("1d3").attrs


def test_a_plain_number_is_a_winner_among_three_players():
    assert balance.odds(by_lot).attrs["verdict"].startswith("No seat is favoured.")


def test_a_sampled_seat_is_favoured_only_if_its_interval_says_so():
    few, many = (balance.run(first_six, games=games, seed=1) for games in (30, 20_000))
    assert few.summary.attrs["verdict"].startswith("No seat is clearly favoured.")
    assert "The game favours player 0." in repr(many)
    page = many._repr_html_()
    assert "<td>player 2</td>" in page and "<td>draw</td>" in page and "mean" not in page.rpartition("</svg>")[2]
    assert title(chart(many.games)) == "The game favours player 0"


def test_a_saved_sweep_knows_each_points_seats(tmp_path):
    played = balance.sweep(first_six, seats=[3, 4], games=50_000, seed=1, out=tmp_path / "saved")
    verdict = balance.load(tmp_path / "saved").attrs["verdict"]
    assert verdict == played.attrs["verdict"] and "In each of the 2 cases, the game favours player 0." in verdict
    with pytest.raises(BadInput, match="no number to average"):
        balance.sweep(first_six, measures=True)


def test_a_chart_shows_seats_and_no_mean():
    frame = balance.odds(first_six, seats=[3, 4])
    ax = chart(frame[frame["seats"] == 3])
    assert [each.get_text() for each in ax.get_yticklabels()] == [*(f"player {n} wins" for n in range(3)), "draw"]
    assert [bar.get_width() for bar in ax.patches] == pytest.approx([*wins(3), (5 / 6) ** 3])
    lines = [line.get_ydata().tolist() for line in chart(frame).lines]
    assert lines[3] == pytest.approx([0, wins(4)[3]]) and lines[4] == pytest.approx([(5 / 6) ** 3, (5 / 6) ** 4])
    assert "player 1 wins is 13.9%" in title(chart(frame, outcome=1))
    assert title(chart(balance.odds(first_six, seats=2))).startswith("The odds favour player 0, who wins 16.7%")


def test_a_report_opens_with_the_seats():
    report = balance.report(first_six, seed=1)
    assert str(report.findings[0]).startswith("The game favours player 0.")
    assert "mean result" not in report.html() and "player 2 wins" in report.html()
    assert "can never be “player 3”" not in report.html()  # of the games with three seats


def test_a_draw_and_a_seat_can_be_scored_by_name():
    play = open_subject(first_six).play()
    for name, outcome in (("draw", -1), ("Player 1", 1)):
        assert [score_of(play, name).of((each,)) for each in range(-1, 3)] == [each == outcome for each in range(-1, 3)]
        assert score_of(play, name).of(None) == 0


def test_a_report_guesses_no_game_for_one_player():
    ((_, tried),) = _guessed(open_subject(first_six), {})
    assert tried == {"seats": [2, 3, 4, 5, 6]}


def test_choices_alone_make_no_mirror():
    assert not open_subject(by_lot).is_mirror({})
