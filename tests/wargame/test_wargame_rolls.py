"""Binding the designer's rolls to stats, and what is said when that cannot be done."""

import itertools
import random
from pathlib import Path

import pytest
from wargame_support import GUN, scripted, set_up, unit, written

import balance
from balance.dice.notation import assemble
from balance.rulesets.wargame.rolls import CHARGED, FIRST_CONDITION, MOVED, entry_at, own_cell, target_cell

NAMES = ("a", "b", "target.a", "distance", "cover", "moved", "left", "target.left", "target.slow", "attacker.b")


def expression(chance, depth):
    if not depth:
        return chance.choice([*NAMES, *NAMES, "2", "d4"])
    left, right = expression(chance, depth - 1), expression(chance, chance.randrange(depth))
    shapes = ("({} + {})", "({} - {})", "({} * {})", "({} >= {})", "({} / max(1, {}))", "min({}, {})")
    return chance.choice(shapes).format(left, right)


@pytest.mark.parametrize("seed", range(12))
def test_every_cell_has_the_roll_that_its_own_values_give(seed):
    """Cases are merged by their dice-free parts, which must never merge two that differ."""
    chance = random.Random(seed)
    text, stats = expression(chance, 3), [{"a": chance.choice([1, 3, "d3"]), "b": chance.randint(-2, 2)} for _ in "12"]
    blocks = "[conditions.slow]\na = -1\n[weapons.gun]\nrange = 3\nb = 5\n"
    sides = [unit(side, count=2, points=n, **own) for n, (side, own) in enumerate(zip(("red", "blue"), stats))]
    table = set_up(written(f"shoot = '{text}'", blocks, *sides)).arguments[0].book.shoot
    statuses = (0, MOVED, FIRST_CONDITION | CHARGED)
    for one, other, status, slow, distance, cover, left in itertools.product(
        (0, 1), (0, 1), statuses, (0, 1), (0, 3), (0, 1), (1, 2)
    ):
        values = {"b": 5, "attacker_b": stats[one]["b"], "distance": distance, "cover": cover, "moved": status & MOVED}
        values |= {"left": left, "target_left": 3 - left, "target_slow": slow}
        for name, value, change in (("a", stats[one]["a"], status > MOVED), ("target_a", stats[other]["a"], slow)):
            values[name] = value if not change else f"({value}) + (-1)" if isinstance(value, str) else value - 1
        cell = own_cell(table, one, status, left, 0) + target_cell(
            table, other, slow * FIRST_CONDITION, 3 - left, distance, cover
        )
        assert entry_at(table, cell).roll.dice.steps == assemble(text.replace(".", "_"), values).steps, (text, values)


def test_the_players_odds_are_the_rolls_own():
    game = written(
        "shoot = 'repeat(2, (d6 >= 3) * (d6 < target.save))'", GUN, unit("red", save=4), unit("blue", save=4)
    )
    (entry,) = set_up(game).arguments[0].book.shoot.entries
    assert entry.means == pytest.approx((0, 1 - (2 / 3) ** 2, 2 / 3))


def test_a_weapon_comes_before_its_unit_and_that_before_the_rules_and_ours():
    rules = (
        "first = 'red'; turn_limit = 1; shoot = 'a + 10 * attacker.a + 100 * b + cover + now.cover'; b = 3; cover = 4"
    )
    _, lines = scripted(written(rules, GUN, "a = 1\n", unit("red", a=2), unit("blue", wounds=1000, weapons=[], a=0)))
    assert "blue men has 675 of 1000 wounds left" in lines


def test_a_stat_may_start_like_a_prefix(capsys):
    blocks = "[conditions.dazed]\nweapon_skill = 1\n", GUN, "inflicts = ['dazed']\nskill = 50\n"
    sides = unit("red", wounds=9, weapon_skill=1), unit("blue", wounds=9, weapon_skill=2)
    game = written("first = 'red'; turn_limit = 1; shoot = 'weapon_skill + attacker.moved * skill'", *blocks, *sides)
    assert "red men has 6 of 9 wounds left" in scripted(game)[1] and "change nothing" not in capsys.readouterr().err
    with pytest.raises(balance.BadInput, match=r"Did you mean 'weapon_skill'.* target\.weapon_skill"):
        set_up(game, ["shoot=weapon_skil"])


@pytest.mark.parametrize(
    ("rules", "blocks", "message"),
    [
        (
            "shoot = 'd6 >= skil'",
            "",
            r"game.toml, line 4: rules.shoot: unknown stat 'skil'. Did you mean 'skill'.*distance.*target.skill",
        ),
        ("shoot = 'skill'; morale = 'd6 > target.skill'", "", r"line 5: rules.morale: unknown stat 'target.skill'"),
        ("shoot = 'd6 >= skill +'", "", r"line 4: rules.shoot: Dice expression, character 14"),
        ("shoot = 'skill * luck'", "luck = 1", r"the gun of the unit 'men' has no 'luck'.*luck = 0"),
        ("shoot = 'skill'", "wonds = 2", r"line \d+: sides.blue.men.wonds: .* Did you mean 'wounds'"),
        ("shoot = 'skill'; turn_limt = 3", "", r"line 5: rules.turn_limt: .* Did you mean 'turn_limit'"),
        ("shoot = 'skill'; squad = 1", "", "'squad' is built in, and only a unit can give it"),
        ("shoot = 'skill'", "health = 9", "no roll reads the stat 'health'. If it is the unit's wounds"),
        ("shoot = 'skill'", "hp = 9", "no roll reads the stat 'hp'. If it is the unit's wounds"),
        ("shoot = 'skill'", "weapon = 'gun'", "'gun' will not do. .* Did you mean 'weapons'"),
        ("shoot = 'skill'", "blast = 2", "'blast' is built in, and only a weapon can give it"),
        ("shoot = 'skill'; morale = '2d6<=skill'", "", "a test is true or false, and this can give 2"),
        ("shoot = 'attacker.moved + enemy.skill'", "", r"'enemy\.' is not known. Write target\.skill"),
        ("shoot = 'd6 vs skill'", "", "Compare the two with >"),
        ("shoot = 'd6 / (skill - 4)'", "", "with skill=4: .* a divisor"),
        ("shoot = 'skill'; first = 'green'", "", "rules.first: unknown choice 'green'"),
        ("shoot = 'skill'; victory = 'carry'", "", r"needs objectives. Add \[\[objectives"),
        ("shoot = 'skill'", "".join(f"[conditions.c{n}]\n" for n in range(9)), "past the limit of 8"),
        ("shoot = 'skill + left * lost * target.left'", "count = 400", "cases, past the limit of 4,000,000"),
    ],
)
def test_refusals(rules, blocks, message):
    with pytest.raises(balance.BadInput, match=message):
        set_up(written(rules, GUN, unit("red", skill=4), unit("blue", skill=4), blocks))


def test_a_column_that_no_weapon_could_answer_for_is_the_units_wherever_it_stands():
    Path("all.csv").write_text("Name,Weapon,Range,Pace,Grit,Aim\nMen,Gun,9,1,2,3\n")
    blocks = "[conditions.dazed]\nresist = 'd6 > grit'\n[sides.red]\nsheet = 'all.csv'\n", unit("blue", weapons=[])
    book = (
        set_up(written("shoot = 'attacker.aim'; run = 'pace'; pace = 9; grit = 9; aim = 9", *blocks)).arguments[0].book
    )
    means = [[each.means[-1] for each in table.entries] for table in (book.run, book.conditions[0].resist, book.shoot)]
    assert [each[0] for each in means] == pytest.approx([1, 4 / 6, 3])


def test_a_value_from_the_shell_is_not_blamed_on_the_file():
    with pytest.raises(balance.BadInput, match=r"^game.toml: rules.shoot: unknown stat 'x'"):
        set_up(written("shoot = '1'", GUN, unit("red"), unit("blue")), ["shoot=max(x, 1)"])


def test_a_rule_with_an_unknown_stat_is_refused_and_one_named_shoot_is_used(capsys):
    Path("mine.py").write_text("import balance\n@balance.rule\ndef shoot(dice, power: int):\n    return power\n")
    game = written("shoot = '0'", GUN, unit("red", power=2), unit("blue", power=3))
    entries = set_up(game, plugin="mine.py").arguments[0].book.shoot.entries
    assert [each.roll.outcomes for each in entries] == [(2,), (3,)] and "`shoot` is played" in capsys.readouterr().err
    with pytest.raises(balance.BadInput, match=r"line 2: unknown stat 'power'"):
        set_up(written("", GUN, unit("red"), unit("blue")), plugin="mine.py")


def test_a_variant_of_a_roll_that_the_game_lacks_is_warned_of(capsys):
    doubled = balance.variant("wargame.damage")(lambda dice, roll: 2)
    set_up(written("shoot = '1'", GUN, unit("red"), unit("blue")), plugin=doubled)
    assert "with no `damage` under [rules], the variant of wargame.damage is never played" in capsys.readouterr().err


def test_what_has_no_effect_is_noted(capsys):
    blocks = GUN, "[conditions.dazed]\n[[terrain]]\nkind = 'cover'\nat = [9, 9]\nradius = 1\n"
    set_up(
        written("shoot = '1 + target.charged'; morale = '1'", *blocks, unit("red", charm=1), unit("blue", weapons=[]))
    )
    said = capsys.readouterr().err
    for words in ("change nothing: 'charm'", "never attacks", "No roll reads `cover`", "`panic_range`", "'dazed'"):
        assert words in said
    assert "`target.charged` is always 0" in said
