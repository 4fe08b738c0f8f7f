"""Daring-Do, from the Deathzap blog."""

from importlib import import_module
from typing import Any

TITLE = "Daring-Do"


def __getattr__(name: str) -> Any:
    """`RULESET` loads the table and the players, which a mechanic need not wait for."""
    if name != "RULESET":
        raise AttributeError(name)
    return import_module(f"{__name__}.ruleset").RULESET
