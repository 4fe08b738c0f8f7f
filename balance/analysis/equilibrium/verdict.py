"""An equilibrium, in plain words."""

import math
from collections.abc import Sequence

import numpy as np

from balance import wording
from balance.analysis.equilibrium.strategies import Advice, Equilibrium
from balance.contract.seats import Seats
from balance.contract.settings import spelled
from balance.engine.sampling.intervals import Estimate
from balance.engine.score import Score

_NEVER = ("dominated", "unused")
_SHAKY = 0.1  # a share that noise could move further than this is not yet advice


def verdict(answer: Equilibrium, score: Score, seats: Seats) -> str:
    value = answer.value
    worth = f"With good play the {score.title} is {wording.estimated(value, score.is_share)}"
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
    return wording.sentences(f"{worth}{_fairness(value, score, seats)}.", *said, doubt, wording.caveat(seats))


def _fairness(value: Estimate, score: Score, seats: Seats) -> str:
    if not (seats.on_table and score.is_contest):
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


def overview(answers: Sequence[tuple[str, Equilibrium]], score: Score, seats: Seats) -> str:
    """Each answer comes with its place in the grid."""
    ends = [pick(answers, key=lambda each: each[1].value.value) for pick in (min, max)]
    low, high = (wording.amount(each.value.value, score.is_share) for _, each in ends)
    between = f"runs from {low} (at {ends[0][0]}) to {high} (at {ends[1][0]})"
    span = f"is {low} at every point" if low == high else between
    several = [where for where, each in answers if not each.unique]
    return wording.sentences(
        f"With good play the {score.title} {span}.",
        f"The equilibrium is not unique at {wording.shortlist(several, 3)}." if several else "",
        "" if several or ends[0][1].value.games else "Each equilibrium is unique.",
        wording.caveat(seats),
    )
