"""A small rule with a fixed number of rolls is drawn in one step, from the table of its paths.

That goes for a whole subject, and for the sub-rules that a loop calls again and again. Which calls have a table
depends on the point alone, so a short run is still the start of a longer one.
"""

from bisect import bisect_right
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from itertools import accumulate
from math import comb, lcm
from typing import Any

import numpy as np

from balance.dice import Dice, Roll, Rule
from balance.dice.likeness import Likeness, constant_key, is_frozen
from balance.dice.stream import BITS, ONE, OutOfDraws
from balance.engine.compiler.layout import enum_key, enum_word
from balance.engine.compiler.protocol import GUIDE_BITS, MOST_ARGUMENTS, SLOTS
from balance.engine.exact.odds import Odds, Unsolvable
from balance.engine.exact.paths import PathDice
from balance.engine.exact.states import acquaint
from balance.engine.inspection.distinctions import distinctions
from balance.engine.inspection.fingerprint import reachable
from balance.engine.play import Play

MOST_PATHS = 400
_MOST_DICE = 40  # in one pool
_MOST_KEPT = 4000
_TRIAL_GAMES, _TRIAL_CALLS, _TRIAL_DRAWS = 3, 8, 60


@dataclass(frozen=True)
class Lookup:
    """Paths in the order of their outcomes, so that two variants on one seed differ as little as can be."""

    results: list[Any]  # what the rule returns
    outcomes: list[tuple[int, ...]]  # the same, as words
    scripts: list[list[Any]]  # what each roll of the path gave
    bounds: list[int]  # a draw picks the first path whose bound lies above it

    def path(self, draw: int) -> int:
        return bisect_right(self.bounds, draw)

    def guide(self, bits: int) -> tuple[list[tuple[int, ...]], np.ndarray, np.ndarray]:
        """The distinct outcomes, their bounds, and which one the leading bits of a draw pick.

        Where those bits do not settle it, the guide has the complement of the first outcome to try.
        """
        last_bounds = dict(zip(self.outcomes, self.bounds))
        bounds = np.array(list(last_bounds.values()), np.int64)
        edges = np.arange(2**bits + 1, dtype=np.int64) << (BITS - bits)
        lowest, highest = (np.searchsorted(bounds, ends, "right") for ends in (edges[:-1], edges[1:] - 1))
        return list(last_bounds), bounds, np.where(lowest == highest, lowest, ~lowest).astype(np.int64)

    @cached_property
    def words(self) -> np.ndarray:
        """For `compiler.shortcuts`: a guide of twice the outcome, or of twice the place of its bound plus one."""
        outcomes, bounds, guide = self.guide(GUIDE_BITS)
        values = np.array(outcomes, np.int64)[:, 0]
        entries = np.where(guide >= 0, 2 * values[np.maximum(guide, 0)], 2 * (len(guide) + 2 * ~guide) + 1)
        return np.concatenate([entries, np.column_stack([bounds, values]).ravel()])


# By a rule's function and `call_key`.
SubLookups = dict[tuple[Any, tuple[Any, ...]], Lookup]


class Lookups:
    """Remembers the tables that it has made, for the other points of a grid."""

    def __init__(self) -> None:
        self._made: dict[tuple[Any, ...], Lookup | None] = {}
        self._likeness = Likeness()
        self._tests_types: dict[Rule[..., Any], bool] = {}

    def whole(self, play: Play) -> Lookup | None:
        self._acquaint(play)
        return (
            None if play.scenario else self._table(play.rule, play.arguments, play.shape.outcome, play.players.random)
        )

    def within(self, play: Play) -> SubLookups:
        """The tables of the first sub-rule calls in some trial games. Any other call is played die by die."""
        trial = _TrialDice(self, play)
        self._acquaint(play)
        # Calls are told apart as compiled code does it, to which True, 1 and 1.0 are the same.
        for game in range(0 if play.scenario or self._tests_types[play.rule] else _TRIAL_GAMES):
            Dice.__init__(trial, 0, game, _TRIAL_DRAWS)
            try:
                play.rule.function(trial, *play.arguments)
            except (OutOfDraws, Exception):  # playing it for real will explain any error
                break
            if not trial.calls:
                break
        return trial.tables

    def _acquaint(self, play: Play) -> None:
        if not play.scenario and play.rule not in self._tests_types:
            acquaint(self._likeness, play.rule)
            self._tests_types[play.rule] = distinctions(play.rule).types

    def _table(
        self, rule: Rule[..., Any], arguments: tuple[Any, ...], words: Any, random_players: int
    ) -> Lookup | None:
        if not (alike := constant_key(arguments, self._likeness)):
            return None
        key = rule, alike, words is _one_word, random_players
        if key not in self._made:
            if len(self._made) > _MOST_KEPT:
                self._made.clear()
            self._made[key] = _tabulate(rule, arguments, words, random_players)
        return self._made[key]


class LookupDice(Dice):
    """Python dice that draw from `tables` just where compiled dice do."""

    tables: SubLookups

    def call(self, rule: Rule[..., Any], arguments: tuple[Any, ...]) -> Any:
        table = self.tables.get((rule.function, call_key(arguments))) if self.tables else None
        return self.drawn(table, rule, arguments) if table else rule.function(self, *arguments)

    def drawn(self, table: Lookup, rule: Rule[..., Any], arguments: tuple[Any, ...]) -> Any:
        return table.results[table.path(self._draw())]


def call_key(arguments: tuple[Any, ...]) -> tuple[Any, ...]:
    """Arguments as compiled code compares them: numbers as floats, so that 2 is 2.0, and objects by identity."""
    return tuple(
        [
            enum_key(each) if isinstance(each, Enum) else each if isinstance(each, int | float) else (id(each),)
            for each in arguments
        ]
    )


class _TrialDice(LookupDice):
    def __init__(self, source: Lookups, play: Play) -> None:
        self.source, self.play, self.tables, self.calls = source, play, {}, 0
        self.random_players = play.players.random

    def call(self, rule: Rule[..., Any], arguments: tuple[Any, ...]) -> Any:
        self.calls += 1
        if self.calls > _TRIAL_CALLS:
            raise OutOfDraws
        key = rule.function, call_key(arguments)
        if key not in self.tables and len(arguments) <= MOST_ARGUMENTS and all(map(self._comparable, arguments)):
            has_room = sum(function is rule.function for function, _ in self.tables) < SLOTS
            table = has_room and self.source._table(rule, arguments, _one_word, self.random_players)
            if table and table.scripts[0]:
                self.tables[key] = table
        return super().call(rule, arguments)

    def _comparable(self, argument: Any) -> bool:
        if isinstance(argument, Enum):
            return abs(enum_word(argument)) < 2**31
        if isinstance(argument, int | float):
            return abs(argument) < ONE
        if not is_frozen(argument):
            return False
        # It is known by its identity, so it must outlast the games: one made in play leaves its address to another.
        if isinstance(argument, Roll):  # compiled code has its own copy of one from outside the rule
            return _holds(self.play.arguments, argument)
        return _holds(self.play.arguments, argument) or any(each is argument for each in reachable(self.play.rule))


def _holds(whole: Any, part: Any) -> bool:
    inside = (
        whole
        if isinstance(whole, tuple)
        else [getattr(whole, name) for name in getattr(whole, "__dataclass_fields__", ())]
    )
    return whole is part or any(each is part for each in inside) or any(_holds(each, part) for each in inside)


def _one_word(result: Any) -> tuple[int]:
    if not isinstance(result, int | Enum):
        raise Unsolvable
    return (enum_word(result) if isinstance(result, Enum) else int(result),)


class _SmallTree(PathDice):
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

    def _sorted(self, count: int, sides: int) -> tuple[int, ...]:
        if count > _MOST_DICE or comb(max(count + sides - 1, 0), max(count, 0)) > MOST_PATHS:
            raise Unsolvable
        return super()._sorted(count, sides)

    def pick(self, count: int) -> int:
        if count > MOST_PATHS:
            raise Unsolvable
        return super().pick(count)

    def _random_place(self, count: int) -> int:
        raise Unsolvable  # a player draws from its own stream, and not from the game's

    def fork(self, odds: Odds, calls: int | None = None) -> Any:
        paths = len(odds.values)
        for earlier, *_ in self._forks:
            paths *= len(earlier.values)
        if paths > MOST_PATHS or len(self._forks) > _MOST_DICE:
            raise Unsolvable
        return super().fork(odds, calls)


def _tabulate(rule: Rule[..., Any], arguments: tuple[Any, ...], words: Any, random_players: int) -> Lookup | None:
    dice = _SmallTree()
    dice.random_players = random_players
    try:
        paths = [
            (words(result), result, list(dice.values), weight, total)
            for result, weight, total in dice.paths(lambda: rule.function(dice, *arguments))
        ]
    except (Unsolvable, Exception):  # a rule that raises is played, which finds a game to show it in
        return None
    if any(abs(word) >= ONE for path in paths for word in path[0]):
        return None
    outcomes, results, scripts, weights, totals = map(list, zip(*sorted(paths, key=lambda path: path[0])))
    common = lcm(*set(totals))
    reached = accumulate(weight * (common // total) for weight, total in zip(weights, totals))
    return Lookup(results, outcomes, scripts, [each * ONE // common for each in reached])
