"""What the players know of duels: the best mixes of scores under the rules in force."""

import itertools
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np

from balance.contract import BadInput, SetupOdds, Side
from balance.rulesets.duel.mechanics import FINISH, exchange
from balance.rulesets.duel.rules import SCORES, Rules, is_felled, shot
from balance.rulesets.duel.tactics import SITUATIONS

# What each situation's solved weights add up to. Weights in stored scenarios were chosen to stand beside these.
_TOTALS = (19, 53, 53, 216)
_ROUNDS = 4  # of working out what a duel is worth, given that it may have to be fought again
_REST_OF_TURN = 0.55  # about this much of it is still to come
Mix = tuple[float, ...]


class Duels(NamedTuple):
    """Of one fighter against one."""

    mixes: tuple[tuple[tuple[Mix, ...], ...], ...]  # by our hits so far, the enemy's, and the situation
    edges: tuple[float, ...]  # by situation, the fighters that a duel of the unhurt gains on average
    surest: int  # the score that hits most


@lru_cache(maxsize=64)
def solve_duels(odds: SetupOdds, rules: Rules) -> Duels:
    """Hits that do not fell a fighter stay for its next duel, so the duels are solved from the last one back."""
    scores = range(1, rules.highest_score + 1)
    felled_at = next(hits for hits in itertools.count(1) if is_felled(hits, rules))
    lost = [_lost(hits, felled_at, rules) for hits in range(rules.out_at + 1)]
    worths = np.subtract.outer(lost, lost).T  # by our hits and the enemy's
    standing, solved = range(felled_at), {}

    @cache
    def results(score: int, enemy_score: int, situation: int, hits: int) -> tuple[Any, Any, Any]:
        """The hits dealt and taken, and their chances. `hits` are those that the later to fire has already."""
        left = replace(rules, down_at=felled_at - hits) if hits else rules
        chances = odds(exchange, score, enemy_score, situation >= 2, situation % 2 == 1, left)
        dealt, taken = np.array(list(chances)).T
        return dealt, taken, np.array(list(chances.values()))

    def solve(ours: int, theirs: int, situation: int) -> tuple[Mix, float]:
        gains = np.zeros((len(scores), len(scores)))
        for score, enemy_score in itertools.product(scores, scores):
            later = ours if score > enemy_score else theirs if enemy_score > score else 0
            dealt, taken, chances = results(score, enemy_score, situation, later)
            ends = np.clip(ours + taken, 0, rules.out_at), np.clip(theirs + dealt, 0, rules.out_at)
            gains[score - 1, enemy_score - 1] = (chances * worths[ends]).sum()
        mix = odds.best_mix(gains.round(12).tolist())
        return mix, round(float((mix @ gains).min()), 12)

    for ours, theirs in itertools.product(reversed(standing), repeat=2):
        for _ in range(_ROUNDS * (ours != theirs)):
            worths[ours, theirs] = solve(ours, theirs, SITUATIONS.index("open"))[1]
        solved[ours, theirs] = [solve(ours, theirs, situation) for situation in range(len(SITUATIONS))]
    return Duels(
        tuple(tuple(tuple(mix for mix, _ in solved[ours, theirs]) for theirs in standing) for ours in standing),
        tuple(edge for _, edge in solved[0, 0]),
        max(reversed(scores), key=lambda score: odds(shot, score, False, rules).mean),
    )


def _lost(hits: int, felled_at: int, rules: Rules) -> float:
    """The share of a fighter that these hits cost. Any enemy can add to them, so each counts alike.

    One that still stands is lost by no more than a downed one is in `showdown`.
    """
    if hits >= felled_at:
        return hits / rules.out_at
    lost = min(hits / rules.out_at, FINISH * hits / max(felled_at - 1, 2))
    if not rules.duels_after_firing:  # it has fired, and cannot answer for the rest of the turn
        lost += (FINISH - lost) * _REST_OF_TURN
    return lost


def mixes_of(side: Side, solved: Sequence[Mix], surest: int) -> tuple[Mix, ...]:
    """By situation, and then again for a fighter whose friend has picked already.

    A weight that is given for a score above the highest goes to the highest.
    """
    mixes, highest = [], len(solved[0])
    for situation, best, total in zip(SITUATIONS, solved, _TOTALS):
        weights = [0.0] * highest
        for score in range(1, SCORES + 1):
            given = getattr(side.tactic, f"{situation}_{score}")
            if side.tactic.always_score:
                given = float(score == side.tactic.always_score)
            usual = total * best[score - 1] if score <= highest else 0.0
            weights[min(score, highest) - 1] += usual if given is None else given
        if not any(weights):
            raise BadInput(
                f"sides.{side.name}: the weights {situation}_1 to {situation}_{SCORES} are all 0, which leaves no "
                "duel score to pick. Make one of them positive."
            )
        mixes.append(tuple(each / sum(weights) for each in weights))
    later = 0.0 if side.tactic.always_score else side.tactic.follow_up
    seconds = ([each * (1 - later) + later * (at == surest) for at, each in enumerate(mix, 1)] for mix in mixes)
    return (*mixes, *map(tuple, seconds))
