"""The sections of a report on a subject. Each function in the list gives its own, or none if they do not apply."""

from balance.publish.report.parts import Section
from balance.publish.report.request import Request
from balance.publish.report.sections import briefing, choices, odds, questions, skill, tactics, whole_game
from balance.subjects import Grid

_SECTIONS = (
    briefing.sections,
    whole_game.sections,
    tactics.sections,
    odds.sections,
    choices.sections,
    skill.sections,
    questions.sections,
)


def sections_on(request: Request, grid: Grid) -> list[Section]:
    makers = (odds.sections, questions.sections) if request.card else _SECTIONS
    return [section for make in makers for section in make(request, grid)]
