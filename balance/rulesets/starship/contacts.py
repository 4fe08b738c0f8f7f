"""How a player reads the table: who can attack whom, and what that is worth."""

import math

from balance.contract import weigh
from balance.rulesets.starship.heuristics import BANDS, band_once_closed, both_bands, ring_at
from balance.rulesets.starship.rules import Mission
from balance.rulesets.starship.state import Admiral, Battle, Contact, Ship, Squadron
from balance.table import State, gap, in_sight

LEAST_WORTH = 0.05  # of any ship
MOST_HEEDED = 6  # enemies. Among more, a move can hardly change the danger from the rest
_PLACES = 1 << 20
_PARTS, _MOST = 1 << 14, 4095.0  # a gain or a risk is counted in such parts of a ship, up to so many ships
_AIMS, _RISKS = 8, 1 << 29  # room for `MOST_HEEDED`, and for the sum of their risks


def sees(game: Battle, x: float, y: float, enemy: Ship) -> bool:
    return not game.rules.asteroids_block_sight or in_sight(game.ground, x, y, enemy.x, enemy.y)


def harm(attacker: Contact, enemy: Contact, band: int) -> float:
    """The share of the enemy's hull that an attack should take."""
    return enemy.exposure[(attacker.ship.stat - 1) * BANDS + band]


def spot(attacker: Contact, enemy: Contact, ring: int) -> None:
    """Note the enemy if, after a full move, it would make one of the attacker's two best targets.

    A mark is one number, with the harm above the enemy's place, so that `max` ranks marks without a branch.
    """
    mark = int(harm(attacker, enemy, band_once_closed(attacker.bands[ring])) * _PLACES) * _PLACES + enemy.ship.place
    attacker.mark, attacker.next_mark = max(attacker.mark, mark), max(attacker.next_mark, min(attacker.mark, mark))


def place_of(mark: int) -> int:
    return mark & (_PLACES - 1)


def threat_of(mark: int) -> float:
    return mark * (1.0 / _PLACES / _PLACES)


def other_mark(attacker: Contact, enemy: Ship) -> int:
    """The attacker's best mark but this enemy."""
    return max(attacker.mark * (place_of(attacker.mark) != enemy.place), attacker.next_mark)


def forget(attacker: Contact, enemy: Ship) -> None:
    is_spared = (place_of(attacker.mark) != enemy.place) & (place_of(attacker.next_mark) != enemy.place)
    attacker.mark, attacker.next_mark = other_mark(attacker, enemy), attacker.next_mark * is_spared


def take_stock(game: Battle, player: Admiral) -> None:
    log, progress = player.log, 0
    for fleet in game.fleets:
        progress += fleet.damage.value + fleet.crates_scored.value + len(fleet.ships) - fleet.ships_left
    if progress != log.progress:
        log.progress, log.last_stir = progress, game.record.turns
        muster(player.fleet, player.enemies)
        muster(player.enemies, player.fleet)
    if log.turn != game.record.turns:
        open_turn(player.fleet, player.enemies, player.ring_scale, log.turn == 0)
        open_turn(player.enemies, player.fleet, player.ring_scale, log.turn == 0)
        log.turn = game.record.turns


def muster(fleet: Squadron, enemies: Squadron) -> None:
    """Note the fleet's damage and its losses."""
    for index in range(fleet.left - 1, -1, -1):
        own = fleet.contacts[index]
        own.exposure = own.exposures[min(max(own.ship.hull, 1), len(own.exposures)) - 1]
        if own.ship.state != State.STANDING:
            fleet.left -= 1
            fleet.contacts[index], fleet.contacts[fleet.left] = fleet.contacts[fleet.left], own
            for other in range(enemies.left):
                forget(enemies.contacts[other], own.ship)


def open_turn(fleet: Squadron, enemies: Squadron, scale: float, is_first: bool) -> None:
    """Marks are found in the first turn, and from then on kept up as ships move."""
    for index in range(fleet.left):
        own = fleet.contacts[index]
        for other in range(enemies.left * is_first):
            enemy = enemies.contacts[other]
            spot(own, enemy, ring_at(scale, enemy.ship.x - own.ship.x, enemy.ship.y - own.ship.y))
        own.opening = threat_of(own.mark)


def is_sparing(game: Battle, side: int) -> bool:
    """Destroying the last enemy ends a game of pickup, so it can wait while enough crates are left to take the lead."""
    if game.rules.mission != Mission.PICKUP:
        return False
    fleet, enemies = game.fleets[side], game.fleets[1 - side]
    behind = enemies.crates_scored.value - fleet.crates_scored.value
    return enemies.ships_left == 1 and 0 <= behind < game.crates + fleet.aboard


def size_up(game: Battle, player: Admiral, own: Contact) -> None:
    """Give each enemy its worth to the acting ship, and those that it heeds what it stands to gain and lose."""
    tactic, ship, enemies = player.tactic, own.ship, player.enemies
    for index in range(enemies.left):
        contact = enemies.contacts[index]
        enemy = contact.ship
        room = min(enemy.hold - enemy.cargo, game.crates)
        worth = 1.0 + weigh(tactic, raiding=enemy.cargo, disarming=contact.firepower, blockading=room)
        contact.worth = max(worth, LEAST_WORTH) * (1.0 + weigh(tactic, preemption=not enemy.acted))
        contact.temptation = (contact.worth * harm(own, contact, 0) + 0.1) / (max(gap(ship, enemy), 0.0) + ship.reach)
    player.heeded = min(enemies.left, MOST_HEEDED)
    if enemies.left > MOST_HEEDED:
        bring_forward(enemies)
    stake = max(1.0 + weigh(tactic, guarding=ship.cargo, sheltering=own.firepower), LEAST_WORTH)
    lull = 1.0 + weigh(tactic, impatience=game.record.turns - player.log.last_stir)
    stake /= lull * math.sqrt(max(player.heeded, 1))  # each enemy has other targets too
    for index in range(player.heeded):
        contact = enemies.contacts[index]
        fear = stake * (1.0 + weigh(tactic, wariness=not contact.ship.acted))
        elsewhere = weigh(tactic, screening=threat_of(other_mark(contact, ship)))
        stakes = contact.stakes
        for band in range(BANDS):
            stakes[both_bands(band, BANDS - 1)] = (
                _whole(contact.worth * harm(own, contact, band)) * _AIMS + index
            ) * _RISKS
        for closed in range(BANDS - 1):
            risk = _whole(fear * max(harm(contact, own, closed) - elsewhere, 0.0))
            for band in range(BANDS):
                stakes[both_bands(band, closed)] = stakes[both_bands(band, BANDS - 1)] + risk


def _whole(amount: float) -> int:
    return int(min(amount, _MOST) * _PARTS)


def gain_of(stake: int) -> float:
    """A stake is one number: the gain from an attack, above the target's index, above the risk from that enemy.

    So the largest of some stakes has the best attack, and their sum has the whole risk.
    """
    return stake // (_AIMS * _RISKS) * (1.0 / _PARTS)


def aim_of(stake: int) -> int:
    return stake // _RISKS % _AIMS


def risk_of(stake: int) -> float:
    return stake % _RISKS * (1.0 / _PARTS)


def bring_forward(enemies: Squadron) -> None:
    """Put the most tempting first, as many as are heeded."""
    contacts = enemies.contacts
    for index in range(1, enemies.left):
        contact, place = contacts[index], min(index, MOST_HEEDED)
        if contact.temptation > contacts[place - 1].temptation:
            contacts[index] = contacts[place - 1]
            place -= 1
            while place > 0 and contact.temptation > contacts[place - 1].temptation:
                contacts[place] = contacts[place - 1]
                place -= 1
            contacts[place] = contact
