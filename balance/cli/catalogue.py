"""The commands that say what there is, and `new`."""

import shutil
import sys
from typing import Any

import click

import balance
from balance.cli import options
from balance.messages import printable


@click.command("list")
@options.plugin
@options.format
def list_command(format: str, plugin: Any) -> None:
    """The rulesets, mechanics, scenarios and studies."""
    _show(balance.list(plugin=plugin), format)


@click.command("rules")
@click.argument("ruleset")
@options.plugin
@options.format
def rules_command(ruleset: str, format: str, plugin: Any) -> None:
    """Each setting of a ruleset or a subject, with its default and mark.

    A rule is marked written (its author states it), inferred (it follows from what the author says) or assumed (our
    house rule for a gap).
    """
    _show(balance.rules(ruleset, plugin=plugin), format)


@click.command("new")
@click.argument("what", default="scenario")
@click.argument("file", required=False)
@click.option("--out", metavar="FILE", help="The file to write, if it is not given after WHAT.")
def new_command(what: str, file: str | None, out: str | None) -> None:
    """Write a starter rule, scenario, study or ruleset.

    \b
    balance new rule risk.py
    balance new starship/pickup my-raid.toml     (a copy of a bundled scenario)
    """
    for path in balance.new(what, out or file):
        click.echo(printable(f"Wrote {path}. Its first lines say what to try."))


def _show(frame: Any, format: str) -> None:
    """These tables are mostly prose, so they wrap to the terminal."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    from balance.cli.output import show

    if format != "table":
        show(frame, format)
        return
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for name in frame:
        table.add_column(
            name,
            no_wrap=name not in ("values", "description"),
            max_width=28 if name == "values" else None,
            overflow="fold",
        )
    for row in frame.itertuples(index=False):
        table.add_row(*(Text(printable(cell), "bold" if row[1] == "ruleset" else "") for cell in row))
    Console(width=shutil.get_terminal_size((140, 24)).columns if sys.stdout.isatty() else 160).print(table)
