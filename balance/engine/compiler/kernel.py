"""Machine code, ready to call: from this process, from the cache on disk, or newly built.

The cache holds object files under a hash of everything that went into them, so it cannot be stale. Loading one needs
only llvmlite, which spares a warm start the import of numba.
"""

import contextlib
import ctypes
import hashlib
import importlib.metadata
import marshal
import os
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any

from balance import messages
from balance.dice import Rule
from balance.engine.cache import cache_folder, keep, turn_to_make
from balance.engine.compiler.layout import Image, Unsupported, WordKind, kind_of
from balance.engine.inspection.fingerprint import fingerprint, functions_in
from balance.engine.inspection.outside_names import Meanings, place, runs_own_code
from balance.engine.play import Play
from balance.engine.threads import Threads, result_of, undisturbed

_MOST_BYTES = 100_000_000
_loaded: dict[str, "Kernel | Unsupported"] = {}
_names: dict[tuple[Any, ...], tuple[str, Meanings]] = {}
_lock = threading.Lock()


class NoCompiler(Unsupported):
    """The fault is the installation's, and no rule's. The `reason` is a whole note."""

    @classmethod
    def of(cls, error: Unsupported) -> "NoCompiler":
        lines = [line.strip() for line in error.reason.splitlines() if line.strip() and "nopython mode" not in line]
        where = f", at {place(*error.place)}" if error.place else ""
        return cls(
            f"The compiler fails on this installation ({''.join(lines[:1])[:200]}{where}). "
            "It runs in Python instead: the results are the same, but hundreds or thousands of times slower. "
            "Install balance again in a new environment, with the numba that it asks for."
        )


class Kernel:
    """Call it with addresses and numbers. It releases the GIL, and returns whether it ran without an exception."""

    def __init__(self, files: Sequence[bytes], parameters: int) -> None:
        from balance.engine.compiler.loading import load

        self._engine, entry = load(files)
        # numba's calling convention: a status comes back, and the first two arguments receive the result and the error.
        prototype = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_void_p, ctypes.c_void_p, *[ctypes.c_int64] * parameters)
        self._entry = prototype(entry)

    def __call__(self, *arguments: int) -> bool:
        return undisturbed(lambda: self.once(*arguments))

    def once(self, *arguments: int) -> bool:
        result = ctypes.byref(ctypes.c_int64())
        return self._entry(result, result, *arguments) in (0, -2)  # -2: it returned None


def runner(rule: Rule[..., Any], kinds: Sequence[WordKind], width: int, title: str) -> Kernel:
    """The compiled loop over games of `rule`. Raises `Unsupported` if numba cannot compile it."""

    def build() -> tuple[list[bytes], bool]:
        from balance.engine.compiler.drivers import build_runner

        return build_runner(rule, kinds, width)

    return _kernel(_name_of(rule, tuple(kinds), width), build, 14, title, runs_own_code(rule.function))


def routine(function: Callable[..., int], *kinds: type, play: Play | None = None) -> Callable[..., int | None]:
    """One of the engine's own functions, compiled for these classes of argument. It gives None if it fails.

    With a `play`, the first argument is script dice, which play its rule.
    """
    typed = [kind_of(each) for each in kinds]

    def build() -> tuple[list[bytes], bool]:
        from balance.engine.compiler.routines import build_routine

        return build_routine(function, typed, play)

    name = f"{function.__module__}.{function.__name__}"
    if play:
        lines = tuple(site.line for site in play.players.sites)
        name += _name_of(
            play.rule, tuple(kind_of(type(each)) for each in play.arguments), len(play.shape.fields), lines
        )
    title = f"the players of {play.name}" if play else "the solver"
    kernel = _kernel(name, build, 2, title, play is not None and runs_own_code(play.rule.function))

    def call(*arguments: Any) -> int | None:
        if threading.current_thread() is threading.main_thread() and play:  # which must be free to take Ctrl-C
            with Threads(1) as pool:
                return result_of(pool.submit(call, *arguments))
        image, result = Image(arguments), ctypes.c_int64()

        def succeeds() -> bool:
            words = image.copy()
            return kernel.once(words.ctypes.data, ctypes.addressof(result))

        return result.value if undisturbed(succeeds) else None

    return call


def table_drawer() -> Kernel:
    def build() -> tuple[list[bytes], bool]:
        from balance.engine.compiler.drivers import build_table_drawer

        return build_table_drawer()

    return _kernel("table", build, 9, "the dice")


def _name_of(rule: Rule[..., Any], *more: Any) -> str:
    """Their fingerprint. A whole game's takes as long as a thousand of its games, so a bundled one's is kept."""
    if runs_own_code(rule.function):
        return fingerprint(rule, *more)
    key = rule.function, *more
    if key not in _names or not _names[key][1].hold():
        _names[key] = fingerprint(rule, *more), Meanings(*functions_in(rule))
    return _names[key][0]


def _kernel(
    name: str, build: Callable[[], tuple[list[bytes], bool]], parameters: int, title: str, is_own: bool = False
) -> Kernel:
    with _lock:
        if name not in _loaded:
            path = cache_folder() / f"{hashlib.sha256((name + toolchain()).encode()).hexdigest()[:32]}.kernel"
            try:
                _loaded[name] = Kernel(_read(path) or _made(path, build, title), parameters)
            except Exception as error:
                failure = error if isinstance(error, Unsupported) else Unsupported(f"{type(error).__name__}: {error}")
                failure.__cause__ = error.__cause__ if failure is error else error
                _loaded[name] = failure if is_own else NoCompiler.of(failure)
        kernel = _loaded[name]
    if isinstance(kernel, NoCompiler):
        messages.warn(kernel.reason)
    elif isinstance(kernel, Unsupported):
        with messages.quiet():
            table_drawer()  # a designer's code is blamed only if the toolkit's own compiles
    if isinstance(kernel, Unsupported):
        raise kernel
    return kernel


@cache
def toolchain() -> str:
    """All that shapes machine code besides the rule."""
    engine = Path(__file__).parents[1]
    folders = [engine.parent / "dice", *(engine / name for name in ("compiler", "graph", "players"))]
    sources = [path for folder in folders for path in sorted(folder.rglob("*.py"))]
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
    options = sorted(item for item in os.environ.items() if item[0].startswith(("NUMBA_CPU", "NUMBA_OPT")))
    try:
        from balance.engine.compiler.loading import processor

        tools = importlib.metadata.version("numba"), importlib.metadata.version("llvmlite"), processor()
    except Exception:  # the first build says what is wrong
        return repr((digest, sys.version))
    return repr((digest, tools, sys.version, options))


def _read(path: Path) -> list[bytes] | None:
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    if hashlib.sha256(stored[32:]).digest() != stored[:32]:
        return None
    with contextlib.suppress(OSError):
        path.touch()
    return marshal.loads(stored[32:])


def _made(path: Path, build: Callable[[], tuple[list[bytes], bool]], title: str) -> list[bytes]:
    with turn_to_make(path):
        return _read(path) or _build(path, build, title)


def _build(path: Path, build: Callable[[], tuple[list[bytes], bool]], title: str) -> list[bytes]:
    def built() -> list[bytes]:
        files, portable = build()
        if portable:
            code = marshal.dumps(files)
            keep(path, lambda file: file.write(hashlib.sha256(code).digest() + code), _MOST_BYTES)
        return files

    messages.note(f"Compiling {title}. This takes some seconds, once; the result is kept for later runs.")
    # On another thread, since Ctrl-C would have to wait for LLVM on this one, or be lost in one of its callbacks.
    pool = ThreadPoolExecutor(1, "balance")
    building = pool.submit(built)
    pool.shutdown(wait=False)
    return result_of(building)
