"""What is on and above the table during a game."""

from dataclasses import dataclass, field
from enum import IntEnum

from balance.contract import Counter, Game
from balance.rulesets.crunchzap.rules import Rules, Training
from balance.rulesets.crunchzap.weapons import Weapon
from balance.table import Cloud, Figure, Ground, Shelter


class Place(IntEnum):
    TABLE = 0  # on foot or in a vehicle
    STARSHIP = 1
    GONE = 2  # routed, or killed to the last member


class Action(IntEnum):
    HOLD = 0
    MOVE = 1
    TELEPORT_UP = 2
    TELEPORT_DOWN = 3
    COOL = 4
    HEAL = 5
    RESET_SHIELDS = 6
    RALLY = 7
    AIM = 8
    BOARD = 9
    LEAVE = 10


class Trigger(IntEnum):
    """What forces a morale check."""

    WOUND = 0
    PSYCH_GRENADE = 1
    FAILED_ARMOUR = 2


@dataclass(eq=False)
class WeaponTally:
    uses: Counter
    hits: Counter
    casualties: Counter
    routs: Counter


@dataclass(eq=False)
class Carried:
    """One of a squad's weapons."""

    name: str
    weapon: Weapon
    tally: WeaponTally  # its side's
    ammo: int
    hits: int = 0  # in the present volley


@dataclass(eq=False, kw_only=True)
class SideState:
    name: str
    strength: int  # members at the start
    berths: int  # free places aboard its starship
    squads: list["Squad"] = field(default_factory=list)
    squads_at: list[int]  # how many are in each Place, which `send` keeps true
    is_beaten: bool = True  # it has no squad left in the game
    absent: int = 0  # turns running that ended with none of its squads on the table

    actions: list[Counter]  # by Action
    triggers: list[Counter]  # by Trigger
    results: list[Counter]  # by Morale
    swaps: Counter
    overheats: Counter
    wrecks: Counter


@dataclass(eq=False, kw_only=True)
class Member(Figure):
    """Drawn `DOWN` when wounded, `AWAY` in a vehicle or a starship, `OUT` when killed and `FLED` when routed."""

    offset_x: float  # from the middle of the squad's base
    offset_y: float
    shielded: bool  # it has a shield, and the shield is not fried
    wounded: bool = False
    killed: bool = False
    overheated: bool = False


@dataclass(eq=False, kw_only=True)
class Vehicle(Figure):
    failures: int = 0
    occupied: bool = False


@dataclass(eq=False, kw_only=True)
class Squad(Figure):
    """The base that its members share, which is `STANDING` only while they are on foot."""

    number: int  # its place among all the squads
    army: SideState
    training: Training
    has_shields: bool
    weapons: list[Carried]  # the grenades first
    members: list[Member]  # the leader first
    friends: list["Squad"] = field(default_factory=list)  # those of its side that come after it
    place: Place
    vehicle: Vehicle | None = None  # the one it is in
    shelter: Shelter = Shelter.OPEN  # that it has where it stands, which `muster` keeps true
    pinned: bool = False
    enraged: bool = False  # it is owed an extra activation

    initiative: int = 0  # 0 once it has acted or gone
    swapped: bool = False
    queue: int = 0  # how many of the squads tied with it act before it
    reroll: int = 0

    # Head counts, which `muster` keeps true
    living: int = 0
    wounded: int = 0
    overheated: int = 0
    shielded: int = 0
    shooters: int = 0
    fallen: int = 0  # wounded or killed
    leader_down: bool = False

    casualties: Counter
    wounds: Counter
    routs: Counter


@dataclass(eq=False, kw_only=True)
class Battle(Game):
    rules: Rules
    ground: Ground
    armies: list[SideState] = field(default_factory=list)
    squads: list[Squad] = field(default_factory=list)
    vehicles: list[Vehicle] = field(default_factory=list)
    bases: list[Figure] = field(default_factory=list)  # the squads and the vehicles
    clouds: list[Cloud] = field(default_factory=list)  # none unless a squad carries smoke
    has_enraged: bool = False  # a squad may be owed an extra activation
