"""How long `explore` takes to draw again after a slider moves."""

import statistics
import time
from collections.abc import Iterator

from figures import Figure

import balance


def redraw(subject: str, control: str, values: tuple[int, ...]) -> float:
    explorer, seconds = balance.explore(subject, quiet=True), []
    for value in values:
        began = time.perf_counter()
        explorer.controls[control].value = value
        seconds.append(time.perf_counter() - began)
    return statistics.median(seconds)


def measure() -> Iterator[Figure]:
    yield Figure("a redraw of starship.fight", redraw("starship.fight", "stat", (1, 2, 4, 5, 6)), 0.3, None, True, " s")
    whole = redraw("duel/treasure", "black.fighters", (2, 3, 5, 6, 7))
    yield Figure("a redraw of duel/treasure", whole, 1, None, True, " s")
