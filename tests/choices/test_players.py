"""`dice.choose`, and the four players."""

import enum
import time
from fractions import Fraction

import pytest
from choices_support import Move, bids, keep_or_roll, pig, race
from pandas.testing import assert_frame_equal
from support import exact, shell, within_noise

import balance
from balance import Contest
from balance.engine.compiler import kernel
from balance.engine.exact import solver
from balance.engine.graph import compiled_search, exploring, keeping, running, solution
from balance.engine.graph.values import settle

SUMS = [sum(tile + 1 for tile in range(9) if mask >> tile & 1) for mask in range(512)]
WAYS = {total: [mask for mask in range(512) if SUMS[mask] == total] for total in range(2, 13)}


def chance_of(outcome, rule, **settings):
    return balance.odds(rule, settings).set_index("outcome")["probability"][outcome]


def share_of(outcome, rule, games, **settings):
    return (balance.run(rule, settings, games=games, seed=1).games["outcome"] == outcome).mean()


@pytest.mark.parametrize(("players", "mean"), [("best", "14/3"), ("usual", "37/8"), ("random", "7/2")])
def test_three_rolls_keeping_the_last(players, mean):
    odds = exact(keep_or_roll, players=players)
    assert sum(face * chance for face, chance in odds.items()) == Fraction(mean)
    assert within_noise(share_of(6, keep_or_roll, 20_000, players=players), odds[6], 20_000)


def test_shut_the_box_which_does_not_compile():
    @balance.rule
    def box(dice) -> bool:
        tiles = 511
        while tiles:
            dice.checkpoint()
            options = [mask for mask in WAYS[dice.total(2, 6)] if mask & tiles == mask]
            if not options:
                return False
            tiles -= dice.choose(0, options)
        return True

    assert exact(box, players="best")[True] == Fraction(466473281, 6530347008)
    assert within_noise(share_of(True, box, 3000, players="best"), 466473281 / 6530347008, 3000)
    with pytest.raises(balance.BadInput, match=r"`lookahead`.*needs a rule that compiles.*`WAYS` is a dict"):
        balance.run(box, players="lookahead", games=10, seed=1)


def test_three_rounds_of_secret_bids():
    odds = exact(bids, players="best")
    assert odds["win"] + odds["draw"] / 2 == Fraction(7, 8)


def test_pig_to_ten():
    assert round(float(exact(pig, goal=10, players="best")["win"]), 7) == 0.7094243


def test_pig_to_a_hundred_is_solved_once_and_then_played(monkeypatch, capsys):
    known = {"best best": 0.5305927, "usual usual": 0.5346983, "best usual": 0.5873676, "usual best": 0.4776180}
    for players, chance in known.items():
        odds = balance.odds(pig, dict(zip(("player_0", "player_1"), players.split())))
        assert (round(odds["probability"][0], 7), odds["fraction"][0]) == (chance, "")
    assert "decimals, not fractions. No chance is out by more than 1e-09" in capsys.readouterr().err
    keeping._writer.submit(int).result()
    monkeypatch.setattr(keeping, "_latest", {})
    monkeypatch.setattr(solution, "explore", None)
    monkeypatch.setattr(solution, "_solved", None)
    assert within_noise(share_of("win", pig, 40_000, player_0="best"), 0.5873676, 40_000)


def test_lookahead_beats_a_poor_rule_of_thumb_and_more_effort_helps():
    def score(effort):
        ask = {"goal": 40, "hold": 4, "effort": effort}
        return (
            share_of("win", pig, 300, player_0="lookahead", **ask)
            + share_of("loss", pig, 300, player_1="lookahead", **ask)
        ) / 2

    noise = 0.5 / 600**0.5
    assert score(300) > score(2) + 3 * noise
    assert score(300) > 0.5 + 4.5 * noise


@balance.rule
def guess(dice, what: int) -> bool:
    """The guesser is player 0. Each case hides a number from 1 to 4."""
    if what == 0:
        return dice.choose(0, range(1, 5)) == dice.roll(4)
    if what == 1:
        hidden = dice.choose(1, range(1, 5), secret=True)
        dice.checkpoint()
        return dice.choose(0, range(1, 5), secret=True) == hidden
    if what == 2:
        high, low = dice.choose(1, (0, 2), secret=True), dice.choose(1, (1, 2), secret=True)
        return dice.choose(0, (0, 2), secret=True) + dice.choose(0, (1, 2), secret=True) == high + low
    hidden = dice.choose(1, range(1, 5), secret=True)
    dice.roll(6)  # after which the secret is known
    return dice.choose(0, range(1, 5), secret=True) == hidden


@pytest.mark.parametrize("guesser", ["lookahead", "best"])
def test_nobody_sees_a_roll_to_come_or_a_secret_choice(guesser):
    table = balance.sweep(guess, what=range(4), player_0=guesser, effort=40, games=2000, seed=1)
    *hidden, known = table[table["outcome"]]["probability"]
    assert all(within_noise(share, 1 / 4, 2000) for share in hidden)
    assert known == 1
    if guesser == "best":
        assert [exact(guess, what=what, players="best")[True] for what in range(3)] == [Fraction(1, 4)] * 3


@pytest.mark.parametrize("players", ["random", "usual", "lookahead", "best"])
def test_the_same_games_on_any_threads_and_in_replay(players):
    ask = {"goal": 15, "hold": 6, "player_0": players, "player_1": "random", "effort": 50, "games": 60, "seed": 4}
    result = balance.run(pig, threads=1, **ask)
    assert_frame_equal(result.games, balance.run(pig, threads=3, **ask).games)
    assert [result.replay(game).row for game in range(60)] == result.games.to_dict("records")


def test_a_change_of_player_shifts_no_roll():
    def faces(players):
        told = str(balance.replay(pig, players=players, seed=3))
        return [line.split("[d6: ")[1][:-1].split(", ") for line in told.splitlines() if "[d6" in line]

    usual, random = ([face for line in faces(each) for face in line][:40] for each in ("usual", "random"))
    assert usual == random


def test_a_replay_tells_what_was_offered_and_taken():
    assert "Player 0 takes roll (offered: roll, bank)  [d6: " in str(balance.replay(pig, seed=1))
    assert "in secret (offered: 0, 1, 2, 3)" in str(balance.replay(bids, players="best", seed=1))


def test_a_usual_choice_plays_as_an_if_does(capsys):
    @balance.rule
    def plain(dice) -> int:
        for _ in range(2):
            if (face := dice.roll(6)) >= 4:
                return face
        return dice.roll(6)

    assert_frame_equal(*(balance.run(rule, games=500, seed=1).games for rule in (plain, keep_or_roll)))
    assert "Python" not in capsys.readouterr().err


def test_a_choice_in_a_sub_rule_depends_on_its_caller():
    @balance.rule
    def throw(dice) -> int:
        return dice.roll(6) if dice.choose(0, (0, 1)) else 3

    @balance.rule
    def reach(dice) -> bool:
        need = 2 * dice.roll(2) + 1
        return throw(dice) >= need

    assert exact(reach, players="best")[True] == (1 + Fraction(1, 3)) / 2


def test_best_finishes_a_game_that_it_could_keep_going():
    @balance.rule
    def dawdle(dice, prize: bool) -> Contest:
        while dice.choose(0, (Move.ROLL, Move.BANK)) == Move.ROLL:
            dice.checkpoint()
        return Contest.WIN if prize else Contest.LOSS

    assert exact(dawdle, prize=True, players="best") == {"win": 1}
    assert exact(dawdle, prize=False, players="best") == {"undecided": 1}
    assert share_of("undecided", dawdle, 10, prize=False, players="best") == 1


def test_every_kind_of_roll_and_variable_is_followed_by_compiled_code(monkeypatch):
    class Stance(enum.Enum):
        LOW = "low"
        HIGH = "high"

    @balance.rule
    def mixed(dice, bonus: balance.Roll = "d2") -> int:
        deck, total = [1, 1, 2], 0.0
        alias = deck if dice.chance(0.25) else [1, 2]
        faces = dice.pool(2, 3)
        for turn, face in enumerate(faces):
            stance = dice.choose(0, tuple(Stance), usual=Stance.LOW if turn else None)
            total += dice.draw(deck) * face if stance == Stance.LOW else dice.keep_lowest(2, 3) + dice.result(bonus)
        return int(total) + len(alias) + dice.face_total(dice.choose(0, [0, 1]), (-2, 1))

    in_python = {players: exact(mixed, players=players) for players in ("best", "random")}
    monkeypatch.setattr(keeping, "_latest", {})
    monkeypatch.setattr(keeping, "_from_disk", lambda path, make, on_disk: make())
    monkeypatch.setattr(exploring, "_QUICK_WORK", 0)
    monkeypatch.setattr(exploring, "_MOST_WORK", 0)
    assert exact(mixed, players="best") == in_python["best"] != in_python["random"]
    result = balance.run(mixed, players="best", games=20_000, seed=1)
    for outcome, share in zip(result.summary["outcome"], result.summary["probability"]):
        assert within_noise(share, in_python["best"][outcome], 20_000)
    assert [result.replay(game).row for game in range(20)] == result.games[:20].to_dict("records")


def test_a_rule_without_choices_that_is_too_large_for_fractions_is_solved_in_decimals(monkeypatch):
    @balance.rule
    def holding(dice) -> bool:
        score = rival = player = total = 0
        while score + total < 100:
            dice.checkpoint()
            face = dice.roll(6)
            total = 0 if face == 1 else total + face
            if face == 1 or (total >= 20 and score + total < 100):
                score, rival, player, total = rival, score + total, 1 - player, 0
        return player == 0

    monkeypatch.setattr(solver, "MOST_SECONDS", 1.5)
    odds = balance.odds(holding)
    assert (round(odds["probability"][1], 7), odds["fraction"].tolist()) == (0.5346983, ["", ""])


def test_each_seat_of_several_has_its_chance():
    assert exact(race, goal=2) == {0: 1}
    assert "weighs the players too" in balance.odds(race, goal=2, player_1="random").attrs["verdict"]
    assert "weighs the players" not in balance.odds(race, goal=2, players="random").attrs["verdict"]
    assert chance_of(0, race, goal=1, players="random") == pytest.approx(7 / 8 / (1 - 1 / 8**3))
    assert share_of(2, race, 200, goal=4, player_2="lookahead", effort=100) > 0.5


@balance.rule
def dealt(dice) -> bool:
    deck = [0, 1]
    dice.shuffle(deck)
    return dice.choose(0, (0, 1)) == deck[0]


@balance.rule
def telling(dice) -> bool:
    hidden = dice.choose(1, (1, 2), secret=True)
    return dice.choose(0, range(hidden + 1), secret=True) == hidden


@balance.rule
def faulty(dice, fault: int) -> int:
    player, options = (6, (0,)) if fault == 0 else (0, [(), range(1001), (0.5,), (0, 1)][fault - 1])
    return dice.choose(player, options, usual=2 if fault == 4 else None)


@balance.rule
def pair(dice) -> tuple[int, int]:
    return dice.choose(0, (1, 2)), dice.choose(0, (3, 1))


@pytest.mark.parametrize(
    ("rule", "settings", "message"),
    [
        (race, {"players": "best"}, "has 3 players.*no `best`. Use `lookahead`"),
        (race, {"player_3": "random"}, "player_3: race has 3 players"),
        (dealt, {"players": "best"}, "would see its order.*dice.draw"),
        (dealt, {"players": "lookahead"}, "would see its order.*dice.draw"),
        (pig, {"players": "lookahead"}, "no exact odds with `lookahead`.*balance run"),
        (pig, {"players": "bets"}, "Did you mean 'best'"),
        (telling, {"players": "best"}, "depends on another's secret choice"),
        (pair, {"players": "best"}, "^pair: pair has no single score. Say what to play for with aim="),
        (faulty, {"fault": 0}, r"line \d+, in faulty.*there is no player 6"),
        (faulty, {"fault": 1}, "no option to choose"),
        (faulty, {"fault": 2, "players": "best"}, "past the limit of 1,000"),
        (faulty, {"fault": 3}, "not a float"),
        (faulty, {"fault": 4}, "usual=2 is not among the options"),
    ],
)
def test_what_cannot_be_played_honestly_is_refused(rule, settings, message):
    with pytest.raises(balance.BadInput, match=message):
        balance.odds(rule, settings)


def test_an_aim_says_what_to_play_for():
    assert balance.odds(pair, players="best", aim="outcome_1")["outcome_1"].tolist() == [2]


def test_too_many_states_are_refused(monkeypatch):
    monkeypatch.setattr(compiled_search, "MOST_STATES", 50_000)
    with pytest.raises(balance.BadInput, match=r"past the limit of 50,000 states.*lookahead"):
        balance.run(pig, goal=99, players="best", seed=1)


def test_ctrl_c_stops_a_long_solution(monkeypatch):
    def interrupt(self, text):
        if text.startswith("finding the best play"):
            raise KeyboardInterrupt

    def endless(game):
        while game.meter[running.WORK_LEFT] >= 0:
            time.sleep(0.01)

    compiled = kernel.routine
    monkeypatch.setattr(keeping, "_from_disk", lambda path, make, on_disk: make())
    monkeypatch.setattr(
        kernel, "routine", lambda step, *rest, **play: endless if step is settle else compiled(step, *rest, **play)
    )
    monkeypatch.setattr(running.Ticker, "say", interrupt)
    with pytest.raises(KeyboardInterrupt):
        balance.odds(pig, goal=45, players="best")
    monkeypatch.undo()
    assert 0.5 < chance_of("win", pig, goal=45, players="best") < 0.6


def test_a_rules_own_setting_named_players_wins(tmp_path):
    (tmp_path / "game.py").write_text(
        "def game(dice, players: int = 2):\n return dice.choose(0, range(players), usual=0)"
    )
    result = shell("odds", f"{tmp_path / 'game.py'}:game", "players=5", "choice.players=best", "--format", "csv")
    assert result.stdout.splitlines() == ["players,choice.players,outcome,probability,fraction", "5,best,4,1.0,1"]
