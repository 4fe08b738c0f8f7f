"""A volley, and the morale checks that it forces."""

from balance.dice import Dice
from balance.rulesets.crunchzap.rules import (
    Morale,
    Rules,
    armour_holds,
    morale_modifier,
    pinned_after,
    roll_morale,
    roll_to_hit,
    shield_holds,
    shot_modifier,
)
from balance.rulesets.crunchzap.squads import (
    casualties,
    dismount,
    has_cover,
    leader_down,
    living_member,
    muster,
    shoots,
)
from balance.rulesets.crunchzap.state import Battle, Place, Squad, Trigger, Vehicle, WeaponTally
from balance.table import HAIR, State, gap


def volley(dice: Dice, game: Battle, squad: Squad, target: Squad, aimed: bool, throw: bool) -> None:
    """Every member that can shoots the one target. With `throw`, psych grenades replace what shots they may."""
    rules, army = game.rules, squad.army
    hits, shocks = _fire(dice, game, squad, target, aimed, throw)
    harmed = False
    for _ in range(hits):
        if target.place == Place.GONE:
            return
        if _take_hit(dice, rules, target, army.gun):
            if rules.check_per_wound:
                check_morale(dice, rules, target, army.gun)
            else:
                harmed = True
    if harmed:
        check_morale(dice, rules, target, army.gun)
    if shocks > 0 and (rules.grenade_checks_apart or not harmed):
        check_morale(dice, rules, target, army.grenade)


def _fire(dice: Dice, game: Battle, squad: Squad, target: Squad, aimed: bool, throw: bool) -> tuple[int, int]:
    """Roll to hit, and return the hits of the guns and of the grenades."""
    rules, army = game.rules, squad.army
    cover = has_cover(game, target, target.x, target.y, squad.x, squad.y)
    modifier = shot_modifier(rules, squad.training, aimed, cover, squad.pinned)
    away = gap(squad, target)
    grenades = rules.grenades_per_volley if throw and squad.has_grenades and away <= rules.grenade_range + HAIR else 0
    shots = hits = shocks = overheats = 0
    for member in squad.members:
        if shoots(rules, member) and (grenades > 0 or away <= rules.weapon_range + HAIR):
            hit, double = roll_to_hit(dice, rules, modifier)
            if grenades > 0:
                grenades -= 1
                army.grenade.uses.value += 1
                shocks += hit
                if hit:
                    dice.trace("blast", living_member(target, 1), target.radius)
                result = "a hit" if hit else "a miss"
                dice.note("{} throws a psych grenade at {}, at {:+}: {}", member, target, modifier, result)
            else:
                shots += 1
                hits += hit
                overheats += double
                member.overheated = double
                dice.trace("shot", member, living_member(target, 1))
    if shots > 0:
        where = " in cover" if cover else ""
        dice.note("{} shoot {}{}, at {:+}: {} of {} hit", squad, target, where, modifier, hits, shots)
    if overheats > 0:
        muster(rules, squad)
        dice.note("{} overheat {} of their weapons", squad, overheats)
    army.gun.uses.value += shots
    army.gun.hits.value += hits
    army.grenade.hits.value += shocks
    army.overheats.value += overheats
    target.army.triggers[Trigger.PSYCH_GRENADE].value += shocks
    return hits, shocks


def _take_hit(dice: Dice, rules: Rules, squad: Squad, weapon: WeaponTally) -> bool:
    """Whether the hit gets through. It falls on the squad's vehicle, or else on a random living member."""
    if squad.vehicle is not None:
        return _hit_vehicle(dice, rules, squad, squad.vehicle)
    member = living_member(squad, dice.roll(squad.living) if squad.living > 1 else 1)
    if member.shielded:
        if shield_holds(dice, rules):
            dice.note("{} is hit, and the shield holds", member)
            return False
        member.shielded = False
        dice.note("{} is hit, and the shield is fried", member)
    squad.army.triggers[Trigger.WOUND].value += 1
    if member.wounded:
        member.killed = True
        member.state = State.OUT
        squad.casualties.value += 1
        weapon.casualties.value += 1
    else:
        member.wounded = True
        squad.wounds.value += 1
    muster(rules, squad)
    dice.note("{} is killed" if member.killed else "{} is wounded", member)
    if squad.living == 0:
        squad.place = Place.GONE
        squad.state = State.OUT
        dice.note("{} are wiped out", squad)
    return True


def _hit_vehicle(dice: Dice, rules: Rules, squad: Squad, vehicle: Vehicle) -> bool:
    """Whether the hit gets through."""
    if armour_holds(dice, rules):
        dice.note("{} is hit, and its armour holds", vehicle)
        return False
    vehicle.failures += 1
    squad.army.triggers[Trigger.FAILED_ARMOUR].value += 1
    dice.note("{} is hit, and its armour fails: {} of {}", vehicle, vehicle.failures, rules.wrecked_after)
    if vehicle.failures >= rules.wrecked_after:
        vehicle.state = State.OUT
        squad.army.wrecks.value += 1
        dismount(squad)
        muster(rules, squad)
        dice.note("{} is wrecked, and {} are on foot", vehicle, squad)
    return True


def check_morale(dice: Dice, rules: Rules, squad: Squad, weapon: WeaponTally) -> None:
    if squad.place == Place.GONE:
        return
    modifier = morale_modifier(rules, squad.training, squad.pinned, casualties(squad), leader_down(squad))
    result = roll_morale(dice, rules, modifier, squad.pinned)
    squad.army.results[result].value += 1
    squad.pinned = pinned_after(rules, result, squad.pinned)
    if result == Morale.ENRAGED:
        squad.enraged = True
    elif result == Morale.ROUTED:
        squad.place = Place.GONE
        squad.routs.value += 1
        weapon.routs.value += 1
        dismount(squad)
        muster(rules, squad)
    dice.note("{} check morale at {:+}: {}", squad, modifier, result)
