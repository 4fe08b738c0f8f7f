"""What a starship skirmish keeps track of."""

from dataclasses import dataclass, field
from enum import IntEnum

from balance.contract import Counter, Game, Menu
from balance.rulesets.starship.heuristics import BANDS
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
    bands: bytes  # by ring: see `range_finder`
    firepower: float
    exposures: tuple[tuple[float, ...], ...]  # by hull
    exposure: tuple[float, ...]  # at its present hull
    hauling: bool = False  # it last made for the base or for home
    # The two enemies that it could harm most after a full move: see `spot`.
    mark: int = 0
    next_mark: int = 0
    opening: float = 0.0  # its threat when the turn began
    # For the acting enemy:
    worth: float = 1.0  # as a target
    temptation: float = 0.0  # as a quarry
    stakes: list[int] = field(default_factory=lambda: [0] * BANDS**2)  # by `both_bands`: see `gain_of`


@dataclass(eq=False)
class Squadron:
    """A fleet as the players see it."""

    contacts: list[Contact]  # the ships left come first
    left: int
    by_place: list[Contact]
    danger: list[float]  # by place: the threats of the enemies that mark the ship and have yet to act


@dataclass(eq=False)
class Log:
    """What both players have noticed of the game so far."""

    turn: int = 0
    progress: int = 0  # all the damage, losses and deliveries
    last_stir: int = 0  # the turn of the latest


@dataclass(eq=False)
class Course:
    """A move that a player is thinking of."""

    x: float = 0.0
    y: float = 0.0
    steps: int = 0
    stakes: int = 0  # their sum over the enemies
    best_stake: int = 0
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
    fleet: Squadron
    enemies: Squadron
    log: Log
    ring_scale: float  # see `ring_at`
    # For the acting ship:
    heeded: int = 0  # how many of the enemies' contacts its move is weighed against
    goal_x: float = 0.0
    goal_y: float = 0.0
    prize: int = 0  # the crates aboard its quarry
    zeal: float = 1.0  # how much of its aggression it keeps
    courses: list[Course]
    course_count: int = 0
    likeliest: int = 0  # of the courses
    aim: int = 0  # the contact that it moved for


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
