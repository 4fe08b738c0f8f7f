"""Dice notation: `parse` reads an expression, and `assemble` makes it a program."""

from balance.dice.notation.assemble import Assembly, assemble
from balance.dice.notation.parse import looks_like_notation, parse

__all__ = ["Assembly", "assemble", "looks_like_notation", "parse"]
