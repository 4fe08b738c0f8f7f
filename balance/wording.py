"""Numbers, lists and settings as verdicts, charts and reports say them."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from balance.contract.seats import Seats
from balance.contract.settings import spelled
from balance.engine.sampling.intervals import Estimate
from balance.messages import printable

SCRIPTED = "This describes the scripted players, and people may play otherwise."
_MARKUP = re.compile(r"[\\`*_\[\]|$~#{}]")
_JOINT = re.compile(r"(?<=[^\W_])_(?=[^\W_])")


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


def span(low: float, high: float, digits: int = 1) -> str:
    return f"{percent(low, digits)} to {percent(high, digits)}"


def share(found: Estimate) -> str:
    """A share, with its interval if it was sampled."""
    if not found.games or (percent(found.low) == percent(found.high) and percent(found.low)[0] in "<>"):
        return percent(found.value)  # whose "<0.1%" is then true of the whole interval
    return f"{percent(found.value)} ({span(found.low, found.high)})"


def decimals(change: Estimate, is_share: bool) -> int:
    """Enough to show both the number and its doubt."""
    size = (change.margin or abs(change.value) / 10) * (100 if is_share else 1)
    return min(12, max(1 if is_share else 2, -math.floor(math.log10(size)) if size else 0))


def amount(value: float, is_share: bool, places: int | None = None) -> str:
    if is_share:
        return f"{value:.{places or 1}%}"
    return f"{value:,.{places or 2}f}"


def ends(was: float, now: float, change: Estimate, is_share: bool) -> list[str]:
    """The two ends of a change, with enough decimals to show it."""
    return [amount(each, is_share, decimals(change, is_share)) for each in (was, now)]


def estimated(score: Estimate, is_share: bool) -> str:
    """Such as `52.0% (48.1% to 55.9%)`, or the value alone if it is exact."""
    value, low, high = (amount(each, is_share) for each in score[:3])
    return f"{value} ({low} to {high})" if score.games else value


def gap(value: float, is_share: bool, places: int) -> str:
    """The size of a difference. That of two percentages is in points, and cannot be more than 100."""
    return f"{min(abs(value), 1) * 100:.{places}f} points" if is_share else f"{abs(value):,.{places}f}"


def shift(change: Estimate, is_share: bool, unit: str = "") -> str:
    """Such as `3.1 points (give or take 0.4)`."""
    places = decimals(change, is_share)
    doubt = gap(change.margin, is_share, places).removesuffix(" points")
    return gap(change.value, is_share, places) + unit + (f" (give or take {doubt})" if change.games else "")


def listed(words: Iterable[Any], joint: str = "and") -> str:
    """Such as `a, b and c`."""
    names = [spelled(word) for word in words]
    return f" {joint} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def shortlist(words: Iterable[Any], most: int = 8) -> str:
    """Such as `a, b and 7 more`."""
    names = list(words)
    return listed(names if len(names) <= most else [*names[: most - 1], f"{len(names) - most + 1:,} more"])


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def points(size: str) -> str:
    """Such as `2.5 points` or `1 point`."""
    return f"{size} point{'' if size.removeprefix('−') == '1' else 's'}"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def caveat(seats: Seats) -> str:
    return SCRIPTED if seats.on_table else ""


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))


def markdown(text: object) -> str:
    """On one line, with nothing that Markdown would act on."""
    plain = " ".join(printable(text).split()).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return _MARKUP.sub(r"\\\g<0>", plain)


def words(name: Any) -> str:
    """`rules.hit_on` is "hit on". The names of sides and units in front of a setting stay as they were typed."""
    *owners, last = re.sub(r"^(setting\.|outcome\.)?(rules\.|sides\.|weapons\.(?=.+\.))?", "", str(name)).split(".")
    return printable(" ".join([*owners, _JOINT.sub(" ", last)]))


def label(name: Any) -> str:
    """A setting in words, to stand at the start of a line."""
    text = words(name)
    return text if "." in str(name).removeprefix("rules.") else capital(text)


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


def is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def condition(name: str, values: Sequence[Any], open_ended: bool = False) -> str:
    """Such as "no armour", "basic or regular training", "stat 4 to 6" or "1 or more casualties"."""
    noun, said = words(name), [value(each) for each in values]
    if isinstance(values[0], bool):
        return f"“{noun}” {' or '.join('on' if each else 'off' for each in values)}"
    if not all(map(is_number, values)):
        if " " in noun and "." not in name and "none" not in said:
            return f"{noun} {listed((f'“{each}”' for each in said), 'or')}"
        if noun == "name":  # a sheet's labels
            return listed(said, "or")
        if "." in name or not all(each.replace(" ", "").isalpha() for each in said):
            return f"{noun} {listed(said, 'or')}"
        return f"{listed(('no' if each == 'none' else each for each in said), 'or')} {noun}"
    amount = f"{said[0]} or more" if open_ended else f"{said[0]} to {said[-1]}" if said[2:] else " or ".join(said)
    owner, _, last = noun.rpartition(" ")
    if "." in name.removeprefix("rules.").removeprefix("setting.") and last in ("count", "points"):  # of a unit
        if last == "points":
            return f"{owner} at {points(amount)}"
        return f"{amount} {owner}" if is_plural(owner) and amount != "1" else f"{amount} × {owner}"
    if is_plural(noun) and name.removeprefix("sides.").count(".") < 2:
        return f"1 {_singular(noun)}" if amount == "1" else f"{'no' if amount == '0' else amount} {noun}"
    return f"{noun} at {amount}" if noun[-1].isdigit() else f"{noun} {amount}"


def is_plural(noun: str) -> bool:
    return len(noun) > 2 and noun.endswith("s") and not noun.endswith(("ss", "us", "is"))


def _singular(noun: str) -> str:
    for plural, one in ((r"\blives$", "life"), ("ies$", "y"), ("(?:(?<=ch)|(?<=sh)|(?<=ss)|(?<=[ob]x))es$", "")):
        if re.search(plural, noun):
            return re.sub(plural, one, noun)
    return noun.removesuffix("s")


def circumstances(values: Mapping[str, Any]) -> str:
    """Fixed settings. One that both seats share is said once."""
    shared = {ours: theirs for ours, theirs in Seats.of_rule(values).twins().values() if values[ours] == values[theirs]}
    own = (name for name in values if name not in shared.values())
    return listed(condition(name, [values[name]]) + " for both" * (name in shared) for name in own)
