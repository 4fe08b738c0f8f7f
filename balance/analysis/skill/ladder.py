"""Finds which players a rule can be given, and plays each against each."""

import dataclasses
import itertools
import time
from collections.abc import Callable, Sequence

from balance import messages, wording
from balance.analysis.choices.options import own_score
from balance.analysis.evaluation import Evaluator
from balance.analysis.evaluation.scores import Scored
from balance.analysis.skill import pairings
from balance.analysis.skill.pairings import Standing
from balance.analysis.skill.survey import Survey
from balance.dice.choices import Player
from balance.engine.chances import NoExactOdds
from balance.engine.exact import Unsolvable
from balance.engine.sampling.thinking_runner import ThinkingRunner
from balance.errors import BadInput
from balance.subjects import Grid
from balance.subjects.players import ALL

Pair = tuple[Player, Player | None]  # a player, and the kind that fills the other seats, if there are any
_WORK = 4e9  # for one pairing with `lookahead`, in the units of `Survey.work`
_FEWEST_GAMES, _MOST_GAMES = 60, 2400  # of such a pairing, by default
_QUICK_SECONDS, _QUICK_PART = 30, 0.25  # of solving, and of those games
_ADVICE = (" Use `", " Or use `", ", or use `")  # to use another player, which the ladder does unasked


class Ladder:
    """At one point of the grid. `remarks` say which players are left out, and why."""

    def __init__(self, grid: Grid, point: tuple[object, ...], rungs: Sequence[Player]) -> None:
        self.point, self.rungs, self.remarks = point, list(rungs), list[str]()
        self.results: dict[Pair, Standing] = {}
        self._grid, self._play = grid, grid.play(point)
        players, name = self._play.players, self._play.name
        if self._play.scenario and not players.sites:
            raise BadInput(f"{name} leaves no choice to a player. Have its `setup` make them with `Deployment.menu`.")
        if players.seats > 2 and not (players.returns_winner and players.aim is None):
            raise BadInput(
                f"{name} has {players.seats} players, so `skill` scores who wins. "
                + ("Leave out aim=." if players.returns_winner else "Return the winner's number, from 0.")
            )
        self.seats, self.score, self.survey = players.seats, own_score(self._play, 0).score, Survey.of(self._play)
        if Player.USUAL in rungs and not self.survey.has_usual:
            self.rungs = sorted({Player.RANDOM, *rungs} - {Player.USUAL})
            self._remark(f"{name} gives no `usual=`, so `usual` is the same as `random`, and is shown as that.")
        elif Player.USUAL in rungs and self.survey.lacks_usual:
            self._remark(f"{name} has choices with no `usual=`. At those, `usual` picks at random.")

    def admit(self, kind: Player) -> None:
        """Leave this player out, if the rule cannot be given it."""
        if kind in self.rungs:
            try:
                play = self._grid.subject.at(self._grid.values(self.point) | {ALL: kind})
                if kind is Player.LOOKAHEAD:
                    ThinkingRunner(play)
            except BadInput as error:
                self._leave_out(kind, error)

    def waiting(self) -> list[Pair]:
        """The pairings with no result yet, the strongest first. With two seats, each gives its reverse too."""
        rungs = self.rungs[::-1]
        pairs = itertools.combinations(rungs, 2) if self.seats == 2 else itertools.permutations(rungs, 2)
        alone: list[Pair] = [(each, None) for each in rungs]
        return [each for each in (alone if self.seats == 1 else pairs) if each not in self.results]

    def seatings(self, pair: Pair) -> list[Scored]:
        """The player in each seat in turn."""
        players, others, found = self._play.players, pair[0] if pair[1] is None else pair[1], []
        for seat in range(self.seats):
            kinds = tuple(pair[0] if n == seat else others for n in range(len(players.kinds)))
            seated = dataclasses.replace(self._play, players=dataclasses.replace(players, kinds=kinds))
            if self._play.scenario:  # whose menus are made for their player
                subject = self._grid.subject
                seated = subject.at(self._grid.values(self.point) | dict(zip(subject.seat_players, kinds)))
            found.append(own_score(seated, seat))
        return found

    def record(self, pair: Pair, found: Standing) -> None:
        self.results[pair] = found
        if self.seats == 2 and pair[1] is not None:
            self.results[pair[1], pair[0]] = found.of_opponent(self.score.is_share)

    def solve(self, check: Callable[[], None] = lambda: None) -> None:
        """Whatever can be solved. `best` plays only where it can be."""
        self.admit(Player.BEST)
        for pair in [] if self._play.scenario else self.waiting():
            if Player.LOOKAHEAD not in pair and pair[0] in self.rungs:
                try:
                    self.record(pair, pairings.solved(self.seatings(pair), check))
                except NoExactOdds as error:
                    if Player.BEST in pair:
                        self._leave_out(Player.BEST, error)
                    elif self.seats > 2:  # the reverse pairing is as large, and each try is slow
                        break

    def lookahead_games(self, part: float) -> int:
        """This part of the default, as a round number that every count of seats divides."""
        return _FEWEST_GAMES * max(1, round(part * min(_MOST_GAMES, _WORK / self.survey.work) / _FEWEST_GAMES))

    def _leave_out(self, kind: Player, error: BadInput) -> None:
        self.rungs.remove(kind)
        self.results = {pair: found for pair, found in self.results.items() if kind not in pair}
        why, place = str(error), self._grid.place(self.point)
        for advice in _ADVICE:
            why = why.partition(advice)[0]
        self._remark(f"`{kind.name.lower()}` is left out{f' at {place}' if place else ''}. {why.rstrip('.')}.")

    def _remark(self, text: str) -> None:
        self.remarks.append(text)
        messages.note(text)


def climbed(grid: Grid, rungs: Sequence[Player], evaluator: Evaluator, as_asked: bool) -> list[Ladder]:
    """A finished ladder for each point. Unless `as_asked`, a pairing with `lookahead` gets its own default of games."""
    ladders = [Ladder(grid, point, rungs) for point in grid]
    for ladder in messages.tracked(ladders, len(ladders), "points"):
        ladder.solve()
    _sample_the_rest(ladders, evaluator, None if as_asked else 1)
    return ladders


def climbed_quickly(grid: Grid, evaluator: Evaluator) -> Ladder:
    """At one point, for a report: solving has a time limit, and `lookahead` only stands in for `best`."""
    ladder, deadline = Ladder(grid, grid.only_point("skill"), list(Player)), time.monotonic() + _QUICK_SECONDS

    def check() -> None:
        if time.monotonic() > deadline:
            raise Unsolvable("it takes longer than a report waits, and `balance skill` waits longer")

    ladder.solve(check)
    if Player.BEST in ladder.rungs:
        ladder.rungs.remove(Player.LOOKAHEAD)
    _sample_the_rest([ladder], evaluator, _QUICK_PART)
    return ladder


def _sample_the_rest(ladders: Sequence[Ladder], evaluator: Evaluator, part: float | None) -> None:
    """`part` is of the default games for `lookahead`. With None, it gets the evaluator's."""
    for ladder in ladders:
        ladder.admit(Player.LOOKAHEAD)
        if len(ladder.rungs) < 2:
            raise BadInput(wording.sentences("No two players are left to compare.", *ladder.remarks))
    waiting = [(ladder, pair) for ladder in ladders for pair in ladder.waiting()]
    weights = [1 if Player.LOOKAHEAD in pair else 0.01 for _, pair in waiting]
    with messages.progress(sum(weights), "") as advance:
        for (ladder, pair), weight in zip(waiting, weights):
            sampler, sampling = evaluator.sampler, evaluator.sampling
            if Player.LOOKAHEAD in pair and part:
                sampling = dataclasses.replace(sampling, games=ladder.lookahead_games(part), precision=None)
            ladder.record(pair, pairings.sampled(ladder.seatings(pair), sampling, sampler, advance, weight))
