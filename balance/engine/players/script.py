"""Dice that give again what a script of earlier results says, and so bring a game back to any position.

These classes run in Python and compiled alike, so they keep to what compiles.
"""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

from balance.dice import Dice, Roll
from balance.dice.choices import MOST_PLAYERS
from balance.dice.inlining import inline
from balance.dice.pools import Pool
from balance.dice.stream import ONE, OutOfDraws
from balance.engine.compiler.layout import Ints, Stream
from balance.engine.play import Play
from balance.engine.players.seating import chooser_of, site_at

FINISHED, STOPPED, ENDLESS = range(3)  # how one attempt at a game ends


class Asked(IntEnum):
    """What a rule asks of the dice. Each such call takes one entry of a script."""

    TOTAL = 0
    SUCCESSES = 1
    CHANCE = 2
    PICK = 3
    MODIFIED = 4
    FACE_TOTAL = 5
    RESULT = 6
    CHOOSE = 7


class Stopped(BaseException):
    """The dice have seen as much of this game as they need."""


@dataclass(eq=False, kw_only=True)
class ScriptDice(Dice):
    """Past the script's end, `_repeats` and `_rolled` say what happens."""

    script: Ints
    length: int = 0
    at: int = 0
    stream: Stream  # rolls what the script does not hold
    spare: Stream  # has the room for the faces of pools that the script holds
    outcome: Ints  # of the last attempt, a word for each field
    width: int
    stopped: bool = False
    arguments: int = 0  # the address of the rule's arguments, for compiled code
    site: int = 0  # of the latest choice
    # The secret choices that are being made at the same time, as a bit for each player.
    chosen: int = 0
    rested: int = 0  # those who have not chosen since a checkpoint
    latest: int = 0
    visited: Ints = field(default_factory=lambda: [0] * MOST_PLAYERS)  # by player, a bit for each site

    @inline
    def roll(self, sides: int) -> int:
        return self._again() if self._repeats((Asked.TOTAL, 1, sides)) else self._rolled(self.stream.roll(sides))

    @inline
    def total(self, count: int, sides: int) -> int:
        if self._repeats((Asked.TOTAL, count, sides)):
            return self._again()
        return self._rolled(self.stream.total(count, sides))

    @inline
    def successes(self, count: int, sides: int, target: int) -> int:
        if self._repeats((Asked.SUCCESSES, count, sides, target)):
            return self._again()
        return self._rolled(self.stream.successes(count, sides, target))

    @inline
    def chance(self, probability: float) -> bool:
        if self._repeats((Asked.CHANCE, probability)):
            return self._again() == 1
        return self._rolled(int(self.stream.chance(probability))) == 1

    @inline
    def pick(self, count: int) -> int:
        return self._again() if self._repeats((Asked.PICK, count)) else self._rolled(self.stream.pick(count))

    def whim(self) -> float:
        return self.pick(ONE) / ONE

    def face_total(self, count: int, faces: Sequence[int]) -> int:
        if self._repeats((Asked.FACE_TOTAL, count, faces)):
            return self._again()
        return self._rolled(self.stream.face_total(count, faces))

    def result(self, roll: Roll | int | str) -> int:
        return self._again() if self._repeats((Asked.RESULT, roll)) else self._rolled(self.stream.result(roll))

    def checkpoint(self) -> None:
        self.rested = -1

    def _modified(self, pool: Pool) -> int:
        return self._again() if self._repeats((Asked.MODIFIED, pool)) else self._rolled(self.stream._modified(pool))

    def _sorted(self, count: int, sides: int) -> tuple[int, ...]:
        return self._face_by_face(count, sides)

    def _face_by_face(self, count: int, sides: int) -> tuple[int, ...]:
        """How many dice show 1, how many of the rest show 2, and so on, which reaches each multiset once."""
        faces, face = self.spare._sorted(0, sides), 1
        while len(faces) < count:
            alike = self.successes(count - len(faces), sides - face + 1, sides - face + 1)
            faces, face = extended(self.spare, faces, face, alike), face + 1
        return faces

    @inline
    def _joins(self, player: int, secret: bool) -> bool:
        """Whether this choice is made at the same time as the one before it.

        A new round begins where one of several who have chosen comes back to the same choice, or past a checkpoint.
        """
        seat, site = 1 << player, 1 << self.site % 62
        returned = self.latest != player and self.visited[player] & site != 0
        again = self.chosen & seat != 0 and self.chosen != seat and (returned or self.rested & seat != 0)
        joins = secret and self.chosen != 0 and not again
        if not joins:
            self.chosen = 0
        if secret:
            self.visited[player] = site | (self.visited[player] if self.chosen & seat else 0)
            self.chosen, self.rested, self.latest = self.chosen | seat, self.rested & ~seat, player
        return joins

    @inline
    def _again(self) -> int:
        self.at += 1
        return self.script[self.at - 1]

    @inline
    def _repeats(self, call: tuple[Any, ...]) -> bool:
        """Whether the script holds the result of this roll."""
        self.chosen = 0
        return self.at < self.length

    def _rolled(self, result: int) -> int:
        return result

    # Compiled code has its own of the rest.

    def playing(self, play: Play) -> None:
        self._play = play

    def _stop(self) -> None:
        self.stopped = True
        raise Stopped

    def _find_site(self) -> None:
        frame = chooser_of(sys._getframe())
        self.site = site_at(self._play.players.sites, frame.f_code.co_filename, frame.f_lineno)

    def _attempt(self) -> int:
        try:
            self.outcome[:] = self._play.in_python(self, self._play.fresh_arguments())
        except Stopped:
            return STOPPED
        except OutOfDraws:
            return ENDLESS
        return FINISHED


def extended(_room: Dice, faces: tuple[int, ...], face: int, count: int) -> tuple[int, ...]:
    return faces + (face,) * count
