"""What a new draft changed, and what came of it."""

import dataclasses
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from balance.analysis.compare import subjects_apart
from balance.analysis.drafts.edits import Edit, edits
from balance.analysis.drafts.effects import DraftEffect, effects
from balance.analysis.drafts.renaming import Renaming
from balance.analysis.evaluation import Evaluator
from balance.analysis.sweeps.study import read_study
from balance.contract.settings import REQUIRED, Setting, plain, several, spelled
from balance.contract.stats import ExpressionSetting
from balance.engine.play import Play
from balance.engine.sampling.intervals import joint_errors
from balance.engine.sampling.options import Sampling
from balance.errors import BadInput, fold
from balance.files import TABLES
from balance.registry import is_ruleset, name_of, plugins_in_force
from balance.subjects import Grid, Subject
from balance.subjects.changed_code import is_change_of_code, with_plugins
from balance.subjects.grid import named as named_settings
from balance.subjects.grid import read_axes

MOST_CASES = 2000


class Drafts(NamedTuple):
    subject: Subject  # the last of the new draft's
    old: str  # as it was given
    edits: list[Edit]
    shared: list[str]  # the typed settings that both drafts were given
    cases: list[tuple[Play, Play, str]]  # the old and the new point wherever they differ, and their place in the grid


def paired(grids: Sequence[Grid], against: Any) -> Drafts:
    """`against` has the old subject, variants and settings, each optional. Several grids are a ruleset's subjects."""
    if (count := sum(map(len, grids))) > MOST_CASES:
        raise BadInput(f"--against: {count:,} cases are past the limit of {MOST_CASES:,}. Give fewer values.")
    settings, named = subjects_apart(against)
    olds = [_old_subject(grid.subject, named, len(grids) > 1) for grid in grids]
    for name, _ in named_settings(settings):
        if not any(each.matches(name) for each in olds):
            olds[0].setting(name)  # refuses it
    told, shared, cases = dict[Edit, None](), dict[str, None](), []
    for grid, old in zip(grids, olds):
        own = _old_values(old, settings)
        twins = _carried(grid, old, own)
        given = {*own, *(each.name for _, each in twins.values())}
        for name in [name for name, each in old.settings.items() if each.default is REQUIRED and name not in given]:
            raise BadInput(f"--against: the old draft's {name} has no value. Add --against {name}=VALUE.")
        shared |= dict.fromkeys(column for column, _ in twins.values())
        for point in grid:
            values = grid.values(point)
            before = {
                each.name: each.read(plain(values[name]), name) for name, (_, each) in twins.items() if name in values
            }
            if edited := edits(old, before | own, grid.subject, values):
                told |= dict.fromkeys(edited)
                place = grid.place(point) or (grid.subject.name if grids[1:] else "")
                cases.append((old.at(before | own), grid.subject.at(values), place))
    return Drafts(grids[-1].subject, " ".join(draft_words(against)), list(told), list(shared), cases)


def joint_effects(drafts: Drafts, sampling: Sampling) -> list[DraftEffect]:
    """Their intervals hold all at once, 95 times in 100, so one that leaves out zero is beyond noise."""
    with Evaluator(sampling) as evaluator:
        evaluator.expecting(2 * sum(bool(each[0].scenario) for each in drafts.cases), drafts.subject)
        seen = [each for case in drafts.cases for each in effects(*case, evaluator)]
    errors = joint_errors(max(1, sum(each.change.games > 0 for each in seen)))
    return [each._replace(change=each.change.widened(errors)) for each in seen]


def _carried(grid: Grid, old: Subject, own: Mapping[str, Any]) -> dict[str, tuple[str, Setting]]:
    """Each typed setting that the old draft gets too: its column, and its twin there.

    With nothing else to tell two drafts apart, the single values that were typed are the change.
    """
    is_same = not own and old.name == grid.subject.name and not edits(old, {}, grid.subject, {})
    renamed, found = Renaming(old, grid.subject), {}
    former = {renamed(name): name for name in old.settings}
    for column, each in zip(grid.columns, grid.settings):
        if each and (column in grid.varying or not is_same or each.default is REQUIRED):
            names = former.get(each.name, each.name), column
            twins = [alike[0] for name in names if len(alike := old.matches(name)) == 1]
            if twins and twins[0].name not in own:
                found[each.name] = column, twins[0]
    return found


def draft_words(against: Any) -> list[str]:
    """As the shell would give it."""
    return [
        word
        for each in several(against)
        for word in ([f"{n}={spelled(v)}" for n, v in each.items()] if isinstance(each, Mapping) else [name_of(each)])
    ]


def _old_subject(new: Subject, named: Sequence[Any], is_one_of_many: bool) -> Subject:
    """The command's variants belong to the new draft."""
    code = [each for each in named if is_change_of_code(each, new)]
    others = [each for each in named if each not in code]
    others = [each for each in others if not (new.ruleset and fold(name_of(each)) == fold(new.ruleset.name))]
    if others[1:]:
        raise BadInput(f"--against takes one old draft, not {len(others)}. Its settings are written name=value.")
    for each in others:
        is_path = isinstance(each, str | os.PathLike)
        if is_path and (Path(each).suffix.lower() in (".html", ".htm", ".md") or is_ruleset(str(each))):
            raise BadInput(f"--against {each}: give the old draft itself: its scenario, its rule or its variant.")
        if is_path and Path(each).suffix.lower() in TABLES:
            raise BadInput(
                f"--against {each}: a sheet is not a draft by itself. Give a scenario that reads the old sheet."
            )
        if study := read_study(each):
            raise BadInput(f"--against {each}: that is a study. Give its subject, {name_of(study.subject)}, instead.")
        if is_one_of_many:
            raise BadInput(
                f"--against {name_of(each)}: for a whole ruleset, give its name, a variant or a setting. "
                "For any other draft, report on one scenario or mechanic."
            )
    kept = [dataclasses.replace(each, variants=[]) for each in plugins_in_force()]
    old = with_plugins(others[0] if others else new, code, "--against", kept, is_one_of_many)
    if taken := [name for each in kept for name in each.rules if _has_own_roll(old, name)]:
        kept = [
            dataclasses.replace(each, rules={n: it for n, it in each.rules.items() if n not in taken}) for each in kept
        ]
        old = with_plugins(old, code, "--against", kept, is_one_of_many)
    if old.seats.on_table != new.seats.on_table:
        game, roll = (old, new) if old.seats.on_table else (new, old)
        raise BadInput(f"--against: {game.name} is a whole game and {roll.name} is not. Give two drafts of one thing.")
    return old


def _has_own_roll(subject: Subject, name: str) -> bool:
    """A plugin's rule of this name would take its place, as a variant does."""
    roll = subject.settings.get(f"rules.{name}")
    return isinstance(roll, ExpressionSetting) and roll.default not in ("none", name)


def _old_values(old: Subject, settings: Sequence[Any]) -> dict[str, Any]:
    own: list[Any] = [{name: each} for name, each in named_settings(settings) if old.matches(name)]
    grid = Grid(old, read_axes(old, own))
    if len(grid) > 1:
        raise BadInput(
            f"--against {grid.varying[0]}: the old draft had one value. Give that, or use `balance compare`."
        )
    return grid.values(next(iter(grid)))
