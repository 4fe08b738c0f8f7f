"""A program written against the first release keeps working. What is in `release` is from commit 1c9fbb8."""

import json
from pathlib import Path

import pytest
from release import program, surface

RECORDS = Path(__file__).parent / "release"
RESULTS = json.loads((RECORDS / "results.json").read_text(encoding="utf-8"))
# These `attrs` must be there, but may say something else.
FREE = {"verdict", "version", "title"}
# A seed gives other whole games, now that the players know the rules. These columns and `attrs` do not depend on that.
LABELS = {"black.fighters", "measure", "item", "listed"}
ABOUT = {"command", "subject", "settings", "outcomes", "seed", "values", "sides", "table", "changes", "score"}


def test_nothing_public_is_taken_away_and_nothing_more_is_demanded():
    then, now = set((RECORDS / "surface.txt").read_text(encoding="utf-8").splitlines()), set(surface.facts())
    assert sorted(fact for fact in then - now if " needs " not in fact) == []
    demands = (fact for fact in now - then if " needs " in fact)
    assert [fact for fact in demands if f"{fact.split()[0]} can be called" in then] == []


@pytest.mark.parametrize("part", RESULTS)
def test_a_program_gets_the_same_results(part, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tables = program.recorded(part)
    for name, then in RESULTS[part].items():
        assert [column for column in tables[name]["columns"] if column in then["columns"]] == list(then["columns"])
        assert then["attrs"].keys() - tables[name]["attrs"].keys() == set(), name
        fixed = {key: value for key, value in then["attrs"].items() if key not in FREE}
        columns = then["columns"]
        if "/" in then["attrs"].get("subject", "") or (part, name) == ("run", "replay"):
            assert _kinds(tables[name]["columns"], columns) == _kinds(columns, columns), name
            columns = {key: values for key, values in columns.items() if key in LABELS}
            fixed = {key: value for key, value in fixed.items() if key in ABOUT}
        _assert_holds(tables[name], {"columns": columns, "attrs": fixed}, name)


def _kinds(table, names):
    return {name: {type(value) for value in table[name]} - {type(None)} for name in names}


def _assert_holds(now, then, place):
    """A dict may have gained keys."""
    if isinstance(then, dict):
        for key, value in then.items():
            assert key in now, place
            _assert_holds(now[key], value, f"{place}: {key}")
    elif isinstance(then, list):
        assert len(now) == len(then), place
        for one, other in zip(now, then):
            _assert_holds(one, other, place)
    else:
        assert now == (pytest.approx(then, nan_ok=True) if isinstance(then, float) else then), place
