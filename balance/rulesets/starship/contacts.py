"""How a player reads the table: who can attack whom, and what that is worth."""

from balance.dice.inlining import inline
from balance.rulesets.starship.heuristics import band_once_closed, ring_at
from balance.rulesets.starship.rules import Mission
from balance.rulesets.starship.state import Admiral, Battle, Contact, Ship, Sightline, Squadron
from balance.table import HAIR, State, in_sight

LEAST_GAIN = 0.02  # counted from any enemy, so that there is a choice among those that cannot be harmed
MOST_HEEDED = 6  # enemies. Among more, a move can hardly change the danger from the rest
_PLACES = 1 << 20


@inline
def sees(game: Battle, last: Sightline, x: float, y: float, enemy: Ship) -> bool:
    """`last` is the latest line that was found clear, which an attack nearly always asks about again."""
    is_known = (last.x == x) & (last.y == y) & (last.to_x == enemy.x) & (last.to_y == enemy.y)
    if game.rules.asteroids_block_sight and not is_known and not in_sight(game.ground, enemy.x, enemy.y, x, y):
        return False
    last.x, last.y, last.to_x, last.to_y = x, y, enemy.x, enemy.y
    return True


def harm(attacker: Contact, enemy: Contact, band: int) -> float:
    """The share of the enemy's hull that an attack should take."""
    return enemy.exposure[attacker.column + band]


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
        log.turn = game.record.turns
        for squadron in (player.fleet, player.enemies):
            for own in squadron.contacts:
                own.opening = own.mark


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


def first_look(fleet: Squadron, enemies: Squadron, scale: float) -> None:
    """Marks are found before play, and from then on kept up as ships move. In a crowd, some of the enemies will do."""
    stride = 1 + enemies.left // (2 * MOST_HEEDED)
    for index, own in enumerate(fleet.contacts):
        for enemy in enemies.contacts[index % stride :: stride]:
            spot(own, enemy, ring_at(scale, enemy.ship.x - own.ship.x, enemy.ship.y - own.ship.y))


def is_sparing(game: Battle, side: int) -> bool:
    """Destroying the last enemy ends a game of pickup, so it can wait while enough crates are left to take the lead."""
    if game.rules.mission != Mission.PICKUP:
        return False
    fleet, enemies = game.fleets[side], game.fleets[1 - side]
    behind = enemies.crates_scored.value - fleet.crates_scored.value
    return enemies.ships_left == 1 and 0 <= behind < game.crates + fleet.aboard


def bring_forward(enemies: Squadron, own: Contact) -> None:
    """Among many enemies, a ship heeds only the most tempting of each of `MOST_HEEDED` lots. They are put first."""
    contacts, ship, enemies.heeded = enemies.contacts, own.ship, min(enemies.left, MOST_HEEDED)
    for lot in range(min(enemies.left - MOST_HEEDED, MOST_HEEDED)):
        best, most = lot, 0.0
        for index in range(lot, enemies.left, MOST_HEEDED):
            dx, dy = contacts[index].ship.x - ship.x, contacts[index].ship.y - ship.y
            temptation = (harm(own, contacts[index], 0) + LEAST_GAIN) / (dx * dx + dy * dy + HAIR)
            best, most = index if temptation > most else best, max(most, temptation)
        contacts[lot], contacts[best] = contacts[best], contacts[lot]
