"""The options that every public function shares with its shell command: `quiet`, `plot` and `out`."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any

from balance import messages
from balance.errors import BadInput
from balance.files import PICTURES, TABLES, destination, ending


@functools.cache
def with_shared_options(function: Callable[..., Any]) -> Callable[..., Any]:
    """`plot` saves the result's chart, and `out` its table. A function with its own `out` gets any other ending."""
    own_out = "out" in inspect.signature(function).parameters

    @functools.wraps(function)
    def command(*arguments: Any, quiet: bool = False, plot: Any = None, out: Any = None, **options: Any) -> Any:
        chart = None if plot is None else destination(plot, "--plot", PICTURES)
        table = None if out is None else destination(out, "--out", () if own_out else TABLES)
        if table and own_out and ending(table) not in TABLES:
            table, options["out"] = None, table
        elif table:
            destination(table, "--out", TABLES)
        with messages.quiet(quiet), messages.once_each():
            result = function(*arguments, **options)
            if (table or chart) and not options.get("dry_run"):
                _save(result, table, chart, function.__name__)
        return result

    return command


def _save(result: Any, table: Path | None, chart: Path | None, name: str) -> None:
    from balance.analysis.export import save_table

    frame = getattr(result, "summary", result) if not hasattr(result, "attrs") else result
    if not hasattr(frame, "attrs"):
        raise BadInput(f"`{name}` gives no table to save or chart. End --out in .html.")
    if table:
        save_table(frame, table)
    if chart:
        from balance.publish.charts import save_chart

        save_chart(frame, chart)
