"""What a sweep costs beyond its games."""

import tempfile
import time
import tracemalloc
from collections.abc import Iterator

from figures import Figure

import balance
from balance.engine.compiler import kernel

GAMES = 100_000


def _grid(points: int) -> dict[str, object]:
    """Points that differ only in a rule that the fight ignores, so each is the same work as the single point."""
    return {
        "stat": 4,
        "enemy_stat": 3,
        "hull": 3,
        "enemy_hull": 3,
        "short_range": [1 + n / points for n in range(points)],
    }


def _seconds(grid: dict[str, object], games: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        began = time.perf_counter()
        balance.sweep("starship.fight", grid, games=games, seed=1, out=folder, quiet=True)
        return time.perf_counter() - began


def _bytes(points: int, games: int) -> tuple[int, int]:
    """The most that Python and NumPy held at once, and the size of the table."""
    grid = _grid(points)
    tracemalloc.start()
    table = balance.sweep("starship.fight", grid, games=games, seed=1, quiet=True)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak, int(table.memory_usage(deep=True).sum())


def measure() -> Iterator[Figure]:
    for job, ratio, most in _ratios():
        yield Figure(job, ratio, most, lower_is_better=True)


def _ratios() -> Iterator[tuple[str, float, float | None]]:
    _seconds(_grid(10), GAMES)
    kernels = len(kernel._loaded)
    one_point = _seconds(_grid(1), 10_000 * GAMES)
    tenth, whole = _seconds(_grid(1000), GAMES), _seconds(_grid(10_000), GAMES)
    yield "time of 10,000 points of 100,000 fights, against the same games at one point", whole / one_point, 1.5
    yield "time of 10,000 points, against 1,000", whole / tenth, None
    varied = {"stat": "1..6", "hull": "1..5", "band": "short..long", "order": "first,second", "die_sides": [6, 8]}
    _seconds(varied, 1000)
    yield "compilations after 360 different fights, against those after one", len(kernel._loaded) / kernels, 1
    (small, small_table), (large, large_table) = _bytes(1000, 1000), _bytes(10_000, 1000)
    growth = (large - small) / (large_table - small_table)
    yield "growth of memory at ten times the points, against that of the table", growth, None
    yield "memory at 100 times the games", _bytes(1, 10**8)[0] / _bytes(1, 10**6)[0], None
