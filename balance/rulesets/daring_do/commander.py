"""What a side's player has to hand: its tactic, its menus of options and its working notes."""

from dataclasses import dataclass
from enum import IntEnum

from balance.contract import Menu
from balance.dice import Dice
from balance.rulesets.daring_do.figures import Combatant
from balance.rulesets.daring_do.heuristics import COVERS, Matchup, Rating
from balance.rulesets.daring_do.hideouts import Hideouts
from balance.rulesets.daring_do.tactics import Tactic
from balance.table import HAIR, Cloud, State
from balance.table.ground import BEARINGS, Spot

NONE = -1  # in place of a figure's number
AT_BUILDING = 0  # the first kind of shot. The others are the weapons on the table
BURSTS = ("one_figure", "one_inch", "two_inches", "wider")


class Move(IntEnum):
    STAY = 0
    TAKE_COVER = 1
    ADVANCE = 2
    CHARGE = 3
    SWERVE = 4
    FALL_BACK = 5
    WANDER = 6


class Screen(IntEnum):
    NONE = 0
    ON_FRIENDS = 1
    ON_ENEMIES = 2


@dataclass(eq=False)
class Notes:
    """What a player makes of one figure, of either side."""

    figure: Combatant
    rating: Rating
    kit: int  # the rating's number
    hideouts: Hideouts
    harms: tuple[tuple[float, ...], ...]  # as `weigh_harms` gives them
    worth: float  # against a plain soldier's 1
    mark: int = NONE  # the number of the enemy that it last shot at
    last_fired: int = 0  # the turn
    hope: float = 0.0  # what it is worth as the quarry or the target, in the choice that is being made
    # In the shooting phase:
    prize: float = 0.0  # its worth, times its chance against the shots declared at it
    entry: int = 0  # its place in the shooter's table of `harms`
    crowd: int = 0  # its friends within `crowd_reach`
    crowd_reach: float = -1.0
    radius: int = 0  # of the narrowest burst that would take it in
    best_shot: float = 0.0  # what its own fire is worth, if the side has smoke
    best_target: int = NONE


@dataclass(eq=False)
class Watch:
    """An enemy that the moving figure has its eye on."""

    enemy: Combatant
    ours: Matchup
    theirs: Matchup
    worth: float = 0.0
    # At the place that is being weighed, if it is in sight:
    shot: float = 0.0
    danger: float = 0.0


@dataclass(eq=False)
class Plan:
    """What the figure that is about to move watches, and what draws it."""

    watched: list[Watch]  # its quarry first
    watching: int = 0
    own_worth: float = 0.0
    nerve: float = 1.0  # what is left of the side's caution
    pull: float = 0.0  # for each inch nearer the furthest point of its advance
    ahead_x: float = 0.0
    ahead_y: float = 0.0


@dataclass(eq=False, kw_only=True)
class Commander:
    tactic: Tactic
    notes: list[Notes]  # by a figure's number
    enemies: list[Notes]  # only the first `enemies_left` count
    enemies_left: int
    behind_cover: list[Notes]  # the enemies whose cover depends on who shoots. Only the first `behind_count` count
    behind_count: int = 0
    picked: list[Notes]  # those that a burst might take in
    compass: tuple[Spot, ...] = BEARINGS
    ranges: tuple[float, ...]  # of the weapons on the table, shortest first
    longest_shot: float  # that the table has room for
    widest_blast: float  # of the enemy's, or less than 0
    plan: Plan
    quarries: Menu
    hideouts: Menu
    moves: Menu
    shots: Menu
    bursts: Menu
    screens: Menu | None  # if the side has smoke
    trial: list[Cloud]  # the one cloud that it is weighing


def strike_off_fallen(player: Commander, enemies_left: int) -> None:
    if player.enemies_left != enemies_left:
        kept = 0
        for place in range(player.enemies_left):
            player.enemies[kept] = player.enemies[place]
            kept += player.enemies[kept].figure.state == State.STANDING
        player.enemies_left = kept


def band_of(player: Commander, apart: float) -> int:
    """Where the table for this range starts, in a `Matchup.fire`."""
    band = 0
    for reach in player.ranges:
        band += COVERS * (apart > reach + HAIR)
    return band


def any_direction(dice: Dice, player: Commander) -> tuple[float, float]:
    direction = player.compass[int(dice.whim() * len(player.compass))]
    return direction.x, direction.y
