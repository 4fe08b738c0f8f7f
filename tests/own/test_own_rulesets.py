"""Starter files, plugins and the conformance check."""

import pickle
import re
import shlex
from pathlib import Path

import pytest
from support import shell

import balance
from balance import registry, testing
from balance.subjects import open_subject


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(registry, "_plugins", {})


@pytest.mark.parametrize("kind", ["rule", "choice", "scenario", "study", "ruleset"])
def test_each_starter_runs_the_commands_that_it_suggests(kind):
    assert shell("new", kind).exit_code == 0
    lines = [line.lstrip("# ") for path in Path().iterdir() for line in path.read_text().splitlines()]
    commands = [shlex.split(line.split("   ")[0])[1:] for line in lines if line.startswith("balance ")]
    assert commands
    for words in commands:
        result = shell(*words, *(["--games", "200"] if words[0] in ("run", "sweep", "skill") else []))
        assert result.exit_code == 0, result.stderr
        assert "runs in Python" not in result.stderr


def test_new_overwrites_nothing():
    Path("my_game.toml").write_text("mine")
    assert shell("new", "ruleset").exit_code == 2
    assert [path.read_text() for path in Path().iterdir()] == ["mine"]


def test_a_plugin_passes_the_check_and_travels_without_its_file():
    balance.new("ruleset")
    assert "--plugin" in shell("run", "my_game.toml").stderr
    testing.check("my_game.toml", plugin="my_game.py")
    assert balance.odds("brawl.throw", skill=1)["fraction"].tolist() == ["1/3", "2/3"]
    travelled, here = pickle.dumps(open_subject("my_game.toml")), balance.run("my_game.toml", games=50, seed=1).games
    Path("my_game.py").unlink()
    registry._plugins.clear()
    assert balance.run(pickle.loads(travelled), games=50, seed=1).games.equals(here)


def test_a_ruleset_is_found_through_its_entry_point(monkeypatch, tmp_path):
    balance.new("ruleset", "installed_brawl.py")
    (info := tmp_path / "installed_brawl-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Name: installed-brawl\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[balance.rulesets]\nbrawl = installed_brawl:RULESET\n")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(registry, "_installed", registry._installed.__wrapped__)
    assert "brawl.throw" in shell("list").stdout
    assert shell("replay", "installed_brawl.toml", "--seed", "1").exit_code == 0


@pytest.mark.parametrize(
    ("good", "bad", "fault"),
    [
        ("first = contract.roll_for_first(dice, game, game.gangs)", "first = 0", "favours a side by its index"),
        ("target.wounds -= hit", "target.wounds -= hit + game.figures[8].side * 0", "IndexError"),
        ("target.wounds -= hit", "target.wounds -= hit; print(hit, end='')", "does not compile"),
    ],
)
def test_the_check_catches_a_broken_ruleset(good, bad, fault):
    code, _ = balance.new("ruleset")
    # Everybody is in reach, and walking and sight are most of what there is to compile.
    text, cut = re.subn(r"table\.(walk_among|in_sight)\(.*", "True", code.read_text())
    assert cut == 2
    assert good in text
    code.write_text(text.replace(good, bad))
    with pytest.raises(AssertionError, match=fault):
        testing.check("my_game.toml", {"reach": 40, "hit_on": 2}, plugin=code)


def test_the_check_catches_games_that_python_plays_otherwise(monkeypatch):
    monkeypatch.setattr(balance.Dice, "whim", lambda dice: 0.0)
    with pytest.raises(AssertionError, match="Python and compiled differ on"):
        testing.check("duel/treasure", games=20)
