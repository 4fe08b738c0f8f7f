"""A finished report, written as a page or as Markdown."""

import base64
import gzip
import os
import re
import zlib
from functools import cached_property, partial
from pathlib import Path
from typing import Any, cast
from urllib.parse import quote

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from balance import messages, wording
from balance.analysis.export import csv_text
from balance.files import companion, destination, ending, write_text
from balance.messages import printable
from balance.publish.drawing import saving, style
from balance.publish.pages import render
from balance.publish.replay import Replay
from balance.publish.report import card
from balance.publish.report.parts import CHARTED, Document, Drawing, Statement
from balance.version import __version__

ENDINGS = (".html", ".htm", ".md")
_WIDTHS = {"wide": 5.7, "narrow": style.NARROW}  # inches. The page shows the one that suits its space.
# What each part may take of a page's 2 MB.
_DATA_BYTES, _STORY_BYTES, _CALCULATOR_BYTES = 600_000, 500_000, 1_400_000
_MOST_LINES, _MOST_NOTES = 300, 200
_MOST_DOTS = 100  # more are drawn as one picture, which takes far less room


class Report:
    """`findings` are its opening sentences, and `tables` its data by section. A notebook shows the whole page."""

    def __init__(self, document: Document) -> None:
        self._document, self._headlines = document, [] if document.is_card else document.headlines()
        self._names_sections = len({number for _, number in self._headlines}) > 1
        self.title, self.seed = document.title, document.seed
        self.findings = [str(finding) for finding, _ in self._headlines]
        self.tables = {each.title: each.data for each in document.sections if each.data is not None}

    def __str__(self) -> str:
        sections = self._document.sections
        topics = [f"  [{sections[number].title}]" if self._names_sections else "" for _, number in self._headlines]
        return printable("\n".join([self.title, *(f"- {each}{topic}" for each, topic in zip(self.findings, topics))]))

    __repr__ = __str__

    def html(self) -> str:
        """A whole page, which needs no network."""
        kind = "reference card" if self._document.is_card else "balance report"
        return render("page.html", title=f"{self.title}: {kind}", body=self._fragment)

    def _repr_html_(self) -> str:
        return self._fragment

    def save(self, path: str | os.PathLike[str] | None = None) -> Path:
        """As a page (.html), or as Markdown (.md) with its images and data in the folder `NAME-files` beside it."""
        kind = "card" if self._document.is_card else "report"
        path = destination(path or f"{self._stem}-{kind}.html", "--out", ENDINGS)
        write_text(path, self._markdown(path) if ending(path) == ".md" else self.html())
        return path

    @property
    def _stem(self) -> str:
        name = self._document.name
        if file := re.search(r"([^/\\]*?)(?:\.study)?(?:\.toml|\.py(:.*)?)$", name, re.IGNORECASE):
            name = file[1] + (file[2] or "")
        return re.sub(r"\W+", "-", name)[:60].strip("-") or "balance"

    def _render(self, template: str, **values: Any) -> str:
        said = {_gist(finding) for finding, _ in self._headlines}
        notes = [printable(each) for each in self._document.notes]
        if len(notes) > _MOST_NOTES:
            notes[_MOST_NOTES:] = [f"… and {len(notes) - _MOST_NOTES:,} more."]
        values |= {"report": self._document, "sections": self._document.sections, "notes": notes}
        values |= {"headlines": self._headlines, "names_sections": self._names_sections}
        values["is_news"] = lambda finding: finding.kind != CHARTED and _gist(finding) not in said
        return render(template, narration=_narration, text=wording.markdown, version=__version__, **values)

    @cached_property
    def _fragment(self) -> str:
        if self._document.is_card:
            sheet = card.sheet(tables := card.tables(self._document))
            if sheet.pages > 1:
                messages.warn(f"The card may take {sheet.pages} sheets. For one, fix a setting or give fewer values.")
            return self._render("card.html", tables=tables, sheet=sheet)
        sections, command = self._document.sections, self._document.command.encode(errors="replace")
        calculators = self._document.calculators
        shown = [found for each in calculators if (found := each.for_page(_CALCULATOR_BYTES // len(calculators)))]
        left = max(0.03, 1 - sum(len(each.data) for each in shown) / _CALCULATOR_BYTES)  # for the other large parts
        return self._render(
            "report.html",
            key=f"r{zlib.crc32(command):x}",  # several reports may share a notebook
            stem=self._stem,
            calculators=shown,
            pictures=_pictures,
            download=partial(_download, room=int(left * _DATA_BYTES / sum(each.data is not None for each in sections))),
            story_bytes=left * _STORY_BYTES / max(1, sum(each.story is not None for each in sections)),
        )

    def _markdown(self, path: Path) -> str:
        if self._document.is_card:
            return _tidied(self._render("card.md", tables=card.tables(self._document)))
        folder = companion(path, path.stem, "-files")

        def picture(draw: Drawing, name: str) -> str:
            saving.save(ax := _drawn(draw, style.SIZE[0]), folder / name)
            return f"!{_link(ax.get_title(), folder / name)}"

        def download(data: pd.DataFrame, name: str) -> str:
            write_text(folder / name, csv_text(data))
            return _link("Download the data (CSV)", folder / name)

        return _tidied(self._render("report.md", fenced=_fenced, picture=picture, download=download))


def _tidied(markdown: str) -> str:
    return re.sub(r"\n{3,}", "\n\n", markdown).strip() + "\n"


def _gist(finding: Statement) -> tuple[str, ...]:
    """Two grids may lead to the same finding, with its conditions in another order."""
    return tuple(sorted(re.findall(r"\w+", str(finding))))


def _pictures(draw: Drawing, name: str) -> tuple[tuple[str, str], dict[str, str]]:
    """A chart's headline and detail, and its picture at each width."""
    charts = {width: _drawn(draw, inches, captioned=True) for width, inches in _WIDTHS.items()}
    caption = cast(style.ChartFigure, charts["wide"].figure).caption
    return caption, {width: saving.svg(ax, f"{name}-{width[0]}") for width, ax in charts.items()}


def _drawn(draw: Drawing, inches: float, captioned: bool = False) -> Axes:
    ax = style.new_axes()
    figure = cast(style.ChartFigure, ax.figure)
    figure.set_size_inches(inches, min(style.SIZE[1], 0.95 * inches))
    figure.captioned = captioned
    draw(ax)
    for layer in ax.collections:
        if np.size(layer.get_offsets(), 0) > _MOST_DOTS:
            layer.set_rasterized(True)
    return ax


def _narration(story: Replay) -> str:
    lines = [line[:500] for line in str(story).splitlines()]
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES - 20 : -20] = [f"… {len(lines) - _MOST_LINES:,} lines are left out …"]
    return printable("\n".join([f"Game {story.game} of seed {story.seed}. {story.reason}", "", *lines]))


def _download(frame: pd.DataFrame, name: str, room: int) -> tuple[str, str, str]:
    """Its file's name, its address and a note. A table too large for the page is compressed, or even cut short."""
    content, kind, ending, rows = csv_text(frame).encode(), "text/csv;charset=utf-8", "csv", len(frame)
    if len(content) > room:
        content, kind, ending = gzip.compress(content, 6, mtime=0), "application/gzip", "csv.gz"
    while len(content) > room:
        rows = int(0.9 * rows * room / len(content))
        content = gzip.compress(csv_text(frame.head(rows)).encode(), 6, mtime=0)
    note = f"Only the first {rows:,} of {len(frame):,} rows fit in this page." if rows < len(frame) else ""
    return f"{name}.{ending}", f"data:{kind};base64,{base64.b64encode(content).decode()}", note


def _link(text: str, file: Path) -> str:
    return f"[{wording.markdown(text)}]({quote(os.fsencode(f'{file.parent.name}/{file.name}'))})"


def _fenced(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}"
