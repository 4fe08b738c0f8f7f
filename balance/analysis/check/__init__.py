"""`check`: whether the designer's aims hold."""

import math
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

import pandas as pd

from balance import messages, wording
from balance.analysis.check import verdict
from balance.analysis.check.aims import StatedAim, read_aims
from balance.analysis.check.deciding import FAILS, CaseTrial, Hearing, placed, play_until_decided, solve_exactly
from balance.analysis.check.measures import MOST_CASES, cases
from balance.analysis.compare import subjects_apart
from balance.analysis.evaluation import Evaluator, default_games
from balance.analysis.frames import about_variants
from balance.contract.settings import spelled
from balance.engine.play import Play
from balance.errors import BadInput, fold, quoted
from balance.files import TABLES, destination, user_path, write_text
from balance.interface import Argument, Shell
from balance.registry import load_plugins, plugins_in_force
from balance.sheets.options import READING
from balance.subjects import Grid, Settings, Subject, open_subject
from balance.subjects.grid import named
from balance.subjects.opening import check_plugins
from balance.version import __version__

_COLUMNS = (
    "aim",
    "verdict",
    "value",
    "ci_low",
    "ci_high",
    "games",
    "case",
    "wanted",
    "wanted_low",
    "wanted_high",
    "unit",
)
_SHEET_OPTIONS = {"rows_from", *(f"sheet_{name}" for name in READING)}


@Shell(
    condensed=verdict.condensed, markdown=verdict.markdown, status=lambda frame: 3 * (FAILS in set(frame["verdict"]))
)
def check(
    aims: Annotated[str | os.PathLike[str], Argument("A file of aims. `balance new aims` writes one.")],
    settings: Settings = None,
    *,
    subject: Annotated[Any, Argument("Check this in place of the file's subject.", "SUBJECT")] = None,
    games: Annotated[int | None, Argument("The most games to play for a case. Default: 200000.", "N")] = None,
    precision: Annotated[float | None, Argument("Call a case too close once it is known this well.", "P")] = None,
    sampled: Annotated[bool, Argument("Play games even where there are exact odds.")] = False,
    seed: int | None = None,
    threads: int | None = None,
    out: Annotated[
        str | os.PathLike[str] | None, Argument("Also save it, as .md, .csv, .parquet or .xlsx.", "FILE")
    ] = None,
    **keywords: Any,
) -> pd.DataFrame:
    """Whether each of your aims holds, fails or is too close to tell.

    An aim is solved exactly if it can be, or else played until it is decided. The exit status is 3 if one fails.

    $ balance check aims.toml
    $ balance check aims.toml draft-2.toml --format markdown

    >>> balance.check("aims.toml", {"hit_on": 8}, seed=1, out="balance.md")
    """
    page = None if out is None else destination(out, "--out", (".md", *TABLES))
    if not isinstance(aims, str | os.PathLike):
        raise BadInput(f"check: {quoted(aims)} will not do. Give the path of a file of aims.")
    place = os.fspath(aims)
    file = read_aims(user_path(aims), place)
    load_plugins(keywords.pop("plugin", None))
    settings, subjects = subjects_apart(settings)
    sheets = {name: keywords.pop(name) for name in _SHEET_OPTIONS & set(keywords)}
    given = [*named(settings), *keywords.items()]
    grids = _grids(file.aims, [*subjects, *([] if subject is None else [subject])], given, sheets)
    with Evaluator.read(games, precision, file.seed if seed is None else seed, threads) as evaluator:
        plays, hearings = dict[Any, Play](), list[Hearing]()
        for aim, grid in zip(file.aims, grids):
            written = evaluator.sampling.read(aim.study.games or file.games, None, 0, 1, 2 * default_games(grid))
            most = (written if games is None and precision is None else evaluator.sampling).games
            with placed(aim):
                hearings.append(_hearing(aim, grid, most, plays, MOST_CASES - sum(len(h.trials) for h in hearings)))
        if not sampled:
            solve_exactly(hearings, evaluator.sampling)
        play_until_decided(hearings, evaluator)

    frame = pd.DataFrame(map(_row, hearings), columns=_COLUMNS)
    variants = {each.part: each.record for grid in grids for each in grid.subject.variants}
    frame.attrs = {
        "command": "check",
        "aims": place,
        "subject": wording.shortlist(dict.fromkeys(each.subject.name for each in grids)),
        "title": file.title or f"The aims in {Path(place).name}",
        "version": __version__,
        "settings": [],
        "given": {
            name: _typed(values) for grid in grids for name, values in grid.given().items() if name in dict(given)
        },
        "verdict": wording.sentences(verdict.summary(frame), *{wording.caveat(each.subject.seats) for each in grids}),
    }
    frame.attrs |= evaluator.facts | about_variants(list(variants.values()))
    if page:
        write_text(page, verdict.markdown(frame))
    return frame


def _typed(values: Sequence[Any]) -> str:
    return ",".join(map(spelled, dict.fromkeys(values)))


def _grids(
    aims: list[StatedAim], instead: list[Any], given: list[tuple[str, Any]], sheets: Mapping[str, Any]
) -> list[Grid]:
    """A setting that is typed goes to every aim whose subject has it."""
    if instead[1:]:
        raise BadInput(f"check takes one subject, not {len(instead)}. Settings are written name=value.")
    if instead and all(each.has_own_subject for each in aims):
        raise BadInput("--subject: it takes the place of the file's, and every aim here names its own. Leave it out.")
    rules = {fold(name): each for plugin in plugins_in_force() for name, each in plugin.rules.items()}
    opened: dict[Any, Subject] = {}
    subjects, names = [], [name for name, _ in given]
    for aim in aims:
        typed = instead[0] if instead and not aim.has_own_subject else aim.study.subject
        with placed(aim):
            if not typed:
                raise BadInput('it has no subject. Add a line such as subject = "ambush.toml" above [aims].')
            if typed not in opened:
                opened[typed] = open_subject(rules.get(fold(str(typed)), typed), [*aim.study.grid, *names])
        subjects.append(opened[typed])
    check_plugins(
        subjects,
        [each for each in plugins_in_force() if not set(map(fold, each.rules)) & {fold(str(t)) for t in opened}],
    )
    for name in names:
        lacking = [each.name for each in opened.values() if not each.matches(name)]
        if len(lacking) == len(opened) and name not in READING:
            subjects[0].setting(name)  # refuses it
        elif 0 < len(lacking) < len(opened):
            messages.note(f"{name} is no setting of {wording.shortlist(lacking)}, and changes nothing there.")
    grids = []
    for aim, subject in zip(aims, subjects):
        aim.study.subject = subject
        typed = [{name: values} for name, values in given if subject.matches(name)]
        options = {name: each for name, each in given if name in READING and not subject.matches(name)}
        with placed(aim):
            grids.append(aim.study.open_grid(typed, {**sheets, **options}))
    return grids


def _hearing(aim: StatedAim, grid: Grid, most_games: int, plays: dict[Any, Play], room: int) -> Hearing:
    """Aims on the same point share its `plays`, and so its games."""
    trials = list[CaseTrial]()
    for point in grid:
        values = grid.values(point)
        if (key := (grid.subject, frozenset(values.items()))) not in plays:
            plays[key] = grid.play(point)
        found = cases(aim.measure, grid.subject, values, plays[key], aim.forces)
        if len(found) * len(grid) > room:
            raise BadInput(f"with it, the file is past the limit of {MOST_CASES:,} cases. Give fewer values.")
        trials += [CaseTrial(each, ", ".join(filter(None, [each.label, grid.place(point)]))) for each in found]
    unit = trials[0].case.unit
    bounds = aim.bounds(unit)
    if unit == "points" and len(bounds) == 1 and bounds[0].way < 0 < bounds[0].value:  # nor is the second move to be
        bounds.append(bounds[0]._replace(value=-bounds[0].value, way=1))
    if unit == "%" and all(each.admits(0) and each.admits(1) for each in bounds):
        raise BadInput(f"every share is {aim.wanted}, so it cannot fail. Give another bound.")
    return Hearing(aim, bounds, trials, most_games)


def _row(hearing: Hearing) -> tuple[Any, ...]:
    aim, worst = hearing.aim, hearing.worst
    wanted = aim.wanted + " either way" * (len(hearing.bounds) > len(aim.given))
    ends = (next((float(each.value) for each in hearing.bounds if each.way == way), math.nan) for way in (1, -1))
    return aim.name, hearing.verdict, *worst.estimate, worst.place, wanted, *ends, worst.case.unit
