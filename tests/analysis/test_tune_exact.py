"""`tune` where it can solve: against brute force, closed forms and the starship author's question."""

import itertools
import json
from fractions import Fraction
from math import comb

import pytest
import support
from hypothesis import given, settings
from hypothesis import strategies as st

import balance
from balance import BadInput
from balance.contract import Mechanic
from balance.subjects.mechanic import MechanicSubject

HULLS = [f"hull_{stat}" for stat in range(1, 7)]
EVERY_FIGHT = {"stat": "1..6", "enemy_stat": "1..6", "band": "short,medium,long"}


@balance.rule
def volley(dice, pool: int = 3, target: int = 4, needed: int = 2, cover: int = 0, banner: int = 2) -> bool:
    return dice.successes(pool, 6, target + cover) >= needed


@balance.rule
def lottery(dice, tickets: int, of: int) -> bool:
    return dice.roll(of) <= tickets


def lookup(tickets, of):
    """A subject whose chance is `tickets(settings) / of`."""

    def arguments(point: int = 0, a: int = 1, b: int = 1, c: int = 1, d: int = 1, e: int = 1, f: int = 1):
        return tickets(point, a, b, c, d, e, f), of

    return MechanicSubject(Mechanic("lookup", lottery, arguments))


def rows(frame, *columns):
    return list(zip(*(frame[name].tolist() for name in columns)))


def shell(line):
    return support.shell(*line.split())


def test_it_answers_the_hull_question():
    frame = balance.tune("starship.fight", EVERY_FIGHT, damage="margin", over="hull_*=1..6", goal=0.5)
    assert list(frame.columns[:7]) == [*HULLS, "worst_gap"]
    assert rows(frame, *HULLS)[0] == (2, 1, 1, 1, 1, 1)
    assert frame["worst_gap"][0] == pytest.approx(0.114541, abs=5e-7)
    assert frame.attrs["present_gap"] == pytest.approx(0.24567, abs=5e-6)
    assert (frame.attrs["exhaustive"], frame.attrs["tried"], frame.attrs["reached"]) == (True, 46_656, False)
    assert "cannot be reached" in frame.attrs["verdict"]
    assert "24.57 points" in frame.attrs["verdict"]


def test_it_ranks_hulls_as_brute_force_over_odds_does():
    grid, over = {"stat": [1, 2, 6], "enemy_stat": [1, 6], "order": "first"}, dict.fromkeys(HULLS[::5], "1..4")
    odds = balance.odds("starship.fight", grid | over)
    odds["score"] = odds["probability"] * odds["outcome"].map({"win": 1, "draw": 0.5, "loss": 0})
    gaps = (odds.groupby([*over, *grid])["score"].sum() - 0.6).abs().groupby(list(over)).max().sort_values()
    frame = balance.tune("starship.fight", grid, over=over, goal=0.6, top=4)
    assert rows(frame, *over) == list(gaps.index[:4])
    assert frame["worst_gap"].tolist() == pytest.approx(gaps[:4].tolist())


@pytest.mark.parametrize("goal", ["0.5", "0.1", "0.875", "1"])
def test_it_ranks_a_pool_as_the_binomial_does_with_ties_to_the_smallest_change(goal):
    def merit(pool, target, needed, banner):
        hits = [Fraction(7 - target - cover, 6) for cover in (0, 1)]
        odds = [sum(comb(pool, k) * p**k * (1 - p) ** (pool - k) for k in range(needed, pool + 1)) for p in hits]
        steps = abs(pool - 3) + abs(target - 4) + abs(needed - 2) + abs(banner - 2)
        return float(max(abs(each - Fraction(goal)) for each in odds)), steps

    over = {"pool": range(1, 8), "target": range(2, 6), "needed": range(1, 4), "banner": range(5)}
    frame = balance.tune(volley, cover=[0, 1], over=over, goal=goal, top=12)
    truth = sorted(itertools.starmap(merit, itertools.product(*over.values())))[:12]
    assert rows(frame, "worst_gap", "change") == truth
    assert [merit(*each) for each in rows(frame, *over)] == truth


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.randoms(use_true_random=True), st.integers(2, 12), st.integers(1, 9))
def test_it_finds_the_true_best_of_a_landscape_with_no_pattern(chance, levels, top):
    space = list(itertools.product(range(4), repeat=3))
    table = {(point, *each): chance.randint(0, levels) for point in range(3) for each in space}

    def merit(each):
        gap = max(abs(Fraction(table[point, *each], levels) - Fraction(1, 2)) for point in range(3))
        return gap, sum(abs(value - 1) for value in each), sum(value != 1 for value in each), each

    subject = lookup(lambda *values: table[values[:4]], levels)
    frame = balance.tune(subject, point=range(3), over=dict.fromkeys("abc", "0..3"), top=top)
    assert rows(frame, *"abc") == sorted(space, key=merit)[:top]


def test_a_space_too_large_to_exhaust_is_searched_and_says_so():
    """At first every point is equally bad, so no single change improves the worst gap."""
    answer = (37, 2, 81, 55, 100, 64)

    def tickets(point, *values):
        return 100 + min(abs(values[point] - answer[point]), 30 if values[point] > 1 else 100)

    frame = balance.tune(lookup(tickets, 200), point=range(6), over=dict.fromkeys("abcdef", "1..100"), top=1)
    assert rows(frame, *"abcdef", "worst_gap") == [(*answer, 0.0)]
    assert not frame.attrs["exhaustive"]
    assert f"not exhaustive: {frame.attrs['tried']:,} of 1,000,000,000,000 candidates" in frame.attrs["verdict"]


def test_a_search_that_is_cut_short_never_calls_the_goal_unreachable():
    frame = balance.tune(volley, over={"pool": "1..50", "banner": "1..50"}, needed=60, candidates=40)
    assert frame.attrs["tried"] == 40
    assert "was not reached" in frame.attrs["verdict"]


def test_a_mean_and_an_outcome_can_be_the_score():
    mean = balance.tune("duel.shot", over="score=1..6", goal=1)
    assert rows(mean, "score", "worst_gap")[0] == (3, 0.0)
    assert "exactly 1. Those are the present values." in mean.attrs["verdict"]
    both = balance.tune("duel.shot", over="score=1..6", goal="45%", outcome=2)
    assert rows(both, "score", "worst_score")[0] == (4, pytest.approx(4 / 9))


def test_present_values_that_beat_every_candidate_are_kept():
    frame = balance.tune(volley, over="pool=6..9")
    assert frame.attrs["present_gap"] == 0
    assert "keep them" in frame.attrs["verdict"]
    assert "A wider range for pool" in frame.attrs["verdict"]


def test_settings_that_make_no_difference_are_pointed_out():
    assert "Every candidate gives the same gap" in balance.tune(volley, over="banner=1..3", goal=0.9).attrs["verdict"]


def test_a_setting_with_no_default_can_be_tuned():
    frame = balance.tune(lottery, of=10, over="tickets=1..10", goal=0.7)
    assert (frame["tickets"][0], frame.attrs["present_gap"]) == (7, None)


def test_a_name_in_a_dice_expression_can_be_tuned_over_numbers_and_dice():
    assert balance.tune("2d10 >= target", over="target=2..20", goal=0.45)["target"][0] == 12
    assert balance.tune("d6 + bonus", over="bonus=1,d4,3,2d6", goal=6)["bonus"][0] == "d4"


def test_a_pattern_leaves_out_the_settings_given_by_name():
    frame = balance.tune("starship.fight", hull_3=2, over=["HULL-?=1,2", "hull_6=1"], top=100)
    assert list(frame.columns[:5]) == [name for name in HULLS if name != "hull_3"]
    assert len(frame) == 16


def test_candidates_that_cannot_be_set_up_are_skipped_with_a_note(capsys):
    def tickets(point, a, *_):
        if a % 2:
            raise BadInput("a must be even.")
        return a

    frame = balance.tune(lookup(tickets, 10), over="a=1..8")
    assert frame["a"].tolist() == [4, 6, 2, 8]
    assert "Skipped 4 candidates" in capsys.readouterr().err
    assert "The present values cannot be played." in frame.attrs["verdict"]
    with pytest.raises(BadInput, match=r"No candidate could be played.*a must be even"):
        balance.tune(lookup(tickets, 10), over="a=1,3")


def test_the_shell_gives_the_table_and_closes_with_the_verdict():
    line = "tune starship.fight stat=1,2 enemy_stat=4 --over hull_1=1..3 --over hull_2=1..3 --goal 0.5"
    frame = balance.tune("starship.fight", stat=[1, 2], enemy_stat=4, over=dict.fromkeys(HULLS[:2], "1..3"))
    assert json.loads(shell(f"{line} --format json").stdout) == frame.to_dict("records")
    assert shell(line).stdout.splitlines()[-1] == frame.attrs["verdict"]
    assert json.loads(json.dumps(frame.attrs)) == frame.attrs


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("starship.fight", "--over: say which"),
        ("starship.fight --over hul=1..3", "Did you mean 'hull'"),
        ("starship.fight --over keel_*=1..3", "names no setting"),
        ("starship.fight --over stat=1..9", "out of range"),
        ("starship.fight stat=2 --over stat=1..3", "already given"),
        ("starship.fight --over stat=1..3 --over STAT=4", "already given"),
        ("starship.fight --over stat=1..3 --goal 50", "0.5 or 50%"),
        ("starship.fight --over stat=1..3 --goal nan", "--goal"),
        ("starship.fight --over stat=1..3 --top 0", "--top"),
        ("starship.fight --over stat=1..3 --games 0", "--games"),
        ("duel.shot --over score=1..6", "say what the mean should be"),
        ("duel.exchange --over score=1..6", "--outcome"),
    ],
)
def test_bad_input_is_refused(line, message):
    result = shell(f"tune {line}")
    assert result.exit_code == 2
    assert message in result.stderr
