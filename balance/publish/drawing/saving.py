"""Charts as files, and as text for a page. The same chart gives the same bytes."""

import html
import io
import re
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from balance.files import ending, replacing
from balance.publish.drawing.style import DPI, ChartFigure, release, styled

_BROWSER_FONTS = "font-family: 'DejaVu Sans', Verdana, sans-serif"
_TAG = re.compile(r"<[^<>]+>")
_REFERENCE = re.compile(r'(\sid="|url\(#|href="#)')


def save(chart: Axes | Figure, path: Path) -> None:
    figure = _laid_out(chart)
    with replacing(path) as temporary, styled():
        if ending(path) == ".svg":
            temporary.write_bytes(_svg_file(figure).encode())
        else:
            figure.savefig(temporary, format="png", dpi=DPI, metadata={"Software": None})


def svg(chart: Axes | Figure, id_prefix: str) -> str:
    """An `<svg>` element that scales to its box. Give each chart of a page its own `id_prefix`.

    The page now shows the chart, so pyplot no longer will.
    """
    figure, prefix = _laid_out(chart), re.sub(r"[^\w-]", "-", id_prefix)
    text = _svg_file(figure)
    release(figure)
    text = text[text.index("<svg") :]
    # The rule that matplotlib writes for `*` would restyle the whole page.
    text = re.sub(r"<metadata>.*?</metadata>|<style.*?</style>", "", text, count=2, flags=re.DOTALL)
    text = _TAG.sub(lambda tag: _REFERENCE.sub(lambda found: f"{found[1]}{prefix}-", tag[0]), text)
    title = html.escape(" ".join(figure.axes[0].get_title().split())) if figure.axes else ""
    box = re.search(r'viewBox="[^"]*"', text)
    return (
        f'<svg {box and box[0]} role="img" aria-label="{title}" stroke-linejoin="round" '
        f'style="width:100%;max-width:{figure.get_figwidth() * 105:.0f}px;height:auto">'
        + re.sub(r">\s*\n\s*<", "><", text[text.index(">") + 1 :].replace('xlink:href="', 'href="')).strip()
    )


def _laid_out(chart: Any) -> Figure:
    """Once and for all: `savefig` would draw it twice, and each further pass would move things by a hair."""
    figure = chart if isinstance(chart, Figure) else chart.get_figure(root=True)
    if isinstance(figure, ChartFigure) and (layout := figure.get_layout_engine()):
        with styled():
            layout.execute(figure)
            figure.set_layout_engine(None)
    return figure


def _svg_file(figure: Figure) -> str:
    """Its words stay text, so that a browser can draw any script and a reader can search them."""
    buffer = io.StringIO()
    with styled():
        figure.savefig(buffer, format="svg", dpi=DPI, metadata={"Date": None, "Creator": None})
    return _TAG.sub(lambda tag: re.sub(r'font-family: [^;"]*', _BROWSER_FONTS, tag[0]), buffer.getvalue())
