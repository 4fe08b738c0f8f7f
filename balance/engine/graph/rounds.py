"""Secret choices that are made at the same time, as a matrix game.

A player's pure strategy is the run of its own choices in the round, and nothing else, so it cannot use another's.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from balance.engine.exact.odds import Unsolvable
from balance.engine.graph.arrays import Choice

MOST_CELLS = 250_000
Run = tuple[int, ...]


class Leaf(NamedTuple):
    row: int
    column: int
    share: Any  # that the players who are not `best` give it
    target: int


class Round:
    """The tree of choices that begins at `root`. `shares` and `is_best` are by call."""

    def __init__(self, root: int, graph: Any, shares: Sequence[Sequence[Any]], is_best: Sequence[bool]) -> None:
        self._graph, self._shares, self._is_best = graph, shares, is_best
        self._offers: dict[tuple[int, Run], tuple[int, ...]] = {}
        self.members: list[tuple[int, int, Run]] = []  # each node of a best player, the player, and its run so far
        ends = list(self._ends(root, ((), ()), 1))
        # Where one player's choice ends the round, the other's run is cut short, and stands for all that begin so.
        self.runs = [self._whole({runs[player] for runs, _, _ in ends}) for player in (0, 1)]
        if len(self.runs[0]) * len(self.runs[1]) > MOST_CELLS:
            raise Unsolvable(f"the secret choices of one round are past the limit of {MOST_CELLS:,} combinations")
        self._beginning: list[dict[Run, list[int]]] = [defaultdict(list), defaultdict(list)]
        for player, runs in enumerate(self.runs):
            for number, run in enumerate(runs):
                for length in range(len(run) + 1):
                    self._beginning[player][run[:length]].append(number)
        self.leaves = [
            Leaf(row, column, share, target)
            for (ours, theirs), share, target in ends
            for row in self._beginning[0][ours]
            for column in self._beginning[1][theirs]
        ]

    def behaviour(self, mixes: Sequence[Any]) -> Iterator[tuple[int, list[Any]]]:
        """Each member with the chance of each of its options, given the rows' mix and then the columns'."""
        for node, player, run in self.members:
            mix, allowed = mixes[len(self.runs[0]) * player :], self._shares[self._graph.calls[node]]
            shares = [sum(mix[n] for n in self._beginning[player].get((*run, at), ())) for at in range(len(allowed))]
            shares = shares if any(shares) else list(allowed)  # its own earlier choices never lead here
            yield node, [each / sum(shares) for each in shares]

    def _ends(self, node: int, runs: tuple[Run, Run], share: Any) -> Iterator[tuple[tuple[Run, Run], Any, int]]:
        graph, call = self._graph, self._graph.calls[node]
        choice: Choice = graph.kinds[call].choice
        if self._is_best[call]:
            self.members.append((node, choice.player, runs[choice.player]))
            if self._offers.setdefault((choice.player, runs[choice.player]), choice.options) != choice.options:
                raise Unsolvable(
                    f"what player {choice.player} is offered depends on another's secret choice, and would give it "
                    "away. If that is known by then, put `dice.checkpoint()` after each round of secret choices"
                )
        for at, each in enumerate(self._shares[call]):
            if not each:
                continue
            longer, target = list(runs), graph.targets[graph.first[node] + at]
            if self._is_best[call]:
                longer[choice.player] += (at,)
            if (onward := graph.kinds[graph.calls[target]].choice) and onward.joins:
                yield from self._ends(target, (longer[0], longer[1]), share * each)
            else:
                yield (longer[0], longer[1]), share * each, target

    @staticmethod
    def _whole(runs: set[Run]) -> list[Run]:
        return sorted(runs - {run[:length] for run in runs for length in range(len(run))})
