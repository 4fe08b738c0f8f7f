"""`assumptions`: which alternatives are tried, and how they are ranked."""

from dataclasses import dataclass
from typing import Annotated

import pytest
from support import shell

import balance
from balance.analysis.assumptions import alternatives
from balance.contract import assumed, inferred, written
from balance.contract.settings import Setting, build
from balance.scenario.bundle import bundled_scenarios
from balance.subjects import open_subject

FEW = {"games": 200, "seed": 1, "threads": 1}


@dataclass(frozen=True)
class House:
    target: Annotated[int, assumed("", 1, 12, (5, 9, 12))] = 7

    def __post_init__(self):
        if self.target == 12:
            raise balance.BadInput("Nobody could hit.")


USUAL = House()


@balance.rule
def strike(
    dice,
    sides: Annotated[int, written()] = 10,
    bonus: Annotated[int, inferred("", 0, 5)] = 0,
    painted: Annotated[bool, assumed()] = False,
    house: House = USUAL,
) -> bool:
    return dice.roll(sides) + bonus >= house.target


def test_alternatives_are_ranked_by_their_effect_and_a_bad_one_is_noted(capsys):
    frame = balance.assumptions(strike, target=8)
    assert list(frame.columns[:9]) == [
        *("target", "setting", "value"),
        *("base_score", "changed_score", "difference", "ci_low", "ci_high", "games"),
    ]
    assert list(zip(frame.setting, frame.value, frame.difference, frame.mark)) == [
        ("target", 5, 0.3, "assumed"),
        ("bonus", 1, 0.1, "inferred"),
        ("target", 9, -0.1, "assumed"),
        ("target", 7, 0.1, "assumed"),
        ("painted", True, 0, "assumed"),
    ]
    assert "target=12 was not tried: Nobody could hit." in capsys.readouterr().err
    assert "Settle target first: target=5 raises it most, by 30.0 points. Not tried" in frame.attrs["verdict"]


def test_each_point_of_a_grid_has_its_own_ranking():
    frame = balance.assumptions(strike, sides=[10, 20], quiet=True)
    assert frame.sides.tolist() == [10] * 4 + [20] * 4
    assert frame.difference.abs().tolist() == [0.2, 0.2, 0.1, 0, 0.1, 0.1, 0.05, 0]
    assert "at sides=10" in frame.attrs["verdict"]


@pytest.mark.parametrize(
    ("setting", "present", "wanted"),
    [
        (Setting("n", int), 20, [15, 25]),
        (Setting("n", int, low=1, high=6), 6, [4]),
        (Setting("n", int), 0, [1]),
        (Setting("n", int), -1, [-2, 0]),
        (Setting("x", float, low=0, high=1), 0.9, [0.675, 1.0]),
        (Setting("x", float, low=0, high=1), 0.0, [0.25]),
        (Setting("s", str, options=("a", "b", "c")), "b", ["a", "c"]),
        (Setting("n", int, None), None, []),
    ],
)
def test_a_setting_that_lists_no_alternatives_gets_its_neighbours(setting, present, wanted):
    assert alternatives(setting, present) == wanted


def test_a_whole_game_tries_every_marked_setting_as_compare_would():
    subject = open_subject("duel/treasure")
    frame = balance.assumptions(subject, {"black.fighters": 5}, **FEW)
    marked = {subject.short_name(each) for each in subject.settings.values() if each.mark in ("inferred", "assumed")}
    assert set(frame.setting) == marked
    assert frame.difference.abs().is_monotonic_decreasing
    longest = frame[frame.turns_rank == 1].iloc[0]
    assert abs(longest.turns_difference) == frame.turns_difference.abs().max()
    of_rules = frame[~frame.setting.str.endswith(".fighters")].sort_values("turns_rank")
    assert f"The length moves most with {of_rules.setting.iloc[0]}=" in frame.attrs["verdict"]
    alone = balance.compare(subject, {"black.fighters": 5}, changes={longest.setting: longest.value}, **FEW).iloc[0]
    same = ["difference", "ci_low", "ci_high", "turns_difference"]
    assert alone[same].tolist() == longest[same].tolist()


def test_a_scenarios_own_house_rule_is_set_against_the_usual_one(tmp_path):
    text = bundled_scenarios()["duel/treasure"].read_text(encoding="utf-8")
    (path := tmp_path / "short.toml").write_text(f"{text}\n[rules]\nturn_limit = 10\n", encoding="utf-8")
    frame = balance.assumptions(path, games=20, seed=1, threads=1)
    limits = frame[frame.setting == "turn_limit"]
    assert (set(limits.value), set(limits.present)) == ({20, 40}, {10})
    assert "none clearly moves" in frame.attrs["verdict"]


def test_one_fighters_own_setting_is_not_taken_for_a_rule():
    frame = balance.assumptions("starship.fight", stat=2)
    assert {"stat", "enemy_stat"} <= set(frame.setting)
    assert "Settle stat" not in frame.attrs["verdict"] and "to one side alone" in frame.attrs["verdict"]


def test_a_subject_with_no_house_rules_says_so():
    done = shell("assumptions", "2d6")
    assert done.exit_code == 0
    assert "has no alternative to try" in done.stdout.splitlines()[-1]


def test_values_that_a_class_of_settings_refuses_are_bad_input():
    @dataclass(frozen=True)
    class Ordered:
        low: int = 1
        high: int = 4

        def __post_init__(self):
            assert self.low <= self.high, "they are out of order"

    with pytest.raises(balance.BadInput, match=r"py, line \d+: Ordered refuses low=5\. .*out of order"):
        build(Ordered, {"low": 5, "high": 4})
