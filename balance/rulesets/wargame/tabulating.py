"""Works out one of the designer's rolls for every attacker, target and situation that it can tell apart."""

import math
from array import array
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from balance.contract import BadInput, SetupOdds
from balance.rulesets.wargame.naming import Party, Referent
from balance.rulesets.wargame.rolls import Entry, RollTable
from balance.rulesets.wargame.sources import Source, entry_for

MOST_CASES, MOST_ROLLS = 4_000_000, 20_000
_COUNTED = ("distance", "cover", "left", "lost", "target left")


class Cases:
    """A grid with an axis for each thing that can differ. One that the roll does not read has a length of 1.

    `actors` has None for those that never make this roll. `conditions` has each one's changes to stats.
    """

    def __init__(
        self,
        meanings: Mapping[str, Referent],
        usual: Mapping[str, Any],
        actors: Sequence[Party | None],
        targets: Sequence[Party],
        conditions: Mapping[str, Mapping[str, float | str]],
    ) -> None:
        self._meanings, self._usual, self._conditions = meanings, usual, conditions
        self._bits = ["moved", "charged", *conditions]
        self._axes = ["actor", "target", *_COUNTED, *self._bits, *(f"target {each}" for each in self._bits)]
        self._rows, self._actors = self._alike(actors, False)
        self._columns, self._targets = self._alike(targets, True)
        self._values = {name: self._values_of(name, meant) for name, meant in meanings.items()}
        self._shape = np.broadcast_shapes((1,) * len(self._axes), *(each.shape for each in self._values.values()))

    def table(
        self, odds: SetupOdds, part: Callable[..., int], source: Source, given: bool
    ) -> tuple[RollTable, list[str]]:
        """With any warnings about how the roll is read."""
        _check_size(math.prod(self._shape), MOST_CASES, "cases")
        kinds = np.zeros((), np.int64)
        for each in source.telling(self._values):
            kinds = _ranks(kinds * each.size + _ranks(each))
        _, firsts, cells = np.unique(np.broadcast_to(kinds, self._shape).ravel(), True, True)
        _check_size(len(firsts), MOST_ROLLS, "different rolls")
        places = np.unravel_index(firsts, self._shape)
        values = {name: np.broadcast_to(each, self._shape)[places].tolist() for name, each in self._values.items()}
        entries: list[Entry] = []
        warnings: list[str] = []
        for number in range(len(firsts)):
            case = tuple((name, each[number]) for name, each in values.items())
            try:
                entry, said = entry_for(odds, part, source, case)
            except BadInput as error:
                listed = ", ".join(f"{name}={value}" for name, value in case)
                raise BadInput(f"with {listed}: {error}" if case else str(error)) from None
            entries.append(entry)
            warnings += said
        step = {axis: math.prod(self._shape[n + 1 :]) * (self._shape[n] > 1) for n, axis in enumerate(self._axes)}
        table = RollTable(
            given,
            tuple(entries),
            array("q", cells.astype(np.int64).tobytes()),
            tuple(row * step["actor"] for row in self._rows),
            tuple(column * step["target"] for column in self._columns),
            _sums([step[each] for each in self._bits]),
            _sums([step[f"target {each}"] for each in self._bits]),
            self._shape[self._axes.index("distance")] - 1,
            *(step[each] for each in _COUNTED),
        )
        return table, list(dict.fromkeys(warnings))

    def _alike(self, parties: Sequence[Party | None], of_target: bool) -> tuple[list[int], list[Party]]:
        """Each party's place among those that the roll can tell apart, and one party for each place."""
        read = {name: meant for name, meant in self._meanings.items() if meant.of_target == of_target}
        situation = {meant.name for meant in read.values() if not meant.is_stat}
        seen: dict[Any, tuple[int, Party]] = {}
        places = []
        for party in parties:
            if party is None:
                places.append(0)
                continue
            stats = tuple(self._stat(party, name) for name, meant in read.items() if meant.is_stat)
            key = stats, "distance" in situation and party.range, bool({"left", "lost"} & situation) and party.size
            places.append(seen.setdefault(key, (len(seen), party))[0])
        return places, [party for _, party in seen.values()]

    def _stat(self, party: Party, name: str) -> int | str:
        meant = self._meanings[name]
        value = party.stats.get(meant.name, self._usual[name])
        if value is None:
            raise BadInput(
                f"{party.name} has no '{meant.stat}'. Give it one, or write under [rules] the value for all that "
                f"have none, as in {meant.stat} = 0."
            )
        return _whole(value, meant.stat, party.name)

    def _values_of(self, name: str, meant: Referent) -> np.ndarray:
        parties, axis = (self._targets, "target") if meant.of_target else (self._actors, "actor")
        whose = "target " * meant.of_target
        if meant.is_stat:
            values = self._along(axis, [self._stat(each, name) for each in parties])
            for condition, changes in self._conditions.items():
                if change := _whole(changes.get(meant.stat, 0), meant.stat, f"the condition '{condition}'"):
                    values = _added(values, self._along(whose + condition, [0, change]))
            return values
        if meant.name not in ("distance", "left", "lost"):
            return self._along("cover" if meant.name == "cover" else whose + meant.name, [0, 1])
        # A case that cannot arise is given values that can, lest it be refused.
        most = [each.range if meant.name == "distance" else each.size for each in parties]
        counts = self._along(whose + meant.name, range(max(most) + 1))
        return np.clip(counts, int(meant.name == "left"), self._along(axis, most))

    def _along(self, axis: str, values: Sequence[Any]) -> np.ndarray:
        kind = object if any(isinstance(each, str) for each in values) else np.int64
        return np.array(values, kind).reshape([-1 if each == axis else 1 for each in self._axes])


def _whole(value: float | str, stat: str, owner: str) -> int | str:
    if not isinstance(value, str) and value % 1:
        raise BadInput(f"'{stat}' is {value:g} for {owner}, and a roll takes whole numbers. Round it.")
    return value if isinstance(value, str) else int(value)


def _added(values: np.ndarray, changes: np.ndarray) -> np.ndarray:
    def plus(value: int | str, change: int | str) -> int | str:
        if isinstance(value, str) or isinstance(change, str):
            return f"({value}) + ({change})" if change else value
        return value + change

    return np.frompyfunc(plus, 2, 1)(values, changes) if object in (values.dtype, changes.dtype) else values + changes


def _ranks(values: np.ndarray) -> np.ndarray:
    """Small numbers that are equal where the values are."""
    flat = values.ravel()
    return np.unique(flat.astype(str) if flat.dtype == object else flat, return_inverse=True)[1].reshape(values.shape)


def _sums(steps: list[int]) -> tuple[int, ...]:
    """For each status, the steps of its bits added up."""
    sums = [0]
    for step in steps:
        sums += [each + step for each in sums]
    return tuple(sums)


def _check_size(size: int, most: int, what: str) -> None:
    if size > most:
        raise BadInput(
            f"its units, conditions and distances make {size:,} {what}, past the limit of {most:,}. "
            "Field fewer kinds of unit, or read fewer of these in the one roll."
        )
