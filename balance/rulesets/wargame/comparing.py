"""Whether one kind of figure is strictly better than another, going by the designer's own rolls."""

import dataclasses
import itertools
import math
from collections.abc import Iterator

from balance.contract import Scenario, Unit
from balance.rulesets.wargame.heuristics import attack_rolls
from balance.rulesets.wargame.rolls import CHARGED, MOVED, entry_at, own_cell
from balance.rulesets.wargame.rulebook import UNLIMITED, Attack, Kind, Rulebook
from balance.rulesets.wargame.rules import Profile
from balance.rulesets.wargame.setup import setup

_TIE = 1e-9


def outclasses(scenario: Scenario, profile: Profile, other: Profile) -> bool:
    """Against every unit of the scenario, it is better in something and worse in nothing."""
    if (
        profile.move < other.move
        or profile.wounds < other.wounds
        or (profile.squad, profile.base) != (other.squad, other.base)
    ):
        return False
    first, second = scenario.sides
    pair = (Unit("a figure", 1, profile, first.zone), Unit("another", 1, other, first.zone))
    first = dataclasses.replace(first, units=(*pair, *(dataclasses.replace(each, count=0) for each in first.units)))
    game = setup(dataclasses.replace(scenario, sides=(first, second)))
    ours, theirs = (squad.kind for squad in game.armies[0].squads)
    return _is_no_worse(game.book, ours, theirs) and not _is_no_worse(game.book, theirs, ours)


def _is_no_worse(book: Rulebook, ours: Kind, theirs: Kind) -> bool:
    ours_all, theirs_all = list(_figures(book, ours)), list(_figures(book, theirs))
    pairs = ((ours.guns, theirs.guns), (ours.blades, theirs.blades))
    is_armed = all(any(_matches(book, own, each) for own in owned) for owned, rivals in pairs for each in rivals)
    return is_armed and all(one >= other - _TIE for one, other in zip(ours_all, theirs_all))


def _figures(book: Rulebook, kind: Kind) -> Iterator[float]:
    """All but its attacks, each such that more is better."""
    yield from (kind.move, kind.wounds)
    tests = [book.morale, book.initiative, book.charge, book.run]
    for table in tests + [each for condition in book.conditions for each in (condition.resist, condition.recover)]:
        yield entry_at(table, own_cell(table, kind.number, 0, 1, 0)).means[-1]
    for attack in (each for enemy in book.kinds for each in (*enemy.guns, *enemy.blades)):
        yield from (-each for each in _harm(book, attack, kind, attack.range))


def _matches(book: Rulebook, own: Attack, rival: Attack) -> bool:
    if own.range < rival.range or own.blast != rival.blast or own.move_or_fire > rival.move_or_fire:
        return False
    if rival.inflicts & ~own.inflicts or not (own.ammo == UNLIMITED or UNLIMITED != rival.ammo <= own.ammo):
        return False
    ours, theirs = ([it for kind in book.kinds for it in _harm(book, each, kind, rival.range)] for each in (own, rival))
    return all(one >= other - _TIE for one, other in zip(ours, theirs))


def _harm(book: Rulebook, attack: Attack, target: Kind, furthest: float) -> Iterator[float]:
    """The mean wounds, in each situation."""
    distances = {math.ceil(furthest * quarter / 4) for quarter in range(5)}
    for status, distance, cover in itertools.product((0, MOVED, MOVED | CHARGED), sorted(distances), (False, True)):
        hits, damage = attack_rolls(book, attack, status, 1, target, 1, distance, cover)
        yield hits.means[-1] * damage.means[-1]
