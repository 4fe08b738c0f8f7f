"""Crunchzap off the table: initiative and morale."""

from enum import IntEnum
from typing import Annotated

from balance.contract import Decision, Mechanic, setting
from balance.dice import Dice, rule
from balance.rulesets.crunchzap.rules import (
    Morale,
    Rules,
    Training,
    morale_modifier,
    pinned_after,
    roll_initiative,
    roll_morale,
)

OurTraining = Annotated[Training, setting("The squad's training.")]
Pinned = Annotated[bool, setting("The squad is pinned.")]
USUAL = Rules()


class Nerve(IntEnum):
    ROUTED = 0
    PINNED = 1
    STEADY = 2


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
