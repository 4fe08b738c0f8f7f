"""What every bundled scenario must do. After a deliberate change of rule, `make golden` rewrites the playthroughs."""

import os
from pathlib import Path

import numpy as np
import pytest

import balance
from balance import testing
from balance.engine.compiler.protocol import CONTROL_WORDS
from balance.engine.sampling.runners import CompiledRunner
from balance.engine.sampling.sampler import Sampler
from balance.scenario.bundle import bundled_scenarios
from balance.subjects import open_subject

every_scenario = pytest.mark.parametrize("name", bundled_scenarios())


@every_scenario
def test_the_ruleset_keeps_the_contract(name):
    testing.check(name, in_python=4)


@every_scenario
def test_the_golden_playthrough(name):
    path, told = Path(__file__).with_name("golden") / f"{name.replace('/', '.')}.txt", testing.playthrough(name)
    if os.environ.get("REWRITE_GOLDEN"):
        path.write_text(told, encoding="utf-8", newline="\n")
    assert told == path.read_text(encoding="utf-8")


def test_hundreds_of_replays_agree_with_their_rows():
    result = balance.run("duel/treasure", games=200, seed=11)
    assert [result.replay(game).row for game in range(200)] == result.games.to_dict("records")


@every_scenario
def test_no_bundled_game_is_left_to_python(name):
    play = open_subject(name).play()
    with Sampler(1, 1) as sampler:
        runner = sampler.runner(play)
        runner.tally(1, 0, 500, np.zeros(CONTROL_WORDS, np.int64))
    assert isinstance(runner, CompiledRunner)
    assert runner.games_in_python == 0
