"""Which sheets give a question its rows, and how to read them."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from balance.contract.settings import Setting, spelled
from balance.errors import BadInput, quoted

READING = ("missing", "where", "skip_bad_rows")


@dataclass(frozen=True)
class SheetOptions:
    """`rows_from` and the options that go with it. `rows_from=` takes one of these whole."""

    sources: tuple[Any, ...] = ()  # paths or DataFrames, to be crossed
    missing: Mapping[str, str] = field(default_factory=dict)  # by column as typed: what a cell with no value stands for
    where: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # by column as typed: the values to keep
    skip_bad_rows: bool = False

    @classmethod
    def read(
        cls, rows_from: Any = None, missing: Any = None, where: Any = None, skip_bad_rows: Any = None
    ) -> "SheetOptions":
        """`missing` and `where` are dicts, or the shell's `COLUMN=VALUE` words."""
        stand_ins: dict[str, str] = {}
        for column, values in _pairs(missing, "--missing"):
            if len(values) != 1 or not values[0] or stand_ins.setdefault(column, values[0]) != values[0]:
                raise BadInput(f"--missing {column}: give one value for the column, as in --missing {column}=7.")
        wanted: dict[str, tuple[str, ...]] = {}
        for column, values in _pairs(where, "--where"):
            wanted[column] = wanted.get(column, ()) + values
        skip = Setting("skip_bad_rows", bool).read(skip_bad_rows or False, "--skip-bad-rows")
        if isinstance(rows_from, SheetOptions):
            return cls((), stand_ins, wanted, skip).over(rows_from)
        sources = rows_from if isinstance(rows_from, list | tuple) else [] if rows_from is None else [rows_from]
        return cls(tuple(sources), stand_ins, wanted, skip)

    @classmethod
    def taken_from(cls, keywords: dict[str, Any], is_setting: Callable[[str], Any]) -> "SheetOptions":
        """Removes them from a public function's keywords.

        A subject's own setting named `missing` keeps that name, and the option is then `sheet_missing`.
        """
        given = {}
        for name in READING:
            if name in keywords and not is_setting(name):
                given[name] = keywords.pop(name)
            if second := keywords.pop(f"sheet_{name}", None):
                given[name] = second
        return cls.read(keywords.pop("rows_from", None), **given)

    def over(self, base: "SheetOptions") -> "SheetOptions":
        """These options, and those of `base` that they do not replace."""
        return SheetOptions(
            self.sources or base.sources,
            {**base.missing, **self.missing},
            {**base.where, **self.where},
            self.skip_bad_rows or base.skip_bad_rows,
        )

    def __bool__(self) -> bool:
        return bool(self.sources or self.missing or self.where or self.skip_bad_rows)

    def keywords(self) -> dict[str, Any]:
        """As Python would give them. A DataFrame has no spelling, and is left out."""
        paths = self._paths()
        given: dict[str, Any] = {"rows_from": paths[0] if len(paths) == 1 else paths, "missing": dict(self.missing)}
        given |= {"where": {column: list(values) for column, values in self.where.items()}}
        return {name: value for name, value in (given | {"skip_bad_rows": self.skip_bad_rows}).items() if value}

    def words(self) -> list[str]:
        """As the shell would give them."""
        flags = [("--rows-from", path) for path in self._paths()]
        flags += [("--missing", f"{column}={value}") for column, value in self.missing.items()]
        flags += [("--where", f"{column}={value}") for column, values in self.where.items() for value in values]
        return [word for flag in flags for word in flag] + ["--skip-bad-rows"] * self.skip_bad_rows

    def _paths(self) -> list[str]:
        return [os.fspath(source) for source in self.sources if isinstance(source, str | os.PathLike)]


def _pairs(given: Any, option: str) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Each column, with its values as text."""
    for each in given.items() if isinstance(given, Mapping) else _listed(() if given is None else given):
        if isinstance(given, Mapping):
            column, values = each
        else:
            column, equals, values = str(each).partition("=")
            if not (equals and column.strip()):
                raise BadInput(f"{option}: {quoted(each)} will not do. Write COLUMN=VALUE.")
        yield str(column).strip(), tuple(spelled(value).strip() for value in _listed(values))


def _listed(given: Any) -> Iterable[Any]:
    return given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
