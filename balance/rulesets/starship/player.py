"""A player's decisions: which ship acts, what it makes for and whom it attacks. `steering` picks its move."""

from balance.contract import choose, offer, weigh
from balance.contract.choosing import maybe_at_random
from balance.dice import Dice
from balance.dice.inlining import inline
from balance.rulesets.starship.contacts import (
    LEAST_GAIN,
    forget,
    harm,
    is_sparing,
    place_of,
    sees,
    spot,
    take_stock,
    threat_of,
)
from balance.rulesets.starship.heuristics import band_now, band_once_closed, ring_at
from balance.rulesets.starship.rules import OUT_OF_RANGE, Band, band_or_beyond
from balance.rulesets.starship.state import Admiral, Battle, Contact, Errand, Ship, Target
from balance.table import State, gap
from balance.table.sides import to_edge
from balance.table.walking import roughly_toward

LEAST_WORTH = 0.05  # of any ship
EVERY_STAT = 6.0  # added to `carrier_stat`, it makes any ship fetch


def next_to_act(dice: Dice, game: Battle, side: int) -> Ship | None:
    player = game.players[side]
    fleet, enemies, menu, waiting = player.fleet, player.enemies, player.ships, 0
    take_stock(game, player)
    for index in range(fleet.left):
        own = fleet.waiting[waiting] = fleet.contacts[index]  # the next overwrites it if it has acted
        own.danger = 0
        waiting += not own.ship.acted
    if waiting == 0:
        return None
    for index in range(enemies.left):
        enemy = enemies.contacts[index]
        fleet.by_place[place_of(enemy.mark)].danger += enemy.mark * (not enemy.ship.acted)
    maybe_at_random(dice, menu, player.tactic.randomness)
    for index in range(waiting):
        own = fleet.waiting[index]
        opening, threat, danger = threat_of(own.opening), threat_of(own.mark), threat_of(own.danger)
        worth = weigh(player.tactic, eagerness=opening, opportunism=threat, alarm=danger, reserve=-own.ship.stat)
        offer(dice, menu, worth, own.ship.stat - 1, index)
    option = choose(dice, menu)
    return None if option is None else fleet.waiting[option.target].ship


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


def will_haul(dice: Dice, game: Battle, player: Admiral, ship: Ship) -> bool:
    """Whether a ship makes for the asteroid base or, if it is laden, for home. Otherwise it hunts."""
    if ship.cargo == 0:
        return game.crates > 0 and ship.hold > 0 and will_fetch(dice, game, player, ship)
    offer(dice, player.errands, ship.cargo, Errand.DELIVER)
    offer(dice, player.errands, weigh(player.tactic, doggedness=not is_sparing(game, ship.side)), Errand.HUNT)
    option = choose(dice, player.errands)
    return option is not None and option.kind == Errand.DELIVER


def kind_of(enemy: Ship) -> Target:
    return Target.LADEN if enemy.cargo > 0 else Target.EMPTY


@inline
def choose_quarry(dice: Dice, game: Battle, player: Admiral, own: Contact) -> None:
    """Give each enemy its worth to the acting ship, and pick one to move against, other than its quarry so far."""
    tactic, ship, enemies, far = player.tactic, own.ship, player.enemies, player.stand_offs[Band.LONG]
    for index in range(enemies.heeded):
        contact = enemies.contacts[index]
        enemy = contact.ship
        room = min(enemy.hold - enemy.cargo, game.crates)
        worth = 1.0 + weigh(tactic, raiding=enemy.cargo, disarming=contact.firepower, blockading=room)
        can_stop = (not enemy.acted) & (enemy.hull == 1)
        contact.worth = max(worth, LEAST_WORTH) * (1.0 + weigh(tactic, preemption=can_stop))
        dx, dy = enemy.x - ship.x, enemy.y - ship.y
        gain = contact.worth * harm(own, contact, band_once_closed(own.bands[ring_at(player.ring_scale, dx, dy)]))
        nearness = 1.0 / (dx * dx + dy * dy + far * far)
        if index != player.quarry:
            offer(dice, player.quarries, (gain + LEAST_GAIN * contact.worth) * nearness, kind_of(enemy), index)
    option = choose(dice, player.quarries)
    player.quarry = 0 if option is None else option.target


def quarry_of(player: Admiral) -> Contact:
    return player.enemies.contacts[player.quarry]


def goal_of(game: Battle, own: Contact, quarry: Ship) -> tuple[float, float]:
    """The asteroid base, home or the quarry; or if that is beyond one move, a point on the way."""
    ship, x, y = own.ship, quarry.x, quarry.y
    if own.hauling and ship.cargo > 0:
        home = game.fleets[ship.side].home
        away = to_edge(home, ship.x, ship.y)
        x, y = ship.x - away * home.inward_x, ship.y - away * home.inward_y
    elif own.hauling:
        x, y = game.base.x, game.base.y
    if game.rules.asteroids_block_movement:
        x, y = roughly_toward(game.ground, ship.x, ship.y, x, y, ship.reach + game.rules.step)
    return x, y


@inline
def offer_target(dice: Dice, game: Battle, player: Admiral, own: Contact, index: int) -> bool:
    """Returns whether the enemy may be attacked."""
    ship, contact = own.ship, player.enemies.contacts[index]
    band = band_or_beyond(game.rules, gap(ship, contact.ship))
    is_in_range = band != OUT_OF_RANGE and contact.ship.state == State.STANDING
    if not (is_in_range and sees(game, player.sighted, ship.x, ship.y, contact.ship)):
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
    has_target = offer_target(dice, game, player, own, player.quarry)
    for index in range(enemies.left):
        if index >= enemies.heeded and has_target:
            break
        contact = enemies.contacts[index]
        ring = ring_at(player.ring_scale, contact.ship.x - ship.x, contact.ship.y - ship.y)
        forget(contact, ship)
        spot(contact, own, ring)
        spot(own, contact, ring)
        band = band_now(own.bands[ring])
        if (band != OUT_OF_RANGE) & (index != player.quarry) & (contact.worth * harm(own, contact, band) > menu.bar):
            has_target |= offer_target(dice, game, player, own, index)
    own.idle = (own.idle + 1) * (not has_target)
    if is_sparing(game, ship.side) and has_target and not menu.by_chance:
        offer(dice, menu, weigh(player.tactic, mercy=1.0), Target.HOLD_FIRE)
    option = choose(dice, menu)
    return None if option is None or option.kind == Target.HOLD_FIRE else enemies.contacts[option.target].ship
