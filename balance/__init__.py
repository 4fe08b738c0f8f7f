"""Exact odds, fast simulation and balance analysis for tabletop games.

Each name is imported when it is first used, so that the `balance` command starts quickly. Editors cannot follow that,
so they read `__init__.pyi`, which `make stub` writes.
"""

import importlib
from collections.abc import Iterable
from typing import Any

from balance.version import __version__ as __version__

# The module that defines each name. A command is a function that the shell offers too, in this order.
_COMMANDS = {
    "odds": "analysis.odds",
    "run": "analysis.run",
    "sweep": "analysis.sweep",
    "compare": "analysis.compare",
    "tune": "analysis.tune",
    "equilibrium": "analysis.equilibrium",
    "matchups": "analysis.matchups",
    "price": "analysis.price",
    "assumptions": "analysis.assumptions",
    "choices": "analysis.choices",
    "skill": "analysis.skill",
    "train": "analysis.train",
    "check": "analysis.check",
    "replay": "publish.replay",
    "show": "publish.show",
    "report": "publish.report",
    "list": "analysis.catalogue",
    "rules": "analysis.catalogue",
    "new": "starters",
}
_FUNCTIONS = _COMMANDS | {"explore": "publish.explore", "load": "analysis.sweep", "plot": "publish.charts"}
_HOMES = _FUNCTIONS | {
    "BadInput": "errors",
    "Contest": "contract",
    "Dice": "dice",
    "Result": "analysis.run",
    "Roll": "dice",
    "Winner": "dice",
    "rule": "dice",
    "variant": "contract",
}
_MODULES = ("contract", "subjects", "table", "testing")
__all__ = sorted({*_HOMES, "__version__"} - {"list"})  # so that `import *` spares the built-in


def __getattr__(name: str) -> Any:
    if name in _MODULES:
        return importlib.import_module(f"balance.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module 'balance' has no attribute {name!r}")
    found = getattr(importlib.import_module(f"balance.{_HOMES[name]}"), name)
    return importlib.import_module("balance.commands").public(found) if name in _FUNCTIONS else found


def __dir__() -> Iterable[str]:
    return __all__
