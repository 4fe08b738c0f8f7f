"""What a sweep is, as plain data: enough to name its points and make its table with no rules at hand."""

import dataclasses
import itertools
import json
import math
import platform
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from balance.contract.settings import REQUIRED, plain, spelled
from balance.dice import Rule
from balance.dice.stream import STREAM_VERSION, WITHOUT_WHIMS
from balance.engine.inspection.fingerprint import inspected, source_fingerprint
from balance.engine.players.seating import asks_dice_to
from balance.engine.sampling.options import Sampling
from balance.errors import fold, quoted
from balance.subjects import Grid, Subject
from balance.version import __version__

FORMAT = 1
_WORDS_ONLY = ("title", "description", "format")  # of a scenario file; they change no game
_MOST_NAMED = 5


@dataclass(frozen=True)
class GridColumn:
    name: str  # as typed
    setting: str | None  # the full name; None for a column that only labels its rows
    values: list[Any]


@dataclass(frozen=True, kw_only=True)
class Manifest:
    """The latest request. A folder may also hold points, or more games, that earlier requests asked for."""

    format: int = FORMAT
    version: str = __version__
    subject: str
    title: str
    seed: int
    games: int | None  # None with a precision
    precision: float | None
    grid: list[list[GridColumn]]  # axes, each of columns that vary together; the last varies fastest
    stream_version: int = STREAM_VERSION
    rules_hash: str = ""
    source_hash: str = ""  # the same under any version of Python; empty if some of the code has no source
    rules_version: int = 1  # that of every bundled game in the first release, which did not write it
    variants: list[dict[str, str]] = field(default_factory=list)  # the part, file and digest of each
    unseen: str = ""  # something that the rules read, and that the hash cannot follow
    python: str = ".".join(platform.python_version_tuple()[:2])
    scenario: dict[str, Any] | None = None  # the content of the scenario file
    defaults: dict[str, Any] = field(default_factory=dict)  # every setting, as the subject resolves it
    earlier: dict[str, list[Any]] = field(default_factory=dict)  # each setting's values in all earlier requests

    @classmethod
    def of(cls, grid: Grid, sampling: Sampling, title: str = "") -> "Manifest":
        given = zip(grid.settings, grid.given().items())
        columns = (GridColumn(name, each.name if each else None, values) for each, (name, values) in given)
        axes = [[next(columns) for _ in axis.columns] for axis in grid.axes]
        subject = grid.subject
        return cls(
            subject=subject.name,
            title=title or subject.title,
            seed=sampling.seed,
            games=None if sampling.precision else sampling.games,
            precision=sampling.precision,
            grid=axes,
            variants=[each.record for each in subject.variants],
        )

    def with_rules(self, grid: Grid) -> "Manifest":
        """With all that a folder needs to tell whether it holds this sweep."""
        subject = grid.subject
        document = subject.blueprint.document if hasattr(subject, "blueprint") else None
        defaults = {
            name: plain(each.default) for name, each in subject.settings.items() if each.default is not REQUIRED
        }
        rules_hash, unseen = inspected(*subject.code())
        return dataclasses.replace(
            self,
            stream_version=STREAM_VERSION if document or _has_whims(subject) else WITHOUT_WHIMS,
            rules_hash=rules_hash,
            source_hash=source_fingerprint(*subject.code()),
            rules_version=subject.rules_version,
            unseen=unseen,
            scenario=json.loads(json.dumps(document, default=str)),
            defaults=defaults,
        )

    def has_rules_of(self, other: "Manifest") -> bool:
        """Within a release, any edit counts. From one to the next, the toolkit's own code goes by its version."""
        if self.version != other.version and other.rules_version:
            return self.rules_version == other.rules_version
        if self.python != other.python and self.source_hash and other.source_hash:
            return self.source_hash == other.source_hash
        return self.rules_hash == other.rules_hash and not other.unseen

    @property
    def columns(self) -> list[GridColumn]:
        return [column for axis in self.grid for column in axis]

    @property
    def sizes(self) -> list[int]:
        return [len(axis[0].values) for axis in self.grid]

    @property
    def points(self) -> int:
        return math.prod(self.sizes)

    def settings(self) -> dict[str, list[Any]]:
        """The grid, as `open_grid` takes it."""
        return {column.name: column.values for column in self.columns if column.setting}

    def keys(self) -> Iterator[str]:
        """A name for each point, in the grid's order. It holds the settings that differ from their defaults."""

        def changed(axis: list[GridColumn]) -> Iterator[list[str]]:
            for row in zip(*(each.values for each in axis)):
                given = ((each.setting, value) for each, value in zip(axis, row) if each.setting and value is not None)
                yield [f"{json.dumps(name)}:{json.dumps(v)}" for name, v in given if v != self.defaults.get(name)]

        points = itertools.product(*map(changed, self.grid))
        return ("{" + ",".join(sorted(itertools.chain(*rows))) + "}" for rows in points)

    def asked(self, setting: str) -> list[Any]:
        default = self.defaults.get(setting)
        values = next((each.values for each in self.columns if each.setting == setting), [None])
        return [default if value is None else value for value in values]

    def ever_asked(self) -> dict[str, list[Any]]:
        settings = dict.fromkeys([*self.earlier, *(each.setting for each in self.columns if each.setting)])
        unnamed = {name: [self.defaults.get(name)] if self.earlier else [] for name in settings}
        return {
            name: list(dict.fromkeys([*self.earlier.get(name, unnamed[name]), *self.asked(name)])) for name in settings
        }

    def as_json(self) -> str:
        lines = (f"  {json.dumps(name)}: {json.dumps(value, default=vars)}" for name, value in vars(self).items())
        return "{\n" + ",\n".join(lines) + "\n}\n"


def _has_whims(subject: Subject) -> bool:
    return any(asks_dice_to("whim", each) for each in subject.code() if isinstance(each, Rule))


def differences(stored: Manifest, asked: Manifest) -> list[str]:
    """Why the games of the two must not be mixed."""
    if (stored.scenario is None or asked.scenario is None) and _identity(stored.subject) != _identity(asked.subject):
        return [f"its subject is {quoted(stored.subject)}, not {quoted(asked.subject)}"]
    found = [f"its seed is {stored.seed}, not {asked.seed}"] if stored.seed != asked.seed else []
    if stored.stream_version != asked.stream_version:
        return [f"it was played by balance {stored.version}, where a seed gave other dice"]
    # A setting that a later release adds leaves the games as they were, or the rules' version would have been raised.
    is_older = stored.version != asked.version and (stored.has_rules_of(asked) or asked.rules_version > 0)
    known = {name: each for name, each in asked.defaults.items() if name in stored.defaults or not is_older}
    changes = _changes(stored.defaults, known) or _changes(_flat(stored.scenario), _flat(asked.scenario))
    if changes:
        what = "the scenario has" if asked.scenario else "the rules have"
        other = "" if stored.subject == asked.subject else f" from {quoted(stored.subject)}"
        found.append(f"{what} changed{other} ({_some(changes)})")
    elif not stored.has_rules_of(asked):
        found.append(_why_other_rules(stored, asked))
    return found or _unshared(stored, asked)


def _why_other_rules(stored: Manifest, asked: Manifest) -> str:
    if stored.variants != asked.variants:
        was, now = (_some([f"{v.get('part')} from {v.get('file')}" for v in m.variants]) for m in (stored, asked))
        if was == now:
            return f"the variant of {was} has been edited"
        return f"it was played with {was or 'no variant'}, and this has {now or 'no variant'}"
    if asked.unseen:
        return f"the rules use {asked.unseen} as they play, so there is no telling whether they are still the same"
    if stored.version != asked.version:
        if asked.rules_version:
            return f"balance {stored.version} played these rules otherwise"
        return f"the rules' code has changed, or balance {stored.version} kept too little of it to tell"
    if stored.python != asked.python and not (stored.source_hash and asked.source_hash):
        return f"it was played under Python {stored.python}, and some of its rules have no saved source to compare"
    return "the rules' code has changed"


def _unshared(stored: Manifest, asked: Manifest) -> list[str]:
    """A grid with no value of some setting in common is another question, and not a wider one."""
    held, found = stored.ever_asked(), []
    names = {each.setting: each.name for each in [*stored.columns, *asked.columns] if each.setting}
    for setting in dict.fromkeys([*held, *names]):
        old, new = held.get(setting, [stored.defaults.get(setting)]), asked.asked(setting)
        if set(old).isdisjoint(new):
            was, now = (_some(["its default" if v is None else spelled(v) for v in each]) for each in (old, new))
            found.append(f"its grid has {names.get(setting, setting)} at {was}, not at {now} (give both to widen it)")
    return found


def _identity(subject: str) -> str:
    """A rule file is the same from any folder."""
    name = subject.replace("\\", "/").rpartition("/")[2] if ".py:" in subject.lower() else subject
    return "".join(name.casefold().split())


def _changes(old: dict[str, Any], new: dict[str, Any]) -> list[str]:
    def shown(values: dict[str, Any], name: str) -> str:
        return "absent" if values.get(name) is None else spelled(values[name])

    return [
        f"{name} was {shown(old, name)} and is {shown(new, name)}"
        for name in old | new
        if old.get(name) != new.get(name)
    ]


def _flat(scenario: dict[str, Any] | None) -> dict[str, Any]:
    def leaves(path: str, value: Any) -> Iterator[tuple[str, Any]]:
        if isinstance(value, dict):
            for key, each in value.items():
                yield from leaves(f"{path}.{fold(key)}", each)
        elif isinstance(value, list) and value and isinstance(value[0], dict):
            for number, each in enumerate(value, 1):
                yield from leaves(f"{path} #{number}", each)
        else:
            yield path, value

    tables = {fold(key): value for key, value in (scenario or {}).items() if fold(key) not in _WORDS_ONLY}
    flat = {path: value for key, table in tables.items() for path, value in leaves(key, table)}
    # The order decides who sits first and who is deployed first.
    sides = tables.get("sides", {})
    units = {
        f"the order in sides.{name}": [key for key in side if isinstance(side[key], dict)]
        for name, side in sides.items()
    }
    return flat | {"the order of the sides": list(sides)} | units


def _some(texts: list[str]) -> str:
    more = f" and {len(texts) - _MOST_NAMED:,} more" if len(texts) > _MOST_NAMED else ""
    return ", ".join(texts[:_MOST_NAMED]) + more
