"""Dice that take every path in turn."""

from collections import Counter
from collections.abc import Callable, Iterator, MutableSequence, Sequence
from enum import Enum
from itertools import groupby
from typing import Any

from balance.dice import Dice, Roll, Rule
from balance.dice.likeness import Likeness, constant_key
from balance.dice.pools import Pool
from balance.engine.exact.odds import (
    UNDECIDED,
    Odds,
    Unsolvable,
    chance_odds,
    faces_odds,
    pick_odds,
    success_odds,
    total_odds,
)
from balance.engine.exact.pools import face_total_odds, pool_odds
from balance.engine.exact.programs import program_odds

_LONGEST_PATH = 3000


class _NeverEnds(BaseException):
    """This path entered a sub-rule that cannot end."""


class PathDice(Dice):
    """`solved` gives the odds of a sub-rule, which is then one draw, or None if it must be walked through.

    `tabled` gives those of a pool, from a table's function and its arguments. Without it pools are walked die by die.
    """

    def __init__(
        self,
        solved: Callable[[Rule[..., Any], tuple[Any, ...]], Odds | None],
        tabled: Callable[..., Odds] | None = None,
        likeness: Likeness | None = None,
    ) -> None:
        self._solved, self._tabled, self._likeness = solved, tabled, likeness
        self.depth = 0  # the fewest explosions after which a die was cut off, if any was
        self.values: list[Any] = []  # what each draw on the current path gave
        # For each draw: its odds, the branch taken, the chance before it and, of a sub-rule's, `_calls` by then.
        self._forks: list[list[Any]] = []
        self._at = self._choices = self._calls = 0  # the calls are those that were walked through
        self._weight = self._total = 1

    def paths(self, run: Callable[[], Any]) -> Iterator[tuple[Any, int, int]]:
        """What `run` returns on each path, and the numerator and denominator of that path's chance."""
        values, forks = self.values, self._forks
        self._weight = self._total = 1
        while True:
            self._at = self._choices = self._calls = 0
            try:
                result = run()
            except _NeverEnds:
                result = UNDECIDED
            if self._at != len(values):
                raise Unsolvable("it does not do the same thing each time that its dice fall the same way")
            yield result, self._weight, self._total
            while forks and forks[-1][1] + 1 == len(forks[-1][0].values):
                del forks[-1], values[-1]
            if not forks:
                return
            odds, branch, weight, total, _ = forks[-1]
            forks[-1][1] = branch = branch + 1
            values[-1] = odds.values[branch]
            self._weight, self._total = weight * odds.weights[branch], total * odds.total

    def fork(self, odds: Odds, calls: int | None = None) -> Any:
        if len(self.values) >= _LONGEST_PATH:
            raise Unsolvable("a loop goes on rolling without end; put `dice.checkpoint()` at the top of the loop")
        if odds.beyond:
            self.depth = min(self.depth or odds.depth, odds.depth)
        self._forks.append([odds, 0, self._weight, self._total, calls])
        self.values.append(odds.values[0])
        self._weight *= odds.weights[0]
        self._total *= odds.total
        return odds.values[0]

    def beyond(self) -> float:
        """The chance that a die on the current path was cut off."""
        return sum(odds.beyond for odds, *_ in self._forks)

    def run_of_single_dice(self) -> str:
        """The longest run of like dice rolled one at a time on the current path, such as `8d6`, if it is long."""
        runs = [(len(list(run)), odds) for odds, run in groupby(fork[0] for fork in self._forks)]
        dice = [(count, odds.total) for count, odds in runs if len(odds.values) == odds.total > 2]
        return "{}d{}".format(*max(dice)) if dice and max(dice)[0] > 3 else ""

    def _drawn(self, odds_of: Callable[..., Odds], *arguments: Any) -> Any:
        self._at = at = self._at + 1
        return self.values[at - 1] if at <= len(self.values) else self.fork(odds_of(*arguments))

    def roll(self, sides: int) -> int:
        return self._drawn(total_odds, 1, sides)

    def total(self, count: int, sides: int) -> int:
        return self._drawn(total_odds, count, sides)

    def successes(self, count: int, sides: int, target: int) -> int:
        return self._drawn(success_odds, count, sides, target)

    def _sorted(self, count: int, sides: int) -> tuple[int, ...]:
        return self._drawn(faces_odds, count, sides)

    def _modified(self, pool: Pool) -> int:
        return self._drawn(self._tabled, pool_odds, pool) if self._tabled else super()._modified(pool)

    def face_total(self, count: int, faces: Sequence[int]) -> int:
        if not self._tabled or not all(isinstance(face, int) for face in faces):
            return super().face_total(count, faces)
        return self._drawn(self._tabled, face_total_odds, count, tuple(faces))

    def result(self, roll: Roll | int | str) -> int:
        return self._drawn(self._tabled, program_odds, Roll(roll)) if self._tabled else super().result(roll)

    def draw(self, deck: list[Any]) -> Any:
        if not self._tabled or not isinstance(deck, list) or not deck:
            return super().draw(deck)
        return self._take(deck, self._drawn(self._card_odds, deck))

    def _card_odds(self, deck: list[Any]) -> Odds:
        """Cards that are alike are one path, that of the first of them."""
        plain = len(set(map(type, deck))) == 1 and isinstance(deck[0], int | Enum)
        cards = deck if plain else [constant_key(card, self._likeness) or id(card) for card in deck]
        return Odds.of(Counter(map(cards.index, cards)))

    def shuffle(self, deck: MutableSequence[Any]) -> None:
        if not self._tabled or not all(type(card) is int or isinstance(card, Enum) for card in deck):
            return super().shuffle(deck)
        rest = list(deck)
        for place in range(len(deck)):
            deck[place] = self.draw(rest)

    def chance(self, probability: float) -> bool:
        return self._drawn(chance_odds, probability)

    def pick(self, count: int) -> int:
        return self._drawn(pick_odds, count) - 1

    def _decide(self, player: int, count: int, usual: int, secret: bool) -> int:
        self._choices += 1
        if self._choices > _LONGEST_PATH:
            raise Unsolvable("a loop goes on choosing without end; put `dice.checkpoint()` at the top of the loop")
        return usual if usual >= 0 and not self.random_players >> player & 1 else self._random_place(count)

    def _random_place(self, count: int) -> int:
        return self.pick(count)

    def whim(self) -> float:
        raise Unsolvable("`dice.whim()` has no exact odds; use `dice.chance(p)`")

    def call(self, rule: Rule[..., Any], arguments: tuple[Any, ...]) -> Any:
        at = self._at
        if at < len(self.values) and self._forks[at][4] == self._calls:  # as on the path before
            self._at, outcome = at + 1, self.values[at]
        elif (odds := self._solved(rule, arguments)) is None:
            self._calls += 1
            return rule.function(self, *arguments)
        else:
            self._at = at + 1
            outcome = self.values[at] if at < len(self.values) else self.fork(odds, self._calls)
        if outcome is UNDECIDED:
            raise _NeverEnds
        return outcome
