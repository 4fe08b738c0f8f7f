"""Weapons as data, and players who go by the odds of the rules in force."""

import re
from fractions import Fraction

import pytest
from daring_do_support import IDLE, RED_FIRST, RUSH, at, battle, count, fallen, play

import balance
from balance.contract import BadInput
from balance.rulesets.daring_do.rules import Shot
from balance.subjects import open_grid, open_subject
from balance.table import Piece, Terrain

STUN = {"follows": "grenade", "save": 1, "effect": "pin"}
SMOKE = {"follows": "grenade", "effect": "smoke"}
SIDES = "[sides.red.guards]\nweapon = 'lance'\n[sides.blue.raiders]\n"


def duel(weapon, blue=None, **changes):
    return battle([at(20, 5, weapon="own")], blue or [at(20, 15)], weapons={"own": weapon}, **changes)


def shots(game):
    return [re.sub(r", on .*", "", line) for line in game.lines if re.search("fires|throws|lays", line)]


def scenario(tmp_path, text, settings=None, **options):
    (tmp_path / "game.toml").write_text(f"format = 1\nruleset = 'daring_do'\n{text}")
    grid = open_grid(tmp_path / "game.toml", settings, options)
    return grid.subject.at(grid.values(grid.only_point("run"))).arguments[0]


def test_range_accuracy_and_save_are_the_weapons_own():
    lance = {"range": 9, "accuracy": 2, "save": 3}
    assert fallen(play(duel(lance), [*RED_FIRST, 3, 2])) == ["blue u0"]
    assert fallen(play(duel(lance), [*RED_FIRST, 3, 3])) == []
    assert count(play(duel(lance), [*RED_FIRST, 2]), "red.own_shots") == 1
    assert count(play(duel(lance | {"range": 8.9}), RED_FIRST), "red.own_shots") == 0


def test_shots_are_aimed_apart_and_dice_go_to_one_target():
    blue = [at(10, 15), at(30, 15)]
    apart, together = (play(duel({field: 2}, blue), [*RED_FIRST, 8, 1, 8, 1]) for field in ("shots", "dice"))
    assert (len(fallen(apart)), count(apart, "red.own_shots"), count(apart, "red.own_kills")) == (2, 2, 2)
    assert (len(fallen(together)), count(together, "red.own_shots"), count(together, "red.own_kills")) == (1, 1, 1)


def test_a_blast_and_harm_to_vehicles_can_be_given_or_taken_away():
    blue = [at(20, 15), at(22.5, 15, kind="vehicle"), at(20, 17.1)]
    assert fallen(play(duel({"blast": 1, "harms_vehicles": True}, blue), [*RED_FIRST, 5, 1, 1])) == [
        "blue u0",
        "blue u1",
    ]
    assert len(fallen(play(duel({"follows": "grenade", "blast": 0}, blue), [*RED_FIRST, 5, 1]))) == 1
    play(duel({"follows": "destroyer", "harms_vehicles": False}, blue[1:2]), RED_FIRST)


def test_what_a_weapon_leaves_out_follows_the_rule_settings():
    assert fallen(play(duel({"follows": "grenade"}, grenade_save=2), [*RED_FIRST, 5, 2])) == []
    assert fallen(play(duel({"follows": "grenade", "save": 3}, grenade_save=2), [*RED_FIRST, 5, 2])) == ["blue u0"]


def test_a_pinned_figure_fires_in_that_phase_and_then_loses_one_turn():
    scene = [at(20, 5, weapon="own")], [at(20, 45, weapon="small_arms")], (), (IDLE, RUSH)
    turns = [*RED_FIRST, 8, 1, 1], [*RED_FIRST, 1], [*RED_FIRST, 1, 1]
    game = battle(*scene, weapons={"own": STUN | {"range": 48}}, turn_limit=3)
    play(game, [face for turn in turns for face in turn])
    assert (game.figures[1].y, count(game, "blue.small_arms_shots"), fallen(game)) == (pytest.approx(33), 2, [])


def test_what_cannot_harm_a_vehicle_cannot_pin_it():
    game = duel(STUN | {"harms_vehicles": False}, [at(20, 15), at(22, 15, kind="vehicle")])
    assert [each.pinned for each in play(game, [*RED_FIRST, 8, 1]).figures] == [False, True, False]


@pytest.mark.parametrize(("crowd", "thrown"), [(1, 0), (4, 1)])
def test_a_stun_grenade_is_thrown_only_when_it_pays_better_than_the_gun(crowd, thrown):
    # Against heavy armour a shot kills on 1/2 * 3/10. A pin is worth 1/2 * 1/4, and 0.7 of that for each bystander.
    blue = [at(x, y, armour="heavy") for x, y in [(20, 15), (21, 15), (20, 16), (21, 16)][:crowd]]
    game = battle([at(20, 5, weapon="small_arms", weapons="stun")], blue, weapons={"stun": STUN})
    assert count(play(game, [*RED_FIRST, 1]), "red.stun_shots") == thrown


def test_smoke_takes_the_place_of_a_shot_and_blocks_sight_for_that_phase():
    blue = [at(x, 40, weapon="small_arms") for x in (10, 20, 30)]
    game = battle([at(20, 5, weapon="small_arms", weapons="smoke")], blue, weapons={"smoke": SMOKE})
    assert shots(play(game, RED_FIRST)) == ["red u0 lays a cloud round red u0 with its smoke"]
    assert (count(game, "red.smoke_shots"), game.clouds[0].turns) == (1, 0)


def test_smoke_is_kept_when_the_enemy_would_shoot_somebody_else():
    red = [at(20, 5, weapon="small_arms", weapons="smoke"), at(45, 5)]
    game = battle(red, [at(x, 40, weapon="small_arms") for x in (10, 30)], weapons={"smoke": SMOKE})
    assert count(play(game, [*RED_FIRST, 1, 1, 1]), "red.smoke_shots") == 0


def test_smoke_on_an_enemy_blinds_it_and_leaves_friends_their_other_targets():
    red = [at(20, 5, weapons="smoke"), at(40, 5, weapon="small_arms")]
    game = battle(red, [at(20, 15, weapon="destroyer"), at(45, 40)], weapons={"smoke": SMOKE})
    assert shots(play(game, [*RED_FIRST, 1])) == [
        "red u0 lays a cloud round blue u0 with its smoke",
        "red u1 fires its small arms at blue u1",
    ]


def test_the_players_odds_are_the_closed_forms():
    red = [at(20, 5, weapon="own", training="veteran", kind="beast")]
    game = battle(red, [at(20, 15, armour="light", training="basic")], weapons={"own": {"dice": 2, "effect": "pin"}})
    matchup = game.players[0].notes[0].rating.versus[1]
    hits = [Fraction(faces, 10) for faces in (6, 7, 5, 5)]
    assert matchup.shots[0].kill == pytest.approx([1 - (1 - hit / 2) ** 2 for hit in hits])
    assert matchup.shots[0].pin == pytest.approx([(1 - hit / 2) ** 2 - (1 - hit) ** 2 for hit in hits])
    assert matchup.melee == pytest.approx(50 / 56)  # of the 60 rolls of d10 + 2 and d6, 4 tie and 6 lose


def test_the_players_follow_a_variant_of_the_save(tmp_path):
    @balance.variant("daring_do.save")
    def only_armour_kills(dice, rules, weapon, armour, kind):
        return Shot.CASUALTY if armour > 0 else Shot.SAVED

    text = "[sides.red.guard]\n[sides.blue.bare]\n[sides.blue.plated]\narmour = 'heavy'\n"
    kills = [
        [each.shots[0].kill[0] for each in scenario(tmp_path, text, **options).players[0].notes[0].rating.versus]
        for options in ({}, {"plugin": only_armour_kills})
    ]
    assert kills == [pytest.approx([3 / 8, 3 / 20]), pytest.approx([0, 1 / 2])]


def test_a_sheet_gives_weapons_and_the_units_that_carry_them(tmp_path):
    (tmp_path / "arms.csv").write_text(
        'Weapon,Follows,Range,Shots,Save,Effect\nLance,,18",2,6+,\nFlash bang,grenade,,,1,pin\n'
    )
    (tmp_path / "units.csv").write_text("Name,Weapon,Weapons\nGuard,Lance,Flash bang\nDog,-,\n")
    text = "[weapons]\nsheet = 'arms.csv'\n[sides.red]\nsheet = 'units.csv'\n[sides.blue.raiders]\n"
    guard, dog, _ = scenario(tmp_path, text, {"lance.shots": 3}).figures
    assert [(it.weapon.range, it.weapon.shots, it.weapon.save) for it in guard.arms] == [(18, 3, 6), (12, 1, 1)]
    assert dog.arms == []


def test_the_written_weapons_still_run_in_their_order():
    choices = open_subject("daring_do/skirmish").settings["sides.red.gunner.weapon"].choices
    assert choices == ("small_arms", "repeater", "grenade", "destroyer", "none")


@pytest.mark.parametrize(
    ("block", "message"),
    [
        ("effect = 'morale_check'", "lance.effect: .*Daring-Do has no morale"),
        ("effect = 'fry'", "lance.effect: .*Daring-Do has no shields"),
        ("range = 'Melee'", "lance: Daring-Do's melee uses no weapons"),
        ("like = 'repeater'\nblast = 1", "both a burst and a blast"),
        ("effect = 'smoke'", "smoke needs a `blast`"),
        ("like = 'grenade'\neffect = 'smoke'\nsave = 5", "`save` would change nothing"),
        ("[weapons.melee]", "taken by the column `melee_kills`"),
        ("[sides.red.cooks]\nweapon = 'lance+grenade'", "Give one of: lance, small_arms"),
    ],
)
def test_a_weapon_that_makes_no_sense_is_refused(tmp_path, block, message):
    with pytest.raises(BadInput, match=message):
        scenario(tmp_path, f"[weapons.lance]\n{block}\n{SIDES}")


def test_too_many_kinds_of_weapon_are_refused():
    weapons = {f"gun_{number}": {} for number in range(62)}
    with pytest.raises(BadInput, match="carry 62 kinds, and the limit is 61"):
        battle([at(20, 5, weapons="+".join(weapons))], [], weapons=weapons)


def test_a_weapon_may_shell_buildings():
    house = Piece("house", Terrain.BUILDING, 20, 15, 6, 4)
    game = duel({"shells_buildings": True, "accuracy": 1}, [at(19, 15), at(21, 15)], terrain=[house])
    assert count(play(game, [*RED_FIRST, 3, 1, 1]), "red.building_kills") == 2
