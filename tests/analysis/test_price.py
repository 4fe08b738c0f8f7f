"""`price`, on a game whose true prices are known and on the bundled ones."""

import dataclasses
import json
import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest
from support import shell

import balance
from balance import BadInput
from balance.analysis.price import stages
from balance.analysis.price.random_forces import PairScores
from balance.analysis.price.regression import fit
from balance.contract import Contest, Game, Record, Ruleset, finish
from balance.engine.sampling.intervals import Estimate
from balance.registry import load_plugins
from balance.subjects import open_subject
from balance.subjects.scenario import ScenarioSubject


@dataclass(frozen=True)
class Rules:
    home_advantage: float = 1.2
    most_giants: int = 100
    stalemate: float = 0.0  # the chance of a draw


@dataclass(frozen=True)
class Puller:
    strength: float = 1.0
    boots: bool = False  # they add 0.5


@dataclass(eq=False, kw_only=True)
class Tug(Game):
    chance: float
    stalemate: float


def setup(scenario):
    """A tug of war: only a side's total strength matters, so true prices are in proportion to strength."""
    for side in scenario.sides:
        if sum(unit.count for unit in side.units if unit.profile.strength > 2) > scenario.rules.most_giants:
            raise BadInput("Too many giants.")
    first, second = (
        sum(unit.count * (unit.profile.strength + 0.5 * unit.profile.boots) for unit in side.units) + 1e-9
        for side in scenario.sides
    )
    chance = 1 / (1 + (second / first / scenario.rules.home_advantage) ** 4)
    return Tug(record=Record(), figures=[], chance=chance, stalemate=scenario.rules.stalemate)


@balance.rule
def pull(dice, game: Tug) -> Contest:
    if game.stalemate > 0 and dice.chance(game.stalemate):
        return finish(game, -1, False)
    winner = 0 if dice.chance(game.chance) else 1
    game.record.margin = 10 - 20 * winner
    return finish(game, winner, False)


TUG = Ruleset(name="tug", title="Tug of war", rules=Rules, table=(10, 10), unit=Puller, setup=setup, play=pull)
TEAM = {
    "farmers": {"count": 6, "points": 10},
    "twins": {"count": 2, "points": 10},
    "smiths": {"count": 2, "strength": 2, "points": 30},
    "giants": {"count": 1, "strength": 4, "points": 25},
}


@pytest.fixture(scope="module", autouse=True)
def tug_is_known():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("balance.registry._plugins", {})
        load_plugins(TUG)
        yield


def tug(red=TEAM, blue=TEAM):
    return ScenarioSubject({"format": 1, "ruleset": "tug", "sides": {"red": red, "blue": blue}}, "tug.toml")


def price(subject=None, settings=None, **options):
    return balance.price(subject or tug(), settings, **{"seed": 1, "threads": 1, "games": 3000} | options)


@pytest.fixture
def only_the_fit(monkeypatch):
    """The later stages take most of the time, and change no price."""
    monkeypatch.setattr(stages, "checked", lambda *_: stages.Check(Estimate.exactly(0), Estimate.exactly(0.5)))
    monkeypatch.setattr(stages, "strongest", lambda *_: None)


def covers(frame, truth, widen=1.5):
    """Within 1.5 times the 95% interval, which is three standard errors."""
    rows = frame.set_index("item").loc[list(truth)]
    miss = np.array(list(truth.values())) - rows["points"]
    return (miss <= widen * (rows["ci_high"] - rows["points"])) & (miss >= widen * (rows["ci_low"] - rows["points"]))


@pytest.fixture(scope="module")
def priced(tug_is_known):
    return price(upgrade={"farmers.boots": True, "smiths.strength": [1.5, 2]}, games=20_000)


def test_it_recovers_the_true_prices_of_units_and_upgrades(priced):
    truth = {"farmers": 10, "twins": 10, "smiths": 20, "giants": 40, "farmers.boots=true": 5, "smiths.strength=1.5": -5}
    assert list(priced.columns[:4]) == ["item", "points", "ci_low", "ci_high"]
    assert priced["item"].tolist() == list(truth)
    assert covers(priced, truth).all()
    assert (priced["ci_high"] - priced["ci_low"]).max() < 8


def test_it_flags_the_designers_points(priced):
    assert priced["flag"].tolist() == ["", "", "costs too much", "costs too little", "", ""]
    assert "too much for smiths, and too little for giants" in priced.attrs["verdict"]


def test_points_match_fresh_forces_far_better_than_head_count(priced):
    ours, heads = (priced.attrs["check"][by]["distance"] for by in ("by_points", "by_head_count"))
    assert ours < heads / 2
    assert f"{0.5 + ours:.1%}" in priced.attrs["verdict"]
    assert f"{0.5 + heads:.1%}" in priced.attrs["verdict"]
    assert json.loads(json.dumps(priced.attrs)) == priced.attrs


def test_the_strongest_force_exploits_what_no_price_can_express():
    def setup_with_massed_smiths(scenario):
        game = setup(scenario)
        red, blue = (sum(u.count for u in side.units if u.profile.strength == 2) ** 3 for side in scenario.sides)
        return dataclasses.replace(game, chance=1 / (1 + (1 / game.chance - 1) * np.exp((blue - red) / 100).item()))

    load_plugins(dataclasses.replace(TUG, name="massed", setup=setup_with_massed_smiths))
    frame = price(ScenarioSubject(tug().blueprint.document | {"ruleset": "massed"}, "massed.toml"), games=10_000)
    strongest, prices = frame.attrs["strongest"], frame.set_index("item")["points"]
    assert strongest["force"]["smiths"] * prices["smiths"] > 0.8 * strongest["budget"]
    assert strongest["points"] == pytest.approx(sum(prices[name] * n for name, n in strongest["force"].items()))
    assert strongest["points"] <= strongest["budget"] + 1e-6
    assert strongest["ci_low"] > 0.55


@pytest.mark.usefixtures("only_the_fit")
def test_prices_settle_where_a_side_scores_the_points_that_it_destroys():
    def setup_for_points(scenario):
        """Equal points give an even game only if they are in proportion to strength."""
        game = setup(scenario)
        red, blue = (sum(u.count * u.points for u in side.units) for side in scenario.sides)
        odds = (game.chance / (1 - game.chance)) ** 2 * (blue / red) ** 6
        return dataclasses.replace(game, chance=odds / (1 + odds))

    load_plugins(dataclasses.replace(TUG, name="scored", setup=setup_for_points))
    game = ScenarioSubject(tug().blueprint.document | {"ruleset": "scored"}, "scored.toml")
    frame = price(game, upgrade="none", games=10_000)
    assert covers(frame, {"farmers": 10, "twins": 10, "smiths": 20, "giants": 40}).all()
    assert (frame["ci_high"] - frame["ci_low"]).max() < 8


def test_intervals_hold_when_forces_counter_each_other():
    """Each pair has an edge of its own that no price explains, so binomial intervals would be far too narrow."""
    chance, worth, hits = np.random.default_rng(1), np.array([0.1, 0.25, 0.4]), 0
    for _ in range(200):
        pairs = chance.integers(2, 6, (80, 2, 3))
        edge = 8 * (pairs[:, 0] - pairs[:, 1]) @ worth / (pairs.sum(axis=1) @ worth) + chance.normal(0, 0.5, 80)
        scores = chance.binomial(100, 1 / (1 + np.exp(-edge[:, None] - [0.3, -0.3]))) / 100
        points = fit(PairScores(pairs, scores, 100), worth).points(np.array([0, 0, 1]), 1, 10)
        hits += points.low <= 16 <= points.high
    assert hits / 200 == pytest.approx(0.95, abs=3 * (0.95 * 0.05 / 200) ** 0.5)


def test_the_base_sets_the_scale_of_both_price_lists(only_the_fit):
    frame = price(base="SMITHS=1")
    assert covers(frame, {"smiths": 1, "farmers": 0.5, "giants": 2}).all()
    assert frame["listed"].tolist() == pytest.approx([1 / 3, 1 / 3, 1, 25 / 30])
    assert "it may be smiths that has the wrong price" in frame.attrs["verdict"]


def test_a_worthless_base_gives_way_to_a_unit_that_can_be_measured(only_the_fit):
    team = {"mascots": {"count": 5, "strength": 0}, "farmers": {"count": 4}}
    frame = price(tug(team, team), upgrade="none")
    assert covers(frame, {"farmers": 10, "mascots": 0}).all()
    assert "mascots adds too little to measure" in frame.attrs["verdict"]


def test_units_come_from_both_sides_and_may_be_unfielded(only_the_fit):
    blue = {"farmers": {"count": 4}, "giants": {"count": 0, "strength": 3, "boots": True}}
    frame = price(tug({"farmers": {"count": 6}}, blue), {"blue.farmers.strength": 2})
    assert frame.columns[0] == "blue.farmers.strength"
    assert frame["item"].tolist() == ["red.farmers", "blue.farmers", "giants", "red.farmers.boots=true"]
    assert covers(frame, {"blue.farmers": 20, "giants": 35, "red.farmers.boots=true": 5}).all()


def test_forces_that_cannot_be_set_up_are_left_out_with_a_note(capsys):
    frame = price(most_giants=2)
    assert "Too many giants" in capsys.readouterr().err
    assert frame.attrs["strongest"]["force"].get("giants", 0) <= 2
    assert covers(frame, {"smiths": 20, "giants": 40}).all()


@pytest.mark.parametrize("outcome", ["win", "loss", "margin"])
def test_prices_can_be_fitted_to_another_outcome(outcome, only_the_fit):
    frame = price(outcome=outcome, stalemate=0.3, upgrade="none")
    assert covers(frame, {"twins": 10, "smiths": 20, "giants": 40}).all()
    assert frame["ci_low"][3] > frame["ci_high"][1]  # giants are clearly dearer than twins
    assert outcome in frame.attrs["fitted_to"]


def test_a_fault_in_a_plugins_setup_is_told_as_in_other_commands(only_the_fit, capsys):
    def careless(scenario):
        if not any(unit.profile.strength > 2 for unit in scenario.sides[0].units):
            raise KeyError("giants")
        return setup(scenario)

    load_plugins(dataclasses.replace(TUG, name="careless", setup=careless))
    price(ScenarioSubject(tug().blueprint.document | {"ruleset": "careless"}, "careless.toml"))
    assert re.search(r"test_price\.py, line \d+.*KeyError", capsys.readouterr().err)


def test_precision_is_in_points(only_the_fit):
    frame = price(games=None, precision=1.5)
    assert 1 < ((frame["ci_high"] - frame["ci_low"]) / 2).max() <= 1.5


def test_threads_do_not_change_the_result():
    one, three = price(), price(threads=3)
    pd.testing.assert_frame_equal(one, three)
    assert one.attrs == three.attrs


@pytest.mark.parametrize(
    ("scenario", "units"),
    [
        ("daring_do/skirmish", [{"training": "basic"}, {"training": "elite", "armour": "heavy"}]),
        ("crunchzap/skirmish", [{"training": "basic"}, {"training": "elite"}]),
        ("starship/carnage", [{"stat": 4}, {"stat": 4, "hull": 3}]),
    ],
)
def test_twins_cost_the_same_and_a_better_unit_more_in_each_bundled_game(scenario, units, only_the_fit):
    plain, better = ({"count": 3} | each for each in units)
    document = open_subject(scenario).blueprint.document
    sides = {
        name: {key: value for key, value in side.items() if not isinstance(value, dict)}
        | {"plain": plain, "twin": plain, "better": better | {"count": 2}}
        for name, side in document["sides"].items()
    }
    frame = price(ScenarioSubject(document | {"sides": sides}, scenario), base="plain", upgrade="none")
    assert covers(frame, {"plain": 10, "twin": 10}).all()
    assert frame["ci_low"][2] > 10


def test_the_shell_gives_the_same_table_and_closes_with_the_verdict(tmp_path, only_the_fit):
    file = tmp_path / "tug.toml"
    file.write_text('format = 1\nruleset = "tug"\n[sides.red.farmers]\ncount = 8\n[sides.blue.farmers]\ncount = 8\n')
    options = ["--base", "farmers=4", "--upgrade", "farmers.boots=true", "--games", "3000", "--seed", "1"]
    frame = price(file, base={"farmers": 4}, upgrade={"farmers.boots": True})
    rows = json.loads(shell("price", file, *options, "--format", "json").stdout)
    assert [row["points"] for row in rows] == frame["points"].tolist()
    table = shell("price", file, *options).stdout
    assert table.endswith(frame.attrs["verdict"] + "\n")
    assert re.search(r"boots=true +\d\.\d +\d\.\d to \d\.\d\n", table)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("starship.fight", "has no units to price"),
        ("duel/treasure", "has no units to price"),
        ("daring_do/skirmish red.troopers.count=1..3", "takes one value"),
        ("daring_do/skirmish --outcome turns", "same for both forces"),
        ("daring_do/skirmish --outcome draw", "same for both forces"),
        ("daring_do/skirmish --base troper", "Did you mean 'troopers'"),
        ("daring_do/skirmish --base troopers=0", "--base"),
        ("daring_do/skirmish --upgrade armour=heavy", "say which unit"),
        ("daring_do/skirmish --upgrade troopers.armor=heavy", "Did you mean 'armour'"),
        ("daring_do/skirmish --upgrade troopers.armour=heavvy", "Did you mean 'heavy'"),
        ("daring_do/skirmish --upgrade troopers.guns=1", "already"),
        ("daring_do/skirmish --upgrade troopers.guns=1..100", "limit of 60"),
    ],
)
def test_bad_input_is_refused(line, message):
    result = shell("price", *line.split())
    assert result.exit_code == 2
    assert message in result.stderr


def test_several_rows_of_a_sheet_are_told_to_pick_one():
    rows = pd.DataFrame({"name": ["short", "long"], "turn_limit": [8, 30]})
    with pytest.raises(balance.BadInput, match=r"one row of a sheet at a time\. Pick it with --where"):
        balance.price("daring_do/skirmish", rows_from=rows)
