"""What a game of Duel keeps track of."""

from collections.abc import Sequence
from dataclasses import dataclass

from balance.contract import NOBODY, Counter, Game
from balance.rulesets.duel.rules import Rules
from balance.rulesets.duel.tactics import Tactic
from balance.table import Figure, SpotMap


@dataclass(eq=False, kw_only=True)
class Fighter(Figure):
    spot: int  # where the players' spot map has it
    hits: int = 0
    ready: bool = False  # it has yet to act this turn
    fired: bool = False  # this turn
    shot_at: bool = False  # since the last upkeep
    score: int = 0  # in the present duel
    has_cover: bool = False  # from the acting fighter, in the present duel
    foe_has_cover: bool = False  # the acting fighter has cover from it


@dataclass(eq=False, kw_only=True)
class SideState:
    name: str
    fighters: list[Fighter]
    left: int  # fighters still in the game
    tactic: Tactic
    prospects: Sequence[float]  # see `player.weigh_prospects`
    mixes: Sequence[float]  # for each situation in turn, the chance of picking each score or a lower one
    edge_x: float  # its own two edges
    edge_y: float
    way_out: Sequence[int]  # for each spot, the nearest at an edge that the treasure may leave by
    shots: Counter
    hits: Counter
    downed: Counter
    got_up: Counter
    out: Counter
    pickups: Counter


@dataclass(eq=False, kw_only=True)
class Battle(Game):
    rules: Rules
    spot_map: SpotMap
    teams: list[SideState]
    treasure: Figure
    treasure_spot: int
    carrier: Fighter | None = None
    carried_off: bool = False
    first: int = NOBODY  # the side with the initiative this turn
    crowd: list[int]  # how many fighters are at each spot of the spot map
    foes: list[Fighter]  # the enemies in the present duel are the first `foe_count`
    foe_count: int = 0
    won_by_treasure: Counter
    won_by_elimination: Counter
    duels: Counter
