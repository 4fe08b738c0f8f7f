"""Runs the examples of each page, in order, in an empty folder.

A block with a `title` is written to that file. Python blocks share a namespace, and in shell blocks the lines that
start with `balance` are run.
"""

import re
import shlex
from pathlib import Path

import pytest
from support import shell

import balance
from balance import registry

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r'^```(\w*)(?: title="([^"]+)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@every_page
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(registry, "_plugins", {})
    scope = {"__name__": "page"}
    for language, title, text in BLOCK.findall(page.read_text(encoding="utf-8")):
        if title:
            Path(title).write_text(text, encoding="utf-8")
        elif language == "python":
            exec(compile(text, page.name, "exec"), scope)
        elif language == "sh":
            for line in text.replace("\\\n", " ").splitlines():
                if line.startswith("balance "):
                    result = shell(*shlex.split(line, comments=True)[1:])
                    assert result.exit_code == (3 if "# exit status 3" in line else 0), f"{line}\n{result.stderr}"


@every_page
def test_the_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", BLOCK.sub("", page.read_text("utf-8"))):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings], anchor


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []


def prose(page):
    return " ".join((ROOT / page).read_text(encoding="utf-8").split())


def test_the_readmes_scores_are_what_its_command_finds():
    best, best_score, other, other_score, command = re.search(
        r"stat (\d) scores ([\d.]+%) and stat (\d) only ([\d.]+%), averaged over every enemy \(`balance report (.*?)`",
        prose("README.md"),
    ).groups()
    subject, *settings = command.split()
    odds = balance.odds(subject, settings)
    worth = odds["probability"] * odds["outcome"].map({"win": 1, "draw": 0.5, "loss": 0})
    scores = worth.groupby(odds["stat"]).sum() / odds["enemy_stat"].nunique()
    assert [f"{scores[int(stat)]:.1%}" for stat in (best, other)] == [best_score, other_score]
    assert (scores.idxmax(), scores.index.max()) == (int(best), int(other))
    assert best_score in str(balance.report(subject, settings, seed=1))


def test_the_readmes_speeds_are_the_measured_ones():
    fights, ratio, games = re.search(
        r"fight plays (.+?) times a second, ([\d.]+) times as fast as hand-written NumPy.*? Duel ([\d,]+) times",
        prose("README.md"),
    ).groups()
    measured = prose("docs/speed.md")
    assert f"plays {fights} games a second" in measured
    assert f"| the fight | `fight_numpy` | {ratio}× |" in measured
    assert re.search(rf"`duel/treasure` plays {games}\b(?!,\d)", measured)
