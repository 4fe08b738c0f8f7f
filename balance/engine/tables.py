"""A small rule with a fixed number of rolls is drawn in one step, from the table of its paths.

Whether a point has a table depends on the point alone, so a short run is still the start of a longer one. A replay
finds the path that the game's draw picked, and shows faces that fit it.
"""

from bisect import bisect_right
from collections import deque
from dataclasses import dataclass
from itertools import accumulate
from math import lcm
from typing import Any

from balance.dice import Dice
from balance.dice.narrator import Narrator
from balance.dice.stream import ONE
from balance.engine.exact.explorer import Explorer
from balance.engine.exact.odds import Odds, Unsolvable, success_odds, total_odds
from balance.engine.play import Play

MOST_PATHS = 400
_MOST_DICE = 40  # in one pool


@dataclass(frozen=True)
class Table:
    """Paths in the order of their outcomes, so that two variants on one seed differ as little as can be."""

    outcomes: list[tuple[int, ...]]
    scripts: list[list[Any]]  # what each roll of the path gave
    bounds: list[int]  # a draw picks the first path whose bound lies above it


class _SmallTree(Explorer):
    """Gives up on a loop, and at the first path whose forks show that there are too many."""

    def __init__(self) -> None:
        super().__init__(lambda rule, arguments: None)

    def checkpoint(self) -> None:
        raise Unsolvable

    def total(self, count: int, sides: int) -> int:
        if count > _MOST_DICE or count * sides > 2 * MOST_PATHS:
            raise Unsolvable
        return super().total(count, sides)

    def successes(self, count: int, sides: int, target: int) -> int:
        if count > _MOST_DICE:
            raise Unsolvable
        return super().successes(count, sides, target)

    def fork(self, odds: Odds) -> Any:
        paths = len(odds.values)
        for earlier, *_ in self._forks:
            paths *= len(earlier.values)
        if paths > MOST_PATHS or len(self._forks) > _MOST_DICE:
            raise Unsolvable
        return super().fork(odds)


def table_of(play: Play) -> Table | None:
    if play.scenario:
        return None
    dice = _SmallTree()
    try:
        paths = [
            (play.shape.outcome(result), list(dice.values), weight, total)
            for result, weight, total in dice.paths(lambda: play.rule.function(dice, *play.arguments))
        ]
    except (Unsolvable, Exception):  # a rule that raises is played, which finds a game to show it in
        return None
    if any(abs(word) >= 2**63 for path in paths for word in path[0]):
        return None
    paths.sort(key=lambda path: path[0])
    common = lcm(*{total for *_, total in paths})
    reached = accumulate(weight * (common // total) for *_, weight, total in paths)
    return Table([path[0] for path in paths], [path[1] for path in paths], [each * ONE // common for each in reached])


class TableNarrator(Narrator):
    """Tells the game that a draw from the table gave."""

    def __init__(self, table: Table, seed: int, game: int) -> None:
        super().__init__(seed, game)
        self._script = deque(table.scripts[bisect_right(table.bounds, self._draw())])
        self._fitting: list[int] = []

    def roll(self, sides: int) -> int:
        return self.total(1, sides)

    def total(self, count: int, sides: int) -> int:
        self._fit(count, {face: face for face in range(1, sides + 1)}, lambda left: total_odds(left, sides))
        return super().total(count, sides)

    def successes(self, count: int, sides: int, target: int) -> int:
        worth = {face: int(face >= target) for face in range(1, sides + 1)}
        self._fit(count, worth, lambda left: success_odds(left, sides, target))
        return super().successes(count, sides, target)

    def pick(self, count: int) -> int:
        return self._script.popleft() - 1

    def _happens(self, probability: float) -> bool:
        return self._script.popleft()

    def _throw(self, count: int, sides: int) -> list[int]:
        return self._fitting

    def _fit(self, count: int, worth: dict[int, int], odds_of: Any) -> None:
        """Draw each face by the number of ways in which the other dice can then make up the scripted result."""
        wanted, self._fitting = self._script.popleft(), []
        for left in reversed(range(count)):
            ways = dict(zip(*odds_of(left)[:2]))
            reach = list(accumulate(ways.get(wanted - each, 0) for each in worth.values()))
            self._fitting.append(1 + bisect_right(reach, Dice.pick(self, reach[-1])))
            wanted -= worth[self._fitting[-1]]
