"""The exact odds of a point."""

import contextlib
import math
import time
from collections.abc import Callable, Iterator
from decimal import ROUND_UP, Decimal
from fractions import Fraction
from typing import TYPE_CHECKING

from balance import messages
from balance.dice.choices import Player
from balance.engine.exact import UNDECIDED, Odds, Solver, Unsolvable
from balance.engine.exact.solver import TooSlow
from balance.engine.faults import rule_failed
from balance.engine.outcomes import Outcome
from balance.engine.play import Play
from balance.errors import BadInput

if TYPE_CHECKING:
    from balance.engine.graph.solution import SolvedGraph

_SMALLER = (
    " A `dice.checkpoint()` at the top of each loop, or making a round of rolls a rule of its own, may bring it within"
    " reach."
)
_UNSHUFFLED = " Every order of a shuffled deck is a path, so `dice.draw` its cards as they are needed."
_AS_A_POOL = (
    " It rolls {} one die at a time, so every order of their faces is a path. If they are one pool, `dice.pool({}, {})`"
    " gives the faces sorted, in far fewer paths."
)
_SAMPLE = " Use `balance run` to sample it instead."
_LOOK_AHEAD = " Use `balance run` with `lookahead`, which works at any size."
_SLOW_SECONDS, _SECONDS_BEFORE_THE_GRAPH = 1.0, 1.0


class NoExactOdds(BadInput):
    """This point can be sampled, but not solved."""


class ExactChances(dict[Outcome, Fraction]):
    """The chance of each possible outcome, in order. With an `error` they are floats, each within that of the truth."""

    error = 0.0
    beyond = 0.0  # bounds the chance of an exploding die that is cut off


def solve(play: Play, solver: Solver) -> ExactChances:
    if play.scenario:
        raise NoExactOdds(
            f"{play.name} is a whole game, which has no exact odds. Use `balance run {play.name}` to play it."
        )
    if Player.LOOKAHEAD in play.players.kinds:
        raise NoExactOdds(f"{play.name} has no exact odds with `lookahead`, which tries games at random.{_SAMPLE}")
    began = time.thread_time()
    with _explained(play, solver, "has no exact odds", _LOOK_AHEAD if play.players.think else _SAMPLE):
        found = _by_graph(play, solver) if play.players.think else _by_paths(play, solver)
    if solver.die_by_die and time.thread_time() - began > _SLOW_SECONDS:
        messages.note(f"{play.name} is slow to solve.{_as_a_pool(solver)}")
    chances = ExactChances({outcome: found[outcome] for outcome in play.shape.in_order(found)})
    chances.error, chances.beyond = found.error, found.beyond
    return chances


def best_play(play: Play, whole: bool = False, check: Callable[[], None] = lambda: None) -> "SolvedGraph":
    """The point's graph, solved for its players. `whole` and `check` are as for `solution_of`."""
    from balance.engine.graph.solution import solution_of

    with _explained(play, Solver(), "cannot be solved", _LOOK_AHEAD):
        return solution_of(play, whole, check)


@contextlib.contextmanager
def _explained(play: Play, solver: Solver, verdict: str, instead: str) -> Iterator[None]:
    try:
        yield
    except Unsolvable as reason:
        advice = _SMALLER if isinstance(reason, TooSlow) and not play.rule.table else ""
        advice = _UNSHUFFLED if advice and "shuffle" in play.rule.function.__code__.co_names else advice
        advice = advice and _as_a_pool(solver) + advice
        raise NoExactOdds(play.placed(f"{play.name} {verdict}: {reason}.{advice}{instead}")) from None
    except Exception as error:
        raise rule_failed(play, error) from error
    finally:
        play.outside_state.after_play()


def _by_paths(play: Play, solver: Solver) -> ExactChances:
    """Or by its graph, if there are too many. A rule with choices has a limit on its states, and none on time."""
    allowed, has_choices = solver.seconds, bool(play.players.sites)
    try:
        solver.seconds = min(allowed, _SECONDS_BEFORE_THE_GRAPH) if has_choices else allowed
        odds = solver.solve(play.rule, play.arguments, play.players.random)
    except Unsolvable as reason:
        solver.seconds = allowed
        is_large = isinstance(reason, TooSlow) and solver.met_checkpoints and not solver.die_by_die
        if solver.in_a_hurry or not (has_choices or is_large):
            raise
        try:
            return _by_graph(play, solver)
        except Unsolvable as other:
            raise (other if has_choices else reason) from None
    finally:
        solver.seconds = allowed
    if odds.beyond > solver.noted:
        solver.noted = odds.beyond
        messages.note(_cut_off(play, odds))
    weights: dict[Outcome, int] = {}
    for value, weight in zip(odds.values, odds.weights):
        outcome = None if value is UNDECIDED else play.shape.outcome(value)
        weights[outcome] = weights.get(outcome, 0) + weight
    chances = ExactChances({outcome: Fraction(weight, odds.total) for outcome, weight in weights.items()})
    chances.beyond = odds.beyond
    return chances


def _by_graph(play: Play, solver: Solver) -> ExactChances:
    from balance.engine.graph.in_fractions import in_fractions
    from balance.engine.graph.solution import solution_of

    is_timed = solver.in_a_hurry or not play.players.sites
    solution = solution_of(play, check=solver.timer() if is_timed else lambda: None)
    if solution.beyond:
        messages.note(f"{play.name}: exploding dice are cut off, with a chance under {_rounded_up(solution.beyond)}.")
    with contextlib.suppress(TooSlow):
        if play.players.sites and (fractions := in_fractions(play, solution, solver.timer())):
            chances = ExactChances(fractions)
            chances.beyond = solution.beyond
            return chances
    chances = ExactChances({outcome: Fraction(chance) for outcome, chance in solution.chances.items()})
    chances.error, chances.beyond = solution.error, solution.beyond
    bound = 10.0 ** math.ceil(math.log10(max(solution.error, 1e-9)))
    messages.note(f"{play.name} is solved in decimals, not fractions. No chance is out by more than {bound:.0e}.")
    return chances


def _rounded_up(chance: float) -> str:
    return f"{float(Decimal(chance).quantize(Decimal(10) ** (Decimal(chance).adjusted() - 1), ROUND_UP)):.2g}"


def _as_a_pool(solver: Solver) -> str:
    return solver.die_by_die and _AS_A_POOL.format(solver.die_by_die, *solver.die_by_die.split("d"))


def _cut_off(play: Play, odds: Odds) -> str:
    return (
        f"{play.name}: an exploding die is cut off after {odds.depth} extra rolls, and its last roll stands. "
        f"The chance that lies beyond the cut-off is {_rounded_up(odds.beyond)}."
    )


def fraction_text(chance: Fraction) -> str:
    """Such as `7/64`. It goes through Decimal because `str` refuses an int of more than 4,300 digits."""
    numerator = f"{Decimal(chance.numerator):f}"
    return numerator if chance.denominator == 1 else f"{numerator}/{Decimal(chance.denominator):f}"
