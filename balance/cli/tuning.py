"""`tune` and `price`."""

from typing import Any

import click

import balance
from balance.cli import options


@click.command("tune")
@options.subject
@click.option(
    "--over",
    multiple=True,
    metavar="NAME=VALUES",
    help="A setting that may change, and its values. Repeat it, or name several at once: 'hull_*=1..6'.",
)
@click.option("--goal", metavar="G", help="The score to aim for.  [default: 0.5, for a chance]")
@click.option("--tolerance", metavar="T", help="A wider gap misses the goal.  [default: 0.03, or 3% of a mean]")
@options.outcome
@click.option("--top", metavar="N", help="How many rows to give.  [default: 10, or 5 if sampled]")
@click.option("--candidates", metavar="N", help="The most to try.  [default: 300000, or 300 if sampled]")
@options.sampling
@options.table
def tune_command(**given: Any) -> Any:
    """Which values bring the score closest to a goal.

    Rows are ranked by their worst gap over the grid, and equals by the smallest change. It solves exactly where it can.
    Otherwise --games or --precision is what each finalist gets, on fresh dice.

    \b
    balance tune starship.fight stat=1..6 enemy_stat=1..6 damage=margin --over 'hull_*=1..3' --goal 0.5
    balance tune daring_do/combined-arms --over red.troopers.count=2..12
    """
    return balance.tune(**given)


@click.command("price")
@options.subject
@click.option(
    "--base",
    metavar="UNIT[=POINTS]",
    help="The unit that sets the scale.  [default: the commonest, at its own points or 10]",
)
@click.option(
    "--upgrade",
    multiple=True,
    metavar="UNIT.FIELD=VALUES",
    help="An upgrade to price, or 'none'. Repeat it.  [default: up to two for the base unit]",
)
@click.option("--outcome", metavar="NAME", help="Fit the prices to win, loss or margin instead of the score.")
@click.option("--games", metavar="N", help="The games to fit prices to; other stages add as many.  [default: 60000]")
@click.option("--precision", metavar="P", help="Play until each price is within ±P points.")
@options.seed
@options.threads
@options.table
def price_command(**given: Any) -> Any:
    """What each unit or upgrade is worth in points.

    It plays random forces, fits the prices, checks them on fresh forces and looks for the strongest force they allow.

    \b
    balance price daring_do/skirmish --base troopers=10 --upgrade troopers.armour=heavy
    """
    return balance.price(**given)
