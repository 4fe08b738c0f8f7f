"""A study: a sweep written down in TOML. It is data, so it can name no Python file."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from balance.engine.sampling.options import Sampling, read_seed
from balance.errors import BadInput, choose, fold, quoted
from balance.files import TABLES, ending, read_toml
from balance.registry import load_plugins
from balance.scenario.bundle import bundled_scenarios, bundled_studies
from balance.sheets.options import READING, SheetOptions
from balance.subjects import Grid, Settings, open_grid, open_subject
from balance.subjects.grid import read_axes

FORMAT = 1
_WORDS = ("title", "description", "subject", "out")
_KEYS = ("format", *_WORDS, "rows_from", *READING, "games", "precision", "seed", "grid")
_PYTHON_FILE = re.compile(r"\.pyw?\s*(:|$)", re.IGNORECASE)


@dataclass(frozen=True)
class Study:
    name: str  # as the user gave it
    title: str
    description: str
    subject: str
    grid: dict[str, Any]
    games: Any
    precision: Any
    seed: Any
    out: Path | None
    sheets: SheetOptions

    def open_grid(self, settings: Settings = None, keywords: Mapping[str, Any] | None = None) -> Grid:
        """The study's grid. A setting that is given again takes the place of the study's."""
        keywords = dict(keywords or {})
        load_plugins(keywords.pop("plugin", None))
        try:
            subject = open_subject(self.subject, self.grid)
            own = Grid(subject, read_axes(subject, self.grid)).axes
        except BadInput as error:
            raise BadInput(f"{self.name}: {error}") from None
        sheets = SheetOptions.taken_from(keywords, subject.matches).over(self.sheets)
        given = open_grid(subject, settings, keywords | {"rows_from": sheets}).axes
        overriding = {setting.name: n for n, axis in enumerate(given) for setting in axis.settings if setting}
        places = [overriding.get(axis.settings[0].name) for axis in own]  # type: ignore[union-attr]
        axes = [axis if place is None else given[place] for axis, place in zip(own, places)] + list(given)
        return Grid(subject, tuple({id(axis): axis for axis in axes}.values()))


def read_study(subject: Any) -> Study | None:
    """The study that a path or a bundled name stands for, or None for any other subject."""
    if not isinstance(subject, str | os.PathLike):
        return None
    typed = os.fspath(subject).strip()
    path = Path(typed).expanduser() if fold(typed).endswith(".toml") else _bundled(typed)
    if not path:
        return None
    document = read_toml(path, "study or scenario file")
    keys = set(map(fold, document))
    is_study = "subject" in keys or ("ruleset" not in keys and ("grid" in keys or fold(path.stem).endswith("study")))
    return _study(document, typed, path.parent) if is_study and "sides" not in keys else None


def _bundled(typed: str) -> Path | None:
    if fold(typed) in map(fold, bundled_scenarios()):
        return None
    studies = {fold(name).removesuffix(".study"): path for name, path in bundled_studies().items()}
    return studies.get(fold(typed).removesuffix(".study"))


def _study(document: dict[str, Any], place: str, home: Path) -> Study:
    from balance.scenario.schema import check_format

    check_format(document, place, FORMAT)
    given: dict[str, Any] = {}
    for key, value in document.items():
        if fold(key) in ("plugin", "plugins"):
            raise BadInput(f"{place}: {key}: a study never runs code. Remove it, and add --plugin FILE to the command.")
        name = choose(key, _KEYS, place, "key")
        if name in given:
            raise BadInput(f"{place}: '{name}' is given twice. Keep one.")
        if name in _WORDS and not (isinstance(value, str) and "\0" not in value):
            raise BadInput(f'{place}: {name}: {quoted(value)} will not do. Give text in "quotes".')
        given[name] = value.strip() if name in _WORDS else value
    if not isinstance(given.setdefault("grid", {}), dict):
        raise BadInput(f"{place}: grid: it should be a table. Write [grid], and below it lines such as stat = [1, 2].")
    try:
        if "seed" in given:
            read_seed(given["seed"])
        Sampling.read(given.get("games"), given.get("precision"), 0, 1)
        sheets = SheetOptions.read(_sheets(given.get("rows_from"), home), *map(given.get, READING))
    except BadInput as error:
        raise BadInput(f"{place}: {str(error).replace('--', '')}") from None
    out = _beside(home, given["out"]) if given.get("out") else None
    if out and ending(out) in TABLES:
        raise BadInput(f"{place}: out: name a folder. The sweep leaves results.csv and results.parquet in it.")
    grid: dict[str, Any] = {}
    for name, values in _settings(given["grid"], ""):
        if name in grid:
            raise BadInput(f"{place}: grid: {quoted(name)} is given twice. Keep one.")
        grid[name] = values
    return Study(
        place,
        given.get("title", ""),
        given.get("description", ""),
        _subject(given.get("subject"), place, home),
        grid,
        games=given.get("games"),
        precision=given.get("precision"),
        seed=given.get("seed"),
        out=out,
        sheets=sheets,
    )


def _subject(typed: str | None, place: str, home: Path) -> str:
    if not typed:
        raise BadInput(f'{place}: it has no subject. Add a line such as subject = "ambush.toml", above [grid].')
    if _PYTHON_FILE.search(typed):
        raise BadInput(
            f"{place}: subject: a study never runs code, so it cannot name {quoted(typed)}. "
            "Give that rule to `balance sweep` yourself."
        )
    return str(_beside(home, typed)) if fold(typed).endswith(".toml") else typed


def _sheets(given: Any, home: Path) -> list[Path]:
    names = given if isinstance(given, list) else [] if given is None else [given]
    if not all(isinstance(name, str) and "\0" not in name for name in names):
        raise BadInput(f'rows_from: {quoted(given)} will not do. Give text in "quotes".')
    return [_beside(home, name.strip()) for name in names if name.strip()]


def _beside(home: Path, typed: str) -> Path:
    """A study kept in git may have been written on Windows."""
    return home / os.path.expanduser(typed.replace("\\", "/"))  # noqa: PTH111 (it does not raise for an unknown user)


def _settings(table: dict[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    """TOML reads `black.fighters = 5` as a table within a table."""
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _settings(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
