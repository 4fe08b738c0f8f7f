"""The search behind the starship report's table of hull points.

    python benchmarks/starship_hulls.py [EXTRA_DICE] [--seed S] [--threads T]

For each number of extra attack dice it screens 18 tables under the bundled tactics, and ranks them by the worth of their
poorest stat. It then trains the best, and the best with three sizes of ship that seldom stalls, and judges them afresh.
"""

import argparse
import sys
from itertools import product
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "reports"))
from starship_fleets import MISSIONS, MOST_TIMED_OUT, Version, showing, trained

SCREENING_GAMES, TRAINING_GAMES, JUDGING_GAMES = 300, 80_000, 1000
SMALL_SHIPS = (("one", 1), ("one", 2), ("margin", 2))  # the damage, and the hull of stats 3 to 6
SELDOM = 1.5 * MOST_TIMED_OUT  # before training, which may end some of the stalling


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


def search(extra_dice, seed, threads):
    tried = {}
    for (damage, small), slow, large in product(SMALL_SHIPS, (0, 1), (1, 2, 3)):
        version = Version((small + slow + large, small + slow, *[small] * 4), damage, extra_dice)
        tried[version] = [showing(mission, version.settings, SCREENING_GAMES, seed, threads) for mission in MISSIONS]
        tell(version, tried[version])
    ranked = sorted(tried, key=lambda version: -min(each.worth[each.poorest].value for each in tried[version]))
    ending = [version for version in ranked if all(each.timed_out.value < SELDOM for each in tried[version])]
    for version in dict.fromkeys([ranked[0], *[each for each in ending if len(set(each.hulls)) >= 3][:1]]):
        plays = [trained(mission, version, TRAINING_GAMES, seed, threads) for mission in MISSIONS]
        found = [showing(*each, JUDGING_GAMES, seed + 1, threads) for each in zip(MISSIONS, plays)]
        print("Trained:", end=" ")
        tell(version, found)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("extra_dice", nargs="?", type=int)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--threads", type=int)
    given = parser.parse_args()
    for extra_dice in range(3) if given.extra_dice is None else [given.extra_dice]:
        search(extra_dice, given.seed, given.threads)
