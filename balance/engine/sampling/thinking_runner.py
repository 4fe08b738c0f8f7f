"""Plays games with `best` or `lookahead` in them."""

from collections import deque
from collections.abc import Callable
from typing import Any

import numpy as np

from balance.dice import Dice
from balance.dice.choices import MOST_OPTIONS, MOST_PLAYERS, Player
from balance.dice.stream import seed_key
from balance.engine.chances import best_play
from balance.engine.compiler import kernel
from balance.engine.compiler.layout import Image, Unsupported
from balance.engine.compiler.protocol import AT_GAME, CONTROL_WORDS, SCRIPT_LENGTH, CompiledDice
from balance.engine.faults import rule_failed, why_not_compiled
from balance.engine.graph.arrays import NO_POLICY
from balance.engine.play import Play
from balance.engine.players.aims import Payoff
from balance.engine.players.script import ENDLESS
from balance.engine.players.thinking import AT_A_TABLE, IN_A_RULE, ROLLED, SCRIPT_ROOM, Games, ThinkingDice, play_games
from balance.engine.sampling.runners import Runner
from balance.errors import BadInput


class ThinkingRunner(Runner):
    """Compiled, unless the rule will not compile or `compiled` is false. `lookahead` is refused in Python alone."""

    def __init__(self, play: Play, compiled: bool = True) -> None:
        super().__init__(play, {})
        kinds = play.players.kinds
        self._aim = Payoff.of(play) if max(kinds) > Player.USUAL else Payoff()
        self._policy = best_play(play).policy if Player.BEST in kinds else NO_POLICY
        self._routine: Callable[..., int | None] | None = None
        self.why_in_python: Unsupported | None = None
        try:
            if compiled or Player.LOOKAHEAD in kinds:
                self._routine = kernel.routine(play_games, ThinkingDice, Games, play=play)
                self._image = Image(play.arguments)
        except Unsupported as error:
            if Player.LOOKAHEAD in kinds and not isinstance(error, kernel.NoCompiler):
                raise BadInput(
                    f"{play.name}: `lookahead` plays thousands of games for each choice, so it needs a rule that "
                    f"compiles. {why_not_compiled(play, error)}. Or use `usual` or `best`."
                ) from None
            self._routine, self.why_in_python = None, error

    def decisions(self, seed: int, game: int) -> deque[int]:
        """The place of the option taken at each choice of one game, as far as it gets."""
        if self._routine:
            dice, control = self._compiled_dice(), np.zeros(CONTROL_WORDS, np.int64)
            games = Games(_signed(seed), game, 0, 1, self.lines, np.zeros(self.lines, np.int64), control)
            if self._routine(dice, games) is not None:
                length = control[SCRIPT_LENGTH]
                return deque(dice.script[:length][dice.choosers[:length] != ROLLED].tolist())
        dice = self._python_dice()
        try:
            dice._play_game(seed_key(seed), game)
        except Exception as error:
            if dice.trying:  # any other fault shows as the game is told
                raise rule_failed(self.play, error) from error
        return deque(dice.script[at] for at in range(dice.length) if dice.choosers[at] != ROLLED)

    def _fill(self, columns: np.ndarray, seed: int, first: int, start: int, control: np.ndarray) -> int | None:
        if not self._routine:
            return super()._fill(columns, seed, first, start, control)
        dice, height = self._compiled_dice(), columns.shape[1]
        while (
            row := self._routine(dice, Games(_signed(seed), first, start, height, self.lines, columns, control))
        ) is None:
            row = int(control[AT_GAME])  # Python raises the same error, with its line, or plays what 64 bits could not
            if (words := self._in_python(seed, first + row)) is None:
                return row
            columns[:, row], start = words, row + 1
            self.games_in_python += 1
        return None if row < 0 else row

    def _in_python(self, seed: int, game: int, budget: int = 0) -> np.ndarray | None:
        dice = self._python_dice()
        try:
            return None if dice._play_game(seed_key(seed), game) == ENDLESS else np.array(dice.outcome, np.int64)
        except Exception as error:
            raise rule_failed(self.play, error, seed, None if dice.trying else game) from error

    def _compiled_dice(self) -> ThinkingDice:
        sizes = {"script": SCRIPT_ROOM, "choosers": SCRIPT_ROOM, "plan": SCRIPT_ROOM, "is_open": MOST_OPTIONS}
        sizes |= {"outcome": self.lines + 8, "visited": MOST_PLAYERS + 8}
        room: dict[str, Any] = {name: np.empty(size, np.int64) for name, size in sizes.items()}
        room |= {name: np.empty(MOST_OPTIONS) for name in ("gains", "squares")}
        room["outcome"][:] = 0
        state, fresh = self._image.copy()
        watched = tuple(self._image.place(*place) for place in self.play.recorded(self.play.arguments))
        room |= {"state": state, "fresh": fresh, "state_words": len(state), "watched": watched}
        return self._dice(CompiledDice, arguments=state.ctypes.data, **room)

    def _python_dice(self) -> ThinkingDice:
        def stream(random_players: int) -> Dice:
            made = Dice()
            made.random_players = random_players
            return made

        room: dict[str, Any] = {name: {} for name in ("script", "choosers", "plan", "is_open", "gains", "squares")}
        dice = self._dice(stream, outcome=[0] * self.lines, state=None, fresh=None, **room)
        dice.playing(self.play)
        return dice

    def _dice(self, stream: Callable[[int], Any], **room: Any) -> ThinkingDice:
        players = self.play.players
        real, spare = stream(players.random), stream(players.random)
        return ThinkingDice(
            kinds=tuple(map(int, players.kinds)), effort=players.effort, ban=tuple(players.ban or ()), aim=self._aim,
            policy=self._policy, budget=self.play.budget, width=self.width, real=real, stream=real, spare=spare,
            scepticism=AT_A_TABLE if self.play.scenario else IN_A_RULE, **room,
        )  # fmt: skip


def _signed(seed: int) -> int:
    return (seed_key(seed) + 2**63) % 2**64 - 2**63
