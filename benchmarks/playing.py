"""Games a second through the public `balance.sweep`, warm, against what a designer would write by hand."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import baselines
from figures import Figure

import balance
from balance.rulesets.starship import mechanics
from balance.subjects import open_subject

ROUNDS = 3
FIGHT = {"stat": 4, "enemy_stat": 3, "hull": 3, "enemy_hull": 3}
MIRRORS = ("starship/carnage", "daring_do/skirmish", "crunchzap/skirmish")


@balance.rule
def attack(dice: balance.Dice, stat: int, enemy_stat: int) -> bool:
    return dice.successes(stat, 6, 5) > dice.successes(7 - enemy_stat, 6, 5)


@balance.rule
def own_fight(dice: balance.Dice, stat: int, enemy_stat: int, hull: int, enemy_hull: int) -> balance.Contest:
    while hull > 0 and enemy_hull > 0:
        dice.checkpoint()
        enemy_hull -= attack(dice, stat, enemy_stat)
        hull -= attack(dice, enemy_stat, stat)
    return balance.Contest.WIN if hull > 0 else balance.Contest.LOSS if enemy_hull > 0 else balance.Contest.DRAW


@balance.rule
def uncompilable_fight(dice: balance.Dice, stat: int, enemy_stat: int, hull: int, enemy_hull: int) -> balance.Contest:
    print(end="")
    return own_fight(dice, stat, enemy_stat, hull, enemy_hull)


def ours(subject: Any, settings: dict[str, Any], games: int, threads: int = 1) -> float:
    return baselines.rate(
        lambda n: balance.sweep(subject, settings, games=n, seed=1, threads=threads, quiet=True), games
    )


def theirs(baseline: Any) -> float:
    return baselines.rate(baseline, baselines.GAMES[baseline])


def best_of_rounds(**jobs: Callable[[], float]) -> SimpleNamespace:
    """Jobs take turns, so that a slow spell of the machine cannot fall on one side of a ratio."""
    rounds = [{name: job() for name, job in jobs.items()} for _ in range(ROUNDS)]
    return SimpleNamespace(**{name: max(each[name] for each in rounds) for name in jobs})


def rolls() -> Iterator[Figure]:
    copied = f"{mechanics.__file__}:fight"  # the bundled rule's own text, loaded as a designer's file
    rate = best_of_rounds(
        numpy=lambda: theirs(baselines.fight_numpy),
        textbook=lambda: theirs(baselines.fight_textbook_numba),
        floor=lambda: theirs(baselines.fight_floor),
        fight=lambda: ours("starship.fight", FIGHT, 10_000_000),
        paired=lambda: ours("starship.fight", FIGHT, 20_000_000, threads=2),
        copied=lambda: ours(copied, FIGHT | {"band": "medium", "order": "simultaneous"}, 10_000_000),
        own=lambda: ours(own_fight, FIGHT, 10_000_000),
        python=lambda: ours(uncompilable_fight, FIGHT, 2000),
        morale=lambda: ours("crunchzap.morale", {"casualties": 1}, 100_000_000),
        morale_numpy=lambda: theirs(baselines.morale_numpy),
    )
    yield Figure("the fight, millions a second", rate.fight / 1e6, unit="")
    yield Figure("the fight against fight_numpy", rate.fight / rate.numpy, 5)
    yield Figure("the fight against fight_textbook_numba", rate.fight / rate.textbook, 6)
    yield Figure("the fight against fight_floor", rate.fight / rate.floor, aim=2 / 3)
    yield Figure("the fight on two threads against fight_numpy", rate.paired / rate.numpy, 9)
    yield Figure("the fight on two threads against one", rate.paired / rate.fight, 1.7)
    yield Figure("the same rule from a designer's file against the bundled one", rate.copied / rate.fight, 1)
    yield Figure("the fight as a designer might write it against the bundled one", rate.own / rate.fight)
    yield Figure("that rule compiled against the same in Python", rate.own / rate.python)
    yield Figure("crunchzap.morale casualties=1 against morale_numpy", rate.morale / rate.morale_numpy, 1.5, 3)


def games() -> Iterator[Figure]:
    rates = vars(
        best_of_rounds(
            python=lambda: theirs(baselines.fight_python),
            duel=lambda: ours("duel/treasure", {}, 20_000),
            **{name: partial(ours, name, {}, 5000) for name in MIRRORS},
        )
    )
    python, duel = rates.pop("python"), rates.pop("duel")
    yield Figure("duel/treasure, thousands a second", duel / 1e3, unit="")
    yield Figure("duel/treasure against fight_python", duel / python, 7, 12)
    for name, rate in rates.items():
        yield Figure(f"{name} against fight_python", rate / python, 1.8, 4)
    for name, rate in ({"duel/treasure": duel} | rates).items():
        settings = open_subject(name).settings.values()
        tenfold = {each.name: 10 * each.default for each in settings if each.name.endswith((".count", ".fighters"))}
        slowing = rate / ours(name, tenfold, 300)
        must, aim = (40, 15) if name == "starship/carnage" else (100, None)
        yield Figure(f"{name}: time at ten times the figures", slowing, must, aim, lower_is_better=True)


def wargames() -> Iterator[Figure]:
    ten = Path(__file__).with_name("ten-against-ten.toml")
    rate = best_of_rounds(
        skirmish=lambda: ours("daring_do/skirmish", {}, 5000),
        squads=lambda: ours(ten, {"red.troopers.squad": 5, "blue.troopers.squad": 5}, 5000),
        figures=lambda: ours(ten, {"red.troopers.squad": 1, "blue.troopers.squad": 1}, 5000),
        gunfight=lambda: ours("wargame/gunfight", {}, 5000),
    )
    yield Figure("a wargame of ten against ten in fives, against daring_do/skirmish", rate.squads / rate.skirmish, 1)
    yield Figure("the same as lone figures", rate.figures / rate.skirmish, 1)
    yield Figure("wargame/gunfight against daring_do/skirmish", rate.gunfight / rate.skirmish, 1)
