"""Crunchzap's rules: its settings, and the rolls that mechanics and whole games share."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Annotated

from balance.contract import Weapons, assumed, inferred, setting, written
from balance.dice import Dice, rule
from balance.rulesets.crunchzap.weapons import Weapon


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


class Harm(IntEnum):
    """What a hit does to a member. Any harm fries its shield."""

    NONE = 0
    FRIED = 1  # and no more; only a variant gives this
    WOUNDED = 2
    KILLED = 3


class Start(IntEnum):
    ON_FOOT = 0
    IN_VEHICLE = 1
    ABOARD = 2


@dataclass(frozen=True)
class Profile:
    training: Annotated[Training, setting("Modifies its initiative, morale and shooting.")] = Training.REGULAR
    shields: Annotated[bool, setting("Every member has a shield.")] = True
    grenades: Annotated[bool, setting("The squad carries psych grenades.")] = True
    vehicle: Annotated[bool, setting("The squad brings a vehicle, parked beside it.")] = False
    starts: Annotated[Start, setting("On foot, in a vehicle of its own, or aboard the starship.")] = Start.ON_FOOT
    weapons: Annotated[Weapons, setting("Its own guns and grenades. With no gun here, it has the standard one.")] = ()


@dataclass(frozen=True)
class SideOptions:
    starship: Annotated[bool, setting("The side has a starship to teleport to.")] = True


@dataclass(frozen=True)
class Rules:
    # Training
    untrained_modifier: Annotated[int, written("Added to an untrained squad's rolls.")] = -2
    basic_modifier: Annotated[int, written("Added to a basic squad's rolls.")] = -1
    regular_modifier: Annotated[int, written("Added to a regular squad's rolls.")] = 0
    veteran_modifier: Annotated[int, written("Added to a veteran squad's rolls.")] = 1
    elite_modifier: Annotated[int, written("Added to an elite squad's rolls.")] = 2

    # Initiative
    initiative_sides: Annotated[int, written("The initiative die. Results are held within its faces.", 2, 1000)] = 20
    initiative_pinned_penalty: Annotated[int, written("Taken from a pinned squad's initiative.")] = 2
    initiative_leader_penalty: Annotated[int, written("Taken from initiative once the leader is killed.")] = 2
    swap_range: Annotated[float, written("Friendly squads this close may swap initiative results.", 0)] = 6.0

    # Morale
    morale_dice: Annotated[int, written("The number of dice in a morale check.", 1, 1000)] = 2
    morale_sides: Annotated[int, written("The sides of each morale die.", 1, 1000)] = 10
    morale_pinned_penalty: Annotated[int, written("Taken from a pinned squad's morale.")] = 2
    casualty_penalty: Annotated[int, written("Taken from morale for each wounded or killed member.")] = 1
    morale_leader_penalty: Annotated[int, written("Taken from morale while the leader is wounded or killed.")] = 2
    routed_at: Annotated[int, written("A morale total of this or less routs the squad.")] = 4
    pinned_at: Annotated[int, written("A morale total of this or less pins the squad, or routs a pinned one.")] = 10
    motivated_at: Annotated[int, written("A morale total of this or more unpins the squad.")] = 16
    enraged_at: Annotated[int, written("A morale total of this or more gives an extra activation.")] = 20
    leader_is_member: Annotated[
        bool, inferred("A fallen leader also counts as a casualty, being one of the squad's members.")
    ] = True
    enraged_unpins: Annotated[
        bool, inferred("Whether being enraged unpins a squad. The author says so only of being motivated.")
    ] = False
    check_per_wound: Annotated[
        bool, assumed("Check for each wound, not once a volley. Three wounds would then rout 82% of squads, not 21%.")
    ] = False
    grenade_checks_apart: Annotated[
        bool, assumed("A psych grenade hit forces a check of its own, besides the one for the volley it is part of.")
    ] = False

    # Instead of moving
    starship_capacity: Annotated[int, written("How many squads may be aboard a starship at a time.", 0)] = 1
    teleport_clearance: Annotated[float, written("A squad teleports down this far from every enemy model.", 0)] = 6.0
    board_range: Annotated[float, written("A squad may board a vehicle this close to its leader.", 0)] = 3.0
    leave_move: Annotated[float, written("How far a squad moves as it leaves its vehicle.", 0)] = 3.0
    shoot_after_landing: Annotated[
        bool, inferred("A squad shoots after teleporting down, as only teleporting up and rallying end an activation.")
    ] = True
    pinned_teleport: Annotated[
        bool, assumed("A pinned squad may teleport up. Pinning stops its move, and this is done instead of moving.")
    ] = True

    # Moving and shooting
    squad_radius: Annotated[
        float, assumed("A squad or a vehicle stands on one round base: room for five figures.", 0, None, (1, 2))
    ] = 1.5
    move: Annotated[float, assumed("A squad's move on foot: the usual one in such games.", 0, None, (4, 8))] = 6.0
    vehicle_move: Annotated[float, assumed("A vehicle's move: twice a walk.", 0, None, (9, 18))] = 12.0
    pinned_move: Annotated[float, assumed("A pinned squad's move: it keeps its head down.", 0, None, (3,))] = 0.0
    weapon_range: Annotated[float, assumed("How far weapons reach: half the table.", 0, None, (18, 36))] = 24.0
    die_sides: Annotated[
        int, assumed("Hit, shield and armour rolls take two of these, as most rolls are 2d10.", 1, 1000, (8, 12))
    ] = 10
    hit_on: Annotated[int, assumed("A shot hits on this total: about one in three.", alternatives=(11, 15))] = 13
    aim_bonus: Annotated[int, assumed("Added to aimed shots: the author's usual step.", alternatives=(1, 4))] = 2
    cover_penalty: Annotated[
        int, assumed("Taken from shots at a squad in cover: the author's usual step.", alternatives=(1, 4))
    ] = 2
    cover_reach: Annotated[
        float, assumed("A base this close behind cover has cover, as one that hugs a wall would.", 0, None, (0, 2))
    ] = 1.0
    vehicle_cover: Annotated[bool, assumed("A squad in a vehicle gains from cover, like any other target.")] = True
    shooting_pinned_penalty: Annotated[
        int, assumed("Taken from a pinned squad's shots, as from its other rolls.", alternatives=(0, 4))
    ] = 2
    doubles_overheat: Annotated[
        bool, assumed("A double overheats the weapon after the shot, so that there is something to cool.")
    ] = True
    wounded_shoot: Annotated[bool, assumed("Whether the wounded shoot. If they did, healing would matter less.")] = (
        False
    )
    shield_on: Annotated[
        int, assumed("A shield stops a hit on this total, about half, and is fried otherwise.", alternatives=(9, 13))
    ] = 11
    grenade_range: Annotated[float, assumed("How far a psych grenade is thrown: close.", 0, None, (6, 12))] = 8.0
    grenades_per_volley: Annotated[
        int, assumed("How many members may throw a psych grenade in place of their shot.", 0, None, (0, 2))
    ] = 1
    armour_on: Annotated[
        int, assumed("Vehicle armour stops a hit on this total: better than a shield.", alternatives=(6, 11))
    ] = 8
    wrecked_after: Annotated[int, assumed("This many failed armour rolls wreck a vehicle.", 1, None, (2, 5))] = 3

    # Winning
    absent_turns: Annotated[
        int, assumed("A side loses with no squad on the table at the end of this many turns running.", 1, None, (1, 3))
    ] = 2
    turn_limit: Annotated[int, assumed("After this many turns the larger share left wins.", 1, None, (6, 24))] = 12
    aboard_survive: Annotated[bool, assumed("Members aboard the starship count towards the share left.")] = True
    routed_survive: Annotated[bool, assumed("Whether the members of routed squads count towards the share left.")] = (
        False
    )


def training_modifier(rules: Rules, training: Training) -> int:
    green = rules.basic_modifier if training == Training.BASIC else rules.untrained_modifier
    seasoned = rules.veteran_modifier if training == Training.VETERAN else rules.elite_modifier
    return green if training < Training.REGULAR else seasoned if training > Training.REGULAR else rules.regular_modifier


@rule
def roll_initiative(dice: Dice, rules: Rules, training: Training, pinned: bool, leader_killed: bool) -> int:
    """A squad's initiative for the turn. Higher acts earlier."""
    result = dice.roll(rules.initiative_sides) + training_modifier(rules, training)
    if pinned:
        result -= rules.initiative_pinned_penalty
    if leader_killed:
        result -= rules.initiative_leader_penalty
    return min(max(result, 1), rules.initiative_sides)


def morale_modifier(rules: Rules, training: Training, pinned: bool, casualties: int, leader_down: bool) -> int:
    """What is added to a morale check. `casualties` are the wounded and the killed, the leader among them."""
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
    """One morale check."""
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


def gains_from_cover(rules: Rules, in_vehicle: bool) -> bool:
    return rules.vehicle_cover or not in_vehicle


def shot_modifier(rules: Rules, weapon: Weapon, training: Training, aimed: bool, cover: bool, pinned: bool) -> int:
    """What is added to a roll to hit."""
    modifier = training_modifier(rules, training) + weapon.accuracy
    if aimed:
        modifier += rules.aim_bonus
    if cover:
        modifier -= rules.cover_penalty
    if pinned:
        modifier -= rules.shooting_pinned_penalty
    return modifier


@rule
def roll_to_hit(dice: Dice, rules: Rules, weapon: Weapon, modifier: int) -> tuple[bool, bool]:
    """Whether the shot hits, and whether it overheats the weapon."""
    first = dice.roll(weapon.die)
    second = dice.roll(weapon.die) if weapon.dice > 1 else 0
    others = dice.total(weapon.dice - 2, weapon.die) if weapon.dice > 2 else 0
    overheats = rules.doubles_overheat and weapon.overheats and first == second
    return first + second + others + modifier >= rules.hit_on, overheats


def roll_damage(dice: Dice, rules: Rules, weapon: Weapon, shielded: bool, wounded: bool) -> Harm:
    """What a hit does to the member that it falls on."""
    if shielded and shield_holds(dice, rules, weapon):
        return Harm.NONE
    return Harm.KILLED if wounded else Harm.WOUNDED


@rule
def shield_holds(dice: Dice, rules: Rules, weapon: Weapon) -> bool:
    """Whether a shield stops a hit."""
    return dice.total(2, rules.die_sides) - weapon.pierce >= rules.shield_on


@rule
def armour_holds(dice: Dice, rules: Rules, weapon: Weapon) -> bool:
    """Whether a vehicle's armour stops a hit."""
    return dice.total(2, rules.die_sides) - weapon.pierce >= rules.armour_on
