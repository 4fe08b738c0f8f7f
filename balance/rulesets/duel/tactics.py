"""A Duel tactic as numbers, and the named tactics."""

from dataclasses import dataclass, fields
from typing import Annotated

from balance.contract import weight
from balance.rulesets.duel.rules import SCORES

SITUATIONS = ("open", "exposed", "sheltered", "covered")  # in the order of 2 × our cover + the enemy's


def _worth(doc: str, step: float = 3.0) -> object:
    return weight(doc, -1000, 1000, step=step)


def _pull(doc: str) -> object:
    return weight(doc, -100, 100, step=0.5)


def _share(when: str) -> object:
    return weight(f"The weight of this duel score when {when}. By default, its part of the best mix.", 0, 1000, step=0)


@dataclass(frozen=True)
class Weights:
    """A fighter makes the move that is worth most, and shoots at the enemy that is worth most."""

    advance: Annotated[float, _pull("The worth of each cm nearer to the treasure, or to its carrier.")] = 1.0
    hunt: Annotated[float, _pull("The worth of each cm nearer to the nearest enemy.")] = 0.0
    homeward: Annotated[
        float, _pull("The worth of each cm to the way out for the carrier, or once no enemy is left.")
    ] = 2.5
    grab: Annotated[float, _worth("The worth of picking up the treasure.", 6)] = 9.0
    escape: Annotated[float, _worth("The worth of carrying it off the table.", 20)] = 100.0
    duel: Annotated[float, _worth("The worth of ending in sight of a standing enemy.")] = 3.0
    outnumbered: Annotated[float, _worth("The cost of ending in sight of two or more.", 5)] = 10.0
    exposure: Annotated[float, _worth("The cost of having no cover from one of them.")] = 8.0
    clear_shot: Annotated[float, _worth("The worth of an enemy who has no cover.")] = 3.0
    finish_off: Annotated[float, _worth("The worth of a downed enemy.", 5)] = 4.0
    stop_carrier: Annotated[float, _worth("The worth of an enemy who carries the treasure.", 5)] = 8.0
    forestall: Annotated[float, _worth("The worth of a target whose score makes it fire later.", 5)] = 10.0
    impatience: Annotated[float, weight("How much more distances matter with each turn.", 0, 10, step=0.1)] = 0.15
    whim: Annotated[float, weight("The most that chance adds to any option's worth.", 0.001, 1000, step=1)] = 2.0
    chase: Annotated[float, _pull("The further worth of each cm nearer to an enemy carrier.")] = 0.0
    escort: Annotated[float, _pull("The further worth of each cm nearer to a friendly carrier.")] = 0.0
    press: Annotated[float, _pull("The further worth of each cm nearer to the enemy, for each fighter ahead.")] = 0.0
    follow_up: Annotated[
        float, weight("The chance that a second fighter in a duel picks the surest score.", 0, 1, step=0.4)
    ] = 0.0
    edge: Annotated[float, _worth("The worth of a duel, for each fighter that it should gain on average.", 10)] = 0.0
    carrier_duel: Annotated[float, _worth("To the carrier, the further worth of ending in a duel.", 5)] = 0.0
    opportunism: Annotated[float, _worth("How much sooner a fighter acts if it can reach a downed enemy.", 5)] = 0.0
    rear_first: Annotated[float, _worth("How much sooner a fighter acts for each cm from the treasure.", 1)] = 0.0
    carrier_first: Annotated[float, _worth("How much sooner the carrier acts.", 5)] = 0.0


InOpen = Annotated[float | None, _share("both fighters are in the open")]
Exposed = Annotated[float | None, _share("only the enemy is in cover")]
Sheltered = Annotated[float | None, _share("only this fighter is in cover")]
Covered = Annotated[float | None, _share("both fighters are in cover")]


@dataclass(frozen=True)
class Tactic(Weights):
    """With the mixes that duel scores are drawn from."""

    always_score: Annotated[
        int, weight("The duel score to pick every time, or 0 for the mixes.", 0, SCORES, step=0)
    ] = 0
    open_1: InOpen = None
    open_2: InOpen = None
    open_3: InOpen = None
    open_4: InOpen = None
    open_5: InOpen = None
    open_6: InOpen = None
    exposed_1: Exposed = None
    exposed_2: Exposed = None
    exposed_3: Exposed = None
    exposed_4: Exposed = None
    exposed_5: Exposed = None
    exposed_6: Exposed = None
    sheltered_1: Sheltered = None
    sheltered_2: Sheltered = None
    sheltered_3: Sheltered = None
    sheltered_4: Sheltered = None
    sheltered_5: Sheltered = None
    sheltered_6: Sheltered = None
    covered_1: Covered = None
    covered_2: Covered = None
    covered_3: Covered = None
    covered_4: Covered = None
    covered_5: Covered = None
    covered_6: Covered = None


_EVEN_MIXES = {f"{situation}_{score}": 1.0 for situation in SITUATIONS for score in range(1, SCORES + 1)}
_INDIFFERENT = {field.name: 0.0 for field in fields(Weights) if field.name != "whim"}

TACTICS = {
    "balanced": Tactic(),
    "cautious": Tactic(advance=0.6, grab=6.0, duel=1.0, outnumbered=14.0, exposure=10.0, impatience=0.25),
    "aggressive": Tactic(advance=0.7, hunt=0.6, grab=0.0, duel=10.0, outnumbered=4.0, exposure=3.0, finish_off=8.0),
    "greedy": Tactic(advance=3.0, homeward=5.0, grab=40.0, duel=-2.0, outnumbered=3.0, exposure=2.0, finish_off=1.0),
    "random": Tactic(**_INDIFFERENT | _EVEN_MIXES),  # type: ignore[arg-type]
    # Both were trained on duel/treasure, as the manual says: the first to end its games, and the second only to win.
    "strong": Tactic(
        advance=-1.5, hunt=2.18, homeward=3.19, grab=70.0, escape=77.0, duel=-2.6, outnumbered=27.5, exposure=23.5,
        clear_shot=11.0, finish_off=13.7, stop_carrier=43.0, forestall=23.7, impatience=0.126, whim=2.0, chase=0.49,
        escort=2.13, press=0.365, follow_up=0.3, edge=130.0, carrier_duel=1.8, opportunism=13.0, rear_first=-9.3,
        carrier_first=-17.0,
    ),
    "patient": Tactic(
        advance=-1.54, hunt=2.17, homeward=2.59, grab=56.0, escape=132.0, duel=-1.4, outnumbered=86.0, exposure=20.8,
        clear_shot=10.4, finish_off=13.3, stop_carrier=35.7, forestall=8.0, impatience=0.009, whim=0.001, chase=1.0,
        escort=1.86, press=0.55, follow_up=0.3, edge=131.0, carrier_duel=5.2, opportunism=15.0, rear_first=-8.7,
        carrier_first=-0.4,
    ),
}  # fmt: skip
