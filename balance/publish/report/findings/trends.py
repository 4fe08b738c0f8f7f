"""Finds who is favoured, how the score moves over a grid, and which choices are best or never worth making."""

import inspect
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from balance import wording
from balance.contract.settings import plain
from balance.engine.outcomes import UNDECIDED_NAME
from balance.engine.sampling.intervals import Estimate
from balance.publish.charts import grids
from balance.publish.reading.measure import Measure
from balance.publish.report.odds_grid import OddsGrid
from balance.publish.report.parts import CHARTED, NOTABLE, ROUTINE, STRIKING, USEFUL, Statement

_TIE = 1e-9
_SLIGHT, _HEAVY = 0.03, 0.15  # how far a score is from even
_SURELY = 3.29  # standard errors, which luck reaches once in a thousand tries
_MANY_DRAWS = 0.25
_OFTEN_TIMED_OUT = 0.1
_MOST_CHOICES = 30


def favourite(score: Estimate, sides: Sequence[str]) -> Statement:
    """`score` is the first side's. An edge counts only if the whole interval is on one side of 50%."""
    leader = score.favoured or 0
    lead = score.opposite if leader else score
    evidence = f"Over {wording.counted(score.games, 'game')}, " if score.games else "In the long run, "
    evidence += f"{sides[leader]} scores {wording.share(lead)}."
    if score.favoured is None:
        reach = max(0.5 - score.low, score.high - 0.5)
        if reach > 0.05:
            return Statement("It is too close to call with so few games.", evidence, USEFUL, "even")
        bound = f" Any edge is probably under {np.ceil(reach * 1000) / 10:.1f} points." if score.games else ""
        return Statement("Neither side is favoured.", evidence + bound, USEFUL + 8, "even")
    edge = lead.value - 0.5
    how = "slightly " if edge < _SLIGHT else "heavily " if edge > _HEAVY else ""
    if score.widened(_SURELY).favoured is None:
        claim = f"The game seems to favour {sides[leader]}{' slightly' * bool(edge < _SLIGHT)}."
        return Statement(claim, f"{evidence} Luck could just explain that.", USEFUL + 8)
    evidence += " Luck is very unlikely to explain that." if score.games else ""
    return Statement(f"The game {how}favours {sides[leader]}.", evidence, NOTABLE - 10 + min(100 * edge, 30))


def at_one_point(grid: OddsGrid) -> Iterator[Statement]:
    score = grid.score
    if grid.sides and score:
        yield favourite(score[0], grid.seats)
    elif grid.seat_scores:
        yield from seats(grid)
    elif grid.yes_or_no and len(grid.decided) == 2 and not grid.field:
        yield Statement(f"It succeeds {grid.of(True).told(0)} of the time.")
    elif len(grid.outcomes) > 1:
        shares = grid.table()[0]
        likeliest = [each for each, share in zip(grid.outcomes, shares) if share > shares.max() - 1e-15]
        names = list(map(grid.quoted, likeliest))
        common = f"The likeliest {grid.noun} is {wording.listed(names, 'or')}, at {grid.of(likeliest[0]).told(0)}"
        common = f"{len(names):,} results are equally likely" if names[3:] else common + " each" * (len(names) > 1)
        if score and not score.share:
            yield Statement(f"The {score.name} is {score.told(0)}.", f"{common}.")
        else:
            yield Statement(f"{common}.")


def seats(grid: OddsGrid) -> Iterator[Statement]:
    """What each seat is worth, where there are more than two."""
    if grid.seat_scores and not grid.sides:
        claim, *evidence = grid.seat_scores.findings(grid.points)
        yield Statement(claim, wording.sentences(*evidence), USEFUL if grid.axes else NOTABLE, "seats")


def overall(grid: OddsGrid) -> Iterator[Statement]:
    """The two ends of the grid."""
    score = grid.score or max(map(grid.of, grid.outcomes[:_MOST_CHOICES]), key=lambda each: np.ptp(each.values))
    yield extremes(grid, score, USEFUL - 6 + 5 * np.ptp(score.values) * score.share)


def extremes(grid: OddsGrid, score: Measure, weight: float) -> Statement:
    least, most = score.ends
    varied = wording.listed(map(wording.words, grid.axes))
    if not score.varies:
        verb = "does not clearly change" if score.sampled else "does not change"
        return Statement(f"The {score.name} {verb} with the {varied}.", f"It is {score.told(most)}.", ROUTINE)
    lowest, highest = (grid.place(point) + score.interval(point) for point in score.ends)
    said = f"It is lowest with {lowest}, and highest with {highest}."
    if len(grid.axes) > 1 and all(grid.rival(axis) is None for axis in range(len(grid.axes))):
        strongest = grids.by_influence(grid.points, score.values)[0]
        said += f" The setting that matters most is “{wording.words(strongest)}”."
    claim = f"The {score.name} runs from {score.said(score.values[least])} to {score.said(score.values[most])}."
    return Statement(claim, said, weight, CHARTED)


def fairest(grid: OddsGrid) -> Iterator[Statement]:
    """Where a whole game is even, and who is favoured elsewhere."""
    score, sides = grid.score, grid.sides
    if not (score and sides and score.sampled):
        return
    point = int(abs(score.values - 0.5).argmin())
    leaders = Counter(score[n].widened(_SURELY).favoured for n in range(len(score.values)))
    tally = [f"{side} at {leaders[seat]:,}" for seat, side in enumerate(sides) if leaders[seat]]
    where = f"Of the {len(score.values):,} points, the game clearly favours {' and '.join(tally) or 'a side at none'}."
    unfair = score.low[point] > 0.5 + _SLIGHT or score.high[point] < 0.5 - _SLIGHT
    claim = "No game here is fair. The nearest is" if unfair else "The fairest game is"
    evidence = f"There the {score.name} is {score.told(point)}. {where}"
    yield Statement(f"{claim} with {grid.place(point)}.", evidence, NOTABLE)


def draws(grid: OddsGrid) -> Iterator[Statement]:
    drawn = grid.of("draw")
    point = drawn.ends[1]
    if grid.sides and _MANY_DRAWS <= drawn.values[point] < 1:  # a certain draw is reported as a certainty
        where = f" with {grid.place(point)}" if grid.axes else ""
        yield Statement(f"Draws are common{where}.", f"They are {drawn.told(point)} of games.", ROUTINE + 10, "draws")


def stalemates(share: Estimate, place: str = "") -> Statement:
    """`place` is the point of a grid at which the share is largest."""
    evidence = f"{wording.share(share)} of games reach the turn limit{f' with {place}' if place else ''}."
    if share.value >= _OFTEN_TIMED_OUT:
        claim = f"{'Most' if share.value > 0.5 else 'Many'} games are not fought to a finish."
        return Statement(claim, evidence, NOTABLE + 20 * share.value, "stalemates")
    if share.value:
        return Statement("Stalemates are rare.", "At worst, " * bool(place) + evidence, USEFUL - 5, "stalemates")
    played = wording.counted(share.games, "game") + " at each point" * bool(place)
    return Statement("No stalemate came up.", f"In {played}, none reached the turn limit.", USEFUL - 5, "stalemates")


def choices(grid: OddsGrid) -> Iterator[Statement]:
    """For each setting of the first side in a contest, unless more of it is simply better, or simply worse."""
    score = grid.score
    if not (score and grid.sides == ("win", "loss")) or np.isnan(grid.point_in).any():
        return
    if UNDECIDED_NAME in grid.outcomes:  # a stalemate scores 50% without being a fair fight
        return
    ends = score.values, score.low, score.high
    for axis, values in enumerate(grid.levels):
        opposed = grid.rival(axis) is not None
        ordered = wording.is_number(values[0])
        if grid.seated[axis].seat or not 2 < len(values) <= _MOST_CHOICES or not (opposed or ordered):
            continue
        scores, low, high = (np.moveaxis(grid.spread(each), axis, 0).reshape(len(values), -1) for each in ends)
        rises, falls = (low[1:] > high[:-1] + _TIE).any(), (high[1:] < low[:-1] - _TIE).any()
        if rises and falls:
            # Where every choice has an answer, the one with the best mean would be poor advice.
            circular = opposed and len(grid.axes) == 2 and high.min(axis=1).max() < low.max(axis=0).min() - _TIE
            if ordered and not circular:
                yield from _peak(grid, axis, scores.mean(axis=1), low.mean(axis=1), high.mean(axis=1))
            if opposed:
                yield from _beaten(grid, axis, low, high)


def _peak(grid: OddsGrid, axis: int, means: np.ndarray, low: np.ndarray, high: np.ndarray) -> Iterator[Statement]:
    best, name, values = int(means.argmax()), grid.axes[axis], grid.levels[axis]
    if low[best] <= high[-1] + _TIE:
        return
    level = [each for each, reach in zip(values, high) if reach >= low[best] - _TIE]
    winner = wording.point([name], [wording.listed(map(wording.value, level), "or")])
    top = wording.point([name], values[-1:])
    others = [wording.words(each) for each in grid.axes if each != name]
    averaged = f"Averaged over every {wording.listed(others)}, it" if others else "It"
    said = [wording.share(Estimate(means[n], low[n], high[n], not grid.exact)) for n in (best, -1)]
    evidence = f"{averaged} scores {said[0]}, and {top} scores {said[1]}.{_setting(grid)}"
    yield Statement(f"{wording.capital(winner)} has the best score, not {top}.", evidence, STRIKING)


def _beaten(grid: OddsGrid, axis: int, low: np.ndarray, high: np.ndarray) -> Iterator[Statement]:
    """A choice is never worth making if another is never worse, and is sometimes better."""
    name, values = grid.axes[axis], grid.levels[axis]
    gains = low[:, None] - high[None]
    beats = (gains.min(axis=2) > -_TIE) & (gains.max(axis=2) > _TIE)
    beaten = np.flatnonzero(beats.any(axis=0))
    if not len(beaten):
        return
    losers = wording.point([name], [wording.listed(wording.value(values[n]) for n in beaten)])
    champions = np.flatnonzero(beats[:, beaten].all(axis=1))
    better = wording.point([name], [values[champions[0]]]) if len(champions) else "some other choice"
    evidence = f"Whatever the enemy picks, {better} does at least as well"
    if 1 < len(beaten) == len(values) - 1:
        claim = f"No {wording.words(name)} but {wording.value(values[champions[0]])} is worth picking."
        yield Statement(claim, f"{evidence} as any other.", NOTABLE)
    else:
        claim = f"{wording.capital(losers)} {'are' if len(beaten) > 1 else 'is'} never worth picking."
        yield Statement(claim, f"{evidence}.{_setting(grid)}", STRIKING + 5)


def mix(frame: pd.DataFrame) -> Statement | None:
    """From a table of `equilibrium`, if no one choice is best."""
    setting = frame["setting"].iloc[0]
    ours = frame[frame["setting"] == setting]
    played = ours[ours["probability"] > 0]
    if len(played) < 2:
        return None
    shares = [f"{wording.value(row.choice)} ({wording.percent(row.probability, 0)})" for row in played.itertuples()]
    unused = [wording.value(each) for each in ours["choice"][ours["status"].isin(["unused", "dominated"])]]
    rest = f" Good play leaves out {wording.listed(unused)}." if unused else ""
    claim = f"If both pick in secret, no one {wording.words(setting)} is best."
    evidence = f"{'The' if frame['unique'].all() else 'One'} mix that cannot be exploited is {wording.listed(shares)}."
    return Statement(claim, evidence + rest, NOTABLE + 10)


def _setting(grid: OddsGrid) -> str:
    """The circumstances of a contest. A setting that is worked out from others is read from the rule's arguments."""
    if not (subject := grid.subject):
        return ""
    fixed = {setting.name: value for setting, value in grid.unvaried()}
    if None in fixed.values():
        plays = [subject.at(grid.values(point)) for point in range(min(len(grid.points), 200))]
        parameters = list(inspect.signature(plays[0].rule.function).parameters)[1:]
        for name in [name for name in parameters if fixed.get(name, ...) is None]:
            seen = {play.arguments[parameters.index(name)] for play in plays}
            fixed[name] = seen.pop() if len(seen) == 1 else None
    said = wording.circumstances({name: plain(value) for name, value in fixed.items() if value is not None})
    return f" That is with {said}." if said else ""
