"""The command that writes a report."""

from typing import Any

import click

import balance
from balance import messages
from balance.cli import options
from balance.files import destination


@click.command("report")
@options.subject
@options.sampling
@click.option("--out", metavar="FILE", help="A page (.html), or Markdown (.md).  [default: NAME-report.html]")
def report_command(out: str | None, **given: Any) -> None:
    """A page to publish, on a subject, a grid, a study, a saved sweep or a ruleset.

    \b
    balance report duel/treasure black.fighters=5
    balance report starship.fight stat=1..6 enemy_stat=1..6 --out fight.md
    balance report crunchzap enraged_at=18
    """
    from balance.publish.report.writing import ENDINGS

    if out is not None:
        destination(out, "--out", ENDINGS)
    made = balance.report(**given)
    with messages.quiet(given["quiet"]):
        path = made.save(out)
        click.echo(made)
        messages.note(f"Wrote {path}")
