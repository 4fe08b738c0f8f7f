"""A player's rules of thumb, worked out once before play."""

import math
from dataclasses import dataclass
from functools import cache
from statistics import NormalDist

from balance.rulesets.starship.rules import Band, Combat, Damage, System, defence_on, defence_pool, success_on

STATS = range(1, 7)


@dataclass(frozen=True)
class Prospect:
    """What a player expects of an attack."""

    chance: float
    damage: float


@cache
def prospects_of(combat: Combat, stat: int) -> tuple[tuple[Prospect, ...], ...]:
    return tuple(tuple(_guess(combat, stat, enemy_stat, band) for band in Band) for enemy_stat in STATS)


def _guess(combat: Combat, stat: int, enemy_stat: int, band: Band) -> Prospect:
    """A player's feel for the odds: a bell curve round the expected difference in successes."""
    sides = combat.die_sides
    if combat.system == System.AUTO_HIT:
        return Prospect(min(stat / sides, 1.0), min(stat / sides, 1.0))
    hit, block = (max(sides + 1 - target, 0) / sides for target in (success_on(combat, band), defence_on(combat, band)))
    blockers = defence_pool(combat, enemy_stat)
    spread = math.sqrt(stat * hit * (1 - hit) + blockers * block * (1 - block))
    curve = NormalDist(stat * hit - blockers * block, max(spread, 0.01))
    at_least = [1 - curve.cdf(margin - 0.5) for margin in range(1, stat + 1)]
    return Prospect(at_least[0], sum(at_least) if combat.damage == Damage.MARGIN else at_least[0])
