"""A game's graph, and a way to play on it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from balance.engine.compiler.layout import Floats, Ints, Nodes
from balance.engine.outcomes import Outcome


class Choice(NamedTuple):
    site: int
    player: int
    options: tuple[int, ...]  # as words
    labels: tuple[int | str, ...]
    usual: int  # its place
    secret: bool
    joins: bool  # it is made at the same time as the choice before it


class Call(NamedTuple):
    """What happens at a node: a roll, a choice or the end. Many nodes have the same."""

    results: tuple[int, ...] = ()  # what it can give, rising, one for each edge. A choice gives an option's place
    weights: tuple[int, ...] = ()  # of a roll's results
    beyond: float = 0.0  # the chance that a die of this roll is cut off
    choice: Choice | None = None
    outcome: Outcome = None  # of an ending, which has no results


@dataclass(frozen=True, eq=False)
class FoundGraph:
    """The edges of node n are `targets[first[n]:first[n + 1]]`. Nodes are numbered as the search came to them."""

    first: Nodes
    targets: Nodes
    calls: Nodes  # for each node, its place in `kinds`
    kinds: list[Call]
    parents: Nodes  # the node from which each was first reached
    given: Ints  # and the result that led there
    compiled: bool  # whether compiled code found it

    def __len__(self) -> int:
        return len(self.calls)


@dataclass(frozen=True, eq=False)
class Graph(FoundGraph):
    """Numbered anew, so that nodes that can lead back to each other, a component, lie together.

    No edge leads to a later component, so play starts at the last node.
    """

    ends: Nodes  # of each component
    found_as: Nodes  # each node's number in the search, which `parents` and `given` still go by


@dataclass(frozen=True, eq=False)
class Policy:
    """A graph with a chance on every edge: those of node n begin at `shares[shares_at[n]]`."""

    start: int  # the node of a game's first call; -1 if there is no graph
    first: Nodes
    targets: Nodes
    calls: Nodes
    results: Ints  # those of call c begin at `results[results_at[c]]`
    results_at: Ints
    shares: Floats
    shares_at: Nodes


_NODES, _INTS = np.zeros(0, np.int32), np.zeros(0, np.int64)
NO_POLICY = Policy(-1, _NODES, _NODES, _NODES, _INTS, _INTS, np.zeros(0), _NODES)


def results_table(kinds: list[Call]) -> tuple[Ints, Ints]:
    """The results of all calls, and where those of each begin."""
    results = np.array([each for call in kinds for each in call.results], np.int64)
    return results, np.cumsum([0, *(len(call.results) for call in kinds)], dtype=np.int64)


def script_to(node: int, parents: Nodes, given: Ints) -> list[int]:
    """The results that lead to a node. The first is that of the start, which no rule asks for."""
    script = []
    while parents[node] >= 0:
        script.append(int(given[node]))
        node = parents[node]
    return script[::-1]
