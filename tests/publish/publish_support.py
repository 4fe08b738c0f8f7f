"""What the tests of charts and pages share."""

import html
import itertools
import json
import re
from pathlib import Path

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text

REPORTS = Path(__file__).parents[2] / "reports"
ODD_NAMES = ['<b>Orks & "Co"</b>', "$5 $quad", "_scouts", "[red]", "龍"]


def duel_file(folder, first="black", second="purple", terrain="Barn", title="Test"):
    """A small Duel scenario. Any Duel scenario runs the same compiled code, so this costs no compilation."""
    first, second, terrain, title = (json.dumps(each, ensure_ascii=False) for each in (first, second, terrain, title))
    path = folder / "small.toml"
    path.write_text(
        f"""format = 1
ruleset = "duel"
title = {title}
[[terrain]]
name = {terrain}
kind = "obstacle"
at = [6, 14]
size = [10, 4]
[sides.{first}]
fighters = 2
[sides.{second}]
fighters = 3
""",
        encoding="utf-8",
    )
    return path


def words(page):
    bare = re.sub(r"<(style|script)>.*?</\1>|<[^>]*>", " ", page, flags=re.DOTALL)
    return " ".join(html.unescape(bare).split())


def title(ax):
    return " ".join(ax.get_title().split())


def detail(ax):
    return " ".join(ax.get_title("left").split())


def texts(items):
    return [" ".join(each.get_text().split()) for each in items]


def assert_legible(ax):
    """No text that is drawn leaves the figure or lies on another."""
    figure, drawn = ax.figure, {}
    canvas = FigureCanvasAgg(figure)
    renderer = canvas.get_renderer()
    canvas.draw()
    for text in figure.findobj(Text):
        text.draw = lambda _, text=text: drawn.update({text: None}) if text.get_visible() and text.get_text() else None
    figure.set_layout_engine("none")
    figure.draw(renderer)
    boxes = [(text.get_text(), Text.get_window_extent(text, renderer).padded(-1)) for text in drawn]
    assert len(boxes) >= 3
    for text, box in boxes:
        assert figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max), f"{text!r} is clipped"
    for (one, a), (other, b) in itertools.combinations(boxes, 2):
        assert not a.overlaps(b), f"{one!r} lies on {other!r}"
