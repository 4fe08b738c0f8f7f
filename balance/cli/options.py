"""The arguments and options that commands share. Each has the name of the Python function's parameter."""

import functools
from collections.abc import Callable
from typing import Any

import click

from balance import messages

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def _all(*decorators: Decorator) -> Decorator:
    return lambda command: functools.reduce(lambda inner, decorate: decorate(inner), reversed(decorators), command)


plugin = click.option("--plugin", multiple=True, metavar="FILE", help="Load a ruleset from this Python file.")
# A flag is never a setting, so these take the second spellings, which a subject's own `missing` or `where` leaves free.
rows_from = _all(
    click.option(
        "--rows-from",
        multiple=True,
        metavar="SHEET",
        help="Once for each row of a sheet, whose columns are settings. Several sheets are crossed.",
    ),
    click.option(
        "--missing",
        "sheet_missing",
        multiple=True,
        metavar="COLUMN=VALUE",
        help="What an empty cell, a dash or N/A stands for in that column.",
    ),
    click.option(
        "--where",
        "sheet_where",
        multiple=True,
        metavar="COLUMN=VALUE",
        help="Only the rows with that value, or with one of a list.",
    ),
    click.option(
        "--skip-bad-rows",
        "sheet_skip_bad_rows",
        is_flag=True,
        help="Leave out rows that cannot be read or played, and list them.",
    ),
    click.option(
        "--column",
        "sheet_column",
        multiple=True,
        metavar="COLUMN=SETTING",
        help="The setting that a column gives, or `label` for none.",
    ),
    click.option("--decimal", "sheet_decimal", metavar="MARK", help="The sheet's decimal mark: a point or a comma."),
)
subject = _all(
    click.argument("subject"),
    click.argument("settings", nargs=-1, metavar="[NAME=VALUES]..."),
    click.option("--quiet", "-q", is_flag=True, help="Show no progress and no notes."),
    plugin,
    rows_from,
)
seed = click.option("--seed", metavar="S", help="The same seed gives the same games.  [default: drawn and printed]")
threads = click.option("--threads", metavar="T", help="How many cores to use.  [default: all]")
outcome = click.option("--outcome", metavar="NAME", help="Score the chance of this outcome, or the mean of this field.")
sampling = _all(
    click.option("--games", metavar="N", help="How many games to play at each point."),
    click.option("--precision", metavar="P", help="Play until each interval is within ±P, such as 0.005."),
    seed,
    threads,
)
format = click.option(
    "--format",
    type=click.Choice(["table", "csv", "json"], case_sensitive=False),
    default="table",
    help="A table for people, or data at full precision.",
)


_out = click.option("--out", metavar="FILE", help="Also save the table, as .csv, .parquet or .xlsx.")
_plot = click.option("--plot", metavar="FILE", help="Also save a chart, as .png or .svg.")


def table(command: Callable[..., Any]) -> Callable[..., Any]:
    """For a command that returns a frame: adds the options for its output, and shows it.

    A command with its own `--out` declares it below this decorator.
    """

    @functools.wraps(command)
    def run(format: str, **options: Any) -> None:
        from balance.cli.output import show

        frame = command(**options)
        if frame is not None:
            with messages.quiet(options.get("quiet", False)):
                show(frame, format)

    has_out = any(option.name == "out" for option in getattr(command, "__click_params__", ()))
    return _all(format, _plot, *([] if has_out else [_out]))(run)
