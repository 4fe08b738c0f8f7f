"""The Super Simple Star Ship Skirmish System, by Kai of CatZeyeS."""

from balance.rulesets.starship.mechanics import MECHANICS

__all__ = ["MECHANICS"]
