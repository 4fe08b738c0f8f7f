"""An expression as a subject: settings, notes, limits and mistakes."""

import pickle
import re
from fractions import Fraction

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

import balance
from balance.cli import commands
from balance.dice import Dice
from balance.engine.compiler import kernel
from balance.engine.exact import solver
from balance.engine.inspection.fingerprint import fingerprint
from balance.subjects import Grid, open_subject
from balance.subjects.expression import ExpressionSubject
from balance.subjects.grid import read_axes


def chance_of_yes(frame):
    return [Fraction(each) for each in frame[frame["outcome"].eq(True)]["fraction"]]


def test_a_named_setting_sweeps():
    frame = balance.odds("2d10 + Bonus >= 11", "bonus=-2..2")
    assert list(frame) == ["bonus", "outcome", "probability", "fraction"]
    assert chance_of_yes(frame) == [Fraction(ways, 100) for ways in (36, 45, 55, 64, 72)]


@pytest.mark.parametrize(
    ("named", "values", "plain"),
    [
        ("Nd6", {"n": 3}, "3d6"),
        ("attacks d6>=skill", {"attacks": 4, "skill": "3+"}, "4d6>=3"),
        ("(n+1)d(sides)kh(keep)", {"n": 3, "sides": "D8", "keep": 2}, "4d8kh2"),
        ("3d6ro<=(low)!(top)max2", {"low": 2, "top": 5}, "3d6ro<=2!5max2"),
        ("2 * damage", {"damage": "2D6+3"}, "2*(2d6+3)"),
        ("(shots)d6>=4", {"shots": "D3"}, "(d3)d6>=4"),
    ],
)
def test_a_name_may_stand_for_any_number_or_for_dice(named, values, plain):
    assert balance.odds(named, values)["fraction"].tolist() == balance.odds(plain)["fraction"].tolist()


def test_an_opposed_roll_is_a_contest():
    frame = balance.odds("d12 vs d8")
    assert dict(zip(frame["outcome"], frame["fraction"])) == {"win": "5/8", "loss": "7/24", "draw": "1/12"}


@pytest.mark.parametrize(("options", "depth"), [({}, 11), ({"cutoff": 1e-3}, 3)])
def test_the_cut_off_is_a_note_and_not_a_row(options, depth, capsys):
    frame = balance.odds("d6!", **options)
    said = capsys.readouterr().err
    assert f"after {depth} extra rolls" in said
    assert float(re.search(r"cut-off is (\S+)\.\n", said)[1]) == pytest.approx(6.0 ** -(depth + 1), rel=0.05)
    assert frame["outcome"].dtype.kind == "i"
    assert sum(map(Fraction, frame["fraction"])) == 1


def test_several_exploding_pools_share_the_cut_off(capsys):
    balance.odds("d6! + d6! + d6! + 3d6!")
    assert float(re.search(r"cut-off is (\S+)\.\n", capsys.readouterr().err)[1]) < 1e-9


def test_a_thousand_dice_are_solved():
    frame = balance.odds("1000d6")
    assert (len(frame), Fraction(frame["fraction"][1])) == (5001, Fraction(1000, 6**1000))


def test_new_expressions_and_points_compile_nothing():
    balance.run("9d6kh3", games=10, seed=1, threads=1)
    before = set(kernel._loaded)
    balance.sweep("(n)d8!ro1 + 3d66 >= 99", n=range(5, 8), games=10, seed=1, threads=1)
    assert set(kernel._loaded) == before


@pytest.mark.parametrize("text", ["2d20kh1", "4d6!kh3 + d66", "6d6>=4", "2dF vs d3"])
def test_a_replay_is_the_game_that_was_played(text):
    result = balance.run(text, games=12, seed=4, threads=1)
    for game, outcome in enumerate(result.games["outcome"]):
        assert str(result.replay(game)).rstrip().endswith(f"Outcome: {outcome}")


def test_a_replay_shows_the_dropped_dice():
    total, faces = re.search(
        r"4d6kh3 gives (\d+)  \[d6: (.*)\]", str(balance.replay("4d6kh3", seed=1, game=0))
    ).groups()
    rolled = sorted(map(int, faces.split(", ")))
    assert (len(rolled), sum(rolled[1:])) == (4, int(total))


def test_it_pickles_and_has_its_own_fingerprint():
    subject = open_subject("2d6 + bonus")
    copy = pickle.loads(pickle.dumps(subject))
    assert copy.play({"bonus": "d4"}).arguments == subject.play({"bonus": "d4"}).arguments
    assert fingerprint(*copy.code()) == fingerprint(*subject.code()) != fingerprint(*open_subject("2d8 + bonus").code())


@pytest.mark.parametrize(
    ("text", "place", "words"),
    [
        ("2d6 + + * 3", 9, "not expected"),
        ("2d6 $ 3", 5, "not part of dice notation"),
        ("4d6kj3", 5, "not a modifier"),
        ("(2d6 + 1", 9, "bracket"),
        ("2d", 2, "needs its sides"),
        ("2d6 * 1.5", 8, "whole numbers"),
        ("3 + d1!", 5, "never end"),
        ("d6rr<=6", 1, "never end"),
        ("d2rr1!", 1, "never end"),
        ("d0", 1, "sides"),
        ("d6 / (d3-1)", 4, "zero"),
        ("1001d6", 5, "limit of 1,000"),
        ("600d6 + 600d6", 12, "limit of 1,000"),
        ("(d6!)d6", 6, "limit of 1,000"),
        ("d1001", 1, "limit of 1,000 sides"),
        ("1000d1000rr<=999", 5, "limit of 20,000"),
        ("d6 * 999999999999 * 999999999999", 19, "too large"),
    ],
)
def test_a_mistake_is_shown_at_its_place(text, place, words):
    with pytest.raises(balance.BadInput, match=f"character {place}: .*{words}") as refusal:
        balance.odds(text)
    assert str(refusal.value).endswith(f"\n  {text}\n  {'^':>{place}}")


def test_the_longest_expression():
    assert len(balance.odds("(" * 249 + "d6" + ")" * 249)) == len(balance.odds("-" * 498 + "d6")) == 6
    with pytest.raises(balance.BadInput, match="limit of 500"):
        balance.odds("d6+" * 166 + "100")


@pytest.mark.parametrize("text", ["1000d1000", "1000d100!kh500", "300d20kh150", "400d20 + 400d20"])
def test_what_is_too_large_points_to_run(text, monkeypatch):
    monkeypatch.setattr(solver, "MOST_SECONDS", 0.1)
    with pytest.raises(balance.BadInput, match="balance run"):
        balance.odds(text)
    assert balance.run(text, games=20, seed=1, threads=1).summary["games"][0] == 20


@pytest.mark.parametrize(("typed", "meant"), [("starship.figth", "starship.fight"), ("duel/tresure", "duel/treasure")])
def test_a_mistyped_name_is_not_taken_for_an_expression(typed, meant):
    result = CliRunner().invoke(commands, ["odds", typed])
    assert (result.exit_code, f"Did you mean '{meant}'?" in result.stderr) == (2, True)


PIECES = [
    *"0126dDf%!()+-*/<>=,{}@. kxré²٣\0\n",
    "d6",
    "2d8",
    "kh",
    "dl",
    "ro",
    "rr",
    "max",
    "vs",
    "on",
    ">=",
    "n",
    "999",
]


@settings(max_examples=1200, derandomize=True, deadline=None, database=None)
@given(st.text(max_size=30) | st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_is_played_or_refused(text):
    try:
        subject = ExpressionSubject(text)
        play = subject.at(dict.fromkeys(subject.settings, 2))
    except balance.BadInput as refusal:
        assert "character" in str(refusal)
    else:
        assert play.shape.labels(play.in_python(Dice(1), play.arguments))


VALUES = [
    *"0129-+.,:= eé\0",
    "..",
    "d6",
    "1e999999",
    "nan",
    "inf",
    "true",
    "short",
    "long",
    "0.5",
    "99999999999999999999",
]


@settings(max_examples=800, derandomize=True, deadline=None, database=None)
@given(
    st.sampled_from(
        [("starship.fight", "stat"), ("starship.fight", "band"), ("duel.showdown", "finish"), ("d6+n", "n")]
    ),
    st.text(max_size=20) | st.lists(st.sampled_from(VALUES), max_size=7).map("".join),
    st.booleans(),
)
def test_any_settings_are_read_or_refused(case, text, named):
    subject = open_subject(case[0])
    try:
        grid = Grid(subject, read_axes(subject, [f"{case[1]}={text}" if named else text]))
    except balance.BadInput as refusal:
        assert str(refusal).endswith((".", "?", "^"))
    else:
        (value,) = next(iter(grid))
        assert grid.settings[0].read(value, "") == value
