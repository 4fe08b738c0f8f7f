"""`matchups`: both seats, rankings and circles."""

import json

import pytest
from support import shell

import balance
from balance.analysis.lineups import lineup_of, read_forces
from balance.scenario.bundle import bundled_scenarios
from balance.subjects import open_subject

TREASURE = bundled_scenarios()["duel/treasure"].read_text(encoding="utf-8")
FEW = {"games": 400, "seed": 1, "threads": 1}
FACES = ((2, 4, 9), (1, 6, 8), (3, 5, 7), (0, 0, 0))  # each of the first three beats the next 5 times in 9
PLACED = """
format = 1
ruleset = "crunchzap"
[table]
width = 40
depth = 30
[sides.red.troopers]
count = 5
at = [10, 3]
[sides.blue.guards]
count = 4
training = "elite"
[forces.scouts.runners]
count = 3
[forces.veterans]
like = "blue"
guards.count = 6
"""


@balance.rule
def throw(dice, die: int = 0, enemy_die: int = 0, head_start: int = 0) -> bool:
    return FACES[die][dice.roll(3) - 1] + head_start > FACES[enemy_die][dice.roll(3) - 1]


def scores(frame):
    return dict(zip(zip(frame.force, frame.enemy_force), frame.score))


def written(tmp_path, text):
    (path := tmp_path / "forces.toml").write_text(text, encoding="utf-8")
    return path


def test_a_circle_is_pointed_out():
    frame = balance.matchups(throw, forces={name: {"die": n} for n, name in enumerate(["a", "b", "c", "dud"])})
    assert list(frame.columns[:6]) == ["force", "enemy_force", "score", "ci_low", "ci_high", "games"]
    assert [scores(frame)[pair] for pair in (("a", "b"), ("b", "c"), ("c", "a"))] == pytest.approx([5 / 9] * 3)
    assert dict(zip(frame.force, frame["rank"])) == {"a": 1, "b": 1, "c": 1, "dud": 4}
    assert frame.attrs["circles"] == [["a", "b", "c"]]
    assert "a beats b, b beats c and c beats a" in frame.attrs["verdict"]


def test_an_unfair_seat_favours_no_force():
    frame = balance.matchups(throw, head_start=[0, 20], forces=["a: die=0", "dud: die=3"])
    assert frame.score.tolist() == [1, 0, 0.5, 0.5]
    assert (frame.first_seat[2], frame.second_seat[2]) == (1, 0)
    assert not frame.attrs["circles"]


@pytest.mark.parametrize("side", ["black", "purple"])
def test_the_advantage_follows_the_force_and_not_the_seat(side):
    frame = balance.matchups("duel/treasure", {f"{side}.fighters": 8}, **FEW)
    top = frame.iloc[0]
    assert (top.force, top.games) == (side, 400)
    assert min(top.first_seat, top.second_seat, top.ci_low) > 0.6
    seated = balance.run("duel/treasure", {"purple.fighters": 8}, games=200, seed=1).games.outcome
    assert top.second_seat == seated.map({"black": 0, "draw": 0.5, "purple": 1}).mean()
    assert frame.score.sum() == pytest.approx(1)


def test_equal_forces_tie_within_an_honest_interval():
    frame = balance.matchups("duel/treasure", **FEW)
    assert frame.score.tolist() == [0.5, 0.5]
    assert frame.ci_low[0] < 0.5 < frame.ci_high[0]
    assert frame.attrs["verdict"].startswith("No force clearly beats another")


def test_forces_from_a_file_a_dict_and_the_shell_agree(tmp_path):
    path = written(tmp_path, TREASURE + '[forces.horde]\nfighters = 7\n[forces.wary]\ntactic = "cautious"\n')
    wanted = balance.matchups(path, **FEW)
    reversed_forces = {"wary": {"tactic": "cautious"}, "horde": {"fighters": 7}}
    assert scores(balance.matchups("duel/treasure", forces=reversed_forces, **FEW)) == pytest.approx(scores(wanted))
    words = ["--force", "horde: fighters=7", "--force", "wary: Tactic=cautious", "--games=400", "--seed=1"]
    assert json.loads(shell("matchups", "duel/treasure", *words, "--format=json").stdout) == wanted.to_dict("records")
    table = shell("matchups", "duel/treasure", *words).stdout.splitlines()
    assert table[0].split() == ["rank", "force", "overall", "against", "horde", "against", "wary"]
    assert table[-1].startswith("Over both seats, horde beats wary")


def test_a_precision_is_reached_whatever_the_threads():
    one, three = (
        balance.matchups("duel/treasure", forces=["big: fighters=5", "black"], precision=0.025, seed=1, threads=n)
        for n in (1, 3)
    )
    assert one.equals(three)
    assert 0.0125 < one.ci_high[0] - one.score[0] <= 0.025


def test_an_outcome_is_measured_for_the_force_in_either_seat():
    def found(outcome):
        return scores(balance.matchups("duel/treasure", {"black.fighters": 8}, outcome=outcome, **FEW))

    ours, theirs = ("black", "purple"), ("purple", "black")
    wins, margins, turns = found("win"), found("margin"), found("turns")
    assert wins[ours] + found("draw")[ours] / 2 == pytest.approx(found(None)[ours])
    assert found("loss")[theirs] == wins[ours]
    assert margins[ours] == -margins[theirs] > 0
    assert turns[ours] == turns[theirs]


def test_units_go_with_their_force_and_their_places_turn_with_the_table(tmp_path):
    forces = read_forces(["red", "scouts", "veterans", "few: troopers.count=2"])
    lineup = lineup_of(open_subject(written(tmp_path, PLACED)), {}, forces)

    def units(first, second):
        sides = lineup.play(first, second).scenario.sides
        return [(unit.name, unit.count, unit.zone.x, unit.zone.y) for side in sides for unit in side.units]

    assert units("red", "scouts") == [("troopers", 5, 10, 3), ("runners", 3, 20, 27.5)]
    assert units("veterans", "few") == [("guards", 6, 20, 2.5), ("troopers", 2, 30, 27)]


def test_a_count_of_one_seat_is_refused_and_a_tie_has_no_leader():
    play = open_subject("starship/carnage").play()
    counter = next(each.name for each in play.measures if each.name.startswith("red."))
    with pytest.raises(balance.BadInput, match="counted for one seat"):
        balance.matchups("starship/carnage", outcome=counter)
    assert "highest" not in balance.matchups("duel/treasure", outcome="turns", **FEW).attrs["verdict"]


@pytest.mark.parametrize(
    ("setting", "note"),
    [("stat=2", "stat has no effect"), ("enemy_stat=2", "enemy_stat has no effect"), ("hull=3", "first seat")],
)
def test_a_setting_that_may_not_do_what_was_meant_is_noted(setting, note):
    assert note in shell("matchups", "starship.fight", setting, "--force=stat=1", "--force=stat=3").stderr


def test_a_fault_in_a_files_force_is_named_whenever_the_file_is_opened(tmp_path):
    with pytest.raises(balance.BadInput, match=r"forces\.horde: unknown setting 'fihgters'. Did you mean 'fighters'"):
        open_subject(written(tmp_path, TREASURE + "[forces.horde]\nfihgters = 7\n"))


@pytest.mark.parametrize(
    ("subject", "forces", "message"),
    [
        ("duel/treasure", ["horde: fighters=lots"], "force horde.fighters: 'lots'"),
        ("duel/treasure", ["blak"], "Did you mean 'black'"),
        ("duel/treasure", ["a: fighters=2", "A: fighters=3"], "given twice"),
        ("duel/treasure", ["a: fighters"], "is not a setting"),
        ("duel/treasure", ["a: like=nobody"], "unknown force 'nobody'"),
        ("duel/treasure", [": fighters=2"], "needs a name"),
        ("duel/treasure", [f"f{n}: fighters=2" for n in range(101)], "limit of 100"),
        ("daring_do/combined-arms", ["a: tnak.count=2"], "Did you mean 'tank'"),
        ("starship.fight", [], "two forces or more"),
        ("starship.attack", ["stat=1", "stat=2"], "does not say who wins"),
        ("2d6", [], "no two sides"),
    ],
)
def test_bad_input_is_named(subject, forces, message):
    done = shell("matchups", subject, *(f"--force={each}" for each in forces))
    assert done.exit_code == 2
    assert message in done.stderr
