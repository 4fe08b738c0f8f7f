"""A player's choice of where a squad goes. A few places are scored against the enemies that matter most to it."""

from enum import IntEnum

from balance.contract import Option, choose, favourite, offer, weigh
from balance.contract.choosing import maybe_at_random
from balance.dice import Dice
from balance.rulesets.wargame.outlook import (
    choose_prize,
    has_shot,
    matchup,
    prize_goal,
    set_mood,
    strikes_a_turn,
    watch,
)
from balance.rulesets.wargame.places import crowding, place_worth, prize_worth
from balance.rulesets.wargame.rolls import mean_up_to
from balance.rulesets.wargame.sighting import charge_length
from balance.rulesets.wargame.state import NONE, Battle, Commander, Squad, may_attack, measured, move_of, squad_entry
from balance.table import COMPASS, HAIR, NO_ROUTE, Shelter, distance, gap, is_free, path_is_clear, toward
from balance.table.ground import cell_at

BLOCKED = 0.3  # the cost of a place that is taken, since the figure would stop short of it
ALONG, ACROSS = COMPASS[3]  # a sidestep


class Move(IntEnum):
    STAY = 0
    ADVANCE = 1
    TAKE_COVER = 2
    WITHDRAW = 3
    SIDESTEP = 4
    TO_OBJECTIVE = 5
    RUN = 6
    CHARGE = 7
    CLOSE_TO_RANGE = 8


def choose_move(dice: Dice, game: Battle, squad: Squad) -> Option | None:
    """The option has the leader's goal, or the `target` of a charge."""
    player, move, leader = game.players[squad.side], move_of(game, squad), squad.leader
    if (move == 0.0 and len(squad.kind.blades) == 0) or game.armies[1 - squad.side].left == 0:
        return None
    watch(game, player, squad)
    maybe_at_random(dice, player.moves, player.tactic.randomness)
    if move == 0.0:
        if not has_shot(game, squad):
            for enemy in game.armies[1 - squad.side].squads:
                if enemy.wounds > 0:
                    offer_charge(dice, game, player, squad, enemy, move)
        return choose(dice, player.moves)
    quarry = game.armies[1 - squad.side].squads[player.watched[0].number]
    choose_prize(dice, game, player, squad, move)
    set_mood(game, player, squad, quarry, move)
    offer_place(dice, game, player, squad, Move.STAY, leader.x, leader.y)
    offer_approach(dice, game, player, squad, quarry, move)
    if player.prize_pull > 0.0:
        offer_place(dice, game, player, squad, Move.TO_OBJECTIVE, player.onward_x, player.onward_y)
    offer_cover(dice, game, player, squad, move)
    offer_evasion(dice, game, player, squad, quarry, move)
    if game.book.run.given and (player.moves.is_random or not player.waits):
        offer_run(dice, game, player, squad, quarry, move)
    for watched in player.watched:
        if watched.number != NONE and len(squad.kind.blades) > 0:
            offer_charge(dice, game, player, squad, game.armies[1 - squad.side].squads[watched.number], move)
    return choose(dice, player.moves)


def offer_approach(dice: Dice, game: Battle, player: Commander, squad: Squad, quarry: Squad, move: float) -> None:
    """Towards the quarry, and no further than gives the best shot."""
    leader, enemy = squad.leader, quarry.leader
    apart = max(distance(leader.x, leader.y, enemy.x, enemy.y), HAIR)
    dx, dy = (enemy.x - leader.x) / apart * move, (enemy.y - leader.y) / apart * move
    offer_place(dice, game, player, squad, Move.ADVANCE, player.ahead_x, player.ahead_y)
    short = (gap(leader, enemy) - matchup(game, squad, quarry).best_range + leader.radius) / move
    if 0.0 < short < 0.8:
        offer_place(dice, game, player, squad, Move.CLOSE_TO_RANGE, leader.x + short * dx, leader.y + short * dy)


def offer_evasion(dice: Dice, game: Battle, player: Commander, squad: Squad, quarry: Squad, move: float) -> None:
    """To one side of the quarry, and away. Neither pays once the squad has cover, nor the second if it would go on."""
    leader, enemy, liked = squad.leader, quarry.leader, favourite(player.moves).kind
    tries_all = player.moves.is_random or player.watched[0].push > 0.0
    has_cover = liked == Move.TAKE_COVER or (liked == Move.STAY and leader.shelter != Shelter.OPEN)
    if has_cover and not tries_all:
        return
    apart = max(distance(leader.x, leader.y, enemy.x, enemy.y), HAIR)
    dx, dy = (enemy.x - leader.x) / apart * move, (enemy.y - leader.y) / apart * move
    across = ACROSS if dice.whim() < 0.5 else -ACROSS
    x, y = leader.x + dx * ALONG - dy * across, leader.y + dy * ALONG + dx * across
    offer_place(dice, game, player, squad, Move.SIDESTEP, x, y)
    if tries_all or liked == Move.STAY:
        offer_place(dice, game, player, squad, Move.WITHDRAW, leader.x - dx, leader.y - dy)


def offer_cover(dice: Dice, game: Battle, player: Commander, squad: Squad, move: float) -> None:
    """Some cover within reach, more likely the further forward, or a place beside it if it is taken."""
    leader, best, least = squad.leader, NONE, NO_ROUTE
    x, y = (player.onward_x, player.onward_y) if player.prize_pull > 0.0 else (player.ahead_x, player.ahead_y)
    spots, cell = player.intents[squad.number].cover, cell_at(squad.ground, leader.x, leader.y)
    for index in range(spots.starts[cell], spots.starts[cell + 1]):
        is_in_reach = distance(spots.x[index], spots.y[index], leader.x, leader.y) <= move
        detour = distance(spots.x[index], spots.y[index], x, y) * (1.0 + dice.whim()) if is_in_reach else NO_ROUTE
        best, least = index if detour < least else best, min(detour, least)
    if best != NONE:
        x, y = spots.x[best], spots.y[best]
        if not is_free(game.figures, leader, x, y):
            way = player.compass[int(dice.whim() * len(player.compass))]
            x, y = x + 2.5 * leader.radius * way.x, y + 2.5 * leader.radius * way.y
        if HAIR < distance(leader.x, leader.y, x, y) <= move:
            offer_place(dice, game, player, squad, Move.TAKE_COVER, x, y)


def offer_run(dice: Dice, game: Battle, player: Commander, squad: Squad, quarry: Squad, move: float) -> None:
    leader, entry = squad.leader, squad_entry(game.book.run, squad)
    x, y = prize_goal(game, player, squad) if player.prize_pull > 0.0 else (quarry.leader.x, quarry.leader.y)
    end_x, end_y = toward(squad.ground, leader.x, leader.y, x, y, move + entry.means[len(entry.means) - 1])
    further = distance(leader.x, leader.y, end_x, end_y) - move
    if further > HAIR:
        pull = player.prize_pull if player.prize_pull > 0.0 else player.pull
        worth = place_worth(game, player, squad, end_x, end_y, False, -NO_ROUTE) + 2.0 * pull * further
        if player.prize_pull > 0.0:  # the quarry's pull counts against a run no more than against a walk
            walked = distance(player.onward_x, player.onward_y, player.ahead_x, player.ahead_y)
            worth += player.pull * (distance(end_x, end_y, player.ahead_x, player.ahead_y) - walked)
        offer(dice, player.moves, worth, Move.RUN, NONE, x, y)


def offer_charge(dice: Dice, game: Battle, player: Commander, squad: Squad, enemy: Squad, move: float) -> None:
    entry, leader, other = squad_entry(game.book.charge, squad), squad.leader, enemy.leader
    furthest = move + (len(entry.means) - 1) * (move > 0.0 and game.book.charge.given)
    is_far = squad.left == 1 and enemy.left == 1 and gap(leader, other) - game.book.rules.reach > furthest + HAIR
    if is_far or not may_attack(game, squad):
        return
    needed, chance = charge_length(game, squad, enemy), 1.0
    if needed > move + HAIR:
        extra = measured(min(needed, furthest + 1.0) - move)
        chance = (mean_up_to(entry, extra) - mean_up_to(entry, extra - 1)) * (move > 0.0)
    if chance <= 0.0:
        return
    ours, theirs, odds = matchup(game, squad, enemy), matchup(game, enemy, squad), enemy.left / squad.left
    is_free_to_act = enemy.foe == NONE
    worth = chance * weigh(
        player.tactic,
        assault=ours.charging,
        riposte=-theirs.fighting * odds * (strikes_a_turn(game) - 0.7 * (not is_free_to_act)),
        tying_up=theirs.best_fire * odds * is_free_to_act - max(ours.best_fire - ours.fighting, 0.0),
    )
    if move > 0.0:
        share = min(move / max(needed, HAIR), 1.0)
        x, y = leader.x + (other.x - leader.x) * share, leader.y + (other.y - leader.y) * share
        worth += (1.0 - chance) * place_worth(game, player, squad, x, y, False, -NO_ROUTE)
        worth += chance * prize_worth(game, player, squad, other.x, other.y)
    offer(dice, player.moves, worth, Move.CHARGE, enemy.number)


def offer_place(dice: Dice, game: Battle, player: Commander, squad: Squad, kind: Move, x: float, y: float) -> None:
    """If it is legal. The costly tests come last."""
    leader, menu = squad.leader, player.moves
    worth = place_worth(game, player, squad, x, y, True, menu.bar)
    if worth <= menu.bar:
        return
    if player.fears_blasts:
        worth += weigh(player.tactic, spacing=-crowding(game, squad, x, y))
    if kind != Move.STAY:
        on_route = kind == Move.ADVANCE or kind == Move.TO_OBJECTIVE
        if not (on_route or path_is_clear(squad.ground, leader.x, leader.y, x, y, leader.radius)):
            return
        if squad.left == 1 and not is_free(game.figures, leader, x, y):
            worth -= BLOCKED
    offer(dice, menu, worth, kind, NONE, x, y)
