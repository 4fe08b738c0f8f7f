"""One game, told roll by roll and drawn turn by turn."""

import os
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from balance import messages, wording
from balance.contract.settings import Setting
from balance.engine.replay.story import tell
from balance.engine.sampling.options import Sampling, read_seed
from balance.errors import BadInput, choose
from balance.files import PICTURES, destination, ending, write_text
from balance.interface import Argument, Shell
from balance.publish.replay.game_search import KINDS, find_game
from balance.publish.replay.moments import Moment, moments_of
from balance.subjects import Grid, Settings, Subject, open_grid
from balance.version import __version__

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_USUALLY_SEARCHED, _MOST_SEARCHED = 2000, 1_000_000
_GAME = Setting("game", int, low=0)
_SEARCHED = Setting("games", int, low=1, high=_MOST_SEARCHED)


class Replay:
    """`str()` gives the narration, and `row` is the game's row in the run with the same seed.

    A notebook shows it as a picture with a slider. `reason` says why it was picked, if it was searched for.
    """

    def __init__(self, grid: Grid, seed: int, game: int, reason: str = "") -> None:
        self.seed, self.game, self.reason = seed, game, reason
        self._grid, self._play = grid, grid.play(next(iter(grid)))
        self._subject = grid.subject
        self._story = tell(self._play, self.seed, self.game)
        self.row = self._story.row

    def __str__(self) -> str:
        return "\n".join([*map(str, self._story.lines), self._story.failure]).rstrip()

    __repr__ = __str__

    def fragment(self) -> str:
        """HTML to put inside a page. It brings its own style and script, and several can share a page."""
        from balance.publish.replay.page import fragment

        return fragment(self._play, self._moments, self._subject.title, self._caption())

    _repr_html_ = fragment

    def html(self) -> str:
        """A whole page, which needs no network."""
        from balance.publish.pages import render

        return render("page.html", title=f"{self._subject.title}: game {self.game}", body=self.fragment())

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """The table at the end of the game, with the ground that each figure covered."""
        from balance.publish.charts.maps import final_table
        from balance.publish.drawing import style

        if not (scenario := self._play.scenario):
            raise _no_table(self._subject, "plot")
        figures = self._play.arguments[0].figures
        with style.drawing(ax) as ax:
            headline = final_table(ax, scenario, figures, self._moments, self.row.get("outcome"))
            style.heading(ax, headline, f"{self._subject.title}. {self._caption()}")
        return ax

    def save(self, path: str | os.PathLike[str]) -> None:
        """As a page (.html), the narration (.txt) or the final table (.png or .svg)."""
        path = _destination(path, self._subject)
        if ending(path) in PICTURES:
            from balance.publish.drawing import saving, style

            saving.save(self.plot(style.new_axes()), path)
        else:
            write_text(path, f"{self}\n" if ending(path) == ".txt" else self.html())

    @cached_property
    def _moments(self) -> list[Moment]:
        return moments_of(self._play, self.seed, self.game)

    def _caption(self) -> str:
        given = self._grid.given()
        settings = f", with {wording.point(given, (values[0] for values in given.values()))}" if given else ""
        return f"Game {self.game} of seed {self.seed}{settings} (balance {__version__}). {self.reason}".strip()


def _in_shell(out: Path | None = None, **given: Any) -> Replay | None:
    told = replay(out=out, **given)
    if out:
        messages.note(f"Wrote {out}")
    return None if out else told


@Shell(_in_shell)
def replay(
    subject: Any,
    settings: Settings = None,
    *,
    seed: int | None = None,
    game: Annotated[int | None, Argument("Which game of the run with this seed. Default: 0, the first.", "K")] = None,
    find: Annotated[
        str | None, Argument("Pick the typical game, the longest or the biggest comeback.", "typical|longest|comeback")
    ] = None,
    games: Annotated[int | None, Argument("How many games `find` searches. Default: 2000.", "N")] = None,
    threads: int | None = None,
    out: Annotated[
        str | os.PathLike[str] | None,
        Argument("Save a page with a slider (.html), text (.txt) or the end (.png, .svg).", "FILE"),
    ] = None,
    **keywords: Any,
) -> Replay:
    """One game of a run, told roll by roll or drawn turn by turn.

    $ balance replay duel/treasure --seed 1 --game 17
    $ balance replay duel/treasure --find comeback --out comeback.html

    >>> balance.replay("duel/treasure", seed=1, game=17)
    """
    grid = open_grid(subject, settings, keywords)
    grid.only_point("replay")
    if out is not None:
        _destination(out, grid.subject)
    told = pick_replay(grid, seed, game, find, games, threads)
    if out is not None:
        told.save(out)
    return told


def replay_of_run(grid: Grid, seed: int, game: int | None, find: str | None, games: int, threads: int) -> Replay:
    """`find` searches the run's own games, or as many of them as it can."""
    most = _MOST_SEARCHED if grid.subject.seats.on_table else _USUALLY_SEARCHED
    return pick_replay(grid, seed, game, find, None if find is None else min(games, most), threads)


def pick_replay(grid: Grid, seed: Any, game: Any, find: Any, games: Any, threads: Any) -> Replay:
    if find is None:
        if games is not None:
            raise BadInput("--games says how many games --find searches. Give --find too, or --game K for one game.")
        number = _GAME.read(0 if game is None else game, "--game")
        if seed is None and game is not None:
            messages.note(
                f"With no --seed, this is game {number} of a new run. "
                "To see a game of an earlier run, give that run's seed and settings."
            )
        return Replay(grid, read_seed(seed), number)
    if game is not None:
        raise BadInput("--find and --game both say which game to tell. Give one of them.")
    kind = choose(find, KINDS, "--find", "kind of game")
    searched = _SEARCHED.read(_USUALLY_SEARCHED if games is None else games, "--games")
    sampling = Sampling.read(searched, None, seed, threads)
    number, reason = find_game(grid, kind, sampling)
    messages.note(f"{reason} To see it again, give --seed {sampling.seed} --game {number}.")
    return Replay(grid, sampling.seed, number, reason)


def _destination(given: Any, subject: Subject) -> Path:
    path = destination(given, "--out", (".html", ".htm", ".txt", *PICTURES))
    if ending(path) in PICTURES and not subject.seats.on_table:
        raise _no_table(subject, f"--out {path}")
    return path


def _no_table(subject: Subject, place: str) -> BadInput:
    return BadInput(f"{place}: {subject.name} is not played on a table, so there is none to draw. Use .html or .txt.")
