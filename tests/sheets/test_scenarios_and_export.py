"""A scenario's units from a sheet, scenario files from Windows editors, and tables written as xlsx."""

import pickle

import openpyxl
import pandas as pd
import pytest
from click.testing import CliRunner

import balance
from balance import registry
from balance.analysis import export
from balance.cli import commands
from balance.subjects import open_subject

START = 'format = 1\nruleset = "daring_do"\ntitle = "Café"\n[sides.blue.raiders]\ncount = 3\n'
WRITTEN = """
[sides.red.troopers]
count = 4
training = "regular"
armour = "none"
[sides.red.scout_car]
count = 1
training = "elite"
armour = "very_heavy"
at = [10, 40]
"""
FROM_SHEET = "[sides.red]\nsheet = 'Lists\\Red.csv'\n[sides.red.scout_car]\nat = [10, 40]\n"
SHEET = "Red army\n\nUnit;Qty;Training;Armour\ntroopers;4;D8;-\nscout car;1.0;Elite;Very Heavy\n"


@pytest.fixture
def opened(tmp_path):
    def write_and_open(text, sheet=SHEET, encoding="utf-8"):
        (tmp_path / "Lists").mkdir(exist_ok=True)
        (tmp_path / "Lists" / "red.csv").write_text(sheet, encoding="utf-8")
        (tmp_path / "game.toml").write_bytes(text.encode(encoding))
        return open_subject(str(tmp_path / "game.toml"))

    return write_and_open


def test_a_sheet_gives_the_same_scenario_and_is_not_needed_again(opened, tmp_path):
    written, subject = opened(START + WRITTEN), opened(START + FROM_SHEET)
    (tmp_path / "Lists" / "red.csv").unlink()
    assert pickle.loads(pickle.dumps(subject)).blueprint.scenario({}) == written.blueprint.scenario({})
    assert subject.setting("red.troopers.count").default == 4


def test_a_force_takes_its_units_from_a_sheet(opened):
    subject = opened(START + WRITTEN + '[forces.patrol]\nsheet = "Lists/red.csv"\n')
    assert subject.blueprint.outline.forces["patrol"]["troopers"] == {
        "count": 4,
        "training": "regular",
        "armour": "none",
    }


def test_one_sheet_may_hold_both_sides(opened):
    text = START + "[sides.red]\nsheet = 'Lists/red.csv'\n"
    subject = opened(text, "side,name,count\nRed,a,1\nBlue,b,2\nRed,c,3\n")
    assert [(unit.name, unit.count) for unit in subject.blueprint.scenario({}).sides[1].units] == [("a", 1), ("c", 3)]


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        ("name,count,armor\na,1,light\n", "Did you mean 'armour'"),
        ("name,count\na,1\nA,2\n", "line 3: the unit on line 2 is also named"),
        ("name,count,guns\nInfantry,,\na,1,1\n", "line 2: 'Infantry' has no values"),
        ("name,count\nscout car,300\nb,300\n", "limit of 500 a side"),
        ("count\n" + "1\n" * 5000, "limit of 500 figures a side"),
    ],
    ids=range(5),
)
def test_refusals(opened, sheet, message):
    with pytest.raises(balance.BadInput, match=message):
        opened(START + FROM_SHEET, sheet).play()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_a_scenario_saved_on_windows(opened, encoding):
    clean = opened(START + WRITTEN).blueprint.scenario({})
    text = (START + WRITTEN).replace("count =", "Count\xa0=").replace("elite", "ELITE").replace("\n", "\r\n")
    assert opened(text, encoding=encoding).blueprint.scenario({}) == clean


def test_xlsx_keeps_text_as_text_and_says_what_was_asked(tmp_path):
    names, out = ["=1+1", "#N/A", "007", "a\x07b"], tmp_path / "out.xlsx"
    (tmp_path / "in.csv").write_text("name,bonus\n" + "".join(f"{name},1\n" for name in names), encoding="utf-8")
    seed = 2**60 + 1
    words = [
        "run",
        "d6 + bonus >= 5",
        "--rows-from",
        tmp_path / "in.csv",
        "--games",
        50,
        "--seed",
        seed,
        "--out",
        out,
    ]
    assert CliRunner().invoke(commands, list(map(str, words))).exit_code == 0
    table, about = openpyxl.load_workbook(out).worksheets
    assert [cell.value for cell in table[1]] == [
        "name",
        "bonus",
        "outcome",
        "probability",
        "ci_low",
        "ci_high",
        "games",
    ]
    assert [(cell.value, cell.data_type) for cell in table["A"][1::2]] == [
        (each, "s") for each in [*names[:3], "a\\x07b"]
    ]
    assert [cell.data_type for cell in table[2]] == list("snbnnnn")
    facts = dict(about.values)
    assert (facts["seed"], facts["version"], facts["subject"]) == (str(seed), balance.__version__, "d6 + bonus >= 5")


def test_a_table_too_long_for_a_worksheet_leaves_the_old_file(tmp_path, monkeypatch):
    out = tmp_path / "out.xlsx"
    frame = balance.odds("2d6", out=out)
    monkeypatch.setattr(export, "_WORKSHEET_ROWS", 12)
    with pytest.raises(balance.BadInput, match="12 rows at most"):
        balance.odds("3d6", out=out)
    pd.testing.assert_frame_equal(pd.read_excel(out), frame, check_dtype=False)
    assert pd.read_csv(tmp_path / "out.xlsx.csv")["outcome"].tolist() == list(range(3, 19))
    with pytest.raises(balance.BadInput, match="12 rows at most"):
        balance.run("3d6", games=12, rows=out)


MASTER = (
    """Name,Faction,Qty,Training,Armor,Cost,Cost
Troopers,Guard,4,D8,-,1,2
Infantry,Guard,,,,,
Odd,Guard,D6,basic,-,1,2
Scouts,Guard,-,elite,light,1,2
"""
    + "Boy,Orks,1,basic,-,1,2\n" * 2000
)


@pytest.mark.parametrize(
    "keys",
    [
        'where = "faction=guard"\nmissing = ["qty=2"]\ncolumn = ["armor=armour", "cost_2=points"]',
        'where = { Faction = "Guard" }\nmissing = { Qty = 2 }\ncolumn = { Armor = "armour", cost = "label" }',
    ],
)
def test_a_scenario_takes_its_units_from_a_master_sheet(opened, keys):
    text = f"{START}[sides.red]\nsheet = 'Lists/red.csv'\n{keys}\n"
    with pytest.raises(balance.BadInput, match=r"(?s)line 4, column 'Qty': 'D6' is a roll.*skip_bad_rows = true"):
        opened(text, MASTER)
    red = opened(f"{text}skip_bad_rows = true", MASTER.replace("Infantry", "# Infantry").replace("try,Guard", "try,"))
    units = red.blueprint.scenario({}).sides[1].units
    assert [(unit.name, unit.count, unit.points) for unit in units] == [("Troopers", 4, 2), ("Scouts", 2, 2)]


def test_a_side_with_only_bad_rows_does_not_take_the_others(opened):
    with pytest.raises(balance.BadInput, match="no row belongs to 'red'"):
        opened(f"{START}[sides.red]\nsheet = 'Lists/red.csv'\nskip_bad_rows = true", "side,count\nRed,x\nBlue,2\n")


def test_a_unit_keeps_the_name_of_an_option(opened):
    subject = opened(START + FROM_SHEET + "[sides.red.column]\ntraining = 'elite'\n[sides.red.missing]\ncount = 2\n")
    assert [unit.name for unit in subject.blueprint.scenario({}).sides[1].units][2:] == ["column", "missing"]


def test_a_plugins_unit_may_have_a_die(opened, tmp_path, monkeypatch):
    monkeypatch.setattr(registry, "_plugins", {})
    balance.new("ruleset", tmp_path / "scrap.py")
    source = (tmp_path / "scrap.py").read_text()
    source = source.replace("    wounds: Annotated", "    arm: int = 6\n    wounds: Annotated")
    (tmp_path / "scrap.py").write_text(
        source.replace("dice.roll(6) + skill", "dice.roll(skill)").replace("profile.skill", "profile.arm")
    )
    registry.load_plugins(tmp_path / "scrap.py")
    text = "format = 1\nruleset = 'brawl'\n[sides.blue.a]\n[sides.red]\nsheet = 'Lists/red.csv'\n"
    assert opened(text, "name,arm\nb,D8\n").setting("red.b.arm").default == 8
    with pytest.raises(balance.BadInput, match="line 2, column 'wounds': 'D8' is a roll"):
        opened(text, "name,wounds\nb,D8\n")
