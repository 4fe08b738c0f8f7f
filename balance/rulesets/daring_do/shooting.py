"""The shooting phase."""

from balance.contract import Counter, Option
from balance.dice import Dice
from balance.dice.inlining import inline
from balance.rulesets.daring_do.commander import AT_BUILDING
from balance.rulesets.daring_do.figures import Arm, Combatant, has_cover, in_line_of_fire, in_range
from balance.rulesets.daring_do.rules import (
    Shot,
    can_harm,
    hits,
    roll_at_building,
    roll_needed,
    shoot,
    take_hit,
    take_hit_indoors,
)
from balance.rulesets.daring_do.screens import plan_smoke, survey
from balance.rulesets.daring_do.shots import declare, size_up_targets
from balance.rulesets.daring_do.state import Battle, remove
from balance.rulesets.daring_do.weapons import NO_BLAST, Effect, Weapon
from balance.table import State, add_smoke, building_at, thin_smoke


def shooting_phase(dice: Dice, game: Battle, first: int) -> None:
    """Casualties stay on the table until both sides have fired."""
    for turn in range(2 * game.has_effects):
        lay_smoke(dice, game, first if turn == 0 else 1 - first)
    for turn in range(2):
        side = first if turn == 0 else 1 - first
        army = game.armies[side]
        size_up_targets(dice, game, side)
        for place in range(army.left):
            if not army.standing[place].pinned:
                open_fire(dice, game, army.standing[place])
        if turn == 1 or not game.rules.fallen_fire:
            remove_fallen(dice, game)
    if game.has_effects:
        thin_smoke(game.clouds)
        for figure in game.figures:
            figure.pinned = figure.shaken & (figure.state == State.STANDING)
            figure.shaken = figure.threw_smoke = False
            if figure.pinned:
                dice.note("{} is pinned, and will neither move nor shoot next turn", figure)


def remove_fallen(dice: Dice, game: Battle) -> None:
    for place in range(game.fallen):
        remove(game, game.casualties[place])
        dice.note("{} is removed", game.casualties[place])
    game.fallen = 0


def lay_smoke(dice: Dice, game: Battle, side: int) -> None:
    """Smoke goes down before any shot, needs no roll, and clears at the end of the phase."""
    army, player = game.armies[side], game.players[side]
    menu = player.screens
    if menu is None:
        return
    is_surveyed = False
    for place in range(army.left):
        thrower = army.standing[place]
        if not thrower.has_smoke or thrower.pinned:
            continue
        if not is_surveyed:
            survey(game, player)
        screen = plan_smoke(dice, game, thrower, menu)
        is_surveyed = screen is None
        if screen is not None:
            arm, centre = thrower.arms[int(screen.amount)], game.figures[screen.target]
            arm.shots.value += 1
            thrower.threw_smoke = True
            dice.trace("blast", add_smoke(game.clouds, centre.x, centre.y, arm.weapon.blast, 1), arm.weapon.blast)
            dice.note("{} lays a cloud round {} with its {}", thrower, centre, arm.weapon)


def open_fire(dice: Dice, game: Battle, shooter: Combatant) -> None:
    """Each gun takes its shots. Another weapon may take the first gun's place."""
    for gun in range(int(shooter.threw_smoke), shooter.profile.guns):
        first, last = 0, len(shooter.arms) if gun == 0 else int(shooter.has_gun)
        taken, shots = 0, 1
        while taken < shots:
            shot = declare(dice, game, shooter, first, last)
            if shot is None:
                return
            place = int(shot.amount)
            take_shot(dice, game, shooter, shooter.arms[place], shot)
            first, last, taken, shots = place, place + 1, taken + 1, shooter.arms[place].weapon.shots


@inline
def take_shot(dice: Dice, game: Battle, shooter: Combatant, arm: Arm, shot: Option) -> None:
    army, target, at_building = game.armies[shooter.side], game.figures[shot.target], shot.kind == AT_BUILDING
    dice.trace("shot", shooter, target)
    shots = army.building_shots if at_building else arm.shots
    shots.value += 1
    if arm.weapon.burst and not at_building:
        fire_burst(dice, game, shooter, arm, target, int(shot.y))
        return
    for _ in range(arm.weapon.dice):
        if at_building:
            shell_building(dice, game, shooter, arm.weapon, target)
        elif arm.weapon.blast != NO_BLAST:
            fire_blast(dice, game, shooter, arm, target)
        else:
            fire_at(dice, game, shooter, arm, target, 0)


@inline
def needed(game: Battle, shooter: Combatant, weapon: Weapon, target: Combatant, radius: int) -> int:
    """The roll that hits, given who has cover from whom."""
    target_cover = has_cover(target, shooter.x, shooter.y)
    shooter_cover = not target_cover and has_cover(shooter, target.x, target.y)  # it tells only on one in the open
    return roll_needed(game.rules, weapon, shooter_cover, target_cover, radius)


def fire_at(dice: Dice, game: Battle, shooter: Combatant, arm: Arm, target: Combatant, radius: int) -> None:
    roll, struck = needed(game, shooter, arm.weapon, target, radius), target.profile
    result = shoot(dice, game.rules, shooter.profile.training, roll, arm.weapon, struck.armour, struck.kind)
    verb = "throws its" if arm.weapon.thrown else "fires its"
    dice.note("{} {} {} at {}, on {}+: {}", shooter, verb, arm.weapon, target, roll, result)
    suffer(game, result, shooter, arm.weapon, target, arm.kills)


def fire_burst(dice: Dice, game: Battle, shooter: Combatant, arm: Arm, target: Combatant, radius: int) -> None:
    game.armies[shooter.side].repeater_inches.value += radius
    dice.trace("blast", target, radius)
    dice.note('{} picks a radius of {}" round {}', shooter, radius, target)
    for figure in game.figures:
        if in_range(target, figure, radius) and in_line_of_fire(game.rules, shooter, figure):
            for _ in range(arm.weapon.dice):
                fire_at(dice, game, shooter, arm, figure, radius)


def fire_blast(dice: Dice, game: Battle, shooter: Combatant, arm: Arm, target: Combatant) -> None:
    rules, weapon = game.rules, arm.weapon
    roll, verb = needed(game, shooter, weapon, target, 0), "throws its" if weapon.thrown else "fires its"
    if not hits(dice, rules, shooter.profile.training, roll):
        dice.note("{} {} {} at {}, on {}+: miss", shooter, verb, weapon, target, roll)
        return
    dice.trace("blast", target, weapon.blast)
    dice.note("{} {} {} at {}, on {}+: hit", shooter, verb, weapon, target, roll)
    for enemy in game.armies[target.side].figures:
        if enemy.state == State.STANDING and in_range(target, enemy, weapon.blast):
            result = take_hit(dice, rules, weapon, enemy.profile.armour, enemy.profile.kind)
            dice.note("{} is in the blast: {}", enemy, result)
            suffer(game, result, shooter, weapon, enemy, arm.kills)


def shell_building(dice: Dice, game: Battle, shooter: Combatant, weapon: Weapon, target: Combatant) -> None:
    """A shot at the section that the target is in."""
    rules, roll = game.rules, roll_at_building(game.rules, weapon)
    building = target.ground.shapes[building_at(target.ground, target.x, target.y)]
    if not hits(dice, rules, shooter.profile.training, roll):
        dice.note("{} fires its {} at {}, on {}+: miss", shooter, weapon, building, roll)
        return
    dice.trace("blast", target, min(building.half_width, building.half_depth))
    dice.note("{} fires its {} at {}, on {}+: hit", shooter, weapon, building, roll)
    for enemy in game.armies[target.side].figures:
        if enemy.state == State.STANDING and enemy.section == target.section:
            result = take_hit_indoors(dice, rules, game.small_arms, enemy.profile.armour)
            dice.note("{} is in that section: {}", enemy, result)
            suffer(game, result, shooter, game.small_arms, enemy, game.armies[shooter.side].building_kills)


def suffer(game: Battle, result: Shot, shooter: Combatant, weapon: Weapon, target: Combatant, kills: Counter) -> None:
    """The first failed save of a phase takes the credit."""
    if weapon.effect == Effect.PIN and result != Shot.MISS and can_harm(game.rules, weapon, target.profile.kind):
        target.shaken = True
    if result == Shot.CASUALTY and not target.fallen:
        target.fallen, game.casualties[game.fallen] = True, target
        game.fallen += 1
        if target.side != shooter.side:
            shooter.kills.value += 1
            kills.value += 1
