"""The search behind the starship report's table of hull points.

    python benchmarks/starship_hulls.py [DAMAGE EXTRA_DICE] [--seed S] [--threads T]

For each way to deal damage, and each number of extra attack dice, it climbs from three starting tables under the bundled
tactics. The most even table is then trained, and judged on fresh dice. So is the most even of those that seldom stall.
"""

import argparse
import sys
from dataclasses import replace
from itertools import product
from pathlib import Path
from statistics import fmean

sys.path.append(str(Path(__file__).parents[1] / "reports"))
from starship_fleets import EVEN, MISSIONS, MOST_TIMED_OUT, SHIPS, Version, showing, trained

SCREENING_GAMES, TRAINING_GAMES, JUDGING_GAMES = 400, 100_000, 1500
SMALLEST_HULLS = {"one": (1, 2, 3), "margin": (2, 3, 4)}
MOST_STEPS = 7
HOPELESS = 0.4  # of games that reach the turn limit
SELDOM = 1.5 * MOST_TIMED_OUT  # before training, which ends some of the stalling


def tell(version, found):
    print(f"{version.hulls} damage={version.damage} extra_attack_dice={version.extra_attack_dice}")
    for mission, each in zip(MISSIONS, found):
        worth = " ".join(f"{100 * it.value:4.1f}" for it in each.worth.values())
        print(
            f"  {mission:8} worth {worth} ±{100 * each.worth[1].margin:.1f}"
            f"  first mover {each.first_mover.value:.1%} ±{100 * each.first_mover.margin:.1f}"
            f"  timed out {each.timed_out.value:.1%} ±{100 * each.timed_out.margin:.1f}  {each.turns:.1f} turns",
            flush=True,
        )


def gap(found):
    return max(each.gap for each in found)


def stalling(found):
    return max(each.timed_out.value for each in found)


def climb(version, seed, threads):
    """Each step gives a hull point to the stat that is worth least, and to any other that is clearly too poor."""
    for _ in range(MOST_STEPS):
        found = [showing(mission, version.settings, SCREENING_GAMES, seed, threads) for mission in MISSIONS]
        tell(version, found)
        yield version, found
        worth = [fmean(each.worth[stat].value for each in found) for stat in SHIPS]
        if stalling(found) > HOPELESS or min(worth[:3]) > 0.5 - EVEN / 2:
            return
        poor = max(min(worth[:3]), 0.5 - EVEN)
        version = replace(version, hulls=tuple(hull + (each <= poor) for hull, each in zip(version.hulls, worth)))


def search(damage, extra_dice, seed, threads):
    tried = {}
    for least in SMALLEST_HULLS[damage]:
        tried.update(climb(Version((2 * least - 1, *[least] * 5), damage, extra_dice), seed, threads))
    ranked = sorted(tried, key=lambda version: gap(tried[version]))
    ending = [version for version in ranked if stalling(tried[version]) < SELDOM]
    for version in dict.fromkeys([ranked[0], *ending[:1]]):
        plays = [trained(mission, version, TRAINING_GAMES, seed, threads) for mission in MISSIONS]
        print("TRAINED", end=" ")
        tell(version, [showing(*each, JUDGING_GAMES, seed + 1, threads) for each in zip(MISSIONS, plays)])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("damage", nargs="?", choices=list(SMALLEST_HULLS))
    parser.add_argument("extra_dice", nargs="?", type=int)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--threads", type=int)
    given = parser.parse_args()
    for extra_dice, damage in product(range(3), SMALLEST_HULLS):
        if given.damage in (None, damage) and given.extra_dice in (None, extra_dice):
            search(damage, extra_dice, given.seed, given.threads)
