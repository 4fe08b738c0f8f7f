"""Players are settings in every question."""

from typing import Annotated

import pytest
from choices_support import keep_or_roll, race

import balance
from balance import BadInput, Contest
from balance.analysis.evaluation import Evaluator
from balance.contract import assumed
from balance.engine import chances


@balance.rule
def coins(dice, prize: int = 1) -> Contest:
    """Each picks a die: a d2 for 1, and for 0 nothing. The higher wins."""
    ours = dice.choose(0, (0, 1), usual=0) * dice.roll(2)
    theirs = dice.choose(1, (0, 1), usual=0) * dice.roll(2)
    return Contest.WIN if ours > theirs else Contest.LOSS if ours < theirs else Contest.DRAW


@pytest.fixture
def _in_decimals(monkeypatch):
    """As a large game is solved, with the last digits blurred."""
    by_graph = chances._by_graph

    def blurred(play, solver):
        found = by_graph(play, solver)
        found[next(iter(found))] += 1e-13 * play.players.kinds[0]
        found.error = 1e-12
        return found

    monkeypatch.setattr(chances, "_by_graph", blurred)
    monkeypatch.setattr(chances, "_by_paths", blurred)


def test_tune_tells_players_apart():
    frame = balance.tune(keep_or_roll, over={"players": ["random", "usual", "best"]}, goal=5)
    assert dict(zip(frame["players"], frame["worst_gap"])) == pytest.approx(
        {"best": 5 - 14 / 3, "usual": 5 - 37 / 8, "random": 1.5}
    )


def test_a_force_can_name_its_player():
    frame = balance.matchups(coins, forces={"keen": {"player": "best"}, "idle": {}, "wild": {"player": "random"}})
    scores = {(row.force, row.enemy_force): row.score for row in frame.itertuples()}
    assert (scores["keen", "idle"], scores["keen", "wild"], scores["wild", "idle"]) == (1, 0.75, 0.75)


def test_a_winners_number_says_who_wins():
    forces = {"keen": {"player": "best"}, "idle": {"player": "usual"}}
    best = balance.matchups(race, runners=2, goal=2, forces=forces).iloc[0]
    # Second, it must sprint at once, which wins on a 2, 3 or 4.
    assert (best["force"], best["first_seat"], best["second_seat"]) == ("keen", 1, 0.75)


def test_questions_for_two_refuse_three_players():
    with pytest.raises(BadInput, match="3 players"):
        balance.equilibrium(race, row="player_0=usual,random", column="player_1=usual,random")
    with pytest.raises(BadInput, match="3 players"):
        balance.matchups(race, forces={"a": {"player": "usual"}, "b": {"player": "random"}})


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_each_seat_picks_its_player_for_its_own_aim(order):
    row, column = (f"player_{seat}=usual,random,best" for seat in order)
    frame = balance.equilibrium(coins, row=row, column=column)
    assert frame[frame["probability"] > 0]["choice"].tolist() == ["best", "best"] and set(frame["value"]) == {0.5}


@pytest.mark.usefixtures("_in_decimals")
def test_decimals_that_differ_by_their_error_are_equal():
    same = balance.compare(keep_or_roll, rolls=2, changes={"players": "best"}, exact=True)
    assert same["difference"].tolist() == [0] and same.attrs["verdict"].startswith("No change")
    frame = balance.equilibrium(keep_or_roll, rolls=2, row="player_0=usual,best", column="effort=1,2")
    assert "dominated" not in set(frame["status"]) and not frame["fraction"].any()


@balance.rule
def lots(dice, seats: int = 2) -> balance.Winner:
    for seat in range(seats):
        dice.choose(seat, (0,))
    return dice.pick(seats)


@pytest.mark.parametrize("sampled", [False, True])
def test_tune_scores_each_candidate_by_its_own_seats(sampled, monkeypatch):
    if sampled:
        monkeypatch.setattr(Evaluator, "exactly", lambda *_: None)
    frame = balance.tune(lots, over="seats=2..5", goal=0.2, games=4000, seed=1)
    assert frame["seats"].tolist() == [5, 4, 3, 2]
    assert frame["worst_score"].tolist() == pytest.approx([1 / 5, 1 / 4, 1 / 3, 1 / 2], abs=0.03 * sampled + 1e-12)


@balance.rule
def lots_or_none(dice, seats: Annotated[int, assumed("Who plays.", 2, 6, (4,))] = 2, stake: int = 0) -> balance.Winner:
    for seat in range(seats):
        dice.choose(seat, (0,))
    return dice.pick(seats) if dice.roll(2) == 1 else -1


def test_assumptions_scores_each_alternative_by_its_own_seats():
    assert balance.assumptions(lots_or_none)["difference"].tolist() == [1 / 4 - 1 / 2]


@pytest.mark.parametrize("asked", [{"seats": [2, 3], "row": "stake=0,1"}, {"row": "seats=2,3"}])
def test_equilibrium_needs_two_players_in_every_cell(asked):
    with pytest.raises(BadInput, match="has 3 players"):
        balance.equilibrium(lots_or_none, column="effort=1,2", **asked)


def test_compare_counts_the_draws_of_any_number_of_players():
    verdict = balance.compare(lots_or_none, changes={"seats": 4}, games=500, seed=1).attrs["verdict"]
    assert "falls" in verdict and "draws" not in verdict
