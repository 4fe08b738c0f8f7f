"""Each rule inside a whole game. A script starts with the roll-off, red's die first."""

import math
from dataclasses import fields

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from balance.contract import Contest, Scenario, Side, Unit
from balance.dice.narrator import Narrator, ScriptedDice
from balance.engine.setup_odds import oddsmaker_for
from balance.rulesets.starship import RULESET
from balance.rulesets.starship.rules import Combat, Damage, Mission, Profile, Rules, System
from balance.rulesets.starship.tactics import TACTICS, Tactic
from balance.table import Piece, State, Terrain, Zone, gap

RED_FIRST, BLUE_FIRST = [6, 1], [1, 6]
IDLE = Tactic(aggression=0, caution=0, advance=0, greed=0)
RUSH = Tactic(aggression=0, caution=0, advance=1)
PICKUP = {"mission": Mission.PICKUP, "long_range": 0}
FAR_AWAY = [(1, 34, 34)]


def battle(red, blue, tactics=(IDLE, IDLE), terrain=(), **changes):
    """Ships are (stat, x, y). Unless told otherwise they may stand still, and do, for one turn."""
    combat = Combat(**{each.name: changes.pop(each.name) for each in fields(Combat) if each.name in changes})
    rules = Rules(combat=combat, **{"turn_limit": 1, "must_move": False} | changes)
    sides = tuple(
        Side(
            name,
            None,
            tactic,
            Zone(18, home),
            tuple(Unit(f"ship{n}", 1, Profile(stat), Zone(x, y)) for n, (stat, x, y) in enumerate(ships)),
        )
        for name, home, ships, tactic in zip(("red", "blue"), (2, 34), (red, blue), tactics)
    )
    return RULESET.setup(Scenario("", rules, 36, 36, tuple(terrain), sides, oddsmaker_for(RULESET)))


def play(game, faces):
    dice = ScriptedDice(faces)
    result = RULESET.play(dice, game)
    assert not dice.unused
    return result, [line.text for line in dice.lines]


def count(game, name):
    return {counter.name: counter.value for counter in game.record.counters}[name]


def moves(game, seed=0):
    """Plays on random dice, and gives each move as (ship, inches)."""
    dice, made = Narrator(seed), []
    places = {ship: (ship.x, ship.y) for ship in game.figures}

    def look(_):
        for ship, place in places.items():
            if place != (ship.x, ship.y):
                made.append((ship, math.dist(place, (ship.x, ship.y))))
                places[ship] = ship.x, ship.y

    dice.on_line = look
    RULESET.play(dice, game)
    return made


def asteroid(x, y, size=4):
    return Piece("rock", Terrain.OBSTACLE, x, y, size, size, round=True)


@pytest.mark.parametrize(
    ("apart", "band", "needed"),
    [(6, "short", 4), (6.1, "medium", 5), (12, "medium", 5), (12.1, "long", 6), (18, "long", 6)],
)
def test_range_sets_the_attackers_number(apart, band, needed):
    ships = [(1, 5, 5)], [(6, 5, 7 + apart)]
    game = battle(*ships)
    assert play(game, [*RED_FIRST, needed, 1])[0] == Contest.WIN
    assert count(game, f"red.{band}_attacks") == 1
    assert play(battle(*ships), [*RED_FIRST, needed - 1, 1, *[1] * 12])[0] == Contest.DRAW


def test_nothing_is_attacked_beyond_long_range():
    assert play(battle([(6, 5, 5)], [(6, 5, 25.1)]), RED_FIRST)[0] == Contest.DRAW


@pytest.mark.parametrize("stat", range(1, 7))
@pytest.mark.parametrize("enemy_stat", range(1, 7))
def test_the_attacker_rolls_its_stat_and_the_defender_seven_less_its_own(stat, enemy_stat):
    game = battle([(stat, 5, 5)], [(enemy_stat, 5, 10)])
    assert play(game, [*RED_FIRST, *[6] * stat, *[1] * (7 - enemy_stat)])[0] == Contest.WIN


def test_an_extra_attack_die_is_rolled_and_counts():
    game = battle([(2, 5, 5)], [(6, 5, 10)], extra_attack_dice=1)
    assert play(game, [*RED_FIRST, 1, 1, 6, 1])[0] == Contest.WIN


@pytest.mark.parametrize("y", [10, 16, 22])
def test_defence_succeeds_on_five_at_any_range_and_a_tie_does_no_damage(y):
    assert play(battle([(1, 5, 5)], [(6, 5, y)]), [*RED_FIRST, 6, 4])[0] == Contest.WIN
    assert play(battle([(1, 5, 5)], [(6, 5, y)]), [*RED_FIRST, 6, 5, *[1] * 12])[0] == Contest.DRAW


def test_range_can_be_made_to_affect_defence():
    game = battle([(1, 5, 5)], [(6, 5, 22)], range_affects_defence=True)
    assert play(game, [*RED_FIRST, 6, 5])[0] == Contest.WIN


@pytest.mark.parametrize(("damage", "left"), [(Damage.ONE, 4), (Damage.MARGIN, 3)])
def test_damage_comes_off_the_hull_of_the_stat(damage, left):
    game = battle([(3, 5, 5)], [(6, 5, 10)], hull_6=5, damage=damage)
    play(game, [*RED_FIRST, 6, 6, 6, 5, *[1] * 10])
    assert [ship.hull for ship in game.figures] == [1, left]
    assert count(game, "red.damage") == 5 - left


def test_in_the_older_system_a_die_at_or_under_the_stat_hits_so_stat_six_never_misses():
    game = battle([(3, 5, 5)], [(6, 5, 22)], system=System.AUTO_HIT)
    assert play(game, [*RED_FIRST, 4, 6])[0] == Contest.LOSS
    game = battle([(3, 5, 5)], [(6, 5, 22)], system=System.AUTO_HIT)
    assert play(game, [*RED_FIRST, 3])[0] == Contest.WIN


def test_an_asteroid_blocks_sight():
    scene = [(1, 5, 5)], [(6, 5, 17)], (IDLE, IDLE), [asteroid(5, 11)]
    assert play(battle(*scene), RED_FIRST)[0] == Contest.DRAW
    assert play(battle(*scene, asteroids_block_sight=False), [*RED_FIRST, 6, 1])[0] == Contest.WIN


@pytest.mark.parametrize(
    ("roll_off", "alternate", "order"),
    [
        (RED_FIRST, True, "red blue red blue red"),
        ([3, 3, *BLUE_FIRST], True, "blue red blue red red"),
        (RED_FIRST, False, "red red red blue blue"),
    ],
)
def test_the_sides_roll_off_and_alternate_ships(roll_off, alternate, order):
    game = battle([(1, 5, 2), (2, 9, 2), (3, 13, 2)], [(1, 5, 34), (2, 9, 34)], alternate_ships=alternate)
    _, lines = play(game, roll_off)
    assert [line.split()[0] for line in lines if "stands still" in line] == order.split()
    assert game.record.first == ("red", "blue").index(order.split()[0])


def test_a_destroyed_ship_does_not_act_and_more_ships_left_wins_at_the_limit():
    game = battle([(1, 5, 5), (1, 34, 2)], [(6, 5, 10), (1, 34, 34)])
    result, lines = play(game, [*RED_FIRST, 6, 1])
    assert (result, game.record.timed_out, game.record.margin) == (Contest.WIN, True, 1)
    assert "blue ship1 stands still" in lines and "blue ship0 stands still" not in lines
    assert count(game, "blue.ship0.casualties") == count(game, "red.ship0.kills") == 1


def test_carnage_lasts_thirty_turns_at_most():
    game = battle([(1, 2, 2)], FAR_AWAY, turn_limit=Rules().turn_limit)
    assert play(game, RED_FIRST * 30)[0] == Contest.DRAW


@pytest.mark.parametrize("stat", range(1, 7))
@pytest.mark.parametrize("front_to_back", [True, False])
def test_a_ship_takes_up_to_its_stat_in_steps_measured_from_front_to_back(stat, front_to_back):
    game = battle([(stat, 2, 2)], FAR_AWAY, (RUSH, IDLE), long_range=0, front_to_back=front_to_back)
    play(game, RED_FIRST)
    assert math.dist((2, 2), (game.figures[0].x, game.figures[0].y)) == pytest.approx(2 * stat + 2 * front_to_back)
    assert count(game, "red.steps") == stat


def test_a_ship_moves_before_it_attacks():
    game = battle([(1, 5, 2)], [(6, 5, 25)], (RUSH, IDLE))
    assert play(game, [*RED_FIRST, 6, 1])[0] == Contest.WIN


@pytest.mark.parametrize("tactic", [IDLE, *TACTICS.values()])
@settings(max_examples=3, derandomize=True, deadline=None)
@given(seed=st.integers(0, 1000))
def test_every_ship_moves_every_turn_in_whole_steps_to_a_legal_place(tactic, seed):
    red, blue = ([(stat, 5 * stat, y) for stat in range(1, 7)] for y in (2, 34))
    rock = asteroid(12, 16, 6)
    game = battle(red, blue, (tactic, tactic), [rock], must_move=True, turn_limit=3, long_range=0)
    made = moves(game, seed)
    assert len(made) == 12 * 3
    for ship, inches in made:
        assert round(inches, 6) in [2 * steps + 2 for steps in range(1, ship.stat + 1)]
        assert 0.999 < ship.x < 35.001 and 0.999 < ship.y < 35.001
        assert math.dist((ship.x, ship.y), (rock.x, rock.y)) > 3.999
        assert all(gap(ship, other) > -1e-6 for other in game.figures if other is not ship)


def test_a_ship_with_no_legal_move_stays():
    ring = [Piece("wall", Terrain.OBSTACLE, *where) for where in ((4, 2, 1, 4), (2, 4, 4, 1))]
    game = battle([(1, 2, 2)], FAR_AWAY, terrain=ring, must_move=True)
    assert "red ship0 has no room to move" in play(game, RED_FIRST)[1]
    game = battle([(1, 2, 2)], FAR_AWAY, terrain=ring, must_move=True, asteroids_block_movement=False)
    assert "red ship0 has no room to move" not in play(game, RED_FIRST)[1]


@pytest.mark.parametrize("stat", range(1, 7))
def test_a_ship_that_touches_the_base_loads_seven_less_its_stat(stat):
    game = battle([(stat, 18, 15), (1, 14.9, 18)], FAR_AWAY, **PICKUP)
    play(game, RED_FIRST)
    assert [ship.cargo for ship in game.fleets[0].ships] == [7 - stat, 0]
    assert game.crates == 42 - (7 - stat)


def test_a_full_hold_takes_no_more():
    game = battle([(2, 18, 15)], FAR_AWAY, **PICKUP)
    game.figures[0].cargo = game.fleets[0].aboard = 3
    play(game, RED_FIRST)
    assert (game.figures[0].cargo, game.crates) == (5, 40)


def test_each_crate_is_worth_its_points():
    game = battle([(2, 5, 1)], FAR_AWAY, **PICKUP, crate_points=3)
    game.figures[0].cargo = game.fleets[0].aboard = 5
    assert "red scores 15" in play(game, RED_FIRST)[1]
    assert game.record.margin == 15


def test_crates_score_at_the_ships_own_edge_and_the_game_ends_with_the_last():
    game = battle([(2, 18, 15)], FAR_AWAY, (Tactic(), IDLE), **PICKUP, crates=8, turn_limit=30, must_move=True)
    game.fleets[1].ships[0].hold = 0
    moves(game)
    assert (count(game, "red.crates_scored"), game.record.margin, game.record.timed_out) == (8, 8, False)
    assert game.figures[0].y == pytest.approx(1)


@pytest.mark.parametrize(("y", "scored"), [(1, 5), (1.1, 0), (35, 0)])
def test_only_the_own_edge_scores(y, scored):
    game = battle([(2, 5, y)], FAR_AWAY, **PICKUP)
    game.figures[0].cargo = game.fleets[0].aboard = 5
    assert play(game, RED_FIRST)[0] == (Contest.WIN if scored else Contest.DRAW)
    assert count(game, "red.ship0.crates_scored") == scored


@pytest.mark.parametrize(("returned", "left"), [(False, 0), (True, 1)])
def test_a_destroyed_ship_loses_its_crates(returned, left):
    red, blue = [(1, 18, 15), (1, 34, 2)], [(1, 18, 22), (1, 2, 34)]
    game = battle(red, blue, mission=Mission.PICKUP, crates=1, lost_crates_return=returned, long_range=6)
    play(game, [*RED_FIRST, *[1] * 7, 6, *[1] * 6])
    assert (count(game, "red.crates_lost"), game.crates, game.record.timed_out) == (1, left, returned)


def test_pickup_ends_when_a_fleet_is_destroyed_and_most_points_still_wins():
    game = battle([(1, 5, 5)], [(6, 5, 10)], mission=Mission.PICKUP, turn_limit=30)
    game.fleets[1].crates_scored.value = 50
    assert play(game, [*RED_FIRST, 6, 1])[0] == Contest.LOSS
    assert game.figures[1].state == State.OUT


def test_a_player_who_can_still_take_the_lead_spares_the_last_enemy():
    game = battle([(1, 5, 5)], [(6, 5, 10)], mission=Mission.PICKUP, turn_limit=3)
    play(game, RED_FIRST * 3)
    assert count(game, "red.short_attacks") == 0
