"""What a search found, in plain words."""

from balance.analysis.tune.space import Goal, Space, Tuned
from balance.wording import caveat, counted, sentences


def verdict(space: Space, goal: Goal, found: Tuned) -> str:
    opening = _search(space, found), caveat(space.subject.seats)
    return sentences(*opening, *_result(space, goal, found), *_comparisons(space, goal, found))


def _search(space: Space, found: Tuned) -> str:
    games = found.best[0][1].worst.games
    how = f"played on common dice, and the finalists confirmed on {games:,} fresh games" if games else "solved exactly"
    if found.tried < space.size:
        size = f"{space.size:,}" if space.size < 10**15 else f"over 10^{int(space.size.bit_length() * 0.30103) - 1}"
        return f"The search was not exhaustive: {found.tried:,} of {size} candidates, {how}."
    skipped = f" ({len(space.skipped):,} could not be played)" if space.skipped else ""
    return f"The search was exhaustive: {counted(space.size, 'candidate')}{skipped}, {how}."


def _result(space: Space, goal: Goal, found: Tuned) -> list[str]:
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


def _comparisons(space: Space, goal: Goal, found: Tuned) -> list[str]:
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
    doubt = ", so no change may be needed" if goal.is_met(present) is not False else ", which may be as close"
    doubt *= present.worst.low <= gap.worst.high
    return [*said, f"The present values miss it by {goal.distance(present)}{doubt}."]


def of_training(space: Space, goal: Goal, untrained: Tuned, found: Tuned) -> tuple[bool, str]:
    """Whether the untrained answer fails under trained play, and that in words."""
    (old, before), (_, best) = untrained.best[0], found.best[0]
    after = dict(found.best)[old]
    met = goal.is_met(before), goal.is_met(best)
    differs = after.worst.low > best.worst.high or met in ((True, False), (False, True))
    return differs, (
        f"Training {'changes' if differs else 'does not clearly change'} the answer: without it the best is "
        f"{space.spelt(old)}, whose gap is {goal.distance(before)} untrained and {goal.distance(after)} trained."
    )
