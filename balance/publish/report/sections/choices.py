"""The section on a rule's choices: which options matter, and the strategy."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from balance import wording
from balance.analysis.choices import option_table, strategy_table
from balance.analysis.choices.menu_verdict import ADVICE, SPARE, UNCLEAR
from balance.analysis.choices.options import plays_as
from balance.analysis.choices.verdict import AUTOMATIC, DEAD, FORCED, IDLE, MISTAKE, UNSEEN, UNUSED
from balance.analysis.evaluation import Evaluator, looks_ahead
from balance.dice.choices import Player
from balance.engine.chances import best_play
from balance.engine.players.aims import Payoff
from balance.errors import BadInput
from balance.publish.charts import plot
from balance.publish.report.findings.trends import KEEP
from balance.publish.report.parts import (
    MOST_ROWS,
    ROUTINE,
    SHORT_TABLE,
    STRIKING,
    USEFUL,
    PageTable,
    Section,
    Statement,
)
from balance.publish.report.request import Request, at_most, middle_of, point_at
from balance.subjects import Grid
from balance.subjects.players import ALL, EACH

_TITLE = "Is this a real choice?"
_ONLY_THESE = "That is true of these players, so try stronger ones before changing a rule."
_LOOK_CLOSER = "Before changing a rule, run balance choices with more games, on a trained tactic."
_MOST_WORK = 2 * 10**7  # states times options, since each ban is another solution
_GAMES_A_BAN = 10_000


def sections(request: Request, grid: Grid) -> Iterator[Section]:
    """Of a grid, at its middle point. It judges best play where that can be had, unless the players were given."""
    if ALL not in grid.subject.settings or grid.subject.seats.on_table:
        return
    subject, values = grid.subject, grid.values(middle := middle_of(grid))
    intro = f"At {grid.place(middle)}." if len(grid) > 1 else ""
    try:
        Payoff.of(subject.at(values))
    except BadInput as error:
        yield Section(_TITLE, f"Its options cannot be judged. {error}")
        return
    point = point_at(subject, values)
    if values.keys().isdisjoint([ALL, *EACH]) and subject.at(values).players.seats <= 2:
        best = point_at(subject, values | {ALL: Player.BEST})
        point = point if (work := _work(best)) is None else best
    else:
        work = _work(point)

    made = Section(_TITLE, intro)
    if work is not None and work > _MOST_WORK:
        made.intro = wording.sentences(intro, "Banning each option would take long: run balance choices for that.")
    else:
        _add_options(made, point, request, exact=work is not None)
    if work:
        made.charts.append(partial(plot, strategy_table(point)))
    made.intro = made.intro.replace("`", "")
    yield made


def at_table(request: Request, point: Grid, title: str) -> Iterator[Section]:
    """Of a mirror, where one side stands for both. Each option costs a run of games, so these are fewer."""
    values = point.values(only := point.only_point("report"))
    if not point.subject.is_mirror(values) or looks_ahead(point) or not point.play(only).players.sites:
        return
    with Evaluator(at_most(_GAMES_A_BAN, request.sampling), exact=False) as evaluator:
        frame = option_table(point, evaluator)
    intro = "Each option is banned in turn, to see what a side loses. Its tactic does not adapt to the ban."
    made = Section(title, intro, charts=[partial(plot, frame)], tables=[_table(frame)], data=frame)
    for choice, remarks in frame.groupby("choice", sort=False)["remark"].agg(set).items():
        said = [each for each in frame.attrs["findings"] if f"choice of {choice}," in each]
        if said and remarks - {FORCED, UNSEEN}:
            claim, stop, evidence = said[0].partition(". ")
            advice = ADVICE if remarks & {SPARE, UNUSED} else _LOOK_CLOSER if remarks & {MISTAKE, UNCLEAR} else KEEP
            weight = ROUTINE if made.findings else USEFUL
            made.findings.append(Statement(claim + stop.strip(), evidence, weight, "options", advice))
    yield made


def _work(point: Grid) -> int | None:
    """Of solving it once for each option. None if it cannot be solved."""
    try:
        play = point.play(next(iter(point)))
        if plays_as(play, Player.LOOKAHEAD):
            return None
        graph = best_play(play, whole=True).graph
    except BadInput:  # a fault of the rule's own shows when it is played
        return None
    choices = [call.choice for call in graph.kinds if call.choice]
    return len(graph) * len({(each.site, each.player, word) for each in choices for word in each.options})


def _add_options(made: Section, point: Grid, request: Request, exact: bool) -> None:
    try:
        with Evaluator(request.sampling, None if exact else False) as evaluator:
            frame = option_table(point, evaluator)
    except BadInput as error:  # such as too many options
        made.intro = wording.sentences(made.intro, str(error))
        return
    who = frame.attrs["caveat"] or "This describes best play."
    is_faulty = not frame.attrs["caveat"] and frame["remark"].isin([DEAD, AUTOMATIC, IDLE]).any()
    for place, each in enumerate(frame.attrs["findings"]):
        claim, stop, advice = each.partition(". ")
        advice = advice or (_ONLY_THESE if frame.attrs["caveat"] else KEEP)
        weight = STRIKING if is_faulty and not place else USEFUL
        if claim.startswith("The costliest ban"):
            weight, advice = ROUTINE + 10, "Take most care over any change to that option."
        made.findings.append(Statement(claim + stop.strip(), "", weight, advice=advice))
    made.intro = wording.sentences(made.intro, "Each option is banned in turn, to see what its player loses.", who)
    if len(frame):
        made.charts, made.tables, made.data = [partial(plot, frame)], [_table(frame)], frame


def _table(frame: pd.DataFrame) -> PageTable:
    is_share = "loss_if_banned" in frame.attrs["percent"]

    def points(loss: float) -> str:
        return wording.number(loss * (100 if is_share else 1))

    rows = []
    for row in frame.head(MOST_ROWS).to_dict("records"):
        loss = "" if pd.isna(row["loss_if_banned"]) else points(row["loss_if_banned"])
        loss += f" ({points(row['ci_low'])} to {points(row['ci_high'])})" if loss and row["games"] else ""
        labels = row["choice"], str(row["player"]), wording.value(row["option"]), row["remark"]
        rows.append([*labels, wording.number(row["offered"]), wording.number(row["taken"]), loss])
    header = ["Choice", "Player", "Option", "Remark", "Offered", "Taken", "Loss if banned" + ", in points" * is_share]
    note = "Offered and taken are times in a game."
    return PageTable("The options", header, rows, 4, len(frame) > SHORT_TABLE, note).shortened(len(frame))
