"""What a game of Duel keeps track of."""

from collections.abc import Sequence
from dataclasses import dataclass

from balance.contract import NOBODY, Counter, Game, Menu
from balance.rulesets.duel.rules import Rules
from balance.rulesets.duel.tactics import Weights
from balance.table import Figure, SpotMap


@dataclass(eq=False, kw_only=True)
class Fighter(Figure):
    spot: int  # where the spot map has it
    hits: int = 0
    ready: bool = False  # it has yet to act this turn
    fired: bool = False  # this turn
    shot_at: bool = False  # since the last upkeep
    can_finish_off: bool = False  # a move would bring a downed enemy into sight
    score: int = 0  # in the present duel
    has_cover: bool = False  # from the acting fighter, in the present duel
    foe_has_cover: bool = False  # the acting fighter has cover from it


@dataclass(eq=False, kw_only=True)
class SideState:
    name: str
    fighters: list[Fighter]
    left: int  # fighters still in the game
    edge_x: float  # its own two edges
    edge_y: float
    shots: Counter
    hits: Counter
    downed: Counter
    got_up: Counter
    out: Counter
    pickups: Counter


@dataclass(eq=False, kw_only=True)
class Commander:
    """What a side's player has to hand."""

    team: SideState
    enemy: SideState
    weights: Weights
    prospects: Sequence[Sequence[float]]  # without the treasure and with it; see `player.weigh_prospects`
    mixes: Sequence[Sequence[Sequence[Sequence[float]]]]  # of scores, by our hits, the enemy's and the situation
    unopposed: int  # the score for a shot that nobody answers
    way_out: Sequence[int]  # for each spot, the nearest at an edge that the treasure may leave by
    worths: list[float]  # of the moves that are being weighed
    fighters: Menu
    moves: Menu
    scores: Menu
    targets: Menu


@dataclass(eq=False, kw_only=True)
class Battle(Game):
    rules: Rules
    spot_map: SpotMap
    teams: list[SideState]
    fighters: list[Fighter]
    players: list[Commander]
    treasure: Figure
    treasure_spot: int
    carrier: Fighter | None = None
    carried_off: bool = False
    first: int = NOBODY  # the side with the initiative this turn
    last_on: list[Fighter]  # for each spot, the last fighter to come to it, or any if none has
    waiting: list[Fighter]  # room for those of one team that have yet to act
    foes: list[Fighter]  # the enemies in the present duel are the first `foe_count`
    foe_count: int = 0
    won_by_treasure: Counter
    won_by_elimination: Counter
    duels: Counter
