"""What a report is made of, whichever way it is then written."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import pandas as pd
from matplotlib.axes import Axes

from balance import messages, wording
from balance.engine.sampling.options import Sampling
from balance.publish.replay import Replay, pick_replay
from balance.publish.report.odds_grid import OddsGrid
from balance.subjects import Grid

if TYPE_CHECKING:
    from balance.publish.report.calculator import Calculator

Drawing = Callable[[Axes], object]
_MOST_FINDINGS = 5
_FEWEST_FINDINGS = 4
MOST_ROWS, SHORT_TABLE = 150, 12
# How much a finding matters to a designer. An ANSWER is to the question that the page was made for, so it leads.
ROUTINE, USEFUL, NOTABLE, STRIKING, ANSWER = 20, 40, 60, 80, 300
CHARTED = "charted"  # the kind of finding that a chart's own title repeats


@dataclass(frozen=True)
class Statement:
    """A finding, as the page says it."""

    claim: str
    evidence: str = ""
    weight: float = USEFUL
    kind: str = ""  # a report opens with only one of each kind, if it has several sections
    advice: str = ""  # what to change, or that nothing needs it

    def __str__(self) -> str:
        return wording.sentences(self.claim, self.evidence, self.advice)


@dataclass(frozen=True)
class PageTable:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    labels: int = 1  # the columns of words, before those of numbers
    folded: bool = False
    note: str = ""
    across: str = ""  # the setting whose values head the columns of numbers

    def shortened(self, total: int = 0) -> "PageTable":
        """With its first rows, and a note if there are more. Give their `total` if only those were made."""
        total = total or len(self.rows)
        cut = f"These are the first {MOST_ROWS} of {total:,} rows." if total > MOST_ROWS else ""
        return replace(self, rows=self.rows[:MOST_ROWS], note=wording.sentences(self.note, cut))

    @property
    def columns(self) -> list[tuple[str, ...]]:
        """What each must have room for. A heading may be broken between its words."""
        return list(zip((max(each.split() or [""], key=len) for each in self.header), *self.rows))

    @property
    def is_wide(self) -> bool:
        """Whether it needs more than half of a page's width."""
        return sum(3 + max(len(cell.partition(" (")[0]) for cell in column) for column in self.columns) > 66


@dataclass
class Section:
    title: str
    intro: str = ""
    findings: list[Statement] = field(default_factory=list)
    charts: list[Drawing] = field(default_factory=list)
    tables: list[PageTable] = field(default_factory=list)
    story: Replay | None = None
    data: pd.DataFrame | None = None
    odds: OddsGrid | None = None  # what a reference card shows of it

    def illustrate(self, point: Grid, games: int, sampling: Sampling) -> None:
        """Tells the most typical of this many games."""
        with messages.collected([]):
            self.story = pick_replay(point, sampling.seed, None, "typical", games, sampling.threads)


@dataclass
class Document:
    title: str
    intro: str
    sections: list[Section]
    seed: int
    name: str = ""  # of its subject, as typed
    command: str = ""
    house_rules: Sequence[list[str]] = ()  # name, value, mark and reason
    all_rules: bool = False  # whether the author's own are among them
    notes: Sequence[str] = ()  # on how the input was read
    calculators: Sequence["Calculator"] = ()
    is_card: bool = False
    credit: str = ""
    scripted: bool = False  # whether it has whole games
    answers_first: bool = True  # the first finding of all is what was asked, so it leads

    def headlines(self) -> list[tuple[Statement, int]]:
        """The findings to open with, each with its section's number. A section's later ones count for less."""
        first = next((number for number, each in enumerate(self.sections) if each.findings), 0)
        ranked = [
            (finding.weight - 4 * place + 100 * (self.answers_first and (number, place) == (first, 0)), finding, number)
            for number, section in enumerate(self.sections)
            for place, finding in enumerate(section.findings)
        ]
        ranked.sort(key=lambda each: -each[0])
        opening: list[tuple[Statement, int]] = []
        for _, finding, number in ranked:
            repeats = finding.kind and any(finding.kind == each.kind and at != number for each, at in opening)
            is_filler = self.sections[1:] and len(opening) >= _FEWEST_FINDINGS and finding.weight < USEFUL
            if not (repeats or is_filler):
                opening.append((finding, number))
        return opening[:_MOST_FINDINGS]
