"""Keeping, rerolling, exploding and custom faces in a designer's own rule."""

import math
import re
from enum import IntEnum
from fractions import Fraction

import icepool
import pytest

import balance
from balance.dice import Dice
from balance.dice.narrator import ScriptedDice
from balance.engine.sampling.runners import CompiledRunner
from balance.engine.sampling.sampler import Job, Sampler
from balance.subjects import open_subject

GAMES = 30_000
AVERAGE_DIE = (2, 3, 3, 4, 4, 5)
EXPECTED = [
    icepool.d6.highest(4, 3),
    icepool.d20.lowest(2),
    3 @ icepool.d6.reroll([1, 2], depth=1),
    2 @ icepool.d6.reroll([1], depth="inf"),
    2 @ icepool.d6.explode([5, 6], depth=2),
    icepool.Die(AVERAGE_DIE),
    12 @ icepool.Die(AVERAGE_DIE),
    2 @ icepool.d4,
]


@balance.rule
def throw(dice, kind: int) -> int:
    if kind == 0:
        return dice.keep_highest(4, 6, keep=3)
    if kind == 1:
        return dice.keep_lowest(2, 20)
    if kind == 2:
        return dice.reroll(3, 6, up_to=2)
    if kind == 3:
        return dice.reroll(2, 6, once=False)
    if kind == 4:
        return dice.explode(2, 6, on=5, times=2)
    if kind == 5:
        return dice.face(AVERAGE_DIE)
    if kind == 6:
        return dice.face_total(12, AVERAGE_DIE)
    if kind == 7:
        return dice.keep_highest(2, 4, 5) + dice.keep_lowest(3, 6, 0) + dice.explode(-1, 6)
    return dice.explode(1, kind - 7)


@pytest.mark.parametrize("kind", range(len(EXPECTED)))
def test_exact_compiled_and_python_agree_with_icepool(kind):
    die, frame = EXPECTED[kind], balance.odds(throw, kind=kind)
    assert dict(zip(frame["outcome"], map(Fraction, frame["fraction"]))) == {
        each: die.probability(each) for each in die
    }
    play = open_subject(throw).play({"kind": kind})
    with Sampler(2, 1, tables=False) as sampler:
        assert isinstance(sampler.runner(play), CompiledRunner)
        games = [word for _, batch in sampler.batches([Job(play, GAMES)]) for word in batch.columns[0].tolist()]
    assert games[:50] == [throw(Dice(2, game), kind) for game in range(50)]
    assert sum(games) / GAMES == pytest.approx(float(die.mean()), abs=4.5 * die.sd() / math.sqrt(GAMES))


def test_scripted_faces():
    assert ScriptedDice([3, 6, 1, 4]).keep_highest(4, 6, 3) == 13
    assert ScriptedDice([1, 1, 5]).reroll(2, 6) == 6
    assert ScriptedDice([1, 1, 5]).reroll(1, 6, once=False) == 5
    assert ScriptedDice([6] * 40 + [2]).explode(1, 6) == 242  # far past where exact odds stop


def test_a_custom_die_is_narrated_by_its_face():
    dice, side = ScriptedDice([2]), IntEnum("Side", "BLANK SKULL")
    assert dice.face(tuple(side)) is side.SKULL
    dice.flush()
    assert str(dice.lines[0]) == "Rolled [custom die: skull]"


def test_a_roll_that_cannot_end_is_refused():
    for ask in (balance.odds, lambda rule, **kind: balance.run(rule, kind, games=10, seed=1, threads=1)):
        with pytest.raises(balance.BadInput, match="can never end"):
            ask(throw, kind=8)


@balance.rule
def blow(dice) -> bool:
    return dice.explode(1, 2) >= 3


@balance.rule
def long_fight(dice, rounds: int) -> bool:
    while not dice.chance(1 / rounds):
        dice.checkpoint()
        blow(dice)
    return blow(dice)


@pytest.mark.parametrize("rounds", [1, 10, 100_000])
def test_the_chance_beyond_the_cut_off_counts_every_throw_of_a_game(rounds, capsys):
    assert balance.odds(long_fight, rounds=rounds)["fraction"].tolist() == ["1/2", "1/2"]
    depth, beyond = re.search(r"after (\d+) extra rolls.* is (\S+)\.\n", capsys.readouterr().err).groups()
    assert float(beyond) == pytest.approx(rounds * 0.5 ** (int(depth) + 1), rel=0.1)
    assert float(beyond) < 1e-9
