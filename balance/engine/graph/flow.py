"""How often each node is visited, once every choice has its chances."""

from dataclasses import dataclass

from balance.dice.inlining import inline
from balance.engine.compiler.layout import Floats, Ints, Nodes
from balance.engine.graph.running import NODES_DONE, WORK_LEFT

NEVER_ENDS, UNSETTLED = range(2)
_SETTLED = 1e-12  # of what entered a component


@dataclass(frozen=True)
class Flow:
    first: Nodes
    targets: Nodes
    ends: Nodes
    components: int
    meter: Ints
    shares: Floats
    shares_at: Nodes
    arriving: Floats  # the chance that waits at each node, at first 1 at the start
    visits: Floats  # in a game, on average. A loop that is never left counts as visited once
    leaves: Nodes  # whether a node can lead out of its component
    lost: Floats


def spread(flow: Flow) -> int:
    for component in range(flow.components - 1, -1, -1):
        begin, end = flow.ends[component - 1] if component else 0, flow.ends[component]
        entered = waiting = _waiting(flow, begin, end)
        if entered:
            _find_ways_out(flow, begin, end)
        while waiting > _SETTLED * entered:
            for node in range(end - 1, begin - 1, -1):
                if flow.arriving[node]:
                    _pass_on(flow, node)
            waiting = _waiting(flow, begin, end)
            flow.meter[WORK_LEFT] -= flow.first[end] - flow.first[begin]
            if flow.meter[WORK_LEFT] < 0:
                return -1
        flow.lost[UNSETTLED] += waiting
        flow.meter[NODES_DONE] += end - begin
    return 0


def _waiting(flow: Flow, begin: int, end: int) -> float:
    total = 0.0
    for node in range(begin, end):
        total += flow.arriving[node]
    return total


def _find_ways_out(flow: Flow, begin: int, end: int) -> None:
    growing = True
    while growing:
        growing = False
        for node in range(begin, end):
            first, last = flow.first[node], flow.first[node + 1]
            if first == last:
                flow.leaves[node] = 1
            for edge in range(first, first if flow.leaves[node] else last):
                target = flow.targets[edge]
                if flow.shares[flow.shares_at[node] + edge - first] and (target < begin or flow.leaves[target]):
                    flow.leaves[node], growing = 1, True


@inline
def _pass_on(flow: Flow, node: int) -> None:
    chance, flow.arriving[node] = flow.arriving[node], 0.0
    flow.visits[node] += chance
    if not flow.leaves[node]:
        flow.lost[NEVER_ENDS] += chance
        return
    offset = flow.shares_at[node] - flow.first[node]
    for edge in range(flow.first[node], flow.first[node + 1]):
        flow.arriving[flow.targets[edge]] += chance * flow.shares[offset + edge]
