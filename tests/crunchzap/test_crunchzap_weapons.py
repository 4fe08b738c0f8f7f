"""Weapons as data, on scripted dice as in test_crunchzap_rules.py, and what the players make of them."""

import pytest
from crunchzap_support import BLUE_FIRST, FINE, HIT, MISS, RED_FIRST, Table, squad

import balance
import balance.testing
from balance.contract import BadInput
from balance.dice import Roll
from balance.rulesets.crunchzap.rules import Morale, Start
from balance.rulesets.crunchzap.state import Place
from balance.rulesets.crunchzap.weapons import Effect, WeaponProfile
from balance.subjects import open_subject

KEEN = {"cool": 0.2, "grenade": 9.0, "suppression": 9.0, "frying": 9.0, "screening": 9.0}
GRENADE = {"thrown": True, "damage": 0}
SMOKE = {"thrown": True, "effect": Effect.SMOKE, "blast": 2.0}


def armed(weapon, count=1, blue=None, also=(), **settings):
    red = [squad(count=count, weapons=("new", *also))]
    return Table(red, blue or [squad(y=20)], tactic=KEEN, weapons={"new": WeaponProfile(**weapon)}, **settings)


@pytest.mark.parametrize(
    ("weapon", "faces", "hits"),
    [
        ({"accuracy": 3}, [5, 3], 1),
        ({"accuracy": 3}, [4, 3], 0),
        ({"dice": Roll("3d6")}, [1, 4, 6], 1),
        ({"dice": Roll("3d6")}, [1, 4, 5], 0),
        ({"dice": Roll("d20")}, [11], 1),
        ({"shots": 3}, MISS + HIT + MISS, 1),
    ],
)
def test_the_roll_to_hit(weapon, faces, hits):
    table = armed(weapon).play(RED_FIRST, faces, [2, *FINE] * hits)
    assert (table.count("red.weapon.new.hits"), table.blue.wounded, table.count("red.weapon.gun.uses")) == (
        hits,
        hits,
        0,
    )


@pytest.mark.parametrize(("away", "shots"), [(30, 1), (30.1, 0)])
def test_its_own_range(away, shots):
    assert (
        armed({"range": 30}, blue=[squad(y=13 + away)]).play(RED_FIRST, MISS * shots).count("red.weapon.new.uses")
        == shots
    )


@pytest.mark.parametrize("overheats", [True, False])
def test_any_double_overheats_it_once_the_shots_are_rolled(overheats):
    table = armed({"shots": 2, "overheats": overheats}).play(RED_FIRST, [1, 1], MISS)
    assert table.count("red.overheats") == table.red.overheated == overheats


@pytest.mark.parametrize(("save", "through"), [([7, 7], 0), ([7, 6], 1)])
def test_pierce_is_taken_from_the_shield_roll(save, through):
    table = armed({"pierce": 3}, blue=[squad(y=20, shields=True)]).play(RED_FIRST, HIT, [2], save, FINE * through)
    assert table.blue.wounded == through


def test_pierce_is_taken_from_the_armour_roll():
    table = armed({"pierce": 3}, blue=[squad(y=20, starts=Start.IN_VEHICLE)]).play(RED_FIRST, HIT, [5, 5], FINE)
    assert table.blue.vehicle.failures == 1


def test_damage_is_several_hits_and_one_check():
    table = armed({"thrown": True, "damage": 3}).play(RED_FIRST, HIT, [2], [3], [2], FINE)
    assert (table.blue.wounded, table.count("red.weapon.new.casualties"), table.count("blue.morale.fine")) == (1, 1, 1)


@pytest.mark.parametrize(("apart", "caught"), [(2, 1), (2.1, 0)])
def test_a_blast_catches_enemies_near_the_target_and_no_friends(apart, caught):
    red = [squad(count=1, weapons=("new",)), squad(20, 20, name="friends")]
    blue = [squad(27 + apart, 20, name="beside"), squad(y=20)]
    table = Table(red, blue, weapons={"new": WeaponProfile(range=7, blast=2)})
    table.mark(table.squads[1], "overheated")
    table.play([15, 3, 2, 1], HIT, [2], FINE, [3, *FINE] * caught)
    assert [each.wounded for each in table.squads] == [0, 0, caught, 1]


def test_all_that_a_blast_enrages_act_again():
    blue = [squad(27, 20, name="beside"), squad(y=20)]
    table = armed(GRENADE | {"effect": Effect.MORALE_CHECK, "blast": 1, "range": 7}, blue=blue)
    assert table.play([15, 2, 1], HIT, [10, 10] * 2).count("blue.action.hold") == 4


def test_a_gun_can_force_a_check():
    table = armed({"damage": 0, "effect": Effect.MORALE_CHECK}, 2).play(RED_FIRST, HIT * 2, [2, 2])
    assert (table.blue.place, table.count("red.weapon.new.routs")) == (Place.GONE, 1)


def test_pinning_comes_after_the_check():
    table = armed({"effect": Effect.PIN}).play(RED_FIRST, HIT, [2], [10, 9])
    assert "blue troopers check morale at -1: motivated" in table.story
    assert table.blue.pinned


def test_shields_are_fried_before_the_shots_land():
    table = armed(GRENADE | {"effect": Effect.FRY}, 2, [squad(y=20, shields=True)]).play(RED_FIRST, HIT * 2, [2], FINE)
    assert (table.blue.shielded, table.blue.wounded) == (0, 1)


@pytest.mark.parametrize(("lasts", "shots"), [(1, 5), (2, 0)])
def test_smoke_replaces_a_shot_and_blocks_sight_until_it_clears(lasts, shots):
    table = armed(SMOKE | {"lasts": lasts, "ammo": 1}, 2, armed=True, turn_limit=2)
    table.play(RED_FIRST, MISS, BLUE_FIRST, MISS * (7 if shots else 0))
    assert (table.count("red.weapon.new.uses"), table.count("blue.weapon.gun.uses")) == (1, shots)


def test_ammunition_runs_out_and_the_other_gun_takes_over():
    table = armed({"accuracy": 2, "ammo": 1}, 2, also=["gun"], turn_limit=2).play(*[RED_FIRST, MISS * 2] * 2)
    assert (table.count("red.weapon.new.uses"), table.count("red.weapon.gun.uses")) == (2, 2)


# The players


@pytest.mark.parametrize(("shields", "used"), [(True, "new"), (False, "gun")])
def test_a_piercing_gun_that_hits_less_is_kept_for_shields(shields, used):
    table = armed({"pierce": 9, "accuracy": -2}, blue=[squad(y=20, shields=shields)], also=["gun"])
    assert table.play(RED_FIRST, MISS).count(f"red.weapon.{used}.uses") == 1


def test_of_two_like_guns_the_one_that_stays_cool_is_used():
    weapons = {"new": WeaponProfile(overheats=False)}
    for seed in range(5):
        table = Table([squad(count=1, weapons=("gun", "new"))], tactic=KEEN, weapons=weapons)
        assert table.play(RED_FIRST, MISS, seed=seed).count("red.weapon.new.uses") == 1


@pytest.mark.parametrize("effect", [Effect.PIN, Effect.FRY])
def test_no_grenade_is_thrown_that_would_change_nothing(effect):
    table = armed(GRENADE | {"effect": effect})
    table.blue.pinned = True
    assert table.play(RED_FIRST, MISS).count("red.weapon.new.uses") == 0


def test_a_squad_throws_again_and_again():
    table = armed({"thrown": True, "damage": 2}, turn_limit=3).play(*[RED_FIRST, MISS] * 3)
    assert table.count("red.weapon.new.uses") == 3


def test_no_smoke_is_thrown_once_the_enemy_has_fired():
    assert armed(SMOKE, armed=True).play(BLUE_FIRST, MISS * 6).count("red.weapon.new.uses") == 0


def test_a_blast_is_aimed_at_the_crowd():
    blue = [squad(10, 20, name="a"), squad(13, 20, name="b"), squad(y=15)]
    assert not any(
        "shoot blue troopers" in line for line in armed({"blast": 1}, blue=blue).play([15, 3, 2, 1], MISS).story
    )


@pytest.mark.parametrize(("rules", "thrown"), [({}, 1), ({"routed_at": -9, "pinned_at": -9}, 0)])
def test_psych_grenades_are_left_alone_if_no_check_can_fail(rules, thrown):
    table = Table([squad(count=1, grenades=True)], [squad(y=20)], tactic=KEEN, **rules).play(RED_FIRST, MISS)
    assert table.count("red.weapon.psych_grenade.uses") == thrown


def test_the_players_follow_a_variant():
    @balance.variant("crunchzap.morale")
    def fearless(dice, rules, modifier, pinned):
        return Morale.FINE

    def throws(plugin):
        told = (balance.testing.playthrough("crunchzap/drop-assault", game=game, plugin=plugin) for game in range(8))
        return any("throws a psych grenade" in each for each in told)

    assert throws(None) and not throws(fearless)


@pytest.mark.parametrize(
    ("weapon", "fix"),
    [
        ({"range": 0}, "no melee"),
        ({"lasts": 2}, "only smoke"),
        ({"dice": Roll(3)}, "such as 3d6"),
        ({"dice": Roll("2d10+1")}, "`accuracy`"),
        (SMOKE | {"thrown": False}, "thrown = true"),
        (SMOKE | {"blast": 0}, "`blast`"),
        (SMOKE | {"damage": 2}, "`damage` would change nothing"),
    ],
)
def test_a_weapon_that_makes_no_sense_is_refused(weapon, fix):
    with pytest.raises(BadInput, match=f"weapons.new.*{fix}"):
        armed(weapon)


def test_weapons_come_from_a_sheet(tmp_path):
    rows = ["Weapon,Range,Dice,Blast,Effect,Thrown", 'Zapper,30",3d8,-,Morale check,no', "Fog,8,,2,smoke,yes"]
    (tmp_path / "guns.csv").write_text("\n".join(rows), encoding="utf-8")
    units = '[sides.red.a]\ncount = 1\nweapons = ["Zapper", "Fog"]\n[sides.blue.b]\ncount = 1'
    text = f'format = 1\nruleset = "crunchzap"\n[weapons]\nsheet = "guns.csv"\n{units}'
    (tmp_path / "game.toml").write_text(text, encoding="utf-8")
    (game,) = open_subject(tmp_path / "game.toml").play({}).fresh_arguments()
    carried = [each.weapon for each in game.squads[0].weapons]
    assert [(each.range, each.dice, each.die, each.blast, each.effect) for each in carried] == [
        (8, 2, 10, 2, Effect.SMOKE),
        (8, 2, 10, 0, Effect.MORALE_CHECK),  # the psych grenade
        (30, 3, 8, 0, Effect.MORALE_CHECK),
    ]


def test_too_many_weapons_are_refused():
    weapons = {f"gun_{number}": WeaponProfile() for number in range(61)}
    with pytest.raises(BadInput, match=r"sides\.red: the limit is 60"):
        Table([squad(weapons=tuple(weapons))], weapons=weapons)
