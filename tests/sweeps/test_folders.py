"""A saved sweep gives the table of an undisturbed one, whatever its folder held before."""

import errno
import json
import shutil
import tempfile
import threading
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal
from support import shell

import balance
from balance.analysis.sweeps import folder, parts
from balance.analysis.sweeps.manifest import Manifest, differences
from balance.engine.sampling.options import Sampling
from balance.scenario.bundle import bundled_scenarios
from balance.subjects import open_grid

SAMPLES = Path(__file__).parents[1] / "samples"
RULE = """
import balance

@balance.rule
def hits(dice, target: int = 4, label: str = "") -> int:
    return dice.successes(3, 6, target)
"""


def fights(**options):
    return balance.sweep("starship.fight", **{"stat": "1..3", "hull": 2, "games": 2000, "seed": 1} | options)


def contents(path="saved"):
    return {each: (each.read_bytes(), each.stat().st_mtime_ns) for each in Path(path).rglob("*") if each.is_file()}


def test_the_folder_holds_the_table_and_what_made_it():
    table = fights(out="saved")
    assert_frame_equal(table, fights())
    assert_frame_equal(balance.load("saved"), table)
    assert balance.load("saved").attrs == table.attrs
    assert_frame_equal(pd.read_csv("saved/results.csv"), table)
    assert_frame_equal(pd.read_parquet("saved/results.parquet"), table)
    manifest = json.loads(Path("saved/manifest.json").read_text())
    assert (manifest["format"], manifest["version"], manifest["seed"]) == (1, balance.__version__, 1)
    assert manifest["defaults"]["band"] == "medium"
    assert folder.read_manifest(Path("saved")).settings() == {"stat": [1, 2, 3], "hull": [2]}


def test_each_point_is_what_run_gives():
    run = balance.run("starship.fight", stat=2, hull=2, games=2000, seed=1).summary
    assert_frame_equal(fights().query("stat == 2").reset_index(drop=True), run, check_exact=True)


def test_only_what_is_missing_is_played(played):
    def newly_played(**options):
        played.clear()
        table, stretches = fights(out="saved", **options), sorted(played)
        assert_frame_equal(table, fights(**options), check_exact=True)
        return stretches

    assert newly_played() == [(0, 2000)] * 3
    assert newly_played() == []
    assert newly_played(games=5000, stat="1..4") == [(0, 5000)] + [(2000, 5000)] * 3
    assert newly_played(games=5000, stat=[4, 2]) == []
    assert newly_played(games=3000, stat=1) == [(2000, 3000)]
    assert newly_played(games=5000, stat=[3, 4], band="short,medium") == [(0, 5000)] * 2


@settings(derandomize=True, max_examples=6, deadline=None, suppress_health_check=list(HealthCheck))
@given(
    st.lists(
        st.tuples(
            st.sets(st.integers(2, 6), max_size=2),
            st.fixed_dictionaries({"games": st.sampled_from([1, 99, 1000, 2500, 9000])})
            | st.fixed_dictionaries({"precision": st.sampled_from([0.03, 0.012, 0.0119, 0.006])}),
        ),
        min_size=2,
        max_size=4,
    )
)
def test_the_table_depends_on_the_request_alone(requests):
    home = tempfile.mkdtemp(dir=".")
    for stats, sampling in requests:
        options = {"stat": [1, *stats], "games": None} | sampling
        expected = fights(**options)
        assert_frame_equal(fights(out=home, **options), expected, check_exact=True)
        assert_frame_equal(balance.load(home), expected, check_exact=True)


def test_with_no_seed_or_games_the_folder_supplies_them(played):
    first = fights(seed=None, out="saved")
    played.clear()
    assert_frame_equal(fights(seed=None, games=None, out="saved"), first)
    assert not played


def test_a_rule_that_never_ends_tops_up_like_any_other():
    @balance.rule
    def stalemate(dice, sides: int = 2) -> bool:
        while dice.roll(sides) == 1:
            dice.checkpoint()
        return True

    for games in (30, 500, 900):
        table = balance.sweep(stalemate, sides=[2, 1], games=games, seed=1, out="saved")
        assert_frame_equal(table, balance.sweep(stalemate, sides=[2, 1], games=games, seed=1))
        assert_frame_equal(table, balance.load("saved"))
    assert table.query("outcome == 'undecided'")[["sides", "probability", "games"]].values.tolist() == [[1, 1, 100]]


@pytest.mark.parametrize(
    ("words", "difference"),
    [
        (["starship.attack", "stat=1..3"], "subject is 'starship.fight', not 'starship.attack'"),
        (["starship.fight", "stat=1..3", "hull=2", "--seed", "2"], "seed is 1, not 2"),
        (["starship.fight", "stat=1..3", "hull=4"], "hull at 2, not at 4"),
        (["starship.fight", "stat=1..3"], "hull at 2, not at its default"),
        (["starship.fight", "stat=1..3", "hull=2", "band=long"], "band at medium, not at long"),
    ],
)
def test_another_sweep_is_refused_by_name(words, difference):
    fights(out="saved")
    before = contents()
    result = shell("sweep", *words, "--out", "saved")
    assert (result.exit_code, contents()) == (2, before)
    assert difference in result.stderr


def test_changed_rules_are_refused_but_a_new_comment_is_not():
    Path("rule.py").write_text(RULE)
    table = balance.sweep("rule.py:hits", target="3..4", games=500, seed=1, out="saved")
    Path("rule.py").write_text("# Three dice.\n" + RULE)
    balance.sweep(f"{Path('rule.py').absolute()}:hits", target="3..4", games=500, seed=1, out="saved")
    Path("rule.py").write_text(RULE.replace("(3, 6", "(4, 6"))
    before = contents()
    with pytest.raises(balance.BadInput, match="rules' code has changed"):
        balance.sweep("rule.py:hits", target="3..4", games=500, seed=1, out="saved")
    assert contents() == before
    Path("rule.py").unlink()
    assert_frame_equal(balance.load("saved"), table)


def test_other_dice_are_never_mixed_in():
    table = fights(out="saved")
    path = Path("saved/manifest.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | {"stream_version": 0, "version": "0.0.1"}))
    with pytest.raises(balance.BadInput, match=r"balance 0\.0\.1, where a seed gave other dice"):
        fights(out="saved")
    assert_frame_equal(balance.load("saved"), table)
    path.write_text(json.dumps({"format": 99}))
    with pytest.raises(balance.BadInput, match="Upgrade balance"):
        balance.load("saved")


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("width = 30", "width = 32", "table.width was 30 and is 32"),
        ("[[terrain]]", '[[terrain]]\nkind = "cover"\nat = [3, 15]\nradius = 1\n[[terrain]]', "terrain #1.name was"),
        ('title = "', 'title = "Another ', None),
    ],
)
def test_an_edited_scenario_is_named(old, new, named):
    def manifest(text):
        Path("mine.toml").write_text(text, encoding="utf-8")
        grid = open_grid("mine.toml", None, {})
        return Manifest.of(grid, Sampling.read(10, None, 1, 1)).with_rules(grid)

    text = bundled_scenarios()["duel/treasure"].read_text(encoding="utf-8")
    assert old in text
    found = differences(manifest(text), manifest(text.replace(old, new, 1)))
    assert named in found[0] if named else not found


@pytest.mark.parametrize("name", bundled_scenarios())
def test_setting_a_game_up_does_not_change_its_hash(name):
    grid = open_grid(name, None, {})
    manifest = Manifest.of(grid, Sampling.read(10, None, 1, 1))
    before = manifest.with_rules(grid).rules_hash
    grid.play(())
    assert manifest.with_rules(grid).rules_hash == before


def test_other_files_stay_unless_they_are_in_the_way():
    for name in ("notes/plan.txt", "notes/.1.plan.txt", "old/results.csv", "app/manifest.json", "file"):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text("mine")
    before = contents(".")
    fights(out="notes")
    for taken in ("old", "app", "file"):
        with pytest.raises(balance.BadInput, match=taken):
            fights(out=taken)
    assert before.items() <= contents(".").items()
    assert [path.name for path in Path("old").iterdir()] == ["results.csv"]


def test_a_second_writer_is_turned_away():
    table = fights(out="saved")
    with folder.writing(Path("saved"), folder.read_manifest(Path("saved"))):
        with pytest.raises(balance.BadInput, match="another sweep is writing"):
            fights(out="saved", games=9000)
        assert_frame_equal(balance.load("saved"), table)


@pytest.mark.parametrize("pattern", ["parts/*", "spares/*", "manifest.json"])
def test_a_truncated_file_loses_nothing(pattern, played, capsys):
    table = fights(out="saved")
    for path in Path("saved").glob(pattern):
        path.write_bytes(path.read_bytes()[:100])
    played.clear()
    assert_frame_equal(balance.load("saved"), table)
    assert "truncated or damaged" in capsys.readouterr().err
    assert_frame_equal(fights(out="saved"), table)
    assert not played
    capsys.readouterr()
    balance.load("saved")
    assert not capsys.readouterr().err


def test_with_both_copies_damaged_only_their_points_are_played_again(played, capsys):
    fights(stat=1, out="saved")
    names = [path.name for path in Path("saved/parts").iterdir()]
    table = fights(out="saved")
    for path in (Path("saved", home, name) for home in ("parts", "spares") for name in names):
        path.write_bytes(b"")
    assert set(balance.load("saved")["stat"]) == {2, 3}
    assert "plays its games again" in capsys.readouterr().err
    played.clear()
    assert_frame_equal(fights(out="saved"), table)
    assert played == [(0, 2000)]


def test_a_full_disk_keeps_what_was_finished(monkeypatch):
    table = fights(out="saved")

    def full(path, content):
        path.write_text("PAR1")
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", full)
        result = shell("sweep", "starship.fight", "stat=1..4", "hull=2", "--games", 3000, "--out", "saved")
    assert result.exit_code == 1
    assert "No space left" in result.stderr and "again to resume" in result.stderr
    assert_frame_equal(balance.load("saved"), table)
    assert_frame_equal(fights(stat="1..4", games=3000, out="saved"), fights(stat="1..4", games=3000))


def test_parts_stay_few_and_a_reader_misses_nothing_while_they_merge(monkeypatch):
    monkeypatch.setattr(parts.os, "fsync", lambda file: None)
    store, saved = parts.Parts(Path()), []

    def save():
        for number in range(200):
            store.add(
                [
                    parts.SavedPoint(str(number), 9, 9, 0, True, "", ""),
                    parts.SavedPoint("long", number, 999, 0, False, "", ""),
                ]
            )
            saved.append(str(number))

    writer = threading.Thread(target=save)
    writer.start()
    while writer.is_alive():
        due = set(saved)
        assert due <= {record.point for record in parts.Parts(Path()).records()}
    records = list(parts.Parts(Path()).records())
    assert len(list(Path("parts").iterdir())) <= 32
    assert sum(record.finished for record in records) == 200
    assert max(record.games for record in records) == 199
    assert len(records) <= 232


def test_a_sheet_may_gain_rows_and_an_expression_is_a_subject_like_any_other(played):
    options = {"rows_from": "units.csv", "bonus": [0, 1], "games": 500, "seed": 1}
    for rows in ("Scout,8\n", "=Ogre,12\nScout,8\nTwin,8\n"):
        Path("units.csv").write_text("name,needs\n" + rows)
        played.clear()
        table = balance.sweep("2d10 + bonus >= needs", out="saved", **options)
        assert len(played) == 2
        assert_frame_equal(table, balance.sweep("2d10 + bonus >= needs", **options))
        assert_frame_equal(table, balance.load("saved"))
    with pytest.raises(balance.BadInput, match="its subject is"):
        balance.sweep("2d12 + bonus >= needs", out="saved", **options)


def test_text_that_looks_like_a_formula_stays_text():
    Path("rule.py").write_text(RULE)
    balance.sweep("rule.py:hits", label=["=1+1", "@x"], games=100, seed=1, out="saved")
    for name in ("results", "measures"):
        assert set(pd.read_csv(f"saved/{name}.csv")["label"]) == {"'=1+1", "'@x"}
    assert set(balance.load("saved")["label"]) == {"=1+1", "@x"}


@pytest.mark.parametrize("name", ["results", "measures"])
def test_a_folder_of_the_first_release_still_opens(name):
    shutil.copytree(SAMPLES / "sweep-format-1", "saved")
    expected = pd.read_csv(f"saved/{name}.csv")
    Path(f"saved/{name}.csv").unlink()
    assert_frame_equal(balance.load("saved", measures=name == "measures"), expected)


@pytest.mark.parametrize("option", [["--out", ""], ["--out", "file/table.csv"], ["--plot", "file/chart.png"]])
def test_a_place_that_cannot_be_written_is_refused_before_any_game(option, played):
    Path("file").write_text("mine")
    result = shell("sweep", "starship.fight", *option)
    assert (result.exit_code, option[0] in result.stderr, played) == (2, True, [])


def test_a_tilde_is_the_home_folder(monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(Path("home").absolute()))
    fights(out="~/table.csv")
    assert Path("home/table.csv").exists()


def test_a_tilde_that_names_no_user_is_part_of_the_name():
    fights(out="~no one")
    assert len(balance.load("~no one"))
    with pytest.raises(balance.BadInput, match="no such"):
        balance.sweep("~no one.toml")


def test_load_says_when_there_is_no_sweep():
    with pytest.raises(balance.BadInput, match="no such folder"):
        balance.load("nowhere")
    with pytest.raises(balance.BadInput, match="holds no sweep"):
        balance.load(".")
    with pytest.raises(balance.BadInput, match="will not do"):
        balance.load(5)
    fights(out="saved")
    with pytest.raises(balance.BadInput, match="no number to average"):
        balance.load("saved", measures=True)
