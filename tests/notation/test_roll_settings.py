"""`balance.Roll`: a setting that is a number or dice, in every way of playing and of giving it."""

from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Annotated

import pytest
from icepool import Die, d, d6
from support import exact, shell, within_noise

import balance
from balance import registry, testing
from balance.contract import assumed
from balance.dice import Dice
from balance.engine.compiler import kernel
from balance.engine.sampling.runners import CompiledRunner
from balance.engine.sampling.sampler import Job, Sampler
from balance.subjects import open_subject

GAMES = 20_000
BONUS = balance.Roll("d2")
HIT = Die([0, 1, 1])


@dataclass(frozen=True)
class Weapon:
    damage: Annotated[balance.Roll, assumed("For each hit.", 1, 12)] = "d3"


@balance.rule
def hits(dice, attacks: balance.Roll = "d4") -> int:
    return dice.successes(dice.result(attacks), 6, 3)


@balance.rule
def volley(dice, weapon: Weapon, attacks: balance.Roll | str = "D6") -> int:
    total = 0
    for _ in range(hits(dice, attacks)):
        dice.checkpoint()
        total += dice.result(weapon.damage)
    return total


@balance.rule
def written_in(dice, count: int = 2) -> int:
    return hits(dice) + hits(dice, count) + hits(dice, "2d2") + hits(dice, BONUS) + dice.result("repeat(d2, d3)")


@pytest.mark.parametrize(
    ("rule", "settings", "die"),
    [
        (volley, {}, d6 @ HIT @ d(3)),
        (volley, {"attacks": 3, "damage": 2}, 2 * (3 @ HIT)),
        (volley, {"attacks": "2d6+3", "damage": balance.Roll("d6")}, (2 @ d6 + 3) @ HIT @ d6),
        (written_in, {}, (d(4) + 2 + 3 @ d(2)) @ HIT + d(2) @ d(3)),
    ],
)
def test_exact_compiled_and_replayed_play_agree_with_icepool(rule, settings, die):
    assert exact(rule, **settings) == {each: die.probability(each) for each in die}
    play = open_subject(rule).play(settings)
    with Sampler(2, 1, tables=False) as sampler:
        assert isinstance(sampler.runner(play), CompiledRunner)
        games = [word for _, batch in sampler.batches([Job(play, 50)]) for word in batch.columns[0].tolist()]
    assert games == [play.in_python(Dice(2, game), play.arguments)[0] for game in range(50)]
    with Sampler(2, 1) as sampler:
        assert isinstance(sampler.runner(play), CompiledRunner)
    result = balance.run(rule, settings, games=GAMES, seed=1, threads=1)
    outcomes, median = result.games["outcome"], die.median_low()
    assert within_noise((outcomes <= median).mean(), float(die.probability("<=", median)), GAMES)
    assert str(result.replay(7)).rstrip().endswith(f"Outcome: {outcomes[7]}")


def test_a_sweep_of_numbers_and_dice_compiles_nothing_and_resumes(tmp_path):
    options = {"seed": 1, "threads": 1, "out": tmp_path / "sweep"}
    balance.sweep(volley, attacks="3,9d6", games=100, **options)
    compiled = set(kernel._loaded)
    wider = balance.sweep(volley, attacks="3,9d6,2D6+3", games=200, **options)
    assert set(kernel._loaded) == compiled
    assert list(dict.fromkeys(map(str, wider["attacks"]))) == ["3", "9d6", "2d6+3"]
    assert balance.load(tmp_path / "sweep")["probability"].tolist() == wider["probability"].tolist()


def test_a_sheet_gives_a_roll_and_not_its_sides(tmp_path):
    (sheet := tmp_path / "weapons.csv").write_text("Name,Attacks\nFlamer,D6\n")
    frame = balance.odds(hits, rows_from=sheet)
    assert Fraction(frame["fraction"].iloc[-1]) == Fraction(1, 6) * Fraction(2, 3) ** 6


def test_questions_take_a_default_that_is_dice():
    assert "d6" in balance.rules(volley)["default"].tolist()
    assert balance.tune(hits, over={"attacks": "1..6"}, goal=2)["attacks"][0] == 3
    assert balance.assumptions(volley).empty
    assert set(balance.assumptions(volley, damage=2)["value"]) == {1, 3, "d3"}
    assert balance.explore(hits).frame["outcome"].max() == 4


@pytest.mark.parametrize(
    ("value", "words"), [("d6-1", "less than 1"), ("3d6", "more than 12"), ("d6+n", "no names"), ("lots", "or dice")]
)
def test_a_value_is_checked(value, words):
    with pytest.raises(balance.BadInput, match=words):
        balance.odds(volley, damage=value)


@balance.rule
def misused(dice, how: int, attacks: balance.Roll = "d6") -> int:
    if how == 0:
        return dice.successes(attacks, 6, 3)
    if how == 1:
        return dice.roll(attacks)
    return int(attacks == 3) if how == 2 else attacks + 1


@balance.rule
def seldom_misused(dice, attacks: balance.Roll = "d6") -> bool:
    return dice.total(4, 1000) < 600 and attacks == 3


def test_a_roll_is_never_taken_for_a_number():
    for how in range(4):
        with pytest.raises(balance.BadInput, match=r"line \d+, in misused: .* dice\.result"):
            balance.odds(misused, how=how)
    with pytest.raises(balance.BadInput, match=r"dice\.result"):
        balance.run(seldom_misused, games=GAMES, seed=1, threads=1)


def test_a_units_stat_in_a_plugin_may_be_a_roll(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(registry, "_plugins", {})
    shell("new", "ruleset")
    plugin, scenario = Path("my_game.py"), Path("my_game.toml")
    code = plugin.read_text().replace("import Dice,", "import Dice, Roll,").replace("skill: int\n", "skill: Roll\n")
    code = code.replace("skill: Annotated[int", "skill: Annotated[Roll")
    plugin.write_text(code.replace("rules, brawler.skill)", "rules, dice.result(brawler.skill))"))
    scenario.write_text(scenario.read_text().replace("count = 5", 'count = 3\nskill = "D2"'))
    testing.check(str(scenario), plugin=str(plugin))
    frame = balance.sweep(str(scenario), {"bruisers.skill": "1,d1,d4-5"}, plugin=str(plugin), games=2000, seed=1)
    flat, rolled, poor = frame[frame["outcome"] == frame["outcome"][0]]["probability"]
    assert within_noise(rolled, flat, 1000)
    assert not within_noise(poor, flat, 1000)
