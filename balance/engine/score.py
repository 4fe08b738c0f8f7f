"""A subject's score: one number for each game, whose mean is compared and tuned."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from balance.contract.settings import spelled
from balance.engine.outcomes import UNDECIDED_NAME, Outcome
from balance.engine.play import Play
from balance.engine.sampling.tally import Batch, Tally
from balance.errors import BadInput, choose, fold


@dataclass(frozen=True)
class Score:
    """The worth of line `line` of a game's columns: by `worth` and `otherwise`, or the number itself."""

    title: str  # in words, such as "score of black" or "chance of routed"
    line: int
    worth: Mapping[int, float] | None = field(default=None, hash=False)
    otherwise: float = 0.0
    undecided: float | None = None

    @property
    def is_share(self) -> bool:
        """Whether it lies between 0 and 1, and reads best as a percentage."""
        return self.worth is not None

    @property
    def is_contest(self) -> bool:
        """Whether it is the first seat's share of a contest, in which a game that nobody wins counts a half."""
        return self.undecided == 0.5

    def of(self, outcome: Outcome) -> float:
        if outcome is None:
            if self.undecided is None:
                raise BadInput(f"The {self.title} has no value, since some games never end. Score --outcome undecided.")
            return self.undecided
        return outcome[self.line] if self.worth is None else self.worth.get(outcome[self.line], self.otherwise)

    def each(self, batch: Batch) -> np.ndarray:
        words = batch.columns[self.line]
        scores = words.astype(float) if self.worth is None else np.full(len(words), self.otherwise)
        for word, worth in (self.worth or {}).items():
            scores[words == word] = worth
        if batch.undecided:
            scores[batch.undecided] = self.of(None)
        return scores

    def moments(self, tally: Tally, width: int) -> tuple[float, float]:
        """The sum of the scores, and of their squares. `width` is the number of fields of an outcome."""
        if self.line >= width:
            return tally.sums[self.line - width], tally.squares[self.line - width]
        scores = [(self.of(outcome), count) for outcome, count in tally.counts.items()]
        return sum(score * count for score, count in scores), sum(score * score * count for score, count in scores)


def score_of_seat(seat: int, seats: int) -> Score:
    """Where the outcome is the winner's number. A game that nobody wins is shared."""
    return Score(
        f"score of player {seat}", 0, {each: float(each == seat) for each in range(seats)}, 1 / seats, 1 / seats
    )


def score_of(play: Play, outcome: object = None) -> Score:
    """The usual score or, with `outcome`, the chance of that outcome or the mean of that field."""
    first, single = play.shape.fields[0], not play.shape.is_tuple
    members = first.members
    if outcome is None and play.players.returns_winner:
        return score_of_seat(0, play.players.seats)
    if outcome is None and single:
        if "win" in members and "loss" in members:
            title = f"score of {first.labels[members['win']]}" if play.scenario else "score"
            return Score(title, 0, {members["win"]: 1.0, members["loss"]: 0.0}, 0.5, 0.5)
        if first.kind is bool:
            return Score("chance of yes", 0, {1: 1.0}, 0.0, 0.0)
        if first.kind is int:
            return Score("mean", 0)

    scores = {UNDECIDED_NAME: Score("chance of no end", 0, {}, 0.0, 1.0)}
    for line, each in enumerate([*play.shape.fields, *play.measures]):
        if line < len(play.shape.fields):
            for word, label in each.labels.items():
                name = spelled(label) if single else f"{each.name}.{spelled(label)}"
                scores[name] = Score(f"chance of {name}", line, {word: 1.0}, 0.0, 0.0)
        if each.kind is bool and (line or not single):
            scores[each.name] = Score(f"chance of {each.name}", line, {1: 1.0}, 0.0, 0.0)
        elif not each.labels:
            scores[each.name] = Score(f"mean {each.name}", line)
    if play.players.returns_winner:
        seats = range(play.players.seats)
        scores |= {f"player_{seat}": Score(f"chance of player {seat}", 0, {seat: 1.0}, 0.0, 0.0) for seat in seats}
        scores["draw"] = Score("chance of draw", 0, dict.fromkeys(seats, 0.0), 1.0, 0.0)
    if outcome is None:
        names = ", ".join(reversed(scores))
        raise BadInput(f"{play.name} has no single score. Say what to score with --outcome: one of {names}.")
    typed = spelled(outcome).strip()
    if single and first.kind is int and typed.removeprefix("-").isdecimal() and len(typed) < 19:
        return Score(f"chance of {typed}", 0, {int(typed): 1.0}, 0.0, 0.0)
    typed = {"yes": "true", "no": "false"}.get(fold(typed), typed) if first.kind is bool else typed
    typed = typed.replace(" ", "_") if play.players.returns_winner else typed
    return scores[choose(typed, scores, "--outcome", "outcome")]
