"""Every notebook runs, and is stored with its outputs."""

import re
import runpy
from pathlib import Path

import pytest

nbformat = pytest.importorskip("nbformat")
pytest.importorskip("nbclient")

FOLDER = Path(__file__).parents[1] / "notebooks"
REFRESH = runpy.run_path(str(FOLDER / "refresh.py"))
every_notebook = pytest.mark.parametrize("path", REFRESH["NOTEBOOKS"], ids=lambda path: path.stem)


def kinds_of_output(notebook):
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    return [[sorted(output.get("data", ["text"])) for output in cell.outputs] for cell in code]


@every_notebook
def test_it_runs_and_gives_the_kinds_of_output_that_are_stored(path, tmp_path):
    """With at most 1,000 games where it asks for more, since no number is compared."""
    text = path.read_text(encoding="utf-8")
    brief = re.sub(r"\bgames=(\d[\d_]*)", lambda asked: f"games={min(int(asked[1]), 1000)}", text)
    (tmp_path / path.name).write_text(brief, encoding="utf-8")
    fresh = kinds_of_output(REFRESH["executed"](tmp_path / path.name))
    assert fresh == kinds_of_output(nbformat.read(path, as_version=4)), "Run `make notebooks`."
    assert all(fresh)
    assert any("image/png" in kinds for cell in fresh for kinds in cell)


@every_notebook
def test_it_holds_nothing_of_the_machine_that_ran_it(path):
    text = re.sub(r'"image/png": "[^"]*"|base64,[\w+/=]*', "", path.read_text(encoding="utf-8"))
    assert not re.search(r"site-packages|/tmp/|/home/|/Users/|\"stderr\"|Compiling", text)
    assert [link for link in re.findall(r"\]\(([\w./-]+)\)", text) if not (FOLDER / link).exists()] == []
