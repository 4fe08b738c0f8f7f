"""Finds a rule's graph: in Python if it is small or will not compile, and otherwise by compiled code."""

import contextlib
from typing import Any

import numpy as np

from balance.dice.likeness import Likeness
from balance.engine.compiler.layout import Unsupported
from balance.engine.exact.odds import Unsolvable
from balance.engine.exact.pools import Reach
from balance.engine.exact.states import States, Unshareable, acquaint
from balance.engine.faults import why_not_compiled
from balance.engine.graph.arrays import Call, FoundGraph, Graph
from balance.engine.graph.compiled_search import START, TooManyStates, search_compiled
from balance.engine.graph.components import in_components
from balance.engine.graph.probing import PythonProbe
from balance.engine.graph.running import Ticker
from balance.engine.play import Play
from balance.engine.players.script import Stopped

# Work in Python is counted in calls of the dice, with more for each run of the rule and each copy of a state.
_QUICK_WORK, _MOST_WORK, _RUN, _COPY = 100_000, 5_000_000, 4, 8
_FAIR_SAMPLE = 100  # nodes, from which the work of the rest is judged


class _TooMuchWork(Exception):
    pass


def explore(play: Play, closed: int, reach: Reach) -> Graph:
    """`closed` is as for `PythonProbe`. Raises `Unsolvable`, or whatever the rule raises."""
    has_choices = bool(play.players.sites)  # if not, `exact` has tried Python already
    with contextlib.suppress(_TooMuchWork, Unsolvable):
        if has_choices:
            return in_components(_PythonSearch(play, closed, reach, _QUICK_WORK).found(), Ticker(play.name))
    try:
        found = search_compiled(play, closed, reach)
    except Unsupported as error:
        try:
            found = _PythonSearch(play, closed, reach, _MOST_WORK if has_choices else 0).found()
        except _TooMuchWork:
            reason = f"it has too many states for Python, and does not compile ({why_not_compiled(play, error)})"
            raise TooManyStates(reason) from None
    return in_components(found, Ticker(play.name))


class _PythonSearch:
    """Nodes are merged only at the rule's checkpoints. One is known by the last of those, and the results since."""

    def __init__(self, play: Play, closed: int, reach: Reach, work: int) -> None:
        dice, likeness = PythonProbe(play, closed, reach), Likeness()
        acquaint(likeness, play.rule)
        self._play, self._dice, self._most_work, self._ticker = play, dice, work, Ticker(play.name)
        self._runs = 0
        self._states = States(play.rule, play.arguments, dice, likeness)
        self._numbers: dict[Any, int] = {}
        self._places: list[Any] = [None]
        self._calls, self._parents, self._given = [START], [-1], [0]

    def found(self) -> FoundGraph:
        first, targets = [0], list[int]()
        for node, call in enumerate(self._calls):  # which grows
            state, script, secrets = self._places[node] or (0, None, (0, 0, 0))
            for result in call.results:
                targets.append(self._reach(node, result, state, () if script is None else (*script, result), secrets))
            first.append(len(targets))
            if node > _FAIR_SAMPLE and self._work / node * len(self._calls) > self._most_work:  # it will run out
                raise _TooMuchWork
            if not node % 1024:
                self._ticker.say(f"{len(self._calls):,} states so far, in Python")
        kinds = {call: n for n, call in enumerate(dict.fromkeys(self._calls))}
        calls = [kinds[call] for call in self._calls]
        nodes = [np.array(each, np.int32) for each in (first, targets, calls, self._parents)]
        return FoundGraph(nodes[0], nodes[1], nodes[2], list(kinds), nodes[3], np.array(self._given, np.int64), False)

    @property
    def _work(self) -> int:
        return self._runs + _COPY * self._states.copies

    def _reach(self, parent: int, result: int, state: int, script: tuple[int, ...], secrets: tuple[int, ...]) -> int:
        dice, passed = self._dice, set[int]()
        while secrets[0] or (state, script) not in self._numbers:
            self._runs += _RUN + len(script)
            if self._work > self._most_work:
                raise _TooMuchWork
            dice.script, dice.length, dice.at = script, len(script), 0
            dice.chosen, dice.rested, dice.latest, *visited = secrets
            dice.visited[: len(visited)] = visited
            try:
                state = self._states.number(self._states.starts[state]())
            except Stopped:
                choice = dice.reached.choice  # no one may tell apart what led to it, so each way has its own node
                key = (parent, result, None) if choice and choice.joins else (state, script)
                return self._node(key, dice.reached, parent, result, (state, script, secrets))
            except Unshareable:
                raise Unsolvable(
                    "it returns something that can change; return a bool, an int, an enum or a tuple"
                ) from None
            if state < 0 or state in passed:
                outcome = self._play.shape.outcome(self._states.outcomes[~state]) if state < 0 else None
                return self._node(("end", outcome), Call(outcome=outcome), parent, result, None)
            passed.add(state)
            script, secrets = (), (dice.chosen, dice.rested, dice.latest, *dice.visited)
        return self._numbers[state, script]

    def _node(self, key: Any, call: Call, parent: int, result: int, place: Any) -> int:
        if key not in self._numbers:
            self._numbers[key] = len(self._calls)
            self._calls.append(call)
            self._parents.append(parent)
            self._given.append(result)
            self._places.append(place)
        return self._numbers[key]
