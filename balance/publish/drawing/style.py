"""The one look of every chart. It is set on each chart, and never on matplotlib's own defaults."""

import contextlib
import io
import sys
import warnings
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, cast

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import ScaledTranslation, blended_transform_factory

from balance.publish.drawing import legends
from balance.publish.drawing.colours import FAINT, INK, MUTED, ink_on
from balance.publish.drawing.lettering import FONT, add_fallback_fonts, width, wrapped

SIZE = (6.8, 4.3)
DPI = 150
SMALL = 9.0  # no text is smaller
NARROW = 3.85  # inches. At this width, on a phone of 360 pixels, SMALL comes to 11 of them.
_HEADING = 0.7  # inches, as a chart's own height allows for
_MARGIN = 8.0  # points
_RC: Any = {
    "font.family": [FONT],
    "font.size": 10,
    "figure.autolayout": False,
    "figure.constrained_layout.use": False,
    "text.color": INK,
    "text.parse_math": False,
    "text.usetex": False,
    "legend.frameon": False,
    "legend.fontsize": SMALL,
    "legend.title_fontsize": SMALL,
    "legend.handlelength": 1.3,
    "legend.borderaxespad": 0,
    "lines.linewidth": 2,
    "lines.markersize": 5,
    "svg.fonttype": "none",
    "svg.hashsalt": "balance",
    "svg.image_inline": True,
    "savefig.bbox": "standard",
}


@contextlib.contextmanager
def _without_glyph_warnings() -> Iterator[None]:
    """`lettering` says once that a font is missing, where matplotlib would for each letter of each drawing."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not support")
        yield


@contextlib.contextmanager
def styled() -> Iterator[None]:
    with mpl.rc_context(_RC), _without_glyph_warnings():
        yield


class ChartFigure(Figure):
    """A figure that holds one chart, which may therefore size it and write across its whole width."""

    captioned = False  # a page sets its heading beside it, as text
    caption = ("", "")

    @cached_property
    def marks(self) -> list[Any]:
        return []

    def __getstate__(self) -> dict[str, Any]:
        """The marks hold functions, which cannot be pickled."""
        return super().__getstate__() | {"marks": []}  # type: ignore[operator]

    draw = _without_glyph_warnings()(Figure.draw)
    get_tightbbox = _without_glyph_warnings()(Figure.get_tightbbox)


class _ChartAxes(Axes):
    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        """At the end of a cell a notebook shows the chart itself, and not a description and then the chart."""
        figure, picture = cast(Figure, self.figure), io.BytesIO()
        with styled():
            figure.savefig(picture, format="png", dpi=DPI, metadata={"Software": None})
        release(figure)
        return picture.getvalue(), {"width": round(100 * figure.get_figwidth())}


def release(figure: Figure) -> None:
    """Keep pyplot from showing this figure."""
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close(figure)


def new_axes(shown: bool = False) -> Axes:
    """With `shown` the figure is pyplot's, so that a notebook or `plt.show()` displays it."""
    if shown:
        from matplotlib import pyplot

        figure = pyplot.figure(FigureClass=ChartFigure, figsize=SIZE, facecolor="white")
    else:
        figure = ChartFigure(figsize=SIZE, facecolor="white")
    figure.set_layout_engine("constrained", w_pad=_MARGIN / 72, h_pad=_MARGIN / 72)
    with styled():
        return figure.add_subplot(axes_class=_ChartAxes)


@contextlib.contextmanager
def drawing(given: Axes | None) -> Iterator[Axes]:
    """The axes to draw on. A chart that fails leaves no empty figure in a notebook."""
    ax = given or new_axes(shown=True)  # before `styled`, which would undo what a notebook sets up at its first figure
    try:
        with styled():
            dress(ax)
            yield ax
            add_fallback_fonts(ax)
    except BaseException:
        if given is None:
            release(cast(Figure, ax.figure))
        raise


def dress(ax: Axes) -> None:
    ax.set_facecolor("white")
    ax.set_axisbelow(True)
    ax.grid(False)
    ax.spines[:].set_visible(False)
    ax.tick_params(which="both", length=0, pad=5, labelsize=9.5, labelcolor=INK, labelfontfamily=FONT)
    for axis in (ax.xaxis, ax.yaxis):
        axis.label.set(color=MUTED, fontsize=10, fontfamily=FONT, parse_math=False)


def room(ax: Axes) -> float:
    """The width that a chart has, in points."""
    whole = ax.figure if isinstance(ax.figure, ChartFigure) else ax
    return whole.bbox.width * 72 / ax.figure.dpi - 2 * _MARGIN


def is_narrow(ax: Axes) -> bool:
    """Whether it is drawn for a phone, with no room for words beside the plot."""
    return isinstance(ax.figure, ChartFigure) and room(ax) < 300


def plot_width(ax: Axes) -> float:
    """What is left of the `room` by the amounts up the side, and a legend."""
    return room(ax) - 55 if is_narrow(ax) else 0.66 * room(ax)


def set_height(ax: Axes, inches: float) -> None:
    if isinstance(ax.figure, ChartFigure):
        ax.figure.set_figheight(inches)


def heading(ax: Axes, headline: str, detail: str) -> None:
    """The finding in bold, and under it what was measured."""
    if isinstance(figure := ax.figure, ChartFigure) and figure.captioned:
        figure.caption = headline, detail
        set_height(ax, figure.get_figheight() - _HEADING * (ax.get_aspect() != 1))
    else:
        _write_heading(ax, headline, detail)
    legends.make_room(ax)


def _write_heading(ax: Axes, headline: str, detail: str) -> None:
    detail = wrapped(detail, room(ax) / 1.05, SMALL, most_lines=4)  # fitted to pixels, small letters can be wider
    headline = wrapped(headline, room(ax) / 1.14, 12, most_lines=3)  # bold is that much wider
    below = ax.set_title(detail, loc="left", y=1, fontsize=SMALL, color=MUTED, linespacing=1.3)
    above = ax.set_title(headline, loc="center", y=1, x=0, ha="left", fontsize=12, fontweight="bold", color=INK)
    alone = isinstance(ax.figure, ChartFigure)
    if ax.get_aspect() == 1:  # a map keeps its scale, so its figure grows instead
        rise = 24 + 12.5 * len(detail.splitlines()) + 14.5 * len(headline.splitlines())
        set_height(ax, (ax.figure.bbox.height / ax.figure.dpi) + rise / 72)
    corner = blended_transform_factory(ax.figure.transFigure, ax.transAxes) if alone else ax.transAxes
    for text, rise in ((below, 12), (above, 17 + 12.5 * len(detail.splitlines()))):
        text.set(fontfamily=FONT, parse_math=False)
        text.set_transform(corner + ScaledTranslation(alone * _MARGIN / 72, rise / 72, ax.figure.dpi_scale_trans))


def legend(ax: Axes, handles: Sequence[Any], names: Sequence[str], title: str = "", below: bool = False) -> None:
    """Beside the plot or, if the chart is narrow, below it."""
    if is_narrow(ax) or (below and isinstance(ax.figure, ChartFigure)):
        legends.below(ax, handles, names, title, room(ax), _MARGIN)
    else:
        legends.beside(ax, handles, names, title)


def write_on(ax: Axes, x: float, y: float, text: str, colour: Any, size: float = SMALL) -> None:
    """In the middle of a patch of this colour."""
    ax.text(x, y, text, ha="center", va="center", size=size, color=ink_on(colour))


def mark_fair(line: Any, share: float) -> None:
    """With `ax.axhline` or `ax.axvline`."""
    line(share, color=MUTED, linewidth=0.9, linestyle=(0, (4, 3)), zorder=1)


def mark_fair_bars(ax: Axes, share: float) -> None:
    """Down a chart of level bars, behind the texts at their ends."""
    mark_fair(ax.axvline, share)
    for text in ax.texts:
        text.set_bbox({"facecolor": "white", "linewidth": 0, "pad": 1})


def name_axis(axis: Axis, text: str) -> None:
    across = axis.axis_name == "x"  # type: ignore[attr-defined]
    axis.set_label_text(wrapped(text, plot_width(axis.axes) if across else 170, 10, 2 + is_narrow(axis.axes)))


def scale(axis: Axis, text: str, share: bool = False) -> None:
    """An axis of amounts, with faint lines across the chart."""
    name_axis(axis, text)
    across = axis.axis_name == "x"  # type: ignore[attr-defined]
    axis.set_major_locator(MaxNLocator(4 if across and is_narrow(axis.axes) else 6, steps=[1, 2, 2.5, 5, 10]))
    axis.set_major_formatter(_percent_tick if share else _number_tick)
    axis.grid(True, color=FAINT, linewidth=0.8, linestyle="-")


def count_along(axis: Axis, text: str, values: Any) -> None:
    """An axis of a setting's or an outcome's numbers."""
    name_axis(axis, text)
    values = np.unique(np.asarray(values, float))
    longest = max(len(_number_tick(each)) for each in (values[0], values[-1], values[len(values) // 2]))
    most = max(3, int(1.06 * plot_width(axis.axes) / (6.5 * longest + 6)))
    if len(values) == 1 or np.diff(values).min() * most >= np.ptp(values):
        axis.set_ticks(values)
    else:
        axis.set_major_locator(MaxNLocator(min(10, most), integer=bool((values % 1 == 0).all()), steps=[1, 2, 5, 10]))
    axis.set_major_formatter(_number_tick)


def _percent_tick(share: float, _: Any = None) -> str:
    return f"{_number_tick(share * 100)}%"


def _number_tick(amount: float, _: Any = None) -> str:
    return f"{round(amount, 10) + 0.0:,.12g}".replace("-", "−")


def name_rows(ax: Axes, names: Sequence[str], most_lines: int = 2) -> None:
    """Names down the left, the first at the top."""
    rows = range(0, len(names), -(-len(names) // 30))
    ax.set_yticks(rows, [wrapped(names[row], 0.42 * room(ax), 9.5, most_lines) for row in rows])
    ax.set_ylim(len(names) - 0.5, -0.5)


def name_rows_above(ax: Axes, names: Sequence[str]) -> None:
    """Each name over its row, where there is no room beside them."""
    ax.set(yticks=[], ylim=(len(names) - 0.6, -0.75))
    ground = {"facecolor": "white", "linewidth": 0, "pad": 0.5}
    for row, name in enumerate(names):
        text, place = wrapped(name, room(ax) - 12, SMALL, 1), ax.get_yaxis_transform()
        ax.text(0.01, row - 0.25, text, transform=place, va="bottom", size=SMALL, bbox=ground, in_layout=False)
    set_height(ax, 1.6 + 0.42 * len(names))


def name_columns(ax: Axes, places: Sequence[float], names: Sequence[str], span: float, group: int = 0) -> float:
    """Names along `span` points of the bottom: level if they fit, or else upright. Gives their height in points.

    If only some have room, they are the same ones in each `group` of this many.
    """
    pitch = span / (max(places) - min(places) + 1)
    widest = max(width(word, 9.5) for name in names for word in name.split() or [""])
    numbers = all(name.lstrip("-").replace(".", "").isdigit() for name in names)
    level = numbers or (widest + 3 <= pitch and max(width(name, 9.5) for name in names) <= 2.2 * pitch)
    step = int(np.ceil(((widest + 3) if level else 12) / pitch))
    kept = [n for n in range(len(names)) if n % (group or len(names)) % step == 0]
    shown = [
        name if numbers else wrapped(name, pitch - 3, 9.5, 3) if level else wrapped(name, 90, 9.5, 1)
        for name in (names[n] for n in kept)
    ]
    ax.set_xticks([places[n] for n in kept], shown, rotation=0 if level else 90)
    return max(12.0 * len(name.splitlines()) if level else width(name, 9.5) for name in shown)
