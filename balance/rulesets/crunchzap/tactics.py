"""A tactic is a set of weights. A weight of 1 is worth about one wound dealt to the enemy."""

from dataclasses import dataclass, fields
from typing import Annotated

from balance.contract import weight
from balance.contract.ruleset import STRONG


@dataclass(frozen=True)
class Tactic:
    fire: Annotated[float, weight("The worth of each wound that it expects to deal now.", step=0)] = 1.0
    caution: Annotated[float, weight("The cost of each wound that it expects to take where it stands.", step=0.2)] = 0.4
    impatience: Annotated[float, weight("How much of its caution is gone by the last turn: 1 is all.", step=0.4)] = 1.2
    advance: Annotated[float, weight("The worth of a full move towards the enemy.", step=0.12)] = 0.25
    stand_off: Annotated[float, weight("The distance from the enemy at which it stops advancing.", 0, step=6)] = 8.0
    focus: Annotated[float, weight("How much it prefers a target that is close to breaking.", step=0.6)] = 0.8
    grenade: Annotated[float, weight("The worth of a psych grenade hit, if nothing else forces a check.", step=0.5)] = (
        1.1
    )
    cool: Annotated[float, weight("The worth of cooling each overheated weapon.", step=0.15)] = 0.2
    heal: Annotated[float, weight("The worth of healing each wounded member.", step=0.2)] = 0.4
    shields: Annotated[float, weight("The worth of resetting each fried shield.", step=0.1)] = 0.15
    rally: Annotated[float, weight("The worth of being unpinned.", step=0.6)] = 1.5
    ride: Annotated[float, weight("The worth of boarding a sound vehicle.", step=0.5)] = 0.9
    bail_out: Annotated[float, weight("The worth of leaving a vehicle that one more failure wrecks.", step=0.5)] = 0.7
    relay: Annotated[float, weight("The worth of each turn's march that the starship would save.", step=0.15)] = 0.12
    retreat: Annotated[float, weight("The worth of teleporting a shaken squad out of fire.", step=0.4)] = 0.4
    drop: Annotated[float, weight("The worth of teleporting down, against staying aboard to recover.", step=0.2)] = 0.35
    swap: Annotated[float, weight("How readily it gives the earlier initiative to the squad in danger.", step=0.6)] = (
        1.0
    )
    whim: Annotated[float, weight("How much chance sways each choice.", 0, step=0.03)] = 0.05

    timidity: Annotated[float, weight("Added to `caution` as the squad nears breaking.", 0, step=0.3)] = 0.0
    tempo: Annotated[float, weight("How much more it fears an enemy that has yet to act.", -1, step=0.5)] = 0.0
    sharing: Annotated[float, weight("How much less it fears an enemy that is shooting a friend.", 0, 1, step=0.3)] = (
        0.0
    )
    wariness: Annotated[float, weight("The cost of each wound that enemies could deal by moving.", 0, step=0.15)] = 0.0
    coasting: Annotated[float, weight("How much its caution grows with its lead.", step=1.0)] = 0.0
    shelter: Annotated[float, weight("The worth of standing in or by cover, under fire or not.", step=0.15)] = 0.0
    inertia: Annotated[float, weight("The cost of any move, besides the aim that is lost.", 0, step=0.1)] = 0.0
    restlessness: Annotated[
        float, weight("Added to `advance` for each turn after the second with no shot, unless it leads.", 0, step=0.1)
    ] = 0.0
    spoils: Annotated[float, weight("Added to `focus` for a target with five members to lose.", step=0.6)] = 0.0
    forestalling: Annotated[float, weight("How much it prefers a target that has yet to shoot.", step=0.25)] = 0.0
    bracing: Annotated[float, weight("The worth of resetting shields, for each wound that it risks.", step=0.3)] = 0.0
    raiding: Annotated[float, weight("The worth of teleporting up, whatever the reason.", step=0.25)] = 0.0
    fetching: Annotated[float, weight("The worth of walking to an empty vehicle.", 0, step=0.4)] = 0.0

    suppression: Annotated[float, weight("The worth of pinning a squad with a weapon that pins.", step=0.5)] = 1.5
    frying: Annotated[float, weight("The worth of each wound that a fried shield could have stopped.", step=0.2)] = 0.5
    screening: Annotated[float, weight("The worth of each wound that smoke stands in the way of.", step=0.2)] = 0.4


TACTICS = {
    "balanced": Tactic(),
    "aggressive": Tactic(
        caution=0.1, advance=0.45, stand_off=3.0, grenade=1.6, heal=0.2, shields=0.05, bail_out=0.0, retreat=0.0
    ),
    "cautious": Tactic(caution=0.7, impatience=1.0, advance=0.1, stand_off=16.0, shields=0.3, relay=0.0, retreat=0.8),
    "raider": Tactic(caution=0.1, advance=0.3, stand_off=6.0, focus=1.8, grenade=1.3, relay=0.6, retreat=0.3),
    "random": Tactic(**{each.name: float(each.name == "whim") for each in fields(Tactic)}),
    # Trained on crunchzap/skirmish, as docs/crunchzap.md tells.
    STRONG: Tactic(
        caution=0.4,
        impatience=1.42,
        advance=0.3,
        stand_off=13.0,
        focus=1.25,
        grenade=0.85,
        cool=0.17,
        heal=0.43,
        shields=0.08,
        rally=1.35,
        ride=0.15,
        relay=0.35,
        retreat=-0.9,
        drop=0.5,
        whim=0.03,
        timidity=0.28,
        tempo=0.85,
        sharing=0.38,
        wariness=0.2,
        coasting=-2.3,
        shelter=0.32,
        inertia=0.21,
        restlessness=0.2,
        spoils=0.5,
        forestalling=0.22,
        bracing=0.06,
        raiding=0.26,
        suppression=0.9,
        frying=0.6,
        screening=0.37,
    ),
}
