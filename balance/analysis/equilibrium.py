"""How two players who choose in secret should mix their choices."""

import dataclasses
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
import pandas as pd

from balance.analysis import wording, zero_sum
from balance.analysis.frames import grid_frame
from balance.analysis.payoffs import Payoffs, payoffs_of
from balance.analysis.scoring import Estimate, Scored, Scorer
from balance.contract import Contest
from balance.contract.settings import plain, spelled
from balance.engine.solve import fraction_text
from balance.errors import BadInput, fold
from balance.subjects import Grid, Settings, Subject, open_grid
from balance.subjects.grid import read_axes

MOST_CHOICES = 200
_DEFAULT_GAMES = 10_000
_MOST_KEPT_CELLS = 400  # of the payoffs, in `attrs`
_COLUMNS = ("setting", "choice", "probability", "value", "status", "beaten_by", "payoff", "unique")
_EXACT_COLUMNS = ("fraction", "least", "most")
_SAMPLED_COLUMNS = ("ci_low", "ci_high", "value_low", "value_high", "games")
_NEVER = ("dominated", "unused")


@dataclass(frozen=True)
class _Player:
    name: str
    labels: list[Any]
    values: list[dict[str, Any]]  # of each choice, for `Subject.at`
    seat: int | None  # 0 or 1, if the settings' names say whose they are


@dataclass(frozen=True)
class _Advice:
    """What the solution says to one player, with an entry for each choice."""

    player: _Player
    mix: np.ndarray
    ranges: np.ndarray  # of each share: over all equilibria or, if sampled, its 95% interval
    earned: np.ndarray  # the score against the other player's mix
    status: list[str]
    beaten_by: list[str]


@dataclass(frozen=True)
class _Answer:
    value: Estimate
    advice: list[_Advice]
    unique: bool
    fractions: list[list[Fraction]] | None


def equilibrium(
    subject: Any,
    settings: Settings = None,
    *,
    row: Any = None,
    column: Any = None,
    outcome: Any = None,
    games: int | None = None,
    precision: float | None = None,
    seed: int | None = None,
    threads: int | None = None,
    **keywords: Any,
) -> pd.DataFrame:
    """The mix of choices that neither player can exploit, and the score that results.

    `row` and `column` each give one player's choices: a dict, `name=values`, or a bare name for all its values.

    >>> balance.equilibrium("duel.showdown", row={"score": range(1, 7)}, column="enemy_score=1..6")
    """
    grid = open_grid(subject, settings, keywords)
    choices = [_choices(grid.subject, given, option) for given, option in ((row, "--row"), (column, "--column"))]
    cells = len(Grid(grid.subject, grid.axes + choices[0].axes + choices[1].axes))  # which checks names and size
    shape, rows, answers = (len(choices[0]), len(choices[1])), [], []
    corner = [each.values(next(iter(each))) for each in (grid, *choices)]
    base = Scored.of(grid.subject.at(corner[0] | corner[1] | corner[2]), outcome)
    players = [_player(each, base) for each in choices]
    row_gains = _row_wants_it_high(players, base)

    with Scorer(games, precision, seed, threads, default_games=_DEFAULT_GAMES) as scorer:
        scorer.expecting(cells, base.play)
        for point in grid:

            def cell(across: int, down: int, fixed: Mapping[str, Any] = grid.values(point)) -> Scored:  # noqa: B008
                values = {**fixed, **players[0].values[across], **players[1].values[down]}
                return Scored(grid.subject.at(values), base.score)

            payoffs = payoffs_of(cell, shape, scorer)
            answer = _solved(payoffs, players, 1 if row_gains else -1, scorer.effort.seed)
            if base.score.is_share:
                answer = dataclasses.replace(answer, value=answer.value.within(0.0, 1.0))
            rows += [(point, each) for each in _rows(answer)]
            answers.append((answer.value, answer.unique, wording.place(grid, point)))

    columns = [name for name in (*_COLUMNS, *_EXACT_COLUMNS, *_SAMPLED_COLUMNS) if any(name in r for _, r in rows)]
    percent = ["probability", "least", "most", "ci_low", "ci_high"]
    percent += ["value", "payoff", "value_low", "value_high"] if base.score.is_share else []
    frame = grid_frame(
        grid,
        ((*point, *map(each.get, columns)) for point, each in rows),
        columns,
        "equilibrium",
        score=base.score.title,
        percent=[name for name in percent if name in columns],
        row=players[0].name,
        column=players[1].name,
        unique=all(unique for _, unique, _ in answers),
        verdict=_verdict(answer, base) if len(answers) == 1 else _overview(answers, base),
        **scorer.facts,
    )
    if cells <= _MOST_KEPT_CELLS and len(answers) == 1:
        labels = {"rows": players[0].labels, "columns": players[1].labels}
        frame.attrs["payoffs"] = labels | {"scores": payoffs.scores.tolist()}
    return frame


def _choices(subject: Subject, given: Any, option: str) -> Grid:
    if not given:
        raise BadInput(f"equilibrium needs {option}, one player's choices. Write {option} name=1..6 or name=a,b.")
    if isinstance(given, tuple) and len(given) == 2 and "=" not in str(given[0]) and not isinstance(given[1], str):
        given = dict([given])
    words = [given] if isinstance(given, str) else given
    if isinstance(words, list | tuple):
        words = [each if "=" in str(each) else _every_value(subject, each, option) for each in words]
    choices = Grid(subject, read_axes(subject, words))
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


def _player(choices: Grid, base: Scored) -> _Player:
    points, names = list(choices), [setting.name for setting in choices.settings if setting]
    labels = [plain(point[0]) if len(point) == 1 else " ".join(map(spelled, point)) for point in points]
    if base.play.scenario:
        prefixes = {f"sides.{side.name}.": seat for seat, side in enumerate(base.play.scenario.sides)}
    else:
        prefixes = {"enemy_": 1}
    seat = next((seat for start, seat in prefixes.items() if all(name.startswith(start) for name in names)), None)
    return _Player(" ".join(choices.columns), labels, [choices.values(point) for point in points], seat)


def _row_wants_it_high(players: Sequence[_Player], base: Scored) -> bool:
    """The row is the first side unless the names say otherwise, and the first side wants anything but a loss."""
    row, column = (player.seat for player in players)
    row_is_second = row != column and (row == 1 or column == 0)
    field = base.play.shape.fields[0]
    scored = [word for word, worth in (base.score.worth or {}).items() if worth and base.score.line == 0]
    if base.play.scenario:
        is_loss = scored == [Contest.LOSS.value]
    else:
        is_loss = [fold(str(field.labels.get(word))) for word in scored] == ["loss"]
    return row_is_second == is_loss


def _solved(payoffs: Payoffs, players: Sequence[_Player], sign: int, seed: int) -> _Answer:
    """`sign` is -1 if the row player wants the score low."""
    table = sign * payoffs.scores
    solution = zero_sum.solve(table)
    exact = payoffs.fractions and [[sign * cell for cell in row] for row in payoffs.fractions]
    fractions = zero_sum.as_fractions(exact, solution) if exact else None
    mixes = [np.array(mix, float) for mix in fractions or solution.mixes]
    value = Estimate.exactly(mixes[0] @ payoffs.scores @ mixes[1])
    if fractions and exact:
        weighted = (p * q * cell for p, row in zip(fractions[0], exact) for q, cell in zip(fractions[1], row) if p * q)
        value = Estimate.exactly(sign * sum(weighted))

    redrawn = [sign * each for each in payoffs.redrawn(seed)]
    others = [zero_sum.solve(each) for each in redrawn]
    if payoffs.games is not None:
        low, high = _middle([sign * each.value for each in others], value.value)
        value = Estimate(value.value, float(low), float(high), int(payoffs.games.sum()))

    advice, unique = [], True
    for seat, player in enumerate(players):
        own, *likely = [table, *redrawn] if seat == 0 else map(zero_sum.opposed, [table, *redrawn])
        ranges = zero_sum.share_ranges(own, mixes[seat], mixes[1 - seat])
        unique &= bool((ranges[:, 0] == ranges[:, 1]).all())
        if others:
            low, high = _middle([each.mixes[seat] for each in others], mixes[seat])
            ranges = np.column_stack([np.minimum(low, ranges[:, 0]), np.maximum(high, ranges[:, 1])])
        earned = payoffs.scores @ mixes[1] if seat == 0 else mixes[0] @ payoffs.scores
        judged = [_judged(own, likely, n, mixes[seat][n], ranges[n, 1], player) for n in range(len(own))]
        advice.append(_Advice(player, mixes[seat], ranges, earned, *map(list, zip(*judged))))
    return _Answer(value, advice, unique, fractions)


def _middle(redrawn: Sequence[Any], found: Any) -> tuple[Any, Any]:
    """The middle 95% of the redrawn answers, stretched if need be to hold the one that was found."""
    low, high = np.quantile(redrawn, [0.025, 0.975], axis=0, method="weibull")
    return np.minimum(low, found), np.maximum(high, found)


def _judged(
    table: np.ndarray, likely: Sequence[np.ndarray], choice: int, share: float, most: float, player: _Player
) -> tuple[str, str]:
    """A choice's status, and what dominates it."""
    if most > 0:
        return "play" if share > 0 else "unsure" if likely else "optional", ""
    better = zero_sum.dominating_mix(table, choice)
    if better is None or (likely and np.mean([(better @ each > each[choice]).all() for each in likely]) < 0.95):
        return "unused", ""
    return "dominated", " + ".join(spelled(label) for label, part in zip(player.labels, better) if part > 0)


def _rows(answer: _Answer) -> list[dict[str, Any]]:
    rows, value = [], answer.value
    for seat, advice in enumerate(answer.advice):
        for n, label in enumerate(advice.player.labels):
            ends, share, earned = advice.ranges[n].tolist(), float(advice.mix[n]), float(advice.earned[n])
            cells = advice.player.name, label, share, value.value, advice.status[n], advice.beaten_by[n], earned
            if value.games:
                extra = zip(_SAMPLED_COLUMNS, (*ends, value.low, value.high, value.games))
            else:
                extra = zip(
                    _EXACT_COLUMNS, (fraction_text(answer.fractions[seat][n]) if answer.fractions else "", *ends)
                )
            rows.append(dict(zip(_COLUMNS, (*cells, answer.unique))) | dict(extra))
    return rows


def _verdict(answer: _Answer, base: Scored) -> str:
    value, is_share = answer.value, base.score.is_share
    middle, low, high = (wording.amount(each, is_share) for each in value[:3])
    worth = f"With good play the {base.score.title} is {middle}" + (f" ({low} to {high})." if value.games else ".")
    plans = [(_plan(each), _never(each)) for each in answer.advice]
    names = [each.player.name for each in answer.advice]
    if plans[0] == plans[1]:
        said = ["For both players, " + "; ".join(filter(None, plans[0])) + "."]
    else:
        said = [f"For {name}, " + "; ".join(filter(None, plan)) + "." for name, plan in zip(names, plans)]
    if not value.games:
        doubt = "This equilibrium is unique." if answer.unique else "It is not unique: other mixes do just as well."
    else:
        shifts = max(float(np.abs(each.ranges - each.mix[:, None]).max()) for each in answer.advice)
        doubt = "Sampling noise is too small to change these choices."
        if shifts:
            advice = ", so play more games before you rely on it" if shifts > 0.1 and answer.unique else ""
            doubt = f"Sampling noise could move a share by up to {math.ceil(shifts * 100)} points{advice}."
        if not answer.unique:
            doubt = f"It is not unique: other mixes did just as well in these games. {doubt}"
    return wording.sentences(worth, *said, doubt, wording.SCRIPTED if base.play.scenario else "")


def _plan(advice: _Advice) -> str:
    played = [(label, share) for label, share in zip(advice.player.labels, advice.mix) if share > 0]
    if len(played) > 1:
        return "mix " + wording.listed(f"{spelled(label)} ({share:.1%})" for label, share in played)
    alone = len(advice.status) > 1 and all(each in _NEVER for each in advice.status if each != "play")
    return f"always pick {spelled(played[0][0])}" + (", which beats all the others" if alone else "")


def _never(advice: _Advice) -> str:
    never = [label for label, status in zip(advice.player.labels, advice.status) if status in _NEVER]
    return f"{wording.listed(never)} {'is' if len(never) == 1 else 'are'} never worth picking" if never else ""


def _overview(answers: Sequence[tuple[Estimate, bool, str]], base: Scored) -> str:
    ends = [pick(answers, key=lambda each: each[0].value) for pick in (min, max)]
    low, high = (f"{wording.amount(value.value, base.score.is_share)} (at {where})" for value, _, where in ends)
    several = [where for _, unique, where in answers if not unique]
    return wording.sentences(
        f"With good play the {base.score.title} runs from {low} to {high}.",
        f"The equilibrium is not unique at {wording.listed(several, 3)}." if several else "",
        "" if several or ends[0][0].games else "Each equilibrium is unique.",
        wording.SCRIPTED if base.play.scenario else "",
    )
