"""The result of `run`, as a notebook shows it."""

import zlib

import pandas as pd

from balance import wording
from balance.contract.seats import Seats
from balance.publish.charts import chart, svg
from balance.publish.pages import render
from balance.publish.reading import read

_MOST_ROWS = 12


def fragment(summary: pd.DataFrame, seats: Seats, key: str) -> str:
    """The chart beside the likeliest outcomes. `key` tells it from the other results in a notebook."""
    reading = read(summary)
    fields, shown = reading.outcomes, reading.frame.nlargest(_MOST_ROWS, "probability").sort_index()
    said = str if seats.on_table else wording.value
    rows = [
        [
            *(said(row[name]) for name in fields),
            wording.percent(row["probability"], 2),
            wording.span(row["ci_low"], row["ci_high"], 2),
        ]
        for row in shown.to_dict("records")
    ]
    picture = svg(chart(summary), f"result-{zlib.crc32(key.encode()):x}")
    header = [*map(wording.label, fields), "Share", "95% interval"]
    more, verdict = len(summary) - len(shown), summary.attrs.get("verdict", "")
    return render("result.html", chart=picture, header=header, rows=rows, more=more, verdict=verdict)
