"""Names and numbers as a chart says them."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from balance.contract.settings import spelled
from balance.messages import printable
from balance.wording import counted as counted

_JOINT = re.compile(r"(?<=[^\W_])_(?=[^\W_])")


def words(name: Any) -> str:
    """`rules.hit_on` is "hit on". The names of sides and units in front of a setting stay as they were typed."""
    *owners, last = re.sub(r"^(setting\.|outcome\.)?(rules\.|sides\.)?", "", str(name)).split(".")
    return printable(" ".join([*owners, _JOINT.sub(" ", last)]))


def label(name: Any) -> str:
    """A setting in words, to stand at the start of a line."""
    text = words(name)
    return text if "." in str(name).removeprefix("rules.") else capital(text)


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def value(given: Any) -> str:
    if isinstance(given, bool | np.bool_):
        return "yes" if given else "no"
    if pd.isna(given):
        return "default"
    if isinstance(given, float):
        return f"{given:.6g}"
    text = printable(spelled(given))
    return _JOINT.sub(" ", text) if re.fullmatch(r"[a-z][a-z0-9_]*", text) else text


def point(columns: Iterable[str], values: Iterable[Any]) -> str:
    """Such as "stat 4, band long"."""
    return ", ".join(_pair(column, each) for column, each in zip(columns, values))


def _pair(column: str, given: Any) -> str:
    name, shown = words(column), value(given)
    if name.casefold() == "name":  # a sheet's labels
        return shown
    return f"{name}: {shown}" if name[-1:].isdigit() or isinstance(given, bool | np.bool_) else f"{name} {shown}"


def listed(names: Iterable[str], joint: str = "and") -> str:
    *most, last = names
    return f"{', '.join(most)} {joint} {last}" if most else last


def percent(share: float, digits: int = 1) -> str:
    """What can happen never shows as 0%, nor what can fail as 100%."""
    least = 10.0**-digits
    if 1e-12 < share * 100 < least:
        return f"<{least:g}%"
    if 1e-10 < 100 - share * 100 < least:
        return f">{100 - least:g}%"
    return f"{round(share * 100, digits):g}%"


def number(amount: float) -> str:
    return (f"{amount:,.0f}" if abs(amount) >= 1000 else f"{amount:.{3 if abs(amount) < 100 else 4}g}").replace(
        "-", "−"
    )
