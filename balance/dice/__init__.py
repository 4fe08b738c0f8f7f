"""`@rule`, and the dice that rules are played with."""

from balance.dice.choices import Winner
from balance.dice.roll import Roll
from balance.dice.rule import Rule, rule
from balance.dice.stream import Dice

__all__ = ["Dice", "Roll", "Rule", "Winner", "rule"]
