"""Gathers what is wrong with the rows of some sheets, to say it all at once."""

from collections import defaultdict

from balance import messages
from balance.errors import BadInput, quoted
from balance.sheets.options import SheetOptions

_MOST_FAULTS, _MOST_LINES = 30, 10  # in a refusal, and for each fault in it


class BadRows:
    """A sheet is known by its place, and a row by its `line`, such as "line 4"."""

    def __init__(self, options: SheetOptions) -> None:
        self._options = options
        self._faults: dict[tuple[str, str, str], list[str]] = defaultdict(list)
        self._questions: dict[tuple[str, str, str], list[str]] = defaultdict(list)

    def __bool__(self) -> bool:
        return bool(self._faults or self._questions)

    def add(self, sheet: str, line: str, cause: str, column: str = "") -> None:
        self._faults[sheet, column, cause].append(line)

    def ask(self, sheet: str, line: str, question: str, column: str) -> None:
        """For a cell that has two meanings. Its row is not bad, so it is never skipped."""
        self._questions[sheet, column, question].append(line)

    def settle(self, any_left: bool) -> None:
        """Refuse, or say which rows are left out. `any_left` is whether every sheet still has a row."""
        rows = len({(sheet, line) for (sheet, _, _), lines in self._faults.items() for line in lines})
        count, skipping = f"{rows:,} bad row{'s' * (rows != 1)}", self._options.skip_bad_rows
        if skipping and any_left and not self._questions:
            if rows:
                messages.warn("\n".join([f"Leaving out {count}:", *_listed(self._faults, None)]))
            return
        faults = {} if skipping and self._questions else self._faults
        listed = _listed(faults, _MOST_LINES)
        if len(listed) > _MOST_FAULTS:
            listed[_MOST_FAULTS:] = [f"There are {len(listed) - _MOST_FAULTS:,} more kinds of fault."]
        if faults and skipping:
            listed.append("No row is left.")
        elif faults:
            listed.append(f"To go on without the {count}, add {self._options.spelt('skip_bad_rows')}.")
        if listed or self._questions:
            raise BadInput("\n".join([*listed, *_listed(self._questions, _MOST_LINES)[:_MOST_FAULTS]]))


def _listed(faults: dict[tuple[str, str, str], list[str]], most_lines: int | None) -> list[str]:
    """Each fault once, with the lines that have it. Columns take turns, so that a short list shows them all."""
    turns: dict[tuple[str, str], int] = defaultdict(int)
    listed = []
    for (sheet, column, cause), lines in faults.items():
        others = ", ".join(lines[1:most_lines])
        if most_lines and len(lines) > most_lines:
            others += f" and {len(lines) - most_lines:,} more"
        place = f"{sheet}, {lines[0]}" + (f", column {quoted(column)}" if column else "")
        turns[sheet, column] += 1
        listed.append((turns[sheet, column], f"{place}: {cause}" + (f" Also {others}." if others else "")))
    if most_lines and len(listed) > _MOST_FAULTS:
        listed.sort(key=lambda each: each[0])
    return [text for _, text in listed]
