"""A command is described once, and Python's help, an editor and the shell all show that description."""

import inspect
import pickle
import pydoc
from pathlib import Path

import jedi
import pytest
from support import shell

import balance

ROOT = Path(balance.__file__).parent.parent
NEW_COMMAND = '''
from typing import Annotated, Any

import pandas as pd

from balance.analysis.frames import grid_frame
from balance.interface import Argument
from balance.subjects import Settings, open_grid


def echo(
    subject: Any,
    settings: Settings = None,
    *,
    times_over: Annotated[int, Argument("How often to say it.", "N")] = 1,
    **keywords: Any,
) -> pd.DataFrame:
    """Say each point back.

    $ balance echo 1d6+bonus bonus=1..2
    """
    grid = open_grid(subject, settings, keywords)
    return grid_frame(grid, [(*point, times_over) for point in grid], ["times"], "echo")
'''


@pytest.mark.parametrize("name", balance._FUNCTIONS)
def test_help_and_an_editor_show_every_argument_described(name):
    function = getattr(balance, name)
    arguments, page = list(inspect.signature(function).parameters), pydoc.plain(pydoc.render_doc(function))
    assert all(f" {each}: " in page.partition("Args:")[2] for each in arguments)
    if "subject" in arguments:
        assert {"quiet", "plugin", "rows_from", "missing", "where", "skip_bad_rows"} <= set(arguments)

    editor = jedi.Script(
        f"import balance\nbalance.{name}(", project=jedi.Project(ROOT), environment=jedi.InterpreterEnvironment()
    )
    (seen,) = editor.get_signatures()
    assert [each.name for each in seen.params] == arguments, "run `make stub`"
    assert seen.docstring(raw=True).strip() == function.__doc__, "run `make stub`"


def test_the_list_of_commands_gives_each_ones_first_line():
    listed = " ".join(shell("--help").stdout.split())
    for name in balance._COMMANDS:
        assert f"{name} {getattr(balance, name).__doc__.splitlines()[0]}" in listed


@pytest.mark.parametrize("name", balance._COMMANDS)
def test_quick_help_is_that_of_the_command_itself(name):
    quick, imported = shell(name, "--help"), shell(name, "--help", "--help")
    assert quick.exit_code == 0 and quick.stdout == imported.stdout


def test_a_new_command_is_one_file_and_one_line(tmp_path, monkeypatch):
    (tmp_path / "echoing.py").write_text(NEW_COMMAND)
    monkeypatch.setattr(balance, "__path__", [*balance.__path__, str(tmp_path)])
    for table in (balance._COMMANDS, balance._FUNCTIONS, balance._HOMES):  # each is made from the one before
        monkeypatch.setitem(table, "echo", "echoing")
    out = tmp_path / "echo.csv"
    said = shell("echo", "1d6+bonus", "bonus=1..2", "--times-over", 3, "--format", "csv", "--out", out, "-q")
    assert said.output == out.read_text() == "bonus,times\n1,3\n2,3\n"
    assert balance.echo("1d6+bonus", bonus=1, quiet=True)["times"].tolist() == [1]
    assert "Say each point back." in shell("--help").stdout
    assert "How often to say it." in shell("echo", "--help").stdout


def test_a_setting_named_like_a_newer_option_is_still_a_setting(tmp_path):
    assert balance.odds("1d1 + missing + where", missing=2, where=3)["outcome"].tolist() == [6]
    (tmp_path / "units.csv").write_text("name,bonus\nscout,1\nknight,2\n")
    words = ("--rows-from", tmp_path / "units.csv", "--where", "name=knight", "--format", "csv")
    assert shell("odds", "1d1 + where + bonus", "where=3", *words).stdout.splitlines()[1:] == ["knight,2,3,6,1.0,1"]


def test_a_public_function_can_be_sent_to_another_process():
    assert pickle.loads(pickle.dumps(balance.load)) is balance.load


def test_a_commands_own_option_keeps_its_flag():
    page = shell("equilibrium", "--help").stdout
    assert "--column NAME=VALUES" in page and "--sheet-column COLUMN=SETTING" in page


def test_a_hint_gives_the_flag_that_its_command_takes(tmp_path):
    (sheet := tmp_path / "units.csv").write_text("name,scoer\nscout,2\n")
    asked = ("equilibrium", "duel.showdown", "--row", "cover", "--column", "enemy_cover")
    assert "add --sheet-column scoer=score" in shell(*asked, "--rows-from", sheet).stderr
    assert shell(*asked, "--rows-from", sheet, "--sheet-column", "scoer=score").exit_code == 0
    assert "--sheet-column: 'scoer' will not do" in shell(*asked, "--sheet-column", "scoer").stderr
    assert "--sheet-column goes with --rows-from" in shell(*asked, "--sheet-column", "scoer=score").stderr
    assert "add --column scoer=score" in shell("odds", "duel.showdown", "--rows-from", sheet).stderr
