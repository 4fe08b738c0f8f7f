"""A player's choice of where a squad goes. A few places are scored against the enemies that matter most to it."""

from enum import IntEnum

from balance.contract import Option, choose, offer, weigh
from balance.dice import Dice
from balance.rulesets.wargame.outlook import (
    choose_prize,
    fire_at,
    has_shot,
    matchup,
    prize_goal,
    set_mood,
    watch,
)
from balance.rulesets.wargame.player import TIE, start_choice
from balance.rulesets.wargame.rolls import mean_up_to
from balance.rulesets.wargame.rules import StrikeBack, Victory
from balance.rulesets.wargame.sighting import charge_length
from balance.rulesets.wargame.state import (
    NONE,
    Battle,
    Player,
    Squad,
    has_cover,
    leader_of,
    may_attack,
    measured,
    move_of,
    squad_entry,
)
from balance.rulesets.wargame.victory import is_near
from balance.table import (
    COMPASS,
    HAIR,
    NO_ROUTE,
    Shelter,
    distance,
    gap,
    gap_from,
    in_sight,
    is_free,
    is_sheltered,
    path_is_clear,
    shelter_at,
    toward,
)

HIDDEN = 0.35  # how much of its fire an enemy out of sight is likely to bring to bear
ELSEWHERE = 0.5  # an enemy that could charge has other victims too
CROWD = 3.0  # bases this near share a blast


class Move(IntEnum):
    STAY = 0
    ADVANCE = 1
    TAKE_COVER = 2
    WITHDRAW = 3
    SIDESTEP = 4
    TO_OBJECTIVE = 5
    RUN = 6
    CHARGE = 7


def choose_move(dice: Dice, game: Battle, squad: Squad) -> Option | None:
    """The option has the leader's goal, or the `target` of a charge."""
    player, move, leader = game.players[squad.side], move_of(game, squad), leader_of(squad)
    if (move == 0.0 and len(squad.kind.blades) == 0) or game.armies[1 - squad.side].left == 0:
        return None
    watch(game, player, squad)
    start_choice(dice, player, player.moves)
    if move == 0.0:
        if not has_shot(game, squad):
            for enemy in game.armies[1 - squad.side].squads:
                if enemy.wounds > 0:
                    offer_charge(dice, game, player, squad, enemy, move)
        return choose(dice, player.moves)
    quarry = game.armies[1 - squad.side].squads[player.watched[0]]
    choose_prize(game, player, squad, move)
    set_mood(game, player, squad, quarry, move)
    offer_place(dice, game, player, squad, Move.STAY, leader.x, leader.y)
    offer_approach(dice, game, player, squad, quarry, move)
    if player.prize_pull > 0.0:
        offer_place(dice, game, player, squad, Move.TO_OBJECTIVE, player.onward_x, player.onward_y)
    offer_cover(dice, game, player, squad, move)
    if game.book.run.given:
        offer_run(dice, game, player, squad, quarry, move)
    for number in player.watched:
        if number != NONE and len(squad.kind.blades) > 0:
            offer_charge(dice, game, player, squad, game.armies[1 - squad.side].squads[number], move)
    return choose(dice, player.moves)


def offer_approach(dice: Dice, game: Battle, player: Player, squad: Squad, quarry: Squad, move: float) -> None:
    """Towards the quarry, no further than gives the best shot; to one side of it; and away."""
    leader, enemy = leader_of(squad), leader_of(quarry)
    apart = max(distance(leader.x, leader.y, enemy.x, enemy.y), HAIR)
    dx, dy = (enemy.x - leader.x) / apart * move, (enemy.y - leader.y) / apart * move
    offer_place(dice, game, player, squad, Move.ADVANCE, player.ahead_x, player.ahead_y)
    short = (gap(leader, enemy) - matchup(game, squad, quarry).best_range + leader.radius) / move
    if 0.0 < short < 0.8:
        offer_step(dice, game, player, squad, Move.ADVANCE, leader.x + short * dx, leader.y + short * dy)
    along, across = COMPASS[3]
    across = across if dice.whim() < 0.5 else -across
    x, y = leader.x + dx * along - dy * across, leader.y + dy * along + dx * across
    offer_step(dice, game, player, squad, Move.SIDESTEP, x, y)
    offer_step(dice, game, player, squad, Move.WITHDRAW, leader.x - dx, leader.y - dy)


def offer_cover(dice: Dice, game: Battle, player: Player, squad: Squad, move: float) -> None:
    """Some cover within reach, more likely the further forward, or a place beside it if it is taken."""
    leader, best, least = leader_of(squad), NONE, NO_ROUTE
    x, y = (player.onward_x, player.onward_y) if player.prize_pull > 0.0 else (player.ahead_x, player.ahead_y)
    for index, spot in enumerate(squad.ground.cover_spots):
        dx, dy = spot.x - leader.x, spot.y - leader.y
        if dx * dx + dy * dy <= move * move:
            detour = distance(spot.x, spot.y, x, y) * (1.0 + dice.whim())
            if detour < least:
                best, least = index, detour
    if best != NONE:
        x, y = squad.ground.cover_spots[best].x, squad.ground.cover_spots[best].y
        if not is_free(game.figures, leader, x, y):
            dx, dy = COMPASS[int(dice.whim() * len(COMPASS))]
            x, y = x + 2.5 * leader.radius * dx, y + 2.5 * leader.radius * dy
        if HAIR < distance(leader.x, leader.y, x, y) <= move:
            offer_step(dice, game, player, squad, Move.TAKE_COVER, x, y)


def offer_run(dice: Dice, game: Battle, player: Player, squad: Squad, quarry: Squad, move: float) -> None:
    leader, entry = leader_of(squad), squad_entry(game.book.run, squad)
    x, y = prize_goal(game, player, squad) if player.prize_pull > 0.0 else (leader_of(quarry).x, leader_of(quarry).y)
    end_x, end_y = toward(squad.ground, leader.x, leader.y, x, y, move + entry.means[len(entry.means) - 1])
    further = distance(leader.x, leader.y, end_x, end_y) - move
    if further > HAIR:
        pull = player.prize_pull if player.prize_pull > 0.0 else player.pull
        worth = place_worth(game, player, squad, end_x, end_y, False) + 2.0 * pull * further
        offer(dice, player.moves, worth, Move.RUN, NONE, x, y)


def offer_charge(dice: Dice, game: Battle, player: Player, squad: Squad, enemy: Squad, move: float) -> None:
    entry, leader, other = squad_entry(game.book.charge, squad), leader_of(squad), leader_of(enemy)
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
    answers = 1.0 + (game.book.rules.strike_back != StrikeBack.NEVER)
    is_free_to_act = enemy.foe == NONE
    worth = chance * weigh(
        player.tactic,
        melee=ours.charging,
        riposte=-theirs.fighting * odds * (answers - 0.7 * (not is_free_to_act)),
        tying_up=theirs.best_fire * odds * is_free_to_act - max(ours.best_fire - ours.fighting, 0.0),
    )
    if move > 0.0:
        share = min(move / max(needed, HAIR), 1.0)
        x, y = leader.x + (other.x - leader.x) * share, leader.y + (other.y - leader.y) * share
        worth += (1.0 - chance) * place_worth(game, player, squad, x, y, False)
        worth += chance * prize_worth(game, player, squad, other.x, other.y)
    offer(dice, player.moves, worth, Move.CHARGE, enemy.number)


def offer_step(dice: Dice, game: Battle, player: Player, squad: Squad, kind: Move, x: float, y: float) -> None:
    leader = leader_of(squad)
    if path_is_clear(squad.ground, leader.x, leader.y, x, y, leader.radius):
        offer_place(dice, game, player, squad, kind, x, y)


def offer_place(dice: Dice, game: Battle, player: Player, squad: Squad, kind: Move, x: float, y: float) -> None:
    worth = place_worth(game, player, squad, x, y, may_attack(game, squad)) + 0.1 * TIE * dice.whim()
    if worth > player.moves.bar and player.fears_blasts:
        worth += weigh(player.tactic, spacing=-crowding(game, squad, x, y))
    offer(dice, player.moves, worth, kind, NONE, x, y)


def place_worth(game: Battle, player: Player, squad: Squad, x: float, y: float, shoots: bool) -> float:
    """For each of the squad's figures."""
    leader, ground, enemies = leader_of(squad), squad.ground, game.armies[1 - squad.side].squads
    moved, shelter = x != leader.x or y != leader.y, shelter_at(ground, x, y)
    shot, danger, watched = 0.0, 0.0, 0
    for number in player.watched:
        if number == NONE:
            break
        enemy = enemies[number]
        other, theirs, watched = leader_of(enemy), matchup(game, enemy, squad), watched + 1
        apart, seen = gap_from(x, y, leader, other), in_sight(ground, x, y, other.x, other.y)
        if seen and shoots and (enemy.foe == NONE or game.book.rules.shoot_into_melee):
            shot = max(shot, fire_at(game, matchup(game, squad, enemy), apart, moved, has_cover(other, x, y)))
        if enemy.foe == NONE:
            cover, closer = is_sheltered(ground, shelter, x, y, other.x, other.y), apart - enemy.kind.move
            standing, moving = fire_at(game, theirs, apart, False, cover), fire_at(game, theirs, closer, True, cover)
            harm = max(standing, moving) if seen else HIDDEN * moving
            if closer <= game.book.rules.reach + game.ratings.kinds[enemy.kind.number].lunge:
                harm = max(harm, ELSEWHERE * (harm + theirs.charging))
            danger += harm * enemy.left
    danger /= watched * squad.left
    worth = weigh(player.tactic, firepower=shot, shelter=1.0 * (shelter != Shelter.OPEN)) - player.caution * danger
    return worth - player.pull * distance(x, y, player.ahead_x, player.ahead_y) + prize_worth(game, player, squad, x, y)


def prize_worth(game: Battle, player: Player, squad: Squad, x: float, y: float) -> float:
    """Nothing for a place at the objective, and less the further it is from the way there."""
    if player.prize_pull == 0.0:
        return 0.0
    prize = game.prizes[player.intents[squad.number].prize]
    if squad.load == NONE and is_near(prize, x, y, 0.0):
        return 0.0
    arrives = squad.load == NONE and is_near(prize, player.onward_x, player.onward_y, 0.0)
    missed = 0.5 * squad.kind.move * arrives * (1.0 + (game.book.victory == Victory.CARRY))
    return -player.prize_pull * (distance(x, y, player.onward_x, player.onward_y) + missed)


def crowding(game: Battle, squad: Squad, x: float, y: float) -> int:
    count = 0
    for friends in game.armies[squad.side].squads:
        friend = leader_of(friends)
        dx, dy, near = friend.x - x, friend.y - y, 2.0 * CROWD * friend.radius
        count += (dx * dx + dy * dy <= near * near) & (friends.left > 0) & (friends is not squad)
    return count
