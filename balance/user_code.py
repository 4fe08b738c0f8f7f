"""Loads the designer's own Python files and packages. Only what the user names is ever loaded."""

import contextlib
import hashlib
import importlib
import importlib.util
import linecache
import os
import sys
import traceback
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any

from balance.errors import BadInput
from balance.files import decode, read_bytes, user_path

_MOST_BYTES, _MOST_FILES = 5_000_000, 1000
_neighbours: set[str] = set()  # modules that such a file imported from its own folder
Modules = Mapping[str, ModuleType]


@dataclass(frozen=True)
class SourceFile:
    """A file's text travels with it, so that a cluster's workers need no copy of the file."""

    path: str
    text: str

    @classmethod
    def read(cls, path: Path) -> "SourceFile":
        return cls(str(path.absolute()), decode(read_bytes(path, _MOST_BYTES, "Python file"), path))

    def load(self, known: Modules | None = None) -> ModuleType:
        """Run it afresh, along with the modules beside it that it imports, so that an edit always takes effect.

        An import of one of the `known` modules gets that very one.
        """
        module = ModuleType(f"balance_file_{hashlib.sha256(self.text.encode()).hexdigest()[:16]}")
        sys.modules[module.__name__] = module  # dataclasses look their module up
        with _afresh(Path(self.path), known or {}):
            self.exec_module(module)
        return module

    def __reduce__(self) -> tuple[Any, ...]:
        return SourceFile, (Path(self.path).as_posix(), self.text)  # which a worker on any system can take apart

    def create_module(self, _spec: ModuleSpec) -> None:
        """With `exec_module`, this makes it a loader for Python's own imports."""

    def exec_module(self, module: ModuleType) -> None:
        module.__file__ = self.path
        linecache.cache[self.path] = (len(self.text), None, self.text.splitlines(keepends=True), self.path)
        exec(compile(self.text, self.path, "exec", dont_inherit=True), vars(module))


@dataclass(frozen=True)
class SourcePackage:
    """A folder with an `__init__.py`. All its Python files travel with it."""

    path: str
    files: tuple[SourceFile, ...]

    @classmethod
    def read(cls, path: Path, place: str) -> "SourcePackage":
        folder = Path(os.path.abspath(path))  # noqa: PTH100 (it drops `..`, and keeps a link's own name)
        if not (folder / "__init__.py").is_file():
            raise BadInput(f"{place}: this folder has no __init__.py. Add one that imports its code, or name a file.")
        is_taken = folder.name in set(sys.modules) - _neighbours and not _lies_in(folder.name, folder.parent)
        if is_taken or folder.name in sys.stdlib_module_names or not folder.name.isidentifier():
            raise BadInput(f"{place}: Python cannot import it by that name. Rename the folder, as in my_game.")
        paths = list[Path]()
        for parent, folders, names in os.walk(folder):
            folders[:] = sorted(filter(str.isidentifier, folders))
            paths += [Path(parent, name) for name in sorted(names) if name[-3:] == ".py" and name[:-3].isidentifier()]
            if len(paths) > _MOST_FILES:
                raise BadInput(
                    f"{place}: it is past the limit of {_MOST_FILES:,} Python files. Name a smaller package."
                )
        return cls(str(folder), tuple(map(SourceFile.read, paths)))

    @property
    def text(self) -> str:
        return "\n".join(each.text for each in self.files)

    def load(self, known: Modules | None = None) -> ModuleType:
        folder = Path(self.path)
        for name in [name for name in sys.modules if name.partition(".")[0] == folder.name]:
            del sys.modules[name]
        sys.meta_path.insert(0, self)
        try:
            with _afresh(folder, known or {}):
                return importlib.import_module(folder.name)
        finally:
            sys.meta_path.remove(self)

    def find_spec(self, name: str, *_: Any) -> ModuleSpec | None:
        """For Python's own imports, which then read the texts that are held here."""
        return spec_among(self.files, Path(self.path).parent, name)

    def __reduce__(self) -> tuple[Any, ...]:
        return SourcePackage, (Path(self.path).as_posix(), self.files)


def spec_among(files: Sequence[SourceFile], folder: Path, name: str) -> ModuleSpec | None:
    """How to import the module of this name from `folder`, as if that held just these files."""
    stem, by_path = folder.joinpath(*name.split(".")), {Path(each.path): each for each in files}
    for path, inside in ((stem / "__init__.py", [str(stem)]), (stem.with_suffix(".py"), None)):
        if path in by_path:
            loader: Any = by_path[path]
            return importlib.util.spec_from_file_location(name, path, loader=loader, submodule_search_locations=inside)
    return None


@dataclass(frozen=True)
class Installed:
    """A module or package that Python can import, by the name in `path`."""

    path: str
    text = ""

    def load(self, _known: Modules | None = None) -> ModuleType:
        try:
            return importlib.import_module(self.path)
        except Exception as error:
            raise BadInput(f"the package '{self.path}' fails to load: {error!r}. Mend it, or reinstall it.") from error


Source = SourceFile | SourcePackage | Installed


def source_of(given: Any, option: str) -> Any:
    """What a path, a package's name or a module stands for. Anything else is given back."""
    if isinstance(given, ModuleType):
        return Installed(given.__name__)
    if not isinstance(given, str | os.PathLike):
        return given
    path = user_path(given)
    if os.path.isdir(path) or path.name == "__init__.py":  # noqa: PTH112 (it does not raise for odd text)
        return SourcePackage.read(path.parent if path.name == "__init__.py" else path, f"{option} {given}")
    names = str(given).split(".")
    if names[-1].lower() != "py" and all(map(str.isidentifier, names)) and not os.path.exists(path):  # noqa: PTH110
        with contextlib.suppress(ValueError):
            if importlib.util.find_spec(names[0]):
                return Installed(str(given))
        if not path.suffix:
            raise BadInput(f"{option} {given}: there is no such folder or installed package. For a file, add its .py.")
    return SourceFile.read(path)


def import_name(module: str) -> str:
    """What another file must import to get the module of this name."""
    return Path(sys.modules[module].__file__ or "").stem if module.startswith("balance_file_") else module


def modules_of(module: ModuleType) -> dict[str, ModuleType]:
    """The one that was loaded last and those that it brought, by the names that another file would import."""
    return {name: sys.modules[name] for name in _neighbours & set(sys.modules)} | {import_name(module.__name__): module}


@contextlib.contextmanager
def _afresh(path: Path, known: Modules) -> Iterator[None]:
    while _neighbours:
        sys.modules.pop(_neighbours.pop(), None)
    for name in [name for name in sys.modules if _is_file_beside(name, path)]:
        del sys.modules[name]  # imported by someone else, such as a notebook
    before, wrote_bytecode = set(sys.modules), sys.dont_write_bytecode
    lent = {name: each for name, each in known.items() if name not in before and name not in sys.stdlib_module_names}
    sys.modules.update(lent)
    sys.path.append(str(path.parent))
    sys.path_importer_cache.pop(str(path.parent), None)
    sys.dont_write_bytecode = True  # a cached module can miss an edit made within the same second
    try:
        yield
    except (Exception, SystemExit) as error:
        raise _failed(path, error) from error
    finally:
        sys.dont_write_bytecode = wrote_bytecode
        sys.path.remove(str(path.parent))
        _neighbours.update(name for name in set(sys.modules) - before if name in lent or _lies_in(name, path.parent))


def _failed(path: Path, error: BaseException) -> BadInput:
    """At the last line of this file, or of this package, that the error passed."""
    places = [(each.filename, each.lineno) for each in traceback.extract_tb(error.__traceback__)]
    is_syntax = isinstance(error, SyntaxError) and Path(error.filename or "").is_relative_to(path)
    places += [(error.filename or "", error.lineno)] if isinstance(error, SyntaxError) and is_syntax else []
    file, line = [(str(path), 1), *(each for each in places if Path(each[0]).is_relative_to(path))][-1]
    cause = str(getattr(error, "msg", "") if is_syntax else error).removesuffix(".")
    return BadInput(
        f"{Path(file).relative_to(path.parent)}, line {line}: {type(error).__name__}: {cause}. Mend that line."
    )


def _is_file_beside(name: str, path: Path) -> bool:
    file = getattr(sys.modules[name], "__dict__", {}).get("__file__")
    return file == f"{path.parent}{os.sep}{name}.py" and name not in sys.stdlib_module_names


def _lies_in(name: str, folder: Path) -> bool:
    file = getattr(sys.modules[name], "__file__", None) or ""
    top = name.partition(".")[0]
    return top != "balance" and (Path(file) == folder / f"{top}.py" or Path(file).is_relative_to(folder / top))
