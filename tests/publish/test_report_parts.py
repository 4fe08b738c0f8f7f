"""The calculator's ranges and limit, the reference card, and what a scenario's page tells playtesters."""

import base64
import json
import re
import zlib
from pathlib import Path

import pytest
from publish.publish_support import texts, words
from support import shell

import balance
from balance.publish.report import writing

QUICK = {"games": 100, "seed": 1, "threads": 1}


@pytest.fixture(autouse=True)
def _with_no_charts(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(writing, "_pictures", lambda draw, name: (("", ""), {}))


def controls(report):
    (data,) = re.findall('data-cases="([^"]*)', report.html())
    head = json.loads(zlib.decompress(base64.b64decode(data)).split(b"\n")[0])
    return {each["name"]: each["values"] for each in head["controls"]}


def tables(report):
    """Those of its Markdown, each as rows of cells."""
    blocks = re.findall(r"(?:^\|.*\n)+", report.save("page.md").read_text(encoding="utf-8"), re.MULTILINE)
    rows = [[[cell.strip() for cell in line.split("|")[1:-1]] for line in each.splitlines()] for each in blocks]
    return [[head, *rest] for head, _, *rest in rows]


@balance.rule
def cut(dice, card: int = 4, sides: int = 6, trumps: bool = False) -> bool:
    return dice.roll(sides - 4) + 4 + trumps > card


def test_ranges_leave_out_values_that_the_rule_cannot_play_and_settings_that_a_grid_fixes():
    found = controls(balance.report(cut, card=[5, 6], seed=1))
    assert (found["card"], found["trumps"], found["sides"][:3]) == (["5", "6"], ["false", "true"], ["5", "6", "7"])
    assert list(controls(balance.report(cut, card=[5, 6], sides=8, seed=1))) == ["card", "trumps"]


def test_too_many_cases_are_refused_with_the_settings_to_fix():
    result = shell("report", "d20 + a + b >= c", "a=1..100", "b=1..8", "c=1..200")
    assert result.exit_code == 2 and list(Path().iterdir()) == []
    assert "160,000 cases are past the limit of 100,000" in result.stderr and "Fix b (8 values)" in result.stderr


def test_results_too_large_for_the_page_are_left_out_with_a_word(monkeypatch, capsys):
    monkeypatch.setattr(writing, "_CALCULATOR_BYTES", 300)
    page = balance.report("(n)d6", n=range(1, 9), seed=1).html()
    assert "data-cases=" not in page and "There is no calculator" in page
    assert "Give fewer values of n (8 values)" in capsys.readouterr().err


def test_a_card_sets_one_setting_against_another():
    (table,) = tables(balance.report("d6 + bonus >= need", bonus=[0, 1], need=[2, 4, 7], card=True, seed=1))
    assert table == [
        ["Bonus", "Need 2", "Need 4", "Need 7"],
        ["0", "83.3%", "50.0%", "0%"],
        ["1", "100%", "66.7%", "16.7%"],
    ]


def test_a_card_gives_the_chance_of_at_least_each_number():
    (table,) = tables(balance.report("(n)d6>=4", n=[1, 2], card=True, seed=1))
    assert table == [["N", "1+", "2+", "Mean"], ["1", "50.0%", "0%", "0.5"], ["2", "75.0%", "25.0%", "1"]]


def test_a_setting_named_card_wins_over_the_option():
    report = balance.report(cut, card=5, seed=1)
    assert report.findings[0].startswith("The roll succeeds 50%")
    assert tables(balance.report(cut, card=5, report_card=True, seed=1))[0][1:] == [["no", "50.0%"], ["yes", "50.0%"]]
    assert shell("report", "d6 >= card", "card=1,4", "--card", "--out", "card.md").exit_code == 0
    assert "| 4 | 50.0% | 50.0% |" in Path("card.md").read_text(encoding="utf-8")


def test_a_scenarios_page_has_its_units_its_rules_and_the_notes_on_its_sheet():
    Path("army.csv").write_text("Name,Count,Points,Training,Colour\nguards,3,12,veteran,grey\nlevy,5,4,basic,brown\n")
    Path("raid.toml").write_text(
        'format = 1\nruleset = "daring_do"\n[sides.red]\nsheet = "army.csv"\n[sides.blue.mob]\ncount = 6\n'
    )
    text = words(balance.report("raid.toml", quiet=True, **QUICK).html())
    assert re.search(r"guards 3 12 .*veteran.* levy 5 4 .*basic.* In all, 8 figures and 56 points", text)
    assert re.search("How the input was read.*not settings, and change nothing: .colour", text)
    assert re.search(r"The rules in force.*Veteran die: 10 written", text)
    ax = balance.show("raid.toml")
    assert {"guards", "levy", "mob"} <= set(texts(ax.get_legend().texts))
    assert len({each.get_paths()[0].vertices.tobytes() for each in ax.collections[1:]}) == 3
