"""How a fleet is flown: the weights, and the named tactics."""

from dataclasses import dataclass
from typing import Annotated

from balance.contract import weight
from balance.contract.ruleset import STRONG


@dataclass(frozen=True)
class Tactic:
    # Where to fly. Worths are in ships: destroying one for certain is worth 1.
    aggression: Annotated[float, weight("The weight of the attack that a move offers.", 0, 100, step=0.3)] = 1.0
    caution: Annotated[float, weight("The weight of the attacks that a move invites.", 0, 100, step=0.3)] = 0.5
    advance: Annotated[float, weight("The pull towards the enemy that a ship hunts.", 0, 100, step=0.5)] = 1.0
    impatience: Annotated[
        float, weight("How fast caution fades over turns in which nothing happens.", 0, 100, step=0.25)
    ] = 0.5
    greed: Annotated[float, weight("In pickup, a carrier's pull towards the base and then home.", 0, 100, step=0.3)] = (
        1.0
    )
    carrier_stat: Annotated[
        int, weight("In pickup, ships up to this stat fetch cargo. The others hunt.", 0, 6, step=1)
    ] = 3
    raiding: Annotated[
        float, weight("How much each crate aboard adds to an enemy's worth as a target.", 0, 100, step=0.3)
    ] = 0.3
    randomness: Annotated[float, weight("The chance that a decision is made at random.", 0, 1, step=0)] = 0.0

    # What the attacks that a move invites count for.
    wariness: Annotated[
        float, weight("How much more an enemy is feared if it has yet to act this turn.", -1, 100, step=0.5)
    ] = 0.0
    screening: Annotated[
        float, weight("How far an enemy is ignored when it has another good target.", 0, 100, step=0.3)
    ] = 0.0
    sheltering: Annotated[float, weight("How much a ship's firepower adds to its caution.", -10, 10, step=0.5)] = 0.0
    guarding: Annotated[float, weight("How much each crate aboard adds to a ship's caution.", 0, 100, step=0.3)] = 0.2

    # Whom to attack.
    preemption: Annotated[
        float, weight("How much more an enemy is worth if one hit would stop it from acting.", -1, 100, step=0.3)
    ] = 0.3
    disarming: Annotated[
        float, weight("How much an enemy's firepower adds to its worth as a target.", -10, 10, step=0.4)
    ] = 0.0
    blockading: Annotated[
        float, weight("In pickup, how much room for a crate adds to an enemy's worth.", -10, 10, step=0.1)
    ] = 0.0
    pursuit: Annotated[
        float, weight("In pickup, what each crate aboard its quarry adds to a hunter's `advance`.", 0, 100, step=0.3)
    ] = 0.0
    mercy: Annotated[
        float, weight("In pickup, the worth of sparing the last enemy while the lead can be taken.", 0, 1e4, step=0)
    ] = 1000.0

    # Which ship acts next.
    eagerness: Annotated[
        float, weight("Ships that began the turn with a good attack in reach act first.", -100, 100, step=0.5)
    ] = 1.0
    opportunism: Annotated[
        float, weight("Ships with a good attack in reach just now act first.", -100, 100, step=0.5)
    ] = 0.0
    alarm: Annotated[float, weight("Ships that are about to be attacked act first.", -100, 100, step=0.5)] = 0.0
    reserve: Annotated[float, weight("Ships of high stat act last.", -100, 100, step=0.1)] = 0.001

    # In pickup, who fetches. Each adds so much to `carrier_stat`.
    duty: Annotated[float, weight("In pickup, how much readier the slowest ships left are to fetch.", 0, 9, step=2)] = (
        6.0
    )
    escorting: Annotated[
        float, weight("In pickup, how much less ready a ship is to fetch for each other carrier.", -9, 9, step=0.5)
    ] = 0.0
    catching_up: Annotated[
        float, weight("In pickup, how much readier ships are to fetch when their side is not ahead.", -9, 9, step=1)
    ] = 0.0
    supremacy: Annotated[
        float, weight("In pickup, how much readier ships are to fetch as they outnumber the enemy.", -20, 20, step=2)
    ] = 0.0
    snatching: Annotated[
        float, weight("In pickup, how much readier a ship is to fetch with the base in reach.", -9, 9, step=1)
    ] = 0.0
    doggedness: Annotated[
        float, weight("In pickup, a ship with fewer crates aboard than this hunts on.", 0, 1000, step=1)
    ] = 0.0
    restraint: Annotated[
        float, weight("In pickup, how far ships give up the hunt while the last enemy is spared.", 0, 1, step=0.4)
    ] = 0.0


TACTICS = {
    "balanced": Tactic(),
    "aggressive": Tactic(caution=0.0, advance=3.0, carrier_stat=1, raiding=0.0),
    "cautious": Tactic(caution=1.2, advance=0.5, impatience=0.25),
    "greedy": Tactic(aggression=0.5, caution=0.3, advance=3.0, greed=3.0, carrier_stat=6, raiding=1.0),
    "random": Tactic(randomness=1.0),
    # A blend of trainings on starship/carnage. starship/pickup has its own.
    STRONG: Tactic(
        aggression=1.2,
        caution=0.69,
        advance=0.3,
        impatience=0.22,
        wariness=1.7,
        screening=1.09,
        sheltering=1.03,
        preemption=1.9,
        disarming=1.05,
        eagerness=1.05,
        opportunism=0.1,
        alarm=0.75,
        reserve=0.17,
    ),
}
