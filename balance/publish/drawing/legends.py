"""Where a chart's legend goes."""

from collections.abc import Sequence
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes

from balance.publish.drawing.lettering import width, wrapped

_KEY = 30  # points, for an entry's sample and the gap after its name


def beside(ax: Axes, handles: Sequence[Any], names: Sequence[str], title: str) -> None:
    size = mpl.rcParams["legend.fontsize"]
    names, title = [wrapped(name, 105, size) for name in names], wrapped(title, 115, size)
    ax.legend(handles, names, title=title, loc="upper left", bbox_to_anchor=(1.01, 1), alignment="left")


def below(ax: Axes, handles: Sequence[Any], names: Sequence[str], title: str, room: float, margin: float) -> None:
    """Across the foot of the figure, in as many columns as fit. Call `make_room` once the figure has its height."""
    size = mpl.rcParams["legend.fontsize"]
    names = [wrapped(name, room / 2 - _KEY, size) for name in names]
    widths = [_KEY + max(width(line, size) for line in name.split("\n")) for name in names]
    columns = len(names) if sum(widths) <= room else int(room // max(widths) + 1e-6)
    place = {"bbox_to_anchor": (margin / 72, margin / 144), "bbox_transform": ax.figure.dpi_scale_trans}
    look = {"ncols": max(1, columns), "columnspacing": 1.1, "handletextpad": 0.5, "borderpad": 0, "alignment": "left"}
    ax.legend(handles, names, title=wrapped(title, room, size), loc="lower left", **place, **look).set_in_layout(False)


def make_room(ax: Axes) -> None:
    figure: Any = ax.figure
    if (legend := ax.get_legend()) and not legend.get_in_layout():
        inches = legend.get_window_extent().height / figure.dpi + 0.06
        figure.set_figheight(height := figure.get_figheight() + inches)
        figure.get_layout_engine().set(rect=(0, inches / height, 1, 1 - inches / height))
