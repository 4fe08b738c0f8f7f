"""A whole game, as a subject."""

import dataclasses
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from balance.contract import Contest, Ruleset, Scenario
from balance.contract.seats import Seats
from balance.engine.faults import code_failed
from balance.engine.inspection.outside_names import is_own
from balance.engine.inspection.outside_state import OutsideState
from balance.engine.outcomes import Field, OutcomeShape
from balance.engine.play import Play
from balance.errors import BadInput
from balance.registry import load_plugins, plugin_of
from balance.scenario.blueprint import Blueprint
from balance.subjects.base import Subject
from balance.subjects.origin import naming_rows


class ScenarioSubject(Subject):
    """`document` is the scenario file's content, and `name` says where it came from."""

    ruleset: Ruleset

    def __init__(self, document: dict[str, Any], name: str) -> None:
        self.name, self.blueprint = name, Blueprint(document, name)
        self.ruleset, self.settings = self.blueprint.ruleset, self.blueprint.settings
        self._version = self.ruleset.version
        self.title = self.blueprint.outline.title or name
        self.description = self.blueprint.outline.description
        self._outside_state = OutsideState(self.ruleset.play)

    @cached_property
    def seats(self) -> Seats:
        return Seats.of_scenario(list(self.blueprint.outline.sides), self.settings)

    @naming_rows
    def at(self, values: Mapping[str, Any]) -> Play:
        return self.set_up(self.blueprint.scenario(values))

    def swapped(self, values: Mapping[str, Any]) -> Play:
        """The same game with the sides listed the other way round."""
        scenario = self.blueprint.scenario(values)
        return self.set_up(dataclasses.replace(scenario, sides=scenario.sides[::-1]))

    def code(self) -> tuple[Any, ...]:
        ruleset = self.ruleset
        tactics = dict(ruleset.tactics)
        return ruleset.setup, ruleset.play, ruleset.rules, ruleset.side, ruleset.unit, tactics, ruleset.table

    def __reduce__(self) -> tuple[Any, ...]:
        return _reopened, (plugin_of(self.ruleset), self.blueprint.document, self.name)

    def set_up(self, scenario: Scenario) -> Play:
        try:
            game = self.ruleset.setup(scenario)
        except BadInput as error:
            raise BadInput(f"{self.name}: {error}") from None
        except Exception as error:
            if not is_own(self.ruleset.setup):
                raise
            raise code_failed(self.name, error) from error
        first, second = (side.name for side in scenario.sides)
        labels = {Contest.WIN.value: first, Contest.LOSS.value: second, Contest.DRAW.value: "draw"}
        return Play(
            self.name,
            self.ruleset.play,
            (game,),
            OutcomeShape((Field("outcome", Contest, labels),)),
            scenario,
            self._outside_state,
        )


def _reopened(plugin: Any, document: dict[str, Any], name: str) -> ScenarioSubject:
    load_plugins(plugin)
    return ScenarioSubject(document, name)
