"""A player's decisions: which ship acts, what it makes for and whom it attacks. `steering` picks its move."""

from balance.contract import Menu, choose, leave_to_chance, offer, weigh
from balance.dice import Dice
from balance.rulesets.starship.contacts import find_mark, is_sparing, sees, spot
from balance.rulesets.starship.rules import OUT_OF_RANGE, band_or_beyond
from balance.rulesets.starship.state import (
    Admiral,
    Battle,
    Contact,
    Errand,
    Ship,
    Target,
    inches_from,
)
from balance.table import State, gap
from balance.table.walking import roughly_toward

EVERY_STAT = 6.0  # added to `carrier_stat`, it makes any ship fetch


def maybe_at_random(dice: Dice, player: Admiral, menu: Menu) -> None:
    if player.tactic.randomness > 0.0 and dice.whim() < player.tactic.randomness:
        leave_to_chance(menu)


def next_to_act(dice: Dice, game: Battle, side: int) -> Ship | None:
    player, progress = game.players[side], 0
    for fleet in game.fleets:
        progress += fleet.damage.value + fleet.crates_scored.value
    if progress != player.progress:
        player.progress, player.last_stir = progress, game.record.turns
    for own in player.fleet:
        own.danger = 0.0
    for enemy in player.enemies:
        if enemy.ship.state == State.STANDING and not enemy.ship.acted and enemy.mark >= 0:
            player.fleet[enemy.mark].danger += enemy.threat
    maybe_at_random(dice, player, player.ships)
    for own in player.fleet:
        ship = own.ship
        if ship.state == State.STANDING and not ship.acted:
            if own.mark >= 0 and player.enemies[own.mark].ship.state != State.STANDING:
                find_mark(own, player.enemies, -1)
            worth = weigh(
                player.tactic, eagerness=own.opening, opportunism=own.threat, alarm=own.danger, reserve=-ship.stat
            )
            offer(dice, player.ships, worth, ship.stat - 1, ship.place)
    option = choose(dice, player.ships)
    return None if option is None else player.fleet[option.target].ship


def will_fetch(dice: Dice, game: Battle, player: Admiral, ship: Ship) -> bool:
    """Whether an empty ship makes for the asteroid base, or hunts."""
    if game.crates == 0 or ship.hold == 0:
        return False
    fleet, enemies = game.fleets[ship.side], game.fleets[1 - ship.side]
    is_slowest, carriers = True, 0
    for other in player.fleet:
        if other.ship.state == State.STANDING and other.ship is not ship:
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
    own.hauling = will_deliver(dice, game, player, ship) if ship.cargo > 0 else will_fetch(dice, game, player, ship)
    x, y = game.base.x, game.base.y
    if own.hauling and ship.cargo > 0:
        home = game.fleets[ship.side].home
        away = inches_from(home, ship.x, ship.y)
        x, y = ship.x - away * home.inward_x, ship.y - away * home.inward_y
    elif not own.hauling:
        for index in range(player.contact_count):
            enemy = player.contacts[index].ship
            temptation = (player.contacts[index].gain[0] + 0.1) / (max(gap(ship, enemy), 0.0) + ship.reach)
            offer(dice, player.quarries, temptation, kind_of(enemy), 0, enemy.x, enemy.y)
        option = choose(dice, player.quarries)
        if option is not None:
            x, y = option.x, option.y
    if game.rules.asteroids_block_movement:
        x, y = roughly_toward(game.ground, ship.x, ship.y, x, y, ship.reach + game.rules.step)
    player.goal_x, player.goal_y = x, y


def choose_target(dice: Dice, game: Battle, ship: Ship) -> Ship | None:
    """After the ship's move, which also changes who can reach whom."""
    player, rules = game.players[ship.side], game.rules
    own, menu = player.fleet[ship.place], player.targets
    find_mark(own, player.enemies, -1)
    maybe_at_random(dice, player, menu)
    has_target = False
    for turn in range(player.contact_count):
        index = player.aim if turn == 0 else turn - (turn <= player.aim)  # the likeliest first spares tests of sight
        contact = player.contacts[index]
        spot(contact, own)
        band = band_or_beyond(rules, gap(ship, contact.ship))
        if band != OUT_OF_RANGE and contact.gain[band] > menu.bar and sees(game, ship.x, ship.y, contact.ship):
            offer(dice, menu, contact.gain[band], kind_of(contact.ship), index)
            has_target = True
    if has_target and not menu.by_chance and is_sparing(game, ship.side):
        offer(dice, menu, weigh(player.tactic, mercy=1.0), Target.HOLD_FIRE)
    option = choose(dice, menu)
    return None if option is None or option.kind == Target.HOLD_FIRE else player.contacts[option.target].ship
