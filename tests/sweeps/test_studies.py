"""Study files, dry runs and progress."""

import contextlib
import io
import json
import re
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal
from support import shell

import balance
from balance import messages
from balance.analysis.sweeps.study import read_study
from balance.scenario.bundle import bundled_scenarios, bundled_studies

SAMPLE = Path(__file__).parents[1] / "samples" / "format-1.study.toml"
GRID = {"stat": [3, 4], "hull": [1, 3], "band": "medium", "rules.defence_dice": 7}
HEAD = 'format = 1\nsubject = "starship.fight"\n'


@pytest.fixture
def study():
    Path("studies").mkdir()
    return shutil.copy(SAMPLE, "studies/mine.toml")


def test_a_study_is_the_sweep_that_it_spells_out(study):
    assert shell("sweep", study).exit_code == 0
    table = balance.load("studies/hulls")
    assert_frame_equal(table, balance.sweep("starship.fight", GRID, games=2000, seed=7))
    assert table.attrs["title"] == "Hull against stat"


def test_the_command_overrides_the_study(study):
    table = balance.sweep(study, {"Hull": 5, "order": "first"}, defence_dice=6, precision=0.02, seed=2, out="here")
    grid = {"stat": [3, 4], "Hull": 5, "band": "medium", "defence_dice": 6, "order": "first"}
    assert_frame_equal(table, balance.sweep("starship.fight", grid, precision=0.02, seed=2))
    assert Path("here/results.csv").exists() and not Path("studies/hulls").exists()


def test_a_scenario_is_found_beside_its_study():
    Path("studies/maps").mkdir(parents=True)
    shutil.copy(bundled_scenarios()["duel/treasure"], "studies/maps/mine.toml")
    Path("studies/a.toml").write_text("format = 1\nsubject = 'maps\\mine.toml'\n[grid]\nblack.fighters = [3, 5]")
    assert read_study("studies/a.toml").open_grid().given() == {"black.fighters": [3, 5]}
    assert read_study("studies/maps/mine.toml") is None


def test_each_ruleset_has_a_study_whose_points_can_all_be_set_up():
    assert {name.split("/")[0] for name in bundled_studies()} == {name.split("/")[0] for name in bundled_scenarios()}
    for name, path in bundled_studies().items():
        grid = read_study(name).open_grid()
        assert read_study(name.removesuffix(".study")).grid == read_study(path).grid
        assert len({grid.play(point).name for point in grid}) == 1 < len(grid)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('format = 1\nsubject = "own.py:battle"', "never runs code"),
        ('format = 1\nsubject = "OWN.PY"', "never runs code"),
        (HEAD + 'plugin = "own.py"', "never runs code"),
        (HEAD + '[grid]\nplugin = "own.py"', "unknown setting 'plugin'"),
        (HEAD + "gmaes = 5", "Did you mean 'games'"),
        (HEAD + "games = 5\nprecision = 0.1", "Give one of them"),
        (HEAD + "games = 0", "games: 0 is out of range"),
        (HEAD + "seed = -1", "seed: '-1' will not do"),
        (HEAD + "out = 3", "Give text"),
        (HEAD + "grid = 3", "should be a table"),
        (HEAD + "[grid]\nstta = 3", "Did you mean 'stat'"),
        (HEAD + "[grid]\nstat = []", "is empty"),
        ("format = 1\n[grid]\nstat = 3", "has no subject"),
        ('format = 2\nsubject = "starship.fight"', "Upgrade balance"),
    ],
)
def test_a_bad_study_is_refused_with_its_name(text, message):
    Path("own.py").write_text("open('ran', 'w').close()")
    Path("bad.toml").write_text(text)
    result = shell("sweep", "bad.toml")
    assert (result.exit_code, Path("ran").exists()) == (2, False)
    assert "bad.toml" in result.stderr and message in result.stderr


@settings(derandomize=True, max_examples=80, deadline=None, suppress_health_check=list(HealthCheck))
@given(
    st.sampled_from(
        ["format", "subject", "games", "precision", "seed", "out", "title", "grid", "grid.stat", "grid.band"]
    ),
    st.recursive(
        st.integers(-3, 9) | st.booleans() | st.floats(-9, 9) | st.text("1.,:~/ adtoml"), st.lists, max_leaves=3
    ),
)
def test_any_value_gives_a_grid_or_a_refusal(key, value):
    document = {"format": 1, "subject": "starship.fight", key: value}
    Path("any.toml").write_text("\n".join(f"{name} = {json.dumps(each)}" for name, each in document.items()))
    with contextlib.suppress(balance.BadInput):
        assert len(read_study("any.toml").open_grid()) >= 1


def test_a_dry_run_counts_what_is_left_and_writes_nothing(study):
    result = shell("sweep", study, "--dry-run")
    assert re.search(r"4 points: about \d+ s", result.stdout)
    balance.sweep("starship.fight", dry_run=True, out="table.csv")
    assert [path.name for path in Path().rglob("*")] == ["studies", "mine.toml"]
    balance.sweep(study)
    assert "all finished" in balance.sweep(study, dry_run=True).attrs["verdict"]
    left = balance.sweep(study, hull="1..3", games=3000, dry_run=True).iloc[0]
    assert left[["points", "points_left", "games_left"]].tolist() == [6, 6, 4 * 1000 + 2 * 3000]


def test_a_dry_run_foresees_the_games_that_a_precision_takes():
    options = {"stat": "1..6", "precision": 0.005, "seed": 1}
    games = balance.sweep("starship.fight", **options)["games"].sum() / 3
    assert balance.sweep("starship.fight", dry_run=True, **options)["games_left"][0] == pytest.approx(games, rel=0.15)


@pytest.mark.parametrize(
    ("sampling", "line"),
    [(["--games", 900], r"33%: 900 of 2,700 games, \d+ s left"), (["--precision", 0.02], r"\d+%, \d+ s left")],
)
def test_a_log_gets_plain_lines_unless_it_is_quiet(sampling, line, monkeypatch):
    monkeypatch.setattr(messages, "_QUICK_SECONDS", 0)
    monkeypatch.setattr(messages, "_LOG_SECONDS", 0)
    words = ["sweep", "starship.fight", "stat=1..3", *sampling, "--format", "csv"]
    result = shell(*words)
    assert re.search(f"^{line}$", result.stderr, re.MULTILINE) and "\x1b" not in result.stderr
    assert "left" not in result.stdout
    assert shell(*words, "--quiet").stderr == ""


@pytest.mark.parametrize("quiet", [False, True])
def test_a_quiet_run_stays_quiet_when_it_plays_its_games_again(quiet, monkeypatch, capsys):
    result = balance.run("starship.fight", games=300_000, seed=1, quiet=quiet)
    monkeypatch.setattr(messages, "_QUICK_SECONDS", 0)
    capsys.readouterr()
    assert len(result.games) and ("left" not in capsys.readouterr().err) == quiet


def test_a_terminal_gets_a_bar(monkeypatch):
    terminal = type("Terminal", (io.StringIO,), {"isatty": lambda self: True})()
    monkeypatch.setattr(messages, "_QUICK_SECONDS", 0)
    monkeypatch.setenv("TERM", "xterm")
    with contextlib.redirect_stderr(terminal):
        balance.sweep("starship.fight", stat="1..3", seed=1)
    assert "━" in terminal.getvalue() and "s left" in terminal.getvalue()
