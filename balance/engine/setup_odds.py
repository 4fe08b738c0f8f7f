"""Gives a ruleset's players their odds, from its real rules."""

import threading
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from balance import messages
from balance.contract import Distribution, Ruleset
from balance.dice import Dice, Rule
from balance.dice import rule as as_rule
from balance.engine.exact import UNDECIDED, Solver, Unsolvable
from balance.engine.graph.matrix_game import solve_matrix
from balance.engine.inspection.outside_names import is_own

_SAMPLED_GAMES = 2000
_TOLERANCE = 1e-12


class Oddsmaker:
    """A `SetupOdds`."""

    def __init__(self) -> None:
        self._solver, self._lock = Solver(), threading.RLock()
        self._rule = lru_cache(maxsize=256)(as_rule)
        self._unsolvable: set[Rule[..., Any]] = set()

    def __call__(self, rule: Callable[..., Any], *arguments: Any) -> Distribution:
        known = self._rule(rule)
        if known not in self._unsolvable:
            try:
                with self._lock:
                    odds = self._solver.solve(known, arguments)
                pairs = zip(odds.values, odds.weights)
                return Distribution({value: weight / odds.total for value, weight in pairs if value is not UNDECIDED})
            except Unsolvable as error:
                self._unsolvable.add(known)  # each try may take seconds
                messages.note(
                    f"`{known.__name__}` has no exact odds: {error}. The players go by {_SAMPLED_GAMES:,} tries of it."
                )
        seen = Counter(known(Dice(0, game), *arguments) for game in range(_SAMPLED_GAMES))
        tried = Distribution({value: count / _SAMPLED_GAMES for value, count in seen.items()})
        tried.is_exact = False
        return tried

    def best_mix(self, payoffs: Sequence[Sequence[float]]) -> tuple[float, ...]:
        rows, columns = len(payoffs), len(payoffs[0])
        table = [each for row in (*payoffs, [0.0] * columns) for each in (*row, 0.0)]
        mixes = [0.0] * (rows + columns)
        solve_matrix(table, [0] * (rows + columns), rows, columns, mixes, 0, _TOLERANCE)
        return tuple(mixes[:rows])


def oddsmaker_for(ruleset: Ruleset) -> Oddsmaker:
    """A designer's code may be edited between questions, so only a bundled game's odds are kept."""
    return Oddsmaker() if is_own(ruleset.setup) else _kept(ruleset)


@lru_cache(maxsize=16)
def _kept(_ruleset: Ruleset) -> Oddsmaker:
    return Oddsmaker()
