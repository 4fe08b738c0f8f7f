"""Each player's best mix of choices, and how sure it is."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from balance.analysis.equilibrium import zero_sum
from balance.analysis.equilibrium.payoffs import Payoffs
from balance.contract.settings import spelled
from balance.engine.sampling.intervals import Estimate


class Strategies(NamedTuple):
    name: str
    labels: list[Any]
    values: list[dict[str, Any]]  # of each choice, for `Subject.at`
    seat: int | None  # 0 or 1, if the settings' names say whose they are


class Advice(NamedTuple):
    """What the solution says to one player, with an entry for each choice."""

    player: Strategies
    mix: np.ndarray
    ranges: np.ndarray  # of each share: over all equilibria or, if sampled, its 95% interval
    earned: np.ndarray  # the score against the other player's mix
    status: list[str]
    beaten_by: list[str]


class Equilibrium(NamedTuple):
    value: Estimate
    advice: list[Advice]
    unique: bool
    fractions: list[list[Fraction]] | None
    payoffs: np.ndarray


def solved(payoffs: Payoffs, players: Sequence[Strategies], sign: int, seed: int) -> Equilibrium:
    """`sign` is -1 if the row player wants the score low."""
    table = sign * payoffs.scores
    solution = zero_sum.solve(table)
    fractions = None if payoffs.fractions is None else zero_sum.as_fractions(sign * payoffs.fractions, solution)
    mixes = [np.array(mix, float) for mix in fractions or solution.mixes]
    value = Estimate.exactly(mixes[0] @ payoffs.scores @ mixes[1])
    if fractions:
        value = Estimate.exactly(np.array(fractions[0]) @ payoffs.fractions @ fractions[1])

    redrawn = [sign * each for each in payoffs.redrawn(seed)]
    others = [zero_sum.solve(each) for each in redrawn]
    if payoffs.games is not None:
        low, high = _middle([sign * each.value for each in others], value.value)
        value = Estimate(value.value, float(low), float(high), int(payoffs.games.sum()))

    advice, unique = [], True
    for seat, player in enumerate(players):
        own, *likely = [table, *redrawn] if seat == 0 else map(zero_sum.opposed, [table, *redrawn])
        ranges = zero_sum.share_ranges(own, mixes[seat], mixes[1 - seat])
        unique &= bool((ranges[:, 0] == ranges[:, 1]).all())
        if others:
            low, high = _middle([each.mixes[seat] for each in others], mixes[seat])
            ranges = np.column_stack([np.minimum(low, ranges[:, 0]), np.maximum(high, ranges[:, 1])])
        earned = payoffs.scores @ mixes[1] if seat == 0 else mixes[0] @ payoffs.scores
        judged = [_judged(own, likely, n, mixes[seat][n], ranges[n, 1], player) for n in range(len(own))]
        advice.append(Advice(player, mixes[seat], ranges, earned, *map(list, zip(*judged))))
    return Equilibrium(value, advice, unique, fractions, payoffs.scores)


def _middle(redrawn: Sequence[Any], found: Any) -> tuple[Any, Any]:
    """The middle 95% of the redrawn answers, stretched if need be to hold the one that was found."""
    low, high = np.quantile(redrawn, [0.025, 0.975], axis=0, method="weibull")
    return np.minimum(low, found), np.maximum(high, found)


def _judged(
    table: np.ndarray, likely: Sequence[np.ndarray], choice: int, share: float, most: float, player: Strategies
) -> tuple[str, str]:
    """A choice's status, and what dominates it."""
    if most > 0:
        return "play" if share > 0 else "unsure" if likely else "optional", ""
    better = zero_sum.dominating_mix(table, choice)
    if better is None or (likely and np.mean([(better @ each > each[choice]).all() for each in likely]) < 0.95):
        return "unused", ""
    return "dominated", " + ".join(spelled(label) for label, part in zip(player.labels, better) if part > 0)
