"""A widget for each setting of a subject."""

import math
from collections.abc import Mapping
from typing import Any

import ipywidgets as widgets

from balance import wording
from balance.contract.settings import REQUIRED, Setting, plain, spelled
from balance.subjects import Subject

_WIDEST_RANGE = 100
_MOST_CHARTED = 12


def control(setting: Setting, start: Any, name: str, live: bool, **look: Any) -> Any:
    """With `live`, a slider reports its value while it is dragged."""
    look |= {"description": name, "tooltip": setting.doc or name}
    if start is REQUIRED:
        start = setting.choices[0] if setting.choices else "" if setting.kind is str else _first_guess(setting)
    if setting.kind is bool and setting.default is not None:
        return widgets.Checkbox(start, indent=False, **look)
    if setting.choices:
        choices = [*([None] if setting.default is None else []), *setting.choices]
        options = [(wording.value(plain(each)), plain(each)) for each in choices]
        return widgets.Dropdown(options=options, value=plain(start), **look)
    if setting.default is None and setting.kind is int and not isinstance(start, str):
        least, most = map(int, _ends(setting, _first_guess(setting) if start is None else start))
        spread = range(least, most + 1, (most - least) // _WIDEST_RANGE + 1)
        numbers = sorted({*spread, least if start is None else start})
        options = [("default", ""), *((str(each), each) for each in numbers)]
        value = "" if start is None else start
        return widgets.SelectionSlider(options=options, value=value, continuous_update=live, **look)
    if start is None or isinstance(start, str):  # text, or dice
        text = "" if start is None else spelled(start)
        return widgets.Text(text, placeholder="default", continuous_update=False, **look)
    low, high = _ends(setting, start)
    if setting.kind is int:
        return widgets.IntSlider(start, min=int(low), max=int(high), continuous_update=live, **look)
    # The browser moves a slider to the nearest step from its low end, so the start must lie on one.
    digits = -math.floor(math.log10((high - low) / 50 or 1))
    digits = next((each for each in range(digits, digits + 3) if round(start, each) == start), digits + 2)
    step = 10.0**-digits
    low, high = min(start, math.ceil(low / step - 1e-12) * step), max(start, math.floor(high / step + 1e-12) * step)
    look |= {"min": low, "max": high, "step": step, "readout_format": f".{max(0, digits)}f"}
    return widgets.FloatSlider(start, continuous_update=live, **look)


def value_of(widget: Any, start: Any) -> Any:
    """Without the rounding errors that a decimal slider picks up in the browser."""
    if not isinstance(widget, widgets.FloatSlider):
        return widget.value
    nearest_step = round(start / widget.step) * widget.step
    unmoved = any(math.isclose(widget.value, each, abs_tol=1e-12) for each in (start, nearest_step))
    return start if unmoved else float(f"{round(widget.value, 12):.10g}")


def _first_guess(setting: Setting) -> float:
    guess = 1 if setting.low is None else max(1, setting.low)
    return setting.kind(guess if setting.high is None else min(guess, setting.high))


def _ends(setting: Setting, start: float) -> tuple[float, float]:
    """The setting's own limits if a slider can span them, and otherwise a stretch about where it starts."""
    low, high = setting.bounds
    if high - low <= _WIDEST_RANGE:
        return low, high
    reach = max(2 * abs(start), 10 if setting.kind is int or start == 0 else 0.5)
    bottom = max(low, start - reach if start <= 0 or -math.inf < low < 0 else 0)
    return bottom, min(high, 1 if 0 < start < 1 else start + reach)


def charted_values(setting: Setting, widget: Any) -> list[Any]:
    """The values to chart a setting over: all its choices, or a spread along its slider."""
    if setting.choices:
        return list(setting.choices)
    if isinstance(widget, widgets.SelectionSlider):
        return [value for _, value in widget.options[1 :: len(widget.options) // (_MOST_CHARTED + 1) + 1]]
    if setting.kind is int:
        return list(range(widget.min, widget.max + 1, (widget.max - widget.min) // _MOST_CHARTED + 1))
    return [round(widget.min + (widget.max - widget.min) * n / 10, 10) for n in range(11)]


def group_of(subject: Subject, setting: Setting) -> tuple[str, str]:
    """The heading that a setting is folded under, if any, and its name there."""
    *path, name = setting.name.split(".")
    if path[:1] == ["sides"]:
        return ": ".join(path[1:]), wording.label(name)
    heading = path[0].capitalize() if path else "Rules" if setting.mark and subject.ruleset else ""
    return heading, wording.label(name)


def panel(groups: Mapping[str, list[Any]]) -> list[Any]:
    """The widgets with no heading, and then a fold for each heading."""
    order = sorted(filter(None, groups), key=lambda heading: heading in ("Rules", "Table"))
    folds = widgets.Accordion([widgets.VBox(groups[heading]) for heading in order], titles=order)
    if order and "" not in groups:
        folds.selected_index = 0
    return [*groups.get("", []), *([folds] if order else [])]
