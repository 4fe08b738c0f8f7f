"""Solves a table of payoffs in which the row player wants high numbers and the column player low ones.

Every function but `solve` looks from the row player's seat. `opposed` gives the table from the other one.
"""

from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

TOLERANCE = 1e-7  # payoffs that are closer than this, as a share of their range, count as equal
_TIGHT = {"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10}
_LARGEST_DENOMINATOR = 10**7


class Solution(NamedTuple):
    value: float
    mixes: tuple[np.ndarray, np.ndarray]  # the row player's and the column player's


def opposed(payoffs: np.ndarray) -> np.ndarray:
    return -payoffs.T


def solve(payoffs: np.ndarray) -> Solution:
    """One equilibrium. The column player's mix is the dual of the row player's programme."""
    rows, columns = payoffs.shape
    floor = np.hstack([-_scaled(payoffs).T, np.ones((columns, 1))])  # no column holds the mix under the value
    found = _minimise([0] * rows + [-1], floor, np.zeros(columns), [1] * rows + [0])
    ours, theirs = _tidied(found.x[:rows]), _tidied(-found.ineqlin.marginals)
    if rows == columns and np.ptp(_scaled(payoffs) + _scaled(payoffs).T) < 1e-12:
        theirs = ours  # the seats are alike, so of several equilibria both are told the same one
    return Solution(float(ours @ payoffs @ theirs), (ours, theirs))


def share_ranges(payoffs: np.ndarray, ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
    """The least and the most that each row is played, over all equilibria. `ours` and `theirs` are one of them."""
    scaled = _scaled(payoffs)
    earned = scaled @ theirs
    replies = np.flatnonzero((earned >= earned.max() - TOLERANCE) | (ours > 0))  # no equilibrium plays any other
    ranges = np.column_stack([ours, ours])
    # Each column that is played holds every equilibrium to the value, and enough such equations leave one point.
    equations = np.column_stack([scaled[replies][:, theirs > 0], np.ones(len(replies))])
    if np.linalg.matrix_rank(equations, 10 * TOLERANCE) == len(replies):
        return ranges
    floor = np.full(payoffs.shape[1], (ours @ scaled).min())
    for row, aim in zip(replies, np.eye(len(replies))):
        for end, way in enumerate((1, -1)):
            share = _minimise(way * aim, -scaled[replies].T, -floor, np.ones(len(replies))).x @ aim
            if abs(share - ours[row]) > 10 * TOLERANCE:
                ranges[row, end] = round(max(share, 0.0), 9)
    return ranges


def dominating_mix(payoffs: np.ndarray, row: int) -> np.ndarray | None:
    """A mix of the other rows that never does worse than `row` and sometimes does better, if there is one."""
    scaled = _scaled(payoffs)
    gains = scaled - scaled[row]
    never_worse = (gains.min(axis=1) >= 0) & (gains.max(axis=1) > TOLERANCE)
    if never_worse.any():
        return np.eye(len(gains))[np.where(never_worse, gains.min(axis=1), -1).argmax()]
    others = np.delete(gains, row, axis=0)
    if (others < 0).all(axis=0).any():  # it is the one best reply to some column
        return None
    widest = solve(others)
    if widest.value > TOLERANCE:
        return np.insert(widest.mixes[0], row, 0)
    mix = _minimise(-gains.sum(axis=1), -gains.T, np.zeros(gains.shape[1]), np.ones(len(gains))).x
    return _tidied(mix) if (mix @ gains).max() > 10 * TOLERANCE else None


def as_fractions(payoffs: np.ndarray, solution: Solution) -> list[list[Fraction]] | None:
    """Both mixes as fractions, if exact arithmetic proves that the nearest simple ones are an equilibrium."""
    ours, theirs = ([Fraction(p).limit_denominator(_LARGEST_DENOMINATOR) for p in mix] for mix in solution.mixes)
    is_proven = sum(ours) == sum(theirs) == 1 and (ours @ payoffs).min() == (payoffs @ theirs).max()
    return [ours, theirs] if is_proven else None


def _scaled(payoffs: np.ndarray) -> np.ndarray:
    return (payoffs - payoffs.min()) / (np.ptp(payoffs) or 1)


def _tidied(mix: np.ndarray) -> np.ndarray:
    mix = np.where(mix > 1e-10, mix, 0.0)
    return mix / mix.sum()


def _minimise(costs: Any, limited: np.ndarray, limits: np.ndarray, shares: Any) -> Any:
    """Over unknowns of at least 0, with `limited @ x <= limits` and `shares @ x == 1`."""
    from scipy.optimize import linprog

    for slack in (0.0, 1e-10, 1e-8):  # rounding can make a face that is a single point look empty
        found = linprog(costs, limited, limits + slack, [shares], [1], method="highs-ds", options=_TIGHT)
        if found.success:
            return found
    raise ArithmeticError(f"The payoffs could not be solved: {found.message}")
