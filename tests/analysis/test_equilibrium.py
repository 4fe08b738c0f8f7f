"""`equilibrium`: known mixes, uniqueness, dominance and sampling noise."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy.optimize import linprog
from support import shell

import balance
from balance.analysis.equilibrium import payoffs, zero_sum
from balance.analysis.equilibrium.strategies import Strategies, solved
from balance.analysis.evaluation import Evaluator
from balance.analysis.evaluation.scores import Scored
from balance.subjects import open_subject

SCORES = {"row": {"score": range(1, 7)}, "column": "enemy_score=1..6"}
TABLES = arrays(float, array_shapes(min_dims=2, max_dims=2, max_side=5), elements=st.integers(0, 3), fill=st.nothing())


@balance.rule
def feint(dice, high: int = 0, enemy_high: int = 0) -> bool:
    """Pays 70% or 60% on a match and 30% or 40% otherwise: the value is 50%, with mixes of 1/3 and 1/2."""
    return dice.roll(10) <= ((7 - high) if high == enemy_high else (3 + high))


def shares(frame, setting):
    own = frame[(frame.setting == setting) & (frame.probability > 0)]
    return dict(zip(own.choice, own.fraction))


@pytest.mark.parametrize(
    ("cover", "wanted"), [(False, {2: "15/19", 4: "3/19", 6: "1/19"}), (True, {3: "14/27", 4: "3/8", 6: "23/216"})]
)
def test_the_showdown_mixes(cover, wanted):
    frame = balance.equilibrium("duel.showdown", finish=0.5, cover=cover, enemy_cover=cover, **SCORES)
    assert list(frame.columns[3:7]) == ["setting", "choice", "probability", "value"]
    assert shares(frame, "score") == shares(frame, "enemy_score") == wanted
    assert frame.probability.tolist() == [float(Fraction(each)) for each in frame.fraction]
    assert set(frame.value) == {0.5}
    assert frame.attrs["unique"]
    assert set(frame.status[frame.choice == 1]) == {"dominated"}
    assert set(frame.status[frame.choice == 5]) == {"unused"}


def test_the_shell_says_when_other_equilibria_exist_and_what_never_pays():
    words = "duel.showdown finish=1 cover=true enemy_cover=true --row score --column enemy_score=1..6"
    verdict = shell("equilibrium", *words.split()).stdout.splitlines()[-1]
    assert "not unique" in verdict
    assert "1, 2, 4 and 5 are never worth picking" in verdict


def test_it_finds_the_mixes_that_the_first_release_published():
    frame = balance.equilibrium("duel.showdown", cover=[False, True], enemy_cover=[False, True], **SCORES)
    solved = frame[frame.setting == "score"].probability.to_numpy().reshape(4, 6)
    weights = np.array([[0, 15, 0, 3, 0, 1], [0, 0, 52, 0, 0, 1], [0, 9, 44, 0, 0, 0], [0, 0, 112, 81, 0, 23]])
    assert solved == pytest.approx(weights / weights.sum(axis=1, keepdims=True))


def test_the_second_side_may_be_the_row():
    usual = balance.equilibrium("duel.showdown", cover=True, **SCORES)
    turned = balance.equilibrium("duel.showdown", cover=True, row="enemy_score", column="score")
    assert all(shares(turned, name) == shares(usual, name) for name in ("score", "enemy_score"))
    assert turned.value[0] == usual.value[0] > 0.5


def test_the_first_side_avoids_a_loss_and_seeks_anything_else():
    wins = balance.equilibrium("duel.showdown", outcome="win", **SCORES)
    losses = balance.equilibrium("duel.showdown", outcome="loss", **SCORES)
    assert losses.value[0] == pytest.approx(wins.value[0])  # the same game from the other seat
    assert losses.payoff[:6].min() == pytest.approx(losses.value[0])
    assert wins.payoff[:6].max() == pytest.approx(wins.value[0])


def test_a_player_may_choose_several_things():
    frame = balance.equilibrium("duel.showdown", row=["score=2,3", "cover"], column=("enemy_score", [2, 3]))
    assert frame.choice.tolist() == ["2 false", "2 true", "3 false", "3 true", 2, 3]
    assert frame.probability[[1, 3]].sum() == pytest.approx(1)


@settings(derandomize=True, max_examples=30, deadline=None)
@given(TABLES)
def test_any_table_is_solved_with_the_full_range_of_its_equilibria(table):
    value, (ours, theirs) = zero_sum.solve(table)
    assert (ours @ table).min() == pytest.approx(value) == (table @ theirs).max()
    ranges, count = zero_sum.share_ranges(table, ours, theirs), len(table)
    for row, aim in enumerate(np.eye(count)):
        face = -table.T, np.full(table.shape[1], 1e-12 - value), [np.ones(count)], [1]
        assert ranges[row] == pytest.approx([way * linprog(way * aim, *face).fun for way in (1, -1)], abs=1e-6)
        if (better := zero_sum.dominating_mix(table, row)) is not None:
            gains = better @ table - table[row]
            assert gains.min() > -1e-9
            assert gains.max() > 1e-9


def test_a_choice_can_be_dominated_by_a_mix_alone_or_merely_unused():
    assert zero_sum.dominating_mix(np.array([[3, 0], [0, 3], [1, 1.0]]), 2) == pytest.approx([0.5, 0.5, 0])
    assert zero_sum.dominating_mix(np.array([[2, 0, 1], [0, 2, 1], [1, 1, 0.0]]), 2) == pytest.approx([0.5, 0.5, 0])
    assert zero_sum.dominating_mix(np.array([[3, 0, 4], [0, 3, 4], [1, 1, 9.0]]), 2) is None


def test_sampling_noise_is_neither_hidden_nor_inflated(monkeypatch):
    def solve_two_by_two(table):
        """The textbook formula, for a table with no saddle point. It spares a thousand linear programs."""
        ours, theirs = (np.linalg.solve(each, np.ones(2)) for each in (table.T, table))
        return zero_sum.Solution(1 / ours.sum(), (ours / ours.sum(), theirs / theirs.sum()))

    monkeypatch.setattr(zero_sum, "solve", solve_two_by_two)
    monkeypatch.setattr(payoffs, "_REDRAWS", 39)
    subject, players = open_subject(feint), [Strategies(name, [0, 1], [], None) for name in ("high", "enemy_high")]
    cells = {(a, b): Scored.of(subject.play({"high": a, "enemy_high": b})) for a in (0, 1) for b in (0, 1)}
    answers = []
    for seed in range(25):
        with Evaluator.read(2000, None, seed, 1, exact=False) as evaluator:
            answers.append(solved(payoffs.payoffs_of(lambda *at: cells[at], (2, 2), evaluator), players, 1, seed))
    assert sum(each.value.low <= 0.5 <= each.value.high for each in answers) >= 21
    assert sum(each.advice[0].ranges[0, 0] <= 1 / 3 <= each.advice[0].ranges[0, 1] for each in answers) >= 21
    # A die of 1-3, 4, 5-6 or 7 pays 1, 5/6, 1/2 or 1/6 under the two mixes. Unshared dice would give half this error.
    error = np.std([1, 1, 1, 5 / 6, 1 / 2, 1 / 2, 1 / 6, 0, 0, 0]) / np.sqrt(2000)
    assert np.mean([each.value.margin for each in answers]) == pytest.approx(2.15 * error, rel=0.2)


def test_a_whole_game_finds_the_tactic_that_beats_the_others(monkeypatch):
    monkeypatch.setattr(payoffs, "_REDRAWS", 39)
    tactics = {"row": "purple.tactic=random,balanced", "column": "black.tactic=random,balanced"}
    frame = balance.equilibrium("duel/treasure", games=400, seed=1, threads=1, **tactics)
    assert frame.probability.tolist() == [0, 1, 0, 1]
    assert frame.status.tolist() == ["dominated", "play"] * 2
    played = balance.run("duel/treasure", ["black.tactic=balanced", "purple.tactic=balanced"], games=400, seed=1)
    alone = played.games.outcome.map({"black": 1, "draw": 0.5, "purple": 0})
    assert frame.value_low[0] < frame.value[0] == alone.mean() < frame.value_high[0]
    assert all(words in frame.attrs["verdict"] for words in ("beats all the others", "noise", "scripted players"))
    assert frame.equals(balance.equilibrium("duel/treasure", games=400, seed=1, threads=3, **tactics))


@pytest.mark.parametrize(
    ("command", "subject", "option"),
    [
        ("equilibrium", "duel.showdown", "row"),
        ("matchups", "duel/treasure", "forces"),
        ("tune", "duel.showdown", "over"),
        ("price", "daring_do/skirmish", "upgrade"),
    ],
)
def test_values_with_no_name_are_bad_input(command, subject, option):
    with pytest.raises(balance.BadInput):
        getattr(balance, command)(subject, **{option: np.arange(3)})


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("duel.showdown --row score", "needs --column"),
        ("duel.showdown --row score --column score", "already given"),
        ("duel.showdown score=2 --row score --column enemy_score", "already given"),
        ("duel.showdown --row scor=1..6 --column enemy_score", "Did you mean 'score'"),
        ("duel.showdown --row finish --column enemy_score", "which values"),
        ("starship.fight --row hull=1..999 --column enemy_stat", "limit of 200"),
    ],
)
def test_bad_input_is_named(words, message):
    done = shell("equilibrium", *words.split())
    assert done.exit_code == 2
    assert message in done.stderr
