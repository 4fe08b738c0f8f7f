"""How an army is commanded: the weights, and the named tactics. Harm is counted in typical attacks."""

from dataclasses import dataclass
from typing import Annotated

from balance.contract import weight


@dataclass(frozen=True)
class Tactic:
    firepower: Annotated[float, weight("The weight of the shot that a place offers.", 0, 100, step=0)] = 1.0
    caution: Annotated[float, weight("The weight of the harm that a place invites.", 0, 100, step=0.25)] = 0.8
    advance: Annotated[float, weight("The pull towards a better attack on the quarry.", 0, 100, step=0.3)] = 0.8
    standoff: Annotated[float, weight("The wish to keep an outranged enemy far away.", 0, 100, step=0.3)] = 0.9
    impatience: Annotated[float, weight("How fast caution fades while nobody is hurt.", 0, 100, step=0.4)] = 0.5
    shelter: Annotated[float, weight("The liking for cover, whoever is in sight.", -100, 100, step=0.1)] = 0.1
    spacing: Annotated[float, weight("The wish to keep apart, if the enemy has blasts.", 0, 100, step=0.1)] = 0.1
    objective: Annotated[float, weight("The pull of an objective.", 0, 100, step=0.15)] = 0.35
    assault: Annotated[float, weight("The weight of the harm that a charge does.", 0, 100, step=0.3)] = 1.0
    riposte: Annotated[float, weight("The weight of the harm that a melee invites.", 0, 100, step=0.3)] = 0.6
    tying_up: Annotated[float, weight("The weight of the shooting that a melee stops.", -100, 100, step=0.3)] = 0.4
    harm: Annotated[float, weight("The weight of the figures, or points, that an attack takes.", 0, 100, step=0)] = 1.0
    menace: Annotated[float, weight("How much dangerous targets are preferred.", -100, 100, step=0.7)] = 1.5
    finishing: Annotated[float, weight("How much wounded targets are preferred.", -100, 100, step=0.7)] = 1.5
    readiness: Annotated[float, weight("How much targets that are yet to act are.", -100, 100, step=0.4)] = 0.2
    holders: Annotated[float, weight("How much targets on an objective are.", -100, 100, step=0.7)] = 1.0
    disruption: Annotated[float, weight("The weight of the conditions that a hit brings.", 0, 100, step=0.7)] = 1.0
    thrift: Annotated[float, weight("The cost of using up ammunition.", 0, 100, step=0.2)] = 0.1
    urgency: Annotated[float, weight("How much sooner squads with a target act.", -100, 100, step=0.7)] = 1.0
    randomness: Annotated[float, weight("The chance that a choice is made at random.", 0, 1, step=0)] = 0.0


TACTICS = {
    "balanced": Tactic(),
    "aggressive": Tactic(caution=0.2, advance=4.0, assault=1.7, riposte=0.1),
    "cautious": Tactic(caution=1.5, advance=0.3, shelter=0.3, riposte=1.0),
    "random": Tactic(randomness=1.0),
}
