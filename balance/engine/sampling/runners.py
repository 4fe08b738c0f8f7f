"""The three ways to play a run of games: compiled, drawn from a table, or in Python."""

import struct
import threading
import time
from collections import Counter
from typing import Any

import numpy as np

from balance.dice import Dice
from balance.dice.stream import OutOfDraws, seed_key
from balance.engine.compiler.kernel import Kernel, table_drawer
from balance.engine.compiler.layout import Image, Unsupported
from balance.engine.compiler.protocol import (
    AT_GAME,
    BIN_BITS,
    CONTROL_WORDS,
    FACES,
    OUT_OF_DRAWS,
    RANDOM_PLAYERS,
    ROOM_FOR_FACES,
    STOP,
    success_masks,
)
from balance.engine.faults import rule_failed
from balance.engine.outcomes import Outcome
from balance.engine.play import Play
from balance.engine.sampling.lookup import Lookup, LookupDice, SubLookups
from balance.engine.sampling.tally import GIVE_UP_AFTER, Batch, Tally
from balance.errors import BadInput

_MOST_WORDS = 2**17  # in the columns of one chunk
_CHECKED_GAMES, _CHECKED_DRAWS, _CHECKING_SECONDS = 100, 2000, 0.003
_scratch = threading.local()


class Runner:
    """Plays in Python. Every method may run on any thread, and returns early once `control[STOP]` is set."""

    def __init__(self, play: Play, tables: SubLookups) -> None:
        self.play, self._tables = play, tables
        self.width = len(play.shape.fields)
        self.lines = self.width + len(play.recorded(play.arguments))
        self.most_games = max(GIVE_UP_AFTER, _MOST_WORDS // self.lines)  # in one call to `tally`
        self.given_up = False
        self.games_in_python = 0  # that compiled code gave up on

    def tally(self, seed: int, first: int, count: int, control: np.ndarray) -> Tally:
        # The buffer is used again because a new one costs page faults, about a tenth of a quick rule's time.
        if len(getattr(_scratch, "words", ())) < self.lines * count:
            _scratch.words = np.empty(max(_MOST_WORDS, self.lines * count), np.int64)
        columns = _scratch.words[: self.lines * count].reshape(self.lines, count)
        return self._batch(columns, seed, first, control).tally(self.width)

    def batch(self, seed: int, first: int, count: int, control: np.ndarray) -> Batch:
        return self._batch(np.zeros((self.lines, count), np.int64), seed, first, control)

    def _batch(self, columns: np.ndarray, seed: int, first: int, control: np.ndarray) -> Batch:
        undecided: list[int] = []
        while (row := self._fill(columns, seed, first, undecided[-1] + 1 if undecided else 0, control)) is not None:
            undecided.append(row)
            columns[:, row] = 0
            self.given_up |= first == 0 and len(undecided) == row + 1 == GIVE_UP_AFTER
            if self.given_up:
                return Batch(first, columns[:, : row + 1], undecided)
        return Batch(first, columns, undecided)

    def _fill(self, columns: np.ndarray, seed: int, first: int, start: int, control: np.ndarray) -> int | None:
        """Play from row `start` on. Stop at an undecided game, and return its row."""
        try:
            for row in range(start, columns.shape[1]):
                if control[STOP]:
                    break
                words = self._in_python(seed, first + row)
                if words is None:
                    return row
                columns[:, row] = words
            return None
        finally:
            self.play.outside_state.after_play()

    def _in_python(self, seed: int, game: int, budget: int = 0) -> np.ndarray | None:
        dice = LookupDice(seed, game, budget or self.play.budget)
        dice.tables, dice.random_players = self._tables, self.play.players.random
        try:
            return np.array(self.play.in_python(dice, self.play.fresh_arguments()), np.int64)
        except OutOfDraws:
            return None
        except Exception as error:
            raise rule_failed(self.play, error, seed, game) from error


class CompiledRunner(Runner):
    def __init__(
        self,
        play: Play,
        tables: SubLookups,
        kernel: Kernel,
        slots: tuple[dict[Any, int], int],
        like: Runner | None = None,
    ) -> None:
        super().__init__(play, tables)
        self._kernel, self._masks = kernel, success_masks()
        self._image: Image = Image(play.arguments, like._image if isinstance(like, CompiledRunner) else None)
        self._watched = np.array([self._image.place(*place) for place in play.recorded(play.arguments)], np.int64)
        free, self._slots = dict(slots[0]), np.zeros(slots[1], np.int64)
        for (function, key), table in tables.items():
            at = free[function]
            free[function] = end = at + len(key) + 1
            self._slots[at : end - 1] = np.frombuffer(b"".join(map(self._key_word, key)), np.int64)
            self._slots[end - 1] = table.words.ctypes.data

    def _key_word(self, part: Any) -> bytes:
        if isinstance(part, bytes):
            return part
        return struct.pack("d", self._image.address(*part) or -1 if isinstance(part, tuple) else part + 0.0)

    def check_first_games(self, seed: int) -> None:
        """Raise `Unsupported` if Python plays them otherwise, in some way that no guard foresees."""
        began, games = time.thread_time(), list[list[int]]()
        while len(games) < _CHECKED_GAMES and (not games or time.thread_time() - began < _CHECKING_SECONDS):
            if (words := self._in_python(seed, len(games), _CHECKED_DRAWS)) is None:
                break
            games.append(words.tolist())
        try:
            same = self.batch(seed, 0, len(games), np.zeros(CONTROL_WORDS, np.int64)).columns.T.tolist() == games
        except BadInput:
            same = False
        if not same:
            raise Unsupported("compiled code gets other results from it than Python does. Keep to plain numbers")

    def _fill(self, columns: np.ndarray, seed: int, first: int, start: int, control: np.ndarray) -> int | None:
        state, fresh = self._image.copy()
        arrays = (state, fresh, self._watched, columns, self._masks, control, self._slots)
        sizes = (len(state), len(self._watched), columns.shape[1])
        if not hasattr(_scratch, "faces"):
            _scratch.faces = np.empty(ROOM_FOR_FACES, np.int16)
        control[OUT_OF_DRAWS], control[FACES] = 0, _scratch.faces.ctypes.data
        control[RANDOM_PLAYERS] = self.play.players.random
        addresses = [each.ctypes.data for each in arrays]
        while not self._kernel(*addresses, *sizes, seed_key(seed), first, start, self.play.budget):
            row = int(control[AT_GAME])
            # Python raises the same error, with its line, or plays what 64 bits could not.
            if control[OUT_OF_DRAWS] or (words := self._in_python(seed, first + row)) is None:
                return row
            columns[:, row], start = words, row + 1
            self.games_in_python += 1
        return None


class PythonLookupRunner(Runner):
    def __init__(self, play: Play, table: Lookup) -> None:
        super().__init__(play, {})
        self._table = table

    def _in_python(self, seed: int, game: int, budget: int = 0) -> np.ndarray | None:
        return np.array(self._table.outcomes[self._table.path(Dice(seed, game)._draw())], np.int64)


class LookupRunner(PythonLookupRunner):
    def __init__(self, play: Play, table: Lookup) -> None:
        super().__init__(play, table)
        self.most_games *= 64
        self._outcomes, self._bounds, self._guide = table.guide(BIN_BITS)
        self._kernel = table_drawer()

    def tally(self, seed: int, first: int, count: int, control: np.ndarray) -> Tally:
        bins, counts = np.zeros_like(self._guide), np.zeros_like(self._bounds)
        self._draw(bins, counts, bins, False, count, seed, first)
        whole = self._guide >= 0
        np.add.at(counts, self._guide[whole], bins[whole])
        return Tally(+Counter[Outcome](dict(zip(self._outcomes, counts.tolist()))))

    def _fill(self, columns: np.ndarray, seed: int, first: int, start: int, control: np.ndarray) -> None:
        rows = np.empty(columns.shape[1], np.int64)
        self._draw(rows, rows, rows, True, len(rows), seed, first)
        columns[:] = np.array(self._outcomes).T[:, rows]

    def _draw(
        self, bins: np.ndarray, counts: np.ndarray, rows: np.ndarray, keep_rows: bool, count: int, seed: int, first: int
    ) -> None:
        arrays = (self._bounds, self._guide, bins, counts, rows)
        self._kernel(*(each.ctypes.data for each in arrays), keep_rows, count, seed_key(seed), first)
