"""Tells what kind of subject the user named, and opens it."""

import inspect
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from balance.contract import Mechanic
from balance.dice import Rule, rule
from balance.dice.notation import looks_like_notation
from balance.errors import BadInput, fold, quoted, suggestion
from balance.files import user_path
from balance.registry import find_mechanics, find_ruleset, is_ruleset, ruleset_names
from balance.scenario.bundle import bundled_scenarios
from balance.subjects.base import Subject
from balance.subjects.expression import ExpressionSubject
from balance.subjects.mechanic import MechanicSubject
from balance.subjects.own import FileSubject
from balance.user_code import SourceFile


def open_subject(subject: Any, given: Iterable[str] = ()) -> Subject:
    """`given` are the names that have values, which tell an expression such as `D` from a misspelt subject."""
    if isinstance(subject, Subject):
        return subject
    if isinstance(subject, Rule) or inspect.isfunction(subject):
        return MechanicSubject(Mechanic(subject.__name__, rule(subject)))
    if not isinstance(subject, str | os.PathLike):
        raise BadInput(
            f"A subject is a name, a path or a rule, not {type(subject).__name__}. `balance list` shows some."
        )
    typed = os.fspath(subject).strip()
    if isinstance(subject, str) and looks_like_notation(typed):
        return ExpressionSubject(typed)
    for name, path in bundled_scenarios().items() if "/" in typed else ():
        if fold(name) == fold(typed):
            return _scenario(path, name)
    if ".py" in typed.lower() and (own := re.fullmatch(r"(.+\.py)(?::+(\w*))?", typed, re.IGNORECASE)):
        return FileSubject(SourceFile.read(user_path(own[1])), own[1], own[2] or "")
    if fold(typed).endswith(".toml") or not isinstance(subject, str):
        return _scenario(user_path(typed), typed)
    owner = fold(typed).partition(".")[0]
    if is_ruleset(owner):
        ruleset = find_mechanics(owner, typed)
        for mechanic in ruleset.mechanics:
            if fold(mechanic.name) == fold(typed):
                return MechanicSubject(mechanic, ruleset)
    words = re.findall(r"[^\W\d]\w*", typed)
    if words and "." not in typed and set(map(fold, words)) <= set(map(fold, given)):
        return ExpressionSubject(typed)
    raise _unknown(typed)


def _scenario(path: Path, name: str) -> Subject:
    from balance.scenario.units import read_scenario
    from balance.subjects.scenario import ScenarioSubject  # a mechanic need not wait for pydantic

    return ScenarioSubject(read_scenario(path, name), name)


def _unknown(typed: str) -> BadInput:
    mechanics = [each.name for name in ruleset_names() for each in find_ruleset(name, name).mechanics]
    names = [*bundled_scenarios(), *mechanics]
    if own := [name for name in names if fold(name).replace("/", ".").partition(".")[0] == fold(typed)]:
        return BadInput(f"{quoted(typed)} is a ruleset, not a subject. Choose from: {', '.join(own)}.")
    files = [str(path) for path in Path().glob("*.toml") if path.name != "pyproject.toml"]
    return BadInput(
        f"Unknown subject {quoted(typed)}. {suggestion(typed, [*names, *files])} `balance list` shows them all."
    )
