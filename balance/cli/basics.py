"""`odds` and `run`."""

from typing import Any

import click

import balance
from balance.cli import options


@click.command("odds")
@options.subject
@click.option("--cutoff", metavar="P", help="Follow exploding dice until less than P lies beyond.  [default: 1e-9]")
@options.table
def odds_command(**given: Any) -> Any:
    """The exact chance of each outcome.

    \b
    balance odds crunchzap.morale training=basic,elite casualties=0..3
    """
    return balance.odds(**given)


@click.command("run")
@options.subject
@options.sampling
@click.option("--rows", metavar="FILE", help="Also write one row for each game, as .csv, .parquet or .xlsx.")
@options.table
def run_command(**given: Any) -> Any:
    """What happens over many games at one point.

    \b
    balance run duel/treasure black.fighters=5 --games 100000
    """
    if given["rows_from"] and not given["rows"]:  # each row of a sheet is a point of its own
        return balance.sweep(**{name: value for name, value in given.items() if name != "rows"})
    return balance.run(**given).summary
