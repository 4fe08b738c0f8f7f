"""What a game of Daring-Do keeps track of."""

from dataclasses import dataclass

from balance.contract import Counter, Game
from balance.rulesets.daring_do.heuristics import Rating
from balance.rulesets.daring_do.rules import Profile, Rules, Weapon, repeater_hit_on
from balance.rulesets.daring_do.tactics import Tactic
from balance.table import NOWHERE, Figure, Ground, Shelter, State, is_sheltered, section_at, shelter_at

NONE = -1  # in place of a figure's index
TOUCHING = 1e-6  # bases this close are in contact
WEAPONS = tuple(weapon for weapon in Weapon if weapon != Weapon.NONE)
AT_BUILDING = len(WEAPONS)  # a destroyer's shots at buildings are counted apart, after the weapons


@dataclass(eq=False, kw_only=True)
class Combatant(Figure):
    profile: Profile
    ground: Ground
    move: float
    die: int  # its skill die
    fights: bool  # in melee
    shelter: Shelter = Shelter.OPEN
    section: int = NOWHERE  # of the building that it is in
    fallen: bool = False  # a casualty of this shooting phase, not yet removed
    casualties: Counter
    kills: Counter

    # What the players make of it.
    rating: Rating
    worth: float = 1.0  # as a target, to the other side
    luck: float = 0.0  # drawn each turn, to settle close choices
    survival: float = 1.0  # its chance against the shots declared at it in this phase
    crowd: int = 0  # friends that a blast on it would catch
    roommates: int = 0  # friends in its section
    mark: int = NONE  # the enemy that it last shot at


@dataclass(eq=False, kw_only=True)
class SideState:
    name: str
    tactic: Tactic
    figures: list[Combatant]
    left: int
    has_blasts: bool
    moved: int = 0  # figures whose turn to move has come, in this phase
    shots: list[Counter]  # by weapon, and then AT_BUILDING
    kills: list[Counter]
    melee_kills: Counter
    repeater_inches: Counter
    charges: Counter
    buildings_entered: Counter


@dataclass(eq=False)
class Plan:
    """The move that a figure is planning: what it watches, what draws it, and the best goal found so far."""

    watched: list[int]  # enemies, its quarry, and one more or NONE
    caution: float = 0.0
    pull: float = 0.0  # for each inch nearer the furthest point of its advance
    ahead_x: float = 0.0
    ahead_y: float = 0.0
    x: float = 0.0
    y: float = 0.0
    score: float = 0.0


@dataclass(eq=False)
class Aim:
    """The shot that a figure declares."""

    target: int = NONE
    weapon: Weapon = Weapon.NONE
    at_building: bool = False
    radius: int = 0


@dataclass(eq=False, kw_only=True)
class Battle(Game):
    figures: list[Combatant]
    rules: Rules
    armies: list[SideState]
    plan: Plan
    aim: Aim


def has_cover(figure: Combatant, from_x: float, from_y: float) -> bool:
    return is_sheltered(figure.ground, figure.shelter, figure.x, figure.y, from_x, from_y)


def in_melee(figure: Combatant, enemy: Combatant) -> bool:
    dx, dy, touch = enemy.x - figure.x, enemy.y - figure.y, figure.radius + enemy.radius + TOUCHING
    return dx * dx + dy * dy <= touch * touch and enemy.state == State.STANDING and figure.fights and enemy.fights


def needed(rules: Rules, shooter: Combatant, target: Combatant, radius: int) -> int:
    """The roll that hits, given who has cover from whom."""
    shooter_cover, target_cover = has_cover(shooter, target.x, target.y), has_cover(target, shooter.x, shooter.y)
    return repeater_hit_on(rules, shooter_cover, target_cover, radius)


def in_line_of_fire(rules: Rules, shooter: Combatant, figure: Combatant) -> bool:
    """Whether a repeater rolls against this figure if it is within the radius."""
    if figure.state != State.STANDING or figure is shooter:
        return False
    return figure.side != shooter.side or rules.repeater_hits_friends


def take_cover(figure: Combatant) -> None:
    """Call it wherever the figure comes to stand."""
    figure.shelter = shelter_at(figure.ground, figure.x, figure.y)
    figure.section = section_at(figure.ground, figure.x, figure.y) if figure.shelter == Shelter.ALL_ROUND else NOWHERE
