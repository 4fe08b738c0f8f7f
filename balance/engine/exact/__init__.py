"""Exact odds, found by running a rule along every path that its dice can take."""

from balance.engine.exact.odds import UNDECIDED, Odds, Unsolvable
from balance.engine.exact.solver import Solver

__all__ = ["UNDECIDED", "Odds", "Solver", "Unsolvable"]
