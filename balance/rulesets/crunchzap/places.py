"""The places that a player thinks of moving or teleporting to."""

from balance.contract import offer, weigh
from balance.dice import Dice
from balance.rulesets.crunchzap.firepower import fire_at
from balance.rulesets.crunchzap.heuristics import marches, outlook
from balance.rulesets.crunchzap.scratch import FAR, Appraisal, Commander, Landing, Match
from balance.rulesets.crunchzap.settling import SNUB, is_snug, is_wanted
from balance.rulesets.crunchzap.squads import can_hide, can_land, is_unguarded, shelter_for
from balance.rulesets.crunchzap.state import Action, Place, Squad, Vehicle
from balance.table import (
    HAIR,
    Figure,
    Shelter,
    distance,
    gap,
    gap_from,
    is_free,
    on_table,
    path_is_clear,
    toward,
)

SIDESTEPS = 2  # directions tried for a move, besides cover and the way to the enemy
WAYS_OUT = 4  # of a vehicle
LANDINGS = 6  # where there are fewer places in cover to teleport to, random ones make up this number
MOST_TRIES = 50  # to find room to land
NEVER = -1.7e308  # a worth under any menu's bar


def luck(dice: Dice, player: Commander) -> float:
    """A trace of chance settles ties without favour, even for a tactic with no whim."""
    return (player.tactic.whim + HAIR) * dice.whim()


def _whim_at(spin: float, place: int) -> float:
    """Many whims from one, so that skipping some of them shifts no later choice."""
    seed = place + 31
    turns = spin * (seed * seed * seed)
    return turns - int(turns)


def _luck_at(player: Commander, spin: float, place: int) -> float:
    return (player.tactic.whim + HAIR) * _whim_at(spin, place)


def _most_for(game: Match, player: Commander, own: Appraisal, stride: float) -> tuple[float, float]:
    """Bound what a place within the stride can offer, in the open and in cover: a shot at one enemy, who shoots back.

    It only saves time.
    """
    tactic, squad = player.tactic, own.squad
    cost = player.risk_cost
    in_open = in_cover = 0.0 if cost >= 0.0 else -NEVER
    spare = tactic.whim + 3.0 * HAIR
    for line in own.lines:
        foe = line.foe
        if foe.squad.place != Place.TABLE:
            continue
        away, fire = line.away, cost * foe.hits_taken
        bare, covered = fire * foe.hits.aimed_open, fire * min(foe.hits.aimed_open, foe.hits.aimed_cover)
        certain = min(covered, player.threat_cost * foe.threat) * (away + stride < foe.threat_range - HAIR)
        shot = fire_at(game, tactic, own, foe, away - stride - HAIR, False, foe.squad.shelter == Shelter.ALL_ROUND)
        shot, replies = weigh(tactic, fire=squad.shooters * shot), own.reach <= foe.reach
        in_open = max(in_open, shot - replies * (bare - certain))
        in_cover = max(in_cover, shot - replies * (covered - certain))
        spare -= certain
    return in_open + spare, max(in_open, in_cover + tactic.shelter) + spare


def offer_moves(
    dice: Dice,
    game: Match,
    player: Commander,
    own: Appraisal,
    action: int,
    stride: float,
    bonus: float,
    hunting: bool,
    spin: float,
) -> None:
    """To cover, towards the enemy, and the full distance in a few directions, where the player expects no cover.

    `spin` is a whim, from which all their luck comes.
    """
    ground, squad, menu = game.ground, own.squad, player.actions
    in_open, in_cover = _most_for(game, player, own, stride)
    moves = stride * (1.0 / max(game.rules.move, 1.0))
    # The most that being near the enemy, or far, can be worth. With nobody to shoot, a detour counts as progress.
    nearest = player.to_go - moves if hunting else max(player.to_go - moves, 0.0)
    most = bonus + max(-player.haste * nearest, -player.haste * (player.to_go + moves))
    if most + in_cover <= menu.bar:
        return
    reach = stride + ground.cover_reach + ground.radius  # a move that stops short may still end behind the cover
    for number in range(len(ground.cover_spots) if own.to_cover <= reach else 0):
        x, y = ground.cover_spots[number].x, ground.cover_spots[number].y
        away = distance(squad.x, squad.y, x, y)
        if HAIR < away <= reach:
            if away > stride:
                x, y = squad.x + (x - squad.x) * (stride / away), squad.y + (y - squad.y) * (stride / away)
            lucky = _luck_at(player, spin, number)
            _offer_step(dice, game, player, own, action, x, y, shelter_for(game, squad, x, y), bonus + lucky, in_cover)
    if action == Action.MOVE:
        _offer_march(dice, game, player, own, stride, bonus + _luck_at(player, spin, -1), hunting)
    if most + in_open > menu.bar:
        steps = SIDESTEPS if action == Action.MOVE else WAYS_OUT
        for number in range(steps):
            way = player.compass[int(len(player.compass) * (spin + number / steps)) % len(player.compass)]
            x, y, lucky = squad.x + way.x * stride, squad.y + way.y * stride, _luck_at(player, spin, -2 - number)
            _offer_step(dice, game, player, own, action, x, y, Shelter.OPEN, bonus + lucky, in_open)


def _offer_step(
    dice: Dice,
    game: Match,
    player: Commander,
    own: Appraisal,
    action: int,
    x: float,
    y: float,
    shelter: Shelter,
    bonus: float,
    most: float,
) -> None:
    """The exchange of fire there is worth at `most` so much."""
    ground, squad, menu = game.ground, own.squad, player.actions
    worth = bonus - player.haste * marches(game, player, own, x, y)
    if on_table(ground, x, y, squad.radius) & (worth + most > menu.bar):
        worth += outlook(game, player, own, x, y, shelter)
        if (
            worth > menu.bar
            and _has_room(game, squad, x, y)
            and path_is_clear(ground, squad.x, squad.y, x, y, ground.radius)
        ):
            offer(dice, menu, worth, action, 0, x, y, FAR)


def _has_room(game: Match, squad: Squad, x: float, y: float) -> bool:
    return is_free(game.bases, squad if squad.vehicle is None else squad.vehicle, x, y)


def _offer_march(
    dice: Dice, game: Match, player: Commander, own: Appraisal, stride: float, bonus: float, hunting: bool
) -> None:
    """Go round the terrain towards the nearest enemy."""
    squad, line = own.squad, player.quarry
    if line is None:
        return
    quarry = line.foe.squad
    if not hunting:
        stride = min(stride, line.away - player.stand_off)
    for _ in range(2):
        if stride <= HAIR:
            return
        x, y = toward(game.ground, squad.x, squad.y, quarry.x, quarry.y, stride)
        if gap_from(x, y, squad, quarry) > 0.0:
            if hunting:
                to_go = player.to_go - distance(squad.x, squad.y, x, y) / max(game.rules.move, 1.0)
            else:
                to_go = marches(game, player, own, x, y)
            _offer_walk(dice, game, player, own, quarry, x, y, stride, bonus - player.haste * to_go)
            return
        stride = min(0.5 * stride, line.away)


def offer_fetch(dice: Dice, game: Match, player: Commander, own: Appraisal, vehicle: Vehicle, stride: float) -> None:
    """Walk towards an empty vehicle, which is worth less the more moves away it is."""
    away = gap(own.squad, vehicle)
    bonus = weigh(player.tactic, fetching=stride / max(away, stride)) + luck(dice, player)
    x, y = toward(game.ground, own.squad.x, own.squad.y, vehicle.x, vehicle.y, min(stride, away))
    bonus -= player.haste * marches(game, player, own, x, y)
    _offer_walk(dice, game, player, own, vehicle, x, y, min(stride, away), bonus)


def _offer_walk(
    dice: Dice,
    game: Match,
    player: Commander,
    own: Appraisal,
    goal: Figure,
    x: float,
    y: float,
    length: float,
    bonus: float,
) -> None:
    """The walk of this length towards the goal ends at (x, y)."""
    worth = bonus + outlook(game, player, own, x, y, shelter_for(game, own.squad, x, y))
    if worth > player.actions.bar and _has_room(game, own.squad, x, y):
        offer(dice, player.actions, worth, Action.MOVE, 0, goal.x, goal.y, length)


def room_to_land(dice: Dice, game: Match, own: Appraisal) -> tuple[bool, float, float]:
    """Whether the player finds any place to teleport to, and that place."""
    for _ in range(MOST_TRIES):
        x, y = game.ground.width * dice.whim(), game.ground.depth * dice.whim()
        if can_land(game, own.squad, x, y):
            return True, x, y
    for spot in game.ground.cover_spots:
        if can_land(game, own.squad, spot.x, spot.y):
            return True, spot.x, spot.y
    return False, 0.0, 0.0


def offer_landings(dice: Dice, game: Match, player: Commander, own: Appraisal, x: float, y: float) -> None:
    """In cover, as near to the likeliest target as the rules allow, at (x, y), or anywhere."""
    ground, squad, best, spin = game.ground, own.squad, NEVER, dice.whim()
    for spot in ground.cover_spots:
        if is_unguarded(game, squad, spot.x, spot.y):
            worth = _offer_landing(dice, game, player, own, Landing.IN_COVER, spot.x, spot.y, luck(dice, player))
            best = max(best, worth)
    settled = is_snug(player, own, best)
    if not is_wanted(player.landings, settled):
        return
    prey, most, snub = squad, NEVER, SNUB * settled
    for line in own.lines:
        appeal = line.foe.appeal + _luck_at(player, spin, 3 * LANDINGS + line.foe.rank)
        if (line.foe.squad.place == Place.TABLE) & (appeal > most):
            prey, most = line.foe.squad, appeal
    away, ways = game.rules.teleport_clearance + squad.radius + prey.radius, len(player.compass)
    for turn in range(0 if prey is squad else ways):
        way = player.compass[(int(ways * spin) + 7 * turn) % ways]  # which comes to every direction
        near_x, near_y = prey.x + way.x * away, prey.y + way.y * away
        if can_land(game, squad, near_x, near_y):
            _offer_landing(
                dice, game, player, own, Landing.NEAR_ENEMY, near_x, near_y, _luck_at(player, spin, -1) - snub
            )
            break
    for number in range(max(LANDINGS - len(ground.cover_spots), 1)):
        if number == 0 or can_land(game, squad, x, y):
            _offer_landing(dice, game, player, own, Landing.ELSEWHERE, x, y, _luck_at(player, spin, 3 * number) - snub)
        x, y = ground.width * _whim_at(spin, 3 * number + 1), ground.depth * _whim_at(spin, 3 * number + 2)


def _offer_landing(
    dice: Dice, game: Match, player: Commander, own: Appraisal, kind: Landing, x: float, y: float, bonus: float
) -> float:
    """Returns what the place is worth without the bonus."""
    shelter = Shelter.ALL_ROUND if kind == Landing.IN_COVER and can_hide(game.rules, own.squad) else Shelter.OPEN
    worth = outlook(game, player, own, x, y, shelter)
    offer(dice, player.landings, worth + bonus, kind, 0, x, y)
    return worth
