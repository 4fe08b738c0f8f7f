"""The shell: what goes to stdout, and what bad input gets."""

import io
import json
import signal
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from support import shell

import balance

SAMPLE = Path(__file__).parents[1] / "samples" / "scenario-format-1.toml"


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_columns_are_named_as_typed_and_formats_agree():
    words = ("odds", "Duel.Shot", "Score=2..3", "cover=TRUE", "hit-on=8")
    text = shell(*words, "--format", "csv").stdout
    assert text.splitlines()[0] == "Score,cover,hit-on,outcome,probability,fraction"
    assert text.splitlines()[1].startswith("2,true,8,0,")
    rows = json.loads(shell(*words, "--format", "json").stdout)
    pd.testing.assert_frame_equal(pd.DataFrame(rows), pd.read_csv(io.StringIO(text)), rtol=1e-14)
    assert "%" in shell(*words).stdout


def test_a_drawn_seed_is_printed_and_repeats_the_run():
    first = shell("run", "starship.fight", "--games", "500", "--format", "csv")
    seed = first.stderr.split("Seed ")[1].split(".")[0]
    assert shell("run", "starship.fight", "--games", "500", "--format", "csv", "--seed", seed).stdout == first.stdout


@pytest.mark.parametrize("file", ["rows.csv", "rows.parquet"])
def test_rows_are_saved_with_their_seed_settings_and_version(file):
    assert shell("run", "duel/treasure", "black.fighters=5", "--games", 300, "--seed", 2, "--rows", file).exit_code == 0
    rows = pd.read_csv(file) if file.endswith("csv") else pd.read_parquet(file)
    about = rows.attrs or json.loads(Path(f"{file}.json").read_text())
    assert list(rows)[:8] == ["game", "outcome", "turns", "first", "margin", "lead_changes", "comeback", "timed_out"]
    same = balance.run("duel/treasure", {"black.fighters": 5}, games=300, seed=2).games
    assert rows.to_dict("list") == same.to_dict("list")
    assert (about["seed"], about["values"], about["version"]) == (2, {"black.fighters": 5}, balance.__version__)


def test_rules_shows_each_mark():
    rows = {row["setting"]: row for row in json.loads(shell("rules", "duel", "--format", "json").stdout)}
    assert (rows["hit_on"]["default"], rows["hit_on"]["mark"]) == ("7", "written")
    assert (rows["turn_limit"]["default"], rows["turn_limit"]["mark"]) == ("20", "assumed")
    for name in ("crunchzap", "daring_do", "duel", "starship", "wargame"):
        table = balance.rules(name)
        unmarked = {""} if name == "wargame" else set()  # its rolls are the designer's, and have no default to mark
        assert set(table["mark"]) <= {"written", "inferred", "assumed", *unmarked}
        assert all(table["description"])


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("odds starship.figth", "Did you mean 'starship.fight'?"),
        ("run duel/tresure", "Did you mean 'duel/treasure'?"),
        ("run duel", "duel/treasure"),
        ("odds starship.fight stta=3", "Did you mean 'stat'?"),
        ("odds starship.fight band=shrot", "band: unknown choice 'shrot'. Did you mean 'short'?"),
        ("odds starship.fight stat=7", "stat: 7 is out of range"),
        ("odds starship.fight stat=2.5", "a whole number from 1 to 6"),
        ("odds starship.fight stat=4..2", "Write 2..4"),
        ("odds starship.fight stat", "name=value"),
        ("odds starship.fight stat=1 STAT=2", "already given"),
        ("odds duel.showdown finish=nan", "finish"),
        ("odds duel/treasure", "balance run duel/treasure"),
        ("run duel/treasure fighters=5", "black.fighters or purple.fighters"),
        ("run duel/treasure blak.fighters=5", "Did you mean 'black.fighters'?"),
        ("run duel/treasure black.tactic=cautous", "Did you mean 'cautious'?"),
        ("run duel/treasure black.fighters=501", "500"),
        ("run duel/treasure black.fighters=4,5", "Use `sweep`"),
        ("run nowhere.toml", "nowhere.toml: there is no such file"),
        ("run duel.shot --games 0", "--games"),
        ("run duel.shot --seed -1", "--seed"),
        ("run duel.shot --threads many", "--threads"),
        ("run duel.shot --rows rows.txt", ".csv"),
        ("run ~old_copy.toml", "no such file"),
        ("odds ~old_copy.py", "no such file"),
        ("sweep duel.showdown finish=0..1:0.000001 score=1..6", "limit of 1,000,000"),
        ("replay duel.shot --seed 1 --game -1", "--game"),
        ("rules dule", "Did you mean 'duel'?"),
        ("rnu duel.shot", "Did you mean 'run'?"),
    ],
)
def test_bad_input_gets_status_2_and_the_fix(words, message):
    result = shell(*words.split())
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_python_raises_the_shells_message():
    with pytest.raises(ValueError, match="shrot") as caught:
        balance.odds("starship.fight", band="shrot")
    assert shell("odds", "starship.fight", "band=shrot").stderr == f"Error: {caught.value}\n"


def test_the_sample_of_scenario_format_1_opens_whole():
    scenario = balance.subjects.open_subject(SAMPLE).play().scenario
    red, blue = scenario.sides
    assert (scenario.title, scenario.width, scenario.depth, scenario.rules.turn_limit) == ("Farm raid", 36, 40, 8)
    assert [(each.name, each.x, each.y, each.width, each.sections) for each in scenario.terrain] == [
        ("Barn", 10, 18, 6, 2),
        ("Barn", 26, 22, 6, 2),
        ("Copse", 18, 12, 4, 1),
    ]
    assert [(unit.name, unit.count, unit.points, unit.zone.y) for unit in red.units + blue.units] == [
        ("troopers", 5, 10, 4),
        ("scouts", 2, None, 9),
        ("farmers", 8, None, pytest.approx(40 - 40 / 12)),
    ]
    assert red.units[0].profile.training.name == "VETERAN"
    assert red.tactic != blue.tactic
    assert balance.run(SAMPLE, games=20, seed=1).summary["games"][0] == 20


@pytest.mark.parametrize(
    ("good", "bad", "message"),
    [
        ('title = "Farm raid"', "title = Farm raid", "mine.toml, line 3"),
        ("format = 1", "format = 2", "Upgrade balance"),
        ("format = 1", "", "Add `format = 1`"),
        ("daring_do", "daring_doo", "Did you mean 'daring_do'?"),
        ("title", "titel", "Did you mean 'title'?"),
        ("turn_limit", "turn_limt", "rules: unknown setting 'turn_limt'. Did you mean 'turn_limit'?"),
        ('"veteran"', '"vetran"', "sides.red.troopers.training: unknown choice 'vetran'"),
        ('"cover"', '"covr"', "terrain #2 (Copse): kind"),
        ("at = [30, 9]", "at = [50, 9]", "sides.red.scouts.at: [50, 9] is off the table"),
        ("at = [18, 12]", "at = [18]", "terrain #2.at: it should be two numbers"),
        ("count = 5", "count = 499", "limit of 500 a side"),
        ("radius = 2", "radius = -2", "terrain #2.radius"),
        ("[sides.blue", "[sides.draw", "'draw' is taken"),
        ("format = 1", "format = 1\n#" + "x" * 1_000_000, "limit of 1 MB"),
    ],
    ids=lambda text: text[:20],
)
def test_a_faulty_scenario_file_is_refused_at_its_place(good, bad, message):
    Path("mine.toml").write_text(SAMPLE.read_text().replace(good, bad))
    result = shell("run", "mine.toml", "--games", 1)
    assert result.exit_code == 2
    assert message in result.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
def test_long_work_shows_progress_and_ctrl_c_ends_it():
    words = [sys.executable, "-m", "balance", "run", "starship.fight", "--games", "1e13", "--seed", "1"]
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert any("left" in line for line in process.stderr)
            process.send_signal(signal.SIGINT)
            assert process.wait(timeout=20) == 130
        finally:
            process.kill()
        assert "Traceback" not in process.stderr.read()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
def test_ctrl_c_does_not_wait_for_a_thread_that_cannot_be_stopped():
    script = (
        "import os, threading; from balance import cli; from balance.engine.compiler import kernel\n"
        "def build(): os.kill(os.getpid(), 2); threading.Event().wait()\n"
        "cli.commands.callback = lambda: kernel._kernel('never built', build, 0, 'it')\n"
        "cli.main()\n"
    )
    ended = subprocess.run([sys.executable, "-c", script, "list"], capture_output=True, text=True, timeout=120)
    assert (ended.returncode, ended.stderr.splitlines()[-1]) == (130, "Interrupted.")
