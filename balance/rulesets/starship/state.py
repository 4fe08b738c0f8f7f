"""What a starship skirmish keeps track of."""

from dataclasses import dataclass
from enum import IntEnum

from balance.contract import Counter, Game, Menu
from balance.rulesets.starship.rules import Rules
from balance.rulesets.starship.tactics import Tactic
from balance.table import HAIR, Figure, Ground, gap_from
from balance.table.sides import Edge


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


@dataclass(eq=False, kw_only=True)
class SideState:
    name: str
    ships: list[Ship]
    home: Edge  # where the centre of a base that touches its own edge is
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
    """What a move is for. The first three are the bands of the attack that it offers on the quarry."""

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
    bands: bytes  # by ring: see `range_finder`
    pace: float  # the steps that it takes to fly an inch further
    column: int  # where its attacks begin in an enemy's `exposure`
    firepower: float
    exposures: tuple[tuple[float, ...], ...]  # by hull
    exposure: tuple[float, ...]  # at its present hull
    hauling: bool = False  # it last made for the base or for home
    # The two enemies that it could harm most after a full move: see `spot`.
    mark: int = 0
    next_mark: int = 0
    opening: int = 0  # its mark when the turn began
    danger: int = 0  # the sum of the marks on it, of enemies that have yet to act
    worth: float = 1.0  # as a target for the acting enemy
    idle: int = 0  # activations since it had a target


@dataclass(eq=False)
class Squadron:
    """A fleet as the players see it."""

    contacts: list[Contact]  # the ships left come first
    left: int
    by_place: list[Contact]
    waiting: list[Contact]  # room for those that have yet to act
    heeded: int  # by the acting enemy: see `bring_forward`


@dataclass(eq=False)
class Log:
    """What both players have noticed of the game so far."""

    turn: int = 0
    progress: int = 0  # all the damage, losses and deliveries
    last_stir: int = 0  # the turn of the latest


@dataclass(eq=False)
class Sightline:
    """At first it is off the table."""

    x: float = -1.0
    y: float = -1.0
    to_x: float = -1.0
    to_y: float = -1.0


@dataclass(eq=False)
class Course:
    """A move that a player is thinking of."""

    x: float = 0.0
    y: float = 0.0
    steps: int = 0
    band: int = 0  # of the attack on the quarry
    gain: float = 0.0  # from that attack
    worth: float = 0.0  # in all, until it is found to be blocked


@dataclass(eq=False, kw_only=True)
class Admiral:
    """What a side's player has to hand. No rule reads it."""

    tactic: Tactic
    ships: Menu
    errands: Menu
    quarries: Menu
    moves: Menu
    targets: Menu
    fleet: Squadron
    enemies: Squadron
    log: Log
    ring_scale: float  # see `ring_at`
    stand_offs: tuple[float, ...]  # by band
    sighted: Sightline
    # For the acting ship:
    quarry: int = 0  # among the enemies' contacts
    prize: float = 0.0  # for destroying it
    pull: float = 0.0  # towards it, for each inch
    goal_x: float = 0.0
    goal_y: float = 0.0
    courses: list[Course]
    course_count: int = 0


@dataclass(eq=False, kw_only=True)
class Battle(Game):
    figures: list[Figure]
    rules: Rules
    ground: Ground
    fleets: list[SideState]
    base: Figure  # the asteroid base, which is on the table only in pickup
    crates: int  # still on the base
    players: list[Admiral]


def touches_base(game: Battle, ship: Ship, x: float, y: float) -> bool:
    return gap_from(x, y, ship, game.base) <= HAIR
