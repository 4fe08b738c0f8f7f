"""A player's decisions: which ship acts, what it makes for and whom it attacks. `steering` picks its move."""

import math

from balance.contract import choose, offer, weigh
from balance.contract.choosing import maybe_at_random
from balance.dice import Dice
from balance.rulesets.starship.contacts import forget, harm, is_sparing, place_of, sees, spot, take_stock, threat_of
from balance.rulesets.starship.heuristics import band_now, ring_at
from balance.rulesets.starship.rules import OUT_OF_RANGE, band_or_beyond
from balance.rulesets.starship.state import Admiral, Battle, Contact, Errand, Ship, Target
from balance.table import State, gap
from balance.table.sides import to_edge
from balance.table.walking import roughly_toward

IF_ACTED = (0.0, -math.inf)  # no menu takes such an option, and adding it is quicker than a test
EVERY_STAT = 6.0  # added to `carrier_stat`, it makes any ship fetch


def next_to_act(dice: Dice, game: Battle, side: int) -> Ship | None:
    player = game.players[side]
    take_stock(game, player)
    fleet, enemies, menu = player.fleet, player.enemies, player.ships
    for index in range(enemies.left):
        enemy = enemies.contacts[index]
        fleet.danger[place_of(enemy.mark)] += threat_of(enemy.mark * (not enemy.ship.acted))
    maybe_at_random(dice, menu, player.tactic.randomness)
    for index in range(fleet.left):
        own = fleet.contacts[index]
        ship, threat = own.ship, threat_of(own.mark)
        danger, fleet.danger[ship.place] = fleet.danger[ship.place], 0.0
        worth = weigh(player.tactic, eagerness=own.opening, opportunism=threat, alarm=danger, reserve=-ship.stat)
        offer(dice, menu, worth + IF_ACTED[int(ship.acted)], ship.stat - 1, index)
    option = choose(dice, menu)
    return None if option is None else fleet.contacts[option.target].ship


def will_fetch(dice: Dice, game: Battle, player: Admiral, ship: Ship) -> bool:
    """Whether an empty ship makes for the asteroid base, or hunts."""
    fleet, enemies = game.fleets[ship.side], game.fleets[1 - ship.side]
    is_slowest, carriers = True, 0
    for index in range(player.fleet.left):
        other = player.fleet.contacts[index]
        if other.ship is not ship:
            is_slowest &= other.ship.stat >= ship.stat
            carriers += other.hauling
    readiness = weigh(
        player.tactic,
        carrier_stat=1.0,
        duty=is_slowest,
        escorting=-carriers,
        catching_up=fleet.crates_scored.value + fleet.aboard <= enemies.crates_scored.value + enemies.aboard,
        supremacy=(fleet.ships_left - enemies.ships_left) / (fleet.ships_left + enemies.ships_left),
        snatching=gap(ship, game.base) <= ship.reach,
        restraint=EVERY_STAT * is_sparing(game, ship.side),
    )
    offer(dice, player.errands, readiness, Errand.FETCH)
    offer(dice, player.errands, ship.stat - 0.5, Errand.HUNT)
    option = choose(dice, player.errands)
    return option is not None and option.kind == Errand.FETCH


def will_deliver(dice: Dice, game: Battle, player: Admiral, ship: Ship) -> bool:
    """Whether a laden ship makes for home, or hunts."""
    offer(dice, player.errands, ship.cargo, Errand.DELIVER)
    offer(dice, player.errands, weigh(player.tactic, doggedness=not is_sparing(game, ship.side)), Errand.HUNT)
    option = choose(dice, player.errands)
    return option is not None and option.kind == Errand.DELIVER


def kind_of(enemy: Ship) -> Target:
    return Target.LADEN if enemy.cargo > 0 else Target.EMPTY


def set_goal(dice: Dice, game: Battle, player: Admiral, own: Contact) -> None:
    """A carrier makes for the asteroid base, or for home if it is laden, and any other ship for a tempting enemy."""
    ship = own.ship
    if ship.cargo > 0:
        own.hauling = will_deliver(dice, game, player, ship)
    else:
        own.hauling = game.crates > 0 and ship.hold > 0 and will_fetch(dice, game, player, ship)
    x, y = game.base.x, game.base.y
    if own.hauling and ship.cargo > 0:
        home = game.fleets[ship.side].home
        away = to_edge(home, ship.x, ship.y)
        x, y = ship.x - away * home.inward_x, ship.y - away * home.inward_y
    elif not own.hauling:
        for index in range(player.heeded):
            contact = player.enemies.contacts[index]
            offer(dice, player.quarries, contact.temptation, kind_of(contact.ship), index)
        option = choose(dice, player.quarries)
        if option is not None:
            quarry = player.enemies.contacts[option.target].ship
            x, y, player.prize = quarry.x, quarry.y, quarry.cargo
    if game.rules.asteroids_block_movement:
        x, y = roughly_toward(game.ground, ship.x, ship.y, x, y, ship.reach + game.rules.step)
    player.goal_x, player.goal_y = x, y


def offer_target(dice: Dice, game: Battle, player: Admiral, own: Contact, index: int) -> bool:
    """Returns whether the enemy may be attacked."""
    ship, contact = own.ship, player.enemies.contacts[index]
    band = band_or_beyond(game.rules, gap(ship, contact.ship))
    if band == OUT_OF_RANGE or contact.ship.state != State.STANDING or not sees(game, ship.x, ship.y, contact.ship):
        return False
    offer(dice, player.targets, contact.worth * harm(own, contact, band), kind_of(contact.ship), index)
    return True


def choose_target(dice: Dice, game: Battle, ship: Ship) -> Ship | None:
    """After the ship's move, which also changes who can reach whom."""
    player = game.players[ship.side]
    own, enemies, menu = player.fleet.by_place[ship.place], player.enemies, player.targets
    own.mark = own.next_mark = 0
    maybe_at_random(dice, menu, player.tactic.randomness)
    # The likeliest first spares tests of sight.
    has_target = player.aim >= 0 and offer_target(dice, game, player, own, player.aim)
    for index in range(enemies.left):
        contact = enemies.contacts[index]
        ring = ring_at(player.ring_scale, contact.ship.x - ship.x, contact.ship.y - ship.y)
        forget(contact, ship)
        spot(contact, own, ring)
        spot(own, contact, ring)
        band = band_now(own.bands[ring])
        if (band != OUT_OF_RANGE) & (index != player.aim) & (contact.worth * harm(own, contact, band) > menu.bar):
            has_target |= offer_target(dice, game, player, own, index)
    if is_sparing(game, ship.side) and has_target and not menu.by_chance:
        offer(dice, menu, weigh(player.tactic, mercy=1.0), Target.HOLD_FIRE)
    option = choose(dice, menu)
    return None if option is None or option.kind == Target.HOLD_FIRE else enemies.contacts[option.target].ship
