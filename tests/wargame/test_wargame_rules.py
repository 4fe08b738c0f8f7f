"""Each rule, on scripted dice."""

import pytest
from wargame_support import GUN, scripted, set_up, unit, written

ONE_TURN = "first = 'red'; turn_limit = 1"
IDLE = {"weapons": []}


def told(lines, words):
    return [line for line in lines if words in line]


@pytest.mark.parametrize(
    ("rules", "casualties"),
    [
        ("shoot = '5'", 2),
        ("shoot = '5'; excess = 'lost'", 1),
        ("shoot = '2'; damage = '3'", 3),
        ("shoot = '2'; damage = '3'; excess = 'lost'", 2),
        ("shoot = '3'; damage = '1'; excess = 'lost'", 1),
        ("shoot = '0 - 4'", 0),
    ],
)
def test_excess_wounds(rules, casualties):
    game = written(f"{ONE_TURN}; {rules}", GUN, unit("red"), unit("blue", count=4, wounds=2, **IDLE))
    assert scripted(game)[0]["blue.men.casualties"] == casualties


@pytest.mark.parametrize(("y", "cover", "wounds"), [(22, False, 3), (22.5, False, 2), (22, True, 2), (34.5, False, 0)])
def test_range_and_cover(y, cover, wounds):
    wood = f"[[terrain]]\nkind = 'cover'\nat = [5, {y}]\nradius = 1\n" * cover
    sides = unit("red", at=[5, 9]), unit("blue", at=[5, y], count=1, wounds=9, **IDLE)
    game = written(
        f"{ONE_TURN}; shoot = '2 + (distance <= range / 2) - cover'", "[weapons.gun]\nrange = 24\n", wood, *sides
    )
    assert told(scripted(game)[1], "wounds left") == [f"blue men has {9 - wounds} of 9 wounds left"] * bool(wounds)


def test_a_wall_blocks_a_shot_and_the_game_times_out():
    wall = "[[terrain]]\nkind = 'obstacle'\nat = [24, 24]\nsize = [9, 1]\n"
    row, _ = scripted(written("first = 'red'; shoot = '1'", GUN, wall, unit("red"), unit("blue")))
    assert (row["outcome"], row["turns"], row["timed_out"], row["red.men.attacks"]) == ("draw", 30, True, 0)


@pytest.mark.parametrize(("settings", "turns"), [({}, 1), ({"move_or_fire": True}, 2), ({"move_and_fire": False}, 2)])
def test_moving_and_firing(settings, turns):
    sides = unit("red", move=6, at=[5, 5]), unit("blue", at=[5, 20], **IDLE)
    row, _ = scripted(written("first = 'red'; shoot = '1'", "[weapons.gun]\nrange = 10\n", *sides), **settings)
    assert (row["outcome"], row["turns"]) == ("red", turns)


def test_the_best_weapon_is_used_until_it_is_empty_unless_all_are():
    weapons = "[weapons.gun]\nrange = 99\nharm = 1\n[weapons.rocket]\nrange = 99\nharm = 4\nammo = 2\n"
    sides = unit("red", weapons=["gun", "rocket"]), unit("blue", wounds=12, **IDLE)
    game = written("first = 'red'; shoot = 'harm'", weapons, *sides)
    assert [scripted(game, weapons_used=used)[0]["turns"] for used in ("one", "all")] == [6, 4]


@pytest.mark.parametrize(("friendly_fire", "friends"), [(True, 1), (False, 0)])
def test_a_blast_attacks_each_figure_under_it(friendly_fire, friends):
    others = [unit("blue", name, at=[5, y], **IDLE) for name, y in (("a", 20), ("b", 23), ("c", 23.1 + 1))]
    ours = unit("red", at=[5, 5]), unit("red", "scout", at=[7, 20], **IDLE)
    game = written(f"{ONE_TURN}; shoot = '5'", "[weapons.gun]\nrange = 14\nblast = 2\n", *ours, *others)
    row, _ = scripted(game, friendly_fire=friendly_fire)
    assert [row[f"{each}.casualties"] for each in ("blue.a", "blue.b", "blue.c", "red.scout")] == [1, 1, 0, friends]
    assert row["red.men.kills"] == 2


@pytest.mark.parametrize(("split_fire", "kills"), [(True, 2), (False, 1)])
def test_splitting_fire(split_fire, kills):
    game = written(f"{ONE_TURN}; shoot = '1'", GUN, unit("red", count=3), unit("blue", count=2, squad=1, **IDLE))
    assert scripted(game, split_fire=split_fire)[0]["red.men.kills"] == kills


@pytest.mark.parametrize(
    ("strike_back", "faces", "outcome"),
    [("never", [3], "red"), ("after", [3], "red"), ("together", [3], "draw"), ("never", [2], "draw")],
)
def test_a_charge_needs_its_roll_and_may_be_answered(strike_back, faces, outcome):
    """The bases are 10 apart: a move of 6, a roll of 3 and a reach of 1."""
    sides = unit("red", move=6, at=[5, 5], power=0, **IDLE), unit("blue", at=[5, 16], power=1, **IDLE)
    game = written(f"{ONE_TURN}; melee = 'power + charged'; charge = 'd20'", *sides)
    row, lines = scripted(game, faces, strike_back=strike_back, **{"red.riposte": 0})
    assert (row["outcome"], row["red.charges"], bool(told(lines, "falls short"))) == (
        outcome,
        faces == [3],
        faces == [2],
    )


@pytest.mark.parametrize(("shoot_into_melee", "shots"), [(False, 0), (True, 1)])
def test_a_squad_in_melee_is_safe_from_shots(shoot_into_melee, shots):
    ours = unit("red", "brute", at=[5, 5], **IDLE), unit("red", at=[30, 5])
    game = written(f"{ONE_TURN}; melee = '0'; shoot = '0'", GUN, *ours, unit("blue", at=[5, 6.5]))
    row, lines = scripted(game, shoot_into_melee=shoot_into_melee)
    assert row["red.men.attacks"] == shots and not told(lines, "blue men shoots")


@pytest.mark.parametrize(
    ("when", "faces", "fled"), [("wound", [5, 2], 2), ("wound", [5, 3], 0), ("half", [2], 2), ("casualty", [1], 3)]
)
def test_morale(when, faces, fled):
    rules = (
        f"first = 'red'; turn_limit = 2; shoot = '1'; morale = 'd6 > count - left + lost - 1'; morale_when = '{when}'"
    )
    row, _ = scripted(written(rules, GUN, unit("red"), unit("blue", count=4, **IDLE)), faces)
    assert (row["blue.fled"], row["timed_out"]) == (fled, not fled)


def test_friends_near_a_casualty_test_too():
    others = [unit("blue", name, at=[5, y], **IDLE) for name, y in (("a", 20), ("b", 24), ("c", 30))]
    rules = f"{ONE_TURN}; shoot = '1'; morale = 'd6 > 3'; panic_range = 3"
    assert told(
        scripted(written(rules, "[weapons.gun]\nrange = 14\n", unit("red", at=[5, 5]), *others), [1])[1], "flee"
    ) == ["blue b flees"]


@pytest.mark.parametrize(
    ("condition", "faces", "red_wounds", "blue_wounds"),
    [
        ("", [], 6, 0),
        ("stops = 'attack'", [], 4, 0),
        ("stops = 'all'\nturns = 2", [], 2, 0),
        ("power = -1\nturns = 2", [], 4, 0),
        ("harm = 'd6'\nturns = 2", [3, 4], 6, 7),
        ("stops = 'attack'\nresist = 'd6 >= 4'", [4], 6, 0),
        ("stops = 'attack'\nturns = 9\nrecover = 'd6 >= 4'", [1, 6], 4, 0),
    ],
)
def test_a_condition_that_a_hit_brings(condition, faces, red_wounds, blue_wounds):
    """Red's one dart does no harm, and blue does 2 wounds in each of three turns."""
    weapons = f"[conditions.dazed]\n{condition}\n{GUN}[weapons.dart]\nrange = 99\nammo = 1\ninflicts = ['dazed']\n"
    sides = unit("red", weapons=["dart"], wounds=10, power=0), unit("blue", wounds=10, power=2)
    row, _ = scripted(written("first = 'red'; turn_limit = 3; shoot = '1'; damage = 'power'", weapons, *sides), faces)
    assert row["margin"] == 10 * (blue_wounds - red_wounds)


def test_a_failed_test_brings_a_condition_that_rolls_can_read():
    rules = "first = 'red'; shoot = '1 + 4 * target.pinned'; morale = '0'; failed_morale = 'pinned'"
    blocks = "[conditions.pinned]\nturns = 2\nmove = -2\n", GUN, unit("red"), unit("blue", wounds=6, move=6)
    row, lines = scripted(written(rules, *blocks), **{"red.men.wounds": 9, "blue.men.weapons": "none"})
    assert row["turns"] == 2 and all(float(line.split()[3]) <= 4 for line in told(lines, "moves"))


def test_a_roll_reads_the_move_that_a_condition_leaves():
    blocks = "[conditions.slow]\nmove = -4\nturns = 2\n", GUN, "inflicts = ['slow']\n", unit("red")
    blue = unit("blue", move=6, wounds=20, **IDLE)
    _, lines = scripted(written("first = 'red'; turn_limit = 2; shoot = 'target.move'", *blocks, blue))
    assert "blue men has 12 of 20 wounds left" in lines


def test_the_fallen_still_fire_when_all_fire_at_once():
    game = written(
        "first = 'red'; shoot = '1'; turn_order = 'simultaneous'", GUN, unit("red", count=3), unit("blue", count=2)
    )
    row, _ = scripted(game)
    assert (row["outcome"], row["red.men.casualties"]) == ("red", 2)


@pytest.mark.parametrize("first", ["red", "blue"])
def test_a_condition_holds_until_all_have_fired(first):
    rules = f"first = '{first}'; turn_limit = 2; shoot = '1 + 4 * target.marked'; turn_order = 'simultaneous'"
    blocks = "[conditions.marked]\n", GUN, "inflicts = ['marked']\n", unit("red", wounds=6), unit("blue", wounds=6)
    row, _ = scripted(written(rules, *blocks), [6, 1])
    assert (row["outcome"], row["timed_out"]) == ("draw", False)


@pytest.mark.parametrize(("turn_order", "strike_back"), [("simultaneous", "never"), ("sides", "after")])
def test_a_charge_counts_in_the_answer_and_in_the_morale_test(turn_order, strike_back):
    sides = unit("red", move=6, at=[5, 5], wounds=9, **IDLE), unit("blue", at=[5, 10], wounds=9, **IDLE)
    game = written(f"{ONE_TURN}; melee = '1 + 2 * target.charged'; morale = 'charged'", *sides)
    row, lines = scripted(game, turn_order=turn_order, strike_back=strike_back, **{"red.riposte": 0})
    assert row["outcome"] == "red" and "red men has 6 of 9 wounds left" in lines


def test_units_alternate():
    sides = unit("red", count=3, squad=1, wounds=9), unit("blue", count=2, squad=1, wounds=9)
    _, lines = scripted(written(f"{ONE_TURN}; shoot = '1'; turn_order = 'units'", GUN, *sides))
    assert [line.split()[0] for line in told(lines, "shoots")] == ["red", "blue", "red", "blue", "red"]


@pytest.mark.parametrize(
    ("settings", "ending"),
    [
        ({"victory": "points"}, ("blue", -18, False)),
        ({"victory": "break_point"}, ("red", 30, False)),
        ({"victory": "break_point", "break_point": 0.6}, ("red", 10, True)),
        ({"draw_on_time": True}, ("draw", 10, True)),
    ],
)
def test_victory_by_losses(settings, ending):
    """In each of two turns, each side's gunner fells one of the others, who are all that it can hurt."""
    blocks = [GUN]
    for side, count, points in (("red", 4, 10), ("blue", 3, 1)):
        blocks += [unit(side, "gunner", soft=0, points=5), unit(side, count=count, soft=1, points=points, **IDLE)]
    row, _ = scripted(written("first = 'red'; turn_limit = 2; shoot = 'target.soft'", *blocks), **settings)
    assert (row["outcome"], row["margin"], row["timed_out"]) == ending


@pytest.mark.parametrize(("scoring", "points"), [("each_turn", (12, 6)), ("end", (2, 1))])
def test_objectives_go_to_the_more_numerous_in_a_game_of_fixed_length(scoring, points):
    marks = "[[objectives]]\nat = [10, 10]\npoints = 2\n[[objectives]]\nat = [40, 40]\n[[objectives]]\nat = [24, 24]\n"
    sides = (
        unit("red", count=2, at=[10, 10], **IDLE),
        unit("blue", at=[10, 13], **IDLE),
        unit("blue", "b", at=[40, 40], **IDLE),
    )
    row, _ = scripted(written(f"first = 'red'; scoring = '{scoring}'", marks, *sides))
    assert (row["red.victory_points"], row["blue.victory_points"], row["turns"], row["timed_out"]) == (
        *points,
        6,
        False,
    )


def test_sides_in_opposite_corners_carry_to_opposite_edges():
    table = "[table]\nwidth = 72\ndepth = 48\n[sides.red]\nat = [4.1, 4.1]\n[sides.blue]\nat = [67.9, 43.9]\n"
    red, blue = set_up(written("shoot = '0'", GUN, table, unit("red"), unit("blue"))).arguments[0].armies
    assert (red.home.inward_y, blue.home.inward_y) == (1, -1)


def test_an_objective_is_carried_off_or_dropped():
    mark = "[[objectives]]\nname = 'idol'\nat = [24, 16]\nradius = 0\nburden = 2\n"
    sides = unit("red", move=6, wounds=9, **IDLE), unit("red", "cook", wounds=99, **IDLE), unit("blue")
    game = written("first = 'red'; victory = 'carry'; shoot = '0'", GUN, mark, *sides)
    row, lines = scripted(game)
    # Two turns for the 12 out, and four for the 15 back to the edge.
    assert (row["outcome"], row["turns"], row["timed_out"]) == ("red", 6, False)
    assert told(lines, "idol") == ["red men picks up idol", "red men carries idol off the table"]
    row, lines = scripted(game, shoot="3")
    assert told(lines, "idol") == ["red men picks up idol", "red men drops idol"] and row["red.victory_points"] == 0
