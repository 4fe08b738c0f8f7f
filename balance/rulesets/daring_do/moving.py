"""Where a player moves a figure: a few places are scored against the enemies that matter most to it."""

from balance.dice import Dice
from balance.rulesets.daring_do.judgement import accuracy, at_random, firepower, melee_odds, worth
from balance.rulesets.daring_do.rules import hit_on
from balance.rulesets.daring_do.state import NONE, TOUCHING, Army, Battle, Fighter
from balance.table import COMPASS, HAIR, State, distance, in_cover, in_sight, is_free, toward

WORST = -1e18
PULL = 0.01  # for each inch
UNARMED_PULL = 8.0  # times as strong, for a figure that must get closer to do any harm
CHARGE_RISK = 0.3  # an enemy that could charge has other victims too
CROWDING = 0.02  # for each friend that one blast would catch as well
SWERVES = (0, 3, 13)  # headings of the compass, counted from straight ahead


def plan_move(dice: Dice, battle: Battle, figure: Fighter, army: Army, enemies: Army) -> None:
    """Leave the goal of the figure's move in `battle.plan`."""
    plan = battle.plan
    plan.x, plan.y, plan.score = figure.x, figure.y, WORST
    if at_random(dice, army):
        wander(dice, battle, figure)
        return
    hunting = watch(battle, figure, army, enemies)
    quarry = enemies.figures[plan.watched[0]]
    apart = max(distance(figure.x, figure.y, quarry.x, quarry.y), HAIR)
    dx, dy = (quarry.x - figure.x) / apart, (quarry.y - figure.y) / apart
    touch = figure.radius + quarry.radius
    plan.ahead_x, plan.ahead_y = toward(
        figure.ground, figure.x, figure.y, quarry.x - dx * touch, quarry.y - dy * touch, figure.move
    )
    set_mood(battle, figure, army, quarry, hunting)

    weigh(battle, figure, army, enemies, figure.x, figure.y, figure.x, figure.y)
    seek_cover(dice, battle, figure, army, enemies)
    # Head for the quarry's base: straight on, or round either side if that is no good or it is within reach.
    stride = touch if apart - touch <= figure.move else max(apart - figure.move, touch)
    for swerve in SWERVES:
        along, across = COMPASS[swerve]
        if swerve == 0 or stride == touch:
            x, y = quarry.x - touch * (dx * along - dy * across), quarry.y - touch * (dy * along + dx * across)
        else:
            x, y = (
                figure.x + figure.move * (dx * along - dy * across),
                figure.y + figure.move * (dy * along + dx * across),
            )
        if swerve == 0 or (swerve < 8) == (figure.luck < 0.5) or stride == touch:
            consider(battle, figure, army, enemies, x, y)
    if not hunting or apart - touch <= quarry.move:
        consider(battle, figure, army, enemies, figure.x - dx * figure.move, figure.y - dy * figure.move)


def watch(battle: Battle, figure: Fighter, army: Army, enemies: Army) -> bool:
    """Pick out the figure's quarry, its worst threat and its last target. False if it can harm nobody."""
    rules, watched = battle.rules, battle.plan.watched
    quarry, threat, most_tempting, most_feared = NONE, NONE, 0.0, WORST
    for index, enemy in enumerate(enemies.figures):
        if enemy.state == State.STANDING:
            apart = distance(figure.x, figure.y, enemy.x, enemy.y)
            nearness = 1.0 / (apart + figure.move + 1.0)
            harm = max(firepower(rules, figure, enemy, 0.0), 0.5 * melee_odds(rules, figure, enemy))
            tempting = harm * worth(army, enemy) * nearness * nearness
            feared = (firepower(rules, enemy, figure, apart) + (0.5 if apart <= enemy.move else 0.01)) * nearness
            if tempting > most_tempting:
                quarry, most_tempting = index, tempting
            if feared > most_feared:
                threat, most_feared = index, feared
    watched[0] = threat if quarry == NONE else quarry
    watched[1] = NONE if threat == watched[0] else threat
    mark = figure.mark
    is_new = mark != NONE and mark != watched[0] and mark != threat
    watched[2] = mark if is_new and enemies.figures[mark].state == State.STANDING else NONE
    return quarry != NONE


def set_mood(battle: Battle, figure: Fighter, army: Army, quarry: Fighter, hunting: bool) -> None:
    """Players press harder as the game wears on."""
    plan, tactic = battle.plan, army.tactic
    turns = battle.record.turns
    urgency = 1.0 + tactic.impatience * turns * turns / 16.0
    plan.caution = tactic.caution / urgency
    plan.pull = tactic.advance * PULL * urgency if hunting else 0.0
    apart = distance(figure.x, figure.y, quarry.x, quarry.y) - figure.radius - quarry.radius
    if firepower(battle.rules, figure, quarry, apart) == 0.0:
        plan.pull *= UNARMED_PULL


def seek_cover(dice: Dice, battle: Battle, figure: Fighter, army: Army, enemies: Army) -> None:
    """Consider the cover within reach that is furthest forward, or a place beside it if it is taken."""
    plan, best, least = battle.plan, NONE, -WORST
    for index, spot in enumerate(figure.ground.cover_spots):
        dx, dy = spot.x - figure.x, spot.y - figure.y
        if dx * dx + dy * dy <= figure.move * figure.move:
            detour = distance(spot.x, spot.y, plan.ahead_x, plan.ahead_y) * (1.0 + dice.whim())
            if detour < least:
                best, least = index, detour
    if best != NONE:
        x, y = figure.ground.cover_spots[best].x, figure.ground.cover_spots[best].y
        if not is_free(battle.figures, figure, x, y):
            dx, dy = COMPASS[dice.pick(len(COMPASS))]
            x, y = x + 2.5 * figure.radius * dx, y + 2.5 * figure.radius * dy
        consider(battle, figure, army, enemies, x, y)


def consider(battle: Battle, figure: Fighter, army: Army, enemies: Army, goal_x: float, goal_y: float) -> None:
    x, y = toward(figure.ground, figure.x, figure.y, goal_x, goal_y, figure.move)
    weigh(battle, figure, army, enemies, x, y, goal_x, goal_y)


def weigh(
    battle: Battle, figure: Fighter, army: Army, enemies: Army, x: float, y: float, goal_x: float, goal_y: float
) -> None:
    """Make this goal the plan if the move towards it, which ends at (x, y), is the best so far."""
    plan, rules, tactic = battle.plan, battle.rules, army.tactic
    shot, danger, brawl = 0.0, 0.0, 0.0
    for index in plan.watched:
        if index == NONE:
            continue
        enemy = enemies.figures[index]
        apart = distance(x, y, enemy.x, enemy.y) - figure.radius - enemy.radius
        if in_sight(figure.ground, x, y, enemy.x, enemy.y):
            covered = in_cover(figure.ground, x, y, enemy.x, enemy.y)
            enemy_covered = in_cover(enemy.ground, enemy.x, enemy.y, x, y)
            kills = accuracy(figure, hit_on(rules, covered, enemy_covered)) * firepower(rules, figure, enemy, apart)
            shot = max(shot, kills * worth(army, enemy))
            danger += accuracy(enemy, hit_on(rules, enemy_covered, covered)) * firepower(rules, enemy, figure, apart)
        if apart <= enemy.move and figure.fights and enemy.fights:
            won, lost = melee_odds(rules, figure, enemy), melee_odds(rules, enemy, figure)
            if apart <= TOUCHING:
                brawl += tactic.charge + won * worth(army, enemy) - lost * worth(army, figure)
            else:
                danger += CHARGE_RISK * max(lost - won, 0.0)
    score = tactic.aggression * shot + brawl - plan.caution * danger
    score -= plan.pull * distance(x, y, plan.ahead_x, plan.ahead_y)
    if score > plan.score and enemies.has_blasts:
        score -= tactic.spacing * CROWDING * friends_near(figure, army, x, y, rules.grenade_radius)
    if score > plan.score and is_free(battle.figures, figure, x, y):
        plan.x, plan.y, plan.score = goal_x, goal_y, score


def friends_near(figure: Fighter, army: Army, x: float, y: float, reach: float) -> int:
    count = 0
    for friend in army.figures:
        dx, dy, near = friend.x - x, friend.y - y, reach + figure.radius + friend.radius + HAIR
        if dx * dx + dy * dy <= near * near and friend.state == State.STANDING and friend is not figure:
            count += 1
    return count


def wander(dice: Dice, battle: Battle, figure: Fighter) -> None:
    dx, dy = COMPASS[dice.pick(len(COMPASS))]
    length = figure.move * dice.whim()
    goal_x, goal_y = figure.x + dx * length, figure.y + dy * length
    x, y = toward(figure.ground, figure.x, figure.y, goal_x, goal_y, figure.move)
    if is_free(battle.figures, figure, x, y):
        battle.plan.x, battle.plan.y = goal_x, goal_y
