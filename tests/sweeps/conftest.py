import os
import signal
import subprocess
import sys
import time
from typing import NamedTuple

import pandas as pd
import pytest

import balance
from balance.analysis.evaluation import playing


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


class WideSweep(NamedTuple):
    words: list[str]
    table: pd.DataFrame


@pytest.fixture(scope="session")
def wide_sweep():
    """Many quick points, with their table from an undisturbed run, which also compiles the rule for other processes."""
    settings = ["stat=1..6", "enemy_stat=1..6", "hull=1..5"]
    words = ["sweep", "starship.fight", *settings, "--games", "3000", "--seed", "3", "--out", "saved"]
    return WideSweep(words, balance.sweep("starship.fight", settings, games=3000, seed=3, threads=1))


@pytest.fixture
def start():
    """Starts `python ...` in a process group of its own, and ends whatever is left of it."""
    started = []

    def begin(*words, **options):
        options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True} | options
        started.append(subprocess.Popen([sys.executable, *words], start_new_session=True, **options))
        return started[-1]

    yield begin
    for process in started:
        if process.poll() is None and hasattr(os, "killpg"):
            os.killpg(process.pid, signal.SIGKILL)
        process.kill()
        process.wait()
        if process.stderr:
            process.stderr.close()


@pytest.fixture(scope="session")
def wait_until():
    def wait(condition, process=None):
        due = time.monotonic() + 300
        while not condition():
            assert process is None or process.poll() is None, process.stderr.read()
            assert time.monotonic() < due
            time.sleep(0.05)

    return wait
