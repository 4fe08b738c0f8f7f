"""Plays each point until it has its games or its precision, whatever it has played before and wherever it plays."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from balance import messages
from balance.analysis.evaluation.columns import layout_text
from balance.analysis.evaluation.stopping import StoppingRule
from balance.engine.play import Play
from balance.engine.sampling.runners import Runner
from balance.engine.sampling.sampler import Job, Sampler
from balance.engine.sampling.tally import Batch, Tally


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
    last: bool = True  # false for the earlier pieces of one that was cut


class Backend(Protocol):
    """Where games are played."""

    def parts(self, stretches: Iterable[Stretch]) -> Iterator[tuple[Point, Tally, bool]]:
        """Tallies in order, a second apart at most, and whether each ends its stretch. Sets each point's `layout`."""


@dataclass
class ThisMachine:
    """`watch` is shown every game's row, which is slower than only counting them."""

    play_at: Callable[[Mapping[str, Any]], Play]
    sampler: Sampler
    watch: Callable[[Batch], None] | None = None

    def parts(self, stretches: Iterable[Stretch]) -> Iterator[tuple[Point, Tally, bool]]:
        jobs = map(self._job, stretches)
        if not self.watch:
            yield from ((job.tag, part, last) for job, part, last in self.sampler.parts(jobs))
            return
        for job, batch in self.sampler.batches(jobs):
            part = batch.tally(len(job.play.shape.fields))
            self.watch(batch)
            yield job.tag, part, job.tag.runner.given_up or batch.first + batch.games == job.first + job.count

    def _job(self, stretch: Stretch) -> Job:
        point = stretch.point
        if not point.runner:
            point.runner = self.sampler.runner(self.play_at(point.values))
            point.layout = layout_text(point.runner.play)
        return Job(point.runner.play, stretch.end - stretch.first, stretch.first, point, point.runner)


def play_out(
    points: Iterable[Point],
    stopping: StoppingRule,
    backend: Backend,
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
            yield Stretch(point, point.tally.games, stopping.next_total(point.tally) or 0)

    with messages.progress(work, "" if stopping.precision else "games") as advance:
        while True:  # new points keep the threads busy between one point's stages, until only the last few are left
            for point, part, last in backend.parts(stretches()):
                point.tally.add(part)
                finished = last and stopping.next_total(point.tally) is None
                if last and not finished:
                    waiting.append(point)
                if stopping.precision:
                    before = shares.pop(point, 0.0)
                    if not finished:
                        shares[point] = max(before, 0.99 * point.tally.games / stopping.likely_total(point.tally))
                    advance(shares.get(point, 1.0) - before)
                else:
                    advance(part.games + (stopping.games - point.tally.games if finished else 0))
                report(point, finished)
            if not waiting:
                return
