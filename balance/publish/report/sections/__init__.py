"""The sections of a report on a subject. Each function in the list gives its own, or none if they do not apply."""

from balance.publish.report.parts import Section
from balance.publish.report.request import Request
from balance.publish.report.sections import choices, odds, questions, skill, whole_game
from balance.subjects import Grid

_SECTIONS = (
    whole_game.sections,
    odds.sections,
    choices.sections,
    skill.sections,
    questions.sections,
)


def sections_on(request: Request, grid: Grid) -> list[Section]:
    return [section for make in _SECTIONS for section in make(request, grid)]
