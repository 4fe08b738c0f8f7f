"""A reference card: the odds tables alone, laid out to fit one sheet."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from balance import wording
from balance.engine.outcomes import UNDECIDED_NAME
from balance.errors import BadInput
from balance.publish.drawing.lettering import width
from balance.publish.reading import grouped, levels, places
from balance.publish.reading.chances import Chances
from balance.publish.reading.measure import Measure
from balance.publish.report.odds_grid import OddsGrid
from balance.publish.report.parts import Document, PageTable
from balance.subjects import Grid

MOST_CASES = 2000
_MOST_COLUMNS, _MOST_ACROSS, _MOST_RESULTS = 12, 26, 100
_WIDTH, _HEIGHT = 535, 655  # points for the tables, on both A4 and Letter
_SIZES = (11, 10, 9, 8, 7)
_GAP, _LINE = 14, 1.2


class Sheet(NamedTuple):
    size: float  # of the type, in points
    columns: int
    pages: int


def check_cases(grid: Grid) -> None:
    if len(grid) > MOST_CASES:
        largest = max(grid.axes, key=lambda axis: len(axis.rows))
        raise BadInput(
            f"--card: {len(grid):,} cases are past the limit of {MOST_CASES:,} on a card. "
            f"Fix {', '.join(largest.columns)} at one value, or give fewer values."
        )


def tables(document: Document) -> list[PageTable]:
    found = [(each.title, each.odds) for each in document.sections if each.odds]
    return [table for title, grid in found for table in _tables(title if found[1:] else "", grid)]


def sheet(found: Sequence[PageTable]) -> Sheet:
    """The largest type in which they fit one sheet or, failing that, the smallest."""
    widest = max(map(_width, found))
    for size in _SIZES:
        most = max(1, min(4, int((_WIDTH + _GAP) // (widest * size + _GAP))))
        for columns in range(min(most, len(found), 2), most + 1):
            across = (_WIDTH + _GAP) / columns - _GAP
            words = sum(math.ceil(width(text, size) / across) for each in found for text in (each.title, each.note))
            lines = words + sum(len(each.rows) + 2 + bool(each.across) for each in found)
            count = math.ceil(_LINE * size * (lines / columns + 4) / _HEIGHT)
            if count == 1 and widest * size <= _WIDTH:
                return Sheet(size, columns, 1)
    return Sheet(size, most, count)


def _width(table: PageTable) -> float:
    """In ems."""
    return sum(0.6 + max(width(cell, 1) for cell in column) for column in table.columns)


def _tables(title: str, grid: OddsGrid) -> Iterator[PageTable]:
    held = grid.held()
    chances = grid.each_outcome_once()
    points, shares = chances.points, chances.table()
    columns = {chances.name(each): chances.shares(shares[:, n]) for n, each in enumerate(chances.outcomes)}
    what, shown = "", list(columns.values())
    can_turn = points.shape[1] == 1 and len(points) <= _MOST_COLUMNS  # with the cases across the top
    if chances.numeric and len(points) > 1:
        columns = _at_least(chances, _MOST_RESULTS if can_turn else _MOST_ACROSS)
        what = f"Under a number with a + is the chance that the {chances.amount} is that or more."
        shown = list(columns.values())
        columns |= {"Mean": chances.score} if chances.score else {}
    doubt = ""
    if chances.sampled and shown:
        widest = max(shown, key=lambda each: each.reach)
        doubt = f"{widest.precision('Each is')}, from {wording.counted(int(chances.games.min()), 'game')}."
    note = wording.sentences(what, held, doubt)

    if len(points) == 1:
        yield _of_one_case(title, chances, shares[0], wording.sentences(held, doubt * (not chances.numeric)))
    elif (chances.yes_or_no or chances.sides) and (across := _across(chances)):
        wanted = [chances.sides[0], "draw"] if chances.sides else [True]
        for n, outcome in enumerate([*wanted, UNDECIDED_NAME]):
            if (found := chances.of(outcome)).values.any() or not n:
                said = wording.sentences(f"The {found.name}.", note * (not n))
                yield _matrix(title * (not n), chances, across, found, said)
    elif can_turn and len(columns) > _MOST_COLUMNS:
        header = [wording.capital(chances.noun), *map(wording.value, points.iloc[:, 0])]
        rows = [[name, *(_cell(each, n) for n in range(len(points)))] for name, each in columns.items()]
        yield PageTable(title, header, rows, note=note, across=wording.label(points.columns[0]))
    else:
        names = list(columns)
        for first in range(0, len(names), _MOST_COLUMNS + 2):
            part = names[first : first + _MOST_COLUMNS + 2]
            rows = [[*chances.labels(n), *(_cell(columns[name], n) for name in part)] for n in range(len(points))]
            header = [*map(wording.label, points), *part]
            yield PageTable(title * (not first), header, rows, points.shape[1], note=note * (not first))


def _cell(found: Measure, point: int) -> str:
    return _percent(found.values[point]) if found.share else found.marked(point)


def _percent(share: float) -> str:
    """With its decimal, so that a column lines up."""
    said = wording.percent(share)
    return said if "." in said or said in ("0%", "100%") else said.replace("%", ".0%")


def _at_least(chances: Chances, most: int) -> dict[str, Measure]:
    """An even spread of the results that are neither all but sure nor all but impossible in every case."""
    results, tails = chances.decided, chances.tails()
    open_ = np.flatnonzero((tails.min(axis=0) < 1 - 1e-12) & (tails.max(axis=0) > 0))
    if len(open_) > _MOST_COLUMNS:
        open_ = np.flatnonzero((tails.min(axis=0) < 0.995) & (tails.max(axis=0) > 0.005))
    kept = open_[:: math.ceil(len(open_) / most) or 1]
    columns = {f"{results[n]}+": chances.shares(tails[:, n]) for n in kept}
    return columns | ({UNDECIDED_NAME: chances.of(UNDECIDED_NAME)} if UNDECIDED_NAME in chances.outcomes else {})


def _of_one_case(title: str, chances: Chances, shares: np.ndarray, note: str) -> PageTable:
    def cells(found: np.ndarray) -> list[str]:
        told = chances.shares(found, 0)
        return [_percent(each) + told.interval(n) for n, each in enumerate(found)]

    names, noun = list(map(chances.name, chances.outcomes)), wording.capital(chances.noun)
    if not chances.numeric:
        return PageTable(title, [noun, "Chance"], list(zip(names, cells(shares))), note=note)
    (tail,) = chances.tails()
    rows, kept = list(zip(names, cells(shares), [*cells(tail), ""])), np.arange(len(tail))
    if len(tail) > _MOST_RESULTS:
        kept = np.flatnonzero((tail > 0.001) & (shares[: len(tail)].cumsum() > 0.001))
        kept = kept[:: math.ceil(len(kept) / _MOST_RESULTS) or 1]
        note = wording.sentences(f"These are {len(kept)} of the {len(tail):,} results.", note)
    mean = f"The {chances.score.name} is {chances.score.told(0)}." if chances.score else ""
    rows = [*(rows[n] for n in kept), *rows[len(tail) :]]
    return PageTable(title, [noun, "Exactly", "At least"], rows, note=wording.sentences(mean, note))


def _across(chances: Chances) -> str | None:
    """The setting to put across the top: of those that fit, the last with the most values."""
    sizes = {name: len(levels(chances.points[name])) for name in reversed(list(chances.points))}
    fitting = [name for name, size in sizes.items() if size <= _MOST_COLUMNS]
    is_whole = len(sizes) > 1 and math.prod(sizes.values()) == len(chances.points)
    return max(fitting, key=sizes.__getitem__) if fitting and is_whole else None


def _matrix(title: str, chances: Chances, across: str, found: Measure, note: str) -> PageTable:
    points = chances.points
    down = [name for name in points if name != across]
    row, firsts = grouped(points, down)
    cells = np.empty((len(firsts), len(levels(points[across]))), object)
    cells[row, places(points[across])] = [_cell(found, n) for n in range(len(points))]
    rows = [
        [*map(wording.value, each), *line] for each, line in zip(points[down].iloc[firsts].itertuples(False), cells)
    ]
    header = [*map(wording.label, down), *map(wording.value, levels(points[across]))]
    return PageTable(title, header, rows, len(down), note=note, across=wording.label(across))
