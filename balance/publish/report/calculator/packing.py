"""A calculator's cases, as the compact text that `calculator.js` reads. The page only looks numbers up.

It is deflated lines of JSON: a head, and then each distinct answer. An answer has its summary, its games and its
columns. The columns hold small differences, which deflate far better than the chances themselves.
"""

import base64
import json
import math
import zlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from balance import wording
from balance.contract.settings import plain, spelled
from balance.engine.outcomes import UNDECIDED_NAME
from balance.publish.reading import grouped
from balance.publish.reading.chances import Chances
from balance.publish.report.odds_grid import OddsGrid

_FEW_OUTCOMES = 12  # each has its row in every case, even one where it cannot happen


def packed(table: OddsGrid, controls: Sequence[Sequence[str]], start: Mapping[str, Any], digits: int) -> str:
    """Its percentages have this many decimal `digits`."""
    chances = table.each_outcome_once()
    heads, places = zip(*(_control(chances.reading.frame.iloc[chances.firsts], each, start) for each in controls))
    shape = [len(each["values"]) for each in heads]
    distinct: dict[str, int] = {}
    answers = np.zeros(math.prod(shape), int)  # a case's line, or 0 if it has none
    lines = [distinct.setdefault(each, len(distinct) + 1) for each in _answers(chances, 100 * 10**digits)]
    answers[np.ravel_multi_index(places, shape)] = lines
    head = {
        "controls": heads,
        "answers": np.diff(answers, prepend=0).tolist(),
        "outcomes": [chances.name(each) for each in chances.outcomes],
        "numbers": len(chances.decided) * chances.numeric,
        "noun": wording.capital(chances.noun),
        "digits": digits,
        "listsAll": len(chances.outcomes) <= _FEW_OUTCOMES and not (chances.numeric or chances.seat_scores),
    }
    return base64.b64encode(zlib.compress("\n".join([_json(head), *distinct]).encode(), 6)).decode()


def _control(points: pd.DataFrame, columns: Sequence[str], start: Mapping[str, Any]) -> tuple[dict[str, Any], Any]:
    """Its head, and each point's place among its values."""
    places, firsts = grouped(points, columns)
    first, *others = columns
    rows = list(points[list(columns)].iloc[firsts].itertuples(index=False))
    labels = [wording.value(row[0]) for row in rows]
    if others:  # a sheet's row
        stats = [wording.point(others, row[1:]) for row in rows]
        labels = [f"{name} ({each})" for name, each in zip(labels, stats)]
    seen, values = Counter[str](), []
    for row in rows:
        seen[value := "default" if pd.isna(row[0]) else spelled(row[0])] += 1
        values.append(value if seen[value] == 1 else f"{value}~{seen[value]}")
    usual = plain(start.get(first.removeprefix("setting."), ""))
    usual = "default" if usual is None else spelled(usual)
    begin = 0 if others else values.index(usual) if usual in values else len(values) // 2
    name = first.removeprefix("setting.")
    head = {"name": name, "title": wording.label(name), "values": values, "labels": labels, "start": begin}
    return head, places


def _answers(chances: Chances, scale: int) -> Iterator[str]:
    """One for each point."""
    rows = pd.DataFrame({"point": chances.point, "which": chances.which, "chance": chances.chance})
    rows = rows.groupby(["point", "which"], sort=chances.numeric, as_index=False).sum()
    rows = rows.sort_values("point", kind="stable")
    point, which, chance = (rows[name].to_numpy() for name in rows)
    starts = np.flatnonzero(np.diff(point, prepend=-1))

    def before(column: np.ndarray) -> np.ndarray:
        shifted = np.roll(column, 1)
        shifted[starts] = 0
        return shifted

    def coded(shares: np.ndarray, is_sure: np.ndarray) -> list[np.ndarray]:
        """The shares and then, if they are sampled, how far their intervals reach."""
        found = chances.shares(shares, point)
        own = _units(shares, scale, (shares == 0) & chances.sampled, is_sure)
        ends = (found.low, found.high) if chances.sampled else ()
        return [own, *(_units(end, scale, end < 1e-12, end > 1 - 1e-12) - own for end in ends)]

    is_alone = np.bincount(point)[point] == 1
    exactly, *doubts = coded(chance, chance > 1 - 1e-12 if chances.sampled else is_alone)
    columns = [which - before(which), exactly - before(exactly), *doubts]
    if chances.numeric:
        ends = np.array([each != UNDECIDED_NAME for each in chances.outcomes])[which]
        tail = pd.Series((chance * ends)[::-1]).groupby(point[::-1]).cumsum().to_numpy()[::-1]
        is_lowest = (np.diff(point, prepend=-1) > 0) & (np.bincount(point, ~ends)[point] == 0)
        at_least, *doubts = coded(tail, tail > 1 - 1e-12 if chances.sampled else is_lowest)
        columns += [at_least - before(at_least - exactly), *doubts]
    score, lists = chances.score, [each.tolist() for each in columns]
    name = score and wording.capital(score.name) + " (wins plus half the draws)" * bool(score.sides)
    for n, (first, last) in enumerate(zip(starts.tolist(), [*starts[1:].tolist(), len(point)])):
        summary = f"{name}: {score.told(n)}" if score and not chances.yes_or_no else ""
        yield _json([summary, int(chances.games[n]), *(each[first:last] for each in lists)])


def _units(shares: np.ndarray, scale: int, is_never: np.ndarray, is_sure: np.ndarray) -> np.ndarray:
    """-1 is never, and 0 is less than one unit. `scale` is within one unit of always, and one more is always."""
    units = np.where(shares * scale < 1, 0, np.where((1 - shares) * scale < 1, scale, np.rint(shares * scale)))
    return np.select([is_never, is_sure], [-1, scale + 1], units).astype(int)


def _json(thing: Any) -> str:
    return json.dumps(thing, separators=(",", ":"))
