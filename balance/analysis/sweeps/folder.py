"""A sweep's folder: who may write to it, what it holds already, and saving while the games go on."""

import contextlib
import dataclasses
import json
import re
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import filelock

from balance import messages
from balance.analysis.evaluation.playing import Point
from balance.analysis.sweeps.manifest import FORMAT, Manifest, differences
from balance.analysis.sweeps.parts import PARTS, SPARES, Parts, SavedPoint, counts_text
from balance.engine.sampling.tally import GIVE_UP_AFTER
from balance.errors import BadInput, quoted
from balance.files import write_text

MANIFEST = "manifest.json"
_TABLES = [f"{name}.{ending}" for name in ("results", "measures") for ending in ("csv", "csv.json", "parquet")]
_LEFT_OVER = re.compile(r"\.\d+\.(.+)")  # by `replacing`, in a run that was killed
_SAVE_SECONDS = 0.75


def read_manifest(folder: Path) -> Manifest | None:
    """None if the folder holds no sweep."""
    paths = [path for path in (folder / MANIFEST, folder / SPARES / MANIFEST) if path.is_file()]
    for path in paths:
        if manifest := _parsed(path):
            if path != paths[0]:
                messages.note(f"{paths[0]} is truncated or damaged. Its spare copy is whole, so nothing is lost.")
            return manifest
    if paths:
        raise BadInput(f"{paths[0]}: this is damaged, or is not a sweep's manifest. Restore it, or use another folder.")
    return None


def _parsed(path: Path) -> Manifest | None:
    from pydantic import TypeAdapter

    try:
        stored = json.loads(path.read_bytes())
        manifest = TypeAdapter(Manifest).validate_python(stored) if stored["format"] <= FORMAT else None
    except (ValueError, LookupError, TypeError, RecursionError):
        return None
    if not manifest:
        raise BadInput(
            f"{path}: it has format {quoted(stored['format'])}, and this version of balance reads up to "
            f"format {FORMAT}. Upgrade balance."
        )
    even = all(len({len(column.values) for column in axis}) == 1 and axis[0].values for axis in manifest.grid)
    return manifest if even else None


def admit(folder: Path, asked: Manifest) -> Manifest:
    """The manifest to write, if the folder can take this sweep. Other files may stay, unless they are in the way."""
    if folder.exists() and not folder.is_dir():
        raise BadInput(f"--out {folder}: this is a file. Name a folder, or a .csv, .parquet or .xlsx file.")
    stored = read_manifest(folder)
    if not stored:
        if taken := [name for name in (PARTS, SPARES, *_TABLES) if (folder / name).exists()]:
            raise BadInput(
                f"--out {folder}: it holds no sweep, and its '{taken[0]}' is in the way. Use another folder."
            )
        return asked
    if found := differences(stored, asked):
        raise BadInput(
            f"--out {folder}: it holds a different sweep: {'; '.join(found)}. "
            "Nothing in it was touched. Use another folder, or undo the change."
        )
    return dataclasses.replace(asked, earlier=stored.ever_asked())


def starting_points(records: Iterator[SavedPoint], asked: Manifest) -> dict[str, SavedPoint]:
    """For each point, the furthest record that an undisturbed run of this request would have passed through."""

    def is_usable(record: SavedPoint) -> bool:
        if record.games < GIVE_UP_AFTER and record.games != asked.games and record.tally().counts[None] == record.games:
            return False  # whether a rule never ends is judged on its first games together
        # A coarser precision that had not stopped by then shows that this one would not have either.
        return record.games <= asked.games if asked.games else record.asked_precision >= (asked.precision or 0)

    usable = sorted(filter(is_usable, records), key=lambda each: (each.games, answers(each, asked)))
    return {record.point: record for record in usable}


def finished_points(records: Iterator[SavedPoint], asked: Manifest) -> dict[str, SavedPoint]:
    """For each point, its result. One that a top-up has not reached yet keeps its earlier result."""
    finished = sorted((each for each in records if each.finished), key=lambda each: (answers(each, asked), each.games))
    return {record.point: record for record in finished}


def answers(record: SavedPoint, asked: Manifest) -> bool:
    return record.finished and (record.asked_games, record.asked_precision) == (asked.games or 0, asked.precision or 0)


class Writer:
    """Saves on a thread of its own, so that neither a slow game nor a slow disk holds the other up."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.manifest, self.parts = manifest, Parts(folder)
        self._unsaved: dict[str, SavedPoint] = {}
        self._guard, self._closing = threading.Lock(), threading.Event()
        self._saving = ThreadPoolExecutor(1, "balance_saver").submit(self._keep_saving)

    def add(self, point: Point, finished: bool) -> None:
        if self._saving.done():
            self._saving.result()  # raises whatever stopped it
        request = self.manifest.games or 0, self.manifest.precision or 0.0
        record = SavedPoint(point.key, point.tally.games, *request, finished, point.layout, counts_text(point.tally))
        with self._guard:
            self._unsaved[point.key] = max(record, self._unsaved.get(point.key, record))

    def close(self) -> None:
        self._closing.set()
        self._saving.result()

    def _keep_saving(self) -> None:
        is_last = False
        while not is_last:
            is_last = self._closing.wait(_SAVE_SECONDS)
            with self._guard:
                records, self._unsaved = self._unsaved, {}
            if records:
                self.parts.add(list(records.values()))


@contextlib.contextmanager
def writing(folder: Path, asked: Manifest) -> Iterator[Writer]:
    """Hold the folder. However the block ends, all that was added is saved, and an error says how to go on."""
    admit(folder, asked)  # before even the lock's file is made
    with _locked(folder):
        manifest = admit(folder, asked)
        try:
            _tidy(folder)
            for home in (folder, folder / SPARES):
                write_text(home / MANIFEST, manifest.as_json())
            with contextlib.closing(Writer(folder, manifest)) as writer:
                yield writer
        except KeyboardInterrupt as stop:
            stop.add_note(f"What is finished is saved in {folder}. Run the same command again to resume.")
            raise
        except OSError as error:
            if error.errno and not isinstance(error, ConnectionError):
                cure = "you may write there" if isinstance(error, PermissionError) else "the disk has room"
                error.add_note(f"The sweep cannot be saved in {folder}; see that {cure}.")
            error.add_note(f"What was saved in {folder} is kept. Run the same command again to resume.")
            raise


def _locked(folder: Path) -> contextlib.AbstractContextManager[object]:
    """The system's own lock, which ends with its process however that ends."""
    lock = filelock.FileLock(folder / ".balance.lock", timeout=0)
    try:
        folder.resolve().mkdir(parents=True, exist_ok=True)
        return lock.acquire()
    except filelock.Timeout:
        raise BadInput(f"--out {folder}: another sweep is writing to it. Wait for it, or use another folder.") from None
    except (PermissionError, NotADirectoryError, FileExistsError, FileNotFoundError) as error:
        raise BadInput(f"--out {folder}: it cannot be written ({error.strerror}). Choose another place.") from None


def _tidy(folder: Path) -> None:
    for path in [*folder.glob(".*"), *folder.glob(f"{PARTS}/.*"), *folder.glob(f"{SPARES}/.*")]:
        if (left := _LEFT_OVER.fullmatch(path.name)) and (path.parent != folder or left[1] in (MANIFEST, *_TABLES)):
            path.unlink(missing_ok=True)
