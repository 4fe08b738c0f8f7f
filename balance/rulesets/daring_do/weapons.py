"""A weapon: what a scenario says about it, and what the rules read."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Annotated, Any

from balance.contract import BadInput, Range, setting
from balance.contract.settings import OwnKind, Setting

NO_BLAST = -1.0
_LACKING = {"morale_check": "morale", "morale": "morale", "fry": "shields"}  # what other games' effects need


class Written(IntEnum):
    """The author's four weapons."""

    SMALL_ARMS = 0
    REPEATER = 1
    GRENADE = 2
    DESTROYER = 3


class Effect(IntEnum):
    NONE = 0
    PIN = 1
    SMOKE = 2


class _EffectSetting(Setting):
    def read(self, value: Any, place: str) -> Any:
        if lacking := _LACKING.get(str(value).strip().casefold().replace(" ", "_")):
            raise BadInput(f"{place}: '{value}' will not do, as Daring-Do has no {lacking}. Give {self.allowed}.")
        return super().read(value, place)


AnyEffect = Annotated[Effect, OwnKind(_EffectSetting("", Effect))]


@dataclass(frozen=True)
class WeaponProfile:
    """What a scenario says about a weapon."""

    follows: Annotated[Written, setting("The written weapon that gives whatever is left out.")] = Written.SMALL_ARMS
    range: Annotated[Range | None, setting("How far it reaches, in inches.", 0, 1000)] = None
    shots: Annotated[int, setting("How many shots it takes in a turn, each at a target of its own choice.", 1, 100)] = 1
    dice: Annotated[int, setting("The skill dice of one shot. Each that hits needs its own save.", 1, 100)] = 1
    accuracy: Annotated[int, setting("Added to each roll to hit.", -1000, 1000)] = 0
    blast: Annotated[float | None, setting("A hit also hits enemies this near the target. 0 is none.", 0, 1000)] = None
    burst: Annotated[bool | None, setting("The shooter picks a radius, as with a repeater.")] = None
    save: Annotated[int | None, setting("The armour save against it. On 1, it never kills.", 1, 1000)] = None
    harms_vehicles: Annotated[bool | None, setting("It harms vehicles and monsters.")] = None
    shells_buildings: Annotated[bool | None, setting("It may be fired at a building, as a destroyer may.")] = None
    effect: Annotated[AnyEffect, setting("`pin` costs whoever is hit a turn. `smoke` blocks sight.")] = Effect.NONE


@dataclass(frozen=True)
class Weapon:
    """A weapon with nothing left out."""

    name: str
    range: float
    save: int
    shots: int = 1
    dice: int = 1
    accuracy: int = 0
    blast: float = NO_BLAST
    burst: bool = False
    harms_vehicles: bool = False
    shells_buildings: bool = False
    effect: Effect = Effect.NONE
    thrown: bool = False  # for the narration
