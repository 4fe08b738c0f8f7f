"""Real processes, stopped as a user or a power cut would stop them."""

import os
import signal
import sys
import time
from pathlib import Path

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from support import shell

import balance
from balance.analysis.sweeps.parts import Parts
from balance.engine.sampling.sampler import Job, Sampler
from balance.subjects import open_subject

# It dawdles over each part and stops short of the end, so a kill lands midway however fast or busy the machine is.
DAWDLING = """
import itertools, time
from balance.analysis.evaluation.playing import ThisMachine
from balance.cli import main

def parts(self, stretches, usual=ThisMachine.parts):
    for part in itertools.islice(usual(self, stretches), 50):
        yield part
        time.sleep(0.1)
    time.sleep(600)

ThisMachine.parts = parts
main()
"""


def saved_parts():
    return set(Path("saved/parts").glob("[!.]*"))


def test_a_sweep_killed_again_and_again_ends_with_the_same_table(wide_sweep, start, wait_until):
    finished = []
    for pause in (None, 0.0, 0.3):
        before = saved_parts()
        process = start("-c", DAWDLING, *wide_sweep.words, "--threads", "1")
        wait_until(Path("saved/manifest.json").exists if pause is None else lambda: saved_parts() - before, process)  # noqa: B023
        time.sleep(pause or 0)
        process.kill()
        process.wait()
        so_far = balance.load("saved")
        assert so_far.values.tolist() == wide_sweep.table.head(len(so_far)).values.tolist()
        finished.append(len(so_far))
    assert finished == sorted(finished) and 0 < finished[-1] < len(wide_sweep.table)
    result = shell(*wide_sweep.words)
    assert "Resuming saved" in result.stderr
    assert_frame_equal(pd.read_parquet("saved/results.parquet"), wide_sweep.table, check_exact=True)
    assert not list(Path("saved").rglob(".[0-9]*"))


@pytest.mark.skipif(sys.platform == "win32", reason="a test cannot send Ctrl-C to another console")
@pytest.mark.parametrize("venue", [[], ["--cluster", "local"]], ids=["threads", "cluster"])
def test_ctrl_c_keeps_the_games_of_a_point_that_would_take_days(venue, start, wait_until, played):
    words = ["sweep", "starship.fight", "--games", "1e13", "--seed", "1", "--threads", "1", "--out", "saved"]
    process = start("-m", "balance", *words, *venue)
    wait_until(saved_parts, process)
    os.killpg(process.pid, signal.SIGINT)
    assert process.wait(60) == 130
    said = process.stderr.read()
    assert "same command again to resume" in said and "Traceback" not in said
    games = max(record.games for record in Parts(Path("saved")).records())
    assert balance.load("saved").empty
    balance.sweep("starship.fight", games=games + 10, out="saved")
    assert played == [(games, games + 10)]


def test_a_point_far_slower_than_the_last_still_comes_in_small_parts():
    fight = open_subject("starship.fight")
    quick, slow = fight.play({"hull": 1}), fight.play({"hull": 1000, "enemy_hull": 1000, "band": "long"})
    with Sampler(1, 1) as sampler:
        sampler.tally(quick, 1_000_000)
        parts = [part for _, part, _ in sampler.parts([Job(slow, 45_000), Job(quick, 5000)])]
    with Sampler(1, 1) as sampler:
        assert parts[0].counts == sampler.tally(slow, parts[0].games).counts
    assert sum(part.games for part in parts) == 50_000
    assert parts[0].games < 45_000
