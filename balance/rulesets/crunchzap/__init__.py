"""Crunchzap, from the Deathzap blog: squads, morale and a starship overhead."""

from balance.rulesets.crunchzap.mechanics import MECHANICS

__all__ = ["MECHANICS"]
