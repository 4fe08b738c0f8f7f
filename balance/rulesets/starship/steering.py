"""Where a ship flies: some courses are weighed, and those that are legal are offered."""

import math

from balance.contract import Option, choose, offer, weigh
from balance.contract.choosing import maybe_at_random
from balance.dice import Dice
from balance.rulesets.starship.contacts import aim_of, gain_of, is_sparing, risk_of, sees, size_up
from balance.rulesets.starship.heuristics import both_bands, ring_at
from balance.rulesets.starship.player import set_goal
from balance.rulesets.starship.rules import OUT_OF_RANGE, band_or_beyond, shift
from balance.rulesets.starship.state import Admiral, Battle, Contact, Course, Move, Ship, touches_base
from balance.table import COMPASS, HAIR, distance, gap_from, is_free, on_table, path_is_clear
from balance.table.sides import to_edge

HUNTING_PULL = 0.01  # for each inch
HAULING_PULL = 0.08
ARRIVAL = 0.5  # for loading or delivering cargo
COURSES_PER_STEP = len(COMPASS) // 2 + 2  # every other heading, and two landings


def choose_move(dice: Dice, game: Battle, ship: Ship) -> Option | None:
    """Its `amount` is the number of steps. There is none if the ship has nowhere to go."""
    player = game.players[ship.side]
    own, menu = player.fleet.by_place[ship.place], player.moves
    size_up(game, player, own)
    set_goal(dice, game, player, own)
    maybe_at_random(dice, menu, player.tactic.randomness)
    # The fan of headings is set a little askew, so that no two games are flown alike.
    skew, home = 0.2 * dice.whim() - 0.1, game.fleets[ship.side].home
    dx, dy = player.goal_x - ship.x + HAIR * home.inward_x, player.goal_y - ship.y + HAIR * home.inward_y
    length = max(distance(0.0, 0.0, dx - skew * dy, dy + skew * dx), HAIR * HAIR)
    player.zeal = 1.0 - weigh(player.tactic, restraint=is_sparing(game, ship.side))
    for fan in range(2):  # the second has the headings in between, for a ship that is hemmed in
        plot_fan(game, player, ship, (dx - skew * dy) / length, (dy + skew * dx) / length, fan)
        weigh_courses(game, player, own)
        if offer_courses(dice, game, player, ship):
            break
    option = choose(dice, menu)
    player.aim = -1 if option is None else option.target
    return option


def plot(game: Battle, player: Admiral, ship: Ship, x: float, y: float, steps: int) -> None:
    course = player.courses[player.course_count]
    course.x, course.y, course.steps = x, y, steps
    player.course_count += on_table(game.ground, x, y, ship.radius)


def plot_fan(game: Battle, player: Admiral, ship: Ship, ahead_x: float, ahead_y: float, fan: int) -> None:
    player.course_count = 0
    if not game.rules.must_move:
        plot(game, player, ship, ship.x, ship.y, 0)
    if ship.cargo > 0 and fan == 0:
        for steps in range(ship.most_steps, 0, -1):
            plot_landings(game, player, ship, steps)
    from_x, from_y, courses, count = ship.x, ship.y, player.courses, player.course_count
    ground, radius = game.ground, ship.radius
    for steps in range(ship.most_steps, 0, -1):
        length = shift(game.rules, steps)
        for heading in range(len(COMPASS) // 4):
            along, across = COMPASS[2 * heading + fan]
            dx, dy = length * (ahead_x * along - ahead_y * across), length * (ahead_y * along + ahead_x * across)
            for x, y in ((from_x + dx, from_y + dy), (from_x - dx, from_y - dy)):
                course = courses[count]
                course.x, course.y, course.steps = x, y, steps
                count += on_table(ground, x, y, radius)
    player.course_count = count


def plot_landings(game: Battle, player: Admiral, ship: Ship, steps: int) -> None:
    """With no part steps, a ship must come in at a slant to end exactly on its edge."""
    home, length = game.fleets[ship.side].home, shift(game.rules, steps)
    away = to_edge(home, ship.x, ship.y)
    if away <= length + HAIR:
        aside = math.sqrt(max(length * length - away * away, 0.0))
        for hand in range(-1, 2, 2):
            x = ship.x - away * home.inward_x + hand * aside * home.inward_y
            y = ship.y - away * home.inward_y - hand * aside * home.inward_x
            plot(game, player, ship, x, y, steps)


def arrives(game: Battle, ship: Ship, x: float, y: float) -> bool:
    """Whether the ship would deliver its cargo here, or if it has none, load some."""
    if ship.cargo > 0:
        return to_edge(game.fleets[ship.side].home, x, y) <= HAIR
    return game.crates > 0 and ship.hold > 0 and touches_base(game, ship, x, y)


def weigh_courses(game: Battle, player: Admiral, own: Contact) -> None:
    """Give each course its worth, as if nothing blocked sight. Most of a game's time is spent here."""
    tactic, courses, count, scale = player.tactic, player.courses, player.course_count, player.ring_scale
    for place in range(count):
        courses[place].stakes = courses[place].best_stake = 0
    for index in range(player.heeded):
        contact = player.enemies.contacts[index]
        x, y, bands, stakes = contact.ship.x, contact.ship.y, contact.bands, contact.stakes
        for place in range(count):
            course = courses[place]
            stake = stakes[bands[ring_at(scale, course.x - x, course.y - y)]]
            course.stakes += stake
            course.best_stake = max(course.best_stake, stake)
    goal_x, goal_y, zeal, hauling = player.goal_x, player.goal_y, player.zeal, own.hauling
    hunting_pull = HUNTING_PULL * weigh(tactic, advance=1.0, pursuit=player.prize)
    likeliest, most = 0, -math.inf
    for place in range(count):
        course = courses[place]
        to_go = distance(course.x, course.y, goal_x, goal_y)
        if hauling:
            pull = weigh(
                tactic, greed=ARRIVAL if arrives(game, own.ship, course.x, course.y) else -HAULING_PULL * to_go
            )
        else:
            pull = -hunting_pull * to_go
        course.unarmed = pull + weigh(tactic, caution=-risk_of(course.stakes))
        course.at_best = course.unarmed + weigh(tactic, aggression=zeal * gain_of(course.best_stake))
        likeliest, most = place if course.at_best > most else likeliest, max(most, course.at_best)
    player.likeliest = likeliest


def offer_courses(dice: Dice, game: Battle, player: Admiral, ship: Ship) -> bool:
    """Tests of room and sight are costly, and once the likeliest courses are on the menu the rest need none."""
    can_move, menu, courses, likeliest = False, player.moves, player.courses, player.likeliest
    for _ in range(player.course_count):
        course = courses[likeliest]
        at_best, course.at_best = course.at_best, -math.inf
        if at_best > menu.bar and may_end_at(game, ship, course.x, course.y):
            offer_course(dice, game, player, ship, course)
            can_move = True
        if at_best <= menu.bar:
            break
        most = -math.inf
        for place in range(player.course_count):
            at_best = courses[place].at_best
            likeliest, most = place if at_best > most else likeliest, max(most, at_best)
    return can_move


def may_end_at(game: Battle, ship: Ship, x: float, y: float) -> bool:
    if game.rules.asteroids_block_movement and not path_is_clear(game.ground, ship.x, ship.y, x, y, ship.radius):
        return False
    return is_free(game.figures, ship, x, y)


def offer_course(dice: Dice, game: Battle, player: Admiral, ship: Ship, course: Course) -> None:
    x, y, tactic, contacts = course.x, course.y, player.tactic, player.enemies.contacts
    gain, kind, aim, first = 0.0, OUT_OF_RANGE, -1, aim_of(course.best_stake)
    for turn in range(player.heeded):
        index = first if turn == 0 else turn - (turn <= first)
        contact = contacts[index]
        bands = contact.bands[ring_at(player.ring_scale, contact.ship.x - x, contact.ship.y - y)]
        hope = gain_of(contact.stakes[bands])
        if (hope > gain) & (course.unarmed + weigh(tactic, aggression=player.zeal * hope) > player.moves.bar):
            band = band_or_beyond(game.rules, gap_from(x, y, ship, contact.ship))
            hope = gain_of(contact.stakes[both_bands(band, band)])
            if hope > gain and sees(game, x, y, contact.ship):
                gain, kind, aim = hope, band, index
        if gain == gain_of(course.best_stake):
            break
    if arrives(game, ship, x, y):
        kind = int(Move.DELIVER if ship.cargo > 0 else Move.LOAD)
    worth = course.unarmed + weigh(tactic, aggression=player.zeal * gain)
    offer(dice, player.moves, worth, kind, aim, x, y, course.steps)
