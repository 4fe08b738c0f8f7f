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
_WORTH_A_DETOUR = 3.0  # times the usual shot, for a weapon that has only one


@dataclass(frozen=True, eq=False)
class Matchup:
    """What one figure can do to one kind of enemy in a turn."""

    fire: Sequence[float]  # four for each band of distance: add 1 if the enemy has cover, and 2 after a move
    best_fire: float
    best_range: float  # the furthest from which it gets most of that
    charging: float
    fighting: float
    best: float
    reach: float  # the furthest from which it can shoot at all
    opening: float  # its fire from there


HARMLESS = Matchup((), 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0)


@dataclass(frozen=True, eq=False)
class Rating:
    versus: tuple[tuple[Matchup, ...], ...]  # by the `pouch_bit`s of the weapons it has left, then the enemy's kind
    prize: float  # what its loss counts towards victory, against the average figure's 1
    menace: float  # its attack, against the average figure's 1
    danger_zone: float  # within which it can make that attack in its next turn
    menace_afar: float  # of its longest shot
    lunge: float  # how much further than its move it usually charges


@dataclass(frozen=True, eq=False)
class Ratings:
    kinds: tuple[Rating, ...]
    bands: Sequence[int]  # for each distance, where its four start in `fire`. The last is out of every range
    stings: Sequence[float]  # for each attack, the worth in figures of the conditions that it brings
    scale: float  # from figures to worths


def pouch_bit(pouch: int) -> int:
    """Each set of limited weapons that may be left is rated, so the third and any others count as one."""
    return 1 << min(pouch, 2)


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
    raw = {pair: rater.matchup(kinds[pair[0]], kinds[pair[1]], []) for pair in sorted(pairs)}
    met = [[each for (one, _), each in raw.items() if one == kind.number] for kind in kinds]
    typical = fmean([fmean(each.best for each in own) for own in met if own] or [0.0]) or 1.0
    prizes = [each.points if book.victory == Victory.POINTS else 1.0 for each in kinds]
    prizes = [each / (fmean(prizes) or 1.0) for each in prizes]
    met = [own or [HARMLESS] for own in met]
    menaces = [fmean(each.best for each in own) / typical for own in met]

    def against(kind: Kind, enemy: Kind, left: int) -> Matchup:
        if (kind.number, enemy.number) not in pairs:
            return HARMLESS
        empty = [each for each in _limited(kind) if not left & pouch_bit(each.pouch)]
        matchup = rater.matchup(kind, enemy, empty) if empty else raw[kind.number, enemy.number]
        if once := [each for each in kind.guns if each.ammo == 1 and each not in empty]:
            usual = rater.matchup(kind, enemy, empty + once)
            if matchup.best_fire <= _WORTH_A_DETOUR * usual.best_fire:
                matchup = replace(matchup, best_fire=usual.best_fire, best_range=usual.best_range)
        return _scaled(matchup, (prizes[enemy.number] + menaces[enemy.number]) / 2 / typical)

    def rating(kind: Kind) -> Rating:
        n, full = kind.number, sum({pouch_bit(each.pouch) for each in _limited(kind)})
        versus = tuple(tuple(against(kind, enemy, left) for enemy in kinds) for left in range(full + 1))
        lunge = entry_at(book.charge, own_cell(book.charge, n, 0, kind.size, 0)).means[-1]
        zone = fmean(
            each.best_range if each.best_fire >= each.charging else book.rules.reach + lunge for each in met[n]
        )
        afar = fmean(each.opening for each in met[n]) / typical
        return Rating(versus, prizes[n], menaces[n], kind.move + zone, afar, lunge)

    return Ratings(tuple(rating(each) for each in kinds), rater.bands(), rater.stings, 1.0 / typical)


def _limited(kind: Kind) -> list[Attack]:
    return [each for each in (*kind.guns, *kind.blades) if each.ammo != UNLIMITED]


def _scaled(matchup: Matchup, by: float) -> Matchup:
    worths = {name: getattr(matchup, name) * by for name in ("best_fire", "charging", "fighting", "best", "opening")}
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

    def matchup(self, kind: Kind, enemy: Kind, empty: list[Attack]) -> Matchup:
        guns, blades = ([each for each in own if each.ammo and each not in empty] for own in (kind.guns, kind.blades))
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
        bands = [(float(end), max(fire[4 * band : 4 * band + 4])) for band, end in enumerate(self._ends)]
        best_range = max((end for end, most in bands if most >= 0.9 * best > 0), default=0.0)
        reach, opening = max(((end, most) for end, most in bands if most > 0), default=(0.0, 0.0))
        charging, fighting = (
            self._together(blades, (kind, enemy, status, 0, False)) for status in (MOVED | CHARGED, 0)
        )
        return Matchup(fire, best, best_range, charging, fighting, max(best, charging), reach, opening)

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
    """The distances beyond which some roll is different. Not 0, since a squad cannot plan on shooting from there."""
    step, cells = table.per_distance, table.cells
    starts = range(0, len(cells), step * (table.furthest + 1)) if step else ()
    return [
        distance
        for distance in range(1, table.furthest)
        if any(
            cells[at : at + step] != cells[at + step : at + 2 * step]
            for at in (start + distance * step for start in starts)
        )
    ]
