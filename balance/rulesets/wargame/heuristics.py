"""What the players make of each kind of figure, from the exact odds of the designer's rolls.

Worths are scaled so that a typical figure's best attack is worth 1, whatever the game.
"""

import math
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from statistics import fmean

from balance.rulesets.wargame.rolls import CHARGED, MOVED, Entry, RollTable, entry_at, mean_up_to, own_cell, target_cell
from balance.rulesets.wargame.rulebook import UNLIMITED, Attack, Kind, Rulebook
from balance.rulesets.wargame.rules import Excess, Fired, Victory

_ANY = 10**9
_FURTHEST = 15_000  # across the largest table
_STOPPED, _HINDERED, _MOST_STING = 0.3, 0.1, 0.6  # what a turn of a condition is worth, in figures


@dataclass(frozen=True, eq=False)
class Matchup:
    """What one figure can do to one kind of enemy in a turn."""

    fire: Sequence[float]  # four for each band of distance: add 1 if the enemy has cover, and 2 after a move
    best_fire: float
    best_range: float  # the furthest from which it gets most of that
    charging: float
    fighting: float
    best: float


HARMLESS = Matchup((), 0.0, 0.0, 0.0, 0.0, 0.0)


@dataclass(frozen=True, eq=False)
class Rating:
    versus: tuple[Matchup, ...]  # by the enemy's kind
    versus_when_empty: tuple[Matchup, ...]  # once its limited ammunition is gone
    prize: float  # what its loss counts towards victory, against the average figure's 1
    menace: float  # its attack, against the average figure's 1
    lunge: float  # how much further than its move it usually charges


@dataclass(frozen=True, eq=False)
class Ratings:
    kinds: tuple[Rating, ...]
    bands: Sequence[int]  # for each distance, where its four start in `fire`. The last is out of every range
    stings: Sequence[float]  # for each attack, the worth in figures of the conditions that it brings
    scale: float  # from figures to worths


def expected_wounds(book: Rulebook, hits: Entry, damage: Entry, figure: int, squad: int) -> float:
    """Of one attack on a figure with so many wounds left, in a squad with so many."""
    most = figure if book.rules.excess == Excess.LOST else squad
    if not book.damage.given:
        return mean_up_to(hits, most)
    each = mean_up_to(damage, most)
    return min(mean_up_to(hits, _ANY) * each, mean_up_to(hits, 1) * squad)


def attack_rolls(
    book: Rulebook, attack: Attack, status: int, left: int, enemy: Kind, enemy_left: int, distance: int, cover: bool
) -> Iterator[Entry]:
    """The roll to hit and then the roll for damage, against an enemy that has no status."""
    for table in (book.shoot if attack.range else book.melee, book.damage):
        own = own_cell(table, attack.number, status, left, 0)
        yield entry_at(table, own + target_cell(table, enemy.number, 0, enemy_left, distance, cover))


@lru_cache(maxsize=32)
def rate(book: Rulebook, sides: tuple[frozenset[int], ...]) -> Ratings:
    """`sides` are the kinds that each fields."""
    kinds, (ours, theirs) = book.kinds, sides
    pairs = {(one, other) for one in ours for other in theirs} | {(other, one) for one in ours for other in theirs}
    attacks = sorted((each for kind in kinds for each in (*kind.guns, *kind.blades)), key=lambda each: each.number)
    rater = _Rater(book, attacks)
    raw = {pair: rater.matchup(kinds[pair[0]], kinds[pair[1]], attacks) for pair in sorted(pairs)}
    bests = [[each.best for (one, _), each in raw.items() if one == kind.number] for kind in kinds]
    typical = fmean([fmean(each) for each in bests if each] or [0.0]) or 1.0
    prizes = [each.points if book.victory == Victory.POINTS else 1.0 for each in kinds]
    prizes = [each / (fmean(prizes) or 1.0) for each in prizes]
    menaces = [fmean(each or [0.0]) / typical for each in bests]
    lasting = [each for each in attacks if each.ammo == UNLIMITED]

    def versus(kind: Kind, is_empty: bool) -> tuple[Matchup, ...]:
        differs = is_empty and any(each.ammo != UNLIMITED for each in (*kind.guns, *kind.blades))
        return tuple(
            _scaled(
                rater.matchup(kind, enemy, lasting) if differs else raw[kind.number, enemy.number],
                (prizes[enemy.number] + menaces[enemy.number]) / 2 / typical,
            )
            if (kind.number, enemy.number) in pairs
            else HARMLESS
            for enemy in kinds
        )

    lunges = [entry_at(book.charge, own_cell(book.charge, each.number, 0, each.size, 0)).means[-1] for each in kinds]
    rated = (
        Rating(versus(each, False), versus(each, True), prizes[n], menaces[n], lunges[n])
        for n, each in enumerate(kinds)
    )
    return Ratings(tuple(rated), rater.bands(), rater.stings, 1.0 / typical)


def _scaled(matchup: Matchup, by: float) -> Matchup:
    worths = {name: getattr(matchup, name) * by for name in ("best_fire", "charging", "fighting", "best")}
    return replace(matchup, fire=array("d", [each * by for each in matchup.fire]), **worths)


class _Rater:
    """Counts in figures, for squads at full strength and under no condition."""

    def __init__(self, book: Rulebook, attacks: list[Attack]) -> None:
        self._book = book
        self.stings = tuple(self._sting(each) for each in attacks)
        ends = {_reach(each) for each in attacks if each.range}
        ends |= {distance for table in (book.shoot, book.damage) for distance in _changes(table)}
        self._ends = sorted(ends)  # the last distance of each band

    def bands(self) -> Sequence[int]:
        starts = [-1, *self._ends]
        within = [4 * band for band, end in enumerate(self._ends) for _ in range(end - starts[band])]
        return array("q", [*within, 4 * len(self._ends)])

    def matchup(self, kind: Kind, enemy: Kind, allowed: list[Attack]) -> Matchup:
        guns, blades = ([each for each in own if each in allowed and each.ammo] for own in (kind.guns, kind.blades))
        fire = [
            self._together(
                [each for each in guns if _reach(each) >= end and not (status and each.move_or_fire)],
                (kind, enemy, status, end, cover),
            )
            for end in self._ends
            for status in (0, MOVED)
            for cover in (False, True)
        ] + [0.0] * 4
        best = max(fire)
        good = [end for band, end in enumerate(self._ends) if max(fire[4 * band : 4 * band + 4]) >= 0.9 * best > 0]
        charging, fighting = (
            self._together(blades, (kind, enemy, status, 0, False)) for status in (MOVED | CHARGED, 0)
        )
        return Matchup(fire, best, max(good, default=0.0), charging, fighting, max(best, charging))

    def _together(self, attacks: list[Attack], case: tuple[Kind, Kind, int, int, bool]) -> float:
        figures = [self._figures(each, *case) for each in attacks]
        return sum(figures) if self._book.rules.weapons_used == Fired.ALL else max(figures, default=0.0)

    def _figures(self, attack: Attack, kind: Kind, enemy: Kind, status: int, distance: int, cover: bool) -> float:
        book = self._book
        hits, damage = attack_rolls(book, attack, status, kind.size, enemy, enemy.size, distance, cover)
        caught = min(1.0 + 0.4 * attack.blast**2, max(enemy.size, 1.5)) if attack.blast else 1.0
        wounds = expected_wounds(book, hits, damage, enemy.wounds, enemy.wounds * (1 if attack.blast else enemy.size))
        return caught * wounds / enemy.wounds + mean_up_to(hits, 1) * self.stings[attack.number]

    def _sting(self, attack: Attack) -> float:
        sting = 0.0
        for each in self._book.conditions:
            if attack.inflicts & each.bit:
                harm, resisted = (fmean(e.means[-1] for e in table.entries) for table in (each.harm, each.resist))
                a_turn = _STOPPED if each.bit & self._book.stop_attacks else _HINDERED
                sting += (1.0 - resisted) * min(each.turns, 2) * (a_turn + 0.5 * harm)
        return min(sting, _MOST_STING)


def _reach(attack: Attack) -> int:
    return min(max(math.floor(attack.range), 1), _FURTHEST)


def _changes(table: RollTable) -> list[int]:
    """The distances beyond which some roll is different."""
    step, cells = table.per_distance, table.cells
    starts = range(0, len(cells), step * (table.furthest + 1)) if step else ()
    return [
        distance
        for distance in range(table.furthest)
        if any(
            cells[at : at + step] != cells[at + step : at + 2 * step]
            for at in (start + distance * step for start in starts)
        )
    ]
