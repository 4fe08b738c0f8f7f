"""What sampling gives: a row for each game, or their counts."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from balance.engine.outcomes import Outcome

GIVE_UP_AFTER = 100  # if this many games from the start are all undecided, no more are played


@dataclass
class Tally:
    """Whole numbers only, so that the sum is the same however the games were divided."""

    counts: Counter[Outcome] = field(default_factory=Counter)
    sums: list[int] = field(default_factory=list)  # of each measure, over the decided games
    squares: list[int] = field(default_factory=list)

    @property
    def games(self) -> int:
        return self.counts.total()

    @property
    def given_up(self) -> bool:
        """Whether a tally that starts at game 0 has stopped for good."""
        return self.games == self.counts[None] == GIVE_UP_AFTER

    def add(self, other: "Tally") -> None:
        self.counts.update(other.counts)
        self.sums = [a + b for a, b in zip(self.sums, other.sums)] or self.sums or other.sums
        self.squares = [a + b for a, b in zip(self.squares, other.squares)] or self.squares or other.squares


@dataclass(frozen=True)
class Batch:
    """Consecutive games from `first`. `columns` has a line for each field of the outcome, then for each measure."""

    first: int
    columns: np.ndarray
    undecided: list[int]  # positions in the batch, whose columns hold zeros

    @property
    def games(self) -> int:
        return self.columns.shape[1]

    def tally(self, width: int) -> Tally:
        decided = np.delete(self.columns, self.undecided, axis=1) if self.undecided else self.columns
        counts = _counts(decided[:width]) if decided.size else Counter()
        if self.undecided:
            counts[None] = len(self.undecided)
        measures = decided[width:]
        if measures.size and max(measures.max(), -int(measures.min())) > 2**22:
            measures = measures.astype(object)  # or the squares might overflow
        return Tally(counts, measures.sum(axis=1).tolist(), np.einsum("ij,ij->i", measures, measures).tolist())


def _counts(outcomes: np.ndarray) -> Counter[Outcome]:
    if len(outcomes) == 1 and 0 <= (bits := int(np.bitwise_or.reduce(outcomes[0]))) < 4:
        small = outcomes[0].astype(np.uint8)  # the common case, a yes-or-no or a contest, costs a third as much
        return +Counter[Outcome]({(word,): int(np.count_nonzero(small == word)) for word in range(bits + 1)})
    lows, highs = outcomes.min(axis=1), outcomes.max(axis=1)
    spans = [int(high) - int(low) + 1 for low, high in zip(lows, highs)]
    if np.prod(spans, dtype=float) > 2**20:
        return Counter(map(tuple, outcomes.T.tolist()))
    counts = np.bincount(np.ravel_multi_index(tuple(outcomes - lows[:, None]), spans))
    cells = np.flatnonzero(counts)
    words = np.array(np.unravel_index(cells, spans)).T + lows
    return Counter(dict(zip(map(tuple, words.tolist()), counts[cells].tolist())))
