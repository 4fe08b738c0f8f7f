"""Finds which values of a setting are best, or never worth picking, in a contest."""

import inspect
from collections.abc import Iterator

import numpy as np
import pandas as pd

from balance import wording
from balance.contract.settings import plain
from balance.engine.outcomes import UNDECIDED_NAME
from balance.engine.sampling.intervals import Estimate
from balance.publish.report.odds_grid import OddsGrid
from balance.publish.report.parts import NOTABLE, STRIKING, Statement

_TIE = 1e-9
_MOST_CHOICES = 30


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
    advice = f"If more should be better, give {top} something extra. If not, charge most for {winner}."
    yield Statement(f"{wording.capital(winner)} has the best score, not {top}.", evidence, STRIKING, advice=advice)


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
        yield Statement(claim, f"{evidence} as any other.", NOTABLE, advice=f"Give {better} a cost or a weakness.")
    else:
        claim = f"{wording.capital(losers)} {'are' if len(beaten) > 1 else 'is'} never worth picking."
        it = "them" if len(beaten) > 1 else "it"
        advice = f"Make {it} cheaper, give {it} something that the others lack, or drop {it}."
        yield Statement(claim, f"{evidence}.{_setting(grid)}", STRIKING + 5, advice=advice)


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
    return Statement(claim, evidence + rest, NOTABLE + 10, advice="Keep the pick secret: it is a real choice.")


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
