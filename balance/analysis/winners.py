"""Tables whose outcome is the winner's number: how many seats each point has, and what each seat is worth."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from balance import wording
from balance.contract import NOBODY
from balance.engine.play import Play
from balance.engine.sampling.intervals import Estimate, joint_errors, wilson

_UNEVEN = "Where the seats have different players, this weighs the players too; `skill` tells the two apart."


def seats_of(play: Play) -> int:
    """0 unless its outcome is the winner's number."""
    return play.players.seats if play.players.returns_winner else 0


def with_seats(frame: pd.DataFrame, points: np.ndarray, seats: np.ndarray) -> pd.DataFrame:
    """Adds `seats` and a verdict to the `attrs` of a table of winners. Each row has its point's number and seats."""
    if frame.empty or not seats.all():
        return frame
    # The count is kept by as few settings as decide it, so that it stays small and outlives a filter.
    firsts = np.unique(points, return_index=True)[1]
    settings, counts = frame[frame.attrs["settings"]].iloc[firsts], pd.Series(seats[firsts])
    by = list(settings) if counts.nunique() > 1 else []
    for name in list(by):
        fewer = [each for each in by if each != name]
        by = fewer if counts.groupby(_keys(settings[fewer])).nunique().max() == 1 else by
    frame.attrs["seats"] = {"by": by, "counts": dict(zip(_keys(settings[by]).tolist(), counts.tolist()))}
    varying = [name for name in settings if settings[name].nunique(dropna=False) > 1]
    scores = SeatScores(frame, np.unique(points, return_inverse=True)[1], winners(frame["outcome"], seats), seats)
    is_uneven = any(re.search(r"\bplayer[_-]\d$", name, re.IGNORECASE) for name in settings)
    frame.attrs["verdict"] = wording.sentences(*scores.findings(settings[varying]), _UNEVEN * is_uneven)
    return frame


def seats_in(frame: pd.DataFrame, kept: Mapping[str, Any]) -> np.ndarray:
    """For each row, from what `with_seats` kept."""
    keys = _keys(frame[[name for name in kept["by"] if name in frame]])
    return pd.Series(keys).map(kept["counts"]).fillna(max(kept["counts"].values())).to_numpy(int)


def _keys(settings: pd.DataFrame) -> np.ndarray:
    columns = [settings[name].map(str).tolist() for name in settings]
    return np.array([",".join(row) for row in zip(*columns)] if columns else [""] * len(settings), object)


def winners(outcomes: pd.Series, seats: np.ndarray | int) -> np.ndarray:
    """Each row's winning seat, or `NOBODY` for a draw or a game that never ends."""
    numbers = pd.to_numeric(outcomes, errors="coerce").fillna(NOBODY).to_numpy(int)
    return np.where((numbers >= 0) & (numbers < seats), numbers, NOBODY)


class SeatScores:
    """Arrays with a row for each point and a column for each seat. A game that nobody wins is shared by all."""

    def __init__(self, frame: pd.DataFrame, points: np.ndarray, winner: np.ndarray, seats: np.ndarray) -> None:
        firsts = np.unique(points, return_index=True)[1]
        self.seats = seats[firsts]
        self.games = frame["games"].to_numpy(int)[firsts] if "games" in frame else np.zeros(len(firsts), int)
        shares = np.zeros((len(firsts), seats.max() + 1))
        np.add.at(shares, (points, winner), frame["probability"].to_numpy(float))
        wins, self.unwon, fair = shares[:, :NOBODY], shares[:, NOBODY], 1 / self.seats[:, None]
        self.values = np.where(np.arange(seats.max()) < self.seats[:, None], wins + self.unwon[:, None] * fair, np.nan)
        self.low = self.high = self.values
        if self.games.all():
            games, variance = self.games[:, None], wins + self.unwon[:, None] * fair**2 - self.values**2
            self.low, self.high = wilson(self.values * games, games, np.maximum(variance, 0) * games)

    def score(self, point: int, seat: int) -> Estimate:
        value, low, high = (each.item(point, seat) for each in (self.values, self.low, self.high))
        return Estimate(value, low, high, self.games.item(point))

    def ends(self, point: int) -> tuple[int, int]:
        """The seats with the least and the most."""
        values = self.values[point, : self.seats[point]].round(12)
        return int(values.argmin()), int(values.argmax())

    def favoured(self, point: int) -> list[int]:
        """The seats whose whole interval is above a fair share, the best first."""
        seats = self.seats.item(point)
        above = [seat for seat in range(seats) if self.score(point, seat).against(1 / seats) > 0]
        return sorted(above, key=lambda seat: -round(self.values.item(point, seat), 12))

    def claim(self, point: int = 0) -> str:
        seats, (least, most) = self.seats.item(point), self.ends(point)
        if favoured := self.favoured(point):
            # Of several seats, one is the likelier to stand out by luck.
            best = self.score(point, most).widened(joint_errors(seats if seats > 2 else 1))
            return f"The game {'favours' if best.against(1 / seats) > 0 else 'seems to favour'} {_players(favoured)}."
        if self.score(point, least).against(1 / seats) < 0:
            return f"No seat is clearly favoured, but player {least} gets less than a fair share."
        return "No seat is clearly favoured." if self.games[point] else "No seat is favoured."

    def findings(self, points: pd.DataFrame) -> list[str]:
        """The answer, and then its evidence. `points` has a row for each, with the settings that vary."""
        if len(self.seats) == 1:
            seats = self.seats.item(0)
            scores = [wording.share(self.score(0, seat)) for seat in range(seats)]
            fair, unwon = wording.percent(1 / seats), wording.percent(self.unwon.item(0))
            said = f"From player 0 on, the seats score {wording.listed(scores)}, where a fair share is {fair}."
            shared = f"Nobody wins {unwon} of games, and those are shared." if self.unwon[0] else ""
            return [self.claim(), said, shared]
        leaders = Counter(_players(self.favoured(point)[:1]) for point in range(len(self.seats)))
        nobody = "no seat clearly" if self.games.all() else "no seat"
        counts = [f"{who or nobody} in {count:,}" for who, count in leaders.most_common()]
        gaps = (np.nanmax(self.values, axis=1) - np.nanmin(self.values, axis=1)).round(12)
        said = f"Of {len(self.seats):,} cases, the game favours {wording.listed(counts)}."
        if len(leaders) == 1:
            said = f"In each of the {len(self.seats):,} cases, the game favours {next(iter(leaders)) or nobody}."
        if not np.ptp(gaps):
            return [said]
        ends = ("closest", int(gaps.argmin())), ("furthest apart", int(gaps.argmax()))
        return [said, *(f"The seats are {how} with {self._spread_at(point, points)}." for how, point in ends)]

    def _spread_at(self, point: int, points: pd.DataFrame) -> str:
        least, most = (wording.share(self.score(point, seat)) for seat in self.ends(point))
        place = wording.point(points, points.iloc[[point]].to_dict("split")["data"][0])
        return f"{place}: " + (f"each scores {most}" if least == most else f"they score from {least} to {most}")


def _players(seats: list[int]) -> str:
    return f"player{'s' * (len(seats) > 1)} {wording.listed(seats)}" if seats else ""
