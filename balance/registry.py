"""Finds rulesets by name: the bundled ones, installed entry points and plugin files."""

import importlib
import os
import pkgutil
from functools import cache
from pathlib import Path
from typing import Any

import balance.rulesets
from balance.contract import Ruleset
from balance.contract.settings import several
from balance.errors import BadInput, choose, fold
from balance.user_code import SourceFile

ENTRY_POINTS = "balance.rulesets"
_plugins: dict[str, tuple[Ruleset, SourceFile | Ruleset]] = {}  # each with what was given to load it


def ruleset_names() -> list[str]:
    return list(dict.fromkeys([*_bundled(), *_installed(), *_plugins]))


def is_ruleset(name: str) -> bool:
    return fold(name) in _bundled() or fold(name) in map(fold, ruleset_names())  # which scans installed packages


def find_ruleset(name: str, place: str) -> Ruleset:
    if fold(name) in _bundled():  # without waiting for the scan of installed packages
        return importlib.import_module(f"balance.rulesets.{fold(name)}").RULESET
    try:
        name = choose(name, ruleset_names(), place, "ruleset")
    except BadInput as error:
        raise BadInput(f"{error} Your own needs --plugin FILE.") from None
    if name in _plugins:
        return _plugins[name][0]
    try:
        loaded = _installed()[name].load()
    except Exception as error:
        raise BadInput(f"{place}: the installed ruleset '{name}' fails to load: {error!r}. Reinstall it.") from error
    ruleset = getattr(loaded, "RULESET", loaded)
    if not isinstance(ruleset, Ruleset):
        raise BadInput(f"{place}: the entry point '{name}' is not a Ruleset. Point it at one, as in mygame:RULESET.")
    return ruleset


def load_plugins(plugins: Any) -> list[Ruleset]:
    """Make the rulesets of these files, or these `Ruleset` objects, known by name for the rest of the process."""
    loaded = []
    for plugin in several(plugins):
        given = SourceFile.read(Path(plugin)) if isinstance(plugin, str | os.PathLike) else plugin
        defined = vars(given.load()).values() if isinstance(given, SourceFile) else [given]
        found = [each for each in defined if isinstance(each, Ruleset)]
        own = [each for each in found if fold(each.name) not in _bundled()]
        if not own:
            cause = f"the name '{found[0].name}' is taken; choose another" if found else "it defines no Ruleset"
            raise BadInput(f"--plugin {plugin}: {cause}. `balance new ruleset` writes one to start from.")
        _plugins.update({each.name: (each, given) for each in own})
        loaded += own
    return loaded


def plugin_of(ruleset: Ruleset) -> SourceFile | Ruleset | None:
    """What another process must give `load_plugins` to know this ruleset."""
    return _plugins[ruleset.name][1] if ruleset.name in _plugins else None


@cache
def _bundled() -> list[str]:
    return sorted(module.name for module in pkgutil.iter_modules(balance.rulesets.__path__))


@cache
def _installed() -> dict[str, Any]:
    from importlib.metadata import entry_points

    return {each.name: each for each in entry_points(group=ENTRY_POINTS)}
