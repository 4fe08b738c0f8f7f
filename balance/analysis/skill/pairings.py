"""One player's score against another, over every seat: solved, or sampled on common dice."""

import math
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from balance.analysis.evaluation.scores import Scored
from balance.analysis.evaluation.stopping import StoppingRule
from balance.engine.chances import best_play
from balance.engine.sampling.intervals import Estimate
from balance.engine.sampling.options import Sampling
from balance.engine.sampling.sampler import Job, Sampler
from balance.errors import BadInput

_BLOCK = 2**17  # games of one seat that are held at once


class Standing(NamedTuple):
    score: Estimate  # the mean over the seats
    by_seat: Sequence[float]
    spread: float  # the standard deviation of one game's score, within a seat

    def of_opponent(self, is_share: bool) -> "Standing":
        """In a game for two."""
        whole = float(is_share)
        score = self.score.mapped(lambda own: whole - own)
        return Standing(score, [whole - each for each in reversed(self.by_seat)], self.spread)


def solved(seatings: Sequence[Scored], check: Callable[[], None]) -> Standing:
    """In floats, since fractions take far longer. Raises `NoExactOdds` where they can only be sampled."""
    means, variances = [], []
    for seated in seatings:
        odds = best_play(seated.play, check=check).chances
        scores, chances = _own(seated, np.array([seated.score.of(each) for each in odds], float)), list(odds.values())
        means.append(mean := float(np.average(scores, weights=chances)))
        variances.append(float(np.average((scores - mean) ** 2, weights=chances)))
    return Standing(Estimate.exactly(fmean(means)), means, math.sqrt(fmean(variances)))


def sampled(
    seatings: Sequence[Scored], sampling: Sampling, sampler: Sampler, advance: Callable[[float], None], weight: float
) -> Standing:
    """Every seat gets the same dice, so one game in each is one observation. It advances by `weight` in all."""
    sample, done = _Rounds(len(seatings), seatings[0].score.is_share), 0.0
    stopping = StoppingRule(sampling, lambda each: each.estimate().margin <= sampling.precision)
    runners = [sampler.runner(each.play) for each in seatings]
    while total := stopping.next_total(sample):
        first, played, likely = sample.count, sample.games, max(total, sample.likely_games(sampling.precision))
        count = min(_BLOCK, math.ceil(total / len(seatings)) - first)
        scores: list[list[np.ndarray]] = [[] for _ in seatings]
        jobs = (Job(each.play, count, first, seat, runners[seat]) for seat, each in enumerate(seatings))
        for job, batch in sampler.batches(jobs):
            scores[job.tag].append(_own(seatings[job.tag], seatings[job.tag].score.each(batch)))
            played += batch.games
            advance(step := max(0.0, weight * min(1.0, played / likely) - done))
            done += step
        lines = [np.concatenate(each) for each in scores]
        sample.add(np.array([line[: min(map(len, lines))] for line in lines]))
        sample.given_up = sample.count < first + count
        # Three seats cannot share 1,000 games evenly, and the stopping rule looks only at its own totals.
        sample.games = min(total, sample.count * len(seatings))
    advance(weight - done)
    spread = math.sqrt(sample.spreads[:-1].mean() / sample.count)
    return Standing(sample.estimate(), sample.means[:-1].tolist(), spread)


def _own(seated: Scored, scores: np.ndarray) -> np.ndarray:
    """The scores of some games, as this seat sees them. Of a share, the second seat has what the first leaves."""
    play, score, sign = seated
    if np.isnan(scores).any():
        kinds = " against ".join(each.name.lower() for each in play.players.kinds[: play.players.seats])
        raise BadInput(
            f"{play.name}: with {kinds}, some games never end, so there is no {score.title}. "
            "Give the rule a turn limit, or list other players with players=."
        )
    return scores if sign > 0 else score.is_share - scores


class _Rounds:
    """Running moments of each seat's score and, last, of their mean."""

    def __init__(self, seats: int, is_share: bool) -> None:
        self.count, self.games, self.given_up = 0, 0, False
        self.means, self.spreads = np.zeros(seats + 1), np.zeros(seats + 1)
        self._seats, self._is_share, self._reach = seats, is_share, 0.5

    def add(self, scores: np.ndarray) -> None:
        lines, count = np.vstack([scores, scores.mean(axis=0)]), scores.shape[1]
        shift, total = lines.mean(axis=1) - self.means, self.count + count
        self.spreads += count * (lines.var(axis=1) + shift**2 * self.count / total)
        self.means += shift * count / total
        self.count, self._reach = total, max(self._reach, float(np.ptp(scores, axis=1).max()) / 2)

    def estimate(self) -> Estimate:
        mean, spread, count = float(self.means[-1]), float(self.spreads[-1]), self.count
        if self._is_share:
            found = Estimate.share(mean * count, count, spread + mean * mean * count)
        else:
            found = Estimate.cautious(mean, spread, count, self._reach)
        return found._replace(games=count * self._seats)

    def likely_games(self, precision: float | None) -> float:
        if not precision:
            return 0
        return self.games * (self.estimate().margin / precision) ** 2 if self.count else precision**-2
