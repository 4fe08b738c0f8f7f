"""Numbers a graph's nodes by its strongly connected components, with Tarjan's method."""

from dataclasses import dataclass

import numpy as np

from balance.engine.compiler.layout import Ints, Nodes
from balance.engine.graph.arrays import FoundGraph, Graph
from balance.engine.graph.running import NODES_DONE, Ticker, new_meter, run


@dataclass(frozen=True)
class DepthFirst:
    first: Nodes
    targets: Nodes
    meter: Ints
    rank: Nodes  # 0 until a node is met, then the earliest that it leads back to, and at last ~ its new number
    waiting: Nodes  # nodes whose search is done, and whose component is not
    # For each step of the way to the node being searched: the node, its next edge, its first rank, and who waited then.
    path: Nodes
    next_edge: Nodes
    entered: Nodes
    waited: Nodes
    # What is found.
    order: Nodes
    ends: Nodes
    new_first: Nodes
    new_targets: Nodes


def in_components(graph: FoundGraph, ticker: Ticker) -> Graph:
    """Within a component a node comes after most of those that it leads to, which makes iteration converge sooner."""
    lists = (np.zeros(len(graph) + 1, np.int32) for _ in range(9))
    search = DepthFirst(graph.first, graph.targets, new_meter(), *lists, np.empty_like(graph.targets))  # type: ignore[call-arg]
    ends = search.ends[: run(_search, search, ticker, "finding its loops")].copy()
    order = search.order[:-1]
    renumbered = {"first": search.new_first, "targets": search.new_targets, "calls": graph.calls[order]}
    return Graph(**vars(graph) | renumbered, ends=ends, found_as=order)


def _search(held: DepthFirst) -> int:
    rank, first, targets = held.rank, held.first, held.targets
    depth = waiting = done = components = 0
    met = rank[0] = held.entered[0] = 1
    while depth >= 0:
        node, edge = held.path[depth], held.next_edge[depth]
        while edge < first[node + 1] and rank[targets[edge]]:
            if 0 < rank[targets[edge]] < rank[node]:
                rank[node] = rank[targets[edge]]
            edge += 1
        if edge < first[node + 1]:
            held.next_edge[depth] = edge
            depth, met, node = depth + 1, met + 1, targets[edge]
            rank[node] = held.entered[depth] = met
            held.path[depth], held.next_edge[depth], held.waited[depth] = node, first[node], waiting
            continue
        held.waiting[waiting], waiting = node, waiting + 1
        if rank[node] == held.entered[depth]:
            _close(held, held.waited[depth], waiting, done)
            done, waiting = done + waiting - held.waited[depth], held.waited[depth]
            held.ends[components], components = done, components + 1
            held.meter[NODES_DONE] = done
        depth -= 1
    return components


def _close(held: DepthFirst, begin: int, end: int, done: int) -> None:
    """Numbers the nodes of one component, and writes their edges while they are still at hand."""
    for at in range(begin, end):
        held.order[done + at - begin], held.rank[held.waiting[at]] = held.waiting[at], ~(done + at - begin)
    written = held.new_first[done]
    for number in range(done, done + end - begin):
        for edge in range(held.first[held.order[number]], held.first[held.order[number] + 1]):
            held.new_targets[written], written = ~held.rank[held.targets[edge]], written + 1
        held.new_first[number + 1] = written
