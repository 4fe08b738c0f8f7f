"""What a player knows of the rules: the real attack and the real ranges, tabulated before play."""

import math
from functools import lru_cache
from statistics import fmean

from balance.contract import SetupOdds
from balance.rulesets.starship.rules import OUT_OF_RANGE, STATS, Band, Combat, Rules, attack, band_or_beyond

RINGS = 1024
BANDS = OUT_OF_RANGE + 1


def ring_scale(rules: Rules, diagonal: float, reach: float) -> float:
    """Rings for each square inch, on a table with this diagonal, where the longest move is `reach`."""
    return (RINGS - 2) / min(rules.base_size + reach + rules.long_range, diagonal) ** 2


def ring_at(scale: float, dx: float, dy: float) -> int:
    """Which of `RINGS` rings of equal area round a ship's centre holds a point. It takes no root and no branch."""
    return int(min((dx * dx + dy * dy) * scale, RINGS - 1.0))


@lru_cache(maxsize=256)
def range_finder(rules: Rules, scale: float, reach: float) -> bytes:
    """Two bands for each ring: as the ship stands, and once it has closed by `reach`.

    It goes by a ring's inner edge, and so errs only on the near side.
    """
    gaps = (math.sqrt(ring / scale) - rules.base_size for ring in range(RINGS))
    return bytes(both_bands(band_or_beyond(rules, gap), band_or_beyond(rules, gap - reach)) for gap in gaps)


@lru_cache(maxsize=256)
def stand_offs(rules: Rules, scale: float) -> tuple[float, ...]:
    """For each band, the furthest from an enemy's centre that a ship has that band or a nearer one."""
    bands = [band_now(each) for each in range_finder(rules, scale, 0.0)]
    rings = (max((ring for ring in range(RINGS) if bands[ring] <= band), default=0) for band in Band)
    return tuple(math.sqrt(ring / scale) for ring in rings)


def both_bands(now: int, once_closed: int) -> int:
    return once_closed * BANDS + now


def band_now(bands: int) -> int:
    return bands % BANDS


def band_once_closed(bands: int) -> int:
    return bands // BANDS


@lru_cache(maxsize=256)
def exposures(odds: SetupOdds, combat: Combat, stat: int, hull: int) -> tuple[tuple[float, ...], ...]:
    """The share of a ship's hull that an attack should take, for each hull from 1 up.

    Each row has `BANDS` entries for each attacker's stat in turn.
    """
    prospects = []
    for attacker in STATS:
        attacks = [odds(attack, attacker, stat, band, combat) for band in Band]
        prospects += [(sum(each[points] for points in each if points > 0), each.mean) for each in attacks]
        prospects.append((0.0, 0.0))
    return tuple(tuple(min(chance, damage / left) for chance, damage in prospects) for left in range(1, hull + 1))


@lru_cache(maxsize=256)
def firepower(odds: SetupOdds, combat: Combat) -> dict[int, float]:
    """Each stat's mean damage against that of the average stat: 0.5 is half as much again."""
    damage = {
        stat: fmean(odds(attack, stat, enemy, band, combat).mean for enemy in STATS for band in Band) for stat in STATS
    }
    usual = fmean(damage.values())
    return {stat: damage[stat] / usual - 1.0 if usual else 0.0 for stat in STATS}
