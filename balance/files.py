"""Reads text files as people's editors save them, and writes files without losing the old ones."""

import contextlib
import itertools
import os
import re
import secrets
import shutil
import stat
import sys
import tempfile
import time
import tomllib
import unicodedata
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import webencodings

from balance.errors import BadInput, fold, quoted, suggestion

MOST_TOML_BYTES = 1_000_000
TABLES, PICTURES = (".csv", ".parquet", ".xlsx"), (".png", ".svg")
_NAME_BYTES = 255
_WINDOWS = os.name == "nt"
_NOT_ON_WINDOWS = re.compile(r'[<>:"|?*\0-\x1f]|[. ]$|^(con|prn|aux|nul|com\d|lpt\d) *(\.|$)', re.IGNORECASE)
_WAITS = (0.01, 0.04, 0.15, 0.3, 0.5)  # seconds, for a virus scanner or a cloud drive to let go of a file
_IN_USE = "another program, such as Excel, has it open"
_PIECE = re.compile(r".{1,100}[^\0-\x7f]{0,30}", re.DOTALL)
_DEEPEST_KEY = re.compile(r"^[ \t\[]*(?:(?:[\w-]+|\"[^\"\n]*\"|'[^'\n]*')[ \t]*\.[ \t]*){32}", re.MULTILINE)


def user_path(given: str | os.PathLike[str]) -> Path:
    """With `~` as the home folder."""
    return Path(os.path.expanduser(given))  # noqa: PTH111 (Path's own raises if no such user exists)


def read_bytes(path: Path, limit: int, what: str) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except FileNotFoundError:
        beside = sorted(each.name for each in path.parent.glob("*") if each.suffix == path.suffix)
        hint = suggestion(path.name, beside) if beside else "Check the folder and the spelling."
        raise BadInput(f"{path}: there is no such file. {hint}") from None
    except (OSError, ValueError) as error:
        raise BadInput(
            f"{path}: it cannot be read ({getattr(error, 'strerror', error)}). Give the path of a {what}."
        ) from None
    if len(content) > limit:
        raise BadInput(f"{path}: it is past the limit of {limit // 10**6} MB for a {what}. Make it smaller.")
    return content


def beside(folder: Path, name: str, place: str) -> Path:
    """A file that another names, perhaps on Windows: with backslashes, or in other letter case."""
    path = folder / name.strip().replace("\\", "/")
    try:
        if not path.exists() and path.parent.is_dir():
            path = next((each for each in path.parent.iterdir() if fold(each.name) == fold(path.name)), path)
        if path.exists() and not path.is_file():  # a pipe or a device would keep its reader waiting
            raise BadInput(f"{place}: {quoted(name)} is not a file. Give the path of one.")
    except OSError as error:
        raise BadInput(f"{place}: {quoted(name)} cannot be read ({error.strerror}). Check the path.") from None
    return path


def decode(content: bytes, path: Path) -> str:
    """As its byte order mark says, or else UTF-8 or Windows-1252, with any line ends. A guess misreads short files."""
    for encoding in ("utf-8", "cp1252"):
        with contextlib.suppress(UnicodeDecodeError):
            text, _ = webencodings.decode(content, encoding, "strict")
            if "\0" not in text:
                return composed(text.replace("\r\n", "\n").replace("\r", "\n"))
    raise BadInput(f"{path}: this is not text in a known encoding. Save it as UTF-8.")


def composed(text: str) -> str:
    """Each accent joined to its letter, as it is typed. In pieces, since a long run of accents takes quadratic time."""
    return text if text.isascii() else _PIECE.sub(lambda piece: unicodedata.normalize("NFC", piece[0]), text)


def read_toml(path: Path, what: str) -> dict[str, Any]:
    text = decode(read_bytes(path, MOST_TOML_BYTES, what), path).replace("\xa0", " ")  # as pasted from a web page
    try:
        if _DEEPEST_KEY.search(text):  # the parser's time grows with the square of a key's parts
            raise RecursionError
        return tomllib.loads(text)
    except RecursionError:
        raise BadInput(f"{path}: its tables or lists are nested far too deeply for a {what}.") from None
    except ValueError as error:
        found = re.search(r"(.*) \(at line (\d+), column \d+\)", str(error))
        if not found:
            raise BadInput(f"{path}: this is not valid TOML: {error}. Look for a missing quote or bracket.") from None
        line = text.split("\n")[int(found[2]) - 1].strip()
        fix = (
            'Use straight quotes, "like these".'
            if set(line) & set("“”‘’")
            else 'Write name = value, with words in "quotes".'
        )
        raise BadInput(f"{path}, line {found[2]}: this is not valid TOML ({found[1]}): {quoted(line)}. {fix}") from None


def ending(path: Path) -> str:
    """What gives a file's format, such as `.csv`. Unlike `suffix`, it may be the whole name."""
    return Path(f"_{path.name}").suffix.lower()


def destination(given: Any, option: str, endings: tuple[str, ...] = ()) -> Path:
    """The file, or with no `endings` the folder, that an option names. A pipe with no ending gets the first format.

    Ask before any game is played, since a result that cannot be saved afterwards is lost.
    """
    if not isinstance(given, str | os.PathLike) or not str(given).strip() or "\0" in str(given):
        raise BadInput(f"{option}: {quoted(given)} will not do. Give a path, or leave it out.")
    path = user_path(given)
    if endings and ending(path) not in endings and (ending(path) or not is_stream(path)):
        usual = [each for each in endings if each != ".htm"]
        listed = " or ".join([", ".join(usual[:-1]), usual[-1]] if usual[1:] else usual)
        raise BadInput(f"{option} {path}: the file's ending gives its format. End it in {listed}.")
    if is_stream(path):
        return path
    names = [each for each in path.parts[bool(path.anchor) :] if each != ".."]
    if _WINDOWS and (barred := next(filter(_NOT_ON_WINDOWS.search, names), None)):
        raise BadInput(f"{option} {path}: Windows allows no file named {quoted(barred)}. Choose another name.")
    target = Path(os.path.realpath(path))
    nearest = next(each for each in (target, *target.parents) if os.path.lexists(each))
    if max(map(_size, target.parts)) > _NAME_BYTES:
        raise BadInput(f"{option} {path}: a name can be {_NAME_BYTES} bytes long at most. Shorten it.")
    if not os.access(nearest, os.W_OK) or not (nearest == target or nearest.is_dir()):
        where = "" if nearest == target else f" in {nearest}"
        raise BadInput(f"{option} {path}: it cannot be written{where}. Choose another place.")
    if endings and target.is_dir():
        raise BadInput(f"{option} {path}: this is a folder. Give the name of a file.")
    if _WINDOWS:  # where `access` knows nothing of rights, or of other programs
        _try_to_write(nearest, f"{option} {path}")
    return path


def _try_to_write(nearest: Path, place: str) -> None:
    is_folder, trial = nearest.is_dir(), nearest / f".{secrets.randbits(60)}"
    try:
        if is_folder:
            trial.touch()
            trial.unlink()
        else:
            _patiently(lambda: nearest.open("rb+").close())
    except PermissionError:
        cause = f"it cannot be written in {nearest}. Choose" if is_folder else f"{_IN_USE}. Close it there, or choose"
        raise BadInput(f"{place}: {cause} another place.") from None


def _patiently(step: Callable[[], object]) -> object:
    for seconds in _WAITS if _WINDOWS else ():
        with contextlib.suppress(PermissionError):
            return step()
        time.sleep(seconds)
    return step()


def companion(path: Path, stem: str, tail: str) -> Path:
    """The name `stem + tail`, beside `path`. One that is too long is cut, and told from others by a checksum."""
    if _size(stem + tail) > _NAME_BYTES:
        tail = f"~{zlib.crc32(os.fsencode(stem)):08x}{tail}"
        while _size(stem + tail) > _NAME_BYTES:
            stem = stem[:-1]
    return path.with_name(stem + tail)


def _size(name: str) -> int:
    return len(name if _WINDOWS else os.fsencode(name))


def is_stdout(path: str | os.PathLike[str]) -> bool:
    with contextlib.suppress(OSError):
        ours = os.fstat(1)  # Windows numbers no pipe and no device, so all of them would seem the same
        return os.path.samestat(Path(path).stat(), ours) and bool(ours.st_ino or not _WINDOWS)
    return False


def is_stream(path: Path) -> bool:
    """A pipe, a device or our own output."""
    with contextlib.suppress(OSError):
        return is_stdout(path) or stat.S_IFMT(path.stat().st_mode) not in (stat.S_IFREG, stat.S_IFDIR)
    return False


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a temporary file, whose content `path` gets only once the block has written it whole.

    Links, and the file's mode and owner, stay as they are.
    """
    target = Path(os.path.realpath(path))
    if target.is_dir():
        raise BadInput(f"{path}: this is a folder. Give the name of a file.")
    old = path.stat() if path.exists() else None
    poured = old and (is_stream(path) or not os.access(target.parent, os.W_OK))
    folder = Path(tempfile.gettempdir()) if poured else target.parent
    temporary = folder / f".{secrets.randbits(60)}.{target.name[:50]}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        temporary.touch(0o600 if old else 0o666, exist_ok=False)
    except (PermissionError, NotADirectoryError, FileExistsError, FileNotFoundError) as error:
        raise BadInput(f"{path}: it cannot be written ({error.strerror}). Choose another place.") from None
    try:
        yield temporary
        with temporary.open("rb+") as file:
            os.fsync(file.fileno())
        new = temporary.stat()
        try:
            if old and (poured or old.st_nlink > 1 or (old.st_uid, old.st_gid) != (new.st_uid, new.st_gid)):
                _patiently(lambda: _pour(temporary, path))
                return
            if old:
                shutil.copymode(target, temporary)
            _patiently(lambda: temporary.replace(target))
        except PermissionError:
            if _WINDOWS and old:
                raise _in_use(path, temporary) from None
            raise
    finally:
        with contextlib.suppress(PermissionError):  # a scanner has it, which is no reason to fail
            temporary.unlink(missing_ok=True)


def _in_use(path: Path, finished: Path) -> OSError:
    """A table may have taken hours, so it is kept under the nearest free name."""
    if ending(path) not in (".csv", ".xlsx"):
        return PermissionError(f"{path} cannot be replaced: {_IN_USE}. Close it there.")
    names = (companion(path, path.stem, f" ({number}){ending(path)}") for number in itertools.count(2))
    shutil.copyfile(finished, instead := next(each for each in names if not os.path.lexists(each)))
    return PermissionError(f"{path} cannot be replaced: {_IN_USE}. The new table is saved as {instead}.")


def write_text(path: Path, text: str) -> None:
    """Whole or not at all, and the same bytes on every system."""
    with replacing(path) as temporary:
        temporary.write_bytes(text.encode(errors="replace"))


def _pour(source: Path, path: Path) -> None:
    """Into the file itself, where a new one could not take its place. Opening our own output anew would empty it."""
    sys.stdout.flush()
    with source.open("rb") as content, os.fdopen(os.dup(1), "wb") if is_stdout(path) else path.open("wb") as file:
        shutil.copyfileobj(content, file)
