"""How two players who choose in secret should mix their choices."""

import math
from collections.abc import Iterator, Sequence, Sized
from functools import partial
from typing import Annotated, Any

import pandas as pd

from balance.analysis.equilibrium.payoffs import payoffs_of
from balance.analysis.equilibrium.strategies import Equilibrium, Strategies, solved
from balance.analysis.equilibrium.verdict import overview, verdict
from balance.analysis.evaluation import Evaluator
from balance.analysis.evaluation.scores import Scored
from balance.analysis.frames import grid_frame, without
from balance.contract.settings import plain, several, spelled
from balance.engine.chances import fraction_text
from balance.engine.play import Play
from balance.engine.score import Score
from balance.errors import BadInput
from balance.interface import Argument, Shell
from balance.subjects import Grid, Settings, Subject, open_grid
from balance.subjects.grid import read_axes

MOST_CHOICES = 200
_DEFAULT_GAMES = 10_000
_MOST_KEPT_CELLS = 400  # of the payoffs, in `attrs`
_COLUMNS = ("setting", "choice", "probability", "value", "status", "beaten_by", "payoff", "unique")
_EXACT_COLUMNS = ("fraction", "least", "most")
_SAMPLED_COLUMNS = ("ci_low", "ci_high", "value_low", "value_high", "games")


def _condensed(frame: pd.DataFrame) -> pd.DataFrame:
    in_verdict = frame["unique"].nunique() == frame["value"].nunique() == 1
    said = ["unique", "value_low", "value_high", "games"] if in_verdict else []
    return without(frame, said + (["least", "most"] if frame.attrs["unique"] else []))


@Shell(condensed=_condensed)
def equilibrium(
    subject: Any,
    settings: Settings = None,
    *,
    row: Annotated[Any, Argument("One player's choices. A bare name means all.", "NAME=VALUES", repeats=True)] = None,
    column: Annotated[Any, Argument("The other player's choices.", "NAME=VALUES", repeats=True)] = None,
    outcome: Any = None,
    games: int | None = None,
    precision: float | None = None,
    seed: int | None = None,
    threads: int | None = None,
    **keywords: Any,
) -> pd.DataFrame:
    """How two players who choose in secret should mix, so that neither can be exploited.

    $ balance equilibrium duel.showdown --row score=1..6 --column enemy_score=1..6
    $ balance equilibrium duel/treasure --row black.tactic --column purple.tactic

    >>> balance.equilibrium("duel.showdown", row={"score": range(1, 7)}, column="enemy_score=1..6")
    """
    grid = open_grid(subject, settings, keywords, varied=[*_names(row), *_names(column)], column_flag="--sheet-column")
    choices = [_choices(grid.subject, given, option) for given, option in ((row, "--row"), (column, "--column"))]
    cells = len(Grid(grid.subject, grid.axes + choices[0].axes + choices[1].axes))  # which checks names and size
    shape, answers = (len(choices[0]), len(choices[1])), []
    corner = [each.values(next(iter(each))) for each in (grid, *choices)]
    base = _for_two(grid.subject.at(corner[0] | corner[1] | corner[2]), outcome)
    players = [_player(each) for each in choices]
    row_gains = _row_wants_it_high(players, base)

    def cell(fixed: dict[str, Any], across: int, down: int) -> Scored:
        return _for_two(grid.subject.at(fixed | players[0].values[across] | players[1].values[down]), outcome)

    with Evaluator.read(games, precision, seed, threads, default_games=_DEFAULT_GAMES) as evaluator:
        evaluator.expecting(cells, grid.subject)
        for point in grid:
            payoffs = payoffs_of(partial(cell, grid.values(point)), shape, evaluator)
            answer = solved(payoffs, players, 1 if row_gains else -1, evaluator.sampling.seed)
            answers.append(answer._replace(value=answer.value.within(0.0, 1.0)) if base.score.is_share else answer)
    return _frame(grid, answers, base.score, evaluator.facts)


def _for_two(play: Play, outcome: object) -> Scored:
    if (seats := play.players.seats) > 2:
        raise BadInput(f"{play.name} has {seats} players, and `equilibrium` needs two. Use `balance compare`.")
    return Scored.of(play, outcome)


def _frame(grid: Grid, answers: Sequence[Equilibrium], score: Score, facts: dict[str, Any]) -> pd.DataFrame:
    rows = [(point, each) for point, answer in zip(grid, answers) for each in _rows(answer)]
    first, places, seats = answers[0], list(zip(map(grid.place, grid), answers)), grid.subject.seats
    players = [each.player for each in first.advice]
    columns = [name for name in (*_COLUMNS, *_EXACT_COLUMNS, *_SAMPLED_COLUMNS) if any(name in r for _, r in rows)]
    percent = ["probability", "least", "most", "ci_low", "ci_high"]
    percent += ["value", "payoff", "value_low", "value_high"] if score.is_share else []
    frame = grid_frame(
        grid,
        ((*point, *map(each.get, columns)) for point, each in rows),
        columns,
        "equilibrium",
        score=score.title,
        percent=[name for name in percent if name in columns],
        row=players[0].name,
        column=players[1].name,
        unique=all(each.unique for each in answers),
        verdict=verdict(first, score, seats) if len(answers) == 1 else overview(places, score, seats),
        **facts,
    )
    if first.payoffs.size <= _MOST_KEPT_CELLS and len(answers) == 1:
        labels = {"rows": players[0].labels, "columns": players[1].labels}
        frame.attrs["payoffs"] = labels | {"scores": first.payoffs.tolist()}
    return frame


def _names(given: Any) -> list[str]:
    words = given if isinstance(given, list | tuple | dict) else [given]
    return [str(word).partition("=")[0] for word in words]


def _choices(subject: Subject, given: Any, option: str) -> Grid:
    if given is None or (isinstance(given, Sized) and not len(given)):
        raise BadInput(f"equilibrium needs {option}, one player's choices. Write {option} name=1..6 or name=a,b.")
    if isinstance(given, tuple) and len(given) == 2 and "=" not in str(given[0]) and not isinstance(given[1], str):
        given = dict([given])
    if isinstance(given, str | list | tuple):
        given = [each if "=" in str(each) else _every_value(subject, each, option) for each in several(given)]
    choices = Grid(subject, read_axes(subject, given))
    if len(choices) > MOST_CHOICES:
        raise BadInput(f"{option}: {len(choices):,} choices are past the limit of {MOST_CHOICES}. Give fewer values.")
    return choices


def _every_value(subject: Subject, name: str, option: str) -> str:
    setting = subject.setting(name)
    if setting.choices:
        return f"{name}={','.join(map(spelled, setting.choices))}"
    if setting.kind is int and setting.low is not None and setting.high is not None:
        return f"{name}={math.ceil(setting.low)}..{math.floor(setting.high)}"
    raise BadInput(f"{option} {name}: say which values may be chosen, as in {name}=1..6.")


def _player(choices: Grid) -> Strategies:
    points, names = list(choices), [setting.name for setting in choices.settings if setting]
    labels = [plain(point[0]) if len(point) == 1 else " ".join(map(spelled, point)) for point in points]
    seat = choices.subject.seats.seat_of(*names)
    if seat == 0 and not choices.subject.seats.on_table:
        seat = None  # in a rule, either player may be given a plain name
    return Strategies(" ".join(choices.columns), labels, [choices.values(point) for point in points], seat)


def _row_wants_it_high(players: Sequence[Strategies], base: Scored) -> bool:
    """The row is the first side unless the names say otherwise, and the first side wants anything but a loss."""
    row, column = (player.seat for player in players)
    row_is_second = row != column and (row == 1 or column == 0)
    field = base.play.shape.fields[0]
    scored = [word for word, worth in (base.score.worth or {}).items() if worth and base.score.line == 0]
    is_loss = scored == [field.members.get("loss")]
    return row_is_second == is_loss


def _rows(answer: Equilibrium) -> Iterator[dict[str, Any]]:
    value = answer.value
    for seat, (player, mix, ranges, earned, status, beaten_by) in enumerate(answer.advice):
        for n, label in enumerate(player.labels):
            cells = player.name, label, float(mix[n]), value.value, status[n], beaten_by[n], float(earned[n])
            row, ends = dict(zip(_COLUMNS, (*cells, answer.unique))), ranges[n].tolist()
            if value.games:
                yield row | dict(zip(_SAMPLED_COLUMNS, (*ends, value.low, value.high, value.games)))
            else:
                fraction = fraction_text(answer.fractions[seat][n]) if answer.fractions else ""
                yield row | dict(zip(_EXACT_COLUMNS, (fraction, *ends)))
