"""Loads the designer's own Python files. Only a file that the user names is ever loaded."""

import hashlib
import linecache
import os
import sys
import traceback
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from balance.errors import BadInput
from balance.files import decode, read_bytes

_MOST_BYTES = 5_000_000
_neighbours: set[str] = set()  # modules that such a file imported from its own folder


@dataclass(frozen=True)
class SourceFile:
    """A file's text travels with it, so that a cluster's workers need no copy of the file."""

    path: str
    text: str

    @classmethod
    def read(cls, path: Path) -> "SourceFile":
        return cls(str(path.absolute()), decode(read_bytes(path, _MOST_BYTES, "Python file"), path))

    def load(self) -> ModuleType:
        """Run it afresh, along with the modules beside it that it imports, so that an edit always takes effect."""
        path = Path(self.path)
        module = ModuleType(f"balance_file_{hashlib.sha256(self.text.encode()).hexdigest()[:16]}")
        module.__file__ = self.path
        sys.modules[module.__name__] = module  # dataclasses look their module up
        linecache.cache[self.path] = (len(self.text), None, self.text.splitlines(keepends=True), self.path)
        while _neighbours:
            sys.modules.pop(_neighbours.pop(), None)
        for name in [name for name in sys.modules if _is_file_beside(name, path)]:
            del sys.modules[name]  # imported by someone else, such as a notebook
        before, wrote_bytecode = set(sys.modules), sys.dont_write_bytecode
        sys.path.append(str(path.parent))
        sys.path_importer_cache.pop(str(path.parent), None)
        sys.dont_write_bytecode = True  # a cached module can miss an edit made within the same second
        try:
            exec(compile(self.text, self.path, "exec", dont_inherit=True), vars(module))
        except (Exception, SystemExit) as error:
            lines = [each.lineno for each in traceback.extract_tb(error.__traceback__) if each.filename == self.path]
            line = lines[-1] if lines else getattr(error, "lineno", 1)
            cause = error.msg if isinstance(error, SyntaxError) and not lines else str(error).removesuffix(".")
            raise BadInput(f"{path.name}, line {line}: {type(error).__name__}: {cause}. Mend that line.") from error
        finally:
            sys.dont_write_bytecode = wrote_bytecode
            sys.path.remove(str(path.parent))
            _neighbours.update(name for name in set(sys.modules) - before if _lies_in(name, path.parent))
        return module


def _is_file_beside(name: str, path: Path) -> bool:
    file = getattr(sys.modules[name], "__dict__", {}).get("__file__")
    return file == f"{path.parent}{os.sep}{name}.py" and name not in sys.stdlib_module_names


def _lies_in(name: str, folder: Path) -> bool:
    file = getattr(sys.modules[name], "__file__", None) or ""
    top = name.partition(".")[0]
    return top != "balance" and (Path(file) == folder / f"{top}.py" or Path(file).is_relative_to(folder / top))
