"""Exact odds, fast simulation and balance analysis for tabletop games.

Each name is imported when it is first used, so that the `balance` command starts quickly.
"""

import importlib
import inspect
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from balance.version import __version__

if TYPE_CHECKING:
    from balance.analysis.assumptions import assumptions
    from balance.analysis.catalogue import list as list  # not in __all__, so that `import *` spares the built-in
    from balance.analysis.catalogue import rules
    from balance.analysis.compare import compare
    from balance.analysis.equilibrium import equilibrium
    from balance.analysis.matchups import matchups
    from balance.analysis.odds import odds
    from balance.analysis.price import price
    from balance.analysis.run import Result, run
    from balance.analysis.sweep import load, sweep
    from balance.analysis.tune import tune
    from balance.contract import Contest
    from balance.dice import Dice, rule
    from balance.errors import BadInput
    from balance.publish.charts import plot
    from balance.publish.explore import explore
    from balance.publish.replay import replay
    from balance.publish.report import report
    from balance.publish.show import show
    from balance.starters import new

_HOMES = {
    "BadInput": "errors",
    "Contest": "contract",
    "Dice": "dice",
    "Result": "analysis.run",
    "assumptions": "analysis.assumptions",
    "compare": "analysis.compare",
    "equilibrium": "analysis.equilibrium",
    "matchups": "analysis.matchups",
    "list": "analysis.catalogue",
    "load": "analysis.sweep",
    "new": "starters",
    "rules": "analysis.catalogue",
    "explore": "publish.explore",
    "odds": "analysis.odds",
    "plot": "publish.charts",
    "price": "analysis.price",
    "replay": "publish.replay",
    "report": "publish.report",
    "rule": "dice",
    "run": "analysis.run",
    "show": "publish.show",
    "sweep": "analysis.sweep",
    "tune": "analysis.tune",
}
__all__ = [
    "BadInput",
    "Contest",
    "Dice",
    "Result",
    "__version__",
    "assumptions",
    "compare",
    "equilibrium",
    "explore",
    "load",
    "matchups",
    "new",
    "odds",
    "plot",
    "price",
    "replay",
    "report",
    "rule",
    "rules",
    "run",
    "show",
    "sweep",
    "tune",
]


def __getattr__(name: str) -> Any:
    if name in ("testing", "subjects", "contract", "table"):
        return importlib.import_module(f"balance.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module 'balance' has no attribute {name!r}")
    found = getattr(importlib.import_module(f"balance.{_HOMES[name]}"), name)
    if inspect.isfunction(found) and "subject" in inspect.signature(found).parameters:
        return importlib.import_module("balance.commands").with_shared_options(found)
    return found


def __dir__() -> Iterable[str]:
    return __all__
