"""Duel: two small teams, secret duel scores, and a treasure in the middle of the table."""

from importlib import import_module
from typing import Any

TITLE = "Duel"


def __getattr__(name: str) -> Any:
    """`RULESET` loads the table and the players, which a mechanic need not wait for."""
    if name != "RULESET":
        raise AttributeError(name)
    return import_module(f"{__name__}.ruleset").RULESET
