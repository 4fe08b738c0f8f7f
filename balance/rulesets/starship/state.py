"""What a starship skirmish keeps track of."""

from dataclasses import dataclass, field

from balance.contract import Counter, Game
from balance.rulesets.starship.heuristics import Prospect
from balance.rulesets.starship.rules import Band, Rules
from balance.rulesets.starship.tactics import Tactic
from balance.table import HAIR, Figure, Ground, gap_from


@dataclass(eq=False, kw_only=True)
class Ship(Figure):
    stat: int
    hull: int
    most_steps: int
    reach: float  # its longest move
    hold: int  # the crates it can carry
    cargo: int = 0
    acted: bool = False
    urgency: float = 0.0  # the most urgent ship of a fleet acts next
    prospects: tuple[tuple[Prospect, ...], ...]  # of its attacks, by the enemy's stat less 1 and by band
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
    tactic: Tactic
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


@dataclass(eq=False)
class Contact:
    """An enemy as the acting ship weighs it: by band, what attacking it is worth and what it could do in return."""

    ship: Ship
    gain: list[float] = field(default_factory=lambda: [0.0] * len(Band))
    risk: list[float] = field(default_factory=lambda: [0.0] * len(Band))


@dataclass(eq=False)
class Plan:
    """The move that the acting ship is planning: what draws it, and the best end found so far."""

    goal_x: float = 0.0
    goal_y: float = 0.0
    pull: float = 0.0  # for each inch nearer the goal
    hauling: bool = False
    x: float = 0.0
    y: float = 0.0
    steps: int = 0
    score: float = 0.0


@dataclass(eq=False, kw_only=True)
class Battle(Game):
    figures: list[Figure]
    rules: Rules
    ground: Ground
    fleets: list[SideState]
    base: Figure  # the asteroid base, which is on the table only in pickup
    crates: int  # still on the base
    quiet_turns: int = 0  # since the last damage or delivery
    plan: Plan
    contacts: list[Contact]
    contact_count: int = 0


def inches_from(edge: Edge, x: float, y: float) -> float:
    """How far a base at this point is from touching the edge."""
    return x * edge.inward_x + y * edge.inward_y - edge.level


def touches_base(game: Battle, ship: Ship, x: float, y: float) -> bool:
    return gap_from(x, y, ship, game.base) <= HAIR
