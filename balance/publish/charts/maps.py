"""Pictures of the table: before play, after a game, and where figures fall over many."""

import dataclasses
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PatchCollection
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, Patch, Rectangle
from matplotlib.ticker import MaxNLocator

from balance import wording
from balance.contract import Scenario
from balance.engine.play import Play
from balance.messages import printable
from balance.publish.drawing import colours, style
from balance.publish.drawing.map_labels import Battlefield, Box, Label, scenario_of, terrain_labels, unit_labels
from balance.publish.reading import Reading
from balance.publish.replay.moments import Moment
from balance.table import Figure, State

_LETTERS = 7.5
_CELLS = 32  # along the table's longer side
Key = list[tuple[Any, str]]  # the entries of a legend


def deployment(ax: Axes | None, play: Play, unit: str, detail: str) -> Axes:
    scenario, figures = scenario_of(play), play.arguments[0].figures
    with style.drawing(ax) as ax:
        size, key = _battlefield(ax, scenario, unit)
        names = [side.name for side in scenario.sides]
        for side, colour in zip(scenario.sides, colours.side_colours(names)):
            for zone in dict.fromkeys([side.zone, *(each.zone for each in side.units if each.count)]):
                corner = (zone.x - zone.width / 2, zone.y - zone.depth / 2)
                ax.add_patch(Rectangle(corner, zone.width, zone.depth, fc=to_rgba(colour, 0.06), ec=colour, ls=":"))
        if any(side.zone.width for side in scenario.sides):
            key.insert(0, (Patch(fc="none", ec=colours.MUTED, ls=":"), "deployment zone"))
        key = _figures(ax, scenario, figures, size) + key
        taken: list[Box] = []
        present = [each for each in figures if each.state != State.AWAY]
        _write(ax, unit_labels(scenario, present, size, taken), colours.side_colours(names))
        _write(ax, terrain_labels(scenario, size, taken))
        _legend(ax, key)
        counts = [sum(each.side == side for each in figures) for side in (0, 1)]
        away = sum(each.side >= 0 and each.state == State.AWAY for each in figures)
        forces = f"{wording.counted(counts[0], 'figure')} for {printable(names[0])} against {counts[1]:,}"
        late = f" {wording.counted(away, 'figure')} not shown, aboard or yet to arrive." if away else ""
        style.heading(ax, f"Before play: {forces} for {printable(names[1])}", detail + late)
    return ax


def final_table(ax: Axes | None, play: Play, moments: list[Moment], row: dict[str, Any], detail: str) -> Axes:
    scenario = scenario_of(play)
    figures = [
        Figure(name=f.name, side=f.side, x=f.x, y=f.y, radius=f.radius, state=f.state)
        for f in play.arguments[0].figures
    ]
    for moment in moments:
        for number, (x, y, state) in moment.changes.items():
            figures[number] = dataclasses.replace(figures[number], x=x, y=y, state=State(state))
    names = [side.name for side in scenario.sides]
    moves = [mark for moment in moments for mark in moment.marks if mark.kind == "move" and mark.side >= 0]
    with style.drawing(ax) as ax:
        size, key = _battlefield(ax, scenario, "")
        tints = [colours.side_colours(names)[mark.side] for mark in moves]
        ax.add_collection(LineCollection([mark.points for mark in moves], colors=tints, linewidths=0.8, alpha=0.3))
        key = [*_figures(ax, scenario, figures, size), (Line2D([], [], color=colours.GREY, lw=1), "moves"), *key]
        bases = [(f.x - f.radius, f.y - f.radius, f.x + f.radius, f.y + f.radius) for f in figures]
        _write(ax, terrain_labels(scenario, size, bases))
        _legend(ax, key)
        outcome = row.get("outcome")
        ending = (
            f"A win for {printable(outcome)}" if outcome in names else "A draw" if outcome == "draw" else "No result"
        )
        style.heading(ax, f"{ending} after {wording.counted(moments[-1].turn, 'turn')}", detail)
    return ax


def casualties(ax: Axes, reading: Reading) -> str:
    """A dot for each side in each square of the table, as large as the number of its figures that fall there."""
    frame, about = reading.frame, reading.about
    battlefield = about.table or Battlefield(frame["x"].max() + 1, frame["y"].max() + 1, ())
    sides, games = about.sides or [*frame["side"].unique(), ""][:2], about.games or frame["game"].nunique()
    size, key = _battlefield(ax, battlefield, "")

    longer = max(battlefield.width, battlefield.depth)
    edges = [
        np.linspace(0, end, max(1, round(_CELLS * end / longer)) + 1) for end in (battlefield.width, battlefield.depth)
    ]
    fallen = [frame[frame["side"] == side] for side in sides]
    counts = np.array([np.histogram2d(each["x"], each["y"], edges)[0] for each in fallen])
    # The two sides' dots in a square sit a little apart, so that neither hides the other.
    pitch = longer / _CELLS
    largest = (1.1 * pitch * _LETTERS / size) ** 2
    tints = colours.side_colours(sides)
    taken: list[Box] = []
    for found, tint, shift in zip(counts, tints, (-0.13 * pitch, 0.13 * pitch)):
        across, up = np.nonzero(found > counts.max() / 200)
        x, y = ((ends[at] + ends[at + 1]) / 2 + shift for ends, at in zip(edges, (across, up)))
        ax.scatter(x, y, largest * found[across, up] / counts.max(), color=tint, alpha=0.7, linewidths=0, zorder=3)
        large = found[across, up] > counts.max() / 25
        taken += [(a - pitch / 3, b - pitch / 3, a + pitch / 3, b + pitch / 3) for a, b in zip(x[large], y[large])]
    _write(ax, terrain_labels(battlefield, size, taken))
    each_game = [f"{printable(side)}: {len(each) / games:.1f} a game" for side, each in zip(sides, fallen)]
    _legend(ax, [*zip(map(_dot, tints), each_game), *key])
    reading.remarks.append("A dot's area shows how many fall there")
    if frame.empty:
        return "No figure ever falls"
    total = counts.sum(axis=0)
    squares = int(np.searchsorted(np.sort(total, axis=None)[::-1].cumsum(), total.sum() / 2)) + 1
    return f"Half of all casualties fall on {wording.percent(squares / total.size)} of the table"


def _battlefield(ax: Axes, battlefield: Battlefield | Scenario, unit: str) -> tuple[float, Key]:
    """Draws the table and its terrain. Gives the height of small letters in the table's units, and the legend."""
    ax.set(xlim=(0, battlefield.width), ylim=(0, battlefield.depth), facecolor=colours.FELT)
    ax.set_aspect("equal", anchor="NW")
    ax.spines[:].set(visible=True, color=colours.GREY)
    scale = min(max(60, style.room(ax) - 180) / battlefield.width, 400 / battlefield.depth)  # points to each unit
    style.set_height(ax, (max(150, scale * battlefield.depth) + (44 if unit else 28)) / 72)  # 150 for the legend
    for axis, name, length in ((ax.xaxis, "Across", battlefield.width), (ax.yaxis, "Up", battlefield.depth)):
        style.scale(axis, f"{name} ({unit})" if unit else "")
        ticks = int(np.clip(length * scale / 32, 1, 9))
        axis.set_major_locator(MaxNLocator(ticks, steps=[1, 2, 5, 6, 10]))
    for piece in sorted(battlefield.terrain, key=lambda piece: -piece.width * piece.depth):
        corner = (piece.x - piece.width / 2, piece.y - piece.depth / 2)
        shape = (
            Circle((piece.x, piece.y), piece.width / 2) if piece.round else Rectangle(corner, piece.width, piece.depth)
        )
        shape.set(facecolor=colours.TERRAIN[piece.kind], edgecolor="#00000033", linewidth=0.7)
        ax.add_artist(shape).set_in_layout(False)
    kinds = sorted({piece.kind for piece in battlefield.terrain})
    return _LETTERS / scale, [(Patch(color=colours.TERRAIN[kind]), kind.name.lower()) for kind in kinds]


def _figures(ax: Axes, scenario: Scenario, figures: Sequence[Figure], size: float) -> Key:
    names = [side.name for side in scenario.sides]
    tints = [*colours.side_colours(names), colours.OBJECTIVE]  # an objective's side is -1
    bases = []
    for figure in sorted(figures, key=lambda each: each.side >= 0):
        tint = tints[figure.side]
        looks = {
            State.STANDING: {"fc": tint, "ec": "white" if figure.side >= 0 else colours.INK, "lw": 0.5},
            State.DOWN: {"fc": "white", "ec": tint, "lw": 1.4},
            State.FLED: {"fc": "none", "ec": tint, "lw": 0.8, "ls": ":"},
        }
        if figure.state in looks:
            bases.append(Circle((figure.x, figure.y), max(figure.radius, size / 3.5), **looks[figure.state]))
    ax.add_collection(PatchCollection(bases, match_original=True, zorder=3))
    if out := [each for each in figures if each.state == State.OUT]:
        x, y, crosses = zip(*((each.x, each.y, tints[each.side]) for each in out))
        ax.scatter(x, y, 22, list(crosses), marker="x", linewidths=1.4, zorder=2.5)
    key = [(_dot(tint), printable(name)) for tint, name in zip(tints, names)]
    if any(each.side < 0 for each in figures):
        key.append((_dot(colours.OBJECTIVE, markeredgecolor=colours.INK), "objective"))
    others = {
        State.DOWN: (_dot(colours.MUTED, markerfacecolor="white", markeredgewidth=1.4), "down or wounded"),
        State.OUT: (_dot(colours.MUTED, marker="x"), "casualty"),
        State.FLED: (Patch(fc="none", ec=colours.MUTED, ls=":"), "fled"),
    }
    return key + [entry for state, entry in others.items() if any(each.state == state for each in figures)]


def _legend(ax: Axes, key: Key) -> None:
    style.legend(ax, [handle for handle, _ in key], [name for _, name in key])


def _dot(colour: str, marker: str = "o", **look: Any) -> Line2D:
    return Line2D([], [], color=colour, linestyle="", marker=marker, markersize=7, **look)


def _write(ax: Axes, labels: list[Label], tints: Sequence[str] = ()) -> None:
    for text, x, y, side in labels:
        colour = tints[side] if side >= 0 else colours.MUTED
        ax.text(x, y, text, ha="center", va="center", size=_LETTERS, color=colour, zorder=4, in_layout=False)
