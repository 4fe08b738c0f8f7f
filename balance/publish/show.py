"""`show`: the table before play."""

import os
from pathlib import Path
from typing import Annotated, Any

from matplotlib.axes import Axes

from balance import messages, wording
from balance.errors import BadInput
from balance.files import PICTURES, destination
from balance.interface import Argument, Shell
from balance.messages import printable
from balance.publish.charts.maps import deployment
from balance.publish.drawing import saving, style
from balance.subjects import Settings, open_grid
from balance.table import State


def _in_shell(subject: str, out: Path | None = None, **given: Any) -> None:
    typed = subject.strip()
    name = Path(typed).stem if typed.lower().endswith(".toml") else typed.replace("/", "-")
    path = out or f"{name}-table.png"
    show(subject, out=path, **given)
    messages.note(f"Wrote {path}")


@Shell(_in_shell)
def show(
    subject: Any,
    settings: Settings = None,
    *,
    out: Annotated[
        str | os.PathLike[str] | None,
        Argument("Save it as .png or .svg. The shell's default is NAME-table.png.", "FILE"),
    ] = None,
    ax: Axes | None = None,
    **keywords: Any,
) -> Axes:
    """Draw a scenario's table and deployment before play.

    $ balance show my-ambush.toml

    >>> balance.show("duel/treasure", {"black.fighters": 5})
    """
    if out is not None:
        out = destination(out, "--out", PICTURES)
    grid = open_grid(subject, settings, keywords)
    point, ruleset = grid.only_point("show"), grid.subject.ruleset
    play = grid.play(point)
    if not ((scenario := play.scenario) and ruleset):
        raise BadInput(
            f"{play.name} is not played on a table, so there is none to show. Give a scenario; `balance list` has some."
        )
    given = f" ({wording.point(grid.columns, point)})" if point else ""
    size, figures = f"{scenario.width:g} × {scenario.depth:g} {ruleset.length_unit}", play.arguments[0].figures
    detail = f"{printable(grid.subject.title)}{given}, on a table of {size}."
    if away := sum(each.side >= 0 and each.state == State.AWAY for each in figures):
        detail += f" {wording.counted(away, 'figure')} not shown, aboard or yet to arrive."
    with style.drawing(ax or (style.new_axes() if out is not None else None)) as ax:
        style.heading(ax, deployment(ax, scenario, figures, ruleset.length_unit), detail)
    if out is not None:
        saving.save(ax, Path(out))
    return ax
