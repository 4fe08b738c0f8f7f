"""Finds the smallest change to one rule that would end a fault."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from balance import wording
from balance.contract.settings import Setting, plain
from balance.publish.report.house_rules import rules_read
from balance.publish.report.odds_grid import nearby
from balance.subjects import Subject

_MOST_RULES, _MOST_SAID = 20, 2
_DIE = re.compile(r"(^|_)(sides|die)$")  # another kind of die is a large change, and a d11 none that a player owns


def remedies(subject: Subject, values: Mapping[str, Any], is_mended: Callable[[dict[str, Any]], bool]) -> str:
    """Such as `“enraged at” from 20 to 19`, or nothing. Each is tried at the point with these `values`."""
    found = sorted(_nearest(subject, values, is_mended), key=lambda each: each[0])
    return wording.listed((said for size, said in found[:_MOST_SAID] if size <= 2 * found[0][0]), "or")


def _nearest(
    subject: Subject, values: Mapping[str, Any], is_mended: Callable[[dict[str, Any]], bool]
) -> Iterator[tuple[float, str]]:
    for setting in rules_read(subject)[:_MOST_RULES]:
        present = values.get(setting.name, setting.default)
        for size, other in _others(setting, present):
            if is_mended({**values, setting.name: other}):
                before, after = (wording.value(plain(each)) for each in (present, other))
                size = max(size, bool(_DIE.search(setting.name)))
                yield size, f"“{wording.words(setting.name)}” from {before} to {after}"
                break


def _others(setting: Setting, present: Any) -> list[tuple[float, Any]]:
    """Each with the size of the change, the smallest first. Another choice counts as much as doubling a number."""
    if setting.choices or not wording.is_number(present):
        return [(1.0, each) for each in setting.choices if each != present]
    low, high = setting.bounds
    steps = [present + n for n in (-1, 1, -2, 2, -3, 3)] if setting.kind is int else []
    tried = {each for each in (*steps, *nearby(setting, present)) if low <= each <= high and each != present}
    return sorted((abs(each - present) / max(abs(present), 1), each) for each in tried)
