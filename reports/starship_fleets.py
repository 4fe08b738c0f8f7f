"""Whether each of the starship's stats is worth taking, in whole games under one version of the rules.

A fleet has one ship of each stat. For each pair of stats, one side takes two of the first and none of the second, and
the other side the opposite. A stat's worth is the mean score of the five fleets that double it.
"""

from dataclasses import dataclass
from itertools import combinations

import balance
from balance.engine.sampling.intervals import Estimate

MISSIONS = ("carnage", "pickup")
SHIPS = dict(enumerate(("barge", "freighter", "cruiser", "frigate", "corvette", "interceptor"), 1))
LEAST_WORTH = 0.4  # of a stat that is worth taking
MOST_TIMED_OUT = 0.1


@dataclass(frozen=True)
class Version:
    hulls: tuple[int, ...] = (1,) * len(SHIPS)
    damage: str = "one"
    change: str = ""  # one more setting, as NAME=VALUE

    @property
    def settings(self):
        hulls = {f"hull_{stat}": hull for stat, hull in zip(SHIPS, self.hulls)}
        return hulls | {"damage": self.damage} | dict([self.change.split("=")] if self.change else [])


@dataclass(frozen=True)
class Mirror:
    """Games between equal fleets."""

    first_mover: Estimate
    timed_out: Estimate
    turns: float


@dataclass(frozen=True)
class Showing:
    """Of one version in one mission."""

    worth: dict[int, Estimate]  # by stat
    mirror: Mirror

    @property
    def poorest(self):
        return min(self.worth, key=self.worth.get)


def trained(mission, settings, games, seed, threads=None):
    """The settings, with the weights that `train` finds in their mirror for both sides."""
    found = balance.train(f"starship/{mission}", settings, games=games, seed=seed, threads=threads, quiet=True)
    weights = dict(zip(found["weight"], found["value"]))
    return settings | {f"{side}.{name}": it for side in ("red", "blue") for name, it in weights.items()}


def showing(mission, settings, games, seed, threads=None):
    """From `games` of each of the 15 matches and four times as many of the mirror, each on dice of its own."""
    scenario, options, matches = f"starship/{mission}", {"threads": threads, "quiet": True}, {}
    for number, (one, other) in enumerate(combinations(SHIPS, 2), 1):
        counts = {f"red.{SHIPS[one]}.count": 2, f"red.{SHIPS[other]}.count": 0}
        counts |= {f"blue.{SHIPS[one]}.count": 0, f"blue.{SHIPS[other]}.count": 2}
        found = balance.sweep(scenario, settings | counts, games=games, seed=100 * seed + number, **options)
        ends = dict(zip(found["outcome"], (found["probability"] * games).round()))
        matches[one, other] = Estimate.contest(ends.get("red", 0), ends.get("draw", 0), games)
        matches[other, one] = matches[one, other].opposite
    worth = {stat: Estimate.average([matches[stat, other] for other in SHIPS if other != stat]) for stat in SHIPS}
    return Showing(worth, mirror(mission, settings, 4 * games, seed, threads))


def mirror(mission, settings, games, seed, threads=None):
    rows = balance.run(f"starship/{mission}", settings, games=games, seed=100 * seed, threads=threads, quiet=True).games
    outcome = rows["outcome"].astype(str)
    first_mover = Estimate.contest((outcome == rows["first"].astype(str)).sum(), (outcome == "draw").sum(), games)
    return Mirror(first_mover, Estimate.share(rows["timed_out"].sum(), games), rows["turns"].mean())
