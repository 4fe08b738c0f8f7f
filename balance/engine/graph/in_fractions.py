"""The chances of a small graph as fractions, if exact arithmetic proves that the play found in floats is best."""

import dataclasses
import math
from collections import defaultdict
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np

from balance.engine.exact.chain import Row, absorb, expectations
from balance.engine.graph.seated import SeatedGraph
from balance.engine.graph.solution import SolvedGraph
from balance.engine.graph.values import CERTAIN, HIGH, IN_ROUND, LOW, ROUND, StochasticGame, backed_up
from balance.engine.outcomes import Outcome
from balance.engine.play import Play

MOST_EDGES = 400_000
_SIMPLEST = 10**6  # the largest denominator that is tried for a mix inside a loop


def in_fractions(play: Play, solution: SolvedGraph, check: Callable[[], None]) -> dict[Outcome, Fraction] | None:
    graph = solution.graph
    if len(graph.targets) > MOST_EDGES:
        return None
    seated = SeatedGraph(graph, play, Fraction)
    if seated.has_best and not _is_proved(seated, solution, check):
        return None
    # For `absorb`, the start is state 0, and endings count down from -2.
    outcomes: list[Outcome] = [None, *(call.outcome for call in graph.kinds)]
    calls, first, targets, last = graph.calls.tolist(), graph.first.tolist(), graph.targets.tolist(), len(graph) - 1
    rows: list[Row] = []
    for node in reversed(range(len(graph))):
        check()
        onward = [last - target for target in targets[first[node] : first[node + 1]]]
        shares = seated.shares[seated.shares_at[node] : seated.shares_at[node] + len(onward)]
        rows.append(_row(zip(onward, shares)) or {-2 - calls[node]: 1})
    ends, chances = absorb(rows, -1, check), defaultdict[Outcome, Fraction](Fraction)
    for end, weight in ends.items():
        chances[outcomes[~end]] += Fraction(weight, sum(ends.values()))
    return {outcome: chance for outcome, chance in chances.items() if chance}


def _is_proved(seated: SeatedGraph, solution: SolvedGraph, check: Callable[[], None]) -> bool:
    """Values the play exactly, and finds that nobody could do better at any node."""
    game = _exactly(seated.game())
    values: list[Any] = [Fraction()] * len(seated.graph)
    for node, call in enumerate(game.calls):
        if game.roles[call] in (HIGH, LOW):
            game.shares_at[node] = seated.shares_at[node] = int(solution.policy.shares_at[node])
    game.mixes[:] = [Fraction(each).limit_denominator(_SIMPLEST) for each in solution.mixes]
    for begin, end in zip([0, *game.ends], game.ends):
        check()
        nodes = [node for node in range(begin, end) if game.roles[game.calls[node]] != IN_ROUND]
        is_loop = end - begin > 1 or begin in game.targets[game.first[begin] : game.first[end]]
        if is_loop:
            values[begin:end] = _loop_values(game, values, begin, end, check)
        for node in nodes:
            role, played = game.roles[game.calls[node]], _mixes_of(game, node)
            best, _ = backed_up(game, values, values, node)
            if not is_loop:
                taken = game.first[node] + CERTAIN - game.shares_at[node]
                values[node] = values[game.targets[taken]] if role in (HIGH, LOW) else best
            if best != values[node] or (is_loop and played != _mixes_of(game, node)):
                return False
    seated.take_mixes(game)
    return True


def _exactly(game: StochasticGame) -> StochasticGame:
    lists: dict[str, Any] = {name: each.tolist() for name, each in vars(game).items() if isinstance(each, np.ndarray)}
    lists |= {"worths": list(map(Fraction, lists["worths"])), "undecided": Fraction(game.undecided), "tolerance": 0}
    return dataclasses.replace(game, **lists)


def _mixes_of(game: StochasticGame, node: int) -> list[Fraction]:
    number = game.shares_at[node]
    return (
        game.mixes[game.mixes_at[number] : game.mixes_at[number + 1]] if game.roles[game.calls[node]] == ROUND else []
    )


def _loop_values(game: StochasticGame, values: list[Any], begin: int, end: int, check: Callable[[], None]) -> list[Any]:
    def state(target: int) -> int:
        return target - begin if target >= begin else -2 - target

    rows = []
    for node in range(begin, end):
        at, targets = game.shares_at[node], game.targets[game.first[node] : game.first[node + 1]]
        steps = list(zip(targets, game.shares[at : at + len(targets)]))
        if mixes := _mixes_of(game, node):
            steps = [
                (
                    game.leaf_targets[leaf],
                    game.leaf_shares[leaf]
                    * mixes[game.leaf_rows[leaf]]
                    * mixes[game.rows[at] + game.leaf_columns[leaf]],
                )
                for leaf in range(game.leaves_at[at], game.leaves_at[at + 1])
            ]
        rows.append(_row((state(target), share) for target, share in steps))
    return expectations(
        rows, -1, lambda ending: Fraction(game.undecided) if ending == -1 else values[-2 - ending], check
    )


def _row(steps: Any) -> Row:
    """Whole weights in the proportion of these (target, share) pairs."""
    shares = [(target, share) for target, share in steps if share]
    common, row = math.lcm(*(share.denominator for _, share in shares)), defaultdict[int, int](int)
    for target, share in shares:
        row[target] += share.numerator * (common // share.denominator)
    return dict(row)
