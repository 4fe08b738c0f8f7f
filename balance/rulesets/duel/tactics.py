"""A Duel tactic as numbers, and the named tactics."""

from dataclasses import dataclass, fields
from typing import Annotated

from balance.contract import setting
from balance.rulesets.duel.rules import SCORES

InOpen = Annotated[float, setting("The weight of this duel score when both fighters are in the open.", 0, 1000)]
Exposed = Annotated[float, setting("The weight of this duel score when only the enemy is in cover.", 0, 1000)]
Sheltered = Annotated[float, setting("The weight of this duel score when only this fighter is in cover.", 0, 1000)]
Covered = Annotated[float, setting("The weight of this duel score when both fighters are in cover.", 0, 1000)]
SITUATIONS = ("open", "exposed", "sheltered", "covered")  # in the order of 2 × our cover + the enemy's


@dataclass(frozen=True)
class Tactic:
    """A fighter makes the move that is worth most, and shoots at the enemy that is worth most."""

    advance: Annotated[float, setting("The worth of each cm nearer to the treasure, or to its carrier.", -100, 100)] = (
        1.0
    )
    hunt: Annotated[float, setting("The worth of each cm nearer to the nearest enemy.", -100, 100)] = 0.0
    homeward: Annotated[float, setting("To the carrier, the worth of each cm nearer to the way out.", -100, 100)] = 2.5
    grab: Annotated[float, setting("The worth of picking up the treasure.", -1000, 1000)] = 9.0
    escape: Annotated[float, setting("The worth of carrying it off the table.", -1000, 1000)] = 100.0
    duel: Annotated[float, setting("The worth of ending in sight of a standing enemy.", -1000, 1000)] = 3.0
    outnumbered: Annotated[float, setting("The cost of ending in sight of two or more.", -1000, 1000)] = 10.0
    exposure: Annotated[float, setting("The cost of having no cover from one of them.", -1000, 1000)] = 8.0
    clear_shot: Annotated[float, setting("The worth of an enemy who has no cover.", -1000, 1000)] = 3.0
    finish_off: Annotated[float, setting("The worth of a downed enemy.", -1000, 1000)] = 4.0
    stop_carrier: Annotated[float, setting("The worth of an enemy who carries the treasure.", -1000, 1000)] = 8.0
    forestall: Annotated[float, setting("The worth of a target whose score makes it fire later.", -1000, 1000)] = 10.0
    impatience: Annotated[float, setting("The share by which distances matter more with each turn.", 0, 10)] = 0.15
    whim: Annotated[float, setting("The most that chance adds to the worth of any choice.", 0.001, 1000)] = 2.0

    always_score: Annotated[int, setting("The duel score to pick every time, or 0 to use the mixes.", 0, SCORES)] = 0
    # These mixes are the equilibria of duel.showdown.
    open_1: InOpen = 0.0
    open_2: InOpen = 15.0
    open_3: InOpen = 0.0
    open_4: InOpen = 3.0
    open_5: InOpen = 0.0
    open_6: InOpen = 1.0
    exposed_1: Exposed = 0.0
    exposed_2: Exposed = 0.0
    exposed_3: Exposed = 52.0
    exposed_4: Exposed = 0.0
    exposed_5: Exposed = 0.0
    exposed_6: Exposed = 1.0
    sheltered_1: Sheltered = 0.0
    sheltered_2: Sheltered = 9.0
    sheltered_3: Sheltered = 44.0
    sheltered_4: Sheltered = 0.0
    sheltered_5: Sheltered = 0.0
    sheltered_6: Sheltered = 0.0
    covered_1: Covered = 0.0
    covered_2: Covered = 0.0
    covered_3: Covered = 112.0
    covered_4: Covered = 81.0
    covered_5: Covered = 0.0
    covered_6: Covered = 23.0


def mix(tactic: Tactic, situation: str) -> list[float]:
    """The weights of the scores, from 1."""
    scores = range(1, SCORES + 1)
    if tactic.always_score:
        return [float(score == tactic.always_score) for score in scores]
    return [getattr(tactic, f"{situation}_{score}") for score in scores]


_EVEN_MIXES = {f"{situation}_{score}": 1.0 for situation in SITUATIONS for score in range(1, SCORES + 1)}
_INDIFFERENT = {field.name: 0.0 for field in fields(Tactic) if field.name not in ("whim", "always_score")}

TACTICS = {
    "balanced": Tactic(),
    "cautious": Tactic(advance=0.6, grab=6.0, duel=1.0, outnumbered=14.0, exposure=10.0, impatience=0.25),
    "aggressive": Tactic(advance=0.7, hunt=0.6, grab=0.0, duel=10.0, outnumbered=4.0, exposure=3.0, finish_off=8.0),
    "greedy": Tactic(advance=3.0, homeward=5.0, grab=40.0, duel=-2.0, outnumbered=3.0, exposure=2.0, finish_off=1.0),
    "random": Tactic(**_INDIFFERENT | _EVEN_MIXES),  # type: ignore[arg-type]
}
