"""The Super Simple Star Ship Skirmish System, by Kai of CatZeyeS."""

from balance.contract.ruleset import ruleset_on_demand

TITLE = "Super Simple Star Ship Skirmish System"
__getattr__ = ruleset_on_demand(__name__)
