"""What a report says of a game that is all data."""

from pathlib import Path

import pytest
from wargame_support import GUN, set_up, unit, written

import balance
from balance import wording
from balance.analysis.price.wares import Wares
from balance.publish.report.house_rules import worked_out
from balance.publish.report.sections.briefing import own_rules
from balance.subjects import open_grid, open_subject


def report(rules, *blocks, games=200, **settings):
    game = written(rules, GUN, unit("red"), unit("blue"), *blocks)
    return balance.report(game, settings, games=games, seed=1, threads=1, quiet=True)


def test_a_stall_is_told_from_a_limit_that_is_too_short():
    stalled = report("shoot = '0'", games=60).findings
    assert "With a limit of 90 turns, that is 100%" in stalled[0] and "More turns alone will not" in stalled[0]
    assert not any("typical game" in each for each in stalled)
    # A turn leaves both standing once in 4, and three turns once in 64.
    (short,) = [each for each in report("shoot = 'd6 >= 4'; turn_limit = 1").findings if "turn limit" in each][:1]
    assert short.startswith("Many games are not fought to a finish") and "raise it towards 3." in short
    assert any("raise it towards 30." in each for each in report("shoot = 'd6 == 6'; turn_limit = 1").findings)


def test_a_game_of_fixed_rounds_has_no_stalemates_to_speak_of():
    assert "stalemate" not in report("shoot = '0'; victory = 'points'", games=60, turn_limit=[2, 3]).html()
    found = " ".join(report("shoot = '0'; victory = 'points'", games=60).findings)
    assert "Most games go the full 6 turns" in found and "stalemate" not in found


def test_the_page_has_the_designers_rules_as_written():
    axe = "[weapons.axe]\nrange = 'melee'\n"
    report("shoot = 'd6 >= 4'; melee = '1'; turn_order = 'bag'", axe, games=60, melee="d2").save("page.md")
    page = Path("page.md").read_text(encoding="utf-8")
    for row in ("Turn order | bag | written", "Melee | d2 | changed", "Victory | last standing", "axe | melee"):
        assert f"| {row} |" in page
    assert "| Morale |" not in page and "| Turn limit | 30 |" in page
    (table,) = own_rules(open_grid("game.toml", None, {}))
    assert table.rows == [["Shoot", "d6 >= 4"], ["Melee", "1"], ["Turn order", "bag"]]


def test_the_turn_limit_in_force_follows_the_victory():
    game = written("shoot = '1'", GUN, unit("red"), unit("blue"))
    assert worked_out(open_grid(game, {"victory": ["points", "last_standing"]}, {}))["rules.turn_limit"] == [6, 30]


def test_a_change_to_one_sides_units_points_to_training():
    game = written("shoot = 'd6 >= 4'", GUN, unit("red", "men"), unit("blue", "men"))
    for change, is_told in (("red.men.count=20", True), ("first=red", False)):
        said = balance.compare(game, changes=change, games=200, seed=1, threads=1).attrs["verdict"]
        assert ("try --trained" in said) == is_told


def test_a_stat_that_only_the_rules_give_says_how_to_vary_it():
    subject = open_subject(written("shoot = 'd6 + pierce >= 4'; pierce = 0", GUN, unit("red", "men"), unit("blue")))
    for typed, block in (("gun.pierce", "weapons.gun"), ("red.men.pierce", "sides.red.men")):
        with pytest.raises(balance.BadInput, match=rf"write pierce = 0 under \[{block}\]"):
            subject.setting(typed)


def test_a_figures_own_price_has_those_of_its_weapons():
    subject = open_subject(written("shoot = '1'", GUN, "points = 3\n", unit("red", points=10), unit("blue", "ogre")))
    wares = Wares(subject, subject.blueprint.scenario({}), None, "none")
    assert [each.listed for each in wares.items] == [13, None] and wares.scenario.weapons["gun"].points == 0


@pytest.mark.parametrize(
    ("name", "value", "said"),
    [
        ("blue.raiders.count", 8, "8 blue raiders"),
        ("ogre.count", 2, "2 × ogre"),
        ("guards.points", 20, "guards at 20 points"),
        ("turn_order", "units", "turn order “units”"),
        ("weapons.musket.range", 18, "musket range 18"),
    ],
)
def test_settings_read_as_a_designer_says_them(name, value, said):
    assert wording.circumstances({name: value}) == said


def test_a_rule_that_takes_a_rolls_place_is_the_new_drafts_alone(capsys):
    rule = "import balance\n@balance.rule\ndef shoot(dice):\n    return 1\n"
    Path("sure.py").write_text(rule)
    game = written("shoot = 'd6 >= 6'", GUN, unit("red"), unit("blue"))
    made = balance.report(game, plugin="sure.py", against=game, games=60, seed=1, threads=1, out="page.md")
    assert any(each.startswith("Games are shorter in this draft") for each in made.findings)
    assert "| Shoot | the plugin's rule “shoot” | changed |" in Path("page.md").read_text(encoding="utf-8")
    Path("idle.py").write_text(rule.replace("shoot", "volley"))
    set_up(game, plugin="idle.py")
    assert 'No roll is a rule of the plugin. To play one, name it, as in shoot = "volley"' in capsys.readouterr().err
    Path("slip.py").write_text(rule.replace("dice", "dice, luck"))
    with pytest.raises(balance.BadInput, match=r"`shoot` in slip\.py, line 2: unknown stat 'luck'"):
        set_up(game, plugin="slip.py")
