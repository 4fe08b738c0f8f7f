"""Decides which column gives each setting. The rest are labels."""

import difflib
from collections import defaultdict
from collections.abc import Iterator, Sequence

from balance import messages
from balance.contract.settings import Setting
from balance.errors import BadInput, fold, quoted, suggestion
from balance.sheets.columns import LABELS, RawSheet, SheetColumn, Vocabulary, column_name, columns_named
from balance.sheets.options import SheetOptions

_NEAR = 0.7  # a column this like a setting's name is taken for a slip
_MOST_LISTED = 20


def match_columns(sheets: Sequence[RawSheet], options: SheetOptions, known: Vocabulary, typed: set[str]) -> None:
    """`typed` are the full names of settings that the user gave otherwise. Doubts are refused together."""
    matcher = _Matcher(sheets, options, known, typed)
    if doubts := [*matcher.matched(), *matcher.slips()]:
        raise BadInput("\n".join(doubts[:_MOST_LISTED]))
    for sheet in sheets:
        matcher.finish(sheet)


class _Matcher:
    def __init__(self, sheets: Sequence[RawSheet], options: SheetOptions, known: Vocabulary, typed: set[str]) -> None:
        self._options, self._known, self._typed = options, known, typed
        self._columns = [column for sheet in sheets for column in sheet.columns]
        self._told: dict[SheetColumn, tuple[str, Setting | None]] = {}
        for name, wanted in options.column.items():
            option = options.spelt("column", f"{name}={wanted}")
            for column in columns_named(sheets, name, option):
                self._told[column] = column_name(wanted), self._setting(column_name(wanted), option)

    def _setting(self, name: str, option: str) -> Setting | None:
        matches = self._known.find(name)
        if len(matches) > 1:
            raise BadInput(f"{option}: the setting is ambiguous. Write {_either(matches)}.")
        if not matches and name != "label":
            raise BadInput(f"{option}: there is no such setting. {suggestion(name, [*self._known.names, 'label'])}")
        return matches[0] if matches else None

    def matched(self) -> Iterator[str]:
        """Gives the columns their settings, and yields what it cannot decide."""
        taken = {setting.name for _, setting in self._told.values() if setting}
        givers = defaultdict(list)
        for column in self._columns:
            if column in self._told:
                name, column.setting = self._told[column]
                column.title = name if column.setting else column.name
            else:
                name = column_name(column.heading)
                matches = [] if column.name.startswith("#") else self._known.find(name)
                if len(matches) == 1 and matches[0].name not in taken:
                    column.title, column.setting = name, matches[0]
                elif not {each.name for each in matches} <= taken | self._typed:
                    yield (
                        f"{column.sheet.header}: the column {quoted(name)} is ambiguous: it may be {_either(matches)}. "
                        f"Say which, as in {self._flag(column, matches[0].name)}, or add {self._flag(column, 'label')}."
                    )
            if column.setting:
                givers[column.setting.name].append(column)
        for name, (first, *others) in givers.items():
            first.left_out = name in self._typed
            for other in others:
                other.left_out = True
            rivals = [each for each in others if each.sheet is not first.sheet or each.cells != first.cells]
            if rivals and not first.left_out:
                flags = [f"{self._flag(each, first.title)} for {quoted(each.heading)}" for each in (first, *rivals)]
                place = " and ".join(dict.fromkeys(each.sheet.header for each in (first, *rivals)))
                yield f"{place}: {len(flags)} columns give {quoted(first.title)}. Add {', or '.join(flags[:6])}."

    def slips(self) -> Iterator[str]:
        """A column is misspelt only if the setting that it resembles is given in no other way."""
        given = self._typed | {column.setting.name for column in self._columns if column.setting}
        lacking = [
            name for name in map(fold, self._known.names) if not {each.name for each in self._known.find(name)} <= given
        ]
        for column in self._columns:
            name = column.name
            if self._is_unknown(column):
                # A unit's own `defence` is not the `enemy_defence`, nor the other way round.
                others = [each for each in lacking if not (each.endswith(f"_{name}") or name.endswith(f"_{each}"))]
                for near in difflib.get_close_matches(name, others, 1, _NEAR):
                    yield (
                        f"{column.sheet.header}: the column {quoted(name)} is not a setting. Did you mean '{near}'? "
                        f"If so, add {self._flag(column, near)}, and if not, {self._flag(column, 'label')}."
                    )

    def finish(self, sheet: RawSheet) -> None:
        unknown = [column for column in sheet.columns if self._is_unknown(column)]
        if not any(column.setting or column in self._told for column in sheet.columns):
            listed, first = ", ".join(column.name for column in sheet.columns), (unknown or sheet.columns)[0]
            hint = "The subject has no settings."
            if self._known.names:
                hint = f"{suggestion(first.name, self._known.names)} Pair them, as in {self._flag(first, 'SETTING')}."
            raise BadInput(f"{sheet.header}: no column is named after a setting, in {quoted(listed)}. {hint}")
        for column in sheet.columns:
            if not column.setting and self._known.find(column.title):
                column.title = f"#{column.title}"  # so that nothing takes it for the setting
            if column.setting and column.setting.name in self._typed:
                messages.note(f"{sheet.place}: the value given for '{column.title}' takes the place of its column.")
        if unknown:
            listed = ", ".join(quoted(each.name) for each in unknown[:_MOST_LISTED])
            more = ", …" * (len(unknown) > _MOST_LISTED)
            messages.note(f"{sheet.place}: these columns are not settings, and change nothing: {listed}{more}.")

    def _is_unknown(self, column: SheetColumn) -> bool:
        name = column_name(column.heading)
        return not (column in self._told or self._known.find(name) or name in LABELS or name.startswith("#"))

    def _flag(self, column: SheetColumn, setting: str) -> str:
        shared = sum(each.name == column.name for each in self._columns) > 1
        return self._options.spelt("column", f"{f'{column.sheet.name}.' * shared}{column.name}={setting}")


def _either(settings: Sequence[Setting]) -> str:
    return " or ".join(each.name for each in settings[:6])
