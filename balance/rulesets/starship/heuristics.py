"""What a player knows of the rules: the real attack and the real ranges, tabulated before play."""

import math
from dataclasses import dataclass
from functools import lru_cache
from statistics import fmean

from balance.contract import SetupOdds
from balance.rulesets.starship.rules import STATS, Band, Combat, Rules, attack, band_or_beyond

RINGS = 1024


@dataclass(frozen=True)
class Prospect:
    """What an attack does."""

    chance: float  # of any damage
    damage: float  # on average


@dataclass(frozen=True)
class Guns:
    """The attacks of one stat."""

    prospects: tuple[tuple[Prospect, ...], ...]  # by the enemy's stat less 1, and by band
    firepower: float  # its mean damage against that of the average stat: 0.5 is half as much again


@dataclass(frozen=True)
class RangeFinder:
    """Two bands for each of `RINGS` rings of equal area round a ship: as it stands, and once it has closed.

    A look-up has no root to take and no branch. It goes by a ring's inner edge, and so errs only on the near side.
    """

    rings_per_square_inch: float
    bands: bytes  # the second of each pair is in the higher bits


@lru_cache(maxsize=256)
def range_finder(rules: Rules, diagonal: float, reach: float) -> RangeFinder:
    """On a table with this diagonal, for a ship whose longest move is `reach`."""
    scale = (RINGS - 2) / min(rules.base_size + reach + rules.long_range, diagonal) ** 2
    gaps = (math.sqrt(ring / scale) - rules.base_size for ring in range(RINGS))
    pairs = (band_or_beyond(rules, gap) | band_or_beyond(rules, gap - reach) << 2 for gap in gaps)
    return RangeFinder(scale, bytes(pairs))


def rough_bands(finder: RangeFinder, dx: float, dy: float) -> tuple[int, int]:
    """Of a point this far from the ship's centre."""
    pair = finder.bands[int(min((dx * dx + dy * dy) * finder.rings_per_square_inch, RINGS - 1.0))]
    return pair & 3, pair >> 2


@lru_cache(maxsize=256)
def guns_by_stat(odds: SetupOdds, combat: Combat) -> dict[int, Guns]:
    def prospect(stat: int, enemy_stat: int, band: Band) -> Prospect:
        damage = odds(attack, stat, enemy_stat, band, combat)
        return Prospect(sum(chance for points, chance in damage.items() if points > 0), damage.mean)

    tables = {stat: tuple(tuple(prospect(stat, enemy, band) for band in Band) for enemy in STATS) for stat in STATS}
    damage = {stat: fmean(each.damage for row in table for each in row) for stat, table in tables.items()}
    usual = fmean(damage.values())
    return {stat: Guns(tables[stat], damage[stat] / usual - 1.0 if usual else 0.0) for stat in STATS}
