"""The players' choices. Each lawful option is scored with the tactic's weights, and the best is taken."""

from balance.dice import Dice
from balance.rulesets.crunchzap.heuristics import accuracy, grenade_worth, hit_worth, nearest_enemy, outlook, size_up
from balance.rulesets.crunchzap.squads import (
    can_shoot,
    can_teleport_up,
    clear_of_enemies,
    has_cover,
    is_enemy,
    speed,
    squads_at,
    vehicle_to_board,
)
from balance.rulesets.crunchzap.state import Action, Battle, Place, Squad
from balance.table import COMPASS, HAIR, distance, gap, gap_from, is_clear, is_free, path_is_clear, toward, within

UNTHINKABLE = -1e300
VITAL = 1000.0
SIDESTEPS = 3  # directions tried for a move, besides cover and the way to the enemy
LANDINGS = 4  # places tried round each enemy squad, and anywhere on the table, to teleport to


def choose_action(dice: Dice, game: Battle, squad: Squad) -> None:
    """Fill in `game.plan`."""
    tactic, plan = squad.army.tactic, game.plan
    for each in game.squads:
        size_up(game, each)
    plan.action, plan.score = Action.HOLD, UNTHINKABLE
    quarry = nearest_enemy(game, squad)
    here = shot = aimed = risk = 0.0
    if squad.place == Place.STARSHIP:
        _consider_landings(dice, game, squad)
        if plan.action == Action.TELEPORT_DOWN:
            plan.score = tactic.drop + tactic.whim * dice.whim()
            if squad.army.absent + 1 >= game.rules.absent_turns and squads_at(game, squad.side, Place.TABLE) == 0:
                plan.score += VITAL * max(tactic.drop, 0.0)
    else:
        shot, aimed, risk = outlook(game, squad, squad.x, squad.y)
        here = _standing(game, squad, quarry, squad.x, squad.y, risk)
    each_gun = tactic.fire * shot
    firing = here + each_gun * squad.shooters

    if aimed > 0.0 and squad.shooters > 0:
        _consider(dice, game, squad, Action.AIM, here + tactic.fire * aimed * squad.shooters)
    else:
        _consider(dice, game, squad, Action.HOLD, here)
    if squad.overheated > 0:
        _consider(dice, game, squad, Action.COOL, firing + (tactic.cool + each_gun) * squad.overheated)
    if squad.wounded > 0:
        patients = squad.wounded + (squad.members[0].wounded and not squad.members[0].killed)  # a leader counts twice
        _consider(dice, game, squad, Action.HEAL, firing + tactic.heal * patients + each_gun * squad.wounded)
    if squad.has_shields and squad.shielded < squad.living:
        _consider(dice, game, squad, Action.RESET_SHIELDS, firing + tactic.shields * (squad.living - squad.shielded))
    if squad.pinned:
        _consider(dice, game, squad, Action.RALLY, here + tactic.rally)
    if squad.place != Place.TABLE:
        return

    if can_teleport_up(game.rules, squad):
        _consider(dice, game, squad, Action.TELEPORT_UP, here + _lift_worth(game, squad, quarry, shot, risk))
    vehicle = vehicle_to_board(game, squad)
    if vehicle is not None:
        _consider(dice, game, squad, Action.BOARD, firing + (0.0 if _doomed(game, vehicle.failures) else tactic.ride))
    vehicle = squad.vehicle
    if vehicle is not None:
        relief = tactic.bail_out if _doomed(game, vehicle.failures) else -tactic.ride
        _consider_steps(dice, game, squad, quarry, Action.LEAVE, game.rules.leave_move, relief)
    stride = speed(game.rules, squad)
    if stride > 0.0:
        _consider_steps(dice, game, squad, quarry, Action.MOVE, stride, 0.0)
        _consider_march(dice, game, squad, quarry, stride, shot <= 0.0)


def choose_target(dice: Dice, game: Battle, squad: Squad) -> Squad | None:
    tactic = squad.army.tactic
    best: Squad | None = None
    most = UNTHINKABLE
    for enemy in game.squads:
        if can_shoot(game, squad, enemy):
            chance = accuracy(squad, False, has_cover(game, enemy, enemy.x, enemy.y, squad.x, squad.y))
            score = tactic.fire * squad.shooters * chance * hit_worth(game, squad, enemy, gap(squad, enemy))
            score += (tactic.whim + HAIR) * dice.whim()
            if score > most:
                best = enemy
                most = score
    return best


def wants_grenade(dice: Dice, game: Battle, squad: Squad, target: Squad) -> bool:
    if not squad.has_grenades or not within(squad, target, game.rules.weapon_range):
        return squad.has_grenades
    tactic = squad.army.tactic
    return grenade_worth(squad, target) - tactic.fire * target.softness + tactic.whim * (dice.whim() - 0.5) > 0.0


def wants_swap(dice: Dice, game: Battle, early: Squad, late: Squad) -> bool:
    tactic = early.army.tactic
    gain = _urgency(game, late) - _urgency(game, early) - 0.1
    return tactic.swap * gain + tactic.whim * (dice.whim() - 0.5) > 0.0


def _urgency(game: Battle, squad: Squad) -> float:
    """A squad in a firefight needs to act early, and the more so the nearer it is to breaking."""
    size_up(game, squad)
    for enemy in game.squads:
        if can_shoot(game, squad, enemy):
            return 1.0 + squad.frailty
    return 0.0


def _doomed(game: Battle, failures: int) -> bool:
    return failures > 0 and failures + 1 >= game.rules.wrecked_after


def _marches(game: Battle, squad: Squad, quarry: Squad, x: float, y: float) -> float:
    """How many moves on foot (x, y) is from where the squad wants to fight."""
    if quarry is squad:
        return 0.0
    stand_off = min(squad.army.tactic.stand_off, game.rules.weapon_range)
    return max(gap_from(x, y, squad, quarry) - stand_off, 0.0) / max(game.rules.move, 1.0)


def _standing(game: Battle, squad: Squad, quarry: Squad, x: float, y: float, risk: float) -> float:
    """The worth of standing at (x, y), apart from shooting."""
    tactic = squad.army.tactic
    caution = tactic.caution * max(1.0 - tactic.impatience * game.record.turns / game.rules.turn_limit, 0.0)
    return -caution * risk - tactic.advance * _marches(game, squad, quarry, x, y)


def _lift_worth(game: Battle, squad: Squad, quarry: Squad, shot: float, risk: float) -> float:
    """The starship saves a long march, or a squad that is about to break."""
    tactic = squad.army.tactic
    if squads_at(game, squad.side, Place.TABLE) == 1:
        grace = game.rules.absent_turns - squad.army.absent - 1  # turns that it could end aboard
        if grace < 1:
            return -VITAL * max(tactic.drop, 0.0)
        if grace < 2 and tactic.drop > 0.0:
            risk = 0.0  # it would have to come down again before it could recover
    saved = _marches(game, squad, quarry, squad.x, squad.y) - 1.0 if shot <= 0.0 and squad.vehicle is None else 0.0
    return tactic.relay * saved + tactic.retreat * squad.frailty * risk - 0.1 * tactic.fire


def _consider(dice: Dice, game: Battle, squad: Squad, action: Action, score: float) -> bool:
    """Make the action the plan if it is the best so far. A trace of chance settles ties without favour."""
    score += (squad.army.tactic.whim + HAIR) * dice.whim()
    if score <= game.plan.score:
        return False
    game.plan.action, game.plan.score = action, score
    return True


def _consider_place(
    dice: Dice, game: Battle, squad: Squad, quarry: Squad, action: Action, x: float, y: float, bonus: float
) -> bool:
    if not is_free(game.bases, squad if squad.vehicle is None else squad.vehicle, x, y):
        return False
    shot, _, risk = outlook(game, squad, x, y)
    score = bonus + squad.army.tactic.fire * shot * squad.shooters + _standing(game, squad, quarry, x, y, risk)
    if not _consider(dice, game, squad, action, score):
        return False
    game.plan.x, game.plan.y = x, y
    return True


def _consider_steps(
    dice: Dice, game: Battle, squad: Squad, quarry: Squad, action: Action, stride: float, bonus: float
) -> None:
    """Straight moves: into any cover within reach, and the full distance in a few directions."""
    ground, heading = game.ground, dice.pick(len(COMPASS))
    for option in range(len(ground.cover_spots) + SIDESTEPS):
        if option < SIDESTEPS:
            east, north = COMPASS[(heading + option * len(COMPASS) // SIDESTEPS) % len(COMPASS)]
            x, y = squad.x + east * stride, squad.y + north * stride
        else:
            x, y = ground.cover_spots[option - SIDESTEPS].x, ground.cover_spots[option - SIDESTEPS].y
            if not HAIR < distance(squad.x, squad.y, x, y) <= stride + HAIR:
                continue
        if path_is_clear(ground, squad.x, squad.y, x, y, ground.radius):  # noqa: SIM102
            if _consider_place(dice, game, squad, quarry, action, x, y, bonus):
                game.plan.stride = stride


def _consider_march(dice: Dice, game: Battle, squad: Squad, quarry: Squad, stride: float, hunting: bool) -> None:
    """Go round the terrain towards the nearest enemy. With nobody to shoot, a detour counts as progress."""
    if quarry is squad:
        return
    away = gap(squad, quarry)
    if not hunting:
        stride = min(stride, away - min(squad.army.tactic.stand_off, game.rules.weapon_range))
    for _ in range(2):
        if stride <= HAIR:
            return
        x, y = toward(game.ground, squad.x, squad.y, quarry.x, quarry.y, stride)
        if gap_from(x, y, squad, quarry) > 0.0:
            nearer = _marches(game, squad, quarry, squad.x, squad.y) - _marches(game, squad, quarry, x, y)
            detour = distance(squad.x, squad.y, x, y) / max(game.rules.move, 1.0) - nearer if hunting else 0.0
            if _consider_place(dice, game, squad, quarry, Action.MOVE, x, y, squad.army.tactic.advance * detour):
                game.plan.x, game.plan.y, game.plan.stride = quarry.x, quarry.y, stride
            return
        stride = min(0.5 * stride, away)


def _consider_landings(dice: Dice, game: Battle, squad: Squad) -> None:
    """In cover, as near to each enemy as the rules allow, or anywhere."""
    ground = game.ground
    for spot in ground.cover_spots:
        _consider_landing(dice, game, squad, spot.x, spot.y)
    for enemy in game.squads:
        if is_enemy(squad, enemy):
            away, heading = game.rules.teleport_clearance + squad.radius + enemy.radius, dice.pick(len(COMPASS))
            for option in range(LANDINGS):
                east, north = COMPASS[(heading + option * len(COMPASS) // LANDINGS) % len(COMPASS)]
                _consider_landing(dice, game, squad, enemy.x + east * away, enemy.y + north * away)
    tries = 0
    while tries < LANDINGS or (tries < 50 and game.plan.action != Action.TELEPORT_DOWN):
        _consider_landing(dice, game, squad, ground.width * dice.whim(), ground.depth * dice.whim())
        tries += 1


def _consider_landing(dice: Dice, game: Battle, squad: Squad, x: float, y: float) -> None:
    if clear_of_enemies(game, squad, x, y) and is_clear(game.ground, x, y, squad.radius):
        _consider_place(dice, game, squad, squad, Action.TELEPORT_DOWN, x, y, 0.0)
