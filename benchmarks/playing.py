"""Games a second through the public `balance.sweep`, warm, against what a designer would write by hand."""

from collections.abc import Iterator
from typing import Any

import baselines
from figures import Figure

import balance
from balance.subjects import open_subject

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


def rolls() -> Iterator[Figure]:
    numpy, fight = theirs(baselines.fight_numpy), ours("starship.fight", FIGHT, 20_000_000)
    paired = ours("starship.fight", FIGHT, 40_000_000, threads=2)
    yield Figure("the fight, millions a second", fight / 1e6, unit="")
    yield Figure("the fight against fight_numpy", fight / numpy, 5)
    yield Figure("the fight against fight_textbook_numba", fight / theirs(baselines.fight_textbook_numba), 6)
    yield Figure("the fight against fight_floor", fight / theirs(baselines.fight_floor), aim=2 / 3)
    yield Figure("the fight on two threads against fight_numpy", paired / numpy, 9)
    yield Figure("the fight on two threads against one", paired / fight, 1.7)
    own = ours(own_fight, FIGHT, 20_000_000)
    yield Figure("the fight as a designer's own rule against the bundled one", own / fight, 1)
    yield Figure("that rule compiled against the same in Python", own / ours(uncompilable_fight, FIGHT, 5000))
    morale = ours("crunchzap.morale", {"casualties": 1}, 200_000_000)
    yield Figure("crunchzap.morale casualties=1 against morale_numpy", morale / theirs(baselines.morale_numpy), 1.5, 3)


def games() -> Iterator[Figure]:
    python = theirs(baselines.fight_python)
    duel = ours("duel/treasure", {}, 50_000)
    yield Figure("duel/treasure, thousands a second", duel / 1e3, unit="")
    yield Figure("duel/treasure against fight_python", duel / python, 3, 10)
    rates = {name: ours(name, {}, 10_000) for name in MIRRORS}
    for name, rate in rates.items():
        yield Figure(f"{name} against fight_python", rate / python, 0.5, 2)
    for name, rate in ({"duel/treasure": duel} | rates).items():
        settings = open_subject(name).settings.values()
        tenfold = {each.name: 10 * each.default for each in settings if each.name.endswith((".count", ".fighters"))}
        slowing = rate / ours(name, tenfold, 300)
        yield Figure(f"{name}: time at ten times the figures", slowing, 100, lower_is_better=True)
