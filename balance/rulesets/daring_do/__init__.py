"""Daring-Do, from the Deathzap blog."""

from balance.contract.ruleset import ruleset_on_demand

TITLE = "Daring-Do"
__getattr__ = ruleset_on_demand(__name__)
