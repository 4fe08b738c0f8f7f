"""A tactic is a set of weights. A weight of 1 is worth about one wound dealt to the enemy."""

from dataclasses import dataclass, fields
from typing import Annotated

from balance.contract import setting


@dataclass(frozen=True)
class Tactic:
    fire: Annotated[float, setting("The worth of each wound that it expects to deal now.")] = 1.0
    caution: Annotated[float, setting("The cost of each wound that it expects to take where it stands.")] = 0.4
    impatience: Annotated[float, setting("How much of its caution is gone by the last turn: 1 is all.")] = 1.2
    advance: Annotated[float, setting("The worth of a full move towards the enemy.")] = 0.25
    stand_off: Annotated[float, setting("The distance from the enemy at which it stops advancing.", 0)] = 8.0
    focus: Annotated[float, setting("How much it prefers a target that is close to breaking.")] = 0.8
    grenade: Annotated[float, setting("The worth of a psych grenade hit, when nothing else would force a check.")] = 1.1
    cool: Annotated[float, setting("The worth of cooling each overheated weapon.")] = 0.2
    heal: Annotated[float, setting("The worth of healing each wounded member.")] = 0.4
    shields: Annotated[float, setting("The worth of resetting each fried shield.")] = 0.15
    rally: Annotated[float, setting("The worth of being unpinned.")] = 1.5
    ride: Annotated[float, setting("The worth of boarding a sound vehicle.")] = 0.9
    bail_out: Annotated[float, setting("The worth of leaving a vehicle that one more failure would wreck.")] = 0.7
    relay: Annotated[float, setting("The worth of each turn's march that the starship would save.")] = 0.12
    retreat: Annotated[float, setting("The worth of teleporting a shaken squad out of fire.")] = 0.4
    drop: Annotated[float, setting("The worth of teleporting down, against staying aboard to recover.")] = 0.35
    swap: Annotated[float, setting("How readily it gives the earlier initiative to the squad in more danger.")] = 1.0
    whim: Annotated[float, setting("How much chance sways each choice.", 0)] = 0.05


TACTICS = {
    "balanced": Tactic(),
    "aggressive": Tactic(
        caution=0.1, advance=0.45, stand_off=3.0, grenade=1.6, heal=0.2, shields=0.05, bail_out=0.0, retreat=0.0
    ),
    "cautious": Tactic(caution=0.7, impatience=1.0, advance=0.1, stand_off=16.0, shields=0.3, relay=0.0, retreat=0.8),
    "raider": Tactic(caution=0.1, advance=0.3, stand_off=6.0, focus=1.8, grenade=1.3, relay=0.6, retreat=0.3),
    "random": Tactic(**{weight.name: float(weight.name == "whim") for weight in fields(Tactic)}),
}
