"""The players' working data. No rule reads it."""

from dataclasses import dataclass, field
from enum import IntEnum

from balance.contract import Menu
from balance.rulesets.crunchzap.odds import CheckOdds, HitOdds, WeaponOdds
from balance.rulesets.crunchzap.state import Battle, Carried, Squad
from balance.rulesets.crunchzap.tactics import Tactic
from balance.table import Shelter
from balance.table.ground import BEARINGS, Spot

FAR = 1e9  # as a length, beyond every range
NO_GRENADE = 0  # the first kind on the menu of grenades


class Landing(IntEnum):
    IN_COVER = 0
    NEAR_ENEMY = 1
    ELSEWHERE = 2


@dataclass(eq=False)
class Arm:
    """A squad's weapon, as players know it."""

    carried: Carried
    odds: WeaponOdds
    kind: int  # on its side's menu of guns or of grenades
    only_wounds: bool  # it has no effect and no blast


@dataclass(eq=False)
class Sightline:
    """From a squad to an enemy. It is kept until one of them moves, and means nothing unless both are on the table."""

    foe: "Appraisal"
    away: float = FAR
    sighted: float = FAR  # the same, but `FAR` unless they see each other
    cover: bool = False  # the enemy's
    covered: bool = False  # the squad's own


@dataclass(eq=False, kw_only=True)
class Appraisal:
    """What players make of a squad. `heuristics.size_up` brings it up to date after any change."""

    squad: Squad
    rank: int  # its place among its side's squads, and so among each enemy's `lines`
    lines: list[Sightline] = field(default_factory=list)
    guns: list[Arm]
    grenades: list[Arm]
    gun_range: float  # the longest
    throw_range: float  # the longest, or `FAR` with smoke, which needs no target
    reach: float  # of any weapon that rolls to hit, and a hair more
    checks: tuple[CheckOdds, ...]
    # Short cuts. Beyond `mixed_reach` only the longest gun counts, if it does no more than wound.
    long_gun: WeaponOdds
    mixed_reach: float
    long_gun_only: bool  # it has no other gun
    relies_on_it: bool  # nor a grenade that wounds
    has_blast: bool
    shares: tuple[float, ...]  # 1 over each number of members

    # The shares of hits on it that would meet no shield, a shield, and armour
    bare: float = 0.0
    shielded: float = 0.0
    armoured: float = 0.0
    frailty: float = 0.0  # how near it is to breaking
    hits: HitOdds  # of its long gun
    lure: float = 1.0  # its `appeal` once it has acted
    threat_range: float = 0.0  # its reach after a move
    last_target: Squad  # itself, if it had none
    # Where its lines were drawn from
    x: float = FAR
    y: float = FAR
    shelter: Shelter = Shelter.OPEN
    to_cover: float = FAR  # from there to the nearest other place in cover

    # As the enemy squad that is acting sees it
    appeal: float = 1.0  # multiplies the worth of shots at it
    guns_feared: float = 0.0  # its shooters, weighted by how likely they are to fire at that squad
    hit_dealt: float = 0.0  # the worth of one hit on it with that squad's long gun
    hits_taken: float = 0.0  # the cost if all its own long guns hit
    threat: float = 0.0  # the wounds that it could deal after a move


@dataclass(eq=False, kw_only=True)
class Commander:
    tactic: Tactic

    actions: Menu
    landings: Menu
    targets: Menu
    guns: Menu
    grenades: Menu
    swaps: Menu

    compass: tuple[Spot, ...] = BEARINGS
    last_shot: int = 0  # the turn in which its side last had a target

    # For the present activation
    haste: float = 0.0  # the worth of a full move towards the enemy
    patience: float = 1.0  # the share of its caution that is left
    risk_cost: float = 0.0  # of each wound that it expects where it stands
    threat_cost: float = 0.0  # and of each that enemies could deal by moving
    quarry: Sightline | None = None  # to the nearest enemy
    stand_off: float = 0.0
    to_go: float = 0.0  # the squad's `marches`


@dataclass(eq=False, kw_only=True)
class Match(Battle):
    """A battle with its players."""

    players: list[Commander] = field(default_factory=list)
    appraisals: list[Appraisal] = field(default_factory=list)  # by the squads' numbers
    is_watchful: bool = False  # a variant of the turn may change any squad at any time, so players keep nothing
