"""`skill`: a ladder of players, each against each, and how much of the game that leaves to luck."""

from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from balance.analysis.evaluation import Evaluator
from balance.analysis.frames import grid_frame, without
from balance.analysis.skill.ladder import Ladder, climbed
from balance.analysis.skill.verdict import verdict
from balance.dice.choices import Player
from balance.errors import BadInput
from balance.interface import Shell
from balance.subjects import Grid, Settings, open_grid
from balance.subjects.players import ALL

_COLUMNS = ("player", "opponent", "score", "ci_low", "ci_high", "games")


def _condensed(frame: pd.DataFrame) -> pd.DataFrame:
    """An exact row shows no interval and no games."""
    shown, sampled = frame.copy(), frame["games"] > 0
    shown[["ci_low", "ci_high"]] = frame[["ci_low", "ci_high"]].where(sampled)
    shown["games"] = frame["games"].astype(object).where(sampled, None)
    return without(shown, [] if frame["opponent"].any() else ["opponent"])


@Shell(condensed=_condensed)
def skill(
    subject: Any,
    settings: Settings = None,
    *,
    games: int | None = None,
    precision: float | None = None,
    seed: int | None = None,
    threads: int | None = None,
    **keywords: Any,
) -> pd.DataFrame:
    """How far better play pays, in a whole game or a rule with choices.

    The players random, usual, lookahead and best each meet the others, in every seat. `players=` picks some of them.
    What can be solved is exact. By default, a pairing with lookahead gets fewer games the longer a game is.

    $ balance skill duel/treasure
    $ balance skill my_choice.py:dive
    $ balance skill my_choice.py:dive sharks=1,2 players=random,usual,best

    >>> balance.skill("my_choice.py:dive", sharks=[1, 2], players=["random", "usual", "best"])
    """
    grid, rungs = _rungs_apart(open_grid(subject, settings, keywords))
    with Evaluator.read(games, precision, seed, threads) as evaluator:
        ladders = climbed(grid, rungs, evaluator, as_asked=games is not None or precision is not None)
    return skill_frame(grid, ladders, evaluator.facts)


def _rungs_apart(grid: Grid) -> tuple[Grid, list[Player]]:
    """`players=` names the rungs of the ladder, so it is no axis of the grid."""
    subject, axes = grid.subject, []
    if ALL not in subject.settings:
        raise BadInput(f"{subject.name} has no choices, so it is all luck. Give a rule that calls `dice.choose`.")
    rungs = list(subject.settings[ALL].choices)
    for axis in grid.axes:
        typed = {setting.name: column for column, setting in zip(axis.columns, axis.settings) if setting}
        if list(typed) == [ALL] and not axis.lines:
            rungs = sorted(Player(row[0]) for row in axis.rows)
        elif seated := [typed[name] for name in (ALL, *subject.seat_players) if name in typed]:
            raise BadInput(
                f"{seated[0]}: `skill` puts each player in each seat itself. Leave it out, or type which players are "
                "to meet, as in players=usual,best."
            )
        else:
            axes.append(axis)
    if len(rungs) < 2:
        raise BadInput("players: `skill` compares two or more, as in players=usual,best. For one, use `balance run`.")
    return Grid(subject, tuple(axes)), rungs


def skill_frame(grid: Grid, ladders: Sequence[Ladder], facts: dict[str, Any]) -> pd.DataFrame:
    most, score = max(each.seats for each in ladders), ladders[0].score
    seats = [f"seat_{seat}" for seat in range(most if most > 1 else 0)]
    percent = ["score", "ci_low", "ci_high", *seats] if all(each.score.is_share for each in ladders) else []
    rows = (row for each in ladders for row in _rows(each, len(seats)))
    title = "score" if most > 1 else "mean result" if score.title == "mean" else score.title
    said = verdict(grid, ladders)
    return grid_frame(grid, rows, [*_COLUMNS, *seats], "skill", score=title, percent=percent, verdict=said, **facts)


def _rows(ladder: Ladder, seats: int) -> Iterator[tuple[Any, ...]]:
    for player, opponent in sorted(ladder.results):
        found = ladder.results[player, opponent]
        names = player.name.lower(), "" if opponent is None else opponent.name.lower()
        yield *ladder.point, *names, *found.score, *[*found.by_seat, *[float("nan")] * seats][:seats]
