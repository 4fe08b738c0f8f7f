"""Solves a rule as a graph with a node for each roll, choice and ending.

This is how `best` is found, and the odds of a rule with too many states for `exact`. The functions that take a
dataclass of arrays run in Python on a small graph and compiled on a large one, so they keep to what compiles.
"""
