"""Duel: two small teams, secret duel scores, and a treasure in the middle of the table."""

from balance.contract.ruleset import ruleset_on_demand

TITLE = "Duel"
__getattr__ = ruleset_on_demand(__name__)
