"""The commands that make pictures and pages."""

from pathlib import Path
from typing import Any

import click

import balance
from balance import messages
from balance.cli import options
from balance.messages import printable


@click.command("replay")
@options.subject
@options.seed
@click.option("--game", metavar="K", help="Which game of that run, from 0.  [default: 0]")
@click.option("--find", metavar="typical|longest|comeback", help="Pick the game, instead of --game.")
@click.option("--games", metavar="N", help="How many games --find searches.  [default: 2000]")
@click.option("--threads", metavar="T", help="How many cores --find uses.  [default: all]")
@click.option("--out", metavar="FILE", help="Save a page with a slider (.html), text (.txt) or the end (.png, .svg).")
def replay_command(**given: Any) -> None:
    """One game, told roll by roll or drawn turn by turn.

    \b
    balance replay duel/treasure --seed 1 --game 17
    balance replay duel/treasure --find comeback --out comeback.html
    """
    told = balance.replay(**given)
    if given["out"] is None:
        click.echo(printable(told))
    else:
        _say_written(given)


@click.command("show")
@options.subject
@click.option("--out", metavar="FILE", help="Where to save it, as .png or .svg.  [default: NAME-table.png]")
def show_command(**given: Any) -> None:
    """Draw a scenario's table and deployment before play.

    \b
    balance show my-ambush.toml
    """
    if given["out"] is None:
        subject = given["subject"].strip()
        name = Path(subject).stem if subject.lower().endswith(".toml") else subject.replace("/", "-")
        given["out"] = f"{name}-table.png"
    balance.show(**given)
    _say_written(given)


def _say_written(given: dict[str, Any]) -> None:
    with messages.quiet(given["quiet"]):
        messages.note(f"Wrote {given['out']}")
