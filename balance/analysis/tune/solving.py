"""The search where every score can be solved exactly."""

import bisect
import random
from fractions import Fraction
from typing import Any

from balance import messages
from balance.analysis.tune.space import Candidate, Gap, Goal, Space, Tuned
from balance.engine.chances import solve
from balance.engine.exact import Solver
from balance.engine.exact.odds import as_written
from balance.engine.sampling.intervals import Estimate
from balance.engine.score import score_of
from balance.errors import BadInput

_TOP, _MOST_CANDIDATES = 10, 300_000
_LEADS = 12  # candidates whose surroundings are being searched
_MUTANTS = 10  # of each lead, in each round
_PATIENCE = 60  # rounds without a better lead, after which a search that cannot be exhaustive stops
_MOST_REMEMBERED = 500_000


def search(space: Space, goal: Goal, top: int | None, most: int | None, solver: Solver) -> Tuned:
    """Raises `NoExactOdds` at the first point that can only be sampled."""
    ranking, most = _Ranking(space, goal, top or _TOP, solver), most or _MOST_CANDIDATES
    try:
        present = ranking.worst({})
    except _Unplayable:
        present = None
    if space.size > most:
        tried = len(ranking.climb(most, _PATIENCE))
    else:  # a short climb finds good candidates first, and then most others fall at their first point
        seen, tried = ranking.climb(space.size // 20, patience=1), space.size
        for candidate in messages.tracked(space, space.size, "candidates"):
            if candidate not in seen:
                ranking.consider(candidate)
    return Tuned([(each, ranking.worst(space.values(each))) for *_, each in ranking.best], present, tried)


class _Unplayable(Exception):
    """Carries the `BadInput` of a point that cannot be set up."""


class _Ranking:
    """The best candidates so far. A candidate is dropped at the first point that shows it cannot join them."""

    def __init__(self, space: Space, goal: Goal, top: int, solver: Solver) -> None:
        self.space, self.outcome, self.goal, self.top = space, goal.outcome, as_written(goal.value), top
        self.hardest_first = list(space.points)
        self.best: list[tuple[float, tuple[float, int], Candidate]] = []
        self._solver = solver
        self._known: dict[tuple[Any, ...], tuple[float, float]] = {}

    def consider(self, candidate: Candidate, also_up_to: float = -1.0) -> list[float] | None:
        """Rank it. Gives its gaps, unless it is no better than the last of the best and worse than `also_up_to`."""
        values, order, gaps = self.space.values(candidate), self.hardest_first, []
        last = self.best[-1] if len(self.best) == self.top else None
        try:
            for place, point in enumerate(order):
                gap, _ = self._solved(point | values)
                gaps.append(gap)
                if (
                    last
                    and gap >= last[0]
                    and gap > also_up_to
                    and (gap, self.space.change(candidate), candidate) > last
                ):
                    order.insert(0, order.pop(place))
                    return None
        except _Unplayable as error:
            self.space.skipped[candidate] = error.args[0].with_traceback(None)
            return None
        bisect.insort(self.best, (max(gaps), self.space.change(candidate), candidate))
        del self.best[self.top :]
        return gaps

    def climb(self, most: int, patience: int) -> set[Candidate]:
        """Search outwards from the present values, around the leading candidates. Gives all that were tried.

        Leads with the same worst gap are told apart by their other gaps. Otherwise a setting that mends one of two
        equally bad points would look like no progress.
        """
        space, chance = self.space, random.Random(0)
        seen: set[Candidate] = set()
        expanded: set[Candidate] = set()
        leads: list[tuple[float, float, tuple[float, int], Candidate]] = []
        waiting, idle = [space.start], 0
        with messages.progress(most, "candidates") as advance:
            while idle < patience and len(seen) < most:
                before = list(leads)
                for candidate in waiting:
                    if candidate in seen or len(seen) == most:
                        continue
                    seen.add(candidate)
                    advance(1)
                    if gaps := self.consider(candidate, leads[-1][0] if len(leads) == _LEADS else float("inf")):
                        rest = round(sum(gap * gap for gap in sorted(gaps)), 12)
                        bisect.insort(leads, (max(gaps), rest, space.change(candidate), candidate))
                        del leads[_LEADS:]
                if unexplored := next((each for *_, each in leads if each not in expanded), None):
                    expanded.add(unexplored)
                    waiting, idle = list(space.neighbours(unexplored)), 0
                else:
                    idle = idle + 1 if leads == before else 0
                    waiting = [space.mutant(each, chance) for *_, each in leads for _ in range(_MUTANTS)]
                    waiting += [space.anywhere(chance) for _ in range(4 * _MUTANTS)]
        return seen

    def worst(self, values: dict[str, Any]) -> Gap:
        gaps, scores = zip(*(self._solved(point | values) for point in self.space.points))
        point = gaps.index(max(gaps))
        return Gap(Estimate.exactly(gaps[point]), scores[point], point)

    def _solved(self, values: dict[str, Any]) -> tuple[float, float]:
        """The gap and the score. Each is rounded only once, from the fraction, so that equal gaps are equal floats."""
        try:
            play = self.space.subject.at(values)
        except BadInput as error:
            raise _Unplayable(error) from None
        key = play.rule, play.arguments, play.players
        if known := self._known.get(key):
            return known
        odds = solve(play, self._solver)
        try:
            score = score_of(play, self.outcome)
            value = sum(chance * Fraction(score.of(outcome)) for outcome, chance in odds.items())
        except BadInput as error:  # a mean has no value where some games never end
            raise _Unplayable(error) from None
        if len(self._known) > _MOST_REMEMBERED:
            self._known.clear()
        self._known[key] = known = float(abs(value - self.goal)), float(value)
        return known
