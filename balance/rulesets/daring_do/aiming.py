"""What a player shoots at. Shots are declared without knowing how the others of the phase turn out."""

from balance.dice import Dice
from balance.rulesets.daring_do.judgement import chance
from balance.rulesets.daring_do.moving import friends_near
from balance.rulesets.daring_do.rules import Rules, Weapon, hit_on, range_of, repeater_hit_on
from balance.rulesets.daring_do.state import NONE, Army, Battle, Fighter, has_cover
from balance.rulesets.daring_do.tactics import at_random
from balance.table import HAIR, NOWHERE, Shelter, State, gap, in_sight

BYSTANDER = 0.7  # each further enemy in a blast, against the target's 1
FURTHEST = 10**9


def needed(rules: Rules, shooter: Fighter, target: Fighter, radius: int) -> int:
    """The roll that hits, given who has cover from whom."""
    shooter_cover, target_cover = has_cover(shooter, target.x, target.y), has_cover(target, shooter.x, shooter.y)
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
    rules, aim, gun, accuracy = battle.rules, battle.aim, shooter.profile.weapon, shooter.judged.accuracy
    enemies = battle.armies[1 - shooter.side]
    whim = dice.whim() if at_random(dice, battle.armies[shooter.side].tactic) else -1.0
    at_best = max(accuracy[0], accuracy[shooter.shelter != Shelter.OPEN], accuracy[2])
    aim.target, most, kill = NONE, 0.0, 0.0
    for index, enemy in enumerate(enemies.figures):
        if enemy.state != State.STANDING:
            continue
        apart = gap(shooter, enemy) - HAIR
        weapon, direct, indoors = gun, payload(rules, gun, enemy, apart), 0.0
        if may_throw and payload(rules, Weapon.GRENADE, enemy, apart) > direct:
            weapon, direct = Weapon.GRENADE, payload(rules, Weapon.GRENADE, enemy, apart)
        if gun == Weapon.DESTROYER and enemy.section != NOWHERE:
            indoors = payload(rules, Weapon.SMALL_ARMS, enemy, apart) * (1.0 + enemy.roommates)
            indoors *= chance(shooter.die, rules.hit_building)
        prize = enemy.worth * enemy.survival + HAIR
        hope = direct * (accuracy[2] if enemy.shelter == Shelter.ALL_ROUND else at_best)
        hopeful = whim >= 0.0 or prize * max(hope, indoors) > most
        if hopeful and in_sight(shooter.ground, shooter.x, shooter.y, enemy.x, enemy.y):
            hit = chance(shooter.die, needed(rules, shooter, enemy, 0))
            value = prize * max(direct * hit, indoors)
            if whim >= 0.0 and value > 0.0:
                value = 1.0 + (enemy.luck + whim) % 1.0
            if value > most:
                aim.target, aim.at_building, most = index, indoors > direct * hit, value
                aim.weapon = gun if aim.at_building else weapon
                kill = hit * enemy.judged.frailty[weapon]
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
    return target.judged.frailty[weapon] * (1.0 + spread * target.crowd) * (apart <= range_of(rules, weapon))


def best_radius(battle: Battle, shooter: Fighter, target: Fighter) -> int:
    """The repeater radius that pays best. Only a radius that takes in another figure can pay better than the last."""
    rules = battle.rules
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
                    hit = chance(shooter.die, needed(rules, shooter, figure, radius))
                    gain = -1.0 if figure.side == shooter.side else figure.survival
                    pays += hit * figure.judged.frailty[Weapon.REPEATER] * figure.worth * gain
        if pays > most:
            best, most = radius, pays
        radius = wider
    return best
