"""Where a ship flies: some courses are weighed, and those that are legal are offered."""

import math

from balance.contract import Option, choose, offer, weigh
from balance.contract.choosing import maybe_at_random
from balance.dice import Dice
from balance.rulesets.starship.contacts import bring_forward, harm, is_sparing, other_mark, sees, threat_of
from balance.rulesets.starship.heuristics import band_now, band_once_closed, ring_at
from balance.rulesets.starship.player import LEAST_WORTH, choose_quarry, goal_of, quarry_of, will_haul
from balance.rulesets.starship.rules import OUT_OF_RANGE, shift
from balance.rulesets.starship.state import Admiral, Battle, Contact, Move, Ship, Squadron, touches_base
from balance.table import COMPASS, HAIR, distance, is_free, on_table, path_is_clear
from balance.table.sides import to_edge

HUNTING_PULL = 0.01  # for each inch
HAULING_PULL = 0.08
ARRIVAL = 0.5  # for loading or delivering cargo
SLANT = 0.96  # a cosine
DIRE = -1.0  # if no attack run is worth more than the loss of a ship, every heading is tried
MOST_IDLE = 3  # and after this many moves that led to no attack, as there may be a long way round
OFF_TABLE = (-math.inf, 0.0)  # no menu takes such a course, and adding it is quicker than a test
COURSES_PER_STEP = len(COMPASS) // 2 + 2  # every other heading, and two landings


def choose_move(dice: Dice, game: Battle, ship: Ship) -> Option | None:
    """Its `amount` is the number of steps. There is none if the ship has nowhere to go."""
    player = game.players[ship.side]
    own, menu, tactic = player.fleet.by_place[ship.place], player.moves, player.tactic
    own.hauling = will_haul(dice, game, player, ship)
    bring_forward(player.enemies, own)
    maybe_at_random(dice, menu, tactic.randomness)
    whim = dice.whim()  # sets the courses a little askew, so that no two games are flown alike
    is_shy = is_sparing(game, ship.side)
    zeal = 1.0 - weigh(tactic, restraint=is_shy)
    roams = own.hauling | is_shy | (own.idle >= MOST_IDLE) | menu.by_chance | menu.is_random
    best, player.quarry = -math.inf, -1
    for attempt in range(2 * roams, 4):  # runs at one quarry and then at another; one fan and then the other
        if attempt < 2 or player.quarry < 0:
            choose_quarry(dice, game, player, own)
        quarry, player.course_count = quarry_of(player), 0
        player.prize = weigh(tactic, aggression=zeal * quarry.worth * (player.enemies.left > 0))
        player.pull = HUNTING_PULL * weigh(tactic, advance=1.0, pursuit=quarry.ship.cargo)
        if attempt < 2:
            plot_attack_runs(game, player, own, whim)
        else:
            plot_fan(game, player, own, 0.2 * whim - 0.1, attempt - 2)
        weigh_risks(game, player, own)
        best = max(best, offer_courses(dice, game, player, ship))
        if best > (DIRE if attempt < 2 else -math.inf):
            break
    return choose(dice, menu)


def plot(game: Battle, player: Admiral, own: Contact, x: float, y: float, steps: int, pull: float, band: int) -> None:
    course = player.courses[player.course_count]
    course.x, course.y, course.steps, course.band = x, y, steps, band
    course.gain = player.prize * harm(own, quarry_of(player), band)
    course.worth = pull + course.gain + OFF_TABLE[int(on_table(game.ground, x, y, own.ship.radius))]
    player.course_count += 1


def plot_attack_runs(game: Battle, player: Admiral, own: Contact, whim: float) -> None:
    """To port and to starboard, the shortest moves to the far edges of two bands of range from the quarry.

    If an edge is out of reach, a full move makes for it at a slant, so that an asteroid may be missed.
    """
    ship, quarry, stand_offs = own.ship, quarry_of(player).ship, player.stand_offs
    x, y, dx, dy = ship.x, ship.y, quarry.x - ship.x, quarry.y - ship.y
    away = max(distance(0.0, 0.0, dx, dy), HAIR)
    inverse = 1.0 / away
    ahead_x, ahead_y = dx * inverse, dy * inverse
    if not game.rules.must_move:
        plot(game, player, own, x, y, 0, -player.pull * away, band_now(own.bands[ring_at(player.ring_scale, dx, dy)]))
    is_slow = ship.reach <= stand_offs[0]  # so it must begin to close a move sooner
    nearest = int(away - ship.reach > stand_offs[int(is_slow)])
    for edge in range(nearest, nearest + 2):
        stand_off = stand_offs[edge]
        needed = (abs(away - stand_off) - shift(game.rules, 0)) * own.pace
        steps = int(min(max(needed + 1.0, 1.0), float(ship.most_steps)))
        length = shift(game.rules, steps)
        along = (away * away + length * length - stand_off * stand_off) * (0.5 * inverse)
        along = along if abs(along) <= length else math.copysign((SLANT - 0.04 * whim) * length, along)
        aside = math.copysign(math.sqrt(length * length - along * along), whim - 0.5)
        pull = -player.pull * distance(along, aside, away, 0.0)
        band = band_now(own.bands[ring_at(player.ring_scale, away - along, aside)])
        to_x, to_y = x + along * ahead_x, y + along * ahead_y
        plot(game, player, own, to_x - aside * ahead_y, to_y + aside * ahead_x, steps, pull, band)
        plot(game, player, own, to_x + aside * ahead_y, to_y - aside * ahead_x, steps, pull, band)


def plot_fan(game: Battle, player: Admiral, own: Contact, skew: float, fan: int) -> None:
    """Eight headings at every length. The second fan has the headings in between, for a ship that is hemmed in."""
    ship, home = own.ship, game.fleets[own.ship.side].home
    player.goal_x, player.goal_y = goal_of(game, own, quarry_of(player).ship)
    dx, dy = player.goal_x - ship.x + HAIR * home.inward_x, player.goal_y - ship.y + HAIR * home.inward_y
    length = max(distance(0.0, 0.0, dx - skew * dy, dy + skew * dx), HAIR * HAIR)
    ahead_x, ahead_y = (dx - skew * dy) / length, (dy + skew * dx) / length
    if not game.rules.must_move:
        plot_toward_goal(game, player, own, ship.x, ship.y, 0)
    for steps in range(ship.most_steps, 0, -1):
        length = shift(game.rules, steps)
        if ship.cargo > 0:
            plot_landings(game, player, own, steps)
        for heading in range(fan, len(COMPASS), 2):
            along, across = COMPASS[heading]
            x = ship.x + length * (ahead_x * along - ahead_y * across)
            y = ship.y + length * (ahead_y * along + ahead_x * across)
            plot_toward_goal(game, player, own, x, y, steps)


def plot_landings(game: Battle, player: Admiral, own: Contact, steps: int) -> None:
    """With no part steps, a ship must come in at a slant to end exactly on its edge."""
    ship = own.ship
    home, length = game.fleets[ship.side].home, shift(game.rules, steps)
    away = to_edge(home, ship.x, ship.y)
    if away <= length + HAIR:
        aside = math.sqrt(max(length * length - away * away, 0.0))
        for hand in range(-1, 2, 2):
            x = ship.x - away * home.inward_x + hand * aside * home.inward_y
            y = ship.y - away * home.inward_y - hand * aside * home.inward_x
            plot_toward_goal(game, player, own, x, y, steps)


def plot_toward_goal(game: Battle, player: Admiral, own: Contact, x: float, y: float, steps: int) -> None:
    quarry, to_go = quarry_of(player).ship, distance(x, y, player.goal_x, player.goal_y)
    pull = -player.pull * to_go
    if own.hauling:
        pull = weigh(player.tactic, greed=ARRIVAL if arrives(game, own.ship, x, y) else -HAULING_PULL * to_go)
    band = band_now(own.bands[ring_at(player.ring_scale, quarry.x - x, quarry.y - y)])
    plot(game, player, own, x, y, steps, pull, band)


def arrives(game: Battle, ship: Ship, x: float, y: float) -> bool:
    """Whether the ship would deliver its cargo here, or if it has none, load some."""
    if ship.cargo > 0:
        return to_edge(game.fleets[ship.side].home, x, y) <= HAIR
    return game.crates > 0 and ship.hold > 0 and touches_base(game, ship, x, y)


def weigh_risks(game: Battle, player: Admiral, own: Contact) -> None:
    """Take off each course's worth the attacks that it invites, once each enemy has closed by a full move."""
    tactic, courses, scale, ship, enemies = player.tactic, player.courses, player.ring_scale, own.ship, player.enemies
    stake = max(1.0 + weigh(tactic, guarding=ship.cargo, sheltering=own.firepower), LEAST_WORTH)
    lull = 1.0 + weigh(tactic, impatience=game.record.turns - player.log.last_stir)
    stake /= lull * math.sqrt(max(enemies.heeded, 1))  # each enemy has other targets too
    for index in range(enemies.heeded):
        contact = enemies.contacts[index]
        x, y, bands = contact.ship.x, contact.ship.y, contact.bands
        fear = weigh(tactic, caution=stake) * (1.0 + weigh(tactic, wariness=not contact.ship.acted))
        elsewhere = weigh(tactic, screening=threat_of(other_mark(contact, ship)))
        if max(harm(contact, own, 0), harm(contact, own, 1), harm(contact, own, 2)) > elsewhere:
            for place in range(player.course_count):
                course = courses[place]
                band = band_once_closed(bands[ring_at(scale, course.x - x, course.y - y)])
                course.worth -= fear * max(harm(contact, own, band) - elsewhere, 0.0)


def offer_courses(dice: Dice, game: Battle, player: Admiral, ship: Ship) -> float:
    """Returns the worth of the best that is legal. Tests of room and sight are costly, so the likeliest comes first."""
    best, menu, courses, quarry = -math.inf, player.moves, player.courses, quarry_of(player).ship
    while True:
        course, worth = courses[0], -math.inf
        for place in range(player.course_count):
            other = courses[place]
            course, worth = other if other.worth > worth else course, max(worth, other.worth)
        if worth <= menu.bar:
            return best
        x, y, kind, course.worth = course.x, course.y, course.band, -math.inf
        if not has_room(player.fleet, ship, x, y):  # friends make for the same places, so this often fails
            continue
        if game.rules.asteroids_block_movement and not path_is_clear(game.ground, ship.x, ship.y, x, y, ship.radius):
            continue
        if kind != OUT_OF_RANGE and not sees(game, player.sighted, x, y, quarry):
            course.worth, course.band = worth - course.gain, OUT_OF_RANGE
        elif has_room(player.enemies, ship, x, y):
            if arrives(game, ship, x, y):
                kind = int(Move.DELIVER if ship.cargo > 0 else Move.LOAD)
            offer(dice, menu, worth, kind, 0, x, y, course.steps)
            best = max(best, worth)
            if worth <= menu.bar:
                return best


def has_room(squadron: Squadron, ship: Ship, x: float, y: float) -> bool:
    for index in range(squadron.left):
        if not is_free((squadron.contacts[index].ship,), ship, x, y):
            return False
    return True
