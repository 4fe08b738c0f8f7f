"""The commands that make pictures and pages."""

from typing import Any

import click

import balance
from balance.cli import options
from balance.engine.messages import printable


@click.command("replay")
@options.subject
@options.seed
@click.option("--game", default="0", metavar="K", help="Which game of that run, from 0.")
def replay_command(**given: Any) -> None:
    """One game, told roll by roll."""
    click.echo(printable(balance.replay(**given)))
