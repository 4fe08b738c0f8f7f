"""Puts a report together, for each kind of thing that one can be asked for."""

import contextlib
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from balance import wording
from balance.analysis.sweep import Sweep, load
from balance.analysis.sweeps.folder import read_manifest
from balance.analysis.sweeps.manifest import Manifest
from balance.analysis.sweeps.study import Study
from balance.contract import Ruleset
from balance.contract.settings import class_form, plain
from balance.engine.inspection.fingerprint import fingerprint
from balance.engine.outcomes import UNDECIDED_NAME
from balance.engine.play import Play
from balance.errors import BadInput, fold
from balance.files import read_toml
from balance.publish.report import game_section, odds_section
from balance.publish.report.house_rules import house_rules
from balance.publish.report.odds_grid import OddsGrid
from balance.publish.report.parts import Document, Section
from balance.publish.report.questions import guessed_questions, listed_questions
from balance.publish.report.request import Request
from balance.registry import find_ruleset, load_plugins, ruleset_names
from balance.scenario.bundle import bundled_scenarios
from balance.subjects import Grid, Subject, open_grid, open_subject
from balance.subjects.grid import names_given
from balance.subjects.mechanic import MechanicSubject
from balance.subjects.scenario import ScenarioSubject

_SCRIPTED = "Whole games are played by scripted players, and people may play otherwise."
_TOLD_FROM = 200  # games that are searched for a typical one


def named_ruleset(subject: Any) -> Ruleset | None:
    if isinstance(subject, Ruleset):
        if fold(subject.name) not in map(fold, ruleset_names()):
            load_plugins(subject)
        return subject
    known = isinstance(subject, str) and fold(subject.strip()) in map(fold, ruleset_names())
    return find_ruleset(subject.strip(), "report") if known else None


def is_folder(subject: Any) -> bool:
    """A bundled scenario's name is not taken for a folder that happens to have it."""
    if not isinstance(subject, str | os.PathLike) or fold(os.fspath(subject)) in map(fold, bundled_scenarios()):
        return False
    return os.path.isdir(os.path.expanduser(subject))  # noqa: PTH111, PTH112 (they do not raise for odd text)


def of_subject(request: Request) -> Document:
    subject = open_subject(request.subject, names_given(dict(request.settings), {"rows_from": request.sheet}))
    grid = request.grid(subject)
    whole_game = subject.seats.on_table
    if len(grid) > 1 or request.sheet is not None:
        if whole_game:
            shares, measures = _swept(request, grid)
        else:
            shares, measures = odds_section.chances(request, subject, dict(request.settings), request.sheet), None
        sections = [_with_example(request, OddsGrid(shares, subject), measures)]
    elif whole_game:
        sections = [game_section.section("How the games went", "", grid, request.sampling)]
    else:
        fixed = grid.values(next(iter(grid)))
        odds = OddsGrid(odds_section.chances(request, subject, grid.given()), subject)
        sections = [_with_example(request, odds, None), *_questions(request, subject, fixed, "")]
    document = _document(request, grid, subject.title, subject.description, sections)
    document.answers_first = whole_game or bool(request.settings) or not subject.ruleset
    return document


def of_study(request: Request, study: Study) -> Document:
    grid = study.open_grid(dict(request.settings), {"rows_from": request.sheet})
    as_written = not request.settings and all(
        each is None for each in (request.sheet, request.games, request.precision, request.seed)
    )
    stored = read_manifest(study.out) if study.out and as_written else None
    sources: list[Study | Manifest] = [study, stored] if stored else [study]
    for source in sources:
        request.seed = source.seed if request.seed is None else request.seed
        if request.games is None and request.precision is None:
            request.games, request.precision = source.games, source.precision
    shares, measures = _swept(request, grid, study.title, study.out if as_written else None)
    sections = [_with_example(request, OddsGrid(shares, grid.subject), measures)]
    return _document(request, grid, study.title or grid.subject.title, study.description, sections)


def of_folder(request: Request) -> Document:
    """It needs no rules. If those that were played are still at hand, it also tells a game and lists them."""
    shares, home = load(request.subject), Path(request.subject).expanduser()
    manifest = read_manifest(home)
    assert manifest
    if request.settings or any(each is not None for each in (request.sheet, request.games, request.precision)):
        raise BadInput(
            f"{home}: a saved sweep is reported as it was played. Leave out settings, --games and --precision."
        )
    if request.seed is not None and str(request.seed).strip() != str(manifest.seed):
        raise BadInput(f"{home}: it was played with seed {manifest.seed}. Leave out --seed.")
    if shares.empty:
        raise BadInput(f"{home}: no point of this sweep is finished yet. Run `balance sweep` again to resume it.")
    request.seed, subject = manifest.seed, _still_at_hand(manifest)
    odds = OddsGrid(shares, subject)
    sections = [_with_example(request, odds, load(home, measures=True) if manifest.scenario else None)]
    done = len(odds.chances.points)
    intro = f"A saved sweep of {manifest.subject}, played by balance {manifest.version}."
    intro += f" Only {done:,} of its {manifest.points:,} points are finished." if done < manifest.points else ""
    if subject:
        grid = open_grid(
            subject, {name: [v for v in values if v is not None] for name, values in manifest.settings().items()}, {}
        )
        document = _document(request, grid, manifest.title, intro, sections)
    else:
        intro += " Its rules have changed since, or are not at hand, so they are not listed and no game is told."
        document = Document(
            "", manifest.title, intro, sections, [], "", manifest.seed, "", _SCRIPTED * bool(manifest.scenario)
        )
    document.name, document.command = home.resolve().name, request.command(sampled=False)
    return document


def of_ruleset(request: Request, ruleset: Ruleset) -> Document:
    """Each change goes to every scenario and mechanic that has the setting."""
    mechanics = [MechanicSubject(each, ruleset) for each in ruleset.mechanics]
    scenarios = [open_subject(each) for each in _scenarios(ruleset, request.plugin)]
    if request.sheet is not None:
        raise BadInput(f"--rows-from: {ruleset.name} is a whole ruleset. Give one of its mechanics or scenarios.")
    if not (mechanics or scenarios):
        raise BadInput(f"{ruleset.name} has no mechanics, and no scenario file lies beside it. Report on a scenario.")
    grid = request.grid(_Rulebook(ruleset, mechanics))
    if len(grid) > 1:
        raise BadInput(
            f"{grid.varying[0]}: a ruleset's report takes one value for each setting. "
            "For several, give one of its mechanics or scenarios."
        )
    changes, sections = grid.values(next(iter(grid))), []
    for subject in mechanics:
        fixed = {name: value for name, value in changes.items() if name in subject.settings}
        asked = list(_questions(request, subject, fixed, subject.description))
        if not asked:
            odds = OddsGrid(odds_section.chances(request, subject, _as_grid(fixed)), subject)
            asked = [odds_section.section(subject.title, subject.description, odds)]
        sections += asked
    for scenario in scenarios:
        own = {f"rules.{name}": value for name, value in changes.items() if f"rules.{name}" in scenario.settings}
        played = open_grid(scenario, _as_grid(own), {})
        sections.append(
            game_section.section(f"Whole games: {scenario.title}", scenario.description, played, request.sampling)
        )
    counts = wording.counted(len(mechanics), "mechanic"), wording.counted(len(scenarios), "scenario")
    intro = "The odds of {}, and whole games of {}.".format(*counts)
    document = _document(request, grid, ruleset.title, intro, sections, [grid.subject, *scenarios])
    document.answers_first = False
    return document


class _Rulebook(Subject):
    """The settings that a ruleset's report takes: its rules, and those of its mechanics."""

    def __init__(self, ruleset: Ruleset, mechanics: list[MechanicSubject]) -> None:
        self.name, self.title, self.ruleset = ruleset.name, ruleset.title, ruleset
        own = {name: each for subject in mechanics for name, each in subject.settings.items()}
        self.settings = own | dict(class_form(ruleset.rules).settings)

    def at(self, values: Mapping[str, Any]) -> Play:
        raise TypeError("A ruleset is played through its mechanics and scenarios.")

    def code(self) -> tuple[Any, ...]:
        return ()


def _scenarios(ruleset: Ruleset, plugins: Any) -> Iterator[str]:
    """The bundled ones or, for a plugin, those beside its file."""
    yield from (name for name in bundled_scenarios() if name.partition("/")[0] == ruleset.name)
    files = [
        each
        for each in (plugins if isinstance(plugins, list | tuple) else [plugins])
        if isinstance(each, str | os.PathLike)
    ]
    for path in sorted({path for file in files for path in Path(file).parent.glob("*.toml")}):
        with contextlib.suppress(BadInput):  # another program's file, perhaps
            if fold(str(read_toml(path, "scenario").get("ruleset"))) == fold(ruleset.name):
                yield str(path)


def _as_grid(values: Mapping[str, Any]) -> dict[str, list[Any]]:
    return {name: [value] for name, value in values.items()}


def _questions(request: Request, subject: Subject, fixed: Mapping[str, Any], intro: str) -> Iterator[Section]:
    listed = listed_questions(subject, fixed)
    for title, varied in guessed_questions(subject, fixed) if listed is None else listed:
        try:
            frame = odds_section.chances(request, subject, _as_grid(fixed) | varied)
        except BadInput:
            if listed is not None:
                raise
            continue  # a guessed value may have no meaning for the rule
        yield odds_section.section(title, intro, OddsGrid(frame, subject))


def _swept(request: Request, grid: Grid, title: str = "", home: Path | None = None) -> tuple[pd.DataFrame, Any]:
    """The outcomes and, of a whole game, the measures."""
    results = Sweep(grid, request.sampling, title, home).play(measures=grid.subject.seats.on_table)
    return results.shares, results.means if grid.subject.seats.on_table else None


def _with_example(request: Request, odds: OddsGrid, measures: pd.DataFrame | None) -> Section:
    """The section about a table, with one game told: in a grid of contests, from its fairest point."""
    title = "Across the grid" if odds.names else "The odds"
    section, subject, score = odds_section.section(title, "", odds, measures), odds.subject, odds.score
    if subject:
        point = int(abs(score.values - 0.5).argmin()) if score and score.colours else len(odds.chances.points) // 2
        values = {subject.short_name(subject.settings[name]): value for name, value in odds.values(point).items()}
        grid, played = open_grid(subject, _as_grid(values), {}), odds.chances.games
        searched = min(_TOLD_FROM, int(played.min()) or _TOLD_FROM)
        if odds.chances.of(UNDECIDED_NAME).values[point] > 0:
            searched = min(searched, 5)  # each endless game is long
        if measures is not None:
            section.charts.append(game_section.table_before_play(grid))
        section.story = game_section.typical_game(grid, request.sampling.seed, searched, request.sampling.threads)
    return section


def _still_at_hand(manifest: Manifest) -> Subject | None:
    """A folder is data, so it never gets a Python file loaded."""
    with contextlib.suppress(BadInput):
        if manifest.scenario:
            subject: Subject = ScenarioSubject(manifest.scenario, manifest.subject)
        elif ".py" in manifest.subject.lower():
            return None
        else:
            subject = open_subject(manifest.subject, manifest.settings())
        return subject if fingerprint(*subject.code()) == manifest.rules_hash else None
    return None


def _document(
    request: Request, grid: Grid, title: str, intro: str, sections: list[Section], subjects: list[Subject] | None = None
) -> Document:
    subject, ruleset = grid.subject, grid.subject.ruleset
    columns = list(zip(grid.columns, grid.settings, grid.given().values()))
    given = {
        setting.name: [setting.read(each, name) for each in list(dict.fromkeys(values))[:100] if each is not None]
        for name, setting, values in columns
        if setting
    }
    fixed = {name: plain(values[0]) for name, setting, values in columns if setting and len(set(values)) == 1}
    if fixed:
        intro = f"{intro} With {wording.circumstances(fixed)}.".strip()
    tables = [each.data for each in sections if each.data is not None]
    return Document(
        os.fspath(request.subject) if isinstance(request.subject, str | os.PathLike) else subject.name,
        title,
        intro,
        sections,
        house_rules(subjects or [subject], given),
        request.command(sampled=any("games" in each for each in tables)),
        request.sampling.seed,
        f"The game is from {ruleset.credit}." if ruleset and ruleset.credit else "",
        _SCRIPTED if any(each.seats.on_table for each in subjects or [subject]) else "",
    )
