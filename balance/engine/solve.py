"""The exact odds of a point."""

from decimal import Decimal
from fractions import Fraction

from balance.engine.exact import UNDECIDED, Solver, Unsolvable
from balance.engine.faults import rule_failed
from balance.engine.outcomes import Outcome
from balance.engine.play import Play
from balance.errors import BadInput


class NoExactOdds(BadInput):
    """This point can be sampled, but not solved."""


def solve(play: Play, solver: Solver) -> dict[Outcome, Fraction]:
    """The chance of each possible outcome, in order."""
    if play.scenario:
        raise NoExactOdds(
            f"{play.name} is a whole game, which has no exact odds. Use `balance run {play.name}` to play it."
        )
    try:
        odds = solver.solve(play.rule, play.arguments)
        weights: dict[Outcome, int] = {}
        for value, weight in zip(odds.values, odds.weights):
            outcome = None if value is UNDECIDED else play.shape.outcome(value)
            weights[outcome] = weights.get(outcome, 0) + weight
    except Unsolvable as reason:
        raise NoExactOdds(f"{play.name} has no exact odds: {reason}. Use `balance run` to sample it instead.") from None
    except Exception as error:
        raise rule_failed(play, error) from error
    return {outcome: Fraction(weights[outcome], odds.total) for outcome in play.shape.in_order(weights)}


def fraction_text(chance: Fraction) -> str:
    """Such as `7/64`. It goes through Decimal because `str` refuses an int of more than 4,300 digits."""
    numerator = f"{Decimal(chance.numerator):f}"
    return numerator if chance.denominator == 1 else f"{numerator}/{Decimal(chance.denominator):f}"
