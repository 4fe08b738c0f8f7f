import subprocess
import sys
import time
from typing import NamedTuple

import pandas as pd
import pytest

import balance
from balance.analysis.sweeps import playing


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def played(monkeypatch):
    """The games that this machine is asked to play, as (first, end)."""
    stretches, job = [], playing.ThisMachine._job

    def counted(self, stretch):
        stretches.append((stretch.first, stretch.end))
        return job(self, stretch)

    monkeypatch.setattr(playing.ThisMachine, "_job", counted)
    return stretches


class LongSweep(NamedTuple):
    words: list[str]
    games: int
    table: pd.DataFrame


@pytest.fixture(scope="session")
def long_sweep():
    """Five seconds of one core, on any machine, with its table from an undisturbed run."""
    settings = ["stat=1..6", "hull=2..5"]
    balance.sweep("starship.fight", games=100, seed=1)
    began = time.process_time()
    balance.sweep("starship.fight", settings, games=200_000, seed=1, threads=1)
    games = int(200_000 * 5 / (time.process_time() - began))
    words = ["sweep", "starship.fight", *settings, "--games", str(games), "--seed", "3", "--out", "saved"]
    return LongSweep(words, games, balance.sweep("starship.fight", settings, games=games, seed=3))


@pytest.fixture
def start():
    """Starts `python -m ...` in a process group of its own, and ends whatever is left of it."""
    started = []

    def begin(*words, **options):
        options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True} | options
        started.append(subprocess.Popen([sys.executable, "-m", *words], start_new_session=True, **options))
        return started[-1]

    yield begin
    for process in started:
        process.kill()
        process.wait()
        if process.stderr:
            process.stderr.close()


@pytest.fixture(scope="session")
def wait_until():
    def wait(condition, process=None):
        due = time.monotonic() + 120
        while not condition():
            assert process is None or process.poll() is None, process.stderr.read()
            assert time.monotonic() < due
            time.sleep(0.02)

    return wait
