"""How a fleet is flown: the weights, and the named tactics."""

from dataclasses import dataclass
from typing import Annotated

from balance.contract import setting


@dataclass(frozen=True)
class Tactic:
    aggression: Annotated[float, setting("The weight of the attack that a move offers.", 0, 100)] = 1.0
    caution: Annotated[float, setting("The weight of the attacks that a move invites.", 0, 100)] = 0.5
    advance: Annotated[float, setting("The pull towards the enemy that a ship hunts.", 0, 100)] = 1.0
    impatience: Annotated[float, setting("How fast caution fades over turns in which nothing happens.", 0, 100)] = 0.5
    greed: Annotated[float, setting("In pickup, a carrier's pull towards the base and then home.", 0, 100)] = 1.0
    carrier_stat: Annotated[
        int, setting("In pickup, ships up to this stat fetch cargo, as does the slowest left. The others hunt.", 0, 6)
    ] = 3
    raiding: Annotated[float, setting("How much each crate aboard adds to an enemy's worth as a target.", 0, 100)] = 0.3
    randomness: Annotated[float, setting("The chance that a decision is made at random.", 0, 1)] = 0.0


TACTICS = {
    "balanced": Tactic(),
    "aggressive": Tactic(caution=0.0, advance=3.0, carrier_stat=1, raiding=0.0),
    "cautious": Tactic(caution=1.2, advance=0.5, impatience=0.25),
    "greedy": Tactic(aggression=0.5, caution=0.3, advance=3.0, greed=3.0, carrier_stat=6, raiding=1.0),
    "random": Tactic(randomness=1.0),
}
