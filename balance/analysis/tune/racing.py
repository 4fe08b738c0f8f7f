"""The search where scores must be sampled: a race on common dice, and a final on fresh ones."""

import math
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

from balance import messages
from balance.analysis.evaluation import Evaluator
from balance.analysis.evaluation.scores import Scored
from balance.analysis.evaluation.stopping import StoppingRule
from balance.analysis.tune.space import Candidate, Gap, Goal, Space, Tuned
from balance.engine.play import Play
from balance.engine.sampling.intervals import Estimate, Z, joint_errors
from balance.engine.sampling.options import Sampling
from balance.engine.sampling.sampler import Job, Sampler
from balance.engine.sampling.tally import Tally
from balance.errors import BadInput

if TYPE_CHECKING:
    from balance.analysis.train.coach import Coach

_TOP, _MOST_CANDIDATES = 5, 300
TRAINED_TOP, TRAINED_CANDIDATES = 3, 16
_HEAT_SHARES = (64, 32, 16, 8, 4, 2)  # by the end of each heat, a candidate has played one part in so many of a final
_HEAT_COST = 4  # no heat but the first costs more than this many finalists' games
_FEWEST_GAMES = 40
_HOPELESS = 3.0  # standard errors


def fresh_seed(seed: int) -> int:
    return (seed + 1) % 2**64


def search(space: Space, goal: Goal, top: int | None, most: int | None, evaluator: Evaluator) -> Tuned:
    race = _Race(space, goal, evaluator.sampler)
    finalists, tried = _heats(race, top or _TOP, most or _MOST_CANDIDATES, evaluator.sampling)
    with Sampler(fresh_seed(evaluator.seed), evaluator.sampling.threads) as sampler:
        race = _Race(space, goal, sampler)
        return Tuned(*race.placings(*race.final(finalists, evaluator.sampling)), tried)


def trained_search(space: Space, goal: Goal, top: int, most: int, coach: "Coach", leads: Sequence[Candidate]) -> Tuned:
    """From the `leads` outwards. The heats have a training of their own, since they favour whoever it was kind to."""
    with Sampler(coach.sampling.seed, coach.sampling.threads) as sampler:
        race = _Race(space, goal, sampler, partial(coach.trained, number=coach.trainings))
        finalists, tried = _heats(race, top, most, coach.sampling, leads)
    finalists = list(dict.fromkeys([*finalists, leads[0]]))  # to show whether the untrained answer still holds
    finals = []
    for number in range(coach.trainings):
        sampling = coach.judging(number)
        with Sampler(sampling.seed, sampling.threads) as sampler:
            finals.append(_Race(space, goal, sampler, partial(coach.trained, number=number)).final(finalists, sampling))
    for alike in zip(*(dict.fromkeys([*entrants, present]) for entrants, present in finals)):
        alike[0].scores = {point: coach.pooled([each.scores[point] for each in alike]) for point in alike[0].scores}
    return Tuned(*race.placings(*finals[0]), tried)


def _heats(
    race: "_Race", top: int, most: int, sampling: Sampling, leads: Sequence[Candidate] = ()
) -> tuple[list[Candidate], int]:
    """The finalists, and how many were tried."""
    space = race.space
    final_games = race.games_for(sampling.precision) if sampling.precision else sampling.games
    first_heat, *heats = (max(_FEWEST_GAMES, final_games // share) for share in _HEAT_SHARES)
    if space.size <= most:
        entrants = [race.entrant(each) for each in space]
        entrants = race.run(entrants, first_heat) if space.size > top else entrants
    else:
        entrants = race.explore(most, first_heat, random.Random(sampling.seed), leads)
    tried = len(entrants) + len(space.skipped)
    for games in heats:
        if len(entrants) > top:
            entrants = race.survivors(entrants, top, _HEAT_COST * final_games // games)
        if len(entrants) > top:
            entrants = race.run(entrants, games)
    finalists = [each.candidate for each in (race.survivors(entrants, top, top) if len(entrants) > top else entrants)]
    return finalists, tried


@dataclass(eq=False)
class _Entrant:
    candidate: Candidate  # empty for the present values
    values: dict[str, Any]
    games: int = 0
    tallies: dict[int, Tally] = field(default_factory=dict)  # by the number of the point
    scores: dict[int, Estimate] = field(default_factory=dict)
    fault: BadInput | None = None

    @property
    def given_up(self) -> bool:
        return self.fault is not None


class _Race:
    """Plays candidates at every point. All get the same games of one seed."""

    def __init__(
        self, space: Space, goal: Goal, sampler: Sampler, adapted: Callable[[Play], Play] = lambda play: play
    ) -> None:
        self.space, self.points, self.goal = space, space.points, goal
        self.sampler, self._adapted = sampler, adapted

    def entrant(self, candidate: Candidate) -> _Entrant:
        return _Entrant(candidate, self.space.values(candidate))

    def run(self, entrants: list[_Entrant], games: int) -> list[_Entrant]:
        """Bring each up to this many games at every point. Gives those that could be played."""
        with messages.progress(len(self.points) * sum(games - each.games for each in entrants)) as self.sampler.advance:
            for job, tally in self.sampler.tallies(self._jobs(entrants, games)):
                entrant, point = job.tag
                entrant.tallies.setdefault(point, Tally()).add(tally)
                try:
                    entrant.scores[point] = Scored.of(job.play, self.goal.outcome).estimate(entrant.tallies[point])
                except BadInput as error:  # a mean has no value where some games never end
                    entrant.fault = error
        for entrant in entrants:
            entrant.games = games
            if entrant.fault and entrant.candidate:
                self.space.skipped[entrant.candidate] = entrant.fault
        return [each for each in entrants if not each.fault]

    def _jobs(self, entrants: Iterable[_Entrant], games: int) -> Iterator[Job]:
        for entrant in entrants:
            for number, point in enumerate(self.points):
                if entrant.fault or (number in entrant.tallies and entrant.tallies[number].given_up):
                    continue
                try:
                    play = self.space.subject.at(point | entrant.values)
                except BadInput as error:
                    entrant.fault = error
                else:
                    yield Job(self._adapted(play), games - entrant.games, entrant.games, (entrant, number))

    def gap(self, entrant: _Entrant, errors: float = Z) -> Gap:
        """Its interval allows each point's score to be off by this many standard errors."""
        goal, is_share, scores = self.goal.value, self.goal.score.is_share, entrant.scores
        spans = [(low - goal, high - goal) for _, low, high, _ in (each.widened(errors) for each in scores.values())]
        point = max(scores, key=lambda number: abs(scores[number].value - goal))
        low, high = max(max(0.0, low, -high) for low, high in spans), max(max(-low, high) for low, high in spans)
        worst = Estimate(abs(scores[point].value - goal), low, high, scores[point].games)
        return Gap(worst.within(0.0, max(goal, 1 - goal)) if is_share else worst, scores[point].value, point)

    def ranked(self, entrants: Iterable[_Entrant]) -> list[_Entrant]:
        def merit(entrant: _Entrant) -> tuple[Any, ...]:
            return round(self.gap(entrant).worst.value, 12), self.space.change(entrant.candidate), entrant.candidate

        return sorted(entrants, key=merit)

    def survivors(self, entrants: list[_Entrant], fewest: int, most: int) -> list[_Entrant]:
        """The leaders, less the hopeless. The smallest change that is level with the first always stays in."""
        ranked = self.ranked(entrants)
        reach = self.gap(ranked[0], _HOPELESS).worst.high
        hopeful = [each for n, each in enumerate(ranked) if n < fewest or self.gap(each, _HOPELESS).worst.low <= reach]
        kept, level = hopeful[: max(fewest, most)], self.gap(ranked[0]).worst.high
        modest = min(
            (each for each in ranked if self.gap(each).worst.value <= level),
            key=lambda each: self.space.change(each.candidate),
        )
        return kept if modest in kept or len(kept) == 1 else [*kept[:-1], modest]

    def explore(self, most: int, games: int, chance: random.Random, leads: Sequence[Candidate]) -> list[_Entrant]:
        """Try `most` candidates: first near the present values and far from them, then around whichever lead.

        Given `leads` come first in their place.
        """
        space, seen, entrants = self.space, set[Candidate](), list[_Entrant]()
        wave = max(8, most // 10)
        waiting = [space.start, *space.neighbours(space.start)][: most // 3 + 1]
        waiting += [space.anywhere(chance) for _ in range(wave)]
        if leads:
            wave, waiting = 4, list(leads)
        with messages.progress(most, "candidates") as advance:
            while new := [each for each in dict.fromkeys(waiting) if each not in seen][: most - len(seen)]:
                seen.update(new)
                entrants = self.ranked(entrants + self.run([self.entrant(each) for each in new], games))
                advance(len(new))
                leads = [each.candidate for each in entrants[:4]]
                near = [each for lead in leads for each in space.neighbours(lead)]
                near += [space.mutant(lead, chance) for lead in leads for _ in range(wave // 4)]
                near = [each for each in dict.fromkeys(near) if each not in seen]
                waiting = chance.sample(near, min(wave, len(near))) or [space.anywhere(chance) for _ in range(wave)]
        return entrants

    def games_for(self, precision: float) -> int:
        """Roughly the games that a final to this precision will take, which sets the length of the heats."""
        spread = 0.5
        if not self.goal.score.is_share:
            for entrant in self.run([_Entrant((), self.space.values(self.space.start))], 200):
                spread = max(each.margin * math.sqrt(each.games) / Z for each in entrant.scores.values())
        return math.ceil((Z * spread / precision) ** 2)

    def final(self, finalists: list[Candidate], sampling: Sampling) -> tuple[list[_Entrant], _Entrant]:
        """The finalists and the present values, with their games played."""
        entrants = [self.entrant(each) for each in finalists]
        usual = {dial.setting.name: dial.present for dial in self.space.dials}
        present = next((each for each in entrants if each.values == usual), None) or _Entrant((), {})
        playing = list(dict.fromkeys([*entrants, present]))
        errors = joint_errors(len(playing) * len(self.points))

        def is_settled(entrant: _Entrant) -> bool:
            margins = (each.margin for n, each in entrant.scores.items() if not entrant.tallies[n].given_up)
            return max(margins, default=0.0) * errors / Z <= (sampling.precision or 0)

        for due, games in StoppingRule(sampling, is_settled).rounds(playing):
            self.run(due, games)
        return entrants, present

    def placings(self, entrants: list[_Entrant], present: _Entrant) -> tuple[list[tuple[Candidate, Gap]], Gap | None]:
        """Intervals hold for all at once, so also for whichever comes first."""
        errors = joint_errors(len({*entrants, present}) * len(self.points))
        best = [(each.candidate, self.gap(each, errors)) for each in self.ranked(r for r in entrants if not r.fault)]
        return best, None if present.fault else self.gap(present, errors)
