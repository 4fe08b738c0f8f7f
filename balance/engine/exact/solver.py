"""Solves a rule: a sub-rule is one remembered draw, and checkpoints make a loop a Markov chain."""

import math
import time
from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import Any

from balance.dice import Rule
from balance.dice.likeness import Likeness, constant_key
from balance.engine.exact.chain import Row, absorb
from balance.engine.exact.odds import Odds, Unsolvable
from balance.engine.exact.paths import PathDice
from balance.engine.exact.pools import Reach
from balance.engine.exact.states import States, Unshareable, acquaint
from balance.engine.inspection.fingerprint import reachable
from balance.engine.threads import work_time

MOST_SECONDS = 5
CUTOFF = 1e-9
_MOST_REMEMBERED, _MOST_CALLS = 200_000, 10_000
_MANY_PATHS = 2**13  # from one state
_ROUGH_STEPS = 10_000  # the largest chance of a cut-off is rounded up to one of this many


class TooSlow(Unsolvable):
    """The time ran out."""


class Solver:
    """Remembers what it has solved. Make a new one for each question, since rules may be edited between them.

    Exploding dice are followed until less chance than `cutoff` lies beyond.
    """

    def __init__(self, cutoff: float = CUTOFF) -> None:
        self.cutoff = cutoff
        self.seconds: float = MOST_SECONDS  # for each call of `solve`
        self.noted = 0.0  # the largest chance beyond a cut-off that the user has been told of
        self.steps = 0  # a rough count of its work so far, which unlike the time is the same on every run
        self.met_checkpoints = False  # in the last rule
        self.die_by_die = ""  # such as "8d6", if the last rule rolled those one at a time, and had many paths for it
        self._known: dict[Hashable, Odds | None] = {}
        self._called: dict[Hashable, tuple[Odds | None, Any]] = {}  # by the ids of the arguments, which it keeps alive
        self._subject: tuple[Any, ...] = ()
        self._likeness, self._acquainted = Likeness(), set[Rule[..., Any]]()
        self._lasting: set[Rule[..., Any]] = set()
        self._deadline, self._next_look, self._random_players = 0.0, 0.0, 0
        self._reach = Reach(cutoff, self._check_time)

    def solve(self, rule: Rule[..., Any], arguments: tuple[Any, ...], random_players: int = 0) -> Odds:
        """Raises `Unsolvable`, or whatever the rule raises. The players are `usual`, or `random` as for `Dice`."""
        if len(self._known) > _MOST_REMEMBERED or random_players != self._random_players:
            self._known.clear()
        self._random_players = random_players
        self._subject = rule, arguments
        self.timer()
        self.die_by_die, self.met_checkpoints = "", False
        if rule not in self._acquainted:
            self._acquainted.add(rule)
            acquaint(self._likeness, rule)
        # A rule may throw many exploding dice in one game, so each throw is allowed only a part of the cut-off.
        odds = self._within(self.cutoff if rule.table else self.cutoff / 100, rule, arguments)
        while self.cutoff <= odds.beyond < 0.5:  # any more, and it is a loop that has no other way out
            odds = self._within(self._reach.beyond * self.cutoff / odds.beyond / 10, rule, arguments)
        return odds

    @property
    def in_a_hurry(self) -> bool:
        """Whether the caller has cut the time short, and would rather have no answer than wait for one."""
        return self.seconds < MOST_SECONDS

    def timer(self) -> Callable[[], None]:
        """Raises `TooSlow` once this thread has spent the time from now."""
        self._deadline, self._next_look = work_time() + self.seconds, 0.0
        return self._check_time

    def _within(self, beyond: float, rule: Rule[..., Any], arguments: tuple[Any, ...]) -> Odds:
        self._reach, self._called = Reach(beyond, self._check_time), {}
        try:
            odds = self._tabled(rule.table, *arguments) if rule.table else self._solved(rule, arguments)
        except RecursionError:
            raise Unsolvable("it calls itself without end; use a loop with `dice.checkpoint()` at its top") from None
        if odds is None:
            raise Unsolvable("it takes or returns something that can change; return a bool, an int, an enum or a tuple")
        return odds

    def _tabled(self, table: Callable[..., Odds], *arguments: Any) -> Odds:
        key = table, arguments, self._reach.beyond
        self._known[key] = odds = self._known.get(key) or table(*arguments, self._reach)
        return odds

    def _solved(self, rule: Rule[..., Any], arguments: tuple[Any, ...]) -> Odds | None:
        # A loop calls a sub-rule with the very same objects over and over, and ids are far quicker than a signature.
        call = rule, *map(id, arguments)
        if call in self._called:
            return self._called[call][0]
        kinds = tuple(map(type, arguments))
        plain = float not in kinds and self._likeness.plain.issuperset(kinds)
        if not (alike := (arguments, kinds) if plain else constant_key(arguments, self._likeness)):
            return None
        key = rule, alike, self._reach.beyond
        if key in self._known:
            if len(self._called) < _MOST_CALLS:
                self._called[call] = self._known[key], arguments
            return self._known[key]
        if rule.function.__closure__:
            self._check_made_before_play(rule)
        dice = PathDice(self._solved, self._tabled, self._likeness)
        dice.random_players = self._random_players
        search = _Search(States(rule, arguments, dice, self._likeness), dice, self._check_time)
        try:
            odds: Odds | None = search.odds()
        except Unshareable:
            odds = None
        finally:
            self.die_by_die = self.die_by_die or search.die_by_die
            self.met_checkpoints |= len(search.states.starts) > 1
        is_subject = rule is self._subject[0] and arguments is self._subject[1]
        self._known[key] = None if search.states.returns_objects else odds
        return odds if is_subject else self._known[key]

    def _check_made_before_play(self, rule: Rule[..., Any]) -> None:
        """A rule defined inside another reads variables that change, so its odds cannot be remembered."""
        if rule not in self._lasting:
            self._lasting.update(each for each in reachable(self._subject) if isinstance(each, Rule))
        if rule not in self._lasting:
            raise Unsolvable(f"`{rule.__name__}` is a rule defined inside another; move it out, or remove its @rule")

    def _check_time(self) -> None:
        self.steps += 1
        if time.perf_counter() > self._next_look:  # the clock is far quicker to read, and never behind
            if (left := self._deadline - work_time()) < 0:
                raise TooSlow(f"it is too large, past the limit of {MOST_SECONDS} seconds")
            self._next_look = time.perf_counter() + left


class _Search:
    """Finds each state that one rule can reach, and the steps from it."""

    def __init__(self, states: States, dice: PathDice, check: Callable[[], None]) -> None:
        self.states, self.dice, self.check = states, dice, check
        self.risks: list[float] = []  # for each state, the chance that the step from it meets a cut-off
        self.die_by_die = ""

    def odds(self) -> Odds:
        rows = [self._row(start) for start in self.states.starts]  # `starts` grows as states are found
        beyond = self._beyond(rows) if self.dice.depth else 0.0
        ends = Odds.of(absorb(rows, -1, self.check))
        odds = ends._replace(values=tuple(self.states.outcomes[~end] for end in ends.values))
        return odds._replace(beyond=beyond, depth=self.dice.depth) if beyond else odds

    def _beyond(self, rows: list[Row]) -> float:
        """The chance that a game meets a cut-off: the same chain, with that as one more way to end."""
        cut, rough = -len(self.states.outcomes) - 1, []
        scale = int(_ROUGH_STEPS / max(*self.risks, 1e-200))
        for row, risk in zip(rows, self.risks):
            total = sum(row.values())
            rough.append({target: weight * scale // total + 1 for target, weight in row.items()})
            if risk:
                rough[-1][cut] = math.ceil(risk * scale)
        ends = absorb(rough, -1, self.check)
        return ends.get(cut, 0) / sum(ends.values())

    def _row(self, start: Callable[[], Any]) -> Row:
        by_total: defaultdict[int, Row] = defaultdict(dict)
        number, dice = self.states.number, self.dice
        self.risks.append(0.0)
        for count, (result, weight, total) in enumerate(self.dice.paths(start)):
            if not count % 128:
                self.die_by_die = dice.run_of_single_dice() if count == _MANY_PATHS else self.die_by_die
                self.check()
            if dice.depth:
                self.risks[-1] += weight / total * dice.beyond()
            target = number(result)
            row = by_total[total]
            row[target] = row.get(target, 0) + weight
        if len(by_total) == 1:
            return row
        common, merged = math.lcm(*by_total), defaultdict[int, int](int)
        for total, row in by_total.items():
            for target, weight in row.items():
                merged[target] += weight * (common // total)
        return dict(merged)
