"""Weapons, conditions, objectives and stats of one's own naming, from a scenario or its sheets."""

from dataclasses import dataclass, field

import pytest

from balance.contract import BadInput, Range, Ruleset, Stats, Weapons
from balance.contract.settings import build, values_of
from balance.dice import rule
from balance.subjects import open_grid, open_subject


@dataclass(frozen=True)
class Rules:
    shoot: str = ""


@dataclass(frozen=True)
class Profile:
    move: float = 6.0
    wounds: int = 1
    weapons: Weapons = ()
    range: Range | None = None
    stats: Stats = field(default_factory=Stats)


@dataclass(frozen=True)
class Weapon:
    range: Range = 0.0
    stats: Stats = field(default_factory=Stats)


@dataclass(frozen=True)
class Prize:
    worth: int = 1


RULESET = Ruleset(
    name="armed",
    title="Armed",
    rules=Rules,
    table=(48, 48),
    unit=Profile,
    weapon=Weapon,
    weapons={"sling": Weapon(12.0, Stats({"shots": 1}))},
    objective=Prize,
    setup=print,
    play=rule(lambda dice, game: 0),
)
SIDES = "[sides.red.guards]\nweapons = ['Rifle']\nskill = '4+'\n[sides.blue.orks]\nskill = 'D8'\n"


@pytest.fixture
def opened(tmp_path):
    def opened(text, settings=None, **sheets):
        for name, rows in sheets.items():
            (tmp_path / f"{name}.csv").write_text(rows)
        (tmp_path / "game.toml").write_text(f"format = 1\nruleset = 'armed'\n{text}")
        grid = open_grid(tmp_path / "game.toml", settings, {"plugin": RULESET})
        scenario = grid.subject.blueprint.scenario(grid.values(grid.only_point("run")))
        return scenario, {unit.name: unit.profile for side in scenario.sides for unit in side.units}

    return opened


def test_stats_and_weapons_are_settings(opened):
    text = "[weapons.rifle]\nrange = 24\nshots = 2\n[weapons.'long rifle']\nlike = 'rifle'\nrange = 36\n" + SIDES
    scenario, units = opened(text, {"rifle.shots": "d3", "orks.weapons": "long_rifle+Sling", "guards.skill": "3+"})
    assert scenario.weapons["rifle"] == Weapon(24, Stats({"shots": "d3"}))
    assert scenario.weapons["long_rifle"] == Weapon(36, Stats({"shots": 2}))
    assert units["guards"] == Profile(weapons=("rifle",), stats=Stats({"skill": 3}))
    assert units["orks"] == Profile(weapons=("long_rifle", "sling"), stats=Stats({"skill": "d8"}))
    assert all(build(Profile, values_of(each)) == each for each in units.values())


def test_a_sheet_of_weapons_arms_the_units_that_it_names(opened):
    rows = 'Unit,Weapon,Range,A,AP,Keywords\nOrks,Choppa,Melee,3,-,loud\nOrks,Rifle,"18""",D3,-1,\n,Rifle,24,1,,\n'
    with pytest.raises(BadInput, match=r"line 4: the weapon 'Rifle' needs a name of its own"):
        opened("[weapons]\nsheet = 'arms.csv'\n" + SIDES, arms=rows)
    scenario, units = opened("weapons = 'arms.csv'\n" + SIDES, arms=rows.replace("\n,Rifle", "\nGuards,Rifle"))
    assert (units["orks"].weapons, units["guards"].weapons) == (("Choppa", "Rifle"), ("Rifle",))
    assert scenario.weapons["Choppa"] == Weapon(0, Stats({"a": 3, "ap": 0}))
    assert scenario.weapons["Rifle"] == Weapon(18, Stats({"a": "d3", "ap": -1}))
    assert scenario.weapons["Guards_Rifle"] == Weapon(24, Stats({"a": 1}))


def test_a_sheet_of_units_may_have_a_row_for_each_weapon(opened):
    rows = "Side,Name,Qty,M,W,Weapon,Range,Shots,Save\nred,Guard,5,6,1,Rifle,24,2,5+\n,,,,,Knife,Melee,1,\n"
    rows += "blue,Ogre,1,5,4,Knife,Melee,1,-\nblue,Ogre,1,5,4,Rock,8,1,-\n"
    text = "[rules]\nshoot = 'd6 < target.save'\n[sides.red]\nsheet = 'all.csv'\n[sides.blue]\nsheet = 'all.csv'\n"
    scenario, units = opened(text, all=rows)
    assert units["Guard"] == Profile(6, 1, ("Rifle", "Knife"), None, Stats({"save": 5}))
    assert units["Ogre"] == Profile(5, 4, ("Knife", "Rock"), None, Stats({"save": 1001}))
    assert scenario.weapons["Rock"] == Weapon(8, Stats({"shots": 1}))
    with pytest.raises(BadInput, match=r"line 5: 'Ogre' has another wounds in an earlier row"):
        opened(text, all=rows.replace("4,Rock", "3,Rock"))


def test_a_heading_on_each_side_of_the_weapon_is_the_units_and_then_the_weapons(opened):
    rows = "Name,S,Weapon,Range,S\nGuard,3,Rifle,24,4\n,,Knife,Melee,D3\n"
    scenario, units = opened("[sides.red]\nsheet = 'all.csv'\n[sides.blue.orks]\n", all=rows)
    assert [each.stats["s"] for each in (units["Guard"], *map(scenario.weapons.get, ("Rifle", "Knife")))] == [
        3,
        4,
        "d3",
    ]


def test_a_row_that_comes_twice_is_noted_as_one_unit(opened, capsys):
    rows = "Name,Qty,Weapon,Range\nDogs,4,Bite,Melee\nDogs,4,Bite,Melee\n"
    _, units = opened("[sides.red]\nsheet = 'all.csv'\n[sides.blue.orks]\n", all=rows)
    assert units["Dogs"].weapons == ("Bite", "Bite") and "For another squad" in capsys.readouterr().err


def test_objectives_are_placed_and_mirrored(opened):
    text = "[[objectives]]\nname = 'Old well'\nat = [10, 20]\nmirror = true\n[[objectives]]\nat = [24, 24]\nworth = 3\n"
    scenario, _ = opened(text + "[weapons.rifle]\n" + SIDES, {"old_well.worth": 2})
    assert [(each.x, each.y, each.profile.worth) for each in scenario.objectives] == [
        (10, 20, 2),
        (38, 28, 2),
        (24, 24, 3),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[weapons.riffle]\n", r"guards.weapons: unknown weapon 'Rifle'. Did you mean 'riffle'"),
        ("[weapons.rifle]\nshots = 1.5\n", r"weapons.rifle.shots: '1.5' will not do"),
        ("[weapons.rifle]\nrange = 'far'\n", r"weapons.rifle.range: 'far' will not do"),
        ("[weapons.rifle]\n[conditions.pinned]\n", "armed has no conditions"),
        ("[weapons.rifle]\n[[objectives]]\nat = [60, 1]\n", r"objectives #1: \[60, 1\] is off the table"),
        ("[weapons.rifle]\n[[objectives]]\nworth = 1\n", r"objectives #1: at: it is missing"),
    ],
)
def test_faults_are_named(opened, text, message):
    with pytest.raises(BadInput, match=message):
        opened(text + SIDES)


def test_a_unit_may_still_be_called_weapons(tmp_path):
    (tmp_path / "old.toml").write_text(
        "format = 1\nruleset = 'daring_do'\n[sides.red.weapons]\n[sides.blue.objectives]\n"
    )
    assert open_subject(tmp_path / "old.toml").setting("weapons.count").default == 1


BOTH = "[sides.red]\nsheet = 'all.csv'\n[sides.blue]\nsheet = 'all.csv'\n"


@pytest.mark.parametrize("heading", ["Side", "Faction", "Warband"])
def test_any_column_that_names_the_sides_says_whose_a_row_is(opened, heading):
    scenario, _ = opened(BOTH, all=f"{heading},Troop type,Qty\nRed,Guard,5\nRed,Scout,2\nBlue,Ogre,1\n")
    assert [[unit.name for unit in side.units] for side in scenario.sides] == [["Guard", "Scout"], ["Ogre"]]


def test_a_side_that_takes_every_faction_is_told_so_and_where_picks_allies(opened, capsys):
    rows = "Faction,Name,Qty\nGuard,Trooper,5\nOrks,Boy,2\n"
    assert len(opened(BOTH, all=rows)[0].sides[0].units) == 2
    assert 'red takes the rows of every faction. For one, add where = "faction=NAME"' in capsys.readouterr().err
    allied = BOTH.replace(".csv'", ".csv'\nwhere = 'faction=red,Orks'")
    assert len(opened(allied, all=rows.replace("Guard", "red"))[0].sides[0].units) == 2


@pytest.mark.parametrize(
    ("owners", "carried"),
    [
        (("Orks", "", "-"), ("Axe", "Rifle")),
        (("Orks", "Orks", ""), ("Axe", "Rifle")),
        (("", "Orks", ""), ("Rifle",)),
    ],
)
def test_a_weapon_with_no_unit_goes_to_the_one_above_unless_units_are_named_throughout(opened, capsys, owners, carried):
    rows = "Unit,Weapon,Range\n{},Axe,Melee\n{},Rifle,18\n{},Spare,6\n".format(*owners)
    assert opened("weapons = 'arms.csv'\n" + SIDES, arms=rows)[1]["orks"].weapons == carried
    assert "a weapon with no unit goes" in capsys.readouterr().err


def test_a_heading_with_punctuation_is_a_stat_and_a_short_one_says_how_it_is_read(opened):
    rows = "Name,Cost,BS/WS,Str.,Mv.,W,# Page\nGuard,20gc,3+,4,5,1,12\n"
    scenario, units = opened(BOTH, all=rows)
    assert units["Guard"] == Profile(5, 1, (), None, Stats({"bs_ws": 3, "str": 4}))
    assert scenario.sides[0].units[0].points == 20
    with pytest.raises(BadInput, match=r'no column can give it\. Add column = "size=count"'):
        opened(BOTH, all=rows.replace("Str.", "Size"))
    assert opened(BOTH, all=rows.replace(",5,", ",-,"))[1]["Guard"].move == 0
    with pytest.raises(BadInput, match='is read as wounds; if it is another stat, add column = "W=NAME"'):
        opened(BOTH, all=rows.replace(",1,12", ",d6,12"))


@pytest.mark.parametrize("option", ["skip_bad_rows = true", "where = 'faction=Guard'", "where = 'qty=5'"])
def test_a_row_that_is_left_out_takes_its_further_weapons_with_it(opened, option):
    rows = (
        "Faction,Name,Qty,Weapon,Range\nGuard,Trooper,5,Rifle,24\n,,,Knife,Melee\nOrks,Boy,many,Axe,Melee\n,,,Rock,8\n"
    )
    _, units = opened(BOTH.replace(".csv'", f".csv'\n{option}"), all=rows)
    assert {name: each.weapons for name, each in units.items()} == {"Trooper": ("Rifle", "Knife")}


def test_a_faction_that_is_no_side_is_refused_if_another_is_one(opened):
    with pytest.raises(BadInput, match="no row belongs to 'blue', only to 'red, bleu'"):
        opened(BOTH, all="Faction,Name,Qty\nRed,Guard,5\nBleu,Ogre,1\n")
