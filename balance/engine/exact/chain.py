"""Where a Markov chain ends, in whole numbers."""

import heapq
import math
from collections import defaultdict
from collections.abc import Callable
from fractions import Fraction

# The weights of a state's successors. States count from 0, the start; endings are negative.
Row = dict[int, int]


def absorb(rows: list[Row], never: int, check: Callable[[], None]) -> Row:
    """The weight of each ending. A state with no way out goes to the ending `never`. `check` may stop the work."""
    if len(rows) == 1 and 0 not in rows[0]:
        return rows[0]
    order = _forward_order(rows)
    _lead_forwards(rows, order, never, check)

    # A path meets each depth at most once, so the product of each depth's denominators divides every share evenly.
    depth = dict.fromkeys(order, 0)
    denominators: defaultdict[int, set[int]] = defaultdict(set)
    for state in order:
        denominators[depth[state]].add(sum(rows[state].values()))
        deeper = depth[state] + 1
        for target in rows[state]:
            if target >= 0 and depth[target] < deeper:
                depth[target] = deeper
    mass = defaultdict(int, {0: 1})
    for each in denominators.values():
        check()
        mass[0] *= math.lcm(*each)
    for state in order:
        check()
        share = mass.pop(state, 0) // sum(rows[state].values())
        for target, weight in rows[state].items():
            mass[target] += share * weight
    return mass


def expectations(
    rows: list[Row], never: int, worth: Callable[[int], Fraction], check: Callable[[], None]
) -> list[Fraction]:
    """What each state is worth on average, given the worth of each ending."""
    _lead_forwards(rows, list(reversed(range(len(rows)))), never, check)
    values: list[Fraction] = []
    for row in rows:
        total = sum((values[target] if target >= 0 else worth(target)) * weight for target, weight in row.items())
        values.append(Fraction(total, sum(row.values())))
    return values


def _lead_forwards(rows: list[Row], order: list[int], never: int, check: Callable[[], None]) -> None:
    rank = {state: place for place, state in enumerate(order)}
    for state in order:
        rows[state] = _without_returns(state, rows, rank, check) or {never: 1}


def _forward_order(rows: list[Row]) -> list[int]:
    """Reverse postorder, in which a step leads backwards only if it closes a cycle."""
    finished, seen, stack = [], {0}, [(0, iter(rows[0]))]
    while stack:
        for target in stack[-1][1]:
            if target >= 0 and target not in seen:
                seen.add(target)
                stack.append((target, iter(rows[target])))
                break
        else:
            finished.append(stack.pop()[0])
    return finished[::-1]


def _without_returns(state: int, rows: list[Row], rank: dict[int, int], check: Callable[[], None]) -> Row:
    """Replace each step to an earlier state by that state's own steps, which already lead only forwards."""
    row, here = rows[state], rank[state]
    earlier = [(rank[target], target) for target in row if target >= 0 and rank[target] < here]
    heapq.heapify(earlier)
    while earlier:
        check()
        _, back = heapq.heappop(earlier)
        weight, onward = row.pop(back), rows[back]
        scale = sum(onward.values())
        row = {target: each * scale for target, each in row.items()}
        for target, each in onward.items():
            if target not in row and target >= 0 and rank[target] < here:
                heapq.heappush(earlier, (rank[target], target))
            row[target] = row.get(target, 0) + weight * each
        row = _reduced(row)
    row.pop(state, None)  # staying put only delays the next step
    return _reduced(row)


def _reduced(row: Row) -> Row:
    common = math.gcd(*row.values())
    return row if common == 1 else {target: weight // common for target, weight in row.items()}
