"""Each rule inside a whole game."""

import math
from itertools import combinations

import pytest
from daring_do_support import BLUE_FIRST, IDLE, RED_FIRST, RUSH, at, battle, count, fallen, hedge, play
from hypothesis import given, settings
from hypothesis import strategies as st

from balance.contract import Contest
from balance.dice.narrator import Narrator
from balance.rulesets.daring_do import RULESET
from balance.rulesets.daring_do.rules import Kind, Rules
from balance.rulesets.daring_do.tactics import TACTICS
from balance.table import Piece, State, Terrain, gap, is_clear

SKILL_DICE = {"basic": 6, "regular": 8, "veteran": 10, "elite": 12}
ARMOUR_DICE = {"none": 4, "light": 6, "medium": 8, "heavy": 10, "very_heavy": 12}
HOUSE = Piece("house", Terrain.BUILDING, 20, 30, 12, 4, sections=2)


@pytest.mark.parametrize(("training", "skill"), SKILL_DICE.items())
@pytest.mark.parametrize(("armour", "save"), ARMOUR_DICE.items())
def test_training_gives_the_skill_die_and_armour_the_saving_die(training, skill, armour, save):
    game = battle([at(20, 5, weapon="small_arms", training=training)], [at(20, 40, armour=armour)])
    assert play(game, [*RED_FIRST, 6, 1]).dice == [f"d{skill}", f"d{save}"]
    assert (game.result, count(game, "red.small_arms_kills"), count(game, "blue.u0.casualties")) == (Contest.WIN, 1, 1)


@pytest.mark.parametrize(
    ("terrain", "needed"),
    [([hedge(20, 6)], 4), ([], 5), ([hedge(20, 29)], 6), ([hedge(20, 6), hedge(20, 29)], 6), ([HOUSE], 6)],
)
@pytest.mark.parametrize("weapon", ["small_arms", "repeater", "grenade"])
def test_cover_sets_the_roll_to_hit(terrain, needed, weapon):
    scene = [at(20, 5, weapon=weapon)], [at(20, 30)], terrain
    assert fallen(play(battle(*scene, grenade_range=30), [*RED_FIRST, needed, 1])) == ["blue u0"]
    assert fallen(play(battle(*scene, grenade_range=30), [*RED_FIRST, needed - 1])) == []


@pytest.mark.parametrize(("weapon", "save"), [("small_arms", 4), ("repeater", 4), ("grenade", 4), ("destroyer", 6)])
def test_each_hit_gets_an_armour_save(weapon, save):
    scene = [at(20, 5, weapon=weapon)], [at(20, 15, armour="medium")]
    assert fallen(play(battle(*scene), [*RED_FIRST, 8, save])) == []
    game = play(battle(*scene), [*RED_FIRST, 8, save - 1])
    assert count(game, f"red.{weapon}_shots") == count(game, f"red.{weapon}_kills") == count(game, "red.u0.kills") == 1


def test_each_gun_rolls_one_skill_die():
    game = battle([at(20, 5, weapon="small_arms", guns=3)], [at(20, 30)])
    assert play(game, [*RED_FIRST, 1, 1, 1]).dice == ["d8"] * 3


@pytest.mark.parametrize("kind", [Terrain.OBSTACLE, Terrain.BUILDING])
def test_guns_reach_whatever_they_see_and_nothing_else(kind):
    armies = [at(1, 1, weapon="small_arms")], [at(47, 47)]
    assert play(battle(*armies), [*RED_FIRST, 8, 1]).result == Contest.WIN
    assert play(battle(*armies, [Piece("wall", kind, 24, 24, 3, 3)]), RED_FIRST).result == Contest.DRAW
    assert play(battle(*armies, gun_range=24), RED_FIRST).result == Contest.DRAW


def test_a_figure_that_falls_still_fires():
    armies = [at(20, 5, weapon="small_arms")], [at(20, 30, weapon="small_arms")]
    game = play(battle(*armies), [*RED_FIRST, 8, 1, 8, 1])
    assert (fallen(game), game.result, game.record.timed_out) == (["red u0", "blue u0"], Contest.DRAW, False)
    assert fallen(play(battle(*armies, fallen_fire=False), [*BLUE_FIRST, 8, 1])) == ["red u0"]


def test_shots_are_declared_without_knowing_how_the_others_turn_out():
    armies = [at(x, 5, weapon="small_arms") for x in (10, 20, 30)], [at(10, 30), at(30, 30)]
    hitting, missing = play(battle(*armies), [*RED_FIRST, *[8, 1] * 3]), play(battle(*armies), [*RED_FIRST, 1, 1, 1])
    shots = [[line.split(",")[0] for line in game.lines if "fires" in line] for game in (hitting, missing)]
    assert shots[0] == shots[1]
    assert count(hitting, "red.small_arms_kills") == 2


def test_a_repeater_rolls_against_each_enemy_in_its_radius_at_minus_the_radius():
    red = [at(20, 5, weapon="repeater", training="elite"), at(20, 28.9)]
    blue = [at(20, 30), at(21.5, 30), at(20.75, 31.3), at(40, 30)]
    game = play(battle(red, blue), [*RED_FIRST, 5, 6, 1, 6, 4])
    assert (count(game, "red.repeater_inches"), fallen(game)) == (1, ["blue u1"])


@pytest.mark.parametrize(
    ("training", "apart", "radius"), [("elite", 3, 3), ("elite", 5, 0), ("regular", 1, 1), ("regular", 3, 0)]
)
def test_the_shooter_picks_the_radius_that_pays_best(training, apart, radius):
    # On a d12, two figures at 8+ pay 10/12 against 8/12 for one at 5+, but two at 10+ pay only 6/12.
    game = battle([at(20, 5, weapon="repeater", training=training)], [at(20, 30), at(21 + apart, 30)])
    play(game, [*RED_FIRST, *[1] * (2 if radius else 1)])
    assert count(game, "red.repeater_inches") == radius


def test_a_repeater_can_be_made_to_hit_friends_and_to_save_as_a_destroyer():
    red = [at(20, 5, weapon="repeater", training="elite"), at(21.25, 30)]
    blue = [at(20, 30, armour="medium"), at(22.5, 30, armour="medium"), at(21.25, 31.5, armour="medium")]
    game = battle(red, blue, repeater_hits_friends=True, repeater_as_destroyer=True, repeater_penalty=0)
    assert fallen(play(game, [*RED_FIRST, *[12, 1], *[12, 5] * 3])) == ["red u1", "blue u0", "blue u1", "blue u2"]
    assert count(game, "red.u0.kills") == 3


def test_a_grenade_is_thrown_up_to_twelve_inches():
    assert count(play(battle([at(20, 5, grenades=True)], [at(20, 18)]), [*RED_FIRST, 4]), "red.grenade_shots") == 1
    assert count(play(battle([at(20, 5, grenades=True)], [at(20, 18.1)]), RED_FIRST), "red.grenade_shots") == 0


def test_a_grenade_replaces_only_the_first_gun():
    game = play(
        battle([at(20, 5, weapon="small_arms", guns=2, grenades=True)], [at(20, 15), at(22, 15)]), [*RED_FIRST, 1, 1]
    )
    assert (count(game, "red.grenade_shots"), count(game, "red.small_arms_shots")) == (1, 1)


def test_a_grenade_that_hits_also_hits_every_enemy_within_two_inches():
    red = [at(20, 5, weapon="small_arms", grenades=True), at(18, 18)]
    game = play(battle(red, [at(20, 18), at(23, 18), at(20, 21.1)]), [*RED_FIRST, 5, 4, 3])
    assert (fallen(game), count(game, "red.small_arms_shots")) == (["blue u1"], 0)


def test_a_destroyer_hits_a_building_on_four_and_everyone_in_that_section_saves_as_against_small_arms():
    blue = [at(x, 30, armour="medium") for x in (15, 17, 19, 21)]
    scene = [at(20, 5, weapon="destroyer")], blue, [HOUSE]
    game = play(battle(*scene), [*RED_FIRST, 4, 3, 4, 3])
    assert fallen(game) == ["blue u0", "blue u2"]
    assert (count(game, "red.building_shots"), count(game, "red.building_kills")) == (1, 2)
    assert fallen(play(battle(*scene), [*RED_FIRST, 3])) == []


@pytest.mark.parametrize("kind", ["vehicle", "heavy_vehicle", "monster"])
def test_only_destroyers_and_grenades_harm_vehicles_and_monsters(kind):
    for weapon in ("small_arms", "repeater"):
        assert fallen(play(battle([at(20, 5, weapon=weapon)], [at(20, 15, kind=kind)]), RED_FIRST)) == []
    for weapon in ("destroyer", "grenade"):
        assert fallen(play(battle([at(20, 5, weapon=weapon)], [at(20, 15, kind=kind)]), [*RED_FIRST, 8, 1]))


def test_a_monster_caught_in_a_burst_needs_no_save():
    game = battle([at(20, 5, weapon="repeater")], [at(20, 30), at(21.5, 30, kind="monster")])
    assert fallen(play(game, [*RED_FIRST, 1, 8])) == []


def test_heavy_vehicles_can_be_made_vulnerable():
    game = battle([at(20, 5, weapon="small_arms")], [at(20, 15, kind="heavy_vehicle")], heavy_vehicles_immune=False)
    assert play(game, [*RED_FIRST, 8, 1]).result == Contest.WIN


@pytest.mark.parametrize(("kind", "bonus", "touching"), [("infantry", 0, 1), ("beast", 2, 1), ("monster", 4, 1.5)])
def test_in_melee_the_higher_total_kills_with_no_save_and_ties_are_rolled_again(kind, bonus, touching):
    armies = [at(20, 20, kind=kind, armour="very_heavy")], [at(20, 20 + touching, training="elite", armour="heavy")]
    game = play(battle(*armies), [*RED_FIRST, 2, 2 + bonus, 2, 1 + bonus])
    assert (fallen(game), game.dice, count(game, "red.melee_kills")) == (["blue u0"], ["d8", "d12"] * 2, 1)
    assert fallen(play(battle(*armies), [*RED_FIRST, 2, 3 + bonus])) == ["red u0"]


def test_melee_needs_base_contact():
    assert fallen(play(battle([at(20, 20)], [at(20, 21.01)]), RED_FIRST)) == []


def test_monsters_can_be_made_proof_against_melee():
    game = battle([at(20, 20, kind="monster")], [at(20, 21.5)], monsters_die_in_melee=False)
    assert fallen(play(game, [*RED_FIRST, 1, 8])) == []


@pytest.mark.parametrize("kind", ["vehicle", "heavy_vehicle"])
def test_vehicles_take_no_part_in_melee(kind):
    armies = [at(20, 20)], [at(20, 21.5, kind=kind)]
    assert fallen(play(battle(*armies), RED_FIRST)) == []
    assert fallen(play(battle(*armies, vehicles_melee=True), [*RED_FIRST, 2, 1])) == ["blue u0"]


def test_a_figure_fights_everyone_it_touches_while_it_lives():
    armies = [at(20, 20)], [at(20, 21), at(21, 20), at(20, 19)]
    assert fallen(play(battle(*armies), [*RED_FIRST, 8, 1, 1, 8])) == ["red u0", "blue u0"]


def test_a_charge_is_shot_at_before_the_melee_unless_it_is_fought_on_contact():
    scene = [at(20, 10, kind="beast")], [at(20, 20, weapon="small_arms")], (), (RUSH, IDLE)
    game = play(battle(*scene), [*RED_FIRST, 8, 1])
    assert (fallen(game), count(game, "red.charges"), count(game, "blue.small_arms_kills")) == (["red u0"], 1, 1)
    assert fallen(play(battle(*scene, melee_on_contact=True), [*RED_FIRST, 8, 1])) == ["blue u0"]


def test_a_figure_in_melee_cannot_walk_away():
    scene = [at(20, 10, kind="beast")], [at(20, 20)], (), (RUSH, IDLE)
    assert fallen(play(battle(*scene), [*RED_FIRST, 8, 1])) == ["blue u0"]
    assert fallen(play(battle(*scene, locked_in_melee=False), RED_FIRST)) == []


@pytest.mark.parametrize(
    ("kind", "inches"), [("infantry", 6), ("heavy_vehicle", 6), ("monster", 9), ("vehicle", 12), ("beast", 12)]
)
def test_each_kind_has_its_move(kind, inches):
    game = play(battle([at(20, 2, kind=kind, grenades=True)], [at(20, 46)], (), (RUSH, IDLE)), RED_FIRST)
    assert (game.figures[0].x, game.figures[0].y) == pytest.approx((20, 2 + inches))


@pytest.mark.parametrize(
    ("roll_off", "all_first", "order"),
    [
        (RED_FIRST, True, "red red blue blue"),
        ([2, 2, *BLUE_FIRST], True, "blue blue red red"),
        (RED_FIRST, False, "red blue red blue"),
    ],
)
def test_the_winner_of_the_roll_off_moves_all_its_figures_first(roll_off, all_first, order):
    game = battle([at(9, 2), at(20, 2)], [at(9, 46), at(20, 46)], (), (RUSH, RUSH), winner_moves_all=all_first)
    assert [line.split()[0] for line in play(game, roll_off).lines if "moves" in line] == order.split()


@pytest.mark.parametrize(("kind", "entered"), [("infantry", 1), ("beast", 1), ("monster", 0), ("vehicle", 0)])
def test_only_infantry_and_beasts_enter_buildings(kind, entered):
    moves = {f"{kind}_move": 5}
    game = battle([at(20, 25, kind=kind, grenades=True)], [at(20, 47)], [HOUSE], (RUSH, IDLE), **moves)
    assert count(play(game, RED_FIRST), "red.buildings_entered") == entered


def test_after_twelve_turns_the_larger_surviving_share_wins():
    game = battle([at(2, 2), at(4, 2), at(6, 2)], [at(2, 3), at(4, 3), *(at(x, 40) for x in (2, 4, 6))], turn_limit=12)
    assert Rules().turn_limit == 12
    play(game, [*RED_FIRST, 8, 1, 1, 8, *RED_FIRST * 11])
    # Red keeps 2 of 3 and blue 4 of 5.
    assert (game.result, game.record.margin, game.record.timed_out) == (Contest.LOSS, -14, True)


def test_a_side_with_no_figure_loses_at_once():
    assert play(battle([], [at(2, 2)]), []).result == Contest.LOSS


@pytest.mark.parametrize("tactic", TACTICS.values())
@settings(max_examples=3, derandomize=True, deadline=None)
@given(seed=st.integers(0, 1000))
def test_every_move_is_legal(tactic, seed):
    red, blue = ([at(14 + 3 * kind, y, kind=kind.name, weapon="destroyer") for kind in Kind] for y in (4, 44))
    terrain = [HOUSE, hedge(24, 12), Piece("rock", Terrain.OBSTACLE, 22, 20, 5, 5, round=True)]
    game = battle(red, blue, terrain, (tactic, tactic), turn_limit=6)
    dice, places = Narrator(seed), {figure: (figure.x, figure.y) for figure in game.figures}
    start = dict(places)

    def check(_):
        standing = [figure for figure in game.figures if figure.state == State.STANDING]
        assert all(gap(one, other) > -1e-6 for one, other in combinations(standing, 2))
        for figure in standing:
            assert math.dist(places[figure], (figure.x, figure.y)) <= figure.move + 1e-6
            assert is_clear(figure.ground, figure.x, figure.y, figure.radius - 1e-6)
            places[figure] = figure.x, figure.y

    dice.on_line = check
    RULESET.play(dice, game)
    assert places != start  # only `check` changes them
