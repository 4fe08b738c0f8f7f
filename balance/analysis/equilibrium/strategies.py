"""What a table of payoffs tells each player to do, in numbers and in words."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from balance import wording
from balance.analysis.equilibrium import zero_sum
from balance.analysis.equilibrium.payoffs import Payoffs
from balance.analysis.evaluation.scores import Scored
from balance.contract.seats import Seats
from balance.contract.settings import spelled
from balance.engine.sampling.intervals import Estimate

_NEVER = ("dominated", "unused")
_SHAKY = 0.1  # a share that noise could move further than this is not yet advice


@dataclass(frozen=True)
class Strategies:
    name: str
    labels: list[Any]
    values: list[dict[str, Any]]  # of each choice, for `Subject.at`
    seat: int | None  # 0 or 1, if the settings' names say whose they are


@dataclass(frozen=True)
class Advice:
    """What the solution says to one player, with an entry for each choice."""

    player: Strategies
    mix: np.ndarray
    ranges: np.ndarray  # of each share: over all equilibria or, if sampled, its 95% interval
    earned: np.ndarray  # the score against the other player's mix
    status: list[str]
    beaten_by: list[str]


@dataclass(frozen=True)
class Equilibrium:
    value: Estimate
    advice: list[Advice]
    unique: bool
    fractions: list[list[Fraction]] | None


def solved(payoffs: Payoffs, players: Sequence[Strategies], sign: int, seed: int) -> Equilibrium:
    """`sign` is -1 if the row player wants the score low."""
    table = sign * payoffs.scores
    solution = zero_sum.solve(table)
    exact = payoffs.fractions and [[sign * cell for cell in row] for row in payoffs.fractions]
    fractions = zero_sum.as_fractions(exact, solution) if exact else None
    mixes = [np.array(mix, float) for mix in fractions or solution.mixes]
    value = Estimate.exactly(mixes[0] @ payoffs.scores @ mixes[1])
    if fractions and exact:
        weighted = (p * q * cell for p, row in zip(fractions[0], exact) for q, cell in zip(fractions[1], row) if p * q)
        value = Estimate.exactly(sign * sum(weighted))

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
    return Equilibrium(value, advice, unique, fractions)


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


def verdict(answer: Equilibrium, base: Scored, seats: Seats) -> str:
    value = answer.value
    worth = f"With good play the {base.score.title} is {wording.estimated(value, base.score.is_share)}"
    shifts = max(float(np.abs(each.ranges - each.mix[:, None]).max()) for each in answer.advice) if value.games else 0
    plans = [(_plan(each, shifts > _SHAKY), _never(each)) for each in answer.advice]
    names = [each.player.name for each in answer.advice]
    if plans[0] == plans[1]:
        said = ["For both players, " + "; ".join(filter(None, plans[0])) + "."]
    else:
        said = [f"For {name}, " + "; ".join(filter(None, plan)) + "." for name, plan in zip(names, plans)]
    if not value.games:
        doubt = "This equilibrium is unique." if answer.unique else "It is not unique: other mixes do just as well."
    else:
        doubt = "Sampling noise is too small to change these choices."
        if shifts:
            advice = (
                ": the choices are close, and more games may part them" if shifts > _SHAKY and answer.unique else ""
            )
            doubt = f"Sampling noise could move a share by up to {math.ceil(shifts * 100)} points{advice}."
        if not answer.unique:
            doubt = f"It is not unique: other mixes did just as well in these games. {doubt}"
    return wording.sentences(f"{worth}{_fairness(value, base, seats)}.", *said, doubt, wording.caveat(seats))


def _fairness(value: Estimate, base: Scored, seats: Seats) -> str:
    if not (seats.on_table and base.score.title.startswith("score")):
        return ""
    if value.favoured is None:
        return ", so neither side is clearly favoured"
    return f", so the game favours {seats.names[value.favoured]}"


def _plan(advice: Advice, shaky: bool) -> str:
    played = [(label, share) for label, share in zip(advice.player.labels, advice.mix) if share > 0]
    if len(played) > 1:
        shares = wording.shortlist(f"{spelled(label)} ({share:.1%})" for label, share in played)
        return f"the best guess is to mix {shares}" if shaky else f"mix {shares}"
    only = spelled(played[0][0])
    if len(advice.status) > 1 and all(each in _NEVER for each in advice.status if each != "play"):
        return f"always pick {only}, which beats all the others"
    if others := [label for label, status in zip(advice.player.labels, advice.status) if status == "optional"]:
        return f"pick {only}, though {wording.shortlist(others)} can also be played"
    return f"the best guess is {only}" if shaky else f"always pick {only}"


def _never(advice: Advice) -> str:
    never = [label for label, status in zip(advice.player.labels, advice.status) if status in _NEVER]
    return f"{wording.shortlist(never)} {'is' if len(never) == 1 else 'are'} never worth picking" if never else ""


def overview(answers: Sequence[tuple[Estimate, bool, str]], base: Scored, seats: Seats) -> str:
    ends = [pick(answers, key=lambda each: each[0].value) for pick in (min, max)]
    low, high = (f"{wording.amount(value.value, base.score.is_share)} (at {where})" for value, _, where in ends)
    same = len({wording.amount(value.value, base.score.is_share) for value, _, _ in ends}) == 1
    span = f"is {low.partition(' ')[0]} at every point" if same else f"runs from {low} to {high}"
    several = [where for _, unique, where in answers if not unique]
    return wording.sentences(
        f"With good play the {base.score.title} {span}.",
        f"The equilibrium is not unique at {wording.shortlist(several, 3)}." if several else "",
        "" if several or ends[0][0].games else "Each equilibrium is unique.",
        wording.caveat(seats),
    )
