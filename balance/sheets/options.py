"""Which sheets give a question its rows, and how to read them."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from balance.contract.settings import Setting, spelled
from balance.errors import BadInput, quoted

READING = ("missing", "where", "skip_bad_rows", "column", "decimal")


@dataclass(frozen=True)
class SheetOptions:
    """`rows_from` and the options that go with it. `rows_from=` takes one of these whole. Columns are as typed."""

    sources: tuple[Any, ...] = ()  # paths or DataFrames, to be crossed
    missing: Mapping[str, str] = field(default_factory=dict)  # what a cell with no value stands for
    where: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # the values to keep
    skip_bad_rows: bool = False
    column: Mapping[str, str] = field(default_factory=dict)  # the setting that a column gives, or "label"
    decimal: str = ""  # the decimal mark, for a number such as 1.200
    continued: Mapping[str, str] = field(default_factory=dict)  # each repeats the cell above where its key is empty
    in_scenario: bool = False  # they are keys of a scenario file, and not flags
    column_flag: str = "--column"  # unless the command has an option of that name

    @classmethod
    def read(
        cls,
        rows_from: Any = None,
        missing: Any = None,
        where: Any = None,
        skip_bad_rows: Any = None,
        column: Any = None,
        decimal: Any = None,
        column_flag: str = "--column",
    ) -> "SheetOptions":
        """`missing`, `where` and `column` are dicts, or the shell's `COLUMN=VALUE` words."""
        wanted: dict[str, tuple[str, ...]] = {}
        for name, values in _pairs(where, "--where"):
            wanted[name] = wanted.get(name, ()) + values
        if decimal not in (None, "", ".", ","):
            raise BadInput(f"--decimal: {quoted(decimal)} will not do. Give a point or a comma.")
        sources = rows_from if isinstance(rows_from, list | tuple) else [] if rows_from is None else [rows_from]
        given = cls(
            () if isinstance(rows_from, SheetOptions) else tuple(sources),
            _one_each(missing, "--missing"),
            wanted,
            Setting("skip_bad_rows", bool).read(skip_bad_rows or False, "--skip-bad-rows"),
            _one_each(column, column_flag),
            decimal or "",
            column_flag=column_flag,
        )
        return given.over(rows_from) if isinstance(rows_from, SheetOptions) else given

    @classmethod
    def taken_from(cls, keywords: dict[str, Any], is_setting: Callable[[str], Any], **spelling: str) -> "SheetOptions":
        """Removes them from a public function's keywords.

        A subject's own setting named `missing` keeps that name, and the option is then `sheet_missing`.
        """
        given = {}
        for name in READING:
            if name in keywords and not is_setting(name):
                given[name] = keywords.pop(name)
            if second := keywords.pop(f"sheet_{name}", None):
                given[name] = second
        return cls.read(keywords.pop("rows_from", None), **given, **spelling)

    def over(self, base: "SheetOptions") -> "SheetOptions":
        """These options, and those of `base` that they do not replace."""
        return SheetOptions(
            self.sources or base.sources,
            {**base.missing, **self.missing},
            {**base.where, **self.where},
            self.skip_bad_rows or base.skip_bad_rows,
            {**base.column, **self.column},
            self.decimal or base.decimal,
            column_flag=self.column_flag,
        )

    def __bool__(self) -> bool:
        return bool(self.sources or any(getattr(self, name) for name in READING))

    def spelt(self, option: str, value: str = "") -> str:
        """How this user would write an option, for a message."""
        if self.in_scenario:
            return f'{option} = "{value}"' if value else f"{option} = true"
        flag = self.column_flag if option == "column" else f"--{option.replace('_', '-')}"
        return f"{flag} {value}".strip()

    def keywords(self) -> dict[str, Any]:
        """As Python would give them. A DataFrame has no spelling, and is left out."""
        paths = self._paths()
        given = {"rows_from": paths[0] if len(paths) == 1 else paths} | {name: getattr(self, name) for name in READING}
        return {name: value for name, value in given.items() if value}

    def words(self) -> list[str]:
        """As the shell would give them."""
        flags = [("--rows-from", path) for path in self._paths()]
        flags += [("--missing", f"{name}={value}") for name, value in self.missing.items()]
        flags += [("--where", f"{name}={value}") for name, values in self.where.items() for value in values]
        flags += [(self.column_flag, f"{name}={setting}") for name, setting in self.column.items()]
        flags += [("--decimal", self.decimal)] if self.decimal else []
        return [word for flag in flags for word in flag] + ["--skip-bad-rows"] * self.skip_bad_rows

    def _paths(self) -> list[str]:
        return [os.fspath(source) for source in self.sources if isinstance(source, str | os.PathLike)]


def _one_each(given: Any, option: str) -> dict[str, str]:
    found: dict[str, str] = {}
    for name, values in _pairs(given, option):
        if len(values) != 1 or not values[0] or found.setdefault(name, values[0]) != values[0]:
            raise BadInput(f"{option} {name}: give the column one value.")
    return found


def _pairs(given: Any, option: str) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Each column, with its values as text."""
    for each in given.items() if isinstance(given, Mapping) else _listed(() if given is None else given):
        if isinstance(given, Mapping):
            name, values = each
        else:
            name, equals, values = str(each).partition("=")
            if not (equals and name.strip()):
                raise BadInput(f"{option}: {quoted(each)} will not do. Write COLUMN=VALUE.")
        yield str(name).strip(), tuple(spelled(value).strip() for value in _listed(values))


def _listed(given: Any) -> Iterable[Any]:
    return given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
