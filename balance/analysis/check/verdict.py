"""The outcome of a check, for a terminal and as Markdown."""

import math
from collections.abc import Mapping
from typing import Any

import pandas as pd

from balance import wording
from balance.analysis.check.deciding import FAILS, HOLDS, TOO_CLOSE
from balance.engine.sampling.intervals import Estimate

_MARKS = {HOLDS: "✅", FAILS: "❌", TOO_CLOSE: "❔"}
_MOST_TOLD = 3  # failures, each in a sentence of its own


def summary(frame: pd.DataFrame) -> str:
    verdicts, rows = frame["verdict"].tolist(), frame.to_dict("records")
    held = verdicts.count(HOLDS)
    if held == len(verdicts):
        return "The aim holds." if held == 1 else "Both aims hold." if held == 2 else f"All {held} aims hold."
    said = [f"{held} of {len(verdicts)} aims {'holds' if held == 1 else 'hold'}."] if verdicts[1:] else []
    failed = [each for each in rows if each["verdict"] == FAILS]
    for row in failed[:_MOST_TOLD]:
        where = f" for {row['case']}" if row["case"] else ""
        said.append(f"“{row['aim']}” fails{where}: it is {_value(row)}, and should be {row['wanted']}.")
    if others := [f"“{each['aim']}”" for each in failed[_MOST_TOLD:]]:
        said.append(f"{wording.shortlist(others, 4)} {'fail' if others[1:] else 'fails'} too.")
    if close := [each for each in rows if each["verdict"] == TOO_CLOSE]:
        names = wording.shortlist((f"“{each['aim']}”" for each in close), 4)
        more = " More --games may settle it." if any(each["games"] for each in close) else ""
        said.append(f"{names} {'are' if close[1:] else 'is'} too close to the bound to tell.{more}")
    return wording.sentences(*said)


def condensed(frame: pd.DataFrame) -> pd.DataFrame:
    """Each row has its own unit, so its numbers become text."""
    rows = frame.to_dict("records")
    columns = {
        "aim": frame["aim"],
        "verdict": frame["verdict"],
        "value": [_value(row) for row in rows],
        "95% interval": [_interval(row) for row in rows],
        "wanted": frame["wanted"],
        "games": [f"{row['games']:,}" if row["games"] else "" for row in rows],
        "case": frame["case"],
    }
    shown = pd.DataFrame({name: cells for name, cells in columns.items() if any(cells)})
    shown.attrs = {"verdict": frame.attrs.get("verdict", "")}
    return shown


def markdown(frame: pd.DataFrame) -> str:
    shown, about, text = condensed(frame), frame.attrs, wording.markdown
    shown["verdict"] = [f"{_MARKS[each]} {each}" for each in shown["verdict"]]
    lines = [map(wording.capital, shown), ["---"] * shown.shape[1], *(map(text, row) for row in shown.values.tolist())]
    facts = [f"{about['aims']} on {about['subject']}", *(f"{name}={each}" for name, each in about["given"].items())]
    facts += [f"{each['part']} from {each['file']}" for each in about.get("variants", ())]
    facts += [f"seed {about['seed']}"] if "seed" in about else []
    table = "\n".join(f"| {' | '.join(line)} |" for line in lines)
    footing = text(f"Checked by balance {about['version']}: {', '.join(facts)}.")
    return f"### {text(about['title'])}\n\n{text(about['verdict'])}\n\n{table}\n\n{footing}\n"


def _value(row: Mapping[Any, Any]) -> str:
    return "unknown" if math.isnan(row["value"]) else _amount(row, "value") + " points" * (row["unit"] == "points")


def _interval(row: Mapping[Any, Any]) -> str:
    if not row["games"]:
        return "exact"
    return "" if math.isnan(row["value"]) else f"{_amount(row, 'ci_low')} to {_amount(row, 'ci_high')}"


def _amount(row: Mapping[Any, Any], column: str) -> str:
    found, unit = Estimate(row["value"], row["ci_low"], row["ci_high"], row["games"]), row["unit"]
    places = wording.decimals(found, bool(unit)) if found.games else 2 if unit else 4
    if unit == "%":
        return wording.percent(row[column], places)
    return f"{row[column] * (100 if unit else 1):z,.{places}f}".replace("-", "−")
