"""Where a ship flies: a fan of courses is plotted, and those that are legal are offered."""

import math

from balance.contract import Option, choose, offer, weigh
from balance.dice import Dice
from balance.rulesets.starship.contacts import is_sparing, sees, size_up
from balance.rulesets.starship.heuristics import rough_bands
from balance.rulesets.starship.player import maybe_at_random, set_goal
from balance.rulesets.starship.rules import OUT_OF_RANGE, band_or_beyond, shift
from balance.rulesets.starship.state import (
    Admiral,
    Battle,
    Course,
    Move,
    Ship,
    inches_from,
    touches_base,
)
from balance.table import COMPASS, HAIR, distance, gap_from, is_free, on_table, path_is_clear

HUNTING_PULL = 0.01  # for each inch
HAULING_PULL = 0.08
ARRIVAL = 0.5  # for loading or delivering cargo
COURSES_PER_STEP = len(COMPASS) // 2 + 2  # every other heading, and two landings


def choose_move(dice: Dice, game: Battle, ship: Ship) -> Option | None:
    """Its `amount` is the number of steps. There is none if the ship has nowhere to go."""
    player = game.players[ship.side]
    own = player.fleet[ship.place]
    size_up(game, player, own)
    set_goal(dice, game, player, own)
    maybe_at_random(dice, player, player.moves)
    # The fan of headings is set a little askew, so that no two games are flown alike.
    skew, home = 0.2 * dice.whim() - 0.1, game.fleets[ship.side].home
    dx, dy = player.goal_x - ship.x + HAIR * home.inward_x, player.goal_y - ship.y + HAIR * home.inward_y
    length = max(distance(0.0, 0.0, dx - skew * dy, dy + skew * dx), HAIR * HAIR)
    zeal = 1.0 - weigh(player.tactic, restraint=is_sparing(game, ship.side))
    can_move = False
    for fan in range(2):  # the second has the headings in between, for a ship that is hemmed in
        plot_fan(game, player, ship, (dx - skew * dy) / length, (dy + skew * dx) / length, fan)
        weigh_courses(game, player, ship, zeal)
        # Tests of room and sight are costly, and once the likeliest courses are on the menu the rest need none.
        for _ in range(player.course_count):
            course = likeliest(player)
            if course.at_best <= player.moves.bar:
                break
            course.at_best = -math.inf
            if may_end_at(game, ship, course.x, course.y):
                offer_course(dice, game, player, ship, course, zeal)
                can_move = True
        if can_move:
            break
    option = choose(dice, player.moves)
    player.aim = 0 if option is None else option.target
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
    for heading in range(len(COMPASS) // 2):
        along, across = COMPASS[2 * heading + fan]
        way_x, way_y = ahead_x * along - ahead_y * across, ahead_y * along + ahead_x * across
        for steps in range(ship.most_steps, 0, -1):
            length = shift(game.rules, steps)
            plot(game, player, ship, ship.x + length * way_x, ship.y + length * way_y, steps)


def plot_landings(game: Battle, player: Admiral, ship: Ship, steps: int) -> None:
    """With no part steps, a ship must come in at a slant to end exactly on its edge."""
    home, length = game.fleets[ship.side].home, shift(game.rules, steps)
    away = inches_from(home, ship.x, ship.y)
    if away <= length + HAIR:
        aside = math.sqrt(max(length * length - away * away, 0.0))
        for hand in range(-1, 2, 2):
            x = ship.x - away * home.inward_x + hand * aside * home.inward_y
            y = ship.y - away * home.inward_y - hand * aside * home.inward_x
            plot(game, player, ship, x, y, steps)


def arrives(game: Battle, ship: Ship, x: float, y: float) -> bool:
    """Whether the ship would deliver its cargo here, or if it has none, load some."""
    if ship.cargo > 0:
        return inches_from(game.fleets[ship.side].home, x, y) <= HAIR
    return game.crates > 0 and ship.hold > 0 and touches_base(game, ship, x, y)


def weigh_courses(game: Battle, player: Admiral, ship: Ship, zeal: float) -> None:
    """Give each course its worth, as if nothing blocked sight."""
    tactic, hauling = player.tactic, player.fleet[ship.place].hauling
    for place in range(player.course_count):
        course, hope, risk = player.courses[place], 0.0, 0.0
        x, y = course.x, course.y
        for index in range(player.contact_count):
            contact = player.contacts[index]
            band, once_closed = rough_bands(contact.ranges, contact.ship.x - x, contact.ship.y - y)
            hope, risk = max(hope, contact.gain[band]), risk + contact.risk[once_closed]
        to_go, haul, hunt = distance(x, y, player.goal_x, player.goal_y), 0.0, 0.0
        if hauling:
            haul = ARRIVAL if arrives(game, ship, x, y) else -HAULING_PULL * to_go
        else:
            hunt = -HUNTING_PULL * to_go
        course.unarmed = weigh(tactic, greed=haul, advance=hunt, caution=-risk)
        course.at_best = course.unarmed + weigh(tactic, aggression=zeal * hope)


def likeliest(player: Admiral) -> Course:
    found, most = 0, -math.inf
    for place in range(player.course_count):
        if player.courses[place].at_best > most:
            found, most = place, player.courses[place].at_best
    return player.courses[found]


def may_end_at(game: Battle, ship: Ship, x: float, y: float) -> bool:
    if not is_free(game.figures, ship, x, y):
        return False
    return not game.rules.asteroids_block_movement or path_is_clear(game.ground, ship.x, ship.y, x, y, ship.radius)


def offer_course(dice: Dice, game: Battle, player: Admiral, ship: Ship, course: Course, zeal: float) -> None:
    x, y, rules = course.x, course.y, game.rules
    gain, kind, aim = 0.0, OUT_OF_RANGE, 0
    for index in range(player.contact_count):
        contact = player.contacts[index]
        hope = contact.gain[rough_bands(contact.ranges, contact.ship.x - x, contact.ship.y - y)[0]]
        if (hope > gain) & (course.unarmed + weigh(player.tactic, aggression=zeal * hope) > player.moves.bar):
            band = band_or_beyond(rules, gap_from(x, y, ship, contact.ship))
            if contact.gain[band] > gain and sees(game, x, y, contact.ship):
                gain, kind, aim = contact.gain[band], band, index
    if arrives(game, ship, x, y):
        kind = int(Move.DELIVER if ship.cargo > 0 else Move.LOAD)
    worth = course.unarmed + weigh(player.tactic, aggression=zeal * gain)
    offer(dice, player.moves, worth, kind, aim, x, y, course.steps)
