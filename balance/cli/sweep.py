"""`sweep`."""

from typing import Any

import click

import balance
from balance.cli import options


@click.command("sweep")
@options.subject
@options.sampling
@options.table
def sweep_command(**given: Any) -> Any:
    """Play many games at every point of a grid."""
    return balance.sweep(**given)
