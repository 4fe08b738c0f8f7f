"""A part of a game, replaced by the designer's own."""

import dataclasses
import inspect
import json
import pickle
import re
from fractions import Fraction
from pathlib import Path

import pytest
from support import exact, shell, within_noise

import balance
from balance import registry, testing
from balance.dice import Dice
from balance.engine.inspection.fingerprint import fingerprint
from balance.registry import every_part, load_plugins, original_ruleset, plugin_scope
from balance.scenario.bundle import bundled_scenarios
from balance.subjects import open_grid, open_subject

AS_WRITTEN = {0: Fraction(1, 4), 1: Fraction(1, 2), 2: Fraction(1, 4)}  # two dice at 4+
ONE_DIE = {0: Fraction(1, 2), 1: Fraction(1, 2)}
HEAD = "from balance import variant\nfrom balance.rulesets.duel.rules import shot as original\n\n"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(registry, "_plugins", {})


def shot(body, file="mine.py", parameters="dice, score, cover, rules", part="duel.shot", head=""):
    """Its `def` is on line 5."""
    Path(file).parent.mkdir(exist_ok=True)
    Path(file).write_text(f'{HEAD}@variant("{part}")\ndef shot({parameters}):\n    {body}\n{head}')
    return file


def one_die(file="mine.py"):
    return shot("return dice.successes(1, 6, 7 - score)", file)


def chances(subject, **options):
    frame = balance.odds(subject, **options)
    return dict(zip(frame["outcome"], map(Fraction, frame["fraction"])))


def in_python(subject, games, **options):
    grid = open_grid(subject, None, options)
    play = grid.play(next(iter(grid)))
    return [play.in_python(Dice(1, game, play.budget), play.fresh_arguments()) for game in range(games)]


@pytest.mark.parametrize("game", sorted({name.partition("/")[0] for name in bundled_scenarios()}))
def test_every_part_written_out_plays_the_very_same_games(game):
    parts = [part for part in every_part() if part.startswith(f"{game}.")]
    files = [balance.new("variant", part, f"{part.replace('.', '_')}.py")[0] for part in parts]
    scenario = next(name for name in bundled_scenarios() if name.startswith(f"{game}/"))
    with plugin_scope():
        load_plugins(files)
        varied = open_subject(scenario)
        mechanics = [open_subject(each.name) for each in original_ruleset(game, game).mechanics]
    assert len(parts) >= 3 and [each.part for each in varied.variants] == parts
    assert in_python(varied, 2) == in_python(scenario, 2)
    for mechanic in mechanics:
        assert mechanic.settings == open_subject(mechanic.name).settings
        assert balance.odds(mechanic).equals(balance.odds(mechanic.name))


def test_an_unedited_variant_compiles_to_the_very_same_games():
    files = [balance.new("variant", part, f"{part[5:]}.py")[0] for part in every_part() if part.startswith("duel.")]
    said = shell("compare", "duel/treasure", *(f"--with={file}" for file in files), "--games=300", "--seed=1")
    assert said.exit_code == 0 and "no score differed" in said.stdout and "in Python" not in said.stderr
    varied, usual = (balance.run("duel/treasure", plugin=each, games=300, seed=1) for each in (files, None))
    assert varied.games.equals(usual.games) and len(varied.games.attrs["variants"]) == len(files)


def test_it_holds_in_every_mechanic_that_plays_the_part_and_only_in_that_call():
    assert chances("duel.shot", plugin=one_die()) == ONE_DIE
    assert chances("duel.shot") == AS_WRITTEN
    exchange = balance.odds("duel.exchange", plugin="mine.py")
    assert exchange["probability"].tolist() == [0.25] * 4
    assert exchange.attrs["variants"][0].items() >= {"part": "duel.shot", "file": "mine.py"}.items()
    with pytest.raises(balance.BadInput):
        balance.odds("duel.shot", nonsense=1, plugin="mine.py")
    assert chances("duel.shot") == AS_WRITTEN and "variants" not in balance.odds("duel.shot").attrs


def test_sampling_and_a_later_replay_play_it_too():
    result = balance.run("duel.shot", plugin=one_die(), games=4000, seed=1)
    assert result.summary["outcome"].tolist() == [0, 1] and within_noise(result.summary["probability"][1], 0.5, 4000)
    assert result.games["outcome"].max() == 1 and "[d6: " in str(result.replay(0))


def test_the_original_can_be_called_and_two_variants_see_each_other():
    shot("return min(1, original(dice, score, cover, rules))")
    assert chances("duel.shot", plugin="mine.py") == {0: Fraction(1, 4), 1: Fraction(3, 4)}
    balance.new("variant", "daring_do.shot", "shot.py")
    signature = ", ".join(inspect.signature(every_part()["daring_do.to_hit"]).parameters)
    shot("return False", "hit.py", signature, "daring_do.to_hit")
    assert chances("daring_do.shot", plugin=["shot.py", "hit.py"]) == {"miss": 1}


def test_a_rule_of_ones_own_that_calls_the_part_plays_the_variant():
    Path("twice.py").write_text(
        "import balance.rulesets.duel.rules\n\n@balance.rule\ndef twice(dice) -> int:\n"
        "    return balance.rulesets.duel.rules.shot(dice) + balance.rulesets.duel.rules.shot(dice)\n"
    )
    assert chances("twice.py:twice", plugin=one_die()) == AS_WRITTEN


def test_the_players_adapt():
    """If a low duel score costs no hits, it is best, since it fires first."""
    shot("return dice.successes(2, 6, 4)")
    told = [
        testing.playthrough("duel/treasure", game=game, plugin=each) for each in ("mine.py", None) for game in range(6)
    ]
    picks = [re.findall(r"drawn into a duel, and picks (\d)", "".join(each)) for each in (told[:6], told[6:])]
    assert picks[0].count("1") > 0.8 * len(picks[0]) > 0 and picks[1].count("1") < 0.5 * len(picks[1])


def test_compare_leaves_the_baseline_as_it_is():
    row = balance.compare("duel.shot", changes=one_die(), exact=True)
    assert (row["base_score"][0], row["changed_score"][0]) == (1.0, 0.5) and "mine.py" in row.attrs["verdict"]
    assert "variants" not in row.attrs and row.attrs["changed_variants"][0]["part"] == "duel.shot"
    row = balance.compare("duel.shot", changes=[shot("return 2", "sure.py"), "score=1"], plugin="mine.py", exact=True)
    assert (row["base_score"][0], row["changed_score"][0]) == (0.5, 2.0)
    assert chances("duel.shot") == AS_WRITTEN


def test_a_function_in_a_notebook_is_a_plugin_too():
    @balance.variant("duel.shot")
    def sure(dice, score, cover, rules):
        return rules.shot_dice

    assert chances("duel.shot", plugin=sure) == {2: 1}
    assert balance.compare("duel.shot", changes=sure, exact=True)["difference"][0] == 1


def test_a_folder_keeps_a_variants_games_apart():
    asked = ("sweep", "duel.shot", "--games=100", "--seed=1")
    assert shell(*asked, "--plugin", one_die(), "--out=varied").exit_code == shell(*asked, "--out=usual").exit_code == 0
    assert (
        balance.load("varied").attrs["variants"] == json.loads(Path("varied/results.csv.json").read_text())["variants"]
    )
    assert "Resuming" in shell(*asked, "--plugin=mine.py", "--out=varied").stderr
    assert "with duel.shot from mine.py, and this has no variant" in shell(*asked, "--out=varied").stderr
    assert "played with no variant" in shell(*asked, "--plugin=mine.py", "--out=usual").stderr
    assert "has been edited" in shell(*asked, "--plugin", shot("return 2"), "--out=varied").stderr


def test_a_study_takes_a_variant_from_the_command():
    Path("shots.study.toml").write_text('format = 1\nsubject = "duel.shot"\ngames = 100\nseed = 1\n')
    assert balance.sweep("shots.study.toml", plugin=shot("return 2"))["outcome"].tolist() == [2]


def test_a_report_says_that_the_rule_is_not_the_authors():
    page = Path(balance.report("duel.shot", plugin=one_die(), seed=1).save("page.md")).read_text(encoding="utf-8")
    assert "--plugin mine.py" in page and "A variant replaces this part" in page


def test_a_game_that_takes_rules_by_name_gets_those_of_this_call():
    game = dataclasses.replace(original_ruleset("duel", "duel"), name="named", named_rules={})
    Path("named.toml").write_text(bundled_scenarios()["duel/treasure"].read_text().replace('"duel"', '"named"'))
    Path("rolls.py").write_text("from balance import rule\n\n@rule\ndef smash(dice):\n    return dice.roll(3)\n")
    opened = [open_grid("named.toml", None, {"plugin": each}).subject for each in ([game, "rolls.py"], None)]
    assert [list(each.play().scenario.named_rules) for each in opened] == [["smash"], []]
    assert fingerprint(*opened[0].code()) != fingerprint(*opened[1].code())


def test_a_package_is_a_plugin_and_travels_without_its_files():
    shot("return dice.successes(DICE, 6, 7 - score)", "house/shooting.py", head="from .numbers import DICE\n")
    Path("house/numbers.py").write_text("DICE = 1\n")
    assert "no __init__.py" in shell("odds", "duel.shot", "--plugin", "house").stderr
    Path("house/__init__.py").write_text("from house import shooting\n")
    parcel = pickle.dumps(open_grid("duel.shot", None, {"plugin": "house"}).subject)
    Path("house/numbers.py").write_text("DICE = 2\n")
    assert chances("duel.shot", plugin="house/") == AS_WRITTEN
    Path("house/numbers.py").write_text("\nDICE = 1 +\n")
    assert "numbers.py, line 2: SyntaxError" in shell("odds", "duel.shot", "--plugin", "house").stderr
    Path("house").rename("gone")
    assert chances(pickle.loads(parcel)) == ONE_DIE


def test_an_installed_package_is_named_as_it_is_imported(monkeypatch, tmp_path):
    one_die("site/installed_house_rules.py")
    monkeypatch.syspath_prepend(tmp_path / "site")
    assert chances("duel.shot", plugin="installed_house_rules") == ONE_DIE
    assert "no such folder or installed package" in shell("odds", "duel.shot", "--plugin", "not_installed").stderr


def test_a_plugins_ruleset_has_parts_and_its_players_adapt():
    balance.new("ruleset", "brawl.py")
    assert shell("new", "variant", "brawl.throw", "mine.py", "--plugin", "brawl.py").exit_code == 0
    both = ["mine.py", "brawl.py"]
    assert in_python("brawl.toml", 3, plugin=both) == in_python("brawl.toml", 3, plugin="brawl.py")
    Path("mine.py").write_text(Path("mine.py").read_text().replace(">= rules.hit_on", ">= rules.hit_on + 2"))
    assert chances("brawl.throw", plugin=both)[True] == Fraction(1, 6) and exact("brawl.throw")[True] == Fraction(1, 2)
    varied = pickle.loads(pickle.dumps(open_grid("brawl.toml", None, {"plugin": both}).subject))
    assert in_python(varied, 3) == in_python(open_subject("brawl.toml"), 3, hit_on=6)


@pytest.mark.parametrize("result", ["dice.roll(6) >= 4", "'up'", "True"])
def test_a_part_that_gives_a_named_result_takes_no_other_kind(result):
    shot(f"return {result}", part="duel.recovery", parameters="dice, shot_at, rules")
    with pytest.raises(balance.BadInput, match=r"line 5: .* cannot give .*\. Return one of Recovery\.\w+, Recovery"):
        balance.odds("duel.recovery", plugin="mine.py")


def test_a_part_that_a_method_calls_is_refused():
    balance.new("ruleset", "brawl.py")
    method = "class Thrower:\n    def hits(self, dice, rules):\n        return throw(dice, rules)\n\n\ndef act(dice"
    text = Path("brawl.py").read_text().replace("def act(dice", method)
    Path("brawl.py").write_text(text.replace("    brawler.acted = True\n", "    brawler.acted = bool(Thrower)\n"))
    balance.new("variant", "brawl.throw", "mine.py", plugin="brawl.py")
    with pytest.raises(balance.BadInput, match="cannot be replaced, as a method"):
        balance.odds("brawl.throw", plugin=["brawl.py", "mine.py"])


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ({"parameters": "dice, score"}, "mine.py, line 5: a variant of duel.shot takes (dice, score, cover, rules)"),
        ({"parameters": "dice, cover, score, rules"}, "this one takes (dice, cover, score, rules)"),
        ({"parameters": "dice, score, cover, *rules"}, "this one takes (dice, score, cover, *rules)"),
        ({"part": "duel.shoot"}, "mine.py, line 5: unknown part 'duel.shoot'. Did you mean 'duel.shot'? Choose from"),
        ({"part": "shot"}, "duel.shot"),
        ({"part": "dual.shot"}, "line 5: unknown ruleset 'dual'"),
        ({"body": "dice.roll(6)"}, "line 5: a variant of duel.shot must give a result"),
        ({"body": "return rules.shot_die"}, "mine.py, line 6, in shot: AttributeError"),
        ({"body": "return 'one'"}, "mine.py, line 4, in shot: the game cannot use what this variant returns"),
        ({"body": "return random.randint(0, 2)", "head": "import random"}, "line 6: this draws from `random`"),
        ({"body": "return SEEN.append(1) or 1", "head": "SEEN = []"}, "line 6: playing changes `SEEN`"),
    ],
)
def test_a_fault_is_told_with_its_line(written, said):
    shot(**{"body": "return 1"} | written)
    result = shell("odds", "duel.exchange", "--plugin", "mine.py")
    assert result.exit_code == 2 and said in result.stderr
    with pytest.raises((balance.BadInput, AssertionError), match=r"mine\.py, line"):
        testing.playthrough("duel/treasure", plugin="mine.py")


def test_compiled_code_does_not_cut_a_fraction_short():
    shot("return dice.roll(2) / 2")
    assert "must return whole numbers" in shell("run", "duel.showdown", "--plugin=mine.py", "--games=10").stderr


def test_a_plugin_that_would_change_nothing_says_so():
    assert "which starship.fight never plays" in shell("odds", "starship.fight", "--plugin", one_die()).stderr
    result = shell("odds", "duel.recovery", "--plugin=mine.py", "--quiet")
    assert result.exit_code == 0 and "no effect" in result.stderr
    assert "nothing is changed" in shell("compare", "duel.recovery", "--with=mine.py").stderr
    assert "already given" in shell("odds", "duel.shot", "--plugin=mine.py", "--plugin", one_die("too.py")).stderr
    Path("mine.py").write_text(HEAD.replace("variant", "rule") + "@rule\ndef shot(dice):\n    return 1\n")
    result = shell("odds", "duel.shot", "--plugin=mine.py")
    assert result.exit_code == 2 and "@variant" in result.stderr


def test_new_takes_the_part_and_the_file_in_any_order():
    for words in (["duel.shot", "a.py"], ["b.py", "duel.shot"], ["duel.shot", "--out", "c"], ["recovery", "d"]):
        assert shell("new", "variant", *words).exit_code == 0
    assert balance.new("variant", "duel.shot") == [Path("my_variant.py")]
    assert sorted(each.name for each in Path().iterdir()) == ["a.py", "b.py", "c.py", "d.py", "my_variant.py"]
    for words in ([], ["duel"], ["shot", "e.py"], ["duel.shoot"], ["e.py"]):
        result = shell("new", "variant", *words)
        assert result.exit_code == 2 and "duel.shot" in result.stderr
    assert "duel.recovery" in balance.list(parts=True)["name"].tolist()


def test_a_note_says_which_parts_the_players_do_not_study(capsys):
    shell("new", "variant", "duel.turn", "turn.py")
    open_grid("duel/treasure", None, {"plugin": ["turn.py", one_die()]})
    assert "The players do not study duel.turn, so" in capsys.readouterr().err


def test_a_figure_that_a_variant_moves_is_found_where_it_stands():
    def games(name, last_line):
        Path(name).write_text(f"""
from balance import variant
from balance.rulesets.daring_do.figures import take_cover
from balance.rulesets.daring_do.game import play_turn

@variant("daring_do.turn")
def ambush(dice, game):
    if game.record.turns == 1:
        scout, sentry = game.armies[0].figures[0], game.armies[1].figures[0]
        scout.x, scout.y = sentry.x, sentry.y - scout.radius - sentry.radius
        {last_line}
    play_turn(dice, game)
""")
        return balance.run("daring_do/skirmish", plugin=name, games=200, seed=1, quiet=True).games

    assert games("moved.py", "").equals(games("told.py", "take_cover(scout)"))
