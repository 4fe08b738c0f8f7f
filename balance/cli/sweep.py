"""`sweep`."""

from typing import Any

import click

import balance
from balance.cli import options


@click.command("sweep")
@options.subject
@options.sampling
@options.table
@click.option(
    "--out",
    metavar="DIR",
    help="Save in this folder as it goes, and resume from it. A .csv, .parquet or .xlsx file gets only the table.",
)
@click.option("--measures", is_flag=True, help="Give the mean of each per-game measure, such as turns, instead.")
@click.option("--cluster", metavar="local|tcp://HOST:PORT", help="Play on a Dask cluster.")
@click.option("--dry-run", is_flag=True, help="Only count the points and estimate the time.")
def sweep_command(**given: Any) -> Any:
    """Play many games at every point of a grid. SUBJECT may be a study file.

    \b
    balance sweep starship.fight stat=1..6 hull=1..5 --precision 0.002 --out fights
    balance sweep duel/team-size
    """
    return balance.sweep(**given)
