"""A game as a series of moments: each line of its narration, with what happened on the table meanwhile."""

import math
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from balance.dice.narrator import Line, Narrator
from balance.engine.play import Play
from balance.engine.replay.story import tell
from balance.table import Figure, State

_ON_TABLE = (State.STANDING, State.DOWN)


class Stance(NamedTuple):
    x: float
    y: float
    state: int


class Mark(NamedTuple):
    """A move, a shot or a melee along `points`, or a blast of `radius` about its one point."""

    kind: str
    side: int
    points: list[tuple[float, float]]
    radius: float = 0.0


@dataclass
class Moment:
    line: Line
    turn: int  # 0 before the first
    changes: dict[int, Stance] = field(default_factory=dict)  # by a figure's place in `Game.figures`
    marks: list[Mark] = field(default_factory=list)


def stances(figures: Any) -> list[Stance]:
    return [Stance(each.x, each.y, int(each.state)) for each in figures]


def moments_of(play: Play, seed: int, game: int) -> list[Moment]:
    recorder = _Recorder()
    story = tell(play, seed, game, recorder.attach if play.scenario else None)
    moments = [moment for moment, line in zip(recorder.moments, story.lines) if moment.line is line]
    whole = len(moments) == len(recorder.moments)  # an endless game's story is cut short
    turn = moments[-1].turn if moments else 0
    rest = [*story.lines[len(moments) :], *([Line(story.failure)] if story.failure else [])]
    if rest and whole and play.scenario:
        recorder.record(rest.pop(0))  # whatever changed after the last note
        moments = recorder.moments
    return [*moments, *(Moment(line, turn) for line in rest)]


class _Recorder:
    def __init__(self) -> None:
        self.moments: list[Moment] = []
        self._turn = 0
        self._marks: list[Mark] = []
        self._corners: dict[Figure, list[tuple[float, float]]] = {}

    def attach(self, dice: Narrator, arguments: tuple[Any, ...]) -> None:
        self._figures = list(arguments[0].figures)
        self._listed = set(self._figures)
        self._last = stances(self._figures)
        dice.on_line, dice.on_trace = self.record, self._trace

    def _trace(self, kind: str, values: tuple[Any, ...]) -> None:
        """Compiled games skip traces, so one of another kind or shape must not end the same game here."""
        match kind, values:
            case "turn", (int(turn),):
                self._turn = turn
            case "step", (Figure() as figure, x, y):
                self._corners.setdefault(figure, []).append((x, y))
            case "shot" | "melee", (Figure() as actor, object(x=x, y=y)):
                self._marks.append(Mark(kind, actor.side, [(actor.x, actor.y), (x, y)]))
            case "blast", (object(x=x, y=y), int(radius) | float(radius)):
                self._marks.append(Mark(kind, -1, [(x, y)], radius))

    def record(self, line: Line) -> None:
        moment = Moment(line, self._turn)
        for number, (figure, was) in enumerate(zip(self._figures, self._last)):
            if (figure.x, figure.y, figure.state) != was:
                moment.changes[number] = self._last[number] = now = Stance(figure.x, figure.y, int(figure.state))
                if was.state in _ON_TABLE and now.state != State.AWAY and math.dist(was[:2], now[:2]) > 1e-6:
                    moment.marks.append(Mark("move", figure.side, [was[:2], *self._path(figure), now[:2]]))
        moment.marks += self._marks
        self._marks, self._corners = [], {}
        self.moments.append(moment)

    def _path(self, figure: Figure) -> list[tuple[float, float]]:
        """The corners that it went round: its own, or those of a base that carried it."""
        if figure in self._corners:
            return self._corners[figure]
        for base, corners in self._corners.items():
            across, up = figure.x - base.x, figure.y - base.y
            if base not in self._listed and base.side == figure.side and math.hypot(across, up) <= base.radius:
                return [(x + across, y + up) for x, y in corners]
        return []
