"""Big, untidy sheets: nothing is read wrongly in silence, and none has to be edited to go on."""

import csv
import io
import math
import random
import re
import shlex
from typing import Annotated

import pandas as pd
import pytest
from click.testing import CliRunner

import balance
from balance.cli import commands
from balance.subjects import open_grid

WEAPONS = """Name,A,BS,inv
Rifle,2,3,-
Pistol,1,4+,5
Flamer,D6,N/A,-
Relic,3,2,4*
Beam,Special,3,-
Dud,0d0,3,-
"""


def shell(*words):
    return CliRunner().invoke(commands, list(map(str, words)))


def rows(subject, source, settings=None, **options):
    return list(open_grid(subject, settings, {"rows_from": source, **options}))


def means(frame, by="name"):
    return (frame["outcome"] * frame["probability"]).groupby([frame[each] for each in by.split()]).sum().to_dict()


def check_means(subject, expected, by="name", **options):
    """Exactly, and by sampling."""
    assert means(balance.odds(subject, **options), by) == pytest.approx(expected)
    sampled = balance.sweep(subject, games=20_000, seed=1, **options)
    squares = means(sampled.assign(outcome=sampled["outcome"].astype(int) ** 2), by)
    assert means(sampled, by).keys() == expected.keys()
    for name, mean in means(sampled, by).items():
        assert abs(mean - expected[name]) <= 4 * math.sqrt(max(squares[name] - mean**2, 0) / 20_000) + 1e-9


@balance.rule
def volley(dice, attacks: int = 1, skill: int = 4, enemy_defence: int = 0) -> int:
    if attacks == 13 and dice.total(6, 6) == 36:
        return dice.roll(0)
    return dice.successes(attacks, 6, skill + enemy_defence)


def test_a_missing_skill_is_asked_for(sheet):
    options = {"rows_from": sheet(WEAPONS), "skip_bad_rows": True}
    with pytest.raises(balance.BadInput, match=r"line 4, column 'BS': 'N/A'.*--missing BS=1 is always"):
        balance.odds("(A)d6>=BS", **options)
    expected = {"Rifle": 4 / 3, "Pistol": 1 / 2, "Flamer": 7 / 2, "Relic": 5 / 2}
    check_means("(A)d6>=BS", expected, missing="BS=1", **options)


def test_a_missing_save_is_asked_for_and_a_footnote_is_dropped(sheet, capsys):
    with pytest.raises(balance.BadInput, match=r"line 2, column 'inv': '-'.*--missing inv=7 is never"):
        balance.odds("d6 >= inv", rows_from=sheet(WEAPONS))
    expected = dict.fromkeys(["Rifle", "Flamer", "Beam", "Dud"], 0) | {"Pistol": 1 / 3, "Relic": 1 / 2}
    check_means("d6 >= inv", expected, rows_from=sheet(WEAPONS), missing={"inv": 7})
    assert "footnote mark after a value is dropped, as in '4*'" in capsys.readouterr().err


def test_a_dash_among_pluses_is_never_and_among_modifiers_is_nothing(sheet):
    path = sheet("name,Sv,AP\nOrk,5+,-\nGrot,-,-1\nKnight,3+*,-2\n")
    check_means("6d6>=Sv-AP", {"Ork": 2, "Grot": 0, "Knight": 2}, rows_from=path)


def required(dice, save: int):
    return dice.roll(6) >= save


def bounded(dice, save: Annotated[int, range(2, 7)]):
    return dice.roll(6) >= save


def usually_four(dice, save: int = 4):
    return dice.successes(1, 6, save)


def usually_none(dice, save: int = 7):
    return dice.successes(1, 6, save)


ASK = "ask"


@pytest.mark.parametrize(
    ("subject", "others", "gap", "meaning"),
    [
        ("d6 >= save", "4+ 5++", "-", 1001),
        ("d6 >= save", "4+ 5+", "", 1001),
        ("d6 >= save", "4+ 5+", "No", 1001),
        ("d6 >= save", "4+ 5+", "N/A", ASK),
        ("d6 >= save", "4+ 5", "-", ASK),
        ("d6 >= save", "4 5", "", ASK),
        ("d6 >= save", "4 5", "FALSE", ASK),
        ("d6 >= save", "", "-", ASK),
        ("d6 >= 1 + save", "4 5", "-", ASK),
        ("d6 >= 4 + save", "1 2", "-", 0),
        ("d6 + save >= 4", "4 5", "-", 0),
        ("(save)d6", "4 5", "N/A", 0),
        (required, "4 5", "-", ASK),
        (required, "4+ 5+", "-", 1001),
        (bounded, "4+ 5+", "-", ASK),
        (usually_four, "3+ 5+", "-", ASK),
        (usually_four, "3 5", "-", ASK),
        (usually_four, "3+ 5+", "", 4),
        (usually_none, "3+ 5+", "-", 7),
        (usually_none, "3 5", "-", 7),
    ],
)
def test_what_a_gap_means(sheet, subject, others, gap, meaning):
    path = sheet("name,save\n" + "".join(f"x,{cell}\n" for cell in [gap, *others.split()]))
    if meaning == ASK:
        with pytest.raises(balance.BadInput, match=r"line 2.*--missing save="):
            rows(subject, path, skip_bad_rows=True)
    else:
        assert rows(subject, path)[0] == ("x", meaning)
    assert rows(subject, path, missing=["SAVE=6+"])[0] == ("x", 6)


def test_one_message_lists_every_bad_cell(sheet):
    result = shell("odds", "(A)d6>=BS", "--rows-from", sheet(WEAPONS + "Twin,2,5+/4+,-\nSwarm,2000,3,-\n"))
    assert result.exit_code == 2
    for part in (
        "line 6, column 'A': 'Special'",
        "line 7, column 'A': '0d0'",
        "line 8, column 'BS': '5+/4+'",
        "line 9 ('Swarm')",
        "without the 4 bad rows, add --skip-bad-rows",
        "--missing BS=1",
    ):
        assert part in result.stderr


@pytest.mark.parametrize("cell", ["D3/D6", "3 / 2D6", "D6+1/D6+3"])
def test_two_profiles_in_a_cell_are_not_divided(sheet, cell):
    with pytest.raises(balance.BadInput, match=f"line 3, column 'D': '{re.escape(cell)}' looks like two values"):
        rows("d6 + D", sheet(f"Name,D\nHalf,D6/2\nMelta,{cell}\n"))


def test_thousands_of_bad_cells_make_a_short_message(sheet):
    path = sheet("a,b\n" + "".join(f"x{n},1\nSpecial,1\n" for n in range(2000)) + "1,odd\n")
    with pytest.raises(balance.BadInput) as refusal:
        rows("d6 + a + b", path)
    lines = str(refusal.value).splitlines()
    assert len(lines) < 40
    assert all(any(part in line for line in lines) for part in ("1,990 more", "'odd'", "4,001 bad rows"))


def test_skipped_rows_are_listed_even_when_quiet(sheet):
    options = ["--rows-from", sheet(WEAPONS), "--missing", "BS=1", "--skip-bad-rows", "-q", "--format", "csv"]
    result = shell("odds", "(A)d6>=BS", *options)
    assert set(pd.read_csv(io.StringIO(result.stdout))["name"]) == {"Rifle", "Pistol", "Flamer", "Relic"}
    assert re.findall(r"line \d", result.stderr) == ["line 6", "line 7"]


def test_rolled_attacks_are_never_a_flat_number(sheet):
    def rolled(dice, attacks: balance.Roll = 1, skill: int = 4) -> int:
        return dice.successes(dice.result(attacks), 6, skill)

    path = sheet("name,attacks,skill\nFlamer,D6,2+\nRifle,2,4+\n")
    with pytest.raises(balance.BadInput, match="line 2, column 'attacks': 'D6' is a roll"):
        balance.odds(volley, rows_from=path)
    check_means(rolled, {"Flamer": 3.5 * 5 / 6, "Rifle": 1}, rows_from=path)


@pytest.mark.parametrize(
    "words",
    [
        "odds",
        "run --games 10",
        "sweep --games 10",
        "compare --with b=1",
        "tune --over b=0..1 --goal 0.5",
        "report --out OUT",
    ],
)
def test_an_error_names_its_row(sheet, tmp_path, words):
    command, *options = words.replace("OUT", str(tmp_path / "r.md")).split()
    path = sheet("name,a\nRifle,2\nSwarm,2000\n")
    result = shell(command, "(a)d6 + b >= 7", *["b=0"] * (command != "tune"), "--rows-from", path, *options)
    assert result.exit_code == 2
    assert "line 3 ('Swarm')" in result.stderr


def test_a_row_that_fails_in_play_is_named_or_skipped(sheet, capsys):
    path = sheet("name,attacks\nRifle,2\nCursed,13\n")
    with pytest.raises(balance.BadInput, match=r"line 3 \('Cursed'\).*not 0"):
        balance.odds(volley, rows_from=path)
    with pytest.raises(balance.BadInput, match=r"line 3 \('Cursed'\).*not 0"):
        balance.sweep(volley, rows_from=path, games=10**6, seed=1)
    check_means(volley, {"Rifle": 1}, rows_from=path, skip_bad_rows=True)
    assert "line 3 ('Cursed')" in capsys.readouterr().err


def test_a_tuned_setting_takes_the_place_of_its_column(sheet):
    path = sheet("name,a,b\nRifle,1,Special\nSwarm,2000,1\n")
    assert balance.tune("(a)d6 + b >= 7", over="b=0..5", goal=0.5, rows_from=path, skip_bad_rows=True)["b"][0] == 3


def test_a_players_choice_takes_the_place_of_its_column(sheet):
    found = balance.equilibrium("d6 + a vs d6 + b", row="a=0,1", column="b=0,1", rows_from=sheet("name,a\nA,Special\n"))
    assert set(found["name"]) == {"A"}


def test_a_saved_sweep_of_a_wide_sheet_is_reported(sheet, tmp_path):
    path = sheet("a,b,c,e,f\n" + "".join(f"{n},{n},{n},{n},{n}\n" for n in range(20)))
    balance.sweep("d6 + a + b + c + e >= f", rows_from=path, games=100, seed=1, out=tmp_path / "saved")
    assert "d6 + a + b + c + e >= f" in str(balance.report(tmp_path / "saved"))


def test_sheets_are_crossed(sheet):
    weapons = sheet("Name,A,AP,Notes\nRifle,2,0,x\nSwarm,2000,0,x\nLas,1,-2,y\n", "weapons.csv")
    targets = sheet("Name,Sv,Notes\nOrk,5+,z\nMarine,3+,z\n", "targets.csv")
    expected = {("Rifle", "Ork"): 2 / 3, ("Rifle", "Marine"): 4 / 3, ("Las", "Ork"): 0, ("Las", "Marine"): 1 / 3}
    for sources in ([weapons, targets], [targets, weapons]):
        check_means("(A)d6>=Sv-AP", expected, "weapons.name targets.name", rows_from=sources, skip_bad_rows=True)
    chosen = rows("(A)d6>=Sv-AP", [weapons, targets], where=["name=Las", "targets.name=ork"])
    assert chosen == [("Las", 1, -2, "y", "Ork", 5, "z")]


def test_a_sheet_is_crossed_with_itself(sheet):
    path = sheet("name,attacks,defence\nOrk,2,0\nElf,1,1\n")
    column = {"units.attacks": "attacks", "units_2.defence": "enemy_defence"}
    expected = {("Ork", "Ork"): 1, ("Ork", "Elf"): 2 / 3, ("Elf", "Ork"): 1 / 2, ("Elf", "Elf"): 1 / 3}
    check_means(volley, expected, "units.name units_2.name", rows_from=[path, path], column=column)


ARMY = 'name,faction,attacks\nBoy,Orks,2\nNob,orks,3.0\n"Guard, heavy",Men,4\nOdd,Chaos,Special\nTorn,Chaos\n'


@pytest.mark.parametrize(
    ("where", "names"),
    [
        ("faction=ORKS", "Boy Nob"),
        ("faction=Orks,Men", "Boy Nob Guard,"),
        (["faction=Orks", "faction=Men"], "Boy Nob Guard,"),
        ({"faction": ["Orks", "Men"], "Attacks": [3, 4]}, "Nob Guard,"),
        ("name=Guard, heavy", "Guard,"),
        ("attacks=2..3", "Boy Nob"),
        ("faction!=Chaos", "Boy Nob Guard,"),
    ],
)
def test_where_picks_rows_before_bad_ones_count(sheet, where, names):
    assert [row[0].split()[0] for row in rows(volley, sheet(ARMY), where=where)] == names.split()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"where": "faction=Orcs"}, "no row has 'Orcs'. Did you mean 'orks'"),
        ({"where": "facton=Orks"}, "names no column. Did you mean 'faction'"),
        ({"where": ["faction=Men", "attacks=2"]}, "no row is left"),
        ({"where": "faction"}, "Write COLUMN=VALUE"),
        ({"where": "faction=Chaos", "skip_bad_rows": True}, "No row is left"),
        ({"missing": "attacks=lots"}, "--missing attacks=lots: 'lots' will not do"),
        ({"missing": "attacks=-"}, "--missing attacks=-: Give"),
        ({"missing": ["attacks=1", "attacks=2"]}, "one value"),
        ({"column": "faction=skil"}, "Did you mean 'skill'"),
        ({"rows_from": None, "where": "a=1"}, "--where goes with --rows-from"),
    ],
)
def test_bad_options(sheet, options, message):
    with pytest.raises(balance.BadInput, match=f"(?i){message}"):
        open_grid(volley, None, {"rows_from": sheet(ARMY)} | options)


def test_a_setting_keeps_the_name_of_an_option(sheet):
    path = sheet("name,a\nx,-\ny,1\n")
    assert rows("d6 + a + missing", path, missing=2, sheet_missing="a=5") == [("x", 5, 2), ("y", 1, 2)]
    result = shell("odds", "a + missing + d1", "missing=2", "--rows-from", path, "--missing", "a=5", "--format", "csv")
    assert list(pd.read_csv(io.StringIO(result.stdout))["outcome"]) == [8, 4]


@pytest.mark.parametrize(
    ("text", "settings", "expected"),
    [
        (
            "name,attacks,notes,page\nA,2\nB,3,big\nC,4,,7\n",
            None,
            [("A", 2, "", ""), ("B", 3, "big", ""), ("C", 4, "", "7")],
        ),
        ("name,attacks,skill\nA,2,Special\nB,3\n", "skill=5", [("A", 2, 5), ("B", 3, 5)]),
        ("name,attacks,Defence\nA,2,1\n", None, [("A", 2, "1")]),
        ("name,attacks,attack\nA,2,claw\n", None, [("A", 2, "claw")]),
        ("name,attacks,skil\nA,2,x\n", "skill=3", [("A", 2, "x", 3)]),
        ("name,pts,attacks,pts,,attacks\nA,1,2,3,x,2\n", None, [("A", "1", 2, "3", "x")]),
        ("name,attacks\nA,4¹\nB,3 [a]\nC,2†‡\n", None, [("A", 4), ("B", 3), ("C", 2)]),
    ],
)
def test_untidy_sheets_are_read(sheet, text, settings, expected):
    assert rows(volley, sheet(text), settings) == expected


def test_true_is_one_in_an_expression(sheet):
    path = sheet("name,rapid\nA,TRUE\nB,FALSE\nC,yes\n")
    check_means("(1 + rapid)d6", {"A": 7, "B": 3.5, "C": 7}, rows_from=path)


@pytest.mark.parametrize(
    ("subject", "text", "value"),
    [
        (volley, "name,atacks,skill\nA,2,3\n", ("A", 2, 3)),
        (volley, "name,Attacks (S),Attacks (L)\nA,2,1\n", ("A", 2, "1")),
        (volley, "name;attacks\nA;1.000\n", ("A", 1)),
        (volley, 'name,attacks\n"Big" Jim,1\nA,2\n', ("A", 2)),
        (volley, "name,attacks\nBig, Jim,1\nA,2\n", ("A", 2)),
        ("duel/treasure", "name,fighters\nA,2\n", ("A", 2)),
    ],
)
def test_a_refusal_offers_a_way_on(sheet, subject, text, value):
    with pytest.raises(balance.BadInput) as refusal:
        rows(subject, sheet(text))
    offer = re.search(r"--(column|decimal) (\S+?),? |--skip-bad-rows", str(refusal.value))
    assert rows(subject, sheet(text), **({offer[1]: offer[2]} if offer[1] else {"skip_bad_rows": True})) == [value]


def test_a_study_with_sheets_resumes_loads_and_is_reported(sheet, tmp_path, capsys):
    sheet(WEAPONS, "weapons.csv"), sheet("Name,W\nGrot,1\nOrk,2\n", "targets.csv")
    study = sheet(
        'format = 1\nsubject = "((A)d6>=BS) + b >= W"\nrows_from = ["weapons.csv", "targets.csv"]\n'
        'missing = { BS = 1 }\nskip_bad_rows = true\ngames = 500\nseed = 1\nout = "saved"\n[grid]\nb = 0\n',
        "study.toml",
    )
    assert set(balance.sweep(study, where="weapons.name=Rifle")["weapons.name"]) == {"Rifle"}
    whole = balance.sweep(study)
    assert "6 of 8 points need more games" in capsys.readouterr().err
    pd.testing.assert_frame_equal(balance.load(tmp_path / "saved"), whole)
    result = shell("report", study, "--where", "targets.name=Ork", "--out", tmp_path / "report.md")
    assert result.exit_code == 0
    assert shlex.join(["--where", "targets.name=Ork"]) in (tmp_path / "report.md").read_text()


SPELLINGS = ["{}", "{}+", "+{}", "{}.0", '{}"', "{}*", "{}+†", "{}²", " {} ", "{} [1]"]
BAD = ["Special", "5+/4+", "*", "1-3", "2.5", "¹4", "0d0", "3 (1)", "½"]


@pytest.mark.parametrize("seed", range(40))
def test_every_row_is_read_rightly_or_listed(sheet, capsys, seed):
    rng, text, good, bad = random.Random(seed), io.StringIO(), [], set()
    writer = csv.writer(text, delimiter=rng.choice(",;\t|"), lineterminator=rng.choice(["\n", "\r\n"]))
    writer.writerows([["Name", "A", "B", "Notes"], ["first", 1, 1, ""]])
    for line in range(3, 40):
        values = [rng.choice([9, rng.randint(0, 30)]) for _ in "ab"]
        gaps = ["", "-", "N/A", "—"]
        cells = [f"u{line}", *(rng.choice(gaps if each == 9 else SPELLINGS).format(each) for each in values), "a, b"]
        match rng.randrange(8):
            case 0:
                cells[rng.randint(1, 2)] = rng.choice(BAD)
                bad.add(line)
            case 1:
                cells.insert(1, "spilt")
                bad.add(line)
            case short:
                good.append((cells[0], *values, "" if short == 2 else "a, b"))
                del cells[3 if short == 2 else 4 :]
        writer.writerow(cells)
    assert rows("d6 + a >= b", sheet(text.getvalue()), missing={"a": 9, "b": 9}, skip_bad_rows=True)[1:] == good
    assert set(map(int, re.findall(r"(?<!on )line (\d+)", capsys.readouterr().err))) == bad


def test_the_question_about_a_gap_covers_rolling_under(tmp_path):
    sheet = tmp_path / "skills.csv"
    sheet.write_text("name,skill\nScout,65\nOx,-\n")
    with pytest.raises(balance.BadInput, match=r"or less, \S+ ?.*100\S* is always and .*\b0\S* is never"):
        balance.odds("d100 <= skill", rows_from=sheet)
    for value, chance in ((100, 1), (0, 0)):
        table = balance.odds("d100 <= skill", rows_from=sheet, missing={"skill": value}, where={"name": "Ox"})
        assert (table["outcome"] * table["probability"]).sum() == chance
