"""Who learns what in a scenario."""

from collections.abc import Collection, Mapping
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
    """One for both seats if the forces are alike or `shared`, and the `held` weights too. Otherwise one for each."""
    named, tactics = list(subject.blueprint.tactics.values()), [side.tactic for side in scenario.sides]
    held = [
        set(values_of(side.tactic)) if side.player is Player.RANDOM else own for side, own in zip(scenario.sides, held)
    ]
    if (shared or has_equal_forces(scenario)) and _part(tactics[0], held[0]) == _part(tactics[1], held[1]):
        return [Learner(WeightSpace(tactics[0], named, held[0]), (0, 1), named)]
    first, second = (Learner(WeightSpace(tactics[seat], named, held[seat]), (seat,), named) for seat in (0, 1))
    first.enemy, second.enemy = second, first
    return [first, second]


def _part(tactic: Any, names: Collection[str]) -> dict[str, Any]:
    return {name: value for name, value in values_of(tactic).items() if name in names}
