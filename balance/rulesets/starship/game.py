"""A whole game: the sides alternate ships, and each ship moves and then attacks once."""

from balance.contract import Contest, finish_on_lead, play_activations, play_turns, roll_for_first
from balance.dice import Dice, rule
from balance.rulesets.starship.player import choose_target, next_to_act
from balance.rulesets.starship.rules import Mission, attack, band_at, shift
from balance.rulesets.starship.state import Battle, Ship, SideState, touches_base
from balance.rulesets.starship.steering import choose_move
from balance.table import HAIR, State, gap
from balance.table.sides import to_edge


@rule
def play(dice: Dice, game: Battle) -> Contest:
    timed_out = play_turns(dice, game, game.rules.turn_limit, play_turn, is_over, lead)
    if timed_out:
        dice.note("Time is up")
    for fleet in game.fleets:
        dice.note("{} has {} of {} ships left", fleet, fleet.ships_left, len(fleet.ships))
        if game.rules.mission == Mission.PICKUP:
            dice.note("{} scores {}", fleet, fleet.crates_scored.value * game.rules.crate_points)
    return finish_on_lead(game, timed_out)


def is_over(game: Battle) -> bool:
    """The game ends when a fleet is destroyed or, in pickup, when no crate is left on the base or aboard."""
    first, second = game.fleets[0], game.fleets[1]
    if first.ships_left == 0 or second.ships_left == 0:
        return True
    return game.rules.mission == Mission.PICKUP and game.crates + first.aboard + second.aboard == 0


def lead(game: Battle) -> int:
    first, second = game.fleets[0], game.fleets[1]
    if game.rules.mission == Mission.PICKUP:
        return (first.crates_scored.value - second.crates_scored.value) * game.rules.crate_points
    return first.ships_left - second.ships_left


def play_turn(dice: Dice, game: Battle) -> None:
    """The sides roll off, and then every ship acts once."""
    first = roll_for_first(dice, game, game.fleets)
    for fleet in game.fleets:
        for ship in fleet.ships:
            ship.acted = False
    play_activations(dice, game, first, next_to_act, act, is_over, alternate=game.rules.alternate_ships)


def act(dice: Dice, game: Battle, ship: Ship) -> None:
    """A ship moves, loads or delivers its cargo, and then attacks once."""
    fleet = game.fleets[ship.side]
    ship.acted = True
    move(dice, game, ship, fleet)
    handle_cargo(dice, game, ship, fleet)
    if not is_over(game):
        target = choose_target(dice, game, ship)
        if target is not None:
            fire(dice, game, ship, target)


def move(dice: Dice, game: Battle, ship: Ship, fleet: SideState) -> None:
    course = choose_move(dice, game, ship)
    if course is not None and course.amount > 0:
        ship.x, ship.y, steps = course.x, course.y, int(course.amount)
        fleet.steps.value += steps
        inches = shift(game.rules, steps)
        dice.note('{} flies {:g}" to ({:.1f}, {:.1f})', ship, inches, ship.x, ship.y)
    else:
        dice.note("{} has no room to move" if game.rules.must_move else "{} stands still", ship)


def handle_cargo(dice: Dice, game: Battle, ship: Ship, fleet: SideState) -> None:
    if ship.cargo > 0 and to_edge(fleet.home, ship.x, ship.y) <= HAIR:
        fleet.crates_scored.value += ship.cargo
        ship.crates_scored.value += ship.cargo
        fleet.aboard -= ship.cargo
        dice.note(
            "{} brings its cargo of {} home, making {} for {}", ship, ship.cargo, fleet.crates_scored.value, fleet
        )
        ship.cargo = 0
    loaded = min(ship.hold - ship.cargo, game.crates)
    if loaded > 0 and touches_base(game, ship, ship.x, ship.y):
        game.crates -= loaded
        ship.cargo += loaded
        fleet.aboard += loaded
        fleet.crates_loaded.value += loaded
        dice.note("{} loads a cargo of {}, leaving {} on the base", ship, loaded, game.crates)


def fire(dice: Dice, game: Battle, ship: Ship, enemy: Ship) -> None:
    """An attack on the table: its damage comes off the enemy's hull, and a ship with none left is destroyed."""
    fleet = game.fleets[ship.side]
    band = band_at(game.rules, gap(ship, enemy))
    fleet.attacks[band].value += 1
    dice.trace("shot", ship, enemy)
    dice.note("{} attacks {} at {} range", ship, enemy, band)
    damage = min(attack(dice, ship.stat, enemy.stat, band, game.rules.combat), enemy.hull)
    if damage == 0:
        return
    fleet.damage.value += damage
    enemy.hull -= damage
    if enemy.hull > 0:
        dice.note("{} is down to hull {}", enemy, enemy.hull)
    else:
        ship.kills.value += 1
        destroy(dice, game, enemy)


def destroy(dice: Dice, game: Battle, ship: Ship) -> None:
    fleet = game.fleets[ship.side]
    ship.state = State.OUT
    ship.casualties.value += 1
    fleet.ships_left -= 1
    if ship.cargo == 0:
        dice.note("{} is destroyed", ship)
        return
    dice.note("{} is destroyed, with its cargo of {}", ship, ship.cargo)
    fleet.aboard -= ship.cargo
    fleet.crates_lost.value += ship.cargo
    if game.rules.lost_crates_return:
        game.crates += ship.cargo
    ship.cargo = 0
