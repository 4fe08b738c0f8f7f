"""Finds rolls that cannot fail or cannot succeed, outcomes that cannot occur, and contests that never end."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from balance import messages, wording
from balance.analysis.winners import seats_of
from balance.contract.settings import plain
from balance.engine.chances import solve
from balance.engine.exact import Solver
from balance.engine.outcomes import UNDECIDED_NAME
from balance.errors import BadInput
from balance.messages import printable
from balance.publish.reading import winners_named
from balance.publish.report.findings.remedies import remedies
from balance.publish.report.odds_grid import OddsGrid, is_large, nearby
from balance.publish.report.parts import NOTABLE, ROUTINE, STRIKING, USEFUL, Statement
from balance.subjects.players import ALL

Mask = np.ndarray  # true or false for each cell
Box = list[list[int]]  # the places that it takes along each axis
Test = Callable[[set[Any]], bool]  # whether a claim is true of a point with these possible outcomes
Proviso = tuple[str, list[Any], bool]  # a setting, its values, and whether higher ones seem to do too
_MOST_CLAIMS = 3
_MOST_OUTCOMES = 30
_MOST_OTHER_SETTINGS = 8
_MOST_PLACES = 2000  # along one axis; a finer grid than this is not searched


def sure_and_impossible(grid: OddsGrid) -> list[Statement]:
    if max(grid.shape, default=0) > _MOST_PLACES:
        return []
    search = _RegionSearch(grid)
    found = [*search.endless(), *search.certain(), *search.impossible(), *search.gaps()]
    return sorted(found, key=lambda finding: -finding.weight)[:_MOST_CLAIMS]


class _RegionSearch:
    def __init__(self, grid: OddsGrid) -> None:
        self.grid, self.solver = grid, Solver()
        # An exact chance may be too small for a float, so there it is the row that counts.
        occurs = np.full(len(grid.chance), True) if grid.exact else grid.chance > 0
        self.pairs = np.unique(np.column_stack([grid.point, grid.which])[occurs], axis=0)
        self.settled = grid.spread(np.bincount(self.pairs[:, 0], minlength=len(grid.points))) == 1
        self.named = list(grid.decided)
        self.proven = grid.exact
        self.in_decimals = grid.exact and not grid.data["fraction"].all()
        if grid.exact and grid.subject:
            plays = [grid.subject.at(grid.values(point)) for point in {0, len(grid.points) - 1}]
            with messages.quiet():
                self.proven = not self.in_decimals and not any(solve(each, self.solver).beyond for each in plays)
            self.named = [plays[0].shape.labels(each)[0] for each in plays[0].shape.named_outcomes()] or self.named

    def possible(self, outcome: Any) -> Mask:
        which = self.grid.outcomes.index(outcome) if outcome in self.grid.outcomes else -1
        points = self.pairs[self.pairs[:, 1] == which, 0]
        return self.grid.spread(np.bincount(points, minlength=len(self.grid.points))) > 0

    def endless(self) -> Iterator[Statement]:
        if (stuck := self.possible(UNDECIDED_NAME)).any():
            chance = self.grid.of(UNDECIDED_NAME)
            claim = "a game can reach a stalemate and never end"
            size = f"That happens in {'up to ' * bool(stuck.sum() > 1)}{chance.told(chance.ends[1])} of games."
            advice = "Add a turn limit, or a roll that always has a chance of ending it."
            yield self._finding(stuck, stuck, lambda seen: UNDECIDED_NAME in seen, claim, 100, advice, size)

    def certain(self) -> Iterator[Statement]:
        for outcome in self.grid.decided[:_MOST_OUTCOMES]:
            if (sure := self.settled & self.possible(outcome)).any():
                if isinstance(outcome, bool) and not self.grid.field:
                    verb = "fail" if outcome else "succeed"
                    claim = f"the roll cannot {verb}" if self.proven else f"the roll was never seen to {verb}"
                    advice = f"To leave a chance, let the {'worst' if outcome else 'best'} roll always {verb}."
                else:
                    claim = f"the {self.grid.amount} {'is' if self.proven else 'was'} always {_said(outcome)}"
                    if self.grid.is_seat(outcome):
                        claim = f"{printable(outcome)} always {'wins' if self.proven else 'won'}"
                    advice = "Skip the roll there, or let a rare one turn out otherwise."
                idle = "The dice make no difference." if self.proven else ""
                yield self._finding(sure, sure, {outcome}.__eq__, claim, STRIKING - 4, advice, idle)

    def impossible(self) -> Iterator[Statement]:
        grid = self.grid
        if grid.yes_or_no or len(grid.reading.outcomes) > 1:
            return
        for outcome in [0] * (0 in self.named) if grid.numeric else self.named[:_MOST_OUTCOMES]:
            never = ~np.isnan(grid.point_in) & ~self.possible(outcome)
            if grid.seat_scores and (seat := grid.outcomes.index(outcome)) < grid.seat_scores.seats.max():
                never &= grid.spread(grid.seat_scores.seats) > seat  # an empty seat is no news
            if (news := never & ~self.settled).any():
                claim = f"the {self.grid.amount} {'can never be' if self.proven else 'was never'} {_said(outcome)}"
                weight = ROUTINE if outcome == "draw" else STRIKING  # a game with no draws is no fault
                advice = f"If it should be possible, let one extreme roll give {_said(outcome)} whatever the settings."
                advice = "Nothing needs to change, unless you want draws." if outcome == "draw" else advice
                yield self._finding(never, news, {outcome}.isdisjoint, claim, weight, advice, is_absence=True)

    def gaps(self) -> Iterator[Statement]:
        """Numbers that one roll skips."""
        results = self.grid.decided
        if not (self.proven and self.grid.numeric) or self.grid.axes or results[-1] - results[0] > _MOST_PLACES:
            return
        if skipped := sorted(set(range(results[0], results[-1])) - set(results)):
            never = wording.shortlist(skipped, 6).replace(" and ", " or ").replace(" more", " others")
            claim = f"The {self.grid.amount} runs from {results[0]} to {results[-1]}, but can never be {never}."
            yield Statement(claim, weight=NOTABLE, advice="Make sure that no rule or table needs those numbers.")

    def _finding(
        self,
        true: Mask,
        news: Mask,
        test: Test,
        claim: str,
        weight: int,
        advice: str,
        *more: str,
        is_absence: bool = False,
    ) -> Statement:
        """The two blocks of points nearest to the usual settings at which the claim is true.

        The `advice` is for when no small change to one rule is found to end it. The absence of a result is no fault
        where all that it takes is a switch that is off, such as a shield.
        """
        distance, said, reached = self._distances(), list[str](), list[str]()
        nearest, news = distance[news].min(), np.array(news)
        while news.any() and len(said) < 2:
            start = np.unravel_index(np.where(news, distance, np.inf).argmin(), news.shape)
            box = self._grown(true, tuple(map(int, start)))
            news[np.ix_(*box)] = False
            provisos = self._provisos(box, test, reached)
            is_switch = provisos and all(len(values) == 1 and values[0] is False for _, values, _ in provisos)
            if is_absence and is_switch and not said:
                weight, advice = ROUTINE, "Nothing needs to change, if that is what the switch is for."
            if not (said or weight == ROUTINE):
                advice = self._remedy(int(self.grid.point_in[start]), box, test) or advice
            words = [wording.condition(*each) for each in provisos]
            said.append(" and ".join(words) if len(words) < 3 else f"{', '.join(words[:-1])}, and {words[-1]}")
        evidence = list(more)
        if said[1:] and said[1]:
            free = [wording.words(name) for name in self.grid.axes if name not in (each[0] for each in provisos)]
            evidence.append(f"The same goes with {said[1]}{f', whatever the {wording.listed(free)}' if free else ''}.")
        if reached:
            evidence.append(f"Checked up to {wording.listed(dict.fromkeys(reached))}.")
        if not self.grid.exact:
            evidence.append(f"That is from {wording.counted(int(self.grid.games.min()), 'game')}, which is not proof.")
        elif self.in_decimals:
            evidence.append("That is from decimals, which could miss a tiny chance.")
        elif not self.proven:
            evidence.append("That leaves out dice that explode for longer than was followed.")
        if self.grid.subject and ALL in self.grid.subject.settings:
            evidence.append("Other players may fare otherwise.")
        text = f"With {said[0]}, {claim}." if said[0] else f"{wording.capital(claim)}."
        weight = max(weight - 5 * nearest, min(weight, USEFUL)) - 10 * (not self.proven)
        return Statement(text, wording.sentences(*evidence), weight, claim, advice)

    def _holds(self, test: Test, values: dict[str, Any]) -> bool:
        """Also if the rule has no meaning with these values."""
        try:
            play = self.grid.subject.at(values)  # type: ignore[union-attr]
            with messages.quiet():
                seen = pd.Series([play.shape.labels(each)[0] for each in solve(play, self.solver)], dtype=object)
            return test(set(winners_named(seen, seats_of(play)) if self.grid.reading.about.seats else seen))
        except BadInput:
            return True

    def _remedy(self, point: int, box: Box, test: Test) -> str:
        grid, subject = self.grid, self.grid.subject
        if not (grid.exact and subject) or len(grid.reading.outcomes) > 1 or is_large(subject.at(grid.values(point))):
            return ""
        if not (changes := remedies(subject, grid.values(point), lambda values: not self._holds(test, values))):
            return ""
        where = f" That is enough with {grid.place(point)}." if any(len(places) > 1 for places in box) else ""
        return f"If you did not mean that, change {changes}.{where}"

    def _distances(self) -> np.ndarray:
        """How many steps each cell is from the usual settings. Another number is nearer than another choice."""
        total = np.zeros(self.grid.shape)
        for axis, values in enumerate(self.grid.levels):
            usual = self.grid.usual(axis)
            steps = abs(np.arange(len(values)) - (values.index(usual) if usual in values else len(values) // 2))
            steps = steps if wording.is_number(values[0]) else np.minimum(steps, 1) + 0.1 * steps
            total += steps.reshape([-1 if n == axis else 1 for n in range(total.ndim)])
        return total

    def _grown(self, true: Mask, start: tuple[int, ...]) -> Box:
        """The block around a cell, as large as it can be while the claim is true all over it."""
        box = [[place] for place in start]
        for axis in sorted(range(len(box)), key=lambda axis: not wording.is_number(self.grid.levels[axis][0])):
            across = [*box[:axis], list(range(true.shape[axis])), *box[axis + 1 :]]
            fits = np.moveaxis(true[np.ix_(*across)], axis, 0).reshape(true.shape[axis], -1).all(axis=1)
            if wording.is_number(self.grid.levels[axis][0]):
                runs = np.cumsum(~fits)
                fits &= runs == runs[start[axis]]
            box[axis] = np.flatnonzero(fits).tolist()
        return box

    def _provisos(self, box: Box, test: Test, reached: list[str]) -> list[Proviso]:
        grid, said = self.grid, []
        for axis, (name, values, places) in enumerate(zip(grid.axes, grid.levels, box)):
            if len(places) == len(values) and grid.usual(axis) in values:
                continue
            taken, setting = [values[place] for place in places], grid.setting(name)
            unbroken = all(type(each) is int for each in taken) and taken[-1] - taken[0] == len(taken) - 1
            goes_on = unbroken and len(taken) > 1 and taken[-1] == values[-1] != (setting and setting.high)
            if goes_on:
                reached.append(wording.condition(name, taken[-1:]))
            if len(taken) > 5 and not wording.is_number(taken[0]):
                taken[4:] = [f"{len(taken) - 4:,} others"]
            said.append((name, taken, goes_on))
        return said + self._hidden_provisos(box, test)

    def _hidden_provisos(self, box: Box, test: Test) -> list[Proviso]:
        """The settings outside the grid that the claim depends on, as far as the block's two corners show."""
        grid, subject = self.grid, self.grid.subject
        if not (grid.exact and subject) or len(grid.reading.outcomes) > 1:
            return []
        corners = {int(grid.point_in[tuple(places[end] for places in box)]) for end in (0, -1)}

        if any(is_large(subject.at(grid.values(corner))) for corner in corners):
            return [(each.name, [plain(value)], False) for each, value in grid.unvaried() if value is not None]

        return [
            (setting.name, [plain(present)], False)
            for setting, present in grid.unvaried()[:_MOST_OTHER_SETTINGS]
            if present is not None
            and not all(
                self._holds(test, grid.values(corner) | {setting.name: other})
                for corner in corners
                for other in nearby(setting, present)
            )
        ]


def _said(outcome: Any) -> str:
    return f"“{wording.value(outcome)}”" if isinstance(outcome, str) else wording.value(outcome)
