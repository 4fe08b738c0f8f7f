"""A whole game, as a subject."""

import dataclasses
from collections.abc import Mapping
from functools import cached_property, partial
from typing import Any

from balance.contract import Contest, Ruleset, Scenario
from balance.contract.seats import Seats
from balance.contract.settings import Setting, spelled
from balance.contract.stats import StatSetting
from balance.engine.faults import code_failed
from balance.engine.inspection.outside_names import runs_own_code
from balance.engine.inspection.outside_state import OutsideState
from balance.engine.outcomes import Field, OutcomeShape
from balance.engine.play import Play
from balance.engine.players.menus import TABLE_EFFORT, players_at_table
from balance.errors import BadInput, fold
from balance.registry import plugins_in_force
from balance.scenario.blueprint import Blueprint
from balance.scenario.lines import place_of
from balance.subjects.base import Subject
from balance.subjects.origin import naming_rows
from balance.subjects.players import AT_A_TABLE, EFFORT

_HOLD_STATS = (("weapons", 1), ("sides", 2))  # the blocks of weapons and of units, each with the dots in its path


class ScenarioSubject(Subject):
    """`document` is the scenario file's content, and `name` says where it came from."""

    ruleset: Ruleset

    def __init__(self, document: dict[str, Any], name: str) -> None:
        self.name, self.blueprint = name, Blueprint(document, name)
        self._recipe = partial(ScenarioSubject, document, name)
        self.ruleset, self.settings = self.blueprint.ruleset, self.blueprint.settings | AT_A_TABLE
        self.seat_players = tuple(f"sides.{side}.{self.blueprint.player}" for side in self.blueprint.outline.sides)
        self._version, self.plugins = self.ruleset.version, plugins_in_force()
        self.title = self.blueprint.outline.title or name
        self.description = self.blueprint.outline.description
        self._named = dict(self.ruleset.named_rules or {})
        self._outside_state = OutsideState(self.ruleset.play, *self._named.values())

    @cached_property
    def seats(self) -> Seats:
        return Seats.of_scenario(list(self.blueprint.outline.sides), self.settings)

    def matches(self, typed: str) -> list[Setting]:
        """A designer's own setting keeps a short name that one of the players' would share."""
        found = super().matches(typed)
        return [each for each in found if each.name not in (*AT_A_TABLE, *self.seat_players)] or found

    def setting(self, typed: str) -> Setting:
        """A weapon or a unit has a setting for a stat under `[rules]` only once one of its kind gives that stat."""
        owner, _, stat = fold(str(typed)).rpartition(".")
        common = self.settings.get(f"rules.{stat}")
        if isinstance(common, StatSetting) and not self.matches(typed):
            blocks = (name.rpartition(".")[0] for name in self.settings)
            holders = (each for each in blocks if (each.partition(".")[0], each.count(".")) in _HOLD_STATS)
            if block := next((each for each in holders if f".{fold(each)}".endswith(f".{owner}")), None):
                value = spelled(common.default)
                raise BadInput(
                    f"{self.name}: {typed} is not a setting yet, since it takes its {stat} from [rules]. To vary it "
                    f"alone, write {stat} = {value if value.lstrip('-').isdecimal() else repr(value)} under [{block}]. "
                    f"To change it for all, give {common.name}."
                )
        return super().setting(typed)

    @naming_rows
    def at(self, values: Mapping[str, Any]) -> Play:
        return self.set_up(self.blueprint.scenario(values), values)

    def swapped(self, values: Mapping[str, Any]) -> Play:
        """The same game with the sides listed the other way round."""
        scenario = self.blueprint.scenario(values)
        return self.set_up(dataclasses.replace(scenario, sides=scenario.sides[::-1]), values)

    def code(self) -> tuple[Any, ...]:
        ruleset = self.ruleset
        tactics = dict(ruleset.tactics)
        code = ruleset.setup, ruleset.play, ruleset.rules, ruleset.side, ruleset.unit, tactics, ruleset.table
        return (*code, self._named) if self._named else code

    __reduce__ = Subject._parcel

    def set_up(self, scenario: Scenario, values: Mapping[str, Any] | None = None) -> Play:
        """`values` are those of the point that the scenario came from."""
        try:
            game = self.ruleset.setup(scenario)
        except BadInput as error:
            about = str(error).partition(": ")[0]
            place = place_of(self.name, about) if about in self.settings and about not in (values or {}) else self.name
            raise BadInput(f"{place}: {error}") from None
        except Exception as error:
            if not (runs_own_code(self.ruleset.setup) or self._named):
                raise
            raise code_failed(self.name, error, self.ruleset.play) from error
        if self.plugins:  # whose rules were played for the players' odds
            self._outside_state.after_play()
        first, second = (side.name for side in scenario.sides)
        labels = {Contest.WIN.value: first, Contest.LOSS.value: second, Contest.DRAW.value: "draw"}
        return Play(
            self.name,
            self.ruleset.play,
            (game,),
            OutcomeShape((Field("outcome", Contest, labels),)),
            scenario,
            self._outside_state,
            players=players_at_table(scenario, game, (values or {}).get(EFFORT, TABLE_EFFORT)),
            source=(self, values or {}),
        )
