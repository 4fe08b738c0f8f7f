"""A replay as HTML. The table and the narration are written here, and a small script moves the figures."""

import re
from itertools import groupby
from typing import Any

from balance.contract import Scenario
from balance.engine.play import Play
from balance.publish.drawing import colours
from balance.publish.drawing.map_labels import around, terrain_labels
from balance.publish.pages import render
from balance.publish.replay.moments import Moment
from balance.table import Figure, State

_SIZE = 600  # the longer side of the picture, in its own units
_LETTERS = {"br-wide": 13, "br-narrow": 22}  # so that they can be read at either width
_SMALLEST_BASE = 4.5
_MOST_SPOTS = 2000  # of those where figures stand, which the names of terrain keep clear of


def fragment(play: Play, moments: list[Moment], title: str, caption: str) -> str:
    turns: dict[int, Any] = {0: []}
    turns |= {turn: [each.line for each in told] for turn, told in groupby(moments, lambda each: each.turn)}
    table = play.scenario and _map(play.scenario, play.arguments[0].figures, moments)
    return render("replay.html", title=title, caption=caption, turns=turns, table=table, colours=colours)


def _map(scenario: Scenario, figures: list[Figure], moments: list[Moment]) -> dict[str, Any]:
    names = [side.name for side in scenario.sides]
    scale = _SIZE / max(scenario.width, scenario.depth)

    def length(amount: float) -> float:
        return round(amount * scale, 1)

    def at(x: float, y: float) -> tuple[float, float]:
        return length(x), length(scenario.depth - y)

    states = {int(each.state) for each in figures} | {now.state for each in moments for now in each.changes.values()}
    script = [
        [
            [[number, *at(now.x, now.y), now.state] for number, now in moment.changes.items()],
            [[m.kind, m.side, length(m.radius), *(v for xy in m.points for v in at(*xy))] for m in moment.marks],
        ]
        for moment in moments
    ]
    spots = {(each.x, each.y, each.radius) for each in figures}
    spots |= {(now.x, now.y, figures[n].radius) for each in moments for n, now in each.changes.items()}
    stood = [around(x, y, radius, radius) for x, y, radius in sorted(spots)[:_MOST_SPOTS]]
    return {
        "size": (length(scenario.width), length(scenario.depth)),
        "sides": list(zip(names, colours.side_colours(names))),
        "terrain": [
            (piece, *at(piece.x - piece.width / 2, piece.y + piece.depth / 2), length(piece.width), length(piece.depth))
            for piece in sorted(scenario.terrain, key=lambda piece: -piece.width * piece.depth)
        ],
        "kinds": sorted({piece.kind for piece in scenario.terrain}),
        "labels": [
            (text, *at(x, y), width, size)
            for width, size in _LETTERS.items()
            for text, x, y, _ in terrain_labels(scenario, size / scale, list(stood))
        ],
        "figures": [
            (each, *at(each.x, each.y), max(_SMALLEST_BASE, length(each.radius)), _badge(each.name)) for each in figures
        ],
        "objectives": list(dict.fromkeys(each.name for each in figures if each.side < 0))[:3],
        "states": [State(each).name for each in sorted(states)],
        "marks": {mark.kind for moment in moments for mark in moment.marks},
        "script": script,
    }


def _badge(name: str) -> str:
    """The number that tells a figure from the rest of its unit, or else its initial."""
    found = re.search(r"(?<!\d)\d{1,2}$", name)
    return found[0] if found else name.rpartition(" ")[2][:1].upper()
