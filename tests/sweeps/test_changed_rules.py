"""A folder resumes only under the rules that it was played by."""

import json
import re
import shutil
from pathlib import Path

import pytest
from pandas.testing import assert_frame_equal

import balance
from balance.engine.inspection.fingerprint import source_fingerprint
from balance.engine.sampling.runners import Runner
from balance.engine.sampling.sampler import Sampler
from balance.subjects import open_subject

SAMPLES = Path(__file__).parents[1] / "samples"
HEAD = """
import balance, enum, functools, types
from collections import defaultdict
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple
import stats
"""
# Each gives `bonus()` the value that stands for @.
EDITS = {
    "a class's constant": "class Stats:\n BONUS = @\nbonus = lambda: Stats.BONUS",
    "a base class's": "class Base:\n BONUS = @\nclass Stats(Base): pass\nbonus = lambda: Stats.BONUS",
    "a constant named like an enum's": "class Stats:\n _B_ = @\nbonus = lambda: Stats._B_",
    "a constant named like Python's": "class Stats:\n __B__ = @\nbonus = lambda: Stats.__B__",
    "such a function's attribute": "def get(): return get.__B__\nget.__B__ = @\nbonus = get",
    "a library's function": "import statistics as s\nclass K:\n"
    " get = staticmethod([s.median_low, s.median_high][@ % 2])\nbonus = lambda: K.get([1, 2])",
    "a private default": "import pydantic\nclass K(pydantic.BaseModel):\n _up: int = @\nbonus = lambda: K()._up",
    "a metaclass's": "class Meta(type):\n BONUS = @\nclass Stats(metaclass=Meta): pass\nbonus = lambda: Stats.BONUS",
    "a pydantic default": "import pydantic\nclass K(pydantic.BaseModel):\n up: int = @\nbonus = lambda: K().up",
    "a frame": "import pandas\nUP = pandas.DataFrame({'by': [@]}, ['sword'])\nbonus = lambda: UP.at['sword', 'by']",
    "a static method": "class Stats:\n @staticmethod\n def get(): return @\nbonus = lambda: Stats.get()",
    "a class method": "class Stats:\n @classmethod\n def get(cls): return @\nbonus = lambda: Stats.get()",
    "a frozen dataclass's method": "@dataclass(frozen=True)\nclass K:\n def get(self): return @\nbonus = K().get",
    "a property": "@dataclass\nclass K:\n @property\n def up(self): return @\nbonus = lambda: K().up",
    "a cached property": "class K:\n @functools.cached_property\n def up(_): return @\nk = K()\nbonus = lambda: k.up",
    "a default factory": "@dataclass\nclass K:\n up: int = field(default_factory=lambda: @)\nbonus = lambda: K().up",
    "an enum's method": "class E(enum.Enum):\n A = 1\n def get(self): return @\nbonus = lambda: E.A.get()",
    "an enum's alias": "class E(enum.IntEnum):\n A = 0\n B = 3\n USUAL = @\nbonus = lambda: E.USUAL",
    "a named tuple's method": "class T(NamedTuple):\n a: int\n def get(_): return @\nt = T(1)\nbonus = lambda: t.get()",
    "an object's class": "class K:\n def get(self): return @\nk = K()\nbonus = lambda: k.get()",
    "slots": "class K:\n __slots__ = ('up',)\nk = K()\nk.up = @\nbonus = lambda: k.up",
    "an attribute that is no field": "@dataclass\nclass K: pass\nk = K()\nk.up = @\nbonus = lambda: k.up",
    "a function's attribute": "def bonus(): return bonus.up\nbonus.up = @",
    "a fraction": "UP = Fraction(@)\nbonus = lambda: int(UP)",
    "a decimal": "UP = Decimal(@)\nbonus = lambda: int(UP)",
    "a namespace": "UP = types.SimpleNamespace(by=@)\nbonus = lambda: UP.by",
    "a read-only dict": "UP = types.MappingProxyType({1: @})\nbonus = lambda: UP[1]",
    "a dict's default": "UP = defaultdict(lambda: @)\nbonus = lambda: UP.default_factory()",
    "a dict's method": "get = {1: @}.get\nbonus = lambda: get(1)",
    "a name in text": "UP = @\nbonus = lambda: globals()['UP']",
    "a module's name in text": "stats.UP = @\nbonus = lambda: getattr(stats, 'U' + 'P'[:])",
    "a module handed on": "stats.UP = @\ndef of(module): return module.UP\nbonus = lambda: of(stats)",
    "an import in the rule": "stats.UP = @\ndef bonus():\n from stats import UP\n return UP",
    "two constants swapped": "ONE = 3\nstats.A, stats.B = @, 3 - @\nbonus = lambda: (stats.A, stats.B, ONE, 0)[0]",
}
RULE = "\n@balance.rule\ndef test(dice) -> bool: return dice.roll(6) + bonus() >= 6\n"


@pytest.fixture
def sweep(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Sampler, "runner", lambda self, play: Runner(play, {}))  # compiling is beside the point
    Path("stats.py").write_text("")

    def play(text, games):
        Path("game.py").write_text(HEAD + text + RULE)
        return balance.sweep("game.py:test", games=games, seed=1, out="saved")

    return play


@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_is_seen_wherever_it_hides(sweep, edit):
    before, after = (re.sub(r"@(?![a-z])", value, EDITS[edit]) for value in "03")
    sweep(before, 20)
    assert sweep("# moved down\n" + before, 40)["games"].tolist() == [40, 40]
    with pytest.raises(balance.BadInput, match="the rules' code has changed"):
        sweep(after, 80)


def as_if_by_another_python():
    for home in ("saved", "saved/spares"):
        stored = json.loads(Path(home, "manifest.json").read_text())
        Path(home, "manifest.json").write_text(json.dumps(stored | {"python": "3.0", "rules_hash": "other bytecode"}))


def test_under_another_python_an_edit_is_still_seen(sweep):
    for edit in [*EDITS.values(), "def bonus(): return sum(each for each in [@])", "A, bonus = lambda: 0, lambda: @"]:
        before, after = (re.sub(r"@(?![a-z])", value, edit) for value in "03")
        shutil.rmtree("saved", ignore_errors=True)
        sweep(before, 2)
        as_if_by_another_python()
        with pytest.raises(balance.BadInput, match="the rules' code has changed"):
            sweep(after, 4)
        assert sweep("# moved down\n" + before, 4)["games"].max() == 4, edit


def test_the_hash_of_a_source_is_the_same_under_every_python(tmp_path):
    """The suite is run under several, each of which must get this. Saved folders hold such hashes."""
    (tmp_path / "game.py").write_text(
        "import balance, dataclasses, enum, math, typing\n"
        "class Cover(enum.IntEnum):\n OPEN = 0\n"
        "class Hit(typing.NamedTuple):\n size: int\n"
        "@dataclasses.dataclass(frozen=True)\nclass Gun:\n shots: int | None = 2\n"
        "FACES, EXTRA = (5, 6), 1\n"
        "@balance.rule\n"
        "def volley(dice, gun: Gun = Gun(), *, cover: Cover = Cover.OPEN) -> Hit:\n"
        " 'Words.'\n"
        " rolls = [dice.roll(6) + EXTRA for _ in range(math.floor(gun.shots))]\n"
        " dice.note(f'{rolls!r:>{EXTRA}} in {cover.name}')\n"
        " return Hit(any(each in FACES for each in rolls))\n"
    )
    assert source_fingerprint(*open_subject(f"{tmp_path / 'game.py'}:volley").code())[:16] == "eddb4fdd4e6cdd19"


def test_a_source_that_was_edited_after_its_import_has_no_hash(tmp_path):
    scope, path = {"__name__": "mine"}, tmp_path / "mine.py"
    exec(compile("def rule(dice): return dice.roll(6)", str(path), "exec"), scope)
    path.write_text("def rule(dice): return dice.roll(8)")
    assert source_fingerprint(scope["rule"]) == ""


def test_a_rule_that_reads_a_file_as_it_plays_is_not_resumed(sweep):
    Path("bonus.txt").write_text("0")
    text = "@functools.cache\ndef bonus():\n with open('bonus.txt') as file: return int(file.read())"
    sweep(text, 20)
    with pytest.raises(balance.BadInput, match="use `open` as they play, so there is no telling"):
        sweep(text, 40)


def test_a_folder_of_the_first_release_resumes_while_its_game_is_the_same(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(SAMPLES / "sweep-format-1-mechanic", "saved")
    stored = json.loads(Path("saved/manifest.json").read_text())
    ask = {"subject": "starship.fight", "settings": {"stat": [2, 5], "hull": 2}, "games": 400, "seed": 1}
    assert_frame_equal(balance.sweep(**ask, out="saved"), balance.sweep(**ask))
    for home in ("saved", "saved/spares"):
        Path(home, "manifest.json").write_text(json.dumps(stored | {"rules_version": 0}))
    with pytest.raises(balance.BadInput, match=r"balance 0\.1\.0 played these rules otherwise"):
        balance.sweep(**ask, out="saved")


def test_a_folder_of_whole_games_from_the_first_release_says_why_it_cannot_resume(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(SAMPLES / "sweep-format-1", "saved")
    balance.new("duel/treasure", "ambush.toml")
    before = balance.load("saved")
    with pytest.raises(balance.BadInput, match=r"played by balance 0\.1\.0, where a seed gave other"):
        balance.sweep("ambush.toml", {"black.fighters": [3, 5]}, games=400, seed=1, out="saved")
    assert_frame_equal(balance.load("saved"), before)


@pytest.mark.parametrize(
    ("text", "same"),
    [("2d10 + 1 >= 11", True), ("10d6>=5", True), ("4d6!kh3", True), ("3d6 4+", True), ("2d6+3", True)]
    + [(text, False) for text in ("1d6!>=4", "d6! 4+", "4+ on d6!", "10d6>=Sv-AP", "3d6>=4 + d6>=4")],
)
def test_an_expression_that_the_first_release_read_otherwise_has_another_version(text, same):
    assert (open_subject(text).rules_version == 1) == same
