"""The places that a player thinks of moving or teleporting to."""

from balance.contract import Menu, offer, weigh
from balance.dice import Dice
from balance.rulesets.crunchzap.heuristics import exposure, marches, outlook, shelter_for, shot_worth, stand_off
from balance.rulesets.crunchzap.scratch import Appraisal, Landing, Match, Player
from balance.rulesets.crunchzap.squads import can_land
from balance.rulesets.crunchzap.state import Action, Place, Vehicle
from balance.table import COMPASS, HAIR, Shelter, distance, gap, gap_from, is_free, on_table, path_is_clear, toward

SIDESTEPS = 3  # directions tried for a move, besides cover and the way to the enemy
LANDINGS = 4  # places tried round each enemy squad, and anywhere on the table, to teleport to
MOST_TRIES = 50  # to find room to land
ANYWHERE = 1e9  # as a length
NEVER = -1.7e308  # a worth under any menu's bar


def luck(dice: Dice, player: Player) -> float:
    """A trace of chance settles ties without favour, even for a tactic with no whim."""
    return (player.tactic.whim + HAIR) * dice.whim()


def expect_no_more(game: Match, player: Player, own: Appraisal, stride: float) -> None:
    """Bound what a place within the stride can offer: a shot at one enemy, who shoots back. It only saves time."""
    tactic, squad = player.tactic, own.squad
    cost = -exposure(player, 1.0, 0.0, own.frailty)
    player.most_in_open = player.most_in_cover = 0.0 if cost >= 0.0 else ANYWHERE * ANYWHERE
    for foe in player.foes:
        foe.least_cost = 0.0
        away = gap(squad, foe.squad) - stride
        if (foe.squad.place == Place.TABLE) & (away <= max(own.reach, foe.threat_range) + HAIR):
            bare = cost * foe.guns_feared * shot_worth(game, tactic, foe, own, foe.reach, True, False)
            covered = min(bare, cost * foe.guns_feared * shot_worth(game, tactic, foe, own, foe.reach, True, True))
            foe.least_cost = min(covered, -exposure(player, 0.0, foe.threat, 0.0))
            shot = shot_worth(game, tactic, own, foe, away, False, foe.shelter == Shelter.ALL_ROUND)
            shot, replies = weigh(tactic, fire=squad.shooters * foe.appeal * shot), own.reach <= foe.reach
            player.most_in_open = max(player.most_in_open, shot - replies * (bare - foe.least_cost))
            player.most_in_cover = max(player.most_in_cover, shot - replies * (covered - foe.least_cost))


def _worth_at(game: Match, player: Player, own: Appraisal, menu: Menu, x: float, y: float, bonus: float) -> float:
    """Of moving to (x, y) and shooting from there, or `NEVER` if that is sure to be under the menu's bar."""
    squad, tactic = own.squad, player.tactic
    worth = bonus - player.haste * marches(game, player, own, x, y)
    needed = menu.bar - worth - HAIR
    for foe in player.foes:
        east, north, near = x - foe.x, y - foe.y, foe.threat_range + 2.0 * squad.radius - HAIR
        needed += foe.least_cost * (east * east + north * north < near * near)
    in_open, in_cover = player.most_in_open >= needed, player.most_in_cover + tactic.shelter >= needed
    if not (on_table(game.ground, x, y, squad.radius) & (in_open | in_cover)):
        return NEVER
    shelter = shelter_for(game, own, x, y)
    if not (in_open if shelter == Shelter.OPEN else in_cover):
        return NEVER
    shot, _, risk, threat = outlook(game, player, own, x, y, shelter, False)
    worth += weigh(tactic, fire=shot * squad.shooters, shelter=shelter != Shelter.OPEN)
    worth += exposure(player, risk, threat, own.frailty)
    if worth > menu.bar and is_free(game.bases, squad if squad.vehicle is None else squad.vehicle, x, y):
        return worth
    return NEVER


def offer_steps(
    dice: Dice, game: Match, player: Player, own: Appraisal, action: int, stride: float, bonus: float
) -> None:
    """Straight moves: into any cover within reach, and the full distance in a few directions."""
    ground, squad, menu = game.ground, own.squad, player.actions
    heading = int(len(COMPASS) * dice.whim())
    for option in range(len(ground.cover_spots) + SIDESTEPS):
        if option < len(ground.cover_spots):
            x, y = ground.cover_spots[option].x, ground.cover_spots[option].y
            if not HAIR < distance(squad.x, squad.y, x, y) <= stride + HAIR:
                continue
        else:
            east, north = COMPASS[(heading + option * len(COMPASS) // SIDESTEPS) % len(COMPASS)]
            x, y = squad.x + east * stride, squad.y + north * stride
        worth = _worth_at(game, player, own, menu, x, y, bonus + luck(dice, player))
        if worth > menu.bar and path_is_clear(ground, squad.x, squad.y, x, y, ground.radius):
            offer(dice, menu, worth, action, 0, x, y, stride)


def offer_march(dice: Dice, game: Match, player: Player, own: Appraisal, stride: float, hunting: bool) -> None:
    """Go round the terrain towards the nearest enemy. With nobody to shoot, a detour counts as progress."""
    squad, quarry, menu = own.squad, player.quarry, player.actions
    if quarry is None:
        return
    bonus = weigh(player.tactic, inertia=-1.0) + luck(dice, player)
    away, to_go = gap(squad, quarry), marches(game, player, own, squad.x, squad.y)
    if not hunting:
        stride = min(stride, away - stand_off(player, own))
    most = bonus + max(player.most_in_open, player.most_in_cover + player.tactic.shelter) + HAIR
    progress = stride / max(game.rules.move, 1.0)
    if player.haste >= 0.0 and most + player.haste * (progress - to_go) < menu.bar:
        return
    for _ in range(2):
        if stride <= HAIR:
            return
        x, y = toward(game.ground, squad.x, squad.y, quarry.x, quarry.y, stride)
        if gap_from(x, y, squad, quarry) > 0.0:
            nearer = to_go - marches(game, player, own, x, y)
            detour = distance(squad.x, squad.y, x, y) / max(game.rules.move, 1.0) - nearer if hunting else 0.0
            worth = _worth_at(game, player, own, menu, x, y, bonus + player.haste * detour)
            offer(dice, menu, worth, Action.MOVE, 0, quarry.x, quarry.y, stride)
            return
        stride = min(0.5 * stride, away)


def offer_fetch(dice: Dice, game: Match, player: Player, own: Appraisal, vehicle: Vehicle, stride: float) -> None:
    """Walk towards an empty vehicle, which is worth less the more moves away it is."""
    squad, menu = own.squad, player.actions
    away = gap(squad, vehicle)
    bonus = weigh(player.tactic, fetching=stride / max(away, stride)) + luck(dice, player)
    x, y = toward(game.ground, squad.x, squad.y, vehicle.x, vehicle.y, min(stride, away))
    worth = _worth_at(game, player, own, menu, x, y, bonus)
    offer(dice, menu, worth, Action.MOVE, 0, vehicle.x, vehicle.y, min(stride, away))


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


def offer_landings(dice: Dice, game: Match, player: Player, own: Appraisal, x: float, y: float) -> None:
    """In cover, as near to each enemy as the rules allow, at (x, y), or anywhere."""
    ground = game.ground
    expect_no_more(game, player, own, ANYWHERE)
    for spot in ground.cover_spots:
        _offer_landing(dice, game, player, own, Landing.IN_COVER, spot.x, spot.y)
    for foe in player.foes:
        enemy = foe.squad
        if enemy.place == Place.TABLE:
            away, heading = game.rules.teleport_clearance + own.squad.radius + enemy.radius, dice.whim()
            for option in range(LANDINGS):
                east, north = COMPASS[int(len(COMPASS) * (heading + option / LANDINGS)) % len(COMPASS)]
                _offer_landing(
                    dice, game, player, own, Landing.NEAR_ENEMY, enemy.x + east * away, enemy.y + north * away
                )
    for _ in range(LANDINGS):
        _offer_landing(dice, game, player, own, Landing.ELSEWHERE, x, y)
        x, y = ground.width * dice.whim(), ground.depth * dice.whim()


def _offer_landing(dice: Dice, game: Match, player: Player, own: Appraisal, kind: Landing, x: float, y: float) -> None:
    worth = _worth_at(game, player, own, player.landings, x, y, luck(dice, player))
    if worth > player.landings.bar and can_land(game, own.squad, x, y):
        offer(dice, player.landings, worth, kind, 0, x, y, 0.0)
