"""What it is worth to move first in a whole game, at one point or over a grid."""

import dataclasses
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from balance import wording
from balance.engine.sampling.intervals import Estimate, joint_errors
from balance.engine.sampling.options import Sampling
from balance.publish.replay.game_search import decided_games
from balance.publish.report.odds_grid import OddsGrid
from balance.publish.report.parts import NOTABLE, ROUTINE, USEFUL, PageTable, Section, Statement

_FEWEST_STARTS = 30
_MOST_POINTS, _MOST_GAMES = 12, 60_000  # that are played again, as a grid keeps no single games


def add_at_one_point(made: Section, rows: pd.DataFrame, sides: Sequence[str]) -> None:
    lines = []
    for side in sides:
        if len(ends := rows["outcome"][rows["first"] == side]):
            shares = [wording.share(Estimate.share((ends == each).sum(), len(ends))) for each in sides]
            lines.append([side, f"{len(ends):,}", *shares])
    if lines:
        made.tables.append(PageTable("Who moves first", ["First", "Games", *(f"{each} wins" for each in sides)], lines))
        found = _worth(rows, sides)
        made.findings.append(_said(found, found.favoured) if found else _unknown(rows, sides))


def add_over_grid(made: Section, grid: OddsGrid, sampling: Sampling) -> None:
    """It speaks of the point where the first move matters most, with a test that allows for looking at several."""
    if not ((subject := grid.subject) and subject.seats.on_table):
        return
    total, sides = len(grid.points), subject.seats.names
    points = np.linspace(0, total - 1, min(total, _MOST_POINTS)).round().astype(int).tolist()
    games = min(int(grid.games.min()), _MOST_GAMES // len(points))
    sampling = dataclasses.replace(sampling, games=games, precision=None)
    rows = {point: decided_games(subject.at(grid.values(point)), sampling)[1] for point in points}
    found = {point: worth for point in points if (worth := _worth(rows[point], sides))}
    if not found:
        made.findings[1:1] = _with_set_starts(list(rows.values()), sides, total)
        return
    top = max(found, key=lambda point: abs(found[point].value - 0.5))
    said = _said(found[top], found[top].widened(joint_errors(len(found))).favoured)
    least, most = (pick(found, key=lambda point: found[point].value) for pick in (min, max))
    ends = [wording.share(found[point]) + f" with {grid.place(point)}" * (total > 1) for point in (least, most)]
    span = f"from {ends[0]} to {ends[1]}" if least != most else ends[0]
    some = f" That is over {len(found)} of the {total:,} versions." * (len(found) < total)
    made.findings.insert(1, dataclasses.replace(said, evidence=f"The side that moves first scores {span}.{some}"))
    lines = [[*grid.labels(point), wording.share(worth)] for point, worth in found.items()]
    header = [*map(wording.label, grid.points), "Score of the side that moves first"]
    made.tables.append(PageTable("The first move", header, lines, len(header) - 1))


def _with_set_starts(points: list[pd.DataFrame], sides: Sequence[str], total: int) -> Iterator[Statement]:
    """If the grid itself says who starts, each game is paired with those on the same dice at the other points."""
    rows = pd.concat(points)
    starts = [each for each in points if len(each) and each["first"].nunique() == 1 and each["first"].iloc[0] in sides]
    is_fair = len(starts) == total == 2 * sum(each["first"].iloc[0] == sides[0] for each in starts)
    if is_fair and len(rows) >= total * _FEWEST_STARTS:
        scores = ((rows["outcome"] == rows["first"]) + (rows["outcome"] == "draw") / 2).groupby(level=0).mean()
        found = Estimate.share(scores.sum(), len(scores), (scores**2).sum())
        yield _said(found, found.favoured)
    elif rows["first"].isin(sides).any():
        yield _unknown(rows, sides)


def _worth(rows: pd.DataFrame, sides: Sequence[str]) -> Estimate | None:
    """Each side's starts count alike, so that a stronger side which starts more often does not pass for an edge."""
    starts = {side: rows["outcome"][rows["first"] == side] for side in sides}
    if min(map(len, starts.values())) < _FEWEST_STARTS:
        return None
    scores = [
        Estimate.contest((ends == side).sum(), (ends == "draw").sum(), len(ends)) for side, ends in starts.items()
    ]
    return Estimate.average(scores)


def _unknown(rows: pd.DataFrame, sides: Sequence[str]) -> Statement:
    claim = "The first-mover advantage cannot be measured."
    starters = [each for each in sides if each in set(rows["first"])]
    if starters[1:]:
        return Statement(claim, "One side moved first too seldom.", ROUTINE, advice="Play more games to measure it.")
    advice = "To measure it, let either side start."
    return Statement(claim, f"In every game {starters[0]} moved first.", ROUTINE, advice=advice)


def _said(found: Estimate, favoured: int | None) -> Statement:
    evidence, edge = f"The side that moves first scores {wording.share(found)}.", abs(found.value - 0.5)
    if favoured is None:
        advice = "Play more games before changing the turn order." if found.margin > 0.03 else "Keep the turn order."
        return Statement("There is no clear first-mover advantage.", evidence, USEFUL, "no first move", advice)
    size = "a slight" if edge < 0.03 else "a large" if edge > 0.1 else "a"
    claim = f"There is {size} first-mover {'disadvantage' if favoured else 'advantage'}."
    if edge < 0.03:
        advice = "Players are unlikely to notice, so a roll for who starts is enough."
    elif favoured:
        advice = "Give the side that starts something in return, such as deploying last."
    else:
        advice = "Give the other side something in return, such as deploying last, or limit the first turn."
    return Statement(claim, evidence, NOTABLE - 10 + min(200 * edge, 25), claim, advice)
