"""Dice that tell what happens, and dice that show the faces or make the choices they are told to."""

import sys
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import groupby
from typing import Any

from balance.dice.stream import DRAW_BUDGET, Dice, R, check_pool

_MOST_TOLD = 12  # of the options of a choice


@dataclass(frozen=True)
class Line:
    """One line of narration, and the rolls that led to it as (die, what it showed)."""

    text: str
    rolls: tuple[tuple[str, str], ...] = ()

    def __str__(self) -> str:
        pools = groupby(self.rolls, key=lambda roll: roll[0])
        shown = "; ".join(f"{die}: {', '.join(faces for _, faces in rolls)}" for die, rolls in pools)
        return f"{self.text}  [{shown}]" if self.text and shown else self.text or f"Rolled [{shown}]"


def spoken(value: object) -> object:
    """A value as the narration names it."""
    if isinstance(value, Enum):
        return value.name.lower().replace("_", " ")
    return getattr(value, "name", value)


class Narrator(Dice):
    """Plays the same game as `Dice` and keeps its `lines`. Listeners hear each line and each trace as it happens."""

    def __init__(self, seed: int = 0, game: int = 0, budget: int = DRAW_BUDGET) -> None:
        super().__init__(seed, game, budget)
        self.lines: list[Line] = []
        self.on_line: Callable[[Line], None] = lambda line: None
        self.on_trace: Callable[[str, tuple[object, ...]], None] = lambda kind, values: None
        self._rolls: list[tuple[str, str]] = []

    def chance(self, probability: float) -> bool:
        happened = self._happens(probability)
        self._rolls.append((f"{probability * 100:.4g}% chance", "yes" if happened else "no"))
        return happened

    def face(self, faces: Sequence[R]) -> R:
        shown = super().face(faces)
        self._rolls[-1] = ("custom die", str(spoken(shown)))
        return shown

    def draw(self, deck: list[R]) -> R:
        card = super().draw(deck)
        self._rolls.append(("card", str(spoken(card))))
        return card

    def choose(self, player: int, options: Sequence[R], usual: Any = None, secret: bool = False) -> R:
        taken = super().choose(player, options, usual, secret)
        if sys._getframe(1).f_globals["__name__"].startswith("balance."):  # a menu's, which its game tells of itself
            return taken
        names = [str(spoken(option)) for option in options]
        offered = names if len(names) <= _MOST_TOLD else [*names[: _MOST_TOLD - 1], "…", names[-1]]
        how = " in secret" if secret else ""
        self.note("Player {} takes {}{} (offered: {})", int(player), taken, how, ", ".join(offered))
        return taken

    def note(self, text: str, *values: object) -> None:
        said = [spoken(value) for value in values]
        try:
            told = text.format(*said) if "{" in text and said else " ".join(map(str, [text, *said]))
        except (AttributeError, LookupError, TypeError, ValueError):
            # Compiled games skip notes, so a slip in one must not end the same game here.
            told = " ".join(map(str, [text, *said]))
        line = Line(told, tuple(self._rolls))
        self._rolls.clear()
        self.lines.append(line)
        self.on_line(line)

    def trace(self, kind: str, *values: object) -> None:
        self.on_trace(kind, values)

    def checkpoint(self) -> None:
        self.flush()

    def flush(self) -> None:
        """Give the rolls that no note has claimed a line of their own."""
        if self._rolls:
            self.note("")

    def _faces(self, count: int, sides: int) -> list[int]:
        faces = self._throw(count, sides)
        if faces:
            self._rolls.append((f"{count if count > 1 else ''}d{sides}", " ".join(map(str, faces))))
        return faces

    def _throw(self, count: int, sides: int) -> list[int]:
        return super()._faces(count, sides)

    def _happens(self, probability: float) -> bool:
        return super().chance(probability)


class PromptedDice(Dice):
    """Plays a game whose choices are made already. `decisions` are the places of the options taken."""

    def __init__(self, decisions: deque[int], seed: int, game: int, budget: int) -> None:
        super().__init__(seed, game, budget)
        self._decisions = decisions

    def _decide(self, player: int, count: int, usual: int, secret: bool) -> int:
        if not self._decisions:
            self._run_out()
        super()._decide(player, count, usual, secret)  # draws what the players drew, which keeps later whims in step
        return self._decisions.popleft()


class ScriptedDice(Narrator):
    """Shows the given faces in order, one for each die; `chance` takes a bool. Tactics still draw from the stream.

    When the script runs out it is an error, unless `then_random` lets the rest of the game play on.
    """

    def __init__(self, faces: Iterable[int], then_random: bool = False, seed: int = 0) -> None:
        super().__init__(seed, budget=1000 * DRAW_BUDGET)
        self.unused = deque(faces)
        self._then_random = then_random

    def _throw(self, count: int, sides: int) -> list[int]:
        check_pool(count, sides)
        faces = [self.unused.popleft() if self._scripted() else Dice._faces(self, 1, sides)[0] for _ in range(count)]
        if not all(1 <= face <= sides for face in faces):
            raise ValueError(f"the script has {faces} where the rule rolls d{sides}")
        return faces

    def _happens(self, probability: float) -> bool:
        return bool(self.unused.popleft()) if self._scripted() else super()._happens(probability)

    def _scripted(self) -> bool:
        if not self.unused and not self._then_random:
            raise ValueError("the rule rolls more dice than the script has")
        return bool(self.unused)
