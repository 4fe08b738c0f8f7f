"""Each rule of Crunchzap, on scripted dice inside a whole game.

A script lists the faces in the order they are rolled: every squad's initiative, red's first; then for each volley two
dice a shooter; then for each hit a die for its victim and two for a shield, or two for armour; then two for morale.
"""

import pytest
from crunchzap_support import BLUE_FIRST, FINE, HIT, MISS, RED_FIRST, WALL, Table, squad

from balance.contract import BadInput, Contest
from balance.dice.narrator import ScriptedDice
from balance.rulesets.crunchzap import RULESET
from balance.rulesets.crunchzap.rules import Rules, Start, Training
from balance.rulesets.crunchzap.state import Place
from balance.table import Piece, State, Terrain, gap


def marching(**weights):
    return {"advance": 50.0} | weights


def walking(**settings):
    return {"move": Rules().move, "vehicle_move": Rules().vehicle_move} | settings


# Initiative


@pytest.mark.parametrize(
    ("training", "state", "face", "result"),
    [
        *((training, "", 10, 8 + step) for step, training in enumerate(Training)),
        (Training.REGULAR, "pinned", 10, 8),
        (Training.REGULAR, "killed", 10, 8),
        (Training.REGULAR, "wounded", 10, 10),
        (Training.ELITE, "", 19, 20),
        (Training.UNTRAINED, "", 2, 1),
    ],
)
def test_initiative(training, state, face, result):
    table = Table([squad(training=training)]).disarmed()
    table.red.pinned = state == "pinned"
    if state in ("killed", "wounded"):
        table.mark(table.red, state, [0])
    assert f"red troopers have initiative {result}" in table.play([face, 15]).story


@pytest.mark.parametrize(("faces", "first"), [(RED_FIRST, 0), (BLUE_FIRST, 1)])
def test_higher_initiative_acts_earlier(faces, first):
    table = Table().disarmed().play(faces)
    assert table.order()[first] == "red troopers"
    assert table.game.record.first == first


def test_a_squad_aboard_rolls_and_acts():
    table = Table([squad(starts=Start.ABOARD)]).play(RED_FIRST)
    assert table.order() == ["red troopers", "blue troopers"]


def test_tied_squads_roll_again_with_modifiers_before_the_count_moves_on():
    red = [squad(5, name="a", training=Training.ELITE), squad(20, name="b"), squad(40, name="c")]
    # a, b and blue tie on 10. Then b leads, while a and blue tie again, and a's training settles it.
    table = Table(red).disarmed().play([8, 10, 9, 10], [1, 4, 3], [1, 2])
    assert table.order() == ["red b", "red a", "blue troopers", "red c"]


def test_squads_that_always_tie_still_take_their_turns():
    table = Table(regular_modifier=30).disarmed()
    RULESET.play(dice := ScriptedDice([], then_random=True), table.game)
    assert sum("stay where they are" in line.text for line in dice.lines) == 2


@pytest.mark.parametrize(
    ("apart", "leaderless", "swapped"),
    [(6, [], True), (6.1, [], False), (6, [0], True), (6, [1], True), (6, [0, 1], False)],
)
def test_swapping_needs_six_inches_and_one_leader(apart, leaderless, swapped):
    table = Table([squad(20, name="a"), squad(23 + apart, name="b")], tactic={"swap": 1.0}).disarmed()
    table.squads[1].pinned = True
    for index in leaderless:
        table.mark(table.squads[index], "killed", [0])
    table.play([18, 5, 10])
    assert table.order() == (["red b", "blue troopers", "red a"] if swapped else ["red a", "blue troopers", "red b"])
    assert table.count("red.swaps") == swapped


def test_a_squad_swaps_once_a_turn():
    table = Table([squad(20, name="a"), squad(24, name="b"), squad(28, name="c")], tactic={"swap": 1.0}).disarmed()
    table.squads[1].pinned = table.squads[2].pinned = True
    assert table.play([18, 12, 5, 1]).count("red.swaps") == 1


def test_enemies_do_not_swap():
    table = Table(blue=[squad(y=15)], tactic={"swap": 1.0}).disarmed()
    table.blue.pinned = True
    assert table.play(RED_FIRST).order() == ["red troopers", "blue troopers"]


# Morale


def two_dice(total):
    return [total // 2, total - total // 2]


def grenadier(target=None, **settings):
    blue = [target or squad(y=21)]
    return Table([squad(count=settings.pop("count", 1), grenades=True)], blue, tactic={"grenade": 9.0}, **settings)


@pytest.mark.parametrize(
    ("total", "result"),
    [
        (4, "routed"),
        (5, "pinned"),
        (10, "pinned"),
        (11, "fine"),
        (15, "fine"),
        (16, "motivated"),
        (19, "motivated"),
        (20, "enraged"),
    ],
)
def test_a_psych_grenade_forces_a_check_and_wounds_nobody(total, result):
    table = grenadier().play(RED_FIRST, HIT, two_dice(total))
    assert table.count(f"blue.morale.{result}") == 1
    assert table.blue.pinned == (result == "pinned")
    assert (table.blue.place == Place.GONE) == (result == "routed") == table.count("red.weapon.psych_grenade.routs")
    assert (table.blue.living, table.blue.wounded) == (5, 0)


@pytest.mark.parametrize(
    ("total", "result", "still_pinned"),
    [(10, "routed", True), (11, "fine", True), (16, "motivated", False), (20, "enraged", True)],
)
def test_a_pinned_squad_checks_at_minus_two(total, result, still_pinned):
    table = grenadier(squad(y=21, training=Training.ELITE))
    table.blue.pinned = True
    table.play(RED_FIRST, HIT, two_dice(total))
    assert f"blue troopers check morale at +0: {result}" in table.story
    assert table.blue.pinned == still_pinned


def test_being_enraged_can_be_read_as_unpinning():
    table = grenadier(squad(y=21, training=Training.ELITE), enraged_unpins=True)
    table.blue.pinned = True
    assert not table.play(RED_FIRST, HIT, [10, 10]).blue.pinned


@pytest.mark.parametrize(
    ("wounded", "killed", "rules", "modifier"),
    [
        ([1], [], {}, -1),
        ([1], [2], {}, -2),
        ([0], [], {}, -3),
        ([], [0], {}, -3),
        ([0], [], {"leader_is_member": False}, -2),
    ],
)
def test_casualties_and_the_leader_lower_morale(wounded, killed, rules, modifier):
    table = grenadier(**rules)
    table.mark(table.blue, "wounded", wounded)
    table.mark(table.blue, "killed", killed)
    table.play(RED_FIRST, HIT, two_dice(10 - modifier))
    assert f"blue troopers check morale at {modifier}: pinned" in table.story


def test_a_routed_squad_leaves_the_game_and_does_not_act():
    table = Table(blue=[squad(5, 45, name="far"), squad(y=30)]).play([15, 1, 5], HIT, [2], [2, 3])
    assert {member.state for member in table.blue.members} == {State.FLED}
    assert table.order() == ["blue far"]
    assert table.count("blue.troopers.routs") == table.count("red.weapon.gun.routs") == 1


@pytest.mark.parametrize("initiative", [[15, 10, 5], [15, 10, 18]])
def test_an_enraged_squad_acts_at_once_besides_its_normal_activation(initiative):
    red = [squad(count=1, grenades=True), squad(starts=Start.ABOARD, name="reserve")]
    table = Table(red, [squad(y=21)], tactic={"grenade": 9.0}).play(initiative, HIT, [10, 10])
    after = table.story[table.story.index("blue troopers check morale at +0: enraged") + 1 :]
    assert after[:3] == [
        "blue troopers take an extra activation",
        "blue troopers stay where they are",
        "red reserve stay where they are",
    ]
    assert table.count("blue.action.hold") == 2


def test_an_extra_activation_can_enrage_the_enemy_in_turn():
    keen = {"grenade": 9.0}
    table = Table([squad(count=1, grenades=True)], [squad(y=21, count=1, grenades=True)], (), keen, keen, armed=True)
    table.play(RED_FIRST, HIT, [10, 10], HIT, [10, 10], MISS, MISS)
    assert table.count("red.action.aim") == table.count("blue.action.aim") == 2


def test_one_check_for_a_volley_or_one_for_each_wound():
    once = Table([squad(count=2)]).play(RED_FIRST, HIT, HIT, [2], [3], FINE)
    assert [line for line in once.story if "morale" in line] == ["blue troopers check morale at -2: fine"]
    each = Table([squad(count=2)], check_per_wound=True).play(RED_FIRST, HIT, HIT, [2], FINE, [3], FINE)
    assert each.count("blue.morale.fine") == 2


@pytest.mark.parametrize("apart", [False, True])
def test_a_grenade_replaces_one_shot_and_shares_the_volleys_check(apart):
    table = grenadier(count=3, grenade_checks_apart=apart).play(RED_FIRST, HIT, HIT, MISS, [2], FINE * (1 + apart))
    assert (table.count("red.weapon.psych_grenade.uses"), table.count("red.weapon.gun.uses")) == (1, 2)
    assert table.count("blue.morale.fine") == 1 + apart


def test_a_grenade_overheats_nothing():
    assert not grenadier().play(RED_FIRST, [1, 1]).red.members[0].overheated


@pytest.mark.parametrize(("away", "thrown"), [(8, 1), (8.1, 0)])
def test_grenades_reach_eight_inches_and_a_miss_does_nothing(away, thrown):
    table = grenadier(squad(y=13 + away)).play(RED_FIRST, MISS)
    assert (table.count("red.weapon.psych_grenade.uses"), table.count("red.weapon.gun.uses")) == (thrown, 1 - thrown)


# Shooting


@pytest.mark.parametrize("short", [0, 1])
@pytest.mark.parametrize(
    ("situation", "needs"), [("moving", 13), ("aimed", 11), ("cover", 13), ("pinned", 13), ("veteran", 10)]
)
def test_what_a_shot_needs(situation, needs, short):
    table = Table(
        [squad(count=1, training=Training.VETERAN if situation == "veteran" else Training.REGULAR)],
        terrain=[Piece("Hedge", Terrain.COVER, 24, 28, 6, 1)] if situation == "cover" else [],
        **walking(tactic=marching()) if situation == "moving" else {},
        pinned_move=0.0,
    )
    table.blue.pinned = situation == "moving"  # so that it stays put
    table.red.pinned = situation == "pinned"
    table.play(RED_FIRST, [8, needs - 8 - short], [] if short else [2, *FINE])
    assert table.count("red.weapon.gun.hits") == 1 - short


@pytest.mark.parametrize(("away", "terrain", "shots"), [(24, [], 1), (24.1, [], 0), (17, [WALL], 0)])
def test_shots_need_range_and_sight(away, terrain, shots):
    table = Table(blue=[squad(y=13 + away)], terrain=terrain).play(RED_FIRST, MISS * shots)
    assert table.count("red.weapon.gun.uses") == shots


def test_no_range_reaches_a_starship():
    table = Table(blue=[squad(starts=Start.ABOARD)], weapon_range=1e12).play(RED_FIRST)
    assert table.count("red.weapon.gun.uses") == 0


def test_a_double_overheats_that_weapon_after_the_shot():
    table = Table([squad(count=2)], turn_limit=2).play(RED_FIRST, [9, 9], MISS, [2], FINE, RED_FIRST, MISS)
    assert [member.overheated for member in table.red.members] == [True, False]
    assert (table.count("red.weapon.gun.hits"), table.count("red.weapon.gun.uses")) == (1, 3)


@pytest.mark.parametrize(("wounded_shoot", "shots"), [(False, 3), (True, 4)])
def test_the_wounded_do_not_shoot(wounded_shoot, shots):
    table = Table([squad()], wounded_shoot=wounded_shoot)
    table.mark(table.red, "wounded", [1])
    table.mark(table.red, "killed", [2])
    assert table.play(RED_FIRST, MISS * shots).count("red.weapon.gun.uses") == shots


def test_hits_fall_on_the_living_and_the_second_kills():
    table = Table([squad(count=3)]).play(RED_FIRST, HIT * 3, [2], [2], [2], FINE)
    assert [member.state.name for member in table.blue.members] == ["STANDING", "OUT", "DOWN", "STANDING", "STANDING"]
    assert table.count("blue.troopers.casualties") == table.count("red.weapon.gun.casualties") == 1


def test_a_shield_stops_a_hit_on_eleven_and_forces_no_check():
    table = Table(blue=[squad(y=30, shields=True)]).play(RED_FIRST, HIT, [2], [5, 6])
    assert (table.blue.shielded, table.blue.wounded) == (5, 0)


def test_a_shield_that_fails_is_fried_and_stops_nothing_more():
    table = Table([squad(count=2)], [squad(y=30, shields=True)]).play(RED_FIRST, HIT * 2, [2], [5, 5], [2], FINE)
    assert table.blue.members[1].killed


def test_armour_stops_a_hit_on_eight_and_a_failure_forces_a_check():
    blue = [squad(y=30, starts=Start.IN_VEHICLE)]
    assert Table(blue=blue).play(RED_FIRST, HIT, [4, 4]).blue.vehicle.failures == 0
    table = Table(blue=blue).play(RED_FIRST, HIT, [4, 3], [5, 5])
    assert (table.blue.vehicle.failures, table.blue.wounded, table.blue.pinned) == (1, 0, True)


@pytest.mark.parametrize("vehicle_cover", [True, False])
def test_a_vehicle_has_cover_unless_the_rule_is_read_otherwise(vehicle_cover):
    crater = Piece("Crater", Terrain.COVER, 24, 30, 4, 4)
    table = Table(blue=[squad(y=30, starts=Start.IN_VEHICLE)], terrain=[crater], vehicle_cover=vehicle_cover)
    assert table.play(RED_FIRST, [6, 5], [] if vehicle_cover else HIT).count("red.weapon.gun.hits") != vehicle_cover


def test_three_failures_wreck_a_vehicle_and_later_hits_fall_on_its_squad():
    table = Table([squad(count=4)], [squad(y=30, starts=Start.IN_VEHICLE)], blue_tactic={"ride": 9.0})
    table.play(RED_FIRST, HIT * 4, MISS * 3, [2], FINE)
    assert table.game.vehicles[0].state == State.OUT
    assert (table.blue.vehicle, table.blue.wounded, table.count("blue.wrecks")) == (None, 1, 1)


# Moving, and what is done instead


@pytest.mark.parametrize(
    ("starts", "pinned", "inches"),
    [(Start.ON_FOOT, False, 6), (Start.IN_VEHICLE, False, 12), *((start, True, 0) for start in list(Start)[:2])],
)
def test_a_squad_moves_and_then_shoots(starts, pinned, inches):
    table = Table([squad(count=1, starts=starts)], [squad(y=42)], tactic=marching(), **walking())
    table.red.pinned, table.blue.pinned = pinned, True
    table.play(RED_FIRST, MISS if inches else [])
    assert (table.red.members[0].x, table.red.members[0].y) == pytest.approx((24, 10 + inches))


def test_teleporting_up_ends_the_activation_and_the_starship_holds_one():
    red = [squad(20, name="a", count=1), squad(30, name="b", count=1)]
    table = Table(red, [squad(y=15, count=1)], tactic={"retreat": 99.0}, armed=True)
    for each in table.squads[:2]:
        each.pinned = True
    table.play([18, 15, 5], MISS, MISS)
    assert [each.place for each in table.squads[:2]] == [Place.STARSHIP, Place.TABLE]
    assert table.squads[0].members[0].state == State.AWAY
    assert [line.split(" shoot ")[0] for line in table.story if " shoot " in line] == ["red b", "blue troopers"]


def test_a_vehicle_stays_behind_when_its_squad_teleports():
    red = [squad(starts=Start.IN_VEHICLE), squad(2, 2, name="other")]
    table = Table(red, [squad(y=36, count=1)], tactic={"retreat": 999.0}, armed=True)
    table.red.pinned = True
    table.play([15, 10, 5])
    assert (table.red.place, table.red.vehicle, table.game.vehicles[0].occupied) == (Place.STARSHIP, None, False)


@pytest.mark.parametrize("settings", [{"ship": False}, {"pinned_teleport": False}])
def test_teleporting_can_be_denied(settings):
    table = Table(blue=[squad(y=15, count=1)], tactic={"retreat": 99.0}, armed=True, **settings)
    table.red.pinned = True
    assert table.play(RED_FIRST, MISS, MISS).red.place == Place.TABLE


def test_landing_can_be_read_as_ending_the_activation():
    table = Table([squad(starts=Start.ABOARD)], tactic={"drop": 1.0}, shoot_after_landing=False).play(RED_FIRST)
    assert (table.red.place, table.count("red.weapon.gun.uses")) == (Place.TABLE, 0)


def test_only_one_squad_may_start_aboard():
    with pytest.raises(BadInput, match=r"sides\.red\.b\.starts"):
        Table([squad(name=name, starts=Start.ABOARD) for name in "ab"])


@pytest.mark.parametrize("seed", range(10))
def test_teleporting_down_keeps_six_inches_from_every_enemy_model_and_may_shoot(seed):
    red = [squad(count=1, starts=Start.ABOARD, grenades=True)]
    table = Table(red, [squad(20, 30, name="a", vehicle=True), squad(28, 26)], tactic={"drop": 1.0, "grenade": 9.0})
    table.game.vehicles[0].x = 12.0  # too far to board
    table.play([15, 6, 5], MISS, seed=seed)
    enemies = [*table.squads[1:], *table.game.vehicles]
    assert 6 - 1e-6 <= min(gap(table.red, enemy) for enemy in enemies) <= 8
    assert table.red.army.berths == 1


@pytest.mark.parametrize(
    ("weight", "state", "broken", "action"),
    [
        ("cool", "overheated", True, "cool"),
        ("heal", "wounded", True, "heal"),
        ("shields", "shielded", False, "reset_shields"),
    ],
)
def test_recovery_mends_all_instead_of_moving_and_the_squad_then_shoots(weight, state, broken, action):
    table = Table([squad(shields=True)], tactic=marching(**{weight: 99.0}), **walking())
    table.blue.pinned = True
    table.mark(table.red, state, [0, 1, 2], broken)
    table.mark(table.red, "killed", [4])
    table.play(RED_FIRST, [6, 5] * 4)  # a hit only if aimed
    assert [getattr(member, state) for member in table.red.members[:4]] == [not broken] * 4
    assert (table.red.y, table.red.living, table.count(f"red.action.{action}")) == (10, 4, 1)


def test_rallying_unpins_and_ends_the_activation():
    table = Table(tactic={"rally": 9.0})
    table.red.pinned = True
    assert not table.play(RED_FIRST).red.pinned


def test_an_aim_lasts_for_one_activation():
    table = Table([squad(count=2)], tactic={"cool": 9.0}, turn_limit=2)
    table.play(RED_FIRST, [1, 1], MISS, RED_FIRST, [6, 5], [7, 5])
    assert (table.count("red.action.aim"), table.count("red.weapon.gun.hits")) == (1, 0)


@pytest.mark.parametrize(("away", "leader", "boards"), [(3, True, True), (3.1, True, False), (3, False, False)])
def test_boarding_needs_the_leader_within_three_inches(away, leader, boards):
    table = Table([squad(vehicle=True)], tactic={"ride": 9.0}).disarmed()
    vehicle = table.game.vehicles[0]
    vehicle.x, vehicle.y = 24 + 0.5 + away + 1.5, 10.0
    table.mark(table.red, "killed", [0], not leader)
    assert (table.play(RED_FIRST).red.vehicle is vehicle) == boards == (table.red.x == vehicle.x)


def test_where_a_vehicle_is_parked_turns_with_the_table_and_not_with_the_side():
    near, far = [squad(20, 10, vehicle=True)], [squad(28, 38, vehicle=True)]
    for table in (Table(near, far), Table(far, near)):
        assert {(vehicle.x, vehicle.y) for vehicle in table.game.vehicles} == {(23, 10), (25, 38)}


def test_a_vehicle_carries_one_friendly_squad():
    red = [squad(name="a", starts=Start.IN_VEHICLE), squad(27, name="b")]
    table = Table(red, [squad(y=16, vehicle=True)], tactic={"ride": 9.0}).disarmed()
    table.game.vehicles[1].x, table.game.vehicles[1].y = 30.0, 10.0
    assert table.play([15, 10, 5]).count("red.action.board") == 0


def test_leaving_a_vehicle_moves_three_inches():
    table = Table([squad(count=1, starts=Start.IN_VEHICLE)], tactic={"bail_out": 9.0})
    vehicle = table.red.vehicle
    vehicle.failures = 2
    table.play(RED_FIRST, MISS)
    assert (table.red.vehicle, vehicle.occupied, vehicle.x, vehicle.y) == (None, False, 24, 10)
    assert gap(table.red, vehicle) == pytest.approx(0)  # two bases 3" wide, with their middles 3" apart


# Winning


def test_a_side_with_no_squad_left_loses_at_once():
    red = [squad(count=2), squad(5, name="late")]
    table = Table(red, [squad(y=30, count=1)], turn_limit=12).play([15, 2, 5], HIT * 2)
    assert (table.outcome, table.game.record.turns, table.game.record.timed_out) == (Contest.WIN, 1, False)


def test_a_side_loses_after_two_turns_with_nobody_on_the_table():
    table = Table([squad(starts=Start.ABOARD)], turn_limit=12).play(RED_FIRST * 2)
    assert (table.outcome, table.game.record.timed_out) == (Contest.LOSS, False)


def test_a_turn_on_the_table_starts_the_count_again():
    table = Table([squad(starts=Start.ABOARD)], tactic={"drop": 1.0}).disarmed()
    table.red.army.absent = 1
    assert table.play(RED_FIRST).red.army.absent == 0


def test_two_absent_sides_draw():
    table = Table([squad(starts=Start.ABOARD)], [squad(starts=Start.ABOARD)], turn_limit=12).play(RED_FIRST * 2)
    assert table.outcome == Contest.DRAW


def test_after_twelve_turns_the_larger_share_wins():
    table = Table([squad(count=3)], [squad(y=30, count=10)], turn_limit=Rules().turn_limit).disarmed()
    table.mark(table.red, "wounded")
    table.mark(table.blue, "killed", [4])
    record = table.play(RED_FIRST * 12).game.record
    assert (table.outcome, record.turns, record.timed_out, record.margin) == (Contest.WIN, 12, True, 10)


@pytest.mark.parametrize(("rules", "margin"), [({}, 50), ({"aboard_survive": False}, 0), ({"routed_survive": True}, 0)])
def test_those_aboard_count_and_the_routed_do_not(rules, margin):
    red = [squad(count=1), squad(count=1, name="reserve", starts=Start.ABOARD)]
    table = Table(red, [squad(5, 45, name="far"), squad(y=30)], **rules).play([15, 9, 1, 5], HIT, [2], [2, 3])
    assert table.game.record.margin == margin
    assert table.outcome == (Contest.WIN if margin else Contest.DRAW)
