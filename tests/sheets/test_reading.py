"""Sheets as designers keep them read the same as a clean one, or are refused by their place."""

import csv
import io
import zipfile
from enum import Enum

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import balance
from balance.subjects import open_grid


class Armour(Enum):
    NONE, LIGHT, VERY_HEAVY = range(3)


@balance.rule
def volley(
    dice,
    hit_on: int = 4,
    reach: float = 12.0,
    die: int = 6,
    bonus: int = 0,
    armour: Armour = Armour.LIGHT,
    aimed: bool = True,
) -> bool:
    return dice.roll(die) + bonus >= hit_on


COLUMNS = ["name", "hit_on", "reach", "die", "bonus", "armour", "aimed"]
CLEAN = [
    ("Café guard", 4, 6.0, 8, -1, Armour.NONE, True),
    ("Ork, big", 5, 6.0, 6, 2, Armour.VERY_HEAVY, False),
    ("Elf", 3, 24.0, 10, 0, Armour.NONE, False),
    ("Imp", 6, 7.5, 4, 0, Armour.LIGHT, True),
]
REAL = [
    ["Name", "Hit on", "Reach (in)", "DIE", "Bonus", "Armour", "Aimed?"],
    ["Café guard", "4+", '6"', "D8", "−1", "-", "Yes"],
    ["Ork, big", " 5+ ", "6”", "d6", "2.0", "Very heavy", "FALSE"],
    ["Elf", "3", "24''", "1D10", "—", "N/A", "—"],
    ["Imp", "6+", "7,5", "4", "N/A", "", ""],
]


def points(source, subject=volley):
    grid = open_grid(subject, None, {"rows_from": source})
    return grid.columns, list(grid)


def workbook(*tables, change=lambda book: None):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for number, rows in enumerate(tables):
        page = book.create_sheet(f"Page {number + 1}")
        for row in rows:
            page.append(row)
    del book["Sheet"]
    change(book)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize(
    ("ending", "title"), [("\n", []), ("\r\n", [["Army list; v2, draft"], []]), ("\r", [["Bonus"]])]
)
def test_real_text_sheets(sheet, separator, encoding, ending, title):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=ending).writerows(
        [*title, *REAL[:3], [], [""] * 7, *REAL[3:], []]
    )
    content = text.getvalue().replace("−", "–") if encoding == "cp1252" else text.getvalue()
    assert points(sheet(content.encode(encoding))) == (COLUMNS, CLEAN)


def test_a_real_workbook(sheet):
    rows = [["Army list"], [], *([None, *row] for row in REAL[:4]), [], [None, "Imp", 6, 7.5, 4.0]]
    assert points(sheet(workbook([["Read me"]], rows), "units.xlsx")) == (COLUMNS, CLEAN)


@pytest.mark.parametrize(
    "text",
    [
        'name,reach\nA,6"\nB,2.5\n',
        "| name | reach |\n|:---|---:|\n| A | 6 |\n| B | 2.5 |\n",
        "```csv\nname,reach\nA,6\nB,2.5\n```\n",
        "sep=;\nname;reach;\nA;6;\nB;2,5;\n",
        "name,reach\nA,6,\nB,2.5,\n",
        "name,reach\n,-\nA,6\nB,2.5\n",
        ",reach\nA,6 in\n# a remark\nB,+2.5\nTotal,8.5\n",
        'name , reach\n"A" , 6\nname , reach\n"B" , 250%\n',
    ],
)
def test_other_layouts(sheet, text):
    assert points(sheet(text)) == (["name", "reach"], [("A", 6.0), ("B", 2.5)])


def test_a_frame_serves_as_a_sheet():
    assert points(pd.DataFrame({"name": ["A", "B"], "bonus": [1, None]})) == (["name", "bonus"], [("A", 1), ("B", 0)])


def test_rows_cross_with_other_settings(sheet):
    frame = balance.odds(volley, bonus=[0, 1], rows_from=sheet("name,hit on\nA,4+\nB,6+\n"))
    hits = frame[frame["outcome"]]
    assert hits[["name", "bonus", "fraction"]].to_numpy().tolist() == [
        ["A", 0, "1/2"],
        ["A", 1, "2/3"],
        ["B", 0, "1/6"],
        ["B", 1, "1/3"],
    ]


def test_an_expressions_names_take_targets_and_dice(sheet):
    path = sheet("name,attacks,skill\nOrk,2D6+3,5+\nElf,D8,3+\nMan,2.0,4+\nCart,4,-\nTree,—,4+\n")
    frame = balance.odds("(attacks)d6>=skill", rows_from=path)
    means = (frame["outcome"] * frame["probability"]).groupby(frame["name"]).sum()
    assert means.to_dict() == pytest.approx({"Ork": 10 / 3, "Elf": 3, "Man": 1, "Cart": 0, "Tree": 0})


def test_a_die_names_the_choice_that_has_it(sheet):
    _, rows = points(sheet("training,armour\nD8,D4\nd12,d10\n"), "daring_do.shot")
    assert [[each.name for each in row] for row in rows] == [["REGULAR", "NONE"], ["ELITE", "HEAVY"]]


def test_other_columns_are_labels_and_are_mentioned(sheet, capsys):
    assert points(sheet("bonus,colour,#bonsu\n1,red,x\n"))[1] == [(1, "red", "x")]
    assert "change nothing: 'colour'" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("title\n\nname,bonus,die\nA,1,6\n\nB,1\n", "line 6: it has 2 cells, but the header on line 3 has 3"),
        ("name,bonus,die\nA,1,6\nB,big,1,6\n", "line 3: it has 4 cells"),
        ("name,bonus,die\nA,1,6\nB,,1,\n", "line 3: it has 4 cells"),
        ('name,bonus\n"A\nB",1\nC\n', "line 4: it has 1 cell"),
        ('name,bonus\n"A,1\nB,2\n', "line 2: a cell opens with a quote"),
        ("name,bonsu,die\nA,1,6\n", "'bonsu' is not a setting. Did you mean 'bonus'"),
        ("a,b\n1,2\n", "no column is named after a setting"),
        ("bonus,Bonus\n1,2\n", "2 columns give 'bonus'"),
        ("name,bonus\nA,2D6+3\n", "line 2, column 'bonus': '2D6\\+3' is a roll"),
        ("name,bonus\nA,2.5\n", "line 2, column 'bonus': '2.5' will not do"),
        ("name,bonus\nA,=1+1\n", "line 2, column 'bonus'"),
        ("name,armour\nA,lihgt\n", "Did you mean 'light'"),
        ("name;reach\nA;1.200\n", "could mean 1200 or 1.2"),
        ("name,bonus\n", "no rows"),
        ("\n \n", "empty"),
        (b"PK\3\4 broken", "cannot be read as an xlsx"),
        (workbook([["name", "bonus"], ["A", "=1+1"]]), "row 2, column 'bonus': its formula"),
    ],
    ids=lambda each: each[:30] if isinstance(each, str) else "bytes",
)
def test_refusals(sheet, text, message):
    with pytest.raises(balance.BadInput, match=message):
        points(sheet(text))


def test_a_merged_cell_holds_for_each_of_its_rows(sheet):
    rows = [["name", "reach"], ["A", 1.125], ["B"], ["C"]]
    content = workbook(rows, change=lambda book: book["Page 1"].merge_cells("B2:B3"))
    assert points(sheet(content, "units.xlsx"))[1] == [("A", 1.125), ("B", 1.125), ("C", 12.0)]


def test_a_workbooks_stray_cells_and_formulas_stop_nothing_that_does_not_use_them(sheet):
    content = workbook([["name", "bonus", "cost"], ["A", 1, "=1+1", "check this"]])
    assert points(sheet(content, "units.xlsx")) == (
        ["name", "bonus", "cost", "column_4"],
        [("A", 1, "#FORMULA", "check this")],
    )


def test_a_worksheet_can_be_named(sheet):
    path = sheet(workbook([["bonus"], [1]], [["bonus"], [2]]), "units.xlsx")
    assert (points(path)[1], points(f"{path}#page 2")[1]) == ([(1,)], [(2,)])


def with_part(content, name, change):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as target:
        for part in source.namelist():
            target.writestr(part, change(source.read(part)) if part.endswith(name) else source.read(part))
    return file.getvalue()


SMALL = workbook([["bonus"], [1]])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lambda: b"1" * 20_000_001, "limit of 20 MB"),
        (lambda: b"bonus\n" + b"1\n" * 1_000_100, "limit of 1,000,000 points"),
        (lambda: b"bonus" + b",x" * 2000 + b"\n1\n", "limit of 1,000 columns"),
        (lambda: with_part(SMALL, "sheet1.xml", lambda xml: xml + b" " * 30_000_000), "unpacks to 30 MB"),
        (lambda: with_part(SMALL, "sheet1.xml", lambda xml: b'<!DOCTYPE a [<!ENTITY b "c">]>' + xml), "entities"),
        (
            lambda: with_part(SMALL, "sheet1.xml", lambda xml: xml.replace(b'r="2"', b'r="9999999999"')),
            "1,048,576 rows",
        ),
    ],
)
def test_limits(sheet, content, message):
    with pytest.raises(balance.BadInput, match=message):
        points(sheet(content()))


PIECES = [
    *',;\t|"\n\r-+.#0149 %\0é',
    "\n",
    "name",
    "bonus",
    "reach",
    "armour",
    "aimed",
    "D8",
    "2d6",
    "N/A",
    "e999",
    "Total",
]
texts = st.lists(st.sampled_from(PIECES), max_size=20).map("".join)
damaged = st.tuples(st.integers(0, len(SMALL)), st.binary(max_size=4)).map(
    lambda change: SMALL[: change[0]] + change[1] + SMALL[change[0] + len(change[1]) :]
)


@settings(max_examples=700, derandomize=True, deadline=None, database=None)
@given(
    st.binary()
    | damaged
    | (st.text() | texts | texts.map("reach,armour\n".__add__) | texts.map("bonus\n".__add__)).map(str.encode)
)
def test_any_content_is_read_or_refused(tmp_path_factory, content):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_bytes(content)
    try:
        columns, rows = points(path)
    except balance.BadInput as refusal:
        assert str(refusal).startswith(str(path))
    else:
        assert {len(row) for row in rows} == {len(columns)}
