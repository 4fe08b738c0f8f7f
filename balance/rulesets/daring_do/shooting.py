"""The shooting phase."""

from balance.contract import Counter
from balance.dice import Dice
from balance.rulesets.daring_do.aiming import declare, in_line_of_fire, needed, survey_targets
from balance.rulesets.daring_do.rules import Shot, Weapon, hits, shoot, take_hit, take_hit_indoors
from balance.rulesets.daring_do.state import NONE, Army, Battle, Fighter
from balance.table import HAIR, State, building_at, gap


def shooting_phase(dice: Dice, battle: Battle, first: int) -> None:
    """Casualties stay on the table until both sides have fired."""
    for turn in range(2):
        side = first if turn == 0 else 1 - first
        survey_targets(battle.rules, battle.armies[1 - side])
        for figure in battle.armies[side].figures:
            if figure.state == State.STANDING:
                open_fire(dice, battle, figure)
        if turn == 1 or not battle.rules.fallen_fire:
            for figure in battle.figures:
                if figure.fallen and figure.state == State.STANDING:
                    remove(battle, figure)
                    dice.note("{} is removed", figure)


def remove(battle: Battle, figure: Fighter) -> None:
    figure.state = State.OUT
    figure.casualties.value += 1
    battle.armies[figure.side].left -= 1


def open_fire(dice: Dice, battle: Battle, shooter: Fighter) -> None:
    """One skill die for each gun."""
    profile, aim = shooter.profile, battle.aim
    army, enemies = battle.armies[shooter.side], battle.armies[1 - shooter.side]
    for gun in range(profile.guns):
        may_throw = profile.grenades and gun == 0
        if profile.weapon == Weapon.NONE and not may_throw:
            return
        declare(dice, battle, shooter, may_throw)
        if aim.target == NONE:
            return
        target = enemies.figures[aim.target]
        dice.trace("shot", shooter, target)
        if aim.at_building:
            army.building_shots.value += 1
            shell_building(dice, battle, shooter, target, army)
            continue
        army.shots[aim.weapon].value += 1
        if aim.weapon == Weapon.GRENADE:
            throw_grenade(dice, battle, shooter, target, army)
        elif aim.weapon == Weapon.REPEATER:
            fire_burst(dice, battle, shooter, target, army)
        else:
            fire_at(dice, battle, shooter, target, army)


def fire_at(dice: Dice, battle: Battle, shooter: Fighter, target: Fighter, army: Army) -> None:
    aim, struck = battle.aim, target.profile
    roll = needed(battle.rules, shooter, target, aim.radius)
    result = shoot(dice, battle.rules, shooter.profile.training, roll, aim.weapon, struck.armour, struck.kind)
    dice.note("{} fires its {} at {}, on {}+: {}", shooter, aim.weapon, target, roll, result)
    suffer(result, shooter, target, army.kills[aim.weapon])


def fire_burst(dice: Dice, battle: Battle, shooter: Fighter, target: Fighter, army: Army) -> None:
    radius = battle.aim.radius
    army.repeater_inches.value += radius
    dice.trace("blast", target, radius)
    dice.note('{} picks a radius of {}" round {}', shooter, radius, target)
    for figure in battle.figures:
        if in_line_of_fire(battle.rules, shooter, figure) and gap(target, figure) <= radius + HAIR:
            fire_at(dice, battle, shooter, figure, army)


def throw_grenade(dice: Dice, battle: Battle, shooter: Fighter, target: Fighter, army: Army) -> None:
    rules = battle.rules
    roll = needed(rules, shooter, target, 0)
    if not hits(dice, rules, shooter.profile.training, roll):
        dice.note("{} throws a grenade at {}, on {}+: miss", shooter, target, roll)
        return
    dice.trace("blast", target, rules.grenade_radius)
    dice.note("{} throws a grenade at {}, on {}+: hit", shooter, target, roll)
    for enemy in battle.armies[target.side].figures:
        if enemy.state == State.STANDING and gap(target, enemy) <= rules.grenade_radius + HAIR:
            result = take_hit(dice, rules, Weapon.GRENADE, enemy.profile.armour, enemy.profile.kind)
            dice.note("{} is in the blast: {}", enemy, result)
            suffer(result, shooter, enemy, army.kills[Weapon.GRENADE])


def shell_building(dice: Dice, battle: Battle, shooter: Fighter, target: Fighter, army: Army) -> None:
    """A destroyer's shot at the section that the target is in."""
    rules = battle.rules
    building = target.ground.shapes[building_at(target.ground, target.x, target.y)]
    if not hits(dice, rules, shooter.profile.training, rules.hit_building):
        dice.note("{} fires its destroyer at {}, on {}+: miss", shooter, building, rules.hit_building)
        return
    dice.trace("blast", target, min(building.half_width, building.half_depth))
    dice.note("{} fires its destroyer at {}, on {}+: hit", shooter, building, rules.hit_building)
    for enemy in battle.armies[target.side].figures:
        if enemy.state == State.STANDING and enemy.section == target.section:
            result = take_hit_indoors(dice, rules, enemy.profile.armour)
            dice.note("{} is in that section: {}", enemy, result)
            suffer(result, shooter, enemy, army.building_kills)


def suffer(result: Shot, shooter: Fighter, target: Fighter, kills: Counter) -> None:
    """The first failed save of a phase takes the credit."""
    if result == Shot.CASUALTY and not target.fallen:
        target.fallen = True
        if target.side != shooter.side:
            shooter.kills.value += 1
            kills.value += 1
