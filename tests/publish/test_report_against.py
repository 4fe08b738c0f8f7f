"""`report --against`, on drafts whose difference is known."""

from pathlib import Path
from types import SimpleNamespace

import pytest
from support import shell

import balance
from balance.analysis.drafts import joint_effects, paired
from balance.analysis.drafts.edits import edits
from balance.analysis.drafts.effects import FIRST_MOVE, SCORE, DraftEffect
from balance.engine.sampling.intervals import Estimate, Z, joint_errors
from balance.engine.sampling.options import Sampling
from balance.publish.report.request import Request
from balance.publish.report.sections import draft
from balance.registry import load_plugins, plugin_scope
from balance.scenario.bundle import bundled_scenarios
from balance.subjects import open_grid, open_subject

DUEL = """format = 1
ruleset = "duel"
[[terrain]]
name = "Wall"
kind = "obstacle"
at = [8, 15]
size = [2, 4]
[sides.ash]
at = [3, 3]
[sides.elm]
at = [27, 27]
"""


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def written(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return name


def drafts(subject, against, settings=None, plugin=None, games=2000, seed=1):
    with plugin_scope():
        load_plugins(plugin)
        found = paired([open_grid(subject, settings, {})], against)
    return SimpleNamespace(edits=found.edits, effects=joint_effects(found, Sampling(games, None, seed, 1)))


def by_measure(found):
    return {each.measure: each for each in found.effects}


def test_a_page_opens_with_the_exact_effect_and_the_edit_behind_it():
    result = shell("report", "duel.shot", "hit_on=8", "--against", "duel.shot", "--seed=1", "--out=page.md")
    first = next(line for line in result.stdout.splitlines() if "This draft" in line)
    assert "lowers the mean" in first and result.stdout.index(first) < result.stdout.index("hit on (7 → 8)") + 1
    page = Path("page.md").read_text(encoding="utf-8")
    assert "| Chance of 2 | 25.0% | 11.1% | −13.9 points |" in page and "--against duel.shot" in page


def test_every_kind_of_edit_to_a_scenario_is_listed_once():
    new = DUEL.replace("[8, 15]", "[9, 15]").replace("[27, 27]", "[26, 27]\nfighters = 5") + "[rules]\nhit_on = 8\n"
    new += '[[terrain]]\nname = "Pond"\nkind = "cover"\nat = [20, 8]\nradius = 2\n'
    found = edits(open_subject(written("old.toml", DUEL)), {}, open_subject(written("new.toml", new)), {})
    assert [tuple(each) for each in found] == [
        ("rule", "Hit on", "7", "8"),
        ("force", "elm fighters", "4", "5"),
        ("table", "elm deploys", "at (27, 27)", "at (26, 27)"),
        ("terrain", "Wall", "obstacle at (8, 15), 2 by 4", "obstacle at (9, 15), 2 by 4"),
        ("terrain", "Pond", "none", "cover at (20, 8), 4 across"),
    ]


def test_pieces_of_one_name_are_each_listed():
    old = DUEL.replace("size = [2, 4]", "size = [2, 4]\nmirror = true")
    found = drafts(written("new.toml", old.replace("[8, 15]", "[9, 15]")), written("old.toml", old), games=10)
    assert [each.now for each in found.edits] == ["obstacle at (9, 15), 2 by 4", "obstacle at (21, 15), 2 by 4"]


def test_a_new_unit_is_one_edit():
    text = bundled_scenarios()["daring_do/skirmish"].read_text(encoding="utf-8")
    old = open_subject("daring_do/skirmish")
    new = open_subject(written("new.toml", f"{text}\n[sides.{old.seats.names[0]}.ogres]\ncount = 2\n"))
    assert [each[2:] for each in edits(old, {}, new, {})] == [("none", "2 figures")]
    assert [each[2:] for each in edits(new, {}, old, {})] == [("2 figures", "none")]


def test_a_variant_belongs_to_the_new_draft_unless_the_old_one_is_given_it_too():
    balance.new("variant", "duel.shot", "mine.py")
    written("mine.py", Path("mine.py").read_text().replace("return hits", "return min(hits, 1)"))
    found = drafts("duel.shot", "duel.shot", plugin="mine.py")
    assert [tuple(each) for each in found.edits] == [("variant", "duel.shot", "as the game has it", "mine.py")]
    assert by_measure(found)["mean result"][-3:-1] == (1.0, 0.75)
    assert drafts("duel.shot", "mine.py", plugin="mine.py").edits == []
    assert by_measure(drafts("duel.shot", "mine.py", "score=6"))["mean result"][-3:-1] == (1.0, 2.0)


def test_an_edited_function_and_constant_are_named_over_a_grid():
    rule = "import balance\nNEED = {}\n\n@balance.rule\ndef hit(dice, against: int = 0) -> bool:\n    return {}\n"
    written("old.py", rule.format(4, "dice.roll(6) - against >= NEED"))
    written("new.py", rule.format(3, "dice.roll(6) - against > NEED - 1"))
    found = drafts("new.py:hit", "old.py:hit", "against=0,4")
    assert [each[1:] for each in found.edits] == [("hit()", "as it was", "edited"), ("NEED", "4", "3")]
    assert [(each.case, each.change.value) for each in found.effects] == [("against=0", 1 / 6), ("against=4", 0)]
    page = balance.report("new.py:hit", against=1, report_against="old.py:hit", seed=1)
    assert "from 33.3% to 50.0%" in page.findings[0]


def test_whole_games_are_paired_and_the_intervals_allow_for_every_measure():
    written("old.toml", DUEL)
    found = drafts(written("new.toml", DUEL + "fighters = 6\n"), "old.toml")
    row = balance.compare("old.toml", "new.toml", games=2000, seed=1).iloc[0]
    score, turns = by_measure(found)["score of ash"], by_measure(found)["number of turns"]
    assert (score.was, score.now, turns.now) == pytest.approx(
        tuple(row[["base_score", "changed_score", "changed_turns"]])
    )
    stretch = score.change.margin / (row["ci_high"] - row["difference"])
    assert score.change.sign == -1 and stretch == pytest.approx(joint_errors(len(found.effects)) / Z)


def test_a_stronger_side_passes_for_no_edge_in_the_first_move():
    found = by_measure(drafts(written("new.toml", DUEL + "fighters = 9\n"), written("old.toml", DUEL)))
    rows = balance.run("new.toml", games=2000, seed=1).games
    scores = (rows["outcome"] == rows["first"]) + (rows["outcome"] == "draw") / 2
    assert found["score of the side that moves first"].now == pytest.approx(scores.groupby(rows["first"]).mean().mean())


def test_sides_in_another_order_show_no_effect_that_is_only_luck():
    head, ash, elm = DUEL.replace("[3, 3]", "[3, 3]\nfighters = 6").split("[sides.")
    written("old.toml", "[sides.".join([head, ash, elm]))
    found = drafts(written("new.toml", "[sides.".join([head, elm, ash])), "old.toml")
    assert [each[1:] for each in found.edits] == [("Order of the sides", "ash, elm", "elm, ash")]
    assert len(found.effects) > 15 and not any(each.change.sign for each in found.effects)
    assert by_measure(found)["score of elm"].was < 0.4


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["duel.shot", "--against=old-report.html"], "give the old draft itself"),
        (["duel.shot", "--against=duel/treasure"], "is a whole game"),
        (["duel.shot", "--against=hit_on=6,8"], "the old draft had one value"),
        (["d6+a", "a=1", "--against=d6+b"], "Add --against b=VALUE"),
        (["duel.shot", "--against=old.csv"], "a sheet is not a draft"),
        (["duel/treasure", "--against=duel/team-size.study"], "that is a study"),
        (["duel.shot", "--against=hit=6"], "unknown setting"),
        (["duel.shot", "--against=2d6", "--against=3d6"], "one old draft"),
        (["duel.recovery", "--against=2d6"], "no outcome in common"),
        (["duel.shot", "--against=hit_on=6", "--card"], "--card"),
    ],
)
def test_what_is_no_old_draft_is_refused(words, said):
    result = shell("report", *words, "--seed=1")
    assert result.exit_code == 2 and said in result.stderr


def test_a_saved_sweep_is_the_draft_that_it_played_and_training_is_refused():
    quick = {"games": 50, "seed": 1, "threads": 1}
    balance.sweep("duel.shot", {"hit_on": 8, "score": [3, 4]}, out="old", **quick)
    first = balance.report("duel.shot", against="old", **quick).findings[0]
    assert first.startswith("This draft raises the mean") and "Changed: hit on (8 → 7)." in first
    with pytest.raises(balance.BadInput, match="cannot take --trained"):
        balance.report("duel/treasure", against="hit_on=8", trained=True)


def test_renamed_sides_and_units_are_known_by_their_stats():
    def scenario(*sides):
        blocks = (f"[sides.{name}]\nat = [{x}, 9]\n[sides.{name}.{unit}]\n{stats}\n" for name, x, unit, stats in sides)
        return 'format = 1\nruleset = "wargame"\n[rules]\nmelee = "d6 > 3"\n' + "".join(blocks)

    written("old.toml", scenario(("ash", 3, "mob", "count = 6"), ("elm", 20, "guard", "count = 2")))
    written("new.toml", scenario(("oak", 20, "guard", "count = 2"), ("yew", 3, "militia", "count = 6\nmove = 7")))
    found = drafts("new.toml", "old.toml", {"yew.militia.wounds": 2}, games=100)
    assert [each[1:] for each in found.edits] == [
        ("yew militia move", "6", "7"),
        ("Order of the sides", "yew, oak", "oak, yew"),
        ("Name of yew", "ash", "yew"),
        ("Name of oak", "elm", "oak"),
        ("Name of yew militia", "mob", "militia"),
    ]
    assert by_measure(found)["score of oak"].was < 0.1 and "yew militia kills per game" in by_measure(found)


def test_a_wide_roll_that_keeps_its_mean_shows_its_new_spread():
    found = by_measure(drafts("d99", "d41+29"))
    assert found["mean result"].change.value == 0
    step = next(each for name, each in found.items() if name.endswith("or more"))
    assert (step.was, step.now) == pytest.approx((1, (100 - int(step.measure.split()[2])) / 99))


def test_a_result_that_only_one_draft_has_is_compared():
    rule = "import balance, enum\nR = enum.Enum('R', {!r})\n@balance.rule\ndef hit(dice) -> R:\n    return R({})\n"
    written("old.py", rule.format("MISS HIT", "1 + (dice.roll(4) > 2)"))
    written("new.py", rule.format("FUMBLE MISS HIT", "min(dice.roll(4), 3)"))
    assert by_measure(drafts("new.py:hit", "old.py:hit"))["chance of “fumble”"][-3:-1] == (0, 0.25)
    assert by_measure(drafts("old.py:hit", "new.py:hit"))["chance of “fumble”"][-3:-1] == (0.25, 0)


def test_each_of_three_seats_has_its_score():
    @balance.rule
    def lots(dice, gift: int = 0) -> balance.Winner:
        face = dice.roll(6) - 1
        return face if face < 3 else 1 if face - 3 < gift else -1

    found = by_measure(drafts(lots, {"gift": 0}, {"gift": 3}))
    assert [found[f"score of player {n}"].now for n in range(3)] == pytest.approx([1 / 6, 2 / 3, 1 / 6])
    assert found["share of draws"][-3:-1] == (0.5, 0)


@pytest.mark.parametrize(
    ("enemy", "said"),
    [
        (3, "The edge passes to the other side"),
        (2, "more one-sided"),
        (4, "less one-sided"),
        ([2, 4], "not make every"),
    ],
)
def test_advice_on_a_contest_is_true_of_every_case(enemy, said):
    @balance.rule
    def clash(dice, skill: int = 2, enemy_skill: int = 3) -> balance.Contest:
        lead = dice.roll(6) + skill - dice.roll(6) - enemy_skill
        return balance.Contest.WIN if lead > 0 else balance.Contest.LOSS if lead < 0 else balance.Contest.DRAW

    request = Request(clash, {"skill": 4, "enemy_skill": enemy}, None, None, None, None, 1, 1, against=["skill=2"])
    (section,) = draft.sections(request, [request.grid(clash)])
    assert said in section.findings[0].advice


def test_a_setting_with_no_default_goes_to_the_old_draft_too():
    assert drafts("d6+a", "d6+a", {"a": 1}).edits == []


def test_a_walkover_gets_no_credit_for_evening_out_the_first_move():
    score = DraftEffect("", "score of ash", True, SCORE, True, True, 0.5, 0.99, Estimate.exactly(0.49))
    first = score._replace(measure="score of the side that moves first", rank=FIRST_MOVE, was=0.7, now=0.5)
    assert "keep it" in draft._advice(first, [first], 1) and "keep it" not in draft._advice(first, [score, first], 1)


def test_an_edit_to_a_force_in_reserve_is_listed():
    old, new = (open_subject(written(f"{n}.toml", f"{DUEL}[forces.oak]\nfighters = {n}\n")) for n in (3, 5))
    assert [each[1:] for each in edits(old, {}, new, {})] == [("oak (not played here)", "as it was", "edited")]


def test_few_games_do_not_pass_for_no_difference():
    request = Request("duel/treasure", {}, None, None, 10, None, 1, 1, against=["turn_limit=99"])
    (section,) = draft.sections(request, [request.grid("duel/treasure")])
    assert section.findings[0].claim.startswith("It takes more games")
