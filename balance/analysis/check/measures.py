"""What an aim's `measure` means at a point: the cases that must each keep within its bounds."""

import itertools
import operator
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np

from balance.analysis.evaluation.gauges import Gauge
from balance.analysis.evaluation.scores import seat_scores
from balance.analysis.lineups import lineup_of, read_forces
from balance.contract.settings import Setting, spelled
from balance.engine.outcomes import Field
from balance.engine.play import Play
from balance.engine.sampling.tally import Batch
from balance.engine.score import Score, score_of, score_of_seat
from balance.errors import BadInput, choose, errors_at, fold, quoted
from balance.subjects import Subject

_TESTS = {"<=": operator.le, ">=": operator.ge, "!=": operator.ne, "<": operator.lt, ">": operator.gt, "=": operator.eq}
_SPELLINGS = {"≤": "<=", "≥": ">=", "≠": "!=", "==": "=", "=<": "<=", "=>": ">="}
_ANY = re.compile(r"(?:any|each|every) (force|side|seat|player)")
MOST_CASES = 10_000
_ENOUGH_TO_TELL = 100
_FORMS = ("score", "score of any force", "first move", "chance of OUTCOME", "chance of turns <= 8", "mean turns")


@dataclass(frozen=True, eq=False)
class Case:
    """The mean of its gauges, less `fair`."""

    label: str
    gauges: tuple[Gauge, ...]
    unit: str = "%"  # a share; "points" for one less its fair value; or none for any other number
    fair: float = 0.0


def cases(measure: str, subject: Subject, values: dict[str, Any], play: Play, forces: Any) -> list[Case]:
    text = " ".join(measure.split())
    if whose := re.fullmatch(r"(?i)(overall )?score of (.+)", text):
        return _scores(whose[2], bool(whose[1]), subject, values, play, forces)
    if forces is not None:
        raise BadInput('forces: they go with measure = "score of any force". Add that, or leave them out.')
    fields = {fold(each.name) for each in (*play.shape.fields, *play.measures)}
    if fold(text).replace(" ", "_") == "first_move" and fold(text) not in fields:
        return [_first_move(play)]
    kind, name = re.fullmatch(r"(?i)(?:(chance of|mean)(?: |$))?(.*)", text).groups()  # type: ignore[union-attr]
    for typed, usual in _SPELLINGS.items():
        name = name.replace(typed, usual)
    if any(sign in name for sign in _TESTS):
        if fold(kind or "") == "mean":
            raise BadInput(f'measure: a mean takes no comparison. Give it as the bound, or write "chance of {name}".')
        return [Case("", (Gauge(play, _condition(name, play)),))]
    score = _named_score(play, None if fold(name) in {"", "score"} - fields else name)
    if (
        kind
        and (fold(kind) == "mean") == score.is_share
        and not (score.is_share and fold(name) in {"", "score", *fields})
    ):
        instead = f"chance of {name}" if score.is_share else f'mean {name}", or "chance of {name} >= 3'
        raise BadInput(f'measure: the {score.title} is no {kind.lower().split()[0]}. Write "{instead}".')
    return [Case("", (Gauge(play, score.each),), "%" * score.is_share)]


def _named_score(play: Play, name: str | None) -> Score:
    try:
        return score_of(play, name)
    except BadInput as error:
        said = str(error).replace("--outcome", "`measure`").removeprefix("`measure`: ")
        forms = "" if name is None else f" A measure is written as in: {', '.join(map(quoted, _FORMS))}."
        raise BadInput(f"measure: {said}{forms}") from None


def _scores(who: str, overall: bool, subject: Subject, values: dict[str, Any], play: Play, forces: Any) -> list[Case]:
    seats = {} if forces is not None else dict(_seats(subject, play))
    listed = forces if forces is not None else list(subject.blueprint.outline.forces) if play.scenario else []  # type: ignore[attr-defined]
    everyone = None if fold(who) in map(fold, [*seats, *read_forces(listed, "forces")]) else _ANY.fullmatch(who.lower())
    if seats and (fold(who) in map(fold, seats) or (everyone and not (listed and everyone[1] == "force"))):
        return [Case(name, (each,)) for name, each in seats.items() if everyone or fold(name) == fold(who)]
    if not listed:
        choose(who, ["any side", *seats], "measure", "side")
    with errors_at("", ("--force", "forces")):
        lineup = lineup_of(subject, values, read_forces(forces, "forces"))
    wanted = lineup.names if everyone else [choose(who, [*lineup.names, *seats, "any force"], "measure", "force")]
    if len(wanted) * len(lineup.names) > MOST_CASES:
        raise BadInput(f"forces: their matchups are past the limit of {MOST_CASES:,} cases. Name fewer.")
    seated = cache(lambda *order: seat_scores(subject, lineup.play(*order), None))

    def in_both_seats(force: str, enemy: str) -> tuple[Gauge, ...]:
        return tuple(Gauge(each.play, each.score.each) for each in (seated(force, enemy)[0], seated(enemy, force)[1]))

    pairs = {pair: in_both_seats(*pair) for pair in itertools.product(wanted, lineup.names) if pair[0] != pair[1]}
    if overall:
        return [Case(name, sum((each for pair, each in pairs.items() if pair[0] == name), ())) for name in wanted]
    return [Case(f"{force} against {enemy}", each) for (force, enemy), each in pairs.items()]


def _seats(subject: Subject, play: Play) -> Iterator[tuple[str, Gauge]]:
    if play.players.returns_winner:
        scores = [score_of_seat(seat, play.players.seats) for seat in range(play.players.seats)]
    else:
        scores = [each.score for each in seat_scores(subject, play, None)]
    for seat, score in enumerate(scores):
        is_numbered = not play.scenario and (play.players.returns_winner or play.players.seats > 1)
        yield f"player {seat}" if is_numbered else subject.seats.names[seat], Gauge(play, score.each)


def _first_move(play: Play) -> Case:
    if play.scenario:
        return Case("", (Gauge(play, partial(_first_movers, play)),), "points", 0.5)
    if play.players.seats < 2:
        raise BadInput(f'measure: {play.name} has no players who take turns. Bound its "score" instead.')
    if not (score := score_of(play)).is_share:
        raise BadInput(f'measure: {play.name} gives a number, and does not say who wins. Bound its "mean" instead.')
    return Case("", (Gauge(play, score.each),), "points", 1 / play.players.seats)


def _first_movers(play: Play, batch: Batch) -> np.ndarray:
    """A game that one side starts is paired with one that the other does, so a stronger side passes for no edge."""
    line = len(play.shape.fields) + [each.name for each in play.measures].index("first")
    scores, first = (np.delete(each, batch.undecided) for each in (score_of(play).each(batch), batch.columns[line]))
    ours, theirs = scores[first == 0], 1 - scores[first == 1]
    if batch.first == 0 and batch.games >= _ENOUGH_TO_TELL and not (len(ours) and len(theirs)):
        raise BadInput(
            "the sides do not take turns to move first, so the first move cannot be told from a side's strength. "
            'Let them roll for it, or bound the "score of any side".'
        )
    return (ours[: len(theirs)] + theirs[: len(ours)]) / 2


def _condition(text: str, play: Play) -> Callable[[Batch], np.ndarray]:
    """Such as `turns <= 8 and outcome = red`."""
    fields = {each.name: (line, each) for line, each in enumerate([*play.shape.fields, *play.measures])}
    clauses: list[str] = []
    for words in re.split(r"(?i) and ", text):  # which a side's name may hold too
        is_open = clauses and not any(sign in clauses[-1] for sign in _TESTS)
        clauses.append(f"{clauses.pop()} and {words}" if is_open else words)
    tests = [_clause(each, fields, play) for each in clauses]
    return lambda batch: np.logical_and.reduce([test(batch) for test in tests]).astype(float)


def _clause(text: str, fields: Mapping[str, tuple[int, Field]], play: Play) -> Callable[[Batch], np.ndarray]:
    pieces = [each.strip() for each in re.split(f"({'|'.join(_TESTS)})", text)]
    if len(pieces) != 3:
        raise BadInput('measure: give one comparison on each side of "and", as in "turns >= 4 and turns <= 8".')
    name, sign, given = pieces
    line, field = fields[choose(name or "outcome", fields, "measure", "field")]
    other = next((at for key, (at, each) in fields.items() if fold(key) == fold(given) and not each.labels), None)
    if field.labels:
        if sign not in ("=", "!="):
            raise BadInput(f"measure: {field.name} is not a number, so compare it with = or !=.")
        words = {spelled(label): word for word, label in field.labels.items() if label != ""}
        words |= {"yes": 1, "no": 0} if field.kind is bool else {}
        other, number = None, words[choose(given, words, "measure", field.name)]
    elif other is None:
        number = Setting(name, float).read(given, f"measure: {field.name} {sign}")
    # A game that never ends has no outcome and no counts, and outlasts any number of turns.
    if_endless = bool(play.scenario) and field.name == "turns" and sign in (">", ">=", "!=")

    def test(batch: Batch) -> np.ndarray:
        met = _TESTS[sign](batch.columns[line], number if other is None else batch.columns[other])
        met[batch.undecided] = if_endless or sign == "!="
        return met

    return test
