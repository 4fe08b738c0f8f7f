"""Finds who is favoured, and how the score moves over a grid."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from balance import wording
from balance.engine.sampling.intervals import Estimate
from balance.publish.charts import grids
from balance.publish.reading import is_numeric
from balance.publish.reading.measure import Measure
from balance.publish.report.odds_grid import OddsGrid
from balance.publish.report.parts import CHARTED, NOTABLE, ROUTINE, USEFUL, Statement

_SLIGHT, _HEAVY = 0.03, 0.15  # how far a score is from even
_SURELY = 3.29  # standard errors, which luck reaches once in a thousand tries
_MANY_DRAWS = 0.25
OFTEN_TIMED_OUT = 0.1
_MOST_OUTCOMES = 30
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


def overall(grid: OddsGrid) -> Statement:
    """The two ends of the grid."""
    score = grid.score or max(map(grid.of, grid.outcomes[:_MOST_OUTCOMES]), key=lambda each: np.ptp(each.values))
    return extremes(grid, score, USEFUL - 6 + 5 * np.ptp(score.values) * score.share)


def extremes(grid: OddsGrid, score: Measure, weight: float) -> Statement:
    least, most = score.ends
    varied = wording.listed(map(wording.words, grid.axes))
    if not score.varies:
        verb = "does not clearly change" if score.sampled else "does not change"
        claim, advice = f"The {score.name} {verb} with the {varied}.", "To move it, change something else."
        if any(wording.is_number(each[0]) for each in grid.levels):
            advice = "To move it, try values beyond these, or change something else."
        return Statement(claim, f"It is {score.told(most)} over the values tried.", ROUTINE, advice=advice)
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
    strides = set(np.diff(grid.points[strongest].to_numpy(float)).round(9))
    if steps.min() > 0.8 * steps.max() and len(strides) == 1:
        step = "step" if (stride := abs(strides.pop())) == 1 else f"step of {stride:g}"
        size = f"{100 * steps.mean():.2g} percentage points" if score.share else wording.number(steps.mean())
        return f"{turn}: each {step} is worth about {size}."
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
    if unfair and leaders[0] and leaders[1]:
        advice = "An even game lies between these versions, so make a smaller change too, such as to one stat."
    elif unfair:
        advice = f"Try values that give {sides[int(score.values[point] > 0.5)]} more help than that."
    yield Statement(f"{claim} with {grid.place(point)}.", evidence, NOTABLE, advice=advice)


def draws(grid: OddsGrid) -> Iterator[Statement]:
    drawn = grid.of("draw")
    point = drawn.ends[1]
    if grid.sides and _MANY_DRAWS <= drawn.values[point] < 1:  # a certain draw is reported as a certainty
        where = f" with {grid.place(point)}" if grid.axes else ""
        evidence, advice = f"{drawn.told(point)} of games are drawn.", "If you want a winner, add a tie-break."
        yield Statement(f"Draws are common{where}.", evidence, ROUTINE + 10, "draws", advice)


def stalemates(
    share: Estimate, place: str = "", longer: Callable[[], tuple[int, Estimate] | None] = lambda: None
) -> Statement:
    """`place` is the point of a grid at which the share is largest. `longer` gives a higher limit and its share."""
    evidence = f"{wording.share(share)} of games are cut short by the turn limit{f' with {place}' if place else ''}."
    if share.value >= OFTEN_TIMED_OUT:
        claim = f"{'Most' if share.value > 0.5 else 'Many'} games are not fought to a finish."
        advice = "Unless the limit is meant to end the game, raise it, or give the sides more reason to close in."
        if found := longer():
            turns, still = found
            evidence += f" With a limit of {turns:,} turns, that is {wording.share(still)}."
            advice = f"Unless the limit is meant to end the game, raise it towards {turns:,}."
            if still.value >= OFTEN_TIMED_OUT:
                advice = (
                    "More turns alone will not mend that. Make waiting cost something, as an objective to take does, "
                    "or make attacks deadlier."
                )
        # A score says little while the tie-break decides most games.
        return Statement(claim, evidence, NOTABLE + 20 * share.value + 100 * (share.value > 0.5), "stalemates", advice)
    keep = "Keep the turn limit."
    if share.value:
        claim = "Stalemates are rare." if share.value < OFTEN_TIMED_OUT / 3 else "Some games reach the turn limit."
        return Statement(claim, "At worst, " * bool(place) + evidence, USEFUL - 5, "stalemates", keep)
    evidence = f"In {wording.counted(share.games, 'game')}, none was cut short by the turn limit."
    return Statement("No stalemate came up.", evidence, USEFUL - 5, "stalemates", keep)
