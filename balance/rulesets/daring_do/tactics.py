"""How an army is commanded: the weights, and the named tactics."""

from dataclasses import dataclass
from typing import Annotated

from balance.contract import weight


@dataclass(frozen=True)
class Tactic:
    aggression: Annotated[float, weight("The weight of the shot that a place offers.", 0, 100, step=0.7)] = 1.0
    caution: Annotated[
        float, weight("The weight of the fire and the charges that a place invites.", 0, 100, step=0.7)
    ] = 1.5
    advance: Annotated[float, weight("The pull towards the enemy that a figure hunts.", 0, 100, step=0.5)] = 1.0
    charge: Annotated[float, weight("The liking for melee, beyond what its odds deserve.", -100, 100, step=0.3)] = 0.0
    spacing: Annotated[float, weight("The wish to keep clear of friends, if the enemy has blasts.", 0, 100, step=4)] = (
        1.0
    )
    impatience: Annotated[
        float, weight("How fast the pull grows and caution fades, turn by turn.", 0, 100, step=0.7)
    ] = 1.0
    priority: Annotated[float, weight("How much dangerous enemies are preferred as targets.", 0, 100, step=0.7)] = 1.0
    randomness: Annotated[float, weight("The chance that a decision is made at random.", 0, 1, step=0)] = 0.0

    shelter: Annotated[float, weight("The liking for a place in cover, for its own sake.", 0, 100, step=0.1)] = 0.0
    scouting: Annotated[
        float, weight("How many places in cover a figure tries. With 0 it knows only a few.", 0, 32, step=1)
    ] = 0.0
    holding: Annotated[
        float,
        weight("The chance that a figure with a target keeps or takes cover, and looks no further.", 0, 1, step=0.3),
    ] = 0.0
    restlessness: Annotated[
        float, weight("More pull, for each turn since a figure last had a shot.", 0, 100, step=0.5)
    ] = 0.0
    closing: Annotated[
        float, weight("More pull, for a figure whose other weapon is out of range.", -100, 100, step=1.5)
    ] = 0.0
    pursuit: Annotated[float, weight("More pull, the further the side is ahead.", -100, 100, step=1.5)] = 0.0
    desperation: Annotated[float, weight("More pull, the further the side is behind.", -100, 100, step=1.5)] = 0.0
    brawling: Annotated[float, weight("The weight of a melee's odds.", 0, 100, step=0.7)] = 1.0
    silencing: Annotated[
        float, weight("How much enemies that kill more in a turn are preferred as targets.", 0, 100, step=1.5)
    ] = 0.0
    splash: Annotated[
        float, weight("The worth of each further enemy in a blast, against the target's 1.", 0, 100, step=0.4)
    ] = 0.7
    pinning: Annotated[float, weight("The worth of pinning a figure, against 1 for a kill.", 0, 1, step=0.15)] = 0.25
    screening: Annotated[float, weight("The weight of the enemy's fire that smoke would stop.", 0, 100, step=0.3)] = 1.0


TACTICS = {
    "balanced": Tactic(),
    "aggressive": Tactic(caution=0.3, advance=6.0, charge=0.5),
    "cautious": Tactic(caution=3.0, advance=0.3, charge=-0.2, spacing=2.0),
    "random": Tactic(randomness=1.0),
    # Trained on daring_do/skirmish; docs/daring-do.md has the command.
    "strong": Tactic(
        aggression=1.101,
        caution=1.677,
        advance=0.662,
        spacing=10.21,
        impatience=0.112,
        priority=0.0,
        shelter=0.771,
        scouting=7.0,
        holding=1.0,
        restlessness=1.0,
        closing=0.33,
        pursuit=-1.2,
        desperation=-1.42,
        brawling=0.608,
        silencing=7.81,
        splash=0.977,
    ),
}
