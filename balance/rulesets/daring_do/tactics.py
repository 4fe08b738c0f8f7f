"""How an army is commanded: the weights, and the named tactics."""

from dataclasses import dataclass
from typing import Annotated

from balance.contract import setting


@dataclass(frozen=True)
class Tactic:
    aggression: Annotated[float, setting("The weight of the shot that a place offers.", 0, 100)] = 1.0
    caution: Annotated[float, setting("The weight of the fire and the charges that a place invites.", 0, 100)] = 1.5
    advance: Annotated[float, setting("The pull towards the enemy that a figure hunts.", 0, 100)] = 1.0
    charge: Annotated[float, setting("The liking for melee, beyond what its odds deserve.", -100, 100)] = 0.0
    spacing: Annotated[float, setting("The wish to keep clear of friends, if the enemy has blasts.", 0, 100)] = 1.0
    impatience: Annotated[float, setting("How fast the pull grows and caution fades, turn by turn.", 0, 100)] = 1.0
    priority: Annotated[float, setting("How much dangerous enemies are preferred as targets.", 0, 100)] = 1.0
    randomness: Annotated[float, setting("The chance that a decision is made at random.", 0, 1)] = 0.0


TACTICS = {
    "balanced": Tactic(),
    "aggressive": Tactic(caution=0.3, advance=6.0, charge=0.5),
    "cautious": Tactic(caution=3.0, advance=0.3, charge=-0.2, spacing=2.0),
    "random": Tactic(randomness=1.0),
}
