"""The options of a point whose graph can be solved."""

import math
from collections.abc import Callable

import numpy as np

from balance import messages
from balance.analysis.choices.edges import Edges, choice_nodes, shortfalls, times_reached
from balance.analysis.choices.options import OptionUse, banning, check_bans, own_score
from balance.analysis.evaluation.scores import Scored
from balance.dice.choices import Player
from balance.engine.chances import NoExactOdds, best_play
from balance.engine.graph.solution import SolvedGraph
from balance.engine.play import Play
from balance.engine.players.seating import Ban
from balance.engine.sampling.intervals import Estimate

_LEAST_GAP = 1e-9  # between two options, as a part of the range of the scores


def solved_options(play: Play, advance: Callable[[float], None]) -> list[OptionUse]:
    """Raises `NoExactOdds`. `advance` is told of progress, which comes to 1 in all."""
    scored, solution = own_score(play, 0), best_play(play, whole=True)
    worths = [scored.score.of(call.outcome) for call in solution.graph.kinds if not call.results and call.outcome]
    scale = max(worths, default=0) - min(worths, default=0) or 1.0
    options, worth_banning = _uses(play, solution, (_LEAST_GAP + solution.error) * scale)
    check_bans(play, worth_banning)
    for option in worth_banning:
        option.loss = _exactly(_loss(own_score(play, option.ban.player), solution, option, scale))
        advance(1 / len(worth_banning))
    advance(not worth_banning)
    return options


def _exactly(amount: float) -> Estimate:
    """Without the last digits, which rounding has blurred."""
    return Estimate.exactly(float(f"{amount:.11g}"))


def _loss(scored: Scored, free: SolvedGraph, option: OptionUse, scale: float) -> float:
    try:
        banned = best_play(banning(scored.play, option.ban))
    except NoExactOdds as error:
        messages.warn(f"The loss of {option.label} is left empty. Without it, {str(error).rpartition(' Use `')[0]}")
        return math.nan
    before, after = (sum(p * scored.score.of(end) for end, p in each.chances.items()) for each in (free, banned))
    doubt = (free.error + banned.error) * max(scale, abs(before))
    return 0.0 if abs(before - after) <= doubt else scored.sign * (before - after)


def _uses(play: Play, solution: SolvedGraph, least_gap: float) -> tuple[list[OptionUse], list[OptionUse]]:
    """Every option, with no loss yet, and those whose ban could change something."""
    graph, kinds = solution.graph, play.players.kinds
    labels, numbers, is_first, has_rivals = _by_result(solution)
    if not labels:
        return [], []
    edges = Edges.of(solution, choice_nodes(graph))
    visits = times_reached(solution)[edges.nodes]
    results = solution.policy.results_at[graph.calls[edges.nodes]] + edges.places
    numbers, is_first, has_rivals = numbers[results], is_first[results], has_rivals[results]
    players, is_taken = np.array([ban.player for ban in labels])[numbers], edges.shares > 0
    is_live = has_rivals & (visits > 0)

    def by_option(amounts: np.ndarray) -> list[float]:
        return np.bincount(numbers, amounts, len(labels)).tolist()

    def at_node(marks: np.ndarray) -> np.ndarray:
        return np.bincount(edges.rows, marks)[edges.rows] > 0

    # To any player but `best`, the options that it takes are right and the others worse.
    is_best, is_worse = np.array(kinds)[players] == Player.BEST, ~is_taken
    if is_best.any():
        is_worse = np.where(is_best, shortfalls(play, solution, edges, players) > least_gap, is_worse)
    is_mixed = at_node(is_taken & (numbers != _last_taken(edges, numbers)))
    matters = is_live & (at_node(is_worse) | is_mixed | ~is_best)
    is_right = matters & np.where(is_best, ~is_worse, is_taken)
    sure = by_option(is_right & ~is_mixed & (is_first | ~is_best))
    choices = {ban[:2]: n for n, ban in enumerate(labels)}
    choice_of = np.array([choices[ban[:2]] for ban in labels])
    states = np.bincount(choice_of[numbers], matters & (edges.places == 0), len(labels))[choice_of]

    # A `best` opponent may be kept from a state only by what would be played there, so that counts too.
    is_watched = np.array(
        [Player.BEST in kinds[:seat] + kinds[seat + 1 : play.players.seats] for seat in range(len(kinds))]
    )
    in_use = by_option(is_taken & has_rivals & (is_live | is_watched[players]))
    offered = by_option(np.where(is_first, visits, 0))
    taken = by_option(np.where(is_taken, visits, 0) * edges.shares)
    live, right, worse = by_option(is_live), by_option(is_right), by_option(is_live & is_worse)
    options = [
        OptionUse(
            ban, label, _exactly(offered[n]), _exactly(taken[n]), has_rivals=live[n] > 0,
            is_always_right=0 < states[n] <= sure[n], is_ever_right=right[n] > 0, is_ever_worse=worse[n] > 0,
        )
        for n, (ban, label) in enumerate(labels.items())
    ]  # fmt: skip
    return options, [option for option, used in zip(options, in_use) if used]


def _last_taken(edges: Edges, numbers: np.ndarray) -> np.ndarray:
    """For each edge, one option that is taken at its node."""
    taken, is_taken = np.zeros(edges.rows[-1] + 1, int), edges.shares > 0
    taken[edges.rows[is_taken]] = numbers[is_taken]
    return taken[edges.rows]


def _by_result(solution: SolvedGraph) -> tuple[dict[Ban, int | str], np.ndarray, np.ndarray, np.ndarray]:
    """The options. For each result of each call: its option's number, whether that is new, and if there are others."""
    labels, numbers = dict[Ban, int | str](), dict[Ban, int]()
    table = np.zeros((3, len(solution.policy.results)), int)
    for call, start in zip(solution.graph.kinds, solution.policy.results_at):
        if choice := call.choice:
            seen, has_rivals = set[Ban](), len(set(choice.options)) > 1
            for at, place in enumerate(call.results, start):
                ban = Ban(choice.site, choice.player, choice.options[place])
                table[:, at] = numbers.setdefault(ban, len(numbers)), ban not in seen, has_rivals
                labels[ban] = choice.labels[place]
                seen.add(ban)
    return labels, table[0], table[1] > 0, table[2] > 0
