"""A whole game: the sides alternate ships, and each ship moves and then attacks once."""

from balance.contract import Contest, finish_on_lead, note_first, note_lead, start_turn
from balance.dice import Dice, rule
from balance.rulesets.starship.pilot import NONE, choose_target, next_ship, plot_course, rank_ships, size_up
from balance.rulesets.starship.rules import Mission, attack, band_at, shift
from balance.rulesets.starship.state import Battle, Fleet, Ship, inches_from, touches_base
from balance.table import HAIR, State, gap, roll_off


@rule
def play(dice: Dice, battle: Battle) -> Contest:
    while not is_over(battle) and battle.record.turns < battle.rules.turn_limit:
        start_turn(dice, battle)
        play_turn(dice, battle)
        note_lead(battle, lead(battle))
    tell_ending(dice, battle)
    note_lead(battle, lead(battle))
    return finish_on_lead(battle, not is_over(battle))


def tell_ending(dice: Dice, battle: Battle) -> None:
    if not is_over(battle):
        dice.note("Time is up")
    for fleet in battle.fleets:
        dice.note("{} has {} of {} ships left", fleet, fleet.ships_left, len(fleet.ships))
        if battle.rules.mission == Mission.PICKUP:
            dice.note("{} scores {}", fleet, fleet.crates_scored.value * battle.rules.crate_points)


def is_over(battle: Battle) -> bool:
    first, second = battle.fleets[0], battle.fleets[1]
    if first.ships_left == 0 or second.ships_left == 0:
        return True
    return battle.rules.mission == Mission.PICKUP and battle.crates + first.aboard + second.aboard == 0


def lead(battle: Battle) -> int:
    first, second = battle.fleets[0], battle.fleets[1]
    if battle.rules.mission == Mission.PICKUP:
        return (first.crates_scored.value - second.crates_scored.value) * battle.rules.crate_points
    return first.ships_left - second.ships_left


def play_turn(dice: Dice, battle: Battle) -> None:
    side = roll_off(dice)
    dice.note("{} wins the roll-off", battle.fleets[side])
    note_first(battle, side)
    for index, fleet in enumerate(battle.fleets):
        fleet.waiting = fleet.ships_left
        for ship in fleet.ships:
            ship.acted = False
        rank_ships(dice, battle, fleet, battle.fleets[1 - index])
    battle.quiet_turns += 1
    while battle.fleets[0].waiting + battle.fleets[1].waiting > 0 and not is_over(battle):
        if battle.fleets[side].waiting == 0:
            side = 1 - side
        activate(dice, battle, next_ship(battle.fleets[side]))
        if battle.rules.alternate_ships:
            side = 1 - side


def activate(dice: Dice, battle: Battle, ship: Ship) -> None:
    fleet, enemies = battle.fleets[ship.side], battle.fleets[1 - ship.side]
    ship.acted = True
    fleet.waiting -= 1
    size_up(battle, ship, fleet, enemies)
    move(dice, battle, ship, fleet)
    handle_cargo(dice, battle, ship, fleet)
    if not is_over(battle):
        target = choose_target(dice, battle, ship, fleet, enemies)
        if target != NONE:
            fire(dice, battle, ship, battle.contacts[target].ship)


def move(dice: Dice, battle: Battle, ship: Ship, fleet: Fleet) -> None:
    plot_course(dice, battle, ship, fleet)
    course = battle.course
    if course.steps > 0:
        ship.x, ship.y = course.x, course.y
        fleet.steps.value += course.steps
        inches = shift(battle.rules, course.steps)
        dice.note('{} flies {:g}" to ({:.1f}, {:.1f})', ship, inches, ship.x, ship.y)
    elif battle.rules.must_move:
        dice.note("{} has no room to move", ship)
    else:
        dice.note("{} stands still", ship)


def handle_cargo(dice: Dice, battle: Battle, ship: Ship, fleet: Fleet) -> None:
    if ship.cargo > 0 and inches_from(fleet.home, ship.x, ship.y) <= HAIR:
        fleet.crates_scored.value += ship.cargo
        ship.crates_scored.value += ship.cargo
        fleet.aboard -= ship.cargo
        dice.note(
            "{} brings its cargo of {} home, making {} for {}", ship, ship.cargo, fleet.crates_scored.value, fleet
        )
        ship.cargo = 0
        battle.quiet_turns = 0
    loaded = min(ship.hold - ship.cargo, battle.crates)
    if loaded > 0 and touches_base(battle, ship, ship.x, ship.y):
        battle.crates -= loaded
        ship.cargo += loaded
        fleet.aboard += loaded
        fleet.crates_loaded.value += loaded
        dice.note("{} loads a cargo of {}, leaving {} on the base", ship, loaded, battle.crates)


def fire(dice: Dice, battle: Battle, ship: Ship, enemy: Ship) -> None:
    fleet = battle.fleets[ship.side]
    band = band_at(battle.rules, gap(ship, enemy))
    fleet.attacks[band].value += 1
    dice.trace("shot", ship, enemy)
    dice.note("{} attacks {} at {} range", ship, enemy, band)
    damage = min(attack(dice, ship.stat, enemy.stat, band, battle.rules.combat), enemy.hull)
    if damage == 0:
        return
    fleet.damage.value += damage
    battle.quiet_turns = 0
    enemy.hull -= damage
    if enemy.hull > 0:
        dice.note("{} is down to hull {}", enemy, enemy.hull)
    else:
        ship.kills.value += 1
        destroy(dice, battle, enemy)


def destroy(dice: Dice, battle: Battle, ship: Ship) -> None:
    fleet = battle.fleets[ship.side]
    ship.state = State.OUT
    ship.casualties.value += 1
    fleet.ships_left -= 1
    if not ship.acted:
        fleet.waiting -= 1
    if ship.cargo == 0:
        dice.note("{} is destroyed", ship)
        return
    dice.note("{} is destroyed, with its cargo of {}", ship, ship.cargo)
    fleet.aboard -= ship.cargo
    fleet.crates_lost.value += ship.cargo
    if battle.rules.lost_crates_return:
        battle.crates += ship.cargo
    ship.cargo = 0
