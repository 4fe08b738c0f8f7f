"""The options that every public function shares with its shell command: `quiet`, `plot` and `out`."""

import functools
import inspect
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from balance import messages
from balance.errors import BadInput, quoted

_TABLE_ENDINGS = (".csv", ".parquet", ".xlsx")


@functools.cache
def with_shared_options(function: Callable[..., Any]) -> Callable[..., Any]:
    """`plot` saves the result's chart, and `out` its table. A function with its own `out` gets any other ending."""
    own_out = "out" in inspect.signature(function).parameters

    @functools.wraps(function)
    def command(*arguments: Any, quiet: bool = False, plot: Any = None, out: Any = None, **options: Any) -> Any:
        saved, chart = _destination(out, "--out"), _destination(plot, "--plot")
        table = saved if saved and saved.suffix.lower() in _TABLE_ENDINGS else None
        if saved and not table:
            if not own_out:
                raise BadInput(f"--out {out}: the file's ending gives its format. End it in .csv, .parquet or .xlsx.")
            options["out"] = out
        if chart and chart.suffix.lower() not in (".png", ".svg"):
            raise BadInput(f"--plot {plot}: the file's ending gives its format. End it in .png or .svg.")
        for option, path in (("--out", table), ("--plot", chart)):
            if path:
                _check_writable(path, option)
        with messages.quiet(quiet), messages.once_each():
            result = function(*arguments, **options)
            if (table or chart) and not options.get("dry_run"):
                _save(result, table, chart, function.__name__)
        return result

    return command


def _destination(given: Any, option: str) -> Path | None:
    if given is None:
        return None
    if not isinstance(given, str | os.PathLike) or not str(given).strip():
        raise BadInput(f"{option}: {quoted(given)} will not do. Give a path, or leave it out.")
    return Path(os.path.expanduser(given))  # noqa: PTH111 (Path's own raises if no such user exists)


def _check_writable(path: Path, option: str) -> None:
    """Before any game is played, since a result that cannot be saved afterwards is lost."""
    folder = next(each for each in path.absolute().parents if os.path.exists(each))  # noqa: PTH110 (it never raises)
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise BadInput(f"{option} {path}: it cannot be written in {folder}. Choose another place.")
    if path.is_dir():
        raise BadInput(f"{option} {path}: this is a folder. Give the name of a file.")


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
