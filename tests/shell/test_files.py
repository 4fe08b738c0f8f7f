"""What is saved reaches the place that was named, whatever is there and whatever it is called."""

import io
import json
import os
import stat
import subprocess
import sys
import threading
import zipfile
from pathlib import Path
from urllib.parse import unquote

import openpyxl
import pandas as pd
import pytest
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS
from support import shell

import balance
from balance import files
from balance.analysis import export
from balance.files import decode

posix = pytest.mark.skipif(os.name != "posix", reason="links, modes and pipes")
FEW = ("--games", 10, "--seed", 1)
# A command up to its file, the file's ending, and bytes that the file must hold.
WRITERS = [
    (("odds", "2d6", "--out"), ".csv", b"outcome"),
    (("odds", "2d6", "--out"), ".parquet", b"PAR1"),
    (("odds", "2d6", "--out"), ".xlsx", b"PK"),
    (("odds", "1d2", "--plot"), ".svg", b"<svg"),
    (("run", "2d6", *FEW, "--rows"), ".csv", b"game,outcome"),
    (("sweep", "2d6", *FEW, "--out"), ".csv", b"ci_low"),
    (("replay", "2d6", "--out"), ".txt", b"2d6"),
]
writers = pytest.mark.parametrize(("words", "ending", "mark"), WRITERS, ids=[f"{w[0]}{e}" for w, e, _ in WRITERS])


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def done(*words):
    result = shell(*words)
    assert result.exit_code == 0, result.output
    assert not list(Path().rglob(".[0-9]*"))
    return result


@posix
@writers
def test_a_link_and_a_mode_are_kept(words, ending, mark):
    target, link = Path("shared/table"), Path(f"link{ending}")
    target.parent.mkdir()
    target.write_text("old")
    target.chmod(0o640)
    link.symlink_to(target)
    done(*words, link)
    assert link.is_symlink() and mark in target.read_bytes()
    assert stat.S_IMODE(target.stat().st_mode) == 0o640


@posix
def test_hard_links_links_to_nothing_and_the_facts_beside_a_target():
    done("sweep", "1d6", *FEW, "--out", "real.csv")
    os.link("real.csv", "twin.csv")
    Path("link.csv").symlink_to("real.csv")
    Path("early.csv").symlink_to("later/table.csv")
    Path("folder").symlink_to("later/sweep")
    for name in ("link.csv", "early.csv", "folder"):
        done("sweep", "2d6", "--games", 10, "--seed", 2, "--out", name)
    tables = {Path(name).read_text() for name in ("twin.csv", "real.csv", "later/table.csv", "later/sweep/results.csv")}
    assert len(tables) == 1
    assert [json.loads(Path(f"{name}.csv.json").read_text())["seed"] for name in ("real", "link")] == [2, 2]


@posix
def test_a_new_file_follows_the_umask_and_a_resumed_sweep_keeps_its_modes():
    done("sweep", "1d6", *FEW, "--out", "sweep")
    Path("plain").touch()
    assert Path("sweep/results.csv").stat().st_mode == Path("plain").stat().st_mode
    files = [Path("sweep", name) for name in ("results.csv", "results.csv.json", "results.parquet", "manifest.json")]
    for each in files:
        each.chmod(0o604)
    done("sweep", "1d6", "--games", 20, "--out", "sweep")
    assert {stat.S_IMODE(each.stat().st_mode) for each in files} == {0o604}


@posix
@writers
def test_any_legal_name(words, ending, mark):
    odd = ["x" * (255 - len(ending)), "龍" * 82, "s3: a%20b*?'\"\n\\", ""]
    for stem in odd + (["\udcff"] if sys.platform == "linux" else []):
        done(*words, stem + ending)
        assert mark in Path(stem + ending).read_bytes()


@posix
def test_the_longest_names_keep_their_companions_apart():
    for seed in (1, 2):
        told = done("sweep", "1d6", "--games", 10, "--seed", seed, "--out", f"{'x' * 250}{seed}.csv").stderr
        assert json.loads(Path(told.split()[-1]).read_text())["seed"] == seed
    assert len(list(Path().glob("*.json"))) == 2
    page = Path("y" * 252 + ".md")
    done("report", "1d2", "--out", page)
    assert Path(unquote(page.read_text().split("](")[1].split(")")[0])).is_file()


@posix
@pytest.mark.parametrize(
    ("name", "message"),
    [("x" * 252 + ".csv", "255 bytes"), ("loop.csv", "cannot be written"), ("file/a.csv", "cannot be written in")],
    ids=["long", "loop", "under a file"],
)
@pytest.mark.parametrize("option", ["--out", "--rows"])
def test_a_place_that_cannot_be_written_is_refused_before_the_subject_is_played(option, name, message):
    Path("loop.csv").symlink_to("loop.csv")
    Path("file").touch()
    result = shell("run", "2d6", "--games", 10**12, option, name)
    assert result.exit_code == 2 and message in result.stderr


@posix
@pytest.mark.parametrize(("name", "read"), [("pipe", pd.read_csv), ("pipe.parquet", pd.read_parquet)])
def test_a_pipe_gets_the_table_and_stays_a_pipe(name, read):
    os.mkfifo(name)
    heard = []
    listener = threading.Thread(target=lambda: heard.append(Path(name).read_bytes()), daemon=True)
    listener.start()
    done("odds", "1d4", "--out", name)
    listener.join()
    assert read(io.BytesIO(heard[0]))["probability"].tolist() == [0.25] * 4
    assert [path.is_fifo() for path in Path().iterdir()] == [True]


@posix
def test_our_own_output_is_added_to():
    Path("log").write_text("before\n")
    with Path("log").open("a") as log:
        words = [sys.executable, "-m", "balance", "odds", "1d2", "--out", "/dev/stdout"]
        subprocess.run(words, stdout=log, check=True)
    assert Path("log").read_text() == "before\noutcome,probability,fraction\n1,0.5,1/2\n2,0.5,1/2\n"


@pytest.mark.parametrize("values", [[3, None], [None, 3], [None, "word"], [True, None], [2**70, 1]], ids=str)
def test_every_slice_has_one_schema(values):
    whole = pd.DataFrame({"a": pd.Series(values, dtype=object), "games": [1, 2]})
    as_rows_come = [pd.DataFrame({"a": pd.Series([each], dtype=object), "games": 1}) for each in values[:1]]
    as_rows_come.append(pd.DataFrame({"a": [str(values[1]).lower()], "games": 2}))
    expected = [None if each is None else str(each).lower() for each in values]
    export.write_table([whole[:1], whole[1:]], Path("slices.parquet"), {})
    assert [None if pd.isna(each) else each for each in pd.read_parquet("slices.parquet")["a"]] == expected
    export.write_table(as_rows_come, Path("rows.parquet"), {})
    assert pd.read_parquet("rows.parquet")["games"].tolist() == [1, 2]


def test_a_long_sweep_whose_last_slice_is_all_gaps_is_saved():
    @balance.rule
    def roll(dice, a: int | None = None, b: int = 0) -> int:
        return dice.roll(100)

    frame = balance.sweep(roll, a=[3, None], b=range(260), games=1000, seed=1, out="sweep", quiet=True)
    assert len(frame) > 50_000
    assert pd.read_parquet("sweep/results.parquet")["a"].isna().tolist() == frame["a"].isna().tolist()


def names_in(sheet):
    return balance.odds("1d1 + bonus", rows_from=sheet, quiet=True)["name"].tolist()


def rewritten(change):
    with zipfile.ZipFile("in.xlsx") as old, zipfile.ZipFile("changed.xlsx", "w") as new:
        for name, text in change({name: old.read(name).decode() for name in old.namelist()}).items():
            new.writestr(name, text)
    return "changed.xlsx"


def workbook(*names):
    book = openpyxl.Workbook()
    for row in [("name", "bonus"), *((name, 1) for name in names)]:
        book.active.append(row)
    book.save("in.xlsx")


@pytest.mark.parametrize("shared", [False, True], ids=["inline strings", "shared strings"])
def test_escapes_in_a_workbook_are_decoded(shared):
    stored = {
        "two_x000D_\nlines": "two\r\nlines",
        "pasted_x000d_": "pasted",
        "a_x005F_x000D_b": "a_x000D_b",
        "_xD83D__xDE00_": "😀",
        "box005F_": "box005F_",
    }

    def share(parts):
        sheet = "xl/worksheets/sheet1.xml"
        for n in range(len(stored)):
            parts[sheet] = parts[sheet].replace(f't="inlineStr"><is><t>#{n}</t></is>', f't="s"><v>{n}</v>')
        listed = f'<Override PartName="/xl/sharedStrings.xml" ContentType="{SHARED_STRINGS}"/></Types>'
        parts["[Content_Types].xml"] = parts["[Content_Types].xml"].replace("</Types>", listed)
        strings = "".join(f"<si><t>{text}</t></si>" for text in stored)
        return parts | {"xl/sharedStrings.xml": f'<sst xmlns="{SHEET_MAIN_NS}">{strings}</sst>'}

    workbook(*((f"#{n}" for n in range(len(stored))) if shared else stored))
    assert names_in(rewritten(share) if shared else "in.xlsx") == list(stored.values())


def test_escapes_are_written_and_text_comes_back_as_it_was():
    names = ["a\rb", "a_x000D_b", "a_x005F_x000D_b", "a_x000D\rb", "snake_case"]
    export.write_table([pd.DataFrame({"name": names, "bonus": 1})], Path("out.xlsx"), {})
    stored = zipfile.ZipFile("out.xlsx").read("xl/worksheets/sheet1.xml").decode()
    assert ">a_x000D_b<" in stored and ">a_x005F_x000D_b<" in stored and ">snake_case<" in stored
    assert names_in("out.xlsx") == names


def test_strict_open_xml_is_read():
    def strict(parts):
        for part in ("spreadsheetml", "officeDocument", "drawingml"):
            usual = f"http://schemas.openxmlformats.org/{part}/2006/"
            parts = {name: text.replace(usual, f"http://purl.oclc.org/ooxml/{part}/") for name, text in parts.items()}
        assert "purl.oclc.org" in parts["xl/workbook.xml"]
        return parts | {"xl/workbook.xml": parts["xl/workbook.xml"].replace(">", ' conformance="strict">', 1)}

    workbook("scout", "knight")
    assert names_in(rewritten(strict)) == ["scout", "knight"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("text", ["", "é", "–", "€\r", "Größe,½\r\n“Été”"])
def test_short_files_are_never_guessed_at(text, encoding):
    mark = "\ufeff" if encoding.startswith("utf-16") else ""
    assert decode((mark + text).encode(encoding), Path("a")) == text.replace("\r\n", "\n").replace("\r", "\n")


@pytest.mark.parametrize("content", [b"\x81", b"\xef\xbb\xbf\xe9", b"\xff\xfea", "a,b".encode("utf-32")], ids=str)
def test_bytes_that_are_not_text_are_refused(content):
    with pytest.raises(balance.BadInput, match="Save it as UTF-8"):
        decode(content, Path("a"))


@pytest.fixture
def windows(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(files, "_WINDOWS", True)
    monkeypatch.setattr(files, "_WAITS", (0, 0))


def refusing(monkeypatch, method, times):
    """As Windows does while another program has the file open."""
    usual, left = getattr(Path, method), iter(range(times))

    def refused(self, *arguments, **options):
        if str(self).endswith("odds.csv") and next(left, None) is not None:
            raise PermissionError(13, "Access is denied")
        return usual(self, *arguments, **options)

    monkeypatch.setattr(Path, method, refused)


@pytest.mark.parametrize("name", ["at 12:30.csv", "why?.csv", "aux.csv", "draft./odds.csv"])
def test_a_name_that_windows_bars_is_refused_before_play(windows, name):
    with pytest.raises(balance.BadInput, match="Windows allows no file named"):
        balance.odds("d2", out=name)


def test_a_file_that_excel_has_open_is_refused_before_play(windows, monkeypatch):
    Path("odds.csv").write_text("old")
    refusing(monkeypatch, "open", 99)
    with pytest.raises(balance.BadInput, match=r"such as Excel, has it open\. Close it"):
        balance.odds("d2", out="odds.csv")


def test_a_table_is_kept_if_excel_opens_its_file_meanwhile(windows, monkeypatch):
    Path("odds.csv").write_text("old")
    refusing(monkeypatch, "replace", 5)
    with pytest.raises(PermissionError, match=r"has it open\. The new table is saved as odds \(2\)\.csv"):
        balance.odds("d2", out="odds.csv")
    assert (Path("odds.csv").read_text(), len(pd.read_csv("odds (2).csv"))) == ("old", 2)
    balance.odds("d3", out="odds.csv")  # which is refused twice more, as by a virus scanner
    assert len(pd.read_csv("odds.csv")) == 3
    assert sorted(map(str, Path().iterdir())) == ["odds (2).csv", "odds.csv", "odds.csv.json"]
