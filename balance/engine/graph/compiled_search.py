"""Finds a graph breadth first, by compiled code.

A node is reached again by playing its script from the start, so no state is ever stored or restored. Only its hash is
kept, of 96 bits: the chance that two of the most states allowed share one is under one in 10¹⁴. Python works out each
new kind of call, by the same exact odds as everywhere else.
"""

import threading
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np

from balance.dice.inlining import inline
from balance.engine.compiler import kernel
from balance.engine.compiler.layout import Image, Ints, Nodes, Unsupported
from balance.engine.exact.odds import Unsolvable
from balance.engine.exact.pools import Reach
from balance.engine.graph.arrays import Call, FoundGraph, script_to
from balance.engine.graph.probing import MOST_DEPTH, ProbingDice, PythonProbe, compiled_dice, mixed
from balance.engine.graph.running import Ticker
from balance.engine.play import Play
from balance.engine.sampling.options import usable_cores
from balance.engine.threads import Threads, result_of

MOST_STATES, MOST_EDGES, MOST_KINDS = 8_000_000, 64_000_000, 100_000
START = Call((0,), (1,))  # node 0, whose one edge leads to the rule's first call
_MOST_REPLAYED = 4 * 10**9  # calls of the dice, on the ways to all edges
_BATCH, _SPARE = 2**17, 2**19  # edges, and room for a batch with one large node at its end
_LOW = 2**32 - 1
_NODES, _KINDS = range(2)


class TooManyStates(Unsolvable):
    """The graph is past a limit."""


@dataclass(frozen=True)
class Frontier:
    """Nodes `begin` to `end`, all `depth` calls from the start, and what is known so far."""

    begin: int
    end: int
    depth: int
    first: Nodes
    targets: Nodes
    calls: Nodes
    parents: Nodes
    given: Ints
    results: Ints
    results_at: Ints
    examples: Nodes  # the first node with each kind of call
    counts: Ints
    hashes: Ints  # three for each edge, from edge number `base`: two of the state, and one of the call
    base: int
    path: Nodes  # the nodes that the script passes through
    # Open tables of two words a slot: a hash, and then another with the number in its low half.
    known: Ints
    slots: int
    outgrown: Ints
    outgrown_slots: int
    known_kinds: Ints


def search_compiled(play: Play, closed: int, reach: Reach) -> FoundGraph:
    """Raises `Unsupported` if compiled code cannot do it."""
    expand, enter = kernel.routine(_expand, ProbingDice, Frontier, play=play), kernel.routine(_enter, Frontier)
    image, probe, ticker = Image(play.arguments), PythonProbe(play, closed, reach), Ticker(play.name)
    arguments = image.copy()
    threads, own = usable_cores(), threading.local()
    frontier, kinds, replayed = _start(), [START], 0
    first, counts = frontier.first, frontier.counts

    def expanded(part: Frontier) -> Frontier:
        if not hasattr(own, "dice"):
            own.dice, own.path = compiled_dice(play, arguments.ctypes.data), _nodes(MOST_DEPTH + 2)
        if expand(own.dice, replace(part, path=own.path)) is None:
            # This raises the rule's own error, if it is one.
            PythonProbe(play, 0, reach).at_end_of(own.dice.script[: part.depth + 1].tolist())
            raise Unsupported("compiled code cannot hold its state, which is very long or has very large numbers")
        return part

    with Threads(threads) as pool:
        level_end = 1
        while frontier.end < counts[_NODES]:
            begin, depth = frontier.end, frontier.depth + (frontier.end == level_end)
            level_end = int(counts[_NODES]) if begin == level_end else level_end
            end = min(begin + 1 + int(np.searchsorted(first[begin + 1 : level_end], first[begin] + _BATCH)), level_end)
            edges, nodes = int(first[end] - first[begin]), int(counts[_NODES])
            replayed += edges * depth
            _check_size(nodes, int(first[nodes]), depth, replayed)
            reach.check()
            frontier = _with_room(frontier, nodes + edges, begin=begin, end=end, depth=depth, base=int(first[begin]))
            if edges * depth < 20_000:
                parts: Iterable[Frontier] = [expanded(frontier)]
            else:  # each part is entered while later ones are still being played
                cuts = np.linspace(begin, end, 2 * threads + 1).astype(int).tolist()
                parts = map(
                    result_of, [pool.submit(expanded, replace(frontier, begin=a, end=b)) for a, b in pairwise(cuts)]
                )
            for part in parts:
                enter(part if part.begin == begin else replace(part, outgrown_slots=0))
            if counts[_KINDS] > MOST_KINDS:
                raise TooManyStates(f"it is past the limit of {MOST_KINDS:,} different rolls, choices and outcomes")
            for node in frontier.examples[len(kinds) : counts[_KINDS]]:
                kinds.append(probe.at_end_of(script_to(node, frontier.parents, frontier.given)))
                frontier = _with_results(frontier, len(kinds) - 1, kinds[-1].results)
                reach.check()
            calls = frontier.calls[nodes : counts[_NODES]]
            ends = first[nodes] + np.cumsum(frontier.results_at[calls + 1] - frontier.results_at[calls])
            first[nodes + 1 : counts[_NODES] + 1] = np.minimum(ends, MOST_EDGES + 1)
            ticker.say(f"{counts[_NODES]:,} states so far")
    nodes = int(counts[_NODES])
    calls, parents, given = frontier.calls[:nodes], frontier.parents[:nodes], frontier.given[:nodes]
    return FoundGraph(first[: nodes + 1], frontier.targets[: first[nodes]], calls, kinds, parents, given, True)


def _check_size(nodes: int, edges: int, depth: int, replayed: int) -> None:
    if nodes > MOST_STATES or edges > MOST_EDGES:
        raise TooManyStates(f"it is past the limit of {MOST_STATES:,} states, or {MOST_EDGES:,} steps between them")
    if depth > MOST_DEPTH or replayed > _MOST_REPLAYED:
        raise TooManyStates(f"it still has new states after {depth:,} rolls and choices, as when a count has no bound")


def _nodes(count: int) -> Nodes:
    """Memory that is never touched is never taken."""
    return np.zeros(count, np.int32)


def _ints(count: int) -> Ints:
    return np.zeros(count, np.int64)


def _start() -> Frontier:
    nodes = MOST_STATES + _SPARE
    frontier = Frontier(
        begin=0, end=0, depth=0, base=0, counts=np.ones(2, np.int64), hashes=_ints(3 * _SPARE), path=_nodes(0),
        first=_nodes(nodes), targets=_nodes(MOST_EDGES), calls=_nodes(nodes), parents=_nodes(nodes), given=_ints(nodes),
        results=_ints(1), results_at=_ints(MOST_KINDS + 2), examples=_nodes(MOST_KINDS + _SPARE),
        known=_ints(2**15), slots=2**14, outgrown=_ints(0), outgrown_slots=0, known_kinds=_ints(4 * _SPARE),
    )  # fmt: skip
    frontier.first[1], frontier.parents[0], frontier.results_at[1] = 1, -1, 1
    return frontier


def _with_room(frontier: Frontier, nodes: int, **changes: int) -> Frontier:
    if 3 * nodes < 2 * frontier.slots:
        return replace(frontier, outgrown=_ints(0), outgrown_slots=0, **changes)
    slots = min(4 << nodes.bit_length(), 2 * 2 ** MOST_STATES.bit_length())
    grown = {"outgrown": frontier.known, "outgrown_slots": frontier.slots, "known": _ints(2 * slots), "slots": slots}
    return replace(frontier, **grown, **changes)


def _with_results(frontier: Frontier, kind: int, results: tuple[int, ...]) -> Frontier:
    begin = frontier.results_at[kind]
    frontier.results_at[kind + 1] = end = begin + len(results)
    if end > len(frontier.results):
        frontier = replace(frontier, results=np.resize(frontier.results, 2 * end))
    frontier.results[begin:end] = results
    return frontier


def _load_script(dice: ProbingDice, node: int, depth: int, parents: Nodes, given: Ints, path: Nodes) -> None:
    """Neighbours share most of their way, so only the rest is written."""
    while depth > 0 and path[depth] != node:
        path[depth], dice.script[depth - 1] = node, given[node]
        prefetch(given, node + 16)  # each level is read in order, but there are more than the processor can follow
        prefetch(parents, node + 32)
        node, depth = parents[node], depth - 1


def _expand(dice: ProbingDice, frontier: Frontier) -> int:
    for step in range(frontier.depth + 1):  # the script's last entry was an edge's when this was one step shallower
        frontier.path[step] = -1
    dice.length = frontier.depth + 1
    for node in range(frontier.begin, frontier.end):
        _load_script(dice, node, frontier.depth, frontier.parents, frontier.given, frontier.path)
        offset = frontier.results_at[frontier.calls[node]] - frontier.first[node]
        for edge in range(frontier.first[node], frontier.first[node + 1]):
            dice.script[frontier.depth] = frontier.results[offset + edge]
            dice._probe()
            # No one may tell apart what led to a joined choice, so each way to it has its own node.
            dice._remember(edge + 1 if dice.joins else 0, 0)
            at = 3 * (edge - frontier.base)
            frontier.hashes[at], frontier.hashes[at + 1] = mixed(dice.one + dice.other, 0), mixed(dice.other, 1)
            frontier.hashes[at + 2] = dice.asked
    return 0


def _enter(frontier: Frontier) -> int:
    known, slots, hashes, counts = frontier.known, frontier.slots, frontier.hashes, frontier.counts
    for slot in range(frontier.outgrown_slots):
        one, other = frontier.outgrown[2 * slot], frontier.outgrown[2 * slot + 1]
        if other:
            _number(known, slots, one, other, other & _LOW)
    for node in range(frontier.begin, frontier.end):
        offset = frontier.results_at[frontier.calls[node]] - frontier.first[node]
        for edge in range(frontier.first[node], frontier.first[node + 1]):
            at = 3 * (edge - frontier.base)
            prefetch(known, 2 * (hashes[at + 3 * 32] & slots - 1))
            frontier.targets[edge] = target = _number(known, slots, hashes[at], hashes[at + 1], counts[_NODES])
            if target == counts[_NODES]:
                counts[_NODES] += 1
                frontier.parents[target], frontier.given[target] = node, frontier.results[offset + edge]
                frontier.calls[target] = kind = _number(
                    frontier.known_kinds, 2 * _SPARE, hashes[at + 2], 0, counts[_KINDS]
                )
                if kind == counts[_KINDS]:
                    frontier.examples[kind] = target
                    counts[_KINDS] += 1
    return 0


def prefetch(_array: Any, _at: int) -> None:
    """Compiled, this has the processor fetch a word that will soon be needed."""


@inline
def _number(known: Ints, slots: int, one: int, other: int, unused: int) -> int:
    """The number that goes with two hashes, which is `unused` if they are new."""
    slot = one & slots - 1
    while known[2 * slot + 1]:
        if known[2 * slot] == one and (known[2 * slot + 1] ^ other) & ~_LOW == 0:
            return known[2 * slot + 1] & _LOW
        slot = slot + 1 & slots - 1
    known[2 * slot], known[2 * slot + 1] = one, other & ~_LOW | unused
    return unused
