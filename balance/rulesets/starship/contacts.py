"""How a player reads the table: who can attack whom, and what that is worth."""

import math

from balance.contract import weigh
from balance.rulesets.starship.heuristics import rough_bands
from balance.rulesets.starship.rules import OUT_OF_RANGE, Mission
from balance.rulesets.starship.state import Admiral, Battle, Contact, Ship
from balance.table import State, in_sight

LEAST_WORTH = 0.05  # of any ship


def sees(game: Battle, x: float, y: float, enemy: Ship) -> bool:
    return not game.rules.asteroids_block_sight or in_sight(game.ground, x, y, enemy.x, enemy.y)


def harm(attacker: Contact, enemy: Ship, band: int) -> float:
    """The share of the enemy's hull that an attack should take."""
    prospect = attacker.guns.prospects[enemy.stat - 1][band]
    return min(prospect.chance, prospect.damage / enemy.hull)


def spot(attacker: Contact, enemy: Contact) -> None:
    """Note the enemy as the attacker's `mark` if, after a full move, it would make the best target yet."""
    _, band = rough_bands(attacker.ranges, enemy.ship.x - attacker.ship.x, enemy.ship.y - attacker.ship.y)
    if band != OUT_OF_RANGE:
        threat = harm(attacker, enemy.ship, band)
        if threat > attacker.threat:
            attacker.threat, attacker.mark = threat, enemy.ship.place


def find_mark(attacker: Contact, enemies: list[Contact], but: int) -> None:
    attacker.threat, attacker.mark = 0.0, -1
    for enemy in enemies:
        if enemy.ship.state == State.STANDING and enemy.ship.place != but:
            spot(attacker, enemy)


def take_stock(game: Battle) -> None:
    """At the start of a turn. After that only the marks that a move or a loss upsets are found again."""
    for player in game.players:
        for own in player.fleet:
            if own.ship.state == State.STANDING:
                find_mark(own, player.enemies, -1)
                own.opening = own.threat


def is_sparing(game: Battle, side: int) -> bool:
    """Destroying the last enemy ends a game of pickup, so it can wait while enough crates are left to take the lead."""
    fleet, enemies = game.fleets[side], game.fleets[1 - side]
    behind = enemies.crates_scored.value - fleet.crates_scored.value
    return game.rules.mission == Mission.PICKUP and enemies.ships_left == 1 and 0 <= behind < game.crates + fleet.aboard


def size_up(game: Battle, player: Admiral, own: Contact) -> None:
    """List the enemies in `player.contacts`, each with what the acting ship stands to gain and lose by it."""
    tactic, ship = player.tactic, own.ship
    stake = max(1.0 + weigh(tactic, guarding=ship.cargo, sheltering=own.guns.firepower), LEAST_WORTH)
    stake /= 1.0 + weigh(tactic, impatience=game.record.turns - player.last_stir)
    stake /= math.sqrt(game.fleets[1 - ship.side].ships_left)  # each enemy has other targets too
    player.contact_count = 0
    for contact in player.enemies:
        enemy = contact.ship
        if enemy.state != State.STANDING:
            continue
        player.contacts[player.contact_count] = contact
        player.contact_count += 1
        if contact.mark == ship.place or (
            contact.mark >= 0 and player.fleet[contact.mark].ship.state != State.STANDING
        ):
            find_mark(contact, player.fleet, ship.place)
        room = min(enemy.hold - enemy.cargo, game.crates)
        worth = 1.0 + weigh(tactic, raiding=enemy.cargo, disarming=contact.guns.firepower, blockading=room)
        worth = max(worth, LEAST_WORTH) * (1.0 + weigh(tactic, preemption=not enemy.acted))
        fear = stake * (1.0 + weigh(tactic, wariness=not enemy.acted))
        elsewhere = weigh(tactic, screening=contact.threat)
        for band in range(OUT_OF_RANGE):
            contact.gain[band] = worth * harm(own, enemy, band)
            contact.risk[band] = fear * max(harm(contact, ship, band) - elsewhere, 0.0)
