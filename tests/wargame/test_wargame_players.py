"""Something more must not make a side play worse."""

import pytest
from wargame_support import scripted, set_up, shares, unit, written

RULES = "shoot = 'repeat(shots, d6 >= 5)'; melee = 'repeat(shots, d6 >= 5)'; "
WEAPONS = """
[weapons.gun]
range = 48
shots = 1
[weapons.pistol]
range = 8
shots = 1
[weapons.axe]
range = 'melee'
shots = 3
[weapons.bomb]
range = 8
shots = 2
ammo = 1
"""
STAKE = "[[objectives]]\nat = [24, 24]\n"


def mirror(rules, *blocks, **units):
    sides = [unit(side, name, count=4, **fields) for side in ("red", "blue") for name, fields in units.items()]
    return written(RULES + rules, WEAPONS, *blocks, *sides)


def score(game, change):
    found = shares(game, change, games=1000)
    return found["red"] + found["draw"] / 2


@pytest.mark.parametrize("added", ["axe", "bomb"])
def test_a_weapon_of_short_range_does_not_draw_a_squad_away_from_its_shot(added):
    game = mirror("move_and_fire = false", men={"move": 6})
    assert score(game, f"red.men.weapons=gun+{added}") > 0.45


def test_a_longer_move_does_not_take_a_squad_into_the_enemy_alone():
    game = mirror("victory = 'points'", men={"move": 6, "weapons": ["pistol"]}, mob={"move": 4, "weapons": ["axe"]})
    assert score(game, "red.men.move=9") > 0.45


def test_a_squad_that_is_keen_to_fight_still_runs_for_an_objective():
    game = mirror("run = '1'; turn_limit = 3; first = 'red'", STAKE, men={"move": 6, "weapons": ["axe"]})
    _, story = scripted(game, **{"red.tactic": "aggressive", "blue.men.move": 0})
    assert any(line.startswith("red men runs") for line in story)


def test_a_squad_whose_gun_is_empty_closes_to_use_what_it_has_left():
    sides = unit("red", move=6, wounds=9, weapons=["gun", "bomb"]), unit("blue", move=1, weapons=["axe"], wounds=4)
    game = written(RULES + "turn_limit = 10; draw_on_time = true", WEAPONS, *sides)
    assert shares(game, {"shoot": "2", "melee": "1", "gun.ammo": 1}, games=10)["red"] == 1


def test_a_bonus_at_no_distance_draws_nobody_on():
    """As when a weapon's short range is given as 0, to mean that it has none."""
    game = set_up(mirror("turn_limit = 3", men={"move": 6}), {"shoot": "(1 + (distance <= 0))d6>=5"})
    assert game.arguments[0].players[0].intents[0].versus[0].best_range == 48
