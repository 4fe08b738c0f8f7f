"""Tells a game in which rules were drawn from tables: it finds the path that a draw picked, and faces that fit it."""

from bisect import bisect_right
from collections import deque
from collections.abc import Callable
from itertools import accumulate
from typing import Any

from balance.dice import Dice, Rule
from balance.dice.narrator import Narrator
from balance.engine.exact.odds import Odds, success_odds, total_odds
from balance.engine.sampling.lookup import Lookup, LookupDice, SubLookups


class LookupNarrator(LookupDice, Narrator):
    def __init__(self, tables: SubLookups, seed: int, game: int, budget: int) -> None:
        super().__init__(seed, game, budget)
        self.tables = tables
        self._script: deque[Any] | None = None  # what the rest of the rolls must give, inside a drawn rule
        self._spare = Dice()  # chooses the faces, which must take nothing from the game's stream
        self._fitting: list[int] = []

    def drawn(self, table: Lookup, rule: Rule[..., Any], arguments: tuple[Any, ...]) -> Any:
        if self._script is not None:
            return rule.function(self, *arguments)
        draw = self._draw()
        self._script, self._spare = deque(table.scripts[table.path(draw)]), Dice(draw)
        result = rule.function(self, *arguments)
        self._script = None
        return result

    def roll(self, sides: int) -> int:
        return self.total(1, sides)

    def total(self, count: int, sides: int) -> int:
        self._fit(count, sides, lambda face: face, lambda left: total_odds(left, sides))
        return super().total(count, sides)

    def successes(self, count: int, sides: int, target: int) -> int:
        self._fit(count, sides, lambda face: face >= target, lambda left: success_odds(left, sides, target))
        return super().successes(count, sides, target)

    def _sorted(self, count: int, sides: int) -> tuple[int, ...]:
        if self._script is not None:
            self._fitting = list(self._script.popleft())
            self._spare.shuffle(self._fitting)
        return super()._sorted(count, sides)

    def pick(self, count: int) -> int:
        return super().pick(count) if self._script is None else self._script.popleft() - 1

    def _happens(self, probability: float) -> bool:
        return super()._happens(probability) if self._script is None else self._script.popleft()

    def _throw(self, count: int, sides: int) -> list[int]:
        return super()._throw(count, sides) if self._script is None else self._fitting

    def _fit(self, count: int, sides: int, worth: Callable[[int], int], odds_of: Callable[[int], Odds]) -> None:
        """Draw each face by the number of ways in which the other dice can then make up the scripted result."""
        if self._script is None:
            return
        wanted, self._fitting = self._script.popleft(), []
        for left in reversed(range(count)):
            ways = dict(zip(*odds_of(left)[:2]))
            reach = list(accumulate(ways.get(wanted - worth(face), 0) for face in range(1, sides + 1)))
            self._fitting.append(1 + bisect_right(reach, self._spare.pick(reach[-1])))
            wanted -= worth(self._fitting[-1])
