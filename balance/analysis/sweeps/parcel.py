"""Packs a subject for a cluster's workers, with the text of each of the designer's modules that it imports."""

import io
import pickle
import site
import sys
import sysconfig
from collections.abc import Iterator
from importlib.machinery import ModuleSpec
from importlib.util import resolve_name
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

from balance.engine.inspection.outside_names import imports_in, is_library
from balance.user_code import Installed, SourceFile, spec_among


class Parcel(NamedTuple):
    pickled: bytes
    modules: tuple[SourceFile, ...]
    folders: tuple[str, ...]  # where the sender looks for modules

    @classmethod
    def of(cls, subject: Any) -> "Parcel":
        import cloudpickle  # type: ignore[import-untyped]

        folders = [Path(each).absolute() for each in sys.path]
        search, pickled = _ImportSearch(folders), io.BytesIO()

        class Packer(cloudpickle.Pickler):
            def reducer_override(self, thing: Any) -> Any:
                search.meet(thing)
                return super().reducer_override(thing)

        Packer(pickled).dump(subject)
        return cls(pickled.getvalue(), tuple(search.found.values()), tuple(each.as_posix() for each in folders))

    def opened(self) -> Any:
        """Its modules can be imported from now on, in place of those of an earlier parcel."""
        for earlier in [each for each in sys.meta_path if isinstance(each, Parcel)]:
            sys.meta_path.remove(earlier)
            for name, module in sys.modules.copy().items():
                if any(getattr(module, "__dict__", {}).get("__loader__") is each for each in earlier.modules):
                    del sys.modules[name]
        sys.meta_path.insert(0, self)
        return pickle.loads(self.pickled)

    def find_spec(self, name: str, *_: Any) -> ModuleSpec | None:
        folders = [Path(each) for each in (*self.folders, *sys.path) if self.modules]
        if spec := next(filter(None, (spec_among(self.modules, each, name) for each in folders)), None):
            return spec
        for stem in (each.joinpath(*name.split(".")) for each in folders):
            if any(Path(each.path).is_relative_to(stem) for each in self.modules):  # a package with no __init__
                spec = ModuleSpec(name, None)
                spec.submodule_search_locations = [str(stem)]
                return spec
        return None


class _ImportSearch:
    """Follows import statements. Installed packages stay behind."""

    def __init__(self, folders: list[Path]) -> None:
        self._folders, self.found = folders, dict[Path, SourceFile]()
        homes = [sysconfig.get_path("stdlib"), site.getusersitepackages(), *site.getsitepackages()]
        # Windows counts the environment itself among them.
        self._installed = [Path(each) for each in homes if each != sys.prefix]
        self._followed: set[tuple[str, tuple[Path, ...]]] = set()

    def meet(self, thing: Any) -> None:
        if isinstance(thing, SourceFile):
            path = Path(thing.path)
            packages = list(_packages_around(path))
            beside = (path.parent, packages[-1].parent) if packages else (path.parent,)
            self._read(thing, ".".join(each.name for each in reversed(packages)), beside)
        elif isinstance(thing, CodeType):
            for name in imports_in(thing):
                self._follow(name, ())
        elif isinstance(thing, ModuleType | Installed):
            self._follow(thing.path if isinstance(thing, Installed) else thing.__name__, ())
        elif isinstance(thing, FunctionType | type):
            self._follow(thing.__module__ or "", ())

    def _read(self, file: SourceFile, package: str, beside: tuple[Path, ...]) -> None:
        for name in imports_in(compile(file.text, file.path, "exec", dont_inherit=True)):
            if package or not name.startswith("."):
                self._follow(resolve_name(name, package), beside)

    def _follow(self, name: str, beside: tuple[Path, ...]) -> None:
        parts = name.split(".")
        if is_library(name) or parts[0] in ("", "balance", "__main__") or (name, beside) in self._followed:
            return
        self._followed.add((name, beside))
        folders = [*self._folders, *beside]
        homes = [each for each in folders if _file_of(each / parts[0])] or folders  # a package may have no __init__
        home = next((each for each in homes if _file_of(each / parts[0]) or (each / parts[0]).is_dir()), None)
        if not home or any(home.is_relative_to(each) for each in self._installed):
            return
        for depth in range(1, len(parts) + 1):
            if (path := _file_of(home.joinpath(*parts[:depth]))) and path not in self.found:
                self.found[path] = SourceFile.read(path)
                self._read(self.found[path], ".".join(path.parent.relative_to(home).parts), beside)


def _file_of(stem: Path) -> Path | None:
    return next((each for each in (stem / "__init__.py", stem.with_suffix(".py")) if each.is_file()), None)


def _packages_around(path: Path) -> Iterator[Path]:
    while (path := path.parent).name and (path / "__init__.py").is_file():
        yield path
