"""Where a player moves a figure: a few places are scored against the enemies that matter most to it."""

from balance.dice import Dice
from balance.rulesets.daring_do.rules import Rules
from balance.rulesets.daring_do.state import NONE, TOUCHING, Army, Battle, Fighter, has_cover
from balance.rulesets.daring_do.tactics import at_random
from balance.table import (
    COMPASS,
    HAIR,
    Shelter,
    State,
    distance,
    in_sight,
    is_free,
    is_sheltered,
    path_is_clear,
    shelter_at,
    toward,
)

WORST = -1e18
PULL = 0.007  # for each inch
UNARMED_PULL = 8.0  # times as strong, for a figure that must get closer to do any harm
CHARGE_RISK = 0.3  # an enemy that could charge has other victims too
CROWDING = 0.005  # for each friend that one blast would catch as well
ALONG, ACROSS = COMPASS[3]  # a swerve, wide enough to clear a base that is straight ahead


def firepower(rules: Rules, shooter: Fighter, target: Fighter, apart: float) -> float:
    matchup = shooter.judged.versus[target.judged.number]
    return matchup.firepower[(apart <= rules.gun_range + HAIR) + 2 * (apart <= rules.grenade_range + HAIR)]


def plan_move(dice: Dice, battle: Battle, figure: Fighter, army: Army, enemies: Army) -> None:
    """Leave the goal of the figure's move in `battle.plan`."""
    plan = battle.plan
    plan.x, plan.y, plan.score = figure.x, figure.y, WORST
    if at_random(dice, army.tactic):
        wander(dice, battle, figure)
        return
    hunting = watch(battle, figure, enemies)
    quarry = enemies.figures[plan.watched[0]]
    apart = max(distance(figure.x, figure.y, quarry.x, quarry.y), HAIR)
    dx, dy = (quarry.x - figure.x) / apart, (quarry.y - figure.y) / apart
    touch, move = figure.radius + quarry.radius, figure.move
    set_mood(battle, army, hunting, firepower(battle.rules, figure, quarry, apart - touch) > 0.0)
    contact_x, contact_y = quarry.x - dx * touch, quarry.y - dy * touch
    plan.ahead_x, plan.ahead_y = toward(figure.ground, figure.x, figure.y, contact_x, contact_y, move)

    weigh(battle, figure, army, enemies, figure.x, figure.y)
    seek_cover(dice, battle, figure, army, enemies)
    if weigh(battle, figure, army, enemies, plan.ahead_x, plan.ahead_y):
        if not can_go_straight(figure, plan.x, plan.y):
            plan.x, plan.y = contact_x, contact_y  # so that the figure walks the same route
    elif figure.shelter == Shelter.OPEN or apart - touch <= move:
        across = ACROSS if figure.luck < 0.5 else -ACROSS
        aside_x, aside_y = dx * ALONG - dy * across, dy * ALONG + dx * across
        x, y = figure.x + move * aside_x, figure.y + move * aside_y
        if apart - touch <= move:
            x, y = quarry.x - touch * aside_x, quarry.y - touch * aside_y
        consider(battle, figure, army, enemies, x, y)
    if not hunting or apart - touch <= quarry.move:
        consider(battle, figure, army, enemies, figure.x - move * dx, figure.y - move * dy)


def watch(battle: Battle, figure: Fighter, enemies: Army) -> bool:
    """Pick out the figure's quarry, and its last target or else its worst threat. False if it can harm nobody."""
    watched, judged = battle.plan.watched, figure.judged
    quarry, threat, most_tempting, most_feared = NONE, NONE, 0.0, 0.0
    for index, enemy in enumerate(enemies.figures):
        dx, dy = enemy.x - figure.x, enemy.y - figure.y
        nearness = (enemy.state == State.STANDING) / (dx * dx + dy * dy + figure.move * figure.move + 1.0)
        tempting = judged.versus[enemy.judged.number].appeal * enemy.worth * nearness
        feared = (enemy.judged.versus[judged.number].threat + 0.01) * nearness
        quarry, most_tempting = index if tempting > most_tempting else quarry, max(tempting, most_tempting)
        threat, most_feared = index if feared > most_feared else threat, max(feared, most_feared)
    watched[0] = threat if quarry == NONE else quarry
    mark = figure.mark
    other = mark if mark != NONE and mark != watched[0] and enemies.figures[mark].state == State.STANDING else threat
    watched[1] = NONE if other == watched[0] else other
    return quarry != NONE


def set_mood(battle: Battle, army: Army, hunting: bool, in_range: bool) -> None:
    """Players press harder as the game wears on."""
    plan, tactic, turns = battle.plan, army.tactic, battle.record.turns
    urgency = 1.0 + tactic.impatience * turns * turns / 32.0
    plan.caution = tactic.caution / urgency
    plan.pull = tactic.advance * PULL * urgency * (1.0 if in_range else UNARMED_PULL) if hunting else 0.0


def seek_cover(dice: Dice, battle: Battle, figure: Fighter, army: Army, enemies: Army) -> None:
    """Consider some cover within reach, more likely the further forward, or a place beside it if it is taken."""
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


def can_go_straight(figure: Fighter, x: float, y: float) -> bool:
    in_reach = distance(figure.x, figure.y, x, y) <= figure.move + HAIR
    return in_reach and path_is_clear(figure.ground, figure.x, figure.y, x, y, figure.radius)


def consider(battle: Battle, figure: Fighter, army: Army, enemies: Army, x: float, y: float) -> None:
    if can_go_straight(figure, x, y):
        weigh(battle, figure, army, enemies, x, y)


def weigh(battle: Battle, figure: Fighter, army: Army, enemies: Army, x: float, y: float) -> bool:
    """Make this place the plan if it is free and the best so far, and say whether it was."""
    plan, rules, tactic, judged = battle.plan, battle.rules, army.tactic, figure.judged
    shelter = shelter_at(figure.ground, x, y)
    shot, danger, brawl = 0.0, 0.0, 0.0
    for index in plan.watched:
        if index == NONE:
            break
        enemy = enemies.figures[index]
        apart = distance(x, y, enemy.x, enemy.y) - figure.radius - enemy.radius
        if in_sight(figure.ground, x, y, enemy.x, enemy.y):
            ours = is_sheltered(figure.ground, shelter, x, y, enemy.x, enemy.y)
            theirs = has_cover(enemy, x, y)
            shot = max(shot, judged.accuracy[ours + 2 * theirs] * firepower(rules, figure, enemy, apart) * enemy.worth)
            danger += enemy.judged.accuracy[theirs + 2 * ours] * firepower(rules, enemy, figure, apart)
        if apart <= enemy.move and figure.fights and enemy.fights:
            won, lost = judged.versus[enemy.judged.number].melee, enemy.judged.versus[judged.number].melee
            if apart <= TOUCHING:
                brawl += tactic.charge + won * enemy.worth - lost * (1.0 + tactic.priority * judged.menace)
            else:
                danger += CHARGE_RISK * max(lost - won, 0.0)
    score = tactic.aggression * shot + brawl - plan.caution * danger
    score -= plan.pull * distance(x, y, plan.ahead_x, plan.ahead_y)
    if score > plan.score and enemies.has_blasts:
        score -= tactic.spacing * CROWDING * friends_near(figure, army, x, y, rules.grenade_radius)
    if score > plan.score and ((x == figure.x and y == figure.y) or is_free(battle.figures, figure, x, y)):
        plan.x, plan.y, plan.score = x, y, score
        return True
    return False


def friends_near(figure: Fighter, army: Army, x: float, y: float, reach: float) -> int:
    count = 0
    for friend in army.figures:
        dx, dy, near = friend.x - x, friend.y - y, reach + figure.radius + friend.radius + HAIR
        count += (dx * dx + dy * dy <= near * near) & (friend.state == State.STANDING) & (friend is not figure)
    return count


def wander(dice: Dice, battle: Battle, figure: Fighter) -> None:
    dx, dy = COMPASS[dice.pick(len(COMPASS))]
    length = figure.move * dice.whim()
    x, y = figure.x + dx * length, figure.y + dy * length
    if can_go_straight(figure, x, y) and is_free(battle.figures, figure, x, y):
        battle.plan.x, battle.plan.y = x, y
