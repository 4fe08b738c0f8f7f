"""A whole game, as a subject."""

from collections.abc import Mapping
from typing import Any

from balance.contract import Contest, Ruleset
from balance.engine.outcomes import Field, Shape
from balance.engine.play import Play
from balance.errors import BadInput
from balance.scenario.blueprint import Blueprint
from balance.subjects.base import Subject


class ScenarioSubject(Subject):
    """`document` is the scenario file's content, and `name` says where it came from."""

    ruleset: Ruleset

    def __init__(self, document: dict[str, Any], name: str) -> None:
        self.name, self.blueprint = name, Blueprint(document, name)
        self.ruleset, self.settings = self.blueprint.ruleset, self.blueprint.settings
        self.title = self.blueprint.outline.title or name
        self.description = self.blueprint.outline.description

    def at(self, values: Mapping[str, Any]) -> Play:
        scenario = self.blueprint.scenario(values)
        try:
            game = self.ruleset.setup(scenario)
        except BadInput as error:
            raise BadInput(f"{self.name}: {error}") from None
        first, second = (side.name for side in scenario.sides)
        labels = {Contest.WIN.value: first, Contest.LOSS.value: second, Contest.DRAW.value: "draw"}
        return Play(self.name, self.ruleset.play, (game,), Shape((Field("outcome", Contest, labels),)), scenario)

    def code(self) -> tuple[Any, ...]:
        ruleset = self.ruleset
        return (
            ruleset.setup,
            ruleset.play,
            ruleset.rules,
            ruleset.side,
            ruleset.unit,
            dict(ruleset.tactics),
            ruleset.table,
        )
