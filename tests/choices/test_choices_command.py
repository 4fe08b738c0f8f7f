"""`choices`: every expected value is worked out by hand, or by a brute force here."""

import enum
import functools
import itertools
import math

import pytest
from choices_support import bids, keep_or_roll, pig

import balance
from balance import BadInput, Contest
from balance.analysis.choices import _condensed, options
from balance.engine.chances import NoExactOdds


class Hand(enum.Enum):
    ROCK = 0
    PAPER = 1
    SCISSORS = 2
    PEBBLE = 3


@balance.rule
def hands(dice) -> Contest:
    """A pebble is a rock that loses to a rock."""
    ours = dice.choose(0, tuple(Hand), secret=True)
    theirs = dice.choose(1, (Hand.ROCK, Hand.PAPER, Hand.SCISSORS), secret=True)
    if ours == Hand.PEBBLE and theirs == Hand.ROCK:
        return Contest.LOSS
    return (Contest.DRAW, Contest.WIN, Contest.LOSS)[(ours.value - theirs.value) % 3]


@balance.rule
def prizes(dice, first: int = 1, second: int = 1, third: int = 0) -> int:
    return (first, second, third)[dice.choose(0, (0, 1, 2, 2), usual=2)] + dice.roll(2)


@balance.rule
def pair_in_hand(dice) -> int:
    dice.whim()  # so that it cannot be solved
    return dice.choose(0, (5, 1, 5), usual=5)


@balance.rule
def deterrent(dice) -> int:
    """Player 1 stays out only because player 0 would fight."""
    if not dice.choose(1, (0, 1)):
        return 1
    return 2 if dice.choose(0, (0, 1)) else 0


@balance.rule
def stall(dice) -> bool:
    if dice.roll(2) == 1:
        return True
    while True:
        dice.checkpoint()
        dice.choose(0, (5,))
        while dice.roll(4) == 1:
            while True:
                dice.checkpoint()
                if dice.choose(0, (0, 1), usual=0):
                    break
            if dice.roll(2) == 1:
                return True


@balance.rule
def until_content(dice) -> int:
    while True:
        dice.checkpoint()
        face = dice.roll(6)
        if dice.choose(0, (0, 1), usual=int(face > 4)):
            return face


@balance.rule
def hidden(dice, option: int = 0) -> int:
    reached, held = dice.roll(2), {"face": dice.roll(2)}
    return int(dice.choose(0, (2, 3, 4)) == reached + held["face"]) + option


@balance.rule
def box(dice, tiles: int = 5) -> bool:
    """Shut the Box with one die. A set of tiles is a bit for each."""
    up = 2**tiles - 1
    while up:
        dice.checkpoint()
        face = dice.roll(6)
        ways = [way for way in range(2**tiles) if way & up == way and pips(way) == face]
        if not ways:
            return False
        up -= dice.choose(0, ways)
    return True


def pips(way):
    return sum(tile + 1 for tile in range(9) if way >> tile & 1)


def column(frame, name):
    return dict(zip(frame["option"], frame[name]))


def test_best_play_keeps_a_five_and_then_a_four():
    frame = balance.choices(keep_or_roll, players="best", rolls=[2, 3])
    assert list(frame)[:7] == ["players", "rolls", "choice", "option", "offered", "taken", "loss_if_banned"]
    assert frame["choice"].str.fullmatch(r"keep_or_roll, line \d+").all()
    assert frame["offered"].tolist() == pytest.approx([1, 1, 5 / 3, 5 / 3])
    assert frame["taken"].tolist() == pytest.approx([1 / 2, 1 / 2, 2 / 3 + 1 / 3, 1 / 3 + 1 / 3])
    assert frame["loss_if_banned"].tolist() == pytest.approx([3 / 4, 3 / 4, 14 / 3 - 3.5, 14 / 3 - 3.5])
    assert frame.attrs["verdict"] == "No option is dead, and no choice makes itself."


def test_each_loss_in_shut_the_box_agrees_with_a_brute_force():
    @functools.cache
    def chance(up, banned):
        total = 0
        for face in range(1, 7):
            ways = [way for way in range(32) if way & up == way and pips(way) == face]
            total += max((chance(up - way, banned) for way in ways if way != banned or len(ways) == 1), default=0)
        return total / 6 if up else 1

    losses = column(balance.choices(box, players="best"), "loss_if_banned")
    assert set(losses) == {way for way in range(1, 32) if pips(way) <= 6}
    assert losses == pytest.approx({way: chance(31, 0) - chance(31, way) for way in losses}, abs=1e-11)
    assert max(losses.values()) > 0.001


def test_secret_choices_lose_what_the_smaller_matrix_gives():
    frame = balance.choices(hands, players="best")
    ours, theirs = frame[frame["player"] == 0], frame[frame["player"] == 1]
    # Without one hand of three, a player's score falls from 1/2 to 1/3. A pebble for a rock leaves 4/9.
    assert ours["loss_if_banned"].tolist() == pytest.approx([1 / 2 - 4 / 9, 1 / 6, 1 / 6, 0])
    assert theirs["loss_if_banned"].tolist() == pytest.approx([1 / 6] * 3)
    assert ours["taken"].tolist() == pytest.approx([1 / 3, 1 / 3, 1 / 3, 0])
    assert frame["remark"].tolist() == ["", "", "", "dead", "", "", ""]
    assert "“pebble” is dead" in frame.attrs["verdict"]


@pytest.mark.parametrize(
    ("worths", "remarks", "said"),
    [
        ((1, 1, 0), ["automatic", "no worse", "dead"], "option 1 is not needed, but not bad"),
        ((0, 0, 2), ["dead", "dead", "automatic"], "makes itself: option 2 is always right"),
        ((1, 1, 1), ["no difference"] * 3, "makes no difference"),
    ],
)
def test_a_tie_is_not_a_dead_option_and_a_duplicate_counts_once(worths, remarks, said):
    frame = balance.choices(prizes, dict(zip(("first", "second", "third"), worths)), players="best")
    assert frame["remark"].tolist() == remarks and said in frame.attrs["verdict"]
    assert frame["offered"].tolist() == [1, 1, 1] and frame["taken"].sum() == 1


def test_a_rule_of_thumb_can_gain_by_a_ban():
    frame = balance.choices(prizes)
    assert column(frame, "loss_if_banned") == {0: 0, 1: 0, 2: -1}
    assert "the rule of thumb would do better without option 2" in frame.attrs["verdict"]
    assert "players=best" in frame.attrs["verdict"] and "dead" not in frame.attrs["verdict"]
    assert balance.choices(prizes, players="random")["taken"].tolist() == [1 / 4, 1 / 4, 1 / 2]


def test_an_option_that_is_never_taken_can_matter_as_a_threat():
    frame = balance.choices(deterrent, players="best").set_index(["player", "option"])
    assert frame.loc[(0, 1), ["taken", "loss_if_banned", "remark"]].tolist() == [0, 1, "threat"]
    assert frame.loc[(1, 0), "loss_if_banned"] == 1


def test_a_loop_that_is_never_left_comes_up_without_end():
    frame = balance.choices(stall)
    assert column(frame, "offered") == {5: pytest.approx(4 / 2), 0: math.inf, 1: math.inf}
    assert column(frame, "taken")[1] == 0 and column(frame, "loss_if_banned") == {5: 0, 0: -0.5, 1: 0}
    assert "only one option" in frame.attrs["verdict"] and "for ever" in frame.attrs["verdict"]


def test_a_ban_that_leaves_no_end_has_no_loss():
    frame = balance.choices(until_content)
    assert column(frame, "loss_if_banned") == pytest.approx({0: 5.5 - 3.5, 1: math.nan}, nan_ok=True)
    assert "some games never end without option 1" in frame.attrs["verdict"]
    assert balance.choices(until_content, players="best")["remark"].tolist() == ["", "ends the game"]


def test_a_grid_says_where_each_finding_holds():
    verdict = balance.choices(prizes, players="best", first=3, third=[0, 5]).attrs["verdict"]
    assert "With third=5: the choice at" in verdict and "With third=0: the choice at" in verdict


def test_lookahead_is_sampled_on_common_dice():
    frame, again = (balance.choices(keep_or_roll, players="lookahead", games=400, seed=3, threads=n) for n in (1, 2))
    assert frame.equals(again) and frame.attrs["seed"] == 3 and set(frame["games"]) == {400}
    for row, taken in zip(frame.itertuples(), (1, 2 / 3)):
        assert abs(row.loss_if_banned - 7 / 6) < row.ci_high - row.ci_low < 0.5
        assert abs(row.taken - taken) < row.taken_high - row.taken_low < 0.2
        assert abs(row.offered - 5 / 3) < row.offered_high - row.offered_low < 0.2


@pytest.mark.parametrize("player", ["usual", "lookahead"])
def test_a_sampled_ban_takes_every_copy_of_an_option(player):
    frame = balance.choices(pair_in_hand, players=player, games=50, seed=1)
    assert frame.attrs["seed"] == 1 and dict(zip(frame["option"], frame["loss_if_banned"])) == {1: 0, 5: 4}


def test_too_many_states_are_sampled_unless_a_player_is_best(monkeypatch):
    def refuse(play, whole=False):
        raise NoExactOdds("It has too many states. Use `lookahead`.")

    monkeypatch.setattr("balance.analysis.choices.solved.best_play", refuse)
    frame = balance.choices(keep_or_roll, precision=0.1, seed=1)
    assert frame["loss_if_banned"].tolist() == pytest.approx([4.625 - 3.5] * 2, abs=0.2)
    assert (frame["ci_high"] - frame["ci_low"]).between(0.01, 0.2).all()
    assert "players=lookahead" in frame.attrs["verdict"]
    with pytest.raises(BadInput, match="too many states"):
        balance.choices(keep_or_roll, players="best")


@pytest.mark.parametrize(
    ("subject", "keywords", "said"),
    [
        ("2d6", {}, "has no choices"),
        ("duel.shot", {}, "has no choices"),
        ("duel/treasure", {"states": True}, "too many to list"),
        (keep_or_roll, {"players": "lookahead", "states": True}, "no fixed strategy"),
        (keep_or_roll, {"rolls": 1, "states": True}, "no choice comes up"),
    ],
)
def test_refusals(subject, keywords, said):
    with pytest.raises(BadInput, match=said):
        balance.choices(subject, **keywords)


def test_the_options_to_ban_have_a_limit(monkeypatch):
    monkeypatch.setattr(options, "MOST_BANS", 2)
    with pytest.raises(BadInput, match=r"3 options to ban.*limit of 2"):
        balance.choices(prizes, players="random")


def test_the_strategy_has_a_row_for_each_state():
    frame = balance.choices(keep_or_roll, players="best", states=True)
    assert list(frame) == ["players", "choice", "player", "loop", "face", "options", "option", "probability", "reached"]
    states = itertools.product(range(2), range(1, 7))
    expected = [[loop, face, int(face > (4, 3)[loop]), 1, (1 / 6, 1 / 9)[loop]] for loop, face in states]
    found = frame[["loop", "face", "option", "probability", "reached"]].to_numpy()
    assert found.tolist() == [pytest.approx(row) for row in expected]


def test_the_strategy_keeps_only_the_variables_that_it_needs():
    frame = balance.choices(pig, goal=8, hold=4, states=True)
    assert list(frame)[2:5] == ["choice", "player", "total"] and len(frame) == 2 * 6
    assert (frame["option"] == "bank").equals(frame["total"] >= 4)
    offered = balance.choices(pig, goal=8, hold=4).groupby("player")["offered"].first()
    assert frame.groupby("player")["reached"].sum().tolist() == pytest.approx(offered.tolist())


def test_a_strategy_never_shows_the_other_secret_choice():
    frame = balance.choices(hands, players="best", states=True)
    assert list(frame) == ["players", "choice", "player", "options", "option", "probability", "reached"]
    assert frame["option"].tolist() == ["rock", "paper", "scissors"] * 2
    assert frame["probability"].tolist() == pytest.approx([1 / 3] * 6) and frame["reached"].tolist() == [1] * 6


def test_states_that_no_variable_tells_apart_are_not_merged():
    frame = balance.choices(hidden, players="best", option=1, states=True)
    assert "setting.option" in frame and frame["reached"].tolist() == [1 / 4] * 4
    assert sorted(zip(frame["variable.reached"], frame["option"])) == [(1, 2), (1, 3), (2, 3), (2, 4)]


def test_the_terminal_shows_only_the_most_reached_states():
    frame = balance.choices(bids, players="best", states=True)
    shown = _condensed(frame.copy())
    assert len(shown) == 20 < len(frame) and "--out" in shown.attrs["verdict"]
    assert shown["reached"].min() >= frame["reached"].drop(shown.index).max()
