"""The players' working data. No rule reads it."""

from dataclasses import dataclass
from enum import IntEnum

from balance.contract import Menu
from balance.rulesets.crunchzap.odds import CheckOdds, WeaponOdds
from balance.rulesets.crunchzap.state import Battle, Carried, Squad
from balance.rulesets.crunchzap.tactics import Tactic
from balance.table import Shelter

UNKNOWN = -1  # in place of a view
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


@dataclass(eq=False, kw_only=True)
class Appraisal:
    """What players make of a squad. `heuristics.size_up` brings it up to date."""

    squad: Squad
    guns: list[Arm]
    grenades: list[Arm]
    gun_range: float  # the longest
    reach: float  # of any weapon that rolls to hit
    plain_gun: WeaponOdds | None  # the longest, if it only wounds and never runs out. This is a short cut
    other_reach: float  # beyond this, no other weapon counts
    checks: tuple[CheckOdds, ...]

    # The shares of hits on it that would meet no shield, a shield, and armour
    bare: float = 0.0
    shielded: float = 0.0
    armoured: float = 0.0
    frailty: float = 0.0  # how near it is to breaking
    last_target: Squad | None = None

    # What it sees is kept until it, or the other squad, moves
    x: float = -1.0
    y: float = -1.0
    can_hide: bool = True
    shelter: Shelter = Shelter.OPEN
    views: list[int]  # by the other squad's number

    # As the enemy squad that is acting sees it
    appeal: float = 1.0  # multiplies the worth of shots at it
    guns_feared: float = 0.0  # its shooters, weighted by how likely they are to fire at that squad
    threat: float = 0.0  # the wounds that it could deal after a move
    threat_range: float = 0.0
    least_cost: float = 0.0  # of being within that


@dataclass(eq=False, kw_only=True)
class Player:
    tactic: Tactic
    foes: list[Appraisal]

    actions: Menu
    landings: Menu
    targets: Menu
    guns: Menu
    grenades: Menu
    swaps: Menu

    last_shot: int = 0  # the turn in which its side last had a target

    # For the present activation
    haste: float = 0.0  # the worth of a full move towards the enemy
    patience: float = 1.0  # the share of its caution that is left
    quarry: Squad | None = None  # the nearest enemy
    most_in_open: float = 0.0  # no place can offer a better exchange of fire than these
    most_in_cover: float = 0.0


@dataclass(eq=False, kw_only=True)
class Match(Battle):
    """A battle with its players."""

    players: list[Player]
    appraisals: list[Appraisal]  # by the squads' numbers
