"""A player's choices: where a figure moves, and what it shoots at.

A few places are scored against the enemies that matter most to the figure. Shots are declared without knowing how the
others of the phase turn out.
"""

from balance.dice import Dice
from balance.rulesets.daring_do.heuristics import chance
from balance.rulesets.daring_do.rules import Rules, Weapon, hit_on, range_of
from balance.rulesets.daring_do.state import (
    NONE,
    TOUCHING,
    Battle,
    Combatant,
    SideState,
    has_cover,
    in_line_of_fire,
    needed,
)
from balance.rulesets.daring_do.tactics import Tactic
from balance.table import (
    COMPASS,
    HAIR,
    NOWHERE,
    Shelter,
    State,
    distance,
    gap,
    gap_from,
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
BYSTANDER = 0.7  # each further enemy in a blast, against the target's 1
FURTHEST = 10**9
ALONG, ACROSS = COMPASS[3]  # a swerve, wide enough to clear a base that is straight ahead


def at_random(dice: Dice, tactic: Tactic) -> bool:
    return tactic.randomness > 0.0 and dice.whim() < tactic.randomness


def firepower(rules: Rules, shooter: Combatant, target: Combatant, apart: float) -> float:
    matchup = shooter.rating.versus[target.rating.number]
    return matchup.firepower[(apart <= rules.gun_range + HAIR) + 2 * (apart <= rules.grenade_range + HAIR)]


def plan_move(dice: Dice, game: Battle, figure: Combatant, army: SideState, enemies: SideState) -> None:
    """Leave the goal of the figure's move in `game.plan`."""
    plan = game.plan
    plan.x, plan.y, plan.score = figure.x, figure.y, WORST
    if at_random(dice, army.tactic):
        wander(dice, game, figure)
        return
    hunting = watch(game, figure, enemies)
    quarry = enemies.figures[plan.watched[0]]
    apart = max(distance(figure.x, figure.y, quarry.x, quarry.y), HAIR)
    dx, dy = (quarry.x - figure.x) / apart, (quarry.y - figure.y) / apart
    touch, move = figure.radius + quarry.radius, figure.move
    set_mood(game, army, hunting, firepower(game.rules, figure, quarry, apart - touch) > 0.0)
    contact_x, contact_y = quarry.x - dx * touch, quarry.y - dy * touch
    plan.ahead_x, plan.ahead_y = toward(figure.ground, figure.x, figure.y, contact_x, contact_y, move)

    weigh(game, figure, army, enemies, figure.x, figure.y)
    seek_cover(dice, game, figure, army, enemies)
    if weigh(game, figure, army, enemies, plan.ahead_x, plan.ahead_y):
        if not can_go_straight(figure, plan.x, plan.y):
            plan.x, plan.y = contact_x, contact_y  # so that the figure walks the same route
    elif figure.shelter == Shelter.OPEN or apart - touch <= move:
        across = ACROSS if figure.luck < 0.5 else -ACROSS
        aside_x, aside_y = dx * ALONG - dy * across, dy * ALONG + dx * across
        x, y = figure.x + move * aside_x, figure.y + move * aside_y
        if apart - touch <= move:
            x, y = quarry.x - touch * aside_x, quarry.y - touch * aside_y
        consider(game, figure, army, enemies, x, y)
    if not hunting or apart - touch <= quarry.move:
        consider(game, figure, army, enemies, figure.x - move * dx, figure.y - move * dy)


def watch(game: Battle, figure: Combatant, enemies: SideState) -> bool:
    """Pick out the figure's quarry, and its last target or else its worst threat. False if it can harm nobody."""
    watched, rating = game.plan.watched, figure.rating
    quarry, threat, most_tempting, most_feared = NONE, NONE, 0.0, 0.0
    for index, enemy in enumerate(enemies.figures):
        dx, dy = enemy.x - figure.x, enemy.y - figure.y
        nearness = (enemy.state == State.STANDING) / (dx * dx + dy * dy + figure.move * figure.move + 1.0)
        tempting = rating.versus[enemy.rating.number].appeal * enemy.worth * nearness
        feared = (enemy.rating.versus[rating.number].threat + 0.01) * nearness
        quarry, most_tempting = index if tempting > most_tempting else quarry, max(tempting, most_tempting)
        threat, most_feared = index if feared > most_feared else threat, max(feared, most_feared)
    watched[0] = threat if quarry == NONE else quarry
    mark = figure.mark
    other = mark if mark != NONE and mark != watched[0] and enemies.figures[mark].state == State.STANDING else threat
    watched[1] = NONE if other == watched[0] else other
    return quarry != NONE


def set_mood(game: Battle, army: SideState, hunting: bool, in_range: bool) -> None:
    """Players press harder as the game wears on."""
    plan, tactic, turns = game.plan, army.tactic, game.record.turns
    urgency = 1.0 + tactic.impatience * turns * turns / 32.0
    plan.caution = tactic.caution / urgency
    plan.pull = tactic.advance * PULL * urgency * (1.0 if in_range else UNARMED_PULL) if hunting else 0.0


def seek_cover(dice: Dice, game: Battle, figure: Combatant, army: SideState, enemies: SideState) -> None:
    """Consider some cover within reach, more likely the further forward, or a place beside it if it is taken."""
    plan, best, least = game.plan, NONE, -WORST
    for index, spot in enumerate(figure.ground.cover_spots):
        dx, dy = spot.x - figure.x, spot.y - figure.y
        if dx * dx + dy * dy <= figure.move * figure.move:
            detour = distance(spot.x, spot.y, plan.ahead_x, plan.ahead_y) * (1.0 + dice.whim())
            if detour < least:
                best, least = index, detour
    if best != NONE:
        x, y = figure.ground.cover_spots[best].x, figure.ground.cover_spots[best].y
        if not is_free(game.figures, figure, x, y):
            dx, dy = COMPASS[dice.pick(len(COMPASS))]
            x, y = x + 2.5 * figure.radius * dx, y + 2.5 * figure.radius * dy
        consider(game, figure, army, enemies, x, y)


def can_go_straight(figure: Combatant, x: float, y: float) -> bool:
    in_reach = distance(figure.x, figure.y, x, y) <= figure.move + HAIR
    return in_reach and path_is_clear(figure.ground, figure.x, figure.y, x, y, figure.radius)


def consider(game: Battle, figure: Combatant, army: SideState, enemies: SideState, x: float, y: float) -> None:
    if can_go_straight(figure, x, y):
        weigh(game, figure, army, enemies, x, y)


def weigh(game: Battle, figure: Combatant, army: SideState, enemies: SideState, x: float, y: float) -> bool:
    """Make this place the plan if it is free and the best so far, and say whether it was."""
    plan, rules, tactic, rating = game.plan, game.rules, army.tactic, figure.rating
    shelter = shelter_at(figure.ground, x, y)
    shot, danger, brawl = 0.0, 0.0, 0.0
    for index in plan.watched:
        if index == NONE:
            break
        enemy = enemies.figures[index]
        apart = gap_from(x, y, figure, enemy)
        if in_sight(figure.ground, x, y, enemy.x, enemy.y):
            ours = is_sheltered(figure.ground, shelter, x, y, enemy.x, enemy.y)
            theirs = has_cover(enemy, x, y)
            shot = max(shot, rating.accuracy[ours + 2 * theirs] * firepower(rules, figure, enemy, apart) * enemy.worth)
            danger += enemy.rating.accuracy[theirs + 2 * ours] * firepower(rules, enemy, figure, apart)
        if apart <= enemy.move and figure.fights and enemy.fights:
            won, lost = rating.versus[enemy.rating.number].melee, enemy.rating.versus[rating.number].melee
            if apart <= TOUCHING:
                brawl += tactic.charge + won * enemy.worth - lost * (1.0 + tactic.priority * rating.menace)
            else:
                danger += CHARGE_RISK * max(lost - won, 0.0)
    score = tactic.aggression * shot + brawl - plan.caution * danger
    score -= plan.pull * distance(x, y, plan.ahead_x, plan.ahead_y)
    if score > plan.score and enemies.has_blasts:
        score -= tactic.spacing * CROWDING * friends_near(figure, army, x, y, rules.grenade_radius)
    if score > plan.score and ((x == figure.x and y == figure.y) or is_free(game.figures, figure, x, y)):
        plan.x, plan.y, plan.score = x, y, score
        return True
    return False


def friends_near(figure: Combatant, army: SideState, x: float, y: float, reach: float) -> int:
    count = 0
    for friend in army.figures:
        dx, dy, near = friend.x - x, friend.y - y, reach + figure.radius + friend.radius + HAIR
        count += (dx * dx + dy * dy <= near * near) & (friend.state == State.STANDING) & (friend is not figure)
    return count


def wander(dice: Dice, game: Battle, figure: Combatant) -> None:
    dx, dy = COMPASS[dice.pick(len(COMPASS))]
    length = figure.move * dice.whim()
    x, y = figure.x + dx * length, figure.y + dy * length
    if can_go_straight(figure, x, y) and is_free(game.figures, figure, x, y):
        game.plan.x, game.plan.y = x, y


def size_up_targets(rules: Rules, army: SideState) -> None:
    for figure in army.figures:
        if figure.state == State.STANDING:
            figure.survival = 1.0
            figure.crowd = friends_near(figure, army, figure.x, figure.y, rules.grenade_radius)
            figure.roommates = 0
            if figure.section != NOWHERE:
                for other in army.figures:
                    if other.section == figure.section and other.state == State.STANDING and other is not figure:
                        figure.roommates += 1


def declare(dice: Dice, game: Battle, shooter: Combatant, may_throw: bool) -> None:
    """Leave one gun's shot in `game.aim`, with the target `NONE` if nothing in sight can be harmed."""
    rules, aim, gun, accuracy = game.rules, game.aim, shooter.profile.weapon, shooter.rating.accuracy
    enemies = game.armies[1 - shooter.side]
    whim = dice.whim() if at_random(dice, game.armies[shooter.side].tactic) else -1.0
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
                kill = hit * enemy.rating.frailty[weapon]
    if aim.target == NONE:
        return
    target = enemies.figures[aim.target]
    aim.radius = 0
    if aim.weapon == Weapon.REPEATER:
        aim.radius = dice.pick(3) if whim >= 0.0 else best_radius(game, shooter, target)
    target.survival *= 1.0 - kill
    shooter.mark = aim.target


def payload(rules: Rules, weapon: Weapon, target: Combatant, apart: float) -> float:
    """Roughly the kills that a hit brings, bystanders included. A repeater's are harder to hit, so they count half."""
    spread = BYSTANDER if weapon == Weapon.GRENADE else 0.5 * BYSTANDER if weapon == Weapon.REPEATER else 0.0
    return target.rating.frailty[weapon] * (1.0 + spread * target.crowd) * (apart <= range_of(rules, weapon))


def best_radius(game: Battle, shooter: Combatant, target: Combatant) -> int:
    """The repeater radius that pays best. Only a radius that takes in another figure can pay better than the last."""
    rules = game.rules
    easiest = min(hit_on(rules, True, False), hit_on(rules, False, False), hit_on(rules, False, True))
    best, most, radius = 0, 0.0, 0
    while radius < FURTHEST and easiest + rules.repeater_penalty * radius <= shooter.die:
        pays, wider = 0.0, FURTHEST
        for figure in game.figures:
            if in_line_of_fire(rules, shooter, figure):
                apart = gap(target, figure) - HAIR
                if apart > radius:
                    wider = min(wider, int(apart) + 1)
                else:
                    hit = chance(shooter.die, needed(rules, shooter, figure, radius))
                    gain = -1.0 if figure.side == shooter.side else figure.survival
                    pays += hit * figure.rating.frailty[Weapon.REPEATER] * figure.worth * gain
        if pays > most:
            best, most = radius, pays
        radius = wider
    return best
