"""The loops and the deployment that every ruleset shares."""

from dataclasses import dataclass

import pytest

from balance import contract
from balance.contract import Counter, Deployment, Game, Record, Scenario, Side, Unit
from balance.table import Figure, Zone, gap_from, within
from balance.testing import ScriptedDice


def new_game():
    return Game(record=Record(), figures=[])


@pytest.mark.parametrize(
    ("leads", "limit", "turns", "timed_out"),
    [([0, -2, 1, 3], 5, 3, False), ([0, -2, 1, 3], 3, 3, False), ([0, -2, 1, 3], 2, 2, True), ([4], 5, 0, False)],
)
def test_turns_go_on_until_the_game_is_over_or_time_is_up(leads, limit, turns, timed_out):
    game, played = new_game(), []
    rules = (lambda *_: played.append(game.record.turns), lambda _: len(played) == len(leads) - 1)
    assert contract.play_turns(ScriptedDice([]), game, limit, *rules, lambda _: leads[len(played)]) == timed_out
    assert played == list(range(1, turns + 1))
    assert (game.record.margin, game.record.lead_changes) == (leads[turns], int(turns > 0))


@pytest.mark.parametrize(
    ("first", "alternate", "last", "order"),
    [
        (0, True, "", "aXbcd"),
        (1, True, "", "Xabcd"),
        (0, False, "", "abcdX"),
        (1, False, "", "Xabcd"),
        (0, True, "b", "aXb"),
    ],
)
def test_sides_alternate_or_act_whole_and_stop_when_the_game_ends(first, alternate, last, order):
    game, waiting, acted = new_game(), [iter("abcd"), iter("X")], []
    rules = (
        lambda _, __, side: next(waiting[side], None),
        lambda _, __, who: acted.append(who),
        lambda _: last in acted,
    )
    contract.play_activations(ScriptedDice([]), game, first, *rules, alternate)
    assert ("".join(acted), game.record.first) == (order, first)


def test_only_the_first_roll_off_is_recorded_and_ties_are_rolled_again():
    game, dice = new_game(), ScriptedDice([3, 3, 2, 5, 6, 1])
    assert [contract.roll_for_first(dice, game, ("red", "blue")) for _ in range(2)] == [1, 0]
    assert [line.text for line in dice.lines] == ["blue wins the roll-off", "red wins the roll-off"]
    assert game.record.first == 1


@dataclass(eq=False, kw_only=True)
class Soldier(Figure):
    skill: int
    kills: Counter
    casualties: "Counter"


def test_a_deployment_names_places_and_counts_each_unit():
    counts = {"red": {"troopers": 2, "reserves": 0}, "blue": {"hero": 1}}
    sides = tuple(
        Side(side, None, None, Zone(6, 6), tuple(Unit(name, count, None, Zone(6, 6)) for name, count in units.items()))
        for side, units in counts.items()
    )
    deployment = Deployment(Scenario("", None, 12, 12, (), sides))
    for side in sides:
        for unit in side.units:
            deployment.add(Soldier, side, unit, deployment.ground(0.5), skill=3)
    one, two, hero = figures = deployment.figures
    assert [(each.name, each.side) for each in figures] == [
        ("red troopers 1", 0),
        ("red troopers 2", 0),
        ("blue hero", 1),
    ]
    assert len({(each.x, each.y) for each in figures}) == 3
    assert one.kills is two.kills is not hero.kills
    assert [counter.name for counter in deployment.record.counters] == [
        f"{unit}.{what}" for unit in ("red.troopers", "red.reserves", "blue.hero") for what in ("kills", "casualties")
    ]


def test_a_base_just_in_reach_is_within_it_whatever_the_rounding():
    one, other = (Figure(name="", side=0, x=x, y=0, radius=0.1) for x in (0.1, 0.4))
    assert gap_from(one.x, one.y, one, other) > 0.1
    assert within(one, other, 0.1) and not within(one, other, 0.0999)
    assert gap_from(3.4, 4, one, other) == pytest.approx(4.8)
