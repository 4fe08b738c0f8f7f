"""What to measure at a point, and its value from exact odds or from a tally."""

import dataclasses
from typing import Any, NamedTuple

from balance.analysis.evaluation.gauges import ExactMean
from balance.engine.chances import solve
from balance.engine.exact import Solver
from balance.engine.play import Play
from balance.engine.sampling.intervals import Estimate, spread_of
from balance.engine.sampling.tally import Tally
from balance.engine.score import Score, score_of
from balance.errors import BadInput, fold
from balance.subjects import Subject


class Scored(NamedTuple):
    """A point and what to measure there. With a `sign` of -1 the score counts negatively."""

    play: Play
    score: Score
    sign: int = 1

    @classmethod
    def of(cls, play: Play, outcome: object = None) -> "Scored":
        return cls(play, score_of(play, outcome))

    def estimate(self, tally: Tally) -> Estimate:
        found = estimate(self.score, tally, len(self.play.shape.fields))
        return found if self.sign > 0 else found.negated

    def solved(self, solver: Solver) -> ExactMean:
        """Raises `NoExactOdds` where it can only be sampled."""
        odds = solve(self.play, solver)
        return ExactMean.of(odds, [self.sign * self.score.of(each) for each in odds])


def estimate(score: Score, tally: Tally, width: int) -> Estimate:
    """The mean score of a tally. `width` is the number of fields of an outcome."""
    games = tally.games - (tally.counts[None] if score.line >= width else 0)
    if not games:
        score.of(None)  # refuses, and says why
    total, squares = score.moments(tally, width)
    if score.is_share:
        return Estimate.share(total, games, squares)
    seen = [score.of(each) for each, count in tally.counts.items() if count] if score.line < width else [0]
    return Estimate.cautious(total / games, spread_of(total, squares, games), games, max(1, max(seen) - min(seen)) / 2)


def seat_scores(subject: Subject, play: Play, outcome: Any) -> tuple[Scored, Scored]:
    """How the force in the first seat is scored, and how the same is measured for the force in the second."""
    field = play.shape.fields[0]
    members = {"win": 0, "loss": 1} if play.players.returns_winner and play.players.seats == 2 else field.members
    if play.players.seats > 2:
        raise BadInput(
            f"{play.name} has {play.players.seats} players, and forces meet in pairs. Use `balance compare`."
        )
    if play.shape.is_tuple or not (field.kind is bool or {"win", "loss"} <= members.keys()):
        raise BadInput(f"{play.name} does not say who wins. Give a rule that returns a bool or a Contest.")
    win, loss = members.get("win", 1), members.get("loss", 0)
    if outcome is not None and fold(str(outcome)) in ("win", "loss"):
        word = win if fold(str(outcome)) == "win" else loss
        outcome = field.labels.get(word, word)
    score = score_of(play, outcome)
    if score.line:
        name = play.measures[score.line - 1].name
        if name.startswith(tuple(f"{side}." for side in subject.seats.names)):
            raise BadInput(
                f"--outcome {name}: this is counted for one seat, and here the forces change seats. "
                "Give win, loss or margin, or use `balance compare`."
            )
        return Scored(play, score), Scored(play, score, -1 if name == "margin" else 1)
    worth = dict(score.worth or {})
    if outcome is None:  # a game that never ends is a draw, even where the rule only says yes or no
        worth, score = {win: 1.0, loss: 0.0}, dataclasses.replace(score, title="score", undecided=0.5)
    elif worth.keys() & {win, loss}:
        score = dataclasses.replace(score, title=f"chance of a {'win' if win in worth else 'loss'}")
    swapped = {{win: loss, loss: win}.get(word, word): each for word, each in worth.items()}
    first, second = (Scored(play, dataclasses.replace(score, worth=each)) for each in (worth, swapped))
    return first, second
