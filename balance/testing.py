"""Tools for testing a ruleset of your own. The bundled ones pass the same check."""

import math
from typing import Any

import numpy as np

from balance import messages
from balance.dice import Dice
from balance.dice.narrator import ScriptedDice
from balance.dice.stream import OutOfDraws
from balance.engine.inspection.fingerprint import fingerprint
from balance.engine.play import Play
from balance.engine.replay.story import tell
from balance.engine.sampling.options import Sampling
from balance.engine.sampling.runners import CompiledRunner
from balance.engine.sampling.sampler import Job, Sampler
from balance.engine.score import score_of
from balance.errors import BadInput
from balance.subjects import Settings, open_grid
from balance.subjects.scenario import ScenarioSubject

__all__ = ["ScriptedDice", "check", "playthrough"]

_STANDARD_ERRORS = 4  # a fair game fails the swap about once in 16,000 seeds


def check(
    subject: Any, settings: Settings = None, *, games: int = 2000, in_python: int = 10, seed: int = 1, **keywords: Any
) -> None:
    """Raise an AssertionError unless this scenario's ruleset keeps the engine's contract.

    It must compile; `in_python` games must come out the same in Python as compiled; the same seed must give the same
    games; every game must end, with no error and no index out of bounds; and swapping the sides must swap the result
    within noise.
    """
    grid = open_grid(subject, settings, keywords)
    if not isinstance(grid.subject, ScenarioSubject):
        raise BadInput(f"{grid.subject.name} is not a whole game. Give `check` a scenario of your ruleset.")
    sampling = Sampling.read(games, None, seed, None)
    with messages.once_each(), Sampler(sampling.seed, sampling.threads) as sampler, Sampler(sampling.seed, 1) as again:
        for point in grid:
            play = grid.play(point)
            _require(isinstance(sampler.runner(play), CompiledRunner), play, "it does not compile; see the note above")
            columns = _columns(sampler, play, sampling.games)
            some = min(sampling.games, 200)
            same = np.array_equal(_columns(again, grid.play(point), some), columns[:, :some])
            _require(same, play, "the same seed gave other games. Keep `setup` free of chance and of memory")
            _check_python_agrees(play, columns[:, :in_python], sampling.seed)
            _check_swap(sampler, play, grid.subject.swapped(grid.values(point)), columns[0])


def playthrough(subject: Any, settings: Settings = None, *, seed: int = 1, game: int = 0, **keywords: Any) -> str:
    """One game's narration and record. Keep it in a file and compare, so that a change of rule shows in a diff."""
    grid = open_grid(subject, settings, keywords)
    story = tell(grid.play(grid.only_point("playthrough")), seed, game)
    _require(not story.failure, grid.subject, story.failure)
    return "\n".join([*map(str, story.lines), "", *(f"{name} = {value}" for name, value in story.row.items()), ""])


def _require(holds: bool, about: Any, fault: str) -> None:
    if not holds:
        raise AssertionError(f"{about.name}: {fault}.")


def _columns(sampler: Sampler, play: Play, games: int) -> np.ndarray:
    """Compiled code checks every index, so a read out of bounds is an error like any other."""
    try:
        batches = [batch for _, batch in sampler.batches([Job(play, games)])]
    except BadInput as error:
        raise AssertionError(str(error)) from error
    for batch in batches:
        _require(not batch.undecided, play, f"game {batch.first + min(batch.undecided, default=0)} never ends")
    return np.concatenate([batch.columns for batch in batches], axis=1)


def _check_python_agrees(play: Play, columns: np.ndarray, seed: int) -> None:
    names, before = [field.name for field in (*play.shape.fields, *play.measures)], fingerprint(play.arguments)
    for game, compiled in enumerate(columns.T.tolist()):
        dice = Dice(seed, game, play.budget)
        dice.random_players = play.players.random
        try:
            words = play.in_python(dice, play.fresh_arguments())
        except (Exception, OutOfDraws) as error:
            raise AssertionError(f"{play.name}: game {game} of seed {seed} fails only in Python: {error!r}") from error
        differing = ", ".join(name for name, one, other in zip(names, words, compiled) if one != other)
        _require(not differing, play, f"Python and compiled differ on {differing} in game {game} of seed {seed}")
    _require(fingerprint(play.arguments) == before, play, "playing changed what `setup` made, which games share")


def _check_swap(sampler: Sampler, play: Play, swapped: Play, outcomes: np.ndarray) -> None:
    """Each force keeps its ground and its tactic, and takes the other's place in the order of the sides."""
    score = score_of(play)
    ours = np.array([score.of((word,)) for word in outcomes])
    theirs = np.array([1 - score.of((word,)) for word in _columns(sampler, swapped, len(ours))[0]])
    noise = math.sqrt((np.var(ours - theirs) + 1 / len(ours)) / len(ours))
    _require(
        abs(ours.mean() - theirs.mean()) <= _STANDARD_ERRORS * noise,
        play,
        f"the {score.title} is {ours.mean():.1%} when it is listed first and {theirs.mean():.1%} when listed second, "
        "so something favours a side by its index",
    )
