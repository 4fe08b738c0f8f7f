"""What a new draft changed, and what came of it."""

import dataclasses
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from balance.analysis.compare import subjects_apart
from balance.analysis.drafts.edits import Edit, edits
from balance.analysis.drafts.effects import Effect, effects
from balance.analysis.evaluation import Evaluator
from balance.contract.settings import plain, several
from balance.engine.sampling.intervals import joint_errors
from balance.engine.sampling.options import Sampling
from balance.errors import BadInput, fold
from balance.registry import is_ruleset, name_of, plugins_in_force
from balance.subjects import Grid, Subject
from balance.subjects.changed_code import is_change_of_code, with_plugins
from balance.subjects.grid import named as named_settings
from balance.subjects.grid import read_axes

MOST_CASES = 2000


class Drafts(NamedTuple):
    """The old draft's name, what was edited, and every effect that was looked for."""

    old: str
    edits: list[Edit]
    effects: list[Effect]
    shared: dict[str, None]  # the typed settings that both drafts were given


def between_drafts(grids: Sequence[Grid], against: Any, sampling: Sampling) -> Drafts:
    """`against` has the old subject, variants and settings, each optional. Several grids are a ruleset's subjects.

    The intervals hold all at once, 95 times in 100, so an effect whose interval leaves out zero is beyond noise.
    """
    if (count := sum(map(len, grids))) > MOST_CASES:
        raise BadInput(f"--against: {count:,} cases are past the limit of {MOST_CASES:,}. Give fewer values.")
    settings, named = subjects_apart(against)
    olds = [_old_subject(grid.subject, named, len(grids) > 1) for grid in grids]
    _check_settings(settings, olds)
    found, cases = Drafts(" ".join(map(typed_draft, several(against))), [], [], {}), []
    for grid, old in zip(grids, olds):
        own = _old_values(old, settings)
        # With nothing else to tell two drafts apart, the settings that were typed are the change.
        is_same = not own and old.name == grid.subject.name and not edits(old, {}, grid.subject, {})
        carried = [(name, each) for name, each in zip(grid.columns, grid.settings) if each]
        carried = [(name, each) for name, each in carried if name in grid.varying or not is_same]
        twins = {
            each.name: twin for name, each in carried if (twin := _twin(old, each.name, name)) and twin.name not in own
        }
        found.shared.update({name: None for name, each in carried if each.name in twins})
        for point in grid:
            values = grid.values(point)
            before = {twin.name: twin.read(plain(values[name]), name) for name, twin in twins.items() if name in values}
            place = grid.place(point) or (grid.subject.name if grids[1:] else "")
            if edited := edits(old, before | own, grid.subject, values):
                found.edits.extend(each for each in edited if each[:2] not in {each[:2] for each in found.edits})
                cases.append((old.at(before | own), grid.subject.at(values), place))
    with Evaluator(sampling) as evaluator:
        evaluator.expecting(2 * len(cases), grids[-1].subject)
        seen = [each for case in cases for each in effects(*case, evaluator)]
    errors = joint_errors(max(1, sum(each.change.games > 0 for each in seen)))
    return found._replace(effects=[each._replace(change=each.change.widened(errors)) for each in seen])


def typed_draft(given: Any) -> str:
    return " ".join(f"{n}={v}" for n, v in given.items()) if isinstance(given, Mapping) else name_of(given)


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
        if is_one_of_many:
            raise BadInput(f"--against {name_of(each)}: for a whole ruleset, give its name, a variant or a setting.")
    kept = [dataclasses.replace(each, variants=[]) for each in plugins_in_force()]
    old = with_plugins(others[0] if others else new, code, "--against", kept, is_one_of_many)
    if old.seats.on_table != new.seats.on_table:
        game, roll = (old, new) if old.seats.on_table else (new, old)
        raise BadInput(f"--against: {game.name} is a whole game and {roll.name} is not. Give two drafts of one thing.")
    return old


def _twin(old: Subject, *names: str) -> Any:
    return next((found[0] for name in names if len(found := old.matches(name)) == 1), None)


def _check_settings(settings: Sequence[Any], olds: Sequence[Subject]) -> None:
    for name, _ in named_settings(settings):
        if not any(each.matches(name) for each in olds):
            olds[0].setting(name)  # refuses it


def _old_values(old: Subject, settings: Sequence[Any]) -> dict[str, Any]:
    own: list[Any] = [{name: each} for name, each in named_settings(settings) if old.matches(name)]
    grid = Grid(old, read_axes(old, own))
    if len(grid) > 1:
        raise BadInput(
            f"--against {grid.varying[0]}: the old draft had one value. Give that, or use `balance compare`."
        )
    return grid.values(next(iter(grid)))
