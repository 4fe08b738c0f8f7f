"""A mechanic or a designer's own rule, as a subject."""

import dataclasses
import inspect
from collections.abc import Mapping
from functools import partial
from typing import Any

from balance.contract import Mechanic, Ruleset
from balance.contract.settings import REQUIRED, annotation, class_form, form
from balance.dice import Dice
from balance.dice.stream import OutOfDraws
from balance.engine.faults import code_failed
from balance.engine.inspection.outside_state import OutsideState
from balance.engine.inspection.watchdog import EndlessLoop
from balance.engine.outcomes import Field, OutcomeShape
from balance.engine.play import Play
from balance.errors import BadInput, errors_at
from balance.registry import OffTable, find_ruleset, original_ruleset, plugins_in_force, variants_of
from balance.subjects.base import Subject
from balance.subjects.origin import naming_rows
from balance.subjects.players import Seating
from balance.variants import with_variants

_TRIAL_GAMES, _TRIAL_DRAWS = 30, 20_000


class MechanicSubject(Subject):
    def __init__(self, mechanic: Mechanic, ruleset: Ruleset | OffTable | None = None) -> None:
        self.plugins = plugins_in_force()
        if ruleset:
            self._recipe = partial(_of_ruleset, ruleset.name, mechanic.name)
        else:  # a designer's own rule may call the parts of any game
            self._recipe = partial(MechanicSubject, mechanic)
            mechanic = dataclasses.replace(mechanic, rule=with_variants(mechanic.rule, variants_of(self.plugins)))
        self.mechanic, self._owner, self.name = mechanic, ruleset, mechanic.name
        function, self._version = mechanic.rule.function, mechanic.version
        self._outside_state = OutsideState(mechanic.rule)
        words = self.name.rpartition(":")[2].rpartition(".")[2].replace("_", " ")
        self.title = f"{ruleset.title}: {words}" if ruleset else words.capitalize()
        self.description = (inspect.getdoc(mechanic.rule) or "").partition("\n")[0]
        written = mechanic.rule.with_defaults or function
        self.form = form(mechanic.arguments) if mechanic.arguments else form(written, skip=1)
        self.settings = dict(self.form.settings)
        if ruleset:  # a mechanic accepts all its ruleset's rules, so that one change can be given to any of them
            rules = class_form(ruleset.rules).settings
            self.settings |= {n: each for n, each in rules.items() if n not in self.settings}
        self._seating = Seating(self.name, mechanic.rule)
        self.settings |= self._seating.settings
        self._required = [name for name, each in self.settings.items() if each.default is REQUIRED]
        self._shape = OutcomeShape.declared(annotation(function, "return"))

    @property
    def ruleset(self) -> Ruleset | None:  # type: ignore[override]
        owner = self._owner
        return original_ruleset(owner.name, self.name) if isinstance(owner, OffTable) else owner

    @naming_rows
    def at(self, values: Mapping[str, Any]) -> Play:
        for name in self._required:
            if name not in values:
                raise BadInput(f"{self.name}: the setting '{name}' has no default. Give it, as in {name}=3.")
        if self._outside_state.redefined():  # sliders keep a subject open while cells are run again
            self._outside_state = OutsideState(self.mechanic.rule)
            self._seating = Seating(self.name, self.mechanic.rule)
        named = self.form.arguments(values)
        try:
            arguments = self.mechanic.arguments(**named) if self.mechanic.arguments else tuple(named.values())
        except BadInput:
            raise
        except Exception as error:
            raise code_failed(self.name, error) from error
        self._shape = self._shape or self._observed_shape(arguments)
        shape = self._shape or OutcomeShape((Field("outcome", int),))
        players = self._seating.players(values, arguments, shape)
        return Play(self.name, self.mechanic.rule, arguments, shape, None, self._outside_state, players=players)

    def code(self) -> tuple[Any, ...]:
        return self.mechanic.rule, self.mechanic.arguments, [each.default for each in self.settings.values()]

    __reduce__ = Subject._parcel

    def _observed_shape(self, arguments: tuple[Any, ...]) -> OutcomeShape | None:
        """A rule with no return annotation shows what it returns in a few trial games."""
        values, endless = [], 0
        for game in range(_TRIAL_GAMES):
            try:
                values.append(self.mechanic.rule.function(Dice(0, game, _TRIAL_DRAWS), *arguments))
            except OutOfDraws:
                endless += 1
            except EndlessLoop as error:
                raise code_failed(self.name, error) from None
            except Exception:  # playing it for real will name the line and the game
                continue
            if endless > 3:
                break
        self._outside_state.after_play()
        with errors_at(self.name):
            return OutcomeShape.seen_in(values) if values else None


def _of_ruleset(owner: str, name: str) -> MechanicSubject:
    ruleset = find_ruleset(owner, name)
    return MechanicSubject(next(each for each in ruleset.mechanics if each.name == name), ruleset)
