"""Scores with their 95% intervals: solved, sampled, or as differences on common dice."""

import contextlib
import dataclasses
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from balance import messages
from balance.engine.exact import Solver
from balance.engine.exact.chances import NoExactOdds, solve
from balance.engine.play import Play
from balance.engine.sampling.intervals import Estimate, spread_of
from balance.engine.sampling.options import DEFAULT_GAMES, Sampling, read_seed
from balance.engine.sampling.sampler import Job, Sampler
from balance.engine.sampling.tally import Batch, Tally
from balance.engine.score import Score, score_of
from balance.subjects import Subject

_BLOCK = 2**18  # games of the baseline that are held at once
_GROUP = 32  # changes that are held at once, and share one playing of the baseline


class Scored(NamedTuple):
    """A point and what to measure there. With a `sign` of -1 the score counts negatively."""

    play: Play
    score: Score
    sign: int = 1

    @classmethod
    def of(cls, play: Play, outcome: object = None) -> "Scored":
        return cls(play, score_of(play, outcome))


class Difference(NamedTuple):
    """Two means, and the second less the first. `turns` is the same for the length of a whole game."""

    base: float
    changed: float
    change: Estimate
    differing: int = 0  # the games whose two scores were not equal
    turns: "Difference | None" = None


def estimate(score: Score, tally: Tally, width: int) -> Estimate:
    """The mean score of a tally. `width` is the number of fields of an outcome."""
    games = tally.games - (tally.counts[None] if score.line >= width else 0)
    if not games:
        score.of(None)  # refuses, and says why
    total, squares = score.moments(tally, width)
    if score.is_share:
        return Estimate.share(total, games, squares)
    seen = [score.of(each) for each, count in tally.counts.items() if count] if score.line < width else [0]
    return Estimate.cautious(total / games, spread_of(total, squares, games), games, max(1, max(seen) - min(seen)) / 2)


def exact_score(point: Scored, solver: Solver) -> Fraction:
    """Raises `NoExactOdds` where the point can only be sampled."""
    odds = solve(point.play, solver)
    return point.sign * sum((chance * Fraction(point.score.of(each)) for each, chance in odds.items()), Fraction())


def why_unsolved(error: NoExactOdds) -> str:
    """The cause, without its advice to use another command."""
    return str(error).rpartition(" Use `")[0] or str(error)


@dataclass
class _Pairs:
    """Running sums over games that were played twice."""

    is_share: bool = False
    games: int = 0
    differing: int = 0
    base: float = 0.0
    changed: float = 0.0
    spread: float = 0.0  # the sum of the squared distances of the differences from their mean
    widest: float = 0.0
    scale: float = 1.0

    def add(self, base: np.ndarray, changed: np.ndarray) -> None:
        count, gaps = len(base), changed - base
        mean = float(gaps.mean())
        if self.games:
            shift = mean - (self.changed - self.base) / self.games
            self.spread += shift * shift * count * self.games / (self.games + count)
        self.spread += float(np.square(gaps - mean).sum())
        self.games += count
        self.differing += int(np.count_nonzero(gaps))
        self.base, self.changed = self.base + float(base.sum()), self.changed + float(changed.sum())
        if not self.is_share:
            self.widest, self.scale = max(self.widest, float(np.abs(gaps).max())), max(self.scale, float(np.ptp(base)))

    def result(self) -> Difference:
        mean = (self.changed - self.base) / self.games
        change = Estimate.cautious(mean, self.spread, self.games, self.widest or self.scale)
        return Difference(self.base / self.games, self.changed / self.games, change, self.differing)


@dataclass(eq=False)
class _Trial:
    point: Scored
    scores: _Pairs
    turns: _Pairs = field(default_factory=_Pairs)

    def result(self) -> Difference:
        return self.scores.result()._replace(turns=self.turns.result() if self.turns.games else None)


def _paired(base: Scored, changes: Iterable[Scored], sampling: Sampling, sampler: Sampler) -> Iterator[Difference]:
    """Each change against the baseline, game by game on the same dice. Each stops when it is precise enough."""
    waiting = iter(changes)
    while trials := [_Trial(each, _Pairs(each.score.is_share)) for each in itertools.islice(waiting, _GROUP)]:
        playing, first = trials, 0
        for total in sampling.stages():
            while playing and first < total:
                count = min(_BLOCK, total - first)
                _play_block(base, playing, first, count, sampler)
                first += count
                playing = [each for each in playing if each.scores.games == first]  # the others never end
            playing = [each for each in playing if each.scores.result().change.margin > (sampling.precision or 0)]
            if not playing:
                break
        yield from (each.result() for each in trials)


def _play_block(base: Scored, trials: Sequence[_Trial], first: int, count: int, sampler: Sampler) -> None:
    points = [base, *(each.point for each in trials)]
    batches = sampler.batches(Job(point.play, count, first, number) for number, point in enumerate(points))
    for number, own in itertools.groupby(batches, lambda each: each[0].tag):
        lines = [np.concatenate(parts) for parts in zip(*(_lines(points[number], batch) for _, batch in own))]
        if number == 0:
            baseline = lines
            continue
        for pairs, before, after in zip((trials[number - 1].scores, trials[number - 1].turns), baseline, lines):
            pairs.add(before[: len(after)], after[: len(before)])


def _lines(point: Scored, batch: Batch) -> list[np.ndarray]:
    """Each game's score and, for a whole game, its turns, which are the first of its measures."""
    scores = point.score.each(batch) if point.sign > 0 else -point.score.each(batch)
    return [scores, batch.columns[len(point.play.shape.fields)].astype(float)] if point.play.measures else [scores]


class Scorer(contextlib.ExitStack):
    """Answers one question: exactly where it can, and otherwise by sampling. A context manager.

    `exact` is True to insist on solving and False to insist on sampling. No seed is drawn until a game is played.
    """

    def __init__(
        self,
        games: object,
        precision: object,
        seed: object,
        threads: object,
        exact: bool | None = None,
        default_games: int = DEFAULT_GAMES,
    ) -> None:
        super().__init__()
        self.sampling = Sampling.read(games, precision, 0 if seed is None else seed, threads, default_games)
        self._seed, self._exact, self._solver = seed, exact, Solver()
        self._sampling_given = games is not None or precision is not None
        self._on_games: Callable[[float], None] = lambda games: None
        self._on_point: Callable[[float], None] = lambda points: None

    def __exit__(self, *error: Any) -> None:
        super().__exit__(*error)
        if error[0] is None and self._sampling_given and not self.facts:
            messages.note("This was solved exactly, so no games were played.")

    def expecting(self, points: int, subject: Subject) -> Self:
        """Show progress towards this many points of `subject`: in games, if their number is known."""
        if not self.sampling.precision and (subject.seats.on_table or self._exact is False):
            self._on_games = self.enter_context(messages.progress(points * self.sampling.games))
        else:
            self._on_point = self.enter_context(messages.progress(points, "points"))
        return self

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

    def solved(self, point: Scored) -> Fraction | None:
        """The exact score, or None. After one failure no more are tried, since each can take seconds."""
        if self._exact is False:
            return None
        try:
            return exact_score(point, self._solver)
        except NoExactOdds as error:
            if self._exact:
                raise NoExactOdds(f"{why_unsolved(error)} Leave out --exact to sample it.") from None
            self._exact = False
            return None

    def done(self) -> None:
        """Count one point towards the progress."""
        self._on_point(1)

    def differences(self, base: Scored, changes: Iterable[Scored]) -> Iterator[Difference]:
        before, waiting = self.solved(base), iter(changes)
        self.done()
        for point in waiting:
            if before is None or (after := self.solved(point)) is None:
                for found in _paired(base, itertools.chain([point], waiting), self.sampling, self.sampler):
                    self.done()
                    yield found
                return
            self.done()
            yield Difference(float(before), float(after), Estimate.exactly(after - before))
