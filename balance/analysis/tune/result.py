"""What a search aims at, and what it gives back."""

from dataclasses import dataclass
from typing import NamedTuple

from balance.analysis.tune.space import Candidate
from balance.engine.sampling.intervals import Estimate
from balance.engine.score import Score


class Gap(NamedTuple):
    """The worst gap between score and goal over the grid, the score that makes it, and the number of its point."""

    worst: Estimate
    score: float
    point: int


@dataclass(frozen=True)
class Goal:
    score: Score
    value: float
    tolerance: float  # a wider gap than this counts as missing it

    def level(self, value: float) -> str:
        return f"{100 * value:.4g}%" if self.score.is_share else f"{value:.6g}"

    def distance(self, gap: Gap) -> str:
        scale, digits, unit = (100, ".2f", " points") if self.score.is_share else (1, ".4g", "")
        value, low, high = (format(scale * each, digits) for each in gap.worst[:3])
        return f"{value}{unit}" + (f" (95%: {low} to {high})" if gap.worst.games else "")

    def is_met(self, gap: Gap) -> bool | None:
        """None where the games leave it open."""
        return True if gap.worst.high <= self.tolerance else False if gap.worst.low > self.tolerance else None


@dataclass(frozen=True)
class Tuned:
    best: list[tuple[Candidate, Gap]]  # best first
    present: Gap | None  # None if the present values cannot be played
    tried: int
