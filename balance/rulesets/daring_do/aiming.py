"""What a player shoots at. Shots are declared without knowing how the others of the phase turn out."""

from balance.dice import Dice
from balance.rulesets.daring_do.judgement import accuracy, at_random, bite, worth
from balance.rulesets.daring_do.moving import friends_near
from balance.rulesets.daring_do.rules import Rules, Weapon, hit_on, repeater_hit_on
from balance.rulesets.daring_do.state import NONE, Army, Battle, Fighter
from balance.table import HAIR, NOWHERE, State, gap, in_cover, in_sight

BYSTANDER = 0.7  # each further enemy in a blast, against the target's 1
FURTHEST = 10**9


def needed(rules: Rules, shooter: Fighter, target: Fighter, radius: int) -> int:
    """The roll that hits, given who has cover from whom."""
    shooter_cover = in_cover(shooter.ground, shooter.x, shooter.y, target.x, target.y)
    target_cover = in_cover(target.ground, target.x, target.y, shooter.x, shooter.y)
    return repeater_hit_on(rules, shooter_cover, target_cover, radius)


def in_line_of_fire(rules: Rules, shooter: Fighter, figure: Fighter) -> bool:
    """Whether a repeater rolls against this figure if it is within the radius."""
    if figure.state != State.STANDING or figure is shooter:
        return False
    return figure.side != shooter.side or rules.repeater_hits_friends


def survey_targets(rules: Rules, army: Army) -> None:
    for figure in army.figures:
        if figure.state == State.STANDING:
            figure.survival = 1.0
            figure.crowd = friends_near(figure, army, figure.x, figure.y, rules.grenade_radius)
            figure.roommates = 0
            if figure.section != NOWHERE:
                for other in army.figures:
                    if other.section == figure.section and other.state == State.STANDING and other is not figure:
                        figure.roommates += 1


def declare(dice: Dice, battle: Battle, shooter: Fighter, may_throw: bool) -> None:
    """Leave one gun's shot in `battle.aim`, with the target `NONE` if nothing in sight can be harmed."""
    rules, aim, gun = battle.rules, battle.aim, shooter.profile.weapon
    army, enemies = battle.armies[shooter.side], battle.armies[1 - shooter.side]
    whim = dice.whim() if at_random(dice, army) else -1.0
    easiest = min(
        hit_on(rules, True, False), hit_on(rules, False, False), hit_on(rules, False, True), rules.hit_building
    )
    aim.target, most, kill = NONE, 0.0, 0.0
    for index, enemy in enumerate(enemies.figures):
        if enemy.state != State.STANDING:
            continue
        apart = gap(shooter, enemy)
        weapon = gun
        if may_throw and (
            gun == Weapon.NONE or payload(rules, Weapon.GRENADE, enemy, apart) > payload(rules, gun, enemy, apart)
        ):
            weapon = Weapon.GRENADE
        direct, indoors = payload(rules, weapon, enemy, apart), 0.0
        if gun == Weapon.DESTROYER and enemy.section != NOWHERE:
            indoors = bite(rules, Weapon.SMALL_ARMS, enemy, apart) * (1.0 + enemy.roommates)
        prize = worth(army, enemy) * enemy.survival + HAIR
        if whim >= 0.0:
            prize = 1.0 + enemy.luck + whim if enemy.luck + whim < 1.0 else enemy.luck + whim
        elif prize * max(direct, indoors) * accuracy(shooter, easiest) <= most:
            continue
        if in_sight(shooter.ground, shooter.x, shooter.y, enemy.x, enemy.y):
            chance = accuracy(shooter, needed(rules, shooter, enemy, 0))
            direct, indoors = direct * chance, indoors * accuracy(shooter, rules.hit_building)
            pays = max(direct, indoors)
            value = prize if whim >= 0.0 and pays > 0.0 else prize * pays
            if value > most:
                aim.target, aim.at_building, most = index, indoors > direct, value
                aim.weapon = gun if aim.at_building else weapon
                kill = chance * enemy.frailty[weapon]
    if aim.target == NONE:
        return
    target = enemies.figures[aim.target]
    aim.radius = 0
    if aim.weapon == Weapon.REPEATER:
        aim.radius = dice.pick(3) if whim >= 0.0 else best_radius(battle, shooter, target)
    target.survival *= 1.0 - kill
    shooter.mark = aim.target


def payload(rules: Rules, weapon: Weapon, target: Fighter, apart: float) -> float:
    """Roughly the kills that a hit brings, bystanders included. A repeater's are harder to hit, so they count half."""
    spread = BYSTANDER if weapon == Weapon.GRENADE else 0.5 * BYSTANDER if weapon == Weapon.REPEATER else 0.0
    return bite(rules, weapon, target, apart) * (1.0 + spread * target.crowd)


def best_radius(battle: Battle, shooter: Fighter, target: Fighter) -> int:
    """The repeater radius that pays best. Only a radius that takes in another figure can pay better than the last."""
    rules, army = battle.rules, battle.armies[shooter.side]
    easiest = min(hit_on(rules, True, False), hit_on(rules, False, False), hit_on(rules, False, True))
    best, most, radius = 0, 0.0, 0
    while radius < FURTHEST and easiest + rules.repeater_penalty * radius <= shooter.die:
        pays, wider = 0.0, FURTHEST
        for figure in battle.figures:
            if in_line_of_fire(rules, shooter, figure):
                apart = gap(target, figure) - HAIR
                if apart > radius:
                    wider = min(wider, int(apart) + 1)
                else:
                    kills = accuracy(shooter, needed(rules, shooter, figure, radius)) * figure.frailty[Weapon.REPEATER]
                    pays += kills * worth(army, figure) * (-1.0 if figure.side == shooter.side else figure.survival)
        if pays > most:
            best, most = radius, pays
        radius = wider
    return best
