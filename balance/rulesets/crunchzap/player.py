"""What a squad does before it shoots. Every lawful action that would change anything is offered."""

from balance.contract import Option, choose, offer, weigh
from balance.dice import Dice
from balance.dice.inlining import inline
from balance.rulesets.crunchzap.heuristics import exposure, frailty, survey
from balance.rulesets.crunchzap.places import luck, offer_fetch, offer_landings, offer_moves, room_to_land
from balance.rulesets.crunchzap.scratch import Appraisal, Commander, Match
from balance.rulesets.crunchzap.settling import SNUB, is_settled, is_wanted
from balance.rulesets.crunchzap.squads import can_board, can_teleport_up, is_spare, speed
from balance.rulesets.crunchzap.state import Action, Place, Squad, Vehicle
from balance.table import Shelter

VITAL = 1000.0


@inline
def choose_action(dice: Dice, game: Match, squad: Squad) -> Option | None:
    """Its `kind` is an `Action`. It goes `amount` towards (x, y), or boards the vehicle whose number is `target`."""
    player, own = game.players[squad.side], game.appraisals[squad.number]
    shot, aimed, risk, threat = survey(game, player, own)
    if squad.place == Place.STARSHIP:
        return _choose_aboard(dice, game, player, own)
    tactic, stride = player.tactic, speed(game.rules, squad)
    here = weigh(tactic, shelter=squad.shelter != Shelter.OPEN) - player.haste * player.to_go
    here += exposure(player, risk, threat)
    staying = _offer_staying(dice, game, player, own, here, shot, aimed, risk)
    if can_teleport_up(game.rules, squad):
        worth = here + _lift_worth(game, player, own, shot, risk) + luck(dice, player)
        offer(dice, player.actions, worth, Action.TELEPORT_UP)
    settled, spin = shot > 0.0 and is_settled(game, player, own, stride, shot, risk, staying), dice.whim()
    if stride > 0.0 and is_wanted(player.actions, settled):
        bonus = weigh(tactic, inertia=-1.0) - SNUB * settled
        offer_moves(dice, game, player, own, Action.MOVE.value, stride, bonus, shot <= 0.0, spin)
    if len(game.vehicles) > 0:
        _offer_vehicles(dice, game, player, own, here + weigh(tactic, fire=shot * squad.shooters), stride)
    return choose(dice, player.actions)


def _choose_aboard(dice: Dice, game: Match, player: Commander, own: Appraisal) -> Option | None:
    squad = own.squad
    _offer_staying(dice, game, player, own, 0.0, 0.0, 0.0, 0.0)
    found, x, y = room_to_land(dice, game, own)
    if found:
        must = squad.army.absent + 1 >= game.rules.absent_turns and squad.army.squads_at[Place.TABLE] == 0
        worth = weigh(player.tactic, drop=1.0 + VITAL * must) + luck(dice, player)
        offer(dice, player.actions, worth, Action.TELEPORT_DOWN)
    option = choose(dice, player.actions)
    if option is not None and option.kind == Action.TELEPORT_DOWN:
        offer_landings(dice, game, player, own, x, y)
        landing = choose(dice, player.landings)
        option.x, option.y = (x, y) if landing is None else (landing.x, landing.y)
    return option


@inline
def _offer_staying(
    dice: Dice, game: Match, player: Commander, own: Appraisal, here: float, shot: float, aimed: float, risk: float
) -> float:
    """`here` is the worth of the place, and the last three its `outlook`. Returns the worth of standing to fight."""
    squad, tactic, whim = own.squad, player.tactic, luck(dice, player)
    shooters, leader, heeded = squad.shooters, squad.members[0], player.patience * risk
    most = weigh(tactic, fire=max(aimed, shot) * shooters)
    if aimed > 0.0 and shooters > 0:  # on the same whim as holding, which it never loses to by chance
        offer(dice, player.actions, here + weigh(tactic, fire=aimed * shooters) + whim, Action.AIM)
    offer(dice, player.actions, here + weigh(tactic, fire=shot * shooters) + whim, Action.HOLD)
    if squad.overheated > 0:
        worth = weigh(tactic, fire=shot * (shooters + squad.overheated), cool=squad.overheated)
        offer(dice, player.actions, here + worth + luck(dice, player), Action.COOL)
        most = max(most, worth)
    if squad.wounded > 0:
        patients = squad.wounded + (leader.wounded and not leader.killed)  # a leader counts twice
        steadier = own.frailty - frailty(own, squad.fallen - squad.wounded, leader.killed, squad.pinned)
        guns = shooters + (0 if game.rules.wounded_shoot else squad.wounded)
        worth = weigh(tactic, fire=shot * guns, heal=patients, timidity=heeded * steadier)
        offer(dice, player.actions, here + worth + luck(dice, player), Action.HEAL)
        most = max(most, worth)
    if squad.has_shields and squad.shielded < squad.living:
        fried = squad.living - squad.shielded
        worth = weigh(tactic, fire=shot * shooters, shields=fried, bracing=risk * fried / squad.living)
        offer(dice, player.actions, here + worth + luck(dice, player), Action.RESET_SHIELDS)
    if squad.pinned:
        steadier = own.frailty - frailty(own, squad.fallen, squad.leader_down, False)
        worth = weigh(tactic, rally=1.0, timidity=heeded * steadier)
        offer(dice, player.actions, here + worth + luck(dice, player), Action.RALLY)
    return here + most


def _lift_worth(game: Match, player: Commander, own: Appraisal, shot: float, risk: float) -> float:
    """The starship saves a long march, or a squad that is about to break."""
    squad, tactic = own.squad, player.tactic
    if squad.army.squads_at[Place.TABLE] == 1:
        grace = game.rules.absent_turns - squad.army.absent - 1  # turns that it could end aboard
        if grace < 1:
            return -VITAL * max(tactic.drop, 0.0)
        if grace < 2 and tactic.drop > 0.0:
            risk = 0.0  # it would have to come down again before it could recover
    saved = player.to_go - 1.0 if shot <= 0.0 and squad.vehicle is None else 0.0
    danger = own.frailty * risk
    return weigh(tactic, relay=saved, retreat=danger, timidity=player.patience * danger, raiding=1.0, fire=-0.1)


def _offer_vehicles(dice: Dice, game: Match, player: Commander, own: Appraisal, firing: float, stride: float) -> None:
    """`firing` is the worth of staying here and shooting."""
    squad, tactic = own.squad, player.tactic
    for number in range(len(game.vehicles)):
        vehicle = game.vehicles[number]
        sound = not _doomed(game, vehicle)
        if vehicle is squad.vehicle:
            relief = weigh(tactic, bail_out=not sound, ride=-1.0 * sound)
            offer_moves(dice, game, player, own, Action.LEAVE.value, game.rules.leave_move, relief, False, dice.whim())
        elif can_board(game.rules, squad, vehicle):
            worth = firing + weigh(tactic, ride=sound) + luck(dice, player)
            offer(dice, player.actions, worth, Action.BOARD, number)
        elif tactic.fetching > 0.0 and stride > 0.0 and sound and is_spare(game.rules, squad, vehicle):
            offer_fetch(dice, game, player, own, vehicle, stride)


def _doomed(game: Match, vehicle: Vehicle) -> bool:
    return vehicle.failures > 0 and vehicle.failures + 1 >= game.rules.wrecked_after
