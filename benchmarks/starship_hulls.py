"""The search behind the starship report's table of hull points.

    python benchmarks/starship_hulls.py [CHANGE ...] [--seed S] [--threads T]

For each change, such as defence_success=6 or none, it screens 24 tables under the bundled tactics, and ranks them by
the worth of their poorest stat. It then trains the best, and the best two with three sizes of ship that seldom stall,
and judges those on fresh dice.
"""

import argparse
import sys
from itertools import product
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "reports"))
from starship_fleets import MISSIONS, MOST_TIMED_OUT, Version, showing, trained

SCREENING_GAMES, TRAINING_GAMES, JUDGING_GAMES = 300, 80_000, 1000
CHANGES = ("none", "extra_attack_dice=1", "extra_attack_dice=2", "defence_success=6")
SELDOM = 1.5 * MOST_TIMED_OUT  # before training, which may end some of the stalling


def tell(version, found):
    print(f"{version.hulls} damage={version.damage} {version.change}")
    for mission, each in zip(MISSIONS, found):
        worth = " ".join(f"{100 * it.value:4.1f}" for it in each.worth.values())
        first, timed_out = each.mirror.first_mover, each.mirror.timed_out
        print(
            f"  {mission:8} worth {worth} ±{100 * each.worth[1].margin:.1f}"
            f"  first mover {first.value:.1%} ±{100 * first.margin:.1f}"
            f"  timed out {timed_out.value:.1%} ±{100 * timed_out.margin:.1f}  {each.mirror.turns:.1f} turns",
            flush=True,
        )


def search(change, seed, threads):
    tried = {}
    for damage, small, slow, large in product(("one", "margin"), (1, 2), (0, 1), (1, 2, 3)):
        version = Version((small + slow + large, small + slow, *[small] * 4), damage, change)
        tried[version] = [showing(mission, version.settings, SCREENING_GAMES, seed, threads) for mission in MISSIONS]
        tell(version, tried[version])
    ranked = sorted(tried, key=lambda version: -min(each.worth[each.poorest].value for each in tried[version]))
    ending = [version for version in ranked if all(each.mirror.timed_out.value < SELDOM for each in tried[version])]
    for version in dict.fromkeys([ranked[0], *[each for each in ending if len(set(each.hulls)) >= 3][:2]]):
        plays = [trained(mission, version.settings, TRAINING_GAMES, seed, threads) for mission in MISSIONS]
        found = [showing(*each, JUDGING_GAMES, seed + 1, threads) for each in zip(MISSIONS, plays)]
        print("Trained:", end=" ")
        tell(version, found)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("changes", nargs="*", default=CHANGES)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--threads", type=int)
    given = parser.parse_args()
    for change in given.changes:
        search("" if change == "none" else change, given.seed, given.threads)
