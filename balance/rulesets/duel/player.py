"""What a player weighs: who acts, where it goes, what score it picks and whom it shoots."""

from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache

from balance.contract import NOBODY, choose, choose_from_mix, offer, weigh
from balance.dice import Dice
from balance.rulesets.duel.state import Battle, Commander, Fighter
from balance.rulesets.duel.tactics import Weights
from balance.table import (
    CLEAR_SHOT,
    EXPOSED,
    MOVES,
    NO_ROUTE,
    SEEN,
    VIEW_BITS,
    State,
    distance,
    on_foot,
    route_length,
    views,
)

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
    player, fighters = game.players[side], game.teams[side].fighters
    for index in range(len(fighters)):
        fighter = fighters[index]
        if fighter.ready:
            carries, far = game.carrier is fighter, on_foot(game.spot_map, fighter.spot, game.treasure_spot)
            worth = weigh(
                player.weights,
                advance=-far,
                rear_first=far,
                whim=dice.whim(),
                opportunism=player.weights.opportunism != 0.0 and _can_finish_off(game, fighter),
                carrier_first=carries,
            )
            offer(dice, player.fighters, worth, Actor.CARRIER if carries else Actor.ANOTHER, index)
    option = choose(dice, player.fighters)
    return None if option is None else fighters[option.target]


def _can_finish_off(game: Battle, fighter: Fighter) -> bool:
    can = False
    for enemy in game.teams[1 - fighter.side].fighters:
        can |= (enemy.state == State.DOWN) & (views(game.spot_map, fighter.spot, enemy.spot) != 0)
    return can


def choose_move(dice: Dice, game: Battle, fighter: Fighter) -> tuple[int, float, float, float]:
    """The spot to make for, the exact point, and how far to go."""
    spot_map, player, here, carries = game.spot_map, game.players[fighter.side], fighter.spot, game.carrier is fighter
    weights, menu, prospects, move = player.weights, player.moves, player.prospects[carries], game.rules.move
    goal = player.way_out[here] if carries else game.treasure_spot
    urge = 1.0 + weights.impatience * (game.record.turns - 1)
    drawn = urge * (on_foot(spot_map, here, goal) < NO_ROUTE)
    carrier, lead = game.carrier, game.teams[fighter.side].left - game.teams[1 - fighter.side].left
    held_by = NOBODY if carrier is None else carrier.side
    ours, theirs = held_by == fighter.side, held_by == 1 - fighter.side
    # What a cm nearer to the goal is worth, and a cm nearer to the enemy.
    pull, hunt = weigh(weights, homeward=drawn), 0.0
    if not carries and game.teams[1 - fighter.side].left > 0:
        pull = weigh(weights, advance=drawn, chase=drawn * theirs, escort=drawn * ours)
        hunt = weigh(weights, hunt=urge, press=urge * max(min(lead, _CLEAR_LEAD), -_CLEAR_LEAD))
    quarry = here if hunt == 0.0 else _nearest_enemy(game, fighter)

    view, extras = _outlook(game, fighter, here)
    moves, worths, in_sight, first, most = spot_map.moves[here], player.worths, view, 0, menu.bar
    for at in range(len(moves)):
        far = pull * on_foot(spot_map, moves[at], goal) + hunt * on_foot(spot_map, moves[at], quarry)
        worths[at] = worth = _look_up(prospects, view, extras) + weigh(weights, whim=dice.whim()) - far
        first, most = at if worth > most else first, max(worth, most)
        view, extras = view >> VIEW_BITS, extras >> VIEW_BITS
    # With the likeliest offered first, the rest seldom pass the bar, and the processor can foresee that.
    _offer_move(dice, game, fighter, first, in_sight)
    for at in range(len(moves) * (most > menu.bar)):
        if (worths[at] > menu.bar) & (at != first):
            _offer_move(dice, game, fighter, at, in_sight)

    # One more option, if the goal is within reach: to take the treasure, or to leave with it.
    x, y, short = game.treasure.x, game.treasure.y, fighter.radius + game.treasure.radius
    if carries:
        x, y, short = spot_map.spots[goal].x, spot_map.spots[goal].y, 0.0
    if ((game.carrier is None) | carries) & (distance(fighter.x, fighter.y, x, y) - short <= move):
        view, extras = _outlook(game, fighter, goal)
        worth = weigh(weights, grab=not carries, escape=carries, whim=dice.whim())
        worth += _look_up(prospects, view, extras) - hunt * on_foot(spot_map, goal, quarry)
        length = route_length(spot_map.ground, fighter.x, fighter.y, x, y) - short if worth > menu.bar else NO_ROUTE
        if length <= move:
            offer(dice, menu, worth, Move.ESCAPE if carries else Move.GRAB, goal, x, y, length)
    option = choose(dice, menu)
    return (here, x, y, 0.0) if option is None else (option.target, option.x, option.y, option.amount)


def _offer_move(dice: Dice, game: Battle, mover: Fighter, at: int, view: int) -> None:
    player, spot, taken = game.players[mover.side], game.spot_map.moves[mover.spot][at], False
    for fighter in game.fighters:
        taken |= (fighter.spot == spot) & (fighter.state != State.OUT) & (at > 0)
    if not taken:
        kind = Move.START_A_DUEL if view >> VIEW_BITS * at & SEEN else Move.KEEP_OUT_OF_SIGHT
        point, length = game.spot_map.spots[spot], game.rules.move * (at > 0)
        offer(dice, player.moves, player.worths[at], kind if at else Move.STAY, spot, point.x, point.y, length)


def _nearest_enemy(game: Battle, fighter: Fighter) -> int:
    spot, least = fighter.spot, NO_ROUTE
    for enemy in game.teams[1 - fighter.side].fighters:
        length = on_foot(game.spot_map, enemy.spot, fighter.spot)
        length += NO_ROUTE * (enemy.state == State.OUT)
        spot, least = enemy.spot if length < least - _NEARER else spot, min(length, least)
    return spot


def _outlook(game: Battle, fighter: Fighter, spot: int) -> tuple[int, int]:
    """For each move from `spot`, the views of all the standing enemies together, and its other prospects."""
    view = extras = 0
    for enemy in game.teams[1 - fighter.side].fighters:
        of_enemy = views(game.spot_map, spot, enemy.spot)
        seen, standing = of_enemy & _SEEN_IN_EACH_MOVE, enemy.state == State.STANDING
        extras |= (seen & view) * (_OUTNUMBERED * standing)
        extras |= seen * (_FINISH_OFF * (enemy.state == State.DOWN) + _STOP_CARRIER * (game.carrier is enemy))
        view |= of_enemy * standing
    return view, extras


def _look_up(prospects: Sequence[float], view: int, extras: int) -> float:
    return prospects[(extras & _ONE_MOVE) << VIEW_BITS | view & _ONE_MOVE]


@lru_cache(maxsize=16)  # in training, one side keeps its weights
def weigh_prospects(weights: Weights, edges: tuple[float, ...], carrying: bool) -> tuple[float, ...]:
    """For setting up: what each combination of prospects is worth."""
    return tuple(
        weigh(
            weights,
            duel=bool(view & SEEN),
            carrier_duel=carrying and bool(view & SEEN),
            edge=bool(view & SEEN) * edges[situation_of(not view & EXPOSED, not view & CLEAR_SHOT)],
            exposure=-bool(view & EXPOSED),
            clear_shot=bool(view & CLEAR_SHOT),
            outnumbered=-bool(extras & _OUTNUMBERED),
            finish_off=bool(extras & _FINISH_OFF),
            stop_carrier=bool(extras & _STOP_CARRIER),
        )
        for extras in range(2**VIEW_BITS)
        for view in range(2**VIEW_BITS)
    )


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
