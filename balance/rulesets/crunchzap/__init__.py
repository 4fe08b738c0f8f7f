"""Crunchzap, from the Deathzap blog: squads, morale and a starship overhead."""

from balance.contract.ruleset import ruleset_on_demand

TITLE = "Crunchzap"
__getattr__ = ruleset_on_demand(__name__)
