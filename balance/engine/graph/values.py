"""Finds the value of every node, and the choices that attain it.

Components are taken in turn, last played first. Each is iterated from below and from above until the two meet, so the
error is known. Where a player can keep a loop going for ever, they would not meet: a bound is then brought in to the
best that can be had by leaving the loop, or by staying.
"""

from dataclasses import dataclass
from typing import Any

from balance.dice.choices import MOST_OPTIONS
from balance.dice.inlining import inline
from balance.engine.compiler.layout import Floats, Ints, Nodes
from balance.engine.graph.matrix_game import solve_matrix
from balance.engine.graph.running import NODES_DONE, WORK_LEFT

# What a call is to the solver. A round is secret choices made at the same time, and is solved at its first.
LOW, BY_CHANCE, HIGH, ENDING, ROUND, IN_ROUND = range(-1, 5)
CERTAIN = MOST_OPTIONS - 1  # `shares` begins with zeros that have a 1 here, so a pure choice is only an offset
_CLOSE, _STILL = 1e-10, 1e-14  # as parts of the range of the scores
_LEAST_STEP, _SHORT = 1e-11, 1e-5  # of a leap: the least that rounding does not blur, and how far it falls short
_HASTE = 1e-7
_MOST_SWEEPS = 1_000_000


@dataclass(frozen=True)
class StochasticGame:
    first: Nodes
    targets: Nodes
    calls: Nodes
    ends: Nodes
    components: int
    meter: Ints
    roles: Ints  # by call
    worths: Floats  # by call: of an ending, to player 0
    undecided: float  # the worth of a game that never ends
    scale: float
    tolerance: float
    shares: Floats  # as in `Policy`. For a choice that is still to be solved, 1 if the option is allowed
    shares_at: Nodes
    allowed_at: Ints  # by call
    # For each round, which its first node's `shares_at` names: a matrix, and the ways in which the round can end.
    rows: Nodes
    columns: Nodes
    mixes_at: Nodes
    mixes: Floats
    leaves_at: Nodes
    leaf_rows: Nodes
    leaf_columns: Nodes
    leaf_shares: Floats
    leaf_targets: Nodes
    # Room to work in.
    lower: Floats
    upper: Floats
    spare: Floats
    kept: Floats  # earlier bounds of the nodes of one component
    table: Floats
    labels: Nodes


def settle(game: StochasticGame) -> int:
    begin = 0
    for component in range(game.components):
        end = game.ends[component]
        _bound(game, begin, end)
        if game.meter[WORK_LEFT] < 0:
            return -1
        _decide(game, begin, end)
        game.meter[NODES_DONE] = begin = end
    return 0


@inline
def backed_up(game: StochasticGame, lower: Any, upper: Any, node: int) -> tuple[Any, Any]:
    """Bounds on a node's value, from those on the nodes that it leads to."""
    call, first, last = game.calls[node], game.first[node], game.first[node + 1]
    role, offset = game.roles[call], game.allowed_at[call] - first
    low = high = game.worths[call]
    if role == BY_CHANCE:
        for edge in range(first, last):
            share, target = game.shares[offset + edge], game.targets[edge]
            low, high = low + share * lower[target], high + share * upper[target]
    elif role == ROUND:
        low, high = (
            _round_value(game, lower, game.shares_at[node], 0),
            _round_value(game, upper, game.shares_at[node], 0),
        )
    elif role in (HIGH, LOW):  # whose `worths` are the worst that there is for the chooser
        for edge in range(first, last):
            if game.shares[offset + edge]:
                one, other = lower[game.targets[edge]], upper[game.targets[edge]]
                low, high = (max(low, one), max(high, other)) if role == HIGH else (min(low, one), min(high, other))
    return low, high


def _round_value(game: StochasticGame, values: Any, number: int, hurried_from: int) -> Any:
    """With `hurried_from`, undecided nodes from there on are worth a little nearer to a game that never ends."""
    rows, columns = game.rows[number], game.columns[number]
    for cell in range((rows + 1) * (columns + 1)):
        game.table[cell] = game.shares[0]
    for leaf in range(game.leaves_at[number], game.leaves_at[number + 1]):
        target = game.leaf_targets[leaf]
        value = values[target]
        if hurried_from and not _leads_out(game, hurried_from, target):
            value += _HASTE * (game.undecided - value)
        game.table[game.leaf_rows[leaf] * (columns + 1) + game.leaf_columns[leaf]] += game.leaf_shares[leaf] * value
    return solve_matrix(game.table, game.labels, rows, columns, game.mixes, game.mixes_at[number], game.tolerance)


def _bound(game: StochasticGame, begin: int, end: int) -> None:
    moved, ratio, leapt = 0.0, -1.0, False
    for sweep in range(1, _MOST_SWEEPS):
        before, earlier_ratio = moved, ratio
        gap, moved = _sweep(game, begin, end, leapt)
        game.meter[WORK_LEFT] -= 2 * (game.first[end] - game.first[begin])
        if gap <= _CLOSE * game.scale or game.meter[WORK_LEFT] < 0:
            return
        ratio = ratio if leapt or not before else moved / before
        is_steady = 0 < ratio < 1 and abs(ratio - earlier_ratio) < _SHORT * (1 - ratio)
        leapt = is_steady and not leapt and sweep + 1 < _MOST_SWEEPS
        if leapt:
            _leap(game, begin, end, ratio / (1 - ratio) * (1 - 10 * _SHORT))
        elif 0 <= moved <= _STILL * game.scale or (sweep >= 64 and sweep % 16 < 2):
            deflated = _deflate(game, game.upper, HIGH, begin, end) + _deflate(game, game.lower, LOW, begin, end)
            if 0 <= moved <= _STILL * game.scale and deflated <= _STILL * game.scale:
                return


@inline
def _sweep(game: StochasticGame, begin: int, end: int, leapt: bool) -> tuple[float, float]:
    """The widest gap that is left, and how far the bounds have moved in all; -1 if a leap is undone.

    A leap is sound if each bound that leapt still moves inwards, for then none of them can have passed the value.
    """
    lower, upper, gap, moved, is_sound = game.lower, game.upper, 0.0, 0.0, True
    for node in range(begin, end):
        if game.roles[game.calls[node]] != IN_ROUND:
            low, high = backed_up(game, lower, upper, node)
            at, old_low, old_high = 2 * (node - begin), lower[node], upper[node]
            if leapt:
                is_sound &= (low > old_low or old_low == game.kept[at]) and (
                    high < old_high or old_high == game.kept[at + 1]
                )
            else:
                game.kept[at], game.kept[at + 1] = old_low, old_high
            low, high = max(low, old_low), min(high, old_high)  # which keeps what deflation has won
            gap, moved = max(gap, high - low), moved + (low - old_low) + (old_high - high)
            lower[node], upper[node] = low, high
    if is_sound:
        return gap, moved
    for node in range(begin, end):
        lower[node], upper[node] = game.kept[2 * (node - begin)], game.kept[2 * (node - begin) + 1]
    return game.scale, -1.0


def _leap(game: StochasticGame, begin: int, end: int, steps: float) -> None:
    """Once each sweep moves by the same part of the one before, go nearly to where they would all lead."""
    for node in range(begin, end):
        at, low, high = 2 * (node - begin), game.lower[node], game.upper[node]
        rise, fall = low - game.kept[at], game.kept[at + 1] - high
        game.kept[at], game.kept[at + 1] = low, high
        if game.roles[game.calls[node]] != IN_ROUND:
            game.lower[node] += steps * rise if rise > _LEAST_STEP * game.scale else 0.0
            game.upper[node] -= steps * fall if fall > _LEAST_STEP * game.scale else 0.0


def _deflate(game: StochasticGame, bound: Floats, side: int, begin: int, end: int) -> float:
    """`side` can have no more than the best way out that it can force, or else a game that never ends."""
    for node in range(begin, end):
        game.spare[node] = min(side * bound[node], side * game.undecided)
    rising = True
    while rising:
        rising = False
        for node in range(begin, end):
            reach = min(_reach(game, bound, side, begin, node), side * bound[node])
            if reach > game.spare[node]:
                game.spare[node], rising = reach, True
        game.meter[WORK_LEFT] -= game.first[end] - game.first[begin]
    moved = 0.0
    for node in range(begin, end):
        if game.roles[game.calls[node]] != IN_ROUND:
            moved, bound[node] = max(moved, side * bound[node] - game.spare[node]), side * game.spare[node]
    return moved


def _reach(game: StochasticGame, bound: Floats, side: int, begin: int, node: int) -> float:
    """The best for `side` among what follows a node, where the other player avoids it and chance may help."""
    role, endless = game.roles[game.calls[node]], float("inf")
    if role == ROUND:
        number = game.shares_at[node]
        answers = game.columns[number] if side == HIGH else game.rows[number]
        for answer in range(answers):
            game.table[answer] = -endless
        for leaf in range(game.leaves_at[number], game.leaves_at[number + 1]):
            answer, target = game.leaf_columns[leaf] if side == HIGH else game.leaf_rows[leaf], game.leaf_targets[leaf]
            game.table[answer] = max(
                game.table[answer], game.spare[target] if target >= begin else side * bound[target]
            )
        for answer in range(answers):
            endless = min(endless, game.table[answer])
        return endless
    most, least, offset = -endless, endless, game.allowed_at[game.calls[node]] - game.first[node]
    for edge in range(game.first[node], game.first[node + 1]):
        if game.shares[offset + edge]:
            target = game.targets[edge]
            value = game.spare[target] if target >= begin else side * bound[target]
            most, least = max(most, value), min(least, value)
    return least if role == -side else most


def _decide(game: StochasticGame, begin: int, end: int) -> None:
    """An option that only keeps a won game going is as good as any by its value, so one that leads on is preferred."""
    for node in range(begin, end):
        game.spare[node] = 0.0
    left, urgency = end - begin, 0
    while left:
        before = left
        for node in range(begin, end):
            if not game.spare[node] and (_is_decided(game, begin, node, urgency) or urgency == 2):
                game.spare[node], left = 1.0, left - 1
        urgency = urgency + 1 if left == before else urgency * (urgency == 2)


def _leads_out(game: StochasticGame, begin: int, node: int) -> bool:
    return node < begin or game.spare[node] > 0


@inline
def _is_decided(game: StochasticGame, begin: int, node: int, urgency: int) -> bool:
    """Makes the node's choice, and says whether it leads on out of the component."""
    call, first = game.calls[node], game.first[node]
    role, offset = game.roles[call], game.allowed_at[call] - first
    if role == ROUND:
        number = game.shares_at[node]
        _round_value(game, game.lower, number, begin if urgency == 1 else 0)
        rows_at = game.mixes_at[number]
        for leaf in range(game.leaves_at[number], game.leaves_at[number + 1]):
            row, column = rows_at + game.leaf_rows[leaf], rows_at + game.rows[number] + game.leaf_columns[leaf]
            if game.mixes[row] * game.mixes[column] > 0 and _leads_out(game, begin, game.leaf_targets[leaf]):
                return True
        return False
    if role == BY_CHANCE:
        for edge in range(first, game.first[node + 1]):
            if game.shares[offset + edge] and _leads_out(game, begin, game.targets[edge]):
                return True
    if role not in (HIGH, LOW):
        return role != BY_CHANCE
    taken, onward, all_onward, slack = -1, -1, True, _STILL * game.scale
    for edge in range(first, game.first[node + 1]):
        target = game.targets[edge]
        shortfall = game.lower[node] - game.upper[target] if role == HIGH else game.lower[target] - game.upper[node]
        if game.shares[offset + edge] and shortfall <= slack:
            taken = edge if taken < 0 else taken
            onward = edge if onward < 0 and _leads_out(game, begin, target) else onward
            all_onward = all_onward and _leads_out(game, begin, target)
    game.shares_at[node] = CERTAIN - (max(taken if onward < 0 else onward, first) - first)
    would_stall = role * (game.undecided - game.lower[node]) > 2 * _CLOSE * game.scale
    return onward >= 0 and (all_onward or urgency > 0 or not would_stall)
