"""The shooting phase."""

from balance.contract import Counter
from balance.dice import Dice
from balance.rulesets.daring_do.player import declare, size_up_targets
from balance.rulesets.daring_do.rules import Shot, Weapon, hits, shoot, take_hit, take_hit_indoors
from balance.rulesets.daring_do.state import AT_BUILDING, NONE, Battle, Combatant, SideState, in_line_of_fire, needed
from balance.table import State, building_at, within


def shooting_phase(dice: Dice, game: Battle, first: int) -> None:
    """Casualties stay on the table until both sides have fired."""
    for turn in range(2):
        side = first if turn == 0 else 1 - first
        size_up_targets(game.rules, game.armies[1 - side])
        for figure in game.armies[side].figures:
            if figure.state == State.STANDING:
                open_fire(dice, game, figure)
        if turn == 1 or not game.rules.fallen_fire:
            for figure in game.figures:
                if figure.fallen and figure.state == State.STANDING:
                    remove(game, figure)
                    dice.note("{} is removed", figure)


def remove(game: Battle, figure: Combatant) -> None:
    figure.state = State.OUT
    figure.casualties.value += 1
    game.armies[figure.side].left -= 1


def open_fire(dice: Dice, game: Battle, shooter: Combatant) -> None:
    """One skill die for each gun."""
    profile, aim = shooter.profile, game.aim
    army, enemies = game.armies[shooter.side], game.armies[1 - shooter.side]
    for gun in range(profile.guns):
        may_throw = profile.grenades and gun == 0
        if profile.weapon == Weapon.NONE and not may_throw:
            return
        declare(dice, game, shooter, may_throw)
        if aim.target == NONE:
            return
        target = enemies.figures[aim.target]
        dice.trace("shot", shooter, target)
        if aim.at_building:
            army.shots[AT_BUILDING].value += 1
            shell_building(dice, game, shooter, target, army)
            continue
        army.shots[aim.weapon].value += 1
        if aim.weapon == Weapon.GRENADE:
            throw_grenade(dice, game, shooter, target, army)
        elif aim.weapon == Weapon.REPEATER:
            fire_burst(dice, game, shooter, target, army)
        else:
            fire_at(dice, game, shooter, target, army)


def fire_at(dice: Dice, game: Battle, shooter: Combatant, target: Combatant, army: SideState) -> None:
    aim, struck = game.aim, target.profile
    roll = needed(game.rules, shooter, target, aim.radius)
    result = shoot(dice, game.rules, shooter.profile.training, roll, aim.weapon, struck.armour, struck.kind)
    dice.note("{} fires its {} at {}, on {}+: {}", shooter, aim.weapon, target, roll, result)
    suffer(result, shooter, target, army.kills[aim.weapon])


def fire_burst(dice: Dice, game: Battle, shooter: Combatant, target: Combatant, army: SideState) -> None:
    radius = game.aim.radius
    army.repeater_inches.value += radius
    dice.trace("blast", target, radius)
    dice.note('{} picks a radius of {}" round {}', shooter, radius, target)
    for figure in game.figures:
        if in_line_of_fire(game.rules, shooter, figure) and within(target, figure, radius):
            fire_at(dice, game, shooter, figure, army)


def throw_grenade(dice: Dice, game: Battle, shooter: Combatant, target: Combatant, army: SideState) -> None:
    rules = game.rules
    roll = needed(rules, shooter, target, 0)
    if not hits(dice, rules, shooter.profile.training, roll):
        dice.note("{} throws a grenade at {}, on {}+: miss", shooter, target, roll)
        return
    dice.trace("blast", target, rules.grenade_radius)
    dice.note("{} throws a grenade at {}, on {}+: hit", shooter, target, roll)
    for enemy in game.armies[target.side].figures:
        if enemy.state == State.STANDING and within(target, enemy, rules.grenade_radius):
            result = take_hit(dice, rules, Weapon.GRENADE, enemy.profile.armour, enemy.profile.kind)
            dice.note("{} is in the blast: {}", enemy, result)
            suffer(result, shooter, enemy, army.kills[Weapon.GRENADE])


def shell_building(dice: Dice, game: Battle, shooter: Combatant, target: Combatant, army: SideState) -> None:
    """A destroyer's shot at the section that the target is in."""
    rules = game.rules
    building = target.ground.shapes[building_at(target.ground, target.x, target.y)]
    if not hits(dice, rules, shooter.profile.training, rules.hit_building):
        dice.note("{} fires its destroyer at {}, on {}+: miss", shooter, building, rules.hit_building)
        return
    dice.trace("blast", target, min(building.half_width, building.half_depth))
    dice.note("{} fires its destroyer at {}, on {}+: hit", shooter, building, rules.hit_building)
    for enemy in game.armies[target.side].figures:
        if enemy.state == State.STANDING and enemy.section == target.section:
            result = take_hit_indoors(dice, rules, enemy.profile.armour)
            dice.note("{} is in that section: {}", enemy, result)
            suffer(result, shooter, enemy, army.kills[AT_BUILDING])


def suffer(result: Shot, shooter: Combatant, target: Combatant, kills: Counter) -> None:
    """The first failed save of a phase takes the credit."""
    if result == Shot.CASUALTY and not target.fallen:
        target.fallen = True
        if target.side != shooter.side:
            shooter.kills.value += 1
            kills.value += 1
