"""Real schedulers and workers, on loopback."""

import json
import socket
import subprocess
from enum import Enum
from pathlib import Path

import pandas as pd
import pytest
from distributed import Client, LocalCluster
from pandas.testing import assert_frame_equal
from support import shell

import balance
from balance import registry
from balance.analysis.sweeps import cluster, connection, worker

PATIENCE = 180


@pytest.fixture(autouse=True)
def the_machine_may_be_busy(monkeypatch):
    for module, name in ((connection, "CONNECT_SECONDS"), (connection, "ANSWER_SECONDS"), (cluster, "ANSWER_SECONDS")):
        monkeypatch.setattr(module, name, PATIENCE)


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    """One worker in a process of its own, which has none of the tests' files."""
    options = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with (
        LocalCluster(n_workers=1, threads_per_worker=2, **options) as local,
        Client(local, set_as_default=False, timeout=PATIENCE) as made,
    ):
        yield made


def same_on_both(client, subject, **options):
    table = balance.sweep(subject, seed=1, cluster=client, **options)
    assert_frame_equal(table, balance.sweep(subject, seed=1, **options), check_exact=True)
    return table


def test_a_worker_killed_midway_changes_nothing(wide_sweep, start, monkeypatch):
    def dask(*words):
        words = (*words, "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
        return start("-m", "dask", *words, "--scheduler-file", "scheduler.json", stderr=subprocess.DEVNULL)

    def result(self, future, usual=cluster.Cluster._result):
        awaited.append(future.key)
        if len(awaited) == 6:  # later tasks are under way by now, or their results are still on the workers
            workers[0].kill()
        return usual(self, future)

    dask("scheduler", "--port", "0")
    workers, awaited = [dask("worker", "--nthreads", "1", "--no-nanny") for _ in range(2)], []
    with Client(scheduler_file="scheduler.json", set_as_default=False, timeout=PATIENCE) as watcher:
        watcher.wait_for_workers(2, timeout=PATIENCE)
    monkeypatch.setattr(cluster, "_MOST_STRETCHES", 10)
    monkeypatch.setattr(cluster.Cluster, "_result", result)
    done = shell(*wide_sweep.words, "--cluster", json.loads(Path("scheduler.json").read_text())["address"])
    assert done.exit_code == 0, done.stderr
    assert len(awaited) >= 18
    assert_frame_equal(pd.read_parquet("saved/results.parquet"), wide_sweep.table, check_exact=True)


def test_a_precision_stops_at_the_same_games(client):
    assert same_on_both(client, "starship.fight", stat="1..6", hull="1,4", precision=0.004)["games"].nunique() > 3


def test_a_notebook_rule_with_an_enum_that_may_never_end(client, capsys):
    class Die(Enum):
        BLANK = 1
        PLAIN = 6

    @balance.rule
    def wait_for_a_two(dice, die: Die = Die.PLAIN) -> int:
        rolls = 1
        while dice.roll(die.value) != 2:
            rolls += 1
        return rolls

    table = same_on_both(client, wait_for_a_two, die="plain,blank", games=5000)
    assert table.iloc[-1][["die", "outcome", "games"]].tolist() == ["blank", "undecided", 100]
    assert capsys.readouterr().err.count("no more were played") == 2


def test_a_rule_file_and_its_faults_travel(client):
    Path("own.py").write_text("def ratio(dice, less: int = 0) -> int:\n    return 6 // (dice.roll(6) - less)\n")
    same_on_both(client, "own.py:ratio", less=[0, -1], games=1000)
    with pytest.raises(balance.BadInput, match=r"own\.py, line 2.*ZeroDivisionError"):
        balance.sweep("own.py:ratio", less=1, seed=1, cluster=client)


def test_a_plugin_travels(client, monkeypatch):
    monkeypatch.setattr(registry, "_plugins", {})
    balance.new("ruleset")
    same_on_both(client, "my_game.toml", plugin="my_game.py", games=300, measures=True)
    balance.new("variant", "duel.shot", "mine.py")
    Path("mine.py").write_text(Path("mine.py").read_text().replace("return hits", "return hits + 5"))
    assert balance.sweep("duel.shot", plugin="mine.py", games=100, seed=1, cluster=client)["outcome"].min() == 5


def test_a_dice_expression_travels(client):
    same_on_both(client, "2d10 + bonus >= 11", bonus="-1..1", games=1000)


def test_workers_of_another_version_are_refused(client, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(connection, "__version__", "9.9")
        with pytest.raises(ConnectionError, match=f"has balance {balance.__version__}, .* has balance 9.9"):
            balance.sweep("starship.fight", seed=1, cluster=client)
    monkeypatch.setattr(worker, "STREAM_VERSION", 0)  # as for a worker that joins later, which only a task can find out
    with pytest.raises(ConnectionError, match=r"this machine has balance .* \(dice 0"):
        balance.sweep("starship.fight", seed=1, cluster=client)


def test_no_scheduler_and_no_workers_are_errors(monkeypatch):
    monkeypatch.setattr(cluster, "NO_WORKER_SECONDS", 0.5)
    options = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with LocalCluster(n_workers=0, **options) as empty:
        result = shell("sweep", "starship.fight", "--cluster", empty.scheduler_address)
    assert (result.exit_code, "has no workers" in result.stderr) == (1, True)
    monkeypatch.setattr(connection, "CONNECT_SECONDS", 0.5)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        result = shell("sweep", "starship.fight", "--cluster", f"tcp://127.0.0.1:{closed.getsockname()[1]}")
    assert (result.exit_code, "no scheduler answers" in result.stderr) == (1, True)


@pytest.mark.parametrize("typed", ["lokal", "tcp://127.0.0.1", "tcp://127.0.0.1:99999", ""])
def test_a_bad_address_is_refused_before_anything_is_made(typed):
    result = shell("sweep", "starship.fight", "--cluster", typed, "--out", "saved")
    assert (result.exit_code, "tcp://HOST:PORT" in result.stderr, Path("saved").exists()) == (2, True, False)


def test_every_kind_of_player_plays_the_same_games_on_a_cluster(client):
    pig = f"{Path(__file__).parents[1] / 'choices_support.py'}:pig"
    same_on_both(client, pig, goal=12, hold=4, player_0="random,usual,lookahead,best", effort=20, games=200)


def test_the_modules_that_a_rule_imports_travel(client, monkeypatch):
    files = {
        "game/own.py": "import chart\ndef shot(dice) -> int:\n    return dice.roll(1) + chart.BONUS",
        "game/chart.py": "from kit.weapons import bow\nBONUS = bow.DAMAGE",
        "shelf/kit/weapons/__init__.py": "",
        "shelf/kit/weapons/bow.py": "from . import arrow\nDAMAGE = 10 * arrow.DAMAGE",
        "shelf/kit/weapons/arrow.py": "DAMAGE = 2",
    }
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    monkeypatch.syspath_prepend("shelf")

    def outcomes(subject):
        return balance.sweep(subject, games=5, seed=1, cluster=client)["outcome"].tolist()

    assert outcomes("game/own.py:shot") == [21]
    Path("game/chart.py").write_text(files["game/chart.py"] + " + 1")
    assert outcomes("game/own.py:shot") == [22]

    from kit.weapons import arrow

    def in_a_notebook(dice) -> int:
        return dice.roll(1) + arrow.DAMAGE

    assert outcomes(in_a_notebook) == [3]
    Path("shelf/kit/weapons/arrow.py").write_text("DAMAGE = 50")
    with pytest.raises(ConnectionError, match="changed since its import"):
        outcomes(in_a_notebook)
