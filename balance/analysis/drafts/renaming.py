"""Which side, unit or weapon of the old draft is which of the new one, where its name changed."""

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from balance.errors import fold
from balance.subjects import Subject
from balance.subjects.scenario import ScenarioSubject

_MOST_EDITS = 2  # to the stats of a unit or weapon that is still taken for the same one
Stats = Counter[tuple[str, str]]


class Renaming:
    """`names` has each new path by the old one, such as `sides.Rebels.militia` by `sides.south.mob`."""

    def __init__(self, old: Subject, new: Subject) -> None:
        self.names: dict[str, str] = {}
        if isinstance(old, ScenarioSubject) and isinstance(new, ScenarioSubject):
            self.names |= _sides(old, new)
            self.names |= dict(self._blocks(old, new))

    def __call__(self, name: str) -> str:
        """A path of the old draft, as the new one has it."""
        for was in sorted(self.names, key=len, reverse=True):
            if f"{name}.".startswith(f"{was}."):
                return self.names[was] + name.removeprefix(was)
        return name

    def _blocks(self, old: Subject, new: Subject) -> Iterator[tuple[str, str]]:
        """Of those that only one draft has, the most alike are paired first."""
        before, after = _blocks(old), _blocks(new)
        kept = set(map(fold, after)) & {fold(self(each)) for each in before}
        gone = [each for each in before if fold(self(each)) not in kept]
        added = [each for each in after if fold(each) not in kept]
        pairs = [
            (_edits(before[was], after[now]), was, now)
            for was, now in itertools.product(gone, added)
            if fold(self(was).rpartition(".")[0]) == fold(now.rpartition(".")[0])
        ]
        for edits, was, now in sorted(pairs, key=lambda each: each[0]):
            if edits <= _MOST_EDITS and was in gone and now in added:
                gone.remove(was)
                added.remove(now)
                yield was, now


def _sides(old: ScenarioSubject, new: ScenarioSubject) -> dict[str, str]:
    """A side is known by its name, or else by what it fields and where, or else by its seat."""

    def misfit(order: Iterable[str]) -> tuple[int, int]:
        pairs = list(zip(old.seats.names, order))
        edits = sum(_edits(_force(old, was), _force(new, now)) for was, now in pairs)
        return sum(fold(was) != fold(now) for was, now in pairs), edits

    order = min(itertools.permutations(new.seats.names), key=misfit)
    return {f"sides.{was}": f"sides.{now}" for was, now in zip(old.seats.names, order) if fold(was) != fold(now)}


def _force(subject: ScenarioSubject, side: str) -> Stats:
    place = _stats([("at", subject.blueprint.outline.sides[side].get("at"))])
    return place + _stats((n, each.default) for n, each in subject.settings.items() if n.startswith(f"sides.{side}."))


def _blocks(subject: Subject) -> dict[str, Stats]:
    """Its units, weapons, conditions and objectives."""
    found: dict[str, Stats] = {}
    for name, setting in subject.settings.items():
        if name.count(".") == 2 + name.startswith("sides."):
            found.setdefault(name.rpartition(".")[0], Counter()).update(_stats([(name, setting.default)]))
    return found


def _stats(values: Iterable[tuple[str, Any]]) -> Stats:
    return Counter((fold(name.rpartition(".")[2]), repr(value)) for name, value in values if value is not None)


def _edits(before: Stats, after: Stats) -> int:
    return max((before - after).total(), (after - before).total())
