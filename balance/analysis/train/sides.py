"""Who learns what in a scenario."""

from collections.abc import Mapping
from typing import Any

from balance.analysis.train.league import Learner
from balance.analysis.train.ring import has_equal_forces
from balance.analysis.train.weights import WeightSpace
from balance.contract import Scenario
from balance.contract.settings import values_of
from balance.dice.choices import Player
from balance.errors import BadInput
from balance.subjects import Subject
from balance.subjects.scenario import ScenarioSubject


def trainable(subject: Subject, asked: str) -> ScenarioSubject:
    """`asked` is the command or the option that needs tactics."""
    if not isinstance(subject, ScenarioSubject):
        raise BadInput(
            f"{asked}: {subject.name} is not a whole game, so it has no tactics to train. Give a scenario. "
            "In a rule with choices, players=best adapts to any change."
        )
    tactics = subject.blueprint.tactics.values()
    if not any(WeightSpace(each, tactics) for each in tactics):
        raise BadInput(
            f"{asked}: {subject.ruleset.name} has no tactics with weights to train. "
            "Give its Ruleset `tactics`, as the one from `balance new ruleset` has."
        )
    return subject


def given_weights(subject: ScenarioSubject, values: Mapping[str, Any]) -> list[set[str]]:
    """For each seat, the weights that are typed or stand under the side's own heading."""
    weights, found = values_of(next(iter(subject.blueprint.tactics.values()))), [set[str](), set[str]()]
    for name, (seat, role) in subject.seats.settings.items():
        if role in weights and values.get(name, subject.settings[name].default) is not None:
            found[seat].add(role)
    return found


def learners_in(
    subject: ScenarioSubject, scenario: Scenario, held: list[set[str]], shared: bool = False
) -> list[Learner]:
    """One for both seats if the forces are alike or `shared`, and so is all that training leaves. Otherwise two."""
    named = list(subject.blueprint.tactics.values())
    spaces = [
        WeightSpace(side.tactic, named, values_of(side.tactic) if side.player is Player.RANDOM else own)
        for side, own in zip(scenario.sides, held)
    ]
    if (shared or has_equal_forces(scenario)) and spaces[0].fixed == spaces[1].fixed:
        return [Learner(spaces[0], (0, 1), named)]
    first, second = (Learner(spaces[seat], (seat,), named) for seat in (0, 1))
    first.enemy, second.enemy = second, first
    return [first, second]
