"""Picks the game of a run that is worth watching."""

from collections import Counter

import numpy as np

from balance import messages, wording
from balance.engine.play import Play
from balance.engine.replay.story import tell
from balance.engine.sampling.options import Sampling
from balance.engine.sampling.sampler import Job, Sampler
from balance.errors import BadInput
from balance.subjects import Grid

KINDS = ("typical", "longest", "comeback")


def find_game(grid: Grid, kind: str, sampling: Sampling) -> tuple[int, str]:
    """Its number, and why it was picked. Among equals it is the first."""
    play, ruleset, whole_game = grid.play(next(iter(grid))), grid.subject.ruleset, grid.subject.seats.on_table
    among = f"of {sampling.games:,} games"
    if not whole_game and kind == "comeback":
        raise BadInput(f"--find comeback: {play.name} is not a whole game, so nobody leads. Find typical or longest.")
    if not whole_game and kind == "longest":
        return _most_rolls(play, sampling, among)
    numbers, columns = _decided_games(play, sampling)
    if not len(numbers):
        return 0, "No game came to an end, so this is the first."
    width = len(play.shape.fields)
    measures = {field.name: line for field, line in zip(play.measures, columns[width:])}
    if kind == "longest":
        row = int(measures["turns"].argmax())
        return int(numbers[row]), f"The longest {among}: it ends in turn {measures['turns'][row]}."
    if kind == "comeback":
        row = int(measures["comeback"].argmax())
        if not (behind := measures["comeback"][row]):
            return int(numbers[row]), f"No winner {among} was ever behind, so this is the first."
        unit = ruleset.margin_unit if ruleset else ""
        return int(numbers[row]), f"The biggest comeback {among}: the winner was behind by {behind} ({unit})."

    outcomes = list(map(tuple, columns[:width].T.tolist()))
    commonest = Counter(outcomes).most_common(1)[0][0]
    alike = np.flatnonzero([each == commonest for each in outcomes])
    if not whole_game:
        return int(numbers[alike[0]]), f"Typical {among}: it has the commonest outcome."
    shapes = np.array([measures[name][alike] for name in ("turns", "margin", "lead_changes")], float)
    oddness = (abs(shapes - np.median(shapes, axis=1)[:, None]) / (shapes.std(axis=1)[:, None] + 1e-9)).sum(axis=0)
    reason = f"Typical {among}: it has the commonest result, and a middling length and margin."
    return int(numbers[alike[oddness.argmin()]]), reason


def _decided_games(play: Play, sampling: Sampling) -> tuple[np.ndarray, np.ndarray]:
    """Their numbers, and their outcomes and common measures."""
    names = [field.name for field in play.measures]
    lines = len(play.shape.fields) + (names.index("comeback") + 1 if names else 0)
    numbers, columns = [], []
    with messages.progress(sampling.games) as advance, Sampler(sampling.seed, sampling.threads, advance) as sampler:
        for _, batch in sampler.batches([Job(play, sampling.games)]):
            numbers.append(np.delete(batch.first + np.arange(batch.games), batch.undecided))
            columns.append(np.delete(batch.columns[:lines], batch.undecided, axis=1))
    return np.concatenate(numbers), np.concatenate(columns, axis=1)


def _most_rolls(play: Play, sampling: Sampling, among: str) -> tuple[int, str]:
    """A mechanic has no turns, and only its narration counts its rolls."""
    numbers, _ = _decided_games(play, sampling)
    if len(numbers) < sampling.games:
        return min(set(range(len(numbers) + 1)) - set(numbers.tolist())), f"The longest {among}: it never ends."
    rolls = []
    with messages.progress(sampling.games) as advance:
        for game in range(sampling.games):
            rolls.append(sum(len(line.rolls) for line in tell(play, sampling.seed, game).lines))
            advance(1)
    return int(np.argmax(rolls)), f"The longest {among}: it takes {wording.counted(max(rolls), 'roll')}."
