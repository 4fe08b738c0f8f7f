"""`compare`: paired differences, their verdicts, and second subjects."""

import io
import math

import pandas as pd
import pytest
from support import exact, shell

import balance
from balance.scenario.bundle import bundled_scenarios

COLUMNS = ["base_score", "changed_score", "difference", "ci_low", "ci_high", "games"]
TREASURE = bundled_scenarios()["duel/treasure"].read_text(encoding="utf-8")
FEW = {"games": 400, "seed": 1, "threads": 1}


@balance.rule
def hit(dice, target: int = 4, unused: int = 0) -> bool:
    return dice.roll(6) >= target


@balance.rule
def race(dice, target: int = 4, enemy_target: int = 4) -> balance.Contest:
    while True:
        dice.checkpoint()
        if dice.roll(6) >= target:
            return balance.Contest.WIN
        if dice.roll(6) >= enemy_target:
            return balance.Contest.LOSS


def test_paired_games_get_a_paired_interval():
    frame = balance.compare(hit, target=5, changes={"target": 4}, games=10_000, seed=1)
    row = frame.iloc[0]
    assert list(frame.columns[:7]) == ["target", *COLUMNS]
    assert row.difference == pytest.approx(1 / 6, abs=4 * 0.00373)
    assert (row.ci_high - row.ci_low) / 2 / 1.96 == pytest.approx(0.00373, rel=0.04)  # unpaired, it is 0.0069
    assert (row.games, row.verdict) == (10_000, "better")
    assert frame.attrs["verdict"].startswith("With target=4, the chance of yes rises")


def test_the_interval_has_a_width_when_no_pair_differs():
    frame = balance.compare(hit, changes="unused=1", games=200, seed=1)
    assert frame.loc[0, ["difference", "verdict"]].tolist() == [0, "too close to call"]
    assert frame.ci_high[0] == -frame.ci_low[0] == pytest.approx(0.018845, rel=0.03)  # the bound for 0 of 200
    assert "no score differed in 200 games" in frame.attrs["verdict"]


def test_a_verdict_never_allows_more_than_a_hundred_points():
    assert "under 100.0 points" in balance.compare(hit, changes="unused=1", games=1, seed=1).attrs["verdict"]


def test_the_advised_number_of_games_settles_a_close_call():
    close = balance.compare("d100 >= 50", changes="d100 >= 51", games=300, seed=2)
    needed = int(close.games_to_settle[0])
    assert close.verdict[0] == "too close to call"
    assert f"about {needed:,} games would settle it" in close.attrs["verdict"]
    assert balance.compare("d100 >= 50", changes="d100 >= 51", games=needed, seed=2).verdict[0] == "worse"


def test_exact_solves_and_sampling_agrees():
    solved = balance.compare(race, changes={"target": [4, 5, 6]}, exact=True)
    chances = [p / (1 - (1 - p) / 2) for p in (1 / 2, 1 / 3, 1 / 6)]
    assert solved["with.target"].tolist() == [4, 5, 6]
    assert solved.difference.tolist() == pytest.approx([each - 2 / 3 for each in chances])
    assert solved.ci_low.tolist() == solved.ci_high.tolist() == solved.difference.tolist()
    assert solved.verdict.tolist() == ["no change", "worse", "worse"]
    assert not solved.games.any()
    sampled = balance.compare(race, changes={"target": [4, 5, 6]}, games=20_000, seed=1)
    assert ((sampled.difference - solved.difference).abs() < 2.3 * (sampled.ci_high - sampled.difference)).all()


@pytest.mark.parametrize("sampling", [{"games": 300_001}, {"precision": 0.004}])
def test_threads_change_nothing(sampling):
    one, *more = (balance.compare(race, changes="target=5,6", seed=7, threads=n, **sampling) for n in (1, 2, 6))
    assert all(each.equals(one) for each in more)


def test_a_precision_is_reached_and_not_overshot():
    row = balance.compare(hit, changes="target=5", precision=0.005, seed=1).iloc[0]
    assert row.ci_high - row.difference <= 0.005
    assert row.games < 1.2 * (1.96 / 0.005) ** 2 * 5 / 36


def test_an_outcome_is_scored_over_a_grid():
    frame = balance.compare("duel.shot", score=[2, 5], changes="cover=true", outcome=2, exact=True)
    wanted = [exact("duel.shot", score=n, cover=True)[2] - exact("duel.shot", score=n)[2] for n in (2, 5)]
    assert frame.difference.tolist() == [float(each) for each in wanted]
    assert frame.attrs["verdict"].endswith("at score=5.")


def test_two_expressions_are_compared_by_their_means():
    assert balance.compare("2d6", "1d12", exact=True).difference[0] == -0.5
    assert balance.compare("2d6>=7", changes="2d6>=8", exact=True).difference[0] == pytest.approx(-1 / 6)


@pytest.mark.parametrize(("change", "score"), [("target=4", 1.0), ("target=8", 0.5)])
def test_games_that_never_end_do_not_hang(change, score):
    row = balance.compare(race, target=7, enemy_target=7, changes=change, seed=1, threads=1).iloc[0]
    assert (row.base_score, row.changed_score, row.games) == (0.5, score, 100)


def test_a_whole_game_gives_its_length_and_matches_run():
    frame = balance.compare("duel/treasure", changes={"turn_limit": 2}, **FEW)
    before, after = (balance.run("duel/treasure", each, **FEW).games for each in ({}, {"turn_limit": 2}))
    gaps = after.turns - before.turns
    assert frame.base_score[0] == before.outcome.map({"black": 1, "draw": 0.5, "purple": 0}).mean()
    assert frame.turns_difference[0] == pytest.approx(gaps.mean())
    assert frame.turns_ci_high[0] - gaps.mean() >= 1.96 * gaps.std(ddof=0) / math.sqrt(400)
    assert "shorter" in frame.attrs["verdict"]


def test_a_shorter_game_is_not_called_worse():
    frame = balance.compare("duel/treasure", changes={"turn_limit": 2}, outcome="turns", **FEW)
    assert frame.verdict[0] == "shorter"
    assert frame.attrs["verdict"].startswith("With turn_limit=2, games are shorter by")


def test_a_change_to_a_mirror_leads_with_what_moved():
    said = balance.compare("duel/treasure", changes={"move": 3}, **FEW).attrs["verdict"]
    assert said.startswith("With move=3, games are ") and "The sides are alike" in said and "settle" not in said
    assert "alike" not in balance.compare("duel/treasure", changes="black.fighters=5", **FEW).attrs["verdict"]
    # Two dice tie once in as many rolls as they have sides.
    said = balance.compare("d(sides) vs d(sides)", sides=4, changes="sides=10", exact=True).attrs["verdict"]
    assert said.startswith("With sides=10, the share of draws falls from 25.0% to 10.0%")
    sampled = balance.compare("d(sides) vs d(sides)", sides=4, changes="sides=10", games=4000, seed=1)
    assert sampled.attrs["verdict"].startswith("With sides=10, the share of draws falls from 2")


def test_a_second_file_is_the_same_as_its_changes(tmp_path):
    (other := tmp_path / "more.toml").write_text(TREASURE.replace("fighters = 4", "fighters = 6", 1), encoding="utf-8")
    wanted = balance.compare("duel/treasure", hit_on=8, changes="black.fighters=6", **FEW)
    for words in ([other], ["--with", other], ["--with", "black.fighters=6"]):
        done = shell("compare", "duel/treasure", "hit_on=8", *words, "--games=400", "--seed=1", "--format=csv")
        pd.testing.assert_frame_equal(pd.read_csv(io.StringIO(done.stdout)), wanted, check_dtype=False)


def test_the_score_follows_its_side_into_the_other_seat(tmp_path):
    swapped = TREASURE.replace("sides.black", "sides.x").replace("sides.purple", "sides.black")
    (other := tmp_path / "swapped.toml").write_text(swapped.replace("sides.x", "sides.purple"), encoding="utf-8")
    row = balance.compare("duel/treasure", {"black.fighters": 8}, changes=other, **FEW).iloc[0]
    assert min(row.base_score, row.changed_score) > 0.65
    row = balance.compare("duel/treasure", {"black.fighters": 8}, changes=other, outcome="margin", **FEW).iloc[0]
    assert min(row.base_score, row.changed_score) > 3


@pytest.mark.parametrize(("first", "second"), [("Purple", "BLACK"), ("purple", "night"), ("violet", "black")])
@pytest.mark.parametrize(("outcome", "least"), [(None, 0.65), ("margin", 3)])
def test_one_side_that_keeps_its_name_shows_that_the_sides_changed_seats(tmp_path, first, second, outcome, least):
    ours, theirs = TREASURE.split("sides.purple", 1)
    swapped = f"{ours.replace('sides.black', f'sides.{first}')}sides.{second}{theirs}"
    (old := tmp_path / "old.toml").write_text(TREASURE.replace("fighters = 4", "fighters = 8", 1), encoding="utf-8")
    (new := tmp_path / "new.toml").write_text("fighters = 8".join(swapped.rsplit("fighters = 4", 1)), encoding="utf-8")
    row = balance.compare(old, changes=new, outcome=outcome, **FEW).iloc[0]
    assert min(row.base_score, row.changed_score) > least


def test_an_exact_change_is_never_only_rounding_or_a_cut_off():
    @balance.rule
    def three_seats(dice, draws: int = 1) -> balance.Winner:
        dice.choose(2, (0, 1))
        return -1 if dice.roll(6) <= draws else dice.roll(3) - 1

    assert balance.compare(three_seats, changes="draws=2", exact=True).verdict[0] == "no change"
    assert balance.compare("d6!", changes="d6! + d2! - d2!", exact=True).verdict[0] == "no change"


def test_the_shell_ends_with_the_verdict():
    done = shell("compare", "duel.shot", "--with", "cover=true", "--exact")
    assert done.stdout.splitlines()[-1] == "With cover=true, the mean falls from 1.00 to 0.62, by 0.38."


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["duel.shot"], "nothing is changed"),
        (["duel.shot", "--with", "covr=true"], "Did you mean 'cover'"),
        (["duel.shot", "--with", "cover"], "cover=VALUE"),
        (["duel.shot", "--with", "score=1", "--with", "score=2"], "already given"),
        (["duel.shot", "2d6", "3d6"], "one second subject"),
        (["duel.shot", "duel.showdown"], "cannot be compared"),
        (["duel/treasure", "--with", "hit_on=8", "--exact"], "Leave out --exact"),
        (["duel/treasure", "missing.toml"], "missing.toml"),
        (["duel.exchange", "--with", "score=2"], "--outcome"),
    ],
)
def test_bad_input_is_named(words, message):
    done = shell("compare", *words)
    assert done.exit_code == 2
    assert message in done.stderr
