"""What each mark of a chart stands for, which a page shows on a tap or hover."""

import html
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from balance.publish.drawing.style import ChartFigure

_MOST = 600  # of one chart. Past that an even spread of them is kept, and a tap finds the nearest.
_LEAST_SIZE = 8  # points
Say = Callable[[int], str]


def mark(ax: Axes, x: Any, y: Any, say: Say, width: Any = 0, height: Any = 0) -> None:
    """Marks with these middles and sizes, in the chart's units. `say` is asked for one's words only by a page."""
    boxes = np.column_stack(np.broadcast_arrays(*(np.asarray(each, float) for each in (x, y, width, height))))
    if isinstance(ax.figure, ChartFigure):
        ax.figure.marks.append((ax.transData, boxes, say))


def targets(figure: Figure) -> Iterator[str]:
    """Unseen SVG shapes over a figure that has been drawn, each with its words as a title."""
    sets = figure.marks if isinstance(figure, ChartFigure) else []
    step = max(1, -(-sum(len(boxes) for _, boxes, _ in sets) // _MOST))
    for transform, boxes, say in sets:
        kept = np.linspace(0, len(boxes) - 1, min(len(boxes), max(30, len(boxes) // step))).round().astype(int)
        ends = [transform.transform(boxes[kept, :2] + way * boxes[kept, 2:] / 2) * 72 / figure.dpi for way in (-1, 1)]
        sizes = np.maximum(abs(ends[1] - ends[0]), _LEAST_SIZE)
        for n, (x, y), (width, height) in zip(kept.tolist(), (ends[0] + ends[1]) / 2, sizes):
            if np.isfinite(x + y):
                top = 72 * figure.get_figheight() - y - height / 2
                box = f'x="{x - width / 2:.1f}" y="{top:.1f}" width="{width:.1f}" height="{height:.1f}"'
                yield f"<rect {box}><title>{html.escape(say(n), quote=False)}</title></rect>"
