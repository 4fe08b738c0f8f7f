"""One point of a subject, as the engine sees it: a rule and its arguments in, one record for each game out."""

import copy
import dataclasses
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from balance.contract import Game, Scenario
from balance.dice import Dice, Rule
from balance.dice.likeness import is_frozen
from balance.dice.stream import DRAW_BUDGET
from balance.engine.inspection.outside_state import OutsideState
from balance.engine.outcomes import Field, OutcomeShape
from balance.engine.players.seating import NO_CHOICES, Players

RECORDED = ("turns", "first", "margin", "lead_changes", "comeback", "timed_out")


@dataclass(frozen=True, eq=False)
class Play:
    name: str  # the subject's, for messages
    rule: Rule[..., Any]
    arguments: tuple[Any, ...]
    shape: OutcomeShape
    scenario: Scenario | None = None  # for a whole game, whose one argument is its `Game`
    outside_state: OutsideState = dataclasses.field(default_factory=OutsideState)
    origin: str = ""  # the rows of sheets that gave its values
    players: Players = NO_CHOICES
    source: Any = None  # of a whole game: its subject and the values given, from which its sides can be trained

    def placed(self, fault: object) -> str:
        """The message of a fault at this point."""
        return f"{self.origin}: {fault}" if self.origin else str(fault)

    @property
    def budget(self) -> int:
        """The draws that one game may take before it counts as undecided."""
        return DRAW_BUDGET * (2 * max(5, len(self.arguments[0].figures)) if self.scenario else 1)

    @property
    def measures(self) -> list[Field]:
        """The columns that each game records besides its outcome."""
        if not self.scenario:
            return []
        sides = {-1: "", 0: self.scenario.sides[0].name, 1: self.scenario.sides[1].name}
        special = {"first": Field("first", int, sides), "timed_out": Field.of("timed_out", bool)}
        names = [*RECORDED, *(counter.name for counter in self.arguments[0].record.counters)]
        return [special.get(name) or Field(name, int) for name in names]

    def recorded(self, arguments: tuple[Any, ...]) -> list[tuple[object, str]]:
        """Where each of the `measures` is kept, as (holder, attribute)."""
        if not self.scenario:
            return []
        game: Game = arguments[0]
        return [*((game.record, name) for name in RECORDED), *((each, "value") for each in game.record.counters)]

    def fresh_arguments(self) -> tuple[Any, ...]:
        return _fresh(self.arguments) if self.scenario else self.arguments

    def in_python(self, dice: Dice, arguments: tuple[Any, ...]) -> tuple[int, ...]:
        """Play one game on `fresh_arguments`, and give its outcome and then its measures."""
        outcome = self.shape.outcome(dice.call(self.rule, arguments))
        return (*outcome, *(int(getattr(*place)) for place in self.recorded(arguments)))


def _fresh(original: Any) -> Any:
    """A copy of all that a game can change. Frozen dataclasses, which hold the large tables, are shared."""
    twins: dict[int, Any] = {}
    unfinished: list[Callable[[], None]] = []

    def twin(value: Any) -> Any:
        if type(value) is tuple:
            return tuple(map(twin, value))
        changes = dataclasses.is_dataclass(value) and not is_frozen(value)
        if not (changes or isinstance(value, list | dict | set) or hasattr(value, "__array_interface__")):
            return value
        if id(value) not in twins:
            twins[id(value)] = made = copy.copy(value)
            unfinished.append(lambda: fill(made))
        return twins[id(value)]

    def fill(made: Any) -> None:
        if isinstance(made, list):
            made[:] = map(twin, made)
        elif isinstance(made, dict):
            made.update({key: twin(each) for key, each in made.items()})
        elif dataclasses.is_dataclass(made):
            for field in dataclasses.fields(made):
                setattr(made, field.name, twin(getattr(made, field.name)))

    copied = twin(original)
    while unfinished:  # a queue and not recursion, since figures may point at each other in long chains
        unfinished.pop()()
    return copied
