"""The colours of charts and pages: Okabe and Ito's, which colour-blind readers can tell apart."""

from collections.abc import Sequence
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.colors import to_hex, to_rgb

from balance.table import Terrain

INK, MUTED, GREY, FAINT, PALE = "#1f2933", "#5b6570", "#a7adb4", "#e6e8eb", "#f6f6f4"
BLUE, RED, GREEN, ORANGE, PINK, SKY, YELLOW = (
    "#0072b2", "#d55e00", "#009e73", "#e69f00", "#cc79a7", "#56b4e9", "#f0e442",
)  # fmt: skip
SERIES = (BLUE, ORANGE, GREEN, RED, SKY, PINK, "#3b3b3b", YELLOW)
FELT, OBJECTIVE = "#faf8f2", YELLOW
TERRAIN = {Terrain.OBSTACLE: "#b9bcc0", Terrain.COVER: "#d3e6cf", Terrain.BUILDING: "#dccbb0"}
_NAMED = {"red": RED, "blue": BLUE, "green": GREEN, "orange": ORANGE, "purple": "#b069bd", "black": "#45484d"}


def side_colours(names: Sequence[str]) -> tuple[str, str]:
    """A side that is named after a colour is drawn in it."""
    first, second = (_NAMED.get(str(name).casefold()) for name in names)
    first = first or (RED if second == BLUE else BLUE)
    return first, second or (BLUE if first in (RED, ORANGE) else RED)


def series_colours(count: int, ordered: bool = False) -> list[str]:
    if count <= len(SERIES) and not (ordered and count > 3):
        return list(SERIES[:count])
    return [to_hex(each) for each in mpl.colormaps["viridis"](np.linspace(0.05, 0.88, count))]


def band_colours(count: int) -> list[str]:
    """From warm to cool, for outcomes that are stacked in their order. Neighbours also differ in lightness."""
    if count > 7:
        return series_colours(count)
    ramp = ("#8c3a00", RED, "#f2c48d", "#d9dde1", "#9ccbea", BLUE, "#003f66")
    picks = ((), (5,), (1, 5), (1, 3, 5), (1, 2, 4, 5), range(1, 6), (0, 1, 2, 4, 5, 6), range(7))
    return [ramp[n] for n in picks[count]]


def ink_on(colour: Any) -> str:
    return "white" if np.dot(to_rgb(colour), (0.299, 0.587, 0.114)) < 0.53 else INK
