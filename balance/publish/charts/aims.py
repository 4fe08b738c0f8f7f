"""The chart of `check`. Each aim has its own scale, on which what is wanted is shaded."""

import numpy as np
from matplotlib.axes import Axes

from balance import wording
from balance.analysis.check.deciding import FAILS, HOLDS
from balance.analysis.check.verdict import condensed
from balance.messages import printable
from balance.publish.drawing import style
from balance.publish.drawing.colours import BLUE, MUTED, RED, SKY
from balance.publish.reading import Reading

COLUMNS = ("aim", "verdict", "value", "wanted_low", "wanted_high")
_MOST_ROWS = 30


def aims(ax: Axes, reading: Reading) -> str:
    every = reading.frame
    frame = every.iloc[np.argsort(every["verdict"] == HOLDS, kind="stable")[:_MOST_ROWS]]
    frame, names = frame.fillna({"unit": "", "case": ""}), []
    for row, (aim, said) in enumerate(zip(frame.itertuples(), condensed(frame)["value"])):
        marks = np.array([aim.value, aim.ci_low, aim.ci_high, aim.wanted_low, aim.wanted_high], float)
        least, most = (0.0, 1.0) if aim.unit == "%" else (min(0, np.nanmin(marks)), max(0, np.nanmax(marks)))
        value, low, high, left, right = (marks - least) / ((most - least) or 1)
        left, right = np.nan_to_num(left, nan=-0.1), np.nan_to_num(right, nan=1.1)
        colour = {HOLDS: BLUE, FAILS: RED}.get(str(aim.verdict), MUTED)
        ax.barh(row, right - left, 0.34, left, color=SKY, alpha=0.3)
        ax.errorbar(value, row, xerr=np.abs([[value - low], [high - value]]), fmt="o", color=colour, capsize=3)
        names.append(f"{wording.capital(str(aim.verdict))} at {said}: {printable(aim.aim)}")
    ax.set(xlim=(-0.1, 1.1), xticks=[])
    style.name_rows_above(ax, names)
    reading.remarks += ["Each aim's worst case, on a scale of its own", "What is wanted is shaded"]
    return f"Aims that hold: {(every['verdict'] == HOLDS).sum()} of {len(every)}"
