"""A point's graph, solved for its players."""

import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from balance.dice.choices import Player
from balance.engine.compiler.layout import Floats, Nodes
from balance.engine.exact.odds import Unsolvable
from balance.engine.exact.pools import Reach
from balance.engine.graph import compiled_search
from balance.engine.graph.arrays import Graph, Policy, results_table
from balance.engine.graph.compiled_search import TooManyStates
from balance.engine.graph.exploring import explore
from balance.engine.graph.flow import NEVER_ENDS, UNSETTLED, Flow, spread
from balance.engine.graph.keeping import kept
from balance.engine.graph.running import Ticker, new_meter, run
from balance.engine.graph.seated import SeatedGraph
from balance.engine.graph.values import settle
from balance.engine.outcomes import Outcome
from balance.engine.play import Play

CUTOFF = 1e-13  # of one exploding throw
_ROUNDING, _WORST_ERROR = 1e-12, 1e-6


@dataclass(frozen=True, eq=False)
class GraphSolution:
    shares: Floats  # with `shares_at`, as in `Policy`
    shares_at: Nodes
    mixes: Floats  # of the rounds of secret choices
    values: Floats  # of each node to player 0, but for those inside a round; none unless a player is `best`
    visits: Floats  # of each node in a game, on average
    chances: dict[Outcome, float]
    error: float  # bounds that of each chance, and how far the play may fall short, as a part of the scores' range
    beyond: float  # bounds the chance that a game has an exploding die that is cut off


@dataclass(frozen=True, eq=False)
class SolvedGraph(GraphSolution):
    """The two are kept apart, since one graph serves several kinds of player."""

    graph: Graph
    policy: Policy


def solution_of(play: Play, whole: bool = False, check: Callable[[], None] = lambda: None) -> SolvedGraph:
    """Raises `Unsolvable`, or whatever the rule raises. With `whole`, even options that nobody takes are followed."""
    players = play.players
    closed = sum((kind is Player.USUAL) << seat for seat, kind in enumerate(players.kinds))
    closed = 0 if whole or players.ban else closed

    def explored() -> Graph | TooManyStates:
        try:
            return explore(play, closed, Reach(CUTOFF, check))
        except TooManyStates as refusal:  # which is kept too, so that it comes at once the next time
            return TooManyStates(str(refusal))

    graph = kept(play, ("graph", closed, compiled_search.MOST_STATES), explored)
    if isinstance(graph, TooManyStates):
        raise graph
    kinds = [min(kind, Player.LOOKAHEAD) for kind in players.kinds]
    played = kinds, players.ban, players.aim, players.seats if players.returns_winner else 0
    found = kept(play, ("solution", closed, played), lambda: _solved(play, graph), on_disk=not players.ban)
    edges = graph.first, graph.targets, graph.calls, *results_table(graph.kinds)
    policy = Policy(int(graph.targets[-1]), *edges, found.shares, found.shares_at)
    return SolvedGraph(**vars(found), graph=graph, policy=policy)


def _solved(play: Play, graph: Graph) -> GraphSolution:
    seated, ticker, game = SeatedGraph(graph, play), Ticker(play.name), None
    if seated.has_best:
        run(settle, game := seated.game(), ticker, "finding the best play")
        seated.take_mixes(game)
    arriving, visits, lost = np.zeros(len(graph)), np.zeros(len(graph)), np.zeros(2)
    arriving[-1], shares, leaves = 1, np.array(seated.shares), np.zeros(len(graph), np.int32)
    held = graph.first, graph.targets, graph.ends, len(graph.ends), new_meter(), shares, seated.shares_at
    run(spread, Flow(*held, arriving, visits, leaves, lost), ticker, "adding up the chances")

    by_call = np.bincount(graph.calls, visits, len(graph.kinds))
    chances = defaultdict[Outcome, float](float, {None: float(lost[NEVER_ENDS])})
    for call, chance in zip(graph.kinds, by_call.tolist()):
        chances[call.outcome] += 0 if call.results else chance
    error = _ROUNDING + float(lost[UNSETTLED])
    if game:
        ending = [not call.results for call in graph.kinds]
        score = by_call[ending] @ game.worths[ending] + lost[NEVER_ENDS] * game.undecided
        error += (max(game.upper[-1], score) - min(game.lower[-1], score)) / game.scale
    if error > _WORST_ERROR:
        raise Unsolvable("its players can put off the end for ever, in such a way that no best play could be found")
    beyond = math.fsum(call.beyond * chance for call, chance in zip(graph.kinds, by_call))
    mixes, values = (game.mixes, game.lower) if game else (np.zeros(0), np.zeros(0))
    possible = {each: p for each, p in chances.items() if p}
    return GraphSolution(shares, seated.shares_at, mixes, values, visits, possible, error, beyond)
