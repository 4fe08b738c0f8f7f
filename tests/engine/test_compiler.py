"""Compiled state, and a cache that is never stale."""

import enum
import math
import os
import subprocess
import sys
from dataclasses import dataclass
from typing import Literal

import pytest

import balance
from balance.dice import Dice
from balance.engine import cache
from balance.engine.compiler import functions, kernel
from balance.engine.inspection.fingerprint import fingerprint
from balance.scenario.bundle import bundled_scenarios

RULE = """
import balance, chart
@balance.rule
def looped(dice) -> int:
    dice.checkpoint()
    return chart.bonus(dice.roll(1))
"""


def outcomes(*arguments, **options):
    return balance.run(*arguments, games=5, seed=1, **options).summary["outcome"].tolist()


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("BALANCE_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(kernel, "_loaded", {})
    monkeypatch.chdir(tmp_path)
    (tmp_path / "game.py").write_text(RULE)
    (tmp_path / "chart.py").write_text("EXTRA = 1\ndef bonus(face): return face + EXTRA")
    return tmp_path


def test_the_cache_is_used_again_until_anything_that_the_rule_reaches_changes(folder, capsys):
    def in_a_new_process():
        kernel._loaded.clear()
        return outcomes("game.py:looped"), "Compiling" in capsys.readouterr().err

    assert in_a_new_process() == ([2], True)
    assert in_a_new_process() == ([2], False)
    (folder / "chart.py").write_text("EXTRA = 2\ndef bonus(face): return face + EXTRA")
    assert in_a_new_process() == ([3], True)
    (folder / "game.py").write_text("# only a comment\n" + RULE)
    assert in_a_new_process() == ([3], False)
    for path in (folder / "cache").iterdir():
        path.write_bytes(path.read_bytes()[:-9])
    assert in_a_new_process() == ([3], True)


def test_a_cache_that_cannot_be_written_is_done_without(folder):
    (folder / "cache").write_text("a file in the way")
    assert outcomes("game.py:looped") == [2]


def test_two_processes_compile_a_rule_once_between_them(folder):
    script = "import balance; balance.run; print(); input(); balance.run('game.py:looped', games=5, seed=1)"
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    processes = [subprocess.Popen([sys.executable, "-u", "-c", script], text=True, **pipes) for _ in range(2)]
    for process in processes:
        process.stdout.readline()
    for process in processes:
        print(file=process.stdin, flush=True)
    assert sum("Compiling" in process.communicate(timeout=300)[1] for process in processes) == 1
    assert [process.returncode for process in processes] == [0, 0]


def test_the_files_used_longest_ago_make_room(tmp_path):
    for age, name in enumerate(["new.kernel", "old.kernel", "older.solution"], 1):
        (tmp_path / name).write_bytes(bytes(10))
        os.utime(tmp_path / name, (1000 - age,) * 2)
    cache.keep(tmp_path / "newest.kernel", lambda file: file.write(bytes(10)), 25)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["new.kernel", "newest.kernel", "older.solution"]


def test_the_toolkits_functions_are_translated_once_until_what_they_read_changes(folder, monkeypatch):
    translated, translate = [], functions.Function._translate
    monkeypatch.setattr(functions, "_translations", {})
    monkeypatch.setattr(
        functions.Function, "_translate", lambda *given: (translated.append(given[1].__name__), translate(*given))
    )
    toolkit = {"__name__": "balance.somewhere"}
    exec("EXTRA = 1\ndef inner(): return EXTRA\ndef outer(): return inner()", toolkit)
    outer = toolkit["outer"]

    def plus(number):
        def looped(dice) -> int:
            dice.checkpoint()
            return outer() + number

        translated.clear()
        return outcomes(looped), translated[1:]

    assert plus(10) == ([11], ["looped", "outer", "inner"])
    assert plus(20) == ([21], ["looped"])
    toolkit["EXTRA"] = 2
    assert plus(20) == ([22], ["looped", "outer", "inner"])


def test_a_rule_of_the_toolkits_follows_a_change_to_what_it_reads():
    toolkit = {"__name__": "balance.somewhere", "balance": balance}
    exec(
        "def inner(): return EXTRA\n@balance.rule\ndef outer(dice) -> int:\n dice.checkpoint()\n return inner()",
        toolkit,
    )
    for toolkit["EXTRA"] in (1, 2, 1):
        assert outcomes(toolkit["outer"]) == [toolkit["EXTRA"]]


@pytest.mark.parametrize("scenario", {name.partition("/")[0]: name for name in bundled_scenarios()}.values())
def test_a_bundled_game_compiles_without_numbas_arrays(folder, scenario):
    """If it needed them, it would be built twice, and play more slowly."""
    script = f"import balance, sys; balance.run({scenario!r}, games=1); print('numba.np.arraymath' in sys.modules)"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert (done.stdout, "Compiling" in done.stderr, "Python" in done.stderr) == ("False\n", True, False)


def test_running_a_cell_again_takes_effect_in_the_rules_that_call_it():
    cells = {"balance": balance, "__name__": "notebook"}
    exec("@balance.rule\ndef outer(dice):\n dice.checkpoint()\n return inner(dice) + 10", cells)
    for value in (1, 2):
        exec(f"@balance.rule\ndef inner(dice): return dice.roll(1) * {value}", cells)
        assert outcomes(cells["outer"]) == balance.odds(cells["outer"])["outcome"].tolist() == [10 + value]


def test_the_fingerprint_sees_the_order_of_fields():
    def made(fields):
        scope = {"dataclass": dataclass, "__name__": __name__}
        exec(f"@dataclass(frozen=True)\nclass Rules:\n {fields}\ndef use(): return Rules", scope)
        return fingerprint(scope["use"])

    assert made("a: int; b: int") == made("a: int; b: int") != made("b: int; a: int")


class Stance(enum.Enum):
    LOW = "low"
    HIGH = "high"


@dataclass(frozen=True)
class Kit:
    edge: float = 0.5
    sharp: Literal["yes", "no"] = "yes"


DAMAGE = [0, 1, 1, 2, 3, 5]


def scaled(amount: float, by: float = 2.0):
    return int(amount * by)


def test_every_kind_of_setting_and_outcome_compiles(capsys):
    @balance.rule
    def mixed(dice, kit: Kit, stance: Stance = Stance.LOW, *, grip: Literal["one", "龍"] = "one"):
        dice.checkpoint()
        hand = dice.roll(6), dice.roll(6), dice.roll(6)
        harm = scaled(DAMAGE[max(hand) - 1] + kit.edge) + int(balance.Contest.LOSS) + 100 * (grip == "龍")
        return harm, Stance.HIGH if stance is Stance.LOW and hand[0] > 1 else Stance.LOW, kit.sharp == "yes"

    rows = balance.run(mixed, edge=1.5, grip="龍", games=50, seed=2).games
    assert "Python" not in capsys.readouterr().err
    for game, *row in rows.itertuples(index=False):
        harm, stance, sharp = mixed(Dice(2, game), Kit(1.5), grip="龍")
        assert row == [harm, stance.value, sharp]


@balance.rule
def lean(dice, chance: float, steps: int) -> Stance:
    return Stance.HIGH if dice.chance(chance) and dice.total(steps, 4) > 2 else Stance.LOW


def test_sub_rules_drawn_from_tables_replay_and_keep_their_odds():
    @balance.rule
    def climb(dice) -> int:
        height = 0
        for step in range(7):  # more distinct calls than there are tables, so some are played die by die
            dice.checkpoint()
            height += lean(dice, 1 if step % 2 else 0.5, step + 1) == Stance.HIGH
        return height

    result = balance.run(climb, games=50_000, seed=3)
    assert [result.replay(game).row["outcome"] for game in range(60)] == result.games["outcome"][:60].tolist()
    chances = [0.5 * 2 / 4, 15 / 16, 0.5, 1, 0.5, 1, 0.5]
    error = math.sqrt(sum(chance * (1 - chance) for chance in chances) / 50_000)
    assert result.games["outcome"].mean() == pytest.approx(sum(chances), abs=4 * error)
