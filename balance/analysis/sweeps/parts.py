"""A folder's saved games: small Parquet files that are never changed, only added and merged.

A part is named by the hash of its content, so any damage shows, and it has a twin, so that damage loses nothing.
"""

import contextlib
import hashlib
import json
import os
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from balance import messages
from balance.engine.sampling.tally import Tally
from balance.files import replacing

PARTS, SPARES = "parts", "spares"
_NAME = "[0-9a-f]" * 20 + ".parquet"
_GONE = (FileNotFoundError, PermissionError) if os.name == "nt" else (FileNotFoundError,)  # or still being removed
_MOST_SMALL_PARTS = 32
_SMALL_ROWS = 2000  # a larger part is never merged again, which keeps every merge brief


class SavedPoint(NamedTuple):
    """The counts of a point's first `games` games."""

    point: str
    games: int
    asked_games: int  # 0 with a precision
    asked_precision: float  # 0 with a number of games
    finished: bool
    layout: str
    counts: str

    def tally(self) -> Tally:
        counts, sums, squares = json.loads(self.counts)
        return Tally(Counter({words and tuple(words): count for words, count in counts}), sums, squares)


_SCHEMA = pa.schema(
    zip(SavedPoint._fields, (pa.string(), pa.int64(), pa.int64(), pa.float64(), pa.bool_(), pa.string(), pa.string()))
)


def counts_text(tally: Tally) -> str:
    """JSON, because outcomes vary in width and a sum of squares may outgrow 64 bits."""
    return json.dumps([list(tally.counts.items()), tally.sums, tally.squares], separators=(",", ":"))


class Parts:
    """Anyone may read. Only the holder of the folder's lock may `add`, or read with `mend`."""

    def __init__(self, folder: Path) -> None:
        self._homes = folder / PARTS, folder / SPARES
        self._small: dict[str, int] = {}  # the rows of each

    def records(self, mend: bool = False) -> Iterator[SavedPoint]:
        seen: set[str] = set()
        # A writer may merge parts meanwhile. It adds the new one before it removes the old, so another look finds it.
        while names := {path.name for home in self._homes for path in home.glob(_NAME)} - seen:
            seen |= names
            for name in sorted(names):
                records = self._read(name, mend)
                if 0 < len(records) < _SMALL_ROWS:
                    self._small[name] = len(records)
                yield from records

    def add(self, records: list[SavedPoint]) -> None:
        self._write(records)
        if len(self._small) >= _MOST_SMALL_PARTS:
            names = sorted(self._small, key=self._small.__getitem__)[: _MOST_SMALL_PARTS * 3 // 4]
            merged = self._write(_needed(record for name in names for record in self._read(name, True)))
            for name in names:
                if name != merged:
                    self._remove(name)

    def _read(self, name: str, mend: bool) -> list[SavedPoint]:
        found = {}
        for home in self._homes:
            with contextlib.suppress(*_GONE):
                found[home / name] = (home / name).read_bytes()
        sound = {path: content for path, content in found.items() if _name(content) == name}
        content = next(iter(sound.values()), None)
        for path in found.keys() - sound.keys():
            cure = "Its spare copy is whole, so nothing is lost." if content else "The sweep plays its games again."
            messages.note(f"{path} is truncated or damaged. {cure}")
        if content is None:
            if mend and found:
                self._remove(name)
            return []
        if mend:
            self._store(content, [home / name for home in self._homes if home / name not in sound])
        columns = pq.ParquetFile(pa.BufferReader(content)).read(use_threads=False).to_pydict()
        columns["layout"] = map(sys.intern, columns["layout"])  # so that the rows share one string
        return list(map(SavedPoint, *(columns[name] for name in SavedPoint._fields)))

    def _write(self, records: list[SavedPoint]) -> str:
        if not records:
            return ""
        sink = pa.BufferOutputStream()
        pq.write_table(pa.table(list(zip(*records)), schema=_SCHEMA), sink, compression="zstd")
        content = sink.getvalue().to_pybytes()
        name = _name(content)
        self._store(content, [home / name for home in self._homes])
        if len(records) < _SMALL_ROWS:
            self._small[name] = len(records)
        return name

    def _store(self, content: bytes, paths: list[Path]) -> None:
        for path in paths:
            with replacing(path) as temporary:
                temporary.write_bytes(content)
            with contextlib.suppress(OSError):  # Windows cannot open a folder, and has no need to
                folder = os.open(path.parent, os.O_RDONLY)
                try:
                    os.fsync(folder)
                finally:
                    os.close(folder)

    def _remove(self, name: str) -> None:
        self._small.pop(name, None)
        for home in self._homes:
            with contextlib.suppress(OSError):  # a part that stays only repeats what another says
                (home / name).unlink()


def _name(content: bytes) -> str:
    return f"{hashlib.sha256(content).hexdigest()[:20]}.parquet"


def _needed(records: Iterable[SavedPoint]) -> list[SavedPoint]:
    """The furthest record of each point under each request."""
    return list({(each.point, each.asked_games, each.asked_precision): each for each in sorted(records)}.values())
