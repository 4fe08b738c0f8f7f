"""The section on whether a scenario's answers would survive another of its named tactics."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from balance import wording
from balance.analysis.evaluation import Evaluator, looks_ahead
from balance.analysis.evaluation.scores import Scored
from balance.analysis.train.verdict import SOUND, STALLING
from balance.engine.sampling.intervals import Estimate, joint_errors
from balance.publish.report.parts import NOTABLE, ROUTINE, STRIKING, PageTable, Section, Statement
from balance.publish.report.request import Request, at_most
from balance.subjects import Grid, Subject

_MOST_GAMES, _MOST_TACTICS = 2000, 12
_VAGUE = 0.1  # a gain that is this unsure, or that could be this large, settles nothing
_INTRO = "What a side gains in score by taking up another tactic, while its enemy keeps its own."


class _Switch(NamedTuple):
    side: str
    tactic: str
    gain: Estimate


def sections(request: Request, grid: Grid, title: str = "Other tactics") -> Iterator[Section]:
    subject = grid.subject
    if not (request.is_one_point(grid) and subject.seats.on_table) or request.trained or looks_ahead(grid):
        return
    values = grid.values(grid.only_point("report"))
    sides = subject.seats.names[: 1 if subject.is_mirror(values) else 2]
    with Evaluator(at_most(_MOST_GAMES, request.sampling), exact=False) as evaluator:
        switches = [each for side in sides for each in _switches(subject, values, side, evaluator)]
        if switches:
            rows = [[side, tactic, *_in_points(gain)] for side, tactic, gain in switches]
            table = PageTable("Switching tactic", ["Side", "Tactic", "Gain, in points", "95% interval"], rows, labels=2)
            yield Section(title, _INTRO, [_finding(subject, values, switches, evaluator)], tables=[table])


def _in_points(gain: Estimate) -> tuple[str, str]:
    value, low, high = (f"{100 * each:+.1f}".replace("-", "−") for each in gain[:3])
    return value, f"{low} to {high}"


def _switches(subject: Subject, values: dict[str, Any], side: str, evaluator: Evaluator) -> Iterator[_Switch]:
    if not (setting := subject.settings.get(f"sides.{side}.tactic")):
        return
    others = [each for each in setting.choices if each != values.get(setting.name, setting.default)][:_MOST_TACTICS]
    changes = (Scored.of(subject.at(values | {setting.name: each})) for each in others)
    for tactic, found in zip(others, evaluator.differences(Scored.of(subject.at(values)), changes)):
        yield _Switch(side, tactic, found.change if side == subject.seats.names[0] else found.change.negated)


def _finding(subject: Subject, values: dict[str, Any], switches: list[_Switch], evaluator: Evaluator) -> Statement:
    side, tactic, gain = max(switches, key=lambda each: each.gain.value)
    if gain.widened(joint_errors(len(switches))).low <= SOUND:
        claim, advice = "No other named tactic does much better.", "To search further, run balance train."
        if max(gain.margin, gain.high) > _VAGUE:
            claim, advice = "It takes more games to judge the other tactics.", "Give more --games."
        effect = f"gains at most {wording.gap(gain.high, True, 1)}" if round(gain.high, 3) else "gains nothing"
        if gain.sign < 0:
            effect = f"loses {wording.shift(gain, True)}"
        evidence = f"The best switch is {side}'s to “{tactic}”, which {effect}."
        return Statement(claim, evidence, ROUTINE, advice=advice)
    evidence = f"{wording.capital(side)} gains {wording.shift(gain, True)} by playing “{tactic}”."
    both = {f"sides.{each}.tactic": tactic for each in subject.seats.names}
    timed_out = evaluator.score(Scored.of(subject.at(values | both), "timed_out"))
    if timed_out.low < STALLING:
        return Statement("Another tactic does better.", evidence, NOTABLE, advice="Ask again with --trained.")
    evidence += f" If both sides do, {wording.share(timed_out)} of games reach the turn limit."
    advice = "Make waiting cost something, such as an objective that scores each turn."
    return Statement("Good play stalls.", evidence, STRIKING, "stalemates", advice)
