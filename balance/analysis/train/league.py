"""Self-play against a growing league, so that a tactic beats today's enemy without forgetting yesterday's."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from balance.analysis.train.ring import Bout, Ring
from balance.analysis.train.search import Search, best_reply, plan
from balance.analysis.train.weights import WeightSpace

_SEASONS = 6
_REACH = 0.7  # of the first tries, in steps
_SPARRING, _HUNTING, _CHOOSING = 0.06, 0.15, 0.08  # shares of the games; the rest go to the main search
_WORRY = 0.03  # an enemy that scores this much more is met e times as often


class Learner:
    """One tactic in training, for both seats or for one. Its `league` is what its enemy must be able to beat.

    With nothing in its `space` it stays as it is.
    """

    def __init__(self, space: WeightSpace, seats: tuple[int, ...], named: Sequence[Any]) -> None:
        self.space, self.seats, self.tactic = space, seats, space.start
        others = map(space.holding, named) if space else ()
        self.league = [space.start]
        for each in others:
            self.admit(each)
        self.enemy = self

    def admit(self, tactic: Any) -> None:
        if tactic not in self.league:
            self.league.append(tactic)

    def results(self, ring: Ring, tactics: Sequence[Any], enemies: Sequence[Any], games: float) -> np.ndarray:
        """The score of each of its `tactics` against each enemy, from so many games in all."""
        each = max(1, round(games / (len(tactics) * len(enemies) * len(self.seats))))
        bouts = [[[Bout(own, enemy, seat) for own in tactics] for enemy in enemies] for seat in self.seats]
        return np.mean([[ring.scores(alike, each) for alike in seated] for seated in bouts], 0).T


def self_play(ring: Ring, learners: Sequence[Learner], games: int) -> None:
    """Leaves each learner with its trained `tactic`."""
    learners = [each for each in learners if each.space]
    if not learners:
        return
    share = games / len(learners)
    generations, each = plan(share * (1 - _SPARRING - _HUNTING - _CHOOSING))
    seasons = np.array_split(range(generations), min(_SEASONS, generations))
    sparring = share * _SPARRING / (len(seasons) + 1)
    searches = [Search(ring, own.space, own.seats, _opening(ring, own, sparring), _REACH) for own in learners]
    for number, season in enumerate(seasons, 1):
        for learner, search in zip(learners, searches):
            learner.tactic = search.tactic(len(season) // 2)
        rivals = [_rivals(ring, learner, sparring, len(season)) for learner in learners]
        for drawn in zip(*rivals):
            for learner, search, rival in zip(learners, searches, drawn):
                search.improve((learner.enemy.tactic, rival), each)
                learner.tactic = search.tactic(2)
        for learner, search in zip(learners, searches):
            learner.admit(search.tactic(len(season) // 2))
            if number in (len(seasons) // 2, len(seasons) - 2) and (enemy := learner.enemy).space:
                hunting = share * _HUNTING / 2
                enemy.admit(best_reply(ring, enemy.space, enemy.seats, enemy.tactic, learner.league[-1], hunting))
    for learner, search in zip(learners, searches):
        learner.admit(search.tactic(generations // 3))
    for learner, search in zip(learners, searches):
        finalists = [search.tactic(generations // 3), search.tactic(generations // 8), learner.space.start]
        learner.tactic = _soundest(ring, learner, finalists, share * _CHOOSING)


def _opening(ring: Ring, learner: Learner, games: float) -> Any:
    """The named tactic to search from: whichever does best against the enemy's own."""
    tactics = [learner.space.tactic(learner.space.point(each)) for each in learner.league]
    return tactics[learner.results(ring, tactics, [learner.enemy.space.start], games).argmax()]


def _rivals(ring: Ring, learner: Learner, games: float, count: int) -> list[Any]:
    """Enemies from the league, most often those that the learner finds hardest."""
    league = learner.enemy.league
    (scores,) = learner.results(ring, [learner.tactic], league, games)
    worries = np.exp((scores.min() - scores) / _WORRY)
    return [league[each] for each in ring.random.choice(len(league), count, p=worries / worries.sum())]


def _soundest(ring: Ring, learner: Learner, finalists: Sequence[Any], games: float) -> Any:
    """The one that does best against the enemies that trouble it most."""
    scores = learner.results(ring, finalists, learner.enemy.league, games)
    return finalists[np.exp(-scores / _WORRY).sum(1).argmin()]
