"""Machine code, ready to call: from this process, from the cache on disk, or newly built.

The cache holds object files under a hash of everything that went into them, so it cannot be stale. Loading one needs
only llvmlite, which spares a warm start the import of numba.
"""

import contextlib
import ctypes
import hashlib
import importlib.metadata
import os
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite.binding as llvm

from balance import messages
from balance.dice import Rule
from balance.engine.cache import cache_folder, keep, turn_to_make
from balance.engine.compiler.layout import Image, Unsupported, WordKind, kind_of
from balance.engine.inspection.fingerprint import fingerprint
from balance.engine.play import Play

_MOST_BYTES = 100_000_000
_loaded: dict[str, "Kernel | Unsupported"] = {}
_lock = threading.Lock()


class Kernel:
    """Call it with addresses and numbers. It releases the GIL, and returns whether it ran without an exception."""

    def __init__(self, code: bytes, needs_runtime: bool, parameters: int) -> None:
        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
        if needs_runtime:
            from numba.core.registry import cpu_target
            from numba.core.runtime import rtsys

            rtsys.initialize(cpu_target.target_context)
        machine = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(jit=True)
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
        self._engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        self._engine.finalize_object()
        # numba's calling convention: a status comes back, and the first two arguments receive the result and the error.
        prototype = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_void_p, ctypes.c_void_p, *[ctypes.c_int64] * parameters)
        self._entry = prototype(self._engine.get_function_address("entry"))

    def __call__(self, *arguments: int) -> bool:
        result = ctypes.byref(ctypes.c_int64())
        return self._entry(result, result, *arguments) in (0, -2)  # -2: it returned None


def runner(rule: Rule[..., Any], kinds: Sequence[WordKind], width: int, title: str) -> Kernel:
    """The compiled loop over games of `rule`. Raises `Unsupported` if numba cannot compile it."""

    def build() -> tuple[bytes, bool, bool]:
        from balance.engine.compiler.drivers import build_runner

        return build_runner(rule, kinds, width)

    return _kernel(fingerprint(rule, tuple(kinds), width), build, 14, title)


def routine(function: Callable[..., int], *kinds: type, play: Play | None = None) -> Callable[..., int | None]:
    """One of the engine's own functions, compiled for these classes of argument. It gives None if it fails.

    With a `play`, the first argument is script dice, which play its rule.
    """
    typed = [kind_of(each) for each in kinds]

    def build() -> tuple[bytes, bool, bool]:
        from balance.engine.compiler.routines import build_routine

        return build_routine(function, typed, play)

    name = f"{function.__module__}.{function.__name__}"
    if play:
        lines = [site.line for site in play.players.sites]
        name += fingerprint(play.rule, [kind_of(type(each)) for each in play.arguments], len(play.shape.fields), lines)
    kernel = _kernel(name, build, 2, f"the players of {play.name}" if play else "the solver")

    def call(*arguments: Any) -> int | None:
        image, result = Image(arguments), ctypes.c_int64()
        words = image.copy()
        return result.value if kernel(words.ctypes.data, ctypes.addressof(result)) else None

    return call


@cache
def table_drawer() -> Kernel:
    def build() -> tuple[bytes, bool, bool]:
        from balance.engine.compiler.drivers import build_table_drawer

        return build_table_drawer()

    return _kernel("table", build, 9, "the dice")


def _kernel(name: str, build: Callable[[], tuple[bytes, bool, bool]], parameters: int, title: str) -> Kernel:
    with _lock:
        if name not in _loaded:
            path = cache_folder() / f"{hashlib.sha256((name + toolchain()).encode()).hexdigest()[:32]}.kernel"
            try:
                _loaded[name] = Kernel(*(_read(path) or _made(path, build, title)), parameters)
            except Unsupported as error:
                _loaded[name] = error
        kernel = _loaded[name]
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
    processor = llvm.get_process_triple(), llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
    return repr((digest, importlib.metadata.version("numba"), sys.version, processor, options))


def _read(path: Path) -> tuple[bytes, bool] | None:
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    if hashlib.sha256(stored[32:]).digest() != stored[:32]:
        return None
    with contextlib.suppress(OSError):
        path.touch()
    return stored[33:], bool(stored[32])


def _made(path: Path, build: Callable[[], tuple[bytes, bool, bool]], title: str) -> tuple[bytes, bool]:
    with turn_to_make(path):
        return _read(path) or _build(path, build, title)


def _build(path: Path, build: Callable[[], tuple[bytes, bool, bool]], title: str) -> tuple[bytes, bool]:
    messages.note(f"Compiling {title}. This takes some seconds, once; the result is kept for later runs.")
    # On another thread, since Ctrl-C would have to wait for LLVM on this one, or be lost in one of its callbacks.
    pool = ThreadPoolExecutor(1, "balance")
    building = pool.submit(build)
    pool.shutdown(wait=False)
    while not wait([building], 0.1).done:
        pass
    code, needs_runtime, portable = building.result()
    if portable:
        content = bytes([needs_runtime]) + code
        keep(path, lambda file: file.write(hashlib.sha256(content).digest() + content), _MOST_BYTES)
    return code, needs_runtime
