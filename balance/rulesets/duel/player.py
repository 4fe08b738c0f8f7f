"""How a player decides: who acts, where it goes, what score it picks and whom it shoots."""

from balance.dice import Dice
from balance.rulesets.duel.rules import SCORES
from balance.rulesets.duel.state import Battle, Fighter, SideState
from balance.rulesets.duel.tactics import Tactic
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

_WORTHLESS = -1e30
_NEARER = 1e-5  # more than rounding, which must not choose between two enemies
# Beside its view of the standing enemies, a move has three more prospects, which are packed in the same way.
_OUTNUMBERED, _FINISH_OFF, _STOP_CARRIER = 1, 2, 4
_ONE_MOVE = 2**VIEW_BITS - 1
_SEEN_IN_EACH_MOVE = sum(SEEN << VIEW_BITS * move for move in range(MOVES))


def next_to_act(dice: Dice, game: Battle, side: int) -> Fighter | None:
    """Whoever is nearest to the treasure, give or take a whim."""
    team, chosen, least = game.teams[side], None, -_WORTHLESS
    for fighter in team.fighters:
        if fighter.ready:
            delay = team.tactic.advance * on_foot(game.spot_map, fighter.spot, game.treasure_spot)
            delay += team.tactic.whim * dice.whim()
            if delay < least:
                chosen, least = fighter, delay
    return chosen


def choose_move(dice: Dice, game: Battle, fighter: Fighter) -> tuple[int, float, float, float]:
    """The spot to make for, the exact point, and how far to go."""
    spot_map, team, move = game.spot_map, game.teams[fighter.side], game.rules.move
    tactic, here = team.tactic, fighter.spot
    urge = 1.0 + tactic.impatience * (game.record.turns - 1)
    goal, pull, quarry, hunt = game.treasure_spot, tactic.advance * urge, here, 0.0
    if game.carrier is fighter:
        goal, pull = team.way_out[here], tactic.homeward * urge
    elif tactic.hunt != 0.0:
        quarry, hunt = _nearest_enemy(game, fighter), tactic.hunt * urge
    if on_foot(spot_map, here, goal) >= NO_ROUTE:
        pull = 0.0

    view, extras = _outlook(game, fighter, here)
    chosen, most = here, _WORTHLESS
    for spot in spot_map.moves[here]:
        worth = _prospects(team, view, extras) - pull * on_foot(spot_map, spot, goal) + tactic.whim * dice.whim()
        if hunt != 0.0:
            worth -= hunt * on_foot(spot_map, spot, quarry)
        worth += _WORTHLESS * game.crowd[spot] * (spot != here)
        chosen, most = spot if worth > most else chosen, max(worth, most)
        view, extras = view >> VIEW_BITS, extras >> VIEW_BITS

    # One more choice, if the goal is within reach: to take the treasure, or to leave with it.
    if game.carrier is fighter:
        x, y, short, prize = spot_map.spots[goal].x, spot_map.spots[goal].y, 0.0, tactic.escape
    else:
        x, y, short, prize = game.treasure.x, game.treasure.y, fighter.radius + game.treasure.radius, tactic.grab
    if (game.carrier is None or game.carrier is fighter) and distance(fighter.x, fighter.y, x, y) - short <= move:
        view, extras = _outlook(game, fighter, goal)
        prize += _prospects(team, view, extras) - hunt * on_foot(spot_map, goal, quarry)
        if prize + tactic.whim * dice.whim() > most:
            length = route_length(spot_map.ground, fighter.x, fighter.y, x, y) - short
            if length <= move:
                return goal, x, y, length
    return chosen, spot_map.spots[chosen].x, spot_map.spots[chosen].y, 0.0 if chosen == here else move


def _nearest_enemy(game: Battle, fighter: Fighter) -> int:
    spot, least = fighter.spot, NO_ROUTE
    for enemy in game.teams[1 - fighter.side].fighters:
        length = on_foot(game.spot_map, enemy.spot, fighter.spot)
        if enemy.state != State.OUT and length < least - _NEARER:
            spot, least = enemy.spot, length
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


def _prospects(team: SideState, view: int, extras: int) -> float:
    return team.prospects[(extras & _ONE_MOVE) << VIEW_BITS | view & _ONE_MOVE]


def weigh_prospects(tactic: Tactic) -> tuple[float, ...]:
    """What each combination of prospects is worth."""
    return tuple(
        tactic.duel * bool(view & SEEN)
        - tactic.exposure * bool(view & EXPOSED)
        + tactic.clear_shot * bool(view & CLEAR_SHOT)
        - tactic.outnumbered * bool(extras & _OUTNUMBERED)
        + tactic.finish_off * bool(extras & _FINISH_OFF)
        + tactic.stop_carrier * bool(extras & _STOP_CARRIER)
        for extras in range(2**VIEW_BITS)
        for view in range(2**VIEW_BITS)
    )


def choose_score(dice: Dice, team: SideState, has_cover: bool, foe_has_cover: bool) -> int:
    """A draw from the team's mix. It is given nothing that would tell it the other side's choice."""
    mix, luck, score = SCORES * (2 * int(has_cover) + int(foe_has_cover)), dice.whim(), 1
    for lower in range(SCORES - 1):
        score += int(luck >= team.mixes[mix + lower])
    return score


def choose_target(dice: Dice, game: Battle, fighter: Fighter) -> Fighter:
    tactic, chosen, most = game.teams[fighter.side].tactic, game.foes[0], _WORTHLESS
    for index in range(game.foe_count):
        foe = game.foes[index]
        worth = tactic.whim * dice.whim() + tactic.clear_shot * int(not foe.has_cover)
        worth += tactic.finish_off * int(foe.state == State.DOWN) + tactic.stop_carrier * int(game.carrier is foe)
        if game.rules.target_after_reveal and foe.score > fighter.score:
            worth += tactic.forestall
        if worth > most:
            chosen, most = foe, worth
    return chosen
