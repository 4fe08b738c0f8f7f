"""The rules behind a report that are not simply the author's."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from types import FunctionType
from typing import Any

from balance import wording
from balance.contract.settings import REQUIRED, Setting
from balance.engine.inspection.fingerprint import reachable
from balance.engine.inspection.outside_names import instructions, is_library
from balance.subjects import Grid, Subject
from balance.subjects.mechanic import MechanicSubject
from balance.subjects.scenario import ScenarioSubject

_MARKS = ("changed", "assumed", "inferred", "written", "")
_HOUSE_MARKS = _MARKS[:3]
_MOST_VALUES, _MOST_POINTS, _MOST_SCENARIOS = 6, 10_000, 100
_UNUSED = ("none", "0")  # as the value of a rule that nobody has written


def house_rules(
    subjects: Iterable[Subject], given: Mapping[str, Sequence[Any]], whole: bool = False
) -> list[list[str]]:
    """Name, value, mark and reason. `given` has the values that the user set, by full name.

    The `whole` list has every rule in force, and not only the house rules.
    """
    found: dict[tuple[str, str], tuple[Any, list[Any], list[Any]]] = {}
    variants: dict[str, Any] = {}
    has_own = False
    for subject in subjects:
        variants |= {each.part: each.file for each in subject.variants}
        rules, is_mechanic, used = subject.rules, isinstance(subject, MechanicSubject), rules_read(subject)
        for full, setting in subject.settings.items():
            name = full.rpartition(".")[2]
            is_rule = name in rules and full in (name, f"rules.{name}")
            values = given.get(full) or (is_rule and given.get(name)) or [setting.default]
            if is_rule and subject.ruleset and name in (subject.ruleset.named_rules or ()):
                values = [f"the plugin's rule “{name}”"]
            unused = is_rule and is_mechanic and setting not in used
            # In a game of the designer's own, it is the file that writes a rule, and not the ruleset.
            is_files = is_rule and rules[name].mark != setting.mark
            has_own |= is_files
            unused |= is_files and not whole and list(values) == [setting.default]
            if (setting.mark or (whole and full.startswith("rules."))) and not unused:
                # A bundled mechanic's own settings describe a situation, so another value changes no rule.
                situation = subject.ruleset and is_mechanic
                usual = rules[name].default if is_rule and not is_files else REQUIRED if situation else setting.default
                _, usuals, seen = found.setdefault((name, setting.doc), (setting, [], []))
                usuals.append(usual)
                seen.extend(values)

    said = "A variant replaces this part of the game. It is not the author's rule."
    rows = [[wording.label(part.rpartition(".")[2]), file, "changed", said] for part, file in variants.items()]
    for (name, reason), (setting, usuals, values) in found.items():
        reason = re.sub(r"`([^`]+)`", r"“\1”", reason)
        values = [each for each in dict.fromkeys(values) if each is not None and each is not REQUIRED]
        said = ", ".join(map(wording.value, values[:_MOST_VALUES])) + ", …" * (len(values) > _MOST_VALUES)
        if setting.mark and REQUIRED not in usuals and not set(values) <= set(usuals):
            usual = ", ".join(map(wording.value, dict.fromkeys(usuals)))
            rows.append([wording.label(name), said, "changed", f"{reason} The {setting.mark} value is {usual}."])
        elif setting.mark in _HOUSE_MARKS or (whole and (setting.mark or said not in _UNUSED)):
            rows.append([wording.label(name), said or "not given", setting.mark, reason])
    # The rolls of a designer's own game come before our defaults for it.
    return sorted(rows, key=lambda row: (has_own and row[2] == "assumed", _MARKS.index(row[2])))


def worked_out(grid: Grid) -> dict[str, list[Any]]:
    """By full name, the values over the grid of the rules that a scenario may leave to its ruleset."""
    subject, found = grid.subject, dict[str, list[Any]]()
    if not (isinstance(subject, ScenarioSubject) and subject.ruleset.in_force):
        return found
    points = (grid.values(point) for point in islice(grid, _MOST_POINTS))
    distinct = {tuple(each for each in values.items() if each[0].startswith("rules.")): values for values in points}
    for values in islice(distinct.values(), _MOST_SCENARIOS):
        for name, value in subject.ruleset.in_force(subject.blueprint.scenario(values)).items():
            found.setdefault(f"rules.{name}", []).append(value)
    return {name: list(dict.fromkeys(values)) for name, values in found.items()}


def rules_read(subject: Subject) -> list[Setting]:
    """Those of its ruleset's rules that a mechanic can read."""
    words = _words_in(subject) if isinstance(subject, MechanicSubject) and subject.rules else set()
    return [subject.settings[name] for name in subject.rules if {name, f"{name.rpartition('_')[0]}_"} & words]


def _words_in(subject: MechanicSubject) -> set[str]:
    """Every name and text in the functions that it can reach. A rule that is not among them goes unread."""
    things = reachable(subject.mechanic.rule, subject.mechanic.arguments)
    codes = {each.__code__ for each in things if isinstance(each, FunctionType) and not is_library(each)}
    steps = (step for code in codes for step in instructions(code) if "FAST" not in step.opname)  # locals name no rule
    return {step.argval for step in steps if isinstance(step.argval, str)}
