"""A study: a sweep written down in TOML. It is data, so it can name no Python file."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from balance.engine.sampling.options import Sampling
from balance.errors import FLAGS_AS_KEYS, BadInput, errors_at, fold, quoted
from balance.files import TABLES, ending, read_toml, user_path
from balance.registry import load_plugins
from balance.scenario.bundle import bundled_scenarios, bundled_studies
from balance.sheets.options import READING, SheetOptions
from balance.subjects import Grid, Settings, open_grid, open_subject
from balance.subjects.grid import read_axes
from balance.subjects.opening import check_plugins

FORMAT = 1
_PYTHON_FILE = re.compile(r"\.pyw?\s*(:|$)", re.IGNORECASE)


class Study:
    """`place` is its name as the user gave it, and `home` the folder that its paths start from."""

    def __init__(self, document: dict[str, Any], place: str, home: Path) -> None:
        from balance.scenario.schema import StudyOutline, check_format, outlined

        check_format(document, place, FORMAT)
        if key := next((key for key in document if fold(key) in ("plugin", "plugins")), None):
            raise BadInput(f"{place}: {key}: a study never runs code. Remove it, and add --plugin FILE to the command.")
        given = outlined(StudyOutline, document, place)
        self.name, self.title, self.description = place, given.title, given.description
        self.games, self.precision, self.seed = given.games, given.precision, given.seed
        with errors_at(place, FLAGS_AS_KEYS):
            Sampling.read(given.games, given.precision, 0 if given.seed is None else given.seed, 1)
            sources = [_beside(home, name) for name in given.rows_from if name]
            self.sheets = SheetOptions.read(sources, **given.model_dump(include=set(READING)))
        self.out = _beside(home, given.out) if given.out else None
        if self.out and ending(self.out) in TABLES:
            raise BadInput(f"{place}: out: name a folder. The sweep leaves results.csv and results.parquet in it.")
        self.grid: dict[str, Any] = {}
        for name, values in settings_in(given.grid):
            if name in self.grid:
                raise BadInput(f"{place}: grid: {quoted(name)} is given twice. Keep one.")
            self.grid[name] = values
        self.subject: Any = _subject(given.subject, place, home)

    def open_grid(self, settings: Settings = None, keywords: Mapping[str, Any] | None = None) -> Grid:
        """The study's grid. A setting that is given again takes the place of the study's."""
        keywords = dict(keywords or {})
        load_plugins(keywords.pop("plugin", None))
        with errors_at(self.name):
            subject = open_subject(self.subject, self.grid)
            if subject is not self.subject:
                check_plugins([subject])
            own = Grid(subject, read_axes(subject, self.grid)).axes
        sheets = SheetOptions.taken_from(keywords, subject.matches).over(self.sheets)
        given = open_grid(subject, settings, keywords | {"rows_from": sheets}, own).axes
        overriding = {setting.name: n for n, axis in enumerate(given) for setting in axis.settings if setting}
        places = [overriding.get(axis.settings[0].name) for axis in own]  # type: ignore[union-attr]
        axes = [axis if place is None else given[place] for axis, place in zip(own, places)] + list(given)
        return Grid(subject, tuple({id(axis): axis for axis in axes}.values()))


def read_study(subject: Any) -> Study | None:
    """The study that a path or a bundled name stands for, or None for any other subject."""
    if not isinstance(subject, str | os.PathLike):
        return None
    typed = os.fspath(subject).strip()
    path = user_path(typed) if fold(typed).endswith(".toml") else _bundled(typed)
    if not path:
        return None
    document = read_toml(path, "study or scenario file")
    keys = set(map(fold, document))
    is_study = "subject" in keys or ("ruleset" not in keys and ("grid" in keys or fold(path.stem).endswith("study")))
    return Study(document, typed, path.parent) if is_study and "sides" not in keys else None


def _bundled(typed: str) -> Path | None:
    if fold(typed) in map(fold, bundled_scenarios()):
        return None
    studies = {fold(name).removesuffix(".study"): path for name, path in bundled_studies().items()}
    return studies.get(fold(typed).removesuffix(".study"))


def names_python(typed: str) -> bool:
    return bool(_PYTHON_FILE.search(typed))


def _subject(typed: str, place: str, home: Path) -> str:
    if not typed:
        raise BadInput(f'{place}: it has no subject. Add a line such as subject = "ambush.toml", above [grid].')
    if names_python(typed):
        raise BadInput(
            f"{place}: subject: a study never runs code, so it cannot name {quoted(typed)}. "
            "Give that rule to `balance sweep` yourself."
        )
    return str(_beside(home, typed)) if fold(typed).endswith(".toml") else typed


def _beside(home: Path, typed: str) -> Path:
    """A study kept in git may have been written on Windows."""
    return home / user_path(typed.replace("\\", "/"))


def settings_in(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """TOML reads `black.fighters = 5` as a table within a table."""
    for key, value in table.items():
        if isinstance(value, dict):
            yield from settings_in(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
