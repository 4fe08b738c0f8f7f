"""How each measure of a game differs between two drafts: exactly, or on the same dice."""

import contextlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from balance import wording
from balance.analysis.drafts.renaming import Renaming
from balance.analysis.evaluation import Evaluator
from balance.analysis.evaluation.gauges import Gauge, rows_of
from balance.analysis.evaluation.paired import Difference, Pairs
from balance.contract.settings import spelled
from balance.engine.chances import solve
from balance.engine.exact import Solver
from balance.engine.outcomes import Outcome
from balance.engine.play import Play
from balance.engine.sampling.intervals import Estimate
from balance.engine.sampling.tally import Batch
from balance.engine.score import score_of
from balance.errors import BadInput, fold

# What a measure is about, from the most to the least telling.
SCORE, OUTCOME, FIRST_MOVE, LENGTH, COUNT = range(5)
_BLOCK, _MOST_VALUES = 2**16, 30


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
    for pair in _in_common(old, new, [*odds[0], *odds[1]]):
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
                outcomes = [each for play in (old, new) for each in rows[play].tally(len(play.shape.fields)).counts]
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


def _in_common(old: Play, new: Play, outcomes: Iterable[Outcome]) -> list[tuple[_Measure, _Measure]]:
    seen = set(outcomes)
    renamed = Renaming(old.source[0], new.source[0]) if old.source and new.source else str
    side = new.scenario.sides[0].name if new.scenario else ""
    before = {fold(each.title): each for each in _measures(old, seen, renamed, side)}
    after = [each for each in _measures(new, seen, str, side) if fold(each.title) in before]
    pairs = [(before[fold(each.title)], each) for each in after]
    return sorted((pair for pair in pairs if pair[0].is_share == pair[1].is_share), key=lambda pair: pair[1].rank)


def _measures(play: Play, seen: set[Outcome], renamed: Callable[[str], str], side: str) -> Iterator[_Measure]:
    fields, usual = play.shape.fields, None
    with contextlib.suppress(BadInput):  # it has no single score
        usual = score_of(play)
    if None in seen:
        yield _Measure(
            "share of games that never end",
            OUTCOME,
            True,
            lambda batch: np.isin(range(batch.games), batch.undecided) * 1.0,
        )
    if usual and play.scenario:
        yield from _of_whole_game(play, usual.each, renamed, side)
        return
    if usual and usual.is_share:
        yield _Measure(usual.title, SCORE, True, usual.each, usual.is_contest)
    for line, field in enumerate(fields):
        name = f" {wording.words(field.name)}" * play.shape.is_tuple
        if not (field.labels or play.players.returns_winner):
            yield _Measure(f"mean{name or ' result'}", SCORE, False, partial(_column, line))
        values = sorted({each[line] for each in seen if each and len(each) == len(fields)})
        labels = field.labels or {value: value for value in values if len(values) <= _MOST_VALUES}
        for word, label in labels.items() if field.kind is not bool or play.shape.is_tuple else ():
            said = f"a win for player {word}" if play.players.returns_winner and word >= 0 else spelled(label)
            if field.kind is not bool or word:
                title = f"chance of{name}" + f"{' being' * bool(name)} {said}" * (field.kind is not bool)
                yield _Measure(title, OUTCOME, True, partial(_is, line, word))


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
    yield _Measure("share of draws", OUTCOME, True, lambda batch: (score(batch) == 0.5) * 1.0)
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


def _is(line: int, word: int, batch: Batch) -> np.ndarray:
    return (_column(line, batch) == word) * 1.0
