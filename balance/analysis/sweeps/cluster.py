"""Plays stretches of games on Dask's workers. Results come back in order, as they do from this machine's threads."""

import asyncio
import contextlib
import functools
import time
import uuid
from collections import deque
from collections.abc import Iterable, Iterator
from typing import Any

from balance import messages
from balance.analysis.evaluation.playing import Point, Stretch
from balance.analysis.sweeps import worker
from balance.analysis.sweeps.connection import ANSWER_SECONDS, within
from balance.analysis.sweeps.parcel import Parcel
from balance.contract.settings import plain
from balance.engine.sampling.tally import GIVE_UP_AFTER, Tally
from balance.errors import BadInput
from balance.subjects import Subject

_TASK_SECONDS = 0.25
_MOST_STRETCHES = 500  # in one task
NO_WORKER_SECONDS = 30.0
STALL_SECONDS = 300.0


class Cluster:
    def __init__(self, client: Any, subject: Subject, seed: int) -> None:
        self._client, self._seed = client, seed
        try:
            self._parcel = Parcel.of(subject)
        except Exception as error:
            raise BadInput(
                f"{subject.name} cannot be sent to a cluster ({error}). Let the rule use only functions and constants."
            ) from error
        self._edition = worker.edition(subject, self._parcel)
        self._games = GIVE_UP_AFTER  # that fill a task, going by the latest
        self.threads, self._counted = 0, 0.0

    def parts(self, stretches: Iterable[Stretch]) -> Iterator[tuple[Point, Tally, bool]]:
        pieces = iter(stretches)
        unsent: deque[Stretch] = deque()
        window: deque[tuple[list[Stretch], Any]] = deque()
        try:
            while True:
                while len(window) <= 2 * self._count_threads() and (task := _packed(unsent, pieces, self._games)):
                    window.append(self._send(task))
                if not window:
                    return
                task, future = window.popleft()
                played = self._result(future)
                games = sum(tally.games for _, tally in played.tallies)
                self._games = 1 + int(min(games * _TASK_SECONDS / max(played.seconds, 1e-6), 1e12))
                for text in played.notes:
                    messages.note(text)
                undone = deque(task[len(played.tallies) :])
                for piece, (layout, tally) in zip(task, played.tallies):
                    if piece.point.tally.given_up:
                        continue
                    piece.point.layout, reached = layout, piece.first + tally.games
                    given_up = piece.first == 0 and tally.given_up
                    if reached < piece.end and not given_up:
                        undone.appendleft(piece._replace(first=reached))
                    yield piece.point, tally, given_up or (piece.last and reached == piece.end)
                # What the worker had no time for is shared out again, ahead of the rest.
                share = max(self._games, sum(each.end - each.first for each in undone) // max(self.threads, 1) + 1)
                share = share if len(window) <= 4 * self.threads else 10**18
                again = list(iter(lambda: _packed(undone, iter(()), share), []))  # noqa: B023
                window.extendleft(reversed([self._send(each, priority=1) for each in again]))
        finally:
            for _, future in window:
                future.release()

    def _send(self, task: list[Stretch], priority: int = 0) -> tuple[list[Stretch], Any]:
        stretches = [({n: plain(v) for n, v in each.point.values.items()}, each.first, each.end) for each in task]
        # One partial, so that Dask does not search the arguments for tasks and keys.
        call = functools.partial(worker.play, self._parcel, self._edition, self._seed, stretches)
        with _reporting():
            return task, self._client.submit(call, key=f"balance-{uuid.uuid4().hex}", pure=False, priority=priority)

    def _count_threads(self) -> int:
        """Workers may come and go."""
        if time.monotonic() > self._counted + 2:
            with _reporting():
                self.threads = sum(within(ANSWER_SECONDS, self._client.nthreads).values())
            self._counted = time.monotonic()
        return self.threads

    def _result(self, future: Any) -> worker.Played:
        waited = alone = 0.0  # counted in steps, so that a laptop's sleep is not taken for a stall
        while not future.done():
            with contextlib.suppress(TimeoutError), _reporting():
                future.exception(timeout=0.2)
            waited, alone = waited + 0.2, 0.0 if self._count_threads() else alone + 0.2
            if alone > NO_WORKER_SECONDS:
                raise ConnectionError("the cluster has no workers. Start some with `dask worker`.")
            if waited > STALL_SECONDS:
                raise ConnectionError(
                    f"the cluster has given no result for {STALL_SECONDS:g} s. See its workers' logs."
                )
        with _reporting():
            return within(ANSWER_SECONDS, future.result)


def _packed(unsent: deque[Stretch], pieces: Iterator[Stretch], games: int) -> list[Stretch]:
    """The next pieces, cut to about this many games in all."""
    task: list[Stretch] = []
    while games > 0 and len(task) < _MOST_STRETCHES and (piece := unsent.popleft() if unsent else next(pieces, None)):
        if piece.point.tally.given_up:
            continue
        end = min(piece.end, max(piece.first + games, 0 if piece.first else GIVE_UP_AFTER))
        if end < piece.end:
            unsent.appendleft(piece._replace(first=end))
        task.append(piece._replace(end=end, last=piece.last and end == piece.end))
        games -= end - piece.first
    return task


@contextlib.contextmanager
def _reporting() -> Iterator[None]:
    """A fault in the rule is the user's to mend. Anything else is the cluster's."""
    try:
        yield
    except (BadInput, ConnectionError, TimeoutError):
        raise
    except (Exception, asyncio.CancelledError) as error:
        raise ConnectionError(
            f"the cluster failed ({type(error).__name__}: {str(error)[:300]}). "
            "See that its scheduler and workers are running, each with this version of balance and any package that "
            "your rules import."
        ) from error
