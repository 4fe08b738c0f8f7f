"""What `compare` found, in plain words. It leads with whatever moved."""

from collections import Counter
from collections.abc import Sequence

from balance import wording
from balance.analysis import trained
from balance.analysis.comparisons import Comparison, games_to_settle, is_length
from balance.analysis.evaluation.paired import Difference
from balance.engine.sampling.intervals import Estimate, joint_errors
from balance.engine.score import Score


def of_one(found: Difference, score: Score, change: str, is_mirror: bool, is_trained: bool = False) -> str:
    """In a mirror, both sides have the same settings, before the change and after it."""
    turns = None if is_length(score) else found.turns
    others = [_length(turns)] if turns and turns.change.sign else []
    others += [_moves("share of draws", found.draws, True)] if found.draws and found.draws.change.sign else []
    steady = _steady_length(turns) if turns and not turns.change.sign else ""
    if found.change.sign:
        others.insert(0, _length(found) if is_length(score) else _moves(score.title, found, score.is_share))
    if not others:
        verdict = "Too close to call" if found.change.games else "No change"
        return wording.sentences(f"{verdict}: with {change}, {_unmoved(found, score, is_mirror, is_trained)}", steady)
    unmoved = "" if found.change.sign else _unmoved(found, score, is_mirror, is_trained)
    return wording.sentences(f"With {change}, {others[0]}", *map(wording.capital, [*others[1:], unmoved]), steady)


def _moves(title: str, found: Difference, is_share: bool) -> str:
    way, (before, after) = "rises" if found.change.sign > 0 else "falls", wording.ends(*found[:3], is_share)
    return f"the {title} {way} from {before} to {after}, by {wording.shift(found.change, is_share)}."


def _length(turns: Difference) -> str:
    way, (before, after) = "longer" if turns.change.sign > 0 else "shorter", wording.ends(*turns[:3], False)
    return f"games are {way} by {wording.shift(turns.change, False, ' turns')}: they last {after}, not {before}."


def _steady_length(turns: Difference) -> str:
    most = wording.gap(abs(turns.change.value) + turns.change.margin, False, wording.decimals(turns.change, False))
    return f"Games last {turns.base:.1f} turns, and that is unlikely to change by more than {most}."


def _unmoved(found: Difference, score: Score, is_mirror: bool, is_trained: bool) -> str:
    title, moved, (before, after) = score.title, found.change, wording.ends(*found[:3], score.is_share)
    doubt = wording.gap(moved.margin, score.is_share, wording.decimals(moved, score.is_share))
    if not moved.games:
        said = f"the {title} stays at {before}."
    elif moved.value:
        said = f"the {title} goes from {before} to {after}, and luck alone could move it by {doubt}."
    else:
        seen = "the scores came out level" if found.differing else "no score differed"
        said = f"{seen} in {wording.counted(moved.games, 'game')}. Any effect on the {title} is probably under {doubt}."
    if is_mirror and score.is_contest:
        return f"{said} The sides are alike, and both get the change: to see whom it helps, try uneven sides."
    if is_trained:
        return f"{said} That includes the luck of training, so raise both --training-games and --games to settle it."
    if moved.value:
        return f"{said} If that difference is real, about {games_to_settle(moved):,.0f} games would settle it."
    return f"{said} About {4 * moved.games:,} games would at least halve that." if moved.games else said


def of_several(found: Sequence[Comparison], score: Score) -> str:
    signs = Counter(each.difference.change.sign for each in found)
    level = "shows no clear change" if any(each.difference.change.games for each in found) else "stays the same"
    counts = [f"{verb} in {signs[sign]:,}" for sign, verb in ((1, "rises"), (-1, "falls"), (0, level)) if signs[sign]]
    said = f"Of {len(found):,} comparisons, the {score.title} {wording.listed(counts)}."
    if len(counts) == 1:
        said = f"In all {len(found):,} comparisons, the {score.title} {counts[0].rpartition(' in ')[0]}."
    if clear := [each for each in found if each.difference.change.sign]:
        largest = max(clear, key=lambda each: abs(each.difference.change.value))
        change = largest.difference.change
        way = "rise" if change.sign > 0 else "fall"
        return f"{said} The largest change is a {way} of {wording.shift(change, score.is_share)}, at {largest.place}."
    lengths = [(turns, each) for each in found if (turns := each.difference.turns)]
    if moved := [each for each in lengths if each[0].change.widened(joint_errors(len(found))).sign]:
        turns, largest = max(moved, key=lambda each: abs(each[0].change.value))
        return f"The length moves most at {largest.place}, where {_length(turns)} {said}"
    return said


def of_training(untrained: Sequence[Comparison], found: Sequence[Comparison], score: Score) -> tuple[bool, str]:
    """Whether training changes any difference, and that in words. One that changes its sign comes first."""

    def told(change: Estimate) -> str:
        return ("−" if change.value < 0 else "+") + wording.shift(change, score.is_share)

    def what(number: int) -> str:
        return f"the difference at {found[number].place}" if found[number].place else "the difference"

    before, after = ([each.difference.change for each in part] for part in (untrained, found))
    turned = [n for n, (old, new) in enumerate(zip(before, after)) if old.sign * new.sign < 0]
    places = list(dict.fromkeys([*turned, *trained.moved(before, after)]))
    most = places[0] if places else trained.furthest(before, after)
    if not places and (lost := [n for n, each in enumerate(after) if before[n].sign and not each.sign]):
        return False, f"Training leaves the answer open: without it, {what(lost[0])} is {told(before[lost[0]])}."
    return bool(places), trained.finding(what(most), told(before[most]), told(after[most]), len(places))
