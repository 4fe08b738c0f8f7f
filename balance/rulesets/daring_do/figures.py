"""The figures, and how they stand to each other."""

import math
from dataclasses import dataclass

from balance.contract import Counter
from balance.rulesets.daring_do.rules import Profile, Rules
from balance.rulesets.daring_do.weapons import Weapon
from balance.table import HAIR, NOWHERE, Figure, Ground, Shelter, State, is_sheltered, section_at, shelter_at
from balance.table.cover import in_lee, lee_at

TOUCHING = 1e-6  # bases this close are in contact


@dataclass(eq=False)
class Arm:
    """A weapon as one side carries it."""

    weapon: Weapon
    number: int  # among the weapons that are on the table
    shots: Counter
    kills: Counter


@dataclass(eq=False)
class Extent:
    """A rectangle round every base that a side has had on the table. It spares most looks at each of its figures."""

    west: float = math.inf
    east: float = -math.inf
    south: float = math.inf
    north: float = -math.inf


@dataclass(eq=False, kw_only=True)
class Combatant(Figure):
    number: int = 0  # its place in `Battle.figures`
    profile: Profile
    ground: Ground
    extent: Extent  # its side's
    move: float
    die: int  # its skill die
    fights: bool  # in melee
    arms: list[Arm]  # its gun, if it has one, and then what it may use in place of the first
    has_gun: bool
    has_smoke: bool
    shelter: Shelter = Shelter.OPEN
    lee_x: float = 0.0  # these three are its `lee_at`
    lee_y: float = 0.0
    exposure: float = 1.0
    section: int = NOWHERE  # of the building that it is in
    fallen: bool = False  # a casualty of this shooting phase, not yet removed
    shaken: bool = False  # it will be pinned when this shooting phase ends
    pinned: bool = False
    threw_smoke: bool = False  # in this phase, in place of its first gun
    casualties: Counter
    kills: Counter


def has_cover(figure: Combatant, from_x: float, from_y: float) -> bool:
    return is_sheltered(figure.ground, figure.shelter, figure.x, figure.y, from_x, from_y)


def seems_covered(figure: Combatant, from_x: float, from_y: float) -> bool:
    """As players judge it."""
    return in_lee(figure.lee_x, figure.lee_y, figure.exposure, from_x - figure.x, from_y - figure.y)


def in_melee(figure: Combatant, enemy: Combatant) -> bool:
    dx, dy, touch = enemy.x - figure.x, enemy.y - figure.y, figure.radius + enemy.radius + TOUCHING
    return dx * dx + dy * dy <= touch * touch and enemy.state == State.STANDING and figure.fights and enemy.fights


def in_range(shooter: Combatant, target: Combatant, inches: float) -> bool:
    dx, dy, reach = target.x - shooter.x, target.y - shooter.y, inches + shooter.radius + target.radius + HAIR
    return dx * dx + dy * dy <= reach * reach


def may_reach(extent: Extent, x: float, y: float, inches: float) -> bool:
    """False only if none of the side's bases is this near the point."""
    dx, dy = max(max(extent.west - x, x - extent.east), 0.0), max(max(extent.south - y, y - extent.north), 0.0)
    return dx * dx + dy * dy <= (inches + 2.0 * TOUCHING) * (inches + 2.0 * TOUCHING)


def in_line_of_fire(rules: Rules, shooter: Combatant, figure: Combatant) -> bool:
    """Whether a burst rolls against this figure if it is within the radius."""
    may_be_hit = (figure.side != shooter.side) | rules.repeater_hits_friends
    return may_be_hit & (figure.state == State.STANDING) & (figure is not shooter)


def take_in(figure: Combatant) -> None:
    """Widen its side's extent to its base."""
    extent, x, y, radius = figure.extent, figure.x, figure.y, figure.radius
    extent.west, extent.east = min(extent.west, x - radius), max(extent.east, x + radius)
    extent.south, extent.north = min(extent.south, y - radius), max(extent.north, y + radius)


def take_cover(figure: Combatant) -> None:
    """Call it wherever the figure comes to stand."""
    x, y = figure.x, figure.y
    take_in(figure)
    figure.shelter = shelter_at(figure.ground, x, y)
    figure.lee_x, figure.lee_y, figure.exposure = lee_at(figure.ground, x, y)
    figure.section = section_at(figure.ground, x, y) if figure.shelter == Shelter.ALL_ROUND else NOWHERE
