"""Values that only compare equal are never merged: as states, cards, or a sub-rule's arguments and results."""

import enum
from collections import defaultdict, deque
from dataclasses import InitVar, dataclass, field
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

import numpy as np
import pytest
from support import exact, within_noise

import balance
from balance.dice import Dice

EVEN = {False: Fraction(1, 2), True: Fraction(1, 2)}


class Hit(NamedTuple):
    amount: int


class Heal(NamedTuple):
    amount: int


class Weapon(enum.IntEnum):
    SWORD = 1


class Spell(enum.IntEnum):
    FIRE = 1


class Slope(enum.Enum):
    UP = 1


class Wind(enum.Enum):
    NORTH = 1


@dataclass(frozen=True)
class Tagged:
    size: int
    tag: int = field(compare=False)


@dataclass(frozen=True)
class Secretive:
    hidden: InitVar[int]

    def __post_init__(self, hidden):
        object.__setattr__(self, "kept", hidden)


@dataclass(frozen=True)
class Blade:
    edge: int


@dataclass
class Loose:
    size: int = 0


def marked(mark):
    made = Loose()
    made.mark = mark
    return made


RAPIER, SABRE = Blade(1), Blade(1)
HOME = [0]
# Two things that are equal, and a test that only the first passes.
CONSTANTS = {
    "named tuples": (lambda: Hit(2), lambda: Heal(2), lambda it: isinstance(it, Hit)),
    "IntEnums": (lambda: Weapon.SWORD, lambda: Spell.FIRE, lambda it: it is Weapon.SWORD),
    "an IntEnum and its value": (lambda: Weapon.SWORD, lambda: 1, lambda it: it is Weapon.SWORD),
    "True and 1": (lambda: True, lambda: 1, lambda it: it is True),
    "1.0 and 1": (lambda: 1.0, lambda: 1, lambda it: isinstance(it, float)),
    "two zeros": (lambda: -0.0, lambda: 0.0, lambda it: str(it) == "-0.0"),
    "nested": (lambda: ((Hit(2),), 3), lambda: ((Heal(2),), 3), lambda it: isinstance(it[0][0], Hit)),
    "frozensets": (lambda: frozenset([True]), lambda: frozenset([1]), lambda it: min(it) is True),
    "empty ranges": (lambda: range(2, 2), lambda: range(0), lambda it: it.start == 2),
    "decimals": (lambda: Decimal("1.0"), lambda: Decimal(1), lambda it: str(it) == "1.0"),
    "NumPy's numbers": (lambda: np.int8(1), lambda: np.int64(1), lambda it: it.itemsize == 1),
    "an uncompared field": (lambda: Tagged(1, 1), lambda: Tagged(1, 2), lambda it: it.tag == 1),
    "an attribute that is no field": (lambda: Secretive(1), lambda: Secretive(2), lambda it: it.kept == 1),
    "two named objects": (lambda: RAPIER, lambda: SABRE, lambda it: it is RAPIER),
}
CHANGEABLE = {
    "a later attribute": (lambda: marked(1), lambda: marked(2), lambda it: it.mark == 1),
    "a deque's limit": (lambda: deque([1], 1), lambda: deque([1], 2), lambda it: it.maxlen == 1),
    "a dict's default": (lambda: defaultdict(int), lambda: defaultdict(list), lambda it: it["x"] == 0),
    "items of a list": (lambda: [True], lambda: [1], lambda it: it[0] is True),
    "a list from outside": (lambda: HOME, lambda: [0], lambda it: it is HOME),
}


def across_a_checkpoint(first, second, test):
    def rule(dice) -> bool:
        it = first() if dice.roll(2) == 1 else second()
        dice.checkpoint()
        return test(it)

    return rule


def as_cards(first, second, test):
    def rule(dice) -> bool:
        deck = [first(), second()]
        return test(dice.draw(deck)) and not test(deck[0])

    return rule


def as_an_argument(first, second, test):
    @balance.rule
    def inner(dice, it):
        return dice.roll(3) > 0 and test(it)

    def rule(dice) -> bool:
        dice.checkpoint()
        return inner(dice, first() if dice.roll(2) == 1 else second())

    return rule


def as_a_result(first, second, test):
    @balance.rule
    def inner(dice):
        return first() if dice.roll(2) == 1 else second()

    def rule(dice) -> bool:
        return test(inner(dice))

    return rule


@pytest.mark.parametrize("where", [across_a_checkpoint, as_cards, as_an_argument, as_a_result])
@pytest.mark.parametrize("pair", CONSTANTS | CHANGEABLE)
def test_things_that_are_only_equal_stay_apart(pair, where):
    rule = balance.rule(where(*(CONSTANTS | CHANGEABLE)[pair]))
    assert exact(rule) == EVEN
    assert within_noise(sum(rule(Dice(1, game)) for game in range(400)) / 400, 0.5, 400)


def test_a_list_with_two_names_is_not_two_lists():
    @balance.rule
    def shared(dice) -> bool:
        mine = [0]
        yours = mine if dice.roll(2) == 1 else [0]
        dice.checkpoint()
        mine[0] += 1
        return yours[0] == 1

    assert exact(shared) == EVEN
    assert within_noise(balance.run(shared, games=4000, seed=1).summary["probability"][1], 0.5, 4000)


def test_a_sub_rule_gives_back_the_very_object_that_it_was_given():
    @balance.rule
    def either(dice, one, other):
        return one if dice.roll(2) == 1 else other

    @balance.rule
    def twice(dice) -> bool:
        either(dice, Blade(1), Blade(1))
        mine = Blade(1)
        return either(dice, mine, Blade(1)) is mine

    assert exact(twice) == EVEN


def test_members_of_two_enums_do_not_share_a_lookup(capsys):
    @balance.rule
    def climbs(dice, way) -> int:
        return dice.roll(2) + 10 * (way == Slope.UP)

    @balance.rule
    def both(dice) -> int:
        dice.checkpoint()
        return climbs(dice, Slope.UP) + climbs(dice, Wind.NORTH)

    result = balance.run(both, games=200, seed=1)
    assert result.summary["outcome"].tolist() == [12, 13, 14]
    assert [result.replay(game).row["outcome"] for game in range(20)] == result.games["outcome"][:20].tolist()
