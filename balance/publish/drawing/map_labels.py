"""Finds room on a picture of the table for the names of its terrain and units."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from balance.contract import Scenario
from balance.messages import printable
from balance.publish.drawing.lettering import width
from balance.table import Figure, Piece

_MOST = 150
Box = tuple[float, float, float, float]  # left, bottom, right, top
Named = tuple[str, Box, int]  # a name, where its owner is, and whose side that is on


class Battlefield(NamedTuple):
    """As much of a scenario as a picture needs."""

    width: float
    depth: float
    terrain: tuple[Piece, ...]


Ground = Battlefield | Scenario
Label = tuple[str, float, float, int]  # its text, its middle, and its side


def around(x: float, y: float, across: float, up: float) -> Box:
    return x - across, y - up, x + across, y + up


def terrain_labels(scenario: Ground, size: float, taken: list[Box]) -> list[Label]:
    """`size` is the height of the letters, in the table's units. `taken` grows by the room that they take."""
    named = [(each.name, around(each.x, each.y, each.width / 2, each.depth / 2), -1) for each in scenario.terrain]
    return _placed(scenario, named, size, taken, [box for _, box, _ in named])


def kind_of(scenario: Scenario, figure: Figure) -> str:
    """Its name, without its side's or its own number. A unit's name may end in a number too."""
    side = scenario.sides[figure.side] if figure.side >= 0 else None
    name = figure.name.removeprefix(f"{side.name} " if side else "the ")
    return name if side and any(unit.name == name for unit in side.units) else re.sub(r"(^| )(#?\d+|leader)$", "", name)


def unit_labels(scenario: Scenario, figures: Iterable[Figure], size: float, taken: list[Box]) -> list[Label]:
    """One label for each kind of figure."""
    units: dict[tuple[str, int], Box] = {}
    for figure in figures:
        radius = max(figure.radius, size / 3)
        taken.append(box := around(figure.x, figure.y, radius, radius))
        name = kind_of(scenario, figure) or scenario.sides[figure.side].name
        left, bottom, right, top = zip(box, units.get((name, figure.side), box))
        units[name, figure.side] = min(left), min(bottom), max(right), max(top)
    # A leader who stands amid the unit needs no label of its own.
    outer = [
        (name, box, side)
        for (name, side), box in units.items()
        if not any(name.startswith(f"{unit} ") and _overlap(box, whole) for (unit, _), whole in units.items())
    ]
    return _placed(scenario, outer, size, taken, [])


def _placed(scenario: Ground, wanted: list[Named], size: float, taken: list[Box], terrain: list[Box]) -> list[Label]:
    """Each name goes inside its box or next to it. One with no free place is left out."""
    labels = []
    for name, (left, bottom, right, top), side in wanted[:_MOST]:
        text = printable(name)
        across, up = width(text, size) / 2 + 0.2 * size, 0.62 * size
        x, y = min(max((left + right) / 2, across), scenario.width - across), (bottom + top) / 2
        inside = [(x, y)] if 2 * across <= right - left + size / 2 and 2 * up <= top - bottom else []
        near = [(x, bottom - 1.05 * up), (x, top + 1.05 * up), (right + across, y), (left - across, y)]
        others = [each for each in terrain if not _overlap(each, (left, bottom, right, top))]
        for x, y in [*inside, *near]:
            box = around(x, y, across, up)
            on_table = min(box) > -1e-9 and box[2] <= scenario.width + 1e-9 and box[3] <= scenario.depth
            if on_table and not any(_overlap(box, other) for other in (*taken, *others)):
                taken.append(box)
                labels.append((text, x, y, side))
                break
    return labels


def _overlap(a: Box, b: Box) -> bool:
    return min(a[2], b[2]) - max(a[0], b[0]) > 1e-9 and min(a[3], b[3]) - max(a[1], b[1]) > 1e-9
