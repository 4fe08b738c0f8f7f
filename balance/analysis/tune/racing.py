"""The search where scores must be sampled: a race on common dice, and a final on fresh ones."""

import math
import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from balance import messages
from balance.analysis.scoring import estimate
from balance.analysis.tune.finding import Finding, Gap
from balance.analysis.tune.space import Candidate, Space
from balance.engine.sampling.intervals import Estimate, Z, joint_errors
from balance.engine.sampling.options import Sampling
from balance.engine.sampling.sampler import Job, Sampler
from balance.engine.sampling.tally import Tally
from balance.engine.score import Score
from balance.errors import BadInput

MOST_CANDIDATES = 300
_HEAT_SHARES = (64, 32, 16, 8, 4, 2)  # by the end of each heat, a candidate has played one part in so many of a final
_HEAT_COST = 4  # no heat but the first costs more than this many finalists' games
_FEWEST_GAMES = 40
_HOPELESS = 3.0  # standard errors


def fresh_seed(seed: int) -> int:
    return (seed + 1) % 2**64


def search(space: Space, score: Score, goal: float, top: int, most: int, sampling: Sampling) -> Finding:
    with Sampler(sampling.seed, sampling.threads) as sampler:
        track = _Track(space, score, goal, sampler)
        final_games = track.games_for(sampling.precision) if sampling.precision else sampling.games
        first_heat, *heats = (max(_FEWEST_GAMES, final_games // share) for share in _HEAT_SHARES)
        if space.size <= most:
            runners = [track.runner(each) for each in space]
            runners = track.run(runners, first_heat) if space.size > top else runners
        else:
            runners = track.explore(most, first_heat, random.Random(sampling.seed))
        tried = len(runners) + len(space.skipped)
        for games in heats:
            if len(runners) > top:
                runners = track.survivors(runners, top, _HEAT_COST * final_games // games)
            if len(runners) > top:
                runners = track.run(runners, games)
        finalists = [each.candidate for each in (track.survivors(runners, top, top) if len(runners) > top else runners)]
    with Sampler(fresh_seed(sampling.seed), sampling.threads) as sampler:
        return Finding(*_Track(space, score, goal, sampler).final(finalists, sampling), tried)


@dataclass(eq=False)
class _Runner:
    candidate: Candidate  # empty for the present values
    values: dict[str, Any]
    games: int = 0
    tallies: dict[int, Tally] = field(default_factory=dict)  # by the number of the point
    scores: dict[int, Estimate] = field(default_factory=dict)
    fault: BadInput | None = None


class _Track:
    """Plays candidates at every point. All get the same games of one seed."""

    def __init__(self, space: Space, score: Score, goal: float, sampler: Sampler) -> None:
        self.space, self.score, self.goal, self.sampler = space, score, goal, sampler
        self.points = [space.grid.values(point) for point in space.grid]

    def runner(self, candidate: Candidate) -> _Runner:
        return _Runner(candidate, self.space.values(candidate))

    def run(self, runners: list[_Runner], games: int) -> list[_Runner]:
        """Bring each up to this many games at every point. Gives those that could be played."""
        with messages.progress(len(self.points) * sum(games - each.games for each in runners)) as self.sampler.advance:
            for job, tally in self.sampler.tallies(self._jobs(runners, games)):
                runner, point = job.tag
                runner.tallies.setdefault(point, Tally()).add(tally)
                try:
                    runner.scores[point] = estimate(self.score, runner.tallies[point], len(job.play.shape.fields))
                except BadInput as error:  # a mean has no value where some games never end
                    runner.fault = error
        for runner in runners:
            runner.games = games
            if runner.fault and runner.candidate:
                self.space.skipped[runner.candidate] = runner.fault
        return [each for each in runners if not each.fault]

    def _jobs(self, runners: Iterable[_Runner], games: int) -> Iterator[Job]:
        for runner in runners:
            for number, point in enumerate(self.points):
                if runner.fault or (number in runner.tallies and runner.tallies[number].given_up):
                    continue
                try:
                    play = self.space.subject.at(point | runner.values)
                except BadInput as error:
                    runner.fault = error
                else:
                    yield Job(play, games - runner.games, runner.games, (runner, number))

    def gap(self, runner: _Runner, errors: float = Z) -> Gap:
        """Its interval allows each point's score to be off by this many standard errors."""
        goal, scores = self.goal, runner.scores
        spans = [(low - goal, high - goal) for _, low, high, _ in (each.widened(errors) for each in scores.values())]
        point = max(scores, key=lambda number: abs(scores[number].value - goal))
        low, high = max(max(0.0, low, -high) for low, high in spans), max(max(-low, high) for low, high in spans)
        worst = Estimate(abs(scores[point].value - goal), low, high, scores[point].games)
        return Gap(worst.within(0.0, max(goal, 1 - goal)) if self.score.is_share else worst, scores[point].value, point)

    def ranked(self, runners: Iterable[_Runner]) -> list[_Runner]:
        def merit(runner: _Runner) -> tuple[Any, ...]:
            return round(self.gap(runner).worst.value, 12), self.space.change(runner.candidate), runner.candidate

        return sorted(runners, key=merit)

    def survivors(self, runners: list[_Runner], fewest: int, most: int) -> list[_Runner]:
        """The leaders, less the hopeless. The smallest change that is level with the first always stays in."""
        ranked = self.ranked(runners)
        reach = self.gap(ranked[0], _HOPELESS).worst.high
        hopeful = [each for n, each in enumerate(ranked) if n < fewest or self.gap(each, _HOPELESS).worst.low <= reach]
        kept, level = hopeful[: max(fewest, most)], self.gap(ranked[0]).worst.high
        modest = min(
            (each for each in ranked if self.gap(each).worst.value <= level),
            key=lambda each: self.space.change(each.candidate),
        )
        return kept if modest in kept or len(kept) == 1 else [*kept[:-1], modest]

    def explore(self, most: int, games: int, chance: random.Random) -> list[_Runner]:
        """Try `most` candidates: first near the present values and far from them, then around whichever lead."""
        space, seen, runners = self.space, set[Candidate](), list[_Runner]()
        wave = max(8, most // 10)
        waiting = [space.start, *space.neighbours(space.start)][: most // 3 + 1]
        waiting += [space.anywhere(chance) for _ in range(wave)]
        with messages.progress(most, "candidates") as advance:
            while new := [each for each in dict.fromkeys(waiting) if each not in seen][: most - len(seen)]:
                seen.update(new)
                runners = self.ranked(runners + self.run([self.runner(each) for each in new], games))
                advance(len(new))
                leads = [each.candidate for each in runners[:4]]
                near = [each for lead in leads for each in space.neighbours(lead)]
                near += [space.mutant(lead, chance) for lead in leads for _ in range(wave // 4)]
                near = [each for each in dict.fromkeys(near) if each not in seen]
                waiting = chance.sample(near, min(wave, len(near))) or [space.anywhere(chance) for _ in range(wave)]
        return runners

    def games_for(self, precision: float) -> int:
        """Roughly the games that a final to this precision will take, which sets the length of the heats."""
        spread = 0.5
        if not self.score.is_share:
            for runner in self.run([_Runner((), self.space.values(self.space.start))], 200):
                spread = max(each.margin * math.sqrt(each.games) / Z for each in runner.scores.values())
        return math.ceil((Z * spread / precision) ** 2)

    def final(self, finalists: list[Candidate], sampling: Sampling) -> tuple[list[tuple[Candidate, Gap]], Gap | None]:
        """The finalists and the present values. Intervals hold for all at once, so also for whichever comes first."""
        runners = [self.runner(each) for each in finalists]
        usual = {dial.setting.name: dial.present for dial in self.space.dials}
        present = next((each for each in runners if each.values == usual), None) or _Runner((), {})
        playing = list(dict.fromkeys([*runners, present]))
        errors = joint_errors(len(playing) * len(self.points))

        def is_done(runner: _Runner) -> bool:
            margins = (each.margin for n, each in runner.scores.items() if not runner.tallies[n].given_up)
            return max(margins, default=0.0) * errors / Z <= (sampling.precision or 0)

        for games in sampling.stages():
            if not (playing := [each for each in self.run(playing, games) if not is_done(each)]):
                break
        best = [(each.candidate, self.gap(each, errors)) for each in self.ranked(r for r in runners if not r.fault)]
        return best, None if present.fault else self.gap(present, errors)
