"""With `--trained`: how the scores stand once both sides have adapted, and the grids that the other sections play."""

import dataclasses
from collections.abc import Sequence

from balance import wording
from balance.analysis import trained
from balance.analysis.evaluation import Evaluator
from balance.analysis.evaluation.scores import Scored
from balance.errors import BadInput
from balance.publish.report.findings import trends
from balance.publish.report.parts import ANSWER, PageTable, Section, Statement
from balance.publish.report.request import Request
from balance.subjects import Grid


def adapted(request: Request, *grids: Grid) -> tuple[Sequence[Grid], list[Section]]:
    """The grids as they are, and no section, unless trained play is asked for."""
    if request.trained and not grids:
        raise BadInput("--trained: this report has no whole games, so it has no tactics to train. Give a scenario.")
    if not (coach := trained.coach_for([each.subject for each in grids], {}, request.trained, request.training_games)):
        return grids, []
    with Evaluator(request.sampling, exact=False) as evaluator:
        coach.plan(sum(map(len, grids)), grids[0].play(next(iter(grids[0]))), evaluator)
        points = [(grid, point, Scored.of(grid.play(point))) for grid in grids for point in grid]
        before = [evaluator.score(scored) for *_, scored in points]
    with coach.at_work():
        after = [coach.score(scored) for *_, scored in points]
    places = [wording.sentences(grid.subject.title * (len(grids) > 1), grid.place(point)) for grid, point, _ in points]
    names = [f"the {each.score.title}{f' in {place}' * bool(place)}" for (*_, each), place in zip(points, places)]
    differs, said = trained.of_estimates(names, before, after, is_share=True)
    claim, _, evidence = said.partition(": ")
    advice = "Go by the trained figures, as players will adapt too." if differs else "Good play should not upset it."
    findings = [Statement(f"{claim}.", wording.capital(evidence), ANSWER, advice=advice)]
    if len(points) == 1:
        grid, point, _ = points[0]
        favourite = trends.favourite(after[0], grid.subject.seats.names, grid.subject.is_mirror(grid.values(point)))
        if after[0].margin > 2 * before[0].margin and favourite.advice.startswith("Play "):
            favourite = dataclasses.replace(favourite, advice="The trainings disagree, so give more --training-games.")
        findings.insert(0, dataclasses.replace(favourite, weight=ANSWER + 10))
    rows = [[wording.capital(name[4:]), *map(wording.share, each)] for name, *each in zip(names, before, after)]
    intro = (
        f"Both sides adapted their tactics to each version, in {coach.trainings} separate trainings, and these "
        "intervals allow for how far those disagree. The other sections show the first training's games alone."
    )
    section = Section(
        "With trained play", intro, findings, tables=[PageTable("Scores", ["", "Untrained", "Trained"], rows)]
    )
    return [Grid(coach.pupil(each.subject), each.axes) for each in grids], [section]
