"""Crunchzap's rolls. The mechanics and the whole game both call these."""

from enum import IntEnum

from balance.dice import Dice, rule
from balance.rulesets.crunchzap.settings import Rules


class Training(IntEnum):
    UNTRAINED = 0
    BASIC = 1
    REGULAR = 2
    VETERAN = 3
    ELITE = 4


class Morale(IntEnum):
    ROUTED = 0
    PINNED = 1
    FINE = 2
    MOTIVATED = 3
    ENRAGED = 4


def training_modifier(rules: Rules, training: Training) -> int:
    if training == Training.UNTRAINED:
        return rules.untrained_modifier
    if training == Training.BASIC:
        return rules.basic_modifier
    if training == Training.REGULAR:
        return rules.regular_modifier
    return rules.veteran_modifier if training == Training.VETERAN else rules.elite_modifier


@rule
def roll_initiative(dice: Dice, rules: Rules, training: Training, pinned: bool, leader_killed: bool) -> int:
    result = dice.roll(rules.initiative_sides) + training_modifier(rules, training)
    if pinned:
        result -= rules.initiative_pinned_penalty
    if leader_killed:
        result -= rules.initiative_leader_penalty
    return min(max(result, 1), rules.initiative_sides)


def morale_modifier(rules: Rules, training: Training, pinned: bool, casualties: int, leader_down: bool) -> int:
    """`casualties` are the wounded and the killed, the leader among them."""
    if leader_down and not rules.leader_is_member:
        casualties = max(casualties - 1, 0)
    modifier = training_modifier(rules, training) - casualties * rules.casualty_penalty
    if pinned:
        modifier -= rules.morale_pinned_penalty
    if leader_down:
        modifier -= rules.morale_leader_penalty
    return modifier


@rule
def roll_morale(dice: Dice, rules: Rules, modifier: int, pinned: bool) -> Morale:
    total = dice.total(rules.morale_dice, rules.morale_sides) + modifier
    if total <= rules.routed_at:
        return Morale.ROUTED
    if total <= rules.pinned_at:
        return Morale.ROUTED if pinned else Morale.PINNED
    if total >= rules.enraged_at:
        return Morale.ENRAGED
    return Morale.MOTIVATED if total >= rules.motivated_at else Morale.FINE


def pinned_after(rules: Rules, result: Morale, pinned: bool) -> bool:
    if result == Morale.MOTIVATED or (result == Morale.ENRAGED and rules.enraged_unpins):
        return False
    return pinned or result == Morale.PINNED


def shot_modifier(rules: Rules, training: Training, aimed: bool, cover: bool, pinned: bool) -> int:
    modifier = training_modifier(rules, training)
    if aimed:
        modifier += rules.aim_bonus
    if cover:
        modifier -= rules.cover_penalty
    if pinned:
        modifier -= rules.shooting_pinned_penalty
    return modifier


def roll_to_hit(dice: Dice, rules: Rules, modifier: int) -> tuple[bool, bool]:
    """Whether the shot hits, and whether it overheats the weapon."""
    first = dice.roll(rules.die_sides)
    second = dice.roll(rules.die_sides)
    return first + second + modifier >= rules.hit_on, first == second and rules.doubles_overheat


def shield_holds(dice: Dice, rules: Rules) -> bool:
    return dice.total(2, rules.die_sides) >= rules.shield_on


def armour_holds(dice: Dice, rules: Rules) -> bool:
    return dice.total(2, rules.die_sides) >= rules.armour_on
