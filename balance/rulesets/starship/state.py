"""What a starship skirmish keeps track of."""

from dataclasses import dataclass, field
from enum import IntEnum

from balance.contract import Counter, Game, Menu
from balance.rulesets.starship.heuristics import Guns, RangeFinder
from balance.rulesets.starship.rules import OUT_OF_RANGE, Rules
from balance.rulesets.starship.tactics import Tactic
from balance.table import HAIR, Figure, Ground, gap_from


@dataclass(eq=False, kw_only=True)
class Ship(Figure):
    place: int = 0  # in its fleet
    stat: int
    hull: int
    most_steps: int
    reach: float  # its longest move
    hold: int  # the crates it can carry
    cargo: int = 0
    acted: bool = False
    casualties: Counter
    kills: Counter
    crates_scored: Counter


@dataclass(frozen=True)
class Edge:
    """A table edge. A base that touches it has its centre where `x * inward_x + y * inward_y == level`."""

    inward_x: float
    inward_y: float
    level: float


@dataclass(eq=False, kw_only=True)
class SideState:
    name: str
    ships: list[Ship]
    home: Edge
    ships_left: int
    aboard: int = 0  # crates
    attacks: list[Counter]  # by band
    damage: Counter
    steps: Counter
    crates_loaded: Counter
    crates_lost: Counter
    crates_scored: Counter


class Errand(IntEnum):
    FETCH = 0
    DELIVER = 1
    HUNT = 2


class Move(IntEnum):
    """What a move is for. The first three are the bands of the best attack that it offers."""

    TO_SHORT_RANGE = 0
    TO_MEDIUM_RANGE = 1
    TO_LONG_RANGE = 2
    NO_ATTACK = 3
    LOAD = 4
    DELIVER = 5


class Target(IntEnum):
    EMPTY = 0
    LADEN = 1
    HOLD_FIRE = 2


@dataclass(eq=False)
class Contact:
    """A ship as the players see it. Both can work this out from the table, so they share one for each ship."""

    ship: Ship
    guns: Guns
    ranges: RangeFinder
    hauling: bool = False  # it last made for the base or for home
    mark: int = -1  # the place of the enemy that it could harm most after a full move, if any
    threat: float = 0.0  # that harm
    opening: float = 0.0  # its threat when the turn began
    danger: float = 0.0  # the threats of the enemies that mark it and have yet to act
    # For the acting enemy, by band and then out of range: what attacking this ship is worth, and what it can do back.
    gain: list[float] = field(default_factory=lambda: [0.0] * (OUT_OF_RANGE + 1))
    risk: list[float] = field(default_factory=lambda: [0.0] * (OUT_OF_RANGE + 1))


@dataclass(eq=False)
class Course:
    """A move that a player is thinking of."""

    x: float = 0.0
    y: float = 0.0
    steps: int = 0
    unarmed: float = 0.0  # its worth without the attack
    at_best: float = 0.0  # and with it, if no asteroid is in the way


@dataclass(eq=False, kw_only=True)
class Admiral:
    """What a side's player has to hand. No rule reads it."""

    tactic: Tactic
    ships: Menu
    errands: Menu
    quarries: Menu
    moves: Menu
    targets: Menu
    fleet: list[Contact]
    enemies: list[Contact]
    progress: int = 0  # all the damage and deliveries that it has seen
    last_stir: int = 0  # the turn of the latest
    # For the acting ship:
    contacts: list[Contact]  # the enemies left come first
    contact_count: int = 0
    goal_x: float = 0.0
    goal_y: float = 0.0
    courses: list[Course]
    course_count: int = 0
    aim: int = 0  # the place in `contacts` of the target that it moved for


@dataclass(eq=False, kw_only=True)
class Battle(Game):
    figures: list[Figure]
    rules: Rules
    ground: Ground
    fleets: list[SideState]
    base: Figure  # the asteroid base, which is on the table only in pickup
    crates: int  # still on the base
    players: list[Admiral]


def inches_from(edge: Edge, x: float, y: float) -> float:
    """How far a base at this point is from touching the edge."""
    return x * edge.inward_x + y * edge.inward_y - edge.level


def touches_base(game: Battle, ship: Ship, x: float, y: float) -> bool:
    return gap_from(x, y, ship, game.base) <= HAIR
