"""Where on the table the casualties of many games lie."""

import dataclasses
import struct
from typing import Any

import numpy as np
import pandas as pd

from balance import messages
from balance.dice import Dice
from balance.engine.play import Play
from balance.engine.sampling.sampler import Job, Sampler
from balance.table import State


class _WatchingFigures(Play):
    """Records where each figure ends, in place of the usual measures. A length is kept as its float's 64 bits."""

    def recorded(self, arguments: tuple[Any, ...]) -> list[tuple[object, str]]:
        return [(figure, name) for figure in arguments[0].figures for name in ("state", "x", "y")]

    def in_python(self, dice: Dice, arguments: tuple[Any, ...]) -> tuple[int, ...]:
        outcome = super().in_python(dice, arguments)[: len(self.shape.fields)]
        ends = (struct.pack("qdd", each.state, each.x, each.y) for each in arguments[0].figures)
        return (*outcome, *(word for end in ends for word in struct.unpack("qqq", end)))


def casualties(play: Play, seed: int, games: int, threads: int) -> pd.DataFrame:
    """A row for each casualty: `game`, `side`, `figure`, `x` and `y`. Its `attrs` describe the table."""
    scenario = play.scenario
    assert scenario
    figures, sides = play.arguments[0].figures, [side.name for side in scenario.sides]
    side_of = np.array([each.side for each in figures], int)
    watching = _WatchingFigures(**{each.name: getattr(play, each.name) for each in dataclasses.fields(play)})
    parts = []
    with messages.progress(games) as advance, Sampler(seed, threads, advance) as sampler:
        for _, batch in sampler.batches([Job(watching, games)]):
            state, x, y = (batch.columns[len(play.shape.fields) + n :: 3].T for n in range(3))
            fell = (state == State.OUT) & (side_of >= 0)
            game, figure = np.nonzero(fell)
            parts.append((batch.first + game, figure, x[fell].view(float), y[fell].view(float)))
    game, figure, x, y = map(np.concatenate, zip(*parts))
    names = np.array([each.name for each in figures], object)
    frame = pd.DataFrame(
        {"game": game, "side": np.array(sides, object)[side_of[figure]], "figure": names[figure], "x": x, "y": y}
    )
    terrain = [dataclasses.asdict(piece) | {"kind": int(piece.kind)} for piece in scenario.terrain]
    table = {"width": scenario.width, "depth": scenario.depth, "terrain": terrain}
    frame.attrs = {"command": "falls", "title": scenario.title, "seed": seed, "games": games}
    frame.attrs |= {"sides": sides, "table": table}
    return frame
