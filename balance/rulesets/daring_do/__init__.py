"""Daring-Do, from the Deathzap blog."""

from balance.rulesets.daring_do.mechanics import MECHANICS

__all__ = ["MECHANICS"]
