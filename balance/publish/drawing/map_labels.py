"""Finds room on a picture of the table for the names of its terrain and units."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from balance.contract import Scenario
from balance.engine.play import Play
from balance.messages import printable
from balance.publish.drawing.lettering import width
from balance.table import Figure, Piece

_MOST = 150
Box = tuple[float, float, float, float]  # left, bottom, right, top


class Battlefield(NamedTuple):
    """As much of a scenario as a picture needs."""

    width: float
    depth: float
    terrain: tuple[Piece, ...]


class Label(NamedTuple):
    text: str
    x: float
    y: float
    side: int = -1


def scenario_of(play: Play) -> Scenario:
    """The terrain and forces of a whole game."""
    assert play.scenario
    return play.scenario


def terrain_labels(scenario: Battlefield | Scenario, size: float, taken: list[Box]) -> list[Label]:
    """`size` is the height of the letters, in the table's units. `taken` grows by the room that they take."""
    pieces = scenario.terrain
    boxes = [(p.x - p.width / 2, p.y - p.depth / 2, p.x + p.width / 2, p.y + p.depth / 2) for p in pieces]
    return _placed(scenario, ((piece.name, box, -1) for piece, box in zip(pieces, boxes)), size, taken, boxes)


def unit_labels(scenario: Scenario, figures: Iterable[Figure], size: float, taken: list[Box]) -> list[Label]:
    """One label for figures whose names differ only by a closing number."""
    units: dict[tuple[str, int], list[Box]] = {}
    for figure in figures:
        x, y, radius = figure.x, figure.y, max(figure.radius, size / 3)
        taken.append(box := (x - radius, y - radius, x + radius, y + radius))
        owner = f"{scenario.sides[figure.side].name} " if figure.side >= 0 else "the "
        name = re.sub(r" #?\d+$", "", figure.name).removeprefix(owner)
        units.setdefault((name, figure.side), []).append(box)
    around = [
        (name, (min(left), min(bottom), max(right), max(top)), side)
        for (name, side), boxes in units.items()
        for left, bottom, right, top in [zip(*boxes)]
    ]
    # A leader who stands amid the unit needs no label of its own.
    outer = (each for each in around if not any(_is_part_of(each, other) for other in around))
    return _placed(scenario, outer, size, taken, [])


def _is_part_of(part: tuple[str, Box, int], unit: tuple[str, Box, int]) -> bool:
    return part[0].startswith(f"{unit[0]} ") and _overlap(part[1], unit[1])


def _placed(
    scenario: Battlefield | Scenario,
    wanted: Iterable[tuple[str, Box, int]],
    size: float,
    taken: list[Box],
    terrain: list[Box],
) -> list[Label]:
    """Each name goes inside its box or next to it. One with no free place is left out."""
    labels = []
    for _, (name, (left, bottom, right, top), side) in zip(range(_MOST), wanted):
        text = printable(name)
        across, up = width(text, size) / 2 + 0.2 * size, 0.62 * size
        x, y = min(max((left + right) / 2, across), scenario.width - across), (bottom + top) / 2
        inside = [(x, y)] if 2 * across <= right - left + size / 2 and 2 * up <= top - bottom else []
        near = [(x, bottom - 1.05 * up), (x, top + 1.05 * up), (right + across, y), (left - across, y)]
        others = [each for each in terrain if not _overlap(each, (left, bottom, right, top))]
        for x, y in [*inside, *near]:
            box = (x - across, y - up, x + across, y + up)
            on_table = min(box) > -1e-9 and box[2] <= scenario.width + 1e-9 and box[3] <= scenario.depth
            if on_table and not any(_overlap(box, other) for other in (*taken, *others)):
                taken.append(box)
                labels.append(Label(text, x, y, side))
                break
    return labels


def _overlap(a: Box, b: Box) -> bool:
    return min(a[2], b[2]) - max(a[0], b[0]) > 1e-9 and min(a[3], b[3]) - max(a[1], b[1]) > 1e-9
