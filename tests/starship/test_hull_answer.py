"""The measure behind the report's table of hull points, and that its verdicts follow the figures."""

import importlib
from pathlib import Path

import pytest

from balance.engine.sampling.intervals import Estimate


@pytest.fixture
def answer(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "reports")
    return importlib.import_module("starship_answer")


def test_a_stat_with_a_far_thicker_hull_is_worth_most(answer):
    worth = answer.showing("carnage", answer.Version((1, 1, 1, 1, 9, 1)).settings, 40, seed=1, threads=1).worth
    assert worth[5].low > max(each.high for stat, each in worth.items() if stat != 5)


@pytest.mark.parametrize(
    ("worth", "timed_out", "fault"),
    [(0.45, 0.05, ""), (0.405, 0.05, "stat 2 is worth only 40.5%"), (0.45, 0.2, "20% (19% to 21%) of games")],
)
def test_a_table_is_advised_only_if_every_stat_is_clearly_worth_taking_and_games_end(answer, worth, timed_out, fault):
    fleets = importlib.import_module("starship_fleets")
    even, poor, stalls = (Estimate.around(each, 0.01, 1000) for each in (0.5, worth, timed_out))
    shown = fleets.Showing(dict.fromkeys(fleets.SHIPS, even) | {2: poor}, fleets.Mirror(even, stalls, 10))
    found = {(name, mission): shown for name in answer.VERSIONS for mission in fleets.MISSIONS}
    said = str(answer.advice(found))
    assert fault in said and ("Every stat is then worth taking" in said) == (not fault)
    assert ("alone do not" in str(answer.hull_alone(found))) == bool(fault)
