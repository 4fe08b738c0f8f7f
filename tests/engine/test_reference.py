"""Every mechanic against its table of closed-form answers."""

import csv
from collections import defaultdict
from fractions import Fraction
from pathlib import Path

import pytest
from support import within_noise

import balance
from balance.contract.settings import spelled
from balance.engine.replay.story import tell
from balance.engine.sampling.runners import CompiledRunner
from balance.engine.sampling.sampler import Sampler
from balance.subjects import open_subject

TABLES = sorted((Path(__file__).parents[1] / "reference").glob("*.csv"))
OUTCOMES = ("outcome", "hits_dealt", "hits_taken")
every_mechanic = pytest.mark.parametrize("path", TABLES, ids=lambda path: path.stem)


def points(path):
    found = defaultdict(dict)
    with path.open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            chance = Fraction(row.pop("fraction"))
            outcome = tuple(row.pop(name) for name in OUTCOMES if name in row)
            found[tuple(row.items())][outcome] = chance
    return [(dict(point), chances) for point, chances in found.items()]


def test_each_bundled_mechanic_has_a_table():
    listed = balance.list().query("kind == 'mechanic' and not name.str.startswith('brawl')")
    assert sorted(listed["name"]) == [path.stem for path in TABLES]
    assert len(TABLES) == 16


@every_mechanic
def test_exact_odds_equal_the_table(path):
    subject = open_subject(path.stem)
    for settings, chances in points(path):
        rows = balance.odds(subject, settings).to_dict("records")
        got = {tuple(spelled(row[name]) for name in OUTCOMES if name in row): Fraction(row["fraction"]) for row in rows}
        assert got == chances, settings


@every_mechanic
@pytest.mark.parametrize("tables", [True, False], ids=["as run plays it", "die by die"])
def test_sampling_agrees_with_the_table(path, tables):
    subject, games = open_subject(path.stem), 10_000
    with Sampler(seed=5, threads=1, tables=tables) as sampler:
        for settings, chances in points(path):
            play = subject.play(settings)
            assert tables or isinstance(sampler.runner(play), CompiledRunner)
            counts = sampler.tally(play, games).counts
            shares = {tuple(map(spelled, play.shape.labels(each))): n / games for each, n in counts.items()}
            assert shares.keys() <= chances.keys(), settings
            for outcome, chance in chances.items():
                assert within_noise(shares.get(outcome, 0), chance, games, errors=5), (settings, outcome)


@every_mechanic
def test_replay_agrees_with_its_row(path):
    settings = points(path)[-2][0]
    play = open_subject(path.stem).play(settings)
    for row in balance.run(path.stem, settings, games=200, seed=9).games.to_dict("records"):
        assert tell(play, 9, row["game"]).row == row
