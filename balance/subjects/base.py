"""What every kind of subject has."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

from balance.contract import Ruleset
from balance.contract.seats import Seats
from balance.contract.settings import Setting, class_form
from balance.engine.inspection.outside_names import is_own
from balance.engine.play import Play
from balance.errors import BadInput, fold, quoted, suggestion
from balance.registry import Plugin, load_plugins, plugin_of, plugin_scope, variants_of
from balance.subjects.players import EACH
from balance.variants import Variant, played_by


class Subject(ABC):
    name: str  # as the user would type it
    title: str  # in words
    description: str = ""
    ruleset: Ruleset | None = None
    settings: Mapping[str, Setting]  # by full name
    plugins: tuple[Plugin, ...] = ()  # in force when it was opened
    seat_players: tuple[str, ...] = EACH  # the settings that say who plays in each seat
    _version = 0  # that a bundled one declares
    _recipe: Callable[[], "Subject"] | None = None  # opens it again

    @cached_property
    def seats(self) -> Seats:
        return Seats.of_rule(self.settings)

    @cached_property
    def rules(self) -> Mapping[str, Setting]:
        """The rule settings that its ruleset declares."""
        return class_form(self.ruleset.rules).settings if self.ruleset else {}

    @abstractmethod
    def at(self, values: Mapping[str, Any]) -> Play:
        """The point with these checked values, by full name. Other settings keep their defaults."""

    @abstractmethod
    def code(self) -> tuple[Any, ...]:
        """The functions and classes that decide its results, for `fingerprint`."""

    @cached_property
    def variants(self) -> list[Variant]:
        """Those that it plays."""
        return played_by(self.code(), variants_of(self.plugins))

    def reopened(self) -> "Subject":
        """With the plugins that are in force now."""
        return self._recipe() if self._recipe else self

    def _parcel(self) -> tuple[Any, ...]:
        """For `__reduce__`: another process loads the same plugins, and opens the subject for itself."""
        sources = [self.ruleset and plugin_of(self.ruleset), *(each.source for each in self.plugins)]
        return _unpacked, ([each for each in sources if each], self._recipe)

    @property
    def rules_version(self) -> int:
        """Equal in two releases if a seed gives the same games in both; 0 for a designer's code, which has none."""
        ruleset = self.ruleset
        is_bundled = ruleset and not (is_own(ruleset.play.function) or self.variants or ruleset.named_rules)
        return self._version if is_bundled else 0

    def play(self, settings: Mapping[str, Any] | None = None) -> Play:
        """The point with these settings, named and spelt as a user might."""
        found = {typed: self.setting(typed) for typed in settings or {}}
        return self.at({each.name: each.read((settings or {})[typed], typed) for typed, each in found.items()})

    def is_mirror(self, values: Mapping[str, Any]) -> bool:
        """Whether, with these checked values, the seats have settings of their own, and the same ones."""
        twins = self.seats.twins().values()
        alike = (len({values.get(name, self.settings[name].default) for name in each}) == 1 for each in twins)
        has_own = any(name not in EACH for name in self.seats.settings)  # any rule with choices has those of EACH
        return has_own and sum(map(len, twins)) == len(self.seats.settings) and all(alike)

    def setting(self, typed: str) -> Setting:
        """The setting with this name, or with this unambiguous ending."""
        matches = self.matches(typed)
        if len(matches) == 1:
            return matches[0]
        if matches:
            options = " or ".join(self.short_name(each) for each in matches[:6])
            raise BadInput(f"{self.name}: the setting {quoted(typed)} is ambiguous. Write {options}.")
        parts = str(typed).count(".") + 1
        alike = dict.fromkeys(
            self._ending(each, max(parts, self.short_name(each).count(".") + 1)) for each in self.settings.values()
        )
        hint = suggestion(str(typed), alike) if alike else "It has no settings."
        raise BadInput(f"{self.name}: unknown setting {quoted(typed)}. {hint}")

    def matches(self, typed: str) -> list[Setting]:
        """Every setting whose name ends like this."""
        return self._endings.get(fold(str(typed)), [])

    def short_name(self, setting: Setting) -> str:
        """The shortest ending that names this setting alone. A side's setting keeps the side's name."""
        depth = setting.name.count(".") + 1
        endings = (self._ending(setting, parts) for parts in range(depth - 1 if depth > 2 else 1, depth + 1))
        return next((each for each in endings if self._endings[fold(each)] == [setting]), setting.name)

    @staticmethod
    def _ending(setting: Setting, parts: int) -> str:
        return ".".join(setting.name.split(".")[-parts:])

    @cached_property
    def _endings(self) -> dict[str, list[Setting]]:
        endings = defaultdict(list)
        for setting in self.settings.values():
            for parts in range(1, setting.name.count(".") + 2):
                endings[fold(self._ending(setting, parts))].append(setting)
        return (
            {f"rules.{fold(name)}": [each] for name, each in self.settings.items() if "." not in name}
            | dict(endings)
            | {fold(name): [each] for name, each in self.settings.items()}
        )


def _unpacked(sources: list[Any], recipe: Callable[[], Subject]) -> Subject:
    with plugin_scope(()):
        load_plugins(sources)
        return recipe()
