"""What the bundled scenarios are made of, and how they take the extremes of their settings."""

import pytest

import balance
from balance.scenario.bundle import bundled_scenarios
from balance.subjects import open_subject

TURN_LIMITS = {"duel": 20, "starship": 30, "daring_do": 12, "crunchzap": 12}
WITH_UNITS = ["starship/carnage", "daring_do/combined-arms", "crunchzap/drop-assault"]


def games(name, settings, count=2):
    return balance.run(name, settings, games=count, seed=1, threads=1).games


def counts(name, side):
    return [path for path in open_subject(name).settings if path.startswith(f"sides.{side}.") and ".count" in path]


@pytest.mark.parametrize("name", bundled_scenarios())
def test_each_has_terrain_the_usual_turn_limit_and_tactics(name):
    subject = open_subject(name)
    scenario = subject.play({}).scenario
    assert len(scenario.terrain) >= 6
    assert scenario.rules.turn_limit == TURN_LIMITS.get(subject.ruleset.name, scenario.rules.turn_limit)
    assert "random" in subject.ruleset.tactics and len(subject.ruleset.tactics) >= 4


@pytest.mark.parametrize("name", ["daring_do/skirmish", "crunchzap/skirmish"])
def test_a_skirmish_has_ten_figures_a_side(name):
    sides = open_subject(name).play({}).scenario.sides
    assert min(sum(unit.count for unit in side.units) for side in sides) >= 10


@pytest.mark.parametrize("name", WITH_UNITS)
def test_an_empty_side_loses_at_once_and_two_draw(name):
    red, blue = (dict.fromkeys(counts(name, side), 0) for side in ("red", "blue"))
    for empty, outcome in ((red, "blue"), (blue, "red"), (red | blue, "draw")):
        assert games(name, empty, 1)[["outcome", "turns", "timed_out"]].values.tolist() == [[outcome, 0, False]]


@pytest.mark.parametrize("name", ["duel/treasure", "daring_do/skirmish", "crunchzap/skirmish"])
def test_the_largest_force_deploys_and_wins(name):
    red = counts(name, "red")
    settings = dict.fromkeys(red, 0) | {red[0]: 500} if red else {"black.fighters": 500}
    if name == "crunchzap/skirmish":  # where the force is one squad, which a single check could rout
        settings |= {"routed_at": -1000, "pinned_at": -1000}
    assert set(games(name, settings).outcome) <= {"red", "black"}
