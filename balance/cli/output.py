"""Shows a frame on the terminal."""

import math
import shutil
import sys
from typing import Any

import pandas as pd
from rich.cells import cell_len, set_cell_size

from balance import messages
from balance.analysis.export import csv_text, json_text
from balance.contract.settings import spelled
from balance.dice.choices import MOST_PLAYERS

_BAR_WIDTH = 20
_LONGEST_FRACTION = 21
# Columns in the unit of the interval, which are shown only to the digit that it leaves in doubt.
_ESTIMATES = {"ci_low", "ci_high", "mean", "points", "listed", "base_score", "changed_score", "difference"}
_ESTIMATES |= {"worst_gap", "worst_score", "score", "first_seat", "second_seat", "overall"}
_ESTIMATES |= {f"untrained_{name}" for name in ("difference", "worst_gap", "score", "points")}
_ESTIMATES |= {f"seat_{seat}" for seat in range(MOST_PLAYERS)}


def show(frame: pd.DataFrame, format: str, prose: bool = False) -> None:
    """A frame's `attrs` may hold `percent`, the columns to show as percentages, and `verdict`, its closing sentence."""
    verdict = frame.attrs.get("verdict", "")
    if format == "table" and prose:
        _show_wrapped(frame)
        return
    if format == "table":
        sys.stdout.write(_table(frame) + (f"\n{messages.printable(verdict)}\n" if verdict else ""))
        return
    sys.stdout.write(csv_text(frame) if format == "csv" else json_text(frame))
    if verdict:
        messages.note(verdict)


def _show_wrapped(frame: pd.DataFrame) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for name in frame:
        table.add_column(
            name,
            no_wrap=name not in ("default", "values", "description"),
            max_width=28 if name in ("default", "values") else None,
            overflow="fold",
        )
    for row in frame.itertuples(index=False):
        table.add_row(*(Text(messages.printable(cell), "bold" if row[1] == "ruleset" else "") for cell in row))
    Console(width=shutil.get_terminal_size((140, 24)).columns if sys.stdout.isatty() else 160).print(table)


def _table(frame: pd.DataFrame) -> str:
    percent = frame.attrs.get("percent", ["probability", "ci_low", "ci_high"] if "probability" in frame else [])
    columns = {name: [_cell(value, name in percent) for value in frame[name].tolist()] for name in frame}
    columns |= _rounded(frame, percent)
    numeric = {name for name in frame if frame[name].dtype.kind in "iuf"} | {"95% interval"}
    if "fraction" in columns:
        columns["fraction"] = [each if len(each) <= _LONGEST_FRACTION else "…" for each in columns["fraction"]]
    if "ci_low" in columns:
        columns["ci_low"] = [
            f"{low} to {high}" if low else "" for low, high in zip(columns["ci_low"], columns.pop("ci_high"))
        ]
        columns = {"95% interval" if name == "ci_low" else name: cells for name, cells in columns.items()}
    if "probability" in columns:
        top = max(frame["probability"].max(), 1e-300) if len(frame) > 12 else 1
        columns[""] = [_bar(share / top) for share in frame["probability"].fillna(0)]

    padded = []  # rich's own Table takes some fifty times as long
    for name, cells in columns.items():
        texts = [messages.printable(name), *cells]
        width = max(map(cell_len, texts))
        padded.append([" " * (width - cell_len(t)) + t if name in numeric else set_cell_size(t, width) for t in texts])
    header, *lines = ("  ".join(cells).rstrip() for cells in zip(*padded))
    return "\n".join([header, "─" * max(map(cell_len, [header, *lines[:50]])), *lines]) + "\n"


def _rounded(frame: pd.DataFrame, percent: list[str]) -> dict[str, list[str]]:
    if "ci_low" not in frame or "ci_low" in percent:
        return {}
    margins = (frame["ci_high"] - frame["ci_low"]) / 2
    if not (margins > 0).any():
        return {}
    places = min(12, max(1, -math.floor(math.log10(margins[margins > 0].min()))))
    names = _ESTIMATES.intersection(frame).difference(frame.attrs.get("settings", ()))
    return {name: ["" if pd.isna(each) else f"{each:z,.{places}f}" for each in frame[name].tolist()] for name in names}


def _cell(value: Any, percent: bool) -> str:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if percent:  # an outcome that can happen never shows as 0%, nor one that can fail as 100%
        return "<0.01%" if 0 < value < 5e-5 else ">99.99%" if 1 - 5e-5 < value < 1 else f"{value:.2%}"
    if isinstance(value, float):
        return f"{value:.6g}"
    if isinstance(value, int) and not isinstance(value, bool):
        return f"{value:,}"
    return messages.printable(spelled(value)).replace("\n", " ")


def _bar(share: float) -> str:
    whole, eighths = divmod(round(share * _BAR_WIDTH * 8), 8)
    return "█" * whole + " ▏▎▍▌▋▊▉"[eighths]
