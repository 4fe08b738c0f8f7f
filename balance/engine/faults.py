"""Says in plain words what went wrong in a rule."""

import traceback
from pathlib import Path

from balance.engine.compiler.layout import Unsupported
from balance.engine.play import Play
from balance.errors import BadInput

_TOOLKIT = tuple(str(Path(__file__).parents[1] / folder) for folder in ("dice", "engine"))


def rule_failed(play: Play, error: BaseException, seed: int | None = None, game: int | None = None) -> BadInput:
    """The error for an exception inside a rule, with its line and, if it was sampled, the game to replay."""
    frames = [each for each in traceback.extract_tb(error.__traceback__) if not each.filename.startswith(_TOOLKIT)]
    place = f"{Path(frames[-1].filename).name}, line {frames[-1].lineno}" if frames else play.name
    cause = str(error) if isinstance(error, BadInput) else f"{type(error).__name__}: {error}."
    replay = "" if game is None else f" It happens in game {game}; `replay` with --seed {seed} --game {game} shows it."
    return BadInput(f"{place}: {cause}{replay}")


def not_compiled(play: Play, error: Unsupported) -> str:
    """The note for a rule that runs in Python."""
    place = f"{Path(error.place[0]).name}, line {error.place[1]}" if error.place else play.name
    return f"{place}: this cannot be compiled, so it runs in Python, which is far slower. {error.reason}"
