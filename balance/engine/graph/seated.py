"""Puts players to a graph: who decides each call, with what chances, and for what."""

import dataclasses
import math
import operator
from collections.abc import Callable
from itertools import accumulate
from typing import Any

import numpy as np

from balance.dice.choices import Player
from balance.engine.exact.odds import Unsolvable
from balance.engine.graph.arrays import Call, Graph
from balance.engine.graph.rounds import Round
from balance.engine.graph.running import new_meter
from balance.engine.graph.values import BY_CHANCE, CERTAIN, ENDING, HIGH, IN_ROUND, LOW, ROUND, StochasticGame
from balance.engine.play import Play
from balance.engine.players.aims import Payoff, worth_to
from balance.engine.players.seating import Players

Divide = Callable[[int, int], Any]  # gives a float or a fraction


class SeatedGraph:
    """`shares` and `shares_at` are as in a `Policy`, once any `best` player's choices have been settled."""

    def __init__(self, graph: Graph, play: Play, divide: Divide = operator.truediv) -> None:
        self.graph, self._play = graph, play
        # `lookahead` has no exact odds, so `best` meets it as it would meet `best`.
        self._is_best = [
            bool(call.choice and play.players.kinds[call.choice.player] > Player.USUAL) for call in graph.kinds
        ]
        self._by_call = [_shares(call, play.players, best, divide) for call, best in zip(graph.kinds, self._is_best)]
        self.shares = [divide(at == CERTAIN, 1) for at in range(2 * CERTAIN + 1)]
        self._allowed_at = np.fromiter(accumulate(map(len, self._by_call), initial=len(self.shares)), np.int64)
        self.shares += [each for shares in self._by_call for each in shares]
        self.shares_at = self._allowed_at.astype(np.int32)[graph.calls]
        self.rounds: list[Round] = []

    @property
    def has_best(self) -> bool:
        return any(self._is_best)

    def game(self) -> StochasticGame:
        graph, aim = self.graph, Payoff.of(self._play)
        seats = 1 + max(call.choice.player for call in graph.kinds if call.choice)
        if seats > 2:
            raise Unsolvable(f"it has {seats} players, and only one, or two with opposed aims, have a best play")
        endings = {n: call.outcome for n, call in enumerate(graph.kinds) if not call.results}
        worths = {n: worth_to(0, aim, each[aim.line] if each else 0, bool(each)) for n, each in endings.items()}
        known = [each for each in worths.values() if not math.isnan(each)] or [0.0]
        undecided = worth_to(0, aim, 0, False)
        if math.isnan(undecided):  # a lone player then avoids it, and two are as well off as with the nearest to 0
            undecided = min(known) if seats == 1 else min(max(min(known), 0), max(known))
        low, high = min(*known, undecided), max(*known, undecided)
        roles = np.array([_role(call, best) for call, best in zip(graph.kinds, self._is_best)], np.int64)
        matrices = self._matrices(np.flatnonzero(roles[graph.calls] == ROUND))
        by_call = np.select([roles == HIGH, roles == LOW], [low, high], 0.0)
        by_call[list(worths)] = np.nan_to_num(list(worths.values()), nan=undecided)
        return StochasticGame(
            first=graph.first, targets=graph.targets, calls=graph.calls, ends=graph.ends, components=len(graph.ends),
            meter=new_meter(), roles=roles, worths=by_call, undecided=undecided, scale=high - low or 1.0,
            tolerance=1e-12, shares=np.array(self.shares), shares_at=self.shares_at, allowed_at=self._allowed_at,
            lower=np.full(len(graph), low), upper=np.full(len(graph), high), spare=np.zeros(len(graph)),
            kept=np.zeros(2 * np.diff(graph.ends, prepend=0).max()), **matrices,
        )  # fmt: skip

    def take_mixes(self, game: StochasticGame) -> None:
        """Turns the solved mixes of each round into the chances at its nodes."""
        self.shares_at[self._roots] = self._allowed_at[self.graph.calls[self._roots]]
        for number, each in enumerate(self.rounds):
            for node, shares in each.behaviour(list(game.mixes[game.mixes_at[number] : game.mixes_at[number + 1]])):
                self.shares_at[node] = len(self.shares)
                self.shares += shares

    def _matrices(self, roots: np.ndarray) -> dict[str, Any]:
        self._roots, graph = roots, self.graph
        if len(roots):  # lists are quicker to index one by one
            graph = dataclasses.replace(
                graph, **{each: getattr(graph, each).tolist() for each in ("first", "targets", "calls")}
            )
        self.rounds = [Round(root, graph, self._by_call, self._is_best) for root in roots.tolist()]
        self.shares_at[roots] = np.arange(len(roots))
        rows, columns = (np.array([len(each.runs[player]) for each in self.rounds], np.int32) for player in (0, 1))
        leaves = list(zip(*(leaf for each in self.rounds for leaf in each.leaves))) or [()] * 4
        return {
            "rows": rows,
            "columns": columns,
            "mixes_at": np.cumsum([0, *(rows + columns)], dtype=np.int32),
            "mixes": np.zeros((rows + columns).sum()),
            "leaves_at": np.cumsum([0, *(len(each.leaves) for each in self.rounds)], dtype=np.int32),
            "leaf_rows": np.array(leaves[0], np.int32),
            "leaf_columns": np.array(leaves[1], np.int32),
            "leaf_shares": np.array(leaves[2]),
            "leaf_targets": np.array(leaves[3], np.int32),
            "table": np.zeros(((rows + 1) * (columns + 1)).max(initial=0)),
            "labels": np.zeros((rows + columns).max(initial=0), np.int32),
        }


def _shares(call: Call, players: Players, is_best: bool, divide: Divide) -> list[Any]:
    """The chance of each result; for a best player, 1 for each option that is allowed."""
    if not (choice := call.choice):
        total = sum(call.weights)
        return [divide(weight, total) for weight in call.weights]
    allowed = [(choice.site, choice.player, choice.options[at]) != players.ban for at in call.results]
    allowed = allowed if any(allowed) else [True] * len(allowed)
    usual = [may and at == choice.usual for may, at in zip(allowed, call.results)]
    if players.kinds[choice.player] is Player.USUAL and any(usual):
        allowed = usual
    return [divide(each, 1 if is_best else sum(allowed)) for each in allowed]


def _role(call: Call, is_best: bool) -> int:
    if not call.choice:
        return BY_CHANCE if call.results else ENDING
    if call.choice.secret:
        return IN_ROUND if call.choice.joins else ROUND
    return BY_CHANCE if not is_best else LOW if call.choice.player else HIGH
