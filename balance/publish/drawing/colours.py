"""The colours of charts and pages: Okabe and Ito's, which colour-blind readers can tell apart."""

from collections.abc import Sequence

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
