"""A designer's own rule, and what goes wrong in one."""

import pickle
import random
import re
import sys
from fractions import Fraction
from random import randint
from typing import Annotated

import numpy as np
import pytest
from pydantic import Field
from support import exact, shell, within_noise

import balance
from balance.engine.inspection import watchdog
from balance.subjects import open_subject

GENERATOR = np.random.default_rng(1)
PRICES = {1: 3, 2: 5}


def line_of(rule, offset):
    return f"test_own_rules.py, line {rule.function.__code__.co_firstlineno + offset}"


def test_a_keyword_with_no_default_takes_none_from_the_parameters_before_it():
    @balance.rule
    def hit(dice, sides: int = 6, bonus: int = 1, *, target: int) -> bool:
        return dice.roll(sides) + bonus >= target

    assert exact(hit, target=6)[True] == exact(hit, sides=6, target=6)[True] == Fraction(1, 3)
    with pytest.raises(balance.BadInput, match="'target' has no default"):
        balance.odds(hit, sides=6)


def test_a_file_is_read_again_after_each_edit(tmp_path):
    path = tmp_path / "risk.py"
    for need, chance in ((3, "2/3"), (5, "1/3")):
        path.write_text(
            f"import balance\n@balance.rule\ndef battle(dice, bonus=0): return dice.roll(6) + bonus >= {need}"
        )
        assert f"true,{float(Fraction(chance))},{chance}" in shell("odds", f"{path}:battle", "--format", "csv").stdout
    travelled = pickle.dumps(open_subject(f"{path}:battle"))
    path.unlink()
    assert exact(pickle.loads(travelled), bonus=1)[True] == Fraction(1, 2)


@pytest.mark.parametrize(
    ("text", "wanted", "message"),
    [
        ("def battle(dice):\n  return (", "battle", "risk.py, line 2: SyntaxError"),
        ("x = 1\nimport nonesuch", "battle", "risk.py, line 2: ModuleNotFoundError"),
        ("import balance\n@balance.rule\ndef battle(dice): return 1", "batle", "Did you mean 'battle'?"),
        ("x = 1", "battle", "it has no rule"),
        ("def battle(dice) -> int: return dice.rol(6)", "battle", "the dice have no `rol`. Did you mean 'roll'?"),
        ("def battle(dice): return 0.5", "battle", "returned '0.5', a float"),
        ("def battle(dice): dice.roll(6)", "battle", "a NoneType"),
        ("def battle(dice, lives): return lives", "battle", "'lives' has no default"),
        ("def battle(dice, army: list = ()): return 1", "battle", "'army' cannot be a setting"),
        ("def battle(dice): return dice.total(1001, 6)", "battle", "limit is 1,000 dice"),
    ],
)
def test_a_faulty_file_gets_one_clear_message(tmp_path, text, wanted, message):
    (tmp_path / "risk.py").write_text(text)
    result = shell("odds", f"{tmp_path / 'risk.py'}:{wanted}")
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


@pytest.mark.parametrize("bounds", [range(1, 7), (1, 6), Field(gt=0, le=6), balance.contract.setting("Lives.", 1, 6)])
def test_bounds_come_from_annotated(bounds):
    @balance.rule
    def bounded(dice, lives: Annotated[int, bounds] = 3) -> int:
        return lives

    assert exact(bounded, lives=6) == {6: 1}
    for lives, nearest in ((0, 1), (7, 6)):
        with pytest.raises(ValueError, match=f"lives: {lives} is out of range.*nearest valid value is {nearest}"):
            balance.odds(bounded, lives=lives)


def test_a_setting_named_like_an_option_or_a_column():
    @balance.rule
    def clash(dice, games: int = 1, probability: float = 0.5) -> bool:
        return dice.chance(probability) and games > 0

    frame = balance.odds(clash, {"games": 2, "probability": 0.1})
    assert list(frame) == ["games", "setting.probability", "outcome", "probability", "fraction"]
    assert frame["fraction"].tolist() == ["9/10", "1/10"]


def test_a_rule_that_cannot_compile_runs_in_python_with_a_note(capsys):
    @balance.rule
    def priced(dice) -> int:
        dice.checkpoint()
        return PRICES[dice.roll(2)]

    summary = balance.run(priced, games=2000, seed=1).summary
    assert summary["outcome"].tolist() == [3, 5]
    assert within_noise(summary["probability"][0], 0.5, 2000)
    assert re.search(f"{line_of(priced, 3)}.*`PRICES` is a dict.*tuple.*times slower", capsys.readouterr().err)


def test_an_exception_names_its_line_and_the_game_to_replay():
    @balance.rule
    def risky(dice) -> int:
        return 100 // (dice.roll(1000) - 1)

    messages = set()
    for threads in (1, 4):
        with pytest.raises(ValueError, match=f"{line_of(risky, 2)}.*ZeroDivisionError") as caught:
            balance.run(risky, games=100_000, seed=3, threads=threads)
        messages.add(str(caught.value))
    (message,) = messages
    told = str(balance.replay(risky, seed=3, game=int(re.search(r"--game (\d+)", message)[1])))
    assert "d1000: 1]" in told
    assert "ZeroDivisionError" in told


def lucky():
    return randint(1, 6)


def imports_it(dice):
    import random

    return random.random() < 0.5


@pytest.mark.parametrize(
    "rule",
    [
        lambda dice: random.randint(1, 6),
        lambda dice: np.random.randint(6),
        lambda dice: int(GENERATOR.integers(6)),
        lambda dice: sum(lucky() for _ in range(2)),
        imports_it,
    ],
)
def test_other_sources_of_chance_are_refused(rule):
    with pytest.raises(ValueError, match=r"test_own_rules.py, line \d+: this draws from `random`.*dice.roll"):
        balance.run(rule)


def test_a_fight_that_cannot_end_is_undecided_after_a_hundred_games(capsys):
    @balance.rule
    def stalemate(dice, need: int = 7, sometimes: bool = False) -> bool:
        if sometimes and dice.chance(0.75):
            return True
        while dice.roll(6) < need:
            dice.checkpoint()
        return True

    result = balance.run(stalemate, games=10**9, seed=1)
    assert result.summary.iloc[-1][["outcome", "probability", "games"]].tolist() == ["undecided", 1, 100]
    assert "first 100" in capsys.readouterr().err
    assert result.games["outcome"].tolist() == ["undecided"] * 100
    assert result.replay(0).row == {"game": 0, "outcome": "undecided"}
    partly = balance.run(stalemate, sometimes=True, games=1000, seed=1)
    assert within_noise((partly.games["outcome"] == "undecided").mean(), 0.25, 1000)


def test_the_watchdog_can_look_at_a_cell_that_begins_with_a_rule():
    cell = {"watchdog": watchdog, "sys": sys}
    exec("def rule(dice): pass\nwatchdog.watch(rule.__code__)\nseen = watchdog._activity(sys._getframe())", cell)
    assert cell["seen"] is None


@pytest.mark.parametrize("ask", [balance.odds, lambda rule: balance.run(rule, seed=1)], ids=["odds", "run"])
def test_an_endless_loop_without_dice_is_an_error(monkeypatch, ask):
    @balance.rule
    def spin(dice) -> int:
        count = dice.roll(500)
        while count > 490:
            count |= 1
        return count

    monkeypatch.setattr(watchdog, "MOST_IDLE_SECONDS", 0.3)
    with pytest.raises(ValueError, match=r"test_own_rules.py, line \d+, in spin: this loop seems never to end"):
        ask(spin)
