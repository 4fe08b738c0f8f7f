"""A weapon: what a scenario says about it, and what the rules read. All but the psych grenade's effect is ours."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Annotated

from balance.contract import Range, setting
from balance.dice import Roll

ENDLESS = 2**62  # as ammunition


class Effect(IntEnum):
    NONE = 0
    MORALE_CHECK = 1
    PIN = 2
    FRY = 3
    SMOKE = 4


HitDice = Annotated[Roll | None, setting("The dice to hit, such as 3d6, if not two of `die_sides`.")]
Accuracy = Annotated[int, setting("Added to each roll to hit.", -1000, 1000)]
Pierce = Annotated[int, setting("Taken from shield and armour rolls against it.", -1000, 1000)]


@dataclass(frozen=True)
class WeaponProfile:
    """What a scenario says about a weapon."""

    thrown: Annotated[bool, setting("It is a grenade, which replaces one member's shot and never overheats.")] = False
    range: Annotated[Range | None, setting("Its reach, if not `weapon_range` or `grenade_range`.", 0, 10_000)] = None
    shots: Annotated[int, setting("The rolls to hit of each member who uses it.", 1, 100)] = 1
    dice: HitDice = None
    accuracy: Accuracy = 0
    damage: Annotated[
        int, setting("How many hits on the squad each hit counts as. With 0 it wounds nobody.", 0, 100)
    ] = 1
    pierce: Pierce = 0
    blast: Annotated[float, setting("Enemy squads this near the target are hit too. Smoke's radius.", 0, 10_000)] = 0.0
    effect: Annotated[Effect, setting("What a hit does besides damage. `fry` fries all the shields.")] = Effect.NONE
    lasts: Annotated[int, setting("The turns that its smoke hangs, the present one included.", 1, 100)] = 1
    overheats: Annotated[bool, setting("A double overheats it.")] = True
    ammo: Annotated[int | None, setting("The volleys in which a squad may use it, if it runs out.", 0, 10_000)] = None


@dataclass(frozen=True)
class Weapon:
    """A weapon with nothing left out."""

    told: str  # its name in the narration
    thrown: bool
    range: float
    shots: int
    dice: int  # how many are added up to hit
    die: int  # their sides
    accuracy: int
    damage: int
    pierce: int
    blast: float
    effect: Effect
    lasts: int
    overheats: bool
    ammo: int
