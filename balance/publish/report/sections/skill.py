"""The section on skill and luck, for a rule with choices at one point."""

from collections.abc import Iterator
from functools import partial

from balance import messages, wording
from balance.analysis.evaluation import Evaluator
from balance.analysis.skill import skill_frame
from balance.analysis.skill.ladder import Ladder, climbed_quickly
from balance.analysis.skill.verdict import findings
from balance.errors import BadInput
from balance.publish.charts import plot
from balance.publish.report.parts import NOTABLE, PageTable, Section, Statement
from balance.publish.report.request import Request, point_at
from balance.subjects import Grid
from balance.subjects.players import ALL, EACH

_ADVICE = "For more skill, let players choose after the dice are seen. For more luck, let one roll decide more."


def sections(request: Request, grid: Grid) -> Iterator[Section]:
    subject = grid.subject
    if ALL not in subject.settings or subject.seats.on_table or not request.is_one_point(grid):
        return
    given = {name: value for name, value in grid.values(next(iter(grid))).items() if name not in (ALL, *EACH)}
    unseated = point_at(subject, given)
    try:
        with Evaluator(request.sampling) as evaluator:
            ladder = climbed_quickly(unseated, evaluator)
    except BadInput as error:  # the odds may have a meaning where a ladder has none
        messages.note(f"The report has no section on skill. {error}")
        return
    frame, (claim, evidence, *more) = skill_frame(unseated, [ladder], evaluator.facts), findings(ladder)
    parts = (each.replace(subject.name, subject.title).replace("`", "") for each in (claim, *more, *ladder.remarks))
    intro, said = wording.sentences(*map(wording.capital, parts)), Statement(claim, evidence, NOTABLE, advice=_ADVICE)
    yield Section("Skill and luck", intro, [said], [partial(plot, frame)], [_table(ladder)], data=frame)


def _table(ladder: Ladder) -> PageTable:
    is_share, seats = ladder.score.is_share, range(ladder.seats if ladder.seats > 1 else 0)
    labels = ["Player", "Against"][: min(ladder.seats, 2)]
    rows = [
        [
            *(each.name.lower() for each in pair if each is not None),
            wording.estimated(ladder.results[pair].score, is_share),
            *(wording.amount(ladder.results[pair].by_seat[seat], is_share) for seat in seats),
        ]
        for pair in sorted(ladder.results)
    ]
    return PageTable("The ladder", [*labels, "Score", *(f"Seat {seat}" for seat in seats)], rows, len(labels))
