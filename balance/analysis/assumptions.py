"""Which of the rules that the author did not write down move the result most."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd

from balance import messages, wording
from balance.analysis.comparisons import Comparison, comparison_frame, condensed_differences
from balance.analysis.evaluation import Evaluator
from balance.analysis.evaluation.paired import Difference
from balance.analysis.evaluation.scores import Scored
from balance.contract.settings import REQUIRED, Setting, class_form, plain, spelled
from balance.engine.play import Play
from balance.engine.sampling.intervals import Estimate, joint_errors
from balance.errors import BadInput
from balance.interface import Shell
from balance.subjects import Grid, Settings, Subject, open_grid

_DEFAULT_GAMES = 10_000
_MARKS = ("inferred", "assumed")
_NUDGE = 0.25  # of a number that lists no alternatives


class Alternative(NamedTuple):
    setting: Setting
    present: Any
    value: Any


@Shell(condensed=lambda frame: condensed_differences(frame, ["verdict", "games_to_settle", "present", "turns_rank"]))
def assumptions(
    subject: Any,
    settings: Settings = None,
    *,
    outcome: Any = None,
    games: int | None = None,
    precision: float | None = None,
    seed: int | None = None,
    threads: int | None = None,
    **keywords: Any,
) -> pd.DataFrame:
    """Which house rules move the score most.

    It tries the alternatives of each inferred and assumed setting, one at a time, and ranks them by their effect.

    $ balance assumptions duel/treasure black.fighters=5

    >>> balance.assumptions("duel/treasure", {"black.fighters": 5}, games=5000, seed=1)
    """
    grid = open_grid(subject, settings, keywords)
    skipped: dict[str, str] = {}
    found: list[Comparison] = []  # at each point, the largest effect first
    with Evaluator.read(games, precision, seed, threads, default_games=_DEFAULT_GAMES) as evaluator:
        for number, point in enumerate(grid):
            base, values = Scored.of(grid.play(point), outcome), grid.values(point)
            listed = _listed(grid.subject, values, skipped)
            if number == 0:
                evaluator.expecting(len(grid) * (len(listed) + 1), grid.subject)
            playable, plays = itertools.tee(_set_up(grid.subject, values, listed, skipped))
            differences = evaluator.differences(base, (Scored.of(play, outcome) for _, play in plays))
            place = grid.place(point)
            here = (Comparison(point, each, difference, place) for difference, (each, _) in zip(differences, playable))
            found += sorted(here, key=lambda each: _sizes(each.difference), reverse=True)

    tried: list[Alternative] = [each.change for each in found]
    names = [grid.subject.short_name(each.setting) for each in tried]
    labels = {"setting": names, "value": [plain(each.value) for each in tried]}
    frame = comparison_frame(grid, labels, found, base.score, "assumptions", **evaluator.facts)
    frame = frame.rename(columns={name: f"setting.{name}" for name in ("present", "mark")})
    frame["present"] = pd.Series([plain(each.present) for each in tried], dtype=object)
    frame["mark"] = [each.setting.mark for each in tried]
    if "turns_difference" in frame:
        points = pd.Series([each.point for each in found], dtype=object)
        by_point = frame["turns_difference"].abs().groupby(points, sort=False)
        frame["turns_rank"] = by_point.rank(method="min", ascending=False).astype(int)
    left_out = f"Not tried: {wording.shortlist(skipped, 4)}." if skipped else ""
    frame.attrs |= {
        "settings": list(frame.columns[: len(grid.columns)]),
        "skipped": skipped,
        "verdict": wording.sentences(_verdict(grid, found, base), left_out),
    }
    return frame


def alternatives(setting: Setting, present: Any, usual: Any = None) -> list[Any]:
    """The other values worth trying. `usual`, the ruleset's own value, is one of them once it has been replaced."""
    others = list(setting.alternatives or setting.choices or _neighbours(setting, present))
    if usual is not None and usual is not REQUIRED:
        others.append(usual)
    return [each for each in dict.fromkeys(others) if each != present]


def _neighbours(setting: Setting, present: Any) -> list[Any]:
    if present is None or isinstance(present, str) or setting.kind not in (int, float):
        return []
    low = setting.low if setting.low is not None else 0 if present >= 0 else 2 * present
    high = setting.bounds[1]
    if setting.kind is int:
        step = max(1, round(abs(present) * _NUDGE))
    else:
        step = abs(present) * _NUDGE or min(1.0, (high - low) * _NUDGE)
    return [setting.kind(min(max(round(present + way * step, 12), low), high)) for way in (-1, 1)]


def _listed(subject: Subject, values: Mapping[str, Any], skipped: dict[str, str]) -> list[Alternative]:
    declared = class_form(subject.ruleset.rules).settings if subject.ruleset else {}
    listed = []
    for name, setting in subject.settings.items():
        if setting.mark in _MARKS:
            present, short = values.get(name, setting.default), subject.short_name(setting)
            usual = declared.get(name.removeprefix("rules."), setting) if name.startswith("rules.") else setting
            others = alternatives(setting, present, usual.default)
            listed += [Alternative(setting, present, other) for other in others]
            if not others:
                _skip(skipped, short, "it lists no alternatives, and none follows from its value.")
    return listed


def _set_up(
    subject: Subject, values: Mapping[str, Any], listed: Sequence[Alternative], skipped: dict[str, str]
) -> Iterator[tuple[Alternative, Play]]:
    for setting, present, other in listed:
        try:
            value = setting.read(other, setting.name)
            yield Alternative(setting, present, value), subject.at({**values, setting.name: value})
        except BadInput as error:
            _skip(skipped, f"{subject.short_name(setting)}={spelled(other)}", str(error))


def _skip(skipped: dict[str, str], name: str, reason: str) -> None:
    skipped[name] = reason
    messages.note(f"{name} was not tried: {reason}")


def _sizes(found: Difference) -> tuple[float, float]:
    return abs(found.change.value), abs(found.turns.change.value) if found.turns else 0.0


def _label(grid: Grid, found: Comparison) -> str:
    change = f"{grid.subject.short_name(found.change.setting)}={spelled(found.change.value)}"
    return f"{change} at {found.place}" if found.place else change


def _verdict(grid: Grid, findings: Sequence[Comparison], base: Scored) -> str:
    if not findings:
        return f"{base.play.name} has no alternative to try. Only settings marked as inferred or assumed have them."
    # A change to one side's force would outweigh any rule, and says nothing about the rules.
    shared = [each for each in findings if grid.subject.seats.seat_of(each.change.setting.name) is None]
    rules = [(_label(grid, each), each.difference) for each in shared or findings]
    aside = len(findings) - len(rules)
    lengths = [(label, found.turns.change) for label, found in rules if found.turns]
    said = [_on_score(rules, base), _on_length(lengths)]
    only_length_moves = lengths and _clear(lengths) and not _clear([(label, found.change) for label, found in rules])
    return wording.sentences(
        *(said[::-1] if only_length_moves else said),
        f"The table also has {wording.counted(aside, 'change')} to one side alone." if aside else "",
    )


def _clear(changes: Sequence[tuple[str, Estimate]]) -> list[tuple[str, Estimate]]:
    """The changes that luck would rarely give even in this many tries, largest first."""
    errors = joint_errors(len(changes))
    clear = [(label, change) for label, change in changes if change.widened(errors).sign]
    return sorted(clear, key=lambda each: -abs(each[1].value))


def _on_score(rules: Sequence[tuple[str, Difference]], base: Scored) -> str:
    title, is_share = base.score.title, base.score.is_share
    tried = f"Of {wording.counted(len(rules), 'alternative')} to the rules"
    if clear := _clear([(label, found.change) for label, found in rules]):
        label, change = clear[0]
        moves = ("clearly " if change.games else "") + ("moves" if len(clear) == 1 else "move")
        return (
            f"{tried}, {len(clear):,} {moves} the {title}. Settle {label.partition('=')[0]} first: {label} "
            f"{'raises' if change.sign > 0 else 'lowers'} it most, by {wording.shift(change, is_share)}."
        )
    widest = max((found.change for _, found in rules), key=lambda each: abs(each.value) + each.margin)
    most = wording.gap(abs(widest.value) + widest.margin, is_share, wording.decimals(widest, is_share))
    said = f"clearly moves the {title}, and none is likely to move it by more than {most}"
    is_even = base.score.is_contest and all(abs(found.base - 0.5) <= widest.margin for _, found in rules)
    return wording.sentences(
        f"{tried}, none {said if widest.games else f'moves the {title} at all'}.",
        "If the sides are alike, a rule helps both alike, so try uneven ones too." if is_even else "",
    )


def _on_length(changes: Sequence[tuple[str, Estimate]]) -> str:
    if not changes:
        return ""
    if not (clear := _clear(changes)):
        return "None clearly changes the game's length."
    label, change = clear[0]
    way = "longer" if change.sign > 0 else "shorter"
    return f"The length moves most with {label}, which makes games {way} by {wording.shift(change, False, ' turns')}."
