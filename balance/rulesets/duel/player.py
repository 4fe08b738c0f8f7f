"""What a player weighs: who acts, where it goes, what score it picks and whom it shoots."""

from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache

from balance.contract import NOBODY, choose, choose_from_mix, offer, weigh
from balance.contract.choosing import NO_BAR
from balance.dice import Dice
from balance.dice.inlining import never_inline
from balance.rulesets.duel.state import Battle, Commander, Fighter
from balance.rulesets.duel.tactics import Weights
from balance.table import (
    CLEAR_SHOT,
    EXPOSED,
    MOVES,
    NO_ROUTE,
    SEEN,
    VIEW_BITS,
    SpotMap,
    State,
    distance,
    on_foot,
    route_length,
    views,
)

_LUCKS, _STIR = 2**32, 741103597  # a small generator of L'Ecuyer's, by which one whim serves all the moves
_CLEAR_LEAD = 2  # fighters
_NEARER = 1e-5  # more than rounding, which must not choose between two enemies
# Beside its view of the standing enemies, a move has three more prospects, which are packed in the same way.
_OUTNUMBERED, _FINISH_OFF, _STOP_CARRIER = 1, 2, 4
_ONE_MOVE = 2**VIEW_BITS - 1
_SEEN_IN_EACH_MOVE = sum(SEEN << VIEW_BITS * move for move in range(MOVES))


class Actor(IntEnum):
    CARRIER = 0
    ANOTHER = 1


class Move(IntEnum):
    STAY = 0
    START_A_DUEL = 1
    KEEP_OUT_OF_SIGHT = 2
    GRAB = 3
    ESCAPE = 4


class Target(IntEnum):
    STANDING = 0
    DOWNED = 1


def next_to_act(dice: Dice, game: Battle, side: int) -> Fighter | None:
    player, spot_map, waiting, count = game.players[side], game.spot_map, game.waiting, 0
    for fighter in player.team.fighters:
        waiting[count], fighter.can_finish_off = fighter, False
        count += fighter.ready
    if count == 0:
        return None
    for enemy in player.enemy.fighters:
        if enemy.state == State.DOWN:
            for index in range(count):
                waiting[index].can_finish_off |= views(spot_map, waiting[index].spot, enemy.spot) != 0
    for index in range(count):
        fighter = waiting[index]
        carries, far = game.carrier is fighter, on_foot(spot_map, fighter.spot, game.treasure_spot)
        worth = weigh(
            player.weights,
            advance=-far,
            rear_first=far,
            whim=dice.whim(),
            opportunism=fighter.can_finish_off,
            carrier_first=carries,
        )
        offer(dice, player.fighters, worth, Actor.CARRIER if carries else Actor.ANOTHER, index)
    option = choose(dice, player.fighters)
    return None if option is None else waiting[option.target]


def choose_move(dice: Dice, game: Battle, fighter: Fighter) -> tuple[int, float, float, float]:
    """The spot to make for, the exact point, and how far to go."""
    spot_map, player, here, carries = game.spot_map, game.players[fighter.side], fighter.spot, game.carrier is fighter
    weights, menu, prospects, move = player.weights, player.moves, player.prospects[carries], game.rules.move
    goal = player.way_out[here] if carries else game.treasure_spot
    urge = 1.0 + weights.impatience * (game.record.turns - 1)
    drawn = urge * (on_foot(spot_map, here, goal) < NO_ROUTE)
    carrier, lead = game.carrier, player.team.left - player.enemy.left
    held_by = NOBODY if carrier is None else carrier.side
    ours, theirs = held_by == fighter.side, held_by == 1 - fighter.side
    # What a cm nearer to the goal is worth, and a cm nearer to the enemy.
    pull, hunt = weigh(weights, homeward=drawn), 0.0
    if not carries and player.enemy.left > 0:
        pull = weigh(weights, advance=drawn, chase=drawn * theirs, escort=drawn * ours)
        hunt = weigh(weights, hunt=urge, press=urge * max(min(lead, _CLEAR_LEAD), -_CLEAR_LEAD))
    quarry = here if hunt == 0.0 else _nearest(spot_map, here, player.enemy.fighters)

    view, extras = _outlook(spot_map, here, player.enemy.fighters)
    extras |= (views(spot_map, here, goal) & _SEEN_IN_EACH_MOVE) * (_STOP_CARRIER * theirs)
    moves, worths = spot_map.moves[here], player.worths
    best, most = _weigh_moves(dice, spot_map, player, moves, prospects, view, extras, goal, pull, quarry, hunt)
    while most > menu.bar:  # best first, so that one offer is usually enough
        spot, other = moves[best], game.last_on[moves[best]]
        if (best == 0) | (other.spot != spot) | (other.state == State.OUT):
            kind = Move.START_A_DUEL if view >> VIEW_BITS * best & SEEN else Move.KEEP_OUT_OF_SIGHT
            point = spot_map.spots[spot]
            offer(dice, menu, most, kind if best else Move.STAY, spot, point.x, point.y, move * (best > 0))
        if most > menu.bar:
            worths[best] = most = NO_BAR
            for at in range(len(moves)):
                best, most = at if worths[at] > most else best, max(worths[at], most)

    # One more option, if the goal is within reach: to take the treasure, or to leave with it.
    x, y, short = game.treasure.x, game.treasure.y, fighter.radius + game.treasure.radius
    if carries:
        x, y, short = spot_map.spots[goal].x, spot_map.spots[goal].y, 0.0
    if ((carrier is None) | carries) & (distance(fighter.x, fighter.y, x, y) - short <= move):
        view, extras = _outlook(spot_map, goal, player.enemy.fighters)
        worth = weigh(weights, grab=not carries, escape=carries, whim=dice.whim())
        worth += _look_up(prospects, view, extras) - hunt * on_foot(spot_map, goal, quarry)
        length = route_length(spot_map.ground, fighter.x, fighter.y, x, y) - short if worth > menu.bar else NO_ROUTE
        if length <= move:
            offer(dice, menu, worth, Move.ESCAPE if carries else Move.GRAB, goal, x, y, length)
    option = choose(dice, menu)
    return (here, x, y, 0.0) if option is None else (option.target, option.x, option.y, option.amount)


@never_inline  # its loop needs all the registers
def _weigh_moves(
    dice: Dice, spot_map: SpotMap, player: Commander, moves: Sequence[int], prospects: Sequence[float],
    view: int, extras: int, goal: int, pull: float, quarry: int, hunt: float,
) -> tuple[int, float]:  # fmt: skip
    """Fills `player.worths`, and gives the best move and its worth."""
    luck, whim = int(dice.whim() * _LUCKS) | 1, weigh(player.weights, whim=1 / _LUCKS)
    worths, best, most = player.worths, 0, NO_BAR
    lengths, to_goal, to_quarry = spot_map.on_foot, goal * len(spot_map.spots), quarry * len(spot_map.spots)
    for at in range(len(moves)):
        far = pull * lengths[to_goal + moves[at]] + hunt * lengths[to_quarry + moves[at]]
        worths[at] = worth = _look_up(prospects, view, extras) + whim * luck - far
        best, most = at if worth > most else best, max(worth, most)
        view, extras, luck = view >> VIEW_BITS, extras >> VIEW_BITS, luck * _STIR % _LUCKS
    return best, most


def _nearest(spot_map: SpotMap, here: int, enemies: list[Fighter]) -> int:
    spot, least = here, NO_ROUTE
    for enemy in enemies:
        length = on_foot(spot_map, enemy.spot, here)
        length += NO_ROUTE * (enemy.state == State.OUT)
        spot, least = enemy.spot if length < least - _NEARER else spot, min(length, least)
    return spot


def _outlook(spot_map: SpotMap, spot: int, enemies: list[Fighter]) -> tuple[int, int]:
    """For each move from `spot`, the views of all the standing enemies together, and what else they offer."""
    view = twice = of_downed = 0
    for enemy in enemies:
        of_enemy = views(spot_map, spot, enemy.spot)
        of_standing = of_enemy * (enemy.state == State.STANDING)
        view, twice = view | of_standing, twice | view & of_standing
        of_downed |= of_enemy * (enemy.state == State.DOWN)
    return view, (twice & _SEEN_IN_EACH_MOVE) * _OUTNUMBERED | (of_downed & _SEEN_IN_EACH_MOVE) * _FINISH_OFF


def _look_up(prospects: Sequence[float], view: int, extras: int) -> float:
    return prospects[(extras & _ONE_MOVE) << VIEW_BITS | view & _ONE_MOVE]


@lru_cache(maxsize=16)  # in training, one side keeps its weights
def weigh_prospects(weights: Weights, edges: tuple[float, ...], carrying: bool) -> tuple[float, ...]:
    """For setting up: what each combination of prospects is worth."""
    of_views = [
        weigh(
            weights,
            duel=bool(view & SEEN),
            carrier_duel=carrying and bool(view & SEEN),
            edge=bool(view & SEEN) * edges[situation_of(not view & EXPOSED, not view & CLEAR_SHOT)],
            exposure=-bool(view & EXPOSED),
            clear_shot=bool(view & CLEAR_SHOT),
        )
        for view in range(2**VIEW_BITS)
    ]
    of_extras = [
        weigh(
            weights,
            outnumbered=-bool(extras & _OUTNUMBERED),
            finish_off=bool(extras & _FINISH_OFF),
            stop_carrier=bool(extras & _STOP_CARRIER),
        )
        for extras in range(2**VIEW_BITS)
    ]
    return tuple(of_view + extra for extra in of_extras for of_view in of_views)


def situation_of(has_cover: bool, foe_has_cover: bool, is_second: bool = False) -> int:
    return 4 * int(is_second) + 2 * int(has_cover) + int(foe_has_cover)


def choose_score(dice: Dice, player: Commander, hits: int, foe_hits: int, situation: int) -> int:
    """It is given nothing that would tell it the other side's choice."""
    most = len(player.mixes) - 1  # a fighter that got up may still have its hits
    return 1 + choose_from_mix(dice, player.scores, player.mixes[min(hits, most)][min(foe_hits, most)][situation])


def choose_target(dice: Dice, game: Battle, fighter: Fighter) -> Fighter:
    player = game.players[fighter.side]
    for index in range(game.foe_count):
        foe = game.foes[index]
        worth = weigh(
            player.weights,
            whim=dice.whim(),
            clear_shot=not foe.has_cover,
            finish_off=foe.state == State.DOWN,
            stop_carrier=game.carrier is foe,
            forestall=game.rules.target_after_reveal and foe.score > fighter.score,
        )
        offer(dice, player.targets, worth, Target.DOWNED if foe.state == State.DOWN else Target.STANDING, index)
    option = choose(dice, player.targets)
    return game.foes[0 if option is None else option.target]
