"""The odds that players go by. They come from solving the game's own rolls, so they follow any change of rule."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import product

from balance.contract import SetupOdds
from balance.rulesets.crunchzap.rules import (
    Harm,
    Morale,
    Rules,
    Training,
    armour_holds,
    morale_modifier,
    roll_damage,
    roll_morale,
    roll_to_hit,
    shot_modifier,
)
from balance.rulesets.crunchzap.weapons import Weapon

_BOTH = (False, True)


@dataclass(frozen=True)
class HitOdds:
    """The chance of each roll to hit."""

    open: float
    cover: float
    aimed_open: float
    aimed_cover: float


@dataclass(frozen=True)
class WeaponOdds:
    steady: HitOdds
    pinned: HitOdds
    # The wounds that one member would deal if all its shots hit: with no shield in the way, a shield, and armour.
    bare: float
    shielded: float
    armoured: float
    shield_saves: float  # the wounds that a shield stops of one hit
    overheats: float  # the chance that one member's use of it does


_NO_HITS = HitOdds(0.0, 0.0, 0.0, 0.0)
UNARMED = WeaponOdds(_NO_HITS, _NO_HITS, 0.0, 0.0, 0.0, 0.0, 0.0)


@dataclass(frozen=True)
class CheckOdds:
    routs: float
    fails: float  # routs or pins


def hits_of(odds: WeaponOdds, pinned: bool) -> HitOdds:
    return odds.pinned if pinned else odds.steady


def hit_chance(hits: HitOdds, aimed: bool, cover: bool) -> float:
    if aimed:
        return hits.aimed_cover if cover else hits.aimed_open
    return hits.cover if cover else hits.open


def check_of(checks: tuple[CheckOdds, ...], casualties: int, leader_down: bool, pinned: bool) -> CheckOdds:
    return checks[min(4 * casualties, len(checks) - 4) + 2 * leader_down + pinned]


@lru_cache(maxsize=1024)
def weapon_odds(odds: SetupOdds, rules: Rules, weapon: Weapon, training: Training) -> WeaponOdds:
    hits = []
    for pinned, aimed, cover in product(_BOTH, repeat=3):
        rolls = odds(roll_to_hit, rules, weapon, shot_modifier(rules, weapon, training, aimed, cover, pinned))
        hits.append(sum(chance for (hit, _), chance in rolls.items() if hit))
    harms = [odds(roll_damage, rules, weapon, shielded, False) for shielded in _BOTH]
    bare, shielded = (harm[Harm.WOUNDED] + 2 * harm[Harm.KILLED] for harm in harms)
    armoured, most = odds(armour_holds, rules, weapon)[False], weapon.shots * weapon.damage
    stays_cool = sum(chance for (_, overheats), chance in rolls.items() if not overheats) ** weapon.shots
    wounds = most * bare, most * shielded, most * armoured
    return WeaponOdds(HitOdds(*hits[:4]), HitOdds(*hits[4:]), *wounds, bare - shielded, 1.0 - stays_cool)


@lru_cache(maxsize=1024)
def check_odds(odds: SetupOdds, rules: Rules, training: Training, members: int) -> tuple[CheckOdds, ...]:
    """For `check_of`. The table ends where a rout is certain."""
    checks: list[CheckOdds] = []
    for casualties in range(members + 1):
        for leader_down, pinned in product(_BOTH, repeat=2):
            modifier = morale_modifier(rules, training, pinned, casualties, leader_down)
            results = odds(roll_morale, rules, modifier, pinned)
            checks.append(CheckOdds(results[Morale.ROUTED], results[Morale.ROUTED] + results[Morale.PINNED]))
        if all(check.routs == 1 for check in checks[-4:]):
            break
    return tuple(checks)
