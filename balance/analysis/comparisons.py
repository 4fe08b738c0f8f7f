"""Changes set against a baseline, and the table of them that `compare` and `assumptions` share."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd

from balance.analysis.evaluation.paired import Difference
from balance.analysis.frames import grid_frame, without
from balance.engine.sampling.intervals import Estimate, Z
from balance.engine.score import Score
from balance.subjects import Grid

_COLUMNS = ("base_score", "changed_score", "difference", "ci_low", "ci_high", "games", "verdict", "games_to_settle")
_LENGTH_COLUMNS = ("base_turns", "changed_turns", "turns_difference", "turns_ci_low", "turns_ci_high")
_Z_POWER = 0.8416  # the normal quantile at 80%: the advised games settle a real difference four times in five


class Comparison(NamedTuple):
    point: tuple[Any, ...]  # of the grid, where the baseline is
    change: Any  # what was changed, in the question's own terms
    difference: Difference
    place: str  # what sets it apart from the others, in words


def comparison_frame(
    grid: Grid,
    labels: Mapping[str, Sequence[Any]],
    found: Sequence[Comparison],
    score: Score,
    command: str,
    **facts: Any,
) -> pd.DataFrame:
    """For each comparison its point, its cell of each column of `labels`, and its difference."""
    lengths = grid.subject.seats.on_table and all(each.difference.turns for each in found)

    def cells(each: Difference) -> tuple[Any, ...]:
        change = each.change.within(-1.0, 1.0) if score.is_share else each.change
        turns = (each.turns.base, each.turns.changed, *each.turns.change[:3]) if lengths and each.turns else ()
        return each.base, each.changed, *change, call(change, score), games_to_settle(change), *turns

    columns = [*labels, *_COLUMNS, *(_LENGTH_COLUMNS if lengths else ())]
    percent = list(_COLUMNS[:5]) if score.is_share else []
    rows = ((*each.point, *label, *cells(each.difference)) for each, *label in zip(found, *labels.values()))
    frame = grid_frame(grid, rows, columns, command, score=score.title, percent=percent, **facts)
    frame["games_to_settle"] = frame["games_to_settle"].astype(float)
    return frame


def condensed_differences(frame: pd.DataFrame, hidden: list[str]) -> pd.DataFrame:
    if "turns_difference" in frame:
        ends = zip(frame["turns_difference"], frame["turns_ci_high"])
        frame["turns change"] = [f"{change:+.2f} ±{high - change:.2f}" for change, high in ends]
    frame["games_to_settle"] = [f"{games:,.0f}" if games > 0 else "" for games in frame["games_to_settle"]]
    return without(frame, [*hidden, *_LENGTH_COLUMNS])


def call(change: Estimate, score: Score) -> str:
    up, down = ("longer", "shorter") if is_length(score) else ("better", "worse")
    return {1: up, -1: down, 0: "too close to call" if change.games else "no change"}[change.sign]


def is_length(score: Score) -> bool:
    return score.title in ("mean turns", "mean rounds")


def games_to_settle(change: Estimate) -> float:
    """How many games would show a difference of the size seen, rounded up to two digits. NaN if none is open."""
    if change.sign or not change.value:
        return math.nan
    games = change.games * (change.margin / abs(change.value) * (Z + _Z_POWER) / Z) ** 2
    step = 10 ** max(0, math.floor(math.log10(games)) - 1)
    return float(math.ceil(games / step) * step)
