"""One attack, and a fight to the end between two ships, off the table."""

from enum import IntEnum
from typing import Annotated, Any

from balance.contract import Contest, Mechanic, setting
from balance.dice import Dice, rule
from balance.rulesets.starship.rules import Band, Combat, EnemyStat, Range, Rules, Stat, attack, hull_of


class Order(IntEnum):
    SIMULTANEOUS = 0
    FIRST = 1
    SECOND = 2


@rule
def fight(
    dice: Dice, stat: int, enemy_stat: int, band: Band, hull: int, enemy_hull: int, order: Order, combat: Combat
) -> Contest:
    """Two ships trade attacks at one range until one is destroyed, or both are."""
    while hull > 0 and enemy_hull > 0:
        dice.checkpoint()
        if order == Order.SECOND:
            hull -= attack(dice, enemy_stat, stat, band, combat)
        if hull > 0:
            enemy_hull -= attack(dice, stat, enemy_stat, band, combat)
        if order == Order.SIMULTANEOUS or (order == Order.FIRST and enemy_hull > 0):
            hull -= attack(dice, enemy_stat, stat, band, combat)
        dice.note("Hull left: ours {}, the enemy's {}", max(hull, 0), max(enemy_hull, 0))
    if hull > 0:
        return Contest.WIN
    return Contest.LOSS if enemy_hull > 0 else Contest.DRAW


def _attack_arguments(
    rules: Rules, stat: Stat = 3, enemy_stat: EnemyStat = 3, band: Range = Band.MEDIUM
) -> tuple[Any, ...]:
    return stat, enemy_stat, band, rules.combat


def _fight_arguments(
    rules: Rules,
    stat: Stat = 3,
    enemy_stat: EnemyStat = 3,
    band: Range = Band.MEDIUM,
    hull: Annotated[int | None, setting("Our hull points; by default, those of our stat.", 1, 1000)] = None,
    enemy_hull: Annotated[
        int | None, setting("The enemy's hull points; by default, those of its stat.", 1, 1000)
    ] = None,
    order: Annotated[Order, setting("When we fire in each round: with the enemy, before it or after it.")] = (
        Order.SIMULTANEOUS
    ),
) -> tuple[Any, ...]:
    hull, enemy_hull = hull or hull_of(rules, stat), enemy_hull or hull_of(rules, enemy_stat)
    return stat, enemy_stat, band, hull, enemy_hull, order, rules.combat


MECHANICS = (
    Mechanic(
        "starship.attack",
        attack,
        _attack_arguments,
        measures="damage",
        questions={"How much damage does an attack do?": "stat band", "Can the best gunner miss?": "stat system"},
    ),
    Mechanic(
        "starship.fight",
        fight,
        _fight_arguments,
        questions={
            "Which ship wins, one against one?": "stat enemy_stat",
            "What is firing first worth?": "order",
            "What is a hull point worth?": "hull=1..5",
        },
    ),
)
