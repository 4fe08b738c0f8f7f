"""The grids worth showing of a mechanic: those it lists or, failing that, a few values of each of its settings."""

import math
from collections.abc import Mapping
from typing import Any

from balance import wording
from balance.contract.settings import REQUIRED, Setting, class_form, spelled
from balance.errors import BadInput
from balance.subjects import Subject

_MOST_GUESSES = 4
_MOST_VALUES = 10
Question = tuple[str, dict[str, Any]]  # its title, and its grid


def listed_questions(subject: Subject, fixed: Mapping[str, Any]) -> list[Question] | None:
    """A setting that the user has fixed stays fixed. None if the subject lists no questions."""
    listed = getattr(getattr(subject, "mechanic", None), "questions", None)
    if not listed:
        return None
    present = {name: spelled(fixed.get(name, each.default)) for name, each in subject.settings.items()}
    questions = []
    for title, text in listed.items():
        try:
            words = [word.partition("=") for word in text.format_map(present).split()]
        except (KeyError, ValueError) as error:
            raise BadInput(f"{subject.name}: the question '{text}' has braces that name no setting: {error}.") from None
        grid = {(each := subject.setting(name)).name: values or nearby(each, each.default) for name, _, values in words}
        if free := {name: values for name, values in grid.items() if name not in fixed}:
            questions.append((title, free))
    return questions


def guessed_questions(subject: Subject, fixed: Mapping[str, Any]) -> list[Question]:
    """One for each of the first few settings. A setting and its twin for the other seat go together."""
    rules = class_form(subject.ruleset.rules).settings if subject.ruleset else {}
    tried = {
        name: values
        for name, each in subject.settings.items()
        if name not in rules and len(values := nearby(each, fixed.get(name, each.default))) > 1
    }
    groups = {name: [name] for name in tried}
    for first, *others in subject.seats.twins().values():
        if first in groups:
            groups[first] += [name for name in others if groups.pop(name, None)]
    return [
        (f"What difference does “{wording.words(name)}” make?", {each: tried[each] for each in group})
        for name, group in list(groups.items())[:_MOST_GUESSES]
    ]


def nearby(setting: Setting, present: Any) -> list[Any]:
    """All its values if they are few, and otherwise some around the present one."""
    if setting.choices:
        return list(setting.choices)
    low, high = setting.low, setting.high
    if setting.kind is int and low is not None and high is not None and high - low < _MOST_VALUES:
        return list(range(math.ceil(low), math.floor(high) + 1))
    if present is REQUIRED or not wording.is_number(present):
        return []
    if low is None:
        low = min(present, 1 if setting.kind is int else 0) if present >= 0 else -math.inf
    if high is None:
        high = 1 if setting.kind is float and 0 <= present <= 1 else math.inf
    step = max(1, abs(present) // 8) if setting.kind is int else abs(present) / 4 or 0.25
    return [each for n in range(-2, 4) if low <= (each := round(present + n * step, 10)) <= high]
