"""Settings and numbers as a finding says them."""

from collections.abc import Sequence
from typing import Any

from balance.engine.sampling.intervals import Estimate
from balance.publish.charts import wording


def is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def condition(name: str, values: Sequence[Any], open_ended: bool = False) -> str:
    """Such as "no armour", "basic or regular training", "stat 4 to 6" or "1 or more casualties"."""
    words, said = wording.words(name), [wording.value(each) for each in values]
    if isinstance(values[0], bool):
        return f"“{words}” {' or '.join('on' if each else 'off' for each in values)}"
    if not all(map(is_number, values)):
        if "." in name or words == "name" or not all(each.replace(" ", "").isalpha() for each in said):
            return f"{words} {wording.listed(said, 'or')}"
        return f"{wording.listed(('no' if each == 'none' else each for each in said), 'or')} {words}"
    amount = f"{said[0]} or more" if open_ended else f"{said[0]} to {said[-1]}" if said[2:] else " or ".join(said)
    if words.endswith("s") and not words.endswith(("ss", "us")) and "." not in name:
        return f"{words} at 1" if amount == "1" else f"{'no' if amount == '0' else amount} {words}"
    return f"{words} at {amount}" if words[-1].isdigit() else f"{words} {amount}"


def circumstances(values: dict[str, Any]) -> str:
    """Fixed settings. One that both players share is said once."""
    shared = [name for name in values if values.get(f"enemy_{name}", ...) == values[name]]
    said = [
        condition(name, [value]) + " for both" * (name in shared)
        for name, value in values.items()
        if not (name.startswith("enemy_") and name.removeprefix("enemy_") in shared)
    ]
    return wording.listed(said) if said else ""


def span(low: float, high: float) -> str:
    return f"{wording.percent(low)} to {wording.percent(high)}"


def share(found: Estimate) -> str:
    """A share, with its interval if it was sampled."""
    return wording.percent(found.value) + (f" ({span(found.low, found.high)})" if found.games else "")
