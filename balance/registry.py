"""Finds rulesets by name: the bundled ones, installed entry points and plugins.

A plugin's ruleset is known for the rest of the process. Its variants and named rules hold for one command only.
"""

import contextlib
import dataclasses
import importlib
import pkgutil
import re
from collections.abc import Iterable, Iterator, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache
from types import ModuleType
from typing import Any, NamedTuple

import balance.rulesets
from balance.contract import Mechanic, Ruleset
from balance.contract.settings import several
from balance.dice import Rule
from balance.engine.inspection.fingerprint import fingerprint
from balance.engine.inspection.outside_names import is_own
from balance.errors import BadInput, choose, fold
from balance.user_code import Source, modules_of, source_of
from balance.variants import Variant, marked_in, parts_of, place_of, with_variants

ENTRY_POINTS = "balance.rulesets"
_MARK = re.compile(r"""variant\(\s*["']([^"'\n]+)""")
_NOTHING = "it defines no Ruleset, no @variant and no @rule"


class _Known(NamedTuple):
    ruleset: Ruleset
    source: Source | Ruleset  # what was given to load it
    modules: Mapping[str, ModuleType]  # which a variant of it imports, so that both have the same classes


class OffTable(NamedTuple):
    """All that a mechanic needs of its ruleset."""

    name: str
    title: str
    rules: type
    mechanics: tuple[Mechanic, ...]


@dataclass(frozen=True, eq=False)
class Plugin:
    name: str  # as it was given
    source: Any  # what another process must give `load_plugins`
    rulesets: list[Ruleset]
    variants: list[Variant]
    rules: dict[str, Rule[..., Any]]


@dataclass
class _InForce:
    plugins: list[Plugin]
    twins: dict[Ruleset, Ruleset] = field(default_factory=dict)


_plugins: dict[str, _Known] = {}
_in_force: ContextVar[_InForce | None] = ContextVar("plugins", default=None)


@contextlib.contextmanager
def plugin_scope(plugins: Iterable[Plugin] | None = None) -> Iterator[None]:
    """What is loaded inside this block holds until its end. It starts from `plugins`, or joins the block around it."""
    outer = _in_force.get()
    token = _in_force.set(outer if outer and plugins is None else _InForce(list(plugins or ())))
    try:
        yield
    finally:
        _in_force.reset(token)


@contextlib.contextmanager
def rulesets_restored() -> Iterator[None]:
    """A plugin's ruleset that is loaded inside this block is forgotten at its end."""
    before = dict(_plugins)
    try:
        yield
    finally:
        _plugins.clear()
        _plugins.update(before)


def plugins_in_force() -> tuple[Plugin, ...]:
    return tuple(scope.plugins) if (scope := _in_force.get()) else ()


def variants_of(plugins: Iterable[Plugin]) -> list[Variant]:
    """Of two for one part, the later."""
    return list({each.part: each for plugin in plugins for each in plugin.variants}.values())


def ruleset_names() -> list[str]:
    return list(dict.fromkeys([*_bundled(), *_installed(), *_plugins]))


def is_ruleset(name: str) -> bool:
    return fold(name) in _bundled() or fold(name) in map(fold, ruleset_names())  # which scans installed packages


def find_ruleset(name: str, place: str) -> Ruleset:
    return as_in_force(original_ruleset(name, place))


def find_mechanics(name: str, place: str) -> Ruleset | OffTable:
    """Where it can, without loading the whole game."""
    package = f"balance.rulesets.{fold(name)}"
    if plugins_in_force() or fold(name) not in _bundled() or not hasattr(importlib.import_module(package), "TITLE"):
        return find_ruleset(name, place)
    module = importlib.import_module(f"{package}.mechanics")
    return OffTable(fold(name), importlib.import_module(package).TITLE, module.Rules, module.MECHANICS)


def as_in_force(ruleset: Ruleset) -> Ruleset:
    """With the present command's variants and named rules."""
    if not ((scope := _in_force.get()) and scope.plugins):
        return ruleset
    if ruleset not in scope.twins:
        rules, twin = {name: each for plugin in scope.plugins for name, each in plugin.rules.items()}, ruleset
        if ruleset.named_rules is not None and rules:
            twin = dataclasses.replace(ruleset, named_rules={**ruleset.named_rules, **rules})
        scope.twins[ruleset] = with_variants(twin, variants_of(scope.plugins))
    return scope.twins[ruleset]


def original_ruleset(name: str, place: str) -> Ruleset:
    if fold(name) in _bundled():  # without waiting for the scan of installed packages
        return importlib.import_module(f"balance.rulesets.{fold(name)}").RULESET
    try:
        name = choose(name, ruleset_names(), place, "ruleset")
    except BadInput as error:
        raise BadInput(f"{error} Your own needs --plugin FILE.") from None
    if name in _plugins:
        return _plugins[name].ruleset
    try:
        loaded = _installed()[name].load()
    except Exception as error:
        raise BadInput(f"{place}: the installed ruleset '{name}' fails to load: {error!r}. Reinstall it.") from error
    ruleset = getattr(loaded, "RULESET", loaded)
    if not isinstance(ruleset, Ruleset):
        raise BadInput(f"{place}: the entry point '{name}' is not a Ruleset. Point it at one, as in mygame:RULESET.")
    return ruleset


def every_part() -> dict[str, Any]:
    return {part: each for name in ruleset_names() for part, each in parts_of(original_ruleset(name, name)).items()}


def load_plugins(plugins: Any, option: str = "--plugin") -> list[Plugin]:
    """Each is a file, a package, a `Ruleset`, a variant or a rule."""
    given = {source_of(each, option): each for each in several(plugins)}
    in_order = sorted(given, key=lambda each: bool(games_varied(each)))  # a game comes before its variants
    loaded = [_loaded(source, name_of(given[source]), option) for source in in_order]
    _refuse_rivals(loaded)
    if scope := _in_force.get():
        scope.plugins += loaded
        scope.twins.clear()
    return loaded


def name_of(given: Any) -> str:
    return given.name if isinstance(given, Ruleset) else str(getattr(given, "__name__", given))


def games_varied(source: Any) -> set[str]:
    """As far as can be told without running it."""
    parts = _MARK.findall(source.text) if isinstance(source, Source) else [getattr(source, "replaces", "")]
    return {fold(part).rpartition(".")[0] for part in parts if part}


def _loaded(source: Any, name: str, option: str) -> Plugin:
    defined, modules, lenders = {name: source}, {}, []
    marked = [source] if hasattr(source, "replaces") else []
    if isinstance(source, Source):
        lenders = [each for game, each in _plugins.items() if fold(game) in games_varied(source)]
        lenders = [each for each in lenders if getattr(each.source, "path", "") != source.path]
        module = source.load({key: each for known in lenders for key, each in known.modules.items()})
        defined, marked, modules = dict(vars(module)), marked_in(module), modules_of(module)
    lent = [each.ruleset for each in lenders]
    found = [each for each in defined.values() if isinstance(each, Ruleset) and each not in lent]
    own = [each for each in found if fold(each.name) not in _bundled()]
    _plugins.update({each.name: _Known(each, source, modules) for each in own})
    variants = [_variant(each, getattr(source, "text", "")) for each in marked]
    rules = {key: each for key, each in defined.items() if isinstance(each, Rule) and is_own(each.function)}
    rules = {key: each for key, each in rules.items() if not (own or hasattr(each, "replaces"))}
    if not (own or variants or (rules and not found)):
        cause = f"the name '{found[0].name}' is taken; choose another" if found else _NOTHING
        raise BadInput(f"{option} {name}: {cause}. `balance new ruleset` or `new variant` writes one to start from.")
    return Plugin(name, source, own, variants, rules)


def _variant(marked: Any, text: str) -> Variant:
    owner, dot, _ = marked.replaces.rpartition(".")
    if not dot:
        alike = [part for part in every_part() if fold(part).endswith(f".{fold(marked.replaces)}")]
        choose(marked.replaces, alike or every_part(), place_of(marked), "part")
    return Variant.of(marked, original_ruleset(owner, place_of(marked)), text or fingerprint(marked))


def _refuse_rivals(plugins: Iterable[Plugin]) -> None:
    seen: dict[str, Any] = {}
    for plugin in plugins:
        for name, each in [*((v.part, v.replacement) for v in plugin.variants), *plugin.rules.items()]:
            if seen.setdefault(name, each) is not each:
                raise BadInput(
                    f"{place_of(each)}: {name} is already given, at {place_of(seen[name])}. "
                    "Keep one; `balance compare` sets one against the other."
                )


def plugin_of(ruleset: Ruleset) -> Source | Ruleset | None:
    """What another process must give `load_plugins` to know this ruleset."""
    return _plugins[ruleset.name].source if ruleset.name in _plugins else None


@cache
def _bundled() -> list[str]:
    return sorted(module.name for module in pkgutil.iter_modules(balance.rulesets.__path__))


@cache
def _installed() -> dict[str, Any]:
    from importlib.metadata import entry_points

    return {each.name: each for each in entry_points(group=ENTRY_POINTS)}
