"""Scores points for every question: exactly where it can, and otherwise by playing until they are precise."""

import contextlib
import dataclasses
import itertools
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any, Self, TypeVar

from balance import messages
from balance.analysis.evaluation.gauges import ExactMean
from balance.analysis.evaluation.paired import Difference, paired_differences
from balance.analysis.evaluation.playing import Point, ThisMachine, play_out
from balance.analysis.evaluation.scores import Scored
from balance.analysis.evaluation.stopping import StoppingRule
from balance.dice.choices import Player
from balance.engine.chances import NoExactOdds
from balance.engine.exact import Solver
from balance.engine.play import Play
from balance.engine.sampling.intervals import Estimate
from balance.engine.sampling.options import DEFAULT_GAMES, Sampling, read_seed
from balance.engine.sampling.sampler import Sampler
from balance.engine.sampling.tally import Batch, Tally
from balance.subjects import Grid, Subject

_LOOKAHEAD_GAMES, _LOOKAHEAD_TABLE_GAMES = 2000, 200
T = TypeVar("T")
Watch = Callable[[Batch], None] | None  # is shown the rows of all games, in order


def default_games(*grids: Grid) -> int:
    """Fewer if `lookahead` plays, since each of its games holds thousands of others."""
    if not any(map(looks_ahead, grids)):
        return DEFAULT_GAMES
    return _LOOKAHEAD_TABLE_GAMES if grids[0].subject.seats.on_table else _LOOKAHEAD_GAMES


def looks_ahead(grid: Grid) -> bool:
    """Whether `lookahead` plays at some point."""
    kinds = {name: [each.default] for name, each in grid.subject.settings.items() if each.kind is Player}
    for axis in grid.axes:
        columns = enumerate(axis.settings)
        kinds |= {each.name: [row[n] for row in axis.rows] for n, each in columns if each and each.name in kinds}
    return any(Player.LOOKAHEAD in each for each in kinds.values())


class Evaluator(contextlib.ExitStack):
    """A context manager, for one question. `exact` is True to insist on solving and False to insist on sampling."""

    def __init__(self, sampling: Sampling, exact: bool | None = None, solver: Solver | None = None) -> None:
        super().__init__()
        self.sampling, self.why_sampled = sampling, ""
        self._exact, self._solver = exact, solver or Solver()
        self._seed: object = sampling.seed
        self._games_given = False
        self._on_games: Callable[[float], None] = lambda games: None
        self._on_point: Callable[[float], None] = lambda points: None

    @classmethod
    def read(
        cls,
        games: object,
        precision: object,
        seed: object,
        threads: object,
        exact: bool | None = None,
        default_games: int = DEFAULT_GAMES,
    ) -> Self:
        """From the options as the user gave them. No seed is drawn until a game is played."""
        made = cls(Sampling.read(games, precision, 0 if seed is None else seed, threads, default_games), exact)
        made._seed, made._games_given = seed, games is not None or precision is not None
        return made

    def __exit__(self, *error: Any) -> None:
        super().__exit__(*error)
        if error[0] is None and self._games_given and not self.facts:
            messages.note("This was solved exactly, so no games were played.")

    def expecting(self, points: int, subject: Subject) -> None:
        """Show progress towards this many points: in games, if their number is known."""
        if not self.sampling.precision and (subject.seats.on_table or self._exact is False):
            self._on_games = self.enter_context(messages.progress(points * self.sampling.games))
        else:
            self._on_point = self.enter_context(messages.progress(points, "points"))

    @cached_property
    def seed(self) -> int:
        """Ask for it only to play games: if none was given, one is now drawn and announced."""
        self.sampling = dataclasses.replace(self.sampling, seed=read_seed(self._seed))
        return self.sampling.seed

    @cached_property
    def sampler(self) -> Sampler:
        return self.enter_context(Sampler(self.seed, self.sampling.threads, self._on_games))

    @property
    def facts(self) -> dict[str, Any]:
        """For a frame's `attrs`: the seed, if any game was played."""
        return {"seed": self.seed} if "seed" in vars(self) else {}

    def exactly(self, answer: Callable[[Solver], T]) -> T | None:
        """What `answer` works out, or None if it needs sampling. Then no more is tried, as each try is slow."""
        if self._exact is False:
            return None
        try:
            return answer(self._solver)
        except NoExactOdds as error:
            self.why_sampled = str(error).rpartition(" Use `")[0] or str(error)  # without its advice
            if self._exact:
                raise NoExactOdds(f"{self.why_sampled} Leave out --exact to sample it.") from None
            self._exact = False
            return None

    def solved(self, point: Scored) -> ExactMean | None:
        """The exact score, or None."""
        if found := self.exactly(point.solved):
            self._on_point(1)
        return found

    def tally(self, play: Play, watch: Watch = None, is_settled: Callable[[Tally], bool] | None = None) -> Tally:
        """The games of one point, until the `StoppingRule` ends them."""
        point, backend = Point({}), ThisMachine(lambda _: play, self.sampler, watch)
        stopping = StoppingRule(self.sampling, is_settled)
        play_out([point], stopping, backend, 1 if stopping.precision else stopping.games)
        self._on_point(1)
        return point.tally

    def score(self, point: Scored, watch: Watch = None) -> Estimate:
        """Exact, or else sampled."""
        if (exact := self.solved(point)) is not None:
            return Estimate.exactly(exact.value)
        precision = self.sampling.precision or 0
        return point.estimate(self.tally(point.play, watch, lambda tally: point.estimate(tally).margin <= precision))

    def differences(self, base: Scored, changes: Iterable[Scored]) -> Iterator[Difference]:
        """Each change against the baseline: exact, or else on common dice."""
        before, waiting = self.solved(base), iter(changes)
        if before is None:
            self._on_point(1)
        for point in waiting:
            if before is None or (after := self.solved(point)) is None:
                for found in paired_differences(base, itertools.chain([point], waiting), self.sampling, self.sampler):
                    self._on_point(1)
                    yield found
                return
            yield Difference.exactly(before, after)
