"""Plays games in chunks on a pool of threads. Results come back in order, and do not depend on the chunks."""

import platform
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from typing import Any, NamedTuple, Self

import numpy as np

from balance import messages
from balance.dice.choices import Player
from balance.engine.compiler import kernel
from balance.engine.compiler.layout import Unsupported, kind_of
from balance.engine.compiler.protocol import CONTROL_WORDS, STOP, first_slots
from balance.engine.faults import not_compiled
from balance.engine.inspection.outside_names import runs_own_code
from balance.engine.play import Play
from balance.engine.sampling.lookup import Lookups, SubLookups
from balance.engine.sampling.runners import CompiledRunner, LookupRunner, PythonLookupRunner, Runner
from balance.engine.sampling.tally import GIVE_UP_AFTER, Batch, Tally
from balance.engine.threads import Threads

_CHUNK_SECONDS = 0.03
_OVERDUE_SECONDS = 0.4
_MOST_ROWS = 2**17
_MANY_IN_PYTHON = 100
_IS_TESTED = sys.platform == "linux" and platform.machine() == "x86_64"  # elsewhere no compiled code is taken on trust


class Job(NamedTuple):
    """`count` games of one point, from game number `first`. `tag` is the caller's own.

    Several jobs of one point may share a `runner`, from `Sampler.runner`, which spares making it again.
    """

    play: Play
    count: int  # type: ignore[assignment]
    first: int = 0
    tag: Any = None
    runner: Runner | None = None


class _Span(NamedTuple):
    job: Job
    runner: Runner
    first: int
    end: int

    @property
    def needless(self) -> bool:
        return self.first == self.end or (self.first > 0 and self.runner.given_up)

    @property
    def fewest(self) -> int:
        """The games that must be played in one chunk, to see whether the rule ever ends."""
        is_slow = self.job.play.scenario or Player.LOOKAHEAD in self.job.play.players.kinds
        return 1 if self.first or is_slow else GIVE_UP_AFTER


class _Chunk(NamedTuple):
    span: _Span
    control: np.ndarray
    future: Future[Any]


class Sampler:
    """A context manager. Make one for each question: it looks at a rule's code once, however many points it plays.

    `advance` is told of the games done, for a progress bar. Without `tables`, every rule is played die by die.
    """

    def __init__(
        self, seed: int, threads: int, advance: Callable[[float], None] = lambda games: None, tables: bool = True
    ) -> None:
        self.seed, self.threads, self.advance = seed, threads, advance
        self._tables = Lookups() if tables else None
        self._pool = Threads(threads)
        self._kernels: dict[tuple[Any, ...], tuple[kernel.Kernel, tuple[dict[Any, int], int]] | None] = {}
        self._pace: dict[type, float] = {}  # games a second on one thread, lately
        self._outside_state: object = None
        self._windows: list[deque[_Chunk]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for window in self._windows:
            _abandon(window)
        self._pool.stop()

    def tally(self, play: Play, count: int, first: int = 0) -> Tally:
        return next(self.tallies([Job(play, count, first)]))[1]

    def tallies(self, jobs: Iterable[Job]) -> Iterator[tuple[Job, Tally]]:
        """One tally for each job. `jobs` is read only a little ahead."""
        whole = Tally()
        for job, part, last in self.parts(jobs):
            whole.add(part)
            if last:
                yield job, whole
                whole = Tally()

    def parts(self, jobs: Iterable[Job]) -> Iterator[tuple[Job, Tally, bool]]:
        """The tally of each chunk, a few hundredths of a second apart, and whether it is the last of its job."""
        return self._results(jobs, keep_rows=False)

    def batches(self, jobs: Iterable[Job]) -> Iterator[tuple[Job, Batch]]:
        """The rows of each job, in one or more batches."""
        return ((job, batch) for job, batch, _ in self._results(jobs, keep_rows=True))

    def runner(self, play: Play, like: Runner | None = None) -> Runner:
        """The quickest way to play this point. It compiles if need be, and shares tables with a runner `like` it."""
        if play.outside_state is not self._outside_state:
            play.outside_state.before_play(play.name)
            self._outside_state = play.outside_state
        if play.players.think:
            from balance.engine.sampling.thinking_runner import ThinkingRunner

            thinking = ThinkingRunner(play)
            if thinking.why_in_python:
                messages.note(not_compiled(play, thinking.why_in_python, False))
            return thinking
        table = self._tables and self._tables.whole(play)
        tables = self._tables.within(play) if self._tables and not table else {}
        # A designer's rule is compiled even if it has a table, so that what would slow a larger point shows at once.
        compiles = not table or runs_own_code(play.rule.function)
        compiled = self._compiled(play, tables, bool(table), like) if compiles else None
        if not compiled:  # compiled code can change nothing outside it
            play.outside_state.after_play()
        if not table:
            return compiled or Runner(play, tables)
        try:
            return LookupRunner(play, table)
        except kernel.NoCompiler:
            return PythonLookupRunner(play, table)

    def _compiled(self, play: Play, tables: SubLookups, tabled: bool, like: Runner | None) -> CompiledRunner | None:
        key: tuple[Any, ...] = (play.rule, len(play.shape.fields), *map(type, play.arguments))
        try:
            if key not in self._kernels:
                code = kernel.runner(play.rule, [kind_of(each) for each in key[2:]], key[1], play.name)
                slots = ({}, 0) if play.scenario else first_slots(play.rule)
                if not tabled and (not _IS_TESTED or (runs_own_code(play.rule.function) and not play.scenario)):
                    CompiledRunner(play, tables, code, slots).check_first_games(self.seed)
                self._kernels[key] = code, slots
            if compiled := self._kernels[key]:
                return CompiledRunner(play, tables, *compiled, like)
        except Unsupported as error:
            self._kernels[key] = None
            if runs_own_code(play.rule.function) or isinstance(error, kernel.NoCompiler):
                messages.note(not_compiled(play, error, tabled))
            else:
                messages.warn(kernel.NoCompiler.of(error).reason)
        return None

    def _results(self, jobs: Iterable[Job], keep_rows: bool) -> Iterator[tuple[Job, Any, bool]]:
        window: deque[_Chunk] = deque()
        unstarted: deque[_Span] = deque()
        spans = (_Span(job, job.runner or self.runner(job.play), job.first, job.first + job.count) for job in jobs)
        patience = _OVERDUE_SECONDS
        self._windows.append(window)
        try:
            while True:
                while len(window) <= 2 * self.threads and (span := unstarted.pop() if unstarted else next(spans, None)):
                    if not span.needless:
                        window.append(self._start(span, keep_rows))
                        unstarted.append(_Span(span.job, span.runner, window[-1].span.end, span.end))
                if not window:
                    return
                if window[0].span.needless:
                    _abandon([window.popleft()])
                elif _comes_within(window[0], patience):
                    job, result, last = self._result(window.popleft())
                    patience = _OVERDUE_SECONDS if last else patience
                    yield job, result, last
                else:  # this point is far slower than the one before, so its chunks are cut again, smaller
                    _abandon(window)
                    unstarted.extend(chunk.span for chunk in reversed(window))
                    window.clear()
                    self._pace.clear()
                    patience *= 2
        finally:
            _abandon(window)
            self._windows = [each for each in self._windows if each is not window]

    def _start(self, span: _Span, keep_rows: bool) -> _Chunk:
        """The first chunk of `span`."""
        job, runner, first, end = span
        most = min(runner.most_games, _MOST_ROWS) if keep_rows else runner.most_games
        count = min(most, 1 + int(self._pace.get(type(runner), 0) * _CHUNK_SECONDS))
        count = min(end - first, max(count, span.fewest))
        control = np.zeros(CONTROL_WORDS, np.int64)
        future = self._pool.submit(self._timed, runner, keep_rows, first, count, control)
        return _Chunk(_Span(job, runner, first, first + count), control, future)

    def _timed(self, runner: Runner, keep_rows: bool, first: int, count: int, control: np.ndarray) -> Tally | Batch:
        began = time.perf_counter()
        result = (runner.batch if keep_rows else runner.tally)(self.seed, first, count, control)
        if not control[STOP]:
            self._pace[type(runner)] = count / max(time.perf_counter() - began, 1e-6)
        return result

    def _result(self, chunk: _Chunk) -> tuple[Job, Any, bool]:
        result, job, given_up = chunk.future.result(), chunk.span.job, chunk.span.runner.given_up
        if result.undecided if isinstance(result, Batch) else result.counts[None]:
            stopped = f" The first {GIVE_UP_AFTER} all did, so no more were played." if given_up else ""
            name, budget = job.play.name, job.play.budget
            messages.note(f"{name}: games that ran past {budget:,} draws of the dice count as undecided.{stopped}")
        if chunk.span.runner.games_in_python > _MANY_IN_PYTHON:
            messages.note(
                f"{job.play.name}: some games are played in Python, far more slowly, since compiled arithmetic might "
                "differ from Python's in them. Look for a number that outgrows 64 bits, a negative power of a whole "
                "number, a half that is rounded to places, or a fraction stored among whole numbers."
            )
        self.advance(job.count if given_up else result.games)
        return job, result, given_up or chunk.span.end == job.first + job.count


def _comes_within(chunk: _Chunk, seconds: float) -> bool:
    """Wait for a chunk. One that cannot be made smaller gets as long as it takes."""
    due = time.monotonic() + seconds
    while time.monotonic() < due or chunk.span.end - chunk.span.first <= chunk.span.fewest:
        try:
            chunk.future.exception(timeout=0.1)  # in slices, as Windows delivers no Ctrl-C during a wait
        except TimeoutError:
            continue
        return True
    return chunk.future.done()


def _abandon(window: Iterable[_Chunk]) -> None:
    for chunk in window:
        chunk.future.cancel()
        chunk.control[STOP] = 1
