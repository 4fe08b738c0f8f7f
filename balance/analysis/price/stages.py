"""The three stages of pricing: the fit, its check on fresh forces, and the hunt for the strongest force."""

import itertools
import math
from typing import NamedTuple

import numpy as np

from balance import messages
from balance.analysis.price.price_list import PriceList
from balance.analysis.price.random_forces import Arena, Market, PairScores
from balance.analysis.price.regression import fit
from balance.engine.sampling.intervals import Estimate, student
from balance.errors import BadInput

USUAL_GAMES = 60_000
_SEAT_GAMES = 75  # of one pair in the fit: setting a game up takes about as long as playing this many
_SPREAD = 0.25  # how far apart in points the forces of the fit may be
_PILOTS = (0.05, 0.1)  # of the fit's pairs
_HEATS = ((18, 9), (8, 12), (3, 18))  # contenders for the strongest force, and the opponents of each


class Schedule:
    """How much each stage plays. All follows from the games of the fit."""

    def __init__(self, games: int, items: int) -> None:
        self.pairs = max(games // (2 * _SEAT_GAMES), 10 * (items + 1))
        self.seat_games = max(1, round(games / (2 * self.pairs)))
        self.scale = math.sqrt(games / USUAL_GAMES)  # of the later stages' pairs, and of their games too

    def scaled(self, usual: int, fewest: int) -> int:
        return max(fewest, round(usual * self.scale))


class Check(NamedTuple):
    """The mean distance from an even score, over fresh pairs of forces."""

    by_points: Estimate
    by_head_count: Estimate


class Strongest(NamedTuple):
    force: np.ndarray
    score: Estimate  # against fresh forces of the same points


def fitted(arena: Arena, schedule: Schedule, outcome: object, precision: float) -> PriceList:
    """Lopsided games say little, so two pilots first find prices by which to draw close ones.

    Where prices are also the points that a side gives away, they change the game, so there are four.
    Play goes on until every price has this `precision`.
    """
    items, games = len(arena.wares.items), schedule.seat_games
    market = Market(arena.wares, np.ones(items), arena.chance)
    pilots = [max(round(share * schedule.pairs), 4 * (items + 1)) for share in _PILOTS * (1 + arena.counts_points)]
    pilots.sort()
    with messages.progress(2 * games * (sum(pilots) + schedule.pairs), "games to fit") as arena.sampler.advance:
        for pairs in pilots:
            worth = fit(_played(arena, market, pairs, _SPREAD, games, outcome), market.costs).worth
            market = Market(arena.wares, worth, arena.chance) if worth.max() > 0 else market
        results = _played(arena, market, schedule.pairs, _SPREAD, games, outcome)
    while (excess := (found := PriceList(arena.wares, fit(results, market.costs))).widest / precision) > 1:
        more = math.ceil(len(results.pairs) * min(max(excess * excess - 1, 0.1), 3))
        wanted = 2 * games * len(results.pairs) * excess * excess
        messages.note(f"That precision needs about {wanted:,.0f} games in the fit.")
        with messages.progress(2 * games * more, "games to fit") as arena.sampler.advance:
            results = results.joined(_played(arena, market, more, _SPREAD, games, outcome))
    return found


def checked(arena: Arena, schedule: Schedule, market: Market) -> Check:
    """Head count is given the same trial as the prices: it is a market in which every figure costs one."""
    pairs, games = schedule.scaled(40, 10), schedule.scaled(250, 5)
    by_heads = Market(arena.wares, np.ones(len(market.prices)), arena.chance)
    with messages.progress(4 * pairs * games, "games to check") as arena.sampler.advance:
        trials = [_played(arena, each, pairs, 0.0, games) for each in (market, by_heads)]
    return Check(*(_mean(np.abs(each.scores.mean(axis=1) - 0.5), each).within(0.0, 0.5) for each in trials))


def strongest(arena: Arena, schedule: Schedule, market: Market) -> Strongest | None:
    """Races forces of one item, of two and of many against a field, and then the leaders and their variants."""
    items, games, chance = len(market.costs), schedule.scaled(20, 2), arena.chance
    arena.score_by(market)
    heats = [(count, schedule.scaled(opponents, 2)) for count, opponents in _HEATS]
    final_opponents, final_games = schedule.scaled(30, 10), schedule.scaled(60, 2)
    total = games * sum(max(count, items) * opponents for count, opponents in heats) + final_opponents * final_games

    def against_field(contenders: list[np.ndarray], opponents: int, games: int) -> list[PairScores]:
        field = [market.filled(force * market.costs) for force in market.draw(opponents)]
        return [arena.play(np.array([(force, other) for other in field]), games) for force in contenders]

    def distinct(shares: list[np.ndarray], count: int) -> list[np.ndarray]:
        forces = {tuple(force): force for force in map(market.filled, shares)}
        return list(forces.values())[:count]

    with messages.progress(2 * total, "games to find the strongest force") as arena.sampler.advance:
        contenders = distinct(
            [*np.eye(items), *chance.dirichlet(np.full(items, 0.3), 100) + 1e-9], max(heats[0][0], items)
        )
        record: dict[tuple[int, ...], list[float]] = {}  # every heat counts, as much depends on the opponents met
        for heat, (_, opponents) in enumerate(heats, 1):
            results = [each for each in against_field(contenders, opponents, games) if len(each.pairs)]
            if not results:
                return None
            for each in results:
                record.setdefault(tuple(each.pairs[0, 0]), []).extend(each.scores.mean(axis=1))
            leaders = sorted((each.pairs[0, 0] for each in results), key=lambda force: -np.mean(record[tuple(force)]))
            count = heats[heat][0] if heat < len(heats) else 1
            shares = [force * market.costs for force in leaders[:3]] if heat == 1 else []
            blends = distinct([a + b for a, b in itertools.combinations(shares, 2)], 2)
            contenders = list({tuple(force): force for force in [*leaders[: count - len(blends)], *blends]}.values())
        (final,) = against_field(contenders, final_opponents, final_games)
    if len(final.pairs) < 2:
        return None
    return Strongest(contenders[0], _mean(final.scores.mean(axis=1), final).within(0.0, 1.0))


def _played(arena: Arena, market: Market, pairs: int, spread: float, games: int, outcome: object = None) -> PairScores:
    """Pairs that cannot be set up are replaced."""
    arena.score_by(market)
    results = arena.play(market.pairs(pairs, spread), games, outcome, bool(spread))
    for _ in range(20):
        if missing := pairs - len(results.pairs):
            results = results.joined(arena.play(market.pairs(missing, spread), games, outcome, bool(spread)))
    if len(results.pairs) < pairs / 2:
        raise BadInput(f"Hardly any random force can be set up in this scenario. {arena.faults[-1]}")
    return results


def _mean(values: np.ndarray, results: PairScores) -> Estimate:
    """Over pairs of forces, which are few enough to need Student's t. It is never surer than its games allow."""
    games = 2 * results.games * len(values)
    return Estimate.around(float(values.mean()), max(student(float(values.var(ddof=1)), len(values)), 3 / games), games)
