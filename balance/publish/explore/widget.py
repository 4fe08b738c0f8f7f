"""The widget behind `explore`."""

import html
import shlex
import time
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import ipywidgets as widgets
import pandas as pd

from balance import messages, wording
from balance.analysis.choices.options import plays_as
from balance.analysis.evaluation import Evaluator
from balance.analysis.frames import share_frame
from balance.analysis.odds import odds_frame
from balance.contract.settings import plain
from balance.dice.choices import Player
from balance.engine.chances import best_play
from balance.engine.exact import Solver
from balance.engine.play import Play
from balance.engine.sampling.options import Sampling
from balance.engine.sampling.sampler import Job, Sampler
from balance.engine.sampling.tally import Tally
from balance.errors import BadInput
from balance.publish.charts import chart, svg
from balance.publish.drawing.colours import RED
from balance.publish.drawing.saving import Layouts
from balance.publish.explore import controls
from balance.subjects.grid import Grid, read_axes

# Seconds of a redraw that go to solving, and to sampling a mechanic or a whole game. Drawing takes the rest.
_SOLVING, _SAMPLING, _PLAYING = 0.15, 0.04, 0.4
_FIRST_SOLVING = 2.0
_REFINING = 10  # times as long
_MOST_POINTS = 500
_FIRST_GAMES, _MOST_GAMES = 10, 10**7


class ExploreWidget(widgets.HBox):
    """`controls` holds each setting's widget by its short name, and `frame` the table behind the chart."""

    def __init__(self, grid: Grid, sampling: Sampling, outcome: Any) -> None:
        self._subject = subject = grid.subject
        self._outcome, self._sampling = outcome, sampling
        # What these three have worked out serves the next redraw too.
        self._solver, self._sampler, self._layouts = Solver(), Sampler(sampling.seed, sampling.threads), Layouts()
        self._spread = tuple(axis for axis in grid.axes if len(axis.rows) > 1)
        starts = grid.values(next(iter(grid)))
        look = {"layout": widgets.Layout(width="97%", flex="none"), "style": {"description_width": "9.5em"}}
        self.controls: dict[str, Any] = {}
        groups = defaultdict(list)
        for setting in subject.settings.values():
            heading, name = controls.group_of(subject, setting)
            start = starts.get(setting.name, setting.default)
            made = controls.control(setting, start, name, "." not in setting.name, **look)
            self.controls[subject.short_name(setting)] = made
            groups[heading].append(made)

        self._starts = {name: each.value for name, each in self.controls.items()}
        ranged = [name for name, each in self.controls.items() if not isinstance(each, widgets.Text)]
        given = [column for axis in self._spread for column in axis.columns]
        options: list[tuple[str, Any]] = [(wording.listed(map(wording.words, given)), self._spread)] if given else []
        options += [("nothing", ()), *((wording.words(name), name) for name in ranged)]
        self.against = widgets.Dropdown(options=options, description="Chart against", **look)
        self.typed = widgets.Text(
            description="Or type settings", placeholder="name=3 name=1..6", continuous_update=False, **look
        )
        self.refine = widgets.Button(description="Play more games", layout={"display": "none", "flex": "none"})
        self.message, self.chart = widgets.HTML(), widgets.HTML()
        self.frame: pd.DataFrame | None = None

        panel = [self.against, self.typed, *controls.panel(groups)] if self.controls else []
        left = widgets.VBox(panel, layout={"flex": "1 1 24em", "max_width": "30em"})
        right = widgets.VBox([self.message, self.chart, self.refine], layout={"flex": "2 1 26em"})
        super().__init__([left, right], layout={"flex_flow": "row wrap", "align_items": "flex-start"})
        self.add_class("mathjax_ignore").add_class("tex2jax_ignore")
        for each in (*self.controls.values(), self.against, self.typed):
            each.observe(self._changed, "value")
        self.refine.on_click(lambda _: self.redraw(_REFINING, 2 * self._games()))
        self.redraw()

    def _changed(self, change: Any) -> None:
        if controls.value_of(change.owner, change.old) is not change.old:
            self.redraw()

    def redraw(self, patience: float = 1, least_games: int = 0) -> None:
        """A bad value leaves the last chart in place, dimmed, under its message."""
        try:
            with messages.quiet(self.frame is not None):
                self.frame = self._answer(self._grid(), patience, least_games)
                picture = svg(chart(self.frame, outcome=self._outcome), f"explore-{self.chart.model_id}", self._layouts)
        except BadInput as error:
            look = f"border-left: 4px solid {RED}; padding: 0.3em 0.7em; line-height: 1.4; white-space: pre-wrap"
            self.message.value = f'<div role="alert" style="{look}">{html.escape(str(error), quote=False)}</div>'
            self.chart.value = self.chart.value.replace("opacity: 1", "opacity: 0.3", 1)
            return
        self.message.value, self.chart.value = "", f'<div style="opacity: 1">{picture}</div>'
        self.refine.layout.display = None if self._games() else "none"

    def _games(self) -> int:
        return int(self.frame["games"].max()) if self.frame is not None and "games" in self.frame else 0

    def _grid(self) -> Grid:
        """What is typed overrides the menu of what to chart against, and both override a setting's own control."""
        subject, against = self._subject, self.against.value
        try:
            axes = read_axes(subject, shlex.split(self.typed.value))
        except ValueError as error:
            raise BadInput(str(error)) from None
        if isinstance(against, str):
            values = controls.charted_values(subject.setting(against), self.controls[against])
            against = read_axes(subject, {against: values})
        taken = {setting for axis in axes for setting in axis.settings if setting}
        axes += tuple(axis for axis in against if taken.isdisjoint(axis.settings))
        taken = {setting for axis in axes for setting in axis.settings if setting}
        changed = {}
        for name, widget in self.controls.items():
            setting, value = subject.setting(name), controls.value_of(widget, self._starts[name])
            widget.disabled = setting in taken
            if not widget.disabled and value not in ("", plain(setting.default)):
                changed[name] = [value]
        grid = Grid(subject, axes + read_axes(subject, changed))
        if len(grid) > _MOST_POINTS:
            raise BadInput(f"{len(grid):,} points are past the limit of {_MOST_POINTS} in a live chart. Use `sweep`.")
        return grid

    def _answer(self, grid: Grid, patience: float, least_games: int) -> pd.DataFrame:
        plays = {point: grid.play(point) for point in grid}

        def in_time(solver: Solver) -> Iterator[tuple[tuple[Any, ...], Play]]:
            deadline = time.thread_time() + (_FIRST_SOLVING if self.frame is None else patience * _SOLVING)
            for point, play in plays.items():
                left = deadline - time.thread_time()
                if plays_as(play, Player.BEST) and not plays_as(play, Player.LOOKAHEAD):
                    best_play(play)  # sampling would have to wait for it too
                solver.seconds, deadline = left, time.thread_time() + left
                yield point, play

        evaluator = Evaluator(self._sampling, solver=self._solver)
        exact = evaluator.exactly(lambda solver: odds_frame(grid, in_time(solver), solver))
        seconds = patience * (_PLAYING if self._subject.seats.on_table else _SAMPLING)
        return self._sampled(grid, plays, seconds, least_games) if exact is None else exact

    def _sampled(self, grid: Grid, plays: dict[tuple[Any, ...], Play], seconds: float, least: int) -> pd.DataFrame:
        """As many games as the time allows, the same number at each point, and the same ones as `sweep` plays."""
        self._sampler.runner(next(iter(plays.values())))  # compiling is not counted
        tallies = {point: Tally() for point in plays}
        began, played, goal = time.perf_counter(), 0, max(_FIRST_GAMES, least)
        while goal > played:
            jobs = (Job(play, goal - played, played, point) for point, play in plays.items())
            for job, tally in self._sampler.tallies(jobs):
                tallies[job.tag].add(tally)
            played, spent = goal, time.perf_counter() - began
            affordable = int(min(played * seconds / max(spent, 1e-6), 10 * played, _MOST_GAMES))
            goal = affordable - affordable % 10 ** (len(str(affordable)) - 1)
        rows = ((point, play, tallies[point]) for point, play in plays.items())
        return share_frame(grid, rows, "sweep", seed=self._sampler.seed)
