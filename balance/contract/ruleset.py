"""How a ruleset describes itself, and the scenario that it is asked to set up."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any, cast

from balance.contract.game import Contest, Game
from balance.contract.odds import SetupOdds
from balance.dice import Rule
from balance.dice.choices import Player
from balance.table import Piece, Zone

MOST_FIGURES = 500
STRONG = "strong"  # the name of a trained tactic


@dataclass(frozen=True)
class Mechanic:
    """One roll or one small fight, off the table. The first line of the rule's docstring describes it.

    Its settings are the rule's parameters, and a parameter that is a frozen dataclass stands for all its fields.
    With `arguments`, the settings are that function's parameters instead, and it returns the rule's arguments. Exact
    solutions are shared between points with equal arguments, so pass the rule no more than it needs.

    `questions` are what a report asks of it, each with the grid that answers it, as in "armour range=1..{reach}".
    A bare name stands for all its values, and braces for the value of another setting.
    """

    name: str
    rule: Rule[..., Any]
    arguments: Callable[..., tuple[Any, ...]] | None = None
    questions: Mapping[str, str] = field(default_factory=dict, hash=False)
    measures: str = ""  # what a numeric outcome is, in words, such as "damage"
    version: int = 1  # of a bundled one: raised whenever a seed would give other results


@dataclass(frozen=True)
class Unit:
    """`count` figures with the same `profile`, an instance of the ruleset's `unit` class. `count` may be 0."""

    name: str
    count: int
    profile: Any
    zone: Zone  # the side's, unless the scenario places the unit
    points: float | None = None  # the designer's own price for one figure


@dataclass(frozen=True)
class Side:
    name: str
    options: Any  # an instance of the ruleset's `side` class
    tactic: Any  # one of the ruleset's `tactics`, with the scenario's changes to its weights
    zone: Zone
    units: tuple[Unit, ...]
    player: Player = Player.USUAL  # who follows the tactic


@dataclass(frozen=True)
class Objective:
    name: str
    x: float
    y: float
    profile: Any  # an instance of the ruleset's `objective` class


@dataclass(frozen=True)
class Scenario:
    """A scenario with every setting applied and checked."""

    title: str
    rules: Any  # an instance of the ruleset's `rules` class
    width: float
    depth: float
    terrain: tuple[Piece, ...]
    sides: tuple[Side, Side]
    odds: SetupOdds = field(default=cast(SetupOdds, None), compare=False)  # for the players; the engine gives it
    named_rules: Mapping[str, Rule[..., Any]] = field(default_factory=dict, compare=False, kw_only=True)
    # By name: instances of the ruleset's `weapon` and `condition` classes.
    weapons: Mapping[str, Any] = field(default_factory=dict, hash=False)
    conditions: Mapping[str, Any] = field(default_factory=dict, hash=False)
    objectives: tuple[Objective, ...] = ()


@dataclass(frozen=True, kw_only=True, eq=False)
class Ruleset:
    """A whole game. `rules`, `side`, `unit` and the tactics are frozen dataclasses whose fields are settings."""

    name: str
    title: str
    credit: str = ""  # who wrote the game
    version: int = 1  # of a bundled game: raised whenever a seed would give other whole games
    rules: type
    mechanics: tuple[Mechanic, ...] = ()
    table: tuple[float, float]  # the usual width and depth
    length_unit: str = "in"
    margin_unit: str = "points"  # what `note_lead` counts, in words
    side: type | None = None  # what a scenario says about a side, besides its tactic and zone
    unit: type | None = None  # what it says about a unit, besides its count, points and zone
    weapon: type | None = None  # what it says in [weapons.NAME], or in a row of a sheet of weapons
    weapons: Mapping[str, Any] = field(default_factory=dict)  # those that every scenario has, to carry or be `like`
    condition: type | None = None  # what it says in [conditions.NAME]
    objective: type | None = None  # what it says in [[objectives]], besides the name and the place
    tactics: Mapping[str, Any] = field(default_factory=dict)  # the first is the default
    setup: Callable[[Scenario], Game]  # ordinary Python, run once for each point; raises BadInput
    play: Rule[..., Contest]  # compiled, and given a fresh copy of what `setup` made for each game
    # Whether one `unit` profile is strictly better than another. `price` then checks that it costs more.
    outclasses: Callable[[Scenario, Any, Any], bool] | None = None
    # The functions and rules that a variant may replace, as in {"shot": shot}.
    parts: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    # Rules that a scenario may name. Unless it is None, those of the command's plugins are added.
    named_rules: Mapping[str, Rule[..., Any]] | None = None
    # For a report: by name, the values in force of the `rules` whose default is None.
    in_force: Callable[[Scenario], Mapping[str, Any]] | None = None


def ruleset_on_demand(package: str) -> Callable[[str], Ruleset]:
    """A `__getattr__` that gives the `RULESET` in its `ruleset.py`, whose players a mechanic need not wait for."""

    def attribute(name: str) -> Ruleset:
        if name != "RULESET":
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return import_module(f"{package}.ruleset").RULESET

    return attribute
