"""A solved graph as flat arrays: each option at each state, and how often each state is reached."""

from dataclasses import dataclass

import numpy as np

from balance.engine.graph.arrays import Graph
from balance.engine.graph.rounds import Round
from balance.engine.graph.seated import SeatedGraph
from balance.engine.graph.solution import SolvedGraph
from balance.engine.play import Play


@dataclass(frozen=True)
class Edges:
    """Those that leave some nodes, in the nodes' order."""

    rows: np.ndarray  # the node's place among those asked for
    nodes: np.ndarray
    places: np.ndarray  # among its node's edges
    targets: np.ndarray
    shares: np.ndarray

    @classmethod
    def of(cls, solution: SolvedGraph, nodes: np.ndarray) -> "Edges":
        graph, policy = solution.graph, solution.policy
        rows, places = runs_of(np.diff(graph.first)[nodes])
        owners = nodes[rows]
        targets, shares = graph.targets[graph.first[owners] + places], policy.shares[policy.shares_at[owners] + places]
        return cls(rows, owners, places, targets, shares)


def runs_of(lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For runs of these lengths, laid end to end: the run of each item, and its place in that run."""
    runs = np.repeat(np.arange(len(lengths)), lengths)
    return runs, np.arange(len(runs)) - (np.cumsum(lengths) - lengths)[runs]


def choice_nodes(graph: Graph, site: int | None = None) -> np.ndarray:
    wanted = [bool(call.choice and site in (None, call.choice.site)) for call in graph.kinds]
    return np.flatnonzero(np.array(wanted)[graph.calls])


def times_reached(solution: SolvedGraph) -> np.ndarray:
    """Each node's visits in a game. The solution stops counting where a component cannot be left; this goes on."""
    if not solution.chances.get(None):
        return solution.visits
    from scipy import sparse
    from scipy.sparse import csgraph, linalg

    graph, size = solution.graph, len(solution.graph)
    edges = Edges.of(solution, np.arange(size))
    steps = sparse.csr_array((edges.shares, (edges.nodes, edges.targets)), (size, size))
    steps.eliminate_zeros()
    sources, targets = steps.nonzero()
    components = np.searchsorted(graph.ends, np.arange(size), "right")
    exits = np.union1d(sources[components[sources] != components[targets]], np.flatnonzero(np.diff(graph.first) == 0))
    is_stuck = np.isinf(csgraph.dijkstra(steps.T, indices=exits, min_only=True)) if len(exits) else np.ones(size, bool)
    is_stuck &= np.isfinite(csgraph.dijkstra(steps, indices=size - 1))
    loops = csgraph.connected_components(steps, connection="strong")[1]
    is_left = np.isin(loops, loops[sources[loops[sources] != loops[targets]]])
    visits, passing = solution.visits.copy(), np.flatnonzero(is_stuck & is_left)
    if len(passing):
        onward = sparse.identity(len(passing), format="csc") - steps[passing][:, passing].T
        visits[passing] = linalg.spsolve(onward, visits[passing])
    visits[is_stuck & ~is_left] = np.inf
    return visits


def shortfalls(play: Play, solution: SolvedGraph, edges: Edges, players: np.ndarray) -> np.ndarray:
    """How much less each edge is worth to a `best` chooser than the best at its node. `players` is by edge."""
    worths = np.where(players, -1, 1) * solution.values[edges.targets]
    starts = np.flatnonzero(edges.places == 0)
    if any(call.choice and call.choice.secret for call in solution.graph.kinds):
        seated, start_of = SeatedGraph(solution.graph, play), dict(zip(edges.nodes[starts], starts))
        mixes_at = seated.game().mixes_at
        for each, at in zip(seated.rounds, mixes_at):
            if members := [member for member in each.members if member[0] in start_of]:
                replies = _replies(each, solution.mixes[at:], solution.values)
                for node, player, run in members:
                    for place in range(solution.graph.first[node + 1] - solution.graph.first[node]):
                        worths[start_of[node] + place] = replies[player][(*run, place)]
    return np.maximum.reduceat(worths, starts)[edges.rows] - worths


def _replies(secret: Round, mixes: np.ndarray, values: np.ndarray) -> list[dict[tuple[int, ...], float]]:
    """For each player: the most that it can get against the other's mix, by how its own choices begin."""
    table = np.zeros((rows := len(secret.runs[0]), columns := len(secret.runs[1])))
    for leaf in secret.leaves:
        table[leaf.row, leaf.column] += leaf.share * values[leaf.target]
    replies: list[dict[tuple[int, ...], float]] = [{}, {}]
    for best, runs, worths in zip(replies, secret.runs, (table @ mixes[rows : rows + columns], -mixes[:rows] @ table)):
        for worth, run in sorted(zip(worths, runs)):
            best |= {run[: length + 1]: worth for length in range(len(run))}
    return replies
