"""Charts as files, and as text for a page. The same chart gives the same bytes."""

import html
import io
import re
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text

from balance.files import ending, replacing
from balance.publish.drawing import marks
from balance.publish.drawing.style import DPI, ChartFigure, release, styled

_BROWSER_FONTS = "font-family: 'DejaVu Sans', Verdana, sans-serif"
_TAG = re.compile(r"<[^<>]+>")
_REFERENCE = re.compile(r'(\sid="|url\(#|href="#)')
_AMOUNT = re.compile(r"[−\d.,%]+")
_LONG_DECIMAL = re.compile(r"(?<![\d.])((?:[1-9]\d*)\.\d\d)\d+")
Layouts = dict[tuple[Any, ...], list[Any]]  # where the axes go, by the figure's size and the words in its margins


def save(chart: Axes, path: Path) -> None:
    with replacing(path) as temporary, styled():
        figure = _laid_out(chart, {})
        if ending(path) == ".svg":
            temporary.write_bytes(_svg_file(figure).encode())
        else:
            figure.savefig(temporary, format="png", dpi=DPI, metadata={"Software": None})


def svg(chart: Axes, id_prefix: str, layouts: Layouts | None = None) -> str:
    """An `<svg>` element that scales to its box. Give each chart of a page its own `id_prefix`.

    The page now shows the chart, so pyplot no longer will. Keep `layouts` to redraw a chart more quickly.
    """
    with styled():
        figure = _laid_out(chart, {} if layouts is None else layouts)
        text, prefix = _svg_file(figure), re.sub(r"[^\w-]", "-", id_prefix)
    release(figure)
    text = text[text.index("<svg") :]
    # The rule that matplotlib writes for `*` would restyle the whole page.
    text = re.sub(r"<metadata>.*?</metadata>|<style.*?</style>", "", text, count=2, flags=re.DOTALL)
    text = _TAG.sub(lambda tag: _REFERENCE.sub(lambda found: f"{found[1]}{prefix}-", tag[0]), text)
    title = html.escape(" ".join((chart.get_title() or getattr(figure, "caption", [""])[0]).split()))
    inside = text[text.index(">") + 1 : text.rindex("</svg>")].replace('xlink:href="', 'href="')
    box = re.search(r'viewBox="[^"]*"', text)
    return (
        f'<svg {box and box[0]} role="img" aria-label="{title}" stroke-linejoin="round" '
        f'style="width:100%;max-width:{figure.get_figwidth() * 105:.0f}px;height:auto;overflow:visible">'
        + _TAG.sub(_shortened, re.sub(r">\s*\n\s*<", "><", inside)).strip()
        + f'<g class="balance-marks" fill="none" pointer-events="all">{"".join(marks.targets(figure))}</g></svg>'
    )


def _shortened(tag: re.Match[str]) -> str:
    """A hundredth of a point is as fine as a page can show, and nothing refers to a group."""
    return "<g>" if re.fullmatch(r'<g id="[^"]*">', tag[0]) else _LONG_DECIMAL.sub(r"\1", " ".join(tag[0].split()))


def _laid_out(chart: Any, layouts: Layouts) -> Figure:
    """Once and for all: `savefig` would draw it twice, and each further pass would move things by a hair."""
    figure = chart.get_figure(root=True)
    if isinstance(figure, ChartFigure) and (layout := figure.get_layout_engine()):
        if (key := (*figure.bbox.size, *map(_margin_words, figure.axes))) not in layouts:
            layout.execute(figure)
            layouts[key] = [each.get_position(original=True) for each in figure.axes]
        figure.set_layout_engine(None)
        for each, position in zip(figure.axes, layouts[key]):
            each.set_position(position)
    return figure


def _margin_words(ax: Axes) -> tuple[Any, ...]:
    """What decides a plot's margins: the words around it, less the amounts below, and its headings' lines."""
    legend = ax.get_legend()
    words = [ax.xaxis.label, ax.yaxis.label, *ax.get_yticklabels(), *(legend.findobj(Text) if legend else [])]
    words += [each for each in ax.get_xticklabels(which="both") if not _AMOUNT.fullmatch(each.get_text())]
    return *(each.get_text() for each in words), ax.get_title().count("\n"), ax.get_title("left").count("\n")


def _svg_file(figure: Figure) -> str:
    """Its words stay text, so that a browser can draw any script and a reader can search them."""
    buffer = io.StringIO()
    figure.savefig(buffer, format="svg", dpi=DPI, metadata={"Date": None, "Creator": None})
    return _TAG.sub(lambda tag: re.sub(r'font-family: [^;"]*', _BROWSER_FONTS, tag[0]), buffer.getvalue())
