"""A table of `odds`, `run` or `sweep`, as the chance of each outcome at each point."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from balance import wording
from balance.analysis.winners import NOBODY, SeatScores, seats_in
from balance.contract.seats import Seats
from balance.engine.outcomes import UNDECIDED_NAME
from balance.engine.sampling.intervals import Estimate, wilson
from balance.errors import choose, fold
from balance.messages import printable
from balance.publish.reading import Reading, grouped, seat_name
from balance.publish.reading.measure import Measure

JOINT = "outcome."  # the column of several fields in one, which no field can be named


class Chances:
    """`points` has a row for each point. The other arrays have an entry for each outcome at each point."""

    def __init__(self, reading: Reading) -> None:
        self.reading, frame = reading, reading.frame
        self.point, self.firsts = grouped(frame, reading.varying)
        self.points = frame[reading.varying].iloc[self.firsts].reset_index(drop=True)
        self.games = frame["games"].to_numpy(float)[self.firsts] if "games" in frame else np.zeros(len(self.points))
        self.sampled = bool(self.games.all())
        self.chance = frame["probability"].to_numpy(float)
        self.whole = bool(np.allclose(np.bincount(self.point, self.chance), 1))  # no outcome was filtered out

        fields, self.chosen = _fields(reading), reading.outcome
        if len(fields) == 1:
            self.which, found = pd.factorize(frame[fields[0]], use_na_sentinel=False)
            self.outcomes = [_as_returned(each) for each in found.tolist()]
        elif fields:
            self.which, found = pd.MultiIndex.from_frame(frame[fields].astype(object)).factorize()
            self.outcomes = [joint(fields, each) for each in found]
        else:
            self.which, self.outcomes = np.zeros(len(frame), int), ["this outcome"]
        self.field = wording.words(fields[0]) if len(fields) == 1 and fields[0] not in ("outcome", JOINT) else ""
        self.noun = self.field or "result"
        self.seat_scores: SeatScores | None = None
        if reading.about.seats and fields == ["outcome"]:
            self._read_winners(seats_in(frame, reading.about.seats))
        else:
            self._put_in_order()
        if self.chosen is not None and fold(str(self.chosen)) in map(fold, reading.outcomes):
            self.chosen = None

    def _read_winners(self, seats: np.ndarray) -> None:
        """The seats come first, even one that never wins."""
        numbers, named = {seat_name(seat): seat for seat in range(seats.max())}, self.reading.frame["outcome"]
        order = [*numbers, seat_name(NOBODY), UNDECIDED_NAME]
        self.outcomes = [each for each in order if each in self.outcomes or (self.whole and each in numbers)]
        self.which = named.map(self.outcomes.index).to_numpy(int)
        if type(seat := _as_returned(self.chosen)) is int:
            self.chosen = seat_name(seat)
        if self.whole:
            winners = named.map(numbers).fillna(NOBODY).to_numpy(int)
            self.seat_scores = SeatScores(self.reading.frame, self.point, winners, seats)

    def _put_in_order(self) -> None:
        """Exact odds leave out what cannot happen, so the order of the outcomes is pieced together from all points."""
        order = list(range(len(self.outcomes)))
        if self.numeric or self.yes_or_no:
            order.sort(key=lambda n: np.inf if self.outcomes[n] == UNDECIDED_NAME else self.outcomes[n])
        elif len(order) <= 50:
            follows = (self.point[1:] == self.point[:-1]) & (self.which[1:] != self.which[:-1])
            pairs = set(zip(self.which[:-1][follows].tolist(), self.which[1:][follows].tolist()))
            left, order = order, []
            while left:
                order.append(next((n for n in left if not any((m, n) in pairs for m in left)), left[0]))
                left.remove(order[-1])
        self.outcomes, self.which = [self.outcomes[n] for n in order], np.argsort(order)[self.which]

    @property
    def decided(self) -> list[Any]:
        return [each for each in self.outcomes if each != UNDECIDED_NAME]

    @property
    def numeric(self) -> bool:
        return bool(self.decided) and all(type(each) is int for each in self.decided)

    @property
    def amount(self) -> str:
        """The `noun`, in the singular: a field such as `hits` is a number of hits."""
        return f"number of {self.noun}" if self.numeric and wording.is_plural(self.noun.split()[0]) else self.noun

    @property
    def yes_or_no(self) -> bool:
        return bool(self.decided) and all(type(each) is bool for each in self.decided)

    @cached_property
    def sides(self) -> tuple[Any, Any] | None:
        """The outcomes in which each side wins, if this is a contest."""
        if self.reading.about.seats:
            return (seat_name(0), seat_name(1)) if self.seat_scores and self.seat_scores.seats.max() == 2 else None
        if {"win", "loss"} <= set(self.outcomes):
            return "win", "loss"
        first, second, draw = self.decided if len(self.decided) == 3 else (None,) * 3
        return (first, second) if draw == "draw" else None

    @property
    def seats(self) -> Sequence[str]:
        """What the sides of a contest are called."""
        return self.sides if self.sides and self.sides[0] != "win" else Seats.of_rule(()).names

    def name(self, outcome: Any) -> str:
        return f"{printable(outcome)} wins" if self.is_seat(outcome) else wording.value(outcome)

    def is_seat(self, outcome: Any) -> bool:
        if self.reading.about.seats and not self.field:
            return outcome not in (seat_name(NOBODY), UNDECIDED_NAME)
        return self.sides == self.seats and outcome in self.seats

    def quoted(self, outcome: Any) -> str:
        return f"“{self.name(outcome)}”" if isinstance(outcome, str) else self.name(outcome)

    def labels(self, point: int) -> list[str]:
        """The value of each setting there, for a row of a table."""
        return [wording.value(self.points.at[point, name]) for name in self.points]

    def table(self) -> np.ndarray:
        """A row for each point and a column for each outcome."""
        table = np.zeros((len(self.points), len(self.outcomes)))
        np.add.at(table, (self.point, self.which), self.chance)
        return table

    def tails(self) -> np.ndarray:
        """As `table`, with the chance of at least each of the `decided` results."""
        return self.table()[:, : len(self.decided)][:, ::-1].cumsum(axis=1)[:, ::-1]

    def shares(self, shares: np.ndarray, point: Any = slice(None), name: str = "") -> Measure:
        """A share at each point, or several at one, with the tables' intervals."""
        games = np.broadcast_to(self.games[point] * self.sampled, shares.shape)
        low, high = wilson(np.clip(shares, 0, 1) * games, games) if self.sampled else (shares, shares)
        return Measure(name, shares, low, high, games)

    def _mean_of(self, worth: Any) -> np.ndarray:
        return np.bincount(self.point, self.chance * np.asarray(worth, float)[self.which])

    def of(self, outcome: Any) -> Measure:
        plain = {"win": "of winning", "loss": "of losing", "draw": "of a draw", UNDECIDED_NAME: "of no end"}
        if self.field:
            name = f"of {self.field}" if outcome is True else f"of {self.field} {self.name(outcome)}"
        else:
            name = f"that {self.name(outcome)}" if self.is_seat(outcome) else f"of {self.quoted(outcome)}"
            name = ("of failure", "of success")[outcome] if isinstance(outcome, bool) else plain.get(outcome, name)
        return self.shares(self._mean_of([each == outcome for each in self.outcomes]), name=f"chance {name}")

    @cached_property
    def score(self) -> Measure | None:
        """The one number that sums up each point, if there is one."""
        if self.chosen is not None:
            names = {wording.value(each).replace(" ", "_"): each for each in self.outcomes}
            typed = wording.value(_as_returned(self.chosen)).replace(" ", "_")
            return self.of(names[choose(typed, names, "plot: outcome", "outcome")])
        if self.sides:
            return self.contest(*self.sides)
        if self.yes_or_no and (self.whole or True in self.outcomes):
            return self.of(True)
        if self.numeric and self.whole and UNDECIDED_NAME not in self.outcomes:
            return self._mean()
        return self.of(self.outcomes[0]) if len(self.outcomes) == 1 else None

    def contest(self, first: Any, second: Any) -> Measure:
        """A game that neither side wins counts as a draw."""
        wins = self.of(first).values
        draws = 1 - wins - self.of(second).values
        if self.sampled:
            scores = map(Estimate.contest, wins * self.games, draws * self.games, map(int, self.games))
        else:
            scores = map(Estimate.exactly, wins + draws / 2)
        name = "score" if first == "win" else f"score of {printable(first)}"
        return replace(Measure.of(name, scores), sides=(first, second))

    def _mean(self) -> Measure:
        name = f"mean {self.amount}"
        if not self.sampled:
            return Measure.of(name, map(Estimate.exactly, self._mean_of(self.outcomes)), share=False)
        # Whole numbers, as in a tally, since floats would lose the spread of large results.
        counts = np.rint(self.chance * self.games[self.point]).astype(int).astype(object)
        results, sums = np.array(self.outcomes, object)[self.which], np.zeros((2, len(self.points)), object)
        np.add.at(sums[0], self.point, counts * results)
        np.add.at(sums[1], self.point, counts * results**2)
        return Measure.of(name, map(Estimate.mean, sums[0], sums[1], map(int, self.games)), share=False)


def _fields(reading: Reading) -> list[str]:
    """Several fields are shown together while their combinations are few, and otherwise one at a time."""
    fields = list(reading.outcomes)
    if len(fields) < 2:
        return fields
    if reading.outcome is not None:
        return [choose(reading.outcome, fields, "plot: outcome", "field")]
    if len(reading.frame[fields].drop_duplicates()) <= (8 if reading.varying else 16):
        return fields
    others = wording.listed([wording.words(name) for name in fields[1:]])
    reading.remarks.append(f"Shows {wording.words(fields[0])}, whatever the {others}")
    return fields[:1]


def joint(fields: list[str], values: tuple[Any, ...]) -> str:
    return UNDECIDED_NAME if values[0] == UNDECIDED_NAME else wording.point(fields, map(_as_returned, values))


def _as_returned(outcome: Any) -> Any:
    """A file holds an outcome as text if some games were undecided."""
    if isinstance(outcome, str):
        whole = outcome.removeprefix("-").isdecimal()
        return int(outcome) if whole else {"true": True, "false": False}.get(outcome.lower(), outcome)
    outcome = outcome.item() if isinstance(outcome, np.generic) else outcome
    return int(outcome) if isinstance(outcome, float) and outcome.is_integer() else outcome
