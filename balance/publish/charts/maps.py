"""Pictures of the table: before play, after a game, and where figures fall over many."""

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
from balance.messages import printable
from balance.publish.drawing import colours, style
from balance.publish.drawing.map_labels import (
    Battlefield,
    Box,
    Ground,
    Label,
    around,
    kind_of,
    terrain_labels,
    unit_labels,
)
from balance.publish.drawing.marks import mark
from balance.publish.reading import Reading
from balance.publish.replay.moments import Moment, stances
from balance.table import Figure, State

_LETTERS = style.SMALL
_SHAPES = "os^DvPX*p<>h"
_CELLS = 32  # along the table's longer side


def deployment(ax: Axes, scenario: Scenario, figures: Sequence[Figure], unit: str) -> str:
    drawn = _Map(ax, scenario, [side.name for side in scenario.sides], unit)
    drawn.stand(figures, [kind_of(scenario, each) for each in figures])
    for side, tint in zip(scenario.sides, drawn.tints):
        for zone in dict.fromkeys([side.zone, *(each.zone for each in side.units if each.count)]):
            ax.add_patch(_rectangle(zone, fc=to_rgba(tint, 0.06), ec=tint, ls=":"))
    if any(side.zone.width for side in scenario.sides):
        drawn.key.append((Patch(fc="none", ec=colours.MUTED, ls=":"), "deployment zone"))
    taken: list[Box] = []
    drawn.write(unit_labels(scenario, [each for each in figures if each.state != State.AWAY], drawn.size, taken))
    drawn.finish(taken)
    first, second = (sum(each.side == side for each in figures) for side in (0, 1))
    forces = f"{wording.counted(first, 'figure')} for {drawn.sides[0]} against {second:,} for {drawn.sides[1]}"
    return f"Before play: {forces}"


def final_table(ax: Axes, scenario: Scenario, deployed: Sequence[Figure], moments: list[Moment], outcome: Any) -> str:
    ends = {number: stance._asdict() for moment in moments for number, stance in moment.changes.items()}
    figures = [
        Figure(name=each.name, side=each.side, radius=each.radius, **ends.get(number, start._asdict()))
        for number, (each, start) in enumerate(zip(deployed, stances(deployed)))
    ]
    names = [side.name for side in scenario.sides]
    drawn = _Map(ax, scenario, names)
    moves = [each for moment in moments for each in moment.marks if each.kind == "move" and each.side >= 0]
    tints = [drawn.tints[each.side] for each in moves]
    ax.add_collection(LineCollection([each.points for each in moves], colors=tints, linewidths=0.8, alpha=0.3))
    drawn.stand(figures)
    drawn.key.append((Line2D([], [], color=colours.GREY, lw=1), "moves"))
    drawn.finish([around(each.x, each.y, each.radius, each.radius) for each in figures])
    ending = f"A win for {printable(outcome)}" if outcome in names else "A draw" if outcome == "draw" else "No result"
    return f"{ending} after {wording.counted(moments[-1].turn, 'turn')}"


def casualties(ax: Axes, reading: Reading) -> str:
    """A dot for each side in each square of the table, as large as the number of its figures that fall there."""
    frame, about = reading.frame, reading.about
    ground = about.table or Battlefield(frame["x"].max() + 1, frame["y"].max() + 1, ())
    sides, games = about.sides or [*frame["side"].unique(), ""][:2], about.games or frame["game"].nunique()
    drawn = _Map(ax, ground, sides)

    pitch = max(ground.width, ground.depth) / _CELLS
    edges = [np.linspace(0, end, max(1, round(end / pitch)) + 1) for end in (ground.width, ground.depth)]
    fallen = [frame[frame["side"] == side] for side in sides]
    counts = np.array([np.histogram2d(each["x"], each["y"], edges)[0] for each in fallen])
    largest = (1.1 * pitch * _LETTERS / drawn.size) ** 2
    taken: list[Box] = []
    # The two sides' dots in a square sit a little apart, so that neither hides the other.
    for side, found, tint, shift in zip(drawn.sides, counts, drawn.tints, (-0.13 * pitch, 0.13 * pitch)):
        across, up = np.nonzero(found > counts.max() / 200)
        x, y = ((ends[at] + ends[at + 1]) / 2 + shift for ends, at in zip(edges, (across, up)))
        ax.scatter(x, y, largest * found[across, up] / counts.max(), color=tint, alpha=0.7, linewidths=0, zorder=3)
        said = [f"{side}: {count:,.0f} fell here in {wording.counted(games, 'game')}" for count in found[across, up]]
        mark(ax, x, y, said.__getitem__)
        large = found[across, up] > counts.max() / 25
        taken += [around(a, b, pitch / 3, pitch / 3) for a, b in zip(x[large], y[large])]
    for side, tint, each in zip(drawn.sides, drawn.tints, fallen):
        drawn.key.append((_dot(tint), f"{side}: {len(each) / games:.1f} a game"))
    drawn.finish(taken)
    reading.remarks.append("A dot's area shows how many fall there")
    if frame.empty:
        return "No figure ever falls"
    total = counts.sum(axis=0)
    squares = int(np.searchsorted(np.sort(total, axis=None)[::-1].cumsum(), total.sum() / 2)) + 1
    return f"Half of all casualties fall on {wording.percent(squares / total.size)} of the table"


class _Map:
    """It starts as the table and its terrain. `size` is the height of small letters, in the table's units."""

    def __init__(self, ax: Axes, ground: Ground, sides: Sequence[str], unit: str = "") -> None:
        self.ax, self.ground, self.sides = ax, ground, [printable(each) for each in sides]
        self.tints = [*colours.side_colours(sides), colours.OBJECTIVE]  # an objective's side is -1
        self.key: list[tuple[Any, str]] = []  # the entries of the legend
        ax.set(xlim=(0, ground.width), ylim=(0, ground.depth), facecolor=colours.FELT, aspect="equal", anchor="NW")
        ax.spines[:].set(visible=True, color=colours.GREY)
        self.key_below = isinstance(ax.figure, style.ChartFigure) and ax.figure.captioned
        across = style.room(ax) - ((42 if unit else 26) if self.key_below else 180)
        scale = min(max(60, across) / ground.width, 400 / ground.depth)  # points to each unit
        self.size = _LETTERS / scale
        self._margins = 48 if unit else 32
        style.set_height(ax, (scale * ground.depth + self._margins) / 72)
        for axis, name, length in ((ax.xaxis, "Across", ground.width), (ax.yaxis, "Up", ground.depth)):
            style.scale(axis, f"{name} ({unit})" if unit else "")
            axis.set_major_locator(MaxNLocator(int(np.clip(length * scale / 32, 1, 9)), steps=[1, 2, 5, 6, 10]))
        for piece in sorted(ground.terrain, key=lambda piece: -piece.width * piece.depth):
            shape = Circle((piece.x, piece.y), piece.width / 2) if piece.round else _rectangle(piece)
            shape.set(facecolor=colours.TERRAIN[piece.kind], edgecolor="#00000033", linewidth=0.7, in_layout=False)
            ax.add_artist(shape)
        pieces = [f"{printable(each.name)}: {each.kind.name.lower()}" for each in ground.terrain]
        x, y, wide, deep = np.reshape([(each.x, each.y, each.width, each.depth) for each in ground.terrain], (-1, 4)).T
        mark(ax, x, y, pieces.__getitem__, wide, deep)

    def stand(self, figures: Sequence[Figure], kinds: Sequence[str] = ()) -> None:
        """If the `kinds` of the figures are several, each has a shape of its own."""
        shown = [(each, kind) for each, kind in zip(figures, kinds) if each.side >= 0 and each.state == State.STANDING]
        shaped = shown if len({kind for _, kind in shown}) > 1 else []
        bases = []
        for figure in sorted(figures, key=lambda each: each.side >= 0):
            tint = to_rgba(self.tints[figure.side], 0.2 if shaped and figure.side >= 0 else 1)
            looks = {
                State.STANDING: {"fc": tint, "ec": "white" if figure.side >= 0 else colours.INK, "lw": 0.5},
                State.DOWN: {"fc": "white", "ec": tint, "lw": 1.4},
                State.FLED: {"fc": "none", "ec": tint, "lw": 0.8, "ls": ":"},
            }
            if figure.state in looks:
                bases.append(Circle((figure.x, figure.y), max(figure.radius, self.size / 3.5), **looks[figure.state]))
        self.ax.add_collection(PatchCollection(bases, match_original=True, zorder=3))
        if out := [(each.x, each.y, self.tints[each.side]) for each in figures if each.state == State.OUT]:
            x, y, tints = zip(*out)
            self.ax.scatter(x, y, 22, list(tints), marker="x", linewidths=1.4, zorder=2.5)
        self.key += zip((Patch(color=tint) if shaped else _dot(tint) for tint in self.tints), self.sides)
        self._shape(shaped)
        here = [each for each in figures if each.state != State.AWAY]
        x, y, radii = np.reshape([(each.x, each.y, each.radius) for each in here], (-1, 3)).T
        mark(self.ax, x, y, lambda n: printable(here[n].name), 2 * radii, 2 * radii)
        if any(each.side < 0 for each in figures):
            self.key.append((_dot(colours.OBJECTIVE, markeredgecolor=colours.INK), "objective"))
        others = {
            State.DOWN: (_dot(colours.MUTED, markerfacecolor="white", markeredgewidth=1.4), "down or wounded"),
            State.OUT: (_dot(colours.MUTED, marker="x"), "casualty"),
            State.FLED: (Patch(fc="none", ec=colours.MUTED, ls=":"), "fled"),
        }
        self.key += [entry for state, entry in others.items() if any(each.state == state for each in figures)]

    def _shape(self, figures: list[tuple[Figure, str]]) -> None:
        """When the shapes run out they come round again, hollow. Any kinds after those share a dot."""
        names = list(dict.fromkeys(kind for _, kind in figures))
        looks = [(shape, hollow) for hollow in (False, True) for shape in _SHAPES]
        for n, name in enumerate(names):
            shape, hollow = looks[n] if n < len(looks) else (".", False)
            x, y, tints = zip(*((each.x, each.y, self.tints[each.side]) for each, kind in figures if kind == name))
            look: dict[str, Any] = {"fc": "white", "ec": tints, "lw": 1} if hollow else {"fc": tints, "lw": 0}
            size = 70 if shape == "*" else 27 if shape in "sDo" else 42
            self.ax.scatter(x, y, size, marker=shape, zorder=3.5, **look)
            if n <= len(looks):
                key = _dot(colours.MUTED, shape, markerfacecolor="white" if hollow else colours.MUTED)
                self.key.append((key, printable(name) if n < len(looks) else "other units"))

    def write(self, labels: list[Label]) -> None:
        for text, x, y, side in labels:
            colour = self.tints[side] if side >= 0 else colours.MUTED
            self.ax.text(x, y, text, ha="center", va="center", size=_LETTERS, color=colour, zorder=4, in_layout=False)

    def finish(self, taken: list[Box]) -> None:
        """Names the terrain, clear of what is `taken`, and adds the legend."""
        self.write(terrain_labels(self.ground, self.size, taken))
        for kind in sorted({piece.kind for piece in self.ground.terrain}):
            self.key.append((Patch(color=colours.TERRAIN[kind]), kind.name.lower()))
        style.legend(self.ax, [handle for handle, _ in self.key], [name for _, name in self.key], below=self.key_below)
        if not self.key_below:
            legend = self.ax.get_legend().get_window_extent().height / self.ax.figure.dpi  # type: ignore[union-attr]
            style.set_height(self.ax, max(self.ax.figure.bbox.height / self.ax.figure.dpi, legend + self._margins / 72))


def _rectangle(area: Any, **look: Any) -> Rectangle:
    return Rectangle((area.x - area.width / 2, area.y - area.depth / 2), area.width, area.depth, **look)


def _dot(colour: str, marker: str = "o", **look: Any) -> Line2D:
    return Line2D([], [], color=colour, linestyle="", marker=marker, markersize=7, **look)
