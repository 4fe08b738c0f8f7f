"""Plays each point until it has its games or its precision, whatever it has played before and wherever it plays."""

from bisect import bisect_left, bisect_right
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from balance import messages
from balance.analysis.sweeps.layout import layout_text
from balance.engine.play import Play
from balance.engine.sampling.intervals import wilson
from balance.engine.sampling.options import Sampling
from balance.engine.sampling.runners import Runner
from balance.engine.sampling.sampler import Job, Sampler
from balance.engine.sampling.tally import Tally


@dataclass(eq=False, slots=True)
class Point:
    """A point under way. Its `tally` is always of the games from 0 on, with no gap."""

    values: Mapping[str, Any]  # by full name
    index: int = 0  # in the grid
    key: str = ""  # in a saved folder
    tally: Tally = field(default_factory=Tally)
    layout: str = ""
    runner: Runner | None = None


class Stretch(NamedTuple):
    point: Point
    first: int
    end: int


class Venue(Protocol):
    """Where games are played."""

    threads: int

    def parts(self, stretches: Iterable[Stretch]) -> Iterator[tuple[Point, Tally, bool]]:
        """Tallies in order, a second apart at most, and whether each ends its stretch. Sets each point's `layout`."""


class ThisMachine:
    def __init__(self, play_at: Callable[[Mapping[str, Any]], Play], sampler: Sampler) -> None:
        self._play_at, self._sampler, self.threads = play_at, sampler, sampler.threads

    def parts(self, stretches: Iterable[Stretch]) -> Iterator[tuple[Point, Tally, bool]]:
        return ((job.tag, part, last) for job, part, last in self._sampler.parts(map(self._job, stretches)))

    def _job(self, stretch: Stretch) -> Job:
        point = stretch.point
        if not point.runner:
            point.runner = self._sampler.runner(self._play_at(point.values))
            point.layout = layout_text(point.runner.play)
        return Job(point.runner.play, stretch.end - stretch.first, stretch.first, point, point.runner)


class Goal:
    """When a point is finished. Intervals are looked at only at fixed totals, so nothing but the dice decides it."""

    def __init__(self, sampling: Sampling) -> None:
        self.games, self.precision = sampling.games, sampling.precision
        self._stages = list(sampling.stages())
        if self.precision and self.precision >= 0.5:
            messages.note(f"--precision {self.precision:g} is wider than any share's interval. For ±1%, give 0.01.")

    def next_total(self, tally: Tally) -> int | None:
        """The number of games to play up to now, or None when finished."""
        games = tally.games
        if games >= self.games or tally.given_up:
            return None
        stage = bisect_right(self._stages, games)
        if self.precision and stage and self._stages[stage - 1] == games and half_width(tally) <= self.precision:
            return None
        return self._stages[stage]

    def likely_total(self, tally: Tally) -> int:
        """The games that the point will have in the end, going by those so far."""
        if tally.given_up:
            return tally.games
        if not self.precision:
            return self.games
        sample = tally if tally.games else Tally(Counter({(0,): 500, (1,): 500}))
        needed = sample.games * (half_width(sample) / self.precision) ** 2
        return self._stages[min(bisect_left(self._stages, max(needed, tally.games)), len(self._stages) - 1)]


def half_width(tally: Tally) -> float:
    """That of the widest interval, which belongs to the share nearest a half."""
    games = tally.games
    low, high = wilson(min(tally.counts.values(), key=lambda count: abs(2 * count - games)), games)
    return float(high - low) / 2


def play_out(
    points: Iterable[Point],
    goal: Goal,
    venue: Venue,
    work: int,
    report: Callable[[Point, bool], None] = lambda point, finished: None,
) -> None:
    """`report` gets a point whenever it has played more, and whether it is finished. Points may finish in any order.

    `work` is what the progress bar counts: the games to play or, with a precision, the points.
    """
    fresh, waiting = iter(points), deque[Point]()
    shares: dict[Point, float] = {}  # how far along the bar has each point under way

    def stretches() -> Iterator[Stretch]:
        while point := waiting.popleft() if waiting else next(fresh, None):
            yield Stretch(point, point.tally.games, goal.next_total(point.tally) or 0)

    with messages.progress(work, "" if goal.precision else "games") as advance:
        while True:  # new points keep the threads busy between one point's stages, until only the last few are left
            for point, part, last in venue.parts(stretches()):
                point.tally.add(part)
                finished = last and goal.next_total(point.tally) is None
                if last and not finished:
                    waiting.append(point)
                if goal.precision:
                    before = shares.pop(point, 0.0)
                    if not finished:
                        shares[point] = max(before, 0.99 * point.tally.games / goal.likely_total(point.tally))
                    advance(shares.get(point, 1.0) - before)
                else:
                    advance(part.games + (goal.games - point.tally.games if finished else 0))
                report(point, finished)
            if not waiting:
                return
