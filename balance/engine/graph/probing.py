"""Dice that play a script to its end, and stop the game at its next call to see what that is."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from balance.contract.settings import plain
from balance.dice import Dice, Roll
from balance.dice.choices import MOST_PLAYERS, option_at, place_of_usual
from balance.dice.inlining import inline
from balance.dice.stream import ONE, R
from balance.engine.compiler.layout import Ints, word_of
from balance.engine.compiler.protocol import CompiledDice
from balance.engine.exact.odds import Odds, Unsolvable, chance_odds, pick_odds, success_odds, total_odds
from balance.engine.exact.pools import Reach, face_total_odds, pool_odds
from balance.engine.exact.programs import program_odds
from balance.engine.graph.arrays import Call, Choice
from balance.engine.play import Play
from balance.engine.players.script import STOPPED, Asked, ScriptDice
from balance.engine.players.seating import chooser_of

MOST_WORDS = 4096  # of the lists in one state, and of the words that describe it
MOST_DEPTH = 5000  # rolls and choices on the shortest way to a state


@dataclass(eq=False, kw_only=True)
class ProbingDice(ScriptDice):
    """Compiled, they hash the words of the call that stops them, and then those of the state."""

    one: int = 0
    other: int = 0
    asked: int = 0  # `one`, when it had only the call's words
    joins: bool = False
    objects: Ints  # the lists and arrays among the state, so that one with two names is known
    held: int = 0
    # While there is `room`, the words of named variables are kept too, each after its label.
    words: Ints
    room: int = 0
    used: int = 0

    @inline
    def choose(self, player: int, options: Sequence[R], usual: Any = None, secret: bool = False) -> R:
        place = place_of_usual(player, options, usual)
        if secret or self.at == self.length:
            self._find_site()
        joins = self._joins(player, secret)
        if self.at == self.length:
            self.joins = joins
            self._stop_at((Asked.CHOOSE, self.site, player, options, place, secret, joins))
        return option_at(options, self._again())

    @inline
    def _repeats(self, call: tuple[Any, ...]) -> bool:
        self.chosen = 0
        if self.at == self.length:
            self._stop_at(call)
        return True

    @inline
    def _stop_at(self, call: tuple[Any, ...]) -> None:
        remember(self, call)
        self.asked = self.one
        self._stop()

    def _probe(self) -> None:
        """An ending is given as a call of its own."""
        self.spare._restart(0, 0, 0)
        self.at, self.chosen, self.held, self.stopped, self.joins = 1, 0, 0, False, False
        self.one = self.other = 1
        if self._attempt() != STOPPED:
            self._remember(-1, 0)
            for field in range(self.width):
                self._remember(self.outcome[field], 0)
            self.asked = self.one

    @inline
    def _remember(self, word: int, label: int) -> None:
        self.one, self.other = mixed(self.one ^ word, 0), mixed(self.other ^ word, 1)
        if label and self.used < self.room:
            self.words[self.used], self.words[self.used + 1] = label, word
            self.used += 2

    def _remember_object(self, address: int) -> None:
        if self.held == MOST_WORDS:
            self.stopped = False  # which makes it a failure
            raise ValueError
        self.objects[self.held], first = address, 0
        while self.objects[first] != address:
            first += 1
        self.held += 1
        self._remember(first, 0)


@inline
def mixed(word: int, lane: int) -> int:
    """A step of one of two unrelated hashes. It is only ever compiled, where a product wraps round."""
    word *= 0x5851F42D4C957F2D if lane else 0x2545F4914F6CDD1D
    return word ^ (word >> 29 & 2**35 - 1 if lane else word >> 32 & 2**32 - 1)


def compiled_dice(play: Play, arguments: int) -> ProbingDice:
    sizes = {"script": MOST_DEPTH + 2, "outcome": len(play.shape.fields), "visited": MOST_PLAYERS}
    sizes |= {"words": 0, "objects": MOST_WORDS}
    arrays: dict[str, Any] = {name: np.zeros(size + 8, np.int64) for name, size in sizes.items()}
    stream = CompiledDice(0)
    return ProbingDice(**arrays, stream=stream, spare=stream, arguments=arguments, width=len(play.shape.fields))


class PythonProbe(ProbingDice):
    """`closed` has a bit for each player who always takes the usual option, whose others need not be followed."""

    def __init__(self, play: Play, closed: int, reach: Reach) -> None:
        super().__init__(script=[], outcome=[], words=[], objects=[], stream=Dice(), spare=Dice(), width=0)
        self.playing(play)
        self._closed, self.reach = closed, reach
        self._known: dict[Any, Call] = {}
        self.reached = Call()
        self.on_choice: Callable[[Any], None] | None = None  # is given the frame that chooses

    def at_end_of(self, script: list[int]) -> Call:
        self.script, self.length, self.at, self.chosen = script, len(script), 1, 0
        return self.reached if self._attempt() == STOPPED else Call(outcome=tuple(self.outcome))

    def read(self, method: Asked, *asked: Any) -> None:
        if method is Asked.CHOOSE:
            site, player, options, usual, secret, joins = asked
            words, labels = tuple(map(word_of, options)), tuple(map(_label, options))
            choice = Choice(site, int(player), words, labels, usual, bool(secret), bool(joins))
            is_closed = usual >= 0 and self._closed >> player & 1
            self.reached = Call((usual,) if is_closed else tuple(range(len(words))), choice=choice)
            if self.on_choice:
                self.on_choice(chooser_of(sys._getframe()))
            return
        key = method, *(tuple(each) if isinstance(each, list) else each for each in asked), *map(type, asked)
        if key not in self._known:
            odds = self._odds(method, *asked)
            results, weights = zip(*sorted(zip(map(int, odds.values), odds.weights)))
            self._known[key] = Call(results, weights, odds.beyond)
        self.reached = self._known[key]

    def _odds(self, method: Asked, *asked: Any) -> Odds:
        match method:
            case Asked.PICK if asked[0] == ONE:
                raise Unsolvable("`dice.whim()` has no exact odds; use `dice.chance(p)`")
            case Asked.PICK:
                return pick_odds(*asked)._replace(values=tuple(range(*asked)))
            case Asked.MODIFIED:
                return pool_odds(asked[0], self.reach)
            case Asked.FACE_TOTAL if not all(isinstance(face, int) for face in asked[1]):
                raise Unsolvable("`dice.face_total` is given faces that are not whole numbers")
            case Asked.FACE_TOTAL:
                return face_total_odds(asked[0], asked[1], self.reach)
            case Asked.RESULT:
                return program_odds(Roll(asked[0]), self.reach)
        return {Asked.TOTAL: total_odds, Asked.SUCCESSES: success_odds, Asked.CHANCE: chance_odds}[method](*asked)


def remember(dice: Any, call: tuple[Any, ...]) -> None:
    dice.read(*call)


def _label(option: Any) -> int | str:
    return plain(option) if not isinstance(option, np.generic) else option.item()
