"""What a ruleset may ask the exact solver while it sets up, so that its players know the rules in force."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol


class Distribution(dict[Any, float]):
    """The chance of each outcome, which is 0 for one that cannot happen."""

    is_exact = True  # or else it comes from trying the roll

    def __init__(self, chances: Mapping[Any, float]) -> None:
        super().__init__(chances)

    def __missing__(self, outcome: Any) -> float:
        return 0.0

    @property
    def mean(self) -> float:
        return sum(outcome * chance for outcome, chance in self.items())


class SetupOdds(Protocol):
    """`Scenario.odds`. It can be a key of a cache, as it lasts for as long as the rules' code is the same."""

    def __call__(self, rule: Callable[..., Any], *arguments: Any) -> Distribution:
        """Of a rule, or any function of dice, with these arguments after the dice. They must not be able to change."""

    def __hash__(self) -> int: ...

    def best_mix(self, payoffs: Sequence[Sequence[float]]) -> tuple[float, ...]:
        """How often to take each row, against a player who picks a column in secret and wants the payoff low."""
