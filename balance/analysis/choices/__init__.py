"""Which options of a rule's choices matter, and the whole strategy."""

from collections.abc import Callable
from typing import Annotated, Any

import numpy as np
import pandas as pd

from balance import messages, wording
from balance.analysis.choices import menu_verdict, verdict
from balance.analysis.choices.options import OptionUse, own_score, plays_as
from balance.analysis.choices.sampled import options_at_table, sampled_options
from balance.analysis.choices.solved import solved_options
from balance.analysis.choices.strategy import AFTER, BEFORE, tables_by_site
from balance.analysis.evaluation import Evaluator, default_games, looks_ahead
from balance.analysis.frames import about_grid, framed, grid_frame, spread, without
from balance.dice.choices import Player
from balance.engine.play import Play
from balance.errors import BadInput
from balance.interface import Argument, Shell
from balance.subjects import Grid, Settings, open_grid

_GAMES, _LOOKAHEAD_GAMES = 20_000, 500
_COLUMNS = ("choice", "option", "offered", "taken", "loss_if_banned", "ci_low", "ci_high", "games", "player", "remark")
_COUNTS = ("offered_low", "offered_high", "taken_low", "taken_high", "games_counted")
_MOST_SHOWN, _SHOWN = 60, 20  # rows of a strategy


def _condensed(frame: pd.DataFrame) -> pd.DataFrame:
    if "reached" not in frame:
        return without(frame, [*_COUNTS, *(name for name in ("player", "remark") if not frame[name].any())])
    is_one_offer = frame.groupby("choice")["options"].nunique().max() == 1
    frame = frame.drop(columns=["options"] * int(is_one_offer) + ["player"] * (not frame["player"].any()))
    if len(frame) <= _MOST_SHOWN:
        return frame
    shown = frame.loc[frame["reached"].nlargest(_SHOWN).index.sort_values()]
    more = f"These are the {_SHOWN} most reached of {len(frame):,} rows. Save them all with --out, or use --plot."
    shown.attrs["verdict"] = wording.sentences(more, frame.attrs["verdict"])
    return shown


@Shell(condensed=_condensed)
def choices(
    subject: Any,
    settings: Settings = None,
    *,
    states: Annotated[bool, Argument("Give the whole strategy instead: what is played in each state.")] = False,
    games: int | None = None,
    precision: float | None = None,
    seed: int | None = None,
    threads: int | None = None,
    **keywords: Any,
) -> pd.DataFrame:
    """Which options matter: how often each is offered and taken, and what its player loses if it is banned.

    $ balance choices crunchzap/skirmish
    $ balance choices game.py:pig goal=30 players=best
    $ balance choices game.py:pig goal=30 players=best --states --plot strategy.png

    >>> balance.choices("game.py:pig", goal=30, players="best")
    """
    grid = open_grid(subject, settings, keywords)
    with Evaluator.read(games, precision, seed, threads, default_games=usual_games(grid, _GAMES)) as evaluator:
        return strategy_table(grid) if states else option_table(grid, evaluator)


def usual_games(grid: Grid, otherwise: int) -> int:
    """How many to play at each point unless told. `lookahead` is thousands of times as slow as other players."""
    return min(_LOOKAHEAD_GAMES, default_games(grid)) if looks_ahead(grid) else otherwise


def _lineups(grid: Grid) -> set[tuple[Player, ...]]:
    """The kinds of player in the seats at each point."""
    lineups = set()
    for play in map(grid.play, grid):
        if play.scenario and not play.players.sites:
            raise BadInput(f"{play.name} has no choices to count. Have its `setup` make them with `Deployment.menu`.")
        if not play.players.sites:
            raise BadInput(f"{play.name} has no choices. Give a rule that calls `dice.choose(player, options)`.")
        lineups.add(play.players.kinds[: play.players.seats])
    return lineups


def option_table(grid: Grid, evaluator: Evaluator) -> pd.DataFrame:
    lineups, rows, findings, scores = _lineups(grid), [], {}, set()
    advance = evaluator.enter_context(messages.progress(len(grid), ""))
    for point in grid:
        play = grid.play(point)
        options = sorted(_options_at(play, evaluator, advance), key=lambda each: each.ban)
        findings[grid.place(point)] = (menu_verdict if play.scenario else verdict).judged(play, options)
        for each in options:
            site, offered, taken = str(play.players.sites[each.ban.site]), each.offered, each.taken
            player = grid.subject.seats.names[each.ban.player] if play.scenario else each.ban.player
            results = site, each.label, offered.value, taken.value, *each.loss, player, each.remark
            rows.append((*point, *results, offered.low, offered.high, taken.low, taken.high, taken.games))
        scores.add(own_score(play, 0).score)
    dearest = verdict.dearest(play, options) if len(grid) == 1 and not play.scenario else ()
    said = [*verdict.over_grid(findings), *dearest]
    caveat = verdict.caveat(lineups, is_sampled=bool(evaluator.facts))
    if grid.subject.seats.on_table and lineups == {(Player.USUAL, Player.USUAL)}:
        caveat = menu_verdict.CAVEAT
    percent = ["loss_if_banned", "ci_low", "ci_high"] if all(score.is_share for score in scores) else []
    frame = grid_frame(grid, rows, [*_COLUMNS, *_COUNTS], "choices", percent=percent, **evaluator.facts)
    frame.attrs |= {"findings": said, "caveat": caveat, "verdict": wording.sentences(*said, caveat)}
    return frame if evaluator.facts else frame.drop(columns=list(_COUNTS))


def _options_at(play: Play, evaluator: Evaluator, advance: Callable[[float], None]) -> list[OptionUse]:
    if play.scenario:
        return options_at_table(play, evaluator, advance)
    if not plays_as(play, Player.LOOKAHEAD):
        if plays_as(play, Player.BEST):  # which cannot play unless it is solved
            return solved_options(play, advance)
        if (options := evaluator.exactly(lambda _: solved_options(play, advance))) is not None:
            return options
        if evaluator.why_sampled:
            messages.note(f"{evaluator.why_sampled} So its choices are sampled.")
    return sampled_options(play, evaluator, advance)


def strategy_table(grid: Grid) -> pd.DataFrame:
    lineups, points, tables = _lineups(grid), [], []
    if grid.subject.seats.on_table:
        raise BadInput("--states: a whole game has too many to list. Leave it out, or watch one with `balance replay`.")
    if any(Player.LOOKAHEAD in each for each in lineups):
        raise BadInput("--states: `lookahead` tries games at random, so it has no fixed strategy. Use `best`.")
    for point in messages.tracked(grid, len(grid), "points"):
        for table in tables_by_site(grid.play(point), grid.columns):
            points.append(point)
            tables.append(table)
    if not tables:
        raise BadInput(f"--states: no choice comes up in {grid.subject.name} with these settings.")
    variables = list(dict.fromkeys(name for table in tables for name in table if name not in BEFORE + AFTER))
    results = {name: _joined(tables, name) for name in (*BEFORE, *variables, *AFTER)}
    numbers = np.repeat(np.arange(len(tables)), [len(table) for table in tables])
    settings = {name: spread(values, numbers) for name, values in zip(grid.columns, zip(*points))}
    offers = ["the options on offer"] * any(table["options"].nunique() > 1 for table in tables)
    said = f"What is played depends on {wording.shortlist([*variables, *offers]) or 'nothing in the game'}."
    if (results["probability"] < 1).any():
        said += " Where a state has several rows, the player picks among them at random."
    said = wording.sentences(said, verdict.caveat(lineups))
    return framed(settings, results, about_grid(grid, "choices"), percent=["probability"], verdict=said)


def _joined(tables: list[pd.DataFrame], name: str) -> pd.Series:
    """Empty where a table lacks it, and with whole numbers kept whole."""
    parts = [table[name] if name in table else pd.Series([None] * len(table), dtype=object) for table in tables]
    is_alike = len({part.dtype for part in parts}) == 1
    return pd.concat(parts if is_alike else [part.astype(object) for part in parts], ignore_index=True)
