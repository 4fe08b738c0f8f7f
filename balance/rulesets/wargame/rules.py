"""What a scenario may say about the rules, a unit, a weapon, a condition and an objective."""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import Annotated

from balance.contract import MOST_FIGURES, Range, Stats, Weapons, assumed, setting
from balance.contract.stats import Conditions, Expression

LONGEST = 10_000


class TurnOrder(IntEnum):
    SIDES = 0
    UNITS = 1
    INITIATIVE = 2
    BAG = 3
    SIMULTANEOUS = 4


class Victory(IntEnum):
    LAST_STANDING = 0
    POINTS = 1
    BREAK_POINT = 2
    OBJECTIVES = 3
    CARRY = 4


class Excess(IntEnum):
    CARRIED = 0
    LOST = 1


class Fired(IntEnum):
    ONE = 0
    ALL = 1


class StrikeBack(IntEnum):
    NEVER = 0
    AFTER = 1
    TOGETHER = 2


class Shock(IntEnum):
    """What a squad has suffered. Each implies those before it."""

    HIT = 0
    WOUND = 1
    CASUALTY = 2
    HALF = 3  # a casualty that leaves it at half strength or less


class Scoring(IntEnum):
    EACH_TURN = 0
    END = 1


class Stops(IntEnum):
    NOTHING = 0
    MOVE = 1
    ATTACK = 2
    ALL = 3


@dataclass(frozen=True)
class Procedure:
    """The rules that the game looks at as it plays."""

    turn_order: Annotated[TurnOrder, assumed("Who acts when in a turn.")] = TurnOrder.SIDES
    excess: Annotated[Excess, assumed("Whether wounds beyond a figure's last go on to its squad.")] = Excess.CARRIED
    weapons_used: Annotated[Fired, assumed("How many of its weapons a figure attacks with.")] = Fired.ONE
    move_and_fire: Annotated[bool, assumed("A squad may shoot after it moves.")] = True
    split_fire: Annotated[bool, assumed("A squad's figures may shoot at different squads.")] = True
    shoot_into_melee: Annotated[bool, assumed("A squad in melee may be shot at.")] = False
    friendly_fire: Annotated[bool, assumed("A blast attacks friends too.")] = True
    reach: Annotated[float, assumed("A charge that ends this near starts a melee.", 0, LONGEST, (0.0, 2.0))] = 1.0
    strike_back: Annotated[StrikeBack, assumed("When a squad answers an attack in melee.")] = StrikeBack.NEVER
    morale_when: Annotated[Shock, assumed("What makes a squad test its morale.")] = Shock.WOUND
    panic_range: Annotated[float, setting("Friends this near a casualty test too, if it is not 0.", 0, LONGEST)] = 0.0
    scoring: Annotated[Scoring, assumed("When held objectives give their points.")] = Scoring.EACH_TURN
    draw_on_time: Annotated[bool, assumed("A game that times out is drawn, and not won by the side ahead.")] = False


@dataclass(frozen=True)
class Rules:
    """A stat that is given here holds for every unit and weapon that does not give its own."""

    shoot: Annotated[Expression, setting("The wounds of one figure's shooting, or with `damage` its hits.")] = "none"
    melee: Annotated[Expression, setting("The wounds of one figure's melee, or with `damage` its hits.")] = "none"
    damage: Annotated[Expression, setting("The wounds of each hit.")] = "none"
    morale: Annotated[Expression, setting("True when a squad passes its morale test.")] = "none"
    failed_morale: Annotated[Conditions, setting("What a failed test puts on a squad. With none, it flees.")] = ()
    initiative: Annotated[Expression, setting("Under `initiative`, each squad's roll. The highest acts first.")] = (
        "none"
    )
    charge: Annotated[Expression, setting("How much further than its move a squad charges.")] = "none"
    run: Annotated[Expression, setting("How much further a squad moves if it gives up its attack.")] = "none"
    first: Annotated[str, setting("The side that starts, or `roll`.")] = "roll"
    victory: Annotated[
        Victory | None, setting("Unless given, by any objectives, or else as the last side standing.")
    ] = None
    break_point: Annotated[float | None, setting("A side loses once this share of its figures is gone.", 0.01, 1)] = (
        None
    )
    turn_limit: Annotated[
        int | None, setting("Unless given, 6 for points or objectives, and otherwise 30.", 1, 100_000)
    ] = None
    procedure: Procedure = field(default_factory=Procedure)
    stats: Stats = field(default_factory=Stats)


@dataclass(frozen=True)
class Profile:
    move: Annotated[float, setting("How far it moves in a turn. With 0 it never does.", 0, LONGEST)] = 6.0
    wounds: Annotated[int, setting("The wounds that put one figure out.", 1, 1000)] = 1
    weapons: Annotated[Weapons, setting("What each figure carries.")] = ()
    range: Annotated[Range | None, setting("How far it shoots with no weapon, on its own stats.", 0, LONGEST)] = None
    squad: Annotated[int | None, setting("The figures that act together: all, unless given.", 1, MOST_FIGURES)] = None
    base: Annotated[float, setting("The width of a figure's base.", 0.01, LONGEST)] = 1.0
    stats: Stats = field(default_factory=Stats)


@dataclass(frozen=True)
class WeaponProfile:
    range: Annotated[Range | None, setting("How far it shoots, from base to base.", 0, LONGEST)] = None
    blast: Annotated[float, setting("It attacks every figure this near its target too.", 0, LONGEST)] = 0.0
    ammo: Annotated[int | None, setting("How often a figure can use it in a game: no limit, unless given.", 0)] = None
    move_or_fire: Annotated[bool, setting("It cannot shoot after a move.")] = False
    inflicts: Annotated[Conditions, setting("What a hit puts on the target's squad.")] = ()
    points: Annotated[float, setting("What it adds to its figure's victory points.", 0)] = 0.0
    stats: Stats = field(default_factory=Stats)


@dataclass(frozen=True)
class ConditionProfile:
    """Its stats are added to the squad's, and to those of the squad's weapons."""

    turns: Annotated[int, setting("It lasts for this many of the squad's activations.", 1, 100_000)] = 1
    stops: Annotated[Stops, setting("What the squad cannot do.")] = Stops.NOTHING
    move: Annotated[float, setting("Added to the squad's move.", -LONGEST, LONGEST)] = 0.0
    harm: Annotated[Expression, setting("The wounds that the squad takes as each activation starts.")] = "none"
    resist: Annotated[Expression, setting("True when the squad avoids it.")] = "none"
    recover: Annotated[Expression, setting("True when the squad shakes it off as an activation starts.")] = "none"
    stats: Stats = field(default_factory=Stats)


@dataclass(frozen=True)
class ObjectiveProfile:
    radius: Annotated[float, setting("A figure this near holds it, or picks it up.", 0, LONGEST)] = 3.0
    points: Annotated[int, setting("The victory points that it gives.", 1, 1_000_000)] = 1
    burden: Annotated[float, setting("Taken from the move of the squad that carries it.", 0, LONGEST)] = 0.0
