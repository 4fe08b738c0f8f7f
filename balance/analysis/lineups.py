"""Named forces, and how any two of them take the two seats of a subject."""

import shlex
from collections.abc import Iterable, Mapping
from typing import Any

from balance import messages
from balance.contract.settings import several, spelled
from balance.engine.play import Play
from balance.errors import BadInput, choose, errors_at, fold, quoted
from balance.scenario.forces import PLACEMENT, Block, copied, put, unplaced
from balance.subjects import Subject
from balance.subjects.grid import named

MOST_FORCES = 100


def read_forces(given: Any, place: str = "--force") -> dict[str, Block | None]:
    """Forces from a dict, or from words like `horde: fighters=6`. A bare name, None here, is one of the scenario's."""
    if not isinstance(given, Iterable | None):
        raise BadInput(f"forces: {quoted(given)} will not do. Give a dict of names, each with a dict of settings.")
    pairs = list(given.items()) if isinstance(given, Mapping) else [_named_force(str(word)) for word in several(given)]
    if len(pairs) > MOST_FORCES:
        raise BadInput(f"{place}: {len(pairs):,} forces are past the limit of {MOST_FORCES}. Name fewer.")
    forces: dict[str, Block | None] = {}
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


class _RuleLineup:
    """In a mechanic, a force sets the twins of whichever seat it takes."""

    def __init__(self, subject: Subject, values: dict[str, Any], forces: Mapping[str, Block | None]) -> None:
        self.subject, self._values, self.names = subject, values, list(forces)
        self._twins = subject.seats.twins()
        roles = {first: role for role, (first, _) in self._twins.items()}
        own = [roles[name] for name in subject.settings if name in roles]
        if not own:
            raise BadInput(
                f"{subject.name} has no two sides to swap. Give a scenario, "
                "or a rule whose settings come in pairs, such as lives and enemy_lives."
            )
        if len(forces) < 2:
            raise BadInput(f'{subject.name}: matchups needs two forces or more. Add --force "name: {own[0]}=VALUE".')
        self._forces = {}
        for name, block in forces.items():
            if block is None:
                raise BadInput(f'force {name}: it has no settings. Write --force "{name}: {own[0]}=VALUE".')
            chosen = {choose(key, own, f"force {name}", "setting"): value for key, value in block.items()}
            self._forces[name] = self._checked(name, {self._twins[role][0]: value for role, value in chosen.items()})
        # What one force sets no longer belongs to a seat, so the others take the first seat's value to both.
        usual = {key: values.get(key, subject.settings[key].default) for each in self._forces.values() for key in each}
        self._usual = {key: value for key, value in usual.items() if isinstance(value, subject.settings[key].kind)}
        self._second = {self._twins[role][0]: self._twins[role][1] for role in own}
        for key, twin in self._second.items():
            ours, theirs = (values.get(each, subject.settings[each].default) for each in (key, twin))
            if key not in usual and ours != theirs and values.keys() & {key, twin}:
                messages.note(
                    f"{key} is {spelled(ours)} in the first seat and {spelled(theirs)} in the second, whichever force "
                    f"sits there. To make the seats alike, give both {key} and {twin}."
                )
            if key in usual and twin in values:
                messages.note(f"{twin} has no effect, since {key} goes with each force.")
            if key in values and all(key in each for each in self._forces.values()):
                messages.note(f"{key} has no effect, since every force sets its own.")

    def play(self, first: str, second: str) -> Play:
        twins = {self._second[key]: value for key, value in (self._usual | self._forces[second]).items()}
        return self.subject.at(self._values | self._forces[first] | self._checked(second, twins))

    def _checked(self, force: str, given: Block) -> dict[str, Any]:
        return {key: self.subject.settings[key].read(value, f"force {force}: {key}") for key, value in given.items()}


class _ScenarioLineup:
    """In a scenario, a force is a side's table. The seat keeps its name and its deployment zone."""

    def __init__(self, subject: Any, values: Mapping[str, Any], forces: Mapping[str, Block | None]) -> None:
        self.subject, seats, outline = subject, subject.seats, subject.blueprint.outline
        self._values = {name: value for name, value in values.items() if name not in seats.settings}
        self._scenario = subject.blueprint.scenario(values)
        self._seats = {name: copied(block) for name, block in outline.sides.items()}
        of_sides = [
            (seats.names[seat], role, values[name]) for name, (seat, role) in seats.settings.items() if name in values
        ]
        for side, path, value in of_sides:
            put(self._seats[side], path, value, side)

        self._forces = subject.blueprint.forces(self._seats)
        listed = read_forces(outline.forces, f"{subject.name}: forces")
        for name, block in forces.items():
            if block is not None:
                self._forces.define(name, block, f"force {name}")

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
        with errors_at(f"{first} against {second}"):
            return self._seated(first, second).at(self._values)

    def _seated(self, *names: str) -> Any:
        sides = {}
        for seat, ((side, own), name) in enumerate(zip(self._seats.items(), names)):
            force, home, _ = self._forces[name]
            zone = {key: value for key, value in own.items() if fold(key) in PLACEMENT}
            moved = {key: self._moved(unit) for key, unit in force.items() if seat != home and isinstance(unit, dict)}
            sides[side] = force | moved | zone
        document = self.subject.blueprint.document
        rest = {key: value for key, value in document.items() if fold(key) not in ("sides", "forces")}
        return type(self.subject)(rest | {"sides": sides}, self.subject.name)

    def _moved(self, unit: Block) -> Block:
        """A placed unit in the other seat: turned with the table if the seats are opposite, or else in its zone."""
        width, depth = self._scenario.width, self._scenario.depth
        one, other = (side.zone for side in self._scenario.sides)
        if abs(one.x + other.x - width) + abs(one.y + other.y - depth) > 1e-9:
            return unplaced(unit)
        return {key: [width - at[0], depth - at[1]] if fold(key) == "at" else at for key, at in unit.items()}


# The checked forces that meet at one point, by their `names`. `play` puts two in the first and the second seat.
Lineup = _RuleLineup | _ScenarioLineup


def lineup_of(subject: Subject, values: dict[str, Any], forces: Mapping[str, Block | None]) -> Lineup:
    return (_ScenarioLineup if subject.seats.on_table else _RuleLineup)(subject, values, forces)
