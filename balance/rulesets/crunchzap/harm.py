"""What a volley's hits do: damage, effects, and the morale checks that they force."""

from balance.dice import Dice
from balance.dice.inlining import inline
from balance.rulesets.crunchzap.rules import (
    Harm,
    Morale,
    armour_holds,
    morale_modifier,
    pinned_after,
    roll_damage,
    roll_morale,
)
from balance.rulesets.crunchzap.squads import count_head, count_heads, dismount, form_up, in_blast, living_member, send
from balance.rulesets.crunchzap.state import Battle, Carried, Place, Squad, Trigger, Vehicle
from balance.rulesets.crunchzap.weapons import Effect
from balance.table import State


def suffer(dice: Dice, game: Battle, shooter: Squad, target: Squad, squad: Squad) -> None:
    """The squad takes the volley's hits: all of them if it is the target, and otherwise those whose blast it is in."""
    harmed_by: Carried | None = None
    shocked_by: Carried | None = None
    pinning = False
    for carried in shooter.weapons:
        weapon = carried.weapon
        if carried.hits > 0 and (squad is target or in_blast(weapon, target, squad)):
            pinning |= weapon.effect == Effect.PIN
            if weapon.effect == Effect.MORALE_CHECK:
                squad.army.triggers[Trigger.PSYCH_GRENADE].value += carried.hits
                shocked_by = carried
            elif weapon.effect == Effect.FRY and squad.vehicle is None and squad.shielded > 0:
                _fry_shields(dice, game, squad)
            for _ in range(carried.hits * weapon.damage):
                if squad.place != Place.GONE and take_hit(dice, game, squad, carried):
                    if game.rules.check_per_wound:
                        check_morale(dice, game, squad, carried)
                    else:
                        harmed_by = carried
    if harmed_by is not None:
        check_morale(dice, game, squad, harmed_by)
    if shocked_by is not None and (game.rules.grenade_checks_apart or harmed_by is None):
        check_morale(dice, game, squad, shocked_by)
    if pinning and not squad.pinned and squad.place != Place.GONE:
        squad.pinned = True
        dice.note("{} are pinned", squad)


def _fry_shields(dice: Dice, game: Battle, squad: Squad) -> None:
    for member in squad.members:
        member.shielded = False
    count_heads(game.rules, squad)
    dice.note("{} have all their shields fried", squad)


@inline
def take_hit(dice: Dice, game: Battle, squad: Squad, carried: Carried) -> bool:
    """Whether the hit gets through. It falls on the squad's vehicle, or else on a random living member."""
    if squad.vehicle is not None:
        return _hit_vehicle(dice, game, squad, squad.vehicle, carried)
    member = living_member(squad, dice.roll(squad.living) if squad.living > 1 else 1)
    harm = roll_damage(dice, game.rules, carried.weapon, member.shielded, member.wounded)
    if harm == Harm.NONE:
        dice.note("{} is hit, and the shield holds" if member.shielded else "{} is hit, but unhurt", member)
        return False
    count_head(game.rules, squad, member, -1)
    if member.shielded:
        member.shielded = False
        dice.note("{} is hit, and the shield is fried", member)
    if harm == Harm.KILLED:
        member.killed = True
        member.state = State.OUT
        squad.casualties.value += 1
        carried.tally.casualties.value += 1
    elif harm == Harm.WOUNDED:
        member.wounded = True
        member.state = State.DOWN
        squad.wounds.value += 1
    count_head(game.rules, squad, member, 1)
    if harm == Harm.FRIED:
        return False
    squad.army.triggers[Trigger.WOUND].value += 1
    dice.note("{} is killed" if member.killed else "{} is wounded", member)
    if squad.living == 0:
        send(squad, Place.GONE)
        squad.state = State.OUT
        dice.note("{} are wiped out", squad)
    return True


def _hit_vehicle(dice: Dice, game: Battle, squad: Squad, vehicle: Vehicle, carried: Carried) -> bool:
    """Whether the hit gets through."""
    if armour_holds(dice, game.rules, carried.weapon):
        dice.note("{} is hit, and its armour holds", vehicle)
        return False
    vehicle.failures += 1
    squad.army.triggers[Trigger.FAILED_ARMOUR].value += 1
    dice.note("{} is hit, and its armour fails: {} of {}", vehicle, vehicle.failures, game.rules.wrecked_after)
    if vehicle.failures >= game.rules.wrecked_after:
        vehicle.state = State.OUT
        squad.army.wrecks.value += 1
        dismount(squad)
        form_up(game, squad)
        dice.note("{} is wrecked, and {} are on foot", vehicle, squad)
    return True


def check_morale(dice: Dice, game: Battle, squad: Squad, cause: Carried) -> None:
    if squad.place == Place.GONE:
        return
    modifier = morale_modifier(game.rules, squad.training, squad.pinned, squad.fallen, squad.leader_down)
    result = roll_morale(dice, game.rules, modifier, squad.pinned)
    squad.army.results[result].value += 1
    squad.pinned = pinned_after(game.rules, result, squad.pinned)
    if result == Morale.ENRAGED:
        squad.enraged = game.has_enraged = True
    elif result == Morale.ROUTED:
        send(squad, Place.GONE)
        squad.routs.value += 1
        cause.tally.routs.value += 1
        dismount(squad)
        form_up(game, squad)
    dice.note("{} check morale at {:+}: {}", squad, modifier, result)
