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
from balance.publish.reading import is_numeric
from balance.publish.reading.measure import Measure
from balance.publish.report.odds_grid import OddsGrid
from balance.publish.report.parts import CHARTED, NOTABLE, ROUTINE, STRIKING, USEFUL, Statement

_TIE = 1e-9
_SLIGHT, _HEAVY = 0.03, 0.15  # how far a score is from even
_SURELY = 3.29  # standard errors, which luck reaches once in a thousand tries
_MANY_DRAWS = 0.25
_OFTEN_TIMED_OUT = 0.1
_MOST_CHOICES = 30
KEEP = "Nothing needs to change."


def favourite(score: Estimate, sides: Sequence[str], is_mirror: bool = False) -> Statement:
    """`score` is the first side's. An edge counts only if the whole interval is on one side of 50%."""
    leader = score.favoured or 0
    lead, ahead, behind = score.opposite if leader else score, sides[leader], sides[1 - leader]
    evidence = f"Over {wording.counted(score.games, 'game')}, {ahead}" if score.games else "It"
    evidence += f" scores {wording.share(lead)}."
    if score.favoured is None:
        reach = max(0.5 - score.low, score.high - 0.5)
        if reach > 0.05:
            advice = "Play more games before changing anything."
            return Statement("It is too close to call with so few games.", evidence, USEFUL, "even", advice)
        bound = f"Any edge is probably under {np.ceil(reach * 1000) / 10:.1f} points."
        evidence = f"{evidence} {bound}" if score.games else "Each scores 50%."
        advice = "The sides are alike, so try uneven ones too." if is_mirror else KEEP
        return Statement("Neither side is favoured.", evidence, USEFUL + 8, "even", advice)
    edge = lead.value - 0.5
    how = "slightly " if edge < _SLIGHT else "heavily " if edge > _HEAVY else ""
    if score.widened(_SURELY).favoured is None:
        claim = f"The game seems to favour {ahead}{' slightly' * bool(edge < _SLIGHT)}."
        advice = "Play four times as many games before changing anything."
        return Statement(claim, f"{evidence} That could still be luck.", USEFUL + 8, advice=advice)
    if edge < _SLIGHT:
        advice = "Players are unlikely to notice, so it can stay."
    elif is_mirror:
        advice = "The sides are alike, so change where they start or who acts first."
    else:
        advice = f"For an even game, strengthen {behind} or weaken {ahead}: “balance tune” finds by how much."
    return Statement(f"The game {how}favours {ahead}.", evidence, NOTABLE - 10 + min(100 * edge, 30), advice=advice)


def at_one_point(grid: OddsGrid) -> Iterator[Statement]:
    score, subject = grid.score, grid.subject
    means = "“balance tune” finds the settings" if subject and subject.settings else "change the dice or the numbers"
    if grid.sides and score:
        yield favourite(score[0], grid.seats, bool(subject and subject.is_mirror(grid.values(0))))
    elif grid.seat_scores:
        yield from seats(grid)
    elif grid.yes_or_no and len(grid.decided) == 2 and not grid.field:
        claim = f"The roll succeeds {grid.of(True).told(0)} of the time."
        yield Statement(claim, advice=f"If you want another chance, {means}.")
    elif len(grid.outcomes) > 1:
        shares = grid.table()[0]
        likeliest = [each for each, share in zip(grid.outcomes, shares) if share > shares.max() - 1e-15]
        names = list(map(grid.quoted, likeliest))
        noun = grid.amount
        common = f"The likeliest {noun} is {wording.listed(names, 'or')}, at {grid.of(likeliest[0]).told(0)}"
        common = f"No one {noun} is likelier than all the others" if names[3:] else common + " each" * (len(names) > 1)
        if score and not score.share:
            advice = f"If you want another mean, {means}."
            yield Statement(f"The {score.name} is {score.told(0)}.", f"{common}.", advice=advice)
        else:
            yield Statement(f"{common}.", advice=f"If you want other chances, {means}.")


def seats(grid: OddsGrid) -> Iterator[Statement]:
    """What each seat is worth, where there are more than two."""
    if grid.seat_scores and not grid.sides:
        claim, *evidence = grid.seat_scores.findings(grid.points)
        is_uneven = any(grid.seat_scores.favoured(point) for point in range(len(grid.points)))
        advice = "Give the weaker seats a head start, or change seats between games." if is_uneven else KEEP
        yield Statement(claim, wording.sentences(*evidence), USEFUL if grid.axes else NOTABLE, "seats", advice)


def overall(grid: OddsGrid) -> Iterator[Statement]:
    """The two ends of the grid."""
    score = grid.score or max(map(grid.of, grid.outcomes[:_MOST_CHOICES]), key=lambda each: np.ptp(each.values))
    yield extremes(grid, score, USEFUL - 6 + 5 * np.ptp(score.values) * score.share)


def extremes(grid: OddsGrid, score: Measure, weight: float) -> Statement:
    least, most = score.ends
    varied = wording.listed(map(wording.words, grid.axes))
    if not score.varies:
        verb = "does not clearly change" if score.sampled else "does not change"
        claim, advice = f"The {score.name} {verb} with the {varied}.", "To move it, change something else."
        return Statement(claim, f"It is {score.told(most)}.", ROUTINE, advice=advice)
    lowest, highest = map(grid.place, score.ends)
    said = f"It is lowest with {lowest}, and highest with {highest}."
    if score.sampled:
        said = f"It is {score.told(least)} with {lowest}, and {score.told(most)} with {highest}."
    claim = f"The {score.name} runs from {score.said(score.values[least])} to {score.said(score.values[most])}."
    return Statement(claim, said, weight, CHARTED, _lever(grid, score))


def _lever(grid: OddsGrid, score: Measure) -> str:
    """Which setting to turn, and what a step of it does."""
    strongest = grids.by_influence(grid.points, score.values)[0]
    if len(grid.axes) > 1 and not any(grid.rival(axis) is not None for axis in range(len(grid.axes))):
        return f"To move it, change “{wording.words(strongest)}” first: that matters most."
    if len(grid.axes) > 1 or len(grid.points) < 3 or not is_numeric(grid.points[strongest]):
        if grid.sides:
            return "Where the sides should be even, make the stronger one cost more."
        return f"If that gap is too wide or too narrow, change what “{wording.words(strongest)}” does."
    steps, turn = abs(np.diff(score.values)), f"To move it, change “{wording.words(strongest)}”"
    if steps.min() > 0.8 * steps.max():
        size = f"{100 * steps.mean():.2g} percentage points" if score.share else wording.number(steps.mean())
        return f"{turn}: each step is worth about {size}."
    before, after = map(wording.value, grid.points[strongest].iloc[[steps.argmax(), steps.argmax() + 1]])
    return f"{turn}: the step from {before} to {after} does the most."


def fairest(grid: OddsGrid) -> Iterator[Statement]:
    """Where a whole game is even, and who is favoured elsewhere."""
    score, sides = grid.score, grid.sides
    if not (score and sides and score.sampled):
        return
    point = int(abs(score.values - 0.5).argmin())
    leaders = Counter(score[n].widened(_SURELY).favoured for n in range(len(score.values)))
    tally = [f"{side} is clearly ahead in {leaders[seat]:,}" for seat, side in enumerate(sides) if leaders[seat]]
    ahead = " and ".join(tally[:1] + [each.replace(" is clearly ahead", "") for each in tally[1:]])
    where = f"Of the {len(score.values):,} versions tried, {ahead or 'none clearly favours a side'}."
    unfair = score.low[point] > 0.5 + _SLIGHT or score.high[point] < 0.5 - _SLIGHT
    claim = "No game here is fair. The nearest is" if unfair else "The fairest game is"
    evidence = f"In it {sides[0]} scores {score.told(point)}. {where}"
    advice = "For an even game, use that version." if tally else "On balance alone, any of them will do."
    if unfair:
        advice = f"Try values that give {sides[int(score.values[point] > 0.5)]} more help than that."
    yield Statement(f"{claim} with {grid.place(point)}.", evidence, NOTABLE, advice=advice)


def draws(grid: OddsGrid) -> Iterator[Statement]:
    drawn = grid.of("draw")
    point = drawn.ends[1]
    if grid.sides and _MANY_DRAWS <= drawn.values[point] < 1:  # a certain draw is reported as a certainty
        where = f" with {grid.place(point)}" if grid.axes else ""
        evidence, advice = f"{drawn.told(point)} of games are drawn.", "If you want a winner, add a tie-break."
        yield Statement(f"Draws are common{where}.", evidence, ROUTINE + 10, "draws", advice)


def stalemates(share: Estimate, place: str = "") -> Statement:
    """`place` is the point of a grid at which the share is largest."""
    evidence = f"{wording.share(share)} of games are cut short by the turn limit{f' with {place}' if place else ''}."
    if share.value >= _OFTEN_TIMED_OUT:
        claim = f"{'Most' if share.value > 0.5 else 'Many'} games are not fought to a finish."
        advice = "Unless the limit is meant to end the game, raise it, or give the sides more reason to close in."
        return Statement(claim, evidence, NOTABLE + 20 * share.value, "stalemates", advice)
    keep = "Keep the turn limit."
    if share.value:
        return Statement("Stalemates are rare.", "At worst, " * bool(place) + evidence, USEFUL - 5, "stalemates", keep)
    played = wording.counted(share.games, "game") + " of each version" * bool(place)
    evidence = f"In {played}, none was cut short by the turn limit."
    return Statement("No stalemate came up.", evidence, USEFUL - 5, "stalemates", keep)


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
