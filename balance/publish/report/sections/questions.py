"""A section for each grid worth showing of a mechanic: those it lists, or else a few values of each setting."""

import contextlib
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from balance import messages, wording
from balance.contract.settings import spelled
from balance.engine.exact import Solver
from balance.errors import BadInput
from balance.publish.report.odds_grid import is_large, nearby, own_values
from balance.publish.report.parts import USEFUL, Section
from balance.publish.report.request import Request, grid_at
from balance.publish.report.sections import odds
from balance.subjects import Grid, Subject
from balance.subjects.players import ALL

_MOST_GUESSES = 4
_GUESS_SECONDS = 1  # for solving each point of a guess about a rule with choices
Question = tuple[str, dict[str, Any]]  # its title, and its grid


def sections(request: Request, grid: Grid) -> Iterator[Section]:
    if request.is_one_point(grid) and not grid.subject.seats.on_table:
        point = next(iter(grid))
        large = is_large(play := grid.play(point))
        if not (large and play.players.think):  # whose every point takes long, solved or played
            yield from answered(request, grid.subject, grid.values(point), "", sampled=large)


def answered(
    request: Request, subject: Subject, fixed: Mapping[str, Any], intro: str, sampled: bool = False
) -> Iterator[Section]:
    listed = _listed(subject, fixed)
    for title, varied in _guessed(subject, fixed) if listed is None else listed:
        solver = Solver()
        if listed is None and ALL in subject.settings:  # or its states might be followed into the millions
            solver.seconds = _GUESS_SECONDS
        try:
            # A warning about a value that we guessed would be taken for one about the user's.
            with messages.collected([]) if listed is None else contextlib.nullcontext():
                grid = grid_at(subject, fixed, varied)
                found = odds.swept(request, grid) if sampled else odds.found(request, grid, solver)
        except BadInput:
            if listed is not None:
                raise
            continue  # a guessed value may have no meaning for the rule
        made = odds.section(title, intro, found)
        if listed is None:  # a fault at a value that we guessed may be one that never comes up
            made.findings = [
                replace(each, weight=min(each.weight, USEFUL + each.weight / 20)) for each in made.findings
            ]
        yield made


def _listed(subject: Subject, fixed: Mapping[str, Any]) -> list[Question] | None:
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


def _guessed(subject: Subject, fixed: Mapping[str, Any]) -> list[Question]:
    """One for each of the first few settings. A setting and its twin for the other seat go together."""
    own = own_values(subject, fixed).items()
    near = {each.name: _contested(subject, fixed, each.name, nearby(each, present)) for each, present in own}
    tried = {name: values for name, values in near.items() if len(values) > 1}
    groups = {name: [name] for name in tried}
    for first, *others in subject.seats.twins().values():
        if first in groups:
            groups[first] += [name for name in others if groups.pop(name, None)]
    return [
        (f"What difference does “{wording.words(name)}” make?", {each: tried[each] for each in group})
        for name, group in list(groups.items())[:_MOST_GUESSES]
    ]


def _contested(subject: Subject, fixed: Mapping[str, Any], name: str, values: list[Any]) -> list[Any]:
    """Where the setting is the number of players, without those that leave one to play alone."""
    several = [each for each in values if subject.settings[name].kind is int and each > 1]
    with contextlib.suppress(BadInput), messages.collected([]):
        if len(several) > 1 and all(subject.at({**fixed, name: each}).players.seats == each for each in several):
            return several
    return values
