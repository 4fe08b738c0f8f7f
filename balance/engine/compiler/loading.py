"""Links object files into this process. It needs only llvmlite, unless the code calls numba's runtime."""

import ctypes
import struct
import sys
from collections.abc import Iterator, Sequence
from typing import Any

import llvmlite.binding as llvm

from balance.engine.threads import SIGNAL, SIGNAL_NAME

_ELF, _MACH_O = b"\x7fELF\x02\x01", b"\xcf\xfa\xed\xfe"  # of 64 bits, little-endian. LLVM loads ELF on Windows too
_SYMBOL_TABLE = 2  # the kind of an ELF section, and of a Mach-O command


def processor() -> tuple[str, str, str]:
    return llvm.get_process_triple(), llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()


def load(files: Sequence[bytes]) -> tuple[Any, int]:
    """What keeps the code in memory, and the address of its entry."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    llvm.check_jit_execution()
    machine = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(jit=True)
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
    _provide(outside_symbols(files))
    for code in files:
        engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    if not (entry := engine.get_function_address("entry")):
        raise OSError("the machine code has no entry")
    return engine, entry


def _provide(names: set[str]) -> None:
    """LLVM would end the process at a name that it cannot find."""
    llvm.add_symbol(SIGNAL_NAME, ctypes.addressof(SIGNAL))
    if sys.platform == "win32":  # several libraries have a `pow`, and only this one's is Python's
        for name in names:
            if function := getattr(ctypes.cdll.ucrtbase, name, None):
                llvm.add_symbol(name, ctypes.cast(function, ctypes.c_void_p).value)
    # numba gives some of Python's names a meaning of its own.
    if any(name.startswith(("Py", "_Py")) or not llvm.address_of_symbol(name) for name in names):
        from numba.core.registry import cpu_target
        from numba.core.runtime import rtsys

        rtsys.initialize(cpu_target.target_context)
    if missing := sorted(name for name in names if not llvm.address_of_symbol(name)):
        raise OSError(f"the machine code cannot be linked to {', '.join(missing)}")


def outside_symbols(files: Sequence[bytes]) -> set[str]:
    """Only the finished files show them all, since LLVM adds calls of its own, such as `__chkstk` on Windows."""
    wanted, given = set[str](), {"", "_GLOBAL_OFFSET_TABLE_"}
    for code in files:
        if not code.startswith((_ELF, _MACH_O)):
            raise OSError("the machine code is not for a 64-bit processor of a known kind")
        for at, section, is_shared in _in_elf(code) if code.startswith(_ELF) else _in_mach_o(code):
            if is_shared:
                (given if section else wanted).add(code[at : code.index(0, at)].decode())
    return wanted - given


def _in_elf(code: bytes) -> Iterator[tuple[int, int, int]]:
    """For each symbol: where its name is, its section if it is defined here, and whether other files can see it."""
    first, step, count = struct.unpack_from("<Q10xHH", code, 40)
    sections = [struct.unpack_from("<4xI16xQQI", code, first + step * each) for each in range(count)]
    for kind, start, size, names in sections:
        if kind == _SYMBOL_TABLE:
            symbols = struct.iter_unpack("<IBxH16x", code[start : start + size])
            yield from ((sections[names][1] + name, section, about >> 4) for name, about, section in symbols)


def _in_mach_o(code: bytes) -> Iterator[tuple[int, int, int]]:
    """Each name is given without the underscore that it begins with."""
    at = 32
    for _ in range(struct.unpack_from("<I", code, 16)[0]):
        kind, size = struct.unpack_from("<II", code, at)
        if kind == _SYMBOL_TABLE:
            start, count, names = struct.unpack_from("<III", code, at + 8)
            symbols = struct.iter_unpack("<IBB10x", code[start : start + 16 * count])
            yield from ((names + name + 1, section, about & 1) for name, about, section in symbols)
        at += size
