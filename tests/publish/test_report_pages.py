"""A report as a file: what it holds, and how it is asked for."""

import base64
import html
import io
import json
import re
import runpy
import shlex
from pathlib import Path

import pandas as pd
import pytest
from publish.publish_support import REPORTS, words
from support import shell

import balance
from balance import registry
from balance.publish.report import writing

BUILD = runpy.run_path(str(REPORTS / "build.py"))
QUICK = {"games": 300, "seed": 1, "threads": 1}


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(registry, "_plugins", {})


def downloads(page):
    return [base64.b64decode(each).decode() for each in re.findall(r'href="data:text/csv[^,]*,([^"]*)"', page)]


def test_a_scenario_has_all_its_parts_and_its_command_makes_the_same_bytes():
    result = shell("report", "duel/treasure", "hit_on=8", "--games", 300, "--threads", 2)
    page = Path("duel-treasure-report.html").read_text(encoding="utf-8")
    text = words(page)
    assert "first-mover" in result.stdout and "Wrote duel-treasure-report.html" in result.stderr
    assert page.count("<figure>") >= 3
    for part in ("Findings", "95% interval", "A typical game lasts", "Turn 1", "Kai of CatZeyeS", "scripted players"):
        assert part in text
    for rule in ("Turn limit: 20 assumed", "Lower acts first: yes inferred", "Hit on: 8 changed"):
        assert rule in text
    (data,) = downloads(page)
    assert pd.read_csv(io.StringIO(data))["games"].tolist() == [300] * 3

    command = shlex.split(html.unescape(re.search("<code>(.*)</code>", page)[1]))
    shell(*command[1:], "--threads", 1, "--out", "again.html")
    assert Path("again.html").read_text(encoding="utf-8") == page


def test_a_mechanic_lists_only_the_house_rules_that_it_reads():
    text = words(balance.report("crunchzap.morale", casualties=[0, 1], seed=1).html())
    assert "Leader is member: yes inferred" in text
    assert "Weapon range" not in text


def test_a_study_and_its_saved_sweep_give_the_same_findings():
    Path("size.study.toml").write_text(
        'format = 1\ntitle = "Sizes"\nsubject = "duel/treasure"\ngames = 200\nseed = 3\nout = "saved"\n'
        '[grid]\nblack.fighters = "3..5"\n'
    )
    study, saved = balance.report("size.study.toml", threads=1), balance.report("saved")
    assert (study.title, study.seed, study.findings) == (saved.title, saved.seed, saved.findings)
    assert next(iter(saved.tables.values())).equals(balance.load("saved"))
    assert "Turn limit: 20 assumed" in words(saved.html())
    assert "Fighters: 3, 4, 5 changed" in words(saved.html())
    assert balance.report("size.study.toml", seed=4, threads=1).seed == 4
    assert shell("report", "saved", "hit_on=8").exit_code == 2


def test_a_saved_sweep_of_an_own_rule_runs_none_of_its_code():
    Path("own.py").write_text(
        "import balance\n@balance.rule\ndef hit(dice, on: int = 4) -> bool:\n    return dice.roll(6) >= on\n"
    )
    balance.sweep("own.py:hit", on=[1, 4], out="saved", **QUICK)
    Path("own.py").write_text("open('ran', 'w')")
    assert "never seen to fail" in words(balance.report("saved").html())
    assert not Path("ran").exists()


def test_a_plugin_is_reported_with_the_scenarios_beside_it():
    balance.new("ruleset", "brawl.py")
    Path("other.toml").write_text("not toml")
    titles = list(balance.report("brawl", plugin="brawl.py", **QUICK).tables)
    assert len(titles) > 1 and titles[-1] == "Whole games: Street brawl"


def test_a_table_too_large_for_the_page_is_cut_and_says_so(monkeypatch):
    monkeypatch.setattr(writing, "_DATA_BYTES", 2000)
    page = balance.report("60d6", seed=1).html()
    assert len(re.search('href="data:application/gzip;base64,([^"]*)', page)[1]) <= 2000 * 4 / 3 + 4
    assert re.search(r"Only the first \d+ of 301 rows fit", page)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("duel/treasure --out report.pdf", "End it in .html or .md"),
        ("crunchzap enraged_on=3", "enraged_at"),
        ("crunchzap enraged_at=18,19", "one value for each setting"),
        (". --seed 1", "holds no sweep"),
        ("crunchzapp", "crunchzap"),
    ],
)
def test_bad_input_is_refused_and_writes_nothing(given, message):
    result = shell("report", *given.split())
    assert result.exit_code == 2 and message in result.stderr
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize("ruleset", BUILD["RULESETS"])
def test_the_committed_report_matches_the_rules(ruleset):
    stale = "The rules have changed. Run `make reports`."
    assert json.loads((REPORTS / "snapshot.json").read_text())[ruleset] == BUILD["snapshot"](ruleset), stale
    path = BUILD["page_of"](ruleset)
    assert path.stat().st_size < 2_000_000
    exact = [table for table in balance.report(ruleset, games=1, seed=1).tables.values() if "fraction" in table]
    stored = [pd.read_csv(io.StringIO(each), dtype=str) for each in downloads(path.read_text(encoding="utf-8"))]
    assert [each["fraction"].tolist() for each in exact] == [
        each["fraction"].tolist() for each in stored if "fraction" in each
    ], stale


@pytest.mark.parametrize("subject", ["duel/treasure", "duel/team-size.study"])
def test_a_setting_that_is_given_twice_is_refused(subject):
    with pytest.raises(balance.BadInput, match="already given"):
        balance.report(subject, ["black.fighters=2", "black.fighters=3"], games=10, seed=1)
