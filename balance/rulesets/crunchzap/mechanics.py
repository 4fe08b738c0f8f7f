"""Crunchzap off the table: initiative, the shot and morale."""

from enum import IntEnum
from typing import Annotated, Any

from balance.contract import Decision, Mechanic, setting
from balance.dice import Dice, rule
from balance.rulesets.crunchzap.armoury import GUN, weapon_of
from balance.rulesets.crunchzap.rules import (
    Harm,
    Morale,
    Rules,
    Training,
    armour_holds,
    gains_from_cover,
    morale_modifier,
    pinned_after,
    roll_damage,
    roll_initiative,
    roll_morale,
    roll_to_hit,
    shot_modifier,
)
from balance.rulesets.crunchzap.weapons import Accuracy, HitDice, Pierce, Weapon, WeaponProfile

OurTraining = Annotated[Training, setting("The squad's training.")]
Pinned = Annotated[bool, setting("The squad is pinned.")]
USUAL = Rules()


class Nerve(IntEnum):
    ROUTED = 0
    PINNED = 1
    STEADY = 2


class Shot(IntEnum):
    MISS = 0
    STOPPED = 1  # by a shield or by armour
    WOUND = 2  # which kills a wounded member. Of a vehicle, a failed armour roll


@rule
def initiative(
    dice: Dice,
    training: OurTraining = Training.REGULAR,
    pinned: Pinned = False,
    leader_killed: Annotated[bool, setting("The squad's leader is killed.")] = False,
    rules: Rules = USUAL,
) -> int:
    """A squad's initiative for the turn. Higher acts earlier."""
    result = roll_initiative(dice, rules, training, pinned, leader_killed)
    dice.note("The {} squad has initiative {}", training, result)
    return result


@rule
def acts_first(
    dice: Dice,
    training: OurTraining = Training.REGULAR,
    pinned: Pinned = False,
    enemy_training: Annotated[Training, setting("The enemy squad's training.")] = Training.REGULAR,
    enemy_pinned: Annotated[bool, setting("The enemy squad is pinned.")] = False,
    rules: Rules = USUAL,
) -> Decision:
    """Whether a squad acts before an enemy squad, with ties rolled again."""
    while True:
        dice.checkpoint()
        ours = roll_initiative(dice, rules, training, pinned, False)
        theirs = roll_initiative(dice, rules, enemy_training, enemy_pinned, False)
        dice.note("We have initiative {} and the enemy {}", ours, theirs)
        if ours != theirs:
            return Decision.WIN if ours > theirs else Decision.LOSS


@rule
def shot(
    dice: Dice,
    rules: Rules,
    weapon: Weapon,
    training: Training,
    aimed: bool,
    cover: bool,
    pinned: bool,
    shields: bool,
    in_vehicle: bool,
) -> Shot:
    """One shot, and the shield or armour roll against it."""
    modifier = shot_modifier(rules, weapon, training, aimed, cover and gains_from_cover(rules, in_vehicle), pinned)
    hit, _ = roll_to_hit(dice, rules, weapon, modifier)
    dice.note("The shot at {:+} hits" if hit else "The shot at {:+} misses", modifier)
    if not hit:
        return Shot.MISS
    if in_vehicle:
        is_stopped = armour_holds(dice, rules, weapon)
    else:
        harm = roll_damage(dice, rules, weapon, shields, False)
        is_stopped = harm == Harm.NONE or harm == Harm.FRIED
    result = Shot.STOPPED if is_stopped else Shot.WOUND
    dice.note("The result: {}", result)
    return result


def _shot_arguments(
    training: OurTraining = Training.REGULAR,
    aimed: Annotated[bool, setting("The squad has aimed.")] = False,
    cover: Annotated[bool, setting("The target has cover.")] = False,
    pinned: Pinned = False,
    shields: Annotated[bool, setting("The member who would be hit has a working shield.")] = True,
    in_vehicle: Annotated[bool, setting("The target is in a vehicle, where a wound is a failed armour roll.")] = False,
    dice: HitDice = None,
    accuracy: Accuracy = 0,
    pierce: Pierce = 0,
    rules: Rules = USUAL,
) -> tuple[Any, ...]:
    weapon = weapon_of(rules, GUN, WeaponProfile(dice=dice, accuracy=accuracy, pierce=pierce))
    return rules, weapon, training, aimed, cover, pinned, shields, in_vehicle


@rule
def morale(
    dice: Dice,
    training: OurTraining = Training.REGULAR,
    pinned: Pinned = False,
    casualties: Annotated[int, setting("Wounded and killed members, the leader among them.", 0)] = 0,
    leader_down: Annotated[bool, setting("The squad's leader is wounded or killed.")] = False,
    rules: Rules = USUAL,
) -> Morale:
    """One morale check."""
    modifier = morale_modifier(rules, training, pinned, casualties, leader_down)
    result = roll_morale(dice, rules, modifier, pinned)
    dice.note("The squad checks morale at {:+}: {}", modifier, result)
    return result


@rule
def attrition(
    dice: Dice,
    training: OurTraining = Training.REGULAR,
    checks: Annotated[int, setting("How many checks it takes, each with one more casualty than the last.", 0)] = 3,
    rally: Annotated[bool, setting("The squad rallies before each check.")] = False,
    rules: Rules = USUAL,
) -> Nerve:
    """How a squad stands after a run of morale checks, as its casualties mount."""
    pinned = False
    casualties = 0
    while casualties < checks:
        dice.checkpoint()
        casualties += 1
        if pinned and rally:
            dice.note("The squad rallies")
            pinned = False
        result = morale(dice, training, pinned, casualties, False, rules)
        if result == Morale.ROUTED:
            return Nerve.ROUTED
        pinned = pinned_after(rules, result, pinned)
    return Nerve.PINNED if pinned else Nerve.STEADY


MECHANICS = (
    Mechanic(
        "crunchzap.initiative",
        initiative,
        measures="initiative",
        questions={"What does training add to initiative?": "training"},
    ),
    Mechanic("crunchzap.acts_first", acts_first, questions={"Which squad acts first?": "training enemy_training"}),
    Mechanic(
        "crunchzap.shot",
        shot,
        _shot_arguments,
        questions={
            "What does one shot do?": "training aimed",
            "What do cover and a piercing gun change?": "cover pierce=0..4",
        },
    ),
    Mechanic(
        "crunchzap.morale",
        morale,
        questions={
            "How does a squad take a morale check?": "training casualties=0..4",
            "What does losing the leader do to morale?": "leader_down",
        },
    ),
    Mechanic(
        "crunchzap.attrition", attrition, questions={"How many morale checks can a squad stand?": "checks=1..5 rally"}
    ),
)
