"""What a wargame keeps track of."""

import math
from dataclasses import dataclass

from balance.contract import Counter, Game, Menu
from balance.dice.inlining import inline
from balance.rulesets.wargame.heuristics import Matchup, Ratings
from balance.rulesets.wargame.rolls import Entry, RollTable, entry_at, own_cell, target_cell
from balance.rulesets.wargame.rulebook import UNLIMITED, Attack, Kind, Rulebook
from balance.rulesets.wargame.tactics import Tactic
from balance.table import HAIR, Figure, Ground, Shelter, is_sheltered
from balance.table.ground import BEARINGS, Spot
from balance.table.nearby import Places
from balance.table.sides import Edge

NONE = -1  # in place of an index, or of a `Shock`


@dataclass(eq=False, kw_only=True)
class Soldier(Figure):
    """One with no wounds left is `DOWN` until the casualties are removed, and may still attack."""

    squad: "Squad"
    wounds: int
    ammo: list[int]
    shelter: Shelter = Shelter.OPEN
    across: float = 0.0  # its place in the squad's formation
    along: float = 0.0
    casualties: Counter
    kills: Counter
    attacks: Counter


@dataclass(eq=False, kw_only=True)
class Squad:
    """Figures that act together. A lone figure is a squad of one."""

    name: str
    side: int
    number: int  # in its army
    kind: Kind
    ground: Ground
    figures: list[Soldier]
    leader: Soldier  # the first figure that is left
    left: int  # figures on the table
    wounds: int  # that its figures have left
    lost: int = 0  # figures, in this turn
    status: int = 0
    turns_left: list[int]  # of each condition
    acted: bool = False  # in this turn
    spent: bool = False  # it has given up its attack
    initiative: int = 0
    foe: int = NONE  # the enemy squad that it is in melee with
    load: int = NONE  # the objective that it carries
    # What it has suffered since the casualties were last removed:
    fallen: int = 0
    shock: int = NONE
    inflicted: int = 0


@dataclass(eq=False, kw_only=True)
class Army:
    name: str
    squads: list[Squad]
    size: int
    left: int
    broken_at: int  # figures left
    full_wounds: int
    wounds: int
    points_lost: float = 0.0
    home: Edge
    victory_points: Counter
    charges: Counter
    failed_tests: Counter
    fled: Counter


@dataclass(eq=False, kw_only=True)
class Prize(Figure):
    """An objective."""

    reach: float
    points: int
    burden: float
    carrier: Soldier | None = None
    near: list[int]  # each side's figures, when they were last counted


@dataclass(eq=False)
class Intent:
    """What a player has in mind for one squad."""

    versus: tuple[Matchup, ...]  # by the enemy's kind, for the ammunition that it has left
    cover: Places  # that it might reach
    mark: int = NONE  # the enemy squad that it last shot at
    prize: int = NONE  # the objective that it makes for
    prospect: float = 0.0  # of its last attack


@dataclass(eq=False)
class Watched:
    """An enemy squad that matters to the one that is planning its move."""

    ours: Matchup
    theirs: Matchup
    number: int = NONE
    share: float = 0.0  # of its attack that the squad must reckon with, for each figure
    is_target: bool = False  # the squad may shoot at it
    move: float = 0.0
    charge: float = 0.0  # the furthest that it usually charges from
    x: float = 0.0
    y: float = 0.0
    push: float = 0.0  # for each step further from it
    far: float = 0.0  # beyond which that stops
    was: float = 0.0  # how far it is now, or `far`
    bases: float = 0.0  # from centre to centre when the two touch
    apart: float = 0.0  # from the place that is being weighed


@dataclass(eq=False, kw_only=True)
class Commander:
    """A player's choices and working notes, which no rule reads."""

    tactic: Tactic
    order: Menu
    moves: Menu
    targets: Menu
    intents: list[Intent]
    enemies: list[Squad]  # only the first `enemy_squads` count
    enemy_squads: int
    enemy_figures: int  # when the list was last brought up to date
    claims: list[int]  # for each objective, the figures that make for it
    watched: list[Watched]  # the quarry, and another unless its number is NONE
    fears_blasts: bool
    compass: tuple[Spot, ...] = BEARINGS
    # For the move that is being planned:
    need: float = 0.0  # of the squad at its objective
    waits: bool = False  # for its army to catch up
    caution: float = 0.0
    pull: float = 0.0  # for each step nearer the quarry
    prize_pull: float = 0.0  # and nearer the objective
    ahead_x: float = 0.0  # a full move towards the quarry
    ahead_y: float = 0.0
    onward_x: float = 0.0  # and towards the objective
    onward_y: float = 0.0


@dataclass(eq=False, kw_only=True)
class Battle(Game):
    book: Rulebook
    armies: list[Army]
    squads: list[Squad]  # of both sides
    soldiers: list[Soldier]
    prizes: list[Prize]
    prize_points: float  # of the average one
    first: int  # the side that starts, or NOBODY until they roll
    unsettled: bool = False  # some squad has a `shock`
    last_harm: int = 0  # the turn of the latest wound
    players: list[Commander]
    ratings: Ratings


def has_cover(figure: Soldier, from_x: float, from_y: float) -> bool:
    return is_sheltered(figure.squad.ground, figure.shelter, figure.x, figure.y, from_x, from_y)


def measured(gap: float) -> int:
    """The `distance` of a roll."""
    return max(math.ceil(gap - HAIR), 0)


def has_ammo(figure: Soldier, attack: Attack) -> bool:
    return attack.ammo == UNLIMITED or figure.ammo[attack.pouch] > 0


def move_of(game: Battle, squad: Squad) -> float:
    if squad.kind.move == 0.0 or squad.status & game.book.stop_moves:
        return 0.0
    move = squad.kind.move - (0.0 if squad.load == NONE else game.prizes[squad.load].burden)
    for condition in game.book.conditions:
        if squad.status & condition.bit:
            move += condition.move
    return max(move, 0.0)


def may_attack(game: Battle, squad: Squad) -> bool:
    return not (squad.spent or squad.status & game.book.stop_attacks)


def squad_entry(table: RollTable, squad: Squad) -> Entry:
    """The roll that a squad makes by itself."""
    return entry_at(table, own_cell(table, squad.kind.number, squad.status, squad.left, squad.lost))


@inline
def attack_entry(table: RollTable, attack: Attack, squad: Squad, target: Squad, distance: int, cover: bool) -> Entry:
    cell = own_cell(table, attack.number, squad.status, squad.left, squad.lost)
    return entry_at(table, cell + target_cell(table, target.kind.number, target.status, target.left, distance, cover))
