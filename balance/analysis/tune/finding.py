"""What a search gives back."""

from dataclasses import dataclass
from typing import NamedTuple

from balance.analysis.tune.space import Candidate
from balance.engine.sampling.intervals import Estimate


class Gap(NamedTuple):
    """The worst gap between score and goal over the grid, the score that makes it, and the number of its point."""

    worst: Estimate
    score: float
    point: int


@dataclass(frozen=True)
class Finding:
    best: list[tuple[Candidate, Gap]]  # best first
    present: Gap | None  # None if the present values cannot be played
    tried: int
