"""The rule's own variables at some choices of its graph, by which a strategy is told."""

import ctypes
import json
from dataclasses import dataclass
from enum import Enum
from numbers import Real
from types import FrameType
from typing import Any

import numpy as np
import pandas as pd

from balance.contract.settings import plain
from balance.engine.compiler import kernel
from balance.engine.compiler.layout import Image, Ints, Nodes
from balance.engine.exact.pools import Reach
from balance.engine.graph.arrays import Graph, script_to
from balance.engine.graph.probing import MOST_WORDS, ProbingDice, PythonProbe, compiled_dice
from balance.engine.graph.solution import CUTOFF
from balance.engine.inspection.outside_names import is_own
from balance.engine.play import Play


def variables_at(play: Play, graph: Graph, nodes: np.ndarray) -> pd.DataFrame:
    """A row for each node, and a column for each variable or item of one, from the rule down to the chooser.

    Compiled code gives those that the game will still read, with `loops_left` for a `for` loop. Python gives all.
    """
    return (_compiled if graph.compiled else _in_python)(play, graph, graph.found_as[nodes])


def _in_python(play: Play, graph: Graph, nodes: np.ndarray) -> pd.DataFrame:
    probe, rows = PythonProbe(play, 0, Reach(CUTOFF, lambda: None)), list[dict[str, Any]]()

    def read(frame: FrameType | None) -> None:
        frames: list[FrameType] = []
        while frame and not (frames and frames[0].f_code is play.rule.function.__code__):
            frames, frame = [frame, *frames], frame.f_back
        rows.append({})
        for each in frames:
            for name, value in each.f_locals.items() if is_own(each.f_globals.get("__name__", "")) else ():
                _add(rows[-1], "loop" if name == "_" else name, value)

    probe.on_choice = read
    for node in nodes:
        probe.at_end_of(script_to(node, graph.parents, graph.given))
    names = dict.fromkeys(name for row in rows for name in row)
    return pd.DataFrame({name: pd.Series([row.get(name) for row in rows], dtype=object) for name in names})


def _add(row: dict[str, Any], name: str, value: Any) -> None:
    if isinstance(value, Real | Enum | np.bool_):
        row[name + "'" * sum(each.rstrip("'") == name for each in row)] = plain(value)
    elif isinstance(value, list | tuple | np.ndarray):
        for at, item in enumerate(value):
            _add(row, f"{name}_{getattr(value, '_fields', range(len(value)))[at]}", item)


@dataclass(frozen=True)
class Described:
    """Nodes `begin` to `end` of `nodes`. The words of each end at its entry in `ends`."""

    begin: int
    end: int
    nodes: Nodes
    parents: Nodes
    given: Ints
    ends: Ints


def _compiled(play: Play, graph: Graph, nodes: np.ndarray) -> pd.DataFrame:
    describe, image = kernel.routine(_describe, ProbingDice, Described, play=play), Image(play.arguments)
    arguments = image.copy()
    dice = compiled_dice(play, arguments.ctypes.data)
    dice.room = 2**22
    dice.words = np.zeros(dice.room + 2, np.int64)
    asked, ends, begin, parts = nodes.astype(np.int32), np.zeros(len(nodes), np.int64), 0, []
    while begin < len(nodes):
        end = describe(dice, Described(begin, len(nodes), asked, graph.parents, graph.given, ends))
        assert end
        owners = np.repeat(np.arange(begin, end), np.diff(ends[begin:end], prepend=0) // 2)
        parts.append(np.column_stack([owners, dice.words[: ends[end - 1]].reshape(-1, 2)]))
        begin = end
    words = pd.DataFrame(np.concatenate(parts), columns=["row", "label", "word"])
    texts = {at: ctypes.string_at(int(at)).decode() for at in words["label"].unique()}
    words["label"], labels = pd.factorize(words["label"].map(texts).astype("category"))
    words["repeat"] = words.groupby(["row", "label"]).cumcount()
    columns = {}
    for (label, repeat), found in words.groupby(["label", "repeat"], sort=False):
        name, kind = json.loads(labels[label])
        name = name.replace("#", str(repeat), 1) if "#" in name else name + "'" * repeat
        values = found["word"].to_numpy()
        values = values.view(float) if kind == "float64" else values != 0 if kind == "bool" else values
        column = pd.Series(values, found["row"].to_numpy())
        column = column if isinstance(kind, str) else column.map(dict(kind))
        columns[name] = column if len(column) == len(nodes) else column.astype(object).reindex(range(len(nodes)))
    return pd.DataFrame(columns, index=range(len(nodes)))


def _describe(dice: ProbingDice, described: Described) -> int:
    """As many as the dice have room for. It gives the first that is left."""
    for row in range(described.begin, described.end):
        if dice.used > dice.room - 2 * MOST_WORDS:
            return row
        dice.length, node = 0, described.nodes[row]
        while described.parents[node] >= 0:
            dice.length, node = dice.length + 1, described.parents[node]
        node = described.nodes[row]
        for at in range(dice.length - 1, -1, -1):
            dice.script[at], node = described.given[node], described.parents[node]
        dice._probe()
        described.ends[row] = dice.used
    return described.end
