"""Puts a report together, for each kind of thing that one can be asked for."""

import contextlib
import os
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from balance import messages, wording
from balance.analysis.choices import usual_games
from balance.analysis.sweep import inherited, load
from balance.analysis.sweeps.folder import read_manifest
from balance.analysis.sweeps.manifest import Manifest
from balance.analysis.sweeps.study import Study
from balance.contract import Ruleset
from balance.contract.settings import plain
from balance.engine.play import Play
from balance.errors import BadInput, fold
from balance.files import read_toml, user_path
from balance.publish.report import calculator, card
from balance.publish.report.house_rules import house_rules, worked_out
from balance.publish.report.odds_grid import OddsGrid
from balance.publish.report.parts import Document, Section
from balance.publish.report.request import Request, grid_at
from balance.publish.report.saved import still_at_hand
from balance.publish.report.sections import (
    briefing,
    choices,
    draft,
    odds,
    questions,
    sections_on,
    tactics,
    training,
    whole_game,
)
from balance.registry import as_in_force, find_ruleset, load_plugins, ruleset_names
from balance.scenario.bundle import bundled_scenarios
from balance.subjects import Grid, Subject, open_subject
from balance.subjects.grid import Axis
from balance.subjects.mechanic import MechanicSubject
from balance.subjects.opening import check_plugins


def named_ruleset(subject: Any) -> Ruleset | None:
    if isinstance(subject, Ruleset):
        if fold(subject.name) not in map(fold, ruleset_names()):
            load_plugins(subject)
        return as_in_force(subject)
    known = isinstance(subject, str) and fold(subject.strip()) in map(fold, ruleset_names())
    return find_ruleset(subject.strip(), "report") if known else None


def _opening(request: Request, *grids: Grid, rolls: Sequence[Grid] = ()) -> tuple[Any, list[Section]]:
    """The grids as they are to be played, and the sections that answer --against and --trained."""
    drafts = list(draft.sections(request, [*rolls, *grids]))
    played, trained = training.adapted(request, *grids)
    return played, drafts + trained


def of_subject(request: Request) -> Document:
    grid = request.grid(request.subject)
    subject, request.usual_games = grid.subject, usual_games(grid, request.usual_games)
    if request.card:
        card.check_cases(grid)
    elif request.has_page:
        calculator.check_cases(grid)
    request.read_points(grid)
    (played,), sections = _opening(request, grid)
    document = _document(request, grid, subject.title, subject.description, sections + sections_on(request, played))
    document.answers_first = subject.seats.on_table or bool(request.settings) or not subject.ruleset
    known = next((each.odds.data for each in document.sections if each.odds), None)
    document.calculators = calculator.calculator_on(request, grid, known)
    return document


def of_study(request: Request, study: Study) -> Document:
    with messages.recorded(request.notes):
        grid = study.open_grid(request.settings, {"rows_from": request.sheet})
    if request.card:
        card.check_cases(grid)
    request.read_points(grid)
    amounts = request.games, request.precision, request.seed
    as_written = not (request.settings or request.sheet) and amounts == (None, None, None)
    home = study.out if as_written and not request.trained else None
    request.games, request.precision, request.seed = inherited(*amounts, study, home)
    (played,), sections = _opening(request, grid)
    swept = odds.with_example(request, odds.swept(request, played, study.title, home))
    sections += [swept, *briefing.sections(request, grid)]
    document = _document(request, grid, study.title or grid.subject.title, study.description, sections)
    document.calculators = calculator.calculator_on(request, grid, swept.data, adds=False)
    return document


def of_folder(request: Request) -> Document:
    """It needs no rules. If those that were played are still at hand, it also tells a game and lists them."""
    shares, home = load(request.subject), user_path(request.subject)
    manifest = read_manifest(home)
    assert manifest
    if request.settings or any(each is not None for each in (request.sheet, request.games, request.precision)):
        raise BadInput(
            f"{home}: a saved sweep is reported as it was played. Leave out settings, --games and --precision."
        )
    if request.trained:
        raise BadInput(f"--trained: {home} is reported as it was played. Give its scenario or its study instead.")
    if request.seed is not None and str(request.seed).strip() != str(manifest.seed):
        raise BadInput(f"{home}: it was played with seed {manifest.seed}. Leave out --seed.")
    if shares.empty:
        raise BadInput(f"{home}: no point of this sweep is finished yet. Run `balance sweep` again to resume it.")
    with messages.recorded(request.notes):
        request.seed, subject = manifest.seed, still_at_hand(manifest)
    saved = OddsGrid(shares, subject, load(home, measures=True) if manifest.scenario else None)
    sections, done = [odds.with_example(request, saved)], len(saved.points)
    intro = f"A saved sweep of {manifest.subject}, played by balance {manifest.version}."
    intro += f" Only {done:,} of its {manifest.points:,} points are finished." if done < manifest.points else ""
    if subject:
        sections += briefing.sections(request, grid := _saved_grid(subject, manifest))
        document = _document(request, grid, manifest.title, intro, sections)
    else:
        intro += " Its rules have changed since, or are not at hand, so they are not listed and no game is told."
        document = Document(manifest.title, intro, sections, manifest.seed, scripted=bool(manifest.scenario))
    if not (manifest.scenario or request.card):
        controls = calculator.controls_of(map(len, manifest.grid), shares)
        document.calculators = [calculator.Calculator(request, "", "", controls, shares)]
    document.is_card = request.card
    document.name, document.command = home.resolve().name, request.command(sampled=False)
    return document


def of_ruleset(request: Request, ruleset: Ruleset) -> Document:
    """Each change goes to every scenario and mechanic that has the setting."""
    mechanics = [MechanicSubject(each, ruleset) for each in ruleset.mechanics]
    with messages.recorded(request.notes):
        scenarios = [open_subject(each) for each in _scenarios(ruleset, request.plugin_files) if not request.card]
    check_plugins([*mechanics, *scenarios])
    if request.sheet is not None:
        raise BadInput(f"--rows-from: {ruleset.name} is a whole ruleset. Give one of its mechanics or scenarios.")
    if request.card and not mechanics:
        raise BadInput(f"--card: {ruleset.name} has no mechanics to give the odds of. Give a roll or a scenario.")
    if not (mechanics or scenarios):
        raise BadInput(f"{ruleset.name} has no mechanics, and no scenario file lies beside it. Report on a scenario.")
    grid = request.grid(_Rulebook(ruleset, mechanics))
    if len(grid) > 1:
        raise BadInput(
            f"{grid.varying[0]}: a ruleset's report takes one value for each setting. "
            "For several, give one of its mechanics or scenarios."
        )
    changes, calculators = grid.values(next(iter(grid))), []
    rules = {f"rules.{name}": value for name, value in changes.items()}
    points = [grid_at(each, {name: it for name, it in rules.items() if name in each.settings}) for each in scenarios]
    own = [{name: value for name, value in changes.items() if name in each.settings} for each in mechanics]
    rolls = list(map(grid_at, mechanics, own))
    played, sections = _opening(request, *points, rolls=rolls)
    for subject, fixed, roll in zip(mechanics, own, rolls):
        calculators += calculator.calculator_on(request, roll, None)
        asked = list(questions.answered(request, subject, fixed, subject.description))
        sections += asked or [odds.section(subject.title, subject.description, odds.found(request, roll))]
    for scenario, point, games in zip(scenarios, points, played):
        request.read_points(point)
        sections += briefing.sections(request, point, f"The scenario: {scenario.title}", scenario.description)
        sections[-1].tables += briefing.own_rules(point)
        sections.append(whole_game.section(f"Whole games: {scenario.title}", games, request.sampling))
        sections += choices.at_table(request, games, f"Which options earn their place: {scenario.title}")
        sections += tactics.sections(request, games, f"Other tactics: {scenario.title}")
    held = [f"the odds of {wording.counted(len(mechanics), 'mechanic')}"] * bool(mechanics)
    held += [f"whole games of {wording.counted(len(scenarios), 'scenario')}"] * bool(scenarios)
    intro = "" if request.card else f"{wording.capital(', and '.join(held))}."
    document = _document(request, grid, ruleset.title, intro, sections, *scenarios)
    if request.card:  # which rests only on the rules that its mechanics read
        document.house_rules = house_rules(mechanics, {name: [value] for name, value in changes.items()})
    document.answers_first, document.calculators = False, calculators
    return document


class _Rulebook(Subject):
    """The settings that a ruleset's report takes: its rules, and those of its mechanics."""

    def __init__(self, ruleset: Ruleset, mechanics: list[MechanicSubject]) -> None:
        self.name, self.title, self.ruleset = ruleset.name, ruleset.title, ruleset
        own = {name: each for subject in mechanics for name, each in subject.settings.items()}
        self.settings = own | dict(self.rules)

    def at(self, values: Mapping[str, Any]) -> Play:
        raise TypeError("A ruleset is played through its mechanics and scenarios.")

    def code(self) -> tuple[Any, ...]:
        return ()


def _scenarios(ruleset: Ruleset, files: list[str]) -> Iterator[str]:
    """The bundled ones or, for a plugin, those beside its file."""
    yield from (name for name in bundled_scenarios() if name.partition("/")[0] == ruleset.name)
    for path in sorted({path for file in files for path in user_path(file).parent.glob("*.toml")}):
        with contextlib.suppress(BadInput):  # another program's file, perhaps
            if fold(str(read_toml(path, "scenario").get("ruleset"))) == fold(ruleset.name):
                yield str(path)


def _saved_grid(subject: Subject, manifest: Manifest) -> Grid:
    """Axis by axis, since a sheet's columns vary together."""
    axes = []
    for axis in manifest.grid:
        if given := {each.name: (subject.settings[each.setting], each.values) for each in axis if each.setting}:
            columns = [[each.read(value, name) for value in values] for name, (each, values) in given.items()]
            axes.append(Axis(tuple(given), tuple(each for each, _ in given.values()), list(zip(*columns))))
    return Grid(subject, tuple(axes))


def _document(
    request: Request, grid: Grid, title: str, intro: str, sections: list[Section], *scenarios: Subject
) -> Document:
    subject, ruleset = grid.subject, grid.subject.ruleset
    columns = list(zip(grid.columns, grid.settings, grid.given().values()))
    given = {
        setting.name: [setting.read(each, name) for each in list(dict.fromkeys(values))[:100] if each is not None]
        for name, setting, values in columns
        if setting
    }
    given |= worked_out(grid)
    fixed = {name: plain(values[0]) for name, setting, values in columns if setting and len(set(values)) == 1}
    if fixed:
        intro = f"{intro} With {wording.circumstances(fixed)}.".strip()
    return Document(
        title,
        intro,
        sections,
        request.sampling.seed,
        name=os.fspath(request.subject) if isinstance(request.subject, str | os.PathLike) else subject.name,
        command=request.command(sampled=any(each.data is not None and "games" in each.data for each in sections)),
        house_rules=house_rules([subject, *scenarios], given, whole := subject.seats.on_table and not request.card),
        all_rules=whole,
        notes=list(request.notes),
        is_card=request.card,
        credit=f"The game is from {ruleset.credit}." if ruleset and ruleset.credit else "",
        scripted=subject.seats.on_table or bool(scenarios),
    )
