"""Bytecode as a list that can be edited, and back again.

The `bytecode` package does this and much more, but it takes as long to load as most rules take to solve.
"""

import dis
from itertools import accumulate
from types import CodeType
from typing import Any

from balance.engine.inspection.outside_names import disassembled, line_of

_FINAL = ("RETURN_VALUE", "RETURN_CONST", "RAISE_VARARGS", "RERAISE", "JUMP_FORWARD", "JUMP_BACKWARD")
_CACHES: Any = dis._inline_cache_entries  # type: ignore[attr-defined]
_LINE_ONLY, _LONGEST_ENTRY = 0b1110_1000, 8  # of an entry in a line table, as CPython's locations.md has them


class Instr:
    """An instruction, or with no name a label. `value` is what `arg` stands for, and a jump's is its label."""

    def __init__(self, name: str = "", arg: int | None = None, value: Any = None, line: int = 0) -> None:
        self.name, self.arg, self.value, self.line = name, arg, value, line
        self.jumps, self.is_final = isinstance(value, Instr), name.startswith(_FINAL)

    def stack_effect(self, jump: bool) -> int:
        return dis.stack_effect(dis.opmap[self.name], self.arg, jump=jump) if self.name else 0


def instrs_of(code: CodeType) -> list[Instr]:
    steps = disassembled(code)
    labels = {step.argval: Instr() for step in steps if step.opcode in dis.hasjrel}
    instrs = []
    for step in steps:
        if step.offset in labels:
            instrs.append(labels[step.offset])
        if step.opname != "EXTENDED_ARG":
            value = labels[step.argval] if step.opcode in dis.hasjrel else step.argval
            instrs.append(Instr(dis.opname[step.opcode], step.arg, value, line_of(step)))
    return instrs


def assembled(instrs: list[Instr], original: CodeType, **changes: Any) -> CodeType:
    """It has no exception handlers."""
    encoded = [_encoded(instr.name, 0 if instr.jumps else instr.arg or 0) for instr in instrs]
    ends = dict[Instr, int]()
    # A long jump takes more room, which may make others longer.
    while ends != (ends := dict(zip(instrs, accumulate(map(len, encoded))))):
        for at, instr in enumerate(instrs):
            if instr.jumps:
                encoded[at] = _encoded(instr.name, abs(ends[instr.value] - ends[instr]) // 2)
    lines = _line_table(instrs, encoded, original.co_firstlineno)
    return original.replace(co_code=b"".join(encoded), co_linetable=lines, co_exceptiontable=b"", **changes)


def _encoded(name: str, arg: int) -> bytes:
    if not name:
        return b""
    opcode = dis.opmap[name]
    caches = _CACHES[opcode] if isinstance(_CACHES, list) else _CACHES.get(name, 0)
    return _encoded("EXTENDED_ARG" if arg > 255 else "", arg >> 8) + bytes((opcode, arg & 255)) + bytes(2 * caches)


def _line_table(instrs: list[Instr], encoded: list[bytes], line: int) -> bytes:
    """An instruction with no line of its own is on that of the one before."""
    table = bytearray()
    for instr, units in zip(instrs, encoded):
        for left in range(len(units) // 2, 0, -_LONGEST_ENTRY):
            table.append(_LINE_ONLY | min(left, _LONGEST_ENTRY) - 1)
            step, line = (instr.line or line) - line, instr.line or line
            number = abs(step) << 1 | (step < 0)
            while number > 63:
                table.append(64 | number & 63)
                number >>= 6
            table.append(number)
    return bytes(table)
