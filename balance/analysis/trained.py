"""`--trained`: reading the option, and saying whether it changes an answer. `train.coach` does the training."""

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import pandas as pd

from balance import wording
from balance.contract.settings import Setting
from balance.engine.sampling.intervals import Estimate, Z, joint_errors
from balance.errors import BadInput
from balance.subjects import Subject

if TYPE_CHECKING:
    from balance.analysis.train.coach import Coach

OPTION = "trained"  # among a command's keywords, since a subject's own setting may have the name
_USUAL_GAMES = 300_000
_GAMES = Setting("training_games", int, low=4000, high=10**9)
_ASKED = Setting(OPTION, bool)


def is_asked(option: object, trained_play: object, games: object) -> bool:
    asked = any(_ASKED.read(each, "--trained") for each in (option, trained_play) if each is not None)
    if games is not None and not asked:
        raise BadInput("--training-games goes with --trained. Add that, or leave it out.")
    return asked


def coach_for(
    subjects: Sequence[Subject], keywords: Mapping[str, Any], trained_play: object, games: object
) -> "Coach | None":
    """None unless trained play is asked for."""
    is_ours = OPTION in keywords and not subjects[0].matches(OPTION)
    if not is_asked(keywords[OPTION] if is_ours else None, trained_play, games):
        return None
    from balance.analysis.train.coach import Coach  # which other questions need not wait for

    return Coach(subjects, _GAMES.read(_USUAL_GAMES if games is None else games, "--training-games"))


def moved(before: Sequence[Estimate], after: Sequence[Estimate]) -> list[int]:
    """The places of the estimates that training clearly moves, furthest first. It allows for there being many."""
    stretch = joint_errors(len(before)) / Z
    gaps = {n: abs(new.value - old.value) for n, (old, new) in enumerate(zip(before, after))}
    clear = [n for n, gap in gaps.items() if gap > stretch * math.hypot(before[n].margin, after[n].margin)]
    return sorted(clear, key=lambda n: -gaps[n])


def furthest(before: Sequence[Estimate], after: Sequence[Estimate]) -> int:
    """Of equals, not one that cannot move, such as the price that sets the scale."""
    return max(range(len(before)), key=lambda n: (abs(after[n].value - before[n].value), before[n].margin))


def finding(what: str, before: str, after: str, changed: int) -> str:
    """`what` moves most, such as `the score of red`, of the figures that have clearly `changed`."""
    if not changed:
        return f"Training does not clearly change the answer: without it, {what} is {before}."
    more = f" It also moves {wording.counted(changed - 1, 'other figure')}." * (changed > 1)
    return f"Training changes the answer: {what} is {after} with it, and {before} without.{more}"


def of_estimates(
    names: Sequence[str], before: Sequence[Estimate], after: Sequence[Estimate], is_share: bool
) -> tuple[bool, str]:
    """Whether training changes any of these named figures, and that in words."""
    places = moved(before, after)
    most = places[0] if places else furthest(before, after)
    old, new = (wording.estimated(each[most], is_share) for each in (before, after))
    return bool(places), finding(names[most], old, new, len(places))


def note_on(
    frame: pd.DataFrame, coach: "Coach", finding: tuple[bool, str], column: str, before: Sequence[float]
) -> None:
    """Give the frame a column of the `untrained_` values, and its verdict the finding, which leads if it is news."""
    (differs, said), about = finding, frame.attrs
    frame[f"untrained_{column}"] = before
    about[OPTION] = {"games": coach.games, "trainings": coach.trainings, "changes_the_answer": differs}
    about["percent"] = [*about["percent"], *[f"untrained_{column}"] * (column in about["percent"])]
    about["verdict"] = wording.sentences(*([said, about["verdict"]] if differs else [about["verdict"], said]))
