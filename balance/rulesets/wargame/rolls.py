"""The designer's rolls as data: one for each attacker, target and situation, so that a new one compiles nothing."""

from collections.abc import Sequence
from dataclasses import dataclass

from balance.dice import Dice, Roll

MOVED, CHARGED = 1, 2  # the bits of a squad's status. Those of its conditions follow
FIRST_CONDITION = 4


@dataclass(frozen=True)
class BoundRoll:
    """A roll with all its stats filled in. A `@rule` has no dice here, only its exact odds."""

    dice: Roll
    outcomes: tuple[int, ...] = ()  # of a rule, lowest first
    beyond: tuple[float, ...] = ()  # for each but the last, the chance of more once it is reached


def rolled(dice: Dice, roll: BoundRoll) -> int:
    if len(roll.outcomes) == 0:
        return dice.result(roll.dice)
    place = 0
    while place < len(roll.beyond) and dice.chance(roll.beyond[place]):
        place += 1
    return roll.outcomes[place]


def shot(dice: Dice, roll: BoundRoll) -> int:
    """The wounds of one figure's shooting, or with `damage` its hits."""
    return max(rolled(dice, roll), 0)


def strike(dice: Dice, roll: BoundRoll) -> int:
    """The wounds of one figure's attack in melee, or with `damage` its hits."""
    return max(rolled(dice, roll), 0)


def hit_damage(dice: Dice, roll: BoundRoll) -> int:
    """The wounds of one hit."""
    return max(rolled(dice, roll), 0)


def morale_check(dice: Dice, roll: BoundRoll) -> bool:
    """Whether a squad passes its morale test."""
    return rolled(dice, roll) > 0


@dataclass(frozen=True, eq=False)
class Entry:
    roll: BoundRoll
    means: tuple[float, ...]  # for the players: at `n`, the mean of a result that counts for no more than `n`


def mean_up_to(entry: Entry, most: int) -> float:
    return entry.means[min(most, len(entry.means) - 1)]


@dataclass(frozen=True, eq=False)
class RollTable:
    """One of the designer's rolls in every case. A cell's number is a sum, with a term for each thing that it reads."""

    given: bool  # if not, it has one entry, which rolls no dice
    entries: tuple[Entry, ...]
    cells: Sequence[int]  # places in `entries`
    rows: Sequence[int]  # by the number of the attack that is made, or of the kind of figure that rolls
    columns: Sequence[int]  # by the number of the target's kind
    by_status: Sequence[int]
    by_target_status: Sequence[int]
    furthest: int  # of the distances that have cells
    per_distance: int
    per_cover: int
    per_left: int
    per_lost: int
    per_target_left: int


def own_cell(table: RollTable, row: int, status: int, left: int, lost: int) -> int:
    return table.rows[row] + table.by_status[status] + left * table.per_left + lost * table.per_lost


def target_cell(table: RollTable, kind: int, status: int, left: int, distance: int, cover: bool) -> int:
    cell = table.columns[kind] + table.by_target_status[status] + left * table.per_target_left
    return cell + min(distance, table.furthest) * table.per_distance + cover * table.per_cover


def entry_at(table: RollTable, cell: int) -> Entry:
    return table.entries[table.cells[cell]]
