"""Self-play against a growing league, so that a tactic beats today's enemy without forgetting yesterday's."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from balance.analysis.train.ring import Ring
from balance.analysis.train.search import Search, best_reply, plan
from balance.analysis.train.weights import WeightSpace

_SEASONS, _SHORTEST_SEASON = 4, 40_000
_REACH = 0.6  # of the first tries, in steps
# Shares of the games. The rest go to the main search. A single season hunts no reply, and chooses with that share.
_HUNTING, _SPARRING, _CHOOSING = 0.24, 0.1, 0.12
_WORRY = 0.03  # an enemy that scores this much more is met e times as often
_CLEAR = 0.015  # a tactic must be this much sounder to replace the one in hand
_FEWEST_ALIKE = 40  # games, to show that a weight does not matter
_STALLING = 0.04  # the cost of reaching the turn limit, so that of two equal tactics the one that ends its games wins


class Learner:
    """One tactic in training, for both seats or for one. Its `league` is what its enemy must be able to beat.

    With nothing in its `space` it stays as it is.
    """

    def __init__(self, space: WeightSpace, seats: tuple[int, ...], named: Sequence[Any]) -> None:
        self.space, self.seats, self.tactic = space, seats, space.start
        others = [space.restored(each, space.held) for each in named] if space else []
        self.league = list(dict.fromkeys([space.start, *others]))
        self.champions = [space.start]  # at the end of each season
        self.enemy = self

    def admit(self, tactic: Any) -> None:
        if tactic not in self.league:
            self.league.append(tactic)

    def open_season(self, ring: Ring, games: float) -> None:
        """Go on from whichever is soundest: the tactic, the last reply or, at first, a named one. Size up the enemy."""
        space, is_first = self.space, len(self.champions) == 1
        others = (space.tactic(space.point(each)) for each in self.league[0 if is_first else -1 :])
        tactics = list(dict.fromkeys([self.tactic, *others]))
        scores = ring.table(tactics, self.enemy.league, self.seats, games)
        chosen = int((_soundness(scores) + _CLEAR * (np.arange(len(tactics)) == 0)).argmax())
        if chosen or is_first:
            self.tactic, self._search = tactics[chosen], Search(ring, space, self.seats, tactics[chosen], _REACH)
        self._worries = np.exp((scores[chosen].min() - scores[chosen]) / _WORRY)

    def practise(self, ring: Ring, games: int) -> None:
        """One generation, against the enemy as it is now or one of its league, most often the hardest."""
        rival = self.enemy.league[ring.random.choice(len(self._worries), p=self._worries / self._worries.sum())]
        self._search.improve(self.enemy.tactic if ring.random.random() < 1 / 3 else rival, games, _STALLING)
        self.tactic = self._search.tactic(2)

    def close_season(self, generations: int) -> None:
        self.tactic = self._search.tactic(2 * generations // 3)
        self.champions.append(self.tactic)
        self.admit(self.tactic)

    def settle(self, ring: Ring, games: float) -> None:
        """Take the soundest champion. That need not be the last, where every tactic has a counter or luck misled it."""
        tactics, enemies = list(dict.fromkeys(self.champions)), self.enemy.league
        if len(tactics) > 2:
            scores = ring.table(tactics, enemies, self.seats, games := games / 2)
            best = sorted(np.argsort(-_soundness(scores), kind="stable")[:2])
            hardest = np.argsort(scores[best], kind="stable")[:, :2].flat
            tactics, enemies = [tactics[each] for each in best], [enemies[each] for each in sorted(set(hardest))]
        else:
            enemies = list(dict.fromkeys([self.enemy.space.start, self.enemy.champions[-1]]))
        leads = [_CLEAR * (each == self.space.start) for each in tactics]
        self.tactic = tactics[(_soundness(ring.table(tactics, enemies, self.seats, games)) + leads).argmax()]

    def put_back(self, ring: Ring, games: float) -> None:
        """A weight that this scenario never uses gets its old value, since its new one is only drift."""
        space, each = self.space, round(games / 4 / len(self.space))
        for axis, weight in zip(np.eye(len(space)), space.weights if each >= _FEWEST_ALIKE else ()):
            plainer = space.restored(self.tactic, [weight.name])
            bolder = [space.tactic(space.leap(space.point(self.tactic), axis * steps)) for steps in (-9, 9)]
            if ring.plays_alike([self.tactic, plainer, *bolder], self.enemy.space.start, self.seats[0], each):
                self.tactic = plainer


def _soundness(scores: np.ndarray) -> np.ndarray:
    """Each row's worst score, softened so that one unlucky score cannot sink it."""
    return -_WORRY * np.log(np.exp(-scores / _WORRY).sum(1))


def self_play(ring: Ring, learners: Sequence[Learner], games: int) -> None:
    """Leaves each learner with its trained `tactic`. After each season it joins its league, as does a best reply."""
    learners = [each for each in learners if each.space]
    share = games / max(1, len(learners))
    seasons = int(np.clip(share // _SHORTEST_SEASON, 1, _SEASONS))
    hunting, choosing = (_HUNTING, _CHOOSING) if seasons > 1 else (0.0, _HUNTING)
    generations, each = plan(share * (1 - hunting - _SPARRING - choosing))
    for season in range(1, seasons + 1):
        length = max(1, round(generations * (1 + (season == seasons)) / (seasons + 1)))  # the last is twice as long
        for learner in learners:
            learner.open_season(ring, share * _SPARRING / seasons)
        for learner in learners * length:
            learner.practise(ring, each)
        for learner in learners:
            learner.close_season(length)
        for own in learners if season < seasons else ():
            hunt = share * hunting / (seasons - 1)
            own.admit(best_reply(ring, own.space, own.seats, [own.tactic], own.enemy.tactic, hunt))
    for learner in learners:
        learner.settle(ring, share * choosing * 0.85)
        learner.put_back(ring, share * choosing * 0.15)
