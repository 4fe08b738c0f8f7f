"""Dice notation: `parse` reads an expression, and `assemble` makes it a program that the rule `roll` plays."""

from balance.notation.assemble import assemble
from balance.notation.parse import looks_like_notation, parse
from balance.notation.program import Program, roll
from balance.notation.terms import Expression

__all__ = ["Expression", "Program", "assemble", "looks_like_notation", "parse", "roll"]
