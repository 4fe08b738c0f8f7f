"""One game, told roll by roll."""

from typing import Any

from balance.contract.settings import Setting
from balance.engine.effort import read_seed
from balance.engine.play import Play
from balance.engine.story import tell
from balance.subjects import Settings, open_grid

_GAME = Setting("game", int, low=0)


class Replay:
    """`str()` gives the narration, and `row` is the game's row in the run with the same seed."""

    def __init__(self, play: Play, seed: int, game: int) -> None:
        self.seed, self.game = seed, _GAME.read(game, "--game")
        self._story = tell(play, self.seed, self.game)
        self.row = self._story.row

    def __str__(self) -> str:
        return "\n".join([*map(str, self._story.lines), self._story.failure]).rstrip()

    __repr__ = __str__


def replay(
    subject: Any, settings: Settings = None, *, seed: int | None = None, game: int = 0, **keywords: Any
) -> Replay:
    """Game number `game` of the run with this seed and these settings."""
    grid = open_grid(subject, settings, keywords)
    return Replay(grid.play(grid.only_point("replay")), read_seed(seed), game)
