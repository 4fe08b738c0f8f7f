"""`D8` is 8 only for a die's sides, and a target is known by what the subject does with it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pytest

import balance
from balance.registry import find_ruleset
from balance.sheets.tracing import traced
from balance.sheets.uses import Use
from balance.subjects import open_grid, open_subject
from balance.subjects.uses import uses


def clamp(value, low, high):
    return max(low, min(value, high))


def throw(dice, sides):
    return dice.roll(sides)


@balance.rule
def wound(dice, times: int, size: int) -> int:
    return dice.total(times, size)


def twice(dice, act, number):
    return act(dice, number) + act(dice, number)


def both(first, second):
    return first, second


class Weapon(NamedTuple):
    size: int
    bonus: int


@dataclass(frozen=True)
class Stats:
    x: int = 6
    y: int = 6

    @property
    def best(self):
        return self.x


# In each of these x is a die's sides, and y is not.
def plainly(dice, x: int = 6, y: int = 6):
    return dice.successes(y, x, 2)


def in_a_pool(dice, x: int = 6, y: int = 6):
    return dice.pool(y, x)[-1]


def by_keyword(dice, x: int = 6, y: int = 6):
    return dice.total(sides=x, count=y)


def through_a_helper(dice, x: int = 6, y: int = 6):
    return throw(dice, x) + y


def through_a_shared_helper(dice, x: int = 6, y: int = 6):
    return dice.roll(clamp(x, 2, 12)) + clamp(y, 2, 12)


def through_a_sub_rule(dice, x: int = 6, y: int = 6):
    return wound(dice, size=x, times=y)


def rarely(dice, x: int = 6, y: int = 6):
    if dice.total(8, 20) == 160:
        return dice.roll(x)
    return y


def in_a_tuple(dice, x: int = 6, y: int = 6):
    size, bonus = both(x, y)
    return dice.roll(size) + bonus


def in_a_reused_variable(dice, x: int = 6, y: int = 6):
    number = y
    total = number
    number = x
    return total + dice.roll(number)


def in_a_loop(dice, x: int = 6, y: int = 6):
    return sum(dice.roll(size) + bonus for size, bonus in [(x, y), (4, 0)])


def in_a_record(dice, x: int = 6, y: int = 6):
    weapon = Weapon(x, y)
    return dice.roll(weapon.size) + weapon.bonus


def in_an_array(dice, x: int = 6, y: int = 6):
    stats = np.array([[x, y], [4, 0]])
    return dice.roll(stats[0, 0]) + stats[0, 1]


def in_a_group(dice, stats: Stats):
    return dice.roll(stats.best) + stats.y


def in_a_closure(dice, x: int = 6, y: int = 6):
    def again():
        return dice.roll(x)

    return again() + y


def as_a_value(dice, x: int = 6, y: int = 6):
    return twice(dice, throw, x) + twice(dice, lambda dice, number: number, y)


def in_a_dict(dice, x: int = 6, y: int = 6):
    stats = {"size": 4, "bonus": y}
    return dice.roll(stats["size"]) + stats["bonus"] + dice.roll(x)


def stepped(dice, x: int = 6, y: int = 6):
    return dice.roll(x + y)


def also_a_count(dice, x: int = 6, y: int = 6):
    return dice.roll(x) + dice.total(y, y)


def also_a_loop(dice, x: int = 6, y: int = 6):
    return dice.roll(x) + sum(throw(dice, y) for _ in range(y))


def also_counted_down(dice, x: int = 6, y: int = 6):
    total, left = 0, y
    while left > 0:
        total, left = total + dice.roll(y), left - 1
    while (face := dice.roll(x)) == x:
        total += face
    return total


RULES = [each for each in list(vars().values()) if getattr(each, "__module__", "") == __name__ and callable(each)]
RULES = RULES[RULES.index(plainly) :]


@pytest.mark.parametrize("rule", RULES)
def test_a_die_is_its_sides_only_where_the_rule_rolls_it(sheet, rule):
    assert list(open_grid(rule, None, {"rows_from": sheet("x\nD8\n")})) == [(8,)]
    with pytest.raises(balance.BadInput, match=r"line 3, column 'y': 'D6' is a roll.*balance\.Roll"):
        open_grid(rule, None, {"rows_from": sheet("y\n2\nD6\n")})


def test_a_rule_with_no_source_goes_by_its_names(sheet):
    typed = {}
    exec("def attack(dice, attacks: int = 1, hit_die: int = 6): return dice.total(attacks, hit_die)", typed)
    assert list(open_grid(typed["attack"], None, {"rows_from": sheet("hit die\nD8\n")})) == [(8,)]
    with pytest.raises(balance.BadInput, match="is a roll"):
        open_grid(typed["attack"], None, {"rows_from": sheet("attacks\nD8\n")})


@pytest.mark.parametrize(
    ("ruleset", "setting", "use"),
    [
        ("crunchzap", "initiative_sides", Use.SIDES),
        ("daring_do", "very_heavy_armour_die", Use.SIDES),
        ("duel", "die", Use.SIDES),
        ("duel", "shot_dice", Use.COUNT),
        ("starship", "die_sides", Use.SIDES),
        ("starship", "stat", Use.COUNT),
    ],
)
def test_a_setting_is_followed_through_a_whole_game(ruleset, setting, use):
    assert traced(setting, None, find_ruleset(ruleset, ruleset)) & (Use.SIDES | Use.COUNT) == use


@pytest.mark.parametrize(
    ("expression", "use"),
    [
        ("d6 >= x", Use.TARGET),
        ("x <= 2d6", Use.TARGET),
        ("3d6>=x", Use.TARGET),
        ("10d6>=x-ap", Use.TARGET),
        ("d6 < min(sv - ap, x)", Use.TARGET),
        ("attack >= x", Use.TARGET),
        ("d6 >= sv + x", Use.IN_TARGET),
        ("10d6>=sv-x", Use.NONE),
        ("d6 + x >= 4", Use.NONE),
        ("d6 + x vs d6 + y", Use.NONE),
        ("(x)d6>=4", Use.COUNT),
    ],
)
def test_what_an_expression_does_with_a_name(expression, use):
    subject = open_subject(expression)
    assert uses(subject, subject.setting("x")) == use
