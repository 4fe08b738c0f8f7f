"""The designer's game as the compiled code reads it. None of it changes in play."""

from dataclasses import dataclass

from balance.rulesets.wargame.rolls import RollTable
from balance.rulesets.wargame.rules import Procedure, Victory

UNLIMITED = -1


@dataclass(frozen=True, eq=False)
class Attack:
    """A weapon in the hands of one kind of figure."""

    name: str
    told: str  # such as " with sword", or nothing for a figure's own attack
    number: int  # among all attacks
    range: float  # 0 in melee
    blast: float
    ammo: int  # or UNLIMITED
    pouch: int  # its place in the figure's `ammo`, if that is limited
    move_or_fire: bool
    inflicts: int  # bits of a status


@dataclass(frozen=True, eq=False)
class Kind:
    """A kind of figure."""

    number: int
    move: float
    wounds: int
    size: int  # of its squad
    points: float
    guns: tuple[Attack, ...]
    blades: tuple[Attack, ...]  # its attacks in melee


@dataclass(frozen=True, eq=False)
class Condition:
    name: str
    bit: int
    turns: int
    move: float
    harm: RollTable
    resist: RollTable
    recover: RollTable


@dataclass(frozen=True, eq=False, kw_only=True)
class Rulebook:
    rules: Procedure
    victory: Victory
    turn_limit: int
    break_point: float
    results: tuple[str, ...]  # what an attack's roll counts: one of them, and several
    kinds: tuple[Kind, ...]
    shoot: RollTable
    melee: RollTable
    damage: RollTable
    morale: RollTable
    initiative: RollTable
    charge: RollTable
    run: RollTable
    conditions: tuple[Condition, ...]
    # Bits of a status:
    failed_morale: int
    stop_moves: int
    stop_attacks: int
