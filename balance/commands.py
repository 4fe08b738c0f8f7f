"""The options that every public function shares with its shell command: `quiet`, `plot` and `out`."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any

from balance.engine import messages
from balance.errors import BadInput

_TABLE_ENDINGS = (".csv", ".parquet", ".xlsx")


@functools.cache
def with_shared_options(function: Callable[..., Any]) -> Callable[..., Any]:
    """`plot` saves the result's chart, and `out` its table. A function with its own `out` gets any other ending."""
    own_out = "out" in inspect.signature(function).parameters

    @functools.wraps(function)
    def command(*arguments: Any, quiet: bool = False, plot: Any = None, out: Any = None, **options: Any) -> Any:
        table = out is not None and Path(out).suffix.lower() in _TABLE_ENDINGS
        if out is not None and not table:
            if not own_out:
                raise BadInput(f"--out {out}: the file's ending gives its format. End it in .csv, .parquet or .xlsx.")
            options["out"] = out
        if plot is not None and Path(plot).suffix.lower() not in (".png", ".svg"):
            raise BadInput(f"--plot {plot}: the file's ending gives its format. End it in .png or .svg.")
        with messages.quiet(quiet), messages.once_each():
            result = function(*arguments, **options)
            if (table or plot is not None) and not options.get("dry_run"):
                _save(result, Path(out) if table else None, plot and Path(plot), function.__name__)
        return result

    return command


def _save(result: Any, table: Path | None, chart: Path | None, name: str) -> None:
    from balance.analysis.export import write_table

    frame = getattr(result, "summary", result) if not hasattr(result, "attrs") else result
    if not hasattr(frame, "attrs"):
        raise BadInput(f"`{name}` gives no table to save or chart. End --out in .html.")
    if table:
        write_table([frame], table, frame.attrs)
    if chart:
        from balance.publish.charts import save_chart

        save_chart(frame, chart)
