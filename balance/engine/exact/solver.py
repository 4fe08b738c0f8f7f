"""Solves a rule: a sub-rule is one remembered draw, and checkpoints make a loop a Markov chain."""

import copy
import math
import time
from collections import defaultdict
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

from balance.dice import Rule
from balance.engine.exact.chain import Row, absorb
from balance.engine.exact.explorer import Explorer
from balance.engine.exact.odds import UNDECIDED, Odds, Unsolvable
from balance.engine.exact.states import is_constant, rest_of_loop, snapshot

MOST_SECONDS = 5
_MOST_REMEMBERED = 200_000


class _Changeable(Exception):
    """A rule returned something like a list, which paths cannot share."""


class Solver:
    """Remembers what it has solved. Make a new one for each question, since rules may be edited between them."""

    def __init__(self) -> None:
        self._known: dict[tuple[Any, ...], Odds | None] = {}
        self._deadline = 0.0

    def solve(self, rule: Rule[..., Any], arguments: tuple[Any, ...]) -> Odds:
        """Raises `Unsolvable`, or whatever the rule raises."""
        if len(self._known) > _MOST_REMEMBERED:
            self._known.clear()
        self._deadline = time.thread_time() + MOST_SECONDS
        try:
            odds = self._solved(rule, arguments)
        except RecursionError:
            raise Unsolvable("it calls itself without end; use a loop with `dice.checkpoint()` at its top") from None
        if odds is None:
            raise Unsolvable("it takes or returns something that can change; return a bool, an int, an enum or a tuple")
        return odds

    def _solved(self, rule: Rule[..., Any], arguments: tuple[Any, ...]) -> Odds | None:
        key = rule, arguments
        try:
            return self._known[key]
        except TypeError:
            return None
        except KeyError:
            pass
        if not is_constant(arguments):
            return None
        try:
            odds: Odds | None = _Search(rule, arguments, Explorer(self._solved), self._check_time).odds()
        except _Changeable:
            odds = None
        self._known[key] = odds
        return odds

    def _check_time(self) -> None:
        if time.thread_time() > self._deadline:
            raise Unsolvable(
                f"it is too large, past the limit of {MOST_SECONDS} seconds. A `dice.checkpoint()` at the top of each "
                "loop, or making a round of rolls a rule of its own, may bring it within reach"
            )


class _Search:
    """Finds each state that one rule can reach, and the steps from it."""

    def __init__(self, rule: Rule[..., Any], arguments: tuple[Any, ...], dice: Explorer, check: Callable[[], None]):
        self.dice, self.arguments, self.check = dice, arguments, check
        self.run, self.loops, self.reached = rule.function, tuple[int, ...](), ""
        if "checkpoint" in rule.function.__code__.co_names:
            from balance.engine.exact.steps import REACHED, steps_of

            steps = steps_of(rule.function)
            self.run, self.loops, self.reached = steps.run, steps.loops, REACHED
        self.numbers: dict[Hashable, int] = {UNDECIDED: -1}  # states count up from 0, and outcomes down from -1
        self.outcomes = [UNDECIDED]
        self.starts: list[Callable[[], Any]] = [partial(self._from, None)]

    def odds(self) -> Odds:
        rows = [self._row(start) for start in self.starts]  # `starts` grows as states are found
        return Odds.of({self.outcomes[~end]: weight for end, weight in absorb(rows, -1, self.check).items()})

    def _row(self, start: Callable[[], Any]) -> Row:
        by_total: defaultdict[int, Row] = defaultdict(dict)
        numbers = self.numbers
        for count, (result, weight, total) in enumerate(self.dice.paths(start)):
            if not count % 128:
                self.check()
            try:
                target = numbers[result]
            except (KeyError, TypeError):
                target = self._number(result)
            row = by_total[total]
            row[target] = row.get(target, 0) + weight
        if len(by_total) == 1:
            return row
        common, merged = math.lcm(*by_total), defaultdict[int, int](int)
        for total, row in by_total.items():
            for target, weight in row.items():
                merged[target] += weight * (common // total)
        return dict(merged)

    def _number(self, result: Any) -> int:
        if not (
            self.loops and type(result) is tuple and result and isinstance(result[0], str) and result[0] == self.reached
        ):
            if not is_constant(result):
                raise _Changeable
            self.outcomes.append(result)
            self.numbers[result] = -len(self.outcomes)
            return -len(self.outcomes)
        end = 2 + self.loops[result[1]]
        state = (*result[:2], *map(rest_of_loop, result[2:end]), *result[end:])
        constant = is_constant(state)
        key = state if constant else snapshot(state, {})
        if key not in self.numbers:
            self.numbers[key] = len(self.starts)
            resume = partial(self.run, self.dice, *self.arguments, *self._slots(state))
            self.starts.append(resume if constant else partial(self._from, state))
        return self.numbers[key]

    def _from(self, state: tuple[Any, ...] | None) -> Any:
        return self.run(self.dice, *self.arguments, *self._slots(state and copy.deepcopy(state)))

    def _slots(self, state: tuple[Any, ...] | None) -> list[Any]:
        return [state if state and state[1] == site else None for site in range(len(self.loops))]
