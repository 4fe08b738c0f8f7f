"""The chart of `skill`: what each player scores against the weaker ones."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from balance import wording
from balance.dice.choices import Player
from balance.messages import printable
from balance.publish.charts import grids
from balance.publish.charts.rankings import bars
from balance.publish.drawing import style
from balance.publish.drawing.colours import BLUE, GREEN, GREY, ORANGE, SKY
from balance.publish.reading import Reading, grouped
from balance.publish.reading.measure import Measure

_RUNGS = {each.name.lower(): int(each) for each in Player}
_COLOURS = dict(zip(_RUNGS, (GREY, ORANGE, SKY, BLUE), strict=True))


def ladder(ax: Axes, reading: Reading) -> str:
    frame = reading.frame.assign(opponent=reading.frame["opponent"].fillna(""))
    ours, theirs = (frame[name].map(_RUNGS).fillna(-1) for name in ("player", "opponent"))
    seats = frame.filter(regex=r"^seat_\d$").notna().sum(axis=1)
    frame = frame.assign(seats=seats).iloc[order := np.lexsort((theirs, -ours))]
    if (upwards := ours > theirs).any():  # the rest only mirror them
        frame = frame[upwards.to_numpy()[order]]
    score = Measure.in_column(frame, "score", reading.is_share("score"), printable(reading.about.score))
    reading.rows_played_apart = True
    if frame["opponent"].any():
        several = ", with the opponent in all the others" if seats.max() > 2 else ""
        reading.remarks.append(f"Each score is the mean over the seats{several}")
    return _over_grid(ax, reading, frame, score) if reading.varying else _at_one_point(ax, reading, frame, score)


def _at_one_point(ax: Axes, reading: Reading, frame: pd.DataFrame, score: Measure) -> str:
    players, opponents = frame["player"].map(printable).tolist(), frame["opponent"].map(printable).tolist()
    names = [" against ".join(filter(None, pair)) for pair in zip(players, opponents)]
    texts, colours = list(map(score.said, score.values)), [_COLOURS.get(each, GREEN) for each in players]
    bars(ax, reading, names, score, texts, colours)
    if not opponents[0]:
        last = f", and with {players[-1]} play {texts[-1]}" if players[1:] else ""
        return f"With {players[0]} play the {score.name} is {texts[0]}{last}"
    if score.share and (seats := frame["seats"].max()):
        style.mark_fair_bars(ax, 1 / seats)
        reading.remarks.append("The dashed line is a fair share")
    scores = [f"{text} against {them}" for us, them, text in zip(players, opponents, texts) if us == players[0]]
    return f"{wording.capital(players[0])} play scores {wording.listed(scores[:2])}"


def _over_grid(ax: Axes, reading: Reading, frame: pd.DataFrame, score: Measure) -> str:
    """A line for each player or, in a contest, for each opponent of the strongest that plays at every point."""
    rows, lines = np.arange(len(frame)), "player"
    if frame["opponent"].any():
        points = frame.drop_duplicates([*reading.varying, "player"]).groupby("player", sort=False).size()
        rows, lines = np.flatnonzero(frame["player"] == points.idxmax()), "opponent"
        score.name = f"score of {printable(points.idxmax())} play"
        score.sides = ("win", "loss") if score.share and (frame["seats"] == 2).all() else None
    frame, score = frame.iloc[rows].reset_index(drop=True), score.at(rows)
    first = np.flatnonzero(frame[lines] == frame[lines].iloc[0])
    told = score.at(first)
    name = printable(frame[lines].iloc[0])
    told.name += f" with {name} play" if lines == "player" else f" against {name}"
    points = frame[reading.varying].iloc[first]
    if len(reading.varying) > 1:
        return grids.measure(ax, reading, points, told)
    column = frame[lines].map(printable)
    series = [(each, np.flatnonzero(column == each), score, _COLOURS.get(each, GREEN)) for each in column.unique()]
    drawn = grids.lines(ax, reading, frame[reading.varying[0]], series, score.name)
    style.legend(ax, drawn, list(column.unique()), "Player" if lines == "player" else "Against")
    if not told.values[1:].size:
        return f"The {told.name} is {told.said(told.values[0])}"
    order = grouped(points, reading.varying)[1]
    return grids.headline(points.iloc[order], told.at(order))
