"""Reads text files as people's editors save them, and writes files without losing the old ones."""

import codecs
import contextlib
import os
import re
import tomllib
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from balance.errors import BadInput, fold, quoted, suggestion

MOST_TOML_BYTES = 1_000_000
_MARKS = {codecs.BOM_UTF8: "utf-8-sig", codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16"}
_PIECE = re.compile(r".{1,100}[^\0-\x7f]{0,30}", re.DOTALL)
_DEEPEST_KEY = re.compile(r"^[ \t\[]*(?:(?:[\w-]+|\"[^\"\n]*\"|'[^'\n]*')[ \t]*\.[ \t]*){32}", re.MULTILINE)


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
    """UTF-8, UTF-16 with its mark, or else Windows-1252, with any line ends."""
    marked = [encoding for mark, encoding in _MARKS.items() if content.startswith(mark)]
    for encoding in marked or ("utf-8", "cp1252"):
        with contextlib.suppress(UnicodeDecodeError):
            text = content.decode(encoding)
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


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a temporary file, which takes the place of `path` only once the block has written it whole."""
    if path.is_dir():
        raise BadInput(f"{path}: this is a folder. Give the name of a file.")
    temporary = path.with_name(f".{os.getpid()}.{path.name}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        temporary.touch()
    except (PermissionError, NotADirectoryError, FileExistsError, FileNotFoundError) as error:
        raise BadInput(f"{path}: it cannot be written ({error.strerror}). Choose another place.") from None
    try:
        yield temporary
        with temporary.open("rb+") as file:
            os.fsync(file.fileno())
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)
