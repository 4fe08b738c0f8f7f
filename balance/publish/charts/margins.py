"""Lays a chart out from the known sizes of its text. matplotlib's own layout takes longer than the drawing."""

from collections.abc import Iterable

from matplotlib.axes import Axes
from matplotlib.text import Text

from balance.publish.charts.lettering import width
from balance.publish.charts.style import ChartFigure, styled

_EDGE = 8.0  # points, like every size here
_LEGEND_KEY = 32.0


def fit(ax: Axes) -> None:
    """Give the plot all the room that its words leave."""
    figure = ax.figure
    if not isinstance(figure, ChartFigure) or len(figure.axes) > 1 or not figure.get_layout_engine():
        return
    with styled():
        ticks, groups, rows = ax.get_xticklabels(), ax.get_xticklabels(minor=True), ax.get_yticklabels()
    upright = any(each.get_rotation() for each in ticks)
    left = _EDGE + _tallest([ax.yaxis.label], 5) + _widest(rows) + 5
    bottom = _EDGE + _tallest([ax.xaxis.label], 5) + _tallest(groups, 4) + (_widest if upright else _tallest)(ticks) + 5
    right = 0.0 if upright else _widest(ticks[-1:]) / 2
    if legend := ax.get_legend():
        right = max(right, _widest(legend.get_texts()) + _LEGEND_KEY, _widest([legend.get_title()]) + 12)
    wide, high = figure.get_size_inches() * 72
    _place(figure, ax, left, bottom, wide - left - right - _EDGE, high - bottom - _heading(ax))


def pin(ax: Axes, across: float, up: float) -> None:
    """Give the plot this size, and the figure the height that it then needs."""
    if isinstance(figure := ax.figure, ChartFigure):
        left, bottom = (50, 44) if ax.get_xlabel() else (36, 28)
        bottom += max(0, 150 - int(up))  # for the legend beside a shallow plot
        figure.set_figheight((bottom + up + _heading(ax)) / 72)
        _place(figure, ax, left, bottom, across, up)


def _place(figure: ChartFigure, ax: Axes, left: float, bottom: float, across: float, up: float) -> None:
    with styled():
        figure.set_layout_engine(None)
    wide, high = figure.get_size_inches() * 72
    ax.set_position((left / wide, bottom / high, across / wide, up / high))


def _heading(ax: Axes) -> float:
    return 24 + 12.5 * len(ax.get_title("left").splitlines()) + 14.5 * len(ax.get_title().splitlines())


def _widest(texts: Iterable[Text]) -> float:
    lines = ((line, float(each.get_fontsize())) for each in texts for line in each.get_text().splitlines())
    return max((width(*line) for line in lines), default=0.0)


def _tallest(texts: Iterable[Text], gap: float = 0.0) -> float:
    lines = max((len(each.get_text().splitlines()) for each in texts), default=0)
    return lines and 12.0 * lines + gap
