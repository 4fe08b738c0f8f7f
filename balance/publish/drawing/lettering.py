"""Fits text to its space, and finds fonts for letters that matplotlib's own lacks."""

import contextlib
from functools import cache

from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.ft2font import FT2Font, LoadFlags
from matplotlib.text import Text

from balance import messages

FONT = "DejaVu Sans"  # it comes with matplotlib, so a chart is laid out alike everywhere
_opened = cache(FT2Font)


@cache
def _font() -> FT2Font:
    font = FT2Font(font_manager.findfont(font_manager.FontProperties(family=[FONT], weight="normal", style="normal")))
    font.set_size(100, 72)
    return font


def _has(font: FT2Font, letter: str) -> bool:
    return letter.isspace() or font.get_char_index(ord(letter)) != 0


@cache
def _advance(letter: str) -> float:
    if letter.isspace() or not _has(_font(), letter):
        return 0.32 if letter == " " else 1.05
    return _font().load_char(ord(letter), LoadFlags.NO_HINTING).linearHoriAdvance / 65536 / 100


def width(text: str, size: float) -> float:
    """In points."""
    return size * sum(map(_advance, text))


def wrapped(text: str, room: float, size: float, most_lines: int = 2) -> str:
    """Broken into lines no wider than `room` points, and cut short with … if they are too many."""
    lines: list[str] = []
    rest = text.replace("\n", " ")
    while rest and len(lines) < most_lines:
        end, used = 0, 0.0
        while end < len(rest) and (used := used + size * _advance(rest[end])) <= room + 1e-6:
            end += 1
        if end < len(rest) and len(lines) == most_lines - 1:
            return "\n".join([*lines, rest[: max(1, end - 2)].rstrip() + "…"])
        if end < len(rest) and (space := rest.rfind(" ", 0, end + 1)) > 0:
            end = space
        lines.append(rest[: max(1, end)])
        rest = rest[max(1, end) :].lstrip()
    return "\n".join(lines)


def add_fallback_fonts(ax: Axes) -> None:
    for text in ax.findobj(Text):
        if not text.get_text().isascii():
            found = [_family_with(letter) for letter in text.get_text() if not _has(_font(), letter)]
            text.set_fontfamily([FONT, *dict.fromkeys(filter(None, found))])


@cache
def _family_with(letter: str) -> str | None:
    """The first whose upright face has it and can be scaled, with sans-serif families first."""
    upright = (each for each in font_manager.fontManager.ttflist if each.style == "normal" and each.weight == 400)
    files = {each.name: each.fname for each in upright if not each.name.startswith(("Last Resort", ".", "cm", "STIX"))}
    for family in sorted(files, key=lambda name: ("Sans" not in name, "Mono" in name, name)):
        with contextlib.suppress(OSError, RuntimeError):  # removed since matplotlib listed it
            if (font := _opened(files[family])).scalable and _has(font, letter):
                return family
    _say_no_font()
    return None


@cache
def _say_no_font() -> None:
    messages.note("No installed font has every letter of this chart. Install one, such as Noto, or save it as .svg.")
