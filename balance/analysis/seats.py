"""The score of a contest, as each of its two seats sees it."""

import dataclasses
from typing import Any

from balance.analysis.scoring import Scored
from balance.engine.play import Play
from balance.engine.score import score_of
from balance.errors import BadInput, fold
from balance.subjects import Subject


def seat_scores(subject: Subject, play: Play, outcome: Any) -> tuple[Scored, Scored]:
    """How the force in the first seat is scored, and how the same is measured for the force in the second."""
    field = play.shape.fields[0]
    members = field.members
    if play.shape.is_tuple or not (field.kind is bool or {"win", "loss"} <= members.keys()):
        raise BadInput(f"{play.name} does not say who wins. Give a rule that returns a bool or a Contest.")
    win, loss = members.get("win", 1), members.get("loss", 0)
    if outcome is not None and fold(str(outcome)) in ("win", "loss"):
        outcome = field.labels[win if fold(str(outcome)) == "win" else loss]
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
