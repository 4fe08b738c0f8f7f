"""Picks the game of a run that is worth watching."""

import numpy as np
import pandas as pd

from balance import messages, wording
from balance.analysis.evaluation import Evaluator
from balance.analysis.frames import game_frames, outcome_names
from balance.engine.play import RECORDED, Play
from balance.engine.replay.story import tell
from balance.engine.sampling.options import Sampling
from balance.engine.sampling.tally import Batch, Tally
from balance.errors import BadInput
from balance.subjects import Grid

KINDS = ("typical", "longest", "comeback")
_MOST_KEPT = 1_000_000


def find_game(grid: Grid, kind: str, sampling: Sampling) -> tuple[int, str]:
    """Its number, and why it was picked. Among equals it is the first."""
    play, ruleset, whole_game = grid.play(next(iter(grid))), grid.subject.ruleset, grid.subject.seats.on_table
    among = f"of {sampling.games:,} games"
    if not whole_game and kind == "comeback":
        raise BadInput(f"--find comeback: {play.name} is not a whole game, so nobody leads. Find typical or longest.")
    _, games = decided_games(play, sampling)
    if not whole_game and kind == "longest":
        return _most_rolls(play, sampling, games.index, among)
    if games.empty:
        return 0, "No game came to an end, so this is the first."
    if kind == "longest":
        return int(games["turns"].idxmax()), f"The longest {among}: it ends in turn {games['turns'].max()}."
    if kind == "comeback":
        number, behind = int(games["comeback"].idxmax()), games["comeback"].max()
        if not behind:
            return number, f"No winner {among} was ever behind, so this is the first."
        unit = ruleset.margin_unit if ruleset else ""
        return number, f"The biggest comeback {among}: the winner was behind by {behind} ({unit})."

    outcomes = games.groupby(outcome_names(play.shape, ["game"]), sort=False).ngroup()
    alike = games[outcomes == outcomes.mode()[0]]
    if not whole_game:
        return int(alike.index[0]), f"Typical {among}: it has the commonest outcome."
    shapes = alike[["turns", "margin", "lead_changes"]]
    oddness = (abs(shapes - shapes.median()) / (shapes.std(ddof=0) + 1e-9)).sum(axis=1)
    return int(oddness.idxmin()), f"Typical {among}: it has the commonest result, and a middling length and margin."


def decided_games(play: Play, sampling: Sampling) -> tuple[Tally, pd.DataFrame]:
    """The same games as `run` plays, with the outcome and common measures of each that ended, by its number."""
    frames, kept = list[pd.DataFrame](), [*outcome_names(play.shape, ["game"]), *(RECORDED if play.scenario else ())]

    def keep(batch: Batch) -> None:
        if batch.first < _MOST_KEPT:
            (rows,) = game_frames(play, [batch], some_undecided=False)
            frames.append(rows.drop(batch.undecided).set_index("game")[kept])

    with Evaluator(sampling) as evaluator:
        return evaluator.tally(play, keep), pd.concat(frames).loc[: _MOST_KEPT - 1]


def _most_rolls(play: Play, sampling: Sampling, decided: pd.Index, among: str) -> tuple[int, str]:
    """A mechanic has no turns, and only its narration counts its rolls."""
    if len(decided) < sampling.games:
        return min(set(range(len(decided) + 1)) - set(decided)), f"The longest {among}: it never ends."
    rolls = []
    for game in messages.tracked(range(sampling.games), sampling.games, "games"):
        rolls.append(sum(len(line.rolls) for line in tell(play, sampling.seed, game).lines))
    return int(np.argmax(rolls)), f"The longest {among}: it takes {wording.counted(max(rolls), 'roll')}."
