"""What a search found, in plain words."""

from dataclasses import dataclass

from balance.analysis.tune.finding import Finding, Gap
from balance.analysis.tune.space import Space
from balance.engine.score import Score
from balance.wording import caveat, counted, sentences


@dataclass(frozen=True)
class Goal:
    score: Score
    value: float
    tolerance: float  # a wider gap than this counts as missing it

    def level(self, value: float) -> str:
        return f"{100 * value:.4g}%" if self.score.is_share else f"{value:.6g}"

    def distance(self, gap: Gap) -> str:
        scale, digits, unit = (100, ".2f", " points") if self.score.is_share else (1, ".4g", "")
        value, low, high = (format(scale * each, digits) for each in gap.worst[:3])
        return f"{value}{unit}" + (f" (95%: {low} to {high})" if gap.worst.games else "")

    def is_met(self, gap: Gap) -> bool | None:
        """None where the games leave it open."""
        return True if gap.worst.high <= self.tolerance else False if gap.worst.low > self.tolerance else None


def verdict(space: Space, goal: Goal, found: Finding) -> str:
    opening = _search(space, found), caveat(space.subject.seats)
    return sentences(*opening, *_result(space, goal, found), *_comparisons(space, goal, found))


def _search(space: Space, found: Finding) -> str:
    games = found.best[0][1].worst.games
    how = f"played on common dice, and the finalists confirmed on {games:,} fresh games" if games else "solved exactly"
    if found.tried < space.size:
        size = f"{space.size:,}" if space.size < 10**15 else f"over 10^{int(space.size.bit_length() * 0.30103) - 1}"
        return f"The search was not exhaustive: {found.tried:,} of {size} candidates, {how}."
    skipped = f" ({len(space.skipped):,} could not be played)" if space.skipped else ""
    return f"The search was exhaustive: {counted(space.size, 'candidate')}{skipped}, {how}."


def _result(space: Space, goal: Goal, found: Finding) -> list[str]:
    (best, gap), target = found.best[0], goal.level(goal.value)
    values, everywhere = space.spelt(best), " at every point" * (len(space.grid) > 1)
    if goal.is_met(gap) is not False:
        if gap.worst.high == 0:
            return [f"With {values}, the {goal.score.title} is exactly {target}{everywhere}."]
        return [f"With {values}, the {goal.score.title} is within {goal.distance(gap)} of {target}{everywhere}."]
    missed = "cannot be reached with these values" if found.tried == space.size else "was not reached"
    where = " at its worst point" * (len(space.grid) > 1)
    said = [f"The goal of {target} {missed}: the closest, {values}, misses it by {goal.distance(gap)}{where}."]
    if ends := [dial.column for dial, position in zip(space.dials, best) if dial.could_go_on(position)]:
        said.append(f"A wider range for {' or '.join(ends[:3])} may come closer.")
    return said


def _comparisons(space: Space, goal: Goal, found: Finding) -> list[str]:
    (best, gap), present, said = found.best[0], found.present, []
    if len(found.best) == space.size > 1 and all(other == gap for _, other in found.best):
        return ["Every candidate gives the same gap, so see whether these settings apply here."]
    if space.change(best)[1] == 0 and present == gap:
        return ["Those are the present values."]
    level = [each for each, other in found.best if other.worst.low <= gap.worst.high]
    if (modest := min(level, key=space.change)) != best and space.change(modest)[1]:
        said.append(f"A smaller change, {space.spelt(modest)}, may be as good.")
    if present is None:
        return said + ["The present values cannot be played."] * space.has_present
    if present.worst.high < gap.worst.low:
        return [*said, f"The present values do better, with a gap of {goal.distance(present)}: keep them."]
    doubt = ", so no change may be needed" if present.worst.low <= gap.worst.high else ""
    return [*said, f"The present values miss it by {goal.distance(present)}{doubt}."]
