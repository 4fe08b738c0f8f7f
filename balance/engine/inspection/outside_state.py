"""What a designer's rule reads from outside itself. Every answer assumes that it stays as it was."""

from collections.abc import Callable
from enum import Enum
from types import FunctionType
from typing import Any, NamedTuple

from balance.dice import Rule
from balance.dice.likeness import constant_key
from balance.engine.inspection import watchdog
from balance.engine.inspection.fingerprint import fingerprint, own_functions
from balance.engine.inspection.outside_names import defaults, is_own, outside_names, place
from balance.engine.inspection.randomness import refuse_other_chance
from balance.errors import BadInput


class _Name(NamedTuple):
    name: str
    where: str
    look_up: Callable[[], Any]
    value: Any
    contents: str  # a fingerprint, if the value can change in place

    def rebound(self) -> bool:
        now = self.look_up()
        return now is not self.value and (isinstance(now, type) or fingerprint(now) != fingerprint(self.value))

    def changed(self) -> bool:
        return self.rebound() or bool(self.contents and _contents_of(self.value) != self.contents)


class OutsideState:
    """The globals, closures and default arguments of a rule and its helpers, as they are now.

    Making it vets a designer's rule: other sources of chance are refused, and its loops are watched from now on.
    """

    def __init__(self, *rules: Rule[..., Any]) -> None:
        self._names = []
        for function in dict.fromkeys(each for rule in rules for each in own_functions(rule)):
            refuse_other_chance(function)
            watchdog.watch(function.__code__)
            for name in [*outside_names(function), *defaults(function)]:
                if not name.module or is_own(name.module):
                    value, where = name.look_up(), place(function.__code__.co_filename, name.line)
                    self._names.append(_Name(name.name, where, name.look_up, value, _contents_of(value)))

    def redefined(self) -> bool:
        return any(each.rebound() for each in self._names)

    def before_play(self, subject: str) -> None:
        for each in filter(_Name.changed, self._names):
            raise BadInput(
                f"{subject}: `{each.name}` has changed since this result was made, so its games cannot be played "
                "again. Run it again, with the same seed if you like."
            )

    def after_play(self) -> None:
        for each in filter(_Name.changed, self._names):
            raise BadInput(
                f"{each.where}: playing changes `{each.name}`, which outlasts the game, so each game would depend on "
                f"those before it. Keep it in a local variable: for a list, work on a copy, `list({each.name})`."
            )


def _contents_of(value: Any) -> str:
    if isinstance(value, type) and is_own(value) and not issubclass(value, Enum):
        return fingerprint({name: each for name, each in vars(value).items() if not name.startswith("_")})
    return "" if constant_key(value) or isinstance(value, FunctionType) else fingerprint(value)
