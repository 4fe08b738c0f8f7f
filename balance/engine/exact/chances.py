"""The exact odds of a point."""

import time
from decimal import ROUND_UP, Decimal
from fractions import Fraction

from balance import messages
from balance.engine.exact import UNDECIDED, Odds, Solver, Unsolvable
from balance.engine.exact.solver import TooSlow
from balance.engine.faults import rule_failed
from balance.engine.outcomes import Outcome
from balance.engine.play import Play
from balance.errors import BadInput

_SMALLER = (
    " A `dice.checkpoint()` at the top of each loop, or making a round of rolls a rule of its own, may bring it within"
    " reach."
)
_UNSHUFFLED = " Every order of a shuffled deck is a path, so `dice.draw` its cards as they are needed."
_AS_A_POOL = (
    " It rolls {} one die at a time, so every order of their faces is a path. If they are one pool, `dice.pool({}, {})`"
    " gives the faces sorted, in far fewer paths."
)
_SLOW_SECONDS = 1.0


class NoExactOdds(BadInput):
    """This point can be sampled, but not solved."""


def solve(play: Play, solver: Solver) -> dict[Outcome, Fraction]:
    """The chance of each possible outcome, in order."""
    if play.scenario:
        raise NoExactOdds(
            f"{play.name} is a whole game, which has no exact odds. Use `balance run {play.name}` to play it."
        )
    began = time.thread_time()
    try:
        odds = solver.solve(play.rule, play.arguments)
        weights: dict[Outcome, int] = {}
        for value, weight in zip(odds.values, odds.weights):
            outcome = None if value is UNDECIDED else play.shape.outcome(value)
            weights[outcome] = weights.get(outcome, 0) + weight
    except Unsolvable as reason:
        advice = _SMALLER if isinstance(reason, TooSlow) and not play.rule.table else ""
        advice = _UNSHUFFLED if advice and "shuffle" in play.rule.function.__code__.co_names else advice
        advice = advice and _as_a_pool(solver) + advice
        raise NoExactOdds(
            play.placed(f"{play.name} has no exact odds: {reason}.{advice} Use `balance run` to sample it instead.")
        ) from None
    except Exception as error:
        raise rule_failed(play, error) from error
    finally:
        play.outside_state.after_play()
    if solver.die_by_die and time.thread_time() - began > _SLOW_SECONDS:
        messages.note(f"{play.name} is slow to solve.{_as_a_pool(solver)}")
    if odds.beyond > solver.noted:
        solver.noted = odds.beyond
        messages.note(_cut_off(play, odds))
    return {outcome: Fraction(weights[outcome], odds.total) for outcome in play.shape.in_order(weights)}


def _as_a_pool(solver: Solver) -> str:
    return solver.die_by_die and _AS_A_POOL.format(solver.die_by_die, *solver.die_by_die.split("d"))


def _cut_off(play: Play, odds: Odds) -> str:
    digits = Decimal(odds.beyond).quantize(Decimal(10) ** (Decimal(odds.beyond).adjusted() - 1), ROUND_UP)
    return (
        f"{play.name}: an exploding die is cut off after {odds.depth} extra rolls, and its last roll stands. "
        f"The chance that lies beyond the cut-off is {float(digits):.2g}."
    )


def fraction_text(chance: Fraction) -> str:
    """Such as `7/64`. It goes through Decimal because `str` refuses an int of more than 4,300 digits."""
    numerator = f"{Decimal(chance.numerator):f}"
    return numerator if chance.denominator == 1 else f"{numerator}/{Decimal(chance.denominator):f}"
