"""Counts the options that are offered and taken in sampled games."""

import contextlib
import sys
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from balance.contract.settings import plain
from balance.dice.narrator import PromptedDice
from balance.dice.stream import OutOfDraws, R
from balance.engine.compiler.layout import word_of
from balance.engine.faults import rule_failed
from balance.engine.play import Play
from balance.engine.players.seating import Ban, chooser_of, site_at
from balance.engine.sampling.thinking_runner import ThinkingRunner


class Counts(NamedTuple):
    """Of one game. An option is known as the `Ban` that would forbid it."""

    offered: Counter[Ban]
    taken: Counter[Ban]
    labels: dict[Ban, Any]


def counted(play: Play, seed: int, games: Iterable[int]) -> Iterator[Counts]:
    runner = ThinkingRunner(play, compiled=False)
    for game in games:
        dice = _CountingDice(play, runner.decisions(seed, game), seed, game)
        try:
            with contextlib.suppress(OutOfDraws):
                play.in_python(dice, play.arguments)
        except Exception as error:
            raise rule_failed(play, error, seed, game) from error
        yield dice.counts


class _CountingDice(PromptedDice):
    def __init__(self, play: Play, decisions: deque[int], seed: int, game: int) -> None:
        super().__init__(decisions, seed, game, play.budget)
        self.random_players = play.players.random
        self._sites, self.counts = play.players.sites, Counts(Counter(), Counter(), {})

    def choose(self, player: int, options: Sequence[R], usual: Any = None, secret: bool = False) -> R:
        frame, taken = chooser_of(sys._getframe()), super().choose(player, options, usual, secret)
        site = site_at(self._sites, frame.f_code.co_filename, frame.f_lineno)
        offered = {Ban(site, int(player), word_of(option)): plain(option) for option in options}
        self.counts.offered.update(offered.keys())
        self.counts.taken[Ban(site, int(player), word_of(taken))] += 1
        self.counts.labels.update(offered)
        return taken
