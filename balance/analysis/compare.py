"""What a change does to the score, on the same dice."""

import dataclasses
import re
from collections.abc import Mapping, Sequence
from typing import Annotated, Any

import pandas as pd

from balance import messages, wording
from balance.analysis import compare_verdict, trained
from balance.analysis.comparisons import Comparison, comparison_frame, condensed_differences
from balance.analysis.evaluation import Evaluator, default_games
from balance.analysis.evaluation.scores import Scored
from balance.analysis.frames import about_variants
from balance.contract.settings import plain, several, spelled
from balance.engine.play import Play
from balance.engine.score import Score, score_of
from balance.errors import BadInput, fold
from balance.interface import Argument, Shell
from balance.registry import name_of, plugins_in_force
from balance.subjects import Grid, Settings, Subject, open_grid
from balance.subjects.changed_code import is_change_of_code, with_plugins
from balance.subjects.grid import MOST_POINTS, read_axes

_SETTING = re.compile(r"[^=<>!]+=(?!=)")  # which an expression such as 2d6>=7 is not


@Shell(condensed=lambda frame: condensed_differences(frame, ["games_to_settle"] if len(frame) == 1 else []))
def compare(
    subject: Any,
    settings: Settings = None,
    *,
    changes: Annotated[
        Any,
        Argument("Changed settings, a variant's file, or a second subject.", "NAME=VALUE", repeats=True, flag="--with"),
    ] = None,
    outcome: Any = None,
    exact: Annotated[bool, Argument("Solve a mechanic instead of sampling it.")] = False,
    trained_play: bool = False,
    training_games: int | None = None,
    games: int | None = None,
    precision: float | None = None,
    seed: int | None = None,
    threads: int | None = None,
    **keywords: Any,
) -> pd.DataFrame:
    """What a change does to the score and to the game's length, on the same dice.

    $ balance compare duel/treasure --with black.fighters=5
    $ balance compare old.toml new.toml
    $ balance compare duel/treasure --with my_variant.py

    >>> balance.compare("duel/treasure", changes={"black.fighters": 5}, games=20_000, seed=1)
    """
    (settings, second), (changes, third) = subjects_apart(settings), subjects_apart(changes)
    grid = open_grid(subject, settings, keywords, option=trained.OPTION)
    plugins = [each for each in (*second, *third) if is_change_of_code(each, grid.subject)]
    others = [each for each in (*second, *third) if each not in plugins]
    variants = _changed(grid, others, changes, plugins)
    coach = trained.coach_for([grid.subject, variants.subject], keywords, trained_play, training_games)

    def judged(judge: Any) -> tuple[list[Comparison], Scored]:
        found = []
        for point in grid:
            base, kept = Scored.of(grid.play(point), outcome), _carried(grid, point, variants.subject)
            other = (_alike(base, grid.subject, variants.subject, kept | variants.values(v), outcome) for v in variants)
            for variant, difference in zip(variants, judge.differences(base, other)):
                place = wording.sentences(grid.place(point), variants.place(variant))
                found.append(Comparison(point, variant, difference, place))
        return found, base

    with Evaluator.read(games, precision, seed, threads, bool(exact), default_games(grid, variants)) as evaluator:
        versions = len(grid) * (len(variants) + 1)
        if coach and not exact:
            coach.plan(versions, grid.play(next(iter(grid))), evaluator)
        evaluator.expecting(versions, grid.subject)
        found, base = judged(evaluator)
        point = found[0].point
        changed = _carried(grid, point, variants.subject) | variants.values(found[0].change)
        if len(found) == 1 and base.score.is_contest and found[0].difference.change == (0, 0, 0, 0):
            (draws,) = evaluator.differences(_draws(base.play), [_draws(variants.subject.at(changed))])
            found = [found[0]._replace(difference=found[0].difference._replace(draws=draws))]
    if coach:
        with coach.at_work():
            untrained, (found, _) = found, judged(coach)

    shown = [number for number, column in enumerate(variants.columns) if column in variants.varying]
    labels = {f"with.{variants.columns[n]}": [each.change[n] for each in found] for n in shown}
    frame = comparison_frame(grid, labels, found, base.score, "compare", **evaluator.facts)
    words = [f"{name}={','.join(map(spelled, values[:8]))}" for name, values in variants.given().items()]
    change = wording.sentences(*(variants.subject.name for _ in others), *map(name_of, plugins), *words)
    if len(found) == 1:
        is_mirror = grid.subject.is_mirror(grid.values(point)) and variants.subject.is_mirror(changed)
        verdict = compare_verdict.of_one(found[0].difference, base.score, change, is_mirror, bool(coach))
    else:
        verdict = compare_verdict.of_several(found, base.score)
    frame.attrs["settings"] += labels
    frame.attrs |= {"changes": variants.given(), "change": change, "verdict": verdict}
    frame.attrs |= about_variants([each.record for each in variants.subject.variants], "changed_variants")
    if coach:
        frame["games_to_settle"] = float("nan")  # games alone do not narrow the luck of training
        before = [each.difference.change.value for each in untrained]
        trained.note_on(frame, coach, compare_verdict.of_training(untrained, found, base.score), "difference", before)
    elif (moved := next((each for each in found if each.difference.change.sign), None)) and base.score.is_contest:
        changed = _carried(grid, moved.point, variants.subject) | variants.values(moved.change)
        if _rearms_one_side(grid.subject, grid.values(moved.point), variants.subject, changed):
            frame.attrs["verdict"] += " The players have not adapted to the change: try --trained."
    return frame


def subjects_apart(given: Any) -> tuple[Any, list[Any]]:
    """The settings, and whatever among them names a subject."""
    settings, subjects = list[Any](), list[Any]()
    for each in several(given):
        is_word = isinstance(each, str) and _SETTING.match(each) and not each.lower().endswith((".toml", ".py"))
        (settings if is_word or isinstance(each, Mapping) else subjects).append(each)
    return settings, subjects


def _changed(grid: Grid, others: Sequence[Any], changes: Settings, plugins: Sequence[Any]) -> Grid:
    """The changed subject, and the grid of the changes to it."""
    for other in others:
        if isinstance(other, str) and other.strip("="):
            try:
                grid.subject.setting(other.rstrip("="))
            except BadInput:
                continue
            raise BadInput(f"{other}: this setting has no value. Write {other.rstrip('=')}=VALUE, with no spaces.")
    if len(others) > 1:
        raise BadInput(f"compare takes one second subject, not {len(others)}. Settings are written name=value.")
    changed = others[0] if others else grid.subject
    changed = with_plugins(changed, plugins, "--with", plugins_in_force()) if others or plugins else changed
    variants = Grid(changed, read_axes(changed, changes))
    if not (others or plugins or variants.axes):
        raise BadInput(
            "compare: nothing is changed. Give --with name=value (changes= in Python), a variant or a second scenario."
        )
    if (rows := len(grid) * len(variants)) > MOST_POINTS:
        raise BadInput(f"--with: {rows:,} comparisons are past the limit of {MOST_POINTS:,}. Give fewer values.")
    return variants


def _carried(grid: Grid, point: tuple[Any, ...], changed: Subject) -> dict[str, Any]:
    """The baseline's settings, which hold for the changed subject too."""
    values = grid.values(point)
    if changed is grid.subject:
        return values
    twins = {name: changed.setting(name) for name in values}
    return {twin.name: twin.read(plain(values[name]), name) for name, twin in twins.items()}


def _rearms_one_side(old: Subject, values: Mapping[str, Any], new: Subject, changed: Mapping[str, Any]) -> bool:
    """Whether a whole game with tactics to train differs in its weapons, or in the units of one side."""
    if not (old.seats.on_table and old.ruleset and old.ruleset.tactics):
        return False
    before, after = (
        {name: given.get(name, each.default) for name, each in subject.settings.items()}
        for subject, given in ((old, values), (new, changed))
    )
    paths = [name.split(".") for name in before | after if before.get(name) != after.get(name)]
    sides = {path[1] for path in paths if path[0] == "sides" and len(path) > 3}
    return len(sides) == 1 or any(path[0] == "weapons" for path in paths)


def _alike(base: Scored, baseline: Subject, subject: Subject, values: Mapping[str, Any], outcome: Any) -> Scored:
    """The changed point, scored for the same side as the baseline even if its file lists that side second."""
    changed = Scored.of(play := subject.at(values), outcome)
    ours, crossed = subject.seats.names[-1], zip(baseline.seats.names, reversed(subject.seats.names))
    is_second = any(fold(was) == fold(now) for was, now in crossed)  # the other side may have a new name
    if is_second and play.scenario and changed.score.title == "mean margin":
        messages.note(f"{play.name} lists {ours} second. Both margins are {ours}'s.")
        return changed._replace(sign=-1)
    if is_second and outcome is None and changed.score.worth:
        messages.note(f"{play.name} lists {ours} second. Both scores are {ours}'s.")
        worth = {word: 1 - each for word, each in changed.score.worth.items()}
        return Scored(play, dataclasses.replace(base.score, worth=worth))
    if changed.score.is_share != base.score.is_share:
        raise BadInput(
            f"{base.play.name} is scored by its {base.score.title} and {play.name} by its {changed.score.title}, "
            "which cannot be compared. Name one outcome of both with --outcome."
        )
    if changed.score.title != base.score.title:
        messages.note(f"This sets the {changed.score.title} in {play.name} against the {base.score.title}.")
    return changed


def _draws(play: Play) -> Scored:
    """The games in which the usual score is shared."""
    score = score_of(play)
    otherwise, undecided = (float(bool(each)) for each in (score.otherwise, score.undecided))
    return Scored(play, Score("chance of a draw", 0, dict.fromkeys(score.worth or (), 0.0), otherwise, undecided))
