"""Named forces, and how any two of them take the two seats of a subject."""

import dataclasses
import shlex
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from enum import Enum
from typing import Any, NamedTuple

from balance.analysis.scoring import Scored
from balance.contract.settings import plain
from balance.engine import messages
from balance.engine.compiler.layout import enum_word
from balance.engine.play import Play
from balance.engine.score import score_of
from balance.errors import BadInput, choose, fold, quoted
from balance.subjects import Subject
from balance.subjects.grid import named

MOST_FORCES = 100
_PLACEMENT = ("at", "size")
_ENEMY = "enemy_"
Table = dict[str, Any]


def read_forces(given: Any, place: str = "--force") -> dict[str, Table | None]:
    """Forces from a dict, or from words like `horde: fighters=6`. A bare name, None here, is one of the scenario's."""
    if isinstance(given, Mapping):
        pairs = list(given.items())
    elif isinstance(given, Iterable | None):
        pairs = [_named_force(str(word)) for word in ([given] if isinstance(given, str) else given or ())]
    else:
        raise BadInput(f"forces: {quoted(given)} will not do. Give a dict of names, each with a dict of settings.")
    if len(pairs) > MOST_FORCES:
        raise BadInput(f"{place}: {len(pairs):,} forces are past the limit of {MOST_FORCES}. Name fewer.")
    forces: dict[str, Table | None] = {}
    for name, settings in pairs:
        if not str(name).strip():
            raise BadInput(f'{place}: a force needs a name, as in "horde: name=value name=value".')
        if fold(str(name)) in map(fold, forces):
            raise BadInput(f"{place}: the name {quoted(name)} is given twice. Choose another.")
        words = _words(settings) if isinstance(settings, str) else settings
        forces[str(name).strip()] = None if settings is None else dict(named(words))
    return forces


def _named_force(word: str) -> tuple[str, str | None]:
    name, colon, settings = word.partition(":")
    if colon:
        return name, settings
    return word, word if "=" in word else None


def _words(text: str) -> list[str]:
    try:
        return [word.rstrip(",") for word in shlex.split(text)]
    except ValueError:
        raise BadInput(f"--force: {quoted(text)} has a quotation mark that is never closed. Close it.") from None


class Field(ABC):
    """The forces that meet at one point of the grid. Each has been checked."""

    names: list[str]

    @abstractmethod
    def play(self, first: str, second: str) -> Play:
        """The point with these forces in the first and the second seat."""


def field_of(subject: Subject, values: Mapping[str, Any], forces: Mapping[str, Table | None]) -> Field:
    return (_Sides if hasattr(subject, "blueprint") else _Fighters)(subject, values, forces)


class _Fighters(Field):
    """In a mechanic, a force sets `name` from the first seat and `enemy_name` from the second."""

    def __init__(self, subject: Subject, values: Mapping[str, Any], forces: Mapping[str, Table | None]) -> None:
        self._subject, self._values, self.names = subject, dict(values), list(forces)
        own = [name for name in subject.settings if _ENEMY + name in subject.settings]
        if not own:
            raise BadInput(
                f"{subject.name} has no two sides to swap. Give a scenario, "
                "or a rule whose settings come in pairs, such as lives and enemy_lives."
            )
        if len(forces) < 2:
            raise BadInput(f'{subject.name}: matchups needs two forces or more. Add --force "name: {own[0]}=VALUE".')
        self._forces = {}
        for name, table in forces.items():
            chosen = {choose(key, own, f"force {name}", "setting"): value for key, value in (table or {}).items()}
            if table is None:
                raise BadInput(f'force {name}: it has no settings. Write --force "{name}: {own[0]}=VALUE".')
            self._forces[name] = {
                key: subject.settings[key].read(value, f"force {name}: {key}") for key, value in chosen.items()
            }
        # What one force sets no longer belongs to a seat, so the others take the first seat's value to both.
        usual = {key: values.get(key, subject.settings[key].default) for each in self._forces.values() for key in each}
        self._usual = {key: value for key, value in usual.items() if isinstance(value, subject.settings[key].kind)}

    def play(self, first: str, second: str) -> Play:
        enemy = {
            _ENEMY + key: self._subject.settings[_ENEMY + key].read(value, f"force {second}: {_ENEMY}{key}")
            for key, value in (self._usual | self._forces[second]).items()
        }
        return self._subject.at(self._values | self._forces[first] | enemy)


class _Force(NamedTuple):
    table: Table
    seat: int = 0  # for which its units' places were written
    side: str = ""  # the one that it was made from


class _Sides(Field):
    """In a scenario, a force is a side's table. The seat keeps its name and its deployment zone."""

    def __init__(self, subject: Any, values: Mapping[str, Any], forces: Mapping[str, Table | None]) -> None:
        self._subject, outline = subject, subject.blueprint.outline
        self._values = {name: value for name, value in values.items() if not name.startswith("sides.")}
        self._scenario = subject.blueprint.scenario(values)
        self._seats = {name: _copied(table) for name, table in outline.sides.items()}
        of_sides = [(*name.split(".", 2)[1:], value) for name, value in values.items() if name not in self._values]
        for side, path, value in of_sides:
            _put(self._seats[side], path, value, side)

        self._forces = {name: _Force(_unplaced(own), n, name) for n, (name, own) in enumerate(self._seats.items())}
        self._usual = next(iter(self._forces.values()))
        listed = read_forces(outline.forces, f"{subject.name}: forces")
        for place, tables in ((f"{subject.name}: forces.", listed), ("force ", forces)):
            for name, table in tables.items():
                if table is not None:
                    self._define(name, table, place + name)

        self.names = [
            name if name in self._forces else choose(name, self._forces, "--force", "force") for name in forces
        ]
        for others in (listed, self._seats):  # a lone force meets the scenario's own
            if len(self.names) < 2:
                self.names += [name for name in others if name not in self.names]
        for side, path, _ in of_sides:
            if all(self._forces[name].side != side for name in self.names):
                messages.note(f"{side}.{path} has no effect, since none of these forces is made from {side}.")

    def play(self, first: str, second: str) -> Play:
        try:
            return self._seated(first, second).at(self._values)
        except BadInput as error:
            raise BadInput(f"{first} against {second}: {error}") from None

    def _define(self, name: str, table: Table, place: str) -> None:
        """A force starts from the one that it is `like`, or else from the first side, unless it lists its own units."""
        like = next((key for key in table if fold(key) == "like"), None)
        if like:
            base = self._forces[choose(table[like], self._forces, f"{place}: like", "force")]
        else:
            base = _Force({}) if any(isinstance(each, Mapping) for each in table.values()) else self._usual
        force = _copied(base.table)
        for key, value in table.items():
            if fold(key) in _PLACEMENT:
                messages.note(f"{place}: `{key}` is not used, since a force deploys where its seat does.")
            elif key != like:
                _put(force, key, value, place)
        self._forces[name] = base._replace(table=force)
        try:
            self._seated(name, name).blueprint.scenario(self._values)
        except BadInput as error:
            ours = f"{self._subject.name}: sides.{next(iter(self._seats))}"
            raise BadInput(str(error).replace(ours, place) if ours in str(error) else f"{place}: {error}") from None

    def _seated(self, *names: str) -> Any:
        sides = {}
        for seat, ((side, own), name) in enumerate(zip(self._seats.items(), names)):
            force, home, _ = self._forces[name]
            zone = {key: value for key, value in own.items() if fold(key) in _PLACEMENT}
            moved = {key: self._moved(unit) for key, unit in force.items() if seat != home and isinstance(unit, dict)}
            sides[side] = force | moved | zone
        document = self._subject.blueprint.document
        rest = {key: value for key, value in document.items() if fold(key) not in ("sides", "forces")}
        return type(self._subject)(rest | {"sides": sides}, self._subject.name)

    def _moved(self, unit: Table) -> Table:
        """A placed unit in the other seat: turned with the table if the seats are opposite, or else in its zone."""
        width, depth = self._scenario.width, self._scenario.depth
        one, other = (side.zone for side in self._scenario.sides)
        if abs(one.x + other.x - width) + abs(one.y + other.y - depth) > 1e-9:
            return _unplaced(unit)
        return {key: [width - at[0], depth - at[1]] if fold(key) == "at" else at for key, at in unit.items()}


def _copied(table: Mapping[str, Any]) -> Table:
    return {key: _copied(value) if isinstance(value, Mapping) else value for key, value in table.items()}


def _unplaced(table: Table) -> Table:
    return {key: value for key, value in table.items() if fold(key) not in _PLACEMENT}


def _put(table: Table, path: str, value: Any, place: str) -> None:
    """Set `name` or `unit.name`, or merge a unit's table, under the spelling that `table` already has."""
    unit, dot, name = str(path).rpartition(".")
    if dot:
        table = table[choose(unit, [key for key, each in table.items() if isinstance(each, dict)], place, "unit")]
    key = next((key for key in table if fold(key) == fold(name)), name)
    if not isinstance(value, Mapping):
        table[key] = plain(value)
        return
    if not isinstance(table.get(key), dict):
        table[key] = {}
    for inner, each in value.items():
        _put(table[key], inner, each, place)


def seat_scores(play: Play, outcome: Any) -> tuple[Scored, Scored]:
    """How the force in the first seat is scored, and how the same is measured for the force in the second."""
    field = play.shape.fields[0]
    members = {fold(each.name): enum_word(each) for each in field.kind} if issubclass(field.kind, Enum) else {}
    if play.shape.is_tuple or not (field.kind is bool or {"win", "loss"} <= members.keys()):
        raise BadInput(f"{play.name} does not say who wins. matchups needs a rule that returns a bool or a Contest.")
    win, loss = members.get("win", 1), members.get("loss", 0)
    if outcome is not None and fold(str(outcome)) in ("win", "loss"):
        outcome = field.labels[win if fold(str(outcome)) == "win" else loss]
    score = score_of(play, outcome)
    if score.line:
        is_lead = play.measures[score.line - 1].name == "margin"
        return Scored(play, score), Scored(play, score, -1 if is_lead else 1)
    worth = dict(score.worth or {})
    if outcome is None:  # a game that never ends is a draw, even where the rule only says yes or no
        worth, score = {win: 1.0, loss: 0.0}, dataclasses.replace(score, title="score", undecided=0.5)
    elif worth.keys() & {win, loss}:
        score = dataclasses.replace(score, title=f"chance of a {'win' if win in worth else 'loss'}")
    swapped = {{win: loss, loss: win}.get(word, word): each for word, each in worth.items()}
    first, second = (Scored(play, dataclasses.replace(score, worth=each)) for each in (worth, swapped))
    return first, second
