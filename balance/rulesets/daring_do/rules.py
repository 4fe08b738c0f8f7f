"""Daring-Do's rules: its settings, and the rolls that mechanics and whole games share."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Annotated

from balance.contract import Decision, OneWeapon, Weapons, assumed, inferred, setting, written
from balance.dice import Dice, rule
from balance.rulesets.daring_do.weapons import Weapon


class Training(IntEnum):
    BASIC = 0
    REGULAR = 1
    VETERAN = 2
    ELITE = 3


class Armour(IntEnum):
    NONE = 0
    LIGHT = 1
    MEDIUM = 2
    HEAVY = 3
    VERY_HEAVY = 4


class Kind(IntEnum):
    INFANTRY = 0
    HEAVY_VEHICLE = 1
    MONSTER = 2
    VEHICLE = 3
    BEAST = 4


class Shot(IntEnum):
    MISS = 0
    SAVED = 1
    CASUALTY = 2


@dataclass(frozen=True)
class Profile:
    """What a scenario says about a unit."""

    kind: Annotated[Kind, setting("What the figure is, which gives its move.")] = Kind.INFANTRY
    training: Annotated[Training, setting("Gives the skill die, for shooting and melee.")] = Training.REGULAR
    armour: Annotated[Armour, setting("Gives the armour die.")] = Armour.NONE
    weapon: Annotated[OneWeapon, setting("The figure's gun.")] = "small_arms"
    guns: Annotated[int, setting("How many of that gun it fires each turn.", 1, 100)] = 1
    grenades: Annotated[bool, setting("It may throw a grenade in place of its first gun's shot.")] = False
    weapons: Annotated[Weapons, setting("Others, any one of which it may use in place of its first gun.")] = ()


@dataclass(frozen=True)
class Rules:
    basic_die: Annotated[int, written("The sides of a basic figure's skill die.", 2, 1000)] = 6
    regular_die: Annotated[int, written("The sides of a regular figure's skill die.", 2, 1000)] = 8
    veteran_die: Annotated[int, written("The sides of a veteran's skill die.", 2, 1000)] = 10
    elite_die: Annotated[int, written("The sides of an elite figure's skill die.", 2, 1000)] = 12

    no_armour_die: Annotated[int, written("The sides of the armour die with no armour.", 2, 1000)] = 4
    light_armour_die: Annotated[int, written("The sides of the light armour die.", 2, 1000)] = 6
    medium_armour_die: Annotated[int, written("The sides of the medium armour die.", 2, 1000)] = 8
    heavy_armour_die: Annotated[int, written("The sides of the heavy armour die.", 2, 1000)] = 10
    very_heavy_armour_die: Annotated[int, written("The sides of the very heavy armour die.", 2, 1000)] = 12

    infantry_move: Annotated[float, written("How far infantry move, in inches.", 0, 1000)] = 6.0
    heavy_vehicle_move: Annotated[float, written("How far a heavy vehicle moves, in inches.", 0, 1000)] = 6.0
    monster_move: Annotated[float, written("How far a monster moves, in inches.", 0, 1000)] = 9.0
    vehicle_move: Annotated[float, written("How far a vehicle moves, in inches.", 0, 1000)] = 12.0
    beast_move: Annotated[float, written("How far a beast moves, in inches.", 0, 1000)] = 12.0
    winner_moves_all: Annotated[
        bool, assumed("The roll-off's winner moves all its figures first. Off, the sides alternate figures.")
    ] = True

    fallen_fire: Annotated[
        bool, inferred("A figure that falls in the shooting phase still fires, since shooting is simultaneous.")
    ] = True
    hit_from_cover: Annotated[int, written("The roll to hit a target in the open from cover.", 1, 1000)] = 4
    hit_in_open: Annotated[int, written("The roll to hit a target in the open from the open.", 1, 1000)] = 5
    hit_in_cover: Annotated[int, written("The roll to hit a target in cover.", 1, 1000)] = 6
    small_arms_save: Annotated[int, written("The armour save against small arms.", 1, 1000)] = 4
    destroyer_save: Annotated[int, written("The armour save against a destroyer.", 1, 1000)] = 6
    gun_range: Annotated[
        float, assumed("How far guns reach. The author gives no range, so they reach all they see.", 0, 1000, (18, 24))
    ] = 1000.0

    repeater_penalty: Annotated[int, written("Taken off a repeater's roll for each inch of its radius.", 0, 20)] = 1
    repeater_as_destroyer: Annotated[
        bool, assumed("A repeater's hits are saved as a destroyer's. Off, as small arms: the author gives no save.")
    ] = False
    repeater_hits_friends: Annotated[bool, assumed("A repeater also rolls against friends within its radius.")] = False
    grenade_range: Annotated[float, written("How far a grenade is thrown, in inches.", 0, 1000)] = 12.0
    grenade_radius: Annotated[float, written("A grenade also hits enemies this near its target.", 0, 1000)] = 2.0
    grenade_save: Annotated[
        int, assumed("The armour save against a grenade, which the author omits.", 1, 1000, (5, 6))
    ] = 4
    hit_building: Annotated[int, written("The roll for a destroyer to hit a building.", 1, 1000)] = 4
    heavy_vehicles_immune: Annotated[
        bool, inferred("Only destroyers and grenades harm heavy vehicles, as the author says of vehicles.")
    ] = True

    beast_bonus: Annotated[int, written("Added to a beast's roll in melee.", -1000, 1000)] = 2
    monster_bonus: Annotated[int, written("Added to a monster's roll in melee.", -1000, 1000)] = 4
    melee_on_contact: Annotated[
        bool, assumed("Melee is fought on contact, not in phase 3. The author's text says both.")
    ] = False
    monsters_die_in_melee: Annotated[bool, inferred("A monster that loses a melee dies, as melee has no save.")] = True
    vehicles_melee: Annotated[bool, assumed("Vehicles fight in melee. Off, as the author gives them no bonus.")] = False

    locked_in_melee: Annotated[
        bool, assumed("A figure in melee cannot walk away, or whoever moves second could dodge every charge.")
    ] = True

    base_size: Annotated[float, assumed("The diameter of infantry and beast bases, in inches.", 0.1, 100, (1.5,))] = 1.0
    large_base_size: Annotated[float, assumed("The diameter of vehicle and monster bases.", 0.1, 100, (3,))] = 2.0
    cover_reach: Annotated[float, assumed("Cover protects a base up to this far behind it.", 0, 100, (0, 2))] = 1.0
    beasts_enter_buildings: Annotated[
        bool, assumed("Beasts enter buildings, as infantry do. Vehicles and monsters never fit.")
    ] = True
    turn_limit: Annotated[int, assumed("After this many turns the larger surviving share wins.", 1, 1000, (6, 24))] = 12


def skill_die(rules: Rules, training: Training) -> int:
    if training == Training.BASIC:
        return rules.basic_die
    if training == Training.REGULAR:
        return rules.regular_die
    return rules.veteran_die if training == Training.VETERAN else rules.elite_die


def armour_die(rules: Rules, armour: Armour) -> int:
    if armour == Armour.NONE:
        return rules.no_armour_die
    if armour == Armour.LIGHT:
        return rules.light_armour_die
    if armour == Armour.MEDIUM:
        return rules.medium_armour_die
    return rules.heavy_armour_die if armour == Armour.HEAVY else rules.very_heavy_armour_die


def move_of(rules: Rules, kind: Kind) -> float:
    return {
        Kind.INFANTRY: rules.infantry_move,
        Kind.HEAVY_VEHICLE: rules.heavy_vehicle_move,
        Kind.MONSTER: rules.monster_move,
        Kind.VEHICLE: rules.vehicle_move,
        Kind.BEAST: rules.beast_move,
    }[kind]


def is_large(kind: Kind) -> bool:
    return kind not in (Kind.INFANTRY, Kind.BEAST)


def enters_buildings(rules: Rules, kind: Kind) -> bool:
    return kind == Kind.INFANTRY or (kind == Kind.BEAST and rules.beasts_enter_buildings)


def hit_on(rules: Rules, shooter_cover: bool, target_cover: bool) -> int:
    if target_cover:
        return rules.hit_in_cover
    return rules.hit_from_cover if shooter_cover else rules.hit_in_open


def roll_needed(rules: Rules, weapon: Weapon, shooter_cover: bool, target_cover: bool, radius: int) -> int:
    """Only a burst has a radius."""
    return hit_on(rules, shooter_cover, target_cover) + rules.repeater_penalty * radius - weapon.accuracy


def roll_at_building(rules: Rules, weapon: Weapon) -> int:
    return rules.hit_building - weapon.accuracy


def can_harm(rules: Rules, weapon: Weapon, kind: Kind) -> bool:
    if weapon.harms_vehicles:
        return True
    if kind == Kind.HEAVY_VEHICLE:
        return not rules.heavy_vehicles_immune
    return kind != Kind.VEHICLE and kind != Kind.MONSTER


def hits(dice: Dice, rules: Rules, training: Training, needed: int) -> bool:
    """The roll to hit."""
    return dice.roll(skill_die(rules, training)) >= needed


def take_hit(dice: Dice, rules: Rules, weapon: Weapon, armour: Armour, kind: Kind) -> Shot:
    """The armour save. A hit that cannot harm needs none."""
    if can_harm(rules, weapon, kind) and dice.roll(armour_die(rules, armour)) < weapon.save:
        return Shot.CASUALTY
    return Shot.SAVED


def take_hit_indoors(dice: Dice, rules: Rules, small_arms: Weapon, armour: Armour) -> Shot:
    """Whoever is inside a building that a destroyer hits saves as against small arms."""
    return take_hit(dice, rules, small_arms, armour, Kind.INFANTRY)


def shoot(
    dice: Dice, rules: Rules, training: Training, needed: int, weapon: Weapon, armour: Armour, kind: Kind
) -> Shot:
    """One skill die at one figure, and its save."""
    if hits(dice, rules, training, needed):
        return take_hit(dice, rules, weapon, armour, kind)
    return Shot.MISS


def melee_bonus(rules: Rules, kind: Kind) -> int:
    if kind == Kind.BEAST:
        return rules.beast_bonus
    return rules.monster_bonus if kind == Kind.MONSTER else 0


def fights_melee(rules: Rules, kind: Kind) -> bool:
    return rules.vehicles_melee or (kind != Kind.VEHICLE and kind != Kind.HEAVY_VEHICLE)


def dies_in_melee(rules: Rules, kind: Kind) -> bool:
    return rules.monsters_die_in_melee or kind != Kind.MONSTER


@rule
def clash(dice: Dice, die: int, bonus: int, enemy_die: int, enemy_bonus: int) -> Decision:
    """The melee roll: the higher total wins, and ties are rolled again."""
    while True:
        dice.checkpoint()
        total = dice.roll(die) + bonus
        enemy_total = dice.roll(enemy_die) + enemy_bonus
        dice.note("Melee: {} against {}", total, enemy_total)
        if total != enemy_total:
            return Decision.WIN if total > enemy_total else Decision.LOSS
