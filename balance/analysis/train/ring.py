"""Where tactics meet: one scenario, played again and again on dice that are never used twice."""

import dataclasses
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from balance import messages
from balance.contract import Contest, Scenario
from balance.dice.choices import Player
from balance.engine.faults import without_replay
from balance.engine.sampling.intervals import Estimate
from balance.engine.sampling.sampler import Job, Sampler
from balance.engine.sampling.tally import Tally
from balance.errors import BadInput
from balance.subjects.scenario import ScenarioSubject


class Bout(NamedTuple):
    """A tactic in one seat, against an enemy in the other."""

    tactic: Any
    enemy: Any
    seat: int


class Showing(NamedTuple):
    score: Estimate
    timed_out: Estimate


def training_seed(seed: int, *purpose: int) -> int:
    """Its games have nothing to do with those of `seed`, which may then judge the result."""
    return int(np.random.SeedSequence([seed, 1, *purpose]).generate_state(1, np.uint64)[0])


def has_equal_forces(scenario: Scenario) -> bool:
    """Whether the sides have the same forces, whatever their names, places and tactics."""
    first, second = (
        (side.options, [(unit.count, unit.profile) for unit in side.units if unit.count]) for side in scenario.sides
    )
    return first[0] == second[0] and all(first[1].count(each) == second[1].count(each) for each in first[1] + second[1])


def with_tactics(scenario: Scenario, tactics: Sequence[Any]) -> Scenario:
    first, second = (dataclasses.replace(side, tactic=own) for side, own in zip(scenario.sides, tactics))
    return dataclasses.replace(scenario, sides=(first, second))


def plainly_played(scenario: Scenario) -> Scenario:
    """`lookahead` builds on the tactic, and is far too slow to train it."""
    first, second = (
        side if side.player is Player.RANDOM else dataclasses.replace(side, player=Player.USUAL)
        for side in scenario.sides
    )
    return dataclasses.replace(scenario, sides=(first, second))


class Ring:
    """With several `scenarios`, each round of bouts is played in one of them."""

    def __init__(self, subject: ScenarioSubject, scenarios: Sequence[Scenario], sampler: Sampler) -> None:
        self._subject, self._scenarios, self._sampler = subject, list(map(plainly_played, scenarios)), sampler
        self._usual = sampler.runner(subject.set_up(self._scenarios[0]))
        self._timed_out = [each.name for each in self._usual.play.measures].index("timed_out")
        self._next_game = 0
        self.random = np.random.default_rng(sampler.seed)

    def scores(self, bouts: Sequence[Bout], games: int, stalling: float = 0.0) -> np.ndarray:
        """Each bout's score, all on the same dice. A game that reaches the turn limit costs `stalling`."""
        counts = [self._counts(*each) for each in zip(bouts, self._tallies(bouts, games))]
        return np.array(counts) @ (1, 0.5, -stalling) / games

    def table(self, tactics: Sequence[Any], enemies: Sequence[Any], seats: Sequence[int], games: float) -> np.ndarray:
        """A row for each tactic, of its scores against each enemy over these seats, from so many games in all."""
        each = max(1, round(games / (len(tactics) * len(enemies) * len(seats))))
        bouts = [[[Bout(own, enemy, seat) for own in tactics] for enemy in enemies] for seat in seats]
        return np.mean([[self.scores(alike, each) for alike in seated] for seated in bouts], 0).T

    def plays_alike(self, tactics: Sequence[Any], enemy: Any, seat: int, games: int) -> bool:
        """Whether all give the very same games. One scenario cannot show that for several."""
        first, *others = self._tallies([Bout(each, enemy, seat) for each in tactics], games)
        return all(each == first for each in others) and len(self._scenarios) == 1

    def showing(self, tactic: Any, enemy: Any, seats: Sequence[int], games: int) -> Showing:
        """Over these seats, which share the games."""
        each, scores, timed_out = -(-games // len(seats)), [], 0
        for bout in (Bout(tactic, enemy, seat) for seat in seats):
            wins, draws, stalled = self._counts(bout, *self._tallies([bout], each))
            scores.append(Estimate.contest(wins, draws, each))
            timed_out += stalled
        return Showing(Estimate.average(scores), Estimate.share(timed_out, each * len(seats)))

    def _tallies(self, bouts: Sequence[Bout], games: int) -> list[Tally]:
        """An empty one for weights that the ruleset refuses."""
        first, self._next_game = self._next_game, self._next_game + games
        try:
            played = {job.tag: tally for job, tally in self._sampler.tallies(self._jobs(bouts, games, first))}
        except BadInput as error:  # whose game `replay` would play with other weights
            raise BadInput(
                f"{without_replay(str(error))} It happens in training, which may try any weights "
                "within their bounds. If one of those is the cause, narrow its bounds or give it step=0."
            ) from error
        return [played.get(number, Tally()) for number in range(len(bouts))]

    def _jobs(self, bouts: Sequence[Bout], games: int, first: int) -> Iterator[Job]:
        scenario = self._scenarios[self.random.integers(len(self._scenarios))]
        for number, (tactic, enemy, seat) in enumerate(bouts):
            try:
                with messages.quiet():
                    play = self._subject.set_up(with_tactics(scenario, (enemy, tactic) if seat else (tactic, enemy)))
            except BadInput:
                continue
            yield Job(play, games, first, number, self._sampler.runner(play, self._usual))

    def _counts(self, bout: Bout, tally: Tally) -> tuple[int, int, int]:
        """Wins, draws, and games that reached the limit."""
        won, endless = Contest.LOSS if bout.seat else Contest.WIN, tally.counts[None]
        timed_out = tally.sums[self._timed_out] if tally.sums else 0
        return tally.counts[won.value,], tally.counts[Contest.DRAW.value,] + endless, timed_out + endless
