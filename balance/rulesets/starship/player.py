"""A player's decisions: which ship acts, where it flies and whom it attacks."""

import math

from balance.dice import Dice
from balance.rulesets.starship.rules import Mission, band_at, shift
from balance.rulesets.starship.state import Battle, Ship, SideState, inches_from, touches_base
from balance.table import (
    COMPASS,
    HAIR,
    State,
    distance,
    gap,
    in_sight,
    is_free,
    on_table,
    path_is_clear,
    toward,
    within,
)

WORST = -1e18
# Scores are in ships: destroying one for certain is worth 1.
HUNTING_PULL = 0.01  # for each inch
HAULING_PULL = 0.08
ARRIVAL = 0.5  # for loading or delivering cargo
YET_TO_ACT = 1.3  # an enemy destroyed before it acts also loses its attack
RISK_PER_CRATE = 0.2


def at_random(dice: Dice, fleet: SideState) -> bool:
    return fleet.tactic.randomness > 0.0 and dice.whim() < fleet.tactic.randomness


def harm(ship: Ship, enemy: Ship, band: int) -> float:
    """The share of the enemy's hull that an attack should take."""
    prospect = ship.prospects[enemy.stat - 1][band]
    return min(prospect.chance, prospect.damage / enemy.hull)


def rank_ships(dice: Dice, game: Battle, fleet: SideState, enemies: SideState) -> None:
    """Ships with a good attack in reach act first. Of the rest the slow go first, so that the fast can react."""
    for ship in fleet.ships:
        if ship.state != State.STANDING:
            continue
        ship.urgency = -0.001 * ship.stat
        for enemy in enemies.ships:
            if enemy.state == State.STANDING:
                nearest = gap(ship, enemy) - ship.reach
                if nearest <= game.rules.long_range:
                    ship.urgency = max(ship.urgency, harm(ship, enemy, band_at(game.rules, nearest)))
        if at_random(dice, fleet):
            ship.urgency = dice.whim()


def next_to_act(dice: Dice, game: Battle, side: int) -> Ship | None:
    best, most = None, WORST
    for ship in game.fleets[side].ships:
        if ship.state == State.STANDING and not ship.acted and ship.urgency > most:
            best, most = ship, ship.urgency
    return best


def size_up(game: Battle, ship: Ship, fleet: SideState, enemies: SideState) -> None:
    """List the enemies in `game.contacts`, each with what the ship stands to gain and lose by it."""
    tactic = fleet.tactic
    caution = tactic.caution * (1.0 + RISK_PER_CRATE * ship.cargo) / (1.0 + tactic.impatience * game.quiet_turns)
    caution /= math.sqrt(enemies.ships_left)  # each enemy has other targets too
    game.contact_count = 0
    for enemy in enemies.ships:
        if enemy.state == State.STANDING:
            contact = game.contacts[game.contact_count]
            game.contact_count += 1
            contact.ship = enemy
            worth = (1.0 + tactic.raiding * enemy.cargo) * (1.0 if enemy.acted else YET_TO_ACT)
            for band in range(3):
                contact.gain[band] = worth * harm(ship, enemy, band)
                contact.risk[band] = caution * harm(enemy, ship, band)


def sees(game: Battle, x: float, y: float, enemy: Ship) -> bool:
    return not game.rules.asteroids_block_sight or in_sight(game.ground, x, y, enemy.x, enemy.y)


def is_carrier(game: Battle, ship: Ship, fleet: SideState) -> bool:
    if game.crates == 0 or ship.hold == 0:
        return False
    if ship.stat > fleet.tactic.carrier_stat:
        for other in fleet.ships:
            if other.state == State.STANDING and other.stat < ship.stat:
                return False
    return True


def set_goal(game: Battle, ship: Ship, fleet: SideState) -> None:
    """A laden ship makes for home, an empty carrier for the asteroid base, and any other for a tempting enemy."""
    plan = game.plan
    plan.hauling = ship.cargo > 0 or is_carrier(game, ship, fleet)
    plan.pull = fleet.tactic.greed * HAULING_PULL if plan.hauling else fleet.tactic.advance * HUNTING_PULL
    x, y = game.base.x, game.base.y
    if ship.cargo > 0:
        away = inches_from(fleet.home, ship.x, ship.y)
        x, y = ship.x - away * fleet.home.inward_x, ship.y - away * fleet.home.inward_y
    elif not plan.hauling:
        most = WORST
        for index in range(game.contact_count):
            contact = game.contacts[index]
            temptation = (contact.gain[0] + 0.1) / (max(gap(ship, contact.ship), 0.0) + ship.reach)
            if temptation > most:
                most, x, y = temptation, contact.ship.x, contact.ship.y
    if game.rules.asteroids_block_movement:
        x, y = toward(game.ground, ship.x, ship.y, x, y, ship.reach + game.rules.step)
    plan.goal_x, plan.goal_y = x, y


def may_end_at(game: Battle, ship: Ship, x: float, y: float) -> bool:
    if game.rules.asteroids_block_movement and not path_is_clear(game.ground, ship.x, ship.y, x, y, ship.radius):
        return False
    return is_free(game.figures, ship, x, y)


def consider(game: Battle, ship: Ship, fleet: SideState, x: float, y: float, steps: int) -> None:
    """Make this the plan if it is legal and scores best so far. The costly tests come last: few moves need them."""
    plan, rules, aggression = game.plan, game.rules, fleet.tactic.aggression
    if not on_table(game.ground, x, y, ship.radius):
        return
    score = -plan.pull * distance(x, y, plan.goal_x, plan.goal_y)
    if plan.hauling and (inches_from(fleet.home, x, y) <= HAIR if ship.cargo > 0 else touches_base(game, ship, x, y)):
        score = fleet.tactic.greed * ARRIVAL
    hope = 0.0
    for index in range(game.contact_count):
        contact = game.contacts[index]
        apart = distance(x, y, contact.ship.x, contact.ship.y) - rules.base_size
        if apart <= rules.long_range + HAIR:
            hope = max(hope, contact.gain[band_at(rules, apart)])
        if apart - contact.ship.reach <= rules.long_range:
            score -= contact.risk[band_at(rules, apart - contact.ship.reach)]
    if score + aggression * hope > plan.score and may_end_at(game, ship, x, y):
        score += aggression * best_attack(game, x, y)[1]
        if score > plan.score:
            plan.x, plan.y, plan.steps, plan.score = x, y, steps, score


def plan_move(dice: Dice, game: Battle, ship: Ship, fleet: SideState) -> None:
    """Leave the chosen move in `game.plan`. It has no steps if the ship stays, or has nowhere to go."""
    plan, rules = game.plan, game.rules
    plan.steps, plan.score = 0, WORST
    if at_random(dice, fleet) and drift(dice, game, ship):
        return
    set_goal(game, ship, fleet)
    if not rules.must_move:
        consider(game, ship, fleet, ship.x, ship.y, 0)
    # The fan of headings is set a little askew, so that no two games are flown alike.
    skew = 0.2 * dice.whim() - 0.1
    dx, dy = plan.goal_x - ship.x + HAIR * fleet.home.inward_x, plan.goal_y - ship.y + HAIR * fleet.home.inward_y
    length = max(distance(0.0, 0.0, dx - skew * dy, dy + skew * dx), HAIR * HAIR)
    ahead_x, ahead_y = (dx - skew * dy) / length, (dy + skew * dx) / length
    for fan in range(2):
        for steps in range(ship.most_steps, 0, -1):
            length = shift(rules, steps)
            for heading in range(fan, len(COMPASS), 2):
                along, across = COMPASS[heading]
                x = ship.x + length * (ahead_x * along - ahead_y * across)
                y = ship.y + length * (ahead_y * along + ahead_x * across)
                consider(game, ship, fleet, x, y, steps)
            if ship.cargo > 0 and fan == 0:
                consider_landing(game, ship, fleet, steps)
        if plan.score > WORST:
            return


def consider_landing(game: Battle, ship: Ship, fleet: SideState, steps: int) -> None:
    """With no part steps, a ship must come in at a slant to end exactly on its edge."""
    home, length = fleet.home, shift(game.rules, steps)
    away = inches_from(home, ship.x, ship.y)
    if away <= length + HAIR:
        aside = math.sqrt(max(length * length - away * away, 0.0))
        for hand in range(-1, 2, 2):
            x = ship.x - away * home.inward_x + hand * aside * home.inward_y
            y = ship.y - away * home.inward_y - hand * aside * home.inward_x
            consider(game, ship, fleet, x, y, steps)


def drift(dice: Dice, game: Battle, ship: Ship) -> bool:
    """Try for a legal move at random."""
    for _ in range(len(COMPASS)):
        steps = 1 + dice.pick(ship.most_steps)
        along, across = COMPASS[dice.pick(len(COMPASS))]
        x, y = ship.x + along * shift(game.rules, steps), ship.y + across * shift(game.rules, steps)
        if on_table(game.ground, x, y, ship.radius) and may_end_at(game, ship, x, y):
            game.plan.x, game.plan.y, game.plan.steps = x, y, steps
            return True
    return False


def best_attack(game: Battle, x: float, y: float) -> tuple[Ship | None, float]:
    """The enemy that is best attacked from this point, if any, and what that is worth."""
    best, most = None, 0.0
    for index in range(game.contact_count):
        contact = game.contacts[index]
        apart = distance(x, y, contact.ship.x, contact.ship.y) - game.rules.base_size
        if apart <= game.rules.long_range + HAIR:
            gain = contact.gain[band_at(game.rules, apart)]
            if (best is None or gain > most) and sees(game, x, y, contact.ship):
                best, most = contact.ship, gain
    return best, most


def choose_target(dice: Dice, game: Battle, ship: Ship, fleet: SideState, enemies: SideState) -> Ship | None:
    if at_random(dice, fleet):
        start = dice.pick(game.contact_count)
        for offset in range(game.contact_count):
            enemy = game.contacts[(start + offset) % game.contact_count].ship
            if within(ship, enemy, game.rules.long_range) and sees(game, ship.x, ship.y, enemy):
                return enemy
        return None
    # Destroying the last enemy ends a game of pickup, so it waits while enough crates are left to take the lead.
    behind = enemies.crates_scored.value - fleet.crates_scored.value
    if game.rules.mission == Mission.PICKUP and enemies.ships_left == 1 and 0 <= behind < game.crates + fleet.aboard:
        return None
    return best_attack(game, ship.x, ship.y)[0]
