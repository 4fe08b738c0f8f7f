"""How each measure of a game differs between two drafts: exactly, or on the same dice."""

import contextlib
import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from balance import wording
from balance.analysis.drafts.renaming import Renaming
from balance.analysis.evaluation import Evaluator
from balance.analysis.evaluation.gauges import Gauge, rows_of
from balance.analysis.evaluation.paired import Difference, Pairs
from balance.engine.chances import solve
from balance.engine.exact import Solver
from balance.engine.outcomes import Field, Outcome
from balance.engine.play import Play
from balance.engine.sampling.intervals import Estimate
from balance.engine.sampling.tally import Batch
from balance.engine.score import score_of, score_of_seat
from balance.errors import BadInput, fold

# What a measure is about, from the most to the least telling.
SCORE, OUTCOME, FIRST_MOVE, LENGTH, COUNT = range(5)
DRAWS = "share of draws"
_BLOCK, _MOST_VALUES = 2**16, 30
_STEPS = (0.01, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)
Pooled = defaultdict[tuple[str, bool, bool], dict[Any, float]]  # how often each field has each value, in either draft


class DraftEffect(NamedTuple):
    case: str  # the point, where there are several
    measure: str  # in words
    on_table: bool
    rank: int
    is_share: bool
    is_contest: bool
    was: float
    now: float
    change: Estimate


class _Measure(NamedTuple):
    title: str
    rank: int
    is_share: bool
    each: Callable[[Batch], np.ndarray]  # NaN for a game that has no such number
    is_contest: bool = False


def effects(old: Play, new: Play, case: str, evaluator: Evaluator) -> list[DraftEffect]:
    """Of every measure that both drafts have."""
    exact = None if new.scenario else evaluator.exactly(partial(_solved, old, new))
    found = _sampled(old, new, evaluator) if exact is None else exact
    if not found:
        raise BadInput(f"--against: {old.name} and {new.name} have no outcome in common. Give two drafts of one thing.")
    return [
        DraftEffect(case, each.title, bool(new.scenario), each.rank, each.is_share, each.is_contest, was, now, change)
        for each, (was, now, change, *_) in found
    ]


def _solved(old: Play, new: Play, solver: Solver) -> list[tuple[_Measure, Difference]]:
    odds, found = [solve(each, solver) for each in (old, new)], []
    for pair in _in_common(old, new, odds):
        if pair[0].is_share or not any(None in each for each in odds):
            means = [Gauge(play, each.each).exact_mean(own) for play, each, own in zip((old, new), pair, odds)]
            found.append((pair[1], Difference.exactly(*means)))
    return found


def _sampled(old: Play, new: Play, evaluator: Evaluator) -> list[tuple[_Measure, Difference]]:
    """Under a precision, the first measure says when to stop."""
    sampling, played = evaluator.sampling, 0
    sums: dict[tuple[_Measure, _Measure], Pairs] = {}
    for total in sampling.stages():
        while played < total:
            count = min(_BLOCK, total - played)
            rows = rows_of((old, new), played, count, evaluator.sampler)
            if not played:
                outcomes = [rows[play].tally(len(play.shape.fields)).counts for play in (old, new)]
                sums = {pair: Pairs(pair[0].is_share) for pair in _in_common(old, new, outcomes)}
            games = min(each.games for each in rows.values())
            for (before, after), pairs in sums.items():
                was, now = before.each(rows[old])[:games], after.each(rows[new])[:games]
                if (kept := ~np.isnan(was + now)).any():
                    pairs.add(was[kept], now[kept])
            played = played + count if games == count else sampling.games  # or else its games never end
        found = [(pair[1], pairs.result()) for pair, pairs in sums.items() if pairs.games]
        if played >= sampling.games or not found or found[0][1].change.margin <= (sampling.precision or 0):
            break
    return found


def _in_common(old: Play, new: Play, outcomes: Sequence[Mapping[Outcome, Any]]) -> list[tuple[_Measure, _Measure]]:
    """`outcomes` has each draft's chances or counts."""
    pooled: Pooled = defaultdict(partial(defaultdict, float))
    for play, weights in zip((old, new), outcomes):
        for outcome, weight in weights.items():
            for field, word in zip(play.shape.fields, outcome or ()):
                pooled[_key(field)][field.label(word)] += float(weight)
    can_stall = any(None in each for each in outcomes)
    renamed = Renaming(old.source[0], new.source[0]) if old.source and new.source else str
    side = new.scenario.sides[0].name if new.scenario else ""
    before = {fold(each.title): each for each in _measures(old, pooled, can_stall, renamed, side)}
    after = [each for each in _measures(new, pooled, can_stall, str, side) if fold(each.title) in before]
    pairs = [(before[fold(each.title)], each) for each in after]
    pairs = [(was, now._replace(is_contest=was.is_contest and now.is_contest)) for was, now in pairs]
    return sorted((pair for pair in pairs if pair[0].is_share == pair[1].is_share), key=lambda pair: pair[1].rank)


def _key(field: Field) -> tuple[str, bool, bool]:
    return fold(field.name), field.kind is bool, bool(field.labels)


def _measures(
    play: Play, pooled: Pooled, can_stall: bool, renamed: Callable[[str], str], side: str
) -> Iterator[_Measure]:
    fields, usual = play.shape.fields, None
    with contextlib.suppress(BadInput):  # it has no single score
        usual = score_of(play)
    if can_stall:
        yield _Measure(
            "share of games that never end",
            OUTCOME,
            True,
            lambda batch: np.isin(range(batch.games), batch.undecided) * 1.0,
        )
    if usual and play.scenario:
        yield from _of_whole_game(play, usual.each, renamed, side)
        return
    if play.players.returns_winner:
        yield from _of_seats(play.players.seats, pooled[_key(fields[0])])
        return
    if usual and usual.is_share:
        title = "chance of success" if fields[0].kind is bool else usual.title
        yield _Measure(title, SCORE, True, usual.each, usual.is_contest)
    for line, field in enumerate(fields):
        name, seen = f" {wording.words(field.name)}" * play.shape.is_tuple, pooled[_key(field)]
        chance = f"chance of{name}{' being' * bool(name)}"
        if field.kind is bool:
            yield from [_Measure(f"chance of{name}", OUTCOME, True, partial(_is, line, 1))] * bool(name)
        elif field.labels:
            words = {label: word for word, label in field.labels.items()}
            for label in dict.fromkeys([*words, *seen]):  # one that only the other draft has never comes up here
                title = f"{chance} “{wording.value(label)}”"
                yield _Measure(title, OUTCOME, True, partial(_is, line, words.get(label, math.nan)))
        else:
            yield _Measure(f"mean{name or ' result'}", SCORE, False, partial(_column, line))
            for value, test, said in _steps(seen):
                yield _Measure(f"{chance} {said}", OUTCOME, True, partial(test, line, value))


def _steps(seen: Mapping[int, float]) -> list[tuple[int, Callable[..., np.ndarray], str]]:
    """Each result or, if they are many, steps that part them evenly. A mean alone would hide a change of spread."""
    values = sorted(seen)
    if len(values) <= _MOST_VALUES:
        return [(each, _is, str(each)) for each in values]
    below = np.cumsum([seen[each] for each in values])
    places = np.searchsorted(below[:-2], below[-1] * np.array(_STEPS)) + 1
    return [(values[n], _is_at_least, f"{values[n]} or more") for n in np.unique(places)]


def _of_seats(seats: int, winners: Collection[int]) -> Iterator[_Measure]:
    """`winners` are those of either draft. Of two seats, one's score says both; with no draws, scores are wins."""
    most_seats = max(seats, max(winners, default=0) + 1)
    for seat in range(most_seats if most_seats > 2 else 1):
        score = score_of_seat(seat, seats)
        yield _Measure(
            score.title, SCORE, True, score.each if seat < seats else partial(_is, 0, seat), score.is_contest
        )
    if min(winners, default=0) < 0:
        for seat in range(most_seats):
            yield _Measure(f"chance that player {seat} wins", OUTCOME, True, partial(_is, 0, seat))
        yield _Measure(DRAWS, OUTCOME, True, lambda batch: (_column(0, batch) < 0) * 1.0)


def _of_whole_game(
    play: Play, score: Callable[[Batch], np.ndarray], renamed: Callable[[str], str], side: str
) -> Iterator[_Measure]:
    """The score is that of the new draft's first `side`, wherever this draft lists it."""
    assert play.scenario
    lines = {each.name: line for line, each in enumerate(play.measures, 1)}
    is_swapped = fold(renamed(f"sides.{play.scenario.sides[0].name}")) != fold(f"sides.{side}")

    def first_mover(batch: Batch) -> np.ndarray:
        """Weighted so that each side's starts count alike, or a stronger side would pass for an edge."""
        first, scores = _column(lines["first"], batch), score(batch)
        if not ((first == 0).any() and (first == 1).any()):
            return np.full(batch.games, np.nan)
        starts = np.select([first == 0, first == 1], [1.0, -1.0], np.nan)
        starts -= np.nanmean(starts)
        return 0.5 + starts * (scores - scores.mean()) / np.nanvar(starts)

    ours = (lambda batch: 1 - score(batch)) if is_swapped else score
    yield _Measure(f"score of {side}", SCORE, True, ours, True)
    yield _Measure(DRAWS, OUTCOME, True, lambda batch: (score(batch) == 0.5) * 1.0)
    yield _Measure("share of games that time out", OUTCOME, True, partial(_is, lines["timed_out"], 1))
    yield _Measure("score of the side that moves first", FIRST_MOVE, True, first_mover, True)
    yield _Measure("number of turns", LENGTH, False, partial(_column, lines["turns"]))
    for name in [name for name in lines if name not in ("first", "turns", "timed_out", "margin")]:
        title = wording.words(renamed(f"sides.{name}") if "." in name else name)
        yield _Measure(f"{title} per game", COUNT, False, partial(_column, lines[name]))


def _column(line: int, batch: Batch) -> np.ndarray:
    numbers = batch.columns[line].astype(float)
    numbers[batch.undecided] = np.nan
    return numbers


def _is(line: int, word: float, batch: Batch) -> np.ndarray:
    return (_column(line, batch) == word) * 1.0


def _is_at_least(line: int, word: int, batch: Batch) -> np.ndarray:
    return (_column(line, batch) >= word) * 1.0
